import type { View } from '../catalog/view.ts';
import type { CameraDescription } from '../math/camera.ts';
import * as vec3 from '../math/vec3.ts';

/** The interocular distance as a fraction of the distance to the target, which most viewers can fuse. */
const EYE_SEPARATION = 1 / 30;

/** One render pass of an image: the whole image, or one eye of a stereo pair. */
export interface RenderPass extends CameraDescription {
  /** The off-axis lens shift to the right, per metre of depth. */
  readonly shift: number;
  /** Its index among the side-by-side viewports. */
  readonly column: number;
  /** Whether it writes only green and blue, over the previous eye. */
  readonly isCyan: boolean;
}

/** The number of side-by-side viewports. */
export function getViewportCount({ stereo }: View): number {
  return stereo === 'parallel' || stereo === 'cross' ? 2 : 1;
}

/**
 * The camera itself, or a left and a right eye. The eyes have parallel axes and off-axis frusta that meet at the
 * target, so there is no vertical parallax and the target lies in the screen plane.
 */
export function getRenderPasses(camera: CameraDescription, { stereo }: View): RenderPass[] {
  if (!stereo) return [{ ...camera, shift: 0, column: 0, isCyan: false }];
  const { position, target, up } = camera;
  const right = vec3.normalize(vec3.cross(vec3.subtract(target, position), up), [1, 0, 0]);
  return [-1, 1].map((side) => {
    const offset = vec3.scale(right, (side * EYE_SEPARATION * vec3.distance(position, target)) / 2);
    return {
      ...camera,
      position: vec3.add(position, offset),
      target: vec3.add(target, offset),
      orthographic: false,
      shift: (-side * EYE_SEPARATION) / 2,
      column: Number(stereo === (side > 0 ? 'parallel' : 'cross')),
      isCyan: stereo === 'anaglyph' && side > 0,
    };
  });
}
