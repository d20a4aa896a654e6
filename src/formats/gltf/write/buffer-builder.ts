import type { GLTF } from '@gltf-transform/core';
import { checkLimit, LIMITS } from '../../../base/limits.ts';
import { computePointBounds } from '../../../math/aabb.ts';
import { concatBytes, getByteView } from '../../../math/arrays.ts';
import { Interner } from '../../../math/intern.ts';
import { getPadding } from '../container.ts';

export type AccessorArray = Float32Array | Uint32Array | Uint16Array | Int16Array | Uint8Array;

/** The usage of an accessor, which determines its buffer view and compression mode. */
export type AccessorUsage = 'position' | 'vertex' | 'triangles' | 'lines' | 'time' | 'data';

/** meshoptimizer's `encodeGltfBuffer`. */
export type MeshoptEncode = (
  source: Uint8Array,
  count: number,
  size: number,
  mode: 'ATTRIBUTES' | 'TRIANGLES' | 'INDICES',
) => Uint8Array;

const COMPONENT_TYPES = new Map<unknown, GLTF.AccessorComponentType>([
  [Uint8Array, 5121],
  [Int16Array, 5122],
  [Uint16Array, 5123],
  [Uint32Array, 5125],
  [Float32Array, 5126],
]);
const ACCESSOR_TYPES: Readonly<Record<number, GLTF.AccessorType>> = {
  1: 'SCALAR',
  2: 'VEC2',
  3: 'VEC3',
  4: 'VEC4',
  16: 'MAT4',
};
const ARRAY_BUFFER = 34962;
const ELEMENT_ARRAY_BUFFER = 34963;
const MESHOPT = 'EXT_meshopt_compression';

export const TOO_LARGE_HINT = { hint: 'Lower --fps, --duration, the counts or the detail, or raise --tolerance.' };

export function checkSizeLimits({ file, heap }: BufferBuilder['byteCounts'], qualifier: 'about' | 'at least'): void {
  checkLimit('glbBytes', file, `the glTF file would be ${qualifier} #`, TOO_LARGE_HINT);
  checkLimit(
    'partBytes',
    heap,
    `the nodes, tracks and materials of the glTF file would take ${qualifier} # of memory`,
    {
      hint: 'Use fewer of them, or merge static parts with toMesh.',
    },
  );
}

/** Accessors with the same usage and stride share a buffer view. */
interface BufferView {
  readonly index: number;
  readonly usage: AccessorUsage | 'image';
  readonly stride: number;
  /** Whether each value is a 24-bit mantissa and an exponent, for meshopt's exponential filter. */
  readonly isExponential: boolean;
  readonly chunks: Uint8Array[];
  length: number;
}

/** Quantises to multiples of a power of two, and also returns the values in the exponential filter's encoding. */
function quantizeExponential(
  values: Float32Array,
  step: number,
): { rounded: Float32Array; packed: Int32Array } | undefined {
  const exponent = Math.floor(Math.log2(step));
  const grid = 2 ** exponent;
  if (!(Math.abs(exponent) <= 100) || values.some((value) => Math.abs(value) >= grid * (2 ** 23 - 1))) return undefined;
  const rounded = new Float32Array(values.length);
  const packed = new Int32Array(values.length);
  for (let i = 0; i < values.length; i++) {
    const mantissa = Math.round(values[i] / grid);
    rounded[i] = mantissa * grid;
    packed[i] = (mantissa & 0xffffff) | (exponent << 24);
  }
  return { rounded, packed };
}

/** The accessors and the binary data of a glTF file. Equal arrays are stored once. */
export class BufferBuilder {
  readonly accessors: GLTF.IAccessor[] = [];
  /** The size of the file so far, and the heap size of its JSON objects. */
  readonly byteCounts = { file: 0, heap: 0 };
  private readonly views = new Map<unknown, BufferView>();
  private readonly accessorCache = new Interner<number>();
  private readonly encode: MeshoptEncode | undefined;

  /** With `encode`, the data is compressed by meshopt. */
  constructor(encode?: MeshoptEncode) {
    this.encode = encode;
  }

  /** Adds to `byteCounts`, and throws if a limit is exceeded. */
  countBytes(file: number, heap = 0): void {
    const { byteCounts } = this;
    byteCounts.file += file;
    byteCounts.heap += heap;
    if (byteCounts.file > LIMITS.glbBytes || byteCounts.heap > LIMITS.partBytes)
      checkSizeLimits(byteCounts, 'at least');
  }

  /**
   * Returns the accessor for `array`, which must not change afterwards. Int16 and Uint8 arrays are normalised. When
   * compressing, floats may be quantised to `step`.
   */
  addAccessor(array: AccessorArray, size: number, usage: AccessorUsage, step = 0): number {
    const componentType = COMPONENT_TYPES.get(array.constructor) as GLTF.AccessorComponentType;
    return this.accessorCache.get(`${usage}${size}${componentType}`, [array], () => {
      const quantized =
        this.encode && array instanceof Float32Array && step > 0 ? quantizeExponential(array, step) : undefined;
      const isIndex = usage === 'triangles' || usage === 'lines';
      const stride = isIndex ? array.BYTES_PER_ELEMENT : Math.max(4, size * array.BYTES_PER_ELEMENT);
      const view = this.getView(`${usage}${stride}${Boolean(quantized)}`, usage, stride, Boolean(quantized));
      const accessor: GLTF.IAccessor = {
        bufferView: view.index,
        byteOffset: view.length,
        componentType,
        count: array.length / size,
        type: ACCESSOR_TYPES[size],
      };
      if (array instanceof Int16Array || array instanceof Uint8Array) accessor.normalized = true;
      if (usage === 'position') Object.assign(accessor, computePointBounds(quantized?.rounded ?? array));
      if (usage === 'time') Object.assign(accessor, { min: [array[0]], max: [array[array.length - 1]] });
      this.append(view, getByteView(quantized?.packed ?? array));
      this.countBytes(80, 900);
      return this.accessors.push(accessor) - 1;
    });
  }

  /** Returns the buffer view of an encoded image. */
  addImage(bytes: Uint8Array): number {
    const view = this.getView(bytes, 'image', 1, false);
    if (view.length === 0) this.append(view, bytes);
    return view.index;
  }

  build(): { json: Partial<GLTF.IGLTF>; binary: Uint8Array[]; required: string[] } {
    const binary: Uint8Array[] = [];
    let storedBytes = 0;
    let decodedBytes = 0;
    const store = (pieces: readonly Uint8Array[], length: number): number => {
      for (const piece of [...pieces, new Uint8Array(getPadding(length))]) binary.push(piece);
      storedBytes += length + getPadding(length);
      return storedBytes - length - getPadding(length);
    };
    const bufferViews = Array.from(
      this.views.values(),
      ({ usage, stride, isExponential, chunks, length }): GLTF.IBufferView => {
        const isVertex = usage === 'position' || usage === 'vertex';
        const isIndex = usage === 'triangles' || usage === 'lines';
        const common = {
          byteLength: length,
          byteStride: isVertex ? stride : undefined,
          target: isVertex ? ARRAY_BUFFER : isIndex ? ELEMENT_ARRAY_BUFFER : undefined,
        };
        if (!this.encode || usage === 'image') return { buffer: 0, byteOffset: store(chunks, length), ...common };
        const mode = usage === 'triangles' ? 'TRIANGLES' : usage === 'lines' ? 'INDICES' : 'ATTRIBUTES';
        const packed = this.encode(concatBytes(chunks), length / stride, stride, mode);
        const compressedRange = { buffer: 0, byteOffset: store([packed], packed.length), byteLength: packed.length };
        const extension = {
          ...compressedRange,
          byteStride: stride,
          count: length / stride,
          mode,
          filter: isExponential ? 'EXPONENTIAL' : undefined,
        };
        const byteOffset = decodedBytes;
        decodedBytes += length + getPadding(length);
        return { buffer: 1, byteOffset, ...common, extensions: { [MESHOPT]: extension } };
      },
    );
    const fallback =
      decodedBytes > 0 ? [{ byteLength: decodedBytes, extensions: { [MESHOPT]: { fallback: true } } }] : [];
    const json = {
      accessors: this.accessors,
      bufferViews,
      buffers: storedBytes > 0 ? [{ byteLength: storedBytes }, ...fallback] : [],
    };
    return { json, binary, required: decodedBytes > 0 ? [MESHOPT] : [] };
  }

  private getView(key: unknown, usage: BufferView['usage'], stride: number, isExponential: boolean): BufferView {
    return this.views.getOrInsertComputed(key, () => ({
      index: this.views.size,
      usage,
      stride,
      isExponential,
      chunks: [],
      length: 0,
    }));
  }

  private append(view: BufferView, bytes: Uint8Array): void {
    const padding = getPadding(bytes.length, view.stride);
    this.countBytes(bytes.length + padding);
    view.chunks.push(bytes);
    if (padding > 0) view.chunks.push(new Uint8Array(padding));
    view.length += bytes.length + padding;
  }
}
