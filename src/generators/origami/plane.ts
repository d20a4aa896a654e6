import { computeSignedArea, type Ring } from '../../geometry/polygon/outline.ts';
import { getRingEdges } from '../../geometry/polygon/ring-pairs.ts';
import type { Vec2 } from '../../math/vec2.ts';
import * as vec2 from '../../math/vec2.ts';

// Points, lines and convex rings in the plane of a sheet of about unit size.

/** Points closer than this are coincident. */
export const EPSILON = 1e-7;

/** A directed line. `direction` has unit length. */
export interface Line {
  readonly origin: Vec2;
  readonly direction: Vec2;
}

export const getLeftNormal = ([x, y]: Vec2): Vec2 => [-y, x];

export function createLine(a: Vec2, b: Vec2): Line {
  return { origin: a, direction: vec2.addScaled([0, 0], vec2.subtract(b, a), 1 / vec2.distance(a, b)) };
}

/** The signed distance from a line to a point, positive on the left. */
export function getSignedDistance({ origin, direction }: Line, [x, y]: Vec2): number {
  return direction[0] * (y - origin[1]) - direction[1] * (x - origin[0]);
}

export function isOnLine(line: Line, ...points: readonly Vec2[]): boolean {
  return points.every((point) => Math.abs(getSignedDistance(line, point)) < EPSILON);
}

export function reverseLine({ origin, direction }: Line): Line {
  return { origin, direction: [-direction[0], -direction[1]] };
}

/** The same line, directed so that `point` is on its left. */
export function orientLine(line: Line, point: Vec2): Line {
  return getSignedDistance(line, point) < 0 ? reverseLine(line) : line;
}

export function intersectLines(a: Line, b: Line): Vec2 | undefined {
  const sine = vec2.cross(a.direction, b.direction);
  return Math.abs(sine) < EPSILON
    ? undefined
    : vec2.addScaled(a.origin, a.direction, vec2.cross(vec2.subtract(b.origin, a.origin), b.direction) / sine);
}

/** Clips a convex ring to the left half-plane of `line`. Undefined if no area remains. */
export function clipRing(ring: Ring, line: Line, tolerance = EPSILON): Ring | undefined {
  const distances = ring.map((point) => getSignedDistance(line, point));
  if (distances.every((distance) => distance < tolerance)) return undefined;
  if (distances.every((distance) => distance > -tolerance)) return ring;
  return ring.flatMap((point, i) => {
    const next = (i + 1) % ring.length;
    const crosses =
      Math.min(distances[i], distances[next]) <= -tolerance && Math.max(distances[i], distances[next]) >= tolerance;
    const crossing = crosses ? [vec2.lerp(point, ring[next], distances[i] / (distances[i] - distances[next]))] : [];
    return distances[i] > -tolerance ? [point, ...crossing] : crossing;
  });
}

/** Whether a point is inside a convex ring or on its boundary. */
export function containsPoint(ring: Ring, point: Vec2, tolerance = 10 * EPSILON): boolean {
  const orientation = Math.sign(computeSignedArea(ring));
  return getRingEdges(ring).every(([a, b]) => orientation * getSignedDistance(createLine(a, b), point) > -tolerance);
}

function hasSeparatingEdge(ring: Ring, other: Ring, tolerance: number): boolean {
  const orientation = Math.sign(computeSignedArea(ring));
  return ring.some((point, i) => {
    const edge = createLine(point, ring[(i + 1) % ring.length]);
    return other.every((vertex) => orientation * getSignedDistance(edge, vertex) < tolerance);
  });
}

/** Whether the interiors of two convex rings intersect, by the separating axis test. */
export function hasOverlap(a: Ring, b: Ring, tolerance = EPSILON): boolean {
  return !hasSeparatingEdge(a, b, tolerance) && !hasSeparatingEdge(b, a, tolerance);
}
