import type { Accessor, Mesh as GltfMesh, Primitive } from '@gltf-transform/core';
import type { Transform } from '@gltf-transform/extensions';
import { triangleMesh } from '../../../geometry/mesh/create-mesh.ts';
import { mergeMeshes, painted } from '../../../geometry/mesh/merge.ts';
import { type Attribute, type JointWeights, type Mesh, vertexCountOf } from '../../../geometry/mesh/mesh.ts';
import { createRange } from '../../../math/arrays.ts';
import type { MaterialReader } from './materials.ts';

const LINES = 1;
const LINE_LOOP = 2;
const TRIANGLES = 4;
const TRIANGLE_STRIP = 5;
const TRIANGLE_FAN = 6;
const NORMALIZATION_DIVISORS: Readonly<Record<number, number>> = { 5120: 127, 5121: 255, 5122: 32767, 5123: 65535 };

/** An accessor's values as floats, with only the first `size` components of each element. */
export function readFloats(accessor: Accessor, size = accessor.getElementSize()): Float32Array {
  const source = accessor.getArray() ?? [];
  const stride = accessor.getElementSize();
  const divisor = accessor.getNormalized() ? NORMALIZATION_DIVISORS[accessor.getComponentType()] : 0;
  const values = new Float32Array(size * accessor.getCount());
  for (let i = 0, offset = 0; offset < values.length; i += stride) {
    for (let k = i; k < i + size; k++) values[offset++] = divisor ? Math.max(-1, source[k] / divisor) : source[k];
  }
  return values;
}

function transformUvs(uvs: Float32Array, transform: Transform): Float32Array {
  const [offsetU, offsetV] = transform.getOffset();
  const [scaleU, scaleV] = transform.getScale();
  const cosine = Math.cos(transform.getRotation());
  const sine = Math.sin(transform.getRotation());
  return uvs.map((_, i) => {
    const u = uvs[i & ~1] * scaleU;
    const v = uvs[i | 1] * scaleV;
    return i % 2 ? offsetV - sine * u + cosine * v : offsetU + cosine * u + sine * v;
  });
}

function toTriangleList(indices: Uint32Array, mode: number): Uint32Array {
  if (mode === TRIANGLES) return indices.subarray(0, indices.length - (indices.length % 3));
  const count = mode === TRIANGLE_STRIP || mode === TRIANGLE_FAN ? Math.max(0, indices.length - 2) : 0;
  return createRange(3 * count).map((i) => {
    const triangle = Math.floor(i / 3);
    const corner = i % 3;
    if (mode === TRIANGLE_FAN) return indices[corner === 0 ? 0 : triangle + corner];
    return indices[triangle + (triangle % 2 && corner > 0 ? 3 - corner : corner)];
  });
}

function toPolylines(indices: Uint32Array, mode: number): Mesh['lines'] {
  if (mode < LINES || mode >= TRIANGLES) return undefined;
  if (mode === LINES) return { starts: createRange((indices.length >> 1) + 1, 2), vertices: indices };
  const vertices = mode === LINE_LOOP ? Uint32Array.from([...indices, indices[0]]) : indices;
  return { starts: Uint32Array.of(0, vertices.length), vertices };
}

/** The four largest joint weights of each vertex. A file may list more, in sets of four and in any order. */
function readJointWeights(primitive: Primitive): JointWeights | undefined {
  let result: JointWeights | undefined;
  for (let set = 0; ; set++) {
    const [joints, weights] = [`JOINTS_${set}`, `WEIGHTS_${set}`].map((name) => primitive.getAttribute(name));
    if (!joints || !weights) return result;
    const current = { joints: new Uint16Array(readFloats(joints, 4)), weights: readFloats(weights, 4) };
    result ??= current;
    for (let i = 0; set > 0 && i < current.weights.length; i++) {
      let lightest = i & ~3;
      for (let k = lightest + 1; k <= (i | 3); k++) if (result.weights[k] < result.weights[lightest]) lightest = k;
      if (current.weights[i] > result.weights[lightest]) {
        result.joints[lightest] = current.joints[i];
        result.weights[lightest] = current.weights[i];
      }
    }
  }
}

function readPrimitive(primitive: Primitive, positions: Float32Array, materials: MaterialReader): Mesh {
  const readAttribute = (name: string, size: number): Attribute | undefined => {
    const accessor = primitive.getAttribute(name);
    return accessor ? { values: readFloats(accessor, size) } : undefined;
  };
  const source = primitive.getMaterial();
  const { material, uvSet = 0, transform } = (source && materials.read(source)) ?? {};
  const indices = new Uint32Array(primitive.getIndices()?.getArray() ?? createRange(positions.length / 3));
  const uvs = readAttribute(`TEXCOORD_${uvSet}`, 2);
  const mesh: Mesh = {
    ...triangleMesh(positions, toTriangleList(indices, primitive.getMode())),
    lines: toPolylines(indices, primitive.getMode()),
    normals: readAttribute('NORMAL', 3),
    uvs: uvs && transform ? { values: transformUvs(uvs.values, transform) } : uvs,
    colors: readAttribute('COLOR_0', 3),
    jointWeights: readJointWeights(primitive),
    smoothAngle: 0,
  };
  return material ? painted(mesh, material) : mesh;
}

/** An imported mesh, and the position and optional normal displacements of each morph target. */
export interface ImportedMesh {
  readonly mesh: Mesh;
  readonly positionTargets: readonly Float32Array[];
  readonly normalTargets?: readonly Float32Array[];
}

export function readMesh(source: GltfMesh, materials: MaterialReader): ImportedMesh {
  const primitives = source.listPrimitives().filter((primitive) => primitive.getAttribute('POSITION'));
  // Primitives that share all their vertex accessors, as our exports do, stay one vertex set.
  const listVertexAccessors = (primitive: Primitive): unknown[] => [
    ...primitive.listAttributes(),
    ...primitive.listTargets().flatMap((target) => target.listAttributes()),
  ];
  const sharesVertices = primitives.every(
    (primitive) =>
      listVertexAccessors(primitive).every((accessor, i) => accessor === listVertexAccessors(primitives[0])[i]) &&
      !usesTransform(primitive, materials),
  );
  const vertexSources = sharesVertices ? primitives.slice(0, 1) : primitives;
  const positions = vertexSources.map((primitive) => readFloats(primitive.getAttribute('POSITION') as Accessor, 3));
  const pieces = primitives.map((primitive, i) =>
    readPrimitive(primitive, positions[sharesVertices ? 0 : i], materials),
  );
  const mesh = sharesVertices && pieces.length > 1 ? mergeOverSharedVertices(pieces) : mergeMeshes(pieces);
  const readMorphTargets = (name: string): Float32Array[] =>
    (vertexSources[0]?.listTargets() ?? []).map((_, target) => {
      const displacements = new Float32Array(mesh.positions.length);
      vertexSources.reduce((offset, primitive, i) => {
        const accessor = primitive.listTargets()[target]?.getAttribute(name);
        if (accessor) displacements.set(readFloats(accessor, 3), offset);
        return offset + 3 * vertexCountOf(pieces[i]);
      }, 0);
      return displacements;
    });
  const hasNormalTargets =
    mesh.normals &&
    !mesh.normals.cornerIndices &&
    vertexSources.every((primitive) => primitive.listTargets().every((target) => target.getAttribute('NORMAL')));
  return {
    mesh,
    positionTargets: readMorphTargets('POSITION'),
    normalTargets: hasNormalTargets ? readMorphTargets('NORMAL') : undefined,
  };
}

function usesTransform(primitive: Primitive, materials: MaterialReader): boolean {
  const source = primitive.getMaterial();
  return source !== null && (materials.read(source).transform !== undefined || materials.read(source).uvSet > 0);
}

/** Merges the faces of meshes that have the same vertices. */
function mergeOverSharedVertices(pieces: readonly Mesh[]): Mesh {
  const { positions, normals, uvs, colors, jointWeights } = pieces[0];
  const emptyVertices = {
    positions: new Float32Array(0),
    normals: undefined,
    uvs: undefined,
    colors: undefined,
    jointWeights: undefined,
  };
  return {
    ...mergeMeshes(pieces.map((piece) => ({ ...piece, ...emptyVertices }))),
    positions,
    normals,
    uvs,
    colors,
    jointWeights,
  };
}
