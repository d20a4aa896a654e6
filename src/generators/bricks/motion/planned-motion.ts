import { formatCount } from '../../../base/limits.ts';
import { createRandom } from '../../../math/random.ts';
import { countStuds, getMoveBrick } from '../brick.ts';
import { type Motion, type MotionLayout, STATE_STRIDE, writeRestState } from './layout.ts';
import { computeSchedule, type Schedule } from './schedule.ts';
import { FLIGHT_STEPS, LANE_STEPS, Trajectory } from './trajectory.ts';
import { TrajectoryPlanner } from './trajectory-planner.ts';

/** The duration of the disassembly in minimum flight times, before scaling for large models. */
const DISASSEMBLY_FLIGHT_RATIO = 8;

/** Above this count, trajectories are sampled without collision checks. */
const MAX_PLANNED_BRICKS = 50_000;

/** Above this count, planning is slow, so it is deferred until the first in-flight pose is requested. */
const MAX_EAGER_BRICKS = 10_000;

/** Above this scale, steps get longer instead of more numerous, which bounds the reservations per brick. */
const MAX_STEP_SCALE = 1.5;

/** A failed plan is retried with this factor more space and time, up to `MAX_RETRIES` times. */
const RELAXATION_FACTOR = 1.35;
const MAX_RETRIES = 6;

/** The thickness of a cruise layer that has enough space for the peak load of airborne bricks. */
function computeCruiseThickness(
  { movingBricks, modelScale }: MotionLayout,
  { departures, arrivals, steps }: Schedule,
): number {
  const loadDeltas = new Float64Array(steps + 1);
  movingBricks.forEach(({ halfLong, halfShort }, i) => {
    const footprintArea = (2 * halfLong + 1) * (2 * halfShort + 1);
    loadDeltas[departures[i]] += footprintArea;
    loadDeltas[arrivals[i]] -= footprintArea;
  });
  let load = 0;
  let peakLoad = 0;
  for (const delta of loadDeltas) {
    load += delta;
    peakLoad = Math.max(peakLoad, load);
  }
  return Math.max(0.6 * modelScale, 23 * (peakLoad / 4096) ** 0.45);
}

export interface PlanOptions {
  progress?(fraction: number): void;
  notice?(message: string): void;
}

function planMotion(layout: MotionLayout, { progress = (): void => {}, notice }: PlanOptions): Motion {
  const { movingBricks } = layout;
  const sizeScale = Math.max(1, Math.cbrt(countStuds(movingBricks.map(getMoveBrick)) / 4000));
  const stepScale = Math.min(MAX_STEP_SCALE, sizeScale);
  const flightSteps = Math.round(stepScale * FLIGHT_STEPS);
  const scratch = new Float64Array(STATE_STRIDE);
  for (let attempt = 0; ; attempt++) {
    const relaxation = RELAXATION_FACTOR ** attempt;
    const schedule = computeSchedule(layout, {
      minFlightSteps: flightSteps,
      disassemblySteps: DISASSEMBLY_FLIGHT_RATIO * flightSteps * Math.min(3, sizeScale) * relaxation,
      clearanceSteps: 4 * LANE_STEPS,
    });
    const { departures, arrivals, steps } = schedule;
    // Longer steps sweep a larger volume.
    const cruiseThickness = relaxation * Math.sqrt(sizeScale / stepScale) * computeCruiseThickness(layout, schedule);
    const trajectories = movingBricks.map(
      (movingBrick, i) =>
        new Trajectory(layout, movingBrick, arrivals[i] - departures[i], cruiseThickness, stepScale * relaxation),
    );
    const random = createRandom(layout.seed);
    for (const trajectory of trajectories) trajectory.resample(random, cruiseThickness);
    if (movingBricks.length > MAX_PLANNED_BRICKS) {
      notice?.(
        `Collision-free planning supports up to ${formatCount(MAX_PLANNED_BRICKS)} bricks, and the model has ${formatCount(movingBricks.length)}. Some bricks will intersect.`,
      );
    } else if (!new TrajectoryPlanner(layout, schedule, trajectories, cruiseThickness).planAll(progress)) {
      if (attempt < MAX_RETRIES) continue;
      notice?.('No collision-free plan was found. Try another --seed.');
    }
    return (state, index, fraction) =>
      trajectories[index].writeState(state, scratch, fraction * steps - departures[index]);
  }
}

/** Creates a motion in which no two bricks overlap at any time. */
export function createPlannedMotion(layout: MotionLayout, options: PlanOptions = {}): Motion {
  if (layout.movingBricks.length <= MAX_EAGER_BRICKS) return planMotion(layout, options);
  let motion: Motion | undefined;
  return (state, index, fraction) => {
    if (fraction <= 0 || fraction >= 1) return writeRestState(state, layout.movingBricks[index], fraction > 0);
    motion ??= planMotion(layout, options);
    motion(state, index, fraction);
  };
}
