import { AFFINE_SIZE } from '../../math/affine.ts';
import type { Bvh } from './bvh.ts';
import { intersectRayTriangle } from './ray-intersection.ts';

/** A two-level BVH: a top level over the instances, and a bottom level per mesh, which instances share. */
export interface TwoLevelBvh {
  readonly topLevel: Bvh;
  /** Per instance. */
  readonly bottomLevels: readonly Bvh[];
  readonly meshFromWorld: Float64Array;
  /** Per instance, 1 if its hits must pass the hit filter, as for an alpha-tested material. */
  readonly needsHitFilter: Uint8Array;
}

/** An any-hit filter: whether to accept the candidate hit in the fields of `raycaster`. */
export type HitFilter = (raycaster: Raycaster) => boolean;

function max4(a: number, b: number, c: number, d: number): number {
  // Math.max is slower, because it handles NaN and signed zero.
  let max = a;
  if (b > max) max = b;
  if (c > max) max = c;
  if (d > max) max = d;
  return max;
}

/** Closest-hit and any-hit ray queries on a two-level BVH. It allocates nothing: each query overwrites its fields. */
export class Raycaster {
  /** The ray: its origin xyz and its direction xyz. */
  readonly ray = new Float64Array(6);
  /** The ray parameter of the hit, and the barycentric coordinates of the second and third vertex. */
  readonly hit = new Float64Array(3);
  instance = -1;
  /** The triangle index in leaf order. */
  triangle = 0;
  isFrontFace = true;
  private readonly scene: TwoLevelBvh;
  private readonly stack: Uint32Array;
  /** The ray in the space of the current instance, and the result of its last triangle test. */
  private readonly localRay = new Float64Array(6);
  private readonly triangleHit = new Float64Array(3);
  /** The closest accepted hit so far, like `hit`. */
  private readonly closestHit = new Float64Array(3);
  private closestInstance = -1;
  private closestTriangle = 0;
  private isClosestFrontFace = true;

  constructor(scene: TwoLevelBvh) {
    this.scene = scene;
    this.stack = new Uint32Array(
      scene.topLevel.depth + scene.bottomLevels.reduce((max, { depth }) => Math.max(max, depth), 0),
    );
  }

  /**
   * Whether the ray hits anything before `maxDistance`. The fields then hold the closest hit if `findClosest`, else any
   * hit.
   */
  raycast(maxDistance: number, findClosest: boolean, acceptHit: HitFilter): boolean {
    this.closestHit[0] = maxDistance;
    this.closestInstance = -1;
    if (this.scene.bottomLevels.length > 0) this.traverse(-1, 0, findClosest, acceptHit);
    if (this.closestInstance < 0) return false;
    for (let i = 0; i < 3; i++) this.hit[i] = this.closestHit[i];
    this.instance = this.closestInstance;
    this.triangle = this.closestTriangle;
    this.isFrontFace = this.isClosestFrontFace;
    return true;
  }

  /**
   * Traverses the BVH of `instance`, or the top level for -1, nearer child first. Returns true to terminate the query.
   */
  private traverse(instance: number, stackBase: number, findClosest: boolean, acceptHit: HitFilter): boolean {
    const { stack, closestHit, ray, scene } = this;
    const { nodeBounds, nodeLinks, triangles, primitiveIndices } =
      instance < 0 ? scene.topLevel : scene.bottomLevels[instance];
    let ox = ray[0];
    let oy = ray[1];
    let oz = ray[2];
    let dx = ray[3];
    let dy = ray[4];
    let dz = ray[5];
    if (instance >= 0) {
      const m = scene.meshFromWorld;
      const offset = AFFINE_SIZE * instance;
      ox = m[offset] * ray[0] + m[offset + 3] * ray[1] + m[offset + 6] * ray[2] + m[offset + 9];
      oy = m[offset + 1] * ray[0] + m[offset + 4] * ray[1] + m[offset + 7] * ray[2] + m[offset + 10];
      oz = m[offset + 2] * ray[0] + m[offset + 5] * ray[1] + m[offset + 8] * ray[2] + m[offset + 11];
      dx = m[offset] * ray[3] + m[offset + 3] * ray[4] + m[offset + 6] * ray[5];
      dy = m[offset + 1] * ray[3] + m[offset + 4] * ray[4] + m[offset + 7] * ray[5];
      dz = m[offset + 2] * ray[3] + m[offset + 5] * ray[4] + m[offset + 8] * ray[5];
      const { localRay } = this;
      localRay[0] = ox;
      localRay[1] = oy;
      localRay[2] = oz;
      localRay[3] = dx;
      localRay[4] = dy;
      localRay[5] = dz;
    }
    const ix = 1 / (dx || 1e-20);
    const iy = 1 / (dy || 1e-20);
    const iz = 1 / (dz || 1e-20);
    // The offsets within a packed AABB of the near and far slab planes on each axis.
    const nearX = ix < 0 ? 3 : 0;
    const nearY = iy < 0 ? 4 : 1;
    const nearZ = iz < 0 ? 5 : 2;
    const farX = 3 - nearX;
    const farY = 5 - nearY;
    const farZ = 7 - nearZ;
    let stackSize = stackBase;
    let node = 0;
    let maxDistance = closestHit[0];
    for (;;) {
      const rightChild = nodeLinks[3 * node + 2];
      if (rightChild) {
        const a = 6 * node + 6;
        const b = 6 * rightChild;
        const leftDistance = max4(
          (nodeBounds[a + nearX] - ox) * ix,
          (nodeBounds[a + nearY] - oy) * iy,
          (nodeBounds[a + nearZ] - oz) * iz,
          0,
        );
        const rightDistance = max4(
          (nodeBounds[b + nearX] - ox) * ix,
          (nodeBounds[b + nearY] - oy) * iy,
          (nodeBounds[b + nearZ] - oz) * iz,
          0,
        );
        const hitsLeft =
          leftDistance <= (nodeBounds[a + farX] - ox) * ix &&
          leftDistance <= (nodeBounds[a + farY] - oy) * iy &&
          leftDistance <= (nodeBounds[a + farZ] - oz) * iz &&
          leftDistance <= maxDistance;
        if (
          rightDistance <= (nodeBounds[b + farX] - ox) * ix &&
          rightDistance <= (nodeBounds[b + farY] - oy) * iy &&
          rightDistance <= (nodeBounds[b + farZ] - oz) * iz &&
          rightDistance <= maxDistance
        ) {
          if (hitsLeft) stack[stackSize++] = leftDistance <= rightDistance ? rightChild : node + 1;
          node = hitsLeft && leftDistance <= rightDistance ? node + 1 : rightChild;
          continue;
        }
        if (hitsLeft) {
          node++;
          continue;
        }
      } else if (instance < 0) {
        for (let i = nodeLinks[3 * node]; i < nodeLinks[3 * node + 1]; i++)
          if (this.traverse(primitiveIndices[i], stackSize, findClosest, acceptHit)) return true;
        maxDistance = closestHit[0];
      } else {
        const { localRay, triangleHit } = this;
        for (let offset = 9 * nodeLinks[3 * node], end = 9 * nodeLinks[3 * node + 1]; offset < end; offset += 9) {
          const t = intersectRayTriangle(localRay, triangles, offset, triangleHit);
          if (t >= maxDistance) continue;
          const u = triangleHit[0];
          const v = triangleHit[1];
          if (scene.needsHitFilter[instance]) {
            this.hit[0] = t;
            this.hit[1] = u;
            this.hit[2] = v;
            this.instance = instance;
            this.triangle = offset / 9;
            this.isFrontFace = triangleHit[2] > 0;
            if (!acceptHit(this)) continue;
          }
          closestHit[0] = maxDistance = t;
          closestHit[1] = u;
          closestHit[2] = v;
          this.closestInstance = instance;
          this.closestTriangle = offset / 9;
          this.isClosestFrontFace = triangleHit[2] > 0;
          if (!findClosest) return true;
        }
      }
      if (stackSize === stackBase) return false;
      node = stack[--stackSize];
    }
  }
}
