import { orient2d } from 'robust-predicates';
import { checkCount, checkPositive } from '../../base/checks.ts';
import { formatValue, InputError } from '../../base/errors.ts';
import { getUnitCirclePoint } from '../../math/scalar.ts';
import type { Vec2 } from '../../math/vec2.ts';

/** A closed polygon in the plane. The last point joins the first. */
export type Ring = readonly Vec2[];

/** One ring, or several. A ring inside another is a hole, and a ring inside a hole is an island. */
export type Outline = Ring | readonly Ring[];

/** An outer ring, anticlockwise, followed by its holes, clockwise. */
export type Region = readonly Ring[];

function createPolarRing(
  count: number,
  getRadius: (i: number) => number,
  center: Vec2 = [0, 0],
  firstDegrees = 0,
): Ring {
  return Array.from({ length: count }, (_, i) => {
    const [cosine, sine] = getUnitCirclePoint(firstDegrees + (360 * i) / count);
    return [center[0] + getRadius(i) * cosine, center[1] + getRadius(i) * sine];
  });
}

/** A regular polygon that approximates a circle, anticlockwise. */
export function circle(radius = 0.5, { segments = 48, center = [0, 0] as Vec2 } = {}): Ring {
  checkPositive(radius, "a circle's radius");
  checkCount(segments, 3, "a circle's segment count");
  return createPolarRing(segments, () => radius, center);
}

/** A rectangle centred on the origin, anticlockwise. */
export function rectangle(width = 1, height = width): Ring {
  const x = width / 2;
  const y = height / 2;
  return [
    [x, -y],
    [x, y],
    [-x, y],
    [-x, -y],
  ];
}

/** A star polygon with a tip at the top. */
export function star(tips = 5, radius = 0.5, innerRadius = 0.45 * radius): Ring {
  checkCount(tips, 2, "a star's tip count");
  return createPolarRing(2 * tips, (i) => (i % 2 ? innerRadius : radius), [0, 0], 90);
}

/** Positive for an anticlockwise ring. */
export function computeSignedArea(ring: Ring): number {
  const [x0, y0] = ring[0] ?? [0, 0];
  let doubledArea = 0;
  for (let i = 2; i < ring.length; i++) {
    doubledArea += (ring[i - 1][0] - x0) * (ring[i][1] - y0) - (ring[i - 1][1] - y0) * (ring[i][0] - x0);
  }
  return doubledArea / 2;
}

export function isPointInRing(ring: Ring, [x, y]: Vec2): boolean {
  let isInside = false;
  for (let i = 0, j = ring.length - 1; i < ring.length; j = i++) {
    const a = ring[j];
    const b = ring[i];
    if (a[1] > y !== b[1] > y && orient2d(a[0], a[1], b[0], b[1], x, y) < 0 === b[1] > a[1]) isInside = !isInside;
  }
  return isInside;
}

/** A point near an intersection of two edges of `rings`, or undefined. Edges that only touch do not count. */
export function findEdgeIntersection(rings: readonly Ring[]): Vec2 | undefined {
  const edges = rings
    .flatMap((ring) => ring.map((point, i) => [point, ring[(i + 1) % ring.length]].sort((a, b) => a[0] - b[0])))
    .sort((a, b) => a[0][0] - b[0][0]);
  const isStraddling = ([a, b]: Vec2[], [c, d]: Vec2[]): boolean =>
    Math.sign(orient2d(a[0], a[1], b[0], b[1], c[0], c[1])) * Math.sign(orient2d(a[0], a[1], b[0], b[1], d[0], d[1])) <
    0;
  for (let i = 0; i < edges.length; i++) {
    for (let j = i + 1; j < edges.length && edges[j][0][0] <= edges[i][1][0]; j++) {
      if (isStraddling(edges[i], edges[j]) && isStraddling(edges[j], edges[i])) return edges[j][0];
    }
  }
  return undefined;
}

export function toRings(outline: Outline): readonly Ring[] {
  return typeof outline[0]?.[0] === 'number' ? [outline as Ring] : (outline as readonly Ring[]);
}

function validateRing(ring: Ring, index: number): Ring {
  const location = { item: `ring ${index}` };
  const invalidPoint = ring.find((point) => !(Number.isFinite(point[0]) && Number.isFinite(point[1])));
  if (invalidPoint)
    throw new InputError(`${formatValue(invalidPoint)} is not a point`, { at: location, hint: 'Give [x, y].' });
  const distinct = ring.filter(
    ([x, y], i) => x !== ring[(i + 1) % ring.length][0] || y !== ring[(i + 1) % ring.length][1],
  );
  if (distinct.length < 3)
    throw new InputError(`the ring has ${distinct.length} distinct points`, {
      at: location,
      hint: 'Give at least 3 distinct points.',
    });
  return distinct;
}

/** Nests and orients rings of any order and winding into regions. Throws if edges intersect. */
export function buildRegions(outline: Outline): Region[] {
  const rings = toRings(outline).map(validateRing);
  const crossing = findEdgeIntersection(rings);
  if (crossing) {
    throw new InputError(`the outline crosses itself at the edge from ${formatValue(crossing)}`, {
      hint: 'Move the points so that no two edges cross.',
    });
  }
  const ringsByArea = rings
    .map((ring) => ({ ring, area: computeSignedArea(ring) }))
    .sort((a, b) => Math.abs(b.area) - Math.abs(a.area));
  if (!ringsByArea.at(-1)?.area)
    throw new InputError('the outline has a ring with no area', { hint: 'Give points that are not all collinear.' });
  const regions = new Map<Ring, Ring[]>();
  ringsByArea.forEach(({ ring, area }, i) => {
    const parent = ringsByArea.findLast((other, j) => j < i && isPointInRing(other.ring, ring[0]));
    const enclosingRegion = parent && regions.get(parent.ring);
    const oriented = area > 0 === !enclosingRegion ? ring : ring.toReversed();
    if (enclosingRegion) enclosingRegion.push(oriented);
    else regions.set(ring, [oriented]);
  });
  return [...regions.values()];
}
