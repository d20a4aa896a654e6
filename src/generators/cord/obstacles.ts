import { formatValue, InputError } from '../../base/errors.ts';
import { mergeMeshes } from '../../geometry/mesh/merge.ts';
import { faceCountOf, type Mesh } from '../../geometry/mesh/mesh.ts';
import { MeshDistance } from '../../geometry/spatial/mesh-distance.ts';
import { roundToSignificant } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import type { Part } from '../../scene/runtime/snapshot.ts';
import { computeBoundingSpheres, SegmentQuery } from './segment-query.ts';

/** A point that is pushed out of an obstacle ends up this fraction of the radius beyond the required clearance. */
export const CONTACT_MARGIN = 0.004;
const MAX_PUSH_ITERATIONS = 12;

/** The solids that cords wrap around, with their BVH. Build it once for any number of cords. */
export class Obstacles {
  private readonly parts: readonly Part[];
  private readonly meshDistance: MeshDistance;
  private readonly boundingSpheres: Float64Array;
  /** xyz of the last query point, and a lower bound on its signed distance. */
  private readonly lastQuery = new Float64Array(4);

  constructor(solids: Mesh | readonly Part[]) {
    this.parts = Array.isArray(solids) ? solids : [{ name: '', mesh: solids as Mesh }];
    this.meshDistance = new MeshDistance(mergeMeshes(this.parts.map(({ mesh }) => mesh)));
    this.boundingSpheres = computeBoundingSpheres(this.meshDistance.bvh);
  }

  /** The signed distance of `point` from the obstacles, clamped to `maxDistance`. It is negative inside. */
  clearance(point: Vec3, maxDistance: number): number {
    const { lastQuery, meshDistance } = this;
    const x = point[0];
    const y = point[1];
    const z = point[2];
    const cachedBound =
      lastQuery[3] - Math.sqrt((x - lastQuery[0]) ** 2 + (y - lastQuery[1]) ** 2 + (z - lastQuery[2]) ** 2);
    if (cachedBound > maxDistance) return maxDistance;
    const lowerBound = meshDistance.computeLowerBound(x, y, z, maxDistance);
    const isOutside = (): boolean =>
      (meshDistance.isClosed && lastQuery[3] > 0 && cachedBound + lowerBound > 0) || !meshDistance.contains(x, y, z);
    const distance =
      lowerBound > maxDistance && isOutside()
        ? lowerBound
        : meshDistance.computeSignedDistance(x, y, z, 2 * maxDistance);
    lastQuery[0] = x;
    lastQuery[1] = y;
    lastQuery[2] = z;
    lastQuery[3] = distance;
    return distance === -2 * maxDistance ? -meshDistance.computeDistance(x, y, z) : Math.min(distance, maxDistance);
  }

  /** The outward unit direction from the closest surface point. */
  outward(point: Vec3): Vec3 {
    const sign = this.meshDistance.computeSignedDistance(...point) < 0 ? -1 : 1;
    return vec3.normalize(
      vec3.scale(vec3.subtract(point, vec3.fromArray(this.meshDistance.lastClosestPoint, 0)), sign),
    );
  }

  /** Pushes `point` out to a clearance of `radius`. In a gap that is too narrow, the clearance may stay smaller. */
  pushedOut(point: Vec3, radius: number): Vec3 {
    let position = point;
    for (let iteration = 0; iteration < MAX_PUSH_ITERATIONS; iteration++) {
      const clearance = this.clearance(position, radius);
      if (clearance >= radius) break;
      position = vec3.add(
        position,
        vec3.scale(this.outward(position), radius * (1 + CONTACT_MARGIN * 2 ** iteration) - clearance),
      );
    }
    return position;
  }

  /** Throws if `point` is inside an obstacle. `description` names the point in the error. */
  refuseInside(point: Vec3, description: string): void {
    if (!this.meshDistance.contains(...point) || this.meshDistance.computeDistance(...point) < 1e-6) return;
    const name = this.parts.find(
      ({ mesh }) => faceCountOf(mesh) > 0 && new MeshDistance(mesh).contains(...point),
    )?.name;
    throw new InputError(
      `${description}, ${formatValue(point.map((value) => roundToSignificant(value, 4)))}, is inside ${name ? `the obstacle ${formatValue(name)}` : 'an obstacle'}`,
      {
        at: { item: 'parameter guide' },
        hint: 'Move that end out of the obstacle.',
      },
    );
  }

  /** Creates the segment query of one cord, whose centre line keeps a clearance of `radius`. */
  sightFor(radius: number): SegmentQuery {
    return new SegmentQuery(this.meshDistance.bvh, this.boundingSpheres, this.meshDistance.isClosed, radius);
  }
}
