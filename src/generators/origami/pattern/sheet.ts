import { InputError } from '../../../base/errors.ts';
import { computeSignedArea } from '../../../geometry/polygon/outline.ts';
import { getRingEdges } from '../../../geometry/polygon/ring-pairs.ts';
import { DisjointSets } from '../../../math/disjoint-sets.ts';
import type { Vec2 } from '../../../math/vec2.ts';
import * as vec2 from '../../../math/vec2.ts';
import type { Facet, Joint } from '../motion.ts';
import { type CreasePattern, computeExtent, getEdgeKey, isBoundaryOrCut, type PatternEdge } from './pattern.ts';
import { triangulateByEarClipping } from './planar-graph.ts';

export interface Hinge extends Joint {
  /** The hinge's two nodes in the winding order of triangle a, then the opposite nodes of triangles a and b. */
  readonly nodes: readonly [number, number, number, number];
  /** The pattern's edge. Undefined for a diagonal inside a face. */
  readonly edge?: number;
}

/** A triangulated pattern, centred on the origin and scaled to unit size. A vertex on a cut has one node per side. */
export interface Sheet {
  readonly nodes: readonly Vec2[];
  readonly triangles: readonly (readonly number[])[];
  /** Per triangle. */
  readonly faceIndices: readonly number[];
  readonly facets: readonly Facet[];
  readonly bars: readonly PatternEdge[];
  readonly hinges: readonly Hinge[];
}

export function createSheet({ points, edges, assignments, faces }: CreasePattern): Sheet {
  const { center, size } = computeExtent(faces.flat().map((vertex) => points[vertex]));
  const scaled = points.map((point) => vec2.addScaled([0, 0], vec2.subtract(point, center), 1 / size));
  const faceTriangles = faces.flatMap((face, f) =>
    triangulateByEarClipping(face.map((vertex) => scaled[vertex])).map((corners) => {
      const vertices = corners.map((corner) => face[corner]);
      const ring = vertices.map((vertex) => scaled[vertex]);
      if (!(computeSignedArea(ring) > 1e-14))
        throw new InputError(`face ${f} has no area, or is self-intersecting`, {
          hint: 'Fix the face, or omit faces_vertices to have the faces computed.',
        });
      return { f, vertices, ring };
    }),
  );
  const edgeIndices = new Map(edges.map((edge, i) => [getEdgeKey(...edge), i]));
  const halfEdges = Map.groupBy(
    faceTriangles.flatMap(({ vertices }, t) =>
      getRingEdges(vertices).map((ends, side) => ({ t, side, key: getEdgeKey(...ends) })),
    ),
    ({ key }) => key,
  );
  const corners = new DisjointSets(3 * faceTriangles.length);
  const getCornerIndex = ({ t, side }: { t: number; side: number }, offset: number): number =>
    3 * t + ((side + offset) % 3);
  const pairs = [...halfEdges].flatMap(([key, [first, second]]) => {
    const edge = edgeIndices.get(key);
    if (!second || (edge !== undefined && isBoundaryOrCut(assignments[edge]))) return [];
    if (faceTriangles[first.t].vertices[first.side] === faceTriangles[second.t].vertices[second.side])
      throw new InputError(`faces ${faceTriangles[first.t].f} and ${faceTriangles[second.t].f} overlap`, {
        hint: 'If the paper is folded already, add "foldedForm" to frame_classes.',
      });
    corners.union(getCornerIndex(first, 0), getCornerIndex(second, 1));
    corners.union(getCornerIndex(first, 1), getCornerIndex(second, 0));
    return [{ first, second, edge }];
  });
  const { labels } = corners.label();
  const nodes: Vec2[] = [];
  for (const [corner, node] of labels.entries()) nodes[node] = faceTriangles[Math.floor(corner / 3)].ring[corner % 3];
  const triangles = faceTriangles.map((_, t) => [...labels.subarray(3 * t, 3 * t + 3)]);
  const isDrawn = (side: PatternEdge): boolean =>
    (assignments[edgeIndices.get(getEdgeKey(...side)) ?? -1] ?? 'J') !== 'J';
  return {
    nodes,
    triangles,
    faceIndices: faceTriangles.map(({ f }) => f),
    facets: faceTriangles.map(({ ring, vertices }) => ({
      ring,
      inks: getRingEdges(vertices).map((side) => (isDrawn(side) ? 'thin' : 'none')),
    })),
    bars: [...new Map(triangles.flatMap(getRingEdges).map((side) => [getEdgeKey(...side), side])).values()],
    hinges: pairs.map(({ first, second, edge }) => {
      const [p, q, r, s] = [
        getCornerIndex(first, 0),
        getCornerIndex(first, 1),
        getCornerIndex(first, 2),
        getCornerIndex(second, 2),
      ].map((corner) => labels[corner]);
      return {
        a: first.t,
        b: second.t,
        sideA: first.side,
        sideB: second.side,
        ends: [nodes[p], nodes[q]],
        nodes: [p, q, r, s],
        edge,
      };
    }),
  };
}
