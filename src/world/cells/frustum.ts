import { type CameraPose, getHalfFovTangent, type Projection } from '../../math/camera.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';

/** A perspective camera with the aspect ratio of its image, which together define a view frustum. */
export interface Sight extends CameraPose, Pick<Projection, 'fov'> {
  /** Image width over height. */
  readonly aspect: number;
}

/** A rectangle of the image, as slopes from the view axis. */
export type ScreenRect = readonly [left: number, bottom: number, right: number, top: number];

/** The near plane distance at which boxes are clipped before projection. */
const NEAR_DEPTH = 1e-6;

export function unionRects(a: ScreenRect, b: ScreenRect): ScreenRect {
  return [Math.min(a[0], b[0]), Math.min(a[1], b[1]), Math.max(a[2], b[2]), Math.max(a[3], b[3])];
}

/** A view frustum that tests and projects packed AABBs: min xyz, max xyz from `boxes[offset]` on. */
export class Frustum {
  readonly eye: Vec3;
  readonly fullRect: ScreenRect;
  private readonly right: Vec3;
  private readonly up: Vec3;
  private readonly forward: Vec3;
  /** The view-space coordinates of a box's corners. */
  private readonly corners = new Float64Array(24);

  constructor({ position, target, up, fov, aspect }: Sight) {
    const slope = getHalfFovTangent(fov);
    this.eye = position;
    this.forward = vec3.normalize(vec3.subtract(target, position));
    this.up = vec3.perpendicular(this.forward, up);
    this.right = vec3.cross(this.forward, this.up);
    this.fullRect = [-slope * aspect, -slope, slope * aspect, slope];
  }

  /** A conservative test: false only if no part of an AABB projects into `rect`. */
  intersects(rect: ScreenRect, boxes: ArrayLike<number>, offset: number): boolean {
    const { eye, forward } = this;
    for (let side = 0; side < 4; side++) {
      const lateral = side & 1 ? this.up : this.right;
      let maxDistance = 0;
      for (let axis = 0; axis < 3; axis++) {
        const inward = (side < 2 ? 1 : -1) * (lateral[axis] - rect[side] * forward[axis]);
        maxDistance += inward * (boxes[offset + axis + (inward > 0 ? 3 : 0)] - eye[axis]);
      }
      if (!(maxDistance >= 0)) return false;
    }
    return true;
  }

  /** The intersection of `rect` with an AABB's projection, if any. */
  clipRect(rect: ScreenRect, boxes: ArrayLike<number>, offset: number): ScreenRect | undefined {
    if (!this.intersects(rect, boxes, offset)) return undefined;
    const { corners: c, eye, right, up, forward } = this;
    for (let i = 0; i < 8; i++) {
      const x = boxes[offset + (i & 1 ? 3 : 0)] - eye[0];
      const y = boxes[offset + (i & 2 ? 4 : 1)] - eye[1];
      const z = boxes[offset + (i & 4 ? 5 : 2)] - eye[2];
      c[3 * i] = x * right[0] + y * right[1] + z * right[2];
      c[3 * i + 1] = x * up[0] + y * up[1] + z * up[2];
      c[3 * i + 2] = x * forward[0] + y * forward[1] + z * forward[2];
    }
    let x0 = Infinity;
    let y0 = Infinity;
    let x1 = -Infinity;
    let y1 = -Infinity;
    const include = (x: number, y: number): void => {
      x0 = Math.min(x0, x);
      x1 = Math.max(x1, x);
      y0 = Math.min(y0, y);
      y1 = Math.max(y1, y);
    };
    for (let a = 0; a < 24; a += 3) {
      if (c[a + 2] < NEAR_DEPTH) continue;
      include(c[a] / c[a + 2], c[a + 1] / c[a + 2]);
      for (let bit = 1; bit < 8; bit *= 2) {
        const b = 3 * ((a / 3) ^ bit);
        if (c[b + 2] >= NEAR_DEPTH) continue;
        const t = (c[a + 2] - NEAR_DEPTH) / (c[a + 2] - c[b + 2]);
        include((c[a] + t * (c[b] - c[a])) / NEAR_DEPTH, (c[a + 1] + t * (c[b + 1] - c[a + 1])) / NEAR_DEPTH);
      }
    }
    const clipped: ScreenRect = [
      Math.max(x0, rect[0]),
      Math.max(y0, rect[1]),
      Math.min(x1, rect[2]),
      Math.min(y1, rect[3]),
    ];
    return clipped[0] < clipped[2] && clipped[1] < clipped[3] ? clipped : undefined;
  }
}
