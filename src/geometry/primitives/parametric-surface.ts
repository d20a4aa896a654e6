import { checkCount } from '../../base/checks.ts';
import { IndexList } from '../../math/arrays.ts';
import type { Vec3 } from '../../math/vec3.ts';
import { checkMesh, checkTriangleCount } from '../mesh/create-mesh.ts';
import type { Mesh } from '../mesh/mesh.ts';

/** Options of `surface`. */
export interface SurfaceOptions {
  /** Quads along u. */
  readonly columns?: number;
  /** Quads along v. */
  readonly rows?: number;
  /** Whether u = 1 joins u = 0. */
  readonly closedU?: boolean;
  readonly closedV?: boolean;
  /** With `closedU`, whether the rings at v = 0 and v = 1 are filled. */
  readonly caps?: boolean;
}

/**
 * Tessellates a parametric surface into quads, for u and v from 0 to 1. Seen from outside, u runs to the right and v
 * runs up. `getPoint` also receives the column and the row. Vertices are stored in row-major order.
 */
export function surface(
  getPoint: (u: number, v: number, column: number, row: number) => Vec3,
  { columns = 48, rows = columns, closedU = false, closedV = false, caps = false }: SurfaceOptions = {},
): Mesh {
  checkCount(columns, closedU ? 3 : 1, "a surface's column count");
  checkCount(rows, closedV ? 3 : 1, "a surface's row count");
  checkTriangleCount(2 * columns * rows);
  const width = closedU ? columns : columns + 1;
  const height = closedV ? rows : rows + 1;
  const positions = new Float32Array(3 * width * height);
  const uvs = new Float32Array(2 * (columns + 1) * (rows + 1));
  for (let row = 0; row <= rows; row++) {
    for (let column = 0; column <= columns; column++) {
      const u = column / columns;
      const v = row / rows;
      if (column < width && row < height) positions.set(getPoint(u, v, column, row), 3 * (row * width + column));
      uvs[2 * (row * (columns + 1) + column)] = u;
      uvs[2 * (row * (columns + 1) + column) + 1] = 1 - v;
    }
  }
  const faceStarts = new IndexList(0);
  const cornerVertices = new IndexList();
  const cornerUvs = new IndexList();
  const addCorner = (column: number, row: number): void => {
    cornerVertices.push((row % height) * width + (column % width));
    cornerUvs.push(row * (columns + 1) + column);
  };
  for (let row = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++) {
      addCorner(column, row);
      addCorner(column + 1, row);
      addCorner(column + 1, row + 1);
      addCorner(column, row + 1);
      faceStarts.push(cornerVertices.length);
    }
  }
  for (const row of caps && closedU && !closedV ? [0, rows] : []) {
    for (let i = 0; i < columns; i++) addCorner(row === 0 ? columns - 1 - i : i, row);
    faceStarts.push(cornerVertices.length);
  }
  return checkMesh({
    positions,
    faceStarts: faceStarts.toArray(),
    cornerVertices: cornerVertices.toArray(),
    uvs: { values: uvs, cornerIndices: cornerUvs.toArray() },
  });
}
