import { createOverlapTest } from '../../geometry/spatial/bvh-overlap.ts';
import { type Bounds, getCenter, isEmptyBounds } from '../../math/aabb.ts';
import { type Quat, rotateVector } from '../../math/quaternion.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { pathOf } from '../../scene/graph/paths.ts';
import type { UserPlacement } from '../placements.ts';
import { DOWN, type SceneHit, type SceneQuery } from './scene-query.ts';

/** An object rests on a surface within this many metres of its bottom, and slides over anything lower. */
export const CLEARANCE = 0.02;
/** It hangs on a wall within this distance behind it. */
const MAX_WALL_DISTANCE = 0.1;

const AXES: readonly Vec3[] = [
  [0, 0, -1],
  [0, 0, 1],
  [-1, 0, 0],
  [1, 0, 0],
  [0, -1, 0],
  [0, 1, 0],
];

/** The centre of an AABB's bottom face. */
export function getBottomCenter(bounds: Bounds): Vec3 {
  const [x, , z] = getCenter(bounds);
  return [x, bounds.min[1], z];
}

/** The surface that some instances stand on. */
export function findFloor(query: SceneQuery, instances: readonly number[]): SceneHit | undefined {
  const bounds = query.computeBounds(instances);
  const ownInstances = new Set(instances);
  if (isEmptyBounds(bounds)) return undefined;
  const hit = query.raycast(
    { origin: vec3.add(getBottomCenter(bounds), [0, CLEARANCE, 0]), direction: DOWN },
    (instance) => ownInstances.has(instance),
  );
  return hit && hit.distance <= 2 * CLEARANCE ? hit : undefined;
}

/** The wall that some instances hang on: the nearest surface along one of the horizontal axes of `rotation`. */
export function findWall(query: SceneQuery, instances: readonly number[], rotation: Quat): SceneHit | undefined {
  const bounds = query.computeBounds(instances);
  const ownInstances = new Set(instances);
  if (isEmptyBounds(bounds)) return undefined;
  const hits = AXES.flatMap((axis) => {
    const direction = rotateVector(rotation, axis);
    if (Math.abs(direction[1]) > 0.3) return [];
    // The ray starts slightly in front, because a poster may be coplanar with its wall.
    const origin = vec3.add(getCenter(bounds), vec3.scale(direction, -CLEARANCE));
    const hit = query.raycast({ origin, direction }, (instance) => ownInstances.has(instance));
    const depth = direction.reduce(
      (sum, component, k) => sum + (Math.abs(component) * (bounds.max[k] - bounds.min[k])) / 2,
      0,
    );
    return hit && hit.distance >= CLEARANCE - 1e-4 && hit.distance <= depth + MAX_WALL_DISTANCE ? [hit] : [];
  });
  return hits.sort((a, b) => a.distance - b.distance)[0];
}

/**
 * A movable node and everything that it supports, transitively. `attachments` are the new placements that parent those
 * to it.
 */
export function findSupportedObjects(
  query: SceneQuery,
  node: number,
): { nodes: Set<number>; attachments: Record<string, UserPlacement> } {
  const { clip, instancesByOwner, owners } = query;
  const { layout, placements, roles } = clip;
  const carriers = new Map(
    Object.entries(placements).map(([path, { on }]) => [clip.nodeAt(path), clip.nodeAt(on ?? '')]),
  );
  const boxes = new Map(Array.from(instancesByOwner, ([owner, instances]) => [owner, query.computeBounds(instances)]));
  const nodes = new Set([node]);
  const attachments = {} as Record<string, UserPlacement>;
  for (const base of nodes) {
    const { min, max } = query.computeBounds(instancesByOwner.get(base) ?? []);
    const isNear = createOverlapTest([...min, ...max], 0, MAX_WALL_DISTANCE);
    for (const [other, box] of boxes) {
      if (nodes.has(other)) continue;
      if (owners[carriers.get(other) ?? layout.parents[other]] === base) nodes.add(other);
      else if (isNear([...box.min, ...box.max], 0)) {
        const instances = instancesByOwner.get(other) as number[];
        const placement = clip.placementOf(other);
        const support =
          roles.get(other)?.rests === 'wall'
            ? findWall(query, instances, placement.rotation)
            : findFloor(query, instances);
        if (!support || query.getOwner(support.instance) !== base) continue;
        nodes.add(other);
        attachments[pathOf(layout, other)] = query.toUserPlacement(placement, support.instance);
      }
    }
  }
  return { nodes, attachments };
}
