import { randomAt } from '../../../math/random.ts';
import type { Vec3 } from '../../../math/vec3.ts';
import * as vec3 from '../../../math/vec3.ts';
import { BRICK_HEIGHT, type Brick, getBrickCenter, getBrickSize, getMoveBrick, type Move } from '../brick.ts';
import type { Fitted } from '../fit.ts';

/** The position and size of a model. */
export interface ModelPlacement {
  /** The cell counts of its grid along x, y and z. */
  readonly size: Vec3;
  /** The minimum corner of its grid. */
  readonly origin: Vec3;
  /** The centre of its base. */
  readonly baseCenter: Vec3;
  readonly height: number;
}

/** A brick as a rigid body in flight. Its local x axis is its long side. */
export interface MovingBrick extends Move {
  /** Its centre in each model. For a spare brick both are equal. */
  readonly start: Vec3;
  readonly end: Vec3;
  readonly halfLong: number;
  readonly halfShort: number;
  /** The initial yaw, in degrees. */
  readonly yaw: number;
  /** The total rotation in flight, in degrees: about the vertical axis, and about the long side. */
  readonly yawDelta: number;
  readonly rollDelta: number;
}

export interface MotionLayout {
  readonly movingBricks: readonly MovingBrick[];
  readonly source: ModelPlacement;
  readonly target: ModelPlacement;
  /** Whether both models are at the same position. */
  readonly isColocated: boolean;
  /** The characteristic size of the models, which scales the trajectories. */
  readonly modelScale: number;
  /** The maximum horizontal half extent of the models. */
  readonly radius: number;
  readonly maxHeight: number;
  readonly seed: number;
}

/**
 * A brick's state is its centre xyz, its rotation progress in [0, 1], and its scale, which varies only for a spare
 * brick.
 */
export const STATE_STRIDE = 5;
export const STATE_ROTATION = 3;
export const STATE_SCALE = 4;

/** Writes the state of brick `index` at `progress` in [0, 1] of the whole motion. */
export type Motion = (state: Float64Array, index: number, progress: number) => void;

/** Writes the state of a brick before its departure or after its arrival. */
export function writeRestState(state: Float64Array, movingBrick: MovingBrick, hasLanded: boolean): void {
  const center = hasLanded ? movingBrick.end : movingBrick.start;
  state[0] = center[0];
  state[1] = center[1];
  state[2] = center[2];
  state[STATE_ROTATION] = hasLanded ? 1 : 0;
  state[STATE_SCALE] = (hasLanded ? movingBrick.to : movingBrick.from) ? 1 : 0;
}

/** Writes the half extents of a brick's AABB at `rotationProgress`. */
export function writeHalfExtents(
  out: Float64Array,
  offset: number,
  movingBrick: MovingBrick,
  rotationProgress: number,
): void {
  const yaw = ((movingBrick.yaw + rotationProgress * movingBrick.yawDelta) * Math.PI) / 180;
  const roll = (rotationProgress * movingBrick.rollDelta * Math.PI) / 180;
  const sinYaw = Math.abs(Math.sin(yaw));
  const cosYaw = Math.abs(Math.cos(yaw));
  const sinRoll = Math.abs(Math.sin(roll));
  const cosRoll = Math.abs(Math.cos(roll));
  const rolledHalfWidth = movingBrick.halfShort * cosRoll + (BRICK_HEIGHT / 2) * sinRoll;
  out[offset] = movingBrick.halfLong * cosYaw + rolledHalfWidth * sinYaw;
  out[offset + 1] = movingBrick.halfShort * sinRoll + (BRICK_HEIGHT / 2) * cosRoll;
  out[offset + 2] = movingBrick.halfLong * sinYaw + rolledHalfWidth * cosYaw;
}

function getYawDegrees({ width, depth }: Brick): number {
  return depth > width ? 90 : 0;
}

function createPlacement(x: number, size: Vec3): ModelPlacement {
  return { size, origin: [x - size[0] / 2, 0, -size[2] / 2], baseCenter: [x, 0, 0], height: size[1] * BRICK_HEIGHT };
}

/** Positions the models on the floor, side by side along x or both at the origin. */
export function createMotionLayout({ moves, grids }: Fitted, shouldColocate: boolean, seed: number): MotionLayout {
  const from = grids[0].size;
  const to = grids[grids.length - 1].size;
  const isColocated = shouldColocate || grids.length === 1;
  const maxHeight = BRICK_HEIGHT * Math.max(from[1], to[1]);
  const modelScale = Math.max(12, maxHeight, Math.sqrt(from[0] * from[2]), Math.sqrt(to[0] * to[2]));
  const spacing = 0.8 * modelScale;
  const source = createPlacement(isColocated ? 0 : -(to[0] + spacing) / 2, from);
  const target = createPlacement(isColocated ? 0 : (from[0] + spacing) / 2, to);
  const movingBricks = moves.map((move, index): MovingBrick => {
    const startBrick = move.from ?? getMoveBrick(move);
    const endBrick = getMoveBrick(move);
    const [short, long] = getBrickSize(endBrick);
    const needsQuarterTurn = getYawDegrees(startBrick) !== getYawDegrees(endBrick);
    const getRandomSign = (key: number): number => (randomAt(seed, index, key) < 0.5 ? -1 : 1);
    return {
      from: move.from,
      to: move.to,
      start: vec3.add(getBrickCenter(startBrick), (move.from ? source : target).origin),
      end: vec3.add(getBrickCenter(endBrick), (move.to ? target : source).origin),
      halfLong: long / 2,
      halfShort: short / 2,
      yaw: getYawDegrees(startBrick),
      yawDelta: getRandomSign(-1) * (needsQuarterTurn ? 90 : long <= 2 ? 180 : 0),
      rollDelta: getRandomSign(-2) * 360,
    };
  });
  const radius = Math.max(from[0], from[2], to[0], to[2]) / 2;
  return { movingBricks, source, target, isColocated, modelScale, radius, maxHeight, seed };
}
