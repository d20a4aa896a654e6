import { checkLimit } from '../../base/limits.ts';
import type { Mesh } from '../../geometry/mesh/mesh.ts';
import { randomAt } from '../../math/random.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import type { GroupNode, SceneNode } from '../../scene/graph/node-types.ts';
import { copies, group, shape } from '../../scene/graph/nodes.ts';
import { crab } from '../gait/index.ts';
import { getPatrolZoneName } from './building.ts';
import * as cellMeshes from './cell-meshes.ts';
import { createFurnitureMesh, createSculpture, FURNITURE_NAMES } from './furniture.ts';
import {
  cellName,
  DOWN,
  EAST,
  hasStairs,
  isOpen,
  type Maze,
  NORTH,
  neighbourOf,
  SIDES,
  SOUTH,
  UP,
  WEST,
} from './grid.ts';
import { CELL, floorOf, STOREY } from './layout.ts';
import type { LightColor } from './materials.ts';

export const FORMS = ['exploded', 'closed'] as const;

/** Options of `mazeHouse`. */
export interface HouseOptions {
  /** `exploded` puts the levels side by side, without ceilings and with cutaway walls. Default: `closed`. */
  readonly form?: (typeof FORMS)[number];
  /** The corridors that crabs patrol, from `hauntedCorridors`. */
  readonly haunts?: readonly (readonly number[])[];
  /** The cells to mark, from `solveMaze`. */
  readonly solution?: Uint8Array;
  /** The period of all motion, in seconds. */
  readonly period?: number;
  readonly seed?: number;
}

export const DEFAULT_PERIOD = 12;

/**
 * Above this cell count, identical pieces are instanced in one batch per level, and cells have no nodes of their own.
 */
const MAX_CELL_NODES = 4000;
/** An approximate upper bound. */
const PIECES_PER_CELL = 10;
const CUTAWAY_HEIGHT = 2.2;
const FRONT_WALL_HEIGHT = 0.7;
const LAMP_PROBABILITY = 0.45;
const FURNITURE_PROBABILITY = 0.65;
const CRAB_SIZE = 2.3;
const CRAB_COLORS = ['#ff4b33', '#d9f7ff', '#ff8f2e'];

interface Piece {
  readonly name: string;
  readonly mesh: Mesh;
  /** The side that it is rotated to face. */
  readonly side: number;
}

/** The translation of a level in the exploded form. */
export function getExplodedOffset({ columns }: Maze, level: number): Vec3 {
  return [level * (columns + 0.7) * CELL, level * 0.3 * STOREY, 0];
}

/** Returns a function that selects the pieces of a cell. Each distinct mesh is created once. */
function createPieceSelector(
  maze: Maze,
  options: HouseOptions,
  sculptureCells: ReadonlySet<number>,
): (cell: number) => Piece[] {
  const { form, solution, seed = 1 } = options;
  const isClosed = form !== 'exploded';
  const meshCache = new Map<string, Mesh>();
  return (cell) => {
    const pieces: Piece[] = [];
    const addPiece = <A extends unknown[]>(
      name: string,
      side: number,
      createMesh: (...args: A) => Mesh,
      ...args: A
    ): void => {
      pieces.push({ name, side, mesh: meshCache.getOrInsertComputed(name + args.join(), () => createMesh(...args)) });
    };
    const getRandom = (key: number): number => randomAt(seed, cell, key);
    const isOuter = (side: number): boolean => neighbourOf(maze, cell, side) < 0;
    const isSolved = (direction: number): boolean =>
      Boolean(solution?.[cell] && solution[neighbourOf(maze, cell, direction)]);
    const getWallHeight = (side: number): number =>
      isClosed || (isOuter(side) && side < SOUTH)
        ? cellMeshes.FULL_HEIGHT
        : isOuter(side)
          ? FRONT_WALL_HEIGHT
          : CUTAWAY_HEIGHT;
    const doorSides = [...(cell === maze.start ? [NORTH] : []), ...(cell === maze.finish ? [EAST] : [])];
    // The north and west walls come first, since they face the camera.
    const wallSides = (getRandom(0) < 0.5 ? SIDES : [WEST, NORTH, EAST, SOUTH]).filter(
      (side) => !isOpen(maze, cell, side),
    );
    const blankSides = wallSides.filter((side) => !doorSides.includes(side) && getWallHeight(side) > FRONT_WALL_HEIGHT);
    const hasStairsUp = isOpen(maze, cell, UP);
    const hasStairsDown = isOpen(maze, cell, DOWN);
    const hasStairwell = hasStairs(maze, cell);
    const isLit = blankSides.length > 0 && (hasStairwell || cell === maze.start || getRandom(1) < LAMP_PROBABILITY);
    const lightColor: LightColor =
      cell === maze.finish ? 'green' : sculptureCells.has(cell) ? 'violet' : isLit ? 'amber' : 'none';
    const lampSide = lightColor === 'none' ? undefined : blankSides[0];
    addPiece(
      'floor',
      hasStairsDown ? NORTH : cell === maze.finish ? EAST : (lampSide ?? NORTH),
      cellMeshes.createFloorMesh,
      lightColor,
      hasStairsDown,
    );
    addPiece(
      'piers',
      NORTH,
      cellMeshes.createPiersMesh,
      isClosed ? cellMeshes.FULL_HEIGHT - 0.01 : CUTAWAY_HEIGHT + 0.16,
    );
    if (isClosed) addPiece('ceiling', NORTH, cellMeshes.createCeilingMesh, hasStairsUp);
    if (isClosed && isOuter(UP)) addPiece('roof', NORTH, cellMeshes.createRoofMesh);
    if (lightColor !== 'none' && lampSide !== undefined)
      addPiece('lamp', lampSide, cellMeshes.createLampMesh, lightColor);
    for (const side of doorSides)
      addPiece(side === EAST ? 'finish' : 'start', side, cellMeshes.createDoorMesh, side === EAST);
    for (const side of SIDES) {
      if (wallSides.includes(side))
        addPiece('wall', side, cellMeshes.createWallMesh, getWallHeight(side), lightColor, side === lampSide);
      else if (isClosed) addPiece('arch', side, cellMeshes.createArchMesh);
      if (isOuter(side)) addPiece('facing', side, cellMeshes.createFacadeMesh, getWallHeight(side));
      if (isClosed && isOuter(side) && isOuter(UP)) addPiece('battlement', side, cellMeshes.createBattlementMesh);
      if (!wallSides.includes(side) && isSolved(side))
        addPiece('trail', side, cellMeshes.createTrailMesh, hasStairwell);
    }
    const windowSides = blankSides.filter((side) => isOuter(side) && side !== lampSide);
    for (const side of windowSides) addPiece('window', side, cellMeshes.createWindowMesh);
    const furnitureSide = blankSides.find((side) => !windowSides.includes(side));
    if (
      furnitureSide !== undefined &&
      !hasStairwell &&
      !sculptureCells.has(cell) &&
      getRandom(2) < FURNITURE_PROBABILITY
    ) {
      const name = FURNITURE_NAMES[Math.floor(getRandom(3) * FURNITURE_NAMES.length)];
      addPiece(name, furnitureSide, createFurnitureMesh, name);
    }
    if (hasStairsDown) addPiece('guard', NORTH, cellMeshes.createGuardRailMesh, !hasStairsUp);
    if (hasStairsDown && !isClosed) addPiece('shaft', NORTH, cellMeshes.createShaftMesh, isSolved(DOWN));
    if (hasStairsUp) addPiece('stairs', NORTH, cellMeshes.createStairMesh, isSolved(UP));
    return pieces;
  };
}

/** Creates a node per cell. A stair extends into the cell above, so it is not a child of its cell's node. */
function createCellNodes(maze: Maze, cells: readonly number[], getPieces: (cell: number) => Piece[]): SceneNode[] {
  return cells.flatMap((cell) => {
    const name = cellName(maze, cell);
    const position = floorOf(maze, cell);
    const pieces = getPieces(cell);
    const stair = pieces.at(-1)?.name === 'stairs' ? pieces.pop() : undefined;
    const shapes = pieces.map((piece) => shape(piece.mesh, { name: piece.name, rotation: [0, 90 * piece.side, 0] }));
    return [
      group({ name, cell: name, position }, shapes),
      ...(stair ? [shape(stair.mesh, { name: `stairs ${name}`, position })] : []),
    ];
  });
}

function createBatchNodes(maze: Maze, cells: readonly number[], getPieces: (cell: number) => Piece[]): SceneNode[] {
  const batches = new Map<Mesh, { name: string; placements: number[] }>();
  for (const cell of cells) {
    for (const { name, mesh, side } of getPieces(cell))
      batches.getOrInsertComputed(mesh, () => ({ name, placements: [] as number[] })).placements.push(4 * cell + side);
  }
  return Array.from(batches, ([mesh, { name, placements }]) =>
    copies(mesh, { name, count: placements.length }, (pose, i) => {
      pose.position(...floorOf(maze, placements[i] >> 2)).rotation(0, 90 * (placements[i] & 3), 0);
    }),
  );
}

/** Creates the nodes of the maze as a haunted house, with one group per level. */
export function mazeHouse(maze: Maze, options: HouseOptions = {}): GroupNode[] {
  const { form, haunts: patrolCorridors = [], period = DEFAULT_PERIOD, seed = 1 } = options;
  checkLimit('nodes', PIECES_PER_CELL * maze.exits.length, 'the maze has about # pieces', {
    hint: 'Lower rows, columns or levels.',
  });
  const cellsPerLevel = maze.rows * maze.columns;
  const levels = Array.from({ length: maze.levels }, (_, level) =>
    Array.from({ length: cellsPerLevel }, (_, i) => level * cellsPerLevel + i),
  );
  const occupiedCells = new Set([maze.start, maze.finish, ...patrolCorridors.flat()]);
  const isFreeDeadEnd = (cell: number): boolean =>
    SIDES.some((side) => maze.exits[cell] === 1 << side) && !occupiedCells.has(cell);
  const sculptureCells = new Set(levels.flatMap((cells) => cells.find(isFreeDeadEnd) ?? []));
  const getPieces = createPieceSelector(maze, options, sculptureCells);
  const sculptureNode = createSculpture(period);
  const sculpturePlacements = Array.from(sculptureCells, (cell) => ({ cell, position: floorOf(maze, cell), scale: 1 }));
  if (sculptureCells.size === 0)
    sculpturePlacements.push({
      cell: maze.finish,
      position: vec3.add(floorOf(maze, maze.finish), [1.55, 0, -1.55]),
      scale: 0.4,
    });
  const animatedNodes = levels.map((): SceneNode[] => []);
  for (const { cell, ...transform } of sculpturePlacements)
    animatedNodes[Math.floor(cell / cellsPerLevel)].push(
      group({ cell: cellName(maze, cell), ...transform }, sculptureNode),
    );
  patrolCorridors.forEach((cells, i) => {
    const path = [cells[0], cells[cells.length - 1]].map((cell) => floorOf(maze, cell));
    const crabOptions = { name: `crab ${i + 1}`, size: CRAB_SIZE, color: CRAB_COLORS[i % CRAB_COLORS.length] };
    const crabNode = crab({ path, ...crabOptions, period, phase: randomAt(seed, cells[0], 4) });
    animatedNodes[Math.floor(cells[0] / cellsPerLevel)].push(
      group(
        { cell: getPatrolZoneName(i), metadata: { solid: false, cells: cells.map((cell) => cellName(maze, cell)) } },
        crabNode,
      ),
    );
  });
  const createNodes = maze.exits.length > MAX_CELL_NODES ? createBatchNodes : createCellNodes;
  return levels.map((cells, level) =>
    group({ name: `level ${level}`, position: form === 'exploded' ? getExplodedOffset(maze, level) : undefined }, [
      createNodes(maze, cells, getPieces),
      animatedNodes[level],
    ]),
  );
}
