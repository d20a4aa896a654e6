import { formatValue, InputError } from '../base/errors.ts';
import { suggestName } from '../base/suggest.ts';
import type { View } from '../catalog/view.ts';
import { getCenter, getDiagonal } from '../math/aabb.ts';
import {
  type CameraDescription,
  createFirstPersonCamera,
  EYE_HEIGHT,
  FIRST_PERSON_FOCUS_DISTANCE,
  getHalfFovTangent,
} from '../math/camera.ts';
import { quatFromAxisAngle, rotateVector } from '../math/quaternion.ts';
import type { Vec3 } from '../math/vec3.ts';
import * as vec3 from '../math/vec3.ts';
import { getNearestName } from '../scene/graph/paths.ts';
import type { AnimationBounds } from './animation-bounds.ts';
import type { FrameDelta, RenderLayout } from './frame-delta.ts';
import { directionFromAngles } from './lighting-setup.ts';
import { getViewportCount } from './stereo.ts';

export const DEFAULT_FOV = 30;
const UP: Vec3 = [0, 1, 0];

/** The fraction of the image's width or height that the scene fills. */
const FILL_FRACTION = 0.86;

/** Azimuth and elevation. The poles are avoided, so that the up vector stays defined. */
export const SIDE_ANGLES: Readonly<Record<string, readonly [number, number]>> = {
  front: [0, 0],
  back: [180, 0],
  left: [-90, 0],
  right: [90, 0],
  top: [0, 89.99],
  bottom: [0, -89.99],
};

/** A three-quarter view, but closer to frontal for a flat scene. */
function chooseViewAngles({ bounds: { min, max } }: AnimationBounds): readonly [number, number] {
  const [width, height, depth] = vec3.subtract(max, min);
  if (depth < 0.2 * Math.min(width, height)) return [16, 10];
  if (width < 0.2 * Math.min(depth, height)) return [74, 10];
  if (height < 0.12 * Math.min(width, depth)) return [25, 42];
  if (height > 1.2 * Math.max(width, depth)) return [30, 14];
  return [width > 2 * depth ? 18 : 32, 22];
}

/** The closest camera from a direction whose frustum contains the whole animation, for a turntable from every side. */
export function frameAnimation(
  animationBounds: AnimationBounds,
  [azimuth, elevation]: readonly [number, number],
  aspect: number,
  view: View,
): CameraDescription {
  const center = getCenter(animationBounds.bounds);
  const backward = directionFromAngles(azimuth, Math.max(-89.99, Math.min(89.99, elevation)));
  const up = vec3.perpendicular(backward);
  const rotations = Array.from({ length: view.turntable ? 24 : 1 }, (_, i) => quatFromAxisAngle(UP, 15 * i));
  const points = rotations.flatMap((rotation) =>
    Array.from({ length: animationBounds.points.length / 3 }, (_, i) =>
      rotateVector(rotation, vec3.subtract(vec3.fromArray(animationBounds.points, i), center)),
    ),
  );
  const getMaxProjection = (direction: Vec3): number =>
    points.reduce((maxProjection, point) => Math.max(maxProjection, vec3.dot(point, direction)), -Infinity);
  // Each pair of opposite frustum planes is moved in until it touches, which fixes the offset and the distance.
  const [horizontal, vertical] = [vec3.cross(up, backward), up].map((axis, i) => {
    const slope = FILL_FRACTION * getHalfFovTangent(DEFAULT_FOV) * (i === 0 ? aspect / getViewportCount(view) : 1);
    const [high, low] = [1, -1].map((sign) =>
      getMaxProjection(vec3.add(vec3.scale(axis, sign), vec3.scale(backward, view.orthographic ? 0 : slope))),
    );
    return { offset: vec3.scale(axis, (high - low) / 2), distance: (high + low) / (2 * slope) };
  });
  const target = vec3.add(center, view.turntable ? vertical.offset : vec3.add(horizontal.offset, vertical.offset));
  const distance = Math.max(
    horizontal.distance,
    vertical.distance,
    getMaxProjection(backward) + 0.05 * getDiagonal(animationBounds.bounds),
  );
  return {
    position: vec3.add(target, vec3.scale(backward, distance)),
    target,
    up: UP,
    fov: DEFAULT_FOV,
    orthographic: view.orthographic ?? false,
  };
}

/**
 * The indices of the scene cameras that a view may use, of which the first visible one applies. Throws on an unknown
 * name.
 */
export function listCandidateCameras(layout: RenderLayout, { camera, turntable }: View): number[] {
  const names = layout.cameras.map(({ node }) => getNearestName(layout, node));
  if (camera === undefined && turntable) return [];
  if (camera === undefined) return [...layout.preferredCameras, ...names.keys()];
  if (typeof camera !== 'string') return [];
  if (names.includes(camera)) return [names.indexOf(camera)];
  const validNames = ['auto', ...Object.keys(SIDE_ANGLES), ...names.filter(Boolean)];
  if (validNames.includes(camera)) return [];
  throw new InputError(`unknown camera ${formatValue(camera)}`, { hint: suggestName(camera, validNames) });
}

/** The scene camera that a view uses in a frame, if any. */
export function getSceneCamera(
  layout: RenderLayout,
  animationBounds: AnimationBounds,
  view: View,
  cameras: FrameDelta['cameras'],
): CameraDescription | undefined {
  const candidates = listCandidateCameras(layout, view);
  const index = candidates.find((i) => cameras[i].isVisible) ?? candidates[0];
  if (index === undefined) return undefined;
  const { world, span } = cameras[index];
  const { orthographic, near, indoors } = layout.cameras[index];
  const position = vec3.fromArray(world, 3);
  const forward = vec3.normalize(vec3.scale(vec3.fromArray(world, 2), -1), [0, 0, -1]);
  const distance = orthographic
    ? span / 2 / getHalfFovTangent(DEFAULT_FOV)
    : indoors
      ? FIRST_PERSON_FOCUS_DISTANCE
      : Math.max(vec3.distance(position, getCenter(animationBounds.bounds)), 0.1 * getDiagonal(animationBounds.bounds));
  const target = vec3.add(position, vec3.scale(forward, distance));
  return {
    position,
    target,
    up: vec3.fromArray(world, 1),
    fov: orthographic ? DEFAULT_FOV : span,
    orthographic: orthographic || Boolean(view.orthographic),
    near,
    indoors,
  };
}

/** The camera that a view specifies, if it uses none of the scene's. */
export function getFixedCamera(animationBounds: AnimationBounds, view: View, aspect: number): CameraDescription {
  const { camera = 'auto', orthographic = false } = view;
  if (typeof camera === 'string')
    return frameAnimation(
      animationBounds,
      Object.hasOwn(SIDE_ANGLES, camera) ? SIDE_ANGLES[camera] : chooseViewAngles(animationBounds),
      aspect,
      view,
    );
  if ('azimuth' in camera) return frameAnimation(animationBounds, [camera.azimuth, camera.elevation], aspect, view);
  if ('feet' in camera) {
    const { feet, heading = 0, pitch = 0, indoors = true } = camera;
    return createFirstPersonCamera({ eye: vec3.add(feet, [0, EYE_HEIGHT, 0]), heading, pitch }, indoors);
  }
  if (vec3.distance(camera.position, camera.target) > 0) return { ...camera, up: UP, fov: DEFAULT_FOV, orthographic };
  throw new InputError('the camera position equals its target', { hint: 'Use two distinct points.' });
}

/** Orbits a camera about the vertical axis through `center`. */
export function orbitCamera(camera: CameraDescription, center: Vec3, degrees: number): CameraDescription {
  const rotation = quatFromAxisAngle(UP, degrees);
  const [position, target] = [camera.position, camera.target].map((point) =>
    vec3.add(center, rotateVector(rotation, vec3.subtract(point, center))),
  );
  return { ...camera, position, target, up: rotateVector(rotation, camera.up) };
}
