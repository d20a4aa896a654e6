import { type Brick, type BrickSize, EMPTY, forEachCell } from './brick.ts';
import { listFootprints } from './sizes.ts';
import { findConnectedComponents, NO_OWNER, type Tiling } from './tiling.ts';

type Footprints = ReturnType<typeof listFootprints>;

/** The maximum number of bricks that the connectivity search visits, which bounds the cost of one retiling. */
const MAX_SEARCHED_BRICKS = 60;
const MAX_ITERATIONS = 5;

/** Whether all bricks from `firstIndex` on are connected by studs, by breadth-first search. */
function areConnected({ bricks, owners, volume: { size } }: Tiling, firstIndex: number): boolean {
  const layerStride = size[0] * size[2];
  const visited = new Set([firstIndex]);
  let unvisitedCount = bricks.length - firstIndex - 1;
  const visitCell = (cell: number): void => {
    const owner = cell < 0 || cell >= owners.length ? NO_OWNER : owners[cell];
    if (owner === NO_OWNER || visited.has(owner)) return;
    visited.add(owner);
    if (owner > firstIndex) unvisitedCount--;
  };
  for (const index of visited) {
    if (unvisitedCount === 0 || visited.size > MAX_SEARCHED_BRICKS) break;
    forEachCell(bricks[index], size, (cell) => {
      visitCell(cell - layerStride);
      visitCell(cell + layerStride);
    });
  }
  return unvisitedCount === 0;
}

/** Whether a solid cell lies directly above or below `brick`. */
function hasVerticalNeighbor({ volume: { size, kinds } }: Tiling, brick: Brick): boolean {
  const layerStride = size[0] * size[2];
  let hasNeighbor = false;
  forEachCell(brick, size, (cell) => {
    hasNeighbor ||=
      (cell >= layerStride && kinds[cell - layerStride] !== EMPTY) ||
      (cell + layerStride < kinds.length && kinds[cell + layerStride] !== EMPTY);
  });
  return hasNeighbor;
}

/** Fills the free cells of `oldBricks`, largest size first. */
function refillCells(tiling: Tiling, oldBricks: readonly Brick[], footprints: Footprints): void {
  for (const [width, depth] of footprints) {
    for (const { x, y, z, width: columns, depth: rows } of oldBricks) {
      for (let i = 0; i < columns * rows; i++) {
        const brick = tiling.tryFitBrick(x + (i % columns), y, z + Math.floor(i / columns), width, depth, true);
        if (brick) tiling.addBrick(brick);
      }
    }
  }
}

/**
 * Retiles two adjacent bricks, starting with a brick that spans their seam. The result is kept if all new bricks are
 * connected, which also connects everything that was attached to either old brick.
 */
function retilePair(tiling: Tiling, indices: readonly number[], footprints: Footprints): boolean {
  const oldBricks = indices.map((index) => tiling.bricks[index]);
  const [a, b] = oldBricks;
  const firstIndex = tiling.bricks.length;
  if (!oldBricks.some((brick) => hasVerticalNeighbor(tiling, brick))) return false;
  for (const brick of oldBricks) tiling.setOwner(brick, NO_OWNER);
  for (const [width, depth] of footprints) {
    for (let z = Math.max(a.z, b.z) - depth + 1; z < Math.min(a.z + a.depth, b.z + b.depth); z++) {
      for (let x = Math.max(a.x, b.x) - width + 1; x < Math.min(a.x + a.width, b.x + b.width); x++) {
        const bridgingBrick = tiling.tryFitBrick(x, a.y, z, width, depth, true);
        if (!bridgingBrick) continue;
        tiling.addBrick(bridgingBrick);
        refillCells(tiling, oldBricks, footprints);
        if (areConnected(tiling, firstIndex)) return true;
        for (const brick of tiling.bricks.splice(firstIndex)) tiling.setOwner(brick, NO_OWNER);
      }
    }
  }
  for (const index of indices) tiling.setOwner(tiling.bricks[index], index);
  return false;
}

/** The bricks of the same layer that are adjacent to a brick. */
function findNeighbors({ owners, volume: { size } }: Tiling, { x, y, z, width, depth }: Brick): Set<number> {
  const neighbors = new Set<number>();
  const addOwner = (column: number, row: number): void => {
    if (column >= 0 && row >= 0 && column < size[0] && row < size[2])
      neighbors.add(owners[column + size[0] * (row + size[2] * y)]);
  };
  for (let i = 0; i < width; i++) for (const row of [z - 1, z + depth]) addOwner(x + i, row);
  for (let i = 0; i < depth; i++) for (const column of [x - 1, x + width]) addOwner(column, z + i);
  neighbors.delete(NO_OWNER);
  return neighbors;
}

/** Joins disconnected components to their neighbours wherever retiling two bricks does so without changing a colour. */
export function connectLoosePieces(tiling: Tiling, sizes: readonly BrickSize[]): void {
  const footprints = listFootprints(sizes, true);
  for (let iteration = 0, hasChanged = true; hasChanged && iteration < MAX_ITERATIONS; iteration++) {
    hasChanged = false;
    const brickCount = tiling.bricks.length;
    const components = findConnectedComponents(tiling.owners, tiling.volume.size, brickCount);
    const componentSizes = new Uint32Array(brickCount);
    for (let index = 0; index < brickCount; index++) componentSizes[components.find(index)]++;
    const largestComponent = componentSizes.reduce(
      (best, componentSize, index) => (componentSize > componentSizes[best] ? index : best),
      0,
    );
    for (let index = 0; index < brickCount; index++) {
      if (components.find(index) === components.find(largestComponent) || !tiling.isPlaced(index)) continue;
      for (const other of findNeighbors(tiling, tiling.bricks[index])) {
        if (other >= brickCount || components.find(other) === components.find(index)) continue;
        if (!retilePair(tiling, [index, other], footprints)) continue;
        components.union(index, other);
        hasChanged = true;
        break;
      }
    }
  }
}
