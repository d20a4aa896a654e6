import type { Bounds } from '../../math/aabb.ts';
import { getUnitCirclePoint, wrap } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { type Grid, hasStairs, type Maze, neighbourOf, placeOf, SIDES } from './grid.ts';
import { shortestWay } from './solve.ts';

// The positions of the closed maze's cells, in metres. The origin is the outer corner of the first cell's floor.

/** The side length of a cell in metres, between wall centres. */
export const CELL = 4.4;
/** The height of a level, in metres. */
export const STOREY = 3;
/** Each cell owns half of each wall, its floor and its ceiling, so that it can be drawn independently. */
export const HALF_WALL_THICKNESS = 0.2;
export const SLAB_THICKNESS = 0.1;

/** A stair spirals 270 degrees around the centre of its cell. The remaining quadrant, toward +x and +z, is floor. */
export const STAIR = { radius: 1.2, steps: 15, degrees: 18 } as const;

/** The radii of the path around the stair and of the path up it. */
const WALK_RADIUS = 1.63;
const CLIMB_RADIUS = 0.75;
const LANDING_DEGREES = 315;

/** Returns the centre of a cell's floor. */
export function floorOf(grid: Grid, cell: number): Vec3 {
  const [row, column, level] = placeOf(grid, cell);
  return [(column + 0.5) * CELL, level * STOREY, (row + 0.5) * CELL];
}

/** Returns a cell's AABB, which contains its floor, ceiling and wall halves. The boxes tile the maze without gaps. */
export function cellBox(grid: Grid, cell: number): Bounds {
  const [x, y, z] = floorOf(grid, cell);
  return {
    min: [x - CELL / 2, y - SLAB_THICKNESS, z - CELL / 2],
    max: [x + CELL / 2, y + STOREY - SLAB_THICKNESS, z + CELL / 2],
  };
}

/** The point at `degrees` anticlockwise from +x, as seen from above. */
export function getPolarPoint(radius: number, degrees: number, height = 0): Vec3 {
  const [cosine, sine] = getUnitCirclePoint(degrees);
  return [radius * cosine, height, -radius * sine];
}

/** Returns an unobstructed standing position in a cell. */
export function standIn(maze: Maze, cell: number): Vec3 {
  return vec3.add(floorOf(maze, cell), hasStairs(maze, cell) ? getPolarPoint(WALK_RADIUS, LANDING_DEGREES) : [0, 0, 0]);
}

/** Foot positions from a cell's standing position to the side that leads to `next`. */
function getExitPath(maze: Maze, cell: number, next: number): Vec3[] {
  const side = SIDES.find((direction) => neighbourOf(maze, cell, direction) === next);
  if (side === undefined || !hasStairs(maze, cell)) return [];
  const arcDegrees = wrap(90 + 90 * side - LANDING_DEGREES + 180, 360) - 180;
  return Array.from({ length: Math.abs(arcDegrees) / 15 }, (_, i) =>
    vec3.add(floorOf(maze, cell), getPolarPoint(WALK_RADIUS, LANDING_DEGREES + 15 * Math.sign(arcDegrees) * (i + 1))),
  );
}

function getStairPath(maze: Maze, cell: number): Vec3[] {
  const { steps, degrees } = STAIR;
  return [
    getPolarPoint(CLIMB_RADIUS, LANDING_DEGREES),
    getPolarPoint(CLIMB_RADIUS, -degrees / 2),
    ...Array.from({ length: steps }, (_, i) =>
      getPolarPoint(CLIMB_RADIUS, (i + 0.5) * degrees, ((i + 1) * STOREY) / steps),
    ),
    getPolarPoint(CLIMB_RADIUS, (steps + 1) * degrees, STOREY),
    getPolarPoint(CLIMB_RADIUS, LANDING_DEGREES, STOREY),
  ].map((point) => vec3.add(floorOf(maze, cell), point));
}

/**
 * Returns a walker's foot positions along connected cells, around and up the stairs. The segments between them are
 * unobstructed.
 */
export function walkingRoute(maze: Maze, cells: readonly number[] = shortestWay(maze)): Vec3[] {
  return cells.flatMap((cell, i) => {
    const next = cells[i + 1];
    if (next === undefined) return [standIn(maze, cell)];
    const stairPath = placeOf(maze, cell)[2] === placeOf(maze, next)[2] ? [] : getStairPath(maze, Math.min(cell, next));
    return [
      standIn(maze, cell),
      ...getExitPath(maze, cell, next),
      ...(next > cell ? stairPath : stairPath.reverse()),
      ...getExitPath(maze, next, cell).reverse(),
    ];
  });
}
