import type { GLTF } from '@gltf-transform/core';
import { checkLimit } from '../../../base/limits.ts';
import type { Mesh } from '../../../geometry/mesh/mesh.ts';
import {
  type RenderGroup,
  type RenderMesh,
  RenderMeshBuilder,
  type RenderVertices,
} from '../../../geometry/mesh/render-mesh.ts';
import { Interner } from '../../../math/intern.ts';
import { clamp } from '../../../math/scalar.ts';
import type { GeometryLayout } from '../../../scene/runtime/layout.ts';
import type { AnimationBuilder } from './animation-builder.ts';
import { type BufferBuilder, TOO_LARGE_HINT } from './buffer-builder.ts';
import { chooseStates, isMorphSpanWithin } from './key-reduction.ts';

/** The accessors of one state of a geometry, without materials. */
export interface BakedMesh {
  readonly parts: readonly RenderGroup[];
  readonly hasUvs: boolean;
  readonly primitives: readonly GLTF.IMeshPrimitive[];
  /** The sampler that animates its morph weights. */
  readonly morphSampler?: number;
}

export interface GeometryBakeOptions {
  readonly buffers: BufferBuilder;
  readonly animation: AnimationBuilder;
  /** The maximum morph error, and the quantisation step for compression, in the mesh's units. */
  readonly tolerance: number;
  readonly quantizationStep: number;
  readonly isSkinned: boolean;
}

const NORMAL_STEP = 2 ** -10;
const COLOR_STEP = 2 ** -12;
const UV_STEP = 2 ** -15;
const LINES = 1;

/** Colours within this distance are indistinguishable. The square root makes the scale roughly perceptually uniform. */
export const COLOR_TOLERANCE = 1 / 512;

export function getColorDistance(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let distance = 0;
  for (let i = 0; i < a.length && a !== b; i++)
    distance = Math.max(distance, Math.abs(Math.sqrt(Math.max(0, a[i])) - Math.sqrt(Math.max(0, b[i]))));
  return distance;
}

/** glTF requires distinct joints per vertex, and joint 0 where the weight is 0. */
function addSkinAttributes({ joints, weights }: RenderMesh, buffers: BufferBuilder): Record<string, number> {
  if (!joints || !weights) return {};
  const mergedWeights = new Float32Array(weights.length);
  for (let k = 0; k < weights.length; k++) mergedWeights[joints.indexOf(joints[k], k & ~3)] += weights[k];
  return {
    JOINTS_0: buffers.addAccessor(
      joints.map((joint, k) => (mergedWeights[k] > 0 ? joint : 0)),
      4,
      'vertex',
    ),
    WEIGHTS_0: buffers.addAccessor(mergedWeights, 4, 'vertex'),
  };
}

function bakeMesh(
  renderMesh: RenderMesh,
  { buffers, quantizationStep, isSkinned }: GeometryBakeOptions,
  targets?: Record<string, number>[],
  morphSampler?: number,
): BakedMesh {
  const { positions, normals, uvs, colors, indices, parts } = renderMesh;
  if (parts.length === 0) return { parts, hasUvs: false, primitives: [] };
  const attributes = {
    POSITION: buffers.addAccessor(positions, 3, 'position', quantizationStep),
    ...(normals && { NORMAL: buffers.addAccessor(normals, 3, 'vertex', NORMAL_STEP) }),
    ...(uvs && { TEXCOORD_0: buffers.addAccessor(uvs, 2, 'vertex', UV_STEP) }),
    ...(colors && {
      COLOR_0: buffers.addAccessor(
        colors.map((value) => clamp(value)),
        3,
        'vertex',
        COLOR_STEP,
      ),
    }),
    ...(isSkinned && addSkinAttributes(renderMesh, buffers)),
  };
  const primitives = parts.map(({ mode, start, count }): GLTF.IMeshPrimitive => {
    const partIndices = indices.subarray(start, start + count);
    return {
      attributes,
      indices: buffers.addAccessor(positions.length < 3 * 65535 ? new Uint16Array(partIndices) : partIndices, 1, mode),
      mode: mode === 'lines' ? LINES : undefined,
      targets,
    };
  });
  return { parts, hasUvs: uvs !== undefined, primitives, morphSampler };
}

/**
 * The first frame is the base mesh, and each other distinct key is one morph target, so at most two are active at once.
 */
function bakeMorphs(
  builder: RenderMeshBuilder,
  base: RenderVertices,
  meshes: readonly Mesh[],
  options: GeometryBakeOptions,
): { targets?: Record<string, number>[]; sampler?: number } {
  const { buffers, animation, tolerance, quantizationStep } = options;
  const framePositions = meshes.map((mesh) => mesh.positions);
  const keys = animation.selectKeys(tolerance, (baseNormals, to) =>
    isMorphSpanWithin(animation.times, framePositions, tolerance, baseNormals, to),
  );
  const distinct: Mesh[] = [];
  const targetCache = new Interner<number>();
  const targetIndices = keys.map((key) =>
    targetCache.get('', [framePositions[key], meshes[key].normals?.values], () => distinct.push(meshes[key]) - 2),
  );
  if (distinct.length === 1) return {};
  checkLimit(
    'glbBytes',
    distinct.length * (base.positions.byteLength * (base.normals ? 2 : 1) + keys.length),
    'the glTF file would be about #',
    TOO_LARGE_HINT,
  );
  const targets = distinct.slice(1).map((mesh) => {
    const { positions, normals } = builder.computeVertices(mesh);
    const baseNormals = base.normals;
    return {
      POSITION: buffers.addAccessor(
        positions.map((value, i) => value - base.positions[i]),
        3,
        'position',
        quantizationStep,
      ),
      ...(normals &&
        baseNormals && {
          NORMAL: buffers.addAccessor(
            normals.map((value, i) => value - baseNormals[i]),
            3,
            'vertex',
            NORMAL_STEP,
          ),
        }),
    };
  });
  return { targets, sampler: animation.addMorphSampler(keys, targetIndices, targets.length) };
}

/** Returns a geometry's state per frame, or its only state. Equivalent frames share one object. */
export function bakeGeometry(
  { rest, varies }: GeometryLayout,
  meshes: readonly Mesh[],
  options: GeometryBakeOptions,
): BakedMesh[] {
  if (varies !== 'vertices') {
    const baked = new Map<Mesh, BakedMesh>();
    return meshes.map((mesh) =>
      baked.getOrInsertComputed(mesh, () => bakeMesh(new RenderMeshBuilder(mesh).restMesh, options)),
    );
  }
  const builder = new RenderMeshBuilder(rest);
  const base = builder.computeVertices(meshes[0]);
  const { targets, sampler } = bakeMorphs(builder, base, meshes, options);
  const getColors = (frame: number): ArrayLike<number> => meshes[frame].colors?.values ?? [];
  const baked = new Map<number, BakedMesh>();
  return Array.from(
    chooseStates(meshes.length, (a, b) => getColorDistance(getColors(a), getColors(b)), COLOR_TOLERANCE),
    (frame) =>
      baked.getOrInsertComputed(frame, () =>
        bakeMesh(
          { ...builder.restMesh, ...base, colors: builder.computeVertices(meshes[frame]).colors },
          options,
          targets,
          sampler,
        ),
      ),
  );
}
