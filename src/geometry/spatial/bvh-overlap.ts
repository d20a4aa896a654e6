import { growArray } from '../../math/arrays.ts';
import type { Bvh } from './bvh.ts';

/** A predicate on the packed AABB (min xyz, max xyz) at `boxes[offset]`. */
export type AabbTest = (boxes: ArrayLike<number>, offset: number) => boolean;

/** Visits each triangle of the leaves whose AABBs pass `test`, by its index in `bvh.triangles`. */
export function queryTriangles(bvh: Bvh, test: AabbTest, visit: (triangleIndex: number) => void, node = 0): void {
  const { nodeBounds, nodeLinks } = bvh;
  if (!test(nodeBounds, 6 * node)) return;
  if (nodeLinks[3 * node + 2] === 0) for (let i = nodeLinks[3 * node]; i < nodeLinks[3 * node + 1]; i++) visit(i);
  else {
    queryTriangles(bvh, test, visit, node + 1);
    queryTriangles(bvh, test, visit, nodeLinks[3 * node + 2]);
  }
}

/** Visits each AABB of a `buildAabbBvh` hierarchy that passes `test`, by its input index. */
export function queryAabbs(bvh: Bvh, test: AabbTest, visit: (index: number) => void): void {
  queryTriangles(bvh, test, (triangleIndex) => {
    if (test(bvh.triangles, 9 * triangleIndex)) visit(bvh.primitiveIndices[triangleIndex]);
  });
}

/** A region of space for `OverlapQuery`. */
export interface QueryVolume {
  /** Whether the packed AABB at `boxes[offset]` is certainly outside the region. */
  excludesAabb(boxes: Float32Array, offset: number): boolean;
}

/** The same traversal as `queryTriangles` for hot paths: it reuses its buffers and makes no call per triangle. */
export class OverlapQuery {
  /** The result of the last `collectTriangles`, as indices into `bvh.triangles`. */
  triangleIndices = new Uint32Array(256);
  private readonly bvh: Bvh;
  private readonly stack: Uint32Array;

  constructor(bvh: Bvh) {
    this.bvh = bvh;
    this.stack = new Uint32Array(bvh.depth);
  }

  /** Fills `triangleIndices` from the leaves that `volume` does not exclude, and returns their count. */
  collectTriangles(volume: QueryVolume): number {
    const { stack } = this;
    const { nodeBounds, nodeLinks } = this.bvh;
    let count = 0;
    stack[0] = 0;
    for (let stackSize = 1; stackSize > 0;) {
      const node = stack[--stackSize];
      if (volume.excludesAabb(nodeBounds, 6 * node)) continue;
      if (nodeLinks[3 * node + 2]) {
        stack[stackSize++] = nodeLinks[3 * node + 2];
        stack[stackSize++] = node + 1;
        continue;
      }
      const start = nodeLinks[3 * node];
      const end = nodeLinks[3 * node + 1];
      if (count + end - start > this.triangleIndices.length)
        this.triangleIndices = growArray(this.triangleIndices, count + end - start);
      for (let i = start; i < end; i++) this.triangleIndices[count++] = i;
    }
    return count;
  }
}

/** Creates a test for AABBs that are within `margin` of the packed AABB at `box[boxOffset]`. */
export function createOverlapTest(box: ArrayLike<number>, boxOffset = 0, margin = 0): AabbTest {
  return (boxes, offset) => {
    for (let axis = 0; axis < 3; axis++) {
      if (
        boxes[offset + axis] > box[boxOffset + axis + 3] + margin ||
        boxes[offset + axis + 3] < box[boxOffset + axis] - margin
      )
        return false;
    }
    return true;
  };
}
