import { CollisionDetector, findCollisionCandidates } from './collision-detector.ts';
import type { Routine } from './routine.ts';

/** The first time at which two props overlap, or at which one prop overlaps the juggler's head or torso. */
export interface Collision {
  readonly props: readonly number[];
  readonly time: number;
}

/** The penetration depth that does not count as a collision, in metres. */
const CONTACT_TOLERANCE = 0.002;

/** Finds every collision of a routine, ignoring props after they are dropped. Collisions do not deflect props. */
export function collisionsOf({ plan, duration }: Routine): Collision[] {
  const detector = new CollisionDetector(plan);
  const collisions = findCollisionCandidates(plan, 0, duration).flatMap((candidate) => {
    const time = detector.findContactTime(candidate, -CONTACT_TOLERANCE);
    // A collision that continues across a catch or a throw was reported for the previous interval.
    if (time === undefined || (time === candidate.from && time > 0)) return [];
    return { props: candidate.intervals.map(({ visit }) => visit.prop).sort((a, b) => a - b), time };
  });
  return collisions.sort((a, b) => a.time - b.time);
}
