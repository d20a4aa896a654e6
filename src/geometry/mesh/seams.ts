import { IndexList } from '../../math/arrays.ts';
import { type Mesh, vertexCountOf } from './mesh.ts';

export interface SeamSplit {
  readonly cornerRenderVertices: Uint32Array;
  /** Per render vertex, the mesh vertex. */
  readonly vertices: Uint32Array;
  /** Per render vertex, a corner that uses it. */
  readonly corners: Uint32Array;
}

/** Assigns one render vertex to the corners that share a vertex and every index in `seams`. Vertex v keeps index v. */
export function splitAtSeams(mesh: Mesh, seams: readonly Uint32Array[]): SeamSplit {
  const { cornerVertices } = mesh;
  const NONE = 0xffffffff;
  const vertices = new IndexList();
  const corners = new IndexList();
  const nextDuplicates = new IndexList();
  const addVertex = (vertex: number): number => {
    vertices.push(vertex);
    corners.push(NONE);
    nextDuplicates.push(NONE);
    return vertices.length - 1;
  };
  const hasSameAttributes = (a: number, b: number): boolean => {
    for (let i = 0; i < seams.length; i++) if (seams[i][a] !== seams[i][b]) return false;
    return true;
  };
  // The apex of a large fan has thousands of duplicates. After this many probes, a new duplicate is added instead.
  const MAX_PROBES = 32;
  for (let vertex = 0; vertex < vertexCountOf(mesh); vertex++) addVertex(vertex);
  const cornerRenderVertices = new Uint32Array(cornerVertices.length);
  for (let corner = 0; corner < cornerVertices.length; corner++) {
    const vertex = cornerVertices[corner];
    let duplicate = vertex;
    if (corners.values[vertex] === NONE) corners.values[vertex] = corner;
    for (
      let probeCount = 0;
      duplicate !== NONE && !hasSameAttributes(corners.values[duplicate], corner);
      probeCount++
    ) {
      duplicate = probeCount < MAX_PROBES ? nextDuplicates.values[duplicate] : NONE;
    }
    if (duplicate === NONE) {
      duplicate = addVertex(vertex);
      corners.values[duplicate] = corner;
      nextDuplicates.values[duplicate] = nextDuplicates.values[vertex];
      nextDuplicates.values[vertex] = duplicate;
    }
    cornerRenderVertices[corner] = duplicate;
  }
  const usedCorners = corners.toArray().map((corner) => (corner === NONE ? 0 : corner));
  return { cornerRenderVertices, vertices: vertices.toArray(), corners: usedCorners };
}
