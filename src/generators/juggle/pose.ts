import { multiplyQuats, quatFromAxes, quatFromEulerYxz, rotateVector } from '../../math/quaternion.ts';
import { clamp, lerp, RADIANS_PER_DEGREE } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { curlFingers, PALM_OFFSET, SHOULDER_OFFSET } from '../../rig/humanoid.ts';
import { createLegShape } from '../../rig/leg-shape.ts';
import type { Skeleton } from '../../rig/skeleton.ts';
import { HIP_HEIGHT } from './collision-detector.ts';
import { HAND_FORWARD_DISTANCE, HAND_HEIGHT } from './hand-cycles.ts';
import type { Routine } from './routine.ts';

const LEG_SHAPE = createLegShape();
const EYE_HEIGHT = HIP_HEIGHT + 0.68;
const STANCE_HALF_WIDTH = 0.135;

/** The distance from the palm to the centre of a held prop. */
const OPEN_GRIP_OFFSET = 0.04;
const CLOSED_GRIP_OFFSET = 0.014;

function computeAngleDegrees(rise: number, run: number): number {
  return Math.atan2(rise, run) / RADIANS_PER_DEGREE;
}

/** The gaze target: a mean of the airborne props, weighted toward the apexes of long flights. */
function computeGazeTarget(routine: Routine, t: number): Vec3 {
  let totalWeight = 0.02;
  let weightedSum = vec3.scale([0, HAND_HEIGHT + 0.2, HAND_FORWARD_DISTANCE], totalWeight);
  for (let propIndex = 0; propIndex < routine.siteswap.balls; propIndex++) {
    const { place: position, flight } = routine.propAt(propIndex, t);
    if (!flight) continue;
    const seconds = flight.to.time - flight.from.time;
    const weight = (seconds * Math.sin((Math.PI * (t - flight.from.time)) / seconds)) ** 2;
    weightedSum = vec3.add(weightedSum, vec3.scale(position, weight));
    totalWeight = totalWeight + weight;
  }
  return vec3.scale(weightedSum, 1 / totalWeight);
}

/** Poses the humanoid at time `t` of a routine, with IK for the hands. The torso follows the hands slightly. */
export function poseJuggler(skeleton: Skeleton, routine: Routine, t: number): void {
  const { grip, releaseDegrees, isCupped } = routine.kind;
  const hands = routine.hands.map((hand) => hand.getPose(t));
  const gripPositions = hands.map(({ position, wristDegrees }) =>
    vec3.add(position, rotateVector(quatFromEulerYxz(-releaseDegrees - wristDegrees), grip)),
  );
  const [x, y] = vec3.centroid(gripPositions);
  const [left, right] = gripPositions;
  const gazeTarget = computeGazeTarget(routine, t);
  const gazePitch = clamp(computeAngleDegrees(gazeTarget[1] - EYE_HEIGHT, gazeTarget[2] + 0.3), -25, 62);
  const gazeYaw = computeAngleDegrees(gazeTarget[0], gazeTarget[2] + 0.25);
  skeleton.stand(
    [0, 0, 0],
    quatFromEulerYxz(0),
    [0.1 * x, HIP_HEIGHT + Math.min(0.008, 0.12 * (y - HAND_HEIGHT)), 0],
    quatFromEulerYxz(0),
  );
  skeleton.turn('Spine', quatFromEulerYxz(3 - 0.05 * gazePitch, 0, -12 * x));
  skeleton.turn('Chest', quatFromEulerYxz(-0.04 * gazePitch, 14 * x, 12 * (left[1] - right[1])));
  skeleton.turn('Neck', quatFromEulerYxz(-0.25 * gazePitch, 0.3 * gazeYaw));
  skeleton.orient('Head', quatFromEulerYxz(-0.75 * gazePitch - 2, 0.8 * gazeYaw));
  ['Left', 'Right'].forEach((side, handIndex) => {
    const sign = 1 - 2 * handIndex;
    const [gx, gy, gz] = gripPositions[handIndex];
    const { wristDegrees, grasp } = hands[handIndex];
    // The fingers point away from the shoulder and pitch with the forearm. The palm faces up, or inward for a closed
    // grip.
    const aimRotation = quatFromEulerYxz(
      isCupped ? -70 * (gy - HAND_HEIGHT) : -8 - 0.8 * wristDegrees,
      0.85 * computeAngleDegrees(gx - sign * SHOULDER_OFFSET[0], gz),
      sign * (isCupped ? 10 : 72),
    );
    const rotation = multiplyQuats(aimRotation, quatFromAxes([0, 0, sign], [0, -1, 0], [sign, 0, 0]));
    const gripOffset: Vec3 = [
      sign * (PALM_OFFSET[0] + (isCupped ? 0.004 : 0.016)),
      PALM_OFFSET[1] - (isCupped ? OPEN_GRIP_OFFSET : CLOSED_GRIP_OFFSET),
      0,
    ];
    skeleton.reach(`${side}UpperArm`, vec3.subtract(gripPositions[handIndex], rotateVector(rotation, gripOffset)), [
      0.55 * sign,
      -0.6,
      -0.6,
    ]);
    skeleton.orient(`${side}Hand`, rotation);
    curlFingers(skeleton, side, lerp(-6, isCupped ? 26 : 62, grasp));
    skeleton.reach(`${side}UpperLeg`, [sign * STANCE_HALF_WIDTH, LEG_SHAPE.ankle, -0.01], [0.2 * sign, 0, 1]);
    skeleton.orient(`${side}Foot`, quatFromEulerYxz(0, 12 * sign));
  });
}
