import { checkPositive } from '../../base/checks.ts';
import { checkLimit } from '../../base/limits.ts';
import type { Timeline } from '../runtime/layout.ts';

export const DEFAULT_FPS = 30;

/** The number of frames that start before the end, as in a video. A static scene has one. */
export function getFrameCount({ duration }: Pick<Timeline, 'duration'>, fps: number): number {
  checkPositive(fps, 'fps');
  const count = Math.max(1, Math.ceil(duration * fps - 1e-6));
  checkLimit('frames', count, `${duration} s at ${fps} fps is # frames`, {
    hint: 'Lower --duration or --fps.',
  });
  return count;
}

/** The time of every frame, followed by the end time. */
export function getKeyTimes({ duration }: Pick<Timeline, 'duration'>, fps: number): Float64Array {
  const count = getFrameCount({ duration }, fps);
  // Key times are stored as float32, where the last two must still differ.
  const isEndDistinct = Math.fround(duration) > Math.fround((count - 1) / fps);
  return Float64Array.from({ length: isEndDistinct ? count + 1 : count }, (_, n) => (n < count ? n / fps : duration));
}

/** `count` times from the start to the end, jittered so that they do not alias with a periodic motion. */
export function getJitteredTimes({ duration }: Pick<Timeline, 'duration'>, count: number): number[] {
  if (duration === 0) return [0];
  const getJitter = (i: number): number => (i === 0 || i === count - 1 ? 0 : 0.6 * (((i * 0.618034) % 1) - 0.5));
  return Array.from({ length: count }, (_, i) => (duration * (i + getJitter(i))) / (count - 1));
}
