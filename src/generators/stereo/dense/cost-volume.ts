import { clamp } from '../../../math/scalar.ts';
import type { GrayImage } from '../images.ts';
import { SWAR } from './swar.ts';

const { BROADCAST, subtractSaturated, minLanes, countNibbleBits } = SWAR;

/** The maximum cost of a brightness difference, which is added to the Hamming distance of the 24 census bits. */
const MAX_BRIGHTNESS_COST = 8 * BROADCAST;
/** The cost of a match outside the right image. */
const OUT_OF_BOUNDS_COST = 20 * BROADCAST;

/**
 * The matching cost of each left pixel at each disparity, one byte each. A pixel has `wordCount` words, and lane `k` of
 * word `w` is disparity `minDisparity + k * wordCount + w`. Adjacent disparities are therefore in the same lane of
 * adjacent words.
 */
export interface CostVolume {
  readonly width: number;
  readonly height: number;
  readonly minDisparity: number;
  readonly wordCount: number;
  readonly costs: Int32Array;
}

/**
 * The 5 x 5 census transform, which is invariant to exposure: per pixel, 24 bits that mark its darker neighbours, below
 * 7 bits of brightness.
 */
function computeCensusTransform({ width, height, values }: GrayImage): Int32Array {
  const stride = width + 4;
  const padded = new Int16Array(stride * (height + 4));
  for (let y = 0; y < height + 4; y++) {
    const row = clamp(y - 2, 0, height - 1) * width;
    padded.fill(values[row], y * stride, y * stride + 2).set(values.subarray(row, row + width), y * stride + 2);
    padded.fill(values[row + width - 1], (y + 1) * stride - 2, (y + 1) * stride);
  }
  const census = new Int32Array(width * height);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const center = values[y * width + x];
      let bits = center >> 3;
      for (let offset = y * stride + x, row = 0; row < 5; row++, offset += stride) {
        bits = (bits << 2) | (((padded[offset] - center) >>> 31) << 1) | ((padded[offset + 1] - center) >>> 31);
        bits = (bits << 2) | (((padded[offset + 3] - center) >>> 31) << 1) | ((padded[offset + 4] - center) >>> 31);
        if (row !== 2) bits = (bits << 1) | ((padded[offset + 2] - center) >>> 31);
      }
      census[y * width + x] = bits;
    }
  }
  return census;
}

/**
 * For each right-image column that lane 0 can read, five words with the values of all four lanes: the four census
 * bytes, and 255 where a lane is outside the image.
 */
function interleaveRow(row: Int32Array, minDisparity: number, wordCount: number, out: Int32Array): void {
  const bytes = new Uint8Array(out.buffer);
  for (let i = 0; 5 * i < out.length; i++) {
    for (let lane = 0; lane < 4; lane++) {
      const x = i - (wordCount - 1) - minDisparity - lane * wordCount;
      const isInside = x >= 0 && x < row.length;
      const bits = isInside ? row[x] : 0;
      const offset = 20 * i + lane;
      bytes[offset] = bits;
      bytes[offset + 4] = bits >> 8;
      bytes[offset + 8] = bits >> 16;
      bytes[offset + 12] = bits >> 24;
      bytes[offset + 16] = isInside ? 0 : 255;
    }
  }
}

function computeRowCosts(left: Int32Array, right: Int32Array, wordCount: number, out: Int32Array): void {
  for (let x = 0, outOffset = 0; x < left.length; x++) {
    const lowByte = Math.imul(left[x] & 255, BROADCAST);
    const midByte = Math.imul((left[x] >> 8) & 255, BROADCAST);
    const highByte = Math.imul((left[x] >> 16) & 255, BROADCAST);
    const gray = Math.imul(left[x] >> 24, BROADCAST);
    for (let offset = 5 * (x + wordCount - 1); offset >= 5 * x; offset -= 5) {
      const counts =
        (countNibbleBits(lowByte ^ right[offset]) +
          countNibbleBits(midByte ^ right[offset + 1]) +
          countNibbleBits(highByte ^ right[offset + 2])) |
        0;
      const brightnessCost = minLanes(
        subtractSaturated(gray, right[offset + 3]) | subtractSaturated(right[offset + 3], gray),
        MAX_BRIGHTNESS_COST,
      );
      const cost = ((counts & 0x0f0f0f0f) + ((counts >>> 4) & 0x0f0f0f0f) + brightnessCost) | 0;
      out[outOffset++] = cost ^ ((cost ^ OUT_OF_BOUNDS_COST) & right[offset + 4]);
    }
  }
}

export function buildCostVolume(
  left: GrayImage,
  right: GrayImage,
  minDisparity: number,
  disparityCount: number,
): CostVolume {
  const { width, height } = left;
  const wordCount = Math.ceil(disparityCount / 4);
  const costs = new Int32Array(width * height * wordCount);
  const interleaved = new Int32Array(5 * (width + wordCount - 1));
  const leftCensus = computeCensusTransform(left);
  const rightCensus = computeCensusTransform(right);
  for (let row = 0; row < width * height; row += width) {
    interleaveRow(rightCensus.subarray(row, row + width), minDisparity, wordCount, interleaved);
    computeRowCosts(leftCensus.subarray(row, row + width), interleaved, wordCount, costs.subarray(row * wordCount));
  }
  return { width, height, minDisparity, wordCount, costs };
}
