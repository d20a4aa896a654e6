import { DisjointSets } from '../../math/disjoint-sets.ts';
import type { Vec3 } from '../../math/vec3.ts';
import { type Brick, EMPTY, forEachCell, HIDDEN, type Volume } from './brick.ts';

export const NO_OWNER = -1;

/** Per cell of a grid of `size`, the index of the brick that fills it, or `NO_OWNER`. */
function computeCellOwners(bricks: readonly Brick[], size: Vec3): Int32Array {
  const owners = new Int32Array(size[0] * size[1] * size[2]).fill(NO_OWNER);
  bricks.forEach((brick, index) => {
    forEachCell(brick, size, (cell) => {
      owners[cell] = index;
    });
  });
  return owners;
}

/** The connected components of the graph in which vertically adjacent bricks are joined by studs. */
export function findConnectedComponents(owners: Int32Array, size: Vec3, brickCount: number): DisjointSets {
  const components = new DisjointSets(brickCount);
  const layerStride = size[0] * size[2];
  for (let cell = layerStride; cell < owners.length; cell++) {
    const upper = owners[cell];
    const lower = owners[cell - layerStride];
    const isSamePair = cell > layerStride && upper === owners[cell - 1] && lower === owners[cell - 1 - layerStride];
    if (upper !== NO_OWNER && lower !== NO_OWNER && !isSamePair) components.union(upper, lower);
  }
  return components;
}

/** The number of connected components of a model beyond the first. */
export function countLoosePieces(bricks: readonly Brick[], size: Vec3): number {
  return Math.max(0, findConnectedComponents(computeCellOwners(bricks, size), size, bricks.length).label().count - 1);
}

/** A partial tiling of a volume with bricks. */
export class Tiling {
  readonly volume: Volume;
  /** Includes bricks that have been removed: see `isPlaced`. */
  readonly bricks: Brick[] = [];
  readonly owners: Int32Array;

  constructor(volume: Volume) {
    this.volume = volume;
    this.owners = new Int32Array(volume.kinds.length).fill(NO_OWNER);
  }

  /**
   * Returns the brick for a footprint if its cells are free and its visible cells have one colour. Hidden and visible
   * cells may share a brick only with `canMixKinds`.
   */
  tryFitBrick(x: number, y: number, z: number, width: number, depth: number, canMixKinds: boolean): Brick | undefined {
    const { owners } = this;
    const { size, kinds, colors } = this.volume;
    if (x < 0 || z < 0 || x + width > size[0] || z + depth > size[2]) return undefined;
    const firstCell = x + size[0] * (z + size[2] * y);
    let color = -1;
    for (let row = firstCell + size[0] * (depth - 1); row >= firstCell; row -= size[0]) {
      for (let cell = row + width - 1; cell >= row; cell--) {
        const kind = kinds[cell];
        if (kind === EMPTY || owners[cell] !== NO_OWNER || (!canMixKinds && kind !== kinds[firstCell]))
          return undefined;
        if (kind === HIDDEN) continue;
        if (color >= 0 && color !== colors[cell]) return undefined;
        color = colors[cell];
      }
    }
    return { x, y, z, width, depth, color: color < 0 ? colors[firstCell] : color, hidden: color < 0 };
  }

  /** Assigns a brick's cells to a brick index, or to `NO_OWNER`. */
  setOwner({ x, y, z, width, depth }: Brick, owner: number): void {
    const { size } = this.volume;
    for (let row = 0, firstCell = x + size[0] * (z + size[2] * y); row < depth; row++, firstCell += size[0])
      for (let cell = firstCell; cell < firstCell + width; cell++) this.owners[cell] = owner;
  }

  addBrick(brick: Brick): void {
    this.setOwner(brick, this.bricks.push(brick) - 1);
  }

  /** Whether the brick at `index` is still part of the tiling. */
  isPlaced(index: number): boolean {
    const { x, y, z } = this.bricks[index];
    const { size } = this.volume;
    return this.owners[x + size[0] * (z + size[2] * y)] === index;
  }
}
