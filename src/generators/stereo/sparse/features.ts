import type { Pixels } from '../../../formats/image.ts';
import { createRandom } from '../../../math/random.ts';
import { clamp } from '../../../math/scalar.ts';
import type { TiePoint } from '../cameras.ts';
import { SWAR } from '../dense/swar.ts';
import { downsample, type ImageSize, toGrayImage } from '../images.ts';
import { refineTiePoint } from './refine.ts';

const { countNibbleBits } = SWAR;

// Multi-scale corners with rotated binary descriptors, in the manner of ORB.

const MAX_IMAGE_SIZE = 900;
const PYRAMID_LEVELS = 4;
const LEVEL_SCALE = 1.35;
/**
 * Only the strongest corner in each square cell of this many pixels is kept, so that corners cover the image evenly.
 */
const CELL_SIZE = 16;
const PATCH_RADIUS = 14;
const DESCRIPTOR_WORDS = 8;
/** Lowe's ratio test: the Hamming distance of a match must be below this fraction of that of the second best. */
const RATIO_THRESHOLD = 0.82;

interface Feature {
  /** In full-resolution pixels. */
  readonly x: number;
  readonly y: number;
  /** Full-resolution pixels per pixel of its pyramid level. */
  readonly scale: number;
  readonly radians: number;
  readonly descriptor: Int32Array;
}

/** A separable 1, 4, 6, 4, 1 blur. The two pixels at each border are not filtered. */
function blurBinomial(values: Float32Array, width: number): Float32Array {
  return [1, width].reduce((from, stride) => {
    const to = new Float32Array(from.length);
    for (let i = 2 * stride; i < from.length - 2 * stride; i++)
      to[i] =
        (from[i - 2 * stride] + from[i + 2 * stride] + 4 * (from[i - stride] + from[i + stride]) + 6 * from[i]) / 16;
    return to;
  }, values);
}

/** The Shi-Tomasi response: the smaller eigenvalue of the structure tensor, which is large only at a corner. */
function computeCornerResponse(values: Float32Array, width: number): Float32Array {
  const products = [0, 1, 2].map(() => new Float32Array(values.length));
  for (let i = width; i < values.length - width; i++) {
    const dx = values[i + 1] - values[i - 1];
    const dy = values[i + width] - values[i - width];
    products[0][i] = dx * dx;
    products[1][i] = dy * dy;
    products[2][i] = dx * dy;
  }
  const [xx, yy, xy] = products.map((product) => blurBinomial(product, width));
  for (let i = 0; i < xx.length; i++) xx[i] = xx[i] + yy[i] - Math.sqrt((xx[i] - yy[i]) ** 2 + 4 * xy[i] ** 2);
  return xx;
}

function detectCorners(responses: Float32Array, { width, height }: ImageSize): number[] {
  const best = new Map<number, number>();
  const margin = PATCH_RADIUS + 3;
  for (let y = margin; y < height - margin; y++) {
    for (let x = margin, i = y * width + x; x < width - margin; x++, i++) {
      const response = responses[i];
      if (
        response < 60 ||
        response < responses[i - 1] ||
        response < responses[i + 1] ||
        response < responses[i - width] ||
        response < responses[i + width]
      )
        continue;
      const cell = Math.floor(y / CELL_SIZE) * width + Math.floor(x / CELL_SIZE);
      if (response > responses[best.get(cell) ?? i] || !best.has(cell)) best.set(cell, i);
    }
  }
  return [...best.values()];
}

/** The angle from a pixel to the intensity centroid of its patch. */
function computeOrientation(values: Float32Array, width: number, pixel: number): number {
  let sumX = 0;
  let sumY = 0;
  for (let y = -PATCH_RADIUS; y <= PATCH_RADIUS; y += 2) {
    for (let x = -PATCH_RADIUS; x <= PATCH_RADIUS; x += 2) {
      const weight = Math.max(0, PATCH_RADIUS * PATCH_RADIUS - x * x - y * y) * values[pixel + y * width + x];
      sumX += x * weight;
      sumY += y * weight;
    }
  }
  return Math.atan2(sumY, sumX);
}

/** x and y of both points of each binary test, within the patch radius. */
function createSamplingPattern(): Float64Array {
  const random = createRandom('pattern');
  const ends = Array.from({ length: 64 * DESCRIPTOR_WORDS }, () => {
    const x = random.normal(0, PATCH_RADIUS / 2.2);
    const y = random.normal(0, PATCH_RADIUS / 2.2);
    return [x, y].map((value) => value * clamp(PATCH_RADIUS / Math.hypot(x, y)));
  });
  return Float64Array.from(ends.flat());
}

function detectFeatures(image: Pixels): Feature[] {
  const pattern = createSamplingPattern();
  let level = image;
  return Array.from({ length: PYRAMID_LEVELS }, (_, i) => {
    level = downsample(level, i === 0 ? MAX_IMAGE_SIZE : Math.max(level.width, level.height) / LEVEL_SCALE);
    const { width, height } = level;
    const values = blurBinomial(new Float32Array(toGrayImage(level).values), width);
    return detectCorners(computeCornerResponse(values, width), level).map((pixel): Feature => {
      const radians = computeOrientation(values, width, pixel);
      const cosine = Math.cos(radians);
      const sine = Math.sin(radians);
      const descriptor = new Int32Array(DESCRIPTOR_WORDS);
      const getSample = (k: number): number =>
        values[
          pixel +
            Math.round(cosine * pattern[k] - sine * pattern[k + 1]) +
            width * Math.round(sine * pattern[k] + cosine * pattern[k + 1])
        ];
      for (let bit = 0; bit < 32 * DESCRIPTOR_WORDS; bit++)
        descriptor[bit >> 5] |= Number(getSample(4 * bit) < getSample(4 * bit + 2)) << bit;
      const scale = image.width / width;
      return {
        x: ((pixel % width) + 0.5) * scale,
        y: ((Math.floor(pixel / width) + 0.5) * image.height) / height,
        scale,
        radians,
        descriptor,
      };
    });
  }).flat();
}

/** Mutual nearest neighbours that pass the ratio test in the right image. */
function matchFeatures(leftFeatures: readonly Feature[], rightFeatures: readonly Feature[]): [Feature, Feature][] {
  const rightDescriptors = Int32Array.from(rightFeatures.flatMap((feature) => [...feature.descriptor]));
  const distances = new Int32Array(rightFeatures.length);
  const minDistances = new Int32Array(rightFeatures.length).fill(32 * DESCRIPTOR_WORDS);
  const candidates = leftFeatures.flatMap((left) => {
    let best = 0;
    for (let j = 0; j < distances.length; j++) {
      let sum = 0;
      for (let w = 0; w < DESCRIPTOR_WORDS; w += 2) {
        const counts =
          (countNibbleBits(left.descriptor[w] ^ rightDescriptors[DESCRIPTOR_WORDS * j + w]) +
            countNibbleBits(left.descriptor[w + 1] ^ rightDescriptors[DESCRIPTOR_WORDS * j + w + 1])) |
          0;
        sum = (sum + (counts & 0x0f0f0f0f) + ((counts >>> 4) & 0x0f0f0f0f)) | 0;
      }
      distances[j] = (sum & 255) + ((sum >> 8) & 255) + ((sum >> 16) & 255) + (sum >>> 24);
      if (distances[j] < distances[best]) best = j;
      if (distances[j] < minDistances[j]) minDistances[j] = distances[j];
    }
    // The same corner at another scale does not make a match ambiguous.
    const isAmbiguous = (distance: number, j: number): boolean =>
      RATIO_THRESHOLD * distance <= distances[best] &&
      Math.hypot(rightFeatures[j].x - rightFeatures[best].x, rightFeatures[j].y - rightFeatures[best].y) >
        4 * rightFeatures[j].scale;
    return distances.some(isAmbiguous) ? [] : [{ left, best, distance: distances[best] }];
  });
  return candidates
    .filter(({ best, distance }) => distance === minDistances[best])
    .map(({ left, best }) => [left, rightFeatures[best]]);
}

/** Finds corresponding points in two images, with subpixel accuracy. Some of them are outliers. */
export function findTiePoints(left: Pixels, right: Pixels): TiePoint[] {
  const leftFeatures = detectFeatures(left);
  const rightFeatures = detectFeatures(right);
  const a = toGrayImage(left);
  const b = toGrayImage(right);
  return (rightFeatures.length > 0 ? matchFeatures(leftFeatures, rightFeatures) : []).flatMap(([from, to]) => {
    const similarity = {
      spacing: leftFeatures[0].scale,
      zoom: to.scale / from.scale,
      radians: to.radians - from.radians,
    };
    const refined = [{ spacing: similarity.spacing }, similarity].map((options) =>
      refineTiePoint(a, b, [from.x, from.y, to.x, to.y], options),
    );
    const { tie, correlation } = refined[Number(refined[1].correlation > refined[0].correlation)];
    return correlation > 0.7 ? [tie] : [];
  });
}
