import { RADIANS_PER_DEGREE, sinCosDegrees } from './scalar.ts';
import type { Vec3 } from './vec3.ts';
import * as vec3 from './vec3.ts';

/** A unit quaternion. */
export type Quat = readonly [x: number, y: number, z: number, w: number];

export const IDENTITY_QUAT: Quat = [0, 0, 0, 1];

// Each writer stores xyzw at `out[offset]`, and uses those four elements as its only scratch space.

/** Euler angles in degrees, in three.js's default order: about z first, then y, then x. */
export function writeEuler(out: Float64Array, offset: number, x: number, y: number, z: number): void {
  out[offset] = x;
  out[offset + 1] = y;
  out[offset + 2] = z;
  convertEulerInPlace(out, offset);
}

/** The angles are passed in the array, because V8 boxes each double argument of a call that it does not inline. */
function convertEulerInPlace(out: Float64Array, offset: number): void {
  const z = out[offset + 2];
  sinCosDegrees(out[offset + 1] / 2, out, offset + 2);
  sinCosDegrees(out[offset] / 2, out, offset);
  const sx = out[offset];
  const cx = out[offset + 1];
  const sy = out[offset + 2];
  const cy = out[offset + 3];
  sinCosDegrees(z / 2, out, offset);
  const sz = out[offset];
  const cz = out[offset + 1];
  out[offset] = sx * cy * cz + cx * sy * sz;
  out[offset + 1] = cx * sy * cz - sx * cy * sz;
  out[offset + 2] = cx * cy * sz + sx * sy * cz;
  out[offset + 3] = cx * cy * cz - sx * sy * sz;
}

/** Rotation about an axis of any nonzero length. */
export function writeAxisAngle(
  out: Float64Array,
  offset: number,
  x: number,
  y: number,
  z: number,
  degrees: number,
): void {
  sinCosDegrees(degrees / 2, out, offset + 2);
  const factor = out[offset + 2] / Math.sqrt(x * x + y * y + z * z);
  out[offset] = x * factor;
  out[offset + 1] = y * factor;
  out[offset + 2] = z * factor;
}

export function writeNormalized(out: Float64Array, offset: number, x: number, y: number, z: number, w: number): void {
  const factor = 1 / Math.sqrt(x * x + y * y + z * z + w * w);
  out[offset] = x * factor;
  out[offset + 1] = y * factor;
  out[offset + 2] = z * factor;
  out[offset + 3] = w * factor;
}

export function quatFromAxisAngle(axis: Vec3, degrees: number): Quat {
  const q = new Float64Array(4);
  writeAxisAngle(q, 0, axis[0], axis[1], axis[2], degrees);
  return [q[0], q[1], q[2], q[3]];
}

/** The rotation that maps the x, y and z axes to a right-handed orthonormal basis. */
export function quatFromAxes(x: Vec3, y: Vec3, z: Vec3): Quat {
  // Shepperd's method: each branch is the quaternion scaled by its largest component, which loses the least precision.
  const xx = x[0];
  const yy = y[1];
  const zz = z[2];
  let q: Quat;
  if (xx + yy + zz > 0) q = [y[2] - z[1], z[0] - x[2], x[1] - y[0], 1 + xx + yy + zz];
  else if (xx > yy && xx > zz) q = [1 + xx - yy - zz, y[0] + x[1], z[0] + x[2], y[2] - z[1]];
  else if (yy > zz) q = [y[0] + x[1], 1 - xx + yy - zz, z[1] + y[2], z[0] - x[2]];
  else q = [z[0] + x[2], z[1] + y[2], 1 - xx - yy + zz, x[1] - y[0]];
  const magnitude = Math.hypot(...q);
  return [q[0] / magnitude, q[1] / magnitude, q[2] / magnitude, q[3] / magnitude];
}

/** The look rotation that points +Z along `direction` and keeps +Y as close to `up` as possible. */
export function quatFromDirection(direction: Vec3, up: Vec3 = [0, 1, 0]): Quat {
  const z = vec3.normalize(direction, [0, 0, 1]);
  const y = vec3.perpendicular(z, up);
  return quatFromAxes(vec3.cross(y, z), y, z);
}

/** The rotation that applies `first` and then `second`. */
export function multiplyQuats(second: Quat, first: Quat): Quat {
  const [ax, ay, az, aw] = second;
  const [bx, by, bz, bw] = first;
  return [
    ax * bw + aw * bx + ay * bz - az * by,
    ay * bw + aw * by + az * bx - ax * bz,
    az * bw + aw * bz + ax * by - ay * bx,
    aw * bw - ax * bx - ay * by - az * bz,
  ];
}

/** The inverse (conjugate) of a unit quaternion. */
export function invertQuat([x, y, z, w]: Quat): Quat {
  return [-x, -y, -z, w];
}

/** Converts to a unit axis and an angle from 0 to 180 degrees. */
export function toAxisAngle([x, y, z, w]: Quat): { axis: Vec3; angle: number } {
  const angle = (2 * Math.atan2(Math.hypot(x, y, z), Math.abs(w))) / RADIANS_PER_DEGREE;
  return { axis: vec3.normalize(w < 0 ? [-x, -y, -z] : [x, y, z]), angle };
}

export function rotateVector([x, y, z, w]: Quat, v: Vec3): Vec3 {
  const t = vec3.cross([2 * x, 2 * y, 2 * z], v);
  const u = vec3.cross([x, y, z], t);
  return [v[0] + w * t[0] + u[0], v[1] + w * t[1] + u[1], v[2] + w * t[2] + u[2]];
}

/** Spherical linear interpolation along the shorter arc. */
export function slerp(a: Quat, b: Quat, t: number): Quat {
  const cosine = a[0] * b[0] + a[1] * b[1] + a[2] * b[2] + a[3] * b[3];
  const angle = Math.acos(Math.min(1, Math.abs(cosine)));
  const getWeight = (fraction: number): number =>
    angle < 1e-6 ? fraction : Math.sin(fraction * angle) / Math.sin(angle);
  const u = getWeight(1 - t);
  const v = cosine < 0 ? -getWeight(t) : getWeight(t);
  return [u * a[0] + v * b[0], u * a[1] + v * b[1], u * a[2] + v * b[2], u * a[3] + v * b[3]];
}

/** The rotation by Euler angles in degrees, applied as roll about z, then pitch about x, then yaw about y. */
export function quatFromEulerYxz(x: number, y = 0, z = 0): Quat {
  return multiplyQuats(
    quatFromAxisAngle([0, 1, 0], y),
    multiplyQuats(quatFromAxisAngle([1, 0, 0], x), quatFromAxisAngle([0, 0, 1], z)),
  );
}
