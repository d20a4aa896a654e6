import type { Curve } from '../../math/curve.ts';
import { type Animated, sampler } from '../../math/keyframes.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import type { PoseFunction } from '../graph/pose.ts';

/** Options of `along`. */
export interface AlongOptions {
  /**
   * The local axis that points along the curve. Cameras and lights face -z. `none` leaves the rotation unset. Default:
   * +z.
   */
  readonly front?: '+z' | '-z' | 'none';
  readonly up?: Vec3;
}

/**
 * A `pose` function that follows a curve. `progress` is normalized arc length, so `(t) => t / 4` is a 4 s lap at
 * constant speed.
 */
export function along(curve: Curve, progress: Animated<number>, { front = '+z', up }: AlongOptions = {}): PoseFunction {
  const sampleProgress = sampler(progress);
  return (pose, t) => {
    const u = sampleProgress(t);
    pose.position(...curve.pointAt(u));
    if (front !== 'none') pose.face(vec3.scale(curve.tangentAt(u), front === '+z' ? 1 : -1), up);
  };
}
