import { type Color, hsl } from '../../math/color.ts';
import { wrap } from '../../math/scalar.ts';
import { createFigureNode } from '../../rig/figure-node.ts';
import { createHumanoid } from '../../rig/humanoid.ts';
import type { GroupNode } from '../../scene/graph/node-types.ts';
import { group, shape } from '../../scene/graph/nodes.ts';
import { poseJuggler } from './pose.ts';
import type { Routine } from './routine.ts';

export const DEFAULT_SWEATER_COLOR = '#1f9e94';
const PROP_COLORS = ['#ef3b3b', '#ffc21a', '#2f7df0', '#f57a1a', '#a256e0', '#58c23c', '#f0609e'];

export function getPropName(propIndex: number): string {
  return `prop-${propIndex + 1}`;
}

/**
 * Creates a humanoid, 1.65 m tall and facing +Z, that juggles `routine`. A looping routine repeats indefinitely.
 *
 * @example
 * group({ scale: 0.3 }, juggler(new Routine(parseSiteswap('441'), { props: 'clubs' })));
 */
export function juggler(
  routine: Routine,
  { color = DEFAULT_SWEATER_COLOR }: { readonly color?: Color } = {},
): GroupNode {
  const mesh = routine.kind.createMesh();
  const { balls } = routine.siteswap;
  const toRoutineTime = (t: number): number =>
    routine.loops ? wrap(t, routine.duration) : Math.min(t, routine.duration);
  const propNodes = Array.from({ length: balls }, (_, propIndex) =>
    group(
      {
        name: getPropName(propIndex),
        color: balls <= PROP_COLORS.length ? PROP_COLORS[propIndex] : hsl((360 * propIndex) / balls, 0.85, 0.55),
        roughness: 0.3,
        pose(pose, t) {
          const { place: position, rotation } = routine.propAt(propIndex, toRoutineTime(t));
          pose.position(...position).quaternion(...rotation);
        },
      },
      shape(mesh),
    ),
  );
  const figure = createFigureNode(createHumanoid(), { name: 'figure', color, roughness: 0.85 }, (skeleton, t) =>
    poseJuggler(skeleton, routine, toRoutineTime(t)),
  );
  return group({ name: 'juggler' }, [figure, propNodes]);
}
