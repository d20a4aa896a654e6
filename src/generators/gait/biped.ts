import { ramp } from '../../math/easing.ts';
import { multiplyQuats, quatFromEulerYxz, rotateVector, slerp } from '../../math/quaternion.ts';
import { RADIANS_PER_DEGREE } from '../../math/scalar.ts';
import * as vec3 from '../../math/vec3.ts';
import { curlFingers, HIP_HALF_WIDTH } from '../../rig/humanoid.ts';
import type { LegShape } from '../../rig/leg-shape.ts';
import type { Skeleton } from '../../rig/skeleton.ts';
import type { Carriage } from './styles.ts';
import type { BodyRig, Walker, WalkerPose } from './walker.ts';

export const SIDES = ['Left', 'Right'] as const;

/** The phase lag of the upper arms and of the forearms behind the legs, in steps. */
const ARM_LAG_STEPS = [0.04, 0.16];

export function createBipedRig({ thigh, shin }: LegShape, sway: number): BodyRig {
  const legs = [HIP_HALF_WIDTH, -HIP_HALF_WIDTH].map((x, foot) => ({
    foot,
    phaseLead: 0,
    restPosition: [x, 0, 0] as const,
    hipOffset: [x, 0, 0] as const,
    length: thigh + shin,
  }));
  return { legs, isUpright: true, sway };
}

/** Poses the humanoid. With `isExact`, a negative knee angle hyperextends the knee, as in D. Garcia's SPAM (1994). */
export function poseBiped(
  skeleton: Skeleton,
  { stride }: Walker,
  { yawRotation, feet }: WalkerPose,
  steps: number,
  { carriage, isExact }: { readonly carriage: Carriage; readonly isExact: boolean },
): void {
  // In [-1, 1], and 1 when the left foot is behind.
  const [upperArmSwing, forearmSwing] = ARM_LAG_STEPS.map(
    (lag) => Math.cos(Math.PI * (steps - lag)) * (stride.stepLength < 0 ? -1 : 1),
  );
  const leanDegrees = stride.torsoDegreesAt(steps);
  const { twist, arms } = carriage;
  const roll = carriage.roll * Math.sin(Math.PI * steps);
  skeleton.turn('Spine', quatFromEulerYxz(leanDegrees));
  skeleton.turn('Chest', quatFromEulerYxz(0, -twist * upperArmSwing, roll));
  skeleton.turn('Neck', quatFromEulerYxz(-0.35 * leanDegrees, 0.4 * twist * upperArmSwing, -0.4 * roll));
  skeleton.orient(
    'Head',
    multiplyQuats(
      yawRotation,
      quatFromEulerYxz(0.2 * leanDegrees + carriage.nod + 1.2 * Math.sin(2 * Math.PI * steps)),
    ),
  );
  SIDES.forEach((side, sideIndex) => {
    const sign = 1 - 2 * sideIndex;
    const elbow = arms.elbow + arms.pump * sign * forearmSwing;
    skeleton.turn(
      `${side}UpperArm`,
      quatFromEulerYxz(
        -arms.forward - arms.swing * sign * upperArmSwing,
        -sign * arms.inward,
        sign * (arms.spread - 90),
      ),
    );
    skeleton.turn(`${side}LowerArm`, quatFromEulerYxz(0, -sign * elbow));
    skeleton.turn(
      `${side}Hand`,
      multiplyQuats(quatFromEulerYxz(arms.paws), quatFromEulerYxz(0, -6 * forearmSwing, -sign * (6 + 0.6 * arms.paws))),
    );
    curlFingers(skeleton, side, arms.fist);
    const { ankle, rotation, groundRotation, lift, leg } = feet[sideIndex];
    const pole = vec3.cross(
      vec3.subtract(ankle, skeleton.placeOf(`${side}UpperLeg`)),
      rotateVector(yawRotation, [1, 0, 0]),
    );
    skeleton.reach(`${side}UpperLeg`, ankle, pole, isExact && Math.sin(leg.kneeDegrees * RADIANS_PER_DEGREE) < 0);
    skeleton.orient(`${side}Foot`, rotation);
    // The toes stay flat while the heel is raised, and align with the foot as it lifts.
    skeleton.orient(
      `${side}Toes`,
      leg.pitchDegrees > 0 ? slerp(groundRotation, rotation, ramp(lift, 0, 0.16)) : rotation,
    );
  });
}
