import type { TiePoint } from '../cameras.ts';
import { type GrayImage, sampleBilinear } from '../images.ts';

export interface RefineOptions {
  /** Pixels between the samples of the patch. Default: 1. */
  readonly spacing?: number;
  /** The scale and rotation of the patch in the right image. */
  readonly zoom?: number;
  readonly radians?: number;
  /** The radius of an exhaustive search before hill climbing, in spacings. Default: 0. */
  readonly searchRadius?: number;
}

const PATCH_RADIUS = 5;
const SEARCH_DIRECTIONS: readonly (readonly [number, number])[] = [
  [1, 0],
  [-1, 0],
  [0, 1],
  [0, -1],
];

/** Writes a square patch of samples around (x, y), normalized to zero mean and unit length. */
function writePatch(
  image: GrayImage,
  x: number,
  y: number,
  cosine: number,
  sine: number,
  out: Float64Array,
): Float64Array {
  let sum = 0;
  let sumOfSquares = 0;
  for (let v = -PATCH_RADIUS, i = 0; v <= PATCH_RADIUS; v++) {
    for (let u = -PATCH_RADIUS; u <= PATCH_RADIUS; u++, i++) {
      out[i] = sampleBilinear(image.values, image, x + cosine * u - sine * v, y + sine * u + cosine * v);
      sum += out[i];
      sumOfSquares += out[i] * out[i];
    }
  }
  const norm = Math.sqrt(Math.max(sumOfSquares - (sum * sum) / out.length, 1e-6));
  for (let i = 0; i < out.length; i++) out[i] = (out[i] - sum / out.length) / norm;
  return out;
}

/**
 * Moves the right point of a tie point to the maximum of the normalized cross-correlation with the patch around its
 * left point.
 */
export function refineTiePoint(
  left: GrayImage,
  right: GrayImage,
  [leftX, leftY, rightX, rightY]: TiePoint,
  { spacing = 1, zoom = 1, radians = 0, searchRadius = 0 }: RefineOptions = {},
): { readonly tie: TiePoint; readonly correlation: number } {
  const template = writePatch(left, leftX, leftY, spacing, 0, new Float64Array((2 * PATCH_RADIUS + 1) ** 2));
  const patch = template.slice();
  const cosine = spacing * zoom * Math.cos(radians);
  const sine = spacing * zoom * Math.sin(radians);
  let best = { x: rightX, y: rightY, correlation: -1 };
  const tryPosition = (x: number, y: number): boolean => {
    writePatch(right, x, y, cosine, sine, patch);
    let correlation = 0;
    for (let i = 0; i < patch.length; i++) correlation += patch[i] * template[i];
    if (correlation <= best.correlation + 1e-9) return false;
    best = { x, y, correlation };
    return true;
  };
  tryPosition(rightX, rightY);
  for (let y = -searchRadius; y <= searchRadius; y++)
    for (let x = -searchRadius; x <= searchRadius; x++) tryPosition(rightX + spacing * x, rightY + spacing * y);
  for (let step = spacing, moves = 0; step > spacing / 10 && moves < 16; moves++)
    if (!SEARCH_DIRECTIONS.some(([x, y]) => tryPosition(best.x + step * x, best.y + step * y))) step /= 2;
  return { tie: [leftX, leftY, best.x, best.y], correlation: best.correlation };
}
