import { checkTriangleCount } from './create-mesh.ts';
import type { Material } from './material.ts';
import {
  ATTRIBUTE_SIZES,
  type Attribute,
  type AttributeName,
  type Creases,
  createEmptyMesh,
  faceCountOf,
  getCornerIndices,
  type Mesh,
  triangleCountOf,
  vertexCountOf,
} from './mesh.ts';
import { getNormals } from './normals.ts';

type NumericArray = Float32Array | Uint32Array | Uint16Array | Int32Array;

/** Concatenates arrays. With `sizes`, the values of each array are offset by the sum of the preceding sizes. */
function concatArrays<T extends NumericArray>(
  Type: new (length: number) => T,
  arrays: readonly ArrayLike<number>[],
  sizes?: readonly number[],
): T {
  const result = new Type(arrays.reduce((sum, array) => sum + array.length, 0));
  let writeOffset = 0;
  let indexBase = 0;
  arrays.forEach((array, i) => {
    result.set(array, writeOffset);
    for (let k = 0; indexBase > 0 && k < array.length; k++) result[writeOffset + k] += indexBase;
    writeOffset += array.length;
    indexBase += sizes?.[i] ?? 0;
  });
  return result;
}

function concatStarts(starts: readonly Uint32Array[]): Uint32Array {
  return concatArrays(
    Uint32Array,
    [[0], ...starts.map((list) => list.subarray(1))],
    [0, ...starts.map((list) => list[list.length - 1])],
  );
}

function concatAttributes(meshes: readonly Mesh[], name: AttributeName, attributes: readonly Attribute[]): Attribute {
  const values = concatArrays(
    Float32Array,
    attributes.map((attribute) => attribute.values),
  );
  if (!attributes.some((attribute) => attribute.cornerIndices)) return { values };
  const indices = attributes.map((attribute, i) => getCornerIndices(meshes[i], attribute));
  return {
    values,
    cornerIndices: concatArrays(
      Uint32Array,
      indices,
      attributes.map((attribute) => attribute.values.length / ATTRIBUTE_SIZES[name]),
    ),
  };
}

function concatCreases(meshes: readonly Mesh[], vertexCounts: readonly number[]): Creases {
  const getCreaseArrays = (key: 'edges' | 'vertices' | 'edgeSharpness' | 'vertexSharpness'): ArrayLike<number>[] =>
    meshes.map((mesh) => mesh.creases?.[key] ?? []);
  return {
    ...meshes.find((mesh) => mesh.creases)?.creases,
    edges: concatArrays(Uint32Array, getCreaseArrays('edges'), vertexCounts),
    edgeSharpness: concatArrays(Float32Array, getCreaseArrays('edgeSharpness')),
    vertices: concatArrays(Uint32Array, getCreaseArrays('vertices'), vertexCounts),
    vertexSharpness: concatArrays(Float32Array, getCreaseArrays('vertexSharpness')),
  };
}

/**
 * Merges meshes into one. If only some have vertex colours the others become white, and other missing attributes get
 * defaults likewise.
 */
export function mergeMeshes(meshes: readonly Mesh[]): Mesh {
  if (meshes.length <= 1) return meshes[0] ?? createEmptyMesh();
  checkTriangleCount(meshes.reduce((sum, mesh) => sum + triangleCountOf(mesh), 0));
  const hasAny = (key: keyof Mesh): true | undefined => meshes.some((mesh) => mesh[key]) || undefined;
  const vertexCounts = meshes.map(vertexCountOf);
  const getAttributesOrDefault = (name: AttributeName, value: number): Attribute[] =>
    meshes.map(
      (mesh, i) => mesh[name] ?? { values: new Float32Array(ATTRIBUTE_SIZES[name] * vertexCounts[i]).fill(value) },
    );
  const materialIndices = new Map<Material, number>();
  const remapMaterials = (mesh: Mesh, count: number, indices?: Int32Array): Int32Array => {
    const slots = (mesh.materials ?? []).map((material) =>
      materialIndices.getOrInsertComputed(material, () => materialIndices.size),
    );
    return indices?.map((index) => slots[index] ?? -1) ?? new Int32Array(count).fill(-1);
  };
  const { smoothAngle } = meshes[0];
  const needsNormals = hasAny('normals') || meshes.some((mesh) => mesh.smoothAngle !== smoothAngle) || undefined;
  const lineStarts = meshes.map((mesh) => mesh.lines?.starts ?? new Uint32Array(1));
  return {
    positions: concatArrays(
      Float32Array,
      meshes.map((mesh) => mesh.positions),
    ),
    faceStarts: concatStarts(meshes.map((mesh) => mesh.faceStarts)),
    cornerVertices: concatArrays(
      Uint32Array,
      meshes.map((mesh) => mesh.cornerVertices),
      vertexCounts,
    ),
    holeStarts:
      hasAny('holeStarts') &&
      concatArrays(
        Uint32Array,
        meshes.map((mesh) => mesh.holeStarts ?? []),
        meshes.map((mesh) => mesh.cornerVertices.length),
      ),
    normals: needsNormals && concatAttributes(meshes, 'normals', meshes.map(getNormals)),
    uvs: hasAny('uvs') && concatAttributes(meshes, 'uvs', getAttributesOrDefault('uvs', 0)),
    colors: hasAny('colors') && concatAttributes(meshes, 'colors', getAttributesOrDefault('colors', 1)),
    smoothAngle,
    faceNames:
      hasAny('faceNames') && meshes.flatMap((mesh) => mesh.faceNames ?? new Array<string>(faceCountOf(mesh)).fill('')),
    faceMaterials:
      hasAny('materials') &&
      concatArrays(
        Int32Array,
        meshes.map((mesh) => remapMaterials(mesh, faceCountOf(mesh), mesh.faceMaterials)),
      ),
    lines: hasAny('lines') && {
      starts: concatStarts(lineStarts),
      vertices: concatArrays(
        Uint32Array,
        meshes.map((mesh) => mesh.lines?.vertices ?? []),
        vertexCounts,
      ),
      materials: concatArrays(
        Int32Array,
        meshes.map((mesh, i) => remapMaterials(mesh, lineStarts[i].length - 1, mesh.lines?.materials)),
      ),
    },
    materials: hasAny('materials') && [...materialIndices.keys()],
    jointWeights: hasAny('jointWeights') && {
      joints: concatArrays(
        Uint16Array,
        meshes.map((mesh, i) => mesh.jointWeights?.joints ?? new Uint16Array(4 * vertexCounts[i])),
      ),
      weights: concatArrays(
        Float32Array,
        meshes.map((mesh, i) => mesh.jointWeights?.weights ?? new Float32Array(4 * vertexCounts[i])),
      ),
    },
    creases: hasAny('creases') && concatCreases(meshes, vertexCounts),
  };
}

/** Returns the mesh with `material` on every face and line. */
export function painted(mesh: Mesh, material: Material): Mesh {
  const lines = mesh.lines && { ...mesh.lines, materials: new Int32Array(mesh.lines.starts.length - 1) };
  return { ...mesh, materials: [material], faceMaterials: new Int32Array(faceCountOf(mesh)), lines };
}
