import { checkLimit } from '../base/limits.ts';
import { concatBytes } from '../math/arrays.ts';

// Decodes https://www.w3.org/TR/png-3/. fast-png, which encodes our files, inflates all of a file's data before it
// checks the size, and misreads interlaced images of under 8 bits.

/** Red, green, blue and alpha per pixel, row by row from the top, with 16 bits where the file has them. */
export interface FullDepthPixels {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array | Uint16Array;
}

/** By colour type. Type 3 has an index into the palette. */
const CHANNEL_COUNTS = [1, 0, 3, 1, 2, 0, 4];
const INDEXED = 3;

/** Per pass, its first column and row, and its horizontal and vertical step. */
const NON_INTERLACED = [[0, 0, 1, 1]];
const ADAM7 = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
];

const createDataView = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** The content of the chunks of one type, joined. */
function concatChunks(bytes: Uint8Array, type: string): Uint8Array {
  const view = createDataView(bytes);
  const typeCode = createDataView(new TextEncoder().encode(type)).getUint32(0);
  const chunks = [] as Uint8Array[];
  for (let offset = 8; offset + 8 <= bytes.length; offset += 12 + view.getUint32(offset)) {
    if (view.getUint32(offset + 4) === typeCode)
      chunks.push(bytes.subarray(offset + 8, offset + 8 + view.getUint32(offset)));
  }
  return concatBytes(chunks);
}

/** Inflates the first `length` bytes of a zlib stream, and never the rest. */
async function inflatePrefix(compressed: Uint8Array, length: number): Promise<Uint8Array> {
  const stream = new Blob([compressed as Uint8Array<ArrayBuffer>])
    .stream()
    .pipeThrough(new DecompressionStream('deflate'));
  const reader = stream.getReader();
  const bytes = new Uint8Array(length);
  for (let offset = 0; offset < length;) {
    const { value } = await reader.read();
    if (!value) throw new Error('truncated data');
    bytes.set(value.subarray(0, length - offset), offset);
    offset += value.length;
  }
  // Corruption after the last pixel is ignored.
  await reader.cancel().catch(() => {});
  return bytes;
}

/** Reverses a row's filter in place. The pixel to the left is `step` bytes back. */
function unfilter(filter: number, row: Uint8Array, above: Uint8Array, step: number): void {
  if (filter > 4) throw new Error('corrupt data');
  for (let i = 0; filter > 0 && i < row.length; i++) {
    const left = i < step ? 0 : row[i - step];
    const up = above[i];
    if (filter < 4) row[i] += filter === 1 ? left : filter === 2 ? up : (left + up) >> 1;
    else {
      const upperLeft = i < step ? 0 : above[i - step];
      const leftDistance = Math.abs(up - upperLeft);
      const upDistance = Math.abs(left - upperLeft);
      const upperLeftDistance = Math.abs(left + up - 2 * upperLeft);
      row[i] +=
        leftDistance <= upDistance && leftDistance <= upperLeftDistance
          ? left
          : upDistance <= upperLeftDistance
            ? up
            : upperLeft;
    }
  }
}

function unpackSamples(row: Uint8Array, depth: number): Uint8Array | Uint16Array {
  if (depth === 8) return row;
  const samples = new Uint16Array((8 * row.length) / depth);
  for (let i = 0, bit = 0; i < samples.length; i++, bit += depth) {
    const byte = row[bit >>> 3];
    samples[i] = depth === 16 ? (byte << 8) | row[2 * i + 1] : (byte >> (8 - depth - (bit & 7))) & ((1 << depth) - 1);
  }
  return samples;
}

/** Decodes a PNG of any bit depth and colour type. */
export async function decodePng(bytes: Uint8Array): Promise<FullDepthPixels> {
  const [width, height] = [16, 20].map((offset) => createDataView(bytes).getUint32(offset));
  const [depth, type, , , interlace] = bytes.subarray(24, 29);
  const channels = CHANNEL_COUNTS[type];
  if (!channels || ![1, 2, 4, 8, 16].includes(depth) || width * height === 0) throw new Error('corrupt header');
  checkLimit('imagePixels', width * height, 'the image has # pixels', { hint: 'Reduce its size.' });
  const passes = (interlace ? ADAM7 : NON_INTERLACED).map(([left, top, stepX, stepY]) => {
    const columns = Math.ceil((width - left) / stepX);
    const rows = columns > 0 ? Math.ceil((height - top) / stepY) : 0;
    return {
      left,
      top,
      across: stepX,
      down: stepY,
      columns,
      rows,
      rowBytes: Math.ceil((columns * channels * depth) / 8),
    };
  });
  const length = passes.reduce((sum, { rows, rowBytes }) => sum + rows * (1 + rowBytes), 0);
  const filtered = await inflatePrefix(concatChunks(bytes, 'IDAT'), length);
  // tRNS has an alpha per palette entry, or else the single transparent colour.
  const palette = concatChunks(bytes, 'PLTE');
  const transparency = concatChunks(bytes, 'tRNS');
  const data = depth === 16 ? new Uint16Array(4 * width * height) : new Uint8Array(4 * width * height);
  const channelMax = depth === 16 ? 65535 : 255;
  const gain = Math.round(channelMax / (2 ** depth - 1));
  const channelStep = channels < 3 ? 0 : 1;
  const colorKey = transparency.length === 2 * channels ? unpackSamples(transparency, 16) : undefined;

  /** Writes the pixels of a row, `stride` apart from `start`. */
  function writeRow(samples: Uint8Array | Uint16Array, columns: number, start: number, stride: number): void {
    for (
      let sampleOffset = 0, offset = start;
      sampleOffset < channels * columns;
      sampleOffset += channels, offset += stride
    ) {
      const red = samples[sampleOffset];
      const green = samples[sampleOffset + channelStep];
      const blue = samples[sampleOffset + 2 * channelStep];
      if (type === INDEXED) {
        for (let k = 0; k < 3; k++) data[offset + k] = palette[3 * red + k];
        data[offset + 3] = red < transparency.length ? transparency[red] : channelMax;
        continue;
      }
      data[offset] = gain * red;
      data[offset + 1] = gain * green;
      data[offset + 2] = gain * blue;
      if (channels % 2 === 0) data[offset + 3] = gain * samples[sampleOffset + channels - 1];
      else
        data[offset + 3] =
          colorKey && red === colorKey[0] && green === colorKey[channelStep] && blue === colorKey[2 * channelStep]
            ? 0
            : channelMax;
    }
  }

  let offset = 0;
  for (const { left, top, across: stepX, down: stepY, columns, rows, rowBytes } of passes) {
    let above: Uint8Array = new Uint8Array(rowBytes);
    for (let y = 0; y < rows; y++, offset += 1 + rowBytes) {
      const row = filtered.subarray(offset + 1, offset + 1 + rowBytes);
      unfilter(filtered[offset], row, above, Math.ceil((channels * depth) / 8));
      writeRow(unpackSamples(row, depth), columns, 4 * (left + width * (top + y * stepY)), 4 * stepX);
      above = row;
    }
  }
  return { width, height, data };
}
