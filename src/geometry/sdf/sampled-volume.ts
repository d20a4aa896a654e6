import { InputError } from '../../base/errors.ts';
import { formatCount, LIMITS } from '../../base/limits.ts';
import type { Bounds } from '../../math/aabb.ts';
import * as vec3 from '../../math/vec3.ts';
import type { SampleGrid, Volume } from '../voxel/volume.ts';
import type { Sampler } from './compile.ts';

/** The maximum number of vertices in a block. */
const MAX_BLOCK_VERTICES = 320;

/** The finite difference step, in cells. */
const GRADIENT_STEP = 1e-3;

/** An animated surface may exceed the bounds that determined its cell size by this factor. */
const MAX_GRID_GROWTH = 2;

/** A grid that encloses an AABB with `margin` extra cells. Its samples lie at integer multiples of `cellSize`. */
export function createEnclosingGrid({ min, max }: Bounds, cellSize: number, margin = 1): SampleGrid {
  const firstIndices = min.map((lower) => Math.floor(lower / cellSize) - margin);
  const cells = max.map((upper, axis) => Math.ceil(upper / cellSize) + margin - firstIndices[axis]);
  const maxCells = MAX_GRID_GROWTH * LIMITS.gridCellsPerSide;
  if (!(Math.max(...cells) <= maxCells))
    throw new InputError(
      `the surface spans ${formatCount(Math.max(...cells))} cells, and the limit is ${formatCount(maxCells)}`,
      {
        hint: 'Lower the resolution, or use larger cells.',
      },
    );
  return {
    origin: vec3.fromArray(
      firstIndices.map((index) => index * cellSize),
      0,
    ),
    cellSize,
    cells: vec3.fromArray(cells, 0),
  };
}

/** Adapts a field sampler to the `Volume` interface of marching cubes. */
export class SampledVolume implements Volume {
  readonly hasColors: boolean;
  readonly evaluate?: Volume['evaluate'];
  /** A cube is skipped only if it has one sign when padded by this many cells. */
  margin = 1;
  private readonly sampler: Sampler;
  private readonly points = new Float64Array(3 * MAX_BLOCK_VERTICES);
  private readonly probes = new Float64Array(12 * MAX_BLOCK_VERTICES);
  private readonly results = new Float64Array(4 * MAX_BLOCK_VERTICES);
  private readonly sphere = new Float64Array(4);
  /** The grid's origin and its cell size. */
  private readonly gridTransform = new Float64Array(4);
  private depth = 0;

  /** `useRootFinding` puts vertices exactly on the surface instead of interpolating them. */
  constructor(sampler: Sampler, useRootFinding = false) {
    this.sampler = sampler;
    this.hasColors = sampler.paint !== undefined;
    if (!useRootFinding) return;
    this.evaluate = (x, y, z) => {
      const { sphere, results } = this;
      sphere[0] = x;
      sphere[1] = y;
      sphere[2] = z;
      sampler.sample(sphere, results, 1, this.depth);
      return results[0];
    };
  }

  setGrid({ origin, cellSize }: SampleGrid): this {
    this.gridTransform.set([...origin, cellSize]);
    return this;
  }

  classifyCube(depth: number, i: number, j: number, k: number, size: number): number {
    const { sphere, gridTransform, sampler } = this;
    const half = (size - 1) / 2;
    sphere[0] = gridTransform[0] + gridTransform[3] * (i + half);
    sphere[1] = gridTransform[1] + gridTransform[3] * (j + half);
    sphere[2] = gridTransform[2] + gridTransform[3] * (k + half);
    sphere[3] = gridTransform[3] * (half + this.margin) * 1.7325;
    sampler.narrow(sphere, depth);
    this.depth = depth + 1;
    return sampler.range[0] > 0 ? 1 : sampler.range[1] < 0 ? -1 : 0;
  }

  sampleBlock(values: Float32Array, offset: number, i: number, j: number, k: number): void {
    const { points, results, gridTransform, sampler } = this;
    for (let s = 0; s < (sampler.block ? 1 : 64); s++) {
      points[3 * s] = gridTransform[0] + gridTransform[3] * (i + (s & 3));
      points[3 * s + 1] = gridTransform[1] + gridTransform[3] * (j + ((s >> 2) & 3));
      points[3 * s + 2] = gridTransform[2] + gridTransform[3] * (k + (s >> 4));
    }
    if (sampler.block) {
      points[3] = gridTransform[3];
      sampler.block(points, results, 64, this.depth);
    } else sampler.sample(points, results, 64, this.depth);
    for (let s = 0; s < 64; s++) values[offset + s] = results[s];
  }

  shadeVertices(positions: Float32Array, normals: Float32Array, colors: Float32Array, from: number, to: number): void {
    const { points, results, sampler, depth } = this;
    const count = to - from;
    for (let n = 0; n < 3 * count; n++) points[n] = positions[3 * from + n];
    if (sampler.gradients) sampler.gradients(points, results, count, depth);
    else this.computeForwardDifferences(count);
    for (let n = 0, offset = 3 * from; n < 3 * count; n += 3, offset += 3) {
      const lengthSquared = results[n] * results[n] + results[n + 1] * results[n + 1] + results[n + 2] * results[n + 2];
      const scale = lengthSquared > 0 ? 1 / Math.sqrt(lengthSquared) : 0;
      normals[offset] = results[n] * scale;
      normals[offset + 1] = lengthSquared > 0 ? results[n + 1] * scale : 1;
      normals[offset + 2] = results[n + 2] * scale;
    }
    if (!sampler.paint) return;
    sampler.paint(points, results, count, depth);
    for (let n = 0; n < 3 * count; n++) colors[3 * from + n] = results[n];
  }

  /** Writes to `results` the forward difference along each axis at each of `points`. */
  private computeForwardDifferences(count: number): void {
    const { points, probes, results } = this;
    const step = GRADIENT_STEP * this.gridTransform[3];
    for (let n = 0; n < count; n++) {
      for (let axis = 0; axis < 3; axis++) {
        const offset = 12 * n + axis;
        probes[offset] = probes[offset + 3] = probes[offset + 6] = probes[offset + 9] = points[3 * n + axis];
        probes[offset + 3 + 3 * axis] += step;
      }
    }
    this.sampler.sample(probes, results, 4 * count, this.depth);
    for (let n = 0; n < count; n++) {
      const centerValue = results[4 * n];
      for (let axis = 0; axis < 3; axis++) results[3 * n + axis] = results[4 * n + 1 + axis] - centerValue;
    }
  }
}
