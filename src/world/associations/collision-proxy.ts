import { boundsOf } from '../../geometry/mesh/measure.ts';
import { type Bounds, computePointBounds, getCorners, isEmptyBounds } from '../../math/aabb.ts';
import { transformPoint } from '../../math/affine.ts';
import type { Placement } from '../../math/rigid-transform.ts';
import { localFromWorld, worldFromLocal } from '../../math/rigid-transform.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { firstTouch, overlaps } from '../physics/proximity.ts';
import { type Solid, solidFromParts } from '../physics/solid.ts';
import type { InstanceFilter, SceneQuery } from './scene-query.ts';

/** Boxes are shrunk by this many metres, so that a desk flush with a wall does not collide with it. */
const INSET = 0.005;
/** More shapes than this are approximated by one box. */
const MAX_BOXES = 64;

function getBoxCorners(query: SceneQuery, instance: number): Vec3[] {
  const { instanceTable, frame } = query;
  const { geometry, skin } = instanceTable.getShape(instance);
  if (isEmptyBounds(query.computeBounds([instance]))) return [];
  if (skin) return getCorners(query.computeBounds([instance]));
  const { min, max } = boundsOf(frame.meshes[geometry]);
  const m = instanceTable.getWorldMatrix(frame, instance);
  for (let axis = 0; axis < 3; axis++) {
    const inset = Math.min(INSET / vec3.length(vec3.fromArray(m, axis)), (max[axis] - min[axis]) / 2);
    min[axis] += inset;
    max[axis] -= inset;
  }
  return getCorners({ min, max }).map((corner) => transformPoint(m, corner));
}

export function translatePlacement({ position, rotation }: Placement, translation: Vec3): Placement {
  return { position: vec3.add(position, translation), rotation };
}

/** The collision shape of a carried object: an oriented box per shape. */
export class CollisionProxy {
  /** The corners of its AABB in placement space. */
  readonly corners: readonly Vec3[];
  private readonly solid: Solid;
  private readonly query: SceneQuery;
  private readonly ignores: InstanceFilter;

  /** `adjust` moves each world-space corner off the object's support. */
  constructor(
    query: SceneQuery,
    instances: readonly number[],
    placement: Placement,
    ignores: InstanceFilter,
    adjust: (corner: Vec3) => Vec3,
  ) {
    let boxes = instances
      .map((instance) => getBoxCorners(query, instance).map((corner) => localFromWorld(placement, adjust(corner))))
      .filter((box) => box.length > 0);
    this.corners = getCorners(computePointBounds(boxes.flat(2)));
    if (boxes.length > MAX_BOXES) boxes = [[...this.corners]];
    const parts = boxes.map((box) => Float32Array.from(box.flat()));
    this.query = query;
    this.ignores = ignores;
    this.solid = solidFromParts(parts.length, (part) => parts[part]);
  }

  isCollisionFree(placement: Placement): boolean {
    return !overlaps(
      { ...placement, solid: this.solid },
      { solid: this.query.collectTriangles(this.computeSweptBounds(placement, 0), this.ignores) },
    );
  }

  /**
   * Collide and slide: a horizontal move of at most `maxDistance` metres that stops at the first contact and continues
   * along it.
   */
  slide(from: Placement, requested: Vec3, maxDistance: number): Placement {
    const obstacles = [
      { solid: this.query.collectTriangles(this.computeSweptBounds(from, maxDistance + 4 * INSET), this.ignores) },
    ];
    let placement = from;
    let remaining = requested;
    let budget = maxDistance;
    for (
      let iteration = 0;
      iteration < 3 && vec3.length(remaining) > 1e-6 && vec3.dot(remaining, requested) > 0;
      iteration++
    ) {
      const translation = vec3.scale(remaining, Math.min(1, budget / vec3.length(remaining)));
      const {
        position,
        share: fraction,
        hit,
      } = firstTouch({ ...placement, solid: this.solid }, { move: translation }, obstacles, { gap: 2 * INSET });
      placement = { position, rotation: placement.rotation };
      if (!hit) break;
      const contactNormal = vec3.normalize([hit.normal[0], 0, hit.normal[2]], vec3.normalize(translation));
      remaining = vec3.subtract(remaining, vec3.scale(translation, fraction));
      budget -= fraction * vec3.length(translation);
      remaining = vec3.subtract(remaining, vec3.scale(contactNormal, vec3.dot(remaining, contactNormal)));
    }
    return placement;
  }

  private computeSweptBounds(placement: Placement, margin: number): Bounds {
    const points = this.corners.flatMap((corner) => worldFromLocal(placement, corner));
    const { min, max } = computePointBounds(points);
    return computePointBounds([...vec3.subtract(min, [margin, 0, margin]), ...vec3.add(max, [margin, 0, margin])]);
  }
}
