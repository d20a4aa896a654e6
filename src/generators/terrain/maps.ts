import { encode } from 'fast-png';
import { findNonFinite } from '../../base/checks.ts';
import { InputError } from '../../base/errors.ts';
import { hasExtension, type InputFile } from '../../base/files.ts';
import { textureFromPixels } from '../../formats/image.ts';
import { readPfm } from '../../formats/pfm.ts';
import { decodeBrightness } from '../../formats/photo.ts';
import { type FloatMap, normalizeHeights, shadingOf } from '../../geometry/heightfield/heightfield.ts';
import { checkTriangleCount } from '../../geometry/mesh/create-mesh.ts';
import { createTexture } from '../../geometry/mesh/texture.ts';
import { clamp, lerp } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';

const SKY: Vec3 = [58, 118, 205];
const CLOUD: Vec3 = [255, 255, 255];

/** Reads the values of a PFM file, or the brightness of an image from 0 for black to `whiteHeight`. */
export async function readHeights(file: InputFile, whiteHeight: number): Promise<FloatMap> {
  const decodeImage = async (): Promise<FloatMap> => {
    const image = await decodeBrightness(createTexture(file));
    return { ...image, values: image.values.map((value) => whiteHeight * (value || 0)) };
  };
  const map = hasExtension(file.path, '.pfm') ? readPfm(file) : await decodeImage();
  const location = { file: file.path };
  const nonFiniteIndex = findNonFinite(map.values);
  checkTriangleCount(2 * (map.width - 1) * (map.height - 1), location);
  if (nonFiniteIndex >= 0)
    throw new InputError(
      `column ${nonFiniteIndex % map.width} of row ${Math.floor(nonFiniteIndex / map.width)} has no height`,
      {
        at: location,
        hint: 'Replace the non-finite values in the height map.',
      },
    );
  if (Math.min(map.width, map.height) < 2)
    throw new InputError('the height map is too small', { at: location, hint: 'Give at least 2 pixels per side.' });
  return map;
}

export function writeShadingPng(map: FloatMap, spacing: number, light: Vec3): Uint8Array {
  const data = Uint8Array.from(shadingOf(map, spacing, light).values, (value) => Math.round(255 * value));
  return encode({ width: map.width, height: map.height, channels: 1, data });
}

export function writeCloudsPng(map: FloatMap): Uint8Array {
  const fractions = normalizeHeights(map);
  const data = new Uint8ClampedArray(4 * fractions.length).map((_, i) =>
    i % 4 === 3 ? 255 : lerp(SKY[i % 4], CLOUD[i % 4], clamp(2 * fractions[i >> 2] - 0.7)),
  );
  return textureFromPixels({ ...map, data }).bytes;
}
