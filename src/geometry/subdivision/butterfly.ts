import { createMidpointStep } from './midpoint.ts';
import { StencilTable } from './stencil-table.ts';
import type { SubdivisionStep } from './step.ts';
import { buildVertexFans, countOccurrences, getOneRing, type TopologyLevel } from './topology-level.ts';

// The modified butterfly scheme of Zorin, Schröder and Sweldens (1996), with the boundary rules of Zorin's thesis
// (1997). An edge point comes from the one-ring of one endpoint, or is the mean of the results of both.

const LOW_VALENCE_WEIGHTS: Readonly<Record<number, readonly number[]>> = {
  2: [1 / 4, 0],
  3: [5 / 12, -1 / 12, -1 / 12],
  4: [3 / 8, 0, -1 / 8, 0],
  // The mean of this stencil from both endpoints is the classic eight-point butterfly.
  6: [1 / 4, 1 / 8, -1 / 8, 0, -1 / 8, 1 / 8],
};

/**
 * The weights of a closed one-ring, starting at the other endpoint of the edge. The vertex itself has the remainder.
 */
function getInteriorWeights(valence: number): readonly number[] {
  const angleStep = (2 * Math.PI) / valence;
  return (
    LOW_VALENCE_WEIGHTS[valence] ??
    Array.from(
      { length: valence },
      (_, j) => (1 / 4 + Math.cos(j * angleStep) + Math.cos(2 * j * angleStep) / 2) / valence,
    )
  );
}

/** The weights of the one-ring of a boundary vertex with `faceCount` faces, for its interior edge `i`. */
function getBoundaryWeights(faceCount: number, i: number): readonly number[] {
  const angleStep = Math.PI / faceCount;
  const boundaryWeight =
    Math.cos(i * angleStep) / 4 -
    (Math.sin(2 * angleStep) * Math.sin(2 * i * angleStep)) /
      (4 * faceCount * (Math.cos(angleStep) - Math.cos(2 * angleStep)));
  const getInnerWeight = (j: number): number =>
    (Math.sin(i * angleStep) * Math.sin(j * angleStep) +
      (Math.sin(2 * i * angleStep) * Math.sin(2 * j * angleStep)) / 2) /
    faceCount;
  return Array.from({ length: faceCount + 1 }, (_, j) =>
    j === 0 ? boundaryWeight : j === faceCount ? -boundaryWeight : getInnerWeight(j),
  );
}

export function createButterflyStep(parent: TopologyLevel): SubdivisionStep {
  const step = createMidpointStep(parent);
  const { cornerVertices, vertexCount } = parent;
  const { cornerEdges } = parent.getEdges();
  const fans = buildVertexFans(parent);
  const { starts, corners, closed, twins, previous } = fans;
  // An extraordinary endpoint takes priority over a regular one, and an interior vertex over a boundary vertex.
  const priorities = new Uint8Array(corners.length);
  const fanVertices = closed.map((_, fan) => cornerVertices[corners[starts[fan]]]);
  closed.forEach((isClosed, fan) => {
    for (let i = starts[fan]; i < starts[fan + 1]; i++)
      priorities[corners[i]] = isClosed ? (starts[fan + 1] - starts[fan] === 6 ? 0 : 2) : 1;
  });
  const fanCounts = countOccurrences(fanVertices, vertexCount);
  const stencils = new StencilTable();
  const weightCache = new Map<number, readonly number[]>();
  const ring: number[] = [];
  // Each stencil is an offset from the edge midpoint, so the two endpoints can add theirs independently.
  fanVertices.forEach((vertex, fan) => {
    getOneRing(fans, fan, cornerVertices, ring);
    const size = starts[fan + 1] - starts[fan];
    for (let i = closed[fan] ? 0 : 1; i < size; i++) {
      const corner = corners[starts[fan] + i];
      const fraction = (1 + Math.sign(priorities[corner] - priorities[twins[corner]])) / 2;
      if (fraction === 0) continue;
      const weights = closed[fan]
        ? weightCache.getOrInsertComputed(size, () => getInteriorWeights(size))
        : getBoundaryWeights(size, i);
      stencils
        .beginStencil(vertexCount + cornerEdges[corner], 1)
        .addWeight(vertex, fraction * (1 / 2 - weights.reduce((a, b) => a + b)))
        .addWeight(ring[i], -fraction / 2);
      for (let j = 0; j < weights.length; j++)
        stencils.addWeight(ring[closed[fan] ? (i + j) % size : j], fraction * weights[j]);
    }
    // Along a manifold boundary, this is the vertex's half of the four-point rule.
    if (closed[fan] || fanCounts[vertex] > 1) return;
    const boundaryEdges = [cornerEdges[corners[starts[fan]]], cornerEdges[previous[corners[starts[fan + 1] - 1]]]];
    for (const side of [0, 1])
      stencils
        .beginStencil(vertexCount + boundaryEdges[side], 1)
        .addWeight(ring[side * size], 1 / 16)
        .addWeight(ring[(1 - side) * size], -1 / 16);
  });
  return {
    ...step,
    apply(from: Float32Array, to: Float32Array): void {
      step.split(from, to);
      stencils.apply(from, to);
    },
  };
}
