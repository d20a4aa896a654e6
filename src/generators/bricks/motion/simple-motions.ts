import { EASES } from '../../../math/easing.ts';
import { clamp, lerp } from '../../../math/scalar.ts';
import { type Motion, type MotionLayout, STATE_ROTATION, STATE_SCALE, writeRestState } from './layout.ts';
import { computeSchedule } from './schedule.ts';

const TIMING = { minFlightSteps: 40, disassemblySteps: 240, clearanceSteps: 0 };

/** Stop motion: each brick teleports from its source position to its target position. */
export function createJumpMotion(layout: MotionLayout): Motion {
  const { movingBricks } = layout;
  const { departures } = computeSchedule(layout, TIMING);
  const lastDeparture = departures.reduce((max, step) => Math.max(max, step), 0);
  return (state, index, progress) =>
    writeRestState(state, movingBricks[index], progress >= (departures[index] + 1) / (lastDeparture + 1));
}

/** Each brick moves in a straight line. Spare bricks descend from above or ascend out of view. */
export function createStraightMotion(layout: MotionLayout): Motion {
  const { movingBricks, modelScale } = layout;
  const { departures, arrivals, steps } = computeSchedule(layout, TIMING);
  return (state, index, progress) => {
    const movingBrick = movingBricks[index];
    const flightFraction = (progress * steps - departures[index]) / (arrivals[index] - departures[index]);
    if (flightFraction <= 0 || flightFraction >= 1) return writeRestState(state, movingBrick, flightFraction > 0);
    const eased = EASES.smooth(flightFraction);
    const liftFraction = movingBrick.from ? (movingBrick.to ? 0 : eased) : 1 - eased;
    for (let axis = 0; axis < 3; axis++) state[axis] = lerp(movingBrick.start[axis], movingBrick.end[axis], eased);
    state[1] += modelScale * liftFraction;
    state[STATE_ROTATION] = EASES.smooth(clamp((flightFraction - 0.2) / 0.6));
    state[STATE_SCALE] = clamp(5 * (1 - liftFraction));
  };
}
