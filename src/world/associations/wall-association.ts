import { getCenter, getDiagonal } from '../../math/aabb.ts';
import { rotateVector } from '../../math/quaternion.ts';
import type { Placement } from '../../math/rigid-transform.ts';
import { localFromWorld, worldFromLocal } from '../../math/rigid-transform.ts';
import { RADIANS_PER_DEGREE } from '../../math/scalar.ts';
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
import type { Ray } from './scene-query.ts';
import { CLEARANCE, findWall } from './supports.ts';

const UP: Vec3 = [0, 1, 0];
/** A surface is a wall if the absolute y component of its normal is below this. */
const MAX_WALL_NORMAL_Y = 0.1;

/** The on-wall association: the object moves from wall to wall and stays upright, with wall behind all its corners. */
export class WallAssociation implements Association {
  private readonly grab: Grab;
  private readonly proxy: CollisionProxy;
  /** In placement space: the wall point behind its centre, and the wall's normal. */
  private readonly anchor: Vec3;
  private readonly wallNormal: Vec3;
  private readonly radius: number;
  /** From the picked point to the anchor, at the time of the grab. */
  private readonly offset: Vec3;

  constructor(grab: Grab) {
    const { query, ownInstances, carriedInstances, start, ignores, point } = grab;
    const bounds = query.computeBounds(ownInstances);
    const wall = findWall(query, ownInstances, start.rotation);
    const normal = wall?.normal ?? rotateVector(start.rotation, [0, 0, 1]);
    this.grab = grab;
    this.proxy = new CollisionProxy(query, carriedInstances, start, ignores, (corner) =>
      vec3.add(corner, vec3.scale(normal, 0.003)),
    );
    const center = getCenter(bounds);
    const depths = this.proxy.corners.map((corner) =>
      vec3.dot(vec3.subtract(worldFromLocal(start, corner), center), normal),
    );
    const anchor = wall?.point ?? vec3.add(center, vec3.scale(normal, Math.min(...depths) - 0.008));
    this.anchor = localFromWorld(start, anchor);
    this.wallNormal = localFromWorld({ ...start, position: [0, 0, 0] }, normal);
    this.radius = getDiagonal(bounds) / 2;
    this.offset = vec3.subtract(this.anchor, localFromWorld(start, point));
  }

  follow(current: Placement, ray: Ray): SupportedPlacement | undefined {
    const { query } = this.grab;
    const anchor = worldFromLocal(current, this.anchor);
    const wallNormal = rotateVector(current.rotation, this.wallNormal);
    const hit = query.raycast(ray, (instance) => query.getOwner(instance) >= 0);
    const isCurrentWall =
      hit &&
      vec3.dot(hit.normal, wallNormal) > 0.999 &&
      Math.abs(vec3.dot(vec3.subtract(hit.point, anchor), wallNormal)) < CLEARANCE;
    if (hit && !isCurrentWall && Math.abs(hit.normal[1]) < MAX_WALL_NORMAL_Y) {
      const angle =
        Math.atan2(vec3.cross(wallNormal, hit.normal)[1], vec3.dot(wallNormal, hit.normal)) / RADIANS_PER_DEGREE;
      const rotated = movedBy(current, {
        move: vec3.subtract(hit.point, anchor),
        turn: { axis: UP, angle, pivot: anchor },
      });
      const underPointer = translatePlacement(rotated, this.getTangentOffset(rotated));
      for (const offset of generateOffsets(vec3.normalize(vec3.cross(UP, hit.normal)), UP, 1.5 * this.radius)) {
        const candidate = this.tryPlacement(translatePlacement(underPointer, offset));
        if (candidate) return candidate;
      }
    }
    const distance = intersectRayPlane(
      ray,
      vec3.subtract(anchor, vec3.scale(wallNormal, vec3.dot(this.offset, this.wallNormal))),
      wallNormal,
    );
    if (distance === Infinity) return undefined;
    const move = vec3.subtract(
      vec3.add(getRayPoint(ray, distance), rotateVector(current.rotation, this.offset)),
      anchor,
    );
    const isUnoccluded = !hit || hit.distance > distance - CLEARANCE;
    const fullMove = isUnoccluded ? this.tryPlacement(translatePlacement(current, move)) : undefined;
    if (fullMove) return fullMove;
    const horizontal = this.slide(current, [move[0], 0, move[2]]);
    return this.slide(horizontal ?? current, [0, move[1], 0]) ?? horizontal;
  }

  private getTangentOffset({ rotation }: Placement): Vec3 {
    return rotateVector(
      rotation,
      vec3.subtract(this.offset, vec3.scale(this.wallNormal, vec3.dot(this.offset, this.wallNormal))),
    );
  }

  /** Returns the placement with its supporting wall, if the object fits there. */
  private tryPlacement(current: Placement): SupportedPlacement | undefined {
    const { query, ignores } = this.grab;
    const anchor = worldFromLocal(current, this.anchor);
    const wallNormal = rotateVector(current.rotation, this.wallNormal);
    const findWall = (point: Vec3): number => {
      const origin = vec3.add(
        point,
        vec3.scale(wallNormal, CLEARANCE - vec3.dot(vec3.subtract(point, anchor), wallNormal)),
      );
      const hit = query.raycast({ origin, direction: vec3.scale(wallNormal, -1) }, ignores);
      return hit && hit.distance < 2 * CLEARANCE ? hit.instance : -1;
    };
    const support = findWall(anchor);
    const isBacked =
      support >= 0 && this.proxy.corners.every((corner) => findWall(worldFromLocal(current, corner)) >= 0);
    return isBacked && this.proxy.isCollisionFree(current) ? { ...current, support } : undefined;
  }

  /** Applies as much of a move along the wall as fits, in steps too short to cross a partition. */
  private slide(from: Placement, move: Vec3): SupportedPlacement | undefined {
    const direction = vec3.normalize(move);
    const length = Math.hypot(...move);
    let travelled = 0;
    let step = Math.min(length, this.radius / 2);
    let best: SupportedPlacement | undefined;
    for (let attempt = 0; attempt < 200 && step > 0.001; attempt++) {
      const candidate = this.tryPlacement(translatePlacement(from, vec3.scale(direction, travelled + step)));
      if (candidate) {
        best = candidate;
        travelled += step;
      }
      step = Math.min(length - travelled, candidate ? step : step / 2);
    }
    return best;
  }
}
