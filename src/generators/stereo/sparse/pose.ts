import { inverse, Matrix, SingularValueDecomposition, solve } from 'ml-matrix';
import { InputError } from '../../../base/errors.ts';
import {
  IDENTITY_QUAT,
  invertQuat,
  multiplyQuats,
  type Quat,
  quatFromAxes,
  quatFromAxisAngle,
  rotateVector,
} from '../../../math/quaternion.ts';
import { RADIANS_PER_DEGREE } from '../../../math/scalar.ts';
import type { Vec3 } from '../../../math/vec3.ts';
import * as vec3 from '../../../math/vec3.ts';
import { computeFocalLength, createPinhole, type Pinhole, type TiePoint, triangulate } from '../cameras.ts';
import type { ImageSize } from '../images.ts';
import {
  computeSampsonDistance,
  computeTruncatedCost,
  type FundamentalMatrix,
  findInliers,
  fitsHomography,
  MIN_TIE_POINTS,
  runRansac,
} from './epipolar.ts';

/** The pose of the right camera relative to a left one that is at the origin and looks along -Z with +Y up. */
export interface RelativePose {
  readonly rotation: Quat;
  /** The unit direction of the translation. Two images do not determine its length. */
  readonly direction: Vec3;
  /** The focal length of both cameras, in pixels. */
  readonly focal: number;
}

/** Options of `estimatePose`. */
export interface PoseOptions {
  /** The focal length in pixels, if it is known. */
  readonly focal?: number;
  /** The prior for the focal length. Default: that of a typical lens. */
  readonly likelyFocal?: number;
  readonly seed?: number;
}

/** A relative pose with the statistics of its fit. */
export interface EstimatedPose extends RelativePose {
  /** The tie points that fit, and lie in front of both cameras. */
  readonly inliers: readonly TiePoint[];
  /** Their RMS Sampson distance, in pixels. */
  readonly misfit: number;
  /** The standard deviation of the focal length, relative to its value. */
  readonly focalDoubt: number;
}

/** The parameters: three for rotation, two for the translation direction, and the logarithm of the focal length. */
const PARAMETER_COUNT = 6;

/** The left and right pinhole cameras of a relative pose, `baseline` metres apart. */
export function camerasOf(
  { rotation, direction, focal }: RelativePose,
  { width, height }: ImageSize,
  baseline = 1,
): [Pinhole, Pinhole] {
  const createCamera = (position: Vec3, orientation: Quat): Pinhole =>
    createPinhole(position, rotateVector(orientation, [1, 0, 0]), rotateVector(orientation, [0, -1, 0]), focal, [
      width / 2,
      height / 2,
    ]);
  return [createCamera([0, 0, 0], IDENTITY_QUAT), createCamera(vec3.scale(direction, baseline), rotation)];
}

// Below, image coordinates and the focal length are normalized: relative to the image centre, in units of half its
// longer side.
const CENTERED_SIZE = { width: 0, height: 0 };

function computeFundamentalMatrix(pose: RelativePose): FundamentalMatrix {
  const [left, right] = camerasOf(pose, CENTERED_SIZE);
  return [right.across, right.down, right.corner].flatMap((b) => {
    const [x, y, z] = vec3.cross(b, pose.direction);
    return [left.across, left.down, left.corner].map((a) => a[0] * x + a[1] * y + a[2] * z);
  });
}

function filterByCheirality(pose: RelativePose, ties: readonly TiePoint[]): TiePoint[] {
  const [left, right] = camerasOf(pose, CENTERED_SIZE);
  return ties.filter((tie) => !triangulate(left, right, tie).behind);
}

/** Of the four decompositions of the essential matrix, the one with the most points in front of both cameras. */
function decomposeEssential(f: FundamentalMatrix, focal: number, ties: readonly TiePoint[]): RelativePose {
  const intrinsics = Matrix.diag([focal, -focal, -1]);
  const essential = intrinsics.mmul(Matrix.from1DArray(3, 3, [...f]).transpose()).mmul(intrinsics);
  const { leftSingularVectors, rightSingularVectors } = new SingularValueDecomposition(essential);
  const [u, v] = [leftSingularVectors, rightSingularVectors].map((vectors) => {
    const [x, y] = [0, 1].map((column) => vec3.fromArray(vectors.getColumn(column), 0));
    return quatFromAxes(x, y, vec3.cross(x, y));
  });
  const poses = [90, -90].flatMap((degrees) => {
    const rotation = multiplyQuats(multiplyQuats(u, quatFromAxisAngle([0, 0, 1], degrees)), invertQuat(v));
    return [1, -1].map((sign) => ({ rotation, direction: rotateVector(u, [0, 0, sign]), focal }));
  });
  const counts = poses.map((pose) => filterByCheirality(pose, ties).length);
  return poses[counts.indexOf(Math.max(...counts))];
}

function applyPoseStep({ rotation, direction, focal }: RelativePose, step: readonly number[]): RelativePose {
  const rotationVector = vec3.fromArray(step, 0);
  const tangent = vec3.perpendicular(direction);
  return {
    rotation: multiplyQuats(
      quatFromAxisAngle(vec3.normalize(rotationVector), vec3.length(rotationVector) / RADIANS_PER_DEGREE),
      rotation,
    ),
    direction: vec3.normalize(
      vec3.add(direction, vec3.add(vec3.scale(tangent, step[3]), vec3.scale(vec3.cross(direction, tangent), step[4]))),
    ),
    focal: focal * Math.exp(step[5]),
  };
}

/** Levenberg-Marquardt minimization. It also returns the final normal matrix. */
function runLevenbergMarquardt(
  start: RelativePose,
  computeResiduals: (pose: RelativePose) => number[],
): { pose: RelativePose; normal: Matrix } {
  const computeCost = (pose: RelativePose): number =>
    computeResiduals(pose).reduce((sum, value) => sum + value * value, 0);
  let pose = start;
  let normal = Matrix.eye(PARAMETER_COUNT);
  let damping = 1e-3;
  for (let iteration = 0; iteration < 40 && damping < 1e4; iteration++) {
    const residuals = computeResiduals(pose);
    const jacobian = new Matrix(
      Matrix.eye(PARAMETER_COUNT, PARAMETER_COUNT, 1e-7)
        .to2DArray()
        .map((step) => computeResiduals(applyPoseStep(pose, step)).map((value, i) => (value - residuals[i]) / 1e-7)),
    );
    normal = jacobian.mmul(jacobian.transpose());
    const damped = Matrix.diag(normal.diag().map((value) => damping * value + 1e-9)).add(normal);
    const next = applyPoseStep(pose, solve(damped, jacobian.mmul(Matrix.columnVector(residuals)).neg()).to1DArray());
    const gain = 1 - computeCost(next) / computeCost(pose);
    if (gain > 0) pose = next;
    damping = gain > 0 ? damping / 10 : damping * 10;
    if (gain >= 0 && gain < 1e-7) break;
  }
  return { pose, normal };
}

/**
 * Estimates the relative pose of two cameras with the same focal length by RANSAC, from tie points that may include
 * many outliers.
 */
export function estimatePose(
  tiePoints: readonly TiePoint[],
  size: ImageSize,
  options: PoseOptions = {},
): EstimatedPose {
  const hint = `Mark ${MIN_TIE_POINTS} or more --tie-points, spread over the image and at several depths.`;
  if (tiePoints.length < MIN_TIE_POINTS)
    throw new InputError(`${tiePoints.length} tie points are too few to estimate the cameras`, { hint });
  const unit = Math.max(size.width, size.height) / 2;
  const originalTies = new Map(
    tiePoints.map((tie): [TiePoint, TiePoint] => {
      const [x, y, u, v] = tie.map((value, i) => (value - (i % 2 ? size.height : size.width) / 2) / unit);
      return [[x, y, u, v], tie];
    }),
  );
  const ties = [...originalTies.keys()];
  const tolerance = Math.max(0.005, 1.5 / unit);
  const priorFocal =
    (options.focal ?? options.likelyFocal ?? computeFocalLength(55, { width: 0, height: 2 * unit })) / unit;
  const priorDeviation = options.focal ? 1e-6 : options.likelyFocal ? 0.05 : 0.6;
  const noise = tolerance / 4;
  const refinePose = (start: RelativePose, inlierTies: readonly TiePoint[]): { pose: RelativePose; normal: Matrix } =>
    runLevenbergMarquardt(start, (pose) => {
      const f = computeFundamentalMatrix(pose);
      // A robust loss, so that an outlier that lies near its epipolar line has little influence.
      const robustResiduals = inlierTies.map((tie) => 2 * Math.asinh(computeSampsonDistance(f, tie) / noise / 2));
      return [...robustResiduals, Math.log(pose.focal / priorFocal) / priorDeviation];
    });
  const getInliers = (pose: RelativePose): TiePoint[] =>
    filterByCheirality(pose, findInliers(computeFundamentalMatrix(pose), ties, tolerance));
  const computeCost = (pose: RelativePose): number => {
    const inliers = getInliers(pose);
    const dataCost =
      computeTruncatedCost(computeFundamentalMatrix(pose), inliers, tolerance) +
      (ties.length - inliers.length) * tolerance ** 2;
    return dataCost / noise ** 2 + (Math.log(pose.focal / priorFocal) / priorDeviation) ** 2;
  };
  const bestModels = runRansac(ties, tolerance, options.seed ?? 1);
  if (fitsHomography(findInliers(bestModels[0], ties, tolerance), tolerance)) {
    throw new InputError('the images show no depth: they are taken from one position, or of a planar scene', {
      hint: 'Move the camera sideways between the two images, instead of only rotating it.',
    });
  }
  const candidates = bestModels.slice(0, 3).flatMap((f) => {
    const inlierTies = findInliers(f, ties, tolerance);
    const subset = inlierTies.filter((_, i) => i % Math.ceil(inlierTies.length / 120) === 0);
    return (priorDeviation > 0.1 ? [0.5, 1, 2] : [1]).map(
      (focalScale) => refinePose(decomposeEssential(f, focalScale * priorFocal, subset), subset).pose,
    );
  });
  const costs = candidates.map(computeCost);
  let solution = { pose: candidates[costs.indexOf(Math.min(...costs))], normal: Matrix.eye(PARAMETER_COUNT) };
  for (let iteration = 0; iteration < 3; iteration++) solution = refinePose(solution.pose, getInliers(solution.pose));
  const { pose, normal } = solution;
  const inliers = getInliers(pose);
  // Some outliers always fit by chance, in proportion to their number.
  if (inliers.length < Math.min(ties.length, MIN_TIE_POINTS + 0.15 * ties.length) - 0.5)
    throw new InputError(`only ${inliers.length} of ${ties.length} tie points agree on the camera pose`, {
      hint,
    });
  const misfit = Math.sqrt(computeTruncatedCost(computeFundamentalMatrix(pose), inliers, tolerance) / inliers.length);
  return {
    ...pose,
    focal: pose.focal * unit,
    inliers: inliers.map((tie) => originalTies.get(tie) as TiePoint),
    misfit: misfit * unit,
    focalDoubt: Math.sqrt(Math.abs(inverse(normal, true).get(5, 5))),
  };
}
