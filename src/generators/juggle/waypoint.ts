import { EASES } from '../../math/easing.ts';
import { clamp } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';

/** A position and a velocity at a given time. */
export interface Waypoint {
  readonly time: number;
  readonly position: Vec3;
  readonly velocity: Vec3;
}

/**
 * Interpolates between two waypoints, matching the velocity at each. The overshoot saturates at `maxOvershoot` for any
 * speed, so a fast catch stays within the arm's range.
 */
export function interpolateWaypoints(from: Waypoint, to: Waypoint, maxOvershoot: number, t: number): Vec3 {
  const weight = EASES.smooth(clamp((t - from.time) / (to.time - from.time)));
  return vec3.lerp(extrapolateWaypoint(from, maxOvershoot, t), extrapolateWaypoint(to, maxOvershoot, t), weight);
}

function extrapolateWaypoint({ time, position: p, velocity: v }: Waypoint, maxOvershoot: number, t: number): Vec3 {
  const speed = vec3.length(v);
  const effectiveSeconds = speed === 0 ? 0 : (maxOvershoot / speed) * Math.tanh(((t - time) * speed) / maxOvershoot);
  return [p[0] + effectiveSeconds * v[0], p[1] + effectiveSeconds * v[1], p[2] + effectiveSeconds * v[2]];
}
