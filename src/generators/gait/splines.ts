import { evaluateCubic } from '../../math/bezier.ts';
import { wrap } from '../../math/scalar.ts';

/** The names of the rows of a .w file. During a step the back leg swings and the front leg is in stance. */
export const SPLINE_NAMES = ['back leg', 'back knee', 'front leg', 'front knee', 'torso'] as const;

/** Per row, the row that continues it in the next step, when the legs exchange roles. */
export const MIRROR_ROWS = [2, 3, 0, 1, 4] as const;

/**
 * Five joint-angle splines over one step, in degrees. A positive angle rotates a thigh backward from the vertical,
 * flexes a knee, or leans the torso forward. Each row ends at the first value of the row that continues it.
 */
export interface Splines {
  /**
   * A `bezier` row has the four control values of one cubic. A `through` row has values that are interpolated at
   * uniform times.
   */
  readonly kind: 'bezier' | 'through';
  readonly rows: readonly (readonly number[])[];
}

/** The error shrinks by a factor of 3 per iteration, so this reaches double precision. */
const GAUSS_SEIDEL_ITERATIONS = 36;

/** The periodic C2 cubic B-spline that interpolates `values[i]` at parameter i. */
function createPeriodicSpline(values: readonly number[]): (parameter: number) => number {
  const count = values.length;
  const controlValues = [...values];
  for (let iteration = 0; iteration < GAUSS_SEIDEL_ITERATIONS; iteration++) {
    for (let i = 0; i < count; i++)
      controlValues[i] = (6 * values[i] - controlValues[(i + count - 1) % count] - controlValues[(i + 1) % count]) / 4;
  }
  return (parameter) => {
    const i = Math.floor(parameter) + count;
    const t = parameter - Math.floor(parameter);
    const s = 1 - t;
    const innerTerms =
      controlValues[i % count] * (4 - 3 * t * t * (1 + s)) + controlValues[(i + 1) % count] * (4 - 3 * s * s * (1 + t));
    return (controlValues[(i - 1) % count] * s * s * s + innerTerms + controlValues[(i + 2) % count] * t * t * t) / 6;
  };
}

/**
 * Returns, per row, the angle as a function of the step's phase in [0, 1]. A `through` row joins the row that continues
 * it smoothly.
 */
export function angleCurves({ kind, rows }: Splines): ((phase: number) => number)[] {
  return rows.map((row, i) => {
    if (kind === 'bezier') {
      const [a, b, c, d] = row;
      return (phase) =>
        evaluateCubic(
          [
            [a, 0, 0],
            [b, 0, 0],
            [c, 0, 0],
            [d, 0, 0],
          ],
          phase,
        )[0];
    }
    const periodicSpline = createPeriodicSpline([...row.slice(0, -1), ...rows[MIRROR_ROWS[i]].slice(0, -1)]);
    return (phase) => periodicSpline(phase * (row.length - 1));
  });
}

/** The row of a leg's thigh at time `steps`. The next row is its knee's. Leg 0, the left, swings first. */
export function getThighRow(legIndex: number, steps: number): number {
  return wrap(Math.floor(steps), 2) === legIndex ? 0 : 2;
}

/** Returns a copy of `splines` with one value replaced. Changing an endpoint also changes the linked endpoint. */
export function withValue(splines: Splines, row: number, column: number, value: number): Splines {
  const rows = splines.rows.map((values) => [...values]);
  const lastColumn = rows[row].length - 1;
  rows[row][column] = value;
  if (column === 0 || column === lastColumn) rows[MIRROR_ROWS[row]][lastColumn - column] = value;
  return { ...splines, rows };
}

/** Returns a copy of `splines` with the least-squares change to one row that makes its angle `degrees` at `phase`. */
export function withAngle(splines: Splines, row: number, phase: number, degrees: number): Splines {
  const values = splines.rows[row];
  const zeroSplines = { ...splines, rows: splines.rows.map((rowValues) => rowValues.map(() => 0)) };
  const basisWeights = values.map((_, column) => angleCurves(withValue(zeroSplines, row, column, 1))[row](phase));
  const isFree = (column: number): boolean => column > 0 || MIRROR_ROWS[row] !== row;
  const weightNormSquared = basisWeights.reduce(
    (sum, weight, column) => sum + (isFree(column) ? weight * weight : 0),
    0,
  );
  const residual = degrees - angleCurves(splines)[row](phase);
  return values.reduce(
    (result, value, column) =>
      withValue(result, row, column, value + (residual * basisWeights[column]) / weightNormSquared),
    splines,
  );
}

/** Converts `splines` to interpolating splines with `segments` segments that agree with them at each knot. */
export function resampled(splines: Splines, segments: number): Splines {
  const rows = angleCurves(splines).map((curve) => Array.from({ length: segments + 1 }, (_, i) => curve(i / segments)));
  return { kind: 'through', rows };
}
