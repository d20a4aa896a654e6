import { formatValue, InputError, isInputError, type Place } from '../base/errors.ts';
import { getBaseName, hasExtension, type InputFile, type ReadContext, readRelativeFile } from '../base/files.ts';
import type { Texture } from '../geometry/mesh/material.ts';
import { createTexture, IMAGE_EXTENSIONS } from '../geometry/mesh/texture.ts';

/**
 * Reads a file that a model references. Models often contain paths from their author's machine, so it also tries the
 * base name in the model's directory. Only files with one of `extensions` are read, so a model cannot exfiltrate any
 * other.
 */
export async function readSideFile(
  { files }: ReadContext,
  referrer: string,
  name: string,
  extensions: readonly string[],
  location: Place,
): Promise<InputFile> {
  if (!hasExtension(name, ...extensions))
    throw new InputError(`${formatValue(name)} is not a ${extensions.join(' or ')} file`, {
      at: location,
      hint: 'Convert the file, and reference the new one.',
    });
  try {
    return await readRelativeFile(files, referrer, name, location);
  } catch (error) {
    return readRelativeFile(files, referrer, getBaseName(name), location).catch(() => Promise.reject(error));
  }
}

/**
 * Returns the result of `read`. On an `InputError` it warns and returns undefined, for side files that are optional.
 */
export async function tryOrWarn<T>(context: ReadContext, read: () => Promise<T>): Promise<T | undefined> {
  try {
    return await read();
  } catch (error) {
    if (!isInputError(error)) throw error;
    context.notice(`${error.message.split('\n')[0]}; the model is shown without it`);
    return undefined;
  }
}

export function readSideTexture(
  context: ReadContext,
  referrer: string,
  name: string,
  location: Place,
): Promise<Texture | undefined> {
  return tryOrWarn(context, async () =>
    createTexture(await readSideFile(context, referrer, name, IMAGE_EXTENSIONS, location)),
  );
}
