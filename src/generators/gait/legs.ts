import { getUnitCirclePoint, RADIANS_PER_DEGREE, wrap } from '../../math/scalar.ts';
import type { Vec2 } from '../../math/vec2.ts';
import type { LegShape } from '../../rig/leg-shape.ts';
import { solveTwoBoneIk } from '../../rig/two-bone-ik.ts';

/** The joints of a leg in the sagittal plane, as [forward, up] relative to the hip. */
export interface LegPose {
  readonly kneeDegrees: number;
  /** The foot's pitch, positive with the toes down. */
  readonly pitchDegrees: number;
  readonly knee: Vec2;
  readonly ankle: Vec2;
  /** The point under the ankle with the foot rolled flat. It is stationary while the foot rolls on the ground. */
  readonly sole: Vec2;
}

/** The shin angles at which the heel and the toes start to lift. */
export const HEEL_OFF_DEGREES = 16;
const TOES_UP_DEGREES = -4;
const EASE_DEGREES = 16;
const MAX_PITCH_DEGREES = 120;

/** A C1 ramp: 0 for negative angles, quadratic up to `EASE_DEGREES`, and then linear with slope 1. */
function computeSoftRamp(degrees: number): number {
  if (degrees <= 0) return 0;
  return degrees < EASE_DEGREES ? degrees ** 2 / (2 * EASE_DEGREES) : degrees - EASE_DEGREES / 2;
}

/** The ankle's position relative to the sole, for a foot that pivots forward on its ball or backward on its heel. */
export function computeAnkleOffset({ ankle, heel, ball }: LegShape, pitchDegrees: number): Vec2 {
  const pivot = pitchDegrees > 0 ? ball : -heel;
  const [cosine, sine] = getUnitCirclePoint(pitchDegrees);
  return [pivot * (1 - cosine) + ankle * sine, pivot * sine + ankle * cosine];
}

/**
 * Forward kinematics. The foot stays flat until the shin angle exceeds the ankle's range, and then rotates with the
 * shin.
 */
export function poseLeg(
  shape: LegShape,
  thighDegrees: number,
  kneeDegrees: number,
  heelOffDegrees: number = HEEL_OFF_DEGREES,
): LegPose {
  const shinDegrees = thighDegrees + kneeDegrees;
  const [thighCosine, thighSine] = getUnitCirclePoint(thighDegrees);
  const [shinCosine, shinSine] = getUnitCirclePoint(shinDegrees);
  const knee: Vec2 = [-shape.thigh * thighSine, -shape.thigh * thighCosine];
  const ankle: Vec2 = [knee[0] - shape.shin * shinSine, knee[1] - shape.shin * shinCosine];
  const unclampedPitch =
    1.35 * computeSoftRamp(shinDegrees - heelOffDegrees) - 1.1 * computeSoftRamp(TOES_UP_DEGREES - shinDegrees);
  const pitchDegrees = MAX_PITCH_DEGREES * Math.tanh(unclampedPitch / MAX_PITCH_DEGREES);
  const [forward, up] = computeAnkleOffset(shape, pitchDegrees);
  return { kneeDegrees, pitchDegrees, knee, ankle, sole: [ankle[0] - forward, ankle[1] - up] };
}

/** Inverse kinematics: the thigh and knee angles that put the ankle at the closest reachable point to a target. */
export function solveLegAngles({ thigh, shin }: LegShape, [forward, up]: Vec2): Vec2 {
  const { joint, end } = solveTwoBoneIk({ root: [0, 0, 0], lengths: [thigh, shin], pole: [0, forward, -up] }, [
    0,
    up,
    forward,
  ]);
  const thighDegrees = Math.atan2(-joint[2], -joint[1]) / RADIANS_PER_DEGREE;
  const shinDegrees = Math.atan2(joint[2] - end[2], joint[1] - end[1]) / RADIANS_PER_DEGREE;
  return [thighDegrees, wrap(shinDegrees - thighDegrees + 90, 360) - 90];
}
