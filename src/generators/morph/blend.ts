import { computeSignedArea, type Ring } from '../../geometry/polygon/outline.ts';
import { lerp } from '../../math/scalar.ts';
import type { Vec2 } from '../../math/vec2.ts';
import * as vec2 from '../../math/vec2.ts';
import { type Correspondence, getHeading, wrapAngle } from './correspondence.ts';
import { computePerimeterCentroid } from './figure.ts';

export const INTERPOLATION_PATHS = ['intrinsic', 'linear'] as const;
/** What a morph interpolates: edge lengths and angles (`intrinsic`), or vertex positions (`linear`). */
export type InterpolationPath = (typeof INTERPOLATION_PATHS)[number];

/** The points of one outline at t from 0 to 1. `rotation` is its total rotation in radians. */
export interface Blend {
  (t: number): Ring;
  readonly rotation?: number;
}

interface EdgeGeometry {
  readonly lengths: Float64Array;
  /** Unwrapped angles in radians. A zero-length edge is interpolated between its neighbours. */
  readonly headings: Float64Array;
}

function measureEdges(polyline: Ring, closed: boolean): EdgeGeometry {
  const count = polyline.length - 1;
  const lengths = new Float64Array(count).map((_, i) => vec2.distance(polyline[i], polyline[i + 1]));
  const headings = new Float64Array(count);
  const nonZeroEdges = [...lengths.keys()].filter((i) => lengths[i] > 0);
  const getEdgeHeading = (i: number): number => getHeading(polyline[i], polyline[i + 1]);
  const first = nonZeroEdges[0];
  const last = nonZeroEdges[nonZeroEdges.length - 1];
  let previous = closed ? last - count : -1;
  let heading = getEdgeHeading(closed ? last : first);
  for (const next of [...nonZeroEdges, closed ? first + count : count]) {
    const turningAngle = closed || next < count ? wrapAngle(getEdgeHeading(next % count) - heading) : 0;
    for (let i = Math.max(0, previous + 1); i <= Math.min(next, count - 1); i++)
      headings[i] = heading + (turningAngle * (i - previous)) / (next - previous);
    previous = next;
    heading = heading + turningAngle;
  }
  return { lengths, headings };
}

/**
 * Sederberg, Gao, Wang and Mu, "2-D Shape Blending: An Intrinsic Solution to the Vertex Path Problem" (1993): lengths
 * and angles are interpolated, and the lengths are corrected to close the ring. Their correction falls on the few edges
 * that differ most, which inflates shapes. Here it is distributed by length, and the ring is then scaled to the
 * interpolated size.
 */
function createIntrinsicBlend([from, to]: Correspondence, closed: boolean): Blend {
  const a = measureEdges(from, closed);
  const b = measureEdges(to, closed);
  const count = a.lengths.length;
  const sumByLength = (value: (i: number) => number): number =>
    a.lengths.reduce((sum, length, i) => sum + (length + b.lengths[i]) * value(i), 0);
  const mean = sumByLength((i) => b.headings[i] - a.headings[i]) / sumByLength(() => 1);
  const fullRevolutions = mean - wrapAngle(mean);
  const centroids = [computePerimeterCentroid(from, closed), computePerimeterCentroid(to, closed)];
  const sizes = [from, to].map((ring) => Math.sqrt(Math.abs(computeSignedArea(ring))));
  const [lengths, cosines, sines] = [0, 1, 2].map(() => new Float64Array(count));
  const blend = (t: number): Ring => {
    let xx = 0;
    let xy = 0;
    let yy = 0;
    let closureX = 0;
    let closureY = 0;
    for (let i = 0; i < count; i++) {
      const heading = lerp(a.headings[i], b.headings[i] - fullRevolutions, t);
      lengths[i] = lerp(a.lengths[i], b.lengths[i], t);
      cosines[i] = Math.cos(heading);
      sines[i] = Math.sin(heading);
      closureX += lengths[i] * cosines[i];
      closureY += lengths[i] * sines[i];
      xx += lengths[i] * cosines[i] ** 2;
      xy += lengths[i] * cosines[i] * sines[i];
      yy += lengths[i] * sines[i] ** 2;
    }
    const determinant = closed ? xx * yy - xy * xy || Infinity : Infinity;
    const correctionX = (yy * closureX - xy * closureY) / determinant;
    const correctionY = (xx * closureY - xy * closureX) / determinant;
    const points: [number, number][] = [[0, 0]];
    for (let i = 0; i < (closed ? count - 1 : count); i++) {
      const length = lengths[i] * (1 - correctionX * cosines[i] - correctionY * sines[i]);
      points.push([points[i][0] + length * cosines[i], points[i][1] + length * sines[i]]);
    }
    const scale = closed
      ? Math.min(1.5, lerp(sizes[0], sizes[1], t) / Math.sqrt(Math.abs(computeSignedArea(points))))
      : 1;
    const currentCentroid = computePerimeterCentroid(points, closed);
    const targetCentroid = vec2.lerp(centroids[0], centroids[1], t);
    for (const point of points) {
      point[0] = targetCentroid[0] + scale * (point[0] - currentCentroid[0]);
      point[1] = targetCentroid[1] + scale * (point[1] - currentCentroid[1]);
    }
    return points;
  };
  return Object.assign(blend, { rotation: wrapAngle(mean) });
}

export function createBlend(paired: Correspondence, closed: boolean, path: InterpolationPath): Blend {
  const [from, to] = paired.map((polyline): Vec2[] => (closed ? polyline.slice(0, -1) : polyline));
  const inner: Blend =
    path === 'intrinsic'
      ? createIntrinsicBlend(paired, closed)
      : (t): Ring => from.map((point, i) => vec2.lerp(point, to[i], t));
  return Object.assign((t: number) => (t <= 0 ? from : t >= 1 ? to : inner(t)), { rotation: inner.rotation });
}
