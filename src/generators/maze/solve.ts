import { DIRECTIONS, isOpen, type Maze, neighbourOf } from './grid.ts';

/**
 * Returns a mask with 1 for each cell that lies on a simple path from start to finish. With an edge added from finish
 * to start, these cells form its biconnected component, which one depth-first search finds (Hopcroft-Tarjan).
 */
export function solveMaze(maze: Maze): Uint8Array {
  const { exits, start, finish } = maze;
  const createCellArray = (): Int32Array => new Int32Array(exits.length);
  // A cell's low link is the minimum discovery time that its subtree has a passage to.
  const discoveryTimes = createCellArray();
  const lowLinks = createCellArray();
  const parents = createCellArray();
  const nextDirections = createCellArray();
  const order = start === finish ? [] : [finish];
  discoveryTimes[finish] = 2;
  lowLinks[finish] = 2;
  parents[finish] = start;
  discoveryTimes[start] = 1;
  for (let cell = finish; cell !== start;) {
    const direction = nextDirections[cell]++;
    if (direction === DIRECTIONS.length) {
      lowLinks[parents[cell]] = Math.min(lowLinks[parents[cell]], lowLinks[cell]);
      cell = parents[cell];
    } else if (isOpen(maze, cell, direction)) {
      const neighbor = neighbourOf(maze, cell, direction);
      if (discoveryTimes[neighbor] > 0) lowLinks[cell] = Math.min(lowLinks[cell], discoveryTimes[neighbor]);
      else {
        discoveryTimes[neighbor] = order.push(neighbor) + 1;
        lowLinks[neighbor] = discoveryTimes[neighbor];
        parents[neighbor] = cell;
        cell = neighbor;
      }
    }
  }
  const solutionMask = new Uint8Array(exits.length);
  solutionMask[start] = 1;
  solutionMask[finish] = 1;
  for (const cell of order.slice(1))
    solutionMask[cell] = lowLinks[cell] < discoveryTimes[parents[cell]] ? solutionMask[parents[cell]] : 0;
  return solutionMask;
}

/** Returns the cells of a shortest path from start to finish, by breadth-first search. */
export function shortestWay(maze: Maze): number[] {
  const successors = new Int32Array(maze.exits.length).fill(-1);
  const queue = [maze.finish];
  successors[maze.finish] = maze.finish;
  for (const cell of queue) {
    for (const direction of DIRECTIONS) {
      const neighbor = neighbourOf(maze, cell, direction);
      if (!isOpen(maze, cell, direction) || successors[neighbor] >= 0) continue;
      successors[neighbor] = cell;
      queue.push(neighbor);
    }
  }
  const path = [maze.start];
  for (let cell = maze.start; cell !== maze.finish; cell = successors[cell]) path.push(successors[cell]);
  return path;
}
