import { formatValue, InputError } from '../base/errors.ts';
import { evaluateCubic, interpolateCubics } from './bezier.ts';
import { clamp, findFloorIndex, wrap } from './scalar.ts';
import type { Vec3 } from './vec3.ts';
import * as vec3 from './vec3.ts';

/** A 3D curve parameterized by normalized arc length `u`, from 0 to 1. */
export interface Curve {
  readonly closed: boolean;
  readonly length: number;
  /** Outside [0, 1], a closed curve wraps and an open one clamps. */
  pointAt(u: number): Vec3;
  /** The unit tangent. */
  tangentAt(u: number): Vec3;
}

/** Options of `spline`. */
export interface CurveOptions {
  readonly closed?: boolean;
}

const SAMPLES_PER_SPAN = 128;

/** Reparameterizes a function over [0, 1] by arc length. */
export function curveOf(evaluate: (s: number) => Vec3, { closed = false, samples = 1024 } = {}): Curve {
  const arcLengths = new Float64Array(samples + 1);
  let previous = evaluate(0);
  for (let i = 1; i <= samples; i++) {
    const point = evaluate(i / samples);
    arcLengths[i] = arcLengths[i - 1] + vec3.distance(previous, point);
    if (!Number.isFinite(arcLengths[i])) {
      throw new InputError(`the curve function returned ${formatValue(point)} at s = ${i / samples}`, {
        hint: 'Return three finite numbers for each point.',
      });
    }
    previous = point;
  }
  const length = arcLengths[samples];
  const wrapOrClamp = (value: number): number => (closed ? wrap(value, 1) : clamp(value));
  const getParameter = (u: number): number => {
    const arcLength = wrapOrClamp(u) * length;
    const i = Math.min(findFloorIndex(arcLengths, arcLength), samples - 1);
    return (i + ((arcLength - arcLengths[i]) / (arcLengths[i + 1] - arcLengths[i]) || 0)) / samples;
  };
  return {
    closed,
    length,
    pointAt: (u) => evaluate(getParameter(u)),
    tangentAt(u: number): Vec3 {
      const s = getParameter(u);
      const step = 1e-3 / samples;
      return vec3.normalize(vec3.subtract(evaluate(wrapOrClamp(s + step)), evaluate(wrapOrClamp(s - step))), [0, 0, 1]);
    },
  };
}

/**
 * Creates a centripetal Catmull-Rom spline through `points`, which has no cusps or self-intersections within a span.
 */
export function spline(points: readonly Vec3[], { closed = false }: CurveOptions = {}): Curve {
  const controlPoints = points.filter((point, i) => i === 0 || vec3.distance(point, points[i - 1]) !== 0);
  if (
    closed &&
    controlPoints.length > 1 &&
    vec3.distance(controlPoints[0], controlPoints[controlPoints.length - 1]) === 0
  )
    controlPoints.pop();
  const count = controlPoints.length;
  if (count < 2) throw new InputError(`a spline has ${count} distinct points`, { hint: 'Pass at least 2 points.' });
  const spanCount = closed ? count : count - 1;
  const knotIntervals = Array.from({ length: spanCount }, (_, i) =>
    Math.sqrt(vec3.distance(controlPoints[i], controlPoints[(i + 1) % count])),
  );
  const cubics = interpolateCubics(controlPoints, knotIntervals, () => false);
  const evaluate = (s: number): Vec3 => {
    const span = Math.min(Math.floor(s * spanCount), spanCount - 1);
    return evaluateCubic(cubics[span], s * spanCount - span);
  };
  return curveOf(evaluate, { closed, samples: SAMPLES_PER_SPAN * spanCount });
}

/**
 * Normals of a rotation-minimizing frame, by the double reflection method of Wang, Jüttler, Zheng and Liu (2008). With
 * `closed`, the last point repeats the first, and the residual twist is distributed evenly.
 */
export function computeRotationMinimizingNormals(
  points: readonly Vec3[],
  tangents: readonly Vec3[],
  closed = false,
): Vec3[] {
  const reflect = (v: Vec3, planeNormal: Vec3): Vec3 => {
    const lengthSquared = vec3.dot(planeNormal, planeNormal);
    return lengthSquared < 1e-30
      ? v
      : vec3.subtract(v, vec3.scale(planeNormal, (2 * vec3.dot(planeNormal, v)) / lengthSquared));
  };
  const normals = [vec3.perpendicular(tangents[0])];
  for (let i = 1; i < points.length; i++) {
    const chord = vec3.subtract(points[i], points[i - 1]);
    const reflected = reflect(normals[i - 1], chord);
    normals.push(
      vec3.perpendicular(tangents[i], reflect(reflected, vec3.subtract(tangents[i], reflect(tangents[i - 1], chord)))),
    );
  }
  if (!closed) return normals;
  const last = normals.length - 1;
  const residualTwist = Math.atan2(
    vec3.dot(vec3.cross(normals[last], normals[0]), tangents[0]),
    vec3.dot(normals[last], normals[0]),
  );
  return normals.map((normal, i) => {
    const angle = (residualTwist * i) / last;
    return vec3.add(vec3.scale(normal, Math.cos(angle)), vec3.scale(vec3.cross(tangents[i], normal), Math.sin(angle)));
  });
}
