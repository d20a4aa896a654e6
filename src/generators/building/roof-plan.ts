import type { Interval } from '../../geometry/primitives/solid-builder.ts';
import { type Massing, SIDES, type Stack } from './massing.ts';

/** A rectangle of stacks of equal height under one roof. Roofs overlap where wings meet, which forms valleys. */
export interface Wing {
  readonly xs: Interval;
  readonly zs: Interval;
  readonly stacks: readonly Stack[];
  readonly storeys: number;
  /** Per side, whether its whole length is against higher blocks. */
  readonly abuts: readonly boolean[];
  readonly touchesHigherBlock: boolean;
}

/** Greedy set cover: repeatedly picks the rectangle that covers the most uncovered stacks, preferring larger ones. */
export function computeWings({ stacks, stackAt }: Massing): Wing[] {
  const rectangles = stacks.flatMap((first) =>
    stacks.flatMap((last) => {
      const columnCount = last.column - first.column + 1;
      const rowCount = last.row - first.row + 1;
      if (columnCount < 1 || rowCount < 1 || first.styles.length !== last.styles.length) return [];
      const coveredStacks = stacks.filter(
        ({ column, row, styles }) =>
          column >= first.column &&
          column <= last.column &&
          row >= first.row &&
          row <= last.row &&
          styles.length === first.styles.length,
      );
      return coveredStacks.length === columnCount * rowCount ? [coveredStacks] : [];
    }),
  );
  rectangles.sort((a, b) => b.length - a.length);
  const uncovered = new Set(stacks);
  const wings = [] as Wing[];
  const countUncovered = (coveredStacks: readonly Stack[]): number =>
    coveredStacks.filter((stack) => uncovered.has(stack)).length;
  while (uncovered.size > 0) {
    const gains = rectangles.map(countUncovered);
    const coveredStacks = rectangles[gains.indexOf(Math.max(...gains))];
    const first = coveredStacks[0];
    const last = coveredStacks[coveredStacks.length - 1];
    const storeys = coveredStacks[0].styles.length;
    const isNeighborHigher = SIDES.map(([right, front]) =>
      coveredStacks
        .map(({ column, row }) => stackAt(column + right, row + front))
        .filter((neighbor) => !neighbor || !coveredStacks.includes(neighbor))
        .map((neighbor) => (neighbor?.styles.length ?? 0) > storeys),
    );
    wings.push({
      xs: [first.xs[0], last.xs[1]],
      zs: [first.zs[0], last.zs[1]],
      stacks: coveredStacks,
      storeys,
      abuts: isNeighborHigher.map((side) => side.every(Boolean)),
      touchesHigherBlock: isNeighborHigher.flat().some(Boolean),
    });
    for (const stack of coveredStacks) uncovered.delete(stack);
  }
  return wings;
}
