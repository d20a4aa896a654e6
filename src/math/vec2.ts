/** A 2D point or vector. */
export type Vec2 = readonly [x: number, y: number];

// Import as a namespace (`vec2.dot`). The functions have the same names as in vec3.ts.

export function subtract(a: Vec2, b: Vec2): Vec2 {
  return [a[0] - b[0], a[1] - b[1]];
}

export function dot(a: Vec2, b: Vec2): number {
  return a[0] * b[0] + a[1] * b[1];
}

export function cross(a: Vec2, b: Vec2): number {
  return a[0] * b[1] - a[1] * b[0];
}

export function distance(a: Vec2, b: Vec2): number {
  return Math.sqrt((b[0] - a[0]) ** 2 + (b[1] - a[1]) ** 2);
}

export function addScaled(origin: Vec2, direction: Vec2, factor: number): Vec2 {
  return [origin[0] + factor * direction[0], origin[1] + factor * direction[1]];
}

export function lerp(a: Vec2, b: Vec2, t: number): Vec2 {
  return [a[0] + (b[0] - a[0]) * t, a[1] + (b[1] - a[1]) * t];
}

export function midpoint(a: Vec2, b: Vec2): Vec2 {
  return lerp(a, b, 0.5);
}

/** The mean of the points. */
export function centroid(points: readonly Vec2[]): Vec2 {
  return points.reduce((sum, point) => addScaled(sum, point, 1 / points.length), [0, 0]);
}
