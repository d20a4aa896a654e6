import { checkCount } from '../../base/checks.ts';
import { InputError } from '../../base/errors.ts';
import { checkLimit } from '../../base/limits.ts';
import { createRandom, type Random, shuffle } from '../../math/random.ts';
import {
  DOWN,
  EAST,
  type Grid,
  getOppositeDirection,
  isOpen,
  type Maze,
  neighbourOf,
  SIDES,
  SOUTH,
  UP,
} from './grid.ts';

/** Options of `carveMaze`. */
export interface MazeOptions extends Grid {
  /** The maximum number of stairs between two levels. 0 is unlimited. Default: 1. */
  readonly stairwells?: number;
  /** The number of walls to remove on each level. */
  readonly loops?: number;
  readonly seed?: number;
}

function openPassage(maze: Maze, cell: number, direction: number): void {
  maze.exits[cell] |= 1 << direction;
  maze.exits[neighbourOf(maze, cell, direction)] |= 1 << getOppositeDirection(direction);
}

/**
 * Randomised depth-first search (recursive backtracker). It changes level only at a dead end, so stairs are far from a
 * level's entry.
 */
function carvePassages(maze: Maze, stairwells: number, random: Random): void {
  const { exits, start, finish } = maze;
  const cellsPerLevel = maze.rows * maze.columns;
  const stack = [start];
  const stairCounts = new Uint32Array(maze.levels);
  const candidates = new Uint8Array(4);
  const isUnvisited = (cell: number): boolean => cell >= 0 && cell !== start && exits[cell] === 0;
  const canHoldStairs = (cell: number): boolean => cellsPerLevel <= 2 || (cell !== start && cell !== finish);
  while (stack.length > 0) {
    const cell = stack[stack.length - 1];
    let candidateCount = 0;
    for (const side of SIDES) if (isUnvisited(neighbourOf(maze, cell, side))) candidates[candidateCount++] = side;
    for (let direction = UP; direction <= DOWN && (candidateCount === 0 || candidates[0] === UP); direction++) {
      const neighbor = neighbourOf(maze, cell, direction);
      const isBelowStairLimit =
        stairwells === 0 || stairCounts[Math.floor(Math.min(cell, neighbor) / cellsPerLevel)] < stairwells;
      if (isUnvisited(neighbor) && isBelowStairLimit && canHoldStairs(cell) && canHoldStairs(neighbor))
        candidates[candidateCount++] = direction;
    }
    if (candidateCount === 0) {
      stack.pop();
      continue;
    }
    const direction = candidates[random.below(candidateCount)];
    const neighbor = neighbourOf(maze, cell, direction);
    if (direction >= UP) stairCounts[Math.floor(Math.min(cell, neighbor) / cellsPerLevel)]++;
    openPassage(maze, cell, direction);
    stack.push(neighbor);
  }
}

interface Wall {
  readonly cell: number;
  readonly direction: number;
  /** Its endpoints that are not on the outer wall. A grid vertex has the index of the cell to its north-west. */
  readonly vertices: readonly number[];
}

/**
 * The removable walls of a level, in random order. Every interior vertex must keep one wall, or four cells would merge
 * into an open room. The kept walls form a minimum edge cover, which starts from a maximum matching built greedily from
 * the leaves.
 */
function findRemovableWalls(maze: Maze, level: number, random: Random): Wall[] {
  const { rows, columns } = maze;
  const firstCell = level * rows * columns;
  const walls: Wall[] = [];
  const wallsByVertex = Array.from({ length: rows * columns }, (): Wall[] => []);
  const isInterior = (index: number): boolean =>
    index >= 0 && index % columns < columns - 1 && index < (rows - 1) * columns;
  for (let index = 0; index < rows * columns; index++) {
    for (const direction of [EAST, SOUTH]) {
      if (isOpen(maze, firstCell + index, direction) || neighbourOf(maze, firstCell + index, direction) < 0) continue;
      const wall = {
        cell: firstCell + index,
        direction,
        vertices: [index, index - (direction === EAST ? columns : 1)].filter(isInterior),
      };
      walls.push(wall);
      for (const vertex of wall.vertices) wallsByVertex[vertex].push(wall);
    }
  }
  const isMatched = new Uint8Array(rows * columns);
  const matchedWalls = new Set<Wall>();
  const getUnmatchedWalls = (vertex: number): Wall[] =>
    wallsByVertex[vertex].filter(
      ({ vertices }) => vertices.length === 2 && !isMatched[vertices[0]] && !isMatched[vertices[1]],
    );
  const leafCandidates = [...wallsByVertex.keys()];
  for (let nextVertex = 0; leafCandidates.length > 0 || nextVertex < wallsByVertex.length;) {
    const isLeafPass = leafCandidates.length > 0;
    const unmatchedWalls = getUnmatchedWalls(leafCandidates.pop() ?? nextVertex++);
    if (unmatchedWalls.length === 0 || (isLeafPass && unmatchedWalls.length > 1)) continue;
    matchedWalls.add(unmatchedWalls[0]);
    for (const vertex of unmatchedWalls[0].vertices) {
      isMatched[vertex] = 1;
      leafCandidates.push(...wallsByVertex[vertex].flatMap(({ vertices }) => vertices));
    }
  }
  const wallCounts = wallsByVertex.map((vertexWalls) => vertexWalls.length);
  return shuffle(walls, random).filter((wall) => {
    if (matchedWalls.has(wall) || wall.vertices.some((vertex) => wallCounts[vertex] === 1)) return false;
    for (const vertex of wall.vertices) wallCounts[vertex]--;
    return true;
  });
}

/** Generates a maze from the first cell of the lowest level to the last cell of the highest. */
export function carveMaze({ rows, columns, levels, stairwells = 1, loops = 0, seed = 1 }: MazeOptions): Maze {
  for (const [name, count] of Object.entries({ rows, columns, levels })) checkCount(count, 1, name);
  for (const [name, count] of Object.entries({ stairwells, loops })) checkCount(count, 0, name);
  const cellCount = rows * columns * levels;
  const random = createRandom(seed);
  checkLimit('nodes', cellCount, 'the maze has # cells', { hint: 'Lower rows, columns or levels.' });
  const maze = { rows, columns, levels, exits: new Uint8Array(cellCount), start: 0, finish: cellCount - 1 };
  carvePassages(maze, stairwells, random.for('passages'));
  if (loops === 0) return maze;
  const removableWalls = Array.from({ length: levels }, (_, level) =>
    findRemovableWalls(maze, level, random.for('loops', level)),
  );
  const maxLoops = removableWalls.reduce((min, walls) => Math.min(min, walls.length), Infinity);
  if (loops > maxLoops) {
    throw new InputError(`loops is ${loops}, but only ${maxLoops} fit per level without creating an open room`, {
      hint: `Lower loops to ${maxLoops}, or add rows or columns.`,
    });
  }
  for (const walls of removableWalls)
    for (const { cell, direction } of walls.slice(0, loops)) openPassage(maze, cell, direction);
  return maze;
}
