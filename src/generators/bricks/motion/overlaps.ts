import { getUnitCirclePoint } from '../../../math/scalar.ts';
import type { Vec3 } from '../../../math/vec3.ts';
import * as vec3 from '../../../math/vec3.ts';
import { BRICK_HEIGHT } from '../brick.ts';
import {
  type Motion,
  type MotionLayout,
  type MovingBrick,
  STATE_ROTATION,
  STATE_SCALE,
  STATE_STRIDE,
  writeHalfExtents,
} from './layout.ts';
import { ReservationTable, SWEEP_STRIDE } from './reservation-table.ts';

/** The penetration depth that does not count as an overlap. */
const PENETRATION_TOLERANCE = 0.001;

/** The approximate number of brick poses that are tested over all time samples. */
const SAMPLE_BUDGET = 200_000;

interface OrientedBox {
  readonly center: Vec3;
  readonly axes: readonly Vec3[];
  readonly halfExtents: Vec3;
}

function computeOrientedBox(
  { yaw, yawDelta, rollDelta, halfLong, halfShort }: MovingBrick,
  state: Float64Array,
): OrientedBox {
  const [cy, sy] = getUnitCirclePoint(yaw + yawDelta * state[STATE_ROTATION]);
  const [cr, sr] = getUnitCirclePoint(rollDelta * state[STATE_ROTATION]);
  const scale = state[STATE_SCALE];
  return {
    center: vec3.fromArray(state, 0),
    axes: [
      [cy, 0, -sy],
      [sy * sr, cr, cy * sr],
      [sy * cr, -sr, cy * cr],
    ],
    halfExtents: [scale * halfLong, (scale * BRICK_HEIGHT) / 2, scale * halfShort],
  };
}

/** The separating axis test (SAT) for two oriented boxes. */
function intersectOrientedBoxes(a: OrientedBox, b: OrientedBox): boolean {
  const offset = vec3.subtract(a.center, b.center);
  const getProjectedRadius = ({ axes, halfExtents }: OrientedBox, testAxis: Vec3): number =>
    axes.reduce((sum, axis, i) => sum + halfExtents[i] * Math.abs(vec3.dot(axis, testAxis)), 0);
  const isSeparatingAxis = (testAxis: Vec3): boolean =>
    vec3.length(testAxis) > 1e-6 &&
    getProjectedRadius(a, testAxis) + getProjectedRadius(b, testAxis) - Math.abs(vec3.dot(offset, testAxis)) <=
      PENETRATION_TOLERANCE * vec3.length(testAxis);
  if (a.axes.some(isSeparatingAxis) || b.axes.some(isSeparatingAxis)) return false;
  return !a.axes.some((axisA) => b.axes.some((axisB) => isSeparatingAxis(vec3.cross(axisA, axisB))));
}

/** Counts the brick pairs that overlap at any of up to 120 uniformly spaced times. Large models get fewer samples. */
export function countOverlaps({ movingBricks }: MotionLayout, motion: Motion): number {
  const sampleCount = Math.max(2, Math.min(120, Math.round(SAMPLE_BUDGET / movingBricks.length)));
  const state = new Float64Array(STATE_STRIDE);
  const otherState = new Float64Array(STATE_STRIDE);
  const sweep = new Float64Array(SWEEP_STRIDE);
  const pairs = new Set<number>();
  const candidates = new Set<number>();
  for (let sampleIndex = 0; sampleIndex < sampleCount; sampleIndex++) {
    const progress = (sampleIndex + 0.5) / sampleCount;
    const table = new ReservationTable(movingBricks.length);
    movingBricks.forEach((movingBrick, index) => {
      const reservationId = table.createReservation();
      motion(state, index, progress);
      if (state[STATE_SCALE] === 0) return;
      for (let i = 0; i < 6; i++) sweep[i] = state[i % 3];
      writeHalfExtents(sweep, 6, movingBrick, state[STATE_ROTATION]);
      if (!table.isFree(0, sweep, candidates)) {
        for (const otherIndex of candidates) {
          motion(otherState, otherIndex, progress);
          if (
            intersectOrientedBoxes(
              computeOrientedBox(movingBrick, state),
              computeOrientedBox(movingBricks[otherIndex], otherState),
            )
          )
            pairs.add(index * movingBricks.length + otherIndex);
        }
        candidates.clear();
      }
      table.addSweep(reservationId, 0, sweep);
    });
  }
  return pairs.size;
}
