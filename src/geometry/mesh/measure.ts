import { type Bounds, computePointBounds } from '../../math/aabb.ts';
import { bucketBy, gather } from '../../math/arrays.ts';
import { DisjointSets } from '../../math/disjoint-sets.ts';
import * as vec3 from '../../math/vec3.ts';
import { computeNextCorners, faceCountOf, type Mesh, vertexCountOf } from './mesh.ts';
import { computeAreaNormals } from './normals.ts';

/** The vertices that a face or a line uses, ascending. */
function findUsedVertices(mesh: Mesh): Uint32Array {
  const isUsed = new Uint8Array(vertexCountOf(mesh));
  for (const list of [mesh.cornerVertices, mesh.lines?.vertices ?? []]) {
    for (let i = 0; i < list.length; i++) isUsed[list[i]] = 1;
  }
  const vertices = new Uint32Array(isUsed.length);
  let count = 0;
  for (let vertex = 0; vertex < isUsed.length; vertex++) if (isUsed[vertex]) vertices[count++] = vertex;
  return vertices.subarray(0, count);
}

/** xyz of each vertex that a face or a line uses. */
export function getUsedPositions(mesh: Mesh): Float32Array {
  const usedVertices = findUsedVertices(mesh);
  return usedVertices.length === vertexCountOf(mesh) ? mesh.positions : gather(mesh.positions, 3, usedVertices);
}

/** The axis-aligned bounding box (AABB) of the vertices that a face or a line uses. */
export function boundsOf(mesh: Mesh): Bounds {
  return computePointBounds(getUsedPositions(mesh));
}

/** The maximum distance of a vertex from the origin. */
export function computeBoundingRadius({ positions }: Mesh): number {
  let radiusSquared = 0;
  for (let i = 0; i < positions.length; i += 3)
    radiusSquared = Math.max(radiusSquared, positions[i] ** 2 + positions[i + 1] ** 2 + positions[i + 2] ** 2);
  return Math.sqrt(radiusSquared);
}

/** The surface area of a mesh. */
export function areaOf(mesh: Mesh): number {
  const normals = computeAreaNormals(mesh, computeNextCorners(mesh));
  let area = 0;
  for (let face = 0; face < faceCountOf(mesh); face++) area += vec3.length(vec3.fromArray(normals, face)) / 2;
  return area;
}

/** The signed volume of a closed mesh. It is negative if the mesh is inside out. */
export function volumeOf(mesh: Mesh): number {
  const { positions, cornerVertices, faceStarts } = mesh;
  const normals = computeAreaNormals(mesh, computeNextCorners(mesh));
  const origin = vec3.fromArray(positions, cornerVertices[0]);
  let volume = 0;
  for (let face = 0; face < faceCountOf(mesh); face++) {
    volume +=
      vec3.dot(
        vec3.fromArray(normals, face),
        vec3.subtract(vec3.fromArray(positions, cornerVertices[faceStarts[face]]), origin),
      ) / 6;
  }
  return volume;
}

/** The unique edges of a mesh. */
export interface Edges {
  /** Two vertices per edge, the lower first. */
  readonly vertices: Uint32Array;
  /** Per corner, the edge that leads from it to the next corner. */
  readonly cornerEdges: Uint32Array;
}

export function buildEdges(mesh: Mesh, nextCorners: Uint32Array = computeNextCorners(mesh)): Edges {
  const { cornerVertices } = mesh;
  const lower = cornerVertices.map((vertex, corner) => Math.min(vertex, cornerVertices[nextCorners[corner]]));
  const { items } = bucketBy(lower, vertexCountOf(mesh));
  const lastEdgeByVertex = new Int32Array(vertexCountOf(mesh)).fill(-1);
  const vertices = new Uint32Array(2 * cornerVertices.length);
  const cornerEdges = new Uint32Array(cornerVertices.length);
  let count = 0;
  for (const corner of items) {
    const upper = cornerVertices[corner] + cornerVertices[nextCorners[corner]] - lower[corner];
    if (lastEdgeByVertex[upper] < 0 || vertices[2 * lastEdgeByVertex[upper]] !== lower[corner]) {
      vertices[2 * count] = lower[corner];
      vertices[2 * count + 1] = upper;
      lastEdgeByVertex[upper] = count++;
    }
    cornerEdges[corner] = lastEdgeByVertex[upper];
  }
  return { vertices: vertices.slice(0, 2 * count), cornerEdges };
}

/** Element counts and topological invariants of a mesh. */
export interface Topology {
  /** The number of vertices that a face uses. */
  readonly vertices: number;
  readonly edges: number;
  readonly faces: number;
  readonly components: number;
  /** Edges with one face. */
  readonly boundaryEdges: number;
  /** Edges with more than two faces. */
  readonly nonManifoldEdges: number;
  /** Whether every edge has two faces that run along it in opposite directions. */
  readonly closed: boolean;
  /** The total genus of all components, if the mesh is closed. */
  readonly genus?: number;
}

/** The connected component of each vertex, and the component count. An unreferenced vertex is its own component. */
export function labelComponents(mesh: Mesh): ReturnType<DisjointSets['label']> {
  const { cornerVertices, faceStarts } = mesh;
  const components = new DisjointSets(vertexCountOf(mesh));
  for (let face = 0; face < faceStarts.length - 1; face++) {
    for (let corner = faceStarts[face] + 1; corner < faceStarts[face + 1]; corner++)
      components.union(cornerVertices[corner], cornerVertices[faceStarts[face]]);
  }
  return components.label();
}

/** Counts the elements and connected components of a mesh, and computes whether it is closed and its genus. */
export function topologyOf(mesh: Mesh): Topology {
  const { cornerVertices } = mesh;
  const { vertices: edgeVertices, cornerEdges } = buildEdges(mesh);
  const edges = edgeVertices.length / 2;
  const faces = faceCountOf(mesh);
  const useCounts = new Uint32Array(edges);
  const forwardUseCounts = new Uint32Array(edges);
  for (let corner = 0; corner < cornerVertices.length; corner++) {
    useCounts[cornerEdges[corner]]++;
    if (cornerVertices[corner] === edgeVertices[2 * cornerEdges[corner]]) forwardUseCounts[cornerEdges[corner]]++;
  }
  const vertices = findUsedVertices({ ...mesh, lines: undefined }).length;
  const components = labelComponents(mesh).count - (vertexCountOf(mesh) - vertices);
  const closed = faces > 0 && useCounts.every((count, edge) => count === 2 && forwardUseCounts[edge] === 1);
  const eulerCharacteristic = vertices - edges + faces - (mesh.holeStarts?.length ?? 0);
  return {
    vertices,
    edges,
    faces,
    components,
    boundaryEdges: useCounts.filter((count) => count === 1).length,
    nonManifoldEdges: useCounts.filter((count) => count > 2).length,
    closed,
    genus: closed ? components - eulerCharacteristic / 2 : undefined,
  };
}

/** The component count, genus, volume and area of a closed surface, for a scene report. */
export function measureSurface(mesh: Mesh): Record<'components' | 'genus' | 'volume' | 'area', number> {
  const { components, genus = 0 } = topologyOf(mesh);
  return { components, genus, volume: components ? volumeOf(mesh) : 0, area: areaOf(mesh) };
}
