import type { RigidBody, World } from '@dimforge/rapier3d-compat';
import { worldFromLocal } from '../../math/rigid-transform.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { fromVector } from './rapier.ts';

/** The normal force at one contact point. It excludes friction. */
export interface ContactForce {
  readonly point: Vec3;
  /** Newtons, acting on the queried body. */
  readonly force: Vec3;
  /** The other body, or -1 for the floor. */
  readonly from: number;
}

/** The forces of the last substep in which each body was awake. `substepDurations` has its duration per body. */
export function getContactForces(
  world: World,
  rigidBodies: readonly RigidBody[],
  body: number,
  substepDurations: Float64Array,
): ContactForce[] {
  const forces: ContactForce[] = [];
  for (let part = 0; part < rigidBodies[body].numColliders(); part++) {
    const collider = rigidBodies[body].collider(part);
    const { x, y, z, w } = collider.rotation();
    const placement = { position: fromVector(collider.translation()), rotation: [x, y, z, w] } as const;
    world.contactPairsWith(collider, (other) => {
      const from = rigidBodies.findIndex(({ handle }) => handle === other.parent()?.handle);
      world.contactPair(collider, other, (manifold, flipped) => {
        const inward = vec3.scale(fromVector(manifold.normal()), flipped ? 1 : -1);
        for (let i = 0; i < manifold.numContacts(); i++) {
          const local = flipped ? manifold.localContactPoint2(i) : manifold.localContactPoint1(i);
          const newtons = manifold.contactImpulse(i) / (substepDurations[body] || substepDurations[from]);
          if (local && newtons > 0)
            forces.push({
              point: worldFromLocal(placement, fromVector(local)),
              force: vec3.scale(inward, newtons),
              from,
            });
        }
      });
    });
  }
  return forces;
}
