import type { Vec3 } from './vec3.ts';
import * as vec3 from './vec3.ts';

/** A cubic Bézier curve, as four control points. */
export type Cubic = readonly [Vec3, Vec3, Vec3, Vec3];

export function evaluateCubic([a, b, c, d]: Cubic, t: number): Vec3 {
  const s = 1 - t;
  const getCoordinate = (k: number): number => s * s * (s * a[k] + 3 * t * b[k]) + t * t * (3 * s * c[k] + t * d[k]);
  return [getCoordinate(0), getCoordinate(1), getCoordinate(2)];
}

export function createLinearCubic(from: Vec3, to: Vec3): Cubic {
  return [from, vec3.lerp(from, to, 1 / 3), vec3.lerp(from, to, 2 / 3), to];
}

/** Cumulative arc length at `steps` + 1 uniform parameter values. */
export function computeArcLengths(cubic: Cubic, steps: number): Float64Array {
  const lengths = new Float64Array(steps + 1);
  for (let i = 1; i <= steps; i++)
    lengths[i] = lengths[i - 1] + vec3.distance(evaluateCubic(cubic, (i - 1) / steps), evaluateCubic(cubic, i / steps));
  return lengths;
}

/**
 * A Catmull-Rom spline as Bézier segments. `knotIntervals[i]` is the parameter interval from point i to the next; with
 * as many intervals as points, the spline is closed. It is C1 except where `isCorner` holds, and straight between two
 * corners.
 */
export function interpolateCubics(
  points: readonly Vec3[],
  knotIntervals: readonly number[],
  isCorner: (index: number) => boolean,
): Cubic[] {
  const count = points.length;
  // The control point at `interval` / 3 along the derivative of the parabola through a point and its two neighbours.
  const getHandle = (i: number, interval: number): Vec3 | undefined => {
    const previous = (i + count - 1) % count;
    if (isCorner(i) || i >= knotIntervals.length || previous >= knotIntervals.length) return undefined;
    const before = knotIntervals[previous];
    const after = knotIntervals[i];
    const current = points[i];
    const a = points[previous];
    const b = points[(i + 1) % count];
    const getCoordinate = (k: number): number =>
      current[k] +
      (interval * (((current[k] - a[k]) * after) / before + ((b[k] - current[k]) * before) / after)) /
        (3 * (before + after));
    return [getCoordinate(0), getCoordinate(1), getCoordinate(2)];
  };
  return knotIntervals.map((interval, i) => {
    const from = points[i];
    const to = points[(i + 1) % count];
    const outHandle = getHandle(i, interval);
    const inHandle = getHandle((i + 1) % count, -interval);
    if (outHandle) return [from, outHandle, inHandle ?? vec3.lerp(outHandle, to, 0.5), to];
    return inHandle ? [from, vec3.lerp(from, inHandle, 0.5), inHandle, to] : createLinearCubic(from, to);
  });
}
