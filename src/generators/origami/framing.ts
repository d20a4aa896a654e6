import { getUnitCirclePoint, RADIANS_PER_DEGREE } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';

export const FOV = 24;
/** The narrowest supported aspect ratio (width over height), and the fraction of the viewport that the paper fills. */
const MIN_ASPECT = 0.85;
const FILL_FRACTION = 0.86;

export interface Framing {
  readonly position: Vec3;
  readonly target: Vec3;
  /** The view height at the target. */
  readonly size: number;
}

export function getViewDirection(azimuth: number, elevation: number): Vec3 {
  const [z, x] = getUnitCirclePoint(azimuth);
  const [horizontal, y] = getUnitCirclePoint(elevation);
  return [x * horizontal, y, z * horizontal];
}

export function projectOntoAxis(points: readonly Vec3[], axis: Vec3): [min: number, max: number] {
  let min = Infinity;
  let max = -Infinity;
  for (const point of points) {
    min = Math.min(min, vec3.dot(point, axis));
    max = Math.max(max, vec3.dot(point, axis));
  }
  return [min, max];
}

/** Fits a camera to `points`. `viewDirection` points from the target to the camera. */
export function framePoints(points: readonly Vec3[], viewDirection: Vec3): Framing {
  const up = vec3.perpendicular(viewDirection);
  const right = vec3.cross(up, viewDirection);
  const target = [right, up, viewDirection]
    .map((axis) => vec3.scale(axis, projectOntoAxis(points, axis).reduce((min, max) => min + max) / 2))
    .reduce(vec3.add);
  const slope = FILL_FRACTION * Math.tan((FOV / 2) * RADIANS_PER_DEGREE);
  const distance = points.reduce((max, point) => {
    const offset = vec3.subtract(point, target);
    const lateral = Math.max(Math.abs(vec3.dot(offset, up)), Math.abs(vec3.dot(offset, right)) / MIN_ASPECT);
    return Math.max(max, vec3.dot(offset, viewDirection) + lateral / slope);
  }, 0);
  return { position: vec3.add(target, vec3.scale(viewDirection, distance)), target, size: 2 * distance * slope };
}
