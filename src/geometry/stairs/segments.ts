import { clamp } from '../../math/scalar.ts';
import type { Vec2 } from '../../math/vec2.ts';
import * as vec2 from '../../math/vec2.ts';
import type { Ring } from '../polygon/outline.ts';
import { getRingEdges } from '../polygon/ring-pairs.ts';

/** The unit normal on the left of the segment from `a` to `b`. It points into an anticlockwise ring. */
export function computeLeftNormal(a: Vec2, b: Vec2): Vec2 {
  const length = vec2.distance(a, b) || 1;
  return [(a[1] - b[1]) / length, (b[0] - a[0]) / length];
}

/** The parameter in [0, 1] of the closest point to `point` on the segment from `a` to `b`. */
export function projectOntoSegment(point: Vec2, a: Vec2, b: Vec2): number {
  return clamp(
    ((point[0] - a[0]) * (b[0] - a[0]) + (point[1] - a[1]) * (b[1] - a[1])) / (vec2.distance(a, b) ** 2 || 1),
  );
}

export function computeDistanceToRing(point: Vec2, ring: Ring): number {
  return Math.min(
    ...getRingEdges(ring).map(([a, b]) => vec2.distance(point, vec2.lerp(a, b, projectOntoSegment(point, a, b)))),
  );
}
