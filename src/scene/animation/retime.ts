import { checkPositive } from '../../base/checks.ts';
import type { TimeFunction } from '../../math/keyframes.ts';
import { clamp } from '../../math/scalar.ts';
import type { Child, Scene } from '../graph/node-types.ts';
import { group } from '../graph/nodes.ts';
import { checkDuration, getLocalTime, scene, toScene } from '../graph/scene.ts';

/** `toSourceTime` maps a time of the result to one of `source`, and `fromSourceTime` maps a marker the other way. */
function retime(
  source: Scene,
  duration: number,
  toSourceTime: TimeFunction<number>,
  fromSourceTime: TimeFunction<number>,
): Scene {
  checkDuration(duration);
  const markers = source.markers.map((marker) => ({ ...marker, time: fromSourceTime(marker.time) }));
  const outputs = Object.entries(source.outputs).map(([extension, write]) => [
    extension,
    (t: number) => write(toSourceTime(t)),
  ]);
  return {
    ...source,
    props: { name: source.props.name, time: (t) => getLocalTime(source, toSourceTime(t)) },
    extent: { ...source.extent, endTime: duration },
    duration,
    markers: markers.filter(({ time }) => time <= duration).sort((a, b) => a.time - b.time),
    reportAt: (t) => source.reportAt(toSourceTime(t)),
    outputs: Object.fromEntries(outputs),
  };
}

/** Delays a scene, which holds its first frame meanwhile. Nested in another scene, a delayed loop keeps looping. */
export function delay(content: Child, seconds: number): Scene {
  const source = toScene(content);
  const delayed = retime(
    source,
    source.duration + seconds,
    (t) => Math.max(0, t - seconds),
    (t) => t + seconds,
  );
  return { ...delayed, loops: false };
}

/** Plays a scene backwards. */
export function reverse(content: Child): Scene {
  const source = toScene(content);
  const mirror = (t: number): number => source.duration - t;
  return retime(source, source.duration, mirror, mirror);
}

/** Plays a scene at `factor` times its speed. */
export function speed(content: Child, factor: number): Scene {
  checkPositive(factor, 'speed factor');
  const source = toScene(content);
  return retime(
    source,
    source.duration / factor,
    (t) => t * factor,
    (t) => t / factor,
  );
}

/** Trims or extends a scene without changing its speed. A loop repeats, and any other scene holds its last frame. */
export function lasting(content: Child, duration: number): Scene {
  const source = toScene(content);
  const periodCount = duration / source.duration;
  const loops = source.loops && Math.abs(periodCount - Math.round(periodCount)) < 1e-9;
  return {
    ...retime(
      source,
      duration,
      (t) => (source.extent.interactive ? t : Math.min(t, duration)),
      (t) => t,
    ),
    loops,
  };
}

/** Plays scenes one after another. Each is visible only during its own interval. */
export function sequence(...contents: readonly Child[]): Scene {
  let end = 0;
  const segments = contents.map((content) => {
    const source = toScene(content);
    const start = end;
    end += source.duration;
    return { source, start };
  });
  // A frame's time is n / fps and a start is a sum of durations, so the two may differ by rounding.
  const findSegment = (t: number): number =>
    Math.max(
      0,
      segments.findLastIndex(({ start }) => start <= t + 1e-9),
    );
  return scene(
    {
      duration: end,
      markers: segments.flatMap(({ source, start }) =>
        source.markers.map((marker) => ({ ...marker, time: start + marker.time })),
      ),
      report: (t) => segments[findSegment(t)]?.source.reportAt(t - segments[findSegment(t)].start) ?? {},
    },
    segments.map(({ source, start }, i) =>
      group(
        { visible: (t) => findSegment(t) === i },
        group({ time: (t) => clamp(t - start, 0, source.duration) }, source),
      ),
    ),
  );
}
