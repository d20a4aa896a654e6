import { InputError } from '../../../base/errors.ts';
import { formatCount } from '../../../base/limits.ts';
import { FloatList } from '../../../math/arrays.ts';
import { lerp } from '../../../math/scalar.ts';
import type { Vec3 } from '../../../math/vec3.ts';
import * as vec3 from '../../../math/vec3.ts';
import { FlockSimulation } from './flock-simulation.ts';
import { type Motion, type MotionLayout, STATE_STRIDE, writeRestState } from './layout.ts';
import { computeWaitingPositions, type Via } from './waiting-positions.ts';

const MAX_FLOCK_BRICKS = 10_000;

/**
 * The maximum distance of the via curve from the models, relative to their size. The simulation's cost grows with the
 * distance flown.
 */
const MAX_CURVE_DISTANCE_RATIO = 100;

export interface FlockOptions {
  readonly via: Via;
  /** The control points for `via: 'curve'`, in stud pitches. */
  readonly curve?: readonly Vec3[];
  progress?(fraction: number): void;
}

/** Simulates the boids until every brick has arrived, and rescales the recording to the whole motion. */
export function createFlockMotion(layout: MotionLayout, { via, curve, progress }: FlockOptions): Motion {
  const { movingBricks } = layout;
  if (movingBricks.length > MAX_FLOCK_BRICKS) {
    const count = formatCount(movingBricks.length);
    const limit = formatCount(MAX_FLOCK_BRICKS);
    throw new InputError(`the flock has ${count} bricks, and the limit is ${limit}`, {
      hint: 'Lower --layers, add --hollow, or use --motion straight.',
    });
  }
  if (
    via === 'curve' &&
    curve?.some(
      (point) => vec3.distance(point, layout.target.baseCenter) > MAX_CURVE_DISTANCE_RATIO * layout.modelScale,
    )
  ) {
    throw new InputError(`the curve is more than ${MAX_CURVE_DISTANCE_RATIO} times the models' size away from them`, {
      at: { item: 'parameter viaCurve' },
      hint: 'Pass its points in the units of `from`.',
    });
  }
  const simulation = new FlockSimulation(layout, computeWaitingPositions(layout, via, curve), via === 'sphere');
  /** Per brick, its state before each step in which it is airborne. */
  const tracks = movingBricks.map(() => new FloatList());
  const departures = new Int32Array(movingBricks.length);
  const state = new Float64Array(STATE_STRIDE);
  let stepCount = 0;
  for (; simulation.arrivedCount < movingBricks.length; stepCount++) {
    progress?.(simulation.arrivedCount / movingBricks.length);
    simulation.activate();
    for (const index of simulation.airborne) {
      if (tracks[index].length === 0) departures[index] = stepCount;
      simulation.writeState(state, index);
      for (let i = 0; i < STATE_STRIDE; i++) tracks[index].push(state[i]);
    }
    simulation.step();
  }
  return (out, index, fraction) => {
    const { values, length } = tracks[index];
    const localStep = fraction * stepCount - departures[index];
    const offset = STATE_STRIDE * Math.floor(localStep);
    writeRestState(out, movingBricks[index], localStep > 0);
    for (let i = 0; localStep > 0 && offset < length && i < STATE_STRIDE; i++)
      out[i] = lerp(
        values[offset + i],
        offset + STATE_STRIDE < length ? values[offset + STATE_STRIDE + i] : out[i],
        localStep % 1,
      );
  };
}
