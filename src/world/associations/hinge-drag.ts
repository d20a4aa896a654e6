import { getAffine, invertAffine, transformPoint } from '../../math/affine.ts';
import { quatFromAxisAngle, rotateVector } from '../../math/quaternion.ts';
import { clamp } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import type { HingeAxis } from '../interaction/role.ts';
import type { WorldClip } from '../world-clip.ts';
import type { Ray } from './scene-query.ts';

/**
 * Hysteresis: of two angles that fit the pointer, the nearer wins unless it misses by this fraction of the arc to the
 * other.
 */
const HYSTERESIS = 0.2;

/** Rotates a hinge so that the grabbed point stays as close to the pointer's ray as possible, from any side. */
export class HingeDrag {
  private readonly clip: WorldClip;
  private readonly node: number;
  private readonly hinge: HingeAxis;
  /** From the pivot to the grabbed point, at angle 0. */
  private readonly arm: Vec3;
  private angle: number;

  constructor(clip: WorldClip, t: number, node: number, point: Vec3) {
    const { worlds } = clip.seek(t);
    this.clip = clip;
    this.node = node;
    this.hinge = clip.roles.get(node)?.hinge as HingeAxis;
    this.arm = vec3.subtract(transformPoint(invertAffine(getAffine(worlds, node)), point), this.hinge.pivot);
    this.angle = this.hinge.angleAt(clip.timeAt(node, t));
  }

  /** Returns the new angle in degrees. */
  follow(t: number, { origin, direction }: Ray): number {
    const { axis, pivot, min, max } = this.hinge;
    const worldFromBase = getAffine(this.clip.seek(t).worlds, this.clip.layout.parents[this.node]);
    const getPoint = (degrees: number): Vec3 =>
      transformPoint(worldFromBase, vec3.add(pivot, rotateVector(quatFromAxisAngle(axis, degrees), this.arm)));
    const getError = (degrees: number): number =>
      vec3.distance(vec3.normalize(vec3.subtract(getPoint(degrees), origin)), direction);
    const currentPoint = getPoint(this.angle);
    const errorPerDegree = vec3.distance(currentPoint, getPoint(this.angle + 1)) / vec3.distance(currentPoint, origin);
    const angles = Array.from({ length: 181 }, (_, i) => clamp(this.angle + 2 * (i - 90), min, max));
    const errors = angles.map(getError);
    let best = this.angle;
    let minCost = Infinity;
    errors.forEach((error, i) => {
      const cost = error + HYSTERESIS * errorPerDegree * Math.abs(angles[i] - this.angle);
      if (error <= (errors[i - 1] ?? -1) && error <= (errors[i + 1] ?? -1) && cost < minCost) {
        best = angles[i];
        minCost = cost;
      }
    });
    for (let step = 1; step > 0.01; step /= 2) {
      for (const next of [best - step, best + step].map((degrees) => clamp(degrees, min, max)))
        if (getError(next) < getError(best)) best = next;
    }
    this.angle = clamp(Number(best.toFixed(2)), min, max);
    return this.angle;
  }
}
