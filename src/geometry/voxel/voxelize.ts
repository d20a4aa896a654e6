import { bucketBy, IndexList } from '../../math/arrays.ts';
import type { Vec3 } from '../../math/vec3.ts';
import { triangleMesh } from '../mesh/create-mesh.ts';
import { boundsOf } from '../mesh/measure.ts';
import type { Mesh } from '../mesh/mesh.ts';
import { isWatertight, repairMesh } from '../mesh/repair.ts';
import { forEachSurfacePoint, type SurfacePredicate } from '../mesh/surface-sampling.ts';
import { triangulated } from '../mesh/triangulate.ts';
import { checkGrid, floodFill, gridAround, transformToGrid, type VoxelGrid, type Voxels } from './voxel-grid.ts';

/** Options of `voxelize`. */
export interface VoxelizeOptions {
  /** Whether sheets, rods and lines that pass between cell centres also fill cells. Default: true. */
  readonly thin?: boolean;
  /**
   * Whether a surface point is cut out. A triangle with such a point is treated as an open sheet that encloses nothing.
   */
  readonly isClear?: SurfacePredicate;
}

const THIN_SPACING = 0.4;

/**
 * Perpendicular to the rays, vertices snap to this many steps per cell, so that every product below is exact in a
 * double.
 */
const SUBCELL_STEPS = 2 ** 15;

/** Per ray-surface crossing: its row of cells, and twice the index of the next cell, plus 1 if the ray enters. */
interface Crossings {
  readonly rows: IndexList;
  readonly packedColumns: IndexList;
}

/** The tie-breaking rule for a ray exactly on an edge, equivalent to a symbolic perturbation of the ray. */
function isEdgeInclusive(dy: number, dz: number): boolean {
  return dz > 0 || (dz === 0 && dy < 0);
}

/** Casts a ray along x through the centres of each row of cells, triangle by triangle. */
function computeCrossings({ positions, cornerVertices: corners }: Mesh, grid: VoxelGrid): Crossings {
  const [nx, ny, nz] = grid.size;
  const p = transformToGrid(positions, grid);
  // Per vertex, the first row at or past it in y and in z. A perturbed ray lies just before its row.
  const nextRows = new Int32Array(p.length);
  for (let i = 0; i < p.length; i += 3) {
    p[i + 1] = Math.floor(p[i + 1] * SUBCELL_STEPS + 0.5) / SUBCELL_STEPS;
    p[i + 2] = Math.floor(p[i + 2] * SUBCELL_STEPS + 0.5) / SUBCELL_STEPS;
    nextRows[i + 1] = Math.min(ny, Math.max(0, Math.floor(p[i + 1]) + 1));
    nextRows[i + 2] = Math.min(nz, Math.max(0, Math.floor(p[i + 2]) + 1));
  }
  const rows = new IndexList();
  const packedColumns = new IndexList();
  for (let i = 0; i < corners.length; i += 3) {
    const a = 3 * corners[i];
    let b = 3 * corners[i + 1];
    let c = 3 * corners[i + 2];
    const firstY = Math.min(nextRows[a + 1], nextRows[b + 1], nextRows[c + 1]);
    const endY = Math.max(nextRows[a + 1], nextRows[b + 1], nextRows[c + 1]);
    if (firstY === endY) continue;
    const firstZ = Math.min(nextRows[a + 2], nextRows[b + 2], nextRows[c + 2]);
    const endZ = Math.max(nextRows[a + 2], nextRows[b + 2], nextRows[c + 2]);
    if (firstZ === endZ) continue;
    const area = (p[b + 1] - p[a + 1]) * (p[c + 2] - p[a + 2]) - (p[b + 2] - p[a + 2]) * (p[c + 1] - p[a + 1]);
    if (area === 0) continue;
    const enters = area < 0 ? 1 : 0;
    if (enters) {
      b = c;
      c = 3 * corners[i + 1];
    }
    for (let y = firstY; y < endY; y++) {
      const ay = p[a + 1] - y;
      const by = p[b + 1] - y;
      const cy = p[c + 1] - y;
      for (let z = firstZ; z < endZ; z++) {
        const az = p[a + 2] - z;
        const bz = p[b + 2] - z;
        const cz = p[c + 2] - z;
        const u = by * cz - bz * cy;
        const v = cy * az - cz * ay;
        const w = ay * bz - az * by;
        if (Math.min(u, v, w) < 0) continue;
        if (u === 0 && !isEdgeInclusive(cy - by, cz - bz)) continue;
        if (v === 0 && !isEdgeInclusive(ay - cy, az - cz)) continue;
        if (w === 0 && !isEdgeInclusive(by - ay, bz - az)) continue;
        const x = p[a] + (v * (p[b] - p[a]) + w * (p[c] - p[a])) / (u + v + w);
        rows.push(z + nz * y);
        packedColumns.push(2 * Math.min(nx, Math.max(0, Math.floor(x) + 1)) + enters);
      }
    }
  }
  return { rows, packedColumns };
}

/** Fills the cells with a non-zero winding number. Returns false if any winding number is negative. */
function fillByWindingNumber(mesh: Mesh, voxels: Voxels): boolean {
  const { cells, size } = voxels;
  const { rows, packedColumns } = computeCrossings(mesh, voxels);
  const { starts, items } = bucketBy(rows.values.subarray(0, rows.length), size[1] * size[2]);
  let isOutward = true;
  for (let row = 0; row < starts.length - 1; row++) {
    const first = starts[row];
    const end = starts[row + 1];
    for (let i = first; i < end; i++) {
      const packedColumn = packedColumns.values[items[i]];
      let insertIndex = i;
      for (; insertIndex > first && items[insertIndex - 1] > packedColumn; insertIndex--)
        items[insertIndex] = items[insertIndex - 1];
      items[insertIndex] = packedColumn;
    }
    for (let i = first, winding = 0; i < end - 1; i++) {
      winding += 2 * (items[i] & 1) - 1;
      if (winding === 0 || items[i] >> 1 === items[i + 1] >> 1) continue;
      cells.fill(1, size[0] * row + (items[i] >> 1), size[0] * row + (items[i + 1] >> 1));
      if (winding < 0) isOutward = false;
    }
  }
  return isOutward;
}

/** Fills the nearest cell of each surface sample that has no solid cell among its eight neighbours. */
function addThinFeatures(mesh: Mesh, voxels: Voxels, isClear?: SurfacePredicate): void {
  const { cells } = voxels;
  const [nx, ny, nz] = voxels.size;
  const added = new IndexList();
  const clampIndex = (value: number, count: number): number => Math.min(count - 1, Math.max(0, Math.floor(value)));
  forEachSurfacePoint(mesh, transformToGrid(mesh.positions, voxels), THIN_SPACING, (x, y, z, triangle, u, v) => {
    if (x >= 0 && y >= 0 && z >= 0 && x < nx - 1 && y < ny - 1 && z < nz - 1) {
      const low = (x | 0) + nx * ((z | 0) + nz * (y | 0));
      const high = low + nx * nz;
      if (cells[low] | cells[low + nx + 1] | cells[high + 1] | cells[high + nx]) return;
    }
    if (Math.min(x, y, z, nx - 1 - x, ny - 1 - y, nz - 1 - z) <= -1) return;
    for (let corner = 0; corner < 8; corner++) {
      const row = clampIndex(z + ((corner >> 1) & 1), nz) + nz * clampIndex(y + (corner >> 2), ny);
      if (cells[clampIndex(x + (corner & 1), nx) + nx * row]) return;
    }
    if (isClear?.(triangle, u, v)) return;
    added.push(clampIndex(x + 0.499, nx) + nx * (clampIndex(z + 0.499, nz) + nz * clampIndex(y + 0.499, ny)));
  });
  for (let i = 0; i < added.length; i++) cells[added.values[i]] = 1;
}

/** The triangles that have no cut-out point. */
function selectOpaqueTriangles(mesh: Mesh, grid: VoxelGrid, isClear: SurfacePredicate): Mesh {
  const isCutOut = new Uint8Array(mesh.cornerVertices.length / 3);
  forEachSurfacePoint(mesh, transformToGrid(mesh.positions, grid), THIN_SPACING, (_x, _y, _z, triangle, u, v) => {
    if (triangle >= 0 && !isCutOut[triangle] && isClear(triangle, u, v)) isCutOut[triangle] = 1;
  });
  return triangleMesh(
    mesh.positions,
    mesh.cornerVertices.filter((_, corner) => !isCutOut[Math.floor(corner / 3)]),
  );
}

/** Fills the empty cells that cannot be reached from outside the grid. */
function fillEnclosed({ cells, size }: Voxels): void {
  const OUTSIDE = 2;
  const [nx, ny, nz] = size;
  const seeds: number[] = [];
  const tryVisit = (cell: number): boolean => {
    if (cells[cell]) return false;
    cells[cell] = OUTSIDE;
    return true;
  };
  for (let row = 0; row < ny * nz; row++) {
    const isBoundaryRow = row < nz || row >= nz * (ny - 1) || row % nz === 0 || row % nz === nz - 1;
    for (let x = 0; x < nx; x += isBoundaryRow ? 1 : Math.max(1, nx - 1))
      if (tryVisit(x + nx * row)) seeds.push(x + nx * row);
  }
  floodFill(size, seeds, tryVisit);
  for (let cell = 0; cell < cells.length; cell++) cells[cell] = cells[cell] === OUTSIDE ? 0 : 1;
}

/**
 * Finds the cells whose centres lie inside a mesh, on a given grid or on a grid of a given cell size around the mesh.
 *
 * Rays compute the winding number of each centre, so overlapping parts form their union, and a ray through an edge or a
 * vertex is counted exactly once. A mesh with holes or flipped faces is repaired first, and everything that it encloses
 * is then solid.
 */
export function voxelize(
  mesh: Mesh,
  cell: number | Vec3 | VoxelGrid,
  { thin = true, isClear }: VoxelizeOptions = {},
): Voxels {
  const grid = checkGrid(typeof cell === 'object' && 'origin' in cell ? cell : gridAround(boundsOf(mesh), cell));
  const { size, origin, cellSize } = grid;
  const voxels = { size, origin, cellSize, cells: new Uint8Array(size[0] * size[1] * size[2]) };
  const triangles = triangulated(mesh);
  const opaqueTriangles = isClear ? selectOpaqueTriangles(triangles, grid, isClear) : triangles;
  const isValidSolid = isWatertight(opaqueTriangles) && fillByWindingNumber(opaqueTriangles, voxels);
  if (!isValidSolid) fillByWindingNumber(repairMesh(opaqueTriangles), voxels);
  if (thin) addThinFeatures(triangles, voxels, isClear);
  if (!isValidSolid) fillEnclosed(voxels);
  return voxels;
}
