import { getBaseName, type InputFile } from '../base/files.ts';
import type { BakeOptions } from '../formats/gltf/write/bake.ts';
import type { OutputContent } from '../scene/graph/node-types.ts';
import type { Clip } from '../scene/runtime/clip.ts';
import { getLazyParts, mergeParts, type Parts } from '../scene/runtime/snapshot.ts';

/** Options for 3D file output. */
export interface OutputOptions extends BakeOptions {
  /** The time of a static output, in seconds. Default: the end. */
  readonly time?: number;
}

/** Returns a file's bytes, or the file followed by its side files. */
type Writer<Content> = (content: Content, name: string, options: OutputOptions) => Promise<Uint8Array | InputFile[]>;

const ANIMATION_WRITERS: Readonly<Record<string, Writer<Clip>>> = {
  '.glb': async (clip, _, options) => (await import('../formats/gltf/write/bake.ts')).toGlb(clip, options),
  '.gltf': async (clip, _, options) => (await import('../formats/gltf/write/bake.ts')).toGltf(clip, options),
};

const STATIC_WRITERS: Readonly<Record<string, Writer<Parts>>> = {
  '.obj': async (parts, name) => (await import('../formats/obj/write.ts')).writeObj(parts, name),
  '.stl': async (parts) => (await import('../formats/stl.ts')).writeStl(mergeParts(parts)),
  '.ply': async (parts, name) => (await import('../formats/ply/write.ts')).writePly(mergeParts(parts), name),
  '.ug': async (parts) => (await import('../formats/unigrafix/write.ts')).writeUnigrafix(parts),
};

/** The extensions that a clip can be written as without a renderer: 3D formats, and the scene's custom ones. */
export function listDataExtensions(clip: Clip): string[] {
  return [...Object.keys(ANIMATION_WRITERS), ...Object.keys(STATIC_WRITERS), ...Object.keys(clip.scene.outputs)];
}

/** Whether a format stores the whole animation instead of one frame. */
export function storesAnimation(extension: string): boolean {
  return Object.hasOwn(ANIMATION_WRITERS, extension);
}

function toOutputFiles(content: OutputContent, name: string, extension: string): InputFile[] {
  if (typeof content === 'string') return [{ path: name, bytes: new TextEncoder().encode(content) }];
  if (content instanceof Uint8Array) return [{ path: name, bytes: content }];
  return content.map(({ path, bytes }) => ({
    path: name.slice(0, -extension.length) + getBaseName(path) + name.slice(-extension.length),
    bytes,
  }));
}

/**
 * Writes a clip in one of `listDataExtensions(clip)`, as files with base names. A scene's custom format overrides a
 * built-in one.
 */
export async function writeData(
  clip: Clip,
  fileName: string,
  extension: string,
  options: OutputOptions = {},
): Promise<InputFile[]> {
  const name = getBaseName(fileName);
  const time = options.time ?? clip.layout.duration;
  if (Object.hasOwn(clip.scene.outputs, extension))
    return toOutputFiles(clip.scene.outputs[extension](time), name, extension);
  const result = await (storesAnimation(extension)
    ? ANIMATION_WRITERS[extension](clip, name, options)
    : STATIC_WRITERS[extension](getLazyParts(clip.layout, clip.seek(time)), name, options));
  return result instanceof Uint8Array ? [{ path: name, bytes: result }] : result;
}
