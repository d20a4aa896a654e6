import { lazy } from '../../base/memo.ts';
import * as vec3 from '../../math/vec3.ts';
import type { JsonRecord } from '../../scene/graph/json.ts';
import type { SceneProps } from '../../scene/graph/scene.ts';
import type { Brick } from './brick.ts';
import { countTotalLoosePieces } from './fit.ts';
import { writeLdraw, writePartsList } from './ldraw.ts';
import { type Motion, type MotionLayout, STATE_SCALE, STATE_STRIDE } from './motion/layout.ts';
import { countOverlaps } from './motion/overlaps.ts';

/**
 * Creates the scene's report and outputs. The exported model is the source in the first half of the motion and the
 * target in the second. For a self-assembling model it is the bricks that have landed.
 */
export function createReportAndOutputs(
  layout: MotionLayout,
  motion: Motion,
  getProgress: (t: number) => number,
): Pick<SceneProps, 'report' | 'outputs'> {
  const { movingBricks, source, target } = layout;
  const isSelfAssembly = movingBricks.every(({ from }) => !from);
  const isSource = (t: number): boolean => !isSelfAssembly && getProgress(t) < 0.5;
  const state = new Float64Array(STATE_STRIDE);
  const getBricks = (t: number): Brick[] =>
    movingBricks.flatMap(({ from, to, end }, index) => {
      if (!isSelfAssembly) return (isSource(t) ? from : to) ?? [];
      motion(state, index, getProgress(t));
      return to && state[STATE_SCALE] === 1 && vec3.distance(vec3.fromArray(state, 0), end) === 0 ? to : [];
    });
  const computeReport = (): JsonRecord => ({
    bricks: movingBricks.length,
    spare: isSelfAssembly ? 0 : movingBricks.filter(({ from, to }) => !from || !to).length,
    loosePieces: countTotalLoosePieces(movingBricks, source.size, target.size),
    overlaps: countOverlaps(layout, motion),
    layers: Math.max(source.size[1], target.size[1]),
  });
  return {
    report: lazy(computeReport),
    outputs: {
      '.ldr': (t) => writeLdraw(getBricks(t), (isSource(t) ? source : target).size),
      '.csv': (t) => writePartsList(getBricks(t)),
    },
  };
}
