import { formatValue, InputError } from '../../base/errors.ts';
import { checkKeys } from '../../base/suggest.ts';
import type { TimeFunction } from '../../math/keyframes.ts';
import { clamp, wrap } from '../../math/scalar.ts';
import type { Listener } from '../animation/simulate.ts';
import type { JsonRecord } from './json.ts';
import type { Child, Marker, Scene } from './node-types.ts';
import { computeSubtreeStats, flattenChildren, isNode } from './nodes.ts';

/** The properties of `scene`. */
export interface SceneProps {
  readonly name?: string;
  /**
   * Seconds. Default: the end of the last keyframe or nested scene; otherwise 4 if anything is animated; otherwise 0.
   */
  readonly duration?: number;
  /** Whether the end joins the start. */
  readonly loops?: boolean;
  /** Captions on the timeline. */
  readonly markers?: readonly Marker[];
  /** Measurements of the result, which `kineform info` prints. */
  readonly report?: JsonRecord | TimeFunction<JsonRecord>;
  /** Custom output formats, by file extension: `{ '.csv': (t) => text }`. */
  readonly outputs?: Scene['outputs'];
  /** The simulations that receive clicks and drags. With any, the scene continues past its duration. */
  readonly listeners?: readonly Listener[];
}

export const SCENE_KEYS: ReadonlySet<string> = new Set([
  'name',
  'duration',
  'loops',
  'markers',
  'report',
  'outputs',
  'listeners',
]);
const DEFAULT_DURATION = 4;

export function checkDuration(duration: number): void {
  if (!(Number.isFinite(duration) && duration >= 0)) {
    throw new InputError(`duration is ${formatValue(duration)}`, { hint: 'Expected 0 or more seconds.' });
  }
}

/** Creates a scene graph with a timeline. Nested in another scene, it loops or holds its last frame. */
export function scene(children: readonly Child[]): Scene;
export function scene(props: SceneProps, children: Child): Scene;
export function scene(first: SceneProps | readonly Child[], second?: Child): Scene {
  const [props, content]: [SceneProps, Child] = Array.isArray(first) ? [{}, first] : [first as SceneProps, second];
  checkKeys(props, SCENE_KEYS, 'a scene');
  const children = flattenChildren(content);
  const stats = computeSubtreeStats({}, children);
  const { name, loops = false, markers = [], report = {}, outputs = {}, listeners = [] } = props;
  const { duration = stats.endTime || (stats.isAnimated ? DEFAULT_DURATION : 0) } = props;
  checkDuration(duration);

  return {
    kind: 'scene',
    props: { name },
    children,
    extent: {
      ...stats,
      endTime: duration,
      isAnimated: duration > 0,
      interactive: stats.interactive || listeners.length > 0,
    },
    duration,
    loops,
    markers: markers.toSorted((a, b) => a.time - b.time),
    reportAt: typeof report === 'function' ? report : () => report,
    outputs,
    listeners,
    variables: {},
  };
}

/** Returns a scene unchanged, and wraps any other content in a scene. */
export function toScene(content: Child): Scene {
  return isNode(content) && content.kind === 'scene' ? content : scene([content]);
}

/** The local time of a scene's content at time `t`: it wraps or clamps outside the scene's duration. */
export function getLocalTime({ duration, loops, extent, props }: Scene, t: number): number {
  const isOutside = t < 0 || t > duration + 1e-9;
  if (loops && isOutside && duration > 0 && !extent.interactive)
    return props.time?.(wrap(t, duration)) ?? wrap(t, duration);
  // A retimed scene delegates clamping and looping to its source.
  return props.time?.(t) ?? clamp(t, 0, extent.interactive ? Infinity : duration);
}
