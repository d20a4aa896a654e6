import { lazy } from '../../base/memo.ts';
import { createRange } from '../../math/arrays.ts';
import { buildSplitEdges, getChildEdge, splitEdges } from './edge-split.ts';
import type { SubdivisionStep } from './step.ts';
import { type EdgeLists, NO_SHARP_FEATURES, type TopologyLevel } from './topology-level.ts';

// Each triangle becomes four: one at each corner, in order, and then the central one. The edges of the child are two
// per parent edge, then one per corner, which cuts that corner off.

function buildChildTriangles({ cornerVertices, vertexCount }: TopologyLevel, { cornerEdges }: EdgeLists): Uint32Array {
  const childTriangles = new Uint32Array(4 * cornerVertices.length);
  for (let first = 0; first < cornerVertices.length; first += 3) {
    for (let k = 0, before = vertexCount + cornerEdges[first + 2]; k < 3; k++) {
      const after = vertexCount + cornerEdges[first + k];
      childTriangles[4 * first + 3 * k] = cornerVertices[first + k];
      childTriangles[4 * first + 3 * k + 1] = after;
      childTriangles[4 * first + 3 * k + 2] = before;
      childTriangles[4 * first + 9 + k] = before;
      before = after;
    }
  }
  return childTriangles;
}

function buildChildEdges(parent: TopologyLevel, edges: EdgeLists, childTriangles: Uint32Array): EdgeLists {
  const { cornerVertices } = parent;
  const { edgeVertices: parentEdgeVertices, cornerEdges: parentCornerEdges } = edges;
  const edgeVertices = buildSplitEdges(parent.vertexCount, parentEdgeVertices, parentCornerEdges.length);
  const cornerEdges = new Uint32Array(childTriangles.length);
  for (let first = 0; first < cornerVertices.length; first += 3) {
    for (let k = 0, previous = first + 2; k < 3; previous = first + k++) {
      const corner = first + k;
      const offset = 4 * first + 3 * k;
      edgeVertices[2 * (parentEdgeVertices.length + corner)] = childTriangles[offset + 1];
      edgeVertices[2 * (parentEdgeVertices.length + corner) + 1] = childTriangles[offset + 2];
      cornerEdges[offset] = getChildEdge(parentEdgeVertices, parentCornerEdges[corner], cornerVertices[corner]);
      cornerEdges[offset + 1] = parentEdgeVertices.length + corner;
      cornerEdges[offset + 2] = getChildEdge(parentEdgeVertices, parentCornerEdges[previous], cornerVertices[corner]);
      cornerEdges[4 * first + 9 + k] = parentEdgeVertices.length + corner;
    }
  }
  return { edgeVertices, cornerEdges };
}

/** Splits each triangle in four at its edge midpoints, without smoothing. */
export function createMidpointStep(parent: TopologyLevel): SubdivisionStep {
  const edges = parent.getEdges();
  const childTriangles = buildChildTriangles(parent, edges);
  const split = (from: Float32Array, to: Float32Array): void => splitEdges(edges.edgeVertices, from, to);
  return {
    child: {
      vertexCount: parent.vertexCount + edges.edgeVertices.length / 2,
      faceStarts: createRange(childTriangles.length / 3 + 1, 3),
      cornerVertices: childTriangles,
      sharp: NO_SHARP_FEATURES,
      getEdges: lazy(() => buildChildEdges(parent, edges, childTriangles)),
    },
    apply: split,
    split,
    getParentFaces: () => createRange(childTriangles.length / 3).map((face) => face >> 2),
  };
}
