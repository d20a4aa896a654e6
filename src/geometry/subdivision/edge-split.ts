import type { RefinementRule } from './step.ts';

// Code shared by the primal schemes, which keep the old vertices and split every edge.

/** The smoothing weights of a scheme, applied after its faces have accumulated a sum at each edge point. */
export interface EdgeRule {
  /** The weights of that sum and of each endpoint in the edge point. */
  readonly sumWeight: number;
  readonly endpointWeight: number;
  /** The weight of that sum in the sum at each endpoint, to which the other endpoint is also added. */
  readonly vertexSumWeight: number;
  /** The weights of a vertex and of its sum. */
  getVertexWeights(valence: number): readonly [vertex: number, sum: number];
}

/**
 * The vertices of the child edges, 2e at the first endpoint of edge e and 2e + 1 at its second, with space for
 * `extraEdgeCount` more.
 */
export function buildSplitEdges(vertexCount: number, edgeVertices: Uint32Array, extraEdgeCount: number): Uint32Array {
  const halves = new Uint32Array(2 * (edgeVertices.length + extraEdgeCount));
  for (let half = 0; half < edgeVertices.length; half++) {
    halves[2 * half] = edgeVertices[half];
    halves[2 * half + 1] = vertexCount + (half >> 1);
  }
  return halves;
}

/** The child of `edge` that is incident to `vertex`. */
export function getChildEdge(edgeVertices: Uint32Array, edge: number, vertex: number): number {
  return edgeVertices[2 * edge] === vertex ? 2 * edge : 2 * edge + 1;
}

/** Keeps each vertex, and puts each edge point at the midpoint of its edge. */
export function splitEdges(edgeVertices: Uint32Array, from: Float32Array, to: Float32Array): void {
  to.set(from);
  for (let i = 0, offset = from.length; i < edgeVertices.length; i += 2) {
    for (let axis = 0; axis < 3; axis++)
      to[offset++] = (from[3 * edgeVertices[i] + axis] + from[3 * edgeVertices[i + 1] + axis]) / 2;
  }
}

/**
 * Finishes each edge point from its sum and endpoints, and adds to the sum at each endpoint the other endpoint and the
 * weighted edge sum.
 */
function accumulateEdgeSums(edgeVertices: Uint32Array, rule: EdgeRule, from: Float32Array, to: Float32Array): void {
  const { sumWeight, endpointWeight, vertexSumWeight } = rule;
  for (let i = 0, offset = from.length; i < edgeVertices.length; i += 2, offset += 3) {
    const a = 3 * edgeVertices[i];
    const b = 3 * edgeVertices[i + 1];
    const ax = from[a];
    const ay = from[a + 1];
    const az = from[a + 2];
    const bx = from[b];
    const by = from[b + 1];
    const bz = from[b + 2];
    const x = to[offset];
    const y = to[offset + 1];
    const z = to[offset + 2];
    to[offset] = sumWeight * x + endpointWeight * (ax + bx);
    to[offset + 1] = sumWeight * y + endpointWeight * (ay + by);
    to[offset + 2] = sumWeight * z + endpointWeight * (az + bz);
    to[a] += bx + vertexSumWeight * x;
    to[a + 1] += by + vertexSumWeight * y;
    to[a + 2] += bz + vertexSumWeight * z;
    to[b] += ax + vertexSumWeight * x;
    to[b + 1] += ay + vertexSumWeight * y;
    to[b + 2] += az + vertexSumWeight * z;
  }
}

/** Converts the sums at the edge points and at the vertices into their new positions. */
export function createSmoothRule(edgeVertices: Uint32Array, valences: Uint32Array, rule: EdgeRule): RefinementRule {
  let maxValence = 0;
  for (let i = 0; i < valences.length; i++) if (valences[i] > maxValence) maxValence = valences[i];
  const weights = Float64Array.from(
    Array.from({ length: maxValence + 1 }, (_, valence) =>
      valence === 0 ? [1, 0] : rule.getVertexWeights(valence),
    ).flat(),
  );
  return (from, to) => {
    accumulateEdgeSums(edgeVertices, rule, from, to);
    for (let vertex = 0, offset = 0; vertex < valences.length; vertex++, offset += 3) {
      const vertexWeight = weights[2 * valences[vertex]];
      const neighborWeight = weights[2 * valences[vertex] + 1];
      to[offset] = vertexWeight * from[offset] + neighborWeight * to[offset];
      to[offset + 1] = vertexWeight * from[offset + 1] + neighborWeight * to[offset + 1];
      to[offset + 2] = vertexWeight * from[offset + 2] + neighborWeight * to[offset + 2];
    }
  };
}
