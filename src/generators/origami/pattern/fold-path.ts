import { findFloorIndex, lerp } from '../../../math/scalar.ts';
import { BAR_STIFFNESS, type FoldSolver } from './solver.ts';

/** The number of poses solved per 180 degrees of fold angle. */
const POSES_PER_HALF_TURN = 40;

/** A polyline in configuration space. Each pose is xyz per node. */
export class FoldPath {
  /** The residual energy and the hinge angles after the last `fold`. */
  energy = 0;
  angles: Float64Array;
  readonly barStiffness: number;
  private readonly poses: Float64Array[];
  /** Per pose, the cumulative path length. */
  private readonly arcLengths = [0];
  private readonly solver: FoldSolver;

  /** Starts at the solver's current pose, or continues from it after `initialPoses`. */
  constructor(
    solver: FoldSolver,
    barStiffness: number,
    initialPoses: readonly Float64Array[] = [solver.getPositions()],
  ) {
    this.solver = solver;
    this.barStiffness = barStiffness;
    this.poses = [initialPoses[0]];
    for (const pose of initialPoses.slice(1)) this.addPose(pose);
    this.angles = solver.angles.slice();
  }

  get end(): Float64Array {
    return this.poses[this.poses.length - 1];
  }

  /** Interpolates every crease's target linearly from `from` to `to`, solving a pose at each increment. */
  fold(from: Float64Array, to: Float64Array, onProgress?: (fraction: number) => void): void {
    const maxAngleChange = to.reduce((max, angle, i) => Math.max(max, Math.abs(angle - from[i]) || 0), 0);
    const count = Math.ceil((POSES_PER_HALF_TURN * maxAngleChange) / Math.PI);
    for (let key = 1; key < count; key++) {
      onProgress?.(key / count);
      this.minimize(
        to.map((angle, i) => lerp(from[i] || 0, angle, key / count)),
        12,
        0.02,
      );
    }
    this.energy = this.minimize(to, 60, 1e-4);
    this.angles = this.solver.angles.slice();
  }

  /** Returns this path, extended while the bar stiffness doubles up to `BAR_STIFFNESS`. */
  extendByStiffening(targets: Float64Array): FoldPath {
    const path = new FoldPath(this.solver, BAR_STIFFNESS, this.poses);
    for (let barStiffness = 2 * this.barStiffness; barStiffness < BAR_STIFFNESS; barStiffness *= 2)
      path.minimize(targets, 30, 1e-3, barStiffness);
    path.fold(targets, targets);
    return path;
  }

  /** Returns this path, extended to `goal`. The guide stiffness increases gradually, to minimise strain. */
  extendToPose(goal: Float64Array): FoldPath {
    const path = new FoldPath(this.solver, BAR_STIFFNESS, this.poses);
    for (let relativeStiffness = 1e-4; relativeStiffness < 10; relativeStiffness *= 1.5) {
      this.solver.setGuide(goal, relativeStiffness * BAR_STIFFNESS);
      path.minimize(this.solver.angles, 60, 1e-3);
    }
    return path;
  }

  addPose(pose: Float64Array): void {
    const { end } = this;
    this.arcLengths.push(
      this.arcLengths[this.arcLengths.length - 1] +
        Math.sqrt(pose.reduce((sum, value, i) => sum + (value - end[i]) ** 2, 0)),
    );
    this.poses.push(pose);
  }

  /** Samples the path by arc length, for `fraction` from 0 to 1. */
  samplePose(fraction: number): Float64Array {
    const { poses, arcLengths } = this;
    const arcLength = fraction * arcLengths[arcLengths.length - 1];
    const key = findFloorIndex(arcLengths, arcLength);
    const next = Math.min(key + 1, poses.length - 1);
    const blend = (arcLength - arcLengths[key]) / (arcLengths[next] - arcLengths[key] || 1);
    return poses[key].map((value, i) => lerp(value, poses[next][i], blend));
  }

  private minimize(
    targets: Float64Array,
    maxIterations: number,
    tolerance: number,
    barStiffness = this.barStiffness,
  ): number {
    this.solver.barStiffness = barStiffness;
    return this.solver.minimize(targets, maxIterations, tolerance, () => this.addPose(this.solver.getPositions()));
  }
}
