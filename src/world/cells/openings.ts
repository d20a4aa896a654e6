import { computeBoundingRect, getRectArea, type Occluder } from './occluders.ts';

/** A convex polygon: two coordinates per vertex, anticlockwise. */
type ConvexPolygon = readonly number[];

/** The wall area in m² that merging two portals may add. */
const MAX_MERGE_AREA = 0.5;

/** Sutherland-Hodgman clipping: the part of a polygon to the left of the line from (ax, ay) to (bx, by). */
function clipToLeft(polygon: ConvexPolygon, ax: number, ay: number, bx: number, by: number): ConvexPolygon {
  const clipped: number[] = [];
  const getSide = (i: number): number => (bx - ax) * (polygon[i + 1] - ay) - (by - ay) * (polygon[i] - ax);
  for (let i = 0, j = polygon.length - 2; i < polygon.length; j = i, i += 2) {
    const from = getSide(j);
    const to = getSide(i);
    const t = from / (from - to);
    if (from * to < 0)
      clipped.push(polygon[j] + t * (polygon[i] - polygon[j]), polygon[j + 1] + t * (polygon[i + 1] - polygon[j + 1]));
    if (to >= 0) clipped.push(polygon[i], polygon[i + 1]);
  }
  return clipped;
}

/** Whether a polygon is more than a crack: twice its area over its perimeter approximates its width. */
function isWider(polygon: ConvexPolygon, width: number): boolean {
  let twiceArea = 0;
  let perimeter = 0;
  for (let i = 0, j = polygon.length - 2; i < polygon.length; j = i, i += 2) {
    twiceArea += (polygon[j] - polygon[i]) * (polygon[j + 1] + polygon[i + 1] - 2 * polygon[1]);
    perimeter += Math.hypot(polygon[i] - polygon[j], polygon[i + 1] - polygon[j + 1]);
  }
  return twiceArea > width * perimeter;
}

function rectsOverlap(a: readonly number[], b: readonly number[], margin: number): boolean {
  return a[0] < b[2] + margin && b[0] < a[2] + margin && a[1] < b[3] + margin && b[1] < a[3] + margin;
}

function rectToPolygon([u0, v0, u1, v1]: readonly number[]): ConvexPolygon {
  return [u0, v0, u1, v0, u1, v1, u0, v1];
}

/**
 * Subtracts an occluder from a polygon. It is first clipped by the occluder's rectangle, so that no diagonal cut runs
 * far.
 */
function subtractOccluder(polygon: ConvexPolygon, occluder: Occluder, tolerance: number): ConvexPolygon[] {
  const outer: ConvexPolygon[] = [];
  let inner = polygon;
  for (const c of [rectToPolygon(occluder.rect), occluder.vertices]) {
    for (let i = 0, j = c.length - 2; i < c.length; j = i, i += 2) {
      outer.push(clipToLeft(inner, c[i], c[i + 1], c[j], c[j + 1]));
      inner = clipToLeft(inner, c[j], c[j + 1], c[i], c[i + 1]);
    }
  }
  return isWider(inner, tolerance / 4) ? outer.filter((part) => isWider(part, tolerance)) : [polygon];
}

/** Whether two rectangles touch, and their bounding rectangle adds little area. */
function canMerge(a: readonly number[], b: readonly number[], tolerance: number): boolean {
  return (
    rectsOverlap(a, b, tolerance) &&
    getRectArea(computeBoundingRect([...a, ...b])) <= getRectArea(a) + getRectArea(b) + MAX_MERGE_AREA
  );
}

/**
 * The bounding rectangles of the parts of `rect` that coplanar occluders leave open. Cracks within `tolerance` count as
 * closed.
 */
export function findOpenings(
  rect: readonly number[],
  occluders: readonly Occluder[],
  tolerance: number,
): (readonly number[])[] {
  let remainders = [{ polygon: rectToPolygon(rect), rect }];
  for (const occluder of occluders.toSorted((a, b) => b.area - a.area)) {
    remainders = remainders.flatMap((remainder) =>
      rectsOverlap(remainder.rect, occluder.rect, 0)
        ? subtractOccluder(remainder.polygon, occluder, tolerance).map((polygon) => ({
            polygon,
            rect: computeBoundingRect(polygon),
          }))
        : remainder,
    );
  }
  const openings: (readonly number[])[] = [];
  for (let { rect: merged } of remainders) {
    const isMergeable = (other: readonly number[]): boolean => canMerge(other, merged, tolerance);
    for (let i = openings.findIndex(isMergeable); i >= 0; i = openings.findIndex(isMergeable))
      merged = computeBoundingRect([...merged, ...openings.splice(i, 1)[0]]);
    openings.push(merged);
  }
  return openings;
}
