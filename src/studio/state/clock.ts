import { batch, signal } from '@preact/signals';
import { advancePlayback, findMarkerTime } from '../../scene/animation/playback.ts';
import { DEFAULT_FPS } from '../../scene/animation/sampling.ts';
import type { Timeline } from '../../scene/runtime/layout.ts';

export const timeline = signal<Timeline>({ duration: 0, loops: false, interactive: false, markers: [] });
export const time = signal(0);
export const isPlaying = signal(false);
export const isLooping = signal(true);
export const speed = signal(1);
/** Whether time continues past the duration, as it does in walk mode. */
export const isTimeUnbounded = signal(false);

/** The time at which playback stops when it plays one step. */
let stopTime = Infinity;

/** Seeks to time `t` and pauses. */
export function seekTo(t: number): void {
  batch(() => {
    isPlaying.value = false;
    time.value = Math.max(0, timeline.value.interactive ? t : Math.min(t, timeline.value.duration));
  });
}

export function togglePlay(): void {
  const { duration, interactive } = timeline.value;
  stopTime = Infinity;
  if (!isPlaying.value && !interactive && !isTimeUnbounded.value && time.value >= duration) time.value = 0;
  isPlaying.value = !isPlaying.value && duration > 0;
}

export function stepFrames(count: number): void {
  seekTo((Math.round(time.value * DEFAULT_FPS) + count) / DEFAULT_FPS);
}

/** Plays from time `from` to the next marker. */
export function playStep(from: number): void {
  stopTime = findMarkerTime(timeline.value, from, 1);
  time.value = from;
  isPlaying.value = from < timeline.value.duration;
}

export function startClock(): void {
  let lastTimestamp = performance.now();
  const tick = (timestamp: number): void => {
    if (isPlaying.value) {
      const next = advancePlayback(
        isTimeUnbounded.value ? { ...timeline.value, interactive: true } : timeline.value,
        time.value,
        Math.max(0, Math.min(0.25, (timestamp - lastTimestamp) / 1000)) * speed.value,
        isLooping.value,
        stopTime,
      );
      time.value = next.time;
      isPlaying.value = !next.stops;
    }
    lastTimestamp = timestamp;
    requestAnimationFrame(tick);
  };
  requestAnimationFrame(tick);
}
