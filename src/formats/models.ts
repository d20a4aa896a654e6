import { InputError } from '../base/errors.ts';
import {
  findLongestExtension,
  getBaseName,
  getStem,
  type InputFile,
  memoryFiles,
  type ReadContext,
} from '../base/files.ts';
import type { Mesh } from '../geometry/mesh/mesh.ts';
import type { Scene } from '../scene/graph/node-types.ts';
import { shape } from '../scene/graph/nodes.ts';
import { scene } from '../scene/graph/scene.ts';

/** The options of `readModel`. */
export interface ModelContext extends ReadContext {
  /** The single animation of a glTF file to play: its name, or its 1-based index. */
  readonly animation?: string;
}

type ModelReader = (file: InputFile, context: ModelContext) => Promise<Scene | Mesh>;

const readGltf: ModelReader = async (file, context) => (await import('./gltf/read/read.ts')).readGltf(file, context);

const READERS: Readonly<Record<string, ModelReader>> = {
  '.obj': async (file, context) => (await import('./obj/read.ts')).readObj(file, context),
  '.stl': async (file) => (await import('./stl.ts')).readStl(file),
  '.ply': async (file, context) => (await import('./ply/read.ts')).readPly(file, context),
  '.glb': readGltf,
  '.gltf': readGltf,
};

export const MODEL_EXTENSIONS: readonly string[] = Object.keys(READERS);

/** Reads an OBJ, STL, PLY, glTF or GLB file, chosen by its extension. `files` provides its materials and textures. */
export async function readModel(
  file: InputFile,
  { files = memoryFiles(), notice = (): void => {}, animation }: Partial<ModelContext> = {},
): Promise<Scene> {
  const extension = findLongestExtension(file.path, MODEL_EXTENSIONS);
  if (!extension)
    throw new InputError(`${getBaseName(file.path)} is not a model`, {
      hint: `Use a file that ends in ${MODEL_EXTENSIONS.join(', ')}.`,
    });
  if (animation !== undefined && READERS[extension] !== readGltf)
    throw new InputError(`a ${extension} file has no animations`, {
      at: { file: file.path },
      hint: 'Omit --animation.',
    });
  const result = await READERS[extension](file, { files, notice, animation });
  const name = getStem(file.path);
  return 'kind' in result ? result : scene({ name }, shape(result, { name }));
}
