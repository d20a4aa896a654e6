import { InputError } from '../../base/errors.ts';
import type { Bounds } from '../../math/aabb.ts';
import { boundsOf } from '../mesh/measure.ts';
import { faceCountOf, type Mesh } from '../mesh/mesh.ts';
import { createOverlapTest, queryTriangles } from './bvh-overlap.ts';
import { MeshDistance } from './mesh-distance.ts';
import { intersectRayTriangle } from './ray-intersection.ts';

/** A surface more than this many metres above the reference height is a ceiling. */
const HEADROOM = 1.5;

/** Height and proximity queries on a mesh that characters walk on or objects stand on. */
export class Ground {
  readonly bounds: Bounds;
  private readonly meshDistance: MeshDistance;

  constructor(mesh: Mesh) {
    if (faceCountOf(mesh) === 0) throw new InputError('the ground has no faces', { hint: 'Give a mesh with faces.' });
    this.bounds = boundsOf(mesh);
    this.meshDistance = new MeshDistance(mesh);
  }

  /** Whether any part of the mesh is within `radius` of a point. */
  isNear(x: number, y: number, z: number, radius: number): boolean {
    return this.meshDistance.computeDistance(x, y, z, radius) < radius;
  }

  /**
   * The height at (x, z) of the highest surface that is not a ceiling for feet at `referenceHeight`. Returns undefined
   * outside the mesh.
   */
  heightAt(x: number, z: number, referenceHeight = Infinity): number | undefined {
    const top = this.bounds.max[1] + 1;
    const ray = [x, top, z, 0, -1, 0];
    let floor = -Infinity;
    let ceiling = Infinity;
    const { bvh } = this.meshDistance;
    queryTriangles(bvh, createOverlapTest([x, -Infinity, z, x, top, z]), (triangleIndex) => {
      const height = top - intersectRayTriangle(ray, bvh.triangles, 9 * triangleIndex);
      if (height <= referenceHeight + HEADROOM) floor = Math.max(floor, height);
      else ceiling = Math.min(ceiling, height);
    });
    return [floor, ceiling].find(Number.isFinite);
  }
}
