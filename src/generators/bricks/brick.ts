import type { Vec3 } from '../../math/vec3.ts';

// All lengths in this directory are in stud pitches.

/** A real brick is 9.6 mm high with a stud pitch of 8 mm. */
export const BRICK_HEIGHT = 1.2;

/** The footprint of a brick in studs, with the shorter side first. */
export type BrickSize = readonly [short: number, long: number];

/** A brick in a voxel grid. */
export interface Brick {
  /** The x of its minimum cell. `y` is its layer. */
  readonly x: number;
  readonly y: number;
  readonly z: number;
  /** The cell count along x. */
  readonly width: number;
  /** The cell count along z. */
  readonly depth: number;
  /** sRGB as 0xRRGGBB. */
  readonly color: number;
  /** Whether it has no surface cell, so that any colour is allowed. */
  readonly hidden: boolean;
}

/** A coloured voxel grid, indexed like a `VoxelGrid`. */
export interface Volume {
  readonly size: Vec3;
  /** Per cell: 0 (empty), 1 (hidden) or 2 (visible). */
  readonly kinds: Uint8Array;
  /** sRGB as 0xRRGGBB. A hidden cell has the colour of a visible cell in its column. */
  readonly colors: Int32Array;
}

export const EMPTY = 0;
export const HIDDEN = 1;
export const VISIBLE = 2;

/** One brick's position in the source and in the target model. A spare brick has only one. */
export interface Move {
  readonly from?: Brick;
  readonly to?: Brick;
}

export function getMoveBrick(move: Move): Brick {
  return (move.to ?? move.from) as Brick;
}

export function getStudCount({ width, depth }: Brick): number {
  return width * depth;
}

export function countStuds(bricks: readonly Brick[]): number {
  return bricks.reduce((sum, brick) => sum + getStudCount(brick), 0);
}

export function getBrickSize({ width, depth }: Brick): BrickSize {
  return width < depth ? [width, depth] : [depth, width];
}

export function getBrickCenter({ x, y, z, width, depth }: Brick): Vec3 {
  return [x + width / 2, (y + 0.5) * BRICK_HEIGHT, z + depth / 2];
}

/** Copies a brick with a new footprint. Faster than an object spread, and keeps one hidden class for all bricks. */
export function createBrickWithFootprint(
  { y, color, hidden }: Pick<Brick, 'y' | 'color' | 'hidden'>,
  x: number,
  z: number,
  width: number,
  depth: number,
): Brick {
  return { x, y, z, width, depth, color, hidden };
}

/** Calls `visit` with the index of each cell of `brick` in a grid of `size`. */
export function forEachCell(brick: Brick, size: Vec3, visit: (cell: number) => void): void {
  for (let z = brick.z; z < brick.z + brick.depth; z++) {
    const rowStart = brick.x + size[0] * (z + size[2] * brick.y);
    for (let cell = rowStart; cell < rowStart + brick.width; cell++) visit(cell);
  }
}

export function formatHexColor(color: number): string {
  return `#${color.toString(16).padStart(6, '0')}`;
}
