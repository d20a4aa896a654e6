import { z } from 'zod';
import { InputError, isInputError } from '../../base/errors.ts';
import { decodePhoto, type Photo } from '../../formats/photo.ts';
import type { Texture } from '../../geometry/mesh/material.ts';
import type { Vec2 } from '../../math/vec2.ts';
import { defineGenerator } from '../../scene/params/generator.ts';
import { imageInput } from '../../scene/params/inputs.ts';
import { integer, number, optional, structured } from '../../scene/params/params.ts';
import { runAerialDemo } from './aerial-demo.ts';
import { CAMERA_SCHEMA, type CameraSettings, computeFocalLength, pinholeOf } from './cameras.ts';
import type { ImageSize } from './images.ts';
import { reconstruct } from './reconstruct.ts';
import {
  createDemoScene,
  createPointsReport,
  createPointsScene,
  createPoseReport,
  createSurfaceScene,
} from './scenes.ts';
import { MIN_TIE_POINTS } from './sparse/epipolar.ts';
import { camerasOf, type EstimatedPose, estimatePose } from './sparse/pose.ts';
import { tiePointsInput } from './tie-points.ts';

export { decodePhoto, type Photo } from '../../formats/photo.ts';
export {
  type CameraSettings,
  type Pinhole,
  pinholeOf,
  project,
  type TiePoint,
  type Triangulated,
  triangulate,
} from './cameras.ts';
export { type DisparityMap, type MatchOptions, matchStereo } from './dense/match.ts';
export type { ImageSize } from './images.ts';
export { type Reconstruction, type ReconstructOptions, reconstruct } from './reconstruct.ts';
export { rectify, type Shot } from './rectify.ts';
export { findTiePoints } from './sparse/features.ts';
export { camerasOf, type EstimatedPose, estimatePose, type PoseOptions, type RelativePose } from './sparse/pose.ts';

/** A relative standard deviation of the focal length above this produces a notice. */
const MAX_FOCAL_UNCERTAINTY = 0.1;

async function decodeInputPhoto(texture: Texture | undefined, side: string): Promise<Photo> {
  const location = { item: `parameter ${side}` };
  if (!texture)
    throw new InputError(`the ${side} image is missing`, { at: location, hint: 'Give both --left and --right.' });
  return decodePhoto(texture).catch((error) => {
    throw isInputError(error) ? error.within(location) : error;
  });
}

/** Generates a surface from two images, or 3D points from tie points. */
export const stereo = defineGenerator({
  summary: 'A 3D surface from two photographs.',
  params: {
    left: imageInput({ doc: 'The left image. With none, a terrain is rendered and reconstructed.' }),
    right: imageInput({ doc: 'The right image.' }),
    disparities: optional(
      integer({
        default: 64,
        min: 1,
        max: 4096,
        doc: 'For a rectified pair, the number of disparities to search. Default: estimated.',
      }),
    ),
    tiePoints: tiePointsInput({
      doc: 'Points as [left x, left y, right x, right y]: a list, or a file with one per line.',
    }),
    cameras: optional(
      structured<readonly [CameraSettings, CameraSettings]>(z.tuple([CAMERA_SCHEMA, CAMERA_SCHEMA]), {
        default: [-0.1, 0.1].map((x) => ({ position: [x, 0, 0], target: [x, 0, -1], fov: 40 })) as never,
        doc: 'The left and the right camera, if they are known.',
      }),
    ),
    pictureSize: optional(
      structured<Vec2>(z.tuple([z.number().positive(), z.number().positive()]), {
        default: [640, 480],
        doc: 'The [width, height] of the images, for tie points without images.',
      }),
    ),
    fov: optional(
      number({
        default: 40,
        min: 1,
        max: 150,
        unit: 'degrees',
        doc: 'The vertical field of view, if the cameras are otherwise unknown.',
      }),
    ),
    baseline: number({
      default: 0.2,
      min: 0.0001,
      unit: 'm',
      doc: 'The distance between unknown cameras, which sets the scale.',
    }),
    matchSize: integer({
      evolves: false,
      default: 1600,
      min: 64,
      max: 8192,
      doc: 'Larger images are downsampled to this many pixels for matching.',
    }),
    resolution: integer({
      evolves: false,
      default: 320,
      min: 16,
      max: 4096,
      doc: 'The maximum number of vertices along the longer side of the mesh.',
    }),
  },
  async build(
    { left, right, tiePoints, cameras: settings, pictureSize, fov, baseline, ...rest },
    { seed, duration, notice },
  ) {
    const getCameras = (size?: ImageSize) =>
      settings && ([pinholeOf(settings[0], size), pinholeOf(settings[1], size)] as const);
    const reportPose = (pose: EstimatedPose, size: ImageSize) => {
      if (pose.focalDoubt > MAX_FOCAL_UNCERTAINTY)
        notice('These images do not determine the focal length, so depth may be stretched. Give --fov if you know it.');
      return createPoseReport(pose, size);
    };
    if (left || right) {
      if (settings?.some((camera) => 'plane' in camera))
        throw new InputError('a camera with a fixed plane has no pixels', {
          at: { item: 'parameter cameras' },
          hint: 'With images, give { position, target, fov }.',
        });
      const leftPhoto = await decodeInputPhoto(left, 'left');
      const rightPhoto = await decodeInputPhoto(right, 'right');
      const cameras = getCameras(leftPhoto);
      const reconstruction = reconstruct(leftPhoto, rightPhoto, { ...rest, cameras, tiePoints, fov, baseline, seed });
      if (!cameras && tiePoints.length > 0 && tiePoints.length < MIN_TIE_POINTS)
        notice(`With fewer than ${MIN_TIE_POINTS} tie points, automatically detected ones are added to them.`);
      const points = cameras && tiePoints.length > 0 ? createPointsReport(cameras, tiePoints) : {};
      return createSurfaceScene(
        reconstruction,
        reconstruction.pose ? reportPose(reconstruction.pose, leftPhoto) : points,
        duration,
      );
    }
    if (tiePoints.length === 0 && !settings) return createDemoScene(runAerialDemo(seed, rest.resolution), duration);
    if (tiePoints.length === 0)
      throw new InputError('cameras were given without images or tie points', {
        hint: 'Give --tie-points, or --left and --right.',
      });
    const size = pictureSize && { width: pictureSize[0], height: pictureSize[1] };
    const cameras = getCameras(size);
    if (cameras) return createPointsScene(cameras, tiePoints, {});
    if (!size)
      throw new InputError('tie points need cameras or an image size', {
        hint: 'Give --cameras, the images, or their size as --picture-size.',
      });
    const pose = estimatePose(tiePoints, size, { focal: fov && computeFocalLength(fov, size), seed });
    return createPointsScene(camerasOf(pose, size, baseline), pose.inliers, reportPose(pose, size));
  },
});

export default stereo;
