interface FrameChanges {
  readonly items: Uint32Array;
  readonly values: Float32Array;
}

const NO_CHANGES: FrameChanges = { items: new Uint32Array(0), values: new Float32Array(0) };

/**
 * The size charged for each object kept from a frame, in addition to its data. It is high because the heap limit is
 * lower than that of typed arrays.
 */
export const OBJECT_BYTES = 1000;
const REFERENCE_BYTES = 16;

/**
 * Delta-encoded float32 values of many items over the frames of a clip. An item's values are stored only in the frames
 * where they change, so a static item costs nothing after the first.
 */
export class ChangeLog {
  /** Per item, whether it ever changed. */
  readonly isAnimated: Uint8Array;
  readonly size: number;
  private readonly offsets: Uint32Array;
  private readonly latest: Float32Array;
  private readonly frames: FrameChanges[] = [];
  /** Has capacity for a frame in which every item changes. */
  private scratch: FrameChanges | undefined;

  /** Item i has `size` values, starting at `offsets[i]` in the arrays passed to `addFrame`. */
  constructor(offsets: Uint32Array, size: number) {
    this.offsets = offsets;
    this.size = size;
    this.isAnimated = new Uint8Array(offsets.length);
    this.latest = new Float32Array(size * offsets.length).fill(NaN);
  }

  /** Returns the number of bytes stored. */
  addFrame(source: ArrayLike<number>): number {
    const { offsets, size, latest } = this;
    this.scratch ??= { items: new Uint32Array(offsets.length), values: new Float32Array(latest.length) };
    const { items, values } = this.scratch;
    const isFirst = this.frames.length === 0;
    let count = 0;
    for (let item = 0; item < offsets.length; item++) {
      let hasChanged = false;
      for (let k = 0; k < size; k++) {
        const value = Math.fround(source[offsets[item] + k]);
        if (value !== latest[size * item + k]) hasChanged = true;
        latest[size * item + k] = value;
        values[size * count + k] = value;
      }
      if (!hasChanged) continue;
      if (!isFirst) this.isAnimated[item] = 1;
      items[count++] = item;
    }
    if (count === 0) {
      this.frames.push(NO_CHANGES);
      return REFERENCE_BYTES;
    }
    const isFullFrame = count === offsets.length;
    this.frames.push(
      isFullFrame ? this.scratch : { items: items.slice(0, count), values: values.slice(0, size * count) },
    );
    if (isFullFrame) this.scratch = undefined;
    return OBJECT_BYTES + 4 * (size + 1) * count;
  }

  /** Per item, the maximum over all frames of its Euclidean norm or, with `isPerComponent`, its maximum norm. */
  getMaxMagnitudes(isPerComponent: boolean): Float64Array {
    const { size } = this;
    const maxSquared = new Float64Array(this.offsets.length);
    for (const { items, values } of this.frames) {
      for (let i = 0; i < items.length; i++) {
        let squared = 0;
        for (let k = size * i; k < size * (i + 1); k++)
          squared = isPerComponent ? Math.max(squared, values[k] ** 2) : squared + values[k] ** 2;
        if (squared > maxSquared[items[i]]) maxSquared[items[i]] = squared;
      }
    }
    return maxSquared.map(Math.sqrt);
  }

  getInitialValues(item: number): Float32Array {
    return this.frames[0].values.subarray(this.size * item, this.size * (item + 1));
  }

  /**
   * Returns a function that decodes an item's values in every frame into a reused array. Items must be read in
   * ascending order.
   */
  createReader(): (item: number) => Float32Array {
    const { frames, size } = this;
    const cursors = new Uint32Array(frames.length);
    const samples = new Float32Array(size * frames.length);
    return (item) => {
      for (let frame = 0, offset = 0; frame < frames.length; frame++, offset += size) {
        const { items, values } = frames[frame];
        let cursor = cursors[frame];
        while (cursor < items.length && items[cursor] < item) cursor++;
        cursors[frame] = cursor;
        if (cursor < items.length && items[cursor] === item)
          for (let k = 0; k < size; k++) samples[offset + k] = values[size * cursor + k];
        else for (let k = 0; k < size; k++) samples[offset + k] = samples[offset + k - size];
      }
      return samples;
    };
  }
}
