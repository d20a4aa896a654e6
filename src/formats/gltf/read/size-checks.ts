import type { GLTF } from '@gltf-transform/core';
import { InputError } from '../../../base/errors.ts';
import { checkLimit } from '../../../base/limits.ts';

const ELEMENT_SIZES: Readonly<Record<string, number>> = {
  SCALAR: 1,
  VEC2: 2,
  VEC3: 3,
  VEC4: 4,
  MAT2: 4,
  MAT3: 9,
  MAT4: 16,
};

/** The measured heap size of each entry after reading. */
const ENTRY_BYTES = 2800;
const MATERIAL_BYTES = 8000;
const TRACK_BYTES = 2000;

/** A negative or NaN amount counts as 0, so that it cannot cancel the others. */
function sumBy<T>(list: readonly T[], getAmount: (item: T) => number): number {
  return list.reduce((sum, item) => sum + (Math.max(0, getAmount(item)) || 0), 0);
}

/** The accessors that the reader copies, once per copy. */
function listAccessorUses({ meshes = [], nodes = [], animations = [] }: GLTF.IGLTF): number[] {
  const getValues = (record: object = {}): number[] => Object.values(record);
  return [
    meshes.flatMap(({ primitives = [] }) => [
      ...primitives.flatMap(({ attributes, indices = -1 }) => [...getValues(attributes), indices]),
      ...new Set(primitives.flatMap(({ targets = [] }) => targets.flatMap(getValues))),
    ]),
    nodes.flatMap(({ extensions }) =>
      getValues((extensions?.EXT_mesh_gpu_instancing as { attributes?: object } | undefined)?.attributes),
    ),
    animations.flatMap(({ channels = [], samplers = [] }) =>
      channels.flatMap(({ sampler }) => [samplers[sampler]?.input, samplers[sampler]?.output]),
    ),
  ].flat();
}

/** Rejects a file for which glTF-Transform would allocate too much memory, or silently read out of bounds. */
export function checkGltfSizes(json: GLTF.IGLTF, file: string): void {
  const { accessors = [], bufferViews = [], buffers = [], meshes = [], materials = [], animations = [] } = json;
  const details = { at: { file }, hint: 'Export a simpler model, or merge its parts.' };
  const { nodes, images, cameras, skins, scenes } = json;
  const lists = [nodes, images, cameras, skins, scenes, accessors, buffers, meshes, animations];
  const entries =
    sumBy(lists, (list = []) => list.length) +
    sumBy(meshes, ({ primitives = [] }) => sumBy(primitives, ({ targets = [] }) => 1 + targets.length / 2));
  const tracks = sumBy(animations, ({ channels = [], samplers = [] }) => channels.length + samplers.length);
  const heapBytes = ENTRY_BYTES * entries + MATERIAL_BYTES * materials.length + TRACK_BYTES * tracks;
  checkLimit('partBytes', heapBytes, "the file's objects would take about # of memory", details);

  const getAccessorBytes = (accessor?: GLTF.IAccessor): number =>
    accessor ? 4 * accessor.count * ELEMENT_SIZES[accessor.type] : 0;
  const getDecodedBytes = ({ byteLength, extensions }: GLTF.IBufferView): number => {
    const compression = extensions?.EXT_meshopt_compression as { count: number; byteStride: number } | undefined;
    return compression ? compression.count * compression.byteStride : byteLength;
  };
  const bytes = Math.max(
    sumBy(accessors, getAccessorBytes),
    sumBy(listAccessorUses(json), (index) => getAccessorBytes(accessors[index])),
    sumBy(bufferViews, getDecodedBytes),
    sumBy(images ?? [], ({ bufferView = -1 }) => bufferViews[bufferView]?.byteLength),
  );
  checkLimit('bakeSampleBytes', bytes, "the file's data would take # of memory", details);
  const invalidView = bufferViews.findIndex(
    (view) =>
      !((view.byteOffset ?? 0) + Math.max(view.byteLength, getDecodedBytes(view)) <= buffers[view.buffer]?.byteLength),
  );
  if (invalidView >= 0)
    throw new InputError('the view lies outside its buffer', {
      at: { file, item: `buffer view ${invalidView}` },
      hint: 'Export the model again.',
    });
}
