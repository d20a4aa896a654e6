import type { Animation, AnimationSampler, Node, Root } from '@gltf-transform/core';
import { formatValue, InputError } from '../../../base/errors.ts';
import { suggestName } from '../../../base/suggest.ts';
import type { TimeFunction } from '../../../math/keyframes.ts';
import { type Quat, slerp } from '../../../math/quaternion.ts';
import { findFloorIndex, roundToSignificant } from '../../../math/scalar.ts';
import type { ModelContext } from '../../models.ts';
import { readFloats } from './meshes.ts';

export type Tracks = Partial<Record<string, TimeFunction<number[]>>>;

/** Interpolates as specified in appendix C of the glTF specification. */
function createInterpolator(
  sampler: AnimationSampler,
  times: Float32Array,
  values: Float32Array,
  isRotation: boolean,
): TimeFunction<number[]> {
  const mode = sampler.getInterpolation();
  const valuesPerKey = mode === 'CUBICSPLINE' ? 3 : 1;
  const size = values.length / times.length / valuesPerKey;
  const getKey = (i: number, part = valuesPerKey >> 1): number[] =>
    Array.from(values.subarray(size * (valuesPerKey * i + part), size * (valuesPerKey * i + part + 1)));
  return (t) => {
    // Key times are float32, so a key meant for exactly `t` may be slightly later.
    const i = findFloorIndex(times, Math.fround(t));
    if (t <= times[i] || i === times.length - 1 || mode === 'STEP') return getKey(i);
    const span = times[i + 1] - times[i];
    const u = (t - times[i]) / span;
    const from = getKey(i);
    const to = getKey(i + 1);
    if (mode === 'LINEAR')
      return isRotation
        ? [...slerp(from as unknown as Quat, to as unknown as Quat, u)]
        : from.map((value, k) => value + (to[k] - value) * u);
    const outTangent = getKey(i, 2);
    const inTangent = getKey(i + 1, 0);
    return from.map(
      (value, k) =>
        value +
        (to[k] - value) * u * u * (3 - 2 * u) +
        span * u * (1 - u) * ((1 - u) * outTangent[k] - u * inTangent[k]),
    );
  };
}

/** An animation's name or, if it has none, its 1-based index. */
function getAnimationLabel(animation: Animation, animations: readonly Animation[]): string {
  return animation.getName() || String(animations.indexOf(animation) + 1);
}

function findAnimation(label: string, animations: readonly Animation[]): Animation {
  const match = animations.find((animation) => animation.getName() === label) ?? animations[Number(label) - 1];
  if (match) return match;
  const labels = animations.map((animation) => getAnimationLabel(animation, animations));
  throw new InputError(`unknown animation ${formatValue(label)}`, {
    hint:
      animations.length > 0
        ? (suggestName(label, labels) ?? `Use a name, or 1 to ${animations.length}.`)
        : 'The file has no animations.',
  });
}

/**
 * Returns each node's tracks, and the end time of the last. Animations with disjoint targets play together. One that
 * targets a channel of an earlier animation is an alternative to it, and is skipped.
 */
export function readTracks(root: Root, context: ModelContext): { tracks: Map<Node, Tracks>; duration: number } {
  const tracks = new Map<Node, Tracks>();
  let duration = 0;
  const animations = root.listAnimations();
  const alternatives = [] as string[];
  for (const animation of context.animation === undefined
    ? animations
    : [findAnimation(context.animation, animations)]) {
    const channels = animation.listChannels().flatMap((channel) => {
      const node = channel.getTargetNode();
      const path = channel.getTargetPath();
      const sampler = channel.getSampler();
      const input = sampler?.getInput();
      const output = sampler?.getOutput();
      return node && path && sampler && input?.getCount() && output ? [{ node, path, sampler, input, output }] : [];
    });
    if (channels.some(({ node, path }) => tracks.get(node)?.[path])) {
      alternatives.push(formatValue(getAnimationLabel(animation, animations)));
      continue;
    }
    for (const { node, path, sampler, input, output } of channels) {
      const times = readFloats(input);
      tracks.getOrInsertComputed(node, (): Tracks => ({}))[path] = createInterpolator(
        sampler,
        times,
        readFloats(output),
        path === 'rotation',
      );
      duration = Math.max(duration, times[times.length - 1]);
    }
  }
  if (alternatives.length > 0)
    context.notice(
      `The file has other animations of the same nodes. --animation plays one: ${alternatives.join(', ')}.`,
    );
  return { tracks, duration: roundToSignificant(duration, 7) };
}
