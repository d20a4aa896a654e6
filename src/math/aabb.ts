import type { Vec3 } from './vec3.ts';
import * as vec3 from './vec3.ts';

/** An axis-aligned bounding box (AABB). It is empty if `min` exceeds `max`. */
export interface Bounds {
  readonly min: [x: number, y: number, z: number];
  readonly max: [x: number, y: number, z: number];
}

export function createEmptyBounds(): Bounds {
  return { min: [Infinity, Infinity, Infinity], max: [-Infinity, -Infinity, -Infinity] };
}

export function isEmptyBounds({ min, max }: Bounds): boolean {
  return min[0] > max[0];
}

export function getDiagonal(bounds: Bounds): number {
  return isEmptyBounds(bounds) ? 0 : vec3.distance(bounds.min, bounds.max);
}

export function getCenter(bounds: Bounds): Vec3 {
  return isEmptyBounds(bounds) ? [0, 0, 0] : vec3.lerp(bounds.min, bounds.max, 0.5);
}

export function getCorners({ min, max }: Bounds): Vec3[] {
  return Array.from({ length: 8 }, (_, i) => [(i & 1 ? max : min)[0], (i & 2 ? max : min)[1], (i & 4 ? max : min)[2]]);
}

/** Expands `bounds` to include xyz triples, and returns it. */
export function includePoints(bounds: Bounds, points: ArrayLike<number>): Bounds {
  for (let axis = 0; axis < 3; axis++) {
    let lower = bounds.min[axis];
    let upper = bounds.max[axis];
    for (let i = axis; i < points.length; i += 3) {
      if (points[i] < lower) lower = points[i];
      if (points[i] > upper) upper = points[i];
    }
    bounds.min[axis] = lower;
    bounds.max[axis] = upper;
  }
  return bounds;
}

/** Expands `bounds` to include xyz triples transformed by the affine matrix at `m[offset]`. */
export function includeTransformedPoints(
  bounds: Bounds,
  points: ArrayLike<number>,
  m: Float64Array,
  offset: number,
): void {
  for (let axis = 0; axis < 3; axis++) {
    const a = m[offset + axis];
    const b = m[offset + axis + 3];
    const c = m[offset + axis + 6];
    const d = m[offset + axis + 9];
    let lower = bounds.min[axis];
    let upper = bounds.max[axis];
    for (let i = 0; i < points.length; i += 3) {
      const value = a * points[i] + b * points[i + 1] + c * points[i + 2] + d;
      if (value < lower) lower = value;
      if (value > upper) upper = value;
    }
    bounds.min[axis] = lower;
    bounds.max[axis] = upper;
  }
}

export function createBounds(getMin: (axis: number) => number, getMax: (axis: number) => number): Bounds {
  const [min, max]: Bounds['min'][] = [getMin, getMax].map((getCoordinate) => [
    getCoordinate(0),
    getCoordinate(1),
    getCoordinate(2),
  ]);
  return min.some((value, axis) => value > max[axis]) ? createEmptyBounds() : { min, max };
}

export function createCenteredBounds(halfExtent: readonly number[]): Bounds {
  return createBounds(
    (axis) => -halfExtent[axis],
    (axis) => halfExtent[axis],
  );
}

export function createInfiniteBounds(): Bounds {
  return createCenteredBounds([Infinity, Infinity, Infinity]);
}

export function computePointBounds(points: ArrayLike<number>): Bounds {
  return includePoints(createEmptyBounds(), points);
}

export function padBounds({ min, max }: Bounds, margin: number): Bounds {
  return createBounds(
    (axis) => min[axis] - margin,
    (axis) => max[axis] + margin,
  );
}

export function unionBounds(boxes: readonly Bounds[]): Bounds {
  return createBounds(
    (axis) => boxes.reduce((lower, { min }) => Math.min(lower, min[axis]), Infinity),
    (axis) => boxes.reduce((upper, { max }) => Math.max(upper, max[axis]), -Infinity),
  );
}

export function intersectBounds(boxes: readonly Bounds[]): Bounds {
  return createBounds(
    (axis) => boxes.reduce((lower, { min }) => Math.max(lower, min[axis]), -Infinity),
    (axis) => boxes.reduce((upper, { max }) => Math.min(upper, max[axis]), Infinity),
  );
}

export function getMaxExtent(box: Bounds): number {
  return isEmptyBounds(box) ? 0 : Math.max(...box.max.map((upper, axis) => upper - box.min[axis]));
}

/** The cell centers of a `steps`³ grid over an AABB, as xyz triples. */
export function sampleCellCenters({ min, max }: Bounds, steps: number): Float64Array {
  const points = new Float64Array(3 * steps ** 3);
  for (let k = 0, offset = 0; k < steps; k++) {
    for (let j = 0; j < steps; j++) {
      for (let i = 0; i < steps; i++) {
        points[offset++] = min[0] + ((max[0] - min[0]) * (i + 0.5)) / steps;
        points[offset++] = min[1] + ((max[1] - min[1]) * (j + 0.5)) / steps;
        points[offset++] = min[2] + ((max[2] - min[2]) * (k + 0.5)) / steps;
      }
    }
  }
  return points;
}

/**
 * Expands the packed AABB at `boxes[boxOffset]` (min xyz, max xyz) to include an AABB transformed by the matrix at
 * `m[offset]` (Arvo's method).
 */
export function includeTransformedBounds(
  boxes: Float32Array | Float64Array,
  boxOffset: number,
  { min, max }: Bounds,
  m: Float64Array,
  offset = 0,
): void {
  if (min[0] > max[0]) return;
  for (let axis = 0; axis < 3; axis++) {
    let lower = m[offset + 9 + axis];
    let upper = lower;
    for (let k = 0; k < 3; k++) {
      const factor = m[offset + 3 * k + axis];
      lower += factor * (factor > 0 ? min : max)[k];
      upper += factor * (factor > 0 ? max : min)[k];
    }
    boxes[boxOffset + axis] = Math.min(boxes[boxOffset + axis], lower);
    boxes[boxOffset + axis + 3] = Math.max(boxes[boxOffset + axis + 3], upper);
  }
}

/** A read-only axis-aligned bounding box in metres. It may be flat. */
export interface Box {
  readonly min: Vec3;
  readonly max: Vec3;
}
