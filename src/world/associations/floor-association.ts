import { getDiagonal } from '../../math/aabb.ts';
import type { Placement } from '../../math/rigid-transform.ts';
import { localFromWorld, worldFromLocal } from '../../math/rigid-transform.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { movedBy } from '../physics/motion.ts';
import {
  type Association,
  type Grab,
  generateOffsets,
  getRayPoint,
  intersectRayPlane,
  type SupportedPlacement,
} from './association.ts';
import { CollisionProxy, translatePlacement } from './collision-proxy.ts';
import { DOWN, type Ray } from './scene-query.ts';
import { CLEARANCE, getBottomCenter } from './supports.ts';

const UP: Vec3 = [0, 1, 0];
/** A slide samples the floor again after this many metres. */
const SLIDE_STEP = 0.25;
const MAX_SLIDE_STEPS = 200;
/** A ray whose direction descends by less than this intersects a horizontal plane unreliably. */
const MIN_RAY_DESCENT = 0.25;
/** An object that falls off an edge lands within this distance of it, or else under the pointer. */
const MAX_FALL_OFFSET = 0.6;

/**
 * The pseudo-gravity association for upright objects. Furniture slides over the floor; with `climbs`, an object also
 * moves onto higher surfaces.
 */
export class FloorAssociation implements Association {
  private readonly grab: Grab;
  private readonly climbs: boolean;
  private readonly proxy: CollisionProxy;
  /** The centre of its bottom face, in placement space. */
  private readonly base: Vec3;
  private readonly radius: number;
  /** Maps the pointer's ray to one through the base. */
  private readonly toBaseRay: (ray: Ray) => Ray;
  /** The instance that occluded the base at the grab, while it still does. The object does not climb onto it. */
  private occluder: number | undefined;

  constructor(grab: Grab, climbs: boolean) {
    const { query, ownInstances, carriedInstances, start, ignores, point, ray } = grab;
    const bounds = query.computeBounds(ownInstances);
    const base = getBottomCenter(bounds);
    this.grab = grab;
    this.climbs = climbs;
    this.base = localFromWorld(start, base);
    this.radius = Math.hypot(bounds.max[0] - base[0], bounds.max[2] - base[2]);
    this.proxy = new CollisionProxy(query, carriedInstances, start, ignores, ([x, y, z]) => [
      x,
      Math.max(y, base[1] + CLEARANCE),
      z,
    ]);
    const tilt = vec3.subtract(vec3.normalize(vec3.subtract(base, ray.origin)), ray.direction);
    this.toBaseRay =
      ray.direction[1] > -MIN_RAY_DESCENT && tilt[1] < 0
        ? ({ origin, direction }): Ray => ({ origin, direction: vec3.normalize(vec3.add(direction, tilt)) })
        : ({ origin, direction }): Ray => ({ origin: vec3.add(origin, vec3.subtract(base, point)), direction });
    const firstHit = query.raycast(this.toBaseRay(ray), ignores);
    if (firstHit && firstHit.distance < vec3.distance(this.toBaseRay(ray).origin, base) - CLEARANCE)
      this.occluder = firstHit.instance;
  }

  follow(current: Placement, pointer: Ray): SupportedPlacement | undefined {
    const { query, ignores } = this.grab;
    const ray = this.toBaseRay(pointer);
    const base = worldFromLocal(current, this.base);
    const distance = intersectRayPlane(ray, base, UP);
    const planePoint = distance < Infinity ? getRayPoint(ray, distance) : undefined;
    if (!this.climbs) return planePoint && this.slide(current, planePoint);
    const hit = query.raycast(ray, ignores);
    if (hit?.instance !== this.occluder) this.occluder = undefined;
    const surfacePoint =
      hit && this.occluder === undefined ? vec3.add(hit.point, vec3.scale(hit.normal, 0.001)) : undefined;
    const isOccluded = hit !== undefined && hit.distance < distance - CLEARANCE;
    if (!planePoint) return surfacePoint && this.dropNearby(current, surfacePoint);
    if (isOccluded) {
      const isHigher = surfacePoint && this.findSupport(surfacePoint).height > base[1] + 0.002;
      return (isHigher && this.dropNearby(current, surfacePoint)) || this.slide(current, planePoint);
    }
    const falls = this.findSupport(planePoint).height < base[1] - CLEARANCE;
    if (falls)
      return this.dropNearby(
        current,
        surfacePoint && vec3.distance(base, planePoint) > MAX_FALL_OFFSET ? surfacePoint : planePoint,
      );
    const candidate = this.drop(current, planePoint);
    return this.proxy.isCollisionFree(candidate) && vec3.distance(base, planePoint) < this.maxMoveDistance
      ? candidate
      : this.slide(current, planePoint);
  }

  rotate(current: Placement, angle: number): SupportedPlacement | undefined {
    const pivot = worldFromLocal(current, this.base);
    return this.dropNearby(movedBy(current, { turn: { axis: UP, angle, pivot } }), pivot);
  }

  /** The maximum distance of one move, which matters for rays near the horizon. */
  private get maxMoveDistance(): number {
    return Math.min(SLIDE_STEP * MAX_SLIDE_STEPS, 2 * getDiagonal(this.grab.query.bounds));
  }

  private findSupport(point: Vec3): { height: number; support: number } {
    const { query, ignores } = this.grab;
    const hit = query.raycast({ origin: vec3.add(point, [0, CLEARANCE, 0]), direction: DOWN }, ignores);
    return { height: hit?.point[1] ?? Math.min(point[1], query.bounds.min[1]), support: hit?.instance ?? -1 };
  }

  /** Pseudo-gravity: places the object's base on the surface directly below a point. */
  private drop(current: Placement, point: Vec3): SupportedPlacement {
    const { height, support } = this.findSupport(point);
    return {
      ...translatePlacement(current, vec3.subtract([point[0], height, point[2]], worldFromLocal(current, this.base))),
      support,
    };
  }

  /** Like `drop`, but at the nearest collision-free position on that level. */
  private dropNearby(current: Placement, point: Vec3): SupportedPlacement | undefined {
    const { query, ignores } = this.grab;
    const origin: Vec3 = [point[0], this.findSupport(point).height + CLEARANCE, point[2]];
    for (const offset of generateOffsets([1, 0, 0], [0, 0, 1], this.radius + CLEARANCE)) {
      const wall =
        vec3.length(offset) > 0 ? query.raycast({ origin, direction: vec3.normalize(offset) }, ignores) : undefined;
      if (wall && wall.distance < vec3.length(offset)) continue;
      const candidate = this.drop(current, vec3.add(origin, vec3.add(offset, [0, -CLEARANCE, 0])));
      if (worldFromLocal(candidate, this.base)[1] > origin[1] - 2 * CLEARANCE && this.proxy.isCollisionFree(candidate))
        return candidate;
    }
    return undefined;
  }

  private slide(from: Placement, target: Vec3): SupportedPlacement | undefined {
    let current: SupportedPlacement | undefined;
    for (let travelled = 0; travelled < this.maxMoveDistance; travelled += SLIDE_STEP) {
      const before: Placement = current ?? from;
      const base = worldFromLocal(before, this.base);
      const remaining: Vec3 = [target[0] - base[0], 0, target[2] - base[2]];
      const slid = this.proxy.slide(before, remaining, SLIDE_STEP);
      const reached = worldFromLocal(slid, this.base);
      const falls = this.findSupport(reached).height < base[1] - CLEARANCE;
      const next = falls ? this.dropNearby(slid, reached) : this.drop(slid, reached);
      if (!next) break;
      current = next;
      if (vec3.distance(base, reached) < 0.002) break;
    }
    return current;
  }
}
