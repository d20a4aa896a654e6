import type { Bvh } from './bvh.ts';
import { computeAabbDistanceSquared, findClosestPointOnTriangle } from './closest-point.ts';

/** Closest-point queries on a BVH. They allocate nothing. */
export class ClosestPointQuery {
  /** xyz of the closest point, valid after `computeDistance` has returned less than its `maxDistance`. */
  readonly closestPoint = new Float64Array(3);
  private readonly bvh: Bvh;
  private readonly stack: Uint32Array;
  /** Per stack entry, the squared distance to the AABB of its node. */
  private readonly stackDistances: Float64Array;

  constructor(bvh: Bvh) {
    this.bvh = bvh;
    this.stack = new Uint32Array(bvh.depth);
    this.stackDistances = new Float64Array(bvh.depth);
  }

  /** Whether a point is inside the AABB of all triangles. */
  isInBounds(x: number, y: number, z: number): boolean {
    return computeAabbDistanceSquared(this.bvh.nodeBounds, 0, x, y, z) === 0;
  }

  /** The distance to the closest triangle, clamped to `maxDistance`. */
  computeDistance(x: number, y: number, z: number, maxDistance: number): number {
    const { stack, stackDistances, closestPoint } = this;
    const { triangles, nodeBounds, nodeLinks } = this.bvh;
    let minDistanceSquared = maxDistance * maxDistance;
    let closestTriangle = -1;
    stack[0] = 0;
    stackDistances[0] = 0;
    for (let stackSize = 1; stackSize > 0;) {
      if (stackDistances[--stackSize] >= minDistanceSquared) continue;
      const node = stack[stackSize];
      const rightChild = nodeLinks[3 * node + 2];
      if (rightChild) {
        const leftDistance = computeAabbDistanceSquared(nodeBounds, 6 * node + 6, x, y, z);
        const rightDistance = computeAabbDistanceSquared(nodeBounds, 6 * rightChild, x, y, z);
        // The nearer child goes on top of the stack.
        const leftOffset = leftDistance <= rightDistance ? 1 : 0;
        stack[stackSize + leftOffset] = node + 1;
        stackDistances[stackSize + leftOffset] = leftDistance;
        stack[stackSize + 1 - leftOffset] = rightChild;
        stackDistances[stackSize + 1 - leftOffset] = rightDistance;
        stackSize += 2;
        continue;
      }
      for (let i = nodeLinks[3 * node]; i < nodeLinks[3 * node + 1]; i++) {
        const distanceSquared = findClosestPointOnTriangle(triangles, 9 * i, x, y, z, closestPoint);
        if (distanceSquared >= minDistanceSquared) continue;
        minDistanceSquared = distanceSquared;
        closestTriangle = i;
      }
    }
    if (closestTriangle < 0) return maxDistance;
    return Math.sqrt(findClosestPointOnTriangle(triangles, 9 * closestTriangle, x, y, z, closestPoint));
  }

  /**
   * A lower bound on the distance to the closest triangle, from the AABBs of nodes that are small relative to their
   * distance. Returns 0 if the bound is at most `minDistance`.
   */
  computeLowerBound(x: number, y: number, z: number, minDistance: number): number {
    const { stack } = this;
    const { nodeBounds, nodeLinks } = this.bvh;
    let boundSquared = Infinity;
    stack[0] = 0;
    for (let stackSize = 1; stackSize > 0;) {
      const node = stack[--stackSize];
      const offset = 6 * node;
      const distanceSquared = computeAabbDistanceSquared(nodeBounds, offset, x, y, z);
      if (distanceSquared >= boundSquared) continue;
      const diagonalSquared =
        (nodeBounds[offset + 3] - nodeBounds[offset]) ** 2 +
        (nodeBounds[offset + 4] - nodeBounds[offset + 1]) ** 2 +
        (nodeBounds[offset + 5] - nodeBounds[offset + 2]) ** 2;
      const isTooClose = distanceSquared <= minDistance * minDistance;
      if (nodeLinks[3 * node + 2] && (diagonalSquared > 16 * distanceSquared || isTooClose)) {
        stack[stackSize++] = nodeLinks[3 * node + 2];
        stack[stackSize++] = node + 1;
      } else if (isTooClose) return 0;
      else boundSquared = distanceSquared;
    }
    return Math.sqrt(boundSquared);
  }
}
