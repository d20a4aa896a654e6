import { InputError } from '../../../base/errors.ts';
import { computeSignedArea } from '../../../geometry/polygon/outline.ts';
import { findNearbyRingPairs, getRingEdges } from '../../../geometry/polygon/ring-pairs.ts';
import { DisjointSets } from '../../../math/disjoint-sets.ts';
import type { Vec2 } from '../../../math/vec2.ts';
import * as vec2 from '../../../math/vec2.ts';
import { createLine, getSignedDistance } from '../plane.ts';
import {
  type Assignment,
  type CreasePattern,
  checkVertexCount,
  getEdgeKey,
  isBoundaryOrCut,
  type PatternEdge,
} from './pattern.ts';

export interface Segment {
  readonly ends: readonly [Vec2, Vec2];
  readonly assignment: Assignment;
  readonly degrees: number | undefined;
}

interface PlanarGraph {
  readonly points: Vec2[];
  readonly edges: PatternEdge[];
  /** Per edge, its source segment. */
  readonly sources: Segment[];
}

/**
 * Builds the planar arrangement of `segments`, merging points within `snapDistance`. Where two coincide, a crease
 * overrides a flat line.
 */
function buildArrangement(
  segments: readonly Segment[],
  snapDistance: number,
  fixedPoints: readonly Vec2[],
): PlanarGraph {
  const points: Vec2[] = [];
  const spatialHash = new Map<string, number[]>();
  const internVertex = (point: Vec2, isNew = false): number => {
    const [x, y] = point.map((value) => Math.floor(value / snapDistance));
    const candidates = [-1, 0, 1].flatMap((i) => [-1, 0, 1].flatMap((j) => spatialHash.get(`${x + i} ${y + j}`) ?? []));
    const existing = candidates.find((vertex) => vec2.distance(points[vertex], point) <= snapDistance);
    if (existing !== undefined && !isNew) return existing;
    checkVertexCount(points.length + 1);
    if (existing === undefined) spatialHash.set(`${x} ${y}`, [...(spatialHash.get(`${x} ${y}`) ?? []), points.length]);
    return points.push(point) - 1;
  };
  for (const point of fixedPoints) internVertex(point, true);
  const splitVertices = segments.map(({ ends }) => new Set(ends.map((end) => internVertex(end))));
  // Of duplicate segments, only the last is kept.
  const keys = segments.map(({ assignment, degrees }, i) => `${[...splitVertices[i]]} ${assignment} ${degrees}`);
  const lastIndices = new Map(keys.map((key, i) => [key, i]));
  const uniqueSegments = segments.flatMap((segment, i) =>
    splitVertices[i].size > 1 && lastIndices.get(keys[i]) === i ? [{ segment, splitVertices: splitVertices[i] }] : [],
  );
  const spans = uniqueSegments.map(({ segment }) => segment.ends);
  const lines = spans.map(([a, b]) => createLine(a, b));
  const project = (i: number, point: Vec2): number =>
    vec2.dot(vec2.subtract(point, lines[i].origin), lines[i].direction);
  const isOnSegment = (i: number, point: Vec2): boolean =>
    Math.abs(getSignedDistance(lines[i], point)) <= snapDistance &&
    project(i, point) > -snapDistance &&
    project(i, point) < vec2.distance(...spans[i]) + snapDistance;
  for (const [i, j] of findNearbyRingPairs(spans, snapDistance)) {
    const touchingEnds = [
      [i, j],
      [j, i],
    ].flatMap(([index, other]) => spans[other].filter((end) => isOnSegment(index, end)));
    const [a, b] = spans[j].map((end) => getSignedDistance(lines[i], end));
    const [c, d] = spans[i].map((end) => getSignedDistance(lines[j], end));
    const intersections =
      touchingEnds.length === 0 && a * b < 0 && c * d < 0 ? [vec2.lerp(...spans[j], a / (a - b))] : touchingEnds;
    for (const point of intersections)
      for (const index of [i, j]) uniqueSegments[index].splitVertices.add(internVertex(point));
  }
  const edgesByKey = new Map<number, [PatternEdge, Segment]>();
  uniqueSegments.forEach(({ segment, splitVertices: vertices }, i) => {
    const sorted = [...vertices].sort((a, b) => project(i, points[a]) - project(i, points[b]));
    for (const edge of getRingEdges(sorted).slice(0, -1)) {
      const existingSource = edgesByKey.get(getEdgeKey(...edge))?.[1];
      if (!existingSource || (existingSource.assignment !== 'B' && segment.degrees !== 0) || segment.assignment === 'B')
        edgesByKey.set(getEdgeKey(...edge), [edge, segment]);
    }
  });
  return {
    points,
    edges: Array.from(edgesByKey.values(), ([edge]) => edge),
    sources: Array.from(edgesByKey.values(), ([, source]) => source),
  };
}

/**
 * Horizontal join edges from the extreme vertices of each inner component to the nearest edges, so that no face has a
 * hole.
 */
function createBridges({ points, edges }: PlanarGraph): Segment[] {
  const sets = new DisjointSets(points.length);
  for (const [a, b] of edges) sets.union(a, b);
  const components = Map.groupBy(new Set(edges.flat()), (vertex) => sets.find(vertex));
  return [...components].flatMap(([root, vertices]) => {
    const bridges = [-1, 1].flatMap((sign): Segment[] => {
      const [x, y] = vertices.map((vertex) => points[vertex]).reduce((a, b) => (sign * b[0] > sign * a[0] ? b : a));
      const distances = edges
        .filter(([a, b]) => sets.find(a) !== root && points[a][1] > y !== points[b][1] > y)
        .map(
          ([a, b]) =>
            sign * (vec2.lerp(points[a], points[b], (y - points[a][1]) / (points[b][1] - points[a][1]))[0] - x),
        )
        .filter((distance) => distance > 0);
      return distances.length > 0
        ? [
            {
              ends: [
                [x, y],
                [x + sign * Math.min(...distances), y],
              ],
              assignment: 'J',
              degrees: 0,
            },
          ]
        : [];
    });
    return bridges.length === 2 ? bridges : [];
  });
}

/** The bounded faces, anticlockwise. Dangling edges are pruned first. */
function traceFaces({ points, edges }: PlanarGraph): number[][] {
  const adjacency = points.map((): number[] => []);
  for (const [a, b] of edges) {
    adjacency[a].push(b);
    adjacency[b].push(a);
  }
  const leaves = [...adjacency.keys()];
  for (const leaf of leaves) {
    if (adjacency[leaf].length !== 1) continue;
    const root = adjacency[leaf].pop() as number;
    adjacency[root] = adjacency[root].filter((vertex) => vertex !== leaf);
    leaves.push(root);
  }
  adjacency.forEach((others, vertex) => {
    const getAngleTo = (other: number): number =>
      Math.atan2(points[other][1] - points[vertex][1], points[other][0] - points[vertex][0]);
    others.sort((a, b) => getAngleTo(a) - getAngleTo(b));
  });
  const visited = adjacency.map(() => new Set<number>());
  return adjacency
    .flatMap((others, start) =>
      others.map((second) => {
        const ring: number[] = [];
        for (
          let a = start, b = second;
          !visited[a].has(b);
          [a, b] = [b, adjacency[b].at(adjacency[b].indexOf(a) - 1) as number]
        ) {
          visited[a].add(b);
          ring.push(a);
        }
        return ring;
      }),
    )
    .filter((ring) => computeSignedArea(ring.map((vertex) => points[vertex])) > 0);
}

/** Builds a pattern from unconnected segments. `fixedPoints` keep their indices. */
export function createPatternFromSegments(
  segments: readonly Segment[],
  snapDistance: number,
  fixedPoints: readonly Vec2[] = [],
): CreasePattern {
  const unbridged = buildArrangement(segments, snapDistance, fixedPoints);
  const bridges = createBridges(unbridged);
  const graph = bridges.length > 0 ? buildArrangement([...segments, ...bridges], snapDistance, fixedPoints) : unbridged;
  const { points, edges, sources } = graph;
  const regions = traceFaces(graph);
  const sourcesByEdge = new Map(edges.map((edge, i) => [getEdgeKey(...edge), sources[i]]));
  const halfEdges = Map.groupBy(regions.flatMap(getRingEdges), (side) => getEdgeKey(...side));
  const isInterior = (edge: PatternEdge): boolean => halfEdges.get(getEdgeKey(...edge))?.length === 2;
  const isHole = (ring: number[]): boolean =>
    getRingEdges(ring).every(
      (side) => isInterior(side) && isBoundaryOrCut((sourcesByEdge.get(getEdgeKey(...side)) as Segment).assignment),
    );
  const faces = regions.filter((ring) => !isHole(ring));
  if (faces.length === 0)
    throw new InputError('the lines enclose no paper', { hint: "Draw the sheet's outline, and close it." });
  const isBoundary = (edge: PatternEdge): boolean => halfEdges.get(getEdgeKey(...edge))?.length === 1;
  return {
    points,
    edges,
    faces,
    assignments: sources.map(({ assignment }, i) => (isBoundary(edges[i]) ? 'B' : assignment)),
    forms: [{ degrees: sources.map(({ degrees }, i) => (isBoundary(edges[i]) ? 0 : degrees)) }],
  };
}

/**
 * Triangulates a face by ear clipping, shortest diagonal first, as indices into `ring`. Unlike earcut, it keeps
 * collinear vertices and creates no degenerate triangle.
 */
export function triangulateByEarClipping(ring: readonly Vec2[]): number[][] {
  const remaining = [...ring.keys()];
  const triangles: number[][] = [];
  const getSine = (a: Vec2, b: Vec2, c: Vec2): number =>
    vec2.cross(vec2.subtract(b, a), vec2.subtract(c, b)) / (vec2.distance(a, b) * vec2.distance(b, c));
  const getEar = (i: number): number[] => [
    remaining.at(i - 1) as number,
    remaining[i],
    remaining[(i + 1) % remaining.length],
  ];
  while (remaining.length > 3) {
    const ears = remaining
      .map((_, i) => getEar(i))
      .sort((p, q) => vec2.distance(ring[p[0]], ring[p[2]]) - vec2.distance(ring[q[0]], ring[q[2]]));
    const findEar = (tolerance: number): number[] | undefined =>
      ears.find((ear) => {
        const [a, b, c] = ear.map((corner) => ring[corner]);
        const isInside = (point: Vec2): boolean =>
          getRingEdges([a, b, c]).every(([p, q]) => getSine(p, q, point) >= -tolerance);
        return (
          getSine(a, b, c) > tolerance && !remaining.some((corner) => !ear.includes(corner) && isInside(ring[corner]))
        );
      });
    const ear = findEar(0.05) ?? findEar(1e-9) ?? ears[0];
    triangles.push(ear);
    remaining.splice(remaining.indexOf(ear[1]), 1);
  }
  return [...triangles, remaining];
}
