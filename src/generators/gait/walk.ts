import { checkPositive } from '../../base/checks.ts';
import type { Color } from '../../math/color.ts';
import { multiplyQuats, quatFromEulerYxz } from '../../math/quaternion.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { createFigureNode } from '../../rig/figure-node.ts';
import { createHumanoid } from '../../rig/humanoid.ts';
import type { GroupNode } from '../../scene/graph/node-types.ts';
import { createBipedRig, poseBiped } from './biped.ts';
import { type Creature, createCreatureRig, createScaledLeg, poseCreature } from './creature.ts';
import { createCrab } from './figures/crab.ts';
import { type Route, routeThrough, STRAIGHT_ROUTE } from './route.ts';
import { Stride } from './stride.ts';
import { type Carriage, STYLES } from './styles.ts';
import { Walker } from './walker.ts';

export const DEFAULT_SWEATER_COLOR = '#e4513d';

/** Options of `walk`. */
export interface WalkOptions {
  readonly route?: Route;
  /** Default: the humanoid. */
  readonly creature?: Creature;
  readonly carriage?: Carriage;
  /** Whether the root stays at the origin, for an engine that translates the figure itself. */
  readonly inPlace?: boolean;
  readonly name?: string;
  readonly color?: Color;
  readonly scale?: number;
  /** Maps a time in seconds to a time in steps. Default: `t / stride.stepSeconds`. */
  stepsAt?(t: number): number;
}

/** Creates a skinned figure that is animated by `stride`, and returns it with the `Walker` that computes its poses. */
export function walk(stride: Stride, options: WalkOptions = {}): { node: GroupNode; walker: Walker } {
  const {
    route = STRAIGHT_ROUTE,
    creature,
    carriage = STYLES.walk.carriage,
    inPlace,
    name = 'walker',
    scale,
  } = options;
  const { color = creature?.color ?? DEFAULT_SWEATER_COLOR, stepsAt = (t: number): number => t / stride.stepSeconds } =
    options;
  const rig = creature
    ? createCreatureRig(creature, stride)
    : createBipedRig(stride.leg, stride.leaps ? 0 : carriage.sway);
  const walker = new Walker(stride, route, rig);
  const isExact = stride.isExact && route === STRAIGHT_ROUTE && !rig.sway;
  const facingRotation = quatFromEulerYxz(0, creature?.facing ?? 0);
  const props = { name, color, scale, roughness: creature ? 0.5 : 0.85 };
  const node = createFigureNode(creature?.figure ?? createHumanoid(stride.leg), props, (skeleton, t) => {
    const steps = stepsAt(t);
    const pose = walker.getPose(steps);
    skeleton.stand(
      pose.groundPosition,
      multiplyQuats(pose.yawRotation, facingRotation),
      pose.body,
      multiplyQuats(pose.rotation, facingRotation),
    );
    if (creature) poseCreature(skeleton, creature, pose, steps);
    else poseBiped(skeleton, walker, pose, steps, { carriage, isExact });
    // Subtracting only the mean velocity makes the planted foot move backward at a constant speed.
    if (inPlace) {
      skeleton.stand(
        [0, 0, 0],
        facingRotation,
        vec3.subtract(pose.body, [0, 0, steps * stride.stepLength]),
        facingRotation,
      );
    }
  });
  return { node, walker };
}

/** Options of `crab`. */
export interface CrabOptions {
  /** Control points on the floor, in the parent's space. The crab follows a spline through them. */
  readonly path: readonly Vec3[];
  /** The leg span in metres. The height is about 0.45 of it and the depth 0.6. Default: 0.5. */
  readonly size?: number;
  readonly color?: Color;
  /** The duration of one round trip, in seconds. Default: the time at a mean speed of 1.1 × `size` per second. */
  readonly period?: number;
  /** The fraction of the period that has elapsed at time 0. Use it to desynchronise several crabs. */
  readonly phase?: number;
  readonly name?: string;
}

let crabCache: { creature: Creature; stride: Stride } | undefined;

/**
 * Creates a six-legged crab that walks sideways along a path and back indefinitely, decelerating at each end, without
 * foot sliding. It faces to the left of its outward direction (+X for +Z). Its centre reaches the path's endpoints, so
 * leave a clearance of 0.6 × `size` beyond them. All crabs share one mesh.
 *
 * @example
 * scene({ duration: 8, loops: true }, [crab({ path: [[0, 0, 0], [2, 0, 0]], size: 0.6, color: 'tomato', period: 8 })]);
 */
export function crab({ path, size = 0.5, color, period, phase = 0, name = 'crab' }: CrabOptions): GroupNode {
  checkPositive(size, 'crab size');
  if (!crabCache) {
    const creature = createCrab();
    crabCache = { creature, stride: new Stride(STYLES.march.splines, { leg: createScaledLeg(creature.scale) }) };
  }
  const { creature, stride } = crabCache;
  const route = routeThrough(path.map((point) => vec3.scale(point, 1 / size)));
  const periodSeconds = period ?? (2 * route.effort) / 1.1;
  checkPositive(periodSeconds, 'crab period');
  const getSteps = (t: number): number =>
    (route.effort / stride.stepLength) * Math.sin(Math.PI * (t / periodSeconds + phase)) ** 2;
  return walk(stride, { route, creature, name, color, scale: size, stepsAt: getSteps }).node;
}
