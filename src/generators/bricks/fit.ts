import { InputError } from '../../base/errors.ts';
import { formatCount, LIMITS } from '../../base/limits.ts';
import { checkMesh } from '../../geometry/mesh/create-mesh.ts';
import { boundsOf } from '../../geometry/mesh/measure.ts';
import type { Mesh } from '../../geometry/mesh/mesh.ts';
import type { VoxelGrid } from '../../geometry/voxel/voxel-grid.ts';
import { type Bounds, getCenter, getDiagonal, isEmptyBounds } from '../../math/aabb.ts';
import type { Color } from '../../math/color.ts';
import { hashPair } from '../../math/random.ts';
import { roundToSignificant } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import {
  BRICK_HEIGHT,
  type Brick,
  type BrickSize,
  EMPTY,
  forEachCell,
  HIDDEN,
  type Move,
  VISIBLE,
  type Volume,
} from './brick.ts';
import { matchBricks } from './match.ts';
import { type PackOptions, packBricks } from './pack.ts';
import type { Palette } from './palette.ts';
import { parseSizes } from './sizes.ts';
import { countLoosePieces } from './tiling.ts';
import { colorVoxels, countCells, countLiningCells, hollowVolume } from './volume.ts';

/** Options of `fitBricks`. */
export interface FitOptions {
  /** The height of the taller shape, in bricks. */
  readonly layers: number;
  readonly sizes?: readonly BrickSize[];
  readonly palette?: Palette;
  /** Per shape, the colour of surfaces that have none. */
  readonly colors?: readonly Color[];
  readonly hollow?: boolean;
  /** The strategy when one shape's interior cannot hold the other's surface: spare bricks, or more layers. */
  readonly fit?: 'spare' | 'scale';
  /** Whether the shapes keep their relative size. `auto` keeps it unless the ratio exceeds 2. */
  readonly proportions?: 'auto' | 'kept' | 'equal';
  readonly seed?: number;
  notice?(message: string): void;
}

/** The result of `fitBricks`. */
export interface Fitted {
  /** With one shape, each move has only `to`. */
  readonly moves: readonly Move[];
  /** Per shape, the voxel grid of its bricks' coordinates. */
  readonly grids: readonly VoxelGrid[];
}

export const MAX_CELLS = 16_000_000;

/** This many loose pieces are caused by the shape rather than the seed, so packing is not retried. */
const MAX_LOOSE_PIECES_FOR_RETRY = 50;
const MAX_ATTEMPTS = 12;
const RETRY_CELL_BUDGET = 200_000;

/** The limit of `fit: 'scale'`, because a thin sheet has no interior at any resolution. */
const MAX_LAYER_SCALE = 6;

function computeValidatedBounds(mesh: Mesh, item: string): Bounds {
  const bounds = boundsOf(checkMesh(mesh, { item }));
  if (isEmptyBounds(bounds))
    throw new InputError('the shape is empty', { at: { item }, hint: 'Pass a model that has faces.' });
  if (getDiagonal(bounds) === 0)
    throw new InputError('the shape has zero size', {
      at: { item },
      hint: 'Pass a model whose vertices are not all coincident.',
    });
  return bounds;
}

/** Returns the scale factor of each shape. */
function computeShapeScales(bounds: readonly Bounds[], { proportions = 'auto', notice }: FitOptions): number[] {
  const ratio = getDiagonal(bounds[0]) / getDiagonal(bounds[bounds.length - 1]);
  if (proportions === 'kept' || (proportions === 'auto' && Math.max(ratio, 1 / ratio) <= 2.001)) return [1, 1];
  if (proportions === 'auto') {
    const factor = roundToSignificant(Math.max(ratio, 1 / ratio), 3);
    notice?.(
      `One shape is ${factor} times the size of the other, so they were scaled to equal size. Pass --proportions kept to prevent this.`,
    );
  }
  return [1, ratio];
}

/**
 * Creates one grid per shape, starting at its minimum y. If all shapes are flat, `layers` divides the largest extent
 * instead of the height.
 */
function createGrids(bounds: readonly Bounds[], scales: readonly number[], layers: number): VoxelGrid[] {
  const extents = bounds.map(({ min, max }) => vec3.subtract(max, min));
  const maxHeight = Math.max(...extents.map((extent, i) => extent[1] * scales[i]));
  const maxExtent = Math.max(...extents.map((extent, i) => Math.max(...extent) * scales[i]));
  const pitch = (maxHeight > 1e-5 * maxExtent ? maxHeight : maxExtent) / layers / BRICK_HEIGHT;
  return bounds.map((box, i) => {
    const cellWidth = pitch / scales[i];
    const cellSize: Vec3 = [cellWidth, BRICK_HEIGHT * cellWidth, cellWidth];
    const [nx, ny, nz] = extents[i].map((extent, axis) => Math.max(1, Math.round(extent / cellSize[axis])));
    const [x, , z] = getCenter(box);
    return { size: [nx, ny, nz], origin: [x - (nx * cellWidth) / 2, box.min[1], z - (nz * cellWidth) / 2], cellSize };
  });
}

/** The factor by which a grid's resolution exceeds the limits. At most 1 for a valid grid. */
function computeLimitRatio({ size }: VoxelGrid): number {
  return Math.max(Math.max(...size) / LIMITS.gridCellsPerSide, Math.cbrt((size[0] * size[1] * size[2]) / MAX_CELLS));
}

function checkGrids(grids: readonly VoxelGrid[], layers: number): void {
  const largestGrid = grids.reduce((a, b) => (computeLimitRatio(b) > computeLimitRatio(a) ? b : a));
  if (computeLimitRatio(largestGrid) <= 1) return;
  const maxLayers = Math.floor((0.99 * layers) / computeLimitRatio(largestGrid));
  const limit = `${LIMITS.gridCellsPerSide} per side and ${formatCount(MAX_CELLS)} in total`;
  throw new InputError(`${layers} layers need ${largestGrid.size.join(' x ')} cells, and the limit is ${limit}`, {
    at: { item: 'parameter layers' },
    hint: maxLayers >= 1 ? `Pass ${maxLayers} or fewer.` : 'The shape is very flat. If its up axis is z, pass --up z.',
  });
}

/** Per shape, its hidden cell count minus the other shape's visible cell count. */
function computeSpareCapacities(volumes: readonly Volume[]): number[] {
  return volumes.map((volume, i) => countCells(volume, HIDDEN) - countCells(volumes[1 - i], VISIBLE));
}

/**
 * Returns the spare bricks of one shape. If the shape is disconnected, tries repacking them together with the rest of
 * its lining.
 */
function packSpareBricks(moves: readonly Move[], end: 'from' | 'to', volume: Volume, options: PackOptions): Brick[] {
  const matched = moves.flatMap((move) => (move.from && move.to && move[end]) || []);
  const spare = moves.flatMap((move) => (!(move.from && move.to) && move[end]) || []);
  const looseCount = spare.length > 0 ? countLoosePieces(matched.concat(spare), volume.size) : 0;
  if (looseCount === 0) return spare;
  const { kinds } = hollowVolume(volume, countLiningCells(volume));
  for (const brick of matched) forEachCell(brick, volume.size, (cell) => kinds.fill(EMPTY, cell, cell + 1));
  const repacked = packBricks({ ...volume, kinds }, options);
  return countLoosePieces(matched.concat(repacked), volume.size) < looseCount ? repacked : spare;
}

function computeMoves(volumes: readonly Volume[], { sizes = parseSizes(), seed, hollow }: FitOptions): Move[] {
  if (volumes.length === 1) {
    const volume = hollow ? hollowVolume(volumes[0], countLiningCells(volumes[0])) : volumes[0];
    return packBricks(volume, { sizes, seed }).map((to) => ({ from: undefined, to }));
  }
  // Filler bricks are hidden in both shapes. They fill the smaller interior or, for hollow models, only the lining of
  // both.
  const otherSurfaceCounts = volumes.map((_, i) => countCells(volumes[1 - i], VISIBLE));
  const liningCount = hollow
    ? Math.max(...volumes.map((volume, i) => countLiningCells(volume) - otherSurfaceCounts[i]))
    : Infinity;
  const fillerCount = Math.max(0, Math.min(liningCount, ...computeSpareCapacities(volumes)));
  const [from, to] = volumes.map((volume, i) =>
    packBricks(hollowVolume(volume, otherSurfaceCounts[i] + fillerCount), { sizes, seed, shell: true }),
  );
  const moves = matchBricks(from, to, sizes);
  return [
    moves.filter((move) => move.from && move.to),
    packSpareBricks(moves, 'from', volumes[0], { sizes, seed }).map((brick) => ({ from: brick, to: undefined })),
    packSpareBricks(moves, 'to', volumes[1], { sizes, seed }).map((brick) => ({ from: undefined, to: brick })),
  ].flat();
}

/** The number of connected components beyond the first, summed over both models. */
export function countTotalLoosePieces(moves: readonly Move[], sourceSize: Vec3, targetSize: Vec3): number {
  const source = moves.flatMap(({ from }) => from ?? []);
  const target = moves.flatMap(({ to }) => to ?? []);
  return countLoosePieces(source, sourceSize) + countLoosePieces(target, targetSize);
}

/**
 * Splitting bricks during matching can disconnect a piece, so small models are packed with several seeds and the best
 * result is kept.
 */
function computeBestConnectedMoves(volumes: readonly Volume[], options: FitOptions): Move[] {
  const { seed = 1 } = options;
  const attemptCount = Math.min(
    MAX_ATTEMPTS,
    Math.floor(RETRY_CELL_BUDGET / Math.max(...volumes.map(({ kinds }) => kinds.length))),
  );
  const countLoose = (moves: Move[]): number =>
    countTotalLoosePieces(moves, volumes[0].size, volumes[volumes.length - 1].size);
  let bestMoves = computeMoves(volumes, options);
  for (
    let i = 1, minLooseCount = attemptCount > 1 ? countLoose(bestMoves) : 0;
    i < attemptCount && minLooseCount > 0 && minLooseCount < MAX_LOOSE_PIECES_FOR_RETRY;
    i++
  ) {
    const moves = computeMoves(volumes, { ...options, seed: hashPair(seed, i) });
    const looseCount = countLoose(moves);
    if (looseCount < minLooseCount) {
      bestMoves = moves;
      minLooseCount = looseCount;
    }
  }
  return bestMoves;
}

/** Voxelises and packs one shape into bricks, or two shapes into the same set of bricks. */
export async function fitBricks(shapes: readonly Mesh[], options: FitOptions): Promise<Fitted> {
  const { colors = [], palette, fit } = options;
  const bounds = shapes.map((shape, i) => computeValidatedBounds(shape, `parameter ${i === 0 ? 'from' : 'to'}`));
  const scales = computeShapeScales(bounds, options);
  const isSpareForbidden = fit === 'scale' && shapes.length > 1;
  for (let layers = options.layers; ; layers = Math.ceil(1.08 * layers)) {
    const grids = createGrids(bounds, scales, layers);
    if (layers === options.layers) checkGrids(grids, layers);
    else if (layers > MAX_LAYER_SCALE * Math.max(20, options.layers) || Math.max(...grids.map(computeLimitRatio)) > 1) {
      throw new InputError(
        `even at ${layers} layers, the interior of one shape is too small to hold the surface of the other`,
        {
          at: { item: 'parameter fit' },
          hint: 'Use --fit spare for thin shapes.',
        },
      );
    }
    const volumes = await Promise.all(
      shapes.map((shape, i) => colorVoxels(shape, grids[i], { color: colors[i], palette })),
    );
    if (isSpareForbidden && Math.min(...computeSpareCapacities(volumes)) < 0) continue;
    const moves = computeBestConnectedMoves(volumes, options);
    if (!isSpareForbidden || moves.every(({ from, to }) => from && to)) return { moves, grids };
  }
}
