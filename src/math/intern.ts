import { arraysEqual, getByteView } from './arrays.ts';

function hashArray(array: ArrayBufferView): number {
  const isAligned = array.byteOffset % 4 === 0 && array.byteLength % 4 === 0;
  const words = isAligned ? new Int32Array(array.buffer, array.byteOffset, array.byteLength / 4) : getByteView(array);
  let hash = words.length;
  for (let i = 0; i < words.length; i++) hash = Math.imul((hash << 13) | (hash >>> 19), 0x9e3779b1) ^ words[i];
  return hash;
}

type NumericArray = ArrayBufferView & ArrayLike<number>;

/** A cache keyed by the contents of typed arrays. It retains the arrays, so they must not change. */
export class Interner<V> {
  private readonly buckets = new Map<
    number,
    { label: string; arrays: readonly (NumericArray | undefined)[]; value: V }[]
  >();

  /** `label` encodes the rest of the key. */
  get(label: string, arrays: readonly (NumericArray | undefined)[], create: () => V): V {
    const hash = arrays.reduce((sum, array) => (Math.imul(sum, 31) + (array ? hashArray(array) : 0)) | 0, 0);
    const candidates = this.buckets.getOrInsertComputed(hash >> 1, () => []);
    const match = candidates.find(
      (other) => other.label === label && other.arrays.every((array, i) => arraysEqual(array, arrays[i])),
    );
    if (match) return match.value;
    const value = create();
    candidates.push({ label, arrays, value });
    return value;
  }
}
