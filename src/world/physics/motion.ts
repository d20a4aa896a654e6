import { multiplyQuats, quatFromAxisAngle, rotateVector } from '../../math/quaternion.ts';
import type { Placement } from '../../math/rigid-transform.ts';
import { IDENTITY_PLACEMENT } from '../../math/rigid-transform.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';

/** A constant translation and rotation in world space. */
export interface Motion {
  readonly move?: Vec3;
  /**
   * Any angle in degrees, about an axis through `pivot`, which translates too. Default pivot: the object's position.
   */
  readonly turn?: { readonly axis: Vec3; readonly angle: number; readonly pivot?: Vec3 };
}

/** Applies a fraction of a motion, from 0 to 1, to a placement. */
export function movedBy(from: Placement, { move = [0, 0, 0], turn }: Motion, fraction = 1): Placement {
  const pivot = turn?.pivot ?? from.position;
  const spin = turn ? quatFromAxisAngle(turn.axis, turn.angle * fraction) : IDENTITY_PLACEMENT.rotation;
  return {
    position: vec3.add(
      vec3.add(pivot, vec3.scale(move, fraction)),
      rotateVector(spin, vec3.subtract(from.position, pivot)),
    ),
    rotation: multiplyQuats(spin, from.rotation),
  };
}
