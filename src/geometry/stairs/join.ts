import { InputError } from '../../base/errors.ts';
import { DisjointSets } from '../../math/disjoint-sets.ts';
import type { Vec2 } from '../../math/vec2.ts';
import * as vec2 from '../../math/vec2.ts';
import { computeSignedArea, findEdgeIntersection, isPointInRing, type Ring } from '../polygon/outline.ts';
import { findNearbyRingPairs, getRingEdges } from '../polygon/ring-pairs.ts';
import type { PlanFace } from './plan.ts';
import { computeLeftNormal, projectOntoSegment } from './segments.ts';

/** A step whose vertices are welded to those of adjacent steps. */
export interface JoinedFace extends PlanFace {
  /** Per edge from vertex i to vertex i + 1: the index of the adjacent step, or -1. */
  readonly across: readonly number[];
}

/** The distance within which vertices are welded, as a fraction of the median step depth. */
const WELD_TOLERANCE_RATIO = 0.04;

/** Even winders around one post have fewer neighbours on average. */
const MAX_MEAN_NEIGHBORS = 100;

const compareNames = new Intl.Collator('en', { numeric: true }).compare;

/**
 * Sorts faces, and makes each ring anticlockwise from its lexicographically first vertex. Duplicate names get a numeric
 * suffix.
 */
export function canonicalizeFaces(faces: readonly PlanFace[]): PlanFace[] {
  const comparePoints = (a: Vec2, b: Vec2): number => a[0] - b[0] || a[1] - b[1];
  const orientedFaces = faces.map(({ name, ring: inputRing }) => {
    const ring = getRingEdges(inputRing).flatMap(([a, b]) => (vec2.distance(a, b) > 0 ? [a] : []));
    if (ring.length < 3 || computeSignedArea(ring) === 0 || findEdgeIntersection([ring])) {
      throw new InputError(`face ${name} is self-intersecting or has zero area`, {
        hint: 'List its vertices in order along its boundary.',
      });
    }
    if (computeSignedArea(ring) < 0) ring.reverse();
    const firstIndex = ring.indexOf(ring.toSorted(comparePoints)[0]);
    return { name, ring: [...ring.slice(firstIndex), ...ring.slice(0, firstIndex)] };
  });
  orientedFaces.sort(
    (a, b) =>
      compareNames(a.name, b.name) || comparePoints(a.ring[0], b.ring[0]) || comparePoints(a.ring[1], b.ring[1]),
  );
  let duplicateCount = 1;
  return orientedFaces.map((face, i) => {
    duplicateCount = face.name === orientedFaces[i - 1]?.name ? duplicateCount + 1 : 1;
    return duplicateCount > 1 ? { ...face, name: `${face.name}_${duplicateCount}` } : face;
  });
}

export function estimateStepDepth(ring: Ring): number {
  return computeSignedArea(ring) / Math.max(...getRingEdges(ring).map(([a, b]) => vec2.distance(a, b)));
}

export function computeMedian(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[(values.length - 1) >> 1];
}

function doRingsOverlap(a: Ring, b: Ring, tolerance: number): boolean {
  const hasEdgeInside = (ring: Ring, other: Ring): boolean =>
    getRingEdges(ring).some(([from, to]) => {
      const probe = vec2.addScaled(vec2.lerp(from, to, 0.5), computeLeftNormal(from, to), tolerance / 100);
      return isPointInRing(other, probe) && isPointInRing(ring, probe);
    });
  return findEdgeIntersection([a, b]) !== undefined || hasEdgeInside(a, b) || hasEdgeInside(b, a);
}

/**
 * Welds the nearly coincident vertices of canonicalised steps, and splits edges at T-junctions. With `inOrder`, a step
 * is joined only to the next in the list, so the stair may overlap itself in plan.
 */
export function joinSteps(steps: readonly PlanFace[], inOrder: boolean): JoinedFace[] {
  const rings = steps.map(({ ring }) => ring);
  const tolerance = WELD_TOLERANCE_RATIO * computeMedian(rings.map(estimateStepDepth));
  const maxPairs = MAX_MEAN_NEIGHBORS * steps.length;
  const pairs = inOrder ? steps.slice(1).map((_, i) => [i, i + 1]) : findNearbyRingPairs(rings, tolerance, maxPairs);
  if (pairs.length > maxPairs) {
    throw new InputError(
      `steps such as ${steps[pairs[0][0]].name} are stacked on top of each other, with more than ${MAX_MEAN_NEIGHBORS} neighbours per step`,
      {
        hint: 'Remove the duplicates.',
      },
    );
  }
  const points = rings.flat();
  const sets = new DisjointSets(points.length);
  let vertexCount = 0;
  const vertexIndices = rings.map((ring) => ring.map(() => vertexCount++));
  const neighbors = steps.map((): number[] => []);
  for (const [a, b] of pairs) {
    neighbors[a].push(b);
    neighbors[b].push(a);
    for (const vertex of vertexIndices[a]) {
      const getDistance = (other: number): number => vec2.distance(points[vertex], points[other]);
      const nearest = vertexIndices[b].reduce((best, other) => (getDistance(other) < getDistance(best) ? other : best));
      if (getDistance(nearest) <= tolerance) sets.union(vertex, nearest);
    }
  }
  const weldedRings = vertexIndices.map((ring) => [...new Set(ring.map((vertex) => sets.find(vertex)))]);
  const splitRings = weldedRings.map((ring, step) => {
    const others = [...new Set(neighbors[step].flatMap((other) => weldedRings[other]))].filter(
      (vertex) => !ring.includes(vertex),
    );
    return getRingEdges(ring).flatMap(([a, b]) => {
      const getEdgeParameter = (vertex: number): number => projectOntoSegment(points[vertex], points[a], points[b]);
      const onEdge = others.filter(
        (vertex) =>
          getEdgeParameter(vertex) % 1 > 0 &&
          vec2.distance(points[vertex], vec2.lerp(points[a], points[b], getEdgeParameter(vertex))) <= tolerance,
      );
      return [a, ...onEdge.sort((p, q) => getEdgeParameter(p) - getEdgeParameter(q))];
    });
  });
  const stepByEdge = new Map(
    splitRings.flatMap((ring, step) => getRingEdges(ring).map(([a, b]) => [a * vertexCount + b, step])),
  );
  const joined = splitRings.map((ring, step) => ({
    name: steps[step].name,
    ring: ring.map((vertex) => points[vertex]),
    across: getRingEdges(ring).map(([a, b]) => stepByEdge.get(b * vertexCount + a) ?? -1),
  }));
  const sliver = joined.find(({ ring }) => ring.length < 3);
  if (sliver)
    throw new InputError(`step ${sliver.name} is too thin: welding leaves fewer than 3 vertices`, {
      hint: 'Widen it or remove it.',
    });
  for (const [a, b] of pairs) {
    if (!doRingsOverlap(joined[a].ring, joined[b].ring, tolerance)) continue;
    throw new InputError(`steps ${steps[a].name} and ${steps[b].name} overlap`, {
      hint: 'Move their vertices so that they share an edge.',
    });
  }
  return joined;
}
