import { formatValue, InputError } from '../../base/errors.ts';
import {
  type Bounds,
  computePointBounds,
  createBounds,
  createInfiniteBounds,
  getCorners,
  getMaxExtent,
  isEmptyBounds,
  padBounds,
} from '../../math/aabb.ts';
import { type Animated, isAnimated, sampler } from '../../math/keyframes.ts';
import { type Quat, rotateVector } from '../../math/quaternion.ts';
import { type Rotation, writeRotation } from '../../math/rotation.ts';
import { lerp, RADIANS_PER_DEGREE } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { createUniforms, emitAllModes, type FieldNode, HUGE, type Uniforms } from './program.ts';

// Domain warps: field nodes that transform the point at which their child is evaluated.

interface Warp {
  readonly uniforms: Uniforms;
  /** Declares `X, Y, Z`, the point in the child's space. */
  readonly point: string;
  /** The radius in the child's space that encloses the image of a sphere of radius `r`. */
  readonly radius?: string;
  /** The index of the uniform that scales the child's value. */
  readonly factor?: number;
  /** Transforms an AABB from the child's space. */
  transformBounds(box: Bounds, uniforms: readonly number[]): Bounds;
}

function createWarpNode(child: FieldNode, { uniforms, point, radius = 'r', factor, transformBounds }: Warp): FieldNode {
  return {
    color: child.color,
    computeBounds(t, level) {
      const values = uniforms.getValues(t);
      const box = child.computeBounds(t, factor === undefined ? level : level / values[factor]);
      return isEmptyBounds(box) ? box : transformBounds(box, values);
    },
    emit(program) {
      const bind = program.bind(uniforms);
      const code = child.emit(program);
      return emitAllModes((mode) => {
        const [prologue, radiusBinding, results] =
          mode === 'range' ? [`const R=${radius};`, ',r=R', ['lo', 'hi']] : ['', '', ['v']];
        const epilogue = factor === undefined ? '' : results.map((name) => `${name}*=$${factor};`).join('');
        return `{${bind(point + prologue)}{const x=X,y=Y,z=Z${radiusBinding};${code[mode]}}${bind(epilogue)}}`;
      });
    },
  };
}

export function createTranslationNode(child: FieldNode, translation: Animated<Vec3>): FieldNode {
  return createWarpNode(child, {
    uniforms: createUniforms('a translation', [translation], (offset: Vec3) => vec3.fromArray(offset, 0)),
    point: 'const X=x-$0,Y=y-$1,Z=z-$2;',
    transformBounds: ({ min, max }, shift) =>
      createBounds(
        (axis) => min[axis] + shift[axis],
        (axis) => max[axis] + shift[axis],
      ),
  });
}

const AXES: readonly Vec3[] = [
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

export function createRotationNode(child: FieldNode, rotation: Animated<Rotation>): FieldNode {
  const getRotation = sampler(rotation);
  const getQuaternion = (t: number): Quat => {
    const components = new Float64Array(4);
    writeRotation(components, 0, getRotation(t));
    return [components[0], components[1], components[2], components[3]];
  };
  return createWarpNode(child, {
    uniforms: createUniforms(
      'a rotation',
      [isAnimated(rotation) ? getQuaternion : getQuaternion(0)],
      (quaternion: Quat) => AXES.flatMap((axis) => rotateVector(quaternion, axis)),
    ),
    point: 'const X=$0*x+$1*y+$2*z,Y=$3*x+$4*y+$5*z,Z=$6*x+$7*y+$8*z;',
    transformBounds: (box, m) =>
      getMaxExtent(box) === Infinity
        ? createInfiniteBounds()
        : computePointBounds(
            getCorners(box).flatMap((corner) => [0, 1, 2].map((i) => vec3.dot(corner, [m[i], m[i + 3], m[i + 6]]))),
          ),
  });
}

/** Replaces a scale of 0, so that a part can grow from zero size. */
const MIN_SCALE = 1e-9;

export function createScaleNode(child: FieldNode, factor: Animated<number | Vec3>): FieldNode {
  return createWarpNode(child, {
    uniforms: createUniforms('a scale', [factor], (scale: number | Vec3) => {
      const components = (typeof scale === 'number' ? [scale, scale, scale] : vec3.fromArray(scale, 0)).map(
        (component) => (component === 0 ? MIN_SCALE : component),
      );
      return [...components.map((component) => 1 / component), Math.min(...components.map(Math.abs))];
    }),
    point: 'const X=x*$0,Y=y*$1,Z=z*$2;',
    radius: 'r/$3',
    factor: 3,
    transformBounds: ({ min, max }, inverse) =>
      createBounds(
        (axis) => Math.min(min[axis] / inverse[axis], max[axis] / inverse[axis]),
        (axis) => Math.max(min[axis] / inverse[axis], max[axis] / inverse[axis]),
      ),
  });
}

export function createTwistNode(child: FieldNode, degreesPerUnit: Animated<number>): FieldNode {
  return createWarpNode(child, {
    uniforms: createUniforms('a twist', [degreesPerUnit], (degrees: number) => [degrees * RADIANS_PER_DEGREE]),
    point: 'const c=cos($0*y),d=sin($0*y),X=c*x-d*z,Y=y,Z=d*x+c*z;',
    radius: 'r*(1+abs($0)*sqrt(x*x+z*z))',
    transformBounds(box) {
      const radius = Math.max(...getCorners(box).map(([x, , z]) => Math.hypot(x, z)));
      return { min: [-radius, box.min[1], -radius], max: [radius, box.max[1], radius] };
    },
  });
}

const BEND_STEPS = 32;

export function createBendNode(child: FieldNode, degreesPerUnit: Animated<number>): FieldNode {
  return createWarpNode(child, {
    uniforms: createUniforms('a bend', [degreesPerUnit], (degrees: number) => [
      Math.abs(degrees) < 1e-6 ? 1e-8 : degrees * RADIANS_PER_DEGREE,
    ]),
    point: 'const c=1-$0*y,d=$0*x,e=sqrt(c*c+d*d),X=atan2(d,c)/$0,Y=(1-e)/$0,Z=z;',
    // Space is compressed towards the bend axis, and has a branch cut behind it.
    radius: `e>abs($0)*r&&(c>0||abs(x)>r)?r/min(1,e-abs($0)*r):${HUGE ** 0.25}`,
    transformBounds(box, [k]) {
      if (getMaxExtent(box) === Infinity)
        throw new InputError(`an unbounded field is bent by ${formatValue(k / RADIANS_PER_DEGREE)} degrees per unit`, {
          hint: 'Intersect the field with a box first.',
        });
      const from = Math.max(box.min[0] * Math.abs(k), -Math.PI);
      const to = Math.min(box.max[0] * Math.abs(k), Math.PI);
      const points = getCorners(box).flatMap(([, y, z]) =>
        Array.from({ length: BEND_STEPS + 1 }, (_, i) => {
          const angle = Math.sign(k) * lerp(from, to, i / BEND_STEPS);
          return [(1 / k - y) * Math.sin(angle), 1 / k - (1 / k - y) * Math.cos(angle), z];
        }).flat(),
      );
      return padBounds(computePointBounds(points), getMaxExtent(computePointBounds(points)) / BEND_STEPS);
    },
  });
}
