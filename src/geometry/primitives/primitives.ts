import { checkPositive } from '../../base/checks.ts';
import { formatValue, InputError } from '../../base/errors.ts';
import { clamp, getUnitCirclePoint } from '../../math/scalar.ts';
import type { Vec2 } from '../../math/vec2.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { createMesh } from '../mesh/create-mesh.ts';
import { mergeMeshes } from '../mesh/merge.ts';
import type { Mesh } from '../mesh/mesh.ts';
import { welded } from '../mesh/weld.ts';
import { circle } from '../polygon/outline.ts';
import { surface } from './parametric-surface.ts';
import { revolve } from './revolve.ts';

// Every primitive is centred on the origin, and by default fits a unit cube exactly.

/** Options of the primitives that are surfaces of revolution. */
export interface RadialOptions {
  /** The number of segments around the y axis. */
  readonly segments?: number;
}

/** Right and up on each side of a box, seen from outside. */
const BOX_SIDES: readonly (readonly [right: Vec3, up: Vec3])[] = [
  [
    [1, 0, 0],
    [0, 1, 0],
  ],
  [
    [-1, 0, 0],
    [0, 1, 0],
  ],
  [
    [0, 0, -1],
    [0, 1, 0],
  ],
  [
    [0, 0, 1],
    [0, 1, 0],
  ],
  [
    [1, 0, 0],
    [0, 0, -1],
  ],
  [
    [1, 0, 0],
    [0, 0, 1],
  ],
];

/** A cube, or a box of [width, height, depth]. `radius` rounds its edges. */
export function box(size: number | Vec3 = 1, { radius = 0 }: { readonly radius?: number } = {}): Mesh {
  const sides: Vec3 = typeof size === 'number' ? [size, size, size] : size;
  for (let axis = 0; axis < 3; axis++) checkPositive(sides[axis], "a box's size");
  if (!(radius >= 0 && 2 * radius <= Math.min(...sides))) {
    throw new InputError(`a box's radius is ${formatValue(radius)}`, {
      hint: 'Give at most half of its shortest side.',
    });
  }
  // Each side owns half of the rounding on its edges: the tangents of 45, 22.5 and 0 degrees.
  const steps = radius > 0 ? [1, Math.SQRT2 - 1, 0] : [0];
  const getHalfExtent = (axis: Vec3): number => Math.abs(vec3.dot(axis, sides)) / 2;
  const getGridCoordinates = (axis: Vec3): number[] => {
    const outer = steps.map((step) => getHalfExtent(axis) - radius * (1 - step));
    return [...outer.map((coordinate) => -coordinate), ...outer.toReversed()];
  };
  const projectToRoundedBox = (point: Vec3): Vec3 => {
    const [x, y, z] = point.map((value, axis) => clamp(value, radius - sides[axis] / 2, sides[axis] / 2 - radius));
    return vec3.add([x, y, z], vec3.scale(vec3.normalize(vec3.subtract(point, [x, y, z])), radius));
  };
  const faces = BOX_SIDES.map(([right, up]) => {
    const xCoordinates = getGridCoordinates(right);
    const yCoordinates = getGridCoordinates(up);
    const outward = vec3.cross(right, up);
    const center = vec3.scale(outward, getHalfExtent(outward));
    const side = surface(
      (_u, _v, i, j) =>
        projectToRoundedBox(
          vec3.add(center, vec3.add(vec3.scale(right, xCoordinates[i]), vec3.scale(up, yCoordinates[j]))),
        ),
      {
        columns: xCoordinates.length - 1,
      },
    );
    const uvs = yCoordinates.flatMap((y) =>
      xCoordinates.flatMap((x) => [0.5 + x / getHalfExtent(right) / 2, 0.5 - y / getHalfExtent(up) / 2]),
    );
    return { ...side, uvs: { values: Float32Array.from(uvs) } };
  });
  return welded(mergeMeshes(faces));
}

/** A horizontal plane of [width, depth] that faces +Y. */
export function plane(size: number | Vec2 = 1, { segments = 1 } = {}): Mesh {
  const [width, depth] = typeof size === 'number' ? [size, size] : size;
  for (const side of [width, depth]) checkPositive(side, "a plane's size");
  return surface((u, v) => [(u - 0.5) * width, 0, (0.5 - v) * depth], { columns: segments });
}

function createArc(radius: number, height: number, fromDegrees: number, toDegrees: number, steps: number): Vec2[] {
  return Array.from({ length: steps + 1 }, (_, i) => {
    const [cosine, sine] = getUnitCirclePoint(fromDegrees + ((toDegrees - fromDegrees) * i) / steps);
    return [radius * Math.abs(cosine), height + radius * sine];
  });
}

/** A UV sphere centred on the origin. */
export function sphere(radius = 0.5, { segments = 48 }: RadialOptions = {}): Mesh {
  checkPositive(radius, "a sphere's radius");
  const mesh = revolve(createArc(radius, 0, -90, 90, Math.max(2, Math.ceil(segments / 2))), { segments });
  return { ...mesh, normals: { values: mesh.positions.map((value) => value / radius) } };
}

/** A cylinder along the y axis. `topRadius` makes it a truncated cone. */
export function cylinder(
  radius = 0.5,
  height = 1,
  options: RadialOptions & { readonly topRadius?: number } = {},
): Mesh {
  checkPositive(radius, 'a radius');
  checkPositive(height, 'a height');
  const { topRadius = radius, segments } = options;
  return revolve(
    [
      [0, -height / 2],
      [radius, -height / 2],
      [topRadius, height / 2],
      [0, height / 2],
    ],
    { segments },
  );
}

/** A cone along the y axis, with its apex at the top. */
export function cone(radius = 0.5, height = 1, { segments }: RadialOptions = {}): Mesh {
  return cylinder(radius, height, { segments, topRadius: 0 });
}

/** A capsule along the y axis. `height` includes both hemispheres. */
export function capsule(radius = 0.25, height = 1, { segments = 32 }: RadialOptions = {}): Mesh {
  checkPositive(radius, "a capsule's radius");
  const capOffset = Math.max(0, height / 2 - radius);
  const steps = Math.max(1, Math.ceil(segments / 4));
  return {
    ...revolve([...createArc(radius, -capOffset, -90, 0, steps), ...createArc(radius, capOffset, 0, 90, steps)], {
      segments,
    }),
    smoothAngle: 180,
  };
}

/** A torus around the y axis. `radius` is the major radius, to the centre of the tube. */
export function torus(radius = 0.35, tubeRadius = 0.15, { segments = 64 }: RadialOptions = {}): Mesh {
  if (!(tubeRadius <= radius)) {
    throw new InputError(`a torus has radius ${formatValue(radius)} and tube radius ${formatValue(tubeRadius)}`, {
      hint: 'Give a tube radius no greater than the radius.',
    });
  }
  const tube = circle(tubeRadius, { center: [radius, 0], segments: Math.max(3, Math.ceil(segments / 2)) });
  return { ...revolve(tube, { segments, closed: true }), smoothAngle: 180 };
}

/** The flat-shaded convex hull of `directions`, scaled to `radius`. */
function createPolyhedron(directions: readonly Vec3[], radius: number): Mesh {
  checkPositive(radius, "a polyhedron's radius");
  const unitVectors = directions.map((direction) => vec3.normalize(direction));
  const faces = new Map<string, number[]>();
  for (const a of unitVectors)
    for (const b of unitVectors)
      for (const c of unitVectors) {
        const normal = vec3.normalize(vec3.cross(vec3.subtract(b, a), vec3.subtract(c, a)), [0, 0, 0]);
        const heights = unitVectors.map((point) => vec3.dot(normal, vec3.subtract(point, a)));
        const face = heights.flatMap((height, i) => (height > -1e-9 ? [i] : []));
        if (heights.some((height) => height > 1e-9) || face.length === unitVectors.length) continue;
        const first = unitVectors[face[0]];
        const getAzimuth = (i: number): number =>
          Math.atan2(
            vec3.dot(vec3.cross(first, unitVectors[i]), normal),
            vec3.dot(first, unitVectors[i]) - vec3.dot(first, normal) ** 2,
          );
        if (!faces.has(face.join()))
          faces.set(
            face.join(),
            face.toSorted((i, j) => getAzimuth(i) - getAzimuth(j)),
          );
      }
  return createMesh({
    points: unitVectors.map((unit) => vec3.scale(unit, radius)),
    faces: [...faces.values()],
    smoothAngle: 0,
  });
}

/** The distinct points under all sign changes and cyclic permutations of the coordinates. */
function createSymmetricPoints([x, y, z]: Vec3): Vec3[] {
  const getSignVariants = (value: number): number[] => (value === 0 ? [0] : [value, -value]);
  const points = getSignVariants(x).flatMap((a) =>
    getSignVariants(y).flatMap((b) =>
      getSignVariants(z).flatMap((c): Vec3[] => [
        [a, b, c],
        [b, c, a],
        [c, a, b],
      ]),
    ),
  );
  return [...new Map(points.map((point) => [point.join(), point])).values()];
}

const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/** A regular tetrahedron with circumradius `radius`. */
export function tetrahedron(radius = 0.5): Mesh {
  return createPolyhedron(
    createSymmetricPoints([1, 1, 1]).filter(([x, y, z]) => x * y * z > 0),
    radius,
  );
}

/** A regular octahedron with circumradius `radius`. */
export function octahedron(radius = 0.5): Mesh {
  return createPolyhedron(createSymmetricPoints([1, 0, 0]), radius);
}

/** A regular icosahedron with circumradius `radius`. */
export function icosahedron(radius = 0.5): Mesh {
  return createPolyhedron(createSymmetricPoints([0, 1, GOLDEN_RATIO]), radius);
}

/** A regular dodecahedron with circumradius `radius`. */
export function dodecahedron(radius = 0.5): Mesh {
  return createPolyhedron(
    [...createSymmetricPoints([1, 1, 1]), ...createSymmetricPoints([0, GOLDEN_RATIO, 1 / GOLDEN_RATIO])],
    radius,
  );
}

/** The primitives by name, accepted wherever a shape or a source is expected. */
export const PRIMITIVES: Readonly<Record<string, () => Mesh>> = {
  cube: box,
  sphere,
  cylinder,
  cone,
  capsule,
  torus,
  plane,
  tetrahedron,
  octahedron,
  icosahedron,
  dodecahedron,
};
