import { bucketBy } from '../../math/arrays.ts';
import { DisjointSets } from '../../math/disjoint-sets.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { buildEdges } from './measure.ts';
import type { Mesh } from './mesh.ts';
import { computeNextCorners } from './mesh.ts';
import { computeAreaNormals } from './normals.ts';

// Face orientation and boundary analysis of triangle meshes, for mesh repair.

export type BoundaryEdge = readonly [from: number, to: number];

/** Triangles that are connected by manifold edges. */
export interface OrientedPatch {
  readonly faces: number[];
  /** The remaining edges, directed as they are once the faces are consistently oriented. */
  readonly boundary: BoundaryEdge[];
}

/** The patches of a triangle mesh and, per face, 1 if it must be flipped to match the first face of its patch. */
export function findOrientedPatches(mesh: Mesh): { patches: OrientedPatch[]; isFlipped: Uint8Array } {
  const corners = mesh.cornerVertices;
  const { cornerEdges, vertices } = buildEdges(mesh);
  const { starts, items } = bucketBy(cornerEdges, vertices.length / 2);
  const [isFlipped, isVisited] = [0, 1].map(() => new Uint8Array(corners.length / 3));
  const patches: OrientedPatch[] = [];
  for (let first = 0; first < isVisited.length; first++) {
    if (isVisited[first]) continue;
    isVisited[first] = 1;
    const { faces, boundary }: OrientedPatch = { faces: [first], boundary: [] };
    for (const face of faces) {
      for (let corner = 3 * face; corner < 3 * face + 3; corner++) {
        const start = starts[cornerEdges[corner]];
        if (starts[cornerEdges[corner] + 1] - start === 2) {
          const twin = items[start] + items[start + 1] - corner;
          const other = Math.floor(twin / 3);
          const consistentFlip = isFlipped[face] ^ Number(corners[twin] === corners[corner]);
          if (!isVisited[other]) {
            isVisited[other] = 1;
            isFlipped[other] = consistentFlip;
            faces.push(other);
          }
          if (isFlipped[other] === consistentFlip) continue;
        }
        const next = corners[corner % 3 === 2 ? corner - 2 : corner + 1];
        boundary.push(isFlipped[face] ? [next, corners[corner]] : [corners[corner], next]);
      }
    }
    patches.push({ faces, boundary });
  }
  return { patches, isFlipped };
}

/** Groups boundary edges by hole, with the centroid of each hole as the apex of a capping fan. */
export function groupBoundaryLoops(
  boundary: readonly BoundaryEdge[],
  positions: Float32Array,
): { edges: BoundaryEdge[]; centroid: Vec3 }[] {
  const localIndices = new Map<number, number>();
  const getLocalIndex = (vertex: number): number => localIndices.getOrInsertComputed(vertex, () => localIndices.size);
  const sets = new DisjointSets(2 * boundary.length);
  for (const [from, to] of boundary) sets.union(getLocalIndex(from), getLocalIndex(to));
  return Array.from(Map.groupBy(boundary, ([from]) => sets.find(getLocalIndex(from))).values(), (edges) => ({
    edges,
    centroid: vec3.centroid(edges.map(([from]) => vec3.fromArray(positions, from))),
  }));
}

/** Per face of a triangle mesh, 1 if it must be flipped to match the majority of its patch by area. */
export function findFlippedTriangles(mesh: Mesh): Uint8Array {
  const { patches, isFlipped } = findOrientedPatches(mesh);
  const normals = computeAreaNormals(mesh, computeNextCorners(mesh));
  for (const { faces } of patches) {
    const unflippedArea = faces.reduce(
      (sum, face) => sum + (isFlipped[face] ? -1 : 1) * vec3.length(vec3.fromArray(normals, face)),
      0,
    );
    if (unflippedArea < 0) for (const face of faces) isFlipped[face] ^= 1;
  }
  return isFlipped;
}

/**
 * Triangle fans, nine numbers per triangle, from the boundary of each hole to its centroid. They make the winding
 * number an integer.
 */
export function createHoleCaps(mesh: Mesh): number[] {
  const { positions, cornerVertices } = mesh;
  const { vertices, cornerEdges } = buildEdges(mesh);
  const directionBalance = new Int32Array(vertices.length / 2);
  cornerEdges.forEach((edge, corner) => {
    directionBalance[edge] += cornerVertices[corner] === vertices[2 * edge] ? 1 : -1;
  });
  const boundary: BoundaryEdge[] = [];
  directionBalance.forEach((count, edge) => {
    for (let n = 0; n < Math.abs(count); n++)
      boundary.push([vertices[2 * edge + Number(count > 0)], vertices[2 * edge + Number(count < 0)]]);
  });
  return groupBoundaryLoops(boundary, positions).flatMap(({ edges, centroid }) =>
    edges.flatMap(([from, to]) => [...vec3.fromArray(positions, from), ...vec3.fromArray(positions, to), ...centroid]),
  );
}
