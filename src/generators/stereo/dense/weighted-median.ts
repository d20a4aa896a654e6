import type { Pixels } from '../../../formats/image.ts';
import { computeColorDifference, packColors } from '../images.ts';
import { SWAR } from './swar.ts';

const { minInt32 } = SWAR;

/** The bilateral weights of the neighbourhood of a pixel. */
interface FilterKernel {
  /** x and y per tap. */
  readonly taps: Int32Array;
  /** The maximum tap offset along either axis. */
  readonly maxOffset: number;
  readonly weights: Float32Array;
  /** Indexed by colour difference. */
  readonly colorWeights: Float32Array;
}

export function createFilterKernel(
  radius: number,
  stride: number,
  falloff: number,
  colorFalloff: number,
): FilterKernel {
  const steps = Array.from({ length: 2 * radius + 1 }, (_, i) => i - radius);
  const taps = steps.flatMap((y) =>
    steps.filter((x) => Math.hypot(x, y) < radius + 0.9).map((x) => [stride * x, stride * y]),
  );
  return {
    taps: Int32Array.from(taps.flat()),
    maxOffset: radius * stride,
    weights: Float32Array.from(taps, ([x, y]) => Math.exp(-Math.hypot(x, y) / falloff)),
    colorWeights: Float32Array.from({ length: 766 }, (_, colorDifference) => Math.exp(-colorDifference / colorFalloff)),
  };
}

/** The weight of a sample with 0, 1 or 2 of these defects: it was filled in, or it is in the foreground. */
const CONFIDENCE = Float64Array.of(1, 0.3, 0.09);

/** The inputs and scratch buffers of the filter. */
interface MedianContext extends FilterKernel {
  readonly width: number;
  readonly height: number;
  readonly values: Float32Array;
  readonly colors: Int32Array;
  /** Per pixel, its histogram bin: the integer disparity, from 1. */
  readonly bins: Int16Array;
  /** Per tap, the index offset of its pixel. */
  readonly offsets: Int32Array;
  /** Per bin: the total weight, and the weighted sum of its disparities. */
  readonly binWeights: Float64Array;
  readonly binSums: Float64Array;
}

function filterRow(context: MedianContext, y: number, validValues: Float32Array | undefined, out: Float32Array): void {
  const { width, height, values, colors, bins, offsets, taps, maxOffset, weights, colorWeights, binWeights, binSums } =
    context;
  const tapCount = offsets.length;
  for (let x = 0, pixel = y * width; x < width; x++, pixel++) {
    if (validValues !== undefined && !Number.isNaN(validValues[pixel])) continue;
    const isAtBorder = x < maxOffset || y < maxOffset || x >= width - maxOffset || y >= height - maxOffset;
    const color = colors[pixel];
    const foregroundThreshold = values[pixel] + 2;
    let totalWeight = 0;
    let minBin = bins[pixel];
    let maxBin = minBin;
    for (let tap = 0; tap < tapCount; tap++) {
      if (isAtBorder && ((x + taps[2 * tap]) >>> 0 >= width || (y + taps[2 * tap + 1]) >>> 0 >= height)) continue;
      const neighbor = (pixel + offsets[tap]) | 0;
      const bin = bins[neighbor];
      const value = values[neighbor];
      let weight = weights[tap] * colorWeights[computeColorDifference(color, colors[neighbor])];
      if (validValues !== undefined)
        weight *= CONFIDENCE[+Number.isNaN(validValues[neighbor]) + +(value > foregroundThreshold)];
      binWeights[bin] += weight;
      binSums[bin] += weight * value;
      totalWeight += weight;
      minBin = minInt32(minBin, bin);
      maxBin = (maxBin + bin - minInt32(maxBin, bin)) | 0;
    }
    let bin = minBin;
    for (
      let cumulativeWeight = binWeights[bin];
      cumulativeWeight < totalWeight / 2 && bin < maxBin;
      cumulativeWeight += binWeights[bin]
    )
      bin++;
    out[pixel] =
      (binSums[bin - 1] + binSums[bin] + binSums[bin + 1]) /
      (binWeights[bin - 1] + binWeights[bin] + binWeights[bin + 1]);
    for (bin = minBin; bin <= maxBin; bin++) binWeights[bin] = binSums[bin] = 0;
  }
}

/**
 * A bilateral weighted median, which moves depth discontinuities onto image edges. The result is the weighted mean of
 * the samples within one pixel of the median, which also smooths subpixel values. With `validValues`, only filled-in
 * pixels change, and matched samples that are not in the foreground weigh more.
 */
export function applyWeightedMedian(
  values: Float32Array,
  image: Pixels,
  minDisparity: number,
  disparityCount: number,
  kernel: FilterKernel,
  validValues?: Float32Array,
): Float32Array {
  const { width, height } = image;
  const { taps, maxOffset, weights, colorWeights } = kernel;
  const bins = new Int16Array(values.length);
  for (let i = 0; i < bins.length; i++) bins[i] = values[i] - minDisparity + 1.5;
  // The fields are listed explicitly, because a spread would create a new hidden class at each call.
  const context: MedianContext = {
    taps,
    maxOffset,
    weights,
    colorWeights,
    width,
    height,
    values,
    colors: packColors(image),
    bins,
    offsets: Int32Array.from(weights, (_, tap) => taps[2 * tap + 1] * width + taps[2 * tap]),
    binWeights: new Float64Array(disparityCount + 4),
    binSums: new Float64Array(disparityCount + 4),
  };
  const out = values.slice();
  for (let y = 0; y < height; y++) filterRow(context, y, validValues, out);
  return out;
}
