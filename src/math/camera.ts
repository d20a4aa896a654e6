import { multiplyQuats, type Quat, quatFromAxisAngle, rotateVector } from './quaternion.ts';
import { RADIANS_PER_DEGREE } from './scalar.ts';
import type { Vec3 } from './vec3.ts';
import * as vec3 from './vec3.ts';

/** The position and orientation of a camera, in look-at form. */
export interface CameraPose {
  readonly position: Vec3;
  readonly target: Vec3;
  /** Default: +Y. */
  readonly up?: Vec3;
}

/** The projection of a camera. An orthographic one shows at the target what the perspective one would. */
export interface Projection {
  /** Vertical field of view in degrees. */
  readonly fov: number;
  readonly orthographic: boolean;
  /** Near plane distance in metres. Default: derived from the size of the scene. */
  readonly near?: number;
}

/** A camera, as every renderer and culler takes it. */
export interface CameraDescription extends Required<CameraPose>, Projection {
  /** Whether its images use interior lighting. */
  readonly indoors?: boolean;
}

/** The position and view direction of a first-person camera. */
export interface FirstPersonPose {
  readonly eye: Vec3;
  /** Yaw in degrees to the left of -Z. */
  readonly heading: number;
  /** Degrees above the horizon. */
  readonly pitch: number;
}

/** The height of a first-person camera above the feet, in metres. */
export const EYE_HEIGHT = 1.6;

/** The near plane lies well inside a walker's collision radius, so that it never clips a wall. */
export const FIRST_PERSON_PROJECTION = { fov: 62, near: 0.05 } as const;

/** The distance of a first-person camera's target in metres, where a stereo pair converges. */
export const FIRST_PERSON_FOCUS_DISTANCE = 2.5;

export function getHalfFovTangent(fov: number): number {
  return Math.tan((fov / 2) * RADIANS_PER_DEGREE);
}

export function getFirstPersonRotation({ heading, pitch }: Omit<FirstPersonPose, 'eye'>): Quat {
  return multiplyQuats(quatFromAxisAngle([0, 1, 0], heading), quatFromAxisAngle([1, 0, 0], pitch));
}

export function createFirstPersonCamera(pose: FirstPersonPose, indoors?: boolean): CameraDescription {
  return {
    position: pose.eye,
    target: vec3.add(pose.eye, rotateVector(getFirstPersonRotation(pose), [0, 0, -FIRST_PERSON_FOCUS_DISTANCE])),
    up: [0, 1, 0],
    ...FIRST_PERSON_PROJECTION,
    orthographic: false,
    indoors,
  };
}
