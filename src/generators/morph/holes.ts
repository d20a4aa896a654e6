import { findEdgeIntersection, isPointInRing, type Region, type Ring } from '../../geometry/polygon/outline.ts';
import type { Vec2 } from '../../math/vec2.ts';
import * as vec2 from '../../math/vec2.ts';
import { computePerimeterCentroid } from './figure.ts';

/**
 * Casts a ray from the centre through each of `points`, and calls `onHit` with the parameter of each intersection with
 * `ring`.
 */
function castRays([cx, cy]: Vec2, points: Ring, ring: Ring, onHit: (rayParameter: number) => void): void {
  for (const point of points) {
    const dx = point[0] - cx;
    const dy = point[1] - cy;
    for (let i = 0, j = ring.length - 1; i < ring.length; j = i++) {
      const before = dx * (ring[j][1] - cy) - dy * (ring[j][0] - cx);
      const after = dx * (ring[i][1] - cy) - dy * (ring[i][0] - cx);
      if (before > 0 === after > 0) continue;
      const [x, y] = vec2.lerp(ring[j], ring[i], before / (before - after));
      const rayParameter = (dx * (x - cx) + dy * (y - cy)) / (dx * dx + dy * dy);
      if (rayParameter > 0) onHit(rayParameter);
    }
  }
}

/** Shrinks each hole that would cross the outline or an earlier hole about its centroid, until it fits. */
export function fitHoles([outer, ...holes]: Region): Region {
  const fittedRings = [outer];
  const isInSolid = (point: Vec2): boolean => fittedRings.every((ring, i) => isPointInRing(ring, point) === (i === 0));
  if (holes.length === 0) return fittedRings;
  const hasIntersection = findEdgeIntersection([outer, ...holes]) !== undefined;
  for (const hole of holes) {
    if (isInSolid(hole[0]) && !(hasIntersection && findEdgeIntersection([...fittedRings, hole]))) {
      fittedRings.push(hole);
      continue;
    }
    const center = computePerimeterCentroid(hole, true);
    let maxScale = isInSolid(center) ? 1 : 0;
    for (const ring of fittedRings) {
      castRays(center, hole, ring, (rayParameter) => {
        maxScale = Math.min(maxScale, rayParameter);
      });
      castRays(center, ring, hole, (rayParameter) => {
        maxScale = Math.min(maxScale, 1 / rayParameter);
      });
    }
    // The more a hole shrinks, the wider the wall that it leaves.
    fittedRings.push(hole.map((point) => vec2.lerp(center, point, maxScale * (0.5 + maxScale / 2))));
  }
  return fittedRings;
}
