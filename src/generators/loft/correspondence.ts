import { computeArcLengths, evaluateCubic } from '../../math/bezier.ts';
import { clamp, findFloorIndex, wrap } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import type { Contour } from './contour.ts';

// Every contour is parameterized by u from 0 to 1. The surface connects the points that have the same u.

const ARC_LENGTH_STEPS = 32;
const SAMPLE_COUNT = 240;
/** Corners of adjacent contours that are closer than this in u are joined by one ridge. */
const MAX_RIDGE_DISTANCE = 0.1;

/** Where a column crosses a contour: the index of a cubic, and its parameter. */
export type ColumnCrossing = readonly [cubic: number, t: number];

export interface Correspondence {
  /** The u of each column, ascending. */
  readonly columns: readonly number[];
  /** Per contour and column. */
  readonly crossings: readonly (readonly ColumnCrossing[])[];
}

/** A contour with the u at which each cubic starts. The knots ascend, and the last one is the first plus 1. */
interface ParameterizedContour {
  readonly contour: Contour;
  readonly lengths: readonly Float64Array[];
  readonly knots: readonly number[];
}

/** The signed shortest distance from one u to another, modulo 1. */
function getCyclicDelta(from: number, to: number): number {
  return wrap(to - from + 0.5, 1) - 0.5;
}

function findCrossing({ lengths, knots }: ParameterizedContour, u: number): ColumnCrossing {
  const wrappedU = knots[0] + wrap(u - knots[0] + 1e-10, 1);
  const cubic = Math.min(findFloorIndex(knots, wrappedU), lengths.length - 1);
  if (wrappedU - knots[cubic] < 2e-10) return [cubic, 0];
  const table = lengths[cubic];
  const arcLength = ((wrappedU - knots[cubic]) / (knots[cubic + 1] - knots[cubic])) * table[ARC_LENGTH_STEPS];
  const step = Math.min(findFloorIndex(table, arcLength), ARC_LENGTH_STEPS - 1);
  return [cubic, clamp((step + (arcLength - table[step]) / (table[step + 1] - table[step] || 1)) / ARC_LENGTH_STEPS)];
}

function parameterizeByArcLength(contour: Contour): ParameterizedContour {
  const lengths = contour.rest.map((cubic) => computeArcLengths(cubic, ARC_LENGTH_STEPS));
  const sums = [0];
  for (const table of lengths) sums.push(sums[sums.length - 1] + table[ARC_LENGTH_STEPS]);
  return { contour, lengths, knots: sums.map((sum) => sum / sums[lengths.length]) };
}

function sampleCentered(current: ParameterizedContour): Vec3[] {
  const points = Array.from({ length: SAMPLE_COUNT }, (_, i) => {
    const [cubic, t] = findCrossing(current, i / SAMPLE_COUNT);
    return evaluateCubic(current.contour.rest[cubic], t);
  });
  const center = vec3.centroid(points);
  return points.map((point) => vec3.subtract(point, center));
}

/** Shifts the parameterization to the maximum cyclic correlation with the previous contour, which removes twist. */
function minimizeTwist(current: ParameterizedContour, previous: ParameterizedContour): ParameterizedContour {
  const samples = sampleCentered(current);
  const previousSamples = sampleCentered(previous);
  const correlations = samples.map((_, shift) =>
    samples.reduce((sum, point, i) => sum + vec3.dot(point, previousSamples[(i + shift) % SAMPLE_COUNT]), 0),
  );
  const best = correlations.indexOf(Math.max(...correlations));
  const left = correlations[(best + SAMPLE_COUNT - 1) % SAMPLE_COUNT];
  const right = correlations[(best + 1) % SAMPLE_COUNT];
  const subsampleShift = (left - right) / (2 * (left - 2 * correlations[best] + right) || 1);
  return { ...current, knots: current.knots.map((knot) => knot + (best + subsampleShift) / SAMPLE_COUNT) };
}

function findNearestParameter(us: readonly number[], u: number): number {
  return us.reduce(
    (best, other) => (Math.abs(getCyclicDelta(u, other)) < Math.abs(getCyclicDelta(u, best)) ? other : best),
    u + 0.5,
  );
}

function getCornerParameters({ contour, knots }: ParameterizedContour): number[] {
  return knots.filter((_, i) => contour.corners[i]);
}

/** Shifts corners onto those of the previous contour, and reparameterizes linearly between them. */
function alignCorners(current: ParameterizedContour, previous: ParameterizedContour): ParameterizedContour {
  const corners = getCornerParameters(current);
  const previousCorners = getCornerParameters(previous);
  const pins = corners
    .map((u) => ({ u, to: findNearestParameter(previousCorners, u) }))
    .filter(
      ({ u, to }) => Math.abs(getCyclicDelta(u, to)) < MAX_RIDGE_DISTANCE && findNearestParameter(corners, to) === u,
    )
    .map(({ u, to }) => ({ u, shift: getCyclicDelta(u, to) }));
  if (pins.length === 0) return current;
  const periodicPins = [-1, 0, 1, 2].flatMap((period) => pins.map(({ u, shift }) => ({ u: u + period, shift })));
  const pinParameters = periodicPins.map(({ u }) => u);
  const knots = current.knots.map((knot) => {
    const i = findFloorIndex(pinParameters, knot);
    const from = periodicPins[i];
    const to = periodicPins[i + 1];
    return knot + from.shift + ((to.shift - from.shift) * (knot - from.u)) / (to.u - from.u);
  });
  return { ...current, knots };
}

/**
 * Finds the columns of a loft: one through every point of every contour, and enough between them to total about
 * `segments`.
 */
export function matchContours(contours: readonly Contour[], segments: number): Correspondence {
  const parameterized: ParameterizedContour[] = [];
  let columnParameters: number[] = [];
  for (const contour of contours) {
    const previous = parameterized.at(-1);
    const current = previous
      ? alignCorners(minimizeTwist(parameterizeByArcLength(contour), previous), previous)
      : parameterizeByArcLength(contour);
    const count = contour.rest.length;
    // A point snaps to a column that nearly passes through it, to avoid sliver faces.
    const knots = current.knots.slice(0, count).map((knot, i, values) => {
      const spacing = Math.min(
        current.knots[i + 1] - knot,
        knot - (i > 0 ? values[i - 1] : values[count - 1] - 1),
        1 / segments,
      );
      const slot = findFloorIndex(columnParameters, wrap(knot, 1));
      const shift = getCyclicDelta(
        knot,
        findNearestParameter(
          [-1, 0, 1].flatMap((step) => columnParameters.at((slot + step) % columnParameters.length) ?? []),
          knot,
        ),
      );
      return Math.abs(shift) < spacing / 4 ? knot + shift : knot;
    });
    parameterized.push({ ...current, knots: [...knots, knots[0] + 1] });
    columnParameters = [...columnParameters, ...knots.map((knot) => wrap(knot + 1e-12, 1))]
      .sort((a, b) => a - b)
      .filter((u, i, values) => i === 0 || u - values[i - 1] > 5e-11);
  }
  const columns = columnParameters.flatMap((u, i) => {
    const interval = (columnParameters[i + 1] ?? columnParameters[0] + 1) - u;
    const count = Math.max(1, Math.round(interval * segments));
    return Array.from({ length: count }, (_, step) => u + (interval * step) / count);
  });
  return { columns, crossings: parameterized.map((current) => columns.map((u) => findCrossing(current, u))) };
}
