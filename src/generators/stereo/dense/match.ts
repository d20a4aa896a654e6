import { checkCount } from '../../../base/checks.ts';
import { InputError } from '../../../base/errors.ts';
import { checkLimit } from '../../../base/limits.ts';
import type { Pixels } from '../../../formats/image.ts';
import type { FloatMap } from '../../../geometry/heightfield/heightfield.ts';
import { quantile } from '../../../math/scalar.ts';
import { checkSizes, checkTexture } from '../checks.ts';
import { downsample, toGrayImage } from '../images.ts';
import { buildCostVolume } from './cost-volume.ts';
import { completeDisparities, removeSpeckles } from './postprocess.ts';
import { computeConsistentDisparities } from './sgm.ts';

/** Options of `matchStereo`. */
export interface MatchOptions {
  /** The number of disparities to search, rounded up to a multiple of 4. Default: the range found by a coarse match. */
  readonly disparities?: number;
  /** Whether to accept a pair with negative disparities, instead of reporting it as swapped. */
  readonly eitherWay?: boolean;
}

/** Left (x, y) matches right (x - disparity, y). */
export interface DisparityMap extends FloatMap {
  /** 1 where the left-right consistency check passed, and 0 where the value was filled in. */
  readonly matched: Uint8Array;
  /** The fraction of the non-transparent pixels that passed the check. */
  readonly agreement: number;
}

const COARSE_SIZE = 240;
/** Two unrelated images have a lower agreement than this. */
const MIN_AGREEMENT = 0.25;
/** Below this agreement, the cause is diagnosed. */
const TYPICAL_AGREEMENT = 0.7;

function computeValidDisparities(
  left: Pixels,
  right: Pixels,
  minDisparity: number,
  count: number,
): { values: Float32Array; agreement: number } {
  const values = computeConsistentDisparities(
    buildCostVolume(toGrayImage(left), toGrayImage(right), minDisparity, count),
    left,
  );
  let opaqueCount = 0;
  let validCount = 0;
  for (let pixel = 0; pixel < values.length; pixel++) {
    const isOpaque = left.data[4 * pixel + 3] > 0;
    if (!isOpaque || !right.data[4 * ((pixel - values[pixel] + 0.5) | 0) + 3]) values[pixel] = Number.NaN;
    if (isOpaque) opaqueCount++;
  }
  removeSpeckles(values, left.width);
  for (let pixel = 0; pixel < values.length; pixel++) if (!Number.isNaN(values[pixel])) validCount++;
  return { values, agreement: validCount / (opaqueCount || 1) };
}

/** The sorted disparities of a coarse match within ± a third of the width, in full-resolution pixels. */
function computeCoarseDisparities(left: Pixels, right: Pixels): Float32Array {
  const coarseLeft = downsample(left, COARSE_SIZE);
  const coarseRight = downsample(right, COARSE_SIZE);
  const maxDisparity = 2 * Math.ceil(coarseLeft.width / 6);
  const { values, agreement } = computeValidDisparities(coarseLeft, coarseRight, -maxDisparity, 2 * maxDisparity);
  const coarseValues = values.filter((value) => agreement >= MIN_AGREEMENT && !Number.isNaN(value));
  return coarseValues.map((value) => (value * left.width) / coarseLeft.width).sort();
}

function checkNotSwapped(coarseValues: Float32Array): void {
  if (!(quantile(coarseValues, 0.9) < -0.5)) return;
  throw new InputError('the images seem to be swapped: features lie further right in the right image', {
    hint: 'Exchange --left and --right.',
  });
}

function throwUnmatched(hint: string): never {
  throw new InputError('the images do not match row for row', { hint });
}

function estimateDisparityRange(
  left: Pixels,
  right: Pixels,
  eitherWay: boolean,
): [minDisparity: number, count: number] {
  const coarseValues = computeCoarseDisparities(left, right);
  if (coarseValues.length === 0)
    throwUnmatched('Give two images of one static, textured scene with a short baseline, or mark --tie-points.');
  if (!eitherWay) checkNotSwapped(coarseValues);
  // The margin allows for small near or far objects, which a coarse image does not resolve.
  const margin =
    0.3 * (quantile(coarseValues, 0.98) - quantile(coarseValues, 0.02)) + 2 * Math.max(1, left.width / COARSE_SIZE);
  const minDisparity = Math.floor(
    Math.max(quantile(coarseValues, 0.002), quantile(coarseValues, 0.02) - 2 * margin) - margin,
  );
  return [
    minDisparity,
    Math.ceil(Math.min(quantile(coarseValues, 0.998), quantile(coarseValues, 0.98) + 2 * margin) + margin) -
      minDisparity,
  ];
}

/** Dense semi-global matching (SGM) of a rectified pair, with subpixel disparities and occlusions filled in. */
export function matchStereo(
  left: Pixels,
  right: Pixels,
  { disparities, eitherWay = false }: MatchOptions = {},
): DisparityMap {
  const { width, height } = left;
  checkSizes(left, right);
  checkTexture(left, 'left');
  checkTexture(right, 'right');
  if (disparities !== undefined) checkCount(disparities, 1, 'the disparity count');
  const [minDisparity, requestedCount] =
    disparities === undefined ? estimateDisparityRange(left, right, eitherWay) : [0, Math.min(disparities, width)];
  const count = 4 * Math.ceil(requestedCount / 4);
  checkLimit('stereoCells', width * height * count, 'the cost volume has # cells (pixels times disparities)', {
    hint: 'Lower --match-size or --disparities.',
  });
  const valid = computeValidDisparities(left, right, minDisparity, count);
  const { agreement } = valid;
  // A pair that is swapped by a pixel or two still agrees well at the minimum disparity.
  const fractionAtMinimum =
    valid.values.reduce((sum, value) => (value === minDisparity ? sum + 1 : sum), 0) / (width * height);
  if (disparities !== undefined && (agreement < TYPICAL_AGREEMENT || fractionAtMinimum > agreement / 3)) {
    const coarseValues = computeCoarseDisparities(left, right);
    if (!eitherWay) checkNotSwapped(coarseValues);
    if (quantile(coarseValues, 0.5) > count) {
      throw new InputError(`most of the image has moved by more than ${count} pixels`, {
        hint: 'Raise --disparities, or omit it to estimate the range.',
      });
    }
  }
  if (agreement < MIN_AGREEMENT)
    throwUnmatched('If the images show one scene but are not rectified, omit --disparities, or mark --tie-points.');
  const matched = new Uint8Array(width * height);
  for (let pixel = 0; pixel < matched.length; pixel++) matched[pixel] = Number.isNaN(valid.values[pixel]) ? 0 : 1;
  return { width, height, values: completeDisparities(valid.values, left, minDisparity, count), matched, agreement };
}
