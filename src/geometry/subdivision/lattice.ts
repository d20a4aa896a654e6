import { createRange } from '../../math/arrays.ts';
import { createLevel, type EdgeLists } from './topology-level.ts';

/**
 * A quad or a triangle cut into equal cells. Point (i, j) has the slot j × (size + 1) + i, and a triangle has those
 * with i + j ≤ size. Points are numbered around the boundary first, and then row by row inside.
 *
 *   6 ─ 5 ─ 4      4
 *   7   8   3      5   3
 *   0 ─ 1 ─ 2      0 ─ 1 ─ 2
 */
export interface Lattice {
  readonly sides: 3 | 4;
  /** Cells along a side. */
  readonly size: number;
  /** The number of boundary points, which equals that of boundary edges. Edge k leads from point k to the next. */
  readonly boundaryCount: number;
  readonly innerCount: number;
  /** Per point, its slot. */
  readonly slots: Uint32Array;
  /** Per side, the slot stride along it. */
  readonly strides: Int32Array;
}

export function createLattice(sides: 3 | 4, size: number): Lattice {
  const width = size + 1;
  const strides = Int32Array.from(sides === 4 ? [1, width, -1, -width] : [1, width - 1, -width]);
  const boundaryCount = sides * size;
  const innerCount = sides === 4 ? (size - 1) ** 2 : ((size - 1) * (size - 2)) / 2;
  const slots = new Uint32Array(boundaryCount + innerCount);
  for (let k = 1; k < boundaryCount; k++) slots[k] = slots[k - 1] + strides[Math.floor((k - 1) / size)];
  for (let j = 1, point = boundaryCount; j < size; j++)
    for (let i = 1; i < (sides === 4 ? size : size - j); i++) slots[point++] = j * width + i;
  return { sides, size, boundaryCount, innerCount, slots, strides };
}

/** The points at the corners of each cell, anticlockwise. */
export function getCellCorners({ sides, size, slots }: Lattice): Uint32Array {
  const width = size + 1;
  const points = new Uint32Array(width * width);
  for (let point = 0; point < slots.length; point++) points[slots[point]] = point;
  const corners = new Uint32Array(sides * size * size);
  const quadOffsets = [0, 1, width + 1, width];
  const lowerOffsets = [0, 1, width];
  const upperOffsets = [1, width + 1, width];
  let count = 0;
  const addCell = (slot: number, offsets: readonly number[]): void => {
    for (let k = 0; k < sides; k++) corners[count++] = points[slot + offsets[k]];
  };
  for (let j = 0; j < size; j++) {
    for (let i = 0; i < (sides === 4 ? size : size - j); i++) {
      addCell(j * width + i, sides === 4 ? quadOffsets : lowerOffsets);
      if (sides === 3 && i + j + 1 < size) addCell(j * width + i, upperOffsets);
    }
  }
  return corners;
}

/** The edges of the cells, with the boundary edges numbered first. Only the vertices of inner edges are listed. */
export function buildCellEdges(lattice: Lattice): EdgeLists {
  const { sides, size, boundaryCount, slots } = lattice;
  const faces = { faceStarts: createRange(size * size + 1, sides), cornerVertices: getCellCorners(lattice) };
  const { edgeVertices, cornerEdges } = createLevel({ ...faces, vertexCount: slots.length }).getEdges();
  const inner = new Uint32Array(edgeVertices.length - 2 * boundaryCount);
  const isNextOnBoundary = (a: number, b: number): boolean => a < boundaryCount && b === (a + 1) % boundaryCount;
  let count = 0;
  const newIndices = createRange(edgeVertices.length / 2).map((edge) => {
    const [a, b] = edgeVertices.subarray(2 * edge);
    if (isNextOnBoundary(a, b) || isNextOnBoundary(b, a)) return isNextOnBoundary(a, b) ? a : b;
    inner[2 * count] = a;
    inner[2 * count + 1] = b;
    return boundaryCount + count++;
  });
  return { edgeVertices: inner, cornerEdges: cornerEdges.map((edge) => newIndices[edge]) };
}

function writeWithOffset(to: Uint32Array, start: number, pattern: Uint32Array, offset: number): void {
  for (let i = 0; i < pattern.length; i++) to[start + i] = pattern[i] + offset;
}

/**
 * Repeats a list of lattice points or edges for each patch, in the indices of the whole mesh. `boundaryIndices` has
 * those of each patch boundary. The inner indices count up from `first`, `innerCount` per patch.
 */
export function repeatForPatches(
  pattern: Uint32Array,
  boundaryCount: number,
  boundaryIndices: Uint32Array,
  first: number,
  innerCount: number,
): Uint32Array {
  const patchCount = boundaryIndices.length / boundaryCount;
  const result = new Uint32Array(patchCount * pattern.length);
  const boundaryEntries = createRange(pattern.length).filter((i) => pattern[i] < boundaryCount);
  for (let patch = 0, start = 0; patch < patchCount; patch++, start += pattern.length) {
    writeWithOffset(result, start, pattern, first + patch * innerCount - boundaryCount);
    for (let n = 0; n < boundaryEntries.length; n++)
      result[start + boundaryEntries[n]] = boundaryIndices[patch * boundaryCount + pattern[boundaryEntries[n]]];
  }
  return result;
}
