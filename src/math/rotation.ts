import { formatValue, InputError } from '../base/errors.ts';
import { type Quat, writeAxisAngle, writeEuler, writeNormalized } from './quaternion.ts';
import type { Vec3 } from './vec3.ts';

/** Euler angles in degrees in three.js's default order, a quaternion, or an axis and an angle in degrees. */
export type Rotation = Vec3 | Quat | { readonly axis: Vec3; readonly angle: number };

export function writeRotation(out: Float64Array, offset: number, rotation: Rotation): void {
  const components = rotation as Quat;
  if ((components.length as number) === 3) writeEuler(out, offset, components[0], components[1], components[2]);
  else if (components.length === 4)
    writeNormalized(out, offset, components[0], components[1], components[2], components[3]);
  else if (typeof rotation === 'object' && 'axis' in rotation) {
    writeAxisAngle(out, offset, rotation.axis[0], rotation.axis[1], rotation.axis[2], rotation.angle);
  } else {
    throw new InputError(`${formatValue(rotation)} is not a rotation`, {
      hint: 'Expected [x, y, z] in degrees, { axis, angle }, or a quaternion.',
    });
  }
}
