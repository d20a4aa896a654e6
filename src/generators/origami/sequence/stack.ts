import type { Ring } from '../../../geometry/polygon/outline.ts';
import { findNearbyRingPairs, getRingEdges } from '../../../geometry/polygon/ring-pairs.ts';
import { type Affine, invertAffine, multiplyAffines } from '../../../math/affine.ts';
import type { Vec2 } from '../../../math/vec2.ts';
import * as vec2 from '../../../math/vec2.ts';
import { type FaceOrder, solveLayers } from '../layer-order.ts';
import { assignLevels, type Joint, toSpace } from '../motion.ts';
import {
  clipRing,
  containsPoint,
  createLine,
  EPSILON,
  hasOverlap,
  isOnLine,
  type Line,
  reverseLine,
} from '../plane.ts';

// A flat-folded state is a stack of convex facets in the folded plane z = 0, listed from bottom to top.

export interface StackFacet {
  /** Convex and anticlockwise on the unfolded sheet. */
  readonly ring: Ring;
  /** From the unfolded sheet to the folded plane. */
  readonly transform: Affine;
  /** From the folded plane to 3D, after a fold of less than 180 degrees. */
  readonly bend?: Affine;
  /** Its role in the current move. Facets with different roles have a crease between them. */
  readonly role?: string;
  /** During a reverse fold, the side to which it opens. */
  readonly page?: 'front' | 'back';
  /** Whether it twists between a page and the stationary facets. */
  readonly isFlexing?: boolean;
}

export type Stack = readonly StackFacet[];

export function toFoldedPlane({ transform }: StackFacet, point: Vec2): Vec2 {
  const [x, y] = toSpace(transform, point);
  return [x, y];
}

export function toSheet({ transform }: StackFacet, point: Vec2): Vec2 {
  const [x, y] = toSpace(invertAffine(transform), point);
  return [x, y];
}

export function getFoldedRing(facet: StackFacet): Ring {
  return facet.ring.map((vertex) => toFoldedPlane(facet, vertex));
}

/** 1 if the coloured side is up, else -1. */
function getOrientation({ transform }: StackFacet): number {
  return Math.sign(transform[8]);
}

export function transformFacets(facets: Stack, delta: Affine): StackFacet[] {
  return facets.map((facet) => ({ ...facet, transform: multiplyAffines(delta, facet.transform) }));
}

/** The facets that contain a point of the unfolded sheet. */
export function findFacetsContaining(stack: Stack, point: Vec2): StackFacet[] {
  return stack.filter(({ ring }) => containsPoint(ring, point));
}

export function findJoints(stack: Stack): Joint[] {
  const rings = stack.map(({ ring }) => ring);
  return findNearbyRingPairs(rings, EPSILON).flatMap(([a, b]) =>
    getRingEdges(rings[a]).flatMap(([from, to], sideA): Joint[] => {
      const line = createLine(from, to);
      const others = getRingEdges(rings[b]);
      const sideB = others.findIndex((ends) => isOnLine(line, ...ends));
      if (sideB < 0) return [];
      const [endProjection, startProjection] = others[sideB].map((end) =>
        vec2.dot(vec2.subtract(end, from), line.direction),
      );
      const start = Math.max(0, startProjection);
      const end = Math.min(vec2.distance(from, to), endProjection);
      const ends = [vec2.addScaled(from, line.direction, start), vec2.addScaled(from, line.direction, end)] as const;
      return end - start > EPSILON ? [{ a, b, sideA, sideB, ends }] : [];
    }),
  );
}

export function getFoldedEnds(stack: Stack, { a, ends }: Joint): [Vec2, Vec2] {
  return [toFoldedPlane(stack[a], ends[0]), toFoldedPlane(stack[a], ends[1])];
}

export function isFolded(stack: Stack, { a, b }: Joint): boolean {
  return getOrientation(stack[a]) !== getOrientation(stack[b]);
}

/** The pairs of overlapping facets, sorted by the lower one. */
export function findOverlaps(stack: Stack): [below: number, above: number][] {
  const outlines = stack.map(getFoldedRing);
  return findNearbyRingPairs(outlines, -EPSILON)
    .filter(([a, b]) => hasOverlap(outlines[a], outlines[b]))
    .sort((p, q) => p[0] - q[0]);
}

/** Each facet's offset along the normal of its coloured side, in sheet thicknesses. */
export function computeLayers(stack: Stack): number[] {
  return assignLevels(stack.length, findOverlaps(stack)).map((level, i) => level * getOrientation(stack[i]));
}

/** Whether the stack's order is free of self-intersection at every fold. */
export function hasValidLayerOrder(stack: Stack): boolean {
  const creases = findJoints(stack).map((joint) => ({
    f: joint.a,
    g: joint.b,
    ends: getFoldedEnds(stack, joint),
    angle: isFolded(stack, joint) ? Math.PI * Math.sign(joint.a - joint.b) * getOrientation(stack[joint.b]) : 0,
  }));
  const knownOrders = findOverlaps(stack).map(
    ([below, above]): FaceOrder => [above, below, getOrientation(stack[below])],
  );
  return (
    solveLayers(
      { rings: stack.map(getFoldedRing), faceIndices: [...stack.keys()], creases, knownOrders },
      10 * EPSILON,
    ) !== undefined
  );
}

/** Breadth-first search from `seeds` along the directed `edges`. */
export function findReachable(seeds: Iterable<number>, edges: readonly (readonly [number, number])[]): Set<number> {
  const adjacency: number[][] = [];
  for (const [from, to] of edges) {
    adjacency[from] ??= [];
    adjacency[from].push(to);
  }
  const visited = new Set(seeds);
  for (const current of visited) for (const next of adjacency[current] ?? []) visited.add(next);
  return visited;
}

export function toUndirectedEdges(joints: readonly Joint[]): [number, number][] {
  return joints.flatMap(({ a, b }): [number, number][] => [
    [a, b],
    [b, a],
  ]);
}

function clipFacet(facet: StackFacet, line: Line): StackFacet | undefined {
  const outline = getFoldedRing(facet);
  const part = clipRing(outline, line);
  return part === outline ? facet : part && { ...facet, ring: part.map((vertex) => toSheet(facet, vertex)) };
}

export interface FlapSelection {
  /** Selects the seed facets from the parts left of the line. */
  readonly selectSeeds: (parts: Stack) => Stack;
  /** Whether facets above (1) or below (-1) the flap move with it. */
  readonly obstructionSide?: number;
  /** Whether the flap extends across a joint. By default it does, except on the line. */
  readonly isConnected?: (parts: Stack, joint: Joint) => boolean;
  readonly label: Pick<StackFacet, 'role' | 'page' | 'isFlexing'>;
}

/**
 * Labels a flap: the seeds and everything connected to them left of the line. Only the facets in the flap are split.
 */
export function labelFlap(
  stack: Stack,
  line: Line,
  { selectSeeds, obstructionSide = 0, isConnected, label }: FlapSelection,
): StackFacet[] {
  const leftParts = stack.map((facet) => clipFacet(facet, line));
  const parts = leftParts.filter((part) => part !== undefined);
  const joints = findJoints(parts).filter(
    (joint) => !isOnLine(line, ...getFoldedEnds(parts, joint)) && (isConnected?.(parts, joint) ?? true),
  );
  const obstructions = obstructionSide
    ? findOverlaps(parts).map(([a, b]): [number, number] => (obstructionSide > 0 ? [a, b] : [b, a]))
    : [];
  const seedIndices = selectSeeds(parts).map((part) => parts.indexOf(part));
  const flap = new Set(
    Array.from(findReachable(seedIndices, [...toUndirectedEdges(joints), ...obstructions]), (i) => parts[i]),
  );
  return stack.flatMap((facet, i) => {
    const left = leftParts[i];
    if (!left || !flap.has(left)) return [facet];
    return [clipFacet(facet, reverseLine(line)) ?? [], { ...left, ...label }].flat();
  });
}
