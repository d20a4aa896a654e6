import { checkCount, checkPositive } from '../../base/checks.ts';
import { checkLimit, LIMITS } from '../../base/limits.ts';
import { memoizeLast } from '../../base/memo.ts';
import { checkKeys } from '../../base/suggest.ts';
import {
  type Bounds,
  computePointBounds,
  getCenter,
  getMaxExtent,
  isEmptyBounds,
  unionBounds,
} from '../../math/aabb.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { createEmptyMesh, type Mesh } from '../mesh/mesh.ts';
import { MarchingCubes } from '../voxel/marching-cubes.ts';
import { boundsOfField, computeLooseBounds, createEmptyFieldError } from './bounds.ts';
import { CompiledField } from './compile.ts';
import { type Field, getFieldNode } from './field.ts';
import { box } from './primitives.ts';
import { createEnclosingGrid, SampledVolume } from './sampled-volume.ts';

/** Options of `polygonize` and `isosurface`. */
export interface MeshingOptions {
  /** Cells along the longest side. Default: 64. */
  readonly resolution?: number;
  /** Overrides `resolution`. */
  readonly cellSize?: number;
  /** The AABB to mesh. The solid is clipped to it and stays closed. Default: the computed bounds of the solid. */
  readonly bounds?: { readonly min: Vec3; readonly max: Vec3 };
  /** Keeps edges and corners sharp. */
  readonly sharp?: boolean;
}

export const MESHING_KEYS = ['resolution', 'cellSize', 'bounds', 'sharp'];

export function checkResolution(resolution: number): void {
  checkCount(resolution, 2, 'the resolution');
  checkLimit('gridCellsPerSide', resolution, 'the resolution is # cells', { hint: 'Lower the resolution.' });
}

/** Intersects `field` with `region`, unless it is static and already lies within it. */
function clipField(field: Field, region: Bounds, times: readonly number[]): Field {
  const { min, max } = getFieldNode(field).computeBounds(times[0], 0);
  const isContained = [0, 1, 2].every((axis) => min[axis] >= region.min[axis] && max[axis] <= region.max[axis]);
  if (isContained && times.length === 1) return field;
  return field.intersect(box(vec3.subtract(region.max, region.min)).translate(getCenter(region)));
}

/**
 * Creates a function from time to mesh, with one cell size that suits all `times`. Throws if the field is empty at all
 * of them.
 */
export function createMesher(
  inputField: Field,
  times: readonly number[],
  options: MeshingOptions,
): (t: number) => Mesh {
  const { resolution = 64, sharp = false } = options;
  checkResolution(resolution);
  if (options.cellSize !== undefined) checkPositive(options.cellSize, 'the cell size');
  const region = options.bounds && computePointBounds([...options.bounds.min, ...options.bounds.max]);
  const field = region ? clipField(inputField, region, times) : inputField;
  const compiled = new CompiledField(field);
  const computeExtent = (): Bounds => region ?? unionBounds(times.map((t) => boundsOfField(field, t, compiled)));
  const { cellSize = getMaxExtent(computeExtent()) / resolution } = options;
  const marchingCubes = new MarchingCubes();
  const volume = new SampledVolume(compiled, sharp || compiled.mixesScales);
  const getMesh = memoizeLast((t): Mesh => {
    let bounds = computeLooseBounds(field, t);
    // Loose bounds cost little, unless they exceed the grid limit or a function must be sampled densely within them.
    if (compiled.mixesScales || getMaxExtent(bounds) > LIMITS.gridCellsPerSide * cellSize)
      bounds = boundsOfField(field, t, compiled);
    if (isEmptyBounds(bounds) || cellSize === 0) return createEmptyMesh();
    const grid = createEnclosingGrid(bounds, cellSize);
    compiled.seek(t);
    return marchingCubes.march(grid, volume.setGrid(grid), { sharp });
  });
  if (times.every((t) => getMesh(t).positions.length === 0)) throw createEmptyFieldError(field, times[0], cellSize);
  return getMesh;
}

/**
 * Extracts the surface of a field at one time with marching cubes, as a closed, manifold mesh with normals, and with
 * colours if the field has any.
 */
export function polygonize(field: Field, options: MeshingOptions & { readonly time?: number } = {}): Mesh {
  checkKeys(options, new Set([...MESHING_KEYS, 'time']), 'polygonize');
  const { time = 0 } = options;
  return createMesher(field, [time], options)(time);
}

/** The reduced resolution of a draft build, such as a preview during a drag. */
export function getDraftResolution(resolution: number, maxResolution = 40): number {
  return Math.min(resolution, Math.max(16, Math.min(maxResolution, Math.round(resolution / 2))));
}
