import type { Placement } from '../../math/rigid-transform.ts';
import { getUnitCirclePoint } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import type { InstanceFilter, Ray, SceneQuery } from './scene-query.ts';

/** An object's resting placement, and the instance that supports it, or -1. */
export interface SupportedPlacement extends Placement {
  readonly support: number;
}

/** An object that the user has grabbed. */
export interface Grab {
  readonly query: SceneQuery;
  readonly start: Placement;
  /** Its own instances, and those including everything that it supports. */
  readonly ownInstances: readonly number[];
  readonly carriedInstances: readonly number[];
  /** Excludes the carried instances from queries. */
  readonly ignores: InstanceFilter;
  /** The picked point, and the picking ray. */
  readonly point: Vec3;
  readonly ray: Ray;
}

/**
 * An object association (Bukowski and Séquin, "Object Associations", 1995): it relocates an object to where a ray
 * points.
 */
export interface Association {
  /** Returns undefined if the object cannot move. */
  follow(current: Placement, ray: Ray): SupportedPlacement | undefined;
  /** Rotates the object about the vertical axis. */
  rotate?(current: Placement, degrees: number): SupportedPlacement | undefined;
}

/** The ray parameter of the intersection with a plane, or Infinity. */
export function intersectRayPlane({ origin, direction }: Ray, point: Vec3, normal: Vec3): number {
  const distance = vec3.dot(vec3.subtract(point, origin), normal) / vec3.dot(direction, normal);
  return distance > 0 ? distance : Infinity;
}

export function getRayPoint({ origin, direction }: Ray, distance: number): Vec3 {
  return vec3.add(origin, vec3.scale(direction, distance));
}

/** A zero offset, and then increasing ones in the plane of two axes, to search for a collision-free position. */
export function* generateOffsets(uAxis: Vec3, vAxis: Vec3, radius: number): Generator<Vec3> {
  yield [0, 0, 0];
  for (const fraction of [0.1, 0.25, 0.5, 0.75, 1.1]) {
    for (const degrees of [0, 90, 180, 270, 45, 135, 225, 315]) {
      const [cosine, sine] = getUnitCirclePoint(degrees);
      yield vec3.scale(vec3.add(vec3.scale(uAxis, cosine), vec3.scale(vAxis, sine)), fraction * radius);
    }
  }
}
