import * as vec2 from '../../../math/vec2.ts';
import { BlockMatrix } from './block-matrix.ts';
import type { Sheet } from './sheet.ts';

// The bar-and-hinge model of Schenk and Guest, as in Origami Simulator: each triangle edge is a stiff axial spring, and
// each hinge a soft torsion spring with a target angle. The energy is minimised by damped Gauss-Newton steps, so the
// bars can be thousands of times stiffer than the creases.

/** Stiffnesses, relative to a crease of the same length. */
export const BAR_STIFFNESS = 3000;
export const FREE_HINGE_STIFFNESS = 1e-4;
const FACE_HINGE_STIFFNESS = 3;
const CONTACT_STIFFNESS = 100;
/** The angular stiffness of a triangle's corner, relative to a bar's. It keeps thin triangles from collapsing. */
const CORNER_STIFFNESS = 0.01;
/** The maximum rotation of a bar in one step, in radians. */
const MAX_ROTATION = 0.12;

/** Springs that each connect `size` nodes. */
interface Springs {
  readonly size: number;
  /** Per spring: the offset of each node in a pose, and the matrix block of each pair of nodes. */
  readonly nodeOffsets: Int32Array;
  readonly blocks: Int32Array;
}

function createSprings(matrix: BlockMatrix, size: number, groups: readonly (readonly number[])[]): Springs {
  const blocks = new Int32Array(size * size * groups.length);
  let offset = 0;
  for (const group of groups)
    for (const a of group) for (const b of group) blocks[offset++] = matrix.getBlockOffset(a, b);
  return { size, blocks, nodeOffsets: Int32Array.from(groups.flat(), (node) => 3 * node) };
}

export class FoldSolver {
  /** Per hinge, in radians. A valley is positive. Angles are unwrapped past ±π. */
  readonly angles: Float64Array;
  /** Axial stiffness, relative to a crease of the same length. */
  barStiffness = BAR_STIFFNESS;
  readonly hingeStiffness: Float64Array;
  private readonly sheet: Sheet;
  private readonly barLengths: Float64Array;
  /** Initialised lazily. A corner spring lists its apex node first. */
  private bars!: Springs;
  private hinges!: Springs;
  private corners!: Springs;
  private cornerAngles!: Float64Array;
  private matrix!: BlockMatrix;
  /** xyz per node. */
  private readonly x: Float64Array;
  private readonly previous: Float64Array;
  private readonly force: Float64Array;
  private readonly gradient = new Float64Array(12);
  private guide: { readonly x: Float64Array; readonly stiffness: number } | undefined;
  private damping = 1;

  constructor(sheet: Sheet) {
    const { nodes, bars, hinges } = sheet;
    this.sheet = sheet;
    this.barLengths = Float64Array.from(bars, ([a, b]) => vec2.distance(nodes[a], nodes[b]));
    this.hingeStiffness = Float64Array.from(
      hinges,
      ({ ends, edge }) => vec2.distance(...ends) * (edge === undefined ? FACE_HINGE_STIFFNESS : 1),
    );
    this.angles = new Float64Array(hinges.length);
    this.x = Float64Array.from(nodes.flatMap(([x, y]) => [x, y, 0]));
    this.previous = this.x.slice();
    this.force = this.x.slice();
  }

  private prepare(): void {
    const { nodes, bars, hinges, triangles } = this.sheet;
    const quads = hinges.map((hinge) => hinge.nodes);
    const corners = triangles.flatMap(([a, b, c]) => [
      [a, b, c],
      [b, c, a],
      [c, a, b],
    ]);
    this.matrix = new BlockMatrix(nodes, [...bars, ...quads]);
    this.bars = createSprings(this.matrix, 2, bars);
    this.corners = createSprings(this.matrix, 3, corners);
    this.hinges = createSprings(this.matrix, 4, quads);
    this.cornerAngles = Float64Array.from(corners, ([a, b, c]) => {
      const u = vec2.subtract(nodes[b], nodes[a]);
      const v = vec2.subtract(nodes[c], nodes[a]);
      return Math.atan2(vec2.cross(u, v), vec2.dot(u, v));
    });
  }

  /** xyz per node. */
  getPositions(): Float64Array {
    return this.x.slice();
  }

  /** Sets the pose, with zero velocity. `angles` selects the branch of each unwrapped dihedral angle. */
  reset(positions: Float64Array, angles: Float64Array): void {
    this.x.set(positions);
    this.previous.set(this.x);
    this.angles.set(angles.map((angle) => angle || 0));
    this.damping = 1;
    this.guide = undefined;
  }

  /** Until the next `reset`, disables the hinges and pulls each bar toward its orientation in `positions`. */
  setGuide(positions: Float64Array, guideStiffness: number): void {
    this.guide = { x: positions, stiffness: guideStiffness };
  }

  /** The approximate maximum rotation of any bar between two poses, in radians. */
  getMaxBarRotation(first: Float64Array, second: Float64Array): number {
    const { barLengths, sheet } = this;
    let max = 0;
    for (let bar = 0; bar < barLengths.length; bar++) {
      let squared = 0;
      for (let i = 0; i < 3; i++) {
        const a = 3 * sheet.bars[bar][0] + i;
        const b = 3 * sheet.bars[bar][1] + i;
        squared += (first[a] - first[b] - second[a] + second[b]) ** 2;
      }
      max = Math.max(max, Math.sqrt(squared) / barLengths[bar]);
    }
    return max;
  }

  /**
   * Minimises the energy for new target angles, where NaN leaves a hinge free, and returns it. `onPose` is called for
   * poses that are close enough to interpolate linearly, also during snap-through.
   */
  minimize(targets: Float64Array, maxIterations: number, tolerance: number, onPose?: () => void): number {
    if (!this.matrix) this.prepare();
    const { x, previous, force, matrix } = this;
    const start = x.slice();
    const reportedPose = x.slice();
    const reportPose = (minRotation: number): void => {
      if (this.getMaxBarRotation(x, reportedPose) <= minRotation) return;
      onPose?.();
      reportedPose.set(x);
    };
    // The initial guess extrapolates the previous move.
    const extrapolation = Math.min(1, MAX_ROTATION / this.getMaxBarRotation(x, previous));
    for (let i = 0; i < x.length; i++) x[i] += extrapolation * (x[i] - previous[i]);
    previous.set(start);
    let energy = 0;
    for (let iteration = 0; iteration < maxIterations; iteration++) {
      const from = x.slice();
      const angles = this.angles.slice();
      const previousEnergy = this.evaluateEnergy(targets, true);
      matrix.factor(this.damping / x.length);
      // A linear step stretches the bars. Further steps with the same factorisation remove that strain.
      for (let pass = 0; pass < 3; pass++) {
        matrix.solve(force);
        for (let i = 0; i < x.length; i++) x[i] += force[i];
        energy = this.evaluateEnergy(targets, false);
      }
      const rotation = this.getMaxBarRotation(x, from);
      if (energy <= previousEnergy && (rotation < MAX_ROTATION || !onPose)) {
        if (rotation < MAX_ROTATION / 3) this.damping = Math.max(0.1, this.damping / 3);
        if (rotation < tolerance) break;
        reportPose(MAX_ROTATION / 2);
      } else {
        x.set(from);
        this.angles.set(angles);
        energy = previousEnergy;
        this.damping = Math.min(1e9, 5 * this.damping);
        if (rotation < tolerance / 10) break;
      }
    }
    reportPose(0);
    return energy;
  }

  /** Returns the energy. Also sets `force` and `angles`, and assembles the matrix if requested. */
  private evaluateEnergy(targets: Float64Array, assemblesMatrix: boolean): number {
    const { x, gradient, guide, barLengths, hingeStiffness } = this;
    const { nodeOffsets } = this.bars;
    let energy = 0;
    this.force.fill(0);
    if (assemblesMatrix) this.matrix.values.fill(0);
    for (let bar = 0; bar < barLengths.length; bar++) {
      const a = nodeOffsets[2 * bar];
      const b = nodeOffsets[2 * bar + 1];
      const length = Math.sqrt((x[a] - x[b]) ** 2 + (x[a + 1] - x[b + 1]) ** 2 + (x[a + 2] - x[b + 2]) ** 2);
      for (let i = 0; i < 3; i++) {
        gradient[i] = (x[a + i] - x[b + i]) / length;
        gradient[3 + i] = -gradient[i];
      }
      energy += this.addSpring(
        this.bars,
        bar,
        this.barStiffness / barLengths[bar],
        length - barLengths[bar],
        assemblesMatrix,
      );
      for (let i = 0; guide && i < 3; i++) {
        gradient.fill(0, 0, 6);
        gradient[i] = 1;
        gradient[3 + i] = -1;
        const error = x[a + i] - x[b + i] - guide.x[a + i] + guide.x[b + i];
        energy += this.addSpring(this.bars, bar, guide.stiffness / barLengths[bar], error, assemblesMatrix);
      }
    }
    for (let corner = 0; corner < this.cornerAngles.length; corner++) {
      const error = this.evaluateCornerAngle(corner) - this.cornerAngles[corner];
      energy += this.addSpring(this.corners, corner, CORNER_STIFFNESS * this.barStiffness, error, assemblesMatrix);
    }
    for (let hinge = 0; hinge < targets.length; hinge++) {
      const angle = this.evaluateDihedralAngle(hinge);
      if (guide) continue;
      const isFree = Number.isNaN(targets[hinge]);
      const stiffness = hingeStiffness[hinge];
      const error = isFree ? angle : angle - targets[hinge];
      energy += this.addSpring(
        this.hinges,
        hinge,
        stiffness * (isFree ? FREE_HINGE_STIFFNESS : 1),
        error,
        assemblesMatrix,
      );
      const penetration = angle - Math.sign(angle) * Math.PI;
      if (Math.abs(angle) > Math.PI)
        energy += this.addSpring(this.hinges, hinge, CONTACT_STIFFNESS * stiffness, penetration, assemblesMatrix);
    }
    return energy;
  }

  /** Accumulates a spring with the residual `error`, whose gradient per node is in `gradient`. */
  private addSpring(
    { size, nodeOffsets, blocks }: Springs,
    spring: number,
    stiffness: number,
    error: number,
    assemblesMatrix: boolean,
  ): number {
    const { gradient, force, matrix } = this;
    for (let p = 0, offset = size * spring; p < size; p++, offset++) {
      for (let i = 0; i < 3; i++) force[nodeOffsets[offset] + i] -= stiffness * error * gradient[3 * p + i];
      for (let q = 0; assemblesMatrix && q < size; q++)
        matrix.addOuterProduct(blocks[size * offset + q], stiffness, gradient, 3 * p, 3 * q);
    }
    return stiffness * error * error;
  }

  /** The angle of a triangle's corner. Writes `gradient`. */
  private evaluateCornerAngle(corner: number): number {
    const {
      x,
      gradient,
      corners: { nodeOffsets },
    } = this;
    const p = nodeOffsets[3 * corner];
    const q = nodeOffsets[3 * corner + 1];
    const r = nodeOffsets[3 * corner + 2];
    let uu = 0;
    let uv = 0;
    let vv = 0;
    for (let i = 0; i < 3; i++) {
      uu += (x[q + i] - x[p + i]) ** 2;
      uv += (x[q + i] - x[p + i]) * (x[r + i] - x[p + i]);
      vv += (x[r + i] - x[p + i]) ** 2;
    }
    const area = Math.sqrt(Math.max(uu * vv - uv * uv, 1e-30));
    for (let i = 0; i < 3; i++) {
      gradient[3 + i] = (((x[q + i] - x[p + i]) * uv) / uu - (x[r + i] - x[p + i])) / area;
      gradient[6 + i] = (((x[r + i] - x[p + i]) * uv) / vv - (x[q + i] - x[p + i])) / area;
      gradient[i] = -gradient[3 + i] - gradient[6 + i];
    }
    return Math.atan2(area, uv);
  }

  /**
   * A hinge's signed dihedral angle. Writes `gradient`. Uses atan2 because acos loses the sign near 0, where every
   * sheet starts.
   */
  private evaluateDihedralAngle(hinge: number): number {
    const {
      x,
      gradient,
      hinges: { nodeOffsets },
      angles,
    } = this;
    const p = nodeOffsets[4 * hinge];
    const q = nodeOffsets[4 * hinge + 1];
    const r = nodeOffsets[4 * hinge + 2];
    const s = nodeOffsets[4 * hinge + 3];
    const ex = x[q] - x[p];
    const ey = x[q + 1] - x[p + 1];
    const ez = x[q + 2] - x[p + 2];
    const rx = x[r] - x[p];
    const ry = x[r + 1] - x[p + 1];
    const rz = x[r + 2] - x[p + 2];
    const sx = x[s] - x[p];
    const sy = x[s + 1] - x[p + 1];
    const sz = x[s + 2] - x[p + 2];
    const mx = ey * rz - ez * ry;
    const my = ez * rx - ex * rz;
    const mz = ex * ry - ey * rx;
    const nx = sy * ez - sz * ey;
    const ny = sz * ex - sx * ez;
    const nz = sx * ey - sy * ex;
    const squared = ex * ex + ey * ey + ez * ez;
    const length = Math.sqrt(squared);
    const m = length / (mx * mx + my * my + mz * mz);
    const n = length / (nx * nx + ny * ny + nz * nz);
    const u = (rx * ex + ry * ey + rz * ez) / squared;
    const v = (sx * ex + sy * ey + sz * ez) / squared;
    gradient[6] = m * mx;
    gradient[7] = m * my;
    gradient[8] = m * mz;
    gradient[9] = n * nx;
    gradient[10] = n * ny;
    gradient[11] = n * nz;
    for (let i = 0; i < 3; i++) {
      gradient[i] = (u - 1) * gradient[6 + i] + (v - 1) * gradient[9 + i];
      gradient[3 + i] = -u * gradient[6 + i] - v * gradient[9 + i];
    }
    const angle = Math.atan2(length * (mx * sx + my * sy + mz * sz), mx * nx + my * ny + mz * nz);
    angles[hinge] = angle + 2 * Math.PI * Math.round((angles[hinge] - angle) / (2 * Math.PI));
    return angles[hinge];
  }
}
