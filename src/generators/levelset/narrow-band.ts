import { InputError } from '../../base/errors.ts';
import { formatCount, LIMITS } from '../../base/limits.ts';
import type { Sampler } from '../../geometry/sdf/compile.ts';
import { SampledVolume } from '../../geometry/sdf/sampled-volume.ts';
import { BLOCK_SIZE, type SampleGrid, visitBlocks } from '../../geometry/voxel/volume.ts';
import { growArray } from '../../math/arrays.ts';
import { clamp } from '../../math/scalar.ts';
import * as vec3 from '../../math/vec3.ts';

// The narrow band of the level set function φ, in cells. Layer 0 is the samples adjacent to the front, and each further
// layer is one step along an axis from the previous one. All other samples hold ±FAR_VALUE.

export const LAYER_COUNT = 5;
export const FAR_VALUE = LAYER_COUNT + 1.5;

/** These layers keep their values when the band is rebuilt. The outer layers are distances from them. */
export const INNER_LAYER_COUNT = 3;

/** The minimum distance from the front to the grid boundary, in cells: the band, the stencil radius and one step. */
export const GRID_MARGIN = LAYER_COUNT + 6;

/** How much the RMS of ln |∇φ| at the front may increase before φ is reinitialized to a signed distance. */
const MAX_DRIFT = 0.08;

const MAX_CELLS_PER_SIDE = LIMITS.gridCellsPerSide + 4 * GRID_MARGIN;

/** The state of a band, without its dense grid. */
export interface BandSnapshot {
  readonly grid: SampleGrid;
  readonly cells: Int32Array;
  readonly values: Float32Array;
  readonly layerEnds: Int32Array;
  readonly baselineDrift: number;
}

export class NarrowBand {
  /** A 2D grid has no cells along z. */
  grid!: SampleGrid;
  phi = new Float32Array(0);
  /** Index strides along y and z. On a 2D grid `strideZ` is 0, so that all differences along z vanish. */
  strideY = 0;
  strideZ = 0;
  /** The band's samples, layer by layer. Layer l ends at `layerEnds[l]`. */
  cells: Int32Array = new Int32Array(1024);
  readonly layerEnds = new Int32Array(LAYER_COUNT);
  private spareCells: Int32Array = new Int32Array(1024);
  /** Per sample, 1 + its layer while the band is rebuilt, and else 0. */
  private layerMarks = new Uint8Array(0);
  /** The drift that remained after the last reinitialization. Corners keep it above 0. */
  private baselineDrift = 0;

  get size(): number {
    return this.layerEnds[LAYER_COUNT - 1];
  }

  /** Initializes the band from the zero level set of a field. */
  initialize(grid: SampleGrid, field: Sampler): this {
    this.clear(grid);
    const { phi, strideY, strideZ } = this;
    const [nx, ny, nz] = grid.cells;
    const volume = new SampledVolume(field).setGrid(grid);
    const values = new Float32Array(BLOCK_SIZE ** 3);
    volume.margin = 2;
    let count = 0;
    visitBlocks(grid.cells, {
      classifyCube: (depth, i, j, k, size) => volume.classifyCube(depth, i, j, k, size),
      visitInterior(i, j, k, size) {
        const marginZ = nz ? GRID_MARGIN : 0;
        for (let z = Math.max(k, marginZ); z < k + size && z <= nz - marginZ; z++) {
          for (let y = Math.max(j, GRID_MARGIN); y < j + size && y <= ny - GRID_MARGIN; y++) {
            const row = y * strideY + z * strideZ;
            phi.fill(-FAR_VALUE, row + Math.max(i, GRID_MARGIN), row + Math.min(i + size, nx - GRID_MARGIN + 1));
          }
        }
      },
      visitBlock: (i, j, k) => {
        volume.sampleBlock(values, 0, i, j, k);
        if (count + values.length > this.cells.length) this.cells = growArray(this.cells, 0);
        for (let s = 0; s < values.length; s++) {
          const x = i + (s & 3);
          const y = j + ((s >> 2) & 3);
          const z = k + (s >> 4);
          const isWithin = x >= GRID_MARGIN && y >= GRID_MARGIN && x <= nx - GRID_MARGIN && y <= ny - GRID_MARGIN;
          if (!isWithin || (nz ? z < GRID_MARGIN || z > nz - GRID_MARGIN : z > 0)) continue;
          this.cells[count] = x + y * strideY + z * strideZ;
          phi[this.cells[count++]] = values[s] / grid.cellSize;
        }
      },
    });
    this.layerEnds.fill(count);
    this.rebuild(2);
    return this;
  }

  save(): BandSnapshot {
    const { grid, phi, baselineDrift } = this;
    const cells = this.cells.slice(0, this.size);
    const values = new Float32Array(cells.length);
    for (let n = 0; n < cells.length; n++) values[n] = phi[cells[n]];
    return { grid, cells, values, layerEnds: this.layerEnds.slice(), baselineDrift };
  }

  restore({ grid, cells, values, layerEnds, baselineDrift }: BandSnapshot): this {
    this.clear(grid);
    const { phi, layerMarks } = this;
    this.cells = growArray(cells, 1024);
    this.layerEnds.set(layerEnds);
    this.baselineDrift = baselineDrift;
    for (let n = 0; n < cells.length; n++) {
      phi[cells[n]] = values[n];
      layerMarks[cells[n]] = 1;
    }
    // Scanline fill: along x, every sample from an inside band sample up to the next band sample is inside.
    for (let n = 0; n < cells.length; n++)
      for (let index = cells[n] + 1; values[n] < 0 && layerMarks[index] === 0; index++) phi[index] = -FAR_VALUE;
    for (let n = 0; n < cells.length; n++) layerMarks[cells[n]] = 0;
    return this;
  }

  /** Flips the sign of a sample, to seed a new component or cavity. Call `rebuild` afterwards. */
  addSeed(index: number): void {
    if (this.size === this.cells.length) this.cells = growArray(this.cells, 0);
    this.cells[this.layerEnds[LAYER_COUNT - 1]++] = index;
    this.phi[index] = this.phi[index] < 0 ? 0.9 : -0.9;
  }

  /** φ at any grid coordinates, which may be outside the grid. */
  getValue(i: number, j: number, k: number): number {
    const { cells } = this.grid;
    const isOffGrid = i < 0 || j < 0 || k < 0 || i > cells[0] || j > cells[1] || k > cells[2];
    return isOffGrid ? FAR_VALUE : this.phi[i + j * this.strideY + k * this.strideZ];
  }

  /** Writes the grid coordinates of the sample at `index` to `out`. */
  getCoordinates(index: number, out: Float64Array): void {
    const z = this.strideZ ? (index / this.strideZ) | 0 : 0;
    const indexInSlice = index - z * this.strideZ;
    const y = (indexInSlice / this.strideY) | 0;
    out[0] = indexInSlice - y * this.strideY;
    out[1] = y;
    out[2] = z;
  }

  /**
   * Rebuilds the band around the front, and reinitializes φ if its gradient has drifted. The cost is linear in the band
   * size.
   */
  rebuild(keptLayers = INNER_LAYER_COUNT): void {
    this.findLayers();
    const drift = this.measureDrift();
    if (drift > this.baselineDrift + MAX_DRIFT || keptLayers === 0) {
      this.reinitialize();
      this.baselineDrift = this.measureDrift();
    } else {
      this.extendDistances(keptLayers, LAYER_COUNT, 2);
      this.baselineDrift = Math.min(this.baselineDrift, drift);
    }
    for (let n = 0; n < this.size; n++) this.layerMarks[this.cells[n]] = 0;
  }

  /** Moves to a larger grid on the same lattice if the front is near the boundary. */
  growGridIfNeeded(): void {
    const { origin, cellSize, cells: counts } = this.grid;
    const coordinates = new Float64Array(3);
    const lowerPadding = [0, 0, 0];
    const upperPadding = [0, 0, 0];
    for (let n = 0; n < this.layerEnds[0]; n++) {
      this.getCoordinates(this.cells[n], coordinates);
      for (let axis = 0; axis < (this.strideZ ? 3 : 2); axis++) {
        if (coordinates[axis] < GRID_MARGIN - 1) lowerPadding[axis] = GRID_MARGIN;
        if (coordinates[axis] > counts[axis] - GRID_MARGIN + 1) upperPadding[axis] = GRID_MARGIN;
      }
    }
    if (Math.max(...lowerPadding, ...upperPadding) === 0) return;
    const grid = {
      origin: vec3.fromArray(
        origin.map((lower, axis) => lower - cellSize * lowerPadding[axis]),
        0,
      ),
      cellSize,
      cells: vec3.fromArray(
        counts.map((count, axis) => count + lowerPadding[axis] + upperPadding[axis]),
        0,
      ),
    };
    const saved = this.save();
    const cells = saved.cells.map((index) => {
      this.getCoordinates(index, coordinates);
      return (
        coordinates[0] +
        lowerPadding[0] +
        (grid.cells[0] + 1) *
          (coordinates[1] + lowerPadding[1] + (grid.cells[1] + 1) * (coordinates[2] + lowerPadding[2]))
      );
    });
    this.restore({ ...saved, grid, cells });
  }

  private clear(grid: SampleGrid): void {
    const [nx, ny, nz] = grid.cells;
    if (Math.max(nx, ny, nz) > MAX_CELLS_PER_SIDE)
      throw new InputError(`the front covers more than ${formatCount(LIMITS.gridCellsPerSide)} cells per side`, {
        hint: 'Lower the resolution, the speed or the duration.',
      });
    const count = (nx + 1) * (ny + 1) * (nz + 1);
    if (this.phi.length !== count) {
      this.phi = new Float32Array(count);
      this.layerMarks = new Uint8Array(count);
    }
    this.phi.fill(FAR_VALUE);
    this.grid = grid;
    this.strideY = nx + 1;
    this.strideZ = nz ? (nx + 1) * (ny + 1) : 0;
    this.baselineDrift = 0;
  }

  private findLayers(): void {
    const { phi, layerMarks, cells: oldCells, size, layerEnds } = this;
    const neighborOffsets = Int32Array.of(-1, 1, -this.strideY, this.strideY, -this.strideZ, this.strideZ);
    let next = this.spareCells;
    let count = 0;
    for (let n = 0; n < size; n++) {
      const index = oldCells[n];
      const isInside = phi[index] < 0;
      if (count + 7 > next.length) next = growArray(next, 0);
      for (let s = 0; s < 6; s++) {
        const neighbor = index + neighborOffsets[s];
        if (phi[neighbor] < 0 === isInside) continue;
        if (!layerMarks[index]) next[count++] = index;
        if (!layerMarks[neighbor]) next[count++] = neighbor;
        layerMarks[index] = layerMarks[neighbor] = 1;
      }
    }
    layerEnds[0] = count;
    for (let layer = 1, n = 0; layer < LAYER_COUNT; layer++) {
      for (const end = count; n < end; n++) {
        if (count + 6 > next.length) next = growArray(next, 0);
        for (let s = 0; s < 6; s++) {
          const neighbor = next[n] + neighborOffsets[s];
          if (layerMarks[neighbor]) continue;
          layerMarks[neighbor] = layer + 1;
          next[count++] = neighbor;
        }
      }
      layerEnds[layer] = count;
    }
    for (let n = 0; n < size; n++)
      if (!layerMarks[oldCells[n]]) phi[oldCells[n]] = phi[oldCells[n]] < 0 ? -FAR_VALUE : FAR_VALUE;
    this.cells = next;
    this.spareCells = oldCells;
  }

  /**
   * |∇φ|² by central differences. Along an axis with a ridge or a kink, it uses the one-sided difference across the
   * front.
   */
  private computeGradientSquared(index: number): number {
    const { phi } = this;
    const value = phi[index];
    let sum = 0;
    for (let axis = 0; axis < 3; axis++) {
      const stride = axis === 0 ? 1 : axis === 1 ? this.strideY : this.strideZ;
      const backward = value - phi[index - stride];
      const forward = phi[index + stride] - value;
      let slope = (backward + forward) / 2;
      if (Math.abs(forward - backward) > 0.5) {
        const crossesBackward = phi[index - stride] < 0 !== value < 0;
        const crossesForward = phi[index + stride] < 0 !== value < 0;
        slope =
          Math.max(crossesBackward ? Math.abs(backward) : 0, crossesForward ? Math.abs(forward) : 0) ||
          Math.min(Math.abs(backward), Math.abs(forward));
      }
      sum += slope * slope;
    }
    return sum + 1e-12;
  }

  private measureDrift(): number {
    const count = this.layerEnds[0];
    let sum = 0;
    for (let n = 0; n < count; n++) {
      // This approximates ln |∇φ| near 1, and is bounded.
      const gradientSquared = this.computeGradientSquared(this.cells[n]);
      sum += ((gradientSquared - 1) / (gradientSquared + 1)) ** 2;
    }
    return Math.sqrt(sum / (count || 1));
  }

  /**
   * Divides the two inner layers by their gradient magnitude, which keeps the front in position and smooth. Layer 1 is
   * clamped near its distance from layer 0, since its gradient is unreliable beside a kink.
   */
  private reinitialize(): void {
    const { phi, cells, layerEnds } = this;
    const scaled = new Float32Array(layerEnds[1]);
    for (let n = 0; n < scaled.length; n++)
      scaled[n] = phi[cells[n]] / Math.sqrt(this.computeGradientSquared(cells[n]));
    for (let n = 0; n < layerEnds[0]; n++) phi[cells[n]] = clamp(scaled[n], -1, 1);
    for (let n = layerEnds[0]; n < this.size; n++) phi[cells[n]] = phi[cells[n]] < 0 ? -FAR_VALUE : FAR_VALUE;
    this.extendDistances(1, 2, 3);
    for (let n = layerEnds[0]; n < scaled.length; n++)
      phi[cells[n]] = clamp(scaled[n], phi[cells[n]] - 0.15, phi[cells[n]] + 0.15);
    this.extendDistances(2, LAYER_COUNT, 3);
  }

  /**
   * Solves the eikonal equation |∇φ| = 1 from layer `first` up to `end`, by upwind differences with `passCount` sweeps
   * per layer.
   */
  extendDistances(first: number, end: number, passCount: number): void {
    const { phi, cells, layerEnds, strideY, strideZ } = this;
    for (let layer = first; layer < end; layer++) {
      const from = layerEnds[layer - 1];
      const to = layerEnds[layer];
      for (let pass = 0; pass < passCount; pass++) {
        for (let n = from; n < to; n++) {
          const index = cells[pass & 1 ? from + to - 1 - n : n];
          const sign = phi[index] < 0 ? -1 : 1;
          const x = Math.min(sign * phi[index - 1], sign * phi[index + 1]);
          const y = Math.min(sign * phi[index - strideY], sign * phi[index + strideY]);
          const z = strideZ ? Math.min(sign * phi[index - strideZ], sign * phi[index + strideZ]) : 2 * FAR_VALUE;
          const min = Math.min(x, y, z);
          const max = Math.max(x, y, z);
          const median = x + y + z - min - max;
          let distance = min + 1;
          if (distance > median) distance = (min + median + Math.sqrt(2 - (median - min) ** 2)) / 2;
          if (distance > max) {
            const sum = x + y + z;
            distance = (sum + Math.sqrt(Math.max(0, sum * sum - 3 * (x * x + y * y + z * z - 1)))) / 3;
          }
          phi[index] = sign * Math.min(distance, FAR_VALUE);
        }
      }
    }
  }
}
