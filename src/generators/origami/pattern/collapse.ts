import { ramp } from '../../../math/easing.ts';
import { clamp, lerp, RADIANS_PER_DEGREE } from '../../../math/scalar.ts';
import { MAX_LAYERED_FACES } from '../layer-order.ts';
import type { Motion } from '../motion.ts';
import { flattenLayers } from './flatten.ts';
import { FoldPath } from './fold-path.ts';
import type { CreasePattern, Form } from './pattern.ts';
import { alignPose, computeBarStrain, computeFacetTransforms, computeRigidPose } from './poses.ts';
import { solveRigidPath } from './rigid-path.ts';
import { createSheet, type Sheet } from './sheet.ts';
import { BAR_STIFFNESS, FoldSolver } from './solver.ts';

/** The maximum fold angle if no layer order is known, so that layers stay apart as in real paper. */
const MAX_UNORDERED_ANGLE = 176 * RADIANS_PER_DEGREE;

/** The angle error, in degrees, above which the solver has not converged. */
export const MAX_ANGLE_ERROR = 20;
/** The maximum node count for which a failed solve is retried. */
const MAX_RETRY_NODES = 300;
/** The bar stiffnesses to retry with. */
const RETRY_STIFFNESSES = [100, 30];
/**
 * A retry is accepted if its energy is below this fraction of the best so far. The strict ratio applies to retries that
 * strain the paper more.
 */
const ENERGY_RATIO = 0.7;
const STRICT_ENERGY_RATIO = 0.2;
/** The separation that is attributed to hand drawing when a unit sheet is folded flat. */
const DRAWING_TOLERANCE = 0.02;
/** The separation that is attributed to rounded coordinates. */
const ROUNDING_TOLERANCE = 1e-4;

/** The folding motion of a crease pattern, with the solver's diagnostics. */
export interface Collapse extends Motion {
  /**
   * Whether the last form is flat with a valid layer order. Undefined if its angles are not flat, or it has too many
   * faces to decide.
   */
  readonly foldsFlat: boolean | undefined;
  /** The maximum difference, in degrees, between a crease's final angle and its target. */
  readonly angleError: number;
}

function getTargetAngles({ hinges }: Sheet, { degrees }: Form, amount: number): Float64Array {
  return Float64Array.from(hinges, ({ edge }) =>
    edge === undefined ? 0 : (degrees[edge] ?? NaN) * amount * RADIANS_PER_DEGREE,
  );
}

function getMaxAngleError(targetAngles: Float64Array, angles: Float64Array): number {
  return (
    targetAngles.reduce((max, angle, i) => Math.max(max, Math.abs(angle - angles[i]) || 0), 0) / RADIANS_PER_DEGREE
  );
}

/**
 * Solves the path from the solver's current state to the angles `to`. It tries rigid origami first, then the
 * bar-and-hinge model. Actuating all creases at once can end in a local minimum, so it then retries with softer bars
 * that are stiffened at the end. If that fails too, it solves the final pose separately and steers to it. An inexact
 * pattern may have no stiff solution, and then keeps the soft one.
 */
function solveFoldPath(
  sheet: Sheet,
  solver: FoldSolver,
  from: Float64Array,
  to: Float64Array,
  onProgress: (fraction: number) => void,
): FoldPath {
  const start = solver.getPositions();
  const startAngles = solver.angles.slice();
  const rigidPath = solveRigidPath(sheet, solver, to, onProgress);
  if (rigidPath && (sheet.nodes.length > MAX_RETRY_NODES || getMaxAngleError(to, rigidPath.angles) < MAX_ANGLE_ERROR))
    return rigidPath;
  const solveWithStiffness = (barStiffness: number): FoldPath => {
    solver.reset(start, startAngles);
    const path = new FoldPath(solver, barStiffness);
    path.fold(from, to, onProgress);
    return path;
  };
  const hasNotConverged = ({ angles }: FoldPath): boolean =>
    sheet.nodes.length <= MAX_RETRY_NODES && getMaxAngleError(to, angles) > MAX_ANGLE_ERROR;
  let best = solveWithStiffness(BAR_STIFFNESS);
  const softPaths: FoldPath[] = [];
  for (const barStiffness of RETRY_STIFFNESSES) {
    if (!hasNotConverged(best)) break;
    softPaths.push(solveWithStiffness(barStiffness));
    const path = softPaths[softPaths.length - 1].extendByStiffening(to);
    if (path.energy < ENERGY_RATIO * best.energy) best = path;
  }
  if (hasNotConverged(best) && !to.some(Number.isNaN)) {
    solver.reset(computeRigidPose(sheet, to).positions, to);
    if (solver.minimize(to, 100, 1e-6) < STRICT_ENERGY_RATIO * best.energy) {
      const goal = alignPose(solver.getPositions(), best.end);
      const angles = solver.angles.slice();
      solver.reset(best.end, best.angles);
      const path = best.extendToPose(goal);
      solver.reset(path.end, angles);
      path.fold(to, to);
      if (path.energy < best.energy) best = path;
    }
  }
  if (hasNotConverged(best)) best = softPaths.find(({ energy }) => energy < STRICT_ENERGY_RATIO * best.energy) ?? best;
  // The iterative solution is approximate. Consistent angles define an exact final pose.
  const { positions: exact, separation } = computeRigidPose(sheet, to);
  const isExact =
    !to.some(Number.isNaN) &&
    separation < ROUNDING_TOLERANCE &&
    computeBarStrain(sheet, exact) < Math.max(1e-9, computeBarStrain(sheet, best.end));
  if (isExact && getMaxAngleError(to, best.angles) < MAX_ANGLE_ERROR) {
    best.addPose(alignPose(exact, best.end));
    best.angles = to;
  }
  solver.reset(best.end, best.angles);
  return best;
}

/** `hasLayerOrder` means that the solver converged and found an order. Otherwise the exact flat form is tested. */
function isFlatFoldable(sheet: Sheet, radians: Float64Array, hasLayerOrder: boolean): boolean {
  const { positions, separation } = computeRigidPose(sheet, radians);
  return separation < DRAWING_TOLERANCE && (hasLayerOrder || flattenLayers(sheet, positions, radians) !== undefined);
}

/**
 * Folds a pattern from flat through its forms, each in an equal fraction of the motion. `amount` scales every angle.
 */
export function collapse(pattern: CreasePattern, amount = 1, onProgress?: (fraction: number) => void): Collapse {
  const sheet = createSheet(pattern);
  const solver = new FoldSolver(sheet);
  const zeroLayers = sheet.triangles.map(() => 0);
  let previous = { targets: new Float64Array(sheet.hinges.length) as Float64Array, layers: zeroLayers };
  let foldsFlat: boolean | undefined;
  let angleError = 0;
  const stages = pattern.forms.map((form, stageIndex) => {
    const targetAngles = getTargetAngles(sheet, form, amount);
    const isFlat = targetAngles.some(Boolean) && targetAngles.every((angle) => angle === 0 || Math.abs(angle) > 3.14);
    const clampedAngles = targetAngles.map((angle) => clamp(angle, -MAX_UNORDERED_ANGLE, MAX_UNORDERED_ANGLE));
    const isLayered = pattern.faces.length <= MAX_LAYERED_FACES;
    const path = solveFoldPath(sheet, solver, previous.targets, isLayered ? targetAngles : clampedAngles, (fraction) =>
      onProgress?.((stageIndex + fraction) / pattern.forms.length),
    );
    const layering = flattenLayers(sheet, path.end, path.angles, form.faceOrders);
    const targets = layering ? targetAngles : clampedAngles;
    if (layering) path.addPose(layering.pose);
    else if (isLayered) path.fold(targetAngles, targets);
    angleError = getMaxAngleError(targetAngles, path.angles);
    const isDecidable = isFlat && isLayered;
    foldsFlat = isDecidable
      ? isFlatFoldable(sheet, targetAngles, Boolean(layering) && angleError < MAX_ANGLE_ERROR)
      : undefined;
    const from = previous.layers;
    previous = { targets, layers: layering?.layers ?? zeroLayers };
    return { path, from, to: previous.layers };
  });
  return {
    facets: sheet.facets,
    joints: sheet.hinges,
    foldsFlat,
    angleError,
    poseAt(progress: number): ReturnType<Motion['poseAt']> {
      const stageIndex = Math.min(stages.length - 1, Math.floor(progress * stages.length));
      const { path, from, to } = stages[stageIndex];
      const fraction = progress * stages.length - stageIndex;
      const layerBlend = ramp(fraction, 0.5, 0.95);
      return {
        places: computeFacetTransforms(sheet, path.samplePose(fraction)),
        layers: from.map((layer, t) => lerp(layer, to[t], layerBlend)),
      };
    },
  };
}
