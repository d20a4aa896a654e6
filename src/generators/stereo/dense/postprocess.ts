import type { Pixels } from '../../../formats/image.ts';
import { applyWeightedMedian, createFilterKernel } from './weighted-median.ts';

// An invalid disparity is NaN.

/** A connected region of fewer pixels than this is a speckle, and is treated as a false match. */
const MIN_REGION_SIZE = 25;
/** The number of pixels used to fit the slope of a surface that extends beyond the right image. */
const SLOPE_PIXELS = 60;

export function removeSpeckles(values: Float32Array, width: number): void {
  const isVisited = new Uint8Array(values.length);
  const region = new Int32Array(values.length);
  let size = 0;
  const visit = (pixel: number, value: number): void => {
    if (isVisited[pixel] || !(Math.abs(values[pixel] - value) <= 1)) return;
    isVisited[pixel] = 1;
    region[size++] = pixel;
  };
  for (let start = 0; start < values.length; start++) {
    size = 0;
    visit(start, values[start]);
    for (let i = 0; i < size; i++) {
      const pixel = region[i];
      const x = pixel % width;
      if (x > 0) visit(pixel - 1, values[pixel]);
      if (x < width - 1) visit(pixel + 1, values[pixel]);
      if (pixel >= width) visit(pixel - width, values[pixel]);
      if (pixel + width < values.length) visit(pixel + width, values[pixel]);
    }
    if (size < MIN_REGION_SIZE) for (let i = 0; i < size; i++) values[region[i]] = Number.NaN;
  }
}

/**
 * Extrapolates to the left with a line fitted to the surface that starts at `first`. Ridge regularization flattens
 * short fits.
 */
function extrapolateLeft(row: Float32Array, first: number): void {
  let disparityCount = 0;
  let sumX = 0;
  let sumY = 0;
  let sumXX = 0;
  let sumXY = 0;
  let last = row[first];
  for (let x = 0; x < SLOPE_PIXELS && first + x < row.length && !(Math.abs(row[first + x] - last) > 1.5); x++) {
    if (Number.isNaN(row[first + x])) continue;
    last = row[first + x];
    disparityCount = disparityCount + 1;
    sumX = sumX + x;
    sumY = sumY + last;
    sumXX = sumXX + x * x;
    sumXY = sumXY + x * last;
  }
  const slope = (sumXY - (sumX * sumY) / disparityCount) / (sumXX - (sumX * sumX) / disparityCount + 500);
  for (let x = 0; x < first; x++) row[x] = (sumY - slope * sumX) / disparityCount + slope * (x - first);
}

/**
 * Occluded pixels are background, so each run of invalid pixels in a row takes the smaller disparity of its two ends.
 */
function fillOcclusions(
  validValues: Float32Array,
  width: number,
  minDisparity: number,
  maxDisparity: number,
): Float32Array {
  const values = validValues.slice();
  for (let start = 0; start < values.length; start += width) {
    const row = values.subarray(start, start + width);
    const first = row.findIndex((value) => !Number.isNaN(value));
    if (first < 0) row.set(start > 0 ? values.subarray(start - width, start) : row.fill(minDisparity));
    else extrapolateLeft(row, first);
    for (let x = 0, end = 0; x < width; x++) {
      if (x < first) row[x] = Math.max(minDisparity, Math.min(maxDisparity, row[x]));
      if (!Number.isNaN(row[x])) continue;
      for (end = Math.max(end, x); end < width && Number.isNaN(row[end]);) end++;
      row[x] = Math.min(row[x - 1], end < width ? row[end] : maxDisparity);
    }
  }
  return values;
}

/** A separable, edge-preserving box filter: it averages each pixel with the neighbours on the same surface. */
function smoothDisparities(values: Float32Array, width: number): Float32Array {
  return [1, width].reduce((from, stride) => {
    const to = from.slice();
    for (let i = stride; i < from.length - stride; i++) {
      const before = from[i - stride] - from[i];
      const after = from[i + stride] - from[i];
      if (Math.abs(before) < 1 && Math.abs(after) < 1) to[i] += (before + after) / 3;
    }
    return to;
  }, values);
}

/** Computes a disparity for every pixel from `validValues`, within `disparityCount` values from `minDisparity`. */
export function completeDisparities(
  validValues: Float32Array,
  image: Pixels,
  minDisparity: number,
  disparityCount: number,
): Float32Array {
  const filledValues = fillOcclusions(validValues, image.width, minDisparity, minDisparity + disparityCount - 1);
  const filteredValues = applyWeightedMedian(
    filledValues,
    image,
    minDisparity,
    disparityCount,
    createFilterKernel(3, 4, 12, 20),
    validValues,
  );
  return smoothDisparities(
    applyWeightedMedian(filteredValues, image, minDisparity, disparityCount, createFilterKernel(2, 2, 8, 25)),
    image.width,
  );
}
