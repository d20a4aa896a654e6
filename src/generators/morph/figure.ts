import { formatValue, InputError } from '../../base/errors.ts';
import { parseSubpaths, type Subpath } from '../../formats/svg/path.ts';
import {
  computeSignedArea,
  isPointInRing,
  type Outline,
  type Region,
  type Ring,
  toRings,
} from '../../geometry/polygon/outline.ts';
import { evaluateCubic } from '../../math/bezier.ts';
import type { Vec2 } from '../../math/vec2.ts';
import * as vec3 from '../../math/vec3.ts';

/** A 2D shape: filled regions, and open polylines. */
export interface Figure {
  readonly regions: readonly Region[];
  readonly lines: readonly Ring[];
}

/** SVG path data, a ring, several rings, or a figure. */
export type Shape = string | Outline | Figure;

export interface FilledElement {
  readonly rings: readonly Ring[];
  readonly fillRule: 'nonzero' | 'evenodd';
}

/** The flattening tolerance of curves, as a fraction of the length of their outline. */
const FLATNESS = 1e-4;
const MAX_OUTLINES = 1000;

export function flattenSubpath({ cubics, isClosed }: Subpath): Ring {
  const size = cubics.reduce(
    (sum, [a, b, c, d]) => sum + vec3.distance(a, b) + vec3.distance(b, c) + vec3.distance(c, d),
    0,
  );
  const points = cubics.flatMap((cubic) => {
    const [a, b, c, d] = cubic;
    const chord = vec3.subtract(d, a);
    const getChordDistance = (handle: typeof a): number =>
      vec3.length(chord) > 0
        ? vec3.length(vec3.cross(chord, vec3.subtract(handle, a))) / vec3.length(chord)
        : vec3.distance(handle, a);
    const count = Math.ceil(Math.sqrt(Math.max(getChordDistance(b), getChordDistance(c)) / (FLATNESS * size)) + 1e-9);
    return Array.from({ length: count }, (_, i) => evaluateCubic(cubic, i / count));
  });
  return [...points, ...(isClosed ? [] : [cubics[cubics.length - 1][3]])].map(([x, y]) => [x, y]);
}

function removeDuplicatePoints(ring: Ring): Ring {
  const isFiniteFloat32 = (value: number): boolean => Number.isFinite(value) && Number.isFinite(Math.fround(value));
  const invalidPoint = ring.find((point) => !(isFiniteFloat32(point?.[0]) && isFiniteFloat32(point?.[1])));
  if (invalidPoint !== undefined)
    throw new InputError(`${formatValue(invalidPoint)} is not a point`, { hint: 'Give [x, y].' });
  return ring.filter(([x, y], i) => x !== ring[(i + 1) % ring.length][0] || y !== ring[(i + 1) % ring.length][1]);
}

/** The regions that filled elements cover together, largest first. Overlapping rings stay separate regions. */
export function createFigureFromFills(fills: readonly FilledElement[], lines: readonly Ring[] = []): Figure {
  const rings = fills
    .flatMap((fill) =>
      fill.rings
        .map(removeDuplicatePoints)
        .map((ring) => ({ fill, ring, area: ring.length > 2 ? computeSignedArea(ring) : 0 })),
    )
    .filter(({ area }) => area !== 0)
    .sort((a, b) => Math.abs(b.area) - Math.abs(a.area));
  if (rings.length + lines.length > MAX_OUTLINES) {
    throw new InputError(`the shape has ${rings.length + lines.length} outlines, and the limit is ${MAX_OUTLINES}`, {
      hint: 'Save only the shapes that should morph.',
    });
  }
  const isCovered = (enclosing: typeof rings): boolean =>
    enclosing.some(({ fill }) => {
      const sameFill = enclosing.filter((other) => other.fill === fill);
      return fill.fillRule === 'evenodd'
        ? sameFill.length % 2 === 1
        : sameFill.reduce((sum, { area }) => sum + Math.sign(area), 0) !== 0;
    });
  const regions = new Map<Ring, Ring[]>();
  rings.forEach((current, i) => {
    // A hole may touch its outline, so only most of its points have to be inside.
    const containsCurrent = ({ ring }: typeof current): boolean =>
      isPointInRing(ring, current.ring[0]) || isPointInRing(ring, current.ring[current.ring.length >> 1])
        ? current.ring.filter((point) => isPointInRing(ring, point)).length >=
          Math.min(current.ring.length - 1, 0.95 * current.ring.length)
        : false;
    const enclosing = rings.slice(0, i).filter(containsCurrent);
    const isSolid = isCovered([...enclosing, current]);
    if (isSolid === isCovered(enclosing)) return;
    const oriented =
      current.area > 0 === isSolid ? current.ring : [current.ring[0], ...current.ring.slice(1).reverse()];
    if (isSolid) regions.set(current.ring, [oriented]);
    else regions.get(enclosing.findLast(({ ring }) => regions.has(ring))?.ring as Ring)?.push(oriented);
  });
  if (regions.size + lines.length === 0)
    throw new InputError('the input has no shapes', {
      hint: 'Give a path or an outline with an area. Convert text to paths.',
    });
  return { regions: [...regions.values()], lines };
}

export function createFigureFromSubpaths(
  elements: readonly { subpaths: readonly Subpath[]; fillRule: FilledElement['fillRule'] }[],
): Figure {
  const flattenSubpaths = (subpaths: readonly Subpath[], closed: boolean): Ring[] =>
    subpaths.filter((subpath) => subpath.isClosed === closed).map(flattenSubpath);
  return createFigureFromFills(
    elements.map(({ subpaths, fillRule }) => ({ fillRule, rings: flattenSubpaths(subpaths, true) })),
    elements.flatMap(({ subpaths }) => flattenSubpaths(subpaths, false)),
  );
}

/** Converts any shape to a figure. `transform` applies only to path data. */
export function toFigure(shape: Shape, transform = ''): Figure {
  if (typeof shape === 'string')
    return createFigureFromSubpaths([{ subpaths: parseSubpaths(shape, transform, false), fillRule: 'evenodd' }]);
  return 'regions' in shape ? shape : createFigureFromFills([{ rings: toRings(shape), fillRule: 'evenodd' }]);
}

/** The length-weighted centroid of a ring or polyline, which is invariant to inserting vertices. */
export function computePerimeterCentroid(points: Ring, closed: boolean): Vec2 {
  let x = 0;
  let y = 0;
  let totalLength = 0;
  for (let i = closed ? 0 : 1; i < points.length; i++) {
    const a = points[i === 0 ? points.length - 1 : i - 1];
    const b = points[i];
    const weight = Math.sqrt((b[0] - a[0]) ** 2 + (b[1] - a[1]) ** 2);
    x += (weight * (a[0] + b[0])) / 2;
    y += (weight * (a[1] + b[1])) / 2;
    totalLength += weight;
  }
  return totalLength > 0 ? [x / totalLength, y / totalLength] : points[0];
}
