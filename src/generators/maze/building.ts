import { computePointBounds, unionBounds } from '../../math/aabb.ts';
import * as vec3 from '../../math/vec3.ts';
import type { Building, Portal, Stance } from '../../world/building.ts';
import { cellName, EAST, isOpen, type Maze, passagesOf, SOUTH } from './grid.ts';
import { CELL, cellBox, floorOf, STAIR, standIn } from './layout.ts';

/** The name of the zone that bounds a crab's motion. */
export function getPatrolZoneName(index: number): string {
  return `haunt ${index + 1}`;
}

/** The walker's start position, facing along a passage. */
export function getEntranceStance(maze: Maze): Stance {
  const side = [EAST, SOUTH].find((direction) => isOpen(maze, maze.start, direction)) ?? EAST;
  return { position: standIn(maze, maze.start), heading: 90 * side };
}

/** The portal between two cells: their whole shared side or, between levels, the square around the stairwell. */
function createPortal(maze: Maze, [lowerCell, upperCell]: readonly [number, number]): Portal {
  const { max } = cellBox(maze, lowerCell);
  const { min } = cellBox(maze, upperCell);
  const inset = upperCell - lowerCell === maze.rows * maze.columns ? CELL / 2 - STAIR.radius - 0.05 : 0;
  const a = vec3.add(min, [inset, 0, inset]);
  const b = vec3.add(max, [-inset, 0, -inset]);
  return { from: cellName(maze, lowerCell), to: cellName(maze, upperCell), ...computePointBounds([...a, ...b]) };
}

/**
 * Creates the `Building` of the closed maze: a cell per maze cell, a portal per passage, and the finish region at the
 * green door.
 */
export function mazeBuilding(maze: Maze, patrolCorridors: readonly (readonly number[])[] = []): Building {
  const finishCenter = floorOf(maze, maze.finish);
  return {
    cells: Array.from(maze.exits, (_, cell) => ({ name: cellName(maze, cell), ...cellBox(maze, cell) })),
    portals: passagesOf(maze).map((passage) => createPortal(maze, passage)),
    zones: patrolCorridors.map((cells, i) => ({
      name: getPatrolZoneName(i),
      ...unionBounds(cells.map((cell) => cellBox(maze, cell))),
    })),
    start: getEntranceStance(maze),
    finish: {
      min: vec3.add(finishCenter, [CELL / 2 - 1, -0.5, -0.9]),
      max: vec3.add(finishCenter, [CELL / 2, 1, 0.9]),
    },
  };
}
