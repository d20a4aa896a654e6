import { FACE_DIRECTIONS } from '../../../geometry/voxel/voxel-grid.ts';
import { randomAt } from '../../../math/random.ts';
import type { Vec3 } from '../../../math/vec3.ts';
import * as vec3 from '../../../math/vec3.ts';
import { type Brick, forEachCell, getBrickCenter, getStudCount } from '../brick.ts';
import { NO_OWNER } from '../tiling.ts';
import type { MotionLayout } from './layout.ts';

/** A disassembly sequence of a model. Reversed, it is an assembly sequence. */
export interface Disassembly {
  /** The indices of the model's bricks in topological order: each follows its blockers. */
  readonly order: readonly number[];
  /** Per brick, the bricks that block its exit direction. */
  readonly blockers: readonly (readonly number[])[];
  /** Per brick, its exit direction as an index into `CELL_SIDES`. */
  readonly exits: Uint8Array;
}

export const UP_SIDE = 3;

/** A layer departs in order along x, as it was matched, with this much random jitter in layers. */
const ORDER_JITTER = 1;

function getModelBricks(
  { movingBricks }: MotionLayout,
  end: 'from' | 'to',
): { brickIndices: number[]; bricks: Brick[] } {
  const bricks = movingBricks.map((movingBrick) => movingBrick[end] as Brick);
  return { brickIndices: [...bricks.keys()].filter((index) => bricks[index]), bricks };
}

/** Top-down disassembly: each brick exits upward after all the bricks above it. */
export function planTopDownDisassembly(layout: MotionLayout, end: 'from' | 'to'): Disassembly {
  const { brickIndices, bricks } = getModelBricks(layout, end);
  const { size } = end === 'from' ? layout.source : layout.target;
  const columnTops = new Int32Array(size[0] * size[2]).fill(NO_OWNER);
  const blockers = bricks.map((): number[] => []);
  const sortKeys = new Float64Array(bricks.length);
  for (const index of brickIndices.sort((a, b) => bricks[b].y - bricks[a].y)) {
    const { x, y, width } = bricks[index];
    const xFraction = (x + width / 2) / size[0];
    sortKeys[index] =
      ORDER_JITTER * randomAt(layout.seed, index, -3) + (end === 'from' ? 1 - xFraction : xFraction) - y;
    forEachCell(bricks[index], size, (cell) => {
      const blocker = columnTops[cell % columnTops.length];
      columnTops[cell % columnTops.length] = index;
      if (blocker === NO_OWNER || blockers[index].includes(blocker)) return;
      blockers[index].push(blocker);
      sortKeys[index] = Math.max(sortKeys[index], sortKeys[blocker] + 1e-3);
    });
  }
  const order = brickIndices.sort((a, b) => sortKeys[a] - sortKeys[b]);
  return { order, blockers, exits: new Uint8Array(bricks.length).fill(UP_SIDE) };
}

/** The other bricks that the cells of `brick` meet along the direction `side`. */
function findBlockers(brick: Brick, index: number, side: Vec3, owners: Int32Array, [nx, ny, nz]: Vec3): number[] {
  const blockers = new Set<number>();
  for (let i = 0; i < getStudCount(brick); i++) {
    let x = brick.x + (i % brick.width);
    let y = brick.y;
    let z = brick.z + Math.floor(i / brick.width);
    for (; x >= 0 && y >= 0 && z >= 0 && x < nx && y < ny && z < nz; x += side[0], y += side[1], z += side[2]) {
      const owner = owners[x + nx * (z + nz * y)];
      if (owner !== NO_OWNER && owner !== index) blockers.add(owner);
    }
  }
  return [...blockers];
}

/** Outside-in disassembly: the brick farthest from the centre exits through an unblocked side. */
export function planOutsideInDisassembly(layout: MotionLayout, end: 'from' | 'to'): Disassembly {
  const { brickIndices, bricks } = getModelBricks(layout, end);
  const { size, height } = end === 'from' ? layout.source : layout.target;
  const owners = new Int32Array(size[0] * size[1] * size[2]).fill(NO_OWNER);
  for (const index of brickIndices) forEachCell(bricks[index], size, (cell) => owners.fill(index, cell, cell + 1));
  const offsets = bricks.map(
    (brick) => brick && vec3.subtract(getBrickCenter(brick), [size[0] / 2, height / 2, size[2] / 2]),
  );
  const blockers = bricks.map((): number[] => []);
  const exits = new Uint8Array(bricks.length);
  const removed = new Set<number>();
  /** Per brick, the bricks that it blocks, which are retried after its removal. */
  const dependents = bricks.map((): number[] => []);
  for (const seedIndex of brickIndices.sort((a, b) => vec3.length(offsets[b]) - vec3.length(offsets[a]))) {
    const worklist = [seedIndex];
    for (const index of worklist) {
      const getOutwardDistance = (side: number): number => vec3.dot(FACE_DIRECTIONS[side], offsets[index]);
      const sides = [...FACE_DIRECTIONS.keys()].sort((a, b) => getOutwardDistance(b) - getOutwardDistance(a));
      for (const side of removed.has(index)
        ? []
        : sides.filter((candidateSide, rank) => rank < 2 || candidateSide === UP_SIDE)) {
        const sideBlockers = findBlockers(bricks[index], index, FACE_DIRECTIONS[side], owners, size);
        const remainingBlocker = sideBlockers.find((other) => !removed.has(other));
        if (remainingBlocker !== undefined) {
          if (!dependents[remainingBlocker].includes(index)) dependents[remainingBlocker].push(index);
          continue;
        }
        removed.add(index);
        blockers[index] = sideBlockers;
        exits[index] = side;
        worklist.push(...dependents[index]);
        break;
      }
    }
  }
  return { order: [...removed], blockers, exits };
}

/** Per brick, its departure step: a steady rate of studs over about `steps`, with each brick after its blockers. */
export function computeDepartureSteps(
  { movingBricks }: MotionLayout,
  { order, blockers }: Disassembly,
  steps: number,
  minDelay = 1,
): Int32Array {
  const getWeight = (index: number): number => 4 * movingBricks[index].halfLong * movingBricks[index].halfShort;
  const totalWeight = order.reduce((sum, index) => sum + getWeight(index), 0);
  const departureSteps = new Int32Array(movingBricks.length);
  let departedWeight = 0;
  for (const index of order) {
    // The rate eases in and out.
    const fraction = departedWeight / totalWeight;
    departureSteps[index] = Math.round(steps * (0.6 * fraction + (0.4 * Math.acos(1 - 2 * fraction)) / Math.PI));
    for (const blocker of blockers[index])
      departureSteps[index] = Math.max(departureSteps[index], departureSteps[blocker] + minDelay);
    departedWeight += getWeight(index);
  }
  return departureSteps;
}
