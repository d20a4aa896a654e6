import type { Mesh } from '../../geometry/mesh/mesh.ts';
import { convexPartsOf } from './convex-decomposition.ts';
import type { Motion } from './motion.ts';
import { computePenetration } from './penetration.ts';
import * as closest from './proximity.ts';
import { type Solid, solidFromParts } from './solid.ts';

export { init } from '@dimforge/rapier3d-compat';
export { simulateBodies } from './rigid-bodies.ts';
export { surfaceOf } from './solid.ts';
export { convexPartsOf };

/** Creates a solid from a closed mesh by convex decomposition. It suits moving objects. */
export function solidOf(mesh: Mesh): Solid {
  const parts = convexPartsOf(mesh);
  return solidFromParts(parts.length, (part) => parts[part].positions);
}

/** The signed distance and closest points of two solids, by GJK. Undefined if one is empty. */
export function closestPoints(first: closest.PlacedSolid, second: closest.PlacedSolid): closest.Closest | undefined {
  return closest.closestPoints(first, second, computePenetration);
}

/** Moves a solid until it first comes within `gap` of an obstacle, by conservative advancement. It cannot tunnel. */
export function firstTouch(
  moving: closest.PlacedSolid,
  motion: Motion,
  obstacles: readonly closest.PlacedSolid[],
  { gap }: { readonly gap?: number } = {},
): closest.Touch {
  return closest.firstTouch(moving, motion, obstacles, { gap, computePenetration });
}
