import { RADIANS_PER_DEGREE } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import type { CameraNode } from '../../scene/graph/node-types.ts';
import { camera, light } from '../../scene/graph/nodes.ts';
import { defineGenerator } from '../../scene/params/generator.ts';
import { choice, integer, optional, toggle } from '../../scene/params/params.ts';
import { standingCamera } from '../../world/walking/recording.ts';
import { createWorldScene } from '../../world/world-scene.ts';
import { getEntranceStance, mazeBuilding } from './building.ts';
import { carveMaze } from './carve.ts';
import { cellName, type Maze, passagesOf } from './grid.ts';
import { DEFAULT_PERIOD, FORMS, getExplodedOffset, mazeHouse } from './house.ts';
import { CELL, STOREY } from './layout.ts';
import { hauntedCorridors } from './patrol-corridors.ts';
import { solveMaze } from './solve.ts';
import { writeMazeDot, writeMazeSvg } from './writers.ts';

export { mazeBuilding } from './building.ts';
export { carveMaze, type MazeOptions } from './carve.ts';
export {
  cellName,
  DOWN,
  EAST,
  type Grid,
  isOpen,
  type Maze,
  NORTH,
  neighbourOf,
  passagesOf,
  placeOf,
  SOUTH,
  UP,
  WEST,
} from './grid.ts';
export { type HouseOptions, mazeHouse } from './house.ts';
export { CELL, cellBox, floorOf, STOREY, standIn, walkingRoute } from './layout.ts';
export { hauntedCorridors } from './patrol-corridors.ts';
export { shortestWay, solveMaze } from './solve.ts';
export { writeMazeDot, writeMazeSvg } from './writers.ts';

const OVERVIEW_FOV = 24;

/** A camera that sees over the walls of the exploded levels, and frames them at an aspect ratio of 4:3 or wider. */
function createOverviewCamera(plan: Maze): CameraNode {
  const corners = [0, plan.levels - 1].flatMap((level) =>
    Array.from({ length: 8 }, (_, i) =>
      vec3.add(getExplodedOffset(plan, level), [
        (i & 1) * plan.columns * CELL,
        (level + (i >> 2)) * STOREY,
        ((i >> 1) & 1) * plan.rows * CELL,
      ]),
    ),
  );
  const backward = vec3.normalize([0.1, 1.45, 1]);
  const right = vec3.normalize([1, 0, -0.1]);
  const getSupport = (direction: Vec3): number => Math.max(...corners.map((corner) => vec3.dot(corner, direction)));
  // Translate two opposite frustum planes until they touch the corners.
  const [horizontalFit, verticalFit] = [right, vec3.cross(backward, right)].map((axis, i) => {
    const slope = 0.98 * Math.tan((OVERVIEW_FOV / 2) * RADIANS_PER_DEGREE) * (i === 0 ? 4 / 3 : 1);
    const [positiveSupport, negativeSupport] = [1, -1].map((sign) =>
      getSupport(vec3.add(vec3.scale(axis, sign), vec3.scale(backward, slope))),
    );
    return {
      offset: vec3.scale(axis, (positiveSupport - negativeSupport) / 2),
      range: (positiveSupport + negativeSupport) / (2 * slope),
    };
  });
  const position = vec3.add(
    vec3.add(horizontalFit.offset, verticalFit.offset),
    vec3.scale(backward, Math.max(horizontalFit.range, verticalFit.range)),
  );
  return camera({ name: 'overview', position, target: vec3.subtract(position, backward), fov: OVERVIEW_FOV });
}

/** A multi-level maze, after J. Sefler's "A Haunted 3D Maze Walkthrough" in "Procedural Modeling" (1994). */
export const maze = defineGenerator({
  summary: 'A haunted maze on several levels, with stairs, lamps and crabs.',
  params: {
    rows: integer({ default: 5, min: 1, max: 500, doc: 'Cell count from north to south.' }),
    columns: integer({ default: 4, min: 1, max: 500, doc: 'Cell count from west to east.' }),
    levels: integer({ default: 2, min: 1, max: 100, doc: 'Number of storeys.' }),
    stairwells: integer({
      default: 1,
      min: 0,
      max: 1000,
      doc: 'Maximum number of stairs between two levels. 0 is unlimited.',
    }),
    loops: integer({ default: 0, min: 0, max: 100_000, doc: 'Number of walls to remove on each level.' }),
    ghosts: optional(
      integer({
        default: 4,
        min: 0,
        max: 1000,
        doc: 'Number of crabs that patrol the corridors. Default: 4, or as many as fit.',
      }),
    ),
    solution: toggle({ default: false, doc: 'Mark every cell on a simple path from start to finish.' }),
    form: choice(FORMS, { doc: 'Cutaway levels side by side, or the closed, walkable house.' }),
  },
  build({ ghosts, solution: isSolutionVisible, form, ...sizes }, { seed, duration }) {
    const plan = carveMaze({ ...sizes, seed });
    const patrolCorridors = hauntedCorridors(plan, ghosts, seed);
    const solutionMask = solveMaze(plan);
    const passages = passagesOf(plan);
    const solution = isSolutionVisible ? solutionMask : undefined;
    const period = duration || DEFAULT_PERIOD;
    const cellsPerLevel = plan.rows * plan.columns;
    const report = {
      cells: plan.exits.length,
      passages: passages.length,
      ...(form === 'closed' && { portals: passages.length }),
      stairs: passages.filter(([a, b]) => b - a === cellsPerLevel).length,
      ghosts: patrolCorridors.length,
      start: cellName(plan, plan.start),
      finish: cellName(plan, plan.finish),
      solutionCells: solutionMask.reduce((sum, value) => sum + value, 0),
    };
    const outputs = { '.dot': (): string => writeMazeDot(plan), '.svg': (): string => writeMazeSvg(plan, solution) };
    const moonPosition: Vec3 = [-0.5, 1, 0.35];
    const house = mazeHouse(plan, { form, haunts: patrolCorridors, solution, period, seed });
    const building = form === 'closed' ? mazeBuilding(plan, patrolCorridors) : undefined;
    return createWorldScene({ duration: period, loops: true, report, outputs, building }, [
      house,
      light('sun', { name: 'moon', color: '#7f9cff', intensity: 0.5, position: moonPosition, target: [0, 0, 0] }),
      form === 'exploded' ? createOverviewCamera(plan) : standingCamera(getEntranceStance(plan)),
    ]);
  },
});

export default maze;
