import { growArray } from '../../../math/arrays.ts';

/** The steering parameters of a boids simulation. */
export interface FlockRules {
  /** The neighbourhood radius of the separation force. */
  readonly range: number;
  /** The separation force between two agents is this value divided by their distance. */
  readonly avoidance: number;
  /** The seek force is this value times the distance to the agent's goal, clamped to `mostPull`. */
  readonly aiming: number;
  readonly mostPull: number;
  /** Linear drag: the fraction of its velocity that an agent loses per unit of time. */
  readonly drag: number;
  readonly mostSpeed: number;
}

const MAX_CELLS_PER_AGENT = 8;

/**
 * A boids simulation (C. Reynolds, 1987) with separation and seek steering, and a spatial hash on a uniform grid for
 * neighbour queries. These are the avoidance and aiming rules of L. Liu, "Using Blocks to Construct 3D Shapes and
 * Create Transformation Animations" (2006).
 */
export class Flock {
  /** xyz per agent. */
  readonly positions: Float64Array;
  readonly velocities: Float64Array;
  /** The goal position, xyz per agent. */
  readonly aims: Float64Array;
  /** 1 for each agent that is simulated. */
  readonly active: Uint8Array;
  /** The index pairs of the agents that were within `range` at the start of the last step. */
  pairs = new Uint32Array(1024);
  pairCount = 0;
  private readonly rules: FlockRules;
  /** The active agents sorted by cell. `sortedPositions` and `separationForces` have the same order. */
  private readonly sortedAgents: Uint32Array;
  private readonly sortedPositions: Float64Array;
  private readonly separationForces: Float64Array;
  private readonly agentCells: Uint32Array;
  private readonly cellStarts: Uint32Array;
  /** The cell counts along x, y and z, including an empty border. */
  private readonly gridSize = new Int32Array(3);

  constructor(count: number, rules: FlockRules) {
    this.positions = new Float64Array(3 * count);
    this.velocities = new Float64Array(3 * count);
    this.aims = new Float64Array(3 * count);
    this.sortedPositions = new Float64Array(3 * count);
    this.separationForces = new Float64Array(3 * count);
    this.active = new Uint8Array(count).fill(1);
    this.sortedAgents = new Uint32Array(count);
    this.agentCells = new Uint32Array(count);
    this.cellStarts = new Uint32Array(MAX_CELLS_PER_AGENT * count + 130);
    this.rules = rules;
  }

  /** Counting-sorts the active agents into cells at least `range` wide, and returns their count. */
  private buildSpatialHash(): number {
    const { positions: p, active, agentCells, cellStarts, sortedAgents, sortedPositions, gridSize } = this;
    const min = new Float64Array(3).fill(Infinity);
    const max = new Float64Array(3).fill(-Infinity);
    for (let axis = 0; axis < 3; axis++) {
      for (let i = 0; i < active.length; i++) {
        if (!active[i]) continue;
        if (p[3 * i + axis] < min[axis]) min[axis] = p[3 * i + axis];
        if (p[3 * i + axis] > max[axis]) max[axis] = p[3 * i + axis];
      }
    }
    if (min[0] > max[0]) return 0;
    let inverseCellSize = 1.25 / this.rules.range;
    let cellCount = Infinity;
    while (cellCount > cellStarts.length - 2) {
      inverseCellSize /= 1.25;
      const cellCounts = min.map((axisMin, axis) => Math.floor((max[axis] - axisMin) * inverseCellSize) + 3);
      gridSize.set(cellCounts);
      cellCount = cellCounts[0] * cellCounts[1] * cellCounts[2];
    }
    cellStarts.fill(0, 0, cellCount + 2);
    for (let i = 0; i < active.length; i++) {
      if (!active[i]) continue;
      const x = ((p[3 * i] - min[0]) * inverseCellSize) | 0;
      const y = ((p[3 * i + 1] - min[1]) * inverseCellSize) | 0;
      const z = ((p[3 * i + 2] - min[2]) * inverseCellSize) | 0;
      agentCells[i] = x + 1 + gridSize[0] * (y + 1 + gridSize[1] * (z + 1));
      cellStarts[agentCells[i] + 2]++;
    }
    for (let cell = 0; cell < cellCount; cell++) cellStarts[cell + 2] += cellStarts[cell + 1];
    for (let i = 0; i < active.length; i++) {
      if (!active[i]) continue;
      const sortedIndex = cellStarts[agentCells[i] + 1]++;
      sortedAgents[sortedIndex] = i;
      for (let axis = 0; axis < 3; axis++) sortedPositions[3 * sortedIndex + axis] = p[3 * i + axis];
    }
    return cellStarts[cellCount];
  }

  /**
   * Sums the separation forces. Each pair is visited once: an agent scans forward in its own row of cells, and 4 of the
   * 8 adjacent rows.
   */
  private accumulateSeparation(activeCount: number): void {
    const { sortedPositions, separationForces, agentCells, cellStarts, sortedAgents, gridSize } = this;
    const rangeSquared = this.rules.range ** 2;
    const sliceStride = gridSize[0] * gridSize[1];
    const rowOffsets = Int32Array.of(0, gridSize[0], sliceStride - gridSize[0], sliceStride, sliceStride + gridSize[0]);
    const neighbors = new Uint32Array(activeCount + 1);
    let pairCount = 0;
    separationForces.fill(0, 0, 3 * activeCount);
    for (let i = 0; i < activeCount; i++) {
      const x = sortedPositions[3 * i];
      const y = sortedPositions[3 * i + 1];
      const z = sortedPositions[3 * i + 2];
      let neighborCount = 0;
      for (let row = 0; row < 5; row++) {
        const cell = agentCells[sortedAgents[i]] + rowOffsets[row];
        for (let j = row === 0 ? i + 1 : cellStarts[cell - 1], end = cellStarts[cell + 2]; j < end; j++) {
          const dx = x - sortedPositions[3 * j];
          const dy = y - sortedPositions[3 * j + 1];
          const dz = z - sortedPositions[3 * j + 2];
          // Branchless, because the comparison is unpredictable.
          neighbors[neighborCount] = j;
          neighborCount += +(dx * dx + dy * dy + dz * dz < rangeSquared);
        }
      }
      if (2 * (pairCount + neighborCount) > this.pairs.length)
        this.pairs = growArray(this.pairs, 2 * (pairCount + neighborCount));
      const { pairs } = this;
      for (let k = 0; k < neighborCount; k++) {
        const j = neighbors[k];
        const dx = x - sortedPositions[3 * j];
        const dy = y - sortedPositions[3 * j + 1];
        const dz = z - sortedPositions[3 * j + 2];
        const weight = 1 / (dx * dx + dy * dy + dz * dz + 1e-12);
        separationForces[3 * i] += weight * dx;
        separationForces[3 * i + 1] += weight * dy;
        separationForces[3 * i + 2] += weight * dz;
        separationForces[3 * j] -= weight * dx;
        separationForces[3 * j + 1] -= weight * dy;
        separationForces[3 * j + 2] -= weight * dz;
        pairs[2 * pairCount] = sortedAgents[i];
        pairs[2 * pairCount++ + 1] = sortedAgents[j];
      }
    }
    this.pairCount = pairCount;
  }

  /** Advances the simulation by `dt` with semi-implicit Euler integration. */
  step(dt: number): void {
    const { positions: p, velocities: v, aims, separationForces, sortedAgents } = this;
    const { avoidance, aiming, mostPull, drag, mostSpeed } = this.rules;
    const activeCount = this.buildSpatialHash();
    this.accumulateSeparation(activeCount);
    for (let k = 0; k < activeCount; k++) {
      const offset = 3 * sortedAgents[k];
      const goalDistance = Math.sqrt(
        (aims[offset] - p[offset]) ** 2 +
          (aims[offset + 1] - p[offset + 1]) ** 2 +
          (aims[offset + 2] - p[offset + 2]) ** 2,
      );
      const seekGain = Math.min(aiming, mostPull / goalDistance);
      for (let axis = 0, i = offset; axis < 3; axis++, i++)
        v[i] += dt * (seekGain * (aims[i] - p[i]) + avoidance * separationForces[3 * k + axis] - drag * v[i]);
      const speedScale = Math.min(1, mostSpeed / Math.sqrt(v[offset] ** 2 + v[offset + 1] ** 2 + v[offset + 2] ** 2));
      for (let i = offset; i < offset + 3; i++) {
        v[i] *= speedScale;
        p[i] += dt * v[i];
      }
    }
  }
}
