/** A 3D point or vector. */
export type Vec3 = readonly [x: number, y: number, z: number];

// Import as a namespace (`vec3.dot`). These functions allocate, so hot loops use flat arrays instead.

export function add(a: Vec3, b: Vec3): Vec3 {
  return [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
}

export function subtract(a: Vec3, b: Vec3): Vec3 {
  return [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
}

export function scale(a: Vec3, factor: number): Vec3 {
  return [a[0] * factor, a[1] * factor, a[2] * factor];
}

export function dot(a: Vec3, b: Vec3): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

export function cross(a: Vec3, b: Vec3): Vec3 {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

export function length(a: Vec3): number {
  return Math.sqrt(dot(a, a));
}

export function distance(a: Vec3, b: Vec3): number {
  return length(subtract(a, b));
}

/** The unit vector along `a`, or `fallback` if `a` is zero. */
export function normalize(a: Vec3, fallback: Vec3 = [0, 1, 0]): Vec3 {
  const magnitude = length(a);
  return magnitude === 0 ? fallback : scale(a, 1 / magnitude);
}

export function lerp(a: Vec3, b: Vec3, t: number): Vec3 {
  return [a[0] + (b[0] - a[0]) * t, a[1] + (b[1] - a[1]) * t, a[2] + (b[2] - a[2]) * t];
}

/** The unit vector perpendicular to the unit vector `a` that is closest to `toward`. */
export function perpendicular(a: Vec3, toward: Vec3 = [0, 1, 0]): Vec3 {
  const rejection = subtract(toward, scale(a, dot(a, toward)));
  if (length(rejection) > 1e-9 * length(toward)) return normalize(rejection);
  const other: Vec3 = Math.abs(a[2]) < 0.9 ? [0, 0, -1] : [0, 1, 0];
  return normalize(subtract(other, scale(a, dot(a, other))));
}

/** The point at `index` in an array of xyz triples. */
export function fromArray(points: ArrayLike<number>, index: number): Vec3 {
  return [points[3 * index], points[3 * index + 1], points[3 * index + 2]];
}

export function centroid(points: readonly Vec3[]): Vec3 {
  return scale(points.reduce(add, [0, 0, 0]), 1 / points.length);
}
