import { checkCount, checkPositive } from '../../base/checks.ts';
import { InputError } from '../../base/errors.ts';
import { checkLimit } from '../../base/limits.ts';
import { type Bounds, isEmptyBounds } from '../../math/aabb.ts';
import type { Vec3 } from '../../math/vec3.ts';

/** A regular grid in horizontal layers: cell (x, y, z) has the index `x + size[0] * (z + size[2] * y)`. */
export interface VoxelGrid {
  /** Cells along x, y and z. */
  readonly size: Vec3;
  /** The minimum corner of the first cell. */
  readonly origin: Vec3;
  readonly cellSize: Vec3;
}

/** A binary occupancy grid. */
export interface Voxels extends VoxelGrid {
  /** 1 for a solid cell and 0 for an empty one. */
  readonly cells: Uint8Array;
}

export function checkGrid(grid: VoxelGrid): VoxelGrid {
  for (const side of grid.cellSize) checkPositive(side, "a cell's size");
  for (const count of grid.size) {
    checkLimit('gridCellsPerSide', count, 'the grid has # cells on one side', { hint: 'Make the cells larger.' });
    checkCount(count, 1, "a grid's size");
  }
  return grid;
}

/** The smallest grid that contains `bounds`, centred on it. */
export function gridAround(bounds: Bounds, cell: number | Vec3): VoxelGrid {
  if (isEmptyBounds(bounds)) throw new InputError('the mesh is empty', { hint: 'Give a mesh with faces.' });
  const { min, max } = bounds;
  const cellSize: Vec3 = typeof cell === 'number' ? [cell, cell, cell] : cell;
  for (const side of cellSize) checkPositive(side, "a cell's size");
  const [nx, ny, nz] = cellSize.map((side, axis) => Math.max(1, Math.ceil((max[axis] - min[axis]) / side - 1e-4)));
  const [x, y, z] = [nx, ny, nz].map((count, axis) => (min[axis] + max[axis] - count * cellSize[axis]) / 2);
  return { size: [nx, ny, nz], origin: [x, y, z], cellSize };
}

/** Transforms points to grid space, in which the centre of cell (x, y, z) has those integer coordinates. */
export function transformToGrid(positions: Float32Array, { origin, cellSize }: VoxelGrid): Float64Array {
  const points = new Float64Array(positions.length);
  for (let axis = 0; axis < 3; axis++) {
    const start = origin[axis];
    const scale = 1 / cellSize[axis];
    for (let i = axis; i < points.length; i += 3) points[i] = (positions[i] - start) * scale - 0.5;
  }
  return points;
}

/** The outward normals of a cell. Face i has the mask bit `1 << i`. */
export const FACE_DIRECTIONS: readonly Vec3[] = [
  [-1, 0, 0],
  [1, 0, 0],
  [0, -1, 0],
  [0, 1, 0],
  [0, 0, -1],
  [0, 0, 1],
];

/** Per cell, a mask of the faces at which it is solid and its neighbour is empty. It is non-zero for surface cells. */
export function computeExposedFaces({ size: [nx, ny, nz], cells }: Voxels): Uint8Array {
  const faceMasks = new Uint8Array(cells.length);
  const layerSize = nx * nz;
  for (let y = 0, cell = 0; y < ny; y++) {
    for (let z = 0; z < nz; z++) {
      for (let x = 0; x < nx; x++, cell++) {
        if (!cells[cell]) continue;
        faceMasks[cell] =
          (x > 0 && cells[cell - 1] ? 0 : 1) |
          (x < nx - 1 && cells[cell + 1] ? 0 : 2) |
          (y > 0 && cells[cell - layerSize] ? 0 : 4) |
          (y < ny - 1 && cells[cell + layerSize] ? 0 : 8) |
          (z > 0 && cells[cell - nx] ? 0 : 16) |
          (z < nz - 1 && cells[cell + nx] ? 0 : 32);
      }
    }
  }
  return faceMasks;
}

/**
 * Breadth-first flood fill from `seeds` into each neighbour for which `tryVisit` returns true, which it may do once per
 * cell.
 */
export function floodFill(
  [nx, ny, nz]: Vec3,
  seeds: Iterable<number>,
  tryVisit: (cell: number, from: number) => boolean,
): void {
  const layerSize = nx * nz;
  let next = [...seeds];
  const visit = (cell: number, from: number): void => {
    if (tryVisit(cell, from)) next.push(cell);
  };
  while (next.length > 0) {
    const frontier = next;
    next = [];
    for (const cell of frontier) {
      const x = cell % nx;
      const indexInLayer = cell % layerSize;
      if (x > 0) visit(cell - 1, cell);
      if (x < nx - 1) visit(cell + 1, cell);
      if (indexInLayer >= nx) visit(cell - nx, cell);
      if (indexInLayer < layerSize - nx) visit(cell + nx, cell);
      if (cell >= layerSize) visit(cell - layerSize, cell);
      if (cell < layerSize * (ny - 1)) visit(cell + layerSize, cell);
    }
  }
}
