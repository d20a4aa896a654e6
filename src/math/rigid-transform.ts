import { type Affine, affineFromPose, invertAffine, transformPoint } from './affine.ts';
import { extractRotation } from './decompose.ts';
import { IDENTITY_QUAT, invertQuat, multiplyQuats, type Quat, rotateVector } from './quaternion.ts';
import type { Vec3 } from './vec3.ts';
import * as vec3 from './vec3.ts';

/** A rigid transform: a position and a rotation. */
export interface Placement {
  readonly position: Vec3;
  readonly rotation: Quat;
}

/** The rigid part of a matrix. */
export function placementFromAffine(m: Affine): Placement {
  return { position: vec3.fromArray(m, 3), rotation: extractRotation(m) };
}

export function affineFromPlacement({ position, rotation }: Placement): Affine {
  const magnitude = Math.hypot(...rotation);
  return affineFromPose(Float64Array.of(...position, ...rotation.map((component) => component / magnitude), 1, 1, 1));
}

/** Transforms a placement by a matrix. */
export function transformPlacement(m: Affine, { position, rotation }: Placement): Placement {
  return { position: transformPoint(m, position), rotation: multiplyQuats(extractRotation(m), rotation) };
}

/** The inverse of `transformPlacement`. */
export function inverseTransformPlacement(m: Affine, { position, rotation }: Placement): Placement {
  return {
    position: transformPoint(invertAffine(m), position),
    rotation: multiplyQuats(invertQuat(extractRotation(m)), rotation),
  };
}

export const IDENTITY_PLACEMENT: Placement = { position: [0, 0, 0], rotation: IDENTITY_QUAT };

export function worldFromLocal({ position, rotation }: Placement, point: Vec3): Vec3 {
  return vec3.add(position, rotateVector(rotation, point));
}

export function localFromWorld({ position, rotation }: Placement, point: Vec3): Vec3 {
  return rotateVector(invertQuat(rotation), vec3.subtract(point, position));
}
