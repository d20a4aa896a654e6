type NumericArray = Float32Array | Float64Array | Uint32Array | Int32Array | Uint8Array;

/**
 * Returns a copy of `array` with a capacity of at least `minLength`. It at least doubles, so appending is amortized
 * O(1).
 */
export function growArray<T extends NumericArray>(array: T, minLength: number): T {
  const resized = new (array.constructor as new (size: number) => T)(Math.max(minLength, 2 * array.length));
  resized.set(array);
  return resized;
}

// Two classes instead of a generic one: a monomorphic `push` is several times faster.

/** A growable Float32Array. */
export class FloatList {
  values = new Float32Array(48);
  length = 0;

  push(value: number): void {
    if (this.length === this.values.length) this.values = growArray(this.values, 0);
    this.values[this.length++] = value;
  }

  append(values: ArrayLike<number>): void {
    if (this.length + values.length > this.values.length)
      this.values = growArray(this.values, this.length + values.length);
    this.values.set(values, this.length);
    this.length += values.length;
  }

  toArray(): Float32Array {
    return this.values.slice(0, this.length);
  }
}

/** A growable Uint32Array. */
export class IndexList {
  values = new Uint32Array(48);
  length = 0;

  constructor(...initialIndices: readonly number[]) {
    for (const index of initialIndices) this.push(index);
  }

  push(index: number): void {
    if (this.length === this.values.length) this.values = growArray(this.values, 0);
    this.values[this.length++] = index;
  }

  toArray(): Uint32Array {
    return this.values.slice(0, this.length);
  }
}

/** Returns `count` values: 0, `step`, 2 `step`, … */
export function createRange(count: number, step = 1): Uint32Array {
  const range = new Uint32Array(count);
  for (let i = 0; i < count; i++) range[i] = i * step;
  return range;
}

/**
 * Items grouped by key in CSR form: those of key k are `items[starts[k]]` up to `items[starts[k + 1]]`, in input order.
 */
export interface Buckets {
  readonly starts: Uint32Array;
  readonly items: Uint32Array;
}

/** Counting sort of item indices by key. */
export function bucketBy(keys: ArrayLike<number>, keyCount: number): Buckets {
  const starts = new Uint32Array(keyCount + 2);
  for (let i = 0; i < keys.length; i++) starts[keys[i] + 2]++;
  for (let key = 0; key < keyCount; key++) starts[key + 2] += starts[key + 1];
  const items = new Uint32Array(keys.length);
  for (let i = 0; i < keys.length; i++) items[starts[keys[i] + 1]++] = i;
  return { starts: starts.subarray(0, keyCount + 1), items };
}

/** Gathers the elements `indices` of an array with `stride` components per element. */
export function gather<T extends Float32Array | Uint16Array | Uint32Array>(
  values: T,
  stride: number,
  indices: Uint32Array,
  out: T = new (values.constructor as new (length: number) => T)(stride * indices.length),
): T {
  for (let i = 0; i < indices.length; i++) {
    for (let k = 0; k < stride; k++) out[stride * i + k] = values[stride * indices[i] + k];
  }
  return out;
}

export function arraysEqual(a: ArrayLike<number> | undefined, b: ArrayLike<number> | undefined): boolean {
  if (a === b) return true;
  if (!a || !b || a.length !== b.length) return false;
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return true;
}

export function getByteView({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

export function concatBytes(chunks: readonly Uint8Array[]): Uint8Array {
  const result = new Uint8Array(chunks.reduce((sum, chunk) => sum + chunk.length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    result.set(chunk, offset);
    offset += chunk.length;
  }
  return result;
}
