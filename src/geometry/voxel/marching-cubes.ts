import { growArray, IndexList } from '../../math/arrays.ts';
import { checkTriangleCount, triangleMesh } from '../mesh/create-mesh.ts';
import type { Mesh } from '../mesh/mesh.ts';
import {
  CENTER_VERTEX,
  EDGE_CORNERS,
  FACE_CORNERS,
  findAmbiguousFaces,
  getCubePatches,
} from './marching-cubes-cases.ts';
import { reconstructSharpFeatures } from './sharp-features.ts';
import { BLOCK_SIZE, type SampleGrid, type Volume, visitBlocks } from './volume.ts';

// Each sample is evaluated once, by the 4 x 4 x 4 block that owns it, and so is the vertex on each of its three edges
// towards +x, +y and +z. The cells of a block also read a one-sample halo from seven neighbours, which are processed
// first. A halo index is x + 5y + 25z in that 5 x 5 x 5 range.

/** Per halo index: the block that owns the sample, as a cube corner index, and the sample index within that block. */
const HALO_BLOCKS = new Uint8Array(125).map(
  (_, s) => ((s % 5) >> 2) | ((((s / 5) % 5) >> 2) << 1) | (((s / 25) >> 2) << 2),
);
const HALO_SAMPLES = new Uint8Array(125).map(
  (_, s) => ((s % 5) & 3) | ((((s / 5) % 5) & 3) << 2) | (((s / 25) & 3) << 4),
);
const CORNER_OFFSETS = Uint8Array.of(0, 1, 5, 6, 25, 26, 30, 31);
const EDGE_OFFSETS = Uint8Array.from(EDGE_CORNERS, (corner) => CORNER_OFFSETS[corner]);

/** The slots shared by all blocks that are entirely outside, and entirely inside. */
const OUTSIDE = 0;
const INSIDE = 1;

/**
 * The minimum distance from a vertex to a sample, in cells, so that no vertices coincide where samples equal the
 * isovalue.
 */
const MIN_EDGE_FRACTION = 1e-3;

const MAX_ROOT_ITERATIONS = 24;

/**
 * 32 bytes per corner mask: ambiguous face mask, crossed edge count, triangle corner count, and the edge of each
 * corner.
 */
let caseTable: Uint8Array | undefined;

function buildCaseTable(): Uint8Array {
  const cases = new Uint8Array(256 * 32);
  for (let insideMask = 0; insideMask < 256; insideMask++) {
    const ambiguous = findAmbiguousFaces(insideMask);
    const patches = ambiguous ? [] : getCubePatches(insideMask, 0);
    const triangles = patches.flatMap((patch) => patch.triangles);
    cases.set([ambiguous, new Set(triangles).size, triangles.length, ...triangles], 32 * insideMask);
  }
  return cases;
}

/**
 * Sparse marching cubes that visits only the blocks near the isosurface. The mesh is always closed and manifold: the
 * asymptotic decider resolves ambiguous faces, and the boundary samples of the grid count as outside. An instance
 * reuses its buffers between calls.
 */
export class MarchingCubes {
  private readonly cases: Uint8Array;
  /** Per block of the grid, its slot in the next four arrays. */
  private slots = new Int32Array(0);
  /** 64 samples per slot. */
  private values = new Float32Array(64 * 64).fill(1, 0, 64).fill(-1, 64, 128);
  /** Per slot and z, a bit for each sample that is inside. */
  private signs = new Int32Array(4 * 64).fill(0xffff, 4, 8);
  /** Per slot, its first vertex. */
  private firstVertices = new Int32Array(64).fill(-(2 ** 30), 0, 2);
  /** Per sample and axis, the index of its edge vertex relative to the first vertex of the slot. */
  private vertexOffsets = new Uint8Array(192 * 64);
  private slotCount = 0;
  private positions = new Float32Array(3 * 1024);
  private normals = new Float32Array(3 * 1024);
  private colors = new Float32Array(3 * 1024);
  private vertexCount = 0;
  private corners = new Uint32Array(4096);
  private cornerCount = 0;
  /**
   * Four cells share each edge. This counts the outstanding uses of all edge vertices, and ends at 0 if the mesh is
   * closed.
   */
  private pendingEdgeUses = 0;
  /** The bitwise OR of all emitted vertex indices. It is negative once a cell references a skipped block. */
  private vertexIndexBits = 0;
  private patchStarts: IndexList | undefined;
  /** The slots of the current block and its seven neighbours, and five sign bits for each row of its halo range. */
  private readonly neighborSlots = new Int32Array(8);
  private readonly signRows = new Int32Array(25);
  private readonly point = new Float64Array(3);
  private readonly blockStart = new Int32Array(3);
  private readonly origin = new Float64Array(3);
  private grid!: SampleGrid;
  private volume!: Volume;

  constructor() {
    caseTable ??= buildCaseTable();
    this.cases = caseTable;
  }

  /**
   * Extracts the isosurface. `sharp` reconstructs edges and corners inside cells from the exact normals of `volume`.
   */
  march(grid: SampleGrid, volume: Volume, { sharp = false } = {}): Mesh {
    this.grid = grid;
    this.volume = volume;
    this.origin.set(grid.origin);
    // If `volume` misclassified a skipped block, the mesh has a boundary, and every block is sampled instead.
    if (!this.extractSurface(true, sharp)) this.extractSurface(false, sharp);
    const sliceVertices = (values: Float32Array): Float32Array => values.slice(0, 3 * this.vertexCount);
    const mesh = {
      ...triangleMesh(sliceVertices(this.positions), this.corners.slice(0, this.cornerCount)),
      normals: { values: sliceVertices(this.normals) },
      colors: volume.hasColors ? { values: sliceVertices(this.colors) } : undefined,
    };
    return this.patchStarts ? reconstructSharpFeatures(mesh, this.patchStarts.toArray(), grid.cellSize) : mesh;
  }

  /** Returns whether the resulting mesh is closed. */
  private extractSurface(canSkipBlocks: boolean, sharp: boolean): boolean {
    const { volume } = this;
    const [nx, ny, nz] = this.grid.cells;
    const [blockCountX, blockCountY, blockCountZ] = [nx, ny, nz].map((cells) => (cells >> 2) + 2);
    if (this.slots.length < blockCountX * blockCountY * blockCountZ)
      this.slots = new Int32Array(blockCountX * blockCountY * blockCountZ);
    else this.slots.fill(OUTSIDE, 0, blockCountX * blockCountY * blockCountZ);
    const { slots, neighborSlots } = this;
    this.slotCount = 2;
    this.vertexCount = this.cornerCount = this.pendingEdgeUses = this.vertexIndexBits = 0;
    this.patchStarts = sharp ? new IndexList(0) : undefined;
    const isOnBoundary = (i: number, j: number, k: number, size: number): boolean =>
      i === 0 || j === 0 || k === 0 || i + size >= nx || j + size >= ny || k + size >= nz;
    visitBlocks(this.grid.cells, {
      classifyCube(depth, i, j, k, size) {
        const side = volume.classifyCube(depth, i, j, k, size);
        return !canSkipBlocks || (side < 0 && isOnBoundary(i, j, k, size)) ? 0 : side;
      },
      visitInterior(i, j, k, size) {
        for (let z = k >> 2; z < (k + size) >> 2; z++) {
          for (let y = j >> 2; y < (j + size) >> 2; y++)
            for (let x = i >> 2; x < (i + size) >> 2; x++) slots[x + blockCountX * (y + blockCountY * z)] = INSIDE;
        }
      },
      visitBlock: (i, j, k) => {
        const block = (i >> 2) + blockCountX * ((j >> 2) + blockCountY * (k >> 2));
        slots[block] = this.sampleBlock(i, j, k, isOnBoundary(i, j, k, BLOCK_SIZE));
        for (let n = 0; n < 8; n++)
          neighborSlots[n] = slots[block + (n & 1) + blockCountX * (((n >> 1) & 1) + blockCountY * (n >> 2))];
        if (this.loadSignRows()) this.polygonizeBlock(i, j, k);
      },
    });
    return this.pendingEdgeUses === 0 && this.vertexIndexBits >= 0;
  }

  /** Allocates a slot for the block, fills its samples and signs, and returns the slot. */
  private sampleBlock(i: number, j: number, k: number, isOnBoundary: boolean): number {
    const slot = this.slotCount++;
    if (slot === this.firstVertices.length) {
      this.values = growArray(this.values, 0);
      this.signs = growArray(this.signs, 0);
      this.firstVertices = growArray(this.firstVertices, 0);
      this.vertexOffsets = growArray(this.vertexOffsets, 0);
    }
    const { values, signs } = this;
    const { cells } = this.grid;
    this.volume.sampleBlock(values, 64 * slot, i, j, k);
    for (let s = 0; isOnBoundary && s < 64; s++) {
      const x = i + (s & 3);
      const y = j + ((s >> 2) & 3);
      const z = k + (s >> 4);
      const isOutside = x === 0 || y === 0 || z === 0 || x >= cells[0] || y >= cells[1] || z >= cells[2];
      if (isOutside && values[64 * slot + s] < 0) values[64 * slot + s] = 0;
    }
    for (let plane = 4 * slot; plane < 4 * slot + 4; plane++) {
      let bits = 0;
      for (let s = 0, offset = 16 * plane; s < 16; s += 4, offset += 4)
        bits |=
          (+(values[offset] < 0) |
            (+(values[offset + 1] < 0) << 1) |
            (+(values[offset + 2] < 0) << 2) |
            (+(values[offset + 3] < 0) << 3)) <<
          s;
      signs[plane] = bits;
    }
    this.firstVertices[slot] = this.vertexCount;
    return slot;
  }

  /** Loads `signRows`, and returns whether the isosurface crosses the cells of the block. */
  private loadSignRows(): boolean {
    const { neighborSlots, signRows, signs } = this;
    let any = 0;
    let all = 31;
    for (let z = 0; z < 5; z++) {
      const leftSigns =
        signs[4 * neighborSlots[z & 4] + (z & 3)] | (signs[4 * neighborSlots[(z & 4) | 2] + (z & 3)] << 16);
      const rightSigns =
        signs[4 * neighborSlots[(z & 4) | 1] + (z & 3)] | (signs[4 * neighborSlots[(z & 4) | 3] + (z & 3)] << 16);
      for (let y = 0; y < 5; y++) {
        const row = ((leftSigns >> (4 * y)) & 15) | (((rightSigns >> (4 * y)) & 1) << 4);
        signRows[5 * z + y] = row;
        any |= row;
        all &= row;
      }
    }
    return any !== 0 && all !== 31;
  }

  private ensureCapacity(): void {
    if (3 * (this.vertexCount + 320) > this.positions.length) {
      this.positions = growArray(this.positions, 0);
      this.normals = growArray(this.normals, 0);
    }
    if (this.volume.hasColors && this.colors.length < this.positions.length)
      this.colors = growArray(this.colors, this.positions.length);
    if (this.cornerCount + 64 * 36 > this.corners.length) {
      checkTriangleCount(this.cornerCount / 3);
      this.corners = growArray(this.corners, 0);
    }
  }

  private polygonizeBlock(i: number, j: number, k: number): void {
    this.ensureCapacity();
    const { signRows, cases, corners, blockStart } = this;
    const firstVertex = this.vertexCount;
    blockStart[0] = i;
    blockStart[1] = j;
    blockStart[2] = k;
    for (let z = 3; z >= 0; z--) {
      for (let y = 3; y >= 0; y--) {
        const row = 5 * z + y;
        const packedRows =
          signRows[row] | (signRows[row + 1] << 8) | (signRows[row + 5] << 16) | (signRows[row + 6] << 24);
        if (packedRows === 0 || packedRows === 0x1f1f1f1f) continue;
        for (let x = 3; x >= 0; x--) {
          const pairs = (packedRows >> x) & 0x03030303;
          const insideMask = (pairs | (pairs >> 6) | (pairs >> 12) | (pairs >> 18)) & 255;
          if (insideMask === 0 || insideMask === 255) continue;
          const haloIndex = 5 * row + x;
          for (
            let crossedEdges = (insideMask ^ -(insideMask & 1)) & 0b10110;
            crossedEdges;
            crossedEdges &= crossedEdges - 1
          )
            this.addVertex(haloIndex, (31 - Math.clz32(crossedEdges & -crossedEdges)) >> 1);
          const offset = 32 * insideMask;
          if (cases[offset] || this.patchStarts) {
            this.addPatches(haloIndex, insideMask);
            continue;
          }
          let count = this.cornerCount;
          let indexBits = 0;
          for (let n = offset + 3, end = n + cases[offset + 2]; n < end; n++) {
            const vertex = this.getEdgeVertex(haloIndex, cases[n]);
            corners[count++] = vertex;
            indexBits |= vertex;
          }
          this.cornerCount = count;
          this.vertexIndexBits |= indexBits;
          this.pendingEdgeUses -= cases[offset + 1];
        }
      }
    }
    this.volume.shadeVertices(this.positions, this.normals, this.colors, firstVertex, this.vertexCount);
  }

  private getSample(haloIndex: number): number {
    return this.values[64 * this.neighborSlots[HALO_BLOCKS[haloIndex]] + HALO_SAMPLES[haloIndex]];
  }

  private getEdgeVertex(cellHaloIndex: number, edge: number): number {
    const haloIndex = cellHaloIndex + EDGE_OFFSETS[edge];
    const slot = this.neighborSlots[HALO_BLOCKS[haloIndex]];
    return this.firstVertices[slot] + this.vertexOffsets[192 * slot + 3 * HALO_SAMPLES[haloIndex] + (edge >> 2)];
  }

  private addVertex(haloIndex: number, axis: number): void {
    const { positions, point, origin, blockStart } = this;
    const { cellSize } = this.grid;
    const sampleIndex = HALO_SAMPLES[haloIndex];
    const slot = this.neighborSlots[0];
    const startValue = this.values[64 * slot + sampleIndex];
    const endValue = this.getSample(haloIndex + CORNER_OFFSETS[1 << axis]);
    point[0] = origin[0] + cellSize * (blockStart[0] + (sampleIndex & 3));
    point[1] = origin[1] + cellSize * (blockStart[1] + ((sampleIndex >> 2) & 3));
    point[2] = origin[2] + cellSize * (blockStart[2] + (sampleIndex >> 4));
    const fraction = this.volume.evaluate
      ? this.findEdgeRoot(axis, startValue, endValue)
      : startValue / (startValue - endValue);
    point[axis] +=
      cellSize * (fraction > MIN_EDGE_FRACTION ? Math.min(fraction, 1 - MIN_EDGE_FRACTION) : MIN_EDGE_FRACTION);
    const vertex = this.vertexCount++;
    positions[3 * vertex] = point[0];
    positions[3 * vertex + 1] = point[1];
    positions[3 * vertex + 2] = point[2];
    this.vertexOffsets[192 * slot + 3 * sampleIndex + axis] = vertex - this.firstVertices[slot];
    this.pendingEdgeUses += 4;
  }

  /**
   * The fraction along the edge from `point` at which the field is zero, by the Anderson-Björck variant of regula
   * falsi.
   */
  private findEdgeRoot(axis: number, startValue: number, endValue: number): number {
    const { point, volume } = this;
    const from = point[axis];
    const tolerance = 1e-4 * Math.min(Math.abs(startValue - endValue), this.grid.cellSize);
    let a = 0;
    let b = 1;
    let valueA = startValue;
    let valueB = endValue;
    for (let step = 0; step < MAX_ROOT_ITERATIONS && Math.abs(valueB) > tolerance; step++) {
      const fraction = b - (valueB * (b - a)) / (valueB - valueA);
      point[axis] = from + fraction * this.grid.cellSize;
      const value = volume.evaluate?.(point[0], point[1], point[2]) ?? 0;
      if (value < 0 === valueB < 0) valueA *= value / valueB < 1 ? 1 - value / valueB : 0.5;
      else {
        a = b;
        valueA = valueB;
      }
      b = fraction;
      valueB = value;
    }
    point[axis] = from;
    return b;
  }

  /** The slow path for a cell, which resolves its ambiguous faces and records each patch separately. */
  private addPatches(haloIndex: number, insideMask: number): void {
    const { positions, corners } = this;
    let joinedFaces = 0;
    for (let face = 0; face < 6; face++) {
      if (!((this.cases[32 * insideMask] >> face) & 1)) continue;
      const [a, b, c, d] = FACE_CORNERS[face].map((corner) => this.getSample(haloIndex + CORNER_OFFSETS[corner]));
      if (a < 0 ? a * c > b * d : b * d > a * c) joinedFaces |= 1 << face;
    }
    for (const { loop, triangles } of getCubePatches(insideMask, joinedFaces)) {
      const centerVertex = this.vertexCount;
      if (triangles[2] === CENTER_VERTEX) {
        positions.fill(0, 3 * centerVertex, 3 * ++this.vertexCount);
        for (const edge of loop) {
          for (let axis = 0; axis < 3; axis++)
            positions[3 * centerVertex + axis] +=
              positions[3 * this.getEdgeVertex(haloIndex, edge) + axis] / loop.length || 0;
        }
      }
      for (const edge of triangles) {
        const vertex = edge === CENTER_VERTEX ? centerVertex : this.getEdgeVertex(haloIndex, edge);
        corners[this.cornerCount++] = vertex;
        this.vertexIndexBits |= vertex;
      }
      this.pendingEdgeUses -= loop.length;
      this.patchStarts?.push(this.cornerCount);
    }
  }
}
