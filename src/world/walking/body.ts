import { EYE_HEIGHT } from '../../math/camera.ts';
import type { TriangleBuffer } from './obstacles.ts';

// A walker's collision shape is an upright cylinder. Faces between knee and head height push it sideways, and it stands
// on the highest walkable face below its knees, which is how it climbs stairs.

/** The walker's dimensions in metres. `step` is the maximum step height. */
export const BODY = { radius: 0.25, height: 1.75, eye: EYE_HEIGHT, step: 0.36 } as const;

/** The cosine of the maximum walkable slope, 50 degrees. */
const MIN_GROUND_NORMAL_Y = 0.64;
/** Slightly less than the body's radius, so that a ledge in a wall that it touches is not ground. */
const FOOT_RADIUS = BODY.radius - 0.03;

/** Collision queries between the walker's cylinder and nearby triangles. Each call stores its results in the fields. */
export class CylinderCollider {
  /** The maximum penetration depth of any triangle, and of a static one. */
  depth = 0;
  staticDepth = 0;
  /**
   * The horizontal unit contact normal of the deepest triangle. It is zero if that triangle crosses the cylinder's
   * axis.
   */
  normalX = 0;
  normalZ = 0;
  /** The instance that `findGround` found, or -1. */
  support = -1;
  /** The xyz vertices of a triangle clipped by one height, and then by two. */
  private readonly halfClipped = new Float64Array(12);
  private readonly clipped = new Float64Array(15);
  /** The xyz closest point that `getHorizontalDistance` found. */
  private readonly closestPoint = new Float64Array(3);

  /** Measures the penetration of a cylinder with its base at a point. */
  measurePenetration({ vertices, count, staticCount }: TriangleBuffer, x: number, y: number, z: number): void {
    this.depth = 0;
    this.staticDepth = 0;
    for (let i = 0; i < count; i++) {
      const distance = this.getHorizontalDistance(vertices, 9 * i, x, z, y + BODY.step, y + BODY.height);
      const depth = BODY.radius - distance;
      if (i < staticCount && depth > this.staticDepth) this.staticDepth = depth;
      if (depth <= this.depth) continue;
      this.depth = depth;
      this.normalX = distance > 0 ? (x - this.closestPoint[0]) / distance : 0;
      this.normalZ = distance > 0 ? (z - this.closestPoint[2]) / distance : 0;
    }
  }

  /** The height of the highest walkable face within one step above or below a point, or -Infinity. */
  findGround({ vertices: c, count, instances }: TriangleBuffer, x: number, y: number, z: number): number {
    let maxHeight = -Infinity;
    this.support = -1;
    for (let i = 0, offset = 0; i < count; i++, offset += 9) {
      if (this.getHorizontalDistance(c, offset, x, z, y - BODY.step, y + BODY.step) > FOOT_RADIUS) continue;
      const ux = c[offset + 3] - c[offset];
      const uy = c[offset + 4] - c[offset + 1];
      const uz = c[offset + 5] - c[offset + 2];
      const vx = c[offset + 6] - c[offset];
      const vy = c[offset + 7] - c[offset + 1];
      const vz = c[offset + 8] - c[offset + 2];
      const nx = uy * vz - uz * vy;
      const ny = uz * vx - ux * vz;
      const nz = ux * vy - uy * vx;
      if (Math.abs(ny) <= MIN_GROUND_NORMAL_Y * Math.hypot(nx, ny, nz)) continue;
      const height =
        c[offset + 1] - (nx * (this.closestPoint[0] - c[offset]) + nz * (this.closestPoint[2] - c[offset + 2])) / ny;
      if (height <= maxHeight) continue;
      maxHeight = height;
      this.support = instances[i];
    }
    return maxHeight;
  }

  /**
   * The horizontal distance from a point to the part of a triangle between two heights. It may be Infinity beyond the
   * radius.
   */
  private getHorizontalDistance(
    c: Float64Array,
    offset: number,
    x: number,
    z: number,
    low: number,
    high: number,
  ): number {
    const { radius } = BODY;
    if (
      Math.min(c[offset + 1], c[offset + 4], c[offset + 7]) > high ||
      Math.max(c[offset + 1], c[offset + 4], c[offset + 7]) < low
    )
      return Infinity;
    const offX = Math.max(
      0,
      Math.min(c[offset], c[offset + 3], c[offset + 6]) - x,
      x - Math.max(c[offset], c[offset + 3], c[offset + 6]),
    );
    const offZ = Math.max(
      0,
      Math.min(c[offset + 2], c[offset + 5], c[offset + 8]) - z,
      z - Math.max(c[offset + 2], c[offset + 5], c[offset + 8]),
    );
    if (offX * offX + offZ * offZ > radius * radius) return Infinity;
    const { clipped: p, halfClipped, closestPoint } = this;
    const end = clipByHeight(halfClipped, 0, clipByHeight(c, offset, 9, low, 1, halfClipped), high, -1, p);
    let minDistanceSquared = Infinity;
    let crossings = 0;
    for (let i = 0, j = end - 3; i < end; j = i, i += 3) {
      const dx = p[i] - p[j];
      const dz = p[i + 2] - p[j + 2];
      const t = Math.max(0, Math.min(1, ((x - p[j]) * dx + (z - p[j + 2]) * dz) / (dx * dx + dz * dz) || 0));
      const distanceSquared = (p[j] + t * dx - x) ** 2 + (p[j + 2] + t * dz - z) ** 2;
      if (p[i + 2] > z !== p[j + 2] > z && x < p[j] + ((z - p[j + 2]) * dx) / dz) crossings++;
      if (distanceSquared >= minDistanceSquared) continue;
      minDistanceSquared = distanceSquared;
      closestPoint[0] = p[j] + t * dx;
      closestPoint[2] = p[j + 2] + t * dz;
    }
    if (crossings % 2 === 0) return Math.sqrt(minDistanceSquared);
    closestPoint[0] = x;
    closestPoint[2] = z;
    return 0;
  }
}

/** Clips a polygon to above (`side` 1) or below (-1) a height, and returns the number of values written. */
function clipByHeight(
  p: Float64Array,
  offset: number,
  size: number,
  height: number,
  side: number,
  out: Float64Array,
): number {
  let end = 0;
  for (let i = offset, j = offset + size - 3; i < offset + size; j = i, i += 3) {
    const from = side * (p[j + 1] - height);
    const to = side * (p[i + 1] - height);
    if (from * to < 0) for (let k = 0; k < 3; k++) out[end++] = p[j + k] + (from / (from - to)) * (p[i + k] - p[j + k]);
    if (to >= 0) for (let k = 0; k < 3; k++) out[end++] = p[i + k];
  }
  return end;
}
