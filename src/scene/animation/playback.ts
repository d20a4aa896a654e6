import { wrap } from '../../math/scalar.ts';
import type { Timeline } from '../runtime/layout.ts';

const TIME_EPSILON = 1e-6;

/** The caption of the last marker at or before `t`, or ''. */
export function getCaption({ markers }: Timeline, t: number): string {
  return markers.findLast(({ time }) => time <= t + TIME_EPSILON)?.caption ?? '';
}

/** The nearest marker time, or end of the clip, before or after `t`. */
export function findMarkerTime({ markers, duration }: Timeline, t: number, direction: -1 | 1): number {
  const stops = [0, ...markers.map(({ time }) => time), duration];
  return (
    (direction > 0
      ? stops.find((time) => time > t + TIME_EPSILON)
      : stops.findLast((time) => time < t - TIME_EPSILON)) ?? t
  );
}

/**
 * Advances playback from `t`. It stops at `until`, and at the end of a clip that neither repeats nor is interactive.
 */
export function advancePlayback(
  { duration, interactive }: Timeline,
  t: number,
  seconds: number,
  repeats: boolean,
  until = Infinity,
): { time: number; stops: boolean } {
  const time = t + seconds;
  if (time >= until) return { time: until, stops: true };
  if (interactive || time < duration) return { time, stops: false };
  return repeats && duration > 0 ? { time: wrap(time, duration), stops: false } : { time: duration, stops: true };
}
