import { type Affine, IDENTITY_POSE, POSE_SIZE, POSITION, ROTATION, SCALE } from './affine.ts';
import { type Quat, quatFromAxes, quatFromAxisAngle } from './quaternion.ts';
import { RADIANS_PER_DEGREE } from './scalar.ts';
import type { Vec3 } from './vec3.ts';
import * as vec3 from './vec3.ts';

/** Smaller shears are rounding error in a typed or float32 matrix. */
const SHEAR_EPSILON = 1e-6;

/** A shear adds a multiple of the coordinate `from` to the coordinate `to`. */
const SHEARS = [
  { to: 1, from: 2 },
  { to: 0, from: 2 },
  { to: 0, from: 1 },
] as const;

/** Number of poses that `splitAffine` returns: one rigid, two per shear and one scale. */
export const SPLIT_POSE_COUNT = 2 + 2 * SHEARS.length;

interface Decomposition {
  readonly rotation: Quat;
  /** In the order of `SHEARS`. */
  readonly shears: Vec3;
  readonly scale: Vec3;
}

/**
 * QR decomposition by Gram-Schmidt: the linear part as rotation × three shears × scale. A reflection negates the z
 * scale.
 */
function decompose(m: Affine): Decomposition {
  const a = vec3.fromArray(m, 0);
  const b = vec3.fromArray(m, 1);
  const c = vec3.fromArray(m, 2);
  const longer = vec3.length(b) > vec3.length(c) ? b : c;
  const x = vec3.normalize(a, vec3.normalize(vec3.cross(b, c), vec3.perpendicular(vec3.normalize(longer), [1, 0, 0])));
  const y = vec3.perpendicular(x, vec3.length(vec3.cross(x, b)) > 1e-9 * vec3.length(b) ? b : vec3.cross(c, x));
  const z = vec3.cross(x, y);
  // A degenerate axis that is sheared keeps a tiny scale, because a shear cannot act on a zero scale.
  const avoidZeroScale = (diagonal: number, column: Vec3): number =>
    Math.abs(diagonal) < 1e-9 * vec3.length(column) ? 1e-9 * vec3.length(column) : diagonal;
  const scale: Vec3 = [vec3.dot(x, a), avoidZeroScale(vec3.dot(y, b), b), avoidZeroScale(vec3.dot(z, c), c)];
  const divideOrZero = (offDiagonal: number, diagonal: number): number => (diagonal === 0 ? 0 : offDiagonal / diagonal);
  const shears: Vec3 = [
    divideOrZero(vec3.dot(y, c), scale[2]),
    divideOrZero(vec3.dot(x, c), scale[2]),
    divideOrZero(vec3.dot(x, b), scale[1]),
  ];
  return { rotation: quatFromAxes(x, y, z), shears, scale };
}

/** Decomposes `m` into translation, rotation and scale. Returns undefined if `m` has shear. */
export function poseFromAffine(m: Affine): Float64Array | undefined {
  const { rotation, shears, scale } = decompose(m);
  if (shears.some((shear) => Math.abs(shear) > SHEAR_EPSILON)) return undefined;
  return Float64Array.of(...vec3.fromArray(m, 3), ...rotation, ...scale);
}

/**
 * Decomposes any affine matrix into `SPLIT_POSE_COUNT` nested poses, outermost first. A shear by k is a rotation, a
 * scale and a second rotation (its SVD), all smooth in k, so the poses vary smoothly with the matrix.
 */
export function splitAffine(m: Affine): Float64Array {
  const { rotation, shears, scale } = decompose(m);
  const poses = new Float64Array(SPLIT_POSE_COUNT * POSE_SIZE);
  for (let i = 0; i < SPLIT_POSE_COUNT; i++) poses.set(IDENTITY_POSE, i * POSE_SIZE);
  poses.set(vec3.fromArray(m, 3), POSITION);
  poses.set(rotation, ROTATION);
  SHEARS.forEach(({ to, from }, i) => {
    const getUnitAxis = (axis: number): Vec3 => [Number(axis === 0), Number(axis === 1), Number(axis === 2)];
    const normal = vec3.cross(getUnitAxis(to), getUnitAxis(from));
    const stretch = Math.exp(Math.asinh(shears[i] / 2));
    const degrees = Math.atan(1 / stretch) / RADIANS_PER_DEGREE;
    const offset = (1 + 2 * i) * POSE_SIZE;
    poses.set(quatFromAxisAngle(normal, degrees), offset + ROTATION);
    poses[offset + SCALE + to] = stretch;
    poses[offset + SCALE + from] = 1 / stretch;
    poses.set(quatFromAxisAngle(normal, degrees - 90), offset + POSE_SIZE + ROTATION);
  });
  poses.set(scale, (SPLIT_POSE_COUNT - 1) * POSE_SIZE + SCALE);
  return poses;
}

/** The rotation of a matrix, ignoring scale, shear and reflection. */
export function extractRotation(m: Affine): Quat {
  return decompose(m).rotation;
}
