import { z } from 'zod';
import { InputError } from '../../base/errors.ts';
import { RADIANS_PER_DEGREE } from '../../math/scalar.ts';
import type { Vec2 } from '../../math/vec2.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import type { ImageSize } from './images.ts';

/**
 * A pinhole camera. The ray through the image point (x, y) leaves `position` along `corner + x * across + y * down`.
 */
export interface Pinhole {
  readonly position: Vec3;
  readonly corner: Vec3;
  readonly across: Vec3;
  readonly down: Vec3;
}

/** A correspondence: the image coordinates of one scene point in the left and the right image. */
export type TiePoint = readonly [leftX: number, leftY: number, rightX: number, rightY: number];

const VEC3 = z.tuple([z.number(), z.number(), z.number()]).readonly();

export const CAMERA_SCHEMA = z.union(
  [
    z.strictObject({ position: VEC3, target: VEC3, up: VEC3.optional(), fov: z.number().gt(0).lt(180) }),
    z.strictObject({ position: VEC3, plane: z.number(), normal: VEC3.optional(), up: VEC3.optional() }),
  ],
  'Give { position, target, fov } for an image in pixels, or { position, plane, normal } for one on a fixed plane',
);

/**
 * A camera with a vertical field of view of `fov` degrees, whose image coordinates are pixels from the top left. Or the
 * camera of C. Chan's stereoscopic modeller (in Séquin, "Procedural Modeling", 1994), whose image plane is `plane`
 * metres along `normal` (+Z) from the world origin. Its image coordinates are metres from the foot of that normal: y
 * along `up`, and x along up × normal.
 */
export type CameraSettings = z.infer<typeof CAMERA_SCHEMA>;

/** The focal length in pixels for a vertical field of view in degrees. */
export function computeFocalLength(fov: number, { height }: ImageSize): number {
  return height / 2 / Math.tan((fov / 2) * RADIANS_PER_DEGREE);
}

export function computeFov(focal: number, { height }: ImageSize): number {
  return (2 * Math.atan(height / 2 / focal)) / RADIANS_PER_DEGREE;
}

/** A pinhole camera with the unit image axes `across` and `down`, and a principal point in pixels. */
export function createPinhole(position: Vec3, across: Vec3, down: Vec3, focal: number, principalPoint: Vec2): Pinhole {
  const corner = vec3.subtract(
    vec3.scale(vec3.cross(across, down), focal),
    vec3.add(vec3.scale(across, principalPoint[0]), vec3.scale(down, principalPoint[1])),
  );
  return { position, corner, across, down };
}

/** Converts camera settings to a pinhole camera. Settings with `fov` need the image `size`. */
export function pinholeOf(settings: CameraSettings, size?: ImageSize): Pinhole {
  const { position, up = [0, 1, 0] } = settings;
  if ('plane' in settings) {
    const normal = vec3.normalize(settings.normal ?? [0, 0, 1], [0, 0, 1]);
    const corner = vec3.subtract(vec3.scale(normal, settings.plane), position);
    const upAxis = vec3.perpendicular(normal, up);
    if (vec3.dot(corner, normal) !== 0) return { position, corner, across: vec3.cross(upAxis, normal), down: upAxis };
    throw new InputError('a camera lies in its own image plane', { hint: 'Move the camera or the plane.' });
  }
  if (!size) throw new InputError('the image size is unknown', { hint: 'Give the images, or --picture-size.' });
  if (vec3.distance(position, settings.target) === 0)
    throw new InputError("a camera's position equals its target", { hint: 'Give two different points.' });
  const forward = vec3.normalize(vec3.subtract(settings.target, position));
  const down = vec3.scale(vec3.perpendicular(forward, up), -1);
  return createPinhole(position, vec3.cross(down, forward), down, computeFocalLength(settings.fov, size), [
    size.width / 2,
    size.height / 2,
  ]);
}

/** The same camera for a resized image. */
export function resizePinhole(camera: Pinhole, from: ImageSize, to: ImageSize): Pinhole {
  return {
    ...camera,
    across: vec3.scale(camera.across, from.width / to.width),
    down: vec3.scale(camera.down, from.height / to.height),
  };
}

export function getRayDirection({ corner, across, down }: Pinhole, x: number, y: number): Vec3 {
  return vec3.add(corner, vec3.add(vec3.scale(across, x), vec3.scale(down, y)));
}

/** The homogeneous image coordinates (x w, y w, w) of a direction. w is negative if it points behind the camera. */
export function toHomogeneous({ corner, across, down }: Pinhole, direction: Vec3): Vec3 {
  const determinant = vec3.dot(vec3.cross(across, down), corner);
  return vec3.scale(
    [
      vec3.dot(vec3.cross(down, corner), direction),
      vec3.dot(vec3.cross(corner, across), direction),
      vec3.dot(vec3.cross(across, down), direction),
    ],
    1 / determinant,
  );
}

/** Projects a point to the image coordinates of a camera. */
export function project(camera: Pinhole, point: Vec3): Vec2 {
  const [x, y, depth] = toHomogeneous(camera, vec3.subtract(point, camera.position));
  return [x / depth, y / depth];
}

/** The result of triangulating a tie point. */
export interface Triangulated {
  /** The midpoint of the closest approach of the two rays. Undefined for parallel rays. */
  readonly position: Vec3 | undefined;
  /** The distance between the rays at their closest approach. */
  readonly residual: number;
  /** Whether the rays meet behind either camera. */
  readonly behind: boolean;
}

/** Triangulates a tie point by the midpoint method. */
export function triangulate(left: Pinhole, right: Pinhole, [leftX, leftY, rightX, rightY]: TiePoint): Triangulated {
  const a = vec3.normalize(getRayDirection(left, leftX, leftY));
  const b = vec3.normalize(getRayDirection(right, rightX, rightY));
  const baseline = vec3.subtract(right.position, left.position);
  const normal = vec3.cross(a, b);
  if (vec3.length(normal) < 1e-12)
    return { position: undefined, residual: vec3.length(vec3.cross(baseline, a)), behind: false };
  const [s, t] = [b, a].map((ray) => vec3.dot(vec3.cross(baseline, ray), normal) / vec3.dot(normal, normal));
  const leftPoint = vec3.add(left.position, vec3.scale(a, s));
  const rightPoint = vec3.add(right.position, vec3.scale(b, t));
  return {
    position: vec3.lerp(leftPoint, rightPoint, 0.5),
    residual: vec3.distance(leftPoint, rightPoint),
    behind: s < 0 || t < 0,
  };
}
