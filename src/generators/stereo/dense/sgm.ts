import type { Pixels } from '../../../formats/image.ts';
import { computeColorDifference, packColors } from '../images.ts';
import type { CostVolume } from './cost-volume.ts';
import { SWAR } from './swar.ts';

const { BROADCAST, minLanes, minInt32 } = SWAR;

// Semi-global matching (SGM; Hirschmüller, "Stereo Processing by Semiglobal Matching and Mutual Information", 2008)
// along four paths. A cost is at most 32 and a penalty at most 63, so a path cost stays in its lane, and the increments
// of four paths fit in a byte.

/**
 * Indexed by the colour difference of two pixels: the penalties P1, for a change of one disparity, and P2, for a jump.
 */
const SMALL_PENALTIES = Int32Array.from(
  { length: 766 },
  (_, colorDifference) => (colorDifference > 25 ? 4 : 10) * BROADCAST,
);
const LARGE_PENALTIES = Int32Array.from(
  { length: 766 },
  (_, colorDifference) => Math.max(8, Math.round(63 / (1 + colorDifference / 8))) * BROADCAST,
);
/** The path cost beyond both ends of the disparity range. */
const SENTINEL_COST = 100;
/** The weight of the matching cost relative to the increments of the four paths. */
const DATA_WEIGHT = 6;
const EVEN_LANES = 0x00ff00ff;

/**
 * Advances the path at `paths[pathOffset]` by one pixel. Its `wordCount` words are followed by their minimum, in every
 * lane.
 */
function advancePath(
  paths: Int32Array,
  pathOffset: number,
  costs: Int32Array,
  aggregated: Int32Array,
  offset: number,
  wordCount: number,
  colorDifference: number,
): void {
  const previousMin = paths[pathOffset + wordCount];
  const jumpCost = (previousMin + LARGE_PENALTIES[colorDifference]) | 0;
  const smallPenalty = SMALL_PENALTIES[colorDifference];
  let lower = (paths[pathOffset + wordCount - 1] << 8) | SENTINEL_COST;
  let current = paths[pathOffset];
  let minCost = SENTINEL_COST * BROADCAST;
  paths[pathOffset + wordCount] = (current >>> 8) | (SENTINEL_COST << 24);
  for (let w = 0; w < wordCount; w++) {
    const upper = paths[pathOffset + w + 1];
    const increment =
      (minLanes(minLanes(current, jumpCost), (minLanes(lower, upper) + smallPenalty) | 0) - previousMin) | 0;
    const value = (increment + costs[offset + w]) | 0;
    aggregated[offset + w] = (aggregated[offset + w] + increment) | 0;
    paths[pathOffset + w] = value;
    minCost = minLanes(minCost, value);
    lower = current;
    current = upper;
  }
  minCost = minLanes(minCost, (minCost >>> 16) | (minCost << 16));
  paths[pathOffset + wordCount] = minLanes(minCost, (minCost >>> 8) | (minCost << 24));
}

/**
 * Aggregates a horizontal and a vertical path, from the top left if `direction` is 1 and from the bottom right if it is
 * -1.
 */
function aggregatePaths(
  { width, height, wordCount, costs }: CostVolume,
  colors: Int32Array,
  direction: number,
  aggregated: Int32Array,
): void {
  const paths = new Int32Array((width + 1) * (wordCount + 1));
  const sweepRow = (row: number): void => {
    let pixel = direction > 0 ? row * width : (height - row) * width - 1;
    paths.fill(0, 0, wordCount + 1);
    for (let column = 0; column < width; column++, pixel += direction) {
      const horizontalDifference = column > 0 ? computeColorDifference(colors[pixel], colors[pixel - direction]) : 0;
      const verticalDifference = row > 0 ? computeColorDifference(colors[pixel], colors[pixel - direction * width]) : 0;
      advancePath(paths, 0, costs, aggregated, pixel * wordCount, wordCount, horizontalDifference);
      advancePath(
        paths,
        (column + 1) * (wordCount + 1),
        costs,
        aggregated,
        pixel * wordCount,
        wordCount,
        verticalDifference,
      );
    }
  };
  for (let row = 0; row < height; row++) sweepRow(row);
}

/**
 * Winner-takes-all for each pixel of a row, in the left and the right image, packed as total cost times 65536 plus
 * index. The right pixel that left x matches at index i is at `rightWinners[x - i + 4 * wordCount]`.
 */
function selectRowWinners(
  costs: Int32Array,
  aggregated: Int32Array,
  wordCount: number,
  leftWinners: Int32Array,
  rightWinners: Int32Array,
): void {
  rightWinners.fill(1 << 30);
  for (let x = 0, offset = 0; x < leftWinners.length; x++) {
    let best = 1 << 30;
    for (let w = 0; w < wordCount; w++, offset++) {
      const even = ((aggregated[offset] & EVEN_LANES) + Math.imul(DATA_WEIGHT, costs[offset] & EVEN_LANES)) | 0;
      const odd =
        (((aggregated[offset] >>> 8) & EVEN_LANES) + Math.imul(DATA_WEIGHT, (costs[offset] >>> 8) & EVEN_LANES)) | 0;
      const a = (even << 16) | w;
      const b = (odd << 16) | (w + wordCount);
      const c = (even & ~0xffff) | (w + 2 * wordCount);
      const d = (odd & ~0xffff) | (w + 3 * wordCount);
      const rightIndex = x - w + wordCount;
      rightWinners[rightIndex + 3 * wordCount] = minInt32(rightWinners[rightIndex + 3 * wordCount], a);
      rightWinners[rightIndex + 2 * wordCount] = minInt32(rightWinners[rightIndex + 2 * wordCount], b);
      rightWinners[rightIndex + wordCount] = minInt32(rightWinners[rightIndex + wordCount], c);
      rightWinners[rightIndex] = minInt32(rightWinners[rightIndex], d);
      best = minInt32(best, minInt32(minInt32(a, b), minInt32(c, d)));
    }
    leftWinners[x] = best;
  }
}

/** The subpixel disparity of each left pixel, or NaN where it fails the left-right consistency check. */
export function computeConsistentDisparities(volume: CostVolume, left: Pixels): Float32Array {
  const { width, height, minDisparity, wordCount, costs } = volume;
  const aggregated = new Int32Array(costs.length);
  const colors = packColors(left);
  aggregatePaths(volume, colors, 1, aggregated);
  aggregatePaths(volume, colors, -1, aggregated);
  const costBytes = new Uint8Array(costs.buffer);
  const aggregatedBytes = new Uint8Array(aggregated.buffer);
  const offsets = Int32Array.from({ length: 4 * wordCount }, (_, i) => 4 * (i % wordCount) + Math.floor(i / wordCount));
  const getTotalCost = (offset: number): number => aggregatedBytes[offset] + DATA_WEIGHT * costBytes[offset];
  const disparities = new Float32Array(width * height).fill(Number.NaN);
  const leftWinners = new Int32Array(width);
  const rightWinners = new Int32Array(width + 4 * wordCount);
  for (let row = 0; row < width * height; row += width) {
    selectRowWinners(
      costs.subarray(row * wordCount),
      aggregated.subarray(row * wordCount),
      wordCount,
      leftWinners,
      rightWinners,
    );
    for (let x = 0; x < width; x++) {
      const index = leftWinners[x] & 0xffff;
      const rightX = x - minDisparity - index;
      if (rightX < 1 || rightX >= width || Math.abs((rightWinners[x - index + 4 * wordCount] & 0xffff) - index) > 1)
        continue;
      disparities[row + x] = minDisparity + index;
      if (index === 0 || index === 4 * wordCount - 1) continue;
      // Equiangular subpixel fit through the minimum cost and its two neighbours.
      const below = getTotalCost(4 * wordCount * (row + x) + offsets[index - 1]);
      const above = getTotalCost(4 * wordCount * (row + x) + offsets[index + 1]);
      disparities[row + x] += (below - above) / (2 * (Math.max(below, above) - (leftWinners[x] >> 16)) || 1);
    }
  }
  return disparities;
}
