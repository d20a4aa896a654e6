import { getDiagonal, isEmptyBounds } from '../../../math/aabb.ts';
import { growArray } from '../../../math/arrays.ts';
import { clamp, lerp } from '../../../math/scalar.ts';
import { Word } from '../engine/word.ts';
import { PART_SIZE, type Parts, SEGMENT, SIZE } from '../turtle/parts.ts';
import { Turtle } from '../turtle/turtle.ts';
import type { TurtleView } from '../turtle/view.ts';

/** The approximate number of growth samples, and the limit on modules interpreted over all of them. */
const TARGET_SAMPLE_COUNT = 72;
const MAX_INTERPRETED_MODULES = 12_000_000;

/**
 * Merges the keyframes into a common supersequence of all their modules, and maps each keyframe's modules to indices in
 * it.
 */
function mergeKeyframes(keyframes: readonly Word[]): { union: Word; unionIndices: Int32Array[] } {
  const union = new Word(keyframes[0].alphabet);
  const { arities } = union.alphabet;
  const origins: { keyframe: number[]; index: number[]; offset: number[] } = { keyframe: [], index: [], offset: [] };
  // Slots form a linked list in the order of the union. Slot 0 is its head.
  const nextSlots = [0];
  const lastKeyframes = [0];
  let slots = new Int32Array(0);
  const unionIndices = keyframes.map(({ length, ids, kinds }, keyframe) => {
    const keyframeSlots = new Int32Array(length);
    for (let i = 0, offset = 0, previousSlot = 0; i < length; offset += arities[kinds[i++]]) {
      if (ids[i] >= slots.length) slots = growArray(slots, ids[i] + 1);
      let slot = slots[ids[i]];
      if (slot === 0 || lastKeyframes[slot] !== keyframe - 1) {
        slot = slots[ids[i]] = nextSlots.push(nextSlots[previousSlot]) - 1;
        nextSlots[previousSlot] = slot;
        origins.keyframe.push(keyframe);
        origins.index.push(i);
        origins.offset.push(offset);
        union.valueCount += arities[kinds[i]];
      }
      lastKeyframes[slot] = keyframe;
      keyframeSlots[i] = previousSlot = slot;
    }
    return keyframeSlots;
  });
  union.reserve(nextSlots.length, union.valueCount, false);
  const order = new Int32Array(nextSlots.length);
  for (let slot = nextSlots[0], outputOffset = 0; slot > 0; slot = nextSlots[slot]) {
    const { kinds, values } = keyframes[origins.keyframe[slot - 1]];
    const kind = kinds[origins.index[slot - 1]];
    for (let n = 0; n < arities[kind]; n++) union.values[outputOffset++] = values[origins.offset[slot - 1] + n];
    order[slot] = union.length;
    union.kinds[union.length++] = kind;
  }
  return { union, unionIndices: unionIndices.map((keyframeSlots) => keyframeSlots.map((slot) => order[slot])) };
}

export function computeSize(parts: Parts): number {
  const bounds = parts.computeBounds();
  return isEmptyBounds(bounds) ? 0 : getDiagonal(bounds);
}

/**
 * The world size of a one-pixel line width: wide enough to be visible in a thumbnail, and narrower where segments are
 * short.
 */
function computePixelWidth(parts: Parts, view: TurtleView, size: number): number {
  let totalLength = 0;
  let count = 0;
  for (let part = 0; part < parts.count; part++) {
    if (parts.getType(part) !== SEGMENT || !parts.isVisible(part, 0)) continue;
    totalLength += parts.numbers[PART_SIZE * part + SIZE + 1];
    count++;
  }
  const widthFromSpacing = count > 0 ? (0.45 * totalLength) / count / (view.width || 1) : Infinity;
  return clamp(widthFromSpacing, size / 900, size / (view.isRescaledPerStep ? 200 : 400));
}

/**
 * A plant's growth as a sequence of samples with identical part lists. Between two keyframes, a module that is in both
 * has its parameters interpolated, and one that is in only one is weighted from or to zero.
 */
export class GrowthHistory {
  /** The index of the last sample, which is the final plant. */
  readonly lastSample: number;
  readonly samplesPerKeyframe: number;
  readonly final: Parts;
  readonly size: number;
  readonly view: TurtleView;
  private readonly keyframes: readonly Word[];
  private readonly turtle: Turtle;
  private readonly union: Word;
  private readonly unionIndices: readonly Int32Array[];
  private readonly offsets: Int32Array;
  private readonly weights: Float32Array | undefined;
  private readonly zooms: number[];
  private readonly initialValues: Float64Array;
  private readonly widthUnits: number[];

  /** `isInterpolated` is false if the keyframes sample continuous time and need no samples between them. */
  constructor(keyframes: readonly Word[], view: TurtleView, isInterpolated: boolean) {
    const { union, unionIndices } =
      keyframes.length > 1 ? mergeKeyframes(keyframes) : { union: keyframes[0], unionIndices: [] };
    this.keyframes = keyframes;
    this.union = union;
    this.unionIndices = unionIndices;
    this.turtle = new Turtle(view);
    this.view = view;
    const sampleCount = Math.min(TARGET_SAMPLE_COUNT, MAX_INTERPRETED_MODULES / (union.length + 1));
    this.samplesPerKeyframe =
      isInterpolated && keyframes.length > 1 ? Math.max(1, Math.round(sampleCount / (keyframes.length - 1))) : 1;
    this.lastSample = this.samplesPerKeyframe * (keyframes.length - 1);
    this.weights = keyframes.length > 1 ? new Float32Array(union.length) : undefined;
    this.initialValues = union.values.slice();
    this.offsets = new Int32Array(this.weights?.length ?? 0);
    for (let i = 1; i < this.offsets.length; i++)
      this.offsets[i] = this.offsets[i - 1] + union.alphabet.arities[union.kinds[i - 1]];
    this.zooms = keyframes.map(() => 1);
    this.widthUnits = keyframes.map(() => 1);
    const unscaledParts = this.interpretSample(this.lastSample);
    this.size = computeSize(unscaledParts) || 1;
    if (view.isWidthInPixels) this.widthUnits.fill(computePixelWidth(unscaledParts, view, this.size));
    this.final = (view.isWidthInPixels ? this.interpretSample(this.lastSample) : unscaledParts).copy();
    for (let keyframe = keyframes.length - 2; view.isRescaledPerStep && keyframe >= 0; keyframe--) {
      const size = computeSize(this.interpretSample(keyframe * this.samplesPerKeyframe));
      this.zooms[keyframe] = size > 0 ? this.size / size : this.zooms[keyframe + 1];
      if (view.isWidthInPixels)
        this.widthUnits[keyframe] = computePixelWidth(
          this.interpretSample(keyframe * this.samplesPerKeyframe),
          view,
          this.size,
        );
    }
  }

  /** The next call overwrites the result. */
  interpretSample(sample: number): Parts {
    const { union, weights, offsets, zooms, widthUnits } = this;
    const keyframe = Math.floor(sample / this.samplesPerKeyframe);
    const fraction = (sample % this.samplesPerKeyframe) / this.samplesPerKeyframe;
    const {
      values,
      alphabet: { arities },
    } = union;
    if (weights) {
      weights.fill(0);
      values.set(this.initialValues);
      for (let side = 0; side <= Number(fraction > 0); side++) {
        const { kinds, values: keyframeValues, length } = this.keyframes[keyframe + side];
        const unionIndices = this.unionIndices[keyframe + side];
        for (let i = 0, offset = 0; i < length; i++) {
          const unionIndex = unionIndices[i];
          const isInterpolated = weights[unionIndex] > 0;
          for (
            let outputOffset = offsets[unionIndex], end = outputOffset + arities[kinds[i]];
            outputOffset < end;
            outputOffset++, offset++
          )
            values[outputOffset] = isInterpolated
              ? lerp(values[outputOffset], keyframeValues[offset], fraction)
              : keyframeValues[offset];
          weights[unionIndex] = isInterpolated ? 1 : side === 0 ? 1 - fraction : fraction;
        }
      }
    }
    const zoom = fraction > 0 ? 1 / lerp(1 / zooms[keyframe], 1 / zooms[keyframe + 1], fraction) : zooms[keyframe];
    const widthUnit = lerp(widthUnits[keyframe], widthUnits[keyframe + Number(fraction > 0)], fraction);
    return this.turtle.interpret(union, { weights, zoom, widthUnit });
  }
}
