import type { GLTF } from '@gltf-transform/core';
import { createRange } from '../../../math/arrays.ts';
import type { BufferBuilder } from './buffer-builder.ts';
import { alignQuaternionSigns, isRotationSpanWithin, isVectorSpanWithin, reduceKeys } from './key-reduction.ts';

export type TrackPath = 'translation' | 'rotation' | 'scale';

/** A track with its own key times needs an extra accessor, which is about this many bytes of JSON. */
const ACCESSOR_BYTES = 130;

/**
 * The maximum chord error of quantising a quaternion to 16 bits, including the scale error in a player that does not
 * normalise it.
 */
const INT16_QUANTIZATION_ERROR = 1e-4;

/** Builds the single animation of a glTF file. Equal tracks share a sampler. */
export class AnimationBuilder {
  readonly samplers: GLTF.IAnimationSampler[] = [];
  readonly channels: GLTF.IAnimationChannel[] = [];
  readonly times: Float64Array;
  private readonly buffers: BufferBuilder;
  private readonly samplerCache = new Map<number, Map<number, number>>();
  private readonly allKeys: readonly number[];
  private allTimesAccessor = -1;

  constructor(buffers: BufferBuilder, times: Float64Array) {
    this.buffers = buffers;
    this.times = times;
    this.allKeys = Array.from(createRange(times.length));
  }

  addChannel(node: number, path: GLTF.AnimationChannelTargetPath, sampler: number): void {
    this.buffers.countBytes(60, 250);
    this.channels.push({ sampler, target: { node, path } });
  }

  /** Returns the reduced keys, or all keys if `tolerance` is 0. */
  selectKeys(tolerance: number, isWithinTolerance: (from: number, to: number) => boolean): readonly number[] {
    return tolerance > 0 ? reduceKeys(this.times.length, isWithinTolerance) : this.allKeys;
  }

  /** Adds a track from one sample per frame. May modify `samples`. */
  addTrack(node: number, path: TrackPath, samples: Float32Array, tolerance: number): void {
    const { times } = this;
    const size = path === 'rotation' ? 4 : 3;
    const isQuantized = size === 4 && tolerance >= 4 * INT16_QUANTIZATION_ERROR;
    const keyTolerance = isQuantized ? tolerance - INT16_QUANTIZATION_ERROR : tolerance;
    if (size === 4) alignQuaternionSigns(samples);
    const reduced = this.selectKeys(tolerance, (from, to) =>
      (size === 4 ? isRotationSpanWithin : isVectorSpanWithin)(times, samples, keyTolerance, from, to),
    );
    const keyBytes = size * (isQuantized ? 2 : 4);
    const isReductionSmaller =
      reduced.length <= 4 || reduced.length * (keyBytes + 4) + ACCESSOR_BYTES < times.length * keyBytes;
    const keys = isReductionSmaller ? reduced : this.allKeys;
    const values = isQuantized ? new Int16Array(size * keys.length) : new Float32Array(size * keys.length);
    for (let i = 0; i < keys.length; i++) {
      for (let k = 0; k < size; k++)
        values[size * i + k] = isQuantized
          ? Math.round(32767 * samples[size * keys[i] + k])
          : samples[size * keys[i] + k];
    }
    this.addChannel(
      node,
      path,
      this.addSampler(this.addTimeAccessor(keys), this.buffers.addAccessor(values, size, 'data'), 'LINEAR'),
    );
  }

  /** Adds a morph weight sampler in which key i has only target `targets[i]` active, or none for -1. */
  addMorphSampler(keys: readonly number[], targets: readonly number[], targetCount: number): number {
    const weights = new Uint8Array(keys.length * targetCount);
    for (const [i, target] of targets.entries()) if (target >= 0) weights[i * targetCount + target] = 255;
    return this.addSampler(this.addTimeAccessor(keys), this.buffers.addAccessor(weights, 1, 'data'), 'LINEAR');
  }

  /**
   * Adds a scale sampler that is 1 in `frames`, which must ascend, and 0 otherwise. It switches halfway between frames,
   * so that rounding in a player's clock cannot select the wrong state.
   */
  addVisibilitySampler(frames: readonly number[]): number {
    const { times } = this;
    const keyTimes = [0];
    const values = [frames[0] === 0 ? 1 : 0];
    const addKey = (time: number, value: number): void => {
      // If two times are equal in float32, the later value wins.
      if (Math.fround(time) <= Math.fround(keyTimes[keyTimes.length - 1])) values[values.length - 1] = value;
      else {
        keyTimes.push(time);
        values.push(value);
      }
    };
    frames.forEach((frame, i) => {
      if (frame > 0 && frames[i - 1] !== frame - 1) addKey((times[frame - 1] + times[frame]) / 2, 1);
      if (frame < times.length - 1 && frames[i + 1] !== frame + 1) addKey((times[frame] + times[frame + 1]) / 2, 0);
    });
    addKey(times[times.length - 1], values[values.length - 1]);
    const scales = Float32Array.from(values.flatMap((value) => [value, value, value]));
    return this.addSampler(
      this.buffers.addAccessor(Float32Array.from(keyTimes), 1, 'time'),
      this.buffers.addAccessor(scales, 3, 'data'),
      'STEP',
    );
  }

  private addTimeAccessor(keys: readonly number[]): number {
    if (keys.length === this.times.length && this.allTimesAccessor >= 0) return this.allTimesAccessor;
    const times = new Float32Array(keys.length);
    for (let i = 0; i < keys.length; i++) times[i] = this.times[keys[i]];
    const accessor = this.buffers.addAccessor(times, 1, 'time');
    if (keys.length === this.times.length) this.allTimesAccessor = accessor;
    return accessor;
  }

  private addSampler(input: number, output: number, interpolation: 'LINEAR' | 'STEP'): number {
    const samplersByOutput = this.samplerCache.getOrInsertComputed(
      2 * input + Number(interpolation === 'STEP'),
      () => new Map<number, number>(),
    );
    return samplersByOutput.getOrInsertComputed(
      output,
      () => this.samplers.push(interpolation === 'STEP' ? { input, output, interpolation } : { input, output }) - 1,
    );
  }
}
