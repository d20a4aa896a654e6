import { z } from 'zod';
import { formatValue, InputError, isInputError } from '../../base/errors.ts';
import type { InputFile } from '../../base/files.ts';
import { suggestName } from '../../base/suggest.ts';
import type { Texture } from '../../geometry/mesh/material.ts';
import { isMesh, type Mesh } from '../../geometry/mesh/mesh.ts';
import { createTexture, IMAGE_EXTENSIONS } from '../../geometry/mesh/texture.ts';
import { PRIMITIVES } from '../../geometry/primitives/primitives.ts';
import type { Scene, SceneNode } from '../graph/node-types.ts';
import { isNode, shape } from '../graph/nodes.ts';
import { scene, toScene } from '../graph/scene.ts';
import { toMesh } from '../runtime/snapshot.ts';
import {
  checkValue,
  type InlineFile,
  type Loader,
  type Param,
  type ParamInfo,
  type ParamOptions,
  type SourceReference,
} from './params.ts';

// Parameters that take files and other sources. `build` receives their loaded contents.

const FILE_SCHEMA = z.union(
  [
    z.string().min(1),
    z.strictObject({ name: z.string().min(1), text: z.string() }),
    z.strictObject({ name: z.string().min(1), base64: z.base64() }),
  ],
  'Expected a name, a path, or { name, text }',
);

export const SOURCE_FIELDS = {
  source: FILE_SCHEMA,
  params: z.record(z.string(), z.unknown()).optional(),
  seed: z.int().optional(),
  duration: z.number().min(0).optional(),
  up: z.enum(['y', 'z']).optional(),
  scale: z.number().positive().optional(),
};

const REFERENCE_SCHEMA = z.strictObject({ ...SOURCE_FIELDS, time: z.number().optional() });

/** The value of a file parameter: a path, or the file's content. */
export type FileValue = string | InlineFile | InputFile;
/** The value of a shape or scene parameter: a mesh, a node, a name, a path or a reference. */
export type SourceValue = Mesh | SceneNode | string | InlineFile | SourceReference;

export function decodeInlineFile(file: { readonly text: string } | { readonly base64: string }): Uint8Array {
  return 'text' in file ? new TextEncoder().encode(file.text) : Uint8Array.fromBase64(file.base64);
}

async function withParamContext<T>(path: string, load: () => Promise<T>): Promise<T> {
  try {
    return await load();
  } catch (error) {
    throw isInputError(error) && !error.at ? error.within({ item: path }) : error;
  }
}

async function loadFile(info: ParamInfo, input: unknown, path: string, loader: Loader): Promise<InputFile> {
  if ((input as InputFile | undefined)?.bytes instanceof Uint8Array) return input as InputFile;
  const file = checkValue(FILE_SCHEMA, input ?? info.default, path);
  if (typeof file !== 'string') return { path: file.name, bytes: decodeInlineFile(file) };
  return { path: file, bytes: await withParamContext(path, () => loader.files.read(file)) };
}

/** A file parameter, set by path or by content. The studio opens a text file in the code editor. */
export function fileInput(
  options: ParamOptions<string | InlineFile> & { readonly accept: readonly string[] },
): Param<FileValue, InputFile> {
  const info: ParamInfo = { kind: 'file', ...options };
  return { info, parse: (input, path, loader) => loadFile(info, input, path, loader) };
}

/** An optional PNG or JPEG image parameter. */
export function imageInput({ doc }: { readonly doc?: string } = {}): Param<FileValue | Texture, Texture | undefined> {
  const info: ParamInfo = { kind: 'image', default: undefined, optional: true, accept: IMAGE_EXTENSIONS, doc };
  return {
    info,
    async parse(input: FileValue | Texture | undefined, path: string, loader: Loader): Promise<Texture | undefined> {
      if (input === undefined || input === null) return undefined;
      return (input as Texture).mimeType
        ? (input as Texture)
        : createTexture(await loadFile(info, input, path, loader));
    },
  };
}

/** The scene of a primitive, if `name` names one. */
export function createPrimitiveScene(name: unknown): Scene | undefined {
  return typeof name === 'string' && Object.hasOwn(PRIMITIVES, name)
    ? scene([shape(PRIMITIVES[name](), { name })])
    : undefined;
}

/** Normalizes a name, a path or an inline file to a source reference. */
export function toReference(value: unknown): SourceReference {
  return (
    typeof value === 'object' && value !== null && 'source' in value ? value : { source: value }
  ) as SourceReference;
}

async function loadSource(value: unknown, path: string, loader: Loader): Promise<{ loaded: Scene; time?: number }> {
  if (isMesh(value) || isNode(value)) return { loaded: toScene(value) };
  if (value instanceof Promise)
    throw new InputError('the value is a promise', { at: { item: path }, hint: 'Put `await` before the call.' });
  const reference = checkValue(REFERENCE_SCHEMA, toReference(value), path);
  const loaded = await withParamContext(
    path,
    async () => (await loader.loadScene?.(reference)) ?? createPrimitiveScene(reference.source),
  );
  if (loaded) return { loaded, time: reference.time };
  throw new InputError(`${formatValue(reference.source)} is not a primitive`, {
    at: { item: path },
    hint: `Pass a mesh or a scene; \`load\` in kineform/node creates one from a file. ${suggestName(String(reference.source), Object.keys(PRIMITIVES))}`,
  });
}

/** Per build, the shapes loaded by name, so that a list that repeats a name shares one mesh. */
const namedShapes = new WeakMap<Loader, Map<string, Promise<Mesh>>>();

/** A static mesh parameter: a primitive's name, a file, any generator, or a mesh or scene in code. */
export function shapeInput(options: ParamOptions<string | InlineFile | SourceReference>): Param<SourceValue, Mesh> {
  const info: ParamInfo = { kind: 'shape', ...options };
  return {
    info,
    async parse(input: SourceValue | undefined, path: string, loader: Loader): Promise<Mesh> {
      if (isMesh(input)) return input;
      const value = input ?? info.default;
      const load = (): Promise<Mesh> =>
        loadSource(value, path, loader).then(({ loaded, time }) => toMesh(loaded, time));
      if (typeof value !== 'string') return load();
      const cache = namedShapes.get(loader) ?? new Map<string, Promise<Mesh>>();
      namedShapes.set(loader, cache);
      return cache.getOrInsertComputed(value, load);
    },
  };
}

/** Like `shapeInput`, but the value keeps its animation and node names. */
export function sceneInput(options: ParamOptions<string | InlineFile | SourceReference>): Param<SourceValue, Scene> {
  const info: ParamInfo = { kind: 'scene', ...options };
  return { info, parse: async (input, path, loader) => (await loadSource(input ?? info.default, path, loader)).loaded };
}
