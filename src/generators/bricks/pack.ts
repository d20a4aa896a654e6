import { randomAt } from '../../math/random.ts';
import { type Brick, type BrickSize, EMPTY, type Volume } from './brick.ts';
import { connectLoosePieces } from './repair.ts';
import { listFootprints, parseSizes } from './sizes.ts';
import { NO_OWNER, Tiling } from './tiling.ts';

/** Options of `packBricks`. */
export interface PackOptions {
  /** Sorted from the largest to 1x1, as `parseSizes` returns them. */
  readonly sizes?: readonly BrickSize[];
  readonly seed?: number;
  /** Keeps surface and interior cells in separate bricks, except where a mixed brick is needed to connect a piece. */
  readonly shell?: boolean;
}

/** Whether an end of `brick` lies directly above a seam of the layer below, in a wall that continues past it. */
function alignsWithSeamBelow({ owners, volume: { size, kinds } }: Tiling, { x, y, z, width, depth }: Brick): boolean {
  if (y === 0 || Math.max(width, depth) < 3) return false;
  const isAlongX = width >= depth;
  const cellStride = isAlongX ? 1 : size[0];
  const start = isAlongX ? x : z;
  const brickLength = isAlongX ? width : depth;
  const firstCell = x + size[0] * (z + size[2] * y);
  const layerStride = size[0] * size[2];
  for (let end = 0; end <= brickLength; end += brickLength) {
    const cellAfterEnd = firstCell + end * cellStride;
    if (
      start + end === 0 ||
      start + end === size[isAlongX ? 0 : 2] ||
      kinds[cellAfterEnd] !== kinds[cellAfterEnd - cellStride]
    )
      continue;
    const ownerAfter = owners[cellAfterEnd - layerStride];
    const ownerBefore = owners[cellAfterEnd - cellStride - layerStride];
    if (ownerAfter !== ownerBefore && ownerAfter !== NO_OWNER && ownerBefore !== NO_OWNER) return true;
  }
  return false;
}

/** Lists the solid cells of a layer in scan order from one of its four corners. */
function listLayerCells({ size: [nx, , nz], kinds }: Volume, y: number, corner: number): number[] {
  const cells: number[] = [];
  for (let row = 0; row < nz; row++) {
    for (let column = 0; column < nx; column++) {
      const cell = (corner & 1 ? nx - 1 - column : column) + nx * (corner & 2 ? nz - 1 - row : row);
      if (kinds[cell + nx * nz * y] !== EMPTY) cells.push(cell);
    }
  }
  return cells;
}

/**
 * Covers each solid cell of a volume with exactly one brick, greedily by layer and largest size first. Layers alternate
 * between the x and z orientations, long bricks avoid the seams below, and disconnected pieces are then joined where
 * possible.
 */
export function packBricks(
  volume: Volume,
  { sizes = parseSizes(), seed = 1, shell = false }: PackOptions = {},
): Brick[] {
  const tiling = new Tiling(volume);
  const { owners } = tiling;
  const [nx, ny, nz] = volume.size;
  for (let y = 0; y < ny; y++) {
    const corner = Math.floor(4 * randomAt(seed, y));
    const freeCells = listLayerCells(volume, y, corner);
    for (const [width, depth] of listFootprints(sizes, y % 2 === 0)) {
      let remainingCount = 0;
      for (let i = 0; i < freeCells.length; i++) {
        const cell = freeCells[i];
        if (owners[cell + nx * nz * y] !== NO_OWNER) continue;
        const x = (cell % nx) - (corner & 1 ? width - 1 : 0);
        const brick = tiling.tryFitBrick(x, y, ((cell / nx) | 0) - (corner & 2 ? depth - 1 : 0), width, depth, !shell);
        if (brick && !alignsWithSeamBelow(tiling, brick)) tiling.addBrick(brick);
        else freeCells[remainingCount++] = cell;
      }
      freeCells.length = remainingCount;
    }
  }
  connectLoosePieces(tiling, sizes);
  return tiling.bricks.filter((_, index) => tiling.isPlaced(index));
}
