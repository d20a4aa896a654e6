import type { Ring } from '../polygon/outline.ts';

/** A planar face of a floor plan. Its name starts with `s` for a step or `w` for a wall. */
export interface PlanFace {
  readonly name: string;
  readonly ring: Ring;
}

export function isStep({ name }: PlanFace): boolean {
  return /^s/i.test(name);
}

export function isWall({ name }: PlanFace): boolean {
  return /^w/i.test(name);
}
