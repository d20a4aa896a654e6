import type { Interval } from '../../geometry/primitives/solid-builder.ts';
import { clamp } from '../../math/scalar.ts';
import type { Genome, Structure } from './genome.ts';

/** The style of one block: main walls, accent walls, or an open arcade. */
export type BlockStyle = 'main' | 'accent' | 'open';

/** The blocks on one cell of the grid. */
export interface Stack {
  readonly column: number;
  readonly row: number;
  readonly xs: Interval;
  readonly zs: Interval;
  /** The style of each storey, from the ground up. */
  readonly styles: readonly BlockStyle[];
  readonly isTower: boolean;
}

/** A building as a grid of blocks, centred on the origin with its front toward +z. */
export interface Massing {
  /** The coordinates of the grid lines. */
  readonly xs: readonly number[];
  readonly zs: readonly number[];
  readonly stacks: readonly Stack[];
  /** The stack with the door in the front of its lowest block. Only open blocks are in front of it. */
  readonly entrance: Stack;
  stackAt(column: number, row: number): Stack | undefined;
}

/**
 * The front, right, back and left sides as [column, row] offsets. Each is the previous one rotated 90 degrees about y.
 */
export const SIDES: readonly (readonly [number, number])[] = [
  [0, 1],
  [1, 0],
  [0, -1],
  [-1, 0],
];

function computeGridLines(sizes: readonly number[]): number[] {
  const lines = [-sizes.reduce((sum, size) => sum + size) / 2];
  for (const size of sizes) lines.push(lines[lines.length - 1] + size);
  return lines;
}

/**
 * Returns a test for a range of indices that covers `fraction` of `count` at `position` in [0, 1], with `margin`
 * excluded at each end.
 */
function createRangeTest(
  count: number,
  fraction: number,
  position: number,
  margin = 0,
  minExcludedCount = 2 * margin,
): (index: number) => boolean {
  const size = Math.min(count - minExcludedCount, Math.max(1, Math.round(fraction * count)));
  const first = margin + Math.round(position * (count - 2 * margin - size));
  return (index) => index >= first && index < first + size;
}

function createCutoutTest({
  cutout: { kind, width, depth, side },
  widths,
  depths,
}: Structure): (column: number, row: number) => boolean {
  const isInColumnRange =
    kind === 'L'
      ? createRangeTest(widths.length, width, side === 'left' ? 0 : 1, 0, 1)
      : createRangeTest(widths.length, width, 0.5, 1);
  const isInRowRange =
    kind === 'court' ? createRangeTest(depths.length, depth, 0.5, 1) : createRangeTest(depths.length, depth, 1, 0, 1);
  return (column, row) => kind !== 'none' && isInColumnRange(column) && isInRowRange(row);
}

/** Computes the blocks of a genome's structure, and assigns each a style by its position. */
export function massingOf({ structure, style }: Genome): Massing {
  const { widths, depths, symmetric, storeys, upper, tower, door } = structure;
  const columnCount = widths.length;
  const rowCount = depths.length;
  const isCut = createCutoutTest(structure);
  const xs = computeGridLines(widths.map((width, i) => (symmetric ? widths[Math.min(i, columnCount - 1 - i)] : width)));
  const zs = computeGridLines(depths);
  const cells = depths.flatMap((_, row) =>
    widths.flatMap((_width, column) => (isCut(column, row) ? [] : [{ column, row }])),
  );
  type GridCell = (typeof cells)[number];
  const findNearestCell = <T extends GridCell>(candidates: readonly T[], x: number, z: number): T => {
    const getDistance = ({ column, row }: GridCell): number =>
      Math.hypot(column - x * (columnCount - 1), row - z * (rowCount - 1));
    return candidates.reduce((best, candidate) => (getDistance(candidate) < getDistance(best) ? candidate : best));
  };
  const isInColumnRange = createRangeTest(columnCount, upper.width, upper.x);
  const isInRowRange = createRangeTest(rowCount, upper.depth, upper.z);
  const getStoreyCount = ({ column, row }: GridCell): number =>
    storeys + (isInColumnRange(column) && isInRowRange(row) ? upper.storeys : 0);
  const towerCell = tower.storeys > 0 ? findNearestCell(cells, tower.x, tower.z) : undefined;
  const hasCell = (column: number, row: number): boolean =>
    clamp(column, 0, columnCount - 1) === column && clamp(row, 0, rowCount - 1) === row && !isCut(column, row);
  const styleOverrides = new Map(style.blocks.map((block) => [findNearestCell(cells, block.x, block.z), block.style]));
  const stacks = cells.map((cell): Stack => {
    const { column, row } = cell;
    const isTower = cell === towerCell;
    const storeyCount = isTower ? Math.max(...cells.map(getStoreyCount)) + tower.storeys : getStoreyCount(cell);
    const isEnd = column === 0 || column === columnCount - 1;
    const isCenter = Math.abs(2 * column - columnCount + 1) <= 1;
    const { where } = style.arcade;
    const isPorch = { none: false, front: true, middle: isCenter, corner: column === columnCount - 1, ends: isEnd }[
      where
    ];
    // An open block is a porch of the room behind it, or a passage to a courtyard.
    const isInFrontOfCourtyard =
      structure.cutout.kind === 'court' && where !== 'none' && isCut(column, row - 1) && row === rowCount - 1;
    const hasRoomBehind = hasCell(column, row - 1) && !hasCell(column, row + 1);
    const isOpen = styleOverrides.has(cell)
      ? styleOverrides.get(cell) === 'open' && !hasCell(column, row + 1) && row > 0
      : isInFrontOfCourtyard || (isPorch && hasRoomBehind);
    const styles = Array.from({ length: storeyCount }, (_, storey): BlockStyle => {
      if (isTower && storey === storeyCount - 1 && style.arcade.belfry) return 'open';
      if (isOpen && storey < style.arcade.storeys) return 'open';
      const accents = {
        none: false,
        ground: storey === 0 && storeyCount > 1,
        upper: storey > 0,
        ends: isEnd,
        middle: isCenter,
        raised: storey >= storeys,
      };
      return (styleOverrides.has(cell) ? styleOverrides.get(cell) === 'accent' : accents[style.accented])
        ? 'accent'
        : 'main';
    });
    return { column, row, xs: [xs[column], xs[column + 1]], zs: [zs[row], zs[row + 1]], styles, isTower };
  });
  const stacksByCell = new Map(stacks.map((stack) => [`${stack.column} ${stack.row}`, stack]));
  // The back row is never open at ground level, so every column has a room.
  const frontRooms = widths.flatMap(
    (_, column) => stacks.findLast((stack) => stack.column === column && stack.styles[0] !== 'open') ?? [],
  );
  const entrance = frontRooms[Math.round(door * (columnCount - 1))];
  return { xs, zs, stacks, entrance, stackAt: (column, row) => stacksByCell.get(`${column} ${row}`) };
}
