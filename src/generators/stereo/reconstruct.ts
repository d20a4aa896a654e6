import { InputError } from '../../base/errors.ts';
import type { Pixels } from '../../formats/image.ts';
import type { Photo } from '../../formats/photo.ts';
import type { FloatMap } from '../../geometry/heightfield/heightfield.ts';
import { faceCountOf, type Mesh } from '../../geometry/mesh/mesh.ts';
import { quantile } from '../../math/scalar.ts';
import { computeFocalLength, createPinhole, type Pinhole, resizePinhole, type TiePoint } from './cameras.ts';
import { checkSizes, checkTexture } from './checks.ts';
import { type DisparityMap, matchStereo } from './dense/match.ts';
import { createDepthMesh } from './depth-mesh.ts';
import { downsample, type ImageSize } from './images.ts';
import { rectify, type Shot } from './rectify.ts';
import { MIN_TIE_POINTS } from './sparse/epipolar.ts';
import { findTiePoints } from './sparse/features.ts';
import { camerasOf, type EstimatedPose, estimatePose } from './sparse/pose.ts';

/** Options of `reconstruct`. */
export interface ReconstructOptions {
  readonly cameras?: readonly [Pinhole, Pinhole];
  /** Eight or more replace the automatically detected ones. */
  readonly tiePoints?: readonly TiePoint[];
  /** Declares that the pair is rectified, and gives the number of disparities to search. */
  readonly disparities?: number;
  /** The vertical field of view, in degrees. */
  readonly fov?: number;
  /** Metres between unknown cameras. Default: 0.2. */
  readonly baseline?: number;
  /** The maximum size of the longer side at which the images are matched. Default: 1600. */
  readonly matchSize?: number;
  /** The maximum number of vertices along the longer side of the mesh. */
  readonly resolution?: number;
  readonly seed?: number;
}

/** The result of `reconstruct`. */
export interface Reconstruction {
  /** Its UVs refer to the image of the left shot. */
  readonly mesh: Mesh;
  /** The rectified pair that was matched. */
  readonly shots: readonly [Shot, Shot];
  /** For the input left image if the pair was already rectified, else for the left shot. */
  readonly disparity: FloatMap;
  readonly agreement: number;
  /** Present if the cameras were estimated. */
  readonly pose?: EstimatedPose;
  /** The pixels that were added to the disparities of a rectified pair to bring all of it in front of the cameras. */
  readonly offset?: number;
}

const DEFAULT_FOV = 40;
/** Fewer detected matches than this do not constrain the cameras. */
const MIN_DETECTED_TIE_POINTS = 12;

function isRectified(ties: readonly TiePoint[], pixelSize: number): boolean {
  const verticalDisparities = Float64Array.from(ties, ([, y, , v]) => Math.abs(y - v)).sort();
  return quantile(verticalDisparities, 0.7) < 0.6 * pixelSize;
}

/** Converts the disparities of a downsampled image to full resolution. */
function upsampleDisparities(map: FloatMap, { width, height }: ImageSize): FloatMap {
  if (map.width === width) return map;
  const values = new Float32Array(width * height);
  for (let y = 0; y < height; y++) {
    const row = Math.floor(((y + 0.5) * map.height) / height) * map.width;
    for (let x = 0; x < width; x++)
      values[y * width + x] = (map.values[row + Math.floor(((x + 0.5) * map.width) / width)] * width) / map.width;
  }
  return { width, height, values };
}

/**
 * Parallel cameras give no negative disparity. A pair that has some was shifted together, and this offset shifts it
 * apart again.
 */
function computeDisparityOffset({ values, matched }: DisparityMap): number {
  const samples = values.filter((_, pixelIndex) => pixelIndex % 7 === 0 && matched[pixelIndex] > 0).sort();
  const lowDisparity = quantile(samples, 0.02);
  const highDisparity = quantile(samples, 0.98);
  if (Math.max(-lowDisparity, highDisparity) < 0.25)
    throw new InputError('the two images have no parallax', {
      hint: 'Give one image from the left and one from the right.',
    });
  return lowDisparity < 0.5 ? (highDisparity - lowDisparity) / 2 + 1 - lowDisparity : 0;
}

/**
 * Reconstructs a surface from two photographs, with known or unknown cameras. An unknown left camera is at the origin
 * and looks along -Z.
 */
export function reconstruct(left: Photo, right: Photo, options: ReconstructOptions = {}): Reconstruction {
  const { tiePoints = [], disparities, fov, baseline = 0.2, matchSize = 1600, resolution, seed } = options;
  checkSizes(left, right);
  const downsampled: Pixels[] = [left, right].map((image) => downsample(image, matchSize));
  for (const [i, side] of ['left', 'right'].entries()) checkTexture(downsampled[i], side);
  const scale = left.width / downsampled[0].width;
  const scaleTiePoints = (ties: readonly TiePoint[], factor: number): TiePoint[] =>
    ties.map(([x, y, u, v]) => [x * factor, y * factor, u * factor, v * factor]);
  const isMarked = tiePoints.length >= MIN_TIE_POINTS;
  const ties =
    isMarked || disparities
      ? tiePoints
      : [...tiePoints, ...scaleTiePoints(findTiePoints(downsampled[0], downsampled[1]), scale)];
  const focal = fov === undefined ? undefined : computeFocalLength(fov, left);
  const createReconstruction = (
    shots: readonly [Shot, Shot],
    map: DisparityMap,
    overlapOnly: boolean,
  ): Reconstruction => {
    const mesh = createDepthMesh(...shots, map, { resolution, overlapOnly });
    if (faceCountOf(mesh) > 0) return { mesh, shots, disparity: map, agreement: map.agreement };
    throw new InputError('the reconstructed surface is entirely behind the cameras', {
      hint: 'Check the cameras and their order.',
    });
  };
  if (
    !options.cameras &&
    (disparities || (ties.length < MIN_DETECTED_TIE_POINTS && !isMarked) || isRectified(ties, scale))
  ) {
    const map = matchStereo(downsampled[0], downsampled[1], {
      disparities: disparities && Math.ceil(disparities / scale),
    });
    const { width, height } = map;
    const offset = computeDisparityOffset(map);
    const focalLength = (focal ?? left.focal ?? computeFocalLength(DEFAULT_FOV, left)) / scale;
    const createShot = (i: number): Shot => ({
      picture: downsampled[i],
      camera: createPinhole([i * baseline, 0, 0], [1, 0, 0], [0, -1, 0], focalLength, [
        width / 2 + i * offset,
        height / 2,
      ]),
    });
    return {
      ...createReconstruction([createShot(0), createShot(1)], map, false),
      disparity: upsampleDisparities(map, left),
      offset: offset * scale,
    };
  }
  const pose = options.cameras ? undefined : estimatePose(ties, left, { focal, likelyFocal: left.focal, seed });
  const cameras = options.cameras ?? camerasOf(pose as EstimatedPose, left, baseline);
  const [a, b] = downsampled.map((image, i) => ({ picture: image, camera: resizePinhole(cameras[i], left, image) }));
  const shots = rectify(a, b, scaleTiePoints(pose?.inliers ?? (ties.length < MIN_TIE_POINTS ? [] : ties), 1 / scale));
  return {
    ...createReconstruction(shots, matchStereo(shots[0].picture, shots[1].picture, { eitherWay: true }), true),
    pose,
  };
}
