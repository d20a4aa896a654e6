import { encode as encodePng } from 'fast-png';
import { checkCount } from '../base/checks.ts';
import { getErrorMessage, InputError, isInputError } from '../base/errors.ts';
import { checkLimit } from '../base/limits.ts';
import type { Texture } from '../geometry/mesh/material.ts';
import { type Color, getSrgbChannels } from '../math/color.ts';
import { decodePng, type FullDepthPixels } from './png.ts';

/** An 8-bit sRGB image: red, green, blue and alpha per pixel, row by row from the top. */
export interface Pixels {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array | Uint8ClampedArray;
}

/** Encodes pixels as a PNG texture. */
export function textureFromPixels({ width, height, data }: Pixels): Texture {
  return { bytes: encodePng({ width, height, data, channels: 4 }), mimeType: 'image/png' };
}

/** Creates a texture by evaluating `colorAt` at each pixel's centre. u runs right and v down, from 0 to 1. */
export function paintTexture(
  size: number | readonly [width: number, height: number],
  colorAt: (u: number, v: number) => Color,
): Texture {
  const [width, height] = typeof size === 'number' ? [size, size] : size;
  for (const side of [width, height]) checkCount(side, 1, "a texture's size");
  checkLimit('imagePixels', width * height, 'the texture has # pixels', { hint: 'Reduce its size.' });
  const data = new Uint8ClampedArray(4 * width * height).fill(255);
  for (let pixel = 0; pixel < width * height; pixel++) {
    const srgb = getSrgbChannels(colorAt(((pixel % width) + 0.5) / width, (Math.floor(pixel / width) + 0.5) / height));
    for (let channel = 0; channel < 3; channel++) data[4 * pixel + channel] = 255 * srgb[channel];
  }
  return textureFromPixels({ width, height, data });
}

/** Decodes a PNG or a JPEG at its full bit depth. */
export async function decodeFullDepth({ bytes, mimeType }: Texture): Promise<FullDepthPixels> {
  try {
    return await (mimeType === 'image/jpeg' ? (await import('./jpeg.ts')).decodeJpeg(bytes) : decodePng(bytes));
  } catch (error) {
    if (isInputError(error)) throw error;
    throw new InputError(`an image cannot be read (${getErrorMessage(error) || 'corrupt data'})`, {
      hint: 'Save it again as a PNG or a JPEG.',
      cause: error,
    });
  }
}

/** Decodes a PNG of any bit depth and colour type, or a JPEG, to 8-bit RGBA. */
export async function decodeTexture(texture: Texture): Promise<Pixels> {
  const { width, height, data } = await decodeFullDepth(texture);
  if (data instanceof Uint8Array) return { width, height, data };
  const bytes = new Uint8ClampedArray(data.length);
  for (let i = 0; i < data.length; i++) bytes[i] = data[i] / 257;
  return { width, height, data: bytes };
}

/**
 * Combines `color`, or white, with an alpha channel from `mask`: its alpha if it has transparency, else its green
 * channel.
 */
export async function applyAlphaMask(color: Texture | undefined, mask: Texture): Promise<Texture> {
  const maskPixels = await decodeTexture(mask);
  const colorPixels = color && (await decodeTexture(color));
  const channel = maskPixels.data.some((value, i) => i % 4 === 3 && value < 255) ? 3 : 1;
  const { width, height } = colorPixels && colorPixels.data.length > maskPixels.data.length ? colorPixels : maskPixels;
  const data = new Uint8Array(4 * width * height).fill(255);
  const getPixelOffset = (image: Pixels, x: number, y: number): number =>
    4 * (Math.floor((x * image.width) / width) + image.width * Math.floor((y * image.height) / height));
  for (let y = 0, offset = 0; y < height; y++) {
    for (let x = 0; x < width; x++, offset += 4) {
      for (let k = 0; colorPixels && k < 3; k++)
        data[offset + k] = colorPixels.data[getPixelOffset(colorPixels, x, y) + k];
      data[offset + 3] = maskPixels.data[getPixelOffset(maskPixels, x, y) + channel];
    }
  }
  return textureFromPixels({ width, height, data });
}
