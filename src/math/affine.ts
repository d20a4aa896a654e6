import type { Vec3 } from './vec3.ts';
import * as vec3 from './vec3.ts';

/** A pose (TRS) has 10 components: position xyz, quaternion xyzw, scale xyz. */
export const POSE_SIZE = 10;
export const POSITION = 0;
export const ROTATION = 3;
export const SCALE = 7;
export const IDENTITY_POSE: readonly number[] = [0, 0, 0, 0, 0, 0, 1, 1, 1, 1];

/** An affine matrix has 12 components, column-major: the x, y and z basis vectors, then the translation. */
export const AFFINE_SIZE = 12;
/** A column-major 3x4 matrix: the x, y and z basis vectors, then the translation. */
export type Affine = Float64Array;

export function identityAffine(): Affine {
  return Float64Array.of(1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0);
}

/** A view of the matrix at `index` in a packed array. */
export function getAffine(matrices: Float64Array, index: number): Affine {
  return matrices.subarray(AFFINE_SIZE * index, AFFINE_SIZE * (index + 1));
}

/** Writes `parent` × the matrix of a pose. `out` may alias `parent`, also at the same offset. */
export function composePose(
  out: Float64Array,
  outOffset: number,
  parent: Float64Array,
  parentOffset: number,
  poses: Float64Array,
  poseOffset: number,
): void {
  const x = poses[poseOffset + 3];
  const y = poses[poseOffset + 4];
  const z = poses[poseOffset + 5];
  const w = poses[poseOffset + 6];
  const sx = poses[poseOffset + 7];
  const sy = poses[poseOffset + 8];
  const sz = poses[poseOffset + 9];
  const xx = (1 - 2 * (y * y + z * z)) * sx;
  const xy = 2 * (x * y + w * z) * sx;
  const xz = 2 * (x * z - w * y) * sx;
  const yx = 2 * (x * y - w * z) * sy;
  const yy = (1 - 2 * (x * x + z * z)) * sy;
  const yz = 2 * (y * z + w * x) * sy;
  const zx = 2 * (x * z + w * y) * sz;
  const zy = 2 * (y * z - w * x) * sz;
  const zz = (1 - 2 * (x * x + y * y)) * sz;
  const tx = poses[poseOffset];
  const ty = poses[poseOffset + 1];
  const tz = poses[poseOffset + 2];
  for (let row = 0; row < 3; row++) {
    const a = parent[parentOffset + row];
    const b = parent[parentOffset + row + 3];
    const c = parent[parentOffset + row + 6];
    out[outOffset + row] = a * xx + b * xy + c * xz;
    out[outOffset + row + 3] = a * yx + b * yy + c * yz;
    out[outOffset + row + 6] = a * zx + b * zy + c * zz;
    out[outOffset + row + 9] = a * tx + b * ty + c * tz + parent[parentOffset + row + 9];
  }
}

export function affineFromPose(pose: Float64Array, poseOffset = 0): Affine {
  const matrix = identityAffine();
  composePose(matrix, 0, matrix, 0, pose, poseOffset);
  return matrix;
}

/** The matrix that applies `first` and then `second`. */
export function multiplyAffines(second: Affine, first: Affine): Affine {
  const product = new Float64Array(AFFINE_SIZE);
  for (let column = 0; column < 12; column += 3) {
    for (let row = 0; row < 3; row++) {
      const linear =
        second[row] * first[column] + second[row + 3] * first[column + 1] + second[row + 6] * first[column + 2];
      product[column + row] = column === 9 ? linear + second[row + 9] : linear;
    }
  }
  return product;
}

export function determinant(m: Affine): number {
  return vec3.dot(vec3.fromArray(m, 0), vec3.cross(vec3.fromArray(m, 1), vec3.fromArray(m, 2)));
}

/** The normal matrix of `m` up to scale: its cofactor matrix, which also exists if `m` is singular. */
export function computeNormalMatrix(m: Affine): Affine {
  const x = vec3.fromArray(m, 0);
  const y = vec3.fromArray(m, 1);
  const z = vec3.fromArray(m, 2);
  const cofactors = Float64Array.of(...vec3.cross(y, z), ...vec3.cross(z, x), ...vec3.cross(x, y), 0, 0, 0);
  return determinant(m) < 0 ? cofactors.map((value) => -value) : cofactors;
}

/** The result contains NaN or infinities if `m` is singular. */
export function invertAffine(m: Affine): Affine {
  const transposed = computeNormalMatrix(m);
  const absDeterminant = Math.abs(determinant(m));
  const inverse = new Float64Array(AFFINE_SIZE);
  for (let i = 0; i < 9; i++) inverse[i] = transposed[3 * (i % 3) + Math.floor(i / 3)] / absDeterminant;
  inverse.set(transformPoint(inverse, [-m[9], -m[10], -m[11]]), 9);
  return inverse;
}

export function transformPoint(m: Affine, [x, y, z]: Vec3): Vec3 {
  return [
    m[0] * x + m[3] * y + m[6] * z + m[9],
    m[1] * x + m[4] * y + m[7] * z + m[10],
    m[2] * x + m[5] * y + m[8] * z + m[11],
  ];
}

export function transformPoints(m: Affine, points: Float32Array): Float32Array {
  const transformed = new Float32Array(points.length);
  for (let i = 0; i < points.length; i += 3) {
    const x = points[i];
    const y = points[i + 1];
    const z = points[i + 2];
    transformed[i] = m[0] * x + m[3] * y + m[6] * z + m[9];
    transformed[i + 1] = m[1] * x + m[4] * y + m[7] * z + m[10];
    transformed[i + 2] = m[2] * x + m[5] * y + m[8] * z + m[11];
  }
  return transformed;
}

/** Converts a column-major 4x4 matrix, as three.js and glTF store it. */
export function affineFromMatrix4(m: ArrayLike<number>): Affine {
  return Float64Array.of(m[0], m[1], m[2], m[4], m[5], m[6], m[8], m[9], m[10], m[12], m[13], m[14]);
}

export function writeMatrix4(out: Float32Array | number[], outOffset: number, m: Float64Array, offset = 0): void {
  for (let column = 0; column < 4; column++) {
    out[outOffset + 4 * column] = m[offset + 3 * column];
    out[outOffset + 4 * column + 1] = m[offset + 3 * column + 1];
    out[outOffset + 4 * column + 2] = m[offset + 3 * column + 2];
    out[outOffset + 4 * column + 3] = column === 3 ? 1 : 0;
  }
}
