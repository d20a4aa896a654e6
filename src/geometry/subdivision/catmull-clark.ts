import { lazy } from '../../base/memo.ts';
import { createRange } from '../../math/arrays.ts';
import { computeCornerFaces, createEmptyMesh } from '../mesh/mesh.ts';
import { refineSharpFeatures } from './creases.ts';
import { buildSplitEdges, createSmoothRule, getChildEdge, splitEdges } from './edge-split.ts';
import { createPatchStep, isPatchLevel, type PatchRule } from './regular-patches.ts';
import type { SubdivisionStep } from './step.ts';
import { countOccurrences, type EdgeLists, type TopologyLevel } from './topology-level.ts';

// Catmull and Clark (1978). Each corner becomes a quad:
//
//   before ── face        The child's vertices are the old ones, then a point per edge, then a point per face.
//     │        │          Its edges are two halves per edge, then one per corner, from its edge's point to its face's.
//   vertex ── after

function buildChildQuads(
  { faceStarts, cornerVertices, vertexCount }: TopologyLevel,
  { edgeVertices, cornerEdges }: EdgeLists,
): Uint32Array {
  const quads = new Uint32Array(4 * cornerVertices.length);
  const firstFacePoint = vertexCount + edgeVertices.length / 2;
  for (let face = 0, corner = 0; corner < cornerVertices.length; face++) {
    const end = faceStarts[face + 1];
    for (let before = vertexCount + cornerEdges[end - 1]; corner < end; corner++) {
      const after = vertexCount + cornerEdges[corner];
      quads[4 * corner] = cornerVertices[corner];
      quads[4 * corner + 1] = after;
      quads[4 * corner + 2] = firstFacePoint + face;
      quads[4 * corner + 3] = before;
      before = after;
    }
  }
  return quads;
}

function buildChildEdges(parent: TopologyLevel, edges: EdgeLists, quads: Uint32Array): EdgeLists {
  const { faceStarts, cornerVertices } = parent;
  const { edgeVertices: parentEdgeVertices, cornerEdges: parentCornerEdges } = edges;
  const edgeVertices = buildSplitEdges(parent.vertexCount, parentEdgeVertices, parentCornerEdges.length);
  const cornerEdges = new Uint32Array(quads.length);
  for (let face = 0, corner = 0; corner < cornerVertices.length; face++) {
    const end = faceStarts[face + 1];
    for (let previous = end - 1; corner < end; previous = corner++) {
      edgeVertices[2 * (parentEdgeVertices.length + corner)] = quads[4 * corner + 1];
      edgeVertices[2 * (parentEdgeVertices.length + corner) + 1] = quads[4 * corner + 2];
      cornerEdges[4 * corner] = getChildEdge(parentEdgeVertices, parentCornerEdges[corner], cornerVertices[corner]);
      cornerEdges[4 * corner + 1] = parentEdgeVertices.length + corner;
      cornerEdges[4 * corner + 2] = parentEdgeVertices.length + previous;
      cornerEdges[4 * corner + 3] = getChildEdge(
        parentEdgeVertices,
        parentCornerEdges[previous],
        cornerVertices[corner],
      );
    }
  }
  return { edgeVertices, cornerEdges };
}

/** Writes each face point after the edge points, and adds it to the sums of its edges. */
function accumulateFacePoints(
  { faceStarts, cornerVertices, getEdges }: TopologyLevel,
  from: Float32Array,
  to: Float32Array,
): void {
  const { edgeVertices, cornerEdges } = getEdges();
  const firstEdgePoint = from.length;
  let offset = firstEdgePoint + (3 * edgeVertices.length) / 2;
  to.fill(0, 0, offset);
  for (let face = 0, start = 0; start < cornerVertices.length; face++, offset += 3) {
    const end = faceStarts[face + 1];
    const weight = 1 / (end - start);
    let x = 0;
    let y = 0;
    let z = 0;
    for (let corner = start; corner < end; corner++) {
      const vertex = 3 * cornerVertices[corner];
      x += from[vertex];
      y += from[vertex + 1];
      z += from[vertex + 2];
    }
    x *= weight;
    y *= weight;
    z *= weight;
    to[offset] = x;
    to[offset + 1] = y;
    to[offset + 2] = z;
    for (; start < end; start++) {
      const edge = firstEdgePoint + 3 * cornerEdges[start];
      to[edge] += x;
      to[edge + 1] += y;
      to[edge + 2] += z;
    }
  }
}

/** In a regular patch the scheme is cubic B-spline knot insertion, first along the columns and then along the rows. */
function refineInside(points: Float32Array, size: number, to: Float32Array, first: number): void {
  const row = 3 * (size + 1);
  const childRow = 3 * (2 * size - 1);
  for (let j = 0; j < size; j++) {
    // The first row of the parent lies on a seam, so only the row after it is written.
    const below = j > 0 ? row : 0;
    for (let axis = 0; axis < 3; axis++) {
      let offset = j * row + axis;
      let oddRow = 0.5 * (points[offset] + points[offset + row]);
      let evenRow = 0.125 * (points[offset - below] + points[offset + row]) + 0.75 * points[offset];
      let previousOddRow = 0;
      let previousEvenRow = 0;
      for (let i = 0, out = first + 2 * j * childRow + axis; i < size; i++, out += 6) {
        offset += 3;
        const current = points[offset];
        const above = points[offset + row];
        const nextOddRow = 0.5 * (current + above);
        const nextEvenRow = 0.125 * (points[offset - below] + above) + 0.75 * current;
        if (i > 0) to[out - 3] = 0.125 * (previousOddRow + nextOddRow) + 0.75 * oddRow;
        to[out] = 0.5 * (oddRow + nextOddRow);
        if (i > 0 && j > 0) to[out - childRow - 3] = 0.125 * (previousEvenRow + nextEvenRow) + 0.75 * evenRow;
        if (j > 0) to[out - childRow] = 0.5 * (evenRow + nextEvenRow);
        previousOddRow = oddRow;
        oddRow = nextOddRow;
        previousEvenRow = evenRow;
        evenRow = nextEvenRow;
      }
    }
  }
}

const CATMULL_CLARK_RULE: PatchRule = {
  sides: 4,
  sumWeight: 1 / 4,
  endpointWeight: 1 / 4,
  // Each face at a vertex borders two of its edges, so half of each edge sum adds up to the sum of the face points.
  vertexSumWeight: 1 / 2,
  getVertexWeights: (n) => [(n - 2) / n, 1 / (n * n)],
  refineInside,
};

/** The first step, which converts arbitrary polygons into quads. */
function createPolygonStep(parent: TopologyLevel): SubdivisionStep {
  const edges = parent.getEdges();
  const { edgeVertices } = edges;
  const { corrections, sharp } = refineSharpFeatures(parent);
  const quads = buildChildQuads(parent, edges);
  const applySmoothRule = createSmoothRule(
    edgeVertices,
    countOccurrences(edgeVertices, parent.vertexCount),
    CATMULL_CLARK_RULE,
  );
  return {
    child: {
      vertexCount: parent.vertexCount + edgeVertices.length / 2 + parent.faceStarts.length - 1,
      faceStarts: createRange(parent.cornerVertices.length + 1, 4),
      cornerVertices: quads,
      sharp,
      getEdges: lazy(() => buildChildEdges(parent, edges, quads)),
    },
    apply(from: Float32Array, to: Float32Array): void {
      accumulateFacePoints(parent, from, to);
      applySmoothRule(from, to);
      corrections.apply(from, to);
    },
    split(from: Float32Array, to: Float32Array): void {
      accumulateFacePoints(parent, from, to);
      splitEdges(edgeVertices, from, to);
    },
    getParentFaces: () => computeCornerFaces({ ...createEmptyMesh(), ...parent }),
  };
}

export function createCatmullClarkStep(parent: TopologyLevel): SubdivisionStep {
  const isQuads = isPatchLevel(parent) || parent.faceStarts.every((start, face) => start === 4 * face);
  return isQuads ? createPatchStep(parent, CATMULL_CLARK_RULE) : createPolygonStep(parent);
}
