import type { Pixels } from '../../formats/image.ts';
import { clamp, lerp } from '../../math/scalar.ts';

/** The width and height of an image, in pixels. */
export type ImageSize = Pick<Pixels, 'width' | 'height'>;

/** Brightness from 0 to 1020 per pixel, row by row from the top. */
export interface GrayImage extends ImageSize {
  readonly values: Int16Array;
}

export function toGrayImage({ width, height, data }: Pixels): GrayImage {
  const values = new Int16Array(width * height);
  for (let i = 0; i < values.length; i++) values[i] = data[4 * i] + 2 * data[4 * i + 1] + data[4 * i + 2];
  return { width, height, values };
}

/** Per pixel, its red, green and blue in ten bits each, so that one integer operation works on all three. */
export function packColors({ data }: Pixels): Int32Array {
  const colors = new Int32Array(data.length / 4);
  for (let i = 0; i < colors.length; i++) colors[i] = getPackedColor(data, i);
  return colors;
}

export function getPackedColor(data: Pixels['data'], pixel: number): number {
  return data[4 * pixel] | (data[4 * pixel + 1] << 10) | (data[4 * pixel + 2] << 20);
}

/** The L1 distance between two packed colours, from 0 to 765. */
export function computeColorDifference(a: number, b: number): number {
  // Each lane is 256 + a - b, whose ninth bit is clear where b is the greater. Those lanes are negated.
  const lanes = ((a | 0x10040100) - b) | 0;
  const isBelow = (~lanes >> 8) & 0x100401;
  const differences = (((lanes ^ Math.imul(isBelow, 255)) & 0xff3fcff) + isBelow) | 0;
  return (Math.imul(differences, 0x100401) >> 20) & 1023;
}

/** For each output pixel along one axis, the input pixels that it covers and their weights. */
function computeBoxFilterWeights(from: number, to: number): { first: number; weights: number[] }[] {
  return Array.from({ length: to }, (_, i) => {
    const start = (i * from) / to;
    const end = ((i + 1) * from) / to;
    const first = Math.floor(start);
    const getWeight = (index: number): number => (Math.min(end, index + 1) - Math.max(start, index)) / (end - start);
    return { first, weights: Array.from({ length: Math.ceil(end) - first }, (_, k) => getWeight(first + k)) };
  });
}

/** Downsamples an image with a box filter, so that its longer side is at most `maxSize`. */
export function downsample(image: Pixels, maxSize: number): Pixels {
  const scale = maxSize / Math.max(image.width, image.height);
  if (scale >= 1) return image;
  const [width, height] = [image.width, image.height].map((size) => Math.max(1, Math.round(size * scale)));
  const data = new Uint8ClampedArray(4 * width * height);
  const line = new Float32Array(4 * image.width);
  const columns = computeBoxFilterWeights(image.width, width);
  computeBoxFilterWeights(image.height, height).forEach((rows, y) => {
    line.fill(0);
    rows.weights.forEach((weight, k) => {
      const row = image.data.subarray((rows.first + k) * line.length);
      for (let i = 0; i < line.length; i++) line[i] += weight * row[i];
    });
    for (let i = 0; i < 4 * width; i++) {
      const { first, weights } = columns[i >> 2];
      let sum = 0;
      for (let k = 0; k < weights.length; k++) sum += weights[k] * line[4 * (first + k) + (i & 3)];
      data[4 * width * y + i] = sum;
    }
  });
  return { width, height, data };
}

/** Bilinear sample at (x, y), with the image corner at (0, 0) and clamp-to-edge addressing. */
export function sampleBilinear(
  values: ArrayLike<number>,
  { width, height }: ImageSize,
  x: number,
  y: number,
  stride = 1,
  channel = 0,
): number {
  const u = clamp(x - 0.5, 0, width - 1);
  const v = clamp(y - 0.5, 0, height - 1);
  const offset = stride * (Math.floor(v) * width + Math.floor(u)) + channel;
  const right = u < width - 1 ? stride : 0;
  const down = v < height - 1 ? stride * width : 0;
  const fractionX = u - Math.floor(u);
  const above = lerp(values[offset], values[offset + right], fractionX);
  return lerp(above, lerp(values[offset + down], values[offset + down + right], fractionX), v - Math.floor(v));
}
