import { bisect } from '../../math/scalar.ts';
import { getThighRow } from './splines.ts';
import type { Stride } from './stride.ts';

/** An interval, within one step, in which a knee or a foot penetrates the floor. */
export interface Violation {
  readonly part: `${'left' | 'right'} ${'knee' | 'foot'}`;
  /** The row of the closest spline that moves the part: the thigh's for a knee, and the knee's for a foot. */
  readonly row: number;
  /** The interval's start, in steps. */
  readonly start: number;
  readonly end: number;
  /** The maximum penetration depth, in metres. */
  readonly depth: number;
}

const SAMPLES_PER_STEP = 200;
/** The penetration depth that is ignored, in metres. */
const TOLERANCE = 0.001;

/** Finds every interval of one cycle in which a knee or a foot penetrates a flat floor. */
export function checkGround(stride: Stride): Violation[] {
  const violations: Violation[] = [];
  for (let step = 0; step < stride.period; step++) {
    const times = Array.from({ length: SAMPLES_PER_STEP + 1 }, (_, i) => step + i / SAMPLES_PER_STEP);
    const poses = times.map((steps) => stride.at(steps));
    for (const [legIndex, side] of (['left', 'right'] as const).entries()) {
      for (const [jointIndex, jointName] of (['knee', 'foot'] as const).entries()) {
        const getDepth = ({ hip, legs, soles }: (typeof poses)[number]): number =>
          jointName === 'knee' ? -hip[1] - legs[legIndex].knee[1] : -soles[legIndex][1];
        const isPenetrating = (steps: number): boolean => getDepth(stride.at(steps)) > TOLERANCE;
        const depths = poses.map(getDepth);
        for (let firstSample = 0; firstSample <= SAMPLES_PER_STEP; firstSample++) {
          if (depths[firstSample] <= TOLERANCE) continue;
          let lastSample = firstSample;
          while (depths[lastSample + 1] > TOLERANCE) lastSample++;
          violations.push({
            part: `${side} ${jointName}`,
            row: getThighRow(legIndex, step) + jointIndex,
            start: firstSample === 0 ? step : bisect(isPenetrating, times[firstSample - 1], times[firstSample]),
            end:
              lastSample === SAMPLES_PER_STEP
                ? step + 1
                : bisect(isPenetrating, times[lastSample + 1], times[lastSample]),
            depth: Math.max(...depths.slice(firstSample, lastSample + 1)),
          });
          firstSample = lastSample;
        }
      }
    }
  }
  return violations.sort((a, b) => a.start - b.start);
}
