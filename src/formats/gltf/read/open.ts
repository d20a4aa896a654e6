import { type Document, GLB_BUFFER, type GLTF, Logger, WebIO } from '@gltf-transform/core';
import {
  EXTMeshGPUInstancing,
  EXTMeshoptCompression,
  KHRLightsPunctual,
  KHRMaterialsPBRSpecularGlossiness,
  KHRMaterialsTransmission,
  KHRMaterialsUnlit,
  KHRMeshQuantization,
  KHRTextureTransform,
} from '@gltf-transform/extensions';
import { getErrorMessage, InputError } from '../../../base/errors.ts';
import type { InputFile, ReadContext } from '../../../base/files.ts';
import { IMAGE_EXTENSIONS } from '../../../geometry/mesh/texture.ts';
import { readSideFile, tryOrWarn } from '../../side-files.ts';
import { unpackGltf } from '../container.ts';
import { checkGltfSizes } from './size-checks.ts';

const EXTENSIONS = [
  EXTMeshGPUInstancing,
  EXTMeshoptCompression,
  KHRLightsPunctual,
  KHRMaterialsPBRSpecularGlossiness,
  KHRMaterialsTransmission,
  KHRMaterialsUnlit,
  KHRMeshQuantization,
  KHRTextureTransform,
];

async function loadResources(
  json: GLTF.IGLTF,
  binary: Uint8Array | undefined,
  { path }: InputFile,
  context: ReadContext,
): Promise<Record<string, Uint8Array<ArrayBuffer>>> {
  const resources: Record<string, Uint8Array> = binary ? { [GLB_BUFFER]: binary } : {};
  const readResource = async (uri: string, fileExtensions: readonly string[], item: string): Promise<Uint8Array> =>
    (
      await readSideFile(context, path, uri.replace(/(%[\da-f]{2})+/gi, decodeURIComponent), fileExtensions, {
        file: path,
        item,
      })
    ).bytes;
  for (const [i, { uri, byteLength, extensions }] of (json.buffers ?? []).entries()) {
    if (uri?.startsWith('data:') || extensions?.EXT_meshopt_compression) continue;
    if (uri) resources[uri] = await readResource(uri, ['.bin', '.glbin', '.glbuf'], `buffer ${i}`);
    const availableBytes = resources[uri ?? GLB_BUFFER]?.length ?? 0;
    if (availableBytes < byteLength)
      throw new InputError(`the buffer has ${availableBytes} of its ${byteLength} bytes`, {
        at: { file: path, item: `buffer ${uri ?? i}` },
        hint: 'The file is truncated. Save or copy it again.',
      });
  }
  for (const [i, { uri }] of (json.images ?? []).entries()) {
    if (uri && !uri.startsWith('data:'))
      resources[uri] =
        (await tryOrWarn(context, () => readResource(uri, IMAGE_EXTENSIONS, `image ${i}`))) ?? new Uint8Array(0);
  }
  return resources as Record<string, Uint8Array<ArrayBuffer>>;
}

/** Opens a .gltf or .glb file and its side files as a glTF-Transform document. Nothing is fetched. */
export async function openGltf(file: InputFile, context: ReadContext): Promise<Document> {
  const { json, binary } = unpackGltf(file);
  const location = { file: file.path };
  if (!json?.asset?.version?.startsWith?.('2'))
    throw new InputError('the file is not glTF 2.0', { at: location, hint: 'Export it as glTF 2.0.' });
  // The geometry is still usable without a material or texture extension.
  json.extensionsRequired = json.extensionsRequired?.filter((name) => !/_materials_|_texture_/.test(name));
  const unsupported = json.extensionsRequired?.find(
    (name) => !EXTENSIONS.some((extension) => extension.EXTENSION_NAME === name),
  );
  if (unsupported)
    throw new InputError(`the file requires the extension ${unsupported}, which is not supported`, {
      at: location,
      hint: 'Export it without that extension, for example with Draco compression off.',
    });
  checkGltfSizes(json, file.path);
  const io = new WebIO().setLogger(new Logger(Logger.Verbosity.SILENT)).registerExtensions(EXTENSIONS);
  if (json.extensionsUsed?.includes(EXTMeshoptCompression.EXTENSION_NAME)) {
    const { MeshoptDecoder } = await import('meshoptimizer/decoder');
    await MeshoptDecoder.ready;
    io.registerDependencies({ 'meshopt.decoder': MeshoptDecoder });
  }
  return io.readJSON({ json, resources: await loadResources(json, binary, file, context) });
}

/** glTF-Transform does not validate its input, so an exception while reading is reported as an invalid file. */
export function createInvalidGltfError(error: unknown, file: string): InputError {
  return new InputError(`invalid glTF (${getErrorMessage(error)})`, {
    at: { file },
    hint: 'Check it with the Khronos glTF validator.',
    cause: error,
  });
}
