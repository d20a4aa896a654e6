import { clamp, lerp } from '../../../math/scalar.ts';
import { FoldPath } from './fold-path.ts';
import { LoopClosure } from './loop-closure.ts';
import { alignPose, RigidPoser } from './poses.ts';
import type { Sheet } from './sheet.ts';
import { BAR_STIFFNESS, type FoldSolver, FREE_HINGE_STIFFNESS } from './solver.ts';

/**
 * In radians: the largest fold-angle change of the first step, and the limits on a bar's rotation between two poses.
 */
const FIRST_STEP = 0.04;
const MAX_ROTATION = 0.15;
const MIN_ROTATION = 1e-4;
/** The tolerances on the closure residual in radians, and on the resulting separation in a unit sheet. */
const CLOSURE_TOLERANCE = 1e-7;
const SEPARATION_TOLERANCE = 1e-4;
/** The fraction of a hinge's remaining angle error that one iteration removes. */
const TARGET_GAIN = 0.5;
/** A hinge that has overshot its target stiffens within this many radians of π, to prevent self-intersection. */
const CONTACT_MARGIN = 0.3;
const MAX_ITERATIONS = 6;
const MAX_REJECTED_STEPS = 24;

const hasPenetration = (angles: Float64Array): boolean => angles.some((angle) => Math.abs(angle) > Math.PI + 0.05);

/** Drives `angles` toward `targets` subject to the closure constraints. Returns whether it converged. */
function solveClosure(
  closure: LoopClosure,
  angles: Float64Array,
  targets: Float64Array,
  compliances: Float64Array,
  drivenIterations: number,
): boolean {
  for (let iteration = 0; iteration < drivenIterations + MAX_ITERATIONS; iteration++) {
    const contactFactors = angles.map((angle, i) =>
      Math.abs(angle) <= Math.abs(targets[i]) ? 1 : clamp((Math.PI - Math.abs(angle)) / CONTACT_MARGIN, 0.01, 1) ** 2,
    );
    let residual = closure.evaluate(
      angles,
      compliances.map((compliance, i) => compliance * contactFactors[i]),
    );
    const desiredSteps = angles.map((angle, i) => {
      if (Math.abs(angle) > Math.PI) return Math.sign(angle) * Math.PI - angle;
      return iteration < drivenIterations ? TARGET_GAIN * contactFactors[i] * (targets[i] - angle) || 0 : 0;
    });
    closure.project(angles, desiredSteps);
    // Reuses the factored Jacobian while each step at least halves the residual.
    for (let previousResidual = Infinity; ; previousResidual = residual) {
      residual = closure.evaluate(angles);
      if (residual < CLOSURE_TOLERANCE || !(residual < previousResidual / 2)) break;
      closure.project(angles);
    }
    if (residual < CLOSURE_TOLERANCE && iteration + 1 >= drivenIterations) return true;
    if (!(residual < 0.5)) return false;
  }
  return false;
}

/**
 * Traces a strain-free path from the solver's state toward the angles `to` by predictor-corrector continuation.
 * Undefined if it finds none.
 */
export function solveRigidPath(
  sheet: Sheet,
  solver: FoldSolver,
  to: Float64Array,
  onProgress: (fraction: number) => void,
): FoldPath | undefined {
  const poser = new RigidPoser(sheet);
  const from = solver.angles.slice();
  const poses = [solver.getPositions()];
  if (poser.computePose(from).separation > SEPARATION_TOLERANCE) return undefined;
  const closure = new LoopClosure(sheet);
  const minStiffness = Math.min(...solver.hingeStiffness);
  const compliances = solver.hingeStiffness.map(
    (stiffness, i) => minStiffness / (stiffness * (Number.isNaN(to[i]) ? FREE_HINGE_STIFFNESS : 1)),
  );
  const maxAngleChange = to.reduce((max, angle, i) => Math.max(max, Math.abs(angle - from[i]) || 0), FIRST_STEP);
  const isConsistent = !to.some(Number.isNaN) && poser.computePose(to).separation < SEPARATION_TOLERANCE;
  let angles: Float64Array = from;
  let angleRates: Float64Array = to.map((angle, i) => angle - from[i] || 0);
  for (let fraction = 0, step = FIRST_STEP / maxAngleChange, rejectedCount = 0; fraction < 1;) {
    onProgress(fraction);
    // Avoids a tiny final step.
    const next = fraction + 1.3 * step >= 1 ? 1 : fraction + step;
    const previousAngles = angles;
    const isExact = next === 1 && isConsistent;
    const candidate = isExact
      ? to
      : previousAngles.map((angle, i) =>
          clamp(angle + (next - fraction) * angleRates[i], (angle - Math.PI) / 2, (angle + Math.PI) / 2),
        );
    const targets = to.map((angle, i) => lerp(from[i], angle, next));
    const isClosed = isExact || solveClosure(closure, candidate, targets, compliances, fraction === 0 ? 6 : 1);
    const { positions, separation } = poser.computePose(candidate);
    if (isClosed && separation > 10 * SEPARATION_TOLERANCE) return undefined;
    const pose = alignPose(positions, poses[poses.length - 1]);
    const rotation = solver.getMaxBarRotation(pose, poses[poses.length - 1]);
    if (isClosed && rotation < MAX_ROTATION) {
      angleRates = candidate.map((angle, i) => (angle - previousAngles[i]) / (next - fraction));
      angles = candidate;
      step = (next - fraction) * Math.min(1.5, (0.75 * MAX_ROTATION) / rotation);
      fraction = next;
      poses.push(pose);
    } else if (++rejectedCount > MAX_REJECTED_STEPS) return undefined;
    else step = (next - fraction) / 2;
    if (hasPenetration(angles)) return undefined;
  }
  // The angles lag behind their targets, so iterate until they are stationary.
  for (
    let iteration = 0, rotation = Infinity;
    !isConsistent && iteration < MAX_REJECTED_STEPS && rotation > MIN_ROTATION;
    iteration++
  ) {
    const candidate = angles.slice();
    if (!solveClosure(closure, candidate, to, compliances, 1)) break;
    const pose = alignPose(poser.computePose(candidate).positions, poses[poses.length - 1]);
    rotation = solver.getMaxBarRotation(pose, poses[poses.length - 1]);
    if (rotation > MAX_ROTATION || hasPenetration(candidate)) break;
    angles = candidate;
    poses.push(pose);
  }
  solver.reset(poses[poses.length - 1], angles);
  return new FoldPath(solver, BAR_STIFFNESS, poses);
}
