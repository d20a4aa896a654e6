import { createPatchStep, type PatchRule } from './regular-patches.ts';
import type { SubdivisionStep } from './step.ts';
import type { TopologyLevel } from './topology-level.ts';

// Loop, "Smooth Subdivision Surfaces Based on Triangles" (1987).

/** The weight of each neighbour of a vertex. */
export function getLoopWeight(valence: number): number {
  return (5 / 8 - (3 / 8 + Math.cos((2 * Math.PI) / valence) / 4) ** 2) / valence;
}

/**
 * A window slides along each row of the patch.
 *
 *   upLeft ── up
 *     │    ╲  │  ╲
 *   left ── center ─ right
 *          ╲  │  ╲    │
 *            down ── downRight
 */
function refineInside(points: Float32Array, size: number, to: Float32Array, first: number): void {
  const row = 3 * (size + 1);
  for (let j = 0, start = first; j < size; j++) {
    const cellCount = size - j;
    // The first row of the parent lies on a seam, so only the row after it is written.
    const below = j > 0 ? row : 0;
    const oddRowOffset = j > 0 ? 3 * (2 * cellCount - 1) : 0;
    for (let axis = 0; axis < 3; axis++) {
      let offset = j * row + 3 + axis;
      let out = start + axis;
      let left = points[offset - 3];
      let upLeft = points[offset - 3 + row];
      let center = points[offset];
      let down = points[offset - below];
      for (let i = 1; i < cellCount; i++, offset += 3, out += 6) {
        const up = points[offset + row];
        const right = points[offset + 3];
        const downRight = points[offset + 3 - below];
        if (j > 0) {
          to[out] = 0.375 * (left + center) + 0.125 * (upLeft + down);
          to[out + 3] = 0.625 * center + 0.0625 * (left + right + upLeft + up + down + downRight);
        }
        to[out + oddRowOffset] = 0.375 * (center + upLeft) + 0.125 * (left + up);
        to[out + oddRowOffset + 3] = 0.375 * (center + up) + 0.125 * (right + upLeft);
        left = center;
        center = right;
        upLeft = up;
        down = downRight;
      }
      if (j > 0) to[out] = 0.375 * (left + center) + 0.125 * (upLeft + down);
    }
    start += oddRowOffset + 6 * (cellCount - 1);
  }
}

const LOOP_RULE: PatchRule = {
  sides: 3,
  sumWeight: 1 / 8,
  endpointWeight: 3 / 8,
  vertexSumWeight: 0,
  getVertexWeights: (n) => [1 - n * getLoopWeight(n), getLoopWeight(n)],
  refineInside,
};

export function createLoopStep(parent: TopologyLevel): SubdivisionStep {
  return createPatchStep(parent, LOOP_RULE);
}
