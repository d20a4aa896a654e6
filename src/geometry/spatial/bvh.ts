import type { Bounds } from '../../math/aabb.ts';
import { createRange, gather } from '../../math/arrays.ts';

export interface BvhOptions {
  readonly leafSize?: number;
  /**
   * Splits by the binned surface area heuristic (SAH) instead of at the median of the longest axis. Slower to build,
   * faster to trace.
   */
  readonly useSah?: boolean;
}

const BIN_COUNT = 12;
/** From this depth on every split is at the median, which bounds the depth of the tree. */
const MAX_SAH_DEPTH = 32;

/**
 * A binary bounding volume hierarchy (BVH) over triangles. Node 0 is the root, and the left child of a node follows it.
 * Only the bvh-*.ts queries read `nodeBounds` and `nodeLinks`.
 */
export interface Bvh {
  /** Three xyz vertices per triangle, in leaf order. */
  readonly triangles: Float32Array;
  /** Leaf order to input order. */
  readonly primitiveIndices: Uint32Array;
  /** Min xyz and max xyz per node. */
  readonly nodeBounds: Float32Array;
  /** Per node: the start and end of its triangle range, and its right child, or 0 for a leaf. */
  readonly nodeLinks: Uint32Array;
  /** The number of nodes on the longest path from the root, which bounds the size of a traversal stack. */
  readonly depth: number;
}

/** Quickselect: reorders `order[start…end]` so that no key before `splitIndex` exceeds any key from it on. */
function partition(order: Uint32Array, keys: Float32Array, start: number, end: number, splitIndex: number): void {
  for (let low = start, high = end - 1; low < high;) {
    const pivot = keys[order[splitIndex]];
    let i = low;
    let j = high;
    while (i <= j) {
      while (keys[order[i]] < pivot) i++;
      while (keys[order[j]] > pivot) j--;
      if (i > j) break;
      const item = order[i];
      order[i++] = order[j];
      order[j--] = item;
    }
    if (j < splitIndex) low = i;
    if (splitIndex < i) high = j;
  }
}

/** Per triangle, its min xyz and negated max xyz, so that the union of boxes is a component-wise minimum. */
function computeNegatedMaxBoxes(inputTriangles: Float32Array): Float32Array {
  const boxes = new Float32Array((inputTriangles.length / 9) * 6);
  for (let offset = 0, boxOffset = 0; offset < inputTriangles.length; offset += 9, boxOffset += 6) {
    for (let axis = 0, i = offset; axis < 3; axis++, i++) {
      boxes[boxOffset + axis] = Math.min(inputTriangles[i], inputTriangles[i + 3], inputTriangles[i + 6]);
      boxes[boxOffset + axis + 3] = -Math.max(inputTriangles[i], inputTriangles[i + 3], inputTriangles[i + 6]);
    }
  }
  return boxes;
}

function unionBoxes(boxes: Float32Array, offset: number, others: Float32Array, otherOffset: number): void {
  for (let k = 0; k < 6; k++)
    if (others[otherOffset + k] < boxes[offset + k]) boxes[offset + k] = others[otherOffset + k];
}

/** Finds the split of a triangle range with the minimum SAH cost: the sum of area times count over both sides. */
class SahSplitFinder {
  /** The cost of the best split so far, and the number of triangles on its left. */
  cost = Infinity;
  leftCount = 0;
  private readonly triangleBoxes: Float32Array;
  private readonly order: Uint32Array;
  private readonly binBoxes = new Float32Array(6 * BIN_COUNT);
  private readonly binCounts = new Uint32Array(BIN_COUNT);
  private readonly rightCosts = new Float64Array(BIN_COUNT);
  private readonly sweepBox = new Float32Array(6);

  constructor(triangleBoxes: Float32Array, order: Uint32Array) {
    this.triangleBoxes = triangleBoxes;
    this.order = order;
  }

  /** Evaluates the splits along `keys`, and returns whether one is the best so far. */
  tryAxis(keys: Float32Array, start: number, end: number, minKey: number, keyRange: number): boolean {
    const { triangleBoxes, order, binBoxes, binCounts, rightCosts, sweepBox, cost: previousCost } = this;
    const binCount = Math.min(BIN_COUNT, end - start);
    for (let bin = 0; bin < binCount; bin++) binCounts[bin] = 0;
    for (let i = 0; i < 6 * binCount; i++) binBoxes[i] = Infinity;
    for (let i = start; i < end; i++) {
      const bin = (((binCount - 0.001) * (keys[order[i]] - minKey)) / keyRange) | 0;
      binCounts[bin]++;
      unionBoxes(binBoxes, 6 * bin, triangleBoxes, 6 * order[i]);
    }
    for (let pass = 0; pass < 2; pass++) {
      for (let k = 0; k < 6; k++) sweepBox[k] = Infinity;
      for (let n = 0, count = 0; n < binCount - 1; n++) {
        const bin = pass ? n : binCount - 1 - n;
        count += binCounts[bin];
        unionBoxes(sweepBox, 0, binBoxes, 6 * bin);
        const cost =
          count *
          ((sweepBox[0] + sweepBox[3]) * (sweepBox[1] + sweepBox[4] + sweepBox[2] + sweepBox[5]) +
            (sweepBox[1] + sweepBox[4]) * (sweepBox[2] + sweepBox[5]));
        if (!pass) rightCosts[bin - 1] = cost;
        else if (cost + rightCosts[bin] < this.cost) {
          this.cost = cost + rightCosts[bin];
          this.leftCount = count;
        }
      }
    }
    return this.cost < previousCost;
  }
}

/** Writes the minimum and the extent of the keys in a range to `range`. */
function computeKeyRange(
  keys: Float32Array,
  order: Uint32Array,
  start: number,
  end: number,
  range: Float64Array,
): void {
  let minKey = Infinity;
  let maxKey = -Infinity;
  for (let i = start; i < end; i++) {
    const key = keys[order[i]];
    if (key < minKey) minKey = key;
    if (key > maxKey) maxKey = key;
  }
  range[0] = minKey;
  range[1] = maxKey - minKey;
}

/** Builds a BVH top-down over `inputTriangles`, which has nine numbers per triangle. */
export function buildBvh(inputTriangles: Float32Array, { leafSize = 4, useSah = false }: BvhOptions = {}): Bvh {
  const count = inputTriangles.length / 9;
  const primitiveIndices = createRange(count);
  const triangleBoxes = computeNegatedMaxBoxes(inputTriangles);
  const centroids = [0, 1, 2].map((axis) =>
    new Float32Array(count).map((_, i) =>
      useSah
        ? triangleBoxes[6 * i + axis] - triangleBoxes[6 * i + axis + 3]
        : inputTriangles[9 * i + axis] + inputTriangles[9 * i + axis + 3] + inputTriangles[9 * i + axis + 6],
    ),
  );
  const boxes = new Float32Array(12 * count + 6).fill(Infinity);
  const links = new Uint32Array(6 * count + 3);
  const finder = new SahSplitFinder(triangleBoxes, primitiveIndices);
  const range = new Float64Array(2);
  let nodeCount = 0;
  let maxDepth = 0;

  function buildNode(start: number, end: number, depth: number): number {
    const node = nodeCount++;
    maxDepth = Math.max(maxDepth, depth);
    links[3 * node] = start;
    links[3 * node + 1] = end;
    if (end - start <= leafSize) {
      for (let i = start; i < end; i++) unionBoxes(boxes, 6 * node, triangleBoxes, 6 * primitiveIndices[i]);
      return node;
    }
    const isSahSplit = useSah && depth < MAX_SAH_DEPTH;
    let keys = centroids[0];
    let maxRange = 0;
    finder.cost = Infinity;
    finder.leftCount = (end - start) >> 1;
    for (const axisKeys of centroids) {
      computeKeyRange(axisKeys, primitiveIndices, start, end, range);
      if (isSahSplit ? range[1] > 0 && finder.tryAxis(axisKeys, start, end, range[0], range[1]) : range[1] > maxRange) {
        keys = axisKeys;
        maxRange = range[1];
      }
    }
    const splitIndex = start + finder.leftCount;
    partition(primitiveIndices, keys, start, end, splitIndex);
    unionBoxes(boxes, 6 * node, boxes, 6 * buildNode(start, splitIndex, depth + 1));
    links[3 * node + 2] = buildNode(splitIndex, end, depth + 1);
    unionBoxes(boxes, 6 * node, boxes, 6 * links[3 * node + 2]);
    return node;
  }

  buildNode(0, count, 0);
  for (let offset = 0; offset < 6 * nodeCount; offset += 6)
    for (let k = offset + 3; k < offset + 6; k++) boxes[k] = -boxes[k];
  return {
    triangles: gather(inputTriangles, 9, primitiveIndices),
    primitiveIndices,
    nodeBounds: boxes.slice(0, 6 * nodeCount),
    nodeLinks: links.slice(0, 3 * nodeCount),
    depth: maxDepth + 1,
  };
}

/** The AABB of all primitives. */
export function getBvhBounds({ nodeBounds }: Bvh): Bounds {
  return { min: [nodeBounds[0], nodeBounds[1], nodeBounds[2]], max: [nodeBounds[3], nodeBounds[4], nodeBounds[5]] };
}

/** Builds a BVH over packed AABBs. Each is stored as a degenerate triangle whose first six numbers are the AABB. */
export function buildAabbBvh(boxes: ArrayLike<number>, options?: BvhOptions): Bvh {
  const diagonals = new Float32Array(1.5 * boxes.length);
  for (let i = 0; 6 * i < boxes.length; i++) {
    for (let k = 0; k < 6; k++) diagonals[9 * i + k] = boxes[6 * i + k];
    for (let k = 0; k < 3; k++) diagonals[9 * i + 6 + k] = (boxes[6 * i + k] + boxes[6 * i + 3 + k]) / 2;
  }
  return buildBvh(diagonals, options);
}
