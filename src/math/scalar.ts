export const RADIANS_PER_DEGREE = Math.PI / 180;

/** Gravitational acceleration in m/s². */
export const GRAVITY = 9.81;

/** Limits `value` to the range from `min` to `max`, by default 0 to 1. */
export function clamp(value: number, min = 0, max = 1): number {
  return Math.min(max, Math.max(min, value));
}

/** Linear interpolation: `from` at 0 and `to` at 1. */
export function lerp(from: number, to: number, amount: number): number {
  return from + (to - from) * amount;
}

/** Floored modulo: the result has the sign of `period`. */
export function wrap(value: number, period: number): number {
  return value - period * Math.floor(value / period);
}

/** Rounds to `digits` significant digits. */
export function roundToSignificant(value: number, digits: number): number {
  return Number(value.toPrecision(digits));
}

/** Finds by bisection where `predicate` becomes true between `before` and `after`, to 2⁻⁴⁰ of the interval. */
export function bisect(predicate: (value: number) => boolean, before: number, after: number): number {
  let low = before;
  let high = after;
  for (let i = 0; i < 40; i++) {
    if (predicate((low + high) / 2)) high = (low + high) / 2;
    else low = (low + high) / 2;
  }
  return high;
}

/** Binary search: the last index of an ascending list whose value is at most `value`, or 0. */
export function findFloorIndex(ascending: ArrayLike<number>, value: number): number {
  let low = 0;
  let high = ascending.length - 1;
  while (low < high) {
    const midIndex = (low + high + 1) >>> 1;
    if (ascending[midIndex] <= value) low = midIndex;
    else high = midIndex - 1;
  }
  return low;
}

/** The value below which `fraction` of an ascending list lies. */
export function quantile(ascending: ArrayLike<number>, fraction: number): number {
  return ascending[Math.round(fraction * (ascending.length - 1))];
}

// Sines of integer degrees up to 450, so that cosines are read from the same table.
const SINES = Float64Array.from({ length: 450 }, (_, degrees) => {
  const acute = 90 - Math.abs((degrees % 180) - 90);
  const sine = acute <= 45 ? Math.sin(acute * RADIANS_PER_DEGREE) : Math.cos((90 - acute) * RADIANS_PER_DEGREE);
  return degrees % 360 > 180 ? -sine : sine;
});

/**
 * Writes the sine and cosine of an angle to `out[offset]` and `out[offset + 1]`, from a table of integer degrees and a
 * Taylor series for the remainder. Exact at right angles, and faster than `Math.sin` plus `Math.cos`.
 */
export function sinCosDegrees(degrees: number, out: Float64Array, offset: number): void {
  const integerDegrees = Math.floor(degrees + 0.5);
  const index = (integerDegrees - 360 * Math.floor(integerDegrees / 360)) | 0;
  const x = (degrees - integerDegrees) * RADIANS_PER_DEGREE;
  const xSquared = x * x;
  const sine = x + x * xSquared * (xSquared * (1 / 120) - 1 / 6);
  const cosine = 1 + xSquared * (xSquared * (1 / 24 - xSquared * (1 / 720)) - 0.5);
  out[offset] = SINES[index] * cosine + SINES[index + 90] * sine;
  out[offset + 1] = SINES[index + 90] * cosine - SINES[index] * sine;
}

/** The point at `degrees` on the unit circle: its cosine and sine. */
export function getUnitCirclePoint(degrees: number): [cosine: number, sine: number] {
  const pair = new Float64Array(2);
  sinCosDegrees(degrees, pair, 0);
  return [pair[1], pair[0]];
}
