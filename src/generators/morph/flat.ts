import { computeSignedArea, findEdgeIntersection, type Region, type Ring } from '../../geometry/polygon/outline.ts';
import { clamp } from '../../math/scalar.ts';
import type { Vec2 } from '../../math/vec2.ts';
import * as vec2 from '../../math/vec2.ts';
import { type Blend, createBlend, type InterpolationPath } from './blend.ts';
import { generateCorrespondences, type MatchMethod, type Pin } from './correspondence.ts';
import { computePerimeterCentroid, type Figure, type Shape, toFigure } from './figure.ts';
import { fitHoles } from './holes.ts';

// `kineform/morph/flat`. Nothing here may import 3D code.

export type { Figure, InterpolationPath, MatchMethod, Pin, Shape };

/** Options of `morphShapes`. */
export interface MorphOptions {
  /** The correspondence method. Default: `least-work`. */
  readonly match?: MatchMethod;
  /** The interpolation method. Default: `intrinsic`. */
  readonly path?: InterpolationPath;
  /** Correspondence constraints on the largest outline or, if there is none, the first line. */
  readonly pins?: readonly Pin[];
}

/** A shape from t = 0 to t = 1. Calling it returns SVG path data, to be filled by the nonzero rule. */
export interface Morph {
  (t: number): string;
  figureAt(t: number): Figure;
  ringsAt(t: number): Ring[];
}

/**
 * The times at which a correspondence is tested for self-intersection, starting from t = 0.5, where it is most likely.
 */
const TEST_TIMES = Array.from({ length: 47 }, (_, i) => (i + 1) / 48).sort(
  (a, b) => Math.abs(a - 0.5) - Math.abs(b - 0.5),
);

function createOutlineBlend(from: Ring, to: Ring, closed: boolean, options: MorphOptions): Blend {
  const { match = 'least-work', path = 'intrinsic', pins = [] } = options;
  let best: { blend: Blend; intersectionCount: number } | undefined;
  for (const paired of generateCorrespondences(from, to, closed, match, pins)) {
    const blend = createBlend(paired, closed, path);
    // Linear blending by arc length is the fast path, and does not avoid self-intersection.
    if (!closed || (match === 'arc-length' && path === 'linear')) return blend;
    let intersectionCount = 0;
    for (let i = 0; i < TEST_TIMES.length && intersectionCount < (best?.intersectionCount ?? Infinity); i++)
      intersectionCount += Number(findEdgeIntersection([blend(TEST_TIMES[i])]) !== undefined);
    if (intersectionCount < (best?.intersectionCount ?? Infinity)) best = { blend, intersectionCount };
    if (intersectionCount === 0 || findEdgeIntersection([from]) || findEdgeIntersection([to])) break;
  }
  return (best as { blend: Blend }).blend;
}

/** Pairs the two largest parts, and then the nearest ones. The remaining parts are paired with undefined. */
function pairParts<T>(
  from: readonly T[],
  to: readonly T[],
  getRing: (item: T) => Ring,
): [T | undefined, T | undefined][] {
  const describe = (item: T): { centroid: Vec2; size: number } => ({
    centroid: computePerimeterCentroid(getRing(item), true),
    size: Math.sqrt(Math.abs(computeSignedArea(getRing(item)))),
  });
  const fromFeatures = from.map(describe);
  const toFeatures = to.map(describe);
  const unpaired = new Set(to.keys());
  const pairs = from.map((item, i): [T, T | undefined] => {
    const getCost = (j: number): number =>
      i === 0
        ? j
        : vec2.distance(fromFeatures[i].centroid, toFeatures[j].centroid) +
          2 * Math.abs(fromFeatures[i].size - toFeatures[j].size);
    const nearest = [...unpaired].reduce((best, j) => (best < 0 || getCost(j) < getCost(best) ? j : best), -1);
    unpaired.delete(nearest);
    return [item, to[nearest]];
  });
  return [...pairs, ...[...unpaired].map((j): [undefined, T] => [undefined, to[j]])];
}

/** A ring that shrinks to a point, or grows from one. */
function createCollapseBlend(ring: Ring, point: Vec2, isGrowing: boolean): Blend {
  return (t) =>
    t === Number(isGrowing) ? ring : ring.map((vertex) => vec2.lerp(point, vertex, isGrowing ? t : 1 - t));
}

function createRegionBlends(from: Region | undefined, to: Region | undefined, options: MorphOptions): Blend[] {
  if (!from || !to)
    return ((from ?? to) as Region).map((ring, _, [outer]) =>
      createCollapseBlend(ring, computePerimeterCentroid(outer, true), !from),
    );
  const outer = createOutlineBlend(from[0], to[0], true, options);
  const start = computePerimeterCentroid(from[0], true);
  const end = computePerimeterCentroid(to[0], true);
  const { rotation = 0 } = outer;
  // Holes are blended in the frame of the outline, so that they translate and rotate with it.
  const transformRing = (ring: Ring, origin: Vec2, radians: number, target: Vec2): Ring => {
    const cosine = Math.cos(radians);
    const sine = Math.sin(radians);
    return ring.map(([x, y]) => [
      target[0] + cosine * (x - origin[0]) - sine * (y - origin[1]),
      target[1] + sine * (x - origin[0]) + cosine * (y - origin[1]),
    ]);
  };
  const alignedHoles = to.slice(1).map((ring) => transformRing(ring, end, -rotation, start));
  const holes = pairParts(from.slice(1), alignedHoles, (ring) => ring).map(([a, b]): Blend => {
    const unpairedRing = (a ?? b) as Ring;
    const blend =
      a && b
        ? createOutlineBlend(a, b, true, { ...options, pins: [] })
        : createCollapseBlend(unpairedRing, computePerimeterCentroid(unpairedRing, true), !a);
    return (t) => (t === 0 ? blend(0) : transformRing(blend(t), start, t * rotation, vec2.lerp(start, end, t)));
  });
  return [outer, ...holes];
}

/** Formatted fractions with up to three digits, indexed by `unit + remainder`. */
const FRACTION_CACHE: string[] = Array(2000);

function formatFraction(remainder: number, unit: number): string {
  const cached = FRACTION_CACHE[unit + remainder];
  if (cached !== undefined) return cached;
  const text = remainder > 0 ? `.${String(unit + remainder).slice(1)}` : '';
  if (unit <= 1000) FRACTION_CACHE[unit + remainder] = text;
  return text;
}

/** SVG path data for a figure. Numbers are rounded to `1 / unit`, and y is multiplied by `ySign`. */
export function formatPathData({ regions, lines }: Figure, unit: number, ySign = 1): string {
  // Formatting integers is much faster than formatting fractions.
  const formatNumber = (value: number): string => {
    const steps = Math.round(Math.abs(value) * unit);
    const integerPart = Math.floor(steps / unit);
    const remainder = steps - integerPart * unit;
    return (value < 0 && steps > 0 ? '-' : '') + integerPart + formatFraction(remainder, unit);
  };
  const formatRing = (ring: Ring): string => {
    let data = '';
    for (let i = 0; i < ring.length; i++)
      data += `${i ? 'L' : 'M'}${formatNumber(ring[i][0])} ${formatNumber(ySign * ring[i][1])}`;
    return data;
  };
  return [...regions.flat().map((ring) => `${formatRing(ring)}Z`), ...lines.map(formatRing)].join('');
}

/** The `unit` for `formatPathData` that keeps `digits` significant digits of the size of the figures. */
export function computePrecisionUnit(figures: readonly Figure[], digits: number): number {
  const points = figures.flatMap(({ regions, lines }) => [...regions.flat(), ...lines].flat());
  const size = points.reduce((max, point) => Math.max(max, vec2.distance(point, points[0])), 0);
  return 10 ** Math.max(0, digits - Math.ceil(Math.log10(size || 1)));
}

/** Computes the correspondence of two 2D shapes once, and returns the shape at any t between them. */
export function morphShapes(fromShape: Shape, toShape: Shape, options: MorphOptions = {}): Morph {
  const from = toFigure(fromShape);
  const to = toFigure(toShape);
  const unpinned = { ...options, pins: [] };
  const regions = pairParts(from.regions, to.regions, ([outer]) => outer).map(([a, b], i) =>
    createRegionBlends(a, b, i === 0 ? options : unpinned),
  );
  const lines = pairParts(from.lines, to.lines, (line) => line).map(([a, b], i) => {
    const unpairedRing = (a ?? b) as Ring;
    return a && b
      ? createOutlineBlend(a, b, false, i + regions.length === 0 ? options : unpinned)
      : createCollapseBlend(unpairedRing, unpairedRing[0], !a);
  });
  const figureAt = (t: number): Figure => ({
    regions: regions
      .map((region) => region.map((blend) => blend(clamp(t))))
      .map((rings) => (t > 0 && t < 1 ? fitHoles(rings) : rings)),
    lines: lines.map((blend) => blend(clamp(t))),
  });
  const unit = computePrecisionUnit([from, to], 6);
  return Object.assign((t: number) => formatPathData(figureAt(t), unit), {
    figureAt,
    ringsAt: (t: number) => figureAt(t).regions.flat(),
  });
}
