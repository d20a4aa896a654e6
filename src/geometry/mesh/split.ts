import { bucketBy, gather, IndexList } from '../../math/arrays.ts';
import { ATTRIBUTE_SIZES, type Attribute, type AttributeName, type Mesh, vertexCountOf } from './mesh.ts';

/** Renumbers the indices of one part from 0, in order of first use. It is reusable for each part without clearing. */
class IndexCompactor {
  private readonly newIndices: Int32Array;

  constructor(count: number) {
    this.newIndices = new Int32Array(count).fill(-1);
  }

  /** Renumbers `lists` in place, and returns the old index of each new one. */
  compact(...lists: readonly (Uint32Array | Int32Array)[]): Uint32Array {
    const oldIndices = new IndexList();
    for (const list of lists) {
      for (let i = 0; i < list.length; i++) {
        if (list[i] < 0) continue;
        if (this.newIndices[list[i]] < 0) {
          this.newIndices[list[i]] = oldIndices.length;
          oldIndices.push(list[i]);
        }
        list[i] = this.newIndices[list[i]];
      }
    }
    for (let i = 0; i < oldIndices.length; i++) this.newIndices[oldIndices.values[i]] = -1;
    return oldIndices.toArray();
  }
}

/** Selects rows of a CSR array: returns the indices of their items and the new row starts. */
function selectRanges(starts: Uint32Array, ranges: Uint32Array): { starts: Uint32Array; items: Uint32Array } {
  const newStarts = new IndexList(0);
  const items = new IndexList();
  for (const range of ranges) {
    for (let i = starts[range]; i < starts[range + 1]; i++) items.push(i);
    newStarts.push(items.length);
  }
  return { starts: newStarts.toArray(), items: items.toArray() };
}

/**
 * Splits a mesh without holes or creases into parts, by a part index per face and per line. Returns undefined if two
 * parts share a vertex, unless `allowSharedVertices` is set.
 */
export function splitMesh(
  mesh: Mesh,
  facePartIndices: Int32Array,
  linePartIndices: Int32Array,
  { allowSharedVertices = false } = {},
): Mesh[] | undefined {
  const { lines = { starts: new Uint32Array(1), vertices: new Uint32Array(0) }, materials = [] } = mesh;
  const count =
    1 + Math.max(...[facePartIndices, linePartIndices].map((list) => list.reduce((a, b) => Math.max(a, b), 0)));
  const faceBuckets = bucketBy(facePartIndices, count);
  const lineBuckets = bucketBy(linePartIndices, count);
  const sizes = [
    vertexCountOf(mesh),
    materials.length,
    ...[mesh.normals, mesh.uvs, mesh.colors].map((source) => source?.values.length ?? 0),
  ];
  const compactor = new IndexCompactor(Math.max(...sizes));
  const useCounts = new Uint8Array(vertexCountOf(mesh));
  const parts: Mesh[] = [];
  for (let part = 0; part < count; part++) {
    const [faces, partLines] = [faceBuckets, lineBuckets].map(({ starts, items }) =>
      items.subarray(starts[part], starts[part + 1]),
    );
    const corners = selectRanges(mesh.faceStarts, faces);
    const points = selectRanges(lines.starts, partLines);
    const cornerVertices = gather(mesh.cornerVertices, 1, corners.items);
    const lineVertices = gather(lines.vertices, 1, points.items);
    const vertices = compactor.compact(cornerVertices, lineVertices);
    if (!allowSharedVertices && vertices.some((vertex) => useCounts[vertex]++)) return undefined;
    const extractAttribute = (name: AttributeName): Attribute | undefined => {
      const source = mesh[name];
      const cornerIndices = source?.cornerIndices && gather(source.cornerIndices, 1, corners.items);
      if (!source || cornerIndices?.length === 0) return undefined;
      return {
        values: gather(
          source.values,
          ATTRIBUTE_SIZES[name],
          cornerIndices ? compactor.compact(cornerIndices) : vertices,
        ),
        cornerIndices,
      };
    };
    const faceMaterials = Int32Array.from(faces, (face) => mesh.faceMaterials?.[face] ?? -1);
    const lineMaterials = Int32Array.from(partLines, (line) => lines.materials?.[line] ?? -1);
    parts.push({
      positions: gather(mesh.positions, 3, vertices),
      faceStarts: corners.starts,
      cornerVertices,
      normals: extractAttribute('normals'),
      uvs: extractAttribute('uvs'),
      colors: extractAttribute('colors'),
      smoothAngle: mesh.smoothAngle,
      materials: Array.from(compactor.compact(faceMaterials, lineMaterials), (index) => materials[index]),
      faceMaterials,
      lines:
        partLines.length > 0 ? { starts: points.starts, vertices: lineVertices, materials: lineMaterials } : undefined,
    });
  }
  return parts;
}
