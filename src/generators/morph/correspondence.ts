import { InputError } from '../../base/errors.ts';
import type { Ring } from '../../geometry/polygon/outline.ts';
import { wrap } from '../../math/scalar.ts';
import type { Vec2 } from '../../math/vec2.ts';
import * as vec2 from '../../math/vec2.ts';
import { computePerimeterCentroid } from './figure.ts';
import { computeMinimumWork, findMinimumWorkPairs, type Wire } from './least-work.ts';

export const MATCH_METHODS = ['least-work', 'arc-length'] as const;
/** How a morph finds the correspondence of two outlines: by minimum deformation work, or by arc length. */
export type MatchMethod = (typeof MATCH_METHODS)[number];

/** A correspondence constraint between two points. Each snaps to the nearest vertex. */
export interface Pin {
  readonly from: Vec2;
  readonly to: Vec2;
  /** How the outlines are matched from here to the next pin. */
  readonly match?: MatchMethod;
}

/** Two lists of corresponding points, of equal length. For rings, the last pair repeats the first. */
export type Correspondence = readonly [from: Vec2[], to: Vec2[]];

/** The least-work method pairs only vertices, so long edges are subdivided until an outline has about this many. */
const MIN_EDGE_COUNT = 64;
const MAX_TABLE_CELLS = 16e6;
/** The number of table cells that the search for the best start may fill. Beyond it, the search is coarse-to-fine. */
const SEARCH_CELL_BUDGET = 1e7;
const BENDING_WEIGHTS = [0.2, 0.04, 1];
const MAX_START_CANDIDATES = 6;
/** Breaks ties between starts of similar work in favour of the smallest rotation. */
const ROTATION_COST = 0.05;

export function getHeading(a: Vec2, b: Vec2): number {
  return Math.atan2(b[1] - a[1], b[0] - a[0]);
}

/** Wraps an angle to the range from -π to π. */
export function wrapAngle(radians: number): number {
  return radians - 2 * Math.PI * Math.round(radians / (2 * Math.PI));
}

function computeArcFractions(polyline: Ring): Float64Array {
  const sums = new Float64Array(polyline.length);
  for (let i = 1; i < polyline.length; i++) sums[i] = sums[i - 1] + vec2.distance(polyline[i - 1], polyline[i]);
  const total = sums[polyline.length - 1] || 1;
  for (let i = 1; i < polyline.length; i++) sums[i] /= total;
  return sums;
}

/** The vertices of a ring from `start` to `end` inclusive, or a full cycle if they are equal. */
function sliceRing(ring: Ring, start: number, end = start): Vec2[] {
  const count = wrap(end - start - 1, ring.length) + 2;
  return [...ring.slice(start), ...ring].slice(0, count);
}

function subdivideEdges(ring: Ring, closed: boolean): Ring {
  const polyline = closed ? sliceRing(ring, 0) : ring;
  const fractions = computeArcFractions(polyline);
  const points = polyline.slice(1).flatMap((point, i) => {
    const count = Math.max(1, Math.round(MIN_EDGE_COUNT * (fractions[i + 1] - fractions[i]) + 0.01));
    return Array.from({ length: count }, (_, step) => vec2.lerp(polyline[i], point, step / count));
  });
  return closed ? points : [...points, ring[ring.length - 1]];
}

function createWire(polyline: Ring): Wire {
  const fractions = computeArcFractions(polyline);
  const lengths = fractions.slice(1).map((fraction, i) => fraction - fractions[i]);
  const isClosed = polyline[0] === polyline[polyline.length - 1];
  const turningAngles = lengths.map((_, i) => {
    const next = polyline[i + 2] ?? (isClosed ? polyline[1] : undefined);
    return next ? wrapAngle(getHeading(polyline[i + 1], next) - getHeading(polyline[i], polyline[i + 1])) : 0;
  });
  return { lengths, turningAngles };
}

/** Pairs each vertex of either polyline with the point at the same arc-length fraction of the other. */
function matchByArcLength(a: Ring, b: Ring): Correspondence {
  const valuesA = computeArcFractions(a);
  const valuesB = computeArcFractions(b);
  const from = [a[0]];
  const to = [b[0]];
  for (let i = 1, j = 1; i < a.length && j < b.length;) {
    const difference = valuesA[i] - valuesB[j];
    from.push(
      difference < 1e-9
        ? a[i]
        : vec2.lerp(a[i - 1], a[i], (valuesB[j] - valuesA[i - 1]) / (valuesA[i] - valuesA[i - 1])),
    );
    to.push(
      difference > -1e-9
        ? b[j]
        : vec2.lerp(b[j - 1], b[j], (valuesA[i] - valuesB[j - 1]) / (valuesB[j] - valuesB[j - 1])),
    );
    if (difference < 1e-9) i++;
    if (difference > -1e-9) j++;
  }
  return [from, to];
}

function matchPolylines(a: Ring, b: Ring, match: MatchMethod, bendingWeight: number): Correspondence {
  if (match === 'arc-length') return matchByArcLength(a, b);
  const pairs = findMinimumWorkPairs(createWire(a), createWire(b), bendingWeight);
  return [pairs.map(([i]) => a[i]), pairs.map(([, j]) => b[j])];
}

function findNearestVertex(ring: Ring, point: Vec2): number {
  return ring.reduce(
    (best, vertex, i) => (vec2.distance(vertex, point) < vec2.distance(ring[best], point) ? i : best),
    0,
  );
}

function matchBetweenPins(
  a: Ring,
  b: Ring,
  closed: boolean,
  pins: readonly Pin[],
  match: MatchMethod,
  bendingWeight: number,
): Correspondence {
  const ends = closed
    ? []
    : [
        { i: 0, j: 0, match },
        { i: a.length - 1, j: b.length - 1, match },
      ];
  const pinned = pins.map((pin) => ({
    i: findNearestVertex(a, pin.from),
    j: findNearestVertex(b, pin.to),
    match: pin.match ?? match,
  }));
  const anchors = [...pinned, ...ends.filter((end) => !pinned.some(({ i, j }) => i === end.i && j === end.j))].sort(
    (p, q) => p.i - q.i,
  );
  const offsetsB = anchors.map(({ j }) => wrap(j - anchors[0].j, b.length));
  if (anchors.some((anchor, k) => k > 0 && (anchor.i === anchors[k - 1].i || offsetsB[k] <= offsetsB[k - 1])))
    throw new InputError('two pins cross or share a vertex', {
      at: { item: 'pins' },
      hint: 'Pin points in the same order around both shapes.',
    });
  const parts = anchors.slice(0, closed ? undefined : -1).map((anchor, k) => {
    const next = anchors[(k + 1) % anchors.length];
    return matchPolylines(sliceRing(a, anchor.i, next.i), sliceRing(b, anchor.j, next.j), anchor.match, bendingWeight);
  });
  const concatParts = (side: number): Vec2[] => parts.flatMap((part, k) => part[side].slice(k > 0 ? 1 : 0));
  return [concatParts(0), concatParts(1)];
}

/** The candidate vertices of `b` to pair with the first vertex of `a`, best first. */
function rankMinimumWorkStarts(a: Ring, b: Ring, bendingWeight: number): number[] {
  const wire = createWire(sliceRing(a, 0));
  const other = createWire(sliceRing(b, 0));
  const repeatTwice = (values: Float64Array): Float64Array => Float64Array.from([...values, ...values]);
  const lengths = repeatTwice(other.lengths);
  const turningAngles = repeatTwice(other.turningAngles);
  const centroid = computePerimeterCentroid(b, true);
  const heading = getHeading(computePerimeterCentroid(a, true), a[0]);
  const costs = new Map<number, number>();
  const rankStarts = (starts: number[]): number[] => {
    for (const j of starts.filter((start) => !costs.has(start))) {
      const rotatedWire = {
        lengths: lengths.subarray(j, j + b.length),
        turningAngles: turningAngles.subarray(j, j + b.length),
      };
      costs.set(
        j,
        computeMinimumWork(wire, rotatedWire, bendingWeight) +
          ROTATION_COST * bendingWeight * Math.abs(wrapAngle(getHeading(centroid, b[j]) - heading)),
      );
    }
    return starts.sort((p, q) => (costs.get(p) as number) - (costs.get(q) as number));
  };
  const stride = Math.min(Math.ceil((a.length * b.length ** 2) / SEARCH_CELL_BUDGET), b.length >> 4) || 1;
  const coarse = rankStarts([...b.keys()].filter((j) => j % stride === 0));
  let [best] = coarse;
  for (let step = stride; step > 1;) {
    step = Math.ceil(step / 2);
    [best] = rankStarts([best, wrap(best - step, b.length), wrap(best + step, b.length)]);
  }
  return [...new Set([best, ...coarse])].slice(0, MAX_START_CANDIDATES);
}

/** The candidate vertices of `b` to pair with the first vertex of `a`, by the squared distance between the outlines. */
function rankArcLengthStarts(a: Ring, b: Ring): number[] {
  const sampleVertices = (ring: Ring): number[] => {
    const fractions = computeArcFractions(sliceRing(ring, 0));
    let i = 0;
    return Array.from({ length: MIN_EDGE_COUNT }, (_, k) => {
      while (i < ring.length - 1 && fractions[i] + fractions[i + 1] < (2 * k) / MIN_EDGE_COUNT) i++;
      return i;
    });
  };
  const valuesA = sampleVertices(a);
  const valuesB = sampleVertices(b);
  const costs = valuesB.map((_, shift) =>
    valuesA.reduce((sum, i, k) => sum + vec2.distance(a[i], b[valuesB[(k + shift) % MIN_EDGE_COUNT]]) ** 2, 0),
  );
  return [...new Set([...costs.keys()].sort((p, q) => costs[p] - costs[q]).map((shift) => valuesB[shift]))];
}

/** Candidate correspondences of two outlines, best first. Later ones are fallbacks for when frames self-intersect. */
export function* generateCorrespondences(
  from: Ring,
  to: Ring,
  closed: boolean,
  match: MatchMethod,
  pins: readonly Pin[],
): Generator<Correspondence> {
  const usesWork = [match, ...pins.map((pin) => pin.match)].includes('least-work');
  const [a, b] = usesWork ? [subdivideEdges(from, closed), subdivideEdges(to, closed)] : [from, to];
  if (usesWork && a.length * b.length > MAX_TABLE_CELLS)
    throw new InputError(`outlines of ${a.length} and ${b.length} points are too many for least work`, {
      hint: 'Simplify the outlines, or match by arc-length.',
    });
  for (const bendingWeight of usesWork ? BENDING_WEIGHTS : [0]) {
    if (pins.length > 0 || !closed) yield matchBetweenPins(a, b, closed, pins, match, bendingWeight);
    else if (usesWork)
      for (const start of rankMinimumWorkStarts(a, b, bendingWeight))
        yield matchPolylines(sliceRing(a, 0), sliceRing(b, start), match, bendingWeight);
  }
  if (closed && pins.length === 0)
    for (const start of rankArcLengthStarts(a, b).slice(0, usesWork ? undefined : MAX_START_CANDIDATES))
      yield matchByArcLength(sliceRing(a, 0), sliceRing(b, start));
}
