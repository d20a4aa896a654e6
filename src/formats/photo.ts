import type { FloatMap } from '../geometry/heightfield/heightfield.ts';
import type { Texture } from '../geometry/mesh/material.ts';
import { decodeFullDepth, decodeTexture, type Pixels } from './image.ts';

/** An image with its Exif orientation applied. */
export interface Photo extends Pixels {
  /** The focal length in pixels, if the Exif data has it. */
  readonly focal?: number;
}

const FULL_FRAME_DIAGONAL_MM = Math.hypot(36, 24);

/**
 * Exif orientations 2 to 4 flip the image horizontally, both ways and vertically. 5 to 8 transpose it and then apply 1
 * to 4.
 */
function applyOrientation(stored: Pixels, orientation: number): Pixels {
  if (!(orientation > 1 && orientation <= 8)) return stored;
  const isSwapped = orientation > 4;
  const mirror = (orientation - 1) % 4;
  const width = isSwapped ? stored.height : stored.width;
  const height = isSwapped ? stored.width : stored.height;
  const data = new Uint8ClampedArray(4 * width * height);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const x = mirror === 1 || mirror === 2 ? width - 1 - (pixel % width) : pixel % width;
    const y = mirror >= 2 ? height - 1 - Math.floor(pixel / width) : Math.floor(pixel / width);
    const sourcePixel = isSwapped ? x * height + y : y * width + x;
    for (let channel = 0; channel < 4; channel++) data[4 * pixel + channel] = stored.data[4 * sourcePixel + channel];
  }
  return { width, height, data };
}

/** Decodes a PNG or a JPEG. Unlike `decodeTexture`, it applies the Exif orientation and reads the focal length. */
export async function decodePhoto(texture: Texture): Promise<Photo> {
  const stored = await decodeTexture(texture);
  if (texture.mimeType !== 'image/jpeg') return stored;
  const { readExifTags } = await import('./exif.ts');
  const { orientation, focalLength35mm } = await readExifTags(texture.bytes);
  const focal = (focalLength35mm * Math.hypot(stored.width, stored.height)) / FULL_FRAME_DIAGONAL_MM;
  const { width, height, data } = applyOrientation(stored, orientation);
  return { width, height, data, focal: focal || undefined };
}

/** Decodes the mean of red, green and blue, from 0 to 1, at full bit depth. Transparent pixels are NaN. */
export async function decodeBrightness(texture: Texture): Promise<FloatMap> {
  const { width, height, data } = await (texture.mimeType === 'image/png' ? decodeFullDepth : decodePhoto)(texture);
  const channelMax = 256 ** data.BYTES_PER_ELEMENT - 1;
  const values = new Float32Array(width * height).map((_, i) =>
    data[4 * i + 3] ? (data[4 * i] + data[4 * i + 1] + data[4 * i + 2]) / (3 * channelMax) : Number.NaN,
  );
  return { width, height, values };
}
