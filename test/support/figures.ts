import { getAffine } from '../../src/math/affine.ts';
import * as vec3 from '../../src/math/vec3.ts';

/** The default.w of D. Garcia's SPAM (1994). */
export const DEFAULT_W = '30 -50 5 -30\n0 120 -30 0\n-30 -10 10 30\n0 0 0 0\n0 19 -14 0\n';

/** The world position of a named node at time `t`. */
export function getWorldPosition(clip, name, t) {
  return vec3.fromArray(getAffine(clip.seek(t).worlds, clip.layout.names.indexOf(name)), 3);
}

/** Uniformly spaced times from `start` to `end`, inclusive. */
export const sampleTimes = (start, end, intervalCount) =>
  Array.from({ length: intervalCount + 1 }, (_, i) => start + ((end - start) * i) / intervalCount);

/** The maximum absolute difference between two arrays of numbers. */
export const computeMaxDifference = (a, b) => a.reduce((max, value, i) => Math.max(max, Math.abs(value - b[i])), 0);
