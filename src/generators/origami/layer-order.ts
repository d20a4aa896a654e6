import { computeSignedArea, type Ring } from '../../geometry/polygon/outline.ts';
import { findNearbyRingPairs } from '../../geometry/polygon/ring-pairs.ts';
import type { Vec2 } from '../../math/vec2.ts';
import * as vec2 from '../../math/vec2.ts';
import { assignLevels } from './motion.ts';
import { containsPoint, createLine, getLeftNormal, getSignedDistance, hasOverlap } from './plane.ts';

// Layer ordering of a flat-folded sheet by Justin's conditions, as in Ku's Flat-Folder. Each pair of overlapping faces
// has a sign, 1 if the first is above. Every condition except transitivity requires a product of signs to be 1.

export const MAX_LAYERED_FACES = 800;
const MAX_SOLVER_STEPS = 3e8;

/** A `faceOrders` entry of FOLD: `side` is 1 if face f lies on the side that g's normal points to, and -1 otherwise. */
export type FaceOrder = readonly [f: number, g: number, side: number];

type FacePair = readonly [number, number];

class LayerOrderSolver {
  readonly signs: Int8Array;
  stepCount = 0;
  private readonly trail: number[] = [];
  private readonly faceCount: number;
  private readonly overlaps: Uint8Array;
  private readonly products = new Map<number, number[][]>();

  constructor(faceCount: number, overlaps: Uint8Array) {
    this.faceCount = faceCount;
    this.overlaps = overlaps;
    this.signs = new Int8Array(faceCount * faceCount);
  }

  addParityConstraint(...pairs: readonly FacePair[]): void {
    const cells = pairs.map(([f, g]) => f * this.faceCount + g);
    if (!cells.every((cell) => this.overlaps[cell])) return;
    for (const [f, g] of pairs) {
      const key = Math.min(f, g) * this.faceCount + Math.max(f, g);
      if (!this.products.get(key)?.push(cells)) this.products.set(key, [cells]);
    }
  }

  /** Orders `above` over `below` and propagates the constraints. Returns false on a conflict. */
  propagate(above: number, below: number): boolean {
    const { faceCount, signs, overlaps, trail } = this;
    const assign = (f: number, g: number): boolean => {
      if (!overlaps[f * faceCount + g] || signs[f * faceCount + g]) return signs[f * faceCount + g] >= 0;
      signs[f * faceCount + g] = 1;
      signs[g * faceCount + f] = -1;
      return trail.push(f * faceCount + g) > 0;
    };
    let next = trail.length;
    if (!assign(above, below)) return false;
    for (; next < trail.length; next++) {
      const f = Math.floor(trail[next] / faceCount);
      const g = trail[next] % faceCount;
      this.stepCount += faceCount;
      for (let h = 0; h < faceCount; h++)
        if ((signs[g * faceCount + h] > 0 && !assign(f, h)) || (signs[f * faceCount + h] < 0 && !assign(h, g)))
          return false;
      for (const cells of this.products.get(Math.min(f, g) * faceCount + Math.max(f, g)) ?? []) {
        const unassigned = cells.filter((cell) => !signs[cell]);
        const product = cells.reduce((result, cell) => result * (signs[cell] || 1), 1);
        if (unassigned.length === 0 && product < 0) return false;
        const p = Math.floor(unassigned[0] / faceCount);
        const q = unassigned[0] % faceCount;
        if (unassigned.length === 1) assign(product > 0 ? p : q, product > 0 ? q : p);
      }
    }
    return true;
  }

  /** Assigns the remaining pairs by backtracking search. */
  search(): boolean {
    const { faceCount, signs, overlaps, trail } = this;
    const decisions: { cell: number; trailLength: number }[] = [];
    for (let cell = 0; cell < signs.length; cell++) {
      if (!overlaps[cell] || signs[cell]) continue;
      decisions.push({ cell, trailLength: trail.length });
      for (let isConsistent = this.propagate(Math.floor(cell / faceCount), cell % faceCount); !isConsistent;) {
        const decision = decisions.pop();
        if (!decision || this.stepCount > MAX_SOLVER_STEPS) return false;
        for (const assigned of trail.splice(decision.trailLength)) {
          signs[assigned] = 0;
          signs[(assigned % faceCount) * faceCount + Math.floor(assigned / faceCount)] = 0;
        }
        cell = decision.cell;
        isConsistent = this.propagate(cell % faceCount, Math.floor(cell / faceCount));
      }
    }
    return true;
  }
}

/** Whether a segment crosses the interior of a face, given as convex parts. */
function crossesFace([from, to]: readonly [Vec2, Vec2], parts: readonly Ring[], tolerance: number): boolean {
  const normal = getLeftNormal(createLine(from, to).direction);
  const probes = [1, -1].map((sign) => vec2.addScaled(vec2.midpoint(from, to), normal, 3 * sign * tolerance));
  return probes.every((apex) =>
    parts.some((part) => hasOverlap(part, [from, to, apex], tolerance) || containsPoint(part, apex, 0)),
  );
}

/** Convex rings folded into one plane. */
export interface FlatFoldedState {
  readonly rings: readonly Ring[];
  /** Per ring. Faces are numbered in order of first occurrence. */
  readonly faceIndices: readonly number[];
  /** Creases between faces, with the endpoints in the winding order of face f, and the fold angle in radians. */
  readonly creases: readonly {
    readonly f: number;
    readonly g: number;
    readonly ends: readonly [Vec2, Vec2];
    readonly angle: number;
  }[];
  readonly knownOrders: readonly FaceOrder[];
}

/**
 * Returns each ring's offset along its own normal, in sheet thicknesses, or undefined if every order self-intersects.
 * Overlaps thinner than `tolerance` are treated as drawing error.
 */
export function solveLayers(
  { rings, faceIndices, knownOrders, ...state }: FlatFoldedState,
  tolerance: number,
): number[] | undefined {
  const faceCount = new Set(faceIndices).size;
  const ringsByFace = Map.groupBy(rings, (_, t) => faceIndices[t]);
  const orientations = Array.from(ringsByFace.values(), (faceRings) =>
    Math.sign(faceRings.reduce((sum, ring) => sum + computeSignedArea(ring), 0)),
  );
  const overlaps = new Uint8Array(faceCount * faceCount);
  for (const [a, b] of findNearbyRingPairs(rings, -tolerance)) {
    const f = faceIndices[a];
    const g = faceIndices[b];
    if (f !== g && !overlaps[f * faceCount + g] && hasOverlap(rings[a], rings[b], tolerance))
      overlaps[f * faceCount + g] = overlaps[g * faceCount + f] = 1;
  }
  const solver = new LayerOrderSolver(faceCount, overlaps);
  const creases = state.creases.map((crease) => ({
    ...crease,
    isFolded: Math.abs(crease.angle) > 1,
    line: createLine(...crease.ends),
  }));
  // Taco-tortilla: a face that a crease crosses lies above both of the crease's faces, or below both.
  for (const { f, g, ends } of creases)
    for (const [h, faceRings] of ringsByFace)
      if (overlaps[f * faceCount + h] && overlaps[g * faceCount + h] && crossesFace(ends, faceRings, tolerance))
        solver.addParityConstraint([f, h], [g, h]);
  // Taco-taco, taco-tortilla and tortilla-tortilla: two coincident creases do not interleave.
  for (const pair of findNearbyRingPairs(
    creases.map(({ ends }) => ends),
    tolerance,
  )) {
    const [first, second] = pair.map((i) => creases[i]).sort((p, q) => Number(q.isFolded) - Number(p.isFolded));
    const projections = second.ends.map((end) => vec2.dot(vec2.subtract(end, first.line.origin), first.line.direction));
    const overlapLength =
      Math.min(vec2.distance(...first.ends), Math.max(...projections)) - Math.max(0, Math.min(...projections));
    if (
      overlapLength < 2 * tolerance ||
      second.ends.some((end) => Math.abs(getSignedDistance(first.line, end)) > tolerance)
    )
      continue;
    const isAligned =
      orientations[first.f] * orientations[second.f] * vec2.dot(first.line.direction, second.line.direction) > 0;
    const alignedFace = isAligned ? second.f : second.g;
    const oppositeFace = isAligned ? second.g : second.f;
    if (!first.isFolded) solver.addParityConstraint([first.f, alignedFace], [first.g, oppositeFace]);
    else if (!second.isFolded) solver.addParityConstraint([first.f, alignedFace], [first.g, alignedFace]);
    else if (isAligned)
      solver.addParityConstraint(
        [first.f, alignedFace],
        [first.g, alignedFace],
        [first.f, oppositeFace],
        [first.g, oppositeFace],
      );
  }
  const initialOrders = [
    ...creases.filter(({ isFolded }) => isFolded).map(({ f, g, angle }) => [f, g, Math.sign(angle)]),
    ...knownOrders,
  ];
  const isConsistent = initialOrders.every(
    ([f, g, side]) => !side || (side * orientations[g] > 0 ? solver.propagate(f, g) : solver.propagate(g, f)),
  );
  if (!isConsistent || !solver.search()) return undefined;
  // Topological sort from the bottom up. One pair of each cyclic overlap is dropped.
  const sorted = new Set<number>();
  const visited = new Set<number>();
  const pairs: [number, number][] = [];
  const visit = (f: number): void => {
    if (visited.has(f)) return;
    visited.add(f);
    const facesBelow = orientations.flatMap((_, g) => (solver.signs[f * faceCount + g] > 0 ? [g] : []));
    for (const g of facesBelow) visit(g);
    for (const g of facesBelow) if (sorted.has(g)) pairs.push([g, f]);
    sorted.add(f);
  };
  for (const f of orientations.keys()) visit(f);
  const levels = assignLevels(faceCount, pairs);
  return faceIndices.map((f) => levels[f] * orientations[f]);
}
