import { checkPositive } from '../../base/checks.ts';
import { formatValue, InputError } from '../../base/errors.ts';
import { checkKeys } from '../../base/suggest.ts';
import { ramp } from '../../math/easing.ts';
import { clamp, lerp } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { HINGE_DRAG } from '../world-clip.ts';
import type { HingeAxis } from './role.ts';
import { type Action, state } from './state.ts';

/** Options of `hinge`. */
export interface HingeOptions {
  /** Default: +Y. */
  readonly axis?: Vec3;
  /** A point on the axis, in the object's local space. Default: its origin. */
  readonly pivot?: Vec3;
  /** Limits in degrees, anticlockwise seen from the tip of the axis. Default: none. */
  readonly min?: number;
  readonly max?: number;
  /** The initial angle. Default: 0, or the limit nearest to it. */
  readonly angle?: number;
  /** The duration of a swing. Default: 0.8. */
  readonly seconds?: number;
}

/** A revolute joint that the user can drag or toggle. */
export interface Hinge extends HingeAxis {
  /** Whether it differs from its closed angle, the allowed angle nearest 0. Pass it to a portal as `open`. */
  isOpen(t: number): boolean;
  /** Swings it closed or, if closed, to its farther limit. Without a limit, that is 90 degrees. */
  readonly toggle: Action;
  swingTo(angle: number): Action;
  /** @internal The action of a drag. */
  readonly follow: Action;
}

interface Swing {
  readonly from: number;
  readonly to: number;
  readonly since: number;
}

const HINGE_KEYS = new Set(['axis', 'pivot', 'min', 'max', 'angle', 'seconds']);

/** Creates a revolute joint that follows the pointer. Pass it to `thing` as `hinge`. */
export function hinge(options: HingeOptions = {}): Hinge {
  checkKeys(options, HINGE_KEYS, 'a hinge');
  const { axis = [0, 1, 0], pivot = [0, 0, 0], min = -Infinity, max = Infinity, angle = 0, seconds = 0.8 } = options;
  if (!(vec3.length(axis) > 0))
    throw new InputError(`the hinge axis is ${formatValue(axis)}`, {
      hint: 'Expected a nonzero direction, such as [0, 1, 0].',
    });
  if (!(min <= max))
    throw new InputError(`the hinge range is ${formatValue(min)} to ${formatValue(max)}`, {
      hint: 'Expected `min` <= `max`.',
    });
  checkPositive(seconds, 'hinge seconds');
  const clampAngle = (degrees: number): number => clamp(degrees, min, max);
  const closedAngle = clampAngle(0);
  const fartherLimit = max - closedAngle >= closedAngle - min ? max : min;
  const openAngle = Number.isFinite(fartherLimit) ? fartherLimit : closedAngle + 90 * Math.sign(fartherLimit);
  const swing = state<Swing>({ from: clampAngle(angle), to: clampAngle(angle), since: 0 });
  const getAngle = ({ from, to, since }: Swing, t: number): number =>
    t >= since + seconds ? to : lerp(from, to, ramp(t, since, since + seconds));
  const angleAt = (t: number): number => getAngle(swing.at(t), t);
  const createSwingAction = (getTarget: (previous: number) => number): Action =>
    swing.set((previous, { time }) => ({
      from: getAngle(previous, time),
      to: clampAngle(getTarget(previous.to)),
      since: time,
    }));
  const follow = swing.set((previous, { time, value }) =>
    typeof value === 'number' ? { from: clampAngle(value), to: clampAngle(value), since: time - seconds } : previous,
  );
  return {
    ...{ axis: vec3.normalize(axis), pivot, min, max, angleAt },
    isOpen: (t) => angleAt(t) !== closedAngle,
    toggle: createSwingAction((previous) => (previous === closedAngle ? openAngle : closedAngle)),
    swingTo: (degrees) => createSwingAction(() => degrees),
    follow: { ...follow, type: HINGE_DRAG },
  };
}
