import { getHalfFovTangent } from '../../math/camera.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import type { RenderPass } from '../stereo.ts';

/** Generates primary rays from image coordinates. */
export class RayCamera {
  readonly position: Vec3;
  readonly forward: Vec3;
  readonly isOrthographic: boolean;
  /**
   * The steps of one pixel right and down, and the offset of the top left corner: at depth 1, or in metres if
   * orthographic.
   */
  private readonly pixelStepX: Vec3;
  private readonly pixelStepY: Vec3;
  private readonly topLeft: Vec3;
  private readonly pixelSize: number;
  /** The depth at which rays start. */
  private readonly near: number;

  /** An orthographic camera also sees up to `rearDistance` behind its position. */
  constructor(
    { position, target, up, fov, orthographic, shift, near = 0 }: RenderPass,
    width: number,
    height: number,
    rearDistance: number,
  ) {
    this.forward = vec3.normalize(vec3.subtract(target, position));
    const right = vec3.normalize(vec3.cross(this.forward, up), [1, 0, 0]);
    this.pixelSize = (2 * getHalfFovTangent(fov) * (orthographic ? vec3.distance(position, target) : 1)) / height;
    this.pixelStepX = vec3.scale(right, this.pixelSize);
    this.pixelStepY = vec3.scale(vec3.cross(this.forward, right), this.pixelSize);
    this.topLeft = vec3.add(
      vec3.scale(right, shift),
      vec3.add(vec3.scale(this.pixelStepX, -width / 2), vec3.scale(this.pixelStepY, -height / 2)),
    );
    this.position = position;
    this.isOrthographic = orthographic;
    this.near = orthographic ? -rearDistance : near;
  }

  /** Writes the origin and the unit direction of the ray through (x, y), in pixels from the top left. */
  generateRay(ray: Float64Array, x: number, y: number): void {
    const { position, forward, pixelStepX, pixelStepY, topLeft, near, isOrthographic } = this;
    for (let axis = 0; axis < 3; axis++) {
      const lateralOffset = topLeft[axis] + x * pixelStepX[axis] + y * pixelStepY[axis];
      ray[axis + 3] = isOrthographic ? forward[axis] : forward[axis] + lateralOffset;
      ray[axis] = position[axis] + near * ray[axis + 3] + (isOrthographic ? lateralOffset : 0);
    }
    const inverseLength = 1 / Math.sqrt(ray[3] * ray[3] + ray[4] * ray[4] + ray[5] * ray[5]);
    for (let axis = 3; axis < 6; axis++) ray[axis] *= inverseLength;
  }

  /** The width of a pixel at `depth`. */
  getPixelSize(depth: number): number {
    return this.isOrthographic ? this.pixelSize : this.pixelSize * Math.abs(depth);
  }

  getDepth(point: Vec3): number {
    return vec3.dot(vec3.subtract(point, this.position), this.forward);
  }

  /** The unit vector from `point` toward the camera. */
  getViewDirection(point: Vec3): Vec3 {
    return this.isOrthographic ? vec3.scale(this.forward, -1) : vec3.normalize(vec3.subtract(this.position, point));
  }
}
