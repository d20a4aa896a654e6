import { type Quat, quatFromAxes } from '../math/quaternion.ts';
import { clamp } from '../math/scalar.ts';
import type { Vec3 } from '../math/vec3.ts';
import * as vec3 from '../math/vec3.ts';

/** Two bones joined by a hinge, such as a leg or an arm. */
export interface Limb {
  readonly root: Vec3;
  readonly lengths: readonly [upper: number, lower: number];
  /** The pole vector: the direction in which the knee or elbow points. */
  readonly pole: Vec3;
}

export interface LimbPose {
  readonly joint: Vec3;
  /** The end effector: the target, or the closest reachable point. */
  readonly end: Vec3;
  /** Per bone, the rotation from a limb that hangs along -Y with its hinge on X and its pole toward +Z. */
  readonly rotations: readonly [upper: Quat, lower: Quat];
}

/** Analytic two-bone inverse kinematics (IK), by the law of cosines. Bone lengths are preserved for any target. */
export function solveTwoBoneIk({ root, lengths: [upper, lower], pole }: Limb, target: Vec3): LimbPose {
  const toTarget = vec3.subtract(target, root);
  const span = clamp(vec3.length(toTarget), Math.abs(upper - lower), upper + lower);
  const direction = vec3.normalize(toTarget, [0, -1, 0]);
  const bendDirection = vec3.perpendicular(direction, pole);
  const axialOffset = span > 0 ? (span * span + upper * upper - lower * lower) / (2 * span) : 0;
  const lateralOffset = Math.sqrt(Math.max(0, upper * upper - axialOffset * axialOffset));
  const joint = vec3.add(root, vec3.add(vec3.scale(direction, axialOffset), vec3.scale(bendDirection, lateralOffset)));
  const end = vec3.add(root, vec3.scale(direction, span));
  const hingeAxis = vec3.cross(bendDirection, direction);
  const getBoneRotation = (from: Vec3, to: Vec3): Quat => {
    const yAxis = vec3.normalize(vec3.subtract(from, to));
    return quatFromAxes(hingeAxis, yAxis, vec3.cross(hingeAxis, yAxis));
  };
  return { joint, end, rotations: [getBoneRotation(root, joint), getBoneRotation(joint, end)] };
}
