import { createRandom } from '../../../math/random.ts';
import { BRICK_HEIGHT } from '../brick.ts';
import { type ModelPlacement, type MotionLayout, STATE_ROTATION, STATE_STRIDE, writeHalfExtents } from './layout.ts';
import { ReservationTable, SWEEP_STRIDE } from './reservation-table.ts';
import type { Schedule } from './schedule.ts';
import type { Trajectory } from './trajectory.ts';

/**
 * After this many blocked trajectories, a brick takes one with few conflicts, and the conflicting bricks are replanned.
 */
const MAX_SEARCH_ATTEMPTS = 30;
const LANE_EXTENSION_STEPS = 4;

/** The number of perturbations that are tried per obstacle. */
const MAX_PERTURBATIONS = 40;
const MAX_PLANS_PER_BRICK = 3;

/** Per step, the height of the bricks at rest in a model. */
function computeModelHeights(
  { movingBricks }: MotionLayout,
  { departures, arrivals, steps }: Schedule,
  end: 'from' | 'to',
): Float64Array {
  const modelHeights = new Float64Array(steps + 1);
  movingBricks.forEach((movingBrick, i) => {
    const brick = movingBrick[end];
    const step = end === 'from' ? departures[i] - 1 : arrivals[i];
    if (brick && step >= 0) modelHeights[step] = Math.max(modelHeights[step], (brick.y + 1) * BRICK_HEIGHT);
  });
  for (let i = 1; i <= steps; i++) {
    const [step, previousStep] = end === 'from' ? [steps - i, steps - i + 1] : [i, i - 1];
    modelHeights[step] = Math.max(modelHeights[step], modelHeights[previousStep]);
  }
  return modelHeights;
}

function intersectsModel(sweep: Float64Array, { baseCenter, size }: ModelPlacement, modelHeight: number): boolean {
  if (Math.min(sweep[1], sweep[4]) - sweep[7] >= modelHeight - 1e-6) return false;
  const overlapsOnAxis = (axis: number): boolean =>
    Math.abs((sweep[axis] + sweep[axis + 3]) / 2 - baseCenter[axis]) <
    size[axis] / 2 + sweep[axis + 6] + Math.abs(sweep[axis] - sweep[axis + 3]) / 2;
  return overlapsOnAxis(0) && overlapsOnAxis(2);
}

/**
 * Prioritised planning with a space-time reservation table: each trajectory avoids the models, all lanes and the
 * trajectories reserved before it.
 */
export class TrajectoryPlanner {
  private readonly layout: MotionLayout;
  private readonly trajectories: readonly Trajectory[];
  private readonly cruiseThickness: number;
  private readonly departures: Int32Array;
  private readonly modelHeights: readonly Float64Array[];
  private readonly reservations: ReservationTable;
  /**
   * Per reservation, its brick index or -1. Reservation 0 holds all lanes, and reservation 1 + i holds the lane
   * extensions of brick i.
   */
  private readonly reservationOwners = [-1];
  private readonly sweep = new Float64Array(SWEEP_STRIDE);
  private readonly state = new Float64Array(STATE_STRIDE);
  private readonly halfExtents = new Float64Array(6);

  constructor(layout: MotionLayout, schedule: Schedule, trajectories: readonly Trajectory[], cruiseThickness: number) {
    this.layout = layout;
    this.trajectories = trajectories;
    this.cruiseThickness = cruiseThickness;
    this.departures = schedule.departures;
    this.modelHeights = [computeModelHeights(layout, schedule, 'from'), computeModelHeights(layout, schedule, 'to')];
    this.reservations = new ReservationTable(trajectories.reduce((sum, trajectory) => sum + trajectory.steps, 0));
    const laneReservationId = this.reservations.createReservation();
    trajectories.forEach((trajectory, index) => {
      this.reserveSteps(laneReservationId, index, 0, trajectory.firstFreeStep);
      this.reserveSteps(laneReservationId, index, trajectory.endFreeStep, trajectory.steps);
      this.reserveLaneExtensions(index);
    });
  }

  /** Reserves the straight extensions of a brick's lanes until it is planned, since it can barely deviate there. */
  private reserveLaneExtensions(index: number): void {
    const { sweep, reservations } = this;
    const { movingBrick, laneLength, speed, firstFreeStep, endFreeStep } = this.trajectories[index];
    const reservationId = reservations.createReservation();
    this.reservationOwners.push(-1);
    for (const [brick, center, rotationProgress] of [
      [movingBrick.from, movingBrick.start, 0],
      [movingBrick.to, movingBrick.end, 1],
    ] as const) {
      writeHalfExtents(sweep, 6, movingBrick, rotationProgress);
      for (let step = 0; brick && step < LANE_EXTENSION_STEPS; step++) {
        sweep.set([...center, ...center]);
        sweep[1] += laneLength + speed * (step + rotationProgress);
        sweep[4] += laneLength + speed * (step + 1 - rotationProgress);
        reservations.addSweep(
          reservationId,
          this.departures[index] + (rotationProgress ? endFreeStep - 1 - step : firstFreeStep + step),
          sweep,
        );
      }
    }
  }

  /**
   * Writes each step of a range to `sweep` and calls `visit`. Returns the step at which `visit` returns false, or -1.
   */
  private traceSweeps(index: number, firstStep: number, endStep: number, visit: (time: number) => boolean): number {
    const { sweep, state, halfExtents } = this;
    const trajectory = this.trajectories[index];
    const { movingBrick } = trajectory;
    trajectory.writeStateAtStep(state, firstStep);
    writeHalfExtents(halfExtents, 3, movingBrick, state[STATE_ROTATION]);
    for (let step = firstStep; step < endStep; step++) {
      const rotationProgress = state[STATE_ROTATION];
      for (let axis = 0; axis < 3; axis++) {
        sweep[axis] = state[axis];
        halfExtents[axis] = halfExtents[axis + 3];
      }
      trajectory.writeStateAtStep(state, step + 1);
      let sagitta = 0;
      if (state[STATE_ROTATION] !== rotationProgress) {
        writeHalfExtents(halfExtents, 3, movingBrick, state[STATE_ROTATION]);
        // Between two steps, a box corner deviates from its chord by at most an eighth of its acceleration.
        const spin = (Math.abs(movingBrick.yawDelta) * Math.PI * (state[STATE_ROTATION] - rotationProgress)) / 180;
        const roll = (Math.abs(movingBrick.rollDelta) * Math.PI * (state[STATE_ROTATION] - rotationProgress)) / 180;
        sagitta =
          (movingBrick.halfLong * spin ** 2 + (movingBrick.halfShort + BRICK_HEIGHT / 2) * (spin + roll) ** 2) / 8;
      }
      for (let axis = 0; axis < 3; axis++) {
        sweep[axis + 3] = state[axis];
        sweep[axis + 6] = Math.max(halfExtents[axis], halfExtents[axis + 3]) + sagitta;
      }
      if (!visit(this.departures[index] + step)) return step;
    }
    return -1;
  }

  private reserveSteps(reservationId: number, index: number, firstStep: number, endStep: number): void {
    this.traceSweeps(index, firstStep, endStep, (time) => {
      this.reservations.addSweep(reservationId, time, this.sweep);
      return true;
    });
  }

  private isClearOfModels(time: number): boolean {
    const { sweep, layout, modelHeights } = this;
    return (
      !intersectsModel(sweep, layout.source, modelHeights[0][time]) &&
      !intersectsModel(sweep, layout.target, modelHeights[1][time])
    );
  }

  /**
   * Perturbs the sampled trajectory around each obstacle in order. Returns the step at which it remains blocked, or -1.
   */
  private avoidObstacles(index: number, random: () => number): number {
    const trajectory = this.trajectories[index];
    const isFree = (time: number): boolean => this.isClearOfModels(time) && this.reservations.isFree(time, this.sweep);
    let blockedStep = this.traceSweeps(index, trajectory.firstFreeStep, trajectory.endFreeStep, isFree);
    for (let attempt = 0; blockedStep >= 0 && attempt < MAX_PERTURBATIONS; attempt++) {
      // Perturbations fade to zero next to a lane.
      if (Math.min(blockedStep - trajectory.firstFreeStep, trajectory.endFreeStep - 1 - blockedStep) < 2) break;
      const firstChangedStep = trajectory.perturb(random, blockedStep);
      const isStepFree = this.traceSweeps(index, blockedStep, blockedStep + 1, isFree) < 0;
      const newBlockedStep = isStepFree
        ? this.traceSweeps(index, Math.min(firstChangedStep, blockedStep), trajectory.endFreeStep, isFree)
        : blockedStep;
      if (newBlockedStep >= 0 && newBlockedStep <= blockedStep) trajectory.undoPerturbation();
      else {
        blockedStep = newBlockedStep;
        attempt = -1;
      }
    }
    return blockedStep;
  }

  /**
   * Samples trajectories until one can be made collision-free. If one is blocked late, only its descent is resampled.
   */
  private findFreeTrajectory(index: number, random: () => number, replanCount: number): boolean {
    const trajectory = this.trajectories[index];
    for (let attempt = 0, blockedStep = 0; attempt < MAX_SEARCH_ATTEMPTS; attempt++) {
      const cruiseThickness = this.cruiseThickness * (1 + 0.05 * replanCount + (0.3 * attempt) / MAX_SEARCH_ATTEMPTS);
      if (blockedStep > 0.8 * trajectory.steps) trajectory.resampleDescent(random, cruiseThickness);
      else trajectory.resample(random, cruiseThickness);
      blockedStep = this.avoidObstacles(index, random);
      if (blockedStep < 0) return true;
    }
    return false;
  }

  /** Samples trajectories until one has few conflicts and crosses no lane, and returns the conflicting reservations. */
  private findLeastConflictingTrajectory(
    index: number,
    random: () => number,
    replanCount: number,
  ): Set<number> | undefined {
    const trajectory = this.trajectories[index];
    const conflicts = new Set<number>();
    for (let attempt = 0; attempt < 2000; attempt++) {
      const maxConflicts = 1 + Math.floor(attempt / 20);
      conflicts.clear();
      trajectory.resample(random, this.cruiseThickness * (1 + 0.05 * replanCount + (0.3 + attempt / 1000) * random()));
      const isAcceptable = (time: number): boolean =>
        this.isClearOfModels(time) &&
        (this.reservations.isFree(time, this.sweep, conflicts) ||
          (!conflicts.has(0) && conflicts.size <= maxConflicts));
      if (this.traceSweeps(index, trajectory.firstFreeStep, trajectory.endFreeStep, isAcceptable) < 0) return conflicts;
    }
    return undefined;
  }

  /** Plans all trajectories, largest brick first. Returns false on failure. */
  planAll(progress: (fraction: number) => void): boolean {
    const { trajectories, reservations, reservationOwners } = this;
    const priorities = trajectories.map(
      ({ movingBrick }) =>
        movingBrick.halfLong * (movingBrick.halfShort + (movingBrick.yawDelta ? movingBrick.halfLong / 2 : 0)),
    );
    const queue = [...trajectories.keys()].sort((a, b) => priorities[b] - priorities[a]);
    const replanCounts = new Uint32Array(trajectories.length);
    const random = createRandom(this.layout.seed);
    for (const [planCount, index] of queue.entries()) {
      if (planCount > MAX_PLANS_PER_BRICK * trajectories.length + 50) return false;
      if (planCount % 64 === 0) progress(planCount / queue.length);
      reservations.cancel(1 + index);
      if (!this.findFreeTrajectory(index, random, replanCounts[index]++)) {
        const conflicts = this.findLeastConflictingTrajectory(index, random, replanCounts[index]);
        if (!conflicts) return false;
        for (const reservationId of conflicts) {
          reservations.cancel(reservationId);
          if (reservationOwners[reservationId] >= 0) queue.push(reservationOwners[reservationId]);
        }
      }
      reservationOwners.push(index);
      this.reserveSteps(
        reservations.createReservation(),
        index,
        trajectories[index].firstFreeStep,
        trajectories[index].endFreeStep,
      );
    }
    return true;
  }
}
