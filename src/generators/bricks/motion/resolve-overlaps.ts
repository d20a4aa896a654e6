import type { Flock } from './boids.ts';

/** The clearance between boxes, which also keeps them apart between steps. */
const MARGIN = 0.45;
const MAX_ITERATIONS = 30;

/** Boxes separated by more than this cannot be pushed into contact within one step. */
const BROAD_PHASE_DISTANCE = 1.5;

/**
 * Iteratively separates overlapping AABBs along the axis of minimum penetration, and removes their closing velocity.
 * `halfExtents` has xyz per agent. An inverse mass of 0 makes an agent kinematic.
 */
export function resolveOverlaps(
  flock: Flock,
  halfExtents: Float64Array,
  inverseMasses: Float64Array,
  constrainAgent: (agent: number) => void,
): void {
  const { positions: p, velocities: v, pairs } = flock;
  const getPenetration = (a: number, b: number): number =>
    halfExtents[a] + halfExtents[b] + MARGIN - Math.abs(p[a] - p[b]);
  let pairEnd = 0;
  for (let i = 0; i < 2 * flock.pairCount; i += 2) {
    const a = pairs[i];
    const b = pairs[i + 1];
    if (
      getPenetration(3 * a + 1, 3 * b + 1) < -BROAD_PHASE_DISTANCE ||
      getPenetration(3 * a, 3 * b) < -BROAD_PHASE_DISTANCE ||
      getPenetration(3 * a + 2, 3 * b + 2) < -BROAD_PHASE_DISTANCE
    )
      continue;
    if (inverseMasses[a] + inverseMasses[b] === 0) continue;
    pairs[pairEnd++] = a;
    pairs[pairEnd++] = b;
  }
  for (let iteration = 0, hasMoved = true; hasMoved && iteration < MAX_ITERATIONS; iteration++) {
    hasMoved = false;
    for (let i = 0; i < pairEnd; i += 2) {
      const a = pairs[i];
      const b = pairs[i + 1];
      const x = getPenetration(3 * a, 3 * b);
      const y = getPenetration(3 * a + 1, 3 * b + 1);
      const z = getPenetration(3 * a + 2, 3 * b + 2);
      const minPenetration = Math.min(x, y, z);
      if (minPenetration <= 0.02) continue;
      const axis = minPenetration === x ? 0 : minPenetration === y ? 1 : 2;
      const sign = p[3 * a + axis] < p[3 * b + axis] ? -1 : 1;
      const closingSpeed = Math.max(0, sign * (v[3 * b + axis] - v[3 * a + axis]));
      const weight = inverseMasses[a] / (inverseMasses[a] + inverseMasses[b]);
      p[3 * a + axis] += sign * weight * minPenetration;
      p[3 * b + axis] -= sign * (1 - weight) * minPenetration;
      v[3 * a + axis] += sign * weight * closingSpeed;
      v[3 * b + axis] -= sign * (1 - weight) * closingSpeed;
      constrainAgent(a);
      constrainAgent(b);
      hasMoved = true;
    }
  }
}
