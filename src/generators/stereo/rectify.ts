import { InputError } from '../../base/errors.ts';
import type { Pixels } from '../../formats/image.ts';
import { quantile } from '../../math/scalar.ts';
import type { Vec2 } from '../../math/vec2.ts';
import * as vec3 from '../../math/vec3.ts';
import { createPinhole, getRayDirection, type Pinhole, type TiePoint, toHomogeneous } from './cameras.ts';
import { type ImageSize, sampleBilinear } from './images.ts';

/** An image and the camera that took it. */
export interface Shot {
  readonly picture: Pixels;
  readonly camera: Pinhole;
}

/** The cosine of the maximum angle between an image corner and the common optical axis. */
const MIN_AXIS_COSINE = 0.25;

/** Warps a shot to another camera at the same position. Pixels outside the source image are transparent. */
function warpToCamera({ picture, camera }: Shot, to: Pinhole, { width, height }: ImageSize): Pixels {
  const [corner, across, down] = [to.corner, to.across, to.down].map((axis) => toHomogeneous(camera, axis));
  const data = new Uint8ClampedArray(4 * width * height);
  for (let y = 0.5, offset = 0; y < height; y++) {
    for (let x = 0.5; x < width; x++, offset += 4) {
      const depth = corner[2] + x * across[2] + y * down[2];
      const u = (corner[0] + x * across[0] + y * down[0]) / depth;
      const v = (corner[1] + x * across[1] + y * down[1]) / depth;
      if (!(depth > 0 && u >= 0 && v >= 0 && u <= picture.width && v <= picture.height)) continue;
      for (let channel = 0; channel < 4; channel++)
        data[offset + channel] = sampleBilinear(picture.data, picture, u, v, 4, channel);
    }
  }
  return { width, height, data };
}

/**
 * Rotates both cameras to a common optical axis perpendicular to the baseline, so that each point lies in the same row
 * of both images. The right image is shifted until the median of `ties`, or else the image centre, has zero disparity.
 */
export function rectify(left: Shot, right: Shot, ties: readonly TiePoint[] = []): [left: Shot, right: Shot] {
  const { width, height } = left.picture;
  const baseline = vec3.subtract(right.camera.position, left.camera.position);
  if (vec3.length(baseline) === 0)
    throw new InputError('both cameras have the same position', {
      hint: 'Depth needs a non-zero baseline between the two images.',
    });
  const across = vec3.normalize(baseline);
  const [a, b] = [left, right].map(({ camera }) => vec3.normalize(getRayDirection(camera, width / 2, height / 2)));
  const forward = vec3.perpendicular(across, vec3.add(a, b));
  const down = vec3.cross(forward, across);
  const toRectified = ({ camera }: Shot, x: number, y: number): Vec2 => {
    const ray = vec3.normalize(getRayDirection(camera, x, y));
    if (vec3.dot(ray, forward) > MIN_AXIS_COSINE)
      return [vec3.dot(ray, across) / vec3.dot(ray, forward), vec3.dot(ray, down) / vec3.dot(ray, forward)];
    throw new InputError('the camera moved toward the scene or rotated too far, so the images cannot be rectified', {
      hint: 'Move the camera sideways between the two images.',
    });
  };
  const corners = [0, width].flatMap((x) => [0, height].map((y) => toRectified(left, x, y)));
  const [[x0, x1], [y0, y1]] = [0, 1].map((axis) =>
    [Math.min, Math.max].map((reduce) => reduce(...corners.map((corner) => corner[axis]))),
  );
  const focal = Math.min(
    1.2 * Math.sqrt((width * height) / ((x1 - x0) * (y1 - y0))),
    vec3.length(getRayDirection(left.camera, width / 2, height / 2)) / vec3.length(left.camera.across),
  );
  const size = { width: Math.round(focal * (x1 - x0)), height: Math.round(focal * (y1 - y0)) };
  const pairs: readonly TiePoint[] = ties.length > 0 ? ties : [[width / 2, height / 2, width / 2, height / 2]];
  const shifts = Float64Array.from(pairs, ([x, y, u, v]) => toRectified(right, u, v)[0] - toRectified(left, x, y)[0]);
  const rectifyShot = (shot: Shot, shift: number): Shot => {
    const camera = createPinhole(shot.camera.position, across, down, focal, [-focal * (x0 + shift), -focal * y0]);
    return { camera, picture: warpToCamera(shot, camera, size) };
  };
  return [rectifyShot(left, 0), rectifyShot(right, quantile(shifts.sort(), 0.5))];
}
