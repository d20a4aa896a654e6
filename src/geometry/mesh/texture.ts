import { InputError } from '../../base/errors.ts';
import type { InputFile } from '../../base/files.ts';
import type { Texture } from './material.ts';

export const IMAGE_EXTENSIONS: readonly string[] = ['.png', '.jpg', '.jpeg'];

/** Creates a texture from a PNG or JPEG file. The format is detected from the magic bytes, not the file name. */
export function createTexture({ path, bytes }: InputFile): Texture {
  const tail = String.fromCharCode(...bytes.subarray(-4096));
  const throwInputError = (message: string): never => {
    throw new InputError(message, { at: { file: path }, hint: 'Save the image again as a PNG or a JPEG.' });
  };
  if (bytes[0] === 0x89 && bytes[1] === 0x50) {
    return tail.includes('IEND') ? { bytes, mimeType: 'image/png' } : throwInputError('the PNG image is truncated');
  }
  return bytes[0] === 0xff && bytes[1] === 0xd8
    ? { bytes, mimeType: 'image/jpeg' }
    : throwInputError('the file is not a PNG or JPEG image');
}

export function getTextureExtension({ mimeType }: Texture): string {
  return mimeType === 'image/png' ? '.png' : '.jpg';
}
