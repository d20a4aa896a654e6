import { ramp } from '../../math/easing.ts';
import type { Keyframes } from '../../math/keyframes.ts';
import { findFloorIndex } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import type { Child, Marker } from '../../scene/graph/node-types.ts';
import { camera, group, shape } from '../../scene/graph/nodes.ts';
import { createArrowMesh } from './arrow.ts';
import { FOV, framePoints, getViewDirection, projectOntoAxis } from './framing.ts';
import { cornersAt, type Motion } from './motion.ts';
import { createPaperMesh, type PaperStyle } from './paper-mesh.ts';
import type { FoldedSequence, FoldVerb } from './sequence/sequence.ts';

export interface PresentationOptions extends PaperStyle {
  readonly arrows: boolean;
  readonly closeUp: boolean;
}

/** Per kind of move: its duration, and the fraction of it at which a contact sheet shows it best. */
const MOVE_TIMINGS: Readonly<Record<FoldVerb, readonly [seconds: number, previewFraction: number]>> = {
  valley: [1.2, 0.27],
  mountain: [1.2, 0.27],
  crease: [1.8, 0.17],
  inside: [2.4, 0.64],
  outside: [2.4, 0.64],
  squash: [2, 0.55],
  petal: [2.4, 0.68],
  turn: [1.2, 0.2],
  rotate: [1, 0.5],
};
/**
 * The time for which the next crease is highlighted before a move, the pause after it, and the hold on the finished
 * model.
 */
const LEAD_IN_SECONDS = 0.6;
const PAUSE_SECONDS = 0.15;
const FINAL_HOLD_SECONDS = 2.5;
const ARROW_COLOR = '#1f6fe0';

export interface FoldTimeline {
  readonly nodes: Child;
  readonly markers: readonly Marker[];
  readonly duration: number;
  getState(t: number): { readonly motion: Motion; readonly progress: number; readonly faces: number };
}

/** Animates a folding sequence. The paper is vertical, as in a diagram. Each move has its own mesh. */
export function createSequenceTimeline(
  { folds, finished, title }: FoldedSequence,
  style: PresentationOptions,
  requestedDuration?: number,
): FoldTimeline {
  const naturalDuration = folds.reduce(
    (sum, { verb }) => sum + LEAD_IN_SECONDS + MOVE_TIMINGS[verb][0] + PAUSE_SECONDS,
    FINAL_HOLD_SECONDS,
  );
  const duration = requestedDuration ?? naturalDuration;
  const timeScale = duration / naturalDuration;
  const finalState = { verb: undefined, caption: title ?? 'Finished', motion: finished, faces: finished.facets.length };
  let elapsed = 0;
  const segments = [...folds, finalState].map((fold) => {
    const leadIn = fold.verb ? LEAD_IN_SECONDS : 0.7 * FINAL_HOLD_SECONDS;
    const [seconds, previewPoint] = fold.verb ? MOVE_TIMINGS[fold.verb] : [0, 0];
    const [start, from, to] = [elapsed, elapsed + leadIn, elapsed + leadIn + seconds].map((time) => time * timeScale);
    elapsed += leadIn + seconds + PAUSE_SECONDS;
    const points = [0, 0.2, 0.35, 0.5, 0.65, 0.8, 1].flatMap((progress) => cornersAt(fold.motion, progress));
    const [left, right] = projectOntoAxis(points, [1, 0, 0]);
    const [bottom] = projectOntoAxis(points, [0, 1, 0]);
    const shift: Vec3 = [-(left + right) / 2, -bottom, 0];
    const [back, front] = projectOntoAxis(points, [0, 0, 1]);
    const viewDirection = fold.verb || front - back < 1e-3 ? getViewDirection(20, 14) : getViewDirection(48, 33);
    const shifted = points.map((point) => vec3.add(point, shift));
    const getProgress = (t: number): number => (t >= to ? 1 : ramp(t, from, to, 'sine'));
    return {
      ...fold,
      start,
      from,
      to,
      shift,
      getProgress,
      framing: framePoints(shifted, viewDirection),
      telling: from + previewPoint * (to - from),
    };
  });
  const starts = segments.map(({ start }) => start);
  const findSegment = (t: number): number => Math.max(0, findFloorIndex(starts, t + 1e-9));
  const toKeyframes = (getValue: (segment: (typeof segments)[number]) => Vec3): Vec3 | Keyframes<Vec3> =>
    duration === 0
      ? getValue(segments[segments.length - 1])
      : {
          keys: segments.flatMap((segment, i) => [
            { time: segment.start, value: getValue(segments[Math.max(0, i - 1)]), ease: 'smooth' as const },
            { time: segment.from, value: getValue(segment) },
          ]),
        };
  const moves = segments.map(({ verb, motion, getProgress, framing, to }, i) => {
    const arrow = style.arrows && verb && createArrowMesh(motion, verb === 'crease' ? 0.5 : 1, framing.size);
    return group({ name: verb ? `move ${i + 1}` : 'finished', visible: (t) => findSegment(t) === i }, [
      shape(createPaperMesh(motion, style, framing.size, getProgress), { name: 'paper' }),
      arrow && shape(arrow, { name: 'arrow', color: ARROW_COLOR, roughness: 0.6, visible: (t) => t < to }),
    ]);
  });
  const steps = segments.filter(({ caption }) => caption !== undefined);
  return {
    duration,
    nodes: [
      group({ name: 'origami', position: toKeyframes(({ shift }) => shift) }, moves),
      style.closeUp &&
        camera({
          name: 'close-up',
          fov: FOV,
          position: toKeyframes(({ framing }) => framing.position),
          target: toKeyframes(({ framing }) => framing.target),
        }),
    ],
    markers: steps.map(({ verb, start, caption, telling: previewPoint }, i) => ({
      time: start,
      caption: verb ? `${i + 1}. ${caption}` : `${caption}`,
      telling: verb && duration > 0 ? (previewPoint - start) / (steps[i + 1].start - start) : 1,
    })),
    getState(t: number): ReturnType<FoldTimeline['getState']> {
      const { motion, getProgress, faces } = segments[findSegment(t)];
      return { motion, faces, progress: getProgress(t) };
    },
  };
}
