import { IndexList } from '../../math/arrays.ts';
import type { NarrowBand } from './narrow-band.ts';

// Breen and Whitaker, "A Level-Set Approach for the Metamorphosis of Solid Models" (2001): the front grows where it is
// inside the target and shrinks where it is outside.

export interface MorphPlan {
  /** The maximum distance that any part of the front has to travel, in cells. */
  readonly maxDistance: number;
  /** Samples at which new components and cavities must be seeded, because the front would never reach them. */
  readonly seeds: readonly number[];
}

/** Flood-fills the samples at which two bands on one grid differ in sign, starting from those at which they agree. */
export function planMorph(source: NarrowBand, target: NarrowBand): MorphPlan {
  const { strideY, strideZ } = source;
  const neighborOffsets = [-1, 1, -strideY, strideY, -strideZ, strideZ];
  const targetPhi = target.phi;
  const isPending = new Uint8Array(targetPhi.length);
  const mismatches = new IndexList();
  for (let index = 0; index < targetPhi.length; index++) {
    if (targetPhi[index] < 0 === source.phi[index] < 0) continue;
    isPending[index] = 1;
    mismatches.push(index);
  }
  const hasSameSign = (a: number, b: number): boolean => targetPhi[a] < 0 === targetPhi[b] < 0;
  function floodFill(seedIndices: readonly number[]): number {
    let depth = 0;
    for (const index of seedIndices) isPending[index] = 0;
    for (let frontier = seedIndices; frontier.length > 0; depth++) {
      const next: number[] = [];
      for (const index of frontier) {
        for (const offset of neighborOffsets) {
          if (!isPending[index + offset] || !hasSameSign(index, index + offset)) continue;
          isPending[index + offset] = 0;
          next.push(index + offset);
        }
      }
      frontier = next;
    }
    return depth;
  }
  const mismatchIndices = Array.from(mismatches.toArray());
  let maxDistance = floodFill(
    mismatchIndices.filter((index) =>
      neighborOffsets.some((offset) => !isPending[index + offset] && hasSameSign(index, index + offset)),
    ),
  );
  const seeds: number[] = [];
  for (const index of mismatchIndices
    .filter((candidate) => isPending[candidate])
    .sort((a, b) => Math.abs(targetPhi[b]) - Math.abs(targetPhi[a]))) {
    if (!isPending[index]) continue;
    seeds.push(index);
    maxDistance = Math.max(maxDistance, floodFill([index]));
  }
  return { maxDistance, seeds };
}
