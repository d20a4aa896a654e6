import type { Vec3 } from '../../math/vec3.ts';

/** Samples along each side of a block. */
export const BLOCK_SIZE = 4;

/** Sample (i, j, k) is at `origin + cellSize * (i, j, k)`, and each index runs from 0 to its count of cells. */
export interface SampleGrid {
  readonly origin: Vec3;
  readonly cellSize: number;
  readonly cells: Vec3;
}

/**
 * A scalar field on a grid, negative inside a solid. An octree traversal classifies ever smaller cubes, and then
 * requests the samples of a block.
 */
export interface Volume {
  readonly hasColors: boolean;
  /**
   * Classifies the cube of `size` samples from (i, j, k), padded by one sample: 1 if it is certainly outside, -1 if it
   * is certainly inside, else 0. The last cube at `depth - 1` is its parent.
   */
  classifyCube(depth: number, i: number, j: number, k: number, size: number): number;
  /**
   * Writes the samples of the last classified cube, which is a block, from `values[offset]`, with x varying fastest.
   */
  sampleBlock(values: Float32Array, offset: number, i: number, j: number, k: number): void;
  /** Writes normals, and colours if `hasColors`, for the vertices `from` up to `to`, which lie in the last block. */
  shadeVertices(positions: Float32Array, normals: Float32Array, colors: Float32Array, from: number, to: number): void;
  /**
   * The value at any point of the last block. If present, vertices are found by root finding instead of interpolation.
   */
  evaluate?(x: number, y: number, z: number): number;
}

export interface BlockVisitor {
  classifyCube: Volume['classifyCube'];
  /** A block that the surface may pass through. */
  visitBlock(i: number, j: number, k: number): void;
  /** A cube that is entirely inside. */
  visitInterior(i: number, j: number, k: number, size: number): void;
}

/** Traverses an octree over the grid. A block is visited after its neighbours towards +x, +y and +z. */
export function visitBlocks([nx, ny, nz]: Vec3, visitor: BlockVisitor): void {
  function visitNode(depth: number, i: number, j: number, k: number, size: number): void {
    const side = visitor.classifyCube(depth, i, j, k, size);
    if (side < 0) visitor.visitInterior(i, j, k, size);
    if (side !== 0) return;
    if (size === BLOCK_SIZE) {
      visitor.visitBlock(i, j, k);
      return;
    }
    const half = size >> 1;
    for (let child = 7; child >= 0; child--) {
      const x = i + (child & 1) * half;
      const y = j + ((child >> 1) & 1) * half;
      const z = k + (child >> 2) * half;
      if (x <= nx && y <= ny && z <= nz) visitNode(depth + 1, x, y, z, half);
    }
  }
  let size = BLOCK_SIZE;
  while (size <= Math.max(nx, ny, nz)) size *= 2;
  visitNode(0, 0, 0, 0, size);
}
