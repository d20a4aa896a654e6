import { lazy } from '../../base/memo.ts';
import { IndexList } from '../../math/arrays.ts';
import { buildEdges } from '../mesh/measure.ts';
import { type Creases, computeNextCorners, type Mesh, vertexCountOf } from '../mesh/mesh.ts';

/** A sharpness of this or more never decays, as in OpenSubdiv. */
export const INFINITE_SHARPNESS = 10;

export interface SharpEdge {
  readonly ends: readonly [number, number];
  readonly sharpness: number;
}

/** The sharp edges and vertices, in maps because they are sparse. */
export interface Sharpness {
  readonly edges: ReadonlyMap<number, SharpEdge>;
  readonly vertices: ReadonlyMap<number, number>;
  readonly chaikin: boolean;
}

export interface FaceLists extends Pick<Mesh, 'faceStarts' | 'cornerVertices'> {
  readonly vertexCount: number;
}

export interface EdgeLists {
  /** Two vertices per edge. */
  readonly edgeVertices: Uint32Array;
  /** Per corner, the edge that leads from it to the next. */
  readonly cornerEdges: Uint32Array;
}

/** The topology of one subdivision level. Its edges are computed lazily, since the last level seldom needs them. */
export interface TopologyLevel extends FaceLists {
  readonly sharp: Sharpness;
  getEdges(): EdgeLists;
}

export const NO_SHARP_FEATURES: Sharpness = { edges: new Map(), vertices: new Map(), chaikin: false };

/** Wraps face lists in a mesh with zero positions, for functions that need only topology. */
function toTopologyMesh({ faceStarts, cornerVertices, vertexCount }: FaceLists): Mesh {
  return { faceStarts, cornerVertices, positions: new Float32Array(3 * vertexCount) };
}

function getNextCorners(faces: FaceLists): Uint32Array {
  return computeNextCorners(toTopologyMesh({ ...faces, vertexCount: 0 }));
}

/** A level whose edges are derived from its faces. */
export function createLevel(faces: FaceLists): TopologyLevel {
  const getEdges = lazy(() => {
    const { vertices, cornerEdges } = buildEdges(toTopologyMesh(faces));
    return { edgeVertices: vertices, cornerEdges };
  });
  return { ...faces, sharp: NO_SHARP_FEATURES, getEdges };
}

/** A histogram of `list`, whose values are below `count`. */
export function countOccurrences(list: Uint32Array, count: number): Uint32Array {
  const counts = new Uint32Array(count);
  for (let i = 0; i < list.length; i++) counts[list[i]]++;
  return counts;
}

/**
 * The base level of a mesh. Boundary and non-manifold edges are infinitely sharp, in addition to those in `creases`.
 */
export function createBaseLevel(mesh: Mesh, creases: Creases | undefined): TopologyLevel {
  const vertexCount = vertexCountOf(mesh);
  const level = createLevel({ faceStarts: mesh.faceStarts, cornerVertices: mesh.cornerVertices, vertexCount });
  const { edgeVertices, cornerEdges } = level.getEdges();
  const getEdgeKey = (a: number, b: number): number => Math.min(a, b) * vertexCount + Math.max(a, b);
  const taggedSharpness = new Map(
    Array.from(creases?.edgeSharpness ?? [], (value, i) => [
      getEdgeKey(creases?.edges[2 * i] ?? 0, creases?.edges[2 * i + 1] ?? 0),
      value,
    ]),
  );
  const edges = new Map<number, SharpEdge>();
  const irregularEdgeCounts = new Map<number, number>();
  countOccurrences(cornerEdges, edgeVertices.length / 2).forEach((useCount, edge) => {
    if (useCount === 2 && taggedSharpness.size === 0) return;
    const ends = [edgeVertices[2 * edge], edgeVertices[2 * edge + 1]] as const;
    if (useCount !== 2)
      for (const vertex of ends) irregularEdgeCounts.set(vertex, (irregularEdgeCounts.get(vertex) ?? 0) + 1);
    const sharpness = useCount === 2 ? (taggedSharpness.get(getEdgeKey(...ends)) ?? 0) : INFINITE_SHARPNESS;
    if (sharpness > 0) edges.set(edge, { ends, sharpness });
  });
  const vertices = new Map(
    Array.from(creases?.vertices ?? [], (vertex, i) => [vertex, creases?.vertexSharpness[i] ?? 0] as const).filter(
      ([, value]) => value > 0,
    ),
  );
  // At the end of a non-manifold edge, a vertex has more faces than edges, and the smooth weights would not sum to 1.
  for (const [vertex, count] of irregularEdgeCounts) if (count === 1) vertices.set(vertex, INFINITE_SHARPNESS);
  if (creases?.boundary === 'edges-and-corners') {
    for (const [vertex, faceCount] of countOccurrences(mesh.cornerVertices, vertexCount).entries())
      if (faceCount === 1) vertices.set(vertex, INFINITE_SHARPNESS);
  }
  return { ...level, sharp: { edges, vertices, chaikin: creases?.chaikin ?? false } };
}

/** The ordered corners around each vertex. A non-manifold vertex, or one on cut edges, has several fans. */
export interface VertexFans {
  /** Fan f has `corners[starts[f]]` up to `corners[starts[f + 1]]`, anticlockwise. */
  readonly starts: Uint32Array;
  readonly corners: Uint32Array;
  /** Per fan, 1 if it is a closed cycle. */
  readonly closed: Uint32Array;
  readonly next: Uint32Array;
  readonly previous: Uint32Array;
  /** Per corner, the opposite half-edge, or -1 at a boundary or a cut. */
  readonly twins: Int32Array;
}

/**
 * Edges in `cuts` separate fans as boundaries do. So do edges with three faces, or with two of inconsistent
 * orientation.
 */
export function buildVertexFans(level: TopologyLevel, cuts?: Pick<ReadonlyMap<number, unknown>, 'has'>): VertexFans {
  const { cornerVertices } = level;
  const { edgeVertices, cornerEdges } = level.getEdges();
  const next = getNextCorners(level);
  const previous = new Uint32Array(cornerVertices.length);
  const useCounts = countOccurrences(cornerEdges, edgeVertices.length / 2);
  const firstCorners = new Int32Array(useCounts.length).fill(-1);
  const twins = new Int32Array(cornerVertices.length).fill(-1);
  for (let corner = 0; corner < cornerEdges.length; corner++) {
    const edge = cornerEdges[corner];
    const other = firstCorners[edge];
    previous[next[corner]] = corner;
    firstCorners[edge] = corner;
    if (other < 0 || useCounts[edge] !== 2 || cornerVertices[other] === cornerVertices[corner] || cuts?.has(edge))
      continue;
    twins[corner] = other;
    twins[other] = corner;
  }
  const starts = new IndexList(0);
  const corners = new IndexList();
  const closed = new IndexList();
  const isVisited = new Uint8Array(cornerVertices.length);
  for (const isClosed of [0, 1]) {
    for (let first = 0; first < isVisited.length; first++) {
      if (isVisited[first] || (!isClosed && twins[first] >= 0)) continue;
      for (let corner = first; corner >= 0 && !isVisited[corner]; corner = twins[previous[corner]]) {
        isVisited[corner] = 1;
        corners.push(corner);
      }
      starts.push(corners.length);
      closed.push(isClosed);
    }
  }
  return { starts: starts.toArray(), corners: corners.toArray(), closed: closed.toArray(), next, previous, twins };
}

/** The ordered neighbours of the vertex of a fan. An open fan has one more neighbour than corners. */
export function getOneRing(
  { starts, corners, closed, next, previous }: VertexFans,
  fan: number,
  cornerVertices: Uint32Array,
  ring: number[] = [],
): number[] {
  ring.length = 0;
  for (let i = starts[fan]; i < starts[fan + 1]; i++) ring.push(cornerVertices[next[corners[i]]]);
  if (!closed[fan]) ring.push(cornerVertices[previous[corners[starts[fan + 1] - 1]]]);
  return ring;
}
