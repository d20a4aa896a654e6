import { InputError } from '../../base/errors.ts';
import type { Mesh } from '../../geometry/mesh/mesh.ts';
import { triangulated } from '../../geometry/mesh/triangulate.ts';
import { computeExposedFaces, type VoxelGrid } from '../../geometry/voxel/voxel-grid.ts';
import { voxelize } from '../../geometry/voxel/voxelize.ts';
import type { Color } from '../../math/color.ts';
import { EMPTY, HIDDEN, VISIBLE, type Volume } from './brick.ts';
import { type Palette, quantizeColors } from './palette.ts';
import { computeSurfaceColors, createSurfaceSampler } from './surface-colors.ts';

/** Options of `colorVoxels`. */
export interface VolumeOptions {
  /** The colour of surfaces that have none. Default: white. */
  readonly color?: Color;
  readonly palette?: Palette;
}

/** Voxelises a mesh, colours the cells, and classifies them as surface or interior. */
export async function colorVoxels(
  mesh: Mesh,
  grid: VoxelGrid,
  { color = 'white', palette = 'kept' }: VolumeOptions = {},
): Promise<Volume> {
  const triangles = triangulated(mesh);
  const sampler = await createSurfaceSampler(triangles, color);
  const voxels = voxelize(triangles, grid, { isClear: sampler.isClear });
  if (sampler.isClear && !voxels.cells.includes(1))
    throw new InputError('the shape is fully transparent', { hint: 'Increase its opacity, or increase --layers.' });
  const openSides = computeExposedFaces(voxels);
  const colors = computeSurfaceColors(triangles, voxels, openSides, sampler);
  const kinds = voxels.cells;
  const counts = new Map<number, number>();
  for (let cell = 0; cell < kinds.length; cell++)
    if (openSides[cell]) counts.set(colors[cell], (counts.get(colors[cell]) ?? 0) + 1);
  const quantized = quantizeColors(counts, palette);
  const layerStride = grid.size[0] * grid.size[2];
  for (let cell = 0; cell < kinds.length; cell++) {
    if (!kinds[cell]) continue;
    kinds[cell] = openSides[cell] ? VISIBLE : HIDDEN;
    colors[cell] = openSides[cell] ? (quantized.get(colors[cell]) as number) : colors[cell - layerStride];
  }
  return { size: grid.size, kinds, colors };
}

export function countCells({ kinds }: Volume, kind: number): number {
  let count = 0;
  for (let cell = 0; cell < kinds.length; cell++) if (kinds[cell] === kind) count++;
  return count;
}

/** Per hidden cell, the distance in layers to the nearest visible cell in its column. Other cells have 0. */
function computeVerticalDepths({ size, kinds }: Volume): Uint8Array {
  const layerStride = size[0] * size[2];
  const depths = new Uint8Array(kinds.length);
  for (let cell = layerStride; cell < kinds.length; cell++)
    if (kinds[cell] === HIDDEN) depths[cell] = Math.min(255, depths[cell - layerStride] + 1);
  for (let cell = kinds.length - layerStride - 1; cell >= 0; cell--)
    if (depths[cell]) depths[cell] = Math.min(depths[cell], depths[cell + layerStride] + 1);
  return depths;
}

/** A hollow model keeps the cells within this many layers of its surface, which connect the steps of a slope. */
const LINING_DEPTH = 2;

export function countLiningCells(volume: Volume): number {
  return computeVerticalDepths(volume).reduce((count, depth) => count + Number(depth > 0 && depth <= LINING_DEPTH), 0);
}

/**
 * Returns the volume with only `hiddenCellCount` hidden cells. The deepest are removed, so the rest stay attached to
 * the surface.
 */
export function hollowVolume(volume: Volume, hiddenCellCount: number): Volume {
  const depths = computeVerticalDepths(volume);
  const counts = new Uint32Array(256);
  for (let cell = 0; cell < depths.length; cell++) counts[depths[cell]]++;
  let lastDepth = 1;
  let remainingCount = hiddenCellCount;
  while (lastDepth < 255 && remainingCount >= counts[lastDepth]) remainingCount -= counts[lastDepth++];
  const kinds = volume.kinds.slice();
  for (let cell = 0; cell < kinds.length; cell++)
    if (depths[cell] > lastDepth || (depths[cell] === lastDepth && remainingCount-- <= 0)) kinds[cell] = EMPTY;
  return { ...volume, kinds };
}
