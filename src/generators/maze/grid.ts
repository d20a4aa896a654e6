/** The direction toward row 0 and -z. Directions 0 to 3 are successive rotations of 90 degrees about y. */
export const NORTH = 0;
/** The direction toward column 0 and -x. */
export const WEST = 1;
/** The direction toward the last row and +z. */
export const SOUTH = 2;
/** The direction toward the last column and +x. */
export const EAST = 3;
/** The direction toward the next level. */
export const UP = 4;
/** The direction toward the previous level. */
export const DOWN = 5;
export const SIDES: readonly number[] = [NORTH, WEST, SOUTH, EAST];
export const DIRECTIONS: readonly number[] = [...SIDES, UP, DOWN];

/** The dimensions of a maze, in cells. */
export interface Grid {
  readonly rows: number;
  readonly columns: number;
  readonly levels: number;
}

/** A maze as plain data. Cell (row, column, level) has the index `(level * rows + row) * columns + column`. */
export interface Maze extends Grid {
  /** Per cell, a bit mask in which bit d is set if a passage leads in direction d. */
  readonly exits: Uint8Array;
  readonly start: number;
  readonly finish: number;
}

export function getOppositeDirection(direction: number): number {
  return direction < UP ? direction ^ 2 : direction ^ 1;
}

/** Returns the grid coordinates of a cell index. */
export function placeOf({ rows, columns }: Grid, cell: number): [row: number, column: number, level: number] {
  return [Math.floor(cell / columns) % rows, cell % columns, Math.floor(cell / (rows * columns))];
}

/** Returns a cell's name, `row_column_level`, with zero-based coordinates. */
export function cellName(grid: Grid, cell: number): string {
  return placeOf(grid, cell).join('_');
}

/** Returns the index of the adjacent cell in `direction`, or -1 outside the grid. */
export function neighbourOf({ rows, columns, levels }: Grid, cell: number, direction: number): number {
  const cellsPerLevel = rows * columns;
  switch (direction) {
    case NORTH:
      return cell % cellsPerLevel >= columns ? cell - columns : -1;
    case SOUTH:
      return cell % cellsPerLevel < cellsPerLevel - columns ? cell + columns : -1;
    case WEST:
      return cell % columns > 0 ? cell - 1 : -1;
    case EAST:
      return cell % columns < columns - 1 ? cell + 1 : -1;
    case UP:
      return cell + cellsPerLevel < cellsPerLevel * levels ? cell + cellsPerLevel : -1;
    default:
      return cell >= cellsPerLevel ? cell - cellsPerLevel : -1;
  }
}

/** Whether a passage leads from `cell` in `direction`. */
export function isOpen({ exits }: Maze, cell: number, direction: number): boolean {
  return ((exits[cell] >> direction) & 1) === 1;
}

export function hasStairs(maze: Maze, cell: number): boolean {
  return isOpen(maze, cell, UP) || isOpen(maze, cell, DOWN);
}

/** Lists each passage once as its two cell indices, the lower first. */
export function passagesOf(maze: Maze): [number, number][] {
  const passages: [number, number][] = [];
  for (let cell = 0; cell < maze.exits.length; cell++) {
    for (const direction of [EAST, SOUTH, UP])
      if (isOpen(maze, cell, direction)) passages.push([cell, neighbourOf(maze, cell, direction)]);
  }
  return passages;
}
