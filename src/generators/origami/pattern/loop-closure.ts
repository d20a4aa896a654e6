import { rotateVector } from '../../../math/quaternion.ts';
import type { Vec2 } from '../../../math/vec2.ts';
import { createLine } from '../plane.ts';
import { BlockMatrix } from './block-matrix.ts';
import type { Sheet } from './sheet.ts';

// Rigid origami after Tachi: the unknowns are the fold angles, and the rotations around each interior node must compose
// to the identity.

/** Keeps the matrix positive definite where the sheet is flat and a node's constraints have rank 2. */
const REGULARIZATION = 1e-9;

/** The loop-closure constraints of a sheet of rigid triangles. */
export class LoopClosure {
  /** Interior node n has the spokes (incident hinges) from `starts[n]` up to `starts[n + 1]`, anticlockwise. */
  private readonly starts: Int32Array;
  /** Per spoke: its hinge, its direction on the flat sheet, and its xyz axis at the last factorisation. */
  private readonly hinges: Int32Array;
  private readonly directions: readonly Vec2[];
  private readonly axes: Float64Array;
  /** Triples of a matrix block offset and the two spokes of one hinge that contribute to it. */
  private readonly products: Int32Array;
  private readonly matrix: BlockMatrix;
  /** The residual rotation vector per interior node. */
  private readonly residuals: Float64Array;
  /** Per hinge, its inverse stiffness. */
  private readonly compliances: Float64Array;

  constructor({ nodes, bars, hinges }: Sheet) {
    const incidentHinges = nodes.map((): { hinge: number; direction: Vec2 }[] => []);
    const degrees = nodes.map(() => 0);
    for (const bar of bars) for (const node of bar) degrees[node]++;
    hinges.forEach(({ nodes: [p, q] }, hinge) => {
      incidentHinges[p].push({ hinge, direction: createLine(nodes[p], nodes[q]).direction });
      incidentHinges[q].push({ hinge, direction: createLine(nodes[q], nodes[p]).direction });
    });
    const interiorNodes = [...nodes.keys()].filter((node) => incidentHinges[node].length === degrees[node]);
    const spokes = interiorNodes.flatMap((node, nodeIndex) =>
      incidentHinges[node]
        .map((spoke) => ({ ...spoke, nodeIndex }))
        .sort((a, b) => Math.atan2(a.direction[1], a.direction[0]) - Math.atan2(b.direction[1], b.direction[0])),
    );
    this.starts = new Int32Array(interiorNodes.length + 1);
    const spokesByHinge = hinges.map((): number[] => []);
    spokes.forEach(({ nodeIndex, hinge }, spoke) => {
      this.starts[nodeIndex + 1] = spoke + 1;
      spokesByHinge[hinge].push(spoke);
    });
    const getNodeIndices = (hingeSpokes: readonly number[]): number[] =>
      hingeSpokes.map((spoke) => spokes[spoke].nodeIndex);
    this.matrix = new BlockMatrix(
      interiorNodes.map((node) => nodes[node]),
      spokesByHinge.map(getNodeIndices),
    );
    this.products = Int32Array.from(
      spokesByHinge.flatMap((hingeSpokes) =>
        hingeSpokes.flatMap((a) =>
          hingeSpokes.flatMap((b) => [this.matrix.getBlockOffset(spokes[a].nodeIndex, spokes[b].nodeIndex), a, b]),
        ),
      ),
    );
    this.hinges = Int32Array.from(spokes, ({ hinge }) => hinge);
    this.directions = spokes.map(({ direction }) => direction);
    this.axes = new Float64Array(3 * spokes.length);
    this.residuals = new Float64Array(3 * interiorNodes.length);
    this.compliances = new Float64Array(hinges.length);
  }

  /**
   * Returns the maximum residual in radians. With `compliances`, also linearises the constraints at `angles` for
   * `project`.
   */
  evaluate(angles: Float64Array, compliances?: Float64Array): number {
    const { starts, hinges, directions, axes, residuals, matrix, products } = this;
    let maxResidual = 0;
    for (let node = 0; node + 1 < starts.length; node++) {
      // The accumulated rotation, as a quaternion.
      let x = 0;
      let y = 0;
      let z = 0;
      let w = 1;
      for (let spoke = starts[node]; spoke < starts[node + 1]; spoke++) {
        const direction = directions[spoke];
        if (compliances) axes.set(rotateVector([x, y, z, w], [direction[0], direction[1], 0]), 3 * spoke);
        const halfAngle = angles[hinges[spoke]] / 2;
        const sine = Math.sin(halfAngle);
        const a = sine * direction[0];
        const b = sine * direction[1];
        const c = Math.cos(halfAngle);
        const nextX = c * x + a * w - b * z;
        const nextY = c * y + b * w + a * z;
        z = c * z + b * x - a * y;
        w = c * w - a * x - b * y;
        x = nextX;
        y = nextY;
      }
      const scale = w < 0 ? -2 : 2;
      residuals[3 * node] = scale * x;
      residuals[3 * node + 1] = scale * y;
      residuals[3 * node + 2] = scale * z;
      maxResidual = Math.max(maxResidual, 2 * Math.abs(x), 2 * Math.abs(y), 2 * Math.abs(z));
    }
    if (!compliances) return maxResidual;
    this.compliances.set(compliances);
    matrix.values.fill(0);
    for (let n = 0; n < products.length; n += 3)
      matrix.addOuterProduct(
        products[n],
        compliances[hinges[products[n + 1]]],
        axes,
        3 * products[n + 1],
        3 * products[n + 2],
      );
    matrix.factor(REGULARIZATION);
    return maxResidual;
  }

  /**
   * Takes a Newton step from the last evaluated `angles` onto the constraints, as close to `desiredSteps` as they
   * allow.
   */
  project(angles: Float64Array, desiredSteps?: Float64Array): void {
    const { starts, hinges, axes, residuals, compliances } = this;
    for (let node = 0; desiredSteps && node + 1 < starts.length; node++) {
      for (let spoke = starts[node]; spoke < starts[node + 1]; spoke++)
        for (let i = 0; i < 3; i++) residuals[3 * node + i] += axes[3 * spoke + i] * desiredSteps[hinges[spoke]];
    }
    this.matrix.solve(residuals);
    for (let hinge = 0; desiredSteps && hinge < angles.length; hinge++) angles[hinge] += desiredSteps[hinge];
    for (let node = 0; node + 1 < starts.length; node++) {
      for (let spoke = starts[node]; spoke < starts[node + 1]; spoke++)
        for (let i = 0; i < 3; i++)
          angles[hinges[spoke]] -= compliances[hinges[spoke]] * axes[3 * spoke + i] * residuals[3 * node + i];
    }
  }
}
