import type { Vec2 } from '../../../math/vec2.ts';

/** A subgraph of at most this size is not split. */
const MAX_LEAF_SIZE = 6;
const SPLIT_DIRECTIONS: readonly Vec2[] = [
  [1, 1e-4],
  [1e-4, 1],
  [1, 1.0001],
  [1, -1.0001],
];

/**
 * George's nested dissection: both halves of a subgraph are ordered before the smallest straight separator between
 * them.
 */
function orderByNestedDissection(points: readonly Vec2[], neighbors: readonly (readonly number[])[]): number[] {
  const order = [] as number[];
  const marks = new Int32Array(points.length);
  let mark = 0;
  const split = (nodes: number[]): void => {
    if (nodes.length <= MAX_LEAF_SIZE) return void order.push(...nodes);
    const [firstHalf, secondHalf, separator] = SPLIT_DIRECTIONS.map(([x, y]) => {
      const project = (node: number): number => x * points[node][0] + y * points[node][1];
      const sorted = nodes.toSorted((a, b) => project(a) - project(b));
      const parts: number[][] = [[], sorted.splice(nodes.length >> 1), []];
      mark++;
      for (const node of parts[1]) marks[node] = mark;
      for (const node of sorted) parts[neighbors[node].some((other) => marks[other] === mark) ? 2 : 0].push(node);
      return parts;
    }).reduce((best, parts) => (parts[2].length < best[2].length ? parts : best));
    split(firstHalf);
    split(secondHalf);
    order.push(...separator);
  };
  split([...points.keys()]);
  return order;
}

/**
 * A sparse symmetric positive definite matrix of 3 × 3 blocks, one block row per node of a graph in the plane, with a
 * left-looking Cholesky solver.
 */
export class BlockMatrix {
  /** Nine values per block, row-major. */
  readonly values: Float64Array;
  /** Per node, its index in the elimination order. All other arrays use that index. */
  private readonly ranks: Int32Array;
  /**
   * Compressed sparse columns: column j has the blocks from `starts[j]` up to `starts[j + 1]`, with rows ascending from
   * j.
   */
  private readonly starts: Int32Array;
  private readonly rows: Int32Array;
  /** Per row, a (column, block index) pair for each block left of the diagonal. */
  private readonly rowEntries: Int32Array[];
  /** Per row, the offset of its block in the current column, and three components of a solution. */
  private readonly blockOffsets: Int32Array;
  private readonly scratch: Float64Array;

  /** The nodes of each group are coupled to each other. */
  constructor(points: readonly Vec2[], groups: readonly (readonly number[])[]) {
    const adjacency = points.map(() => new Set<number>());
    for (const group of groups) for (const a of group) for (const b of group) adjacency[a].add(b);
    const neighbors = adjacency.map((entries) => [...entries]);
    const order = orderByNestedDissection(points, neighbors);
    const ranks = new Int32Array(points.length);
    for (const [rank, node] of order.entries()) ranks[node] = rank;
    const columns = order.map(
      (node, j) => new Set([j, ...neighbors[node].map((other) => ranks[other]).filter((i) => i > j)]),
    );
    const rows = [] as number[];
    const starts = [0];
    const rowEntries = order.map((): number[] => []);
    for (const [j, column] of columns.entries()) {
      // Symbolic factorisation: a column's fill-in is merged into its parent in the elimination tree.
      const entries = Int32Array.from(column).sort();
      for (const i of entries) {
        if (i > j) {
          columns[entries[1]].add(i);
          rowEntries[i].push(j, rows.length);
        }
        rows.push(i);
      }
      starts.push(rows.length);
    }
    this.ranks = ranks;
    this.starts = Int32Array.from(starts);
    this.rows = Int32Array.from(rows);
    this.rowEntries = rowEntries.map((entries) => Int32Array.from(entries));
    this.values = new Float64Array(9 * rows.length);
    this.blockOffsets = new Int32Array(order.length);
    this.scratch = new Float64Array(3 * order.length);
  }

  /** The offset in `values` of the block of two coupled nodes, or -1 if only its transpose is stored. */
  getBlockOffset(row: number, column: number): number {
    const i = this.ranks[row];
    const j = this.ranks[column];
    return i < j ? -1 : 9 * this.rows.indexOf(i, this.starts[j]);
  }

  /** Adds `weight` u vᵀ to a block. `u` and `v` are the offsets of 3-vectors in `vectors`. */
  addOuterProduct(block: number, weight: number, vectors: Float64Array, u: number, v: number): void {
    const { values } = this;
    for (let i = 0, offset = block; i < 3 && block >= 0; i++, offset += 3) {
      const scale = weight * vectors[u + i];
      values[offset] += scale * vectors[v];
      values[offset + 1] += scale * vectors[v + 1];
      values[offset + 2] += scale * vectors[v + 2];
    }
  }

  /** Adds `damping` to the diagonal, and replaces the matrix with its Cholesky factor. */
  factor(damping: number): void {
    const { values: m, starts, rows, blockOffsets } = this;
    for (let j = 0; j < blockOffsets.length; j++) {
      for (let n = starts[j]; n < starts[j + 1]; n++) blockOffsets[rows[n]] = 9 * n;
      const rowEntry = this.rowEntries[j];
      for (let n = 0; n < rowEntry.length; n += 2) this.eliminate(rowEntry[n + 1], starts[rowEntry[n] + 1]);
      const d = 9 * starts[j];
      const computePivot = (value: number): number => Math.sqrt(Math.max(value + damping, 1e-12));
      m[d] = computePivot(m[d]);
      m[d + 3] /= m[d];
      m[d + 6] /= m[d];
      m[d + 4] = computePivot(m[d + 4] - m[d + 3] * m[d + 3]);
      m[d + 7] = (m[d + 7] - m[d + 6] * m[d + 3]) / m[d + 4];
      m[d + 8] = computePivot(m[d + 8] - m[d + 6] * m[d + 6] - m[d + 7] * m[d + 7]);
      for (let offset = d + 9; offset < 9 * starts[j + 1]; offset += 3) this.forwardSubstitute(m, offset, d);
    }
  }

  /** Solves in place for a right-hand side of three values per node. Call `factor` first. */
  solve(rightHandSide: Float64Array): void {
    const { values: m, starts, rows, ranks, scratch: x } = this;
    for (let node = 0; node < ranks.length; node++)
      for (let i = 0; i < 3; i++) x[3 * ranks[node] + i] = rightHandSide[3 * node + i];
    for (let j = 0; j < ranks.length; j++) {
      this.forwardSubstitute(x, 3 * j, 9 * starts[j]);
      const a = x[3 * j];
      const b = x[3 * j + 1];
      const c = x[3 * j + 2];
      for (let n = starts[j] + 1, offset = 9 * n, end = starts[j + 1]; n < end; n++, offset += 9) {
        const i = 3 * rows[n];
        x[i] -= m[offset] * a + m[offset + 1] * b + m[offset + 2] * c;
        x[i + 1] -= m[offset + 3] * a + m[offset + 4] * b + m[offset + 5] * c;
        x[i + 2] -= m[offset + 6] * a + m[offset + 7] * b + m[offset + 8] * c;
      }
    }
    for (let j = ranks.length - 1; j >= 0; j--) {
      let a = x[3 * j];
      let b = x[3 * j + 1];
      let c = x[3 * j + 2];
      for (let n = starts[j] + 1, offset = 9 * n, end = starts[j + 1]; n < end; n++, offset += 9) {
        const i = 3 * rows[n];
        a -= m[offset] * x[i] + m[offset + 3] * x[i + 1] + m[offset + 6] * x[i + 2];
        b -= m[offset + 1] * x[i] + m[offset + 4] * x[i + 1] + m[offset + 7] * x[i + 2];
        c -= m[offset + 2] * x[i] + m[offset + 5] * x[i + 1] + m[offset + 8] * x[i + 2];
      }
      const d = 9 * starts[j];
      x[3 * j + 2] = c / m[d + 8];
      x[3 * j + 1] = (b - m[d + 7] * x[3 * j + 2]) / m[d + 4];
      x[3 * j] = (a - m[d + 3] * x[3 * j + 1] - m[d + 6] * x[3 * j + 2]) / m[d];
    }
    for (let node = 0; node < ranks.length; node++)
      for (let i = 0; i < 3; i++) rightHandSide[3 * node + i] = x[3 * ranks[node] + i];
  }

  /** Forward substitution on three values of `x`, with the diagonal block at offset `d`. */
  private forwardSubstitute(x: Float64Array, offset: number, d: number): void {
    const { values: m } = this;
    x[offset] /= m[d];
    x[offset + 1] = (x[offset + 1] - m[d + 3] * x[offset]) / m[d + 4];
    x[offset + 2] = (x[offset + 2] - m[d + 6] * x[offset] - m[d + 7] * x[offset + 1]) / m[d + 8];
  }

  /**
   * Subtracts from the current column the products of the factored blocks `first` to `end` with the transpose of
   * `first`.
   */
  private eliminate(first: number, end: number): void {
    const { values: m, rows, blockOffsets } = this;
    const u0 = m[9 * first];
    const u1 = m[9 * first + 1];
    const u2 = m[9 * first + 2];
    const v0 = m[9 * first + 3];
    const v1 = m[9 * first + 4];
    const v2 = m[9 * first + 5];
    const w0 = m[9 * first + 6];
    const w1 = m[9 * first + 7];
    const w2 = m[9 * first + 8];
    for (let n = first, offset = 9 * first; n < end; n++) {
      for (
        let targetOffset = blockOffsets[rows[n]], endOffset = offset + 9;
        offset < endOffset;
        offset += 3, targetOffset += 3
      ) {
        const a = m[offset];
        const b = m[offset + 1];
        const c = m[offset + 2];
        m[targetOffset] -= a * u0 + b * u1 + c * u2;
        m[targetOffset + 1] -= a * v0 + b * v1 + c * v2;
        m[targetOffset + 2] -= a * w0 + b * w1 + c * w2;
      }
    }
  }
}
