import { EigenvalueDecomposition, Matrix } from 'ml-matrix';
import { createRandom } from '../../../math/random.ts';
import type { TiePoint } from '../cameras.ts';

/**
 * The fundamental matrix F in row-major order: (right x, right y, 1) F (left x, left y, 1) is 0 for every true tie
 * point.
 */
export type FundamentalMatrix = readonly number[];

export const MIN_TIE_POINTS = 8;
const MAX_RANSAC_ITERATIONS = 6000;

/** The signed Sampson distance: to first order, how far a tie point has to move to satisfy the epipolar constraint. */
export function computeSampsonDistance(f: FundamentalMatrix, tie: TiePoint): number {
  const a = f[0] * tie[0] + f[1] * tie[1] + f[2];
  const b = f[3] * tie[0] + f[4] * tie[1] + f[5];
  const c = f[0] * tie[2] + f[3] * tie[3] + f[6];
  const d = f[1] * tie[2] + f[4] * tie[3] + f[7];
  return (
    (a * tie[2] + b * tie[3] + f[6] * tie[0] + f[7] * tie[1] + f[8]) / Math.sqrt(a * a + b * b + c * c + d * d + 1e-30)
  );
}

/**
 * The unit vector that minimizes the residual of homogeneous `equations`, whose coordinates should be normalized to
 * about 1.
 */
function solveNullVector(equations: number[][]): number[] {
  const rows = new Matrix(equations);
  const normalMatrix = rows.transpose().mmul(rows);
  return new EigenvalueDecomposition(normalMatrix, { assumeSymmetric: true }).eigenvectorMatrix.getColumn(0);
}

/** The linear eight-point algorithm. */
function fitEightPoint(ties: readonly TiePoint[]): FundamentalMatrix {
  return solveNullVector(ties.map(([x, y, u, v]) => [u * x, u * y, u, v * x, v * y, v, x, y, 1]));
}

/**
 * Whether one homography maps nearly all left points to their right points, in which case the translation is
 * undetermined.
 */
export function fitsHomography(ties: readonly TiePoint[], tolerance: number): boolean {
  let inliers = ties.map((tie) => ({ tie, error: 0 }));
  for (let iteration = 0; iteration < 4 && ties.length >= MIN_TIE_POINTS; iteration++) {
    const h = solveNullVector(
      inliers.flatMap(({ tie: [x, y, u, v] }) => [
        [x, y, 1, 0, 0, 0, -u * x, -u * y, -u],
        [0, 0, 0, x, y, 1, -v * x, -v * y, -v],
      ]),
    );
    const computeTransferError = ([x, y, u, v]: TiePoint): number => {
      const depth = h[6] * x + h[7] * y + h[8];
      return Math.hypot((h[0] * x + h[1] * y + h[2]) / depth - u, (h[3] * x + h[4] * y + h[5]) / depth - v);
    };
    inliers = ties
      .map((tie) => ({ tie, error: computeTransferError(tie) }))
      .sort((a, b) => a.error - b.error)
      .slice(0, Math.ceil(0.9 * ties.length));
  }
  return ties.length >= MIN_TIE_POINTS && inliers.every(({ error }) => error < tolerance);
}

export function findInliers(f: FundamentalMatrix, ties: readonly TiePoint[], tolerance: number): TiePoint[] {
  return ties.filter((tie) => Math.abs(computeSampsonDistance(f, tie)) < tolerance);
}

/** The MSAC cost: squared Sampson distances, truncated at `tolerance`. */
export function computeTruncatedCost(f: FundamentalMatrix, ties: readonly TiePoint[], tolerance: number): number {
  return ties.reduce((sum, tie) => sum + Math.min(computeSampsonDistance(f, tie) ** 2, tolerance ** 2), 0);
}

/**
 * RANSAC with local optimization: each new best model is refitted to its inliers. Returns the successive best models,
 * best first.
 */
export function runRansac(ties: readonly TiePoint[], tolerance: number, seed: number): FundamentalMatrix[] {
  const random = createRandom(seed);
  const pool = [...ties];
  const bestModels: FundamentalMatrix[] = [];
  let minCost = Infinity;
  let iterationLimit = MAX_RANSAC_ITERATIONS;
  const tryModel = (f: FundamentalMatrix): boolean => {
    const cost = computeTruncatedCost(f, ties, tolerance);
    if (!(cost < minCost * (1 - 1e-6))) return false;
    minCost = cost;
    bestModels.unshift(f);
    return true;
  };
  for (let iteration = 0; iteration < iterationLimit; iteration++) {
    for (let i = 0; i < MIN_TIE_POINTS; i++) {
      const j = i + random.below(pool.length - i);
      [pool[i], pool[j]] = [pool[j], pool[i]];
    }
    if (!tryModel(fitEightPoint(pool.slice(0, MIN_TIE_POINTS)))) continue;
    let inliers = findInliers(bestModels[0], ties, tolerance);
    while (inliers.length > MIN_TIE_POINTS && tryModel(fitEightPoint(inliers)))
      inliers = findInliers(bestModels[0], ties, tolerance);
    iterationLimit = Math.min(MAX_RANSAC_ITERATIONS, 200 + 12 / (inliers.length / ties.length) ** MIN_TIE_POINTS);
  }
  return bestModels;
}
