import { formatValue, InputError } from '../../base/errors.ts';
import { type Bounds, computePointBounds, createBounds, createCenteredBounds, padBounds } from '../../math/aabb.ts';
import type { Animated } from '../../math/keyframes.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { buildRegions, type Outline } from '../polygon/outline.ts';
import { Field, union } from './field.ts';
import { createUniforms, type FieldCode, type Uniforms } from './program.ts';

// Exact signed distance functions. Like the meshes of the same names, they are centred on the origin and by default fit
// a unit cube.

/** The code of a leaf node with the Lipschitz bound `slope`. */
export function emitLeaf(value: string, slope = '1'): FieldCode {
  return { value, range: `${value}lo=v-r*${slope};hi=v+r*${slope};`, paint: `${value}cr=ir;cg=ig;cb=ib;` };
}

function createPrimitive(
  uniforms: Uniforms,
  value: string,
  computeBounds: (uniforms: readonly number[], level: number) => Bounds,
): Field {
  return new Field({
    emit: (program) => emitLeaf(`{${program.bind(uniforms)(value)}}`),
    computeBounds: (t, level) => computeBounds(uniforms.getValues(t), level),
  });
}

/** The distance from a point: a skeleton, with no interior. */
export function point(position: Animated<Vec3> = [0, 0, 0]): Field {
  const uniforms = createUniforms('a point', [position], (xyz: Vec3) => vec3.fromArray(xyz, 0));
  return new Field({
    emit(program) {
      const bind = program.bind(uniforms);
      const code = emitLeaf(bind('{const X=x-$0,Y=y-$1,Z=z-$2;v=sqrt(X*X+Y*Y+Z*Z);}'));
      return { ...code, center: ['$0', '$1', '$2'].map(bind) };
    },
    computeBounds: (t, level) => padBounds(computePointBounds(uniforms.getValues(t)), level),
  });
}

/** The distance from a line segment: a skeleton. */
export function segment(from: Animated<Vec3>, to: Animated<Vec3>): Field {
  const uniforms = createUniforms('a segment', [from, to], (a: Vec3, b: Vec3) => {
    const direction = vec3.subtract(b, a);
    return [...vec3.fromArray(a, 0), ...vec3.fromArray(b, 0), ...direction, 1 / (vec3.dot(direction, direction) || 1)];
  });
  const value = `let X=x-$0,Y=y-$1,Z=z-$2,u=(X*$6+Y*$7+Z*$8)*$9;u=u<0?0:u>1?1:u;
    X-=u*$6;Y-=u*$7;Z-=u*$8;v=sqrt(X*X+Y*Y+Z*Z);`;
  return createPrimitive(uniforms, value, (values, level) => padBounds(computePointBounds(values.slice(0, 6)), level));
}

/** The distance from a polyline: a skeleton that does not bulge at its joints. */
export function polyline(positions: readonly Animated<Vec3>[]): Field {
  return positions.length === 1
    ? point(positions[0])
    : union(positions.slice(1).map((position, i) => segment(positions[i], position)));
}

/** The signed distance field of a sphere. */
export function sphere(radius: Animated<number> = 0.5, center?: Animated<Vec3>): Field {
  return point(center).offset(radius);
}

/** The points within `radius` of a line segment. */
export function capsule(from: Animated<Vec3>, to: Animated<Vec3>, radius: Animated<number> = 0.25): Field {
  return segment(from, to).offset(radius);
}

/** A cube, or a box of [width, height, depth]. `radius` rounds its edges. */
export function box(size: Animated<number | Vec3> = 1, { radius = 0 as Animated<number> } = {}): Field {
  const uniforms = createUniforms('a box', [size, radius], (sides: number | Vec3, cornerRadius: number) => [
    ...[0, 1, 2].map((axis) => (typeof sides === 'number' ? sides : sides[axis]) / 2 - cornerRadius),
    cornerRadius,
  ]);
  const value = `const X=abs(x)-$0,Y=abs(y)-$1,Z=abs(z)-$2,A=X+abs(X),B=Y+abs(Y),C=Z+abs(Z);
    v=(A+B+C>0?sqrt(A*A+B*B+C*C)/2:max(X,Y,Z))-$3;`;
  return createPrimitive(uniforms, value, (values, level) =>
    createCenteredBounds(values.map((half) => half + values[3] + level)),
  );
}

/** A cylinder along the y axis. `topRadius` makes it a truncated cone. */
export function cylinder(
  radius: Animated<number> = 0.5,
  height: Animated<number> = 1,
  { topRadius = radius }: { readonly topRadius?: Animated<number> } = {},
): Field {
  const uniforms = createUniforms(
    'a cylinder',
    [radius, topRadius, height],
    (bottomRadius: number, upperRadius: number, fullHeight: number) => [
      bottomRadius,
      upperRadius,
      fullHeight / 2,
      1 / ((upperRadius - bottomRadius) ** 2 + fullHeight ** 2 || 1),
    ],
  );
  // In the half plane through the axis: the distance to the nearer of the cap and the side.
  const value = `const q=sqrt(x*x+z*z),A=max(0,q-(y<0?$0:$1)),B=abs(y)-$2,W=$1-$0,X=q-$0,Y=y+$2;
    const u=max(0,min(1,(X*W+Y*2*$2)*$3)),C=X-u*W,D=Y-u*2*$2;
    v=sqrt(min(A*A+B*B,C*C+D*D));if(B<0&&X*2*$2<Y*W)v=-v;`;
  return createPrimitive(uniforms, value, ([bottomRadius, upperRadius, half], level) =>
    padBounds(
      createCenteredBounds([Math.max(bottomRadius, upperRadius), half, Math.max(bottomRadius, upperRadius)]),
      level,
    ),
  );
}

/** The signed distance field of a cone along the y axis, with its apex at the top. */
export function cone(radius: Animated<number> = 0.5, height: Animated<number> = 1): Field {
  return cylinder(radius, height, { topRadius: 0 });
}

/** A torus around the y axis. `radius` is the major radius, to the centre of the tube. */
export function torus(radius: Animated<number> = 0.35, tubeRadius: Animated<number> = 0.15): Field {
  const uniforms = createUniforms('a torus', [radius, tubeRadius], (majorRadius: number, minorRadius: number) => [
    majorRadius,
    minorRadius,
  ]);
  return createPrimitive(
    uniforms,
    'const q=sqrt(x*x+z*z)-$0;v=sqrt(q*q+y*y)-$1;',
    ([majorRadius, minorRadius], level) =>
      createCenteredBounds([majorRadius + minorRadius + level, minorRadius + level, majorRadius + minorRadius + level]),
  );
}

/** The half space behind a plane. The default is y ≤ 0. */
export function halfSpace(normal: Animated<Vec3> = [0, 1, 0], pointOnPlane: Animated<Vec3> = [0, 0, 0]): Field {
  const uniforms = createUniforms('a half space', [normal, pointOnPlane], (direction: Vec3, position: Vec3) => [
    ...vec3.normalize(direction),
    vec3.dot(vec3.normalize(direction), position),
  ]);
  return createPrimitive(uniforms, 'v=x*$0+y*$1+z*$2-$3;', (plane, level) =>
    createBounds(
      (axis) => (plane[axis] === -1 ? -plane[3] - level : -Infinity),
      (axis) => (plane[axis] === 1 ? plane[3] + level : Infinity),
    ),
  );
}

/** An outline with holes in the xy plane, extruded along z. */
export function prism(outline: Outline, depth: Animated<number> = 1): Field {
  if (!Array.isArray(outline))
    throw new InputError(`${formatValue(outline)} is not an outline`, { hint: 'Give [x, y] points.' });
  const rings = buildRegions(outline).flat();
  const coordinates = rings.flatMap((majorRadius) =>
    majorRadius.flatMap((from, i) => [...from, ...majorRadius[(i + 1) % majorRadius.length]]),
  );
  const edges = Float64Array.from(coordinates);
  const outlineBounds = computePointBounds(rings.flat().flatMap(([x, y]) => [x, y, 0]));
  const uniforms = createUniforms('a prism', [depth], (thickness: number) => [thickness / 2]);
  const computeOutlineDistance = (x: number, y: number): number => {
    let minDistanceSquared = Infinity;
    let sign = 1;
    for (let i = 0; i < edges.length; i += 4) {
      const dx = x - edges[i];
      const dy = y - edges[i + 1];
      const ex = edges[i + 2] - edges[i];
      const ey = edges[i + 3] - edges[i + 1];
      const fraction = Math.max(0, Math.min(1, (dx * ex + dy * ey) / (ex * ex + ey * ey)));
      minDistanceSquared = Math.min(minDistanceSquared, (dx - fraction * ex) ** 2 + (dy - fraction * ey) ** 2);
      if (edges[i + 1] > y !== edges[i + 3] > y && dx < (dy * ex) / ey) sign = -sign;
    }
    return sign * Math.sqrt(minDistanceSquared);
  };
  return new Field({
    emit: (program) =>
      emitLeaf(
        program.bind(uniforms)(
          `{const A=${program.bindHostFunction(() => computeOutlineDistance)}(x,y,z),B=abs(z)-$0;v=A>0&&B>0?sqrt(A*A+B*B):max(A,B);}`,
        ),
      ),
    computeBounds(t, level) {
      const [half] = uniforms.getValues(t);
      return padBounds(
        {
          min: [outlineBounds.min[0], outlineBounds.min[1], -half],
          max: [outlineBounds.max[0], outlineBounds.max[1], half],
        },
        level,
      );
    },
  });
}
