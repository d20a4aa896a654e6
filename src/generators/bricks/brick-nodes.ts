import { sinCosDegrees } from '../../math/scalar.ts';
import type { SceneNode } from '../../scene/graph/node-types.ts';
import { copies } from '../../scene/graph/nodes.ts';
import { formatHexColor, getBrickSize, getMoveBrick } from './brick.ts';
import { type BrickStyle, brickMesh } from './brick-mesh.ts';
import { type Motion, type MotionLayout, STATE_ROTATION, STATE_SCALE, STATE_STRIDE } from './motion/layout.ts';

/**
 * Creates one instanced batch per brick size, in stud pitches. `getProgress` maps seconds to the motion's progress in
 * [0, 1].
 */
export function createBrickNodes(
  { movingBricks }: MotionLayout,
  motion: Motion,
  getProgress: (t: number) => number,
  style: BrickStyle,
): SceneNode[] {
  const indicesBySize = new Map<string, number[]>();
  movingBricks.forEach((movingBrick, index) => {
    indicesBySize.getOrInsertComputed(`${2 * movingBrick.halfShort}x${2 * movingBrick.halfLong}`, () => []).push(index);
  });
  const hexCache = new Map<number, string>();
  const state = new Float64Array(STATE_STRIDE);
  /** The sine and cosine of half the yaw, then of half the roll. */
  const halfAngles = new Float64Array(4);
  return [...indicesBySize].map(([name, brickIndices]) => {
    const colors = brickIndices.map((index) => {
      const { color } = getMoveBrick(movingBricks[index]);
      return hexCache.getOrInsertComputed(color, () => formatHexColor(color));
    });
    const props = {
      name,
      count: brickIndices.length,
      copyName: (i: number): string => `brick-${name}-${i + 1}`,
      roughness: 0.32,
    };
    return copies(brickMesh(getBrickSize(getMoveBrick(movingBricks[brickIndices[0]])), style), props, (pose, i, t) => {
      const { yaw, yawDelta, rollDelta } = movingBricks[brickIndices[i]];
      motion(state, brickIndices[i], getProgress(t));
      sinCosDegrees((yaw + yawDelta * state[STATE_ROTATION]) / 2, halfAngles, 0);
      sinCosDegrees((rollDelta * state[STATE_ROTATION]) / 2, halfAngles, 2);
      pose.position(state[0], state[1], state[2]).scale(state[STATE_SCALE]).color(colors[i]);
      pose.quaternion(
        halfAngles[1] * halfAngles[2],
        halfAngles[0] * halfAngles[3],
        -halfAngles[0] * halfAngles[2],
        halfAngles[1] * halfAngles[3],
      );
    });
  });
}
