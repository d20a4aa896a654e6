import { EASES } from '../../../math/easing.ts';
import { clamp, lerp } from '../../../math/scalar.ts';
import { type MotionLayout, type MovingBrick, STATE_ROTATION, STATE_SCALE, writeRestState } from './layout.ts';

//              ___ cruise ___
//            /                \         Only the part between the two lanes is planned. In a lane every
//           |                  |        brick has the same vertical motion, so lanes never conflict.
//      lane :                  : lane
//        source              target

export const LANE_STEPS = 5;
export const FLIGHT_STEPS = 40;

/** The number of steps in which a spare brick scales up from zero or down to zero. */
const FADE_STEPS = 8;

/** The angular speed at which bricks orbit models that share one position. */
const ORBIT_RADIANS_PER_STEP = 0.035;

/**
 * Perturbations form a uniform quadratic B-spline: the steps between its control points, and the maximum size of one
 * perturbation.
 */
const CONTROL_POINT_STEPS = 7;
const MAX_PERTURBATION = 6;

const computeSmoothstep = (u: number): number => EASES.smooth(clamp(u));

/** The horizontal transition between a lane and the cruise. */
interface Transition {
  /**
   * The steps for which the brick stays on the lane's axis. `blendSteps` is the duration of the blend to the cruise.
   */
  delaySteps: number;
  blendSteps: number;
  /** The start or end of the cruise: x and z, or radius and angle for an orbit. */
  cruiseU: number;
  cruiseV: number;
}

/**
 * One brick's trajectory as a function of the steps since its departure. The planner resamples it until it is
 * collision-free.
 */
export class Trajectory {
  readonly movingBrick: MovingBrick;
  readonly steps: number;
  private readonly layout: MotionLayout;
  /** The speed at the outer end of a lane. */
  readonly speed: number;
  readonly laneLength: number;
  /** The factor on step counts for large models. */
  private readonly stepScale: number;
  private readonly ascent: Transition = { delaySteps: 0, blendSteps: 1, cruiseU: 0, cruiseV: 0 };
  private readonly descent: Transition = { delaySteps: 0, blendSteps: 1, cruiseU: 0, cruiseV: 0 };
  /** The perturbation's control points, xyz each. */
  private readonly controlPoints: Float32Array;
  /** The previous xyz of the last perturbed control point, and its offset. */
  private readonly undoRecord = new Float32Array(4);
  private altitude = 0;
  private rotationStart = 0;
  private rotationSteps = 1;

  constructor(
    layout: MotionLayout,
    movingBrick: MovingBrick,
    steps: number,
    cruiseThickness: number,
    stepScale: number,
  ) {
    this.stepScale = stepScale;
    this.layout = layout;
    this.movingBrick = movingBrick;
    this.steps = steps;
    this.controlPoints = new Float32Array(3 * (Math.floor(steps / CONTROL_POINT_STEPS) + 3));
    this.speed = Math.max(1.7, (0.075 * cruiseThickness) / stepScale);
    this.laneLength = (this.speed * LANE_STEPS) / 2;
  }

  /** The step range between the lanes is [firstFreeStep, endFreeStep). */
  get firstFreeStep(): number {
    return this.movingBrick.from ? LANE_STEPS : 0;
  }

  get endFreeStep(): number {
    return this.steps - (this.movingBrick.to ? LANE_STEPS : 0);
  }

  /** Samples a new random trajectory in a cruise layer of `cruiseThickness`. */
  resample(random: () => number, cruiseThickness: number): void {
    const { start, end } = this.movingBrick;
    const { maxHeight } = this.layout;
    const minAltitude = Math.max(start[1], end[1]) + this.laneLength + 1;
    const baseAltitude = lerp(minAltitude, maxHeight + this.laneLength, 0.3);
    this.altitude = Math.max(minAltitude, baseAltitude) + cruiseThickness * random();
    this.controlPoints.fill(0);
    this.resampleTransition(this.ascent, random, cruiseThickness);
    this.resampleDescent(random, cruiseThickness);
  }

  /** Resamples only the rotation and the descent. */
  resampleDescent(random: () => number, cruiseThickness: number): void {
    this.resampleTransition(this.descent, random, cruiseThickness);
    const freeSteps = this.endFreeStep - this.firstFreeStep;
    this.rotationSteps = Math.min(0.8 * freeSteps, this.stepScale * lerp(22, 44, random()));
    this.rotationStart = this.firstFreeStep + lerp(0.3, 0.7, random()) * (freeSteps - this.rotationSteps);
  }

  /** Randomly displaces a control point near `step`, and returns the first step that changes. */
  perturb(random: () => number, step: number): number {
    const pointIndex = Math.floor((step + 0.5) / CONTROL_POINT_STEPS + 0.3 + 1.4 * random());
    const offset = Math.min(3 * pointIndex, this.controlPoints.length - 3);
    const amplitude = MAX_PERTURBATION * (0.3 + 0.7 * random());
    this.undoRecord[3] = offset;
    for (let axis = 0; axis < 3; axis++) {
      this.undoRecord[axis] = this.controlPoints[offset + axis];
      this.controlPoints[offset + axis] = 0.5 * this.undoRecord[axis] + amplitude * (2 * random() - 1);
    }
    return Math.max(this.firstFreeStep, (offset / 3 - 2) * CONTROL_POINT_STEPS);
  }

  undoPerturbation(): void {
    for (let axis = 0; axis < 3; axis++) this.controlPoints[this.undoRecord[3] + axis] = this.undoRecord[axis];
  }

  private resampleTransition(transition: Transition, random: () => number, cruiseThickness: number): void {
    const { start, end, from, to } = this.movingBrick;
    const { radius, isColocated, source, target } = this.layout;
    const freeSteps = this.endFreeStep - this.firstFreeStep;
    const isAscent = transition === this.ascent;
    const getSignedRandom = (): number => 2 * random() - 1;
    transition.delaySteps = Math.min(6, freeSteps / 6) * random() ** 2;
    transition.blendSteps = Math.min(freeSteps - transition.delaySteps, this.stepScale * lerp(18, 36, random()));
    if (isColocated && isAscent) {
      const angle = from
        ? Math.atan2(start[2], start[0])
        : Math.atan2(end[2], end[0]) - (ORBIT_RADIANS_PER_STEP * this.steps) / this.stepScale;
      transition.cruiseU = radius + 2 + cruiseThickness * lerp(0.1, 0.9, random());
      transition.cruiseV = angle + 0.6 * getSignedRandom() - (from ? 0.3 : 0.4);
    } else if (isColocated) {
      transition.cruiseU = this.ascent.cruiseU + 0.05 * cruiseThickness * getSignedRandom();
      transition.cruiseV = this.ascent.cruiseV + 0.1 * getSignedRandom();
    } else {
      const x0 = from ? start[0] : source.baseCenter[0] / 4;
      const x1 = to ? end[0] : target.baseCenter[0] / 4;
      const z = isAscent ? lerp(start[2], end[2], 0.3) : lerp(start[2], end[2], 0.7);
      transition.cruiseU = lerp(x0, x1, isAscent ? 0.2 : 0.8) + 0.3 * cruiseThickness * getSignedRandom();
      transition.cruiseV = isAscent
        ? 0.6 * z + 0.8 * cruiseThickness * getSignedRandom()
        : this.ascent.cruiseV + 0.5 * (z - start[2]) + 0.15 * cruiseThickness * getSignedRandom();
    }
  }

  /**
   * The height above the brick's rest position after `step` steps, on a climb that reaches `rise` at `steps` after the
   * lane's end.
   */
  private computeClimbHeight(step: number, rise: number, steps: number): number {
    if (step <= LANE_STEPS) return this.laneLength * (step / LANE_STEPS) ** 2;
    const u = Math.min(1, (step - LANE_STEPS) / steps);
    return this.laneLength + (rise - this.laneLength) * u * (2 - u);
  }

  /** Writes the state at an integer step. */
  writeStateAtStep(state: Float64Array, step: number): void {
    const { movingBrick, steps, ascent, descent, altitude, firstFreeStep, endFreeStep } = this;
    const { start, end, from, to } = movingBrick;
    const ascentSteps = from ? (2 * (altitude - start[1] - this.laneLength)) / this.speed : 0;
    const descentSteps = to ? (2 * (altitude - end[1] - this.laneLength)) / this.speed : 0;
    const timeScale = Math.min(1, (endFreeStep - firstFreeStep) / (ascentSteps + descentSteps));
    state[1] =
      from && step - firstFreeStep <= ascentSteps * timeScale
        ? start[1] + this.computeClimbHeight(step, altitude - start[1], ascentSteps * timeScale)
        : to
          ? end[1] + this.computeClimbHeight(steps - step, altitude - end[1], descentSteps * timeScale)
          : altitude;
    const cruiseFraction = (step - firstFreeStep) / (endFreeStep - firstFreeStep);
    let x = lerp(ascent.cruiseU, descent.cruiseU, cruiseFraction);
    let z = lerp(ascent.cruiseV, descent.cruiseV, cruiseFraction);
    if (this.layout.isColocated) {
      const angle = z + (ORBIT_RADIANS_PER_STEP * step) / this.stepScale;
      z = x * Math.sin(angle);
      x *= Math.cos(angle);
    }
    const startWeight = from
      ? 1 - computeSmoothstep((step - firstFreeStep - ascent.delaySteps) / ascent.blendSteps)
      : 0;
    const endWeight = to ? 1 - computeSmoothstep((endFreeStep - step - descent.delaySteps) / descent.blendSteps) : 0;
    state[0] = x + startWeight * (start[0] - x) + endWeight * (end[0] - x);
    state[2] = z + startWeight * (start[2] - z) + endWeight * (end[2] - z);
    const { controlPoints } = this;
    const perturbationWeight = computeSmoothstep(
      Math.min(step - firstFreeStep, endFreeStep - step) / CONTROL_POINT_STEPS,
    );
    const u = (step % CONTROL_POINT_STEPS) / CONTROL_POINT_STEPS;
    for (
      let axis = 0, offset = 3 * Math.floor(step / CONTROL_POINT_STEPS);
      perturbationWeight > 0 && axis < 3;
      axis++, offset++
    )
      state[axis] +=
        perturbationWeight *
        (controlPoints[offset + 3] +
          ((1 - u) ** 2 * (controlPoints[offset] - controlPoints[offset + 3]) +
            u * u * (controlPoints[offset + 6] - controlPoints[offset + 3])) /
            2);
    state[STATE_ROTATION] = computeSmoothstep((step - this.rotationStart) / this.rotationSteps);
    state[STATE_SCALE] = from && to ? 1 : computeSmoothstep((from ? steps - step : step) / FADE_STEPS);
  }

  /** Writes the state at any time, interpolated linearly between steps as the planner's sweeps assume. */
  writeState(state: Float64Array, scratch: Float64Array, time: number): void {
    if (time <= 0 || time >= this.steps) {
      writeRestState(state, this.movingBrick, time > 0);
      return;
    }
    const step = Math.floor(time);
    this.writeStateAtStep(state, step);
    this.writeStateAtStep(scratch, step + 1);
    for (let i = 0; i < state.length; i++) state[i] = lerp(state[i], scratch[i], time - step);
  }
}
