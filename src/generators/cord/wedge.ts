import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';

/** The number of steps like the last one that fit in a wedge. */
const LOOKAHEAD_STEPS = 5;
/** The opening in the direction of motion, relative to the opening across it. */
const ASPECT_RATIO = 16;

/**
 * A thin convex wedge around a segment, which opens in the direction that the end of the segment is moving. In its
 * local frame, `a` is along the segment, `s` is the direction of motion, and `c` is across both.
 */
export class Wedge {
  // Scalar fields need no bounds check. They use `declare`, so that they are never initialized to undefined.
  declare private readonly ax: number;
  declare private readonly ay: number;
  declare private readonly az: number;
  declare private readonly sx: number;
  declare private readonly sy: number;
  declare private readonly sz: number;
  declare private readonly cx: number;
  declare private readonly cy: number;
  declare private readonly cz: number;
  /** The slopes of the leading plane and of the two flanks with respect to `a`. */
  declare private readonly leadingSlope: number;
  declare private readonly flankSlope: number;
  /** The offsets of the six planes at `a` = 0. */
  declare private readonly back: number;
  declare private readonly front: number;
  declare private readonly trailing: number;
  declare private readonly leading: number;
  declare private readonly center: number;
  declare private readonly halfWidth: number;

  /** The wedge contains the cubes of half extent `padding` around the three points. */
  constructor(from: Vec3, to: Vec3, previousEnd: Vec3, padding: number) {
    const line = vec3.subtract(to, from);
    const endDisplacement = vec3.subtract(to, previousEnd);
    const forward = vec3.normalize(line);
    const sideward = vec3.perpendicular(forward, endDisplacement);
    const across = vec3.cross(forward, sideward);
    const sideDisplacement = Math.abs(vec3.dot(endDisplacement, sideward));
    const opening = Math.min(0.5, (LOOKAHEAD_STEPS * sideDisplacement) / vec3.length(line));
    this.ax = forward[0];
    this.ay = forward[1];
    this.az = forward[2];
    this.sx = sideward[0];
    this.sy = sideward[1];
    this.sz = sideward[2];
    this.cx = across[0];
    this.cy = across[1];
    this.cz = across[2];
    this.leadingSlope = opening;
    this.flankSlope = opening / ASPECT_RATIO;
    this.back = Math.min(vec3.dot(forward, from), vec3.dot(forward, previousEnd)) - padding;
    this.front = vec3.dot(forward, to) + LOOKAHEAD_STEPS * vec3.length(endDisplacement) + padding;
    this.trailing = vec3.dot(sideward, from) - sideDisplacement - padding;
    this.leading = vec3.dot(sideward, from) + padding - opening * this.back;
    this.center = vec3.dot(across, from);
    this.halfWidth = padding - this.flankSlope * this.back;
  }

  /**
   * The outcode of a box in the frame of the wedge, given its centre and half extents: one bit per plane that it is
   * entirely outside.
   */
  computeOutcode(x: number, y: number, z: number, extentA: number, extentS: number, extentC: number): number {
    const a = this.ax * x + this.ay * y + this.az * z;
    const s = this.sx * x + this.sy * y + this.sz * z;
    const c = this.cx * x + this.cy * y + this.cz * z - this.center;
    const maxA = a + extentA;
    const width = this.halfWidth + this.flankSlope * maxA + extentC;
    return (
      +(maxA < this.back) |
      (+(a - extentA > this.front) << 1) |
      (+(s + extentS < this.trailing) << 2) |
      (+(s - extentS > this.leading + this.leadingSlope * maxA) << 3) |
      (+(c > width) << 4) |
      (+(-c > width) << 5)
    );
  }

  /** Whether a sphere is certainly inside. */
  containsSphere(point: Vec3, radius: number): boolean {
    return this.computeOutcode(point[0], point[1], point[2], -radius, -radius, -radius) === 0;
  }

  /** Whether the packed AABB at `boxes[offset]` is certainly outside. */
  excludesAabb(boxes: Float32Array, offset: number): boolean {
    const x = 0.5 * (boxes[offset + 3] - boxes[offset]);
    const y = 0.5 * (boxes[offset + 4] - boxes[offset + 1]);
    const z = 0.5 * (boxes[offset + 5] - boxes[offset + 2]);
    const extentA = Math.abs(this.ax) * x + Math.abs(this.ay) * y + Math.abs(this.az) * z;
    const extentS = Math.abs(this.sx) * x + Math.abs(this.sy) * y + Math.abs(this.sz) * z;
    const extentC = Math.abs(this.cx) * x + Math.abs(this.cy) * y + Math.abs(this.cz) * z;
    return (
      this.computeOutcode(
        boxes[offset] + x,
        boxes[offset + 1] + y,
        boxes[offset + 2] + z,
        extentA,
        extentS,
        extentC,
      ) !== 0
    );
  }
}
