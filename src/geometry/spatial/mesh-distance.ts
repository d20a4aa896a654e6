import { InputError } from '../../base/errors.ts';
import type { Bounds } from '../../math/aabb.ts';
import { FloatList, gather } from '../../math/arrays.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { triangleMesh } from '../mesh/create-mesh.ts';
import { boundsOf } from '../mesh/measure.ts';
import { faceCountOf, type Mesh } from '../mesh/mesh.ts';
import { createHoleCaps, findFlippedTriangles } from '../mesh/orientation.ts';
import { triangulated } from '../mesh/triangulate.ts';
import { welded } from '../mesh/weld.ts';
import { type Bvh, buildBvh } from './bvh.ts';
import { ClosestPointQuery } from './bvh-closest-point.ts';
import { createWindingNumberQuery } from './bvh-winding-number.ts';

/**
 * Containment, closest-point and signed distance queries on any mesh. Containment uses the generalized winding number,
 * so it is robust to holes, overlapping components, flipped faces and inverted meshes. Only `findClosestPoint`
 * allocates.
 */
export class MeshDistance {
  readonly bounds: Bounds;
  /** Whether the surface has no holes. */
  readonly isClosed: boolean;
  /** xyz of the closest point found by the last `computeDistance` or `computeSignedDistance`. */
  readonly lastClosestPoint: Float64Array;
  readonly bvh: Bvh;
  private readonly computeWindingNumber: (x: number, y: number, z: number) => number;
  private readonly query: ClosestPointQuery;
  /** xyz and signed distance of the last signed query. For a closed mesh, the sign is constant within that sphere. */
  private readonly lastQuery = new Float64Array(4);

  /** `capHoles` closes each hole with a triangle fan, so that the signed distance is continuous there. */
  constructor(mesh: Mesh, { capHoles = false } = {}) {
    const weldedMesh = welded(triangleMesh(mesh.positions, triangulated(mesh).cornerVertices));
    if (faceCountOf(weldedMesh) === 0)
      throw new InputError('the shape has no faces', { hint: 'Give a surface, not only points or lines.' });
    const triangles = weldedMesh.cornerVertices.slice();
    findFlippedTriangles(weldedMesh).forEach((isFlipped, face) => {
      if (isFlipped) triangles.subarray(3 * face, 3 * face + 3).reverse();
    });
    this.bounds = boundsOf(weldedMesh);
    const caps = createHoleCaps(triangleMesh(weldedMesh.positions, triangles));
    const triangleSoup = new FloatList();
    triangleSoup.append(gather(weldedMesh.positions, 3, triangles));
    if (capHoles) triangleSoup.append(caps);
    this.isClosed = capHoles || caps.length === 0;
    this.bvh = buildBvh(triangleSoup.toArray());
    this.computeWindingNumber = createWindingNumberQuery(this.bvh);
    this.query = new ClosestPointQuery(this.bvh);
    this.lastClosestPoint = this.query.closestPoint;
  }

  contains(x: number, y: number, z: number): boolean {
    return this.query.isInBounds(x, y, z) && Math.abs(this.computeWindingNumber(x, y, z)) > 0.5;
  }

  /** The distance to the surface, clamped to `maxDistance`. A small `maxDistance` is much faster. */
  computeDistance(x: number, y: number, z: number, maxDistance = Infinity): number {
    return this.query.computeDistance(x, y, z, maxDistance);
  }

  /** A fast lower bound on the distance to the surface, or 0 if that bound is at most `minDistance`. */
  computeLowerBound(x: number, y: number, z: number, minDistance: number): number {
    return this.query.computeLowerBound(x, y, z, minDistance);
  }

  /** Like `computeDistance`, but negative inside. */
  computeSignedDistance(x: number, y: number, z: number, maxDistance = Infinity): number {
    const { lastQuery } = this;
    const distance = this.computeDistance(x, y, z, maxDistance);
    const displacementSquared = (x - lastQuery[0]) ** 2 + (y - lastQuery[1]) ** 2 + (z - lastQuery[2]) ** 2;
    const isOnSameSide = lastQuery[3] !== 0 && displacementSquared < 0.99 * (Math.abs(lastQuery[3]) + distance) ** 2;
    const isInside = this.isClosed && isOnSameSide ? lastQuery[3] < 0 : this.contains(x, y, z);
    lastQuery[0] = x;
    lastQuery[1] = y;
    lastQuery[2] = z;
    lastQuery[3] = distance < 1e-6 * (this.bounds.max[0] - this.bounds.min[0]) ? 0 : isInside ? -distance : distance;
    return isInside ? -distance : distance;
  }

  findClosestPoint([x, y, z]: Vec3): Vec3 {
    this.computeDistance(x, y, z);
    return vec3.fromArray(this.lastClosestPoint, 0);
  }
}
