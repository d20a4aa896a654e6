import { InputError } from '../../base/errors.ts';
import { createRandom, shuffle } from '../../math/random.ts';
import { EAST, getOppositeDirection, hasStairs, isOpen, type Maze, neighbourOf, placeOf, SOUTH } from './grid.ts';

/** Used when no count is passed, and reduced if fewer fit. */
const DEFAULT_GHOST_COUNT = 4;

/**
 * Selects the corridors that crabs patrol, as lists of cells. Following J. Sefler's "A Haunted 3D Maze Walkthrough"
 * (1994), each runs straight from wall to wall, is longer than one cell, and contains no start, finish, stairs or other
 * crab. Levels are filled round-robin.
 */
export function hauntedCorridors(maze: Maze, ghosts?: number, seed = 1): number[][] {
  const candidates: number[][] = [];
  for (let firstCell = 0; firstCell < maze.exits.length; firstCell++) {
    for (const direction of [EAST, SOUTH]) {
      if (!isOpen(maze, firstCell, direction) || isOpen(maze, firstCell, getOppositeDirection(direction))) continue;
      const cells = [firstCell];
      while (isOpen(maze, cells[cells.length - 1], direction))
        cells.push(neighbourOf(maze, cells[cells.length - 1], direction));
      if (!cells.some((cell) => cell === maze.start || cell === maze.finish || hasStairs(maze, cell)))
        candidates.push(cells);
    }
  }
  const isOccupied = new Uint8Array(maze.exits.length);
  const countsByLevel = new Uint32Array(maze.levels);
  const selected = shuffle(candidates, createRandom(seed).for('ghosts')).flatMap((cells) => {
    if (cells.some((cell) => isOccupied[cell])) return [];
    for (const cell of cells) isOccupied[cell] = 1;
    return [{ cells, rank: countsByLevel[placeOf(maze, cells[0])[2]]++ }];
  });
  if (ghosts !== undefined && ghosts > selected.length) {
    throw new InputError(`ghosts is ${ghosts}, but only ${selected.length} fit in the free corridors`, {
      hint: `Lower ghosts to ${selected.length}, enlarge the maze, or try another seed.`,
    });
  }
  return selected
    .sort((a, b) => a.rank - b.rank)
    .slice(0, ghosts ?? DEFAULT_GHOST_COUNT)
    .map(({ cells }) => cells);
}
