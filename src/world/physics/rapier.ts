import type { Rotation, Vector, World } from '@dimforge/rapier3d-compat';
import type { Quat } from '../../math/quaternion.ts';
import type { Vec3 } from '../../math/vec3.ts';

export function toVector([x, y, z]: Vec3): Vector {
  return { x, y, z };
}

export function fromVector({ x, y, z }: Vector): Vec3 {
  return [x, y, z];
}

export function toRotation([x, y, z, w]: Quat): Rotation {
  return { x, y, z, w };
}

/** `world.step()` without its scan for new soft bodies, which takes a sixth of the time. */
export function stepWorld(world: World): void {
  const { gravity, integrationParameters, islands, broadPhase, narrowPhase, bodies, colliders } = world;
  const { softBodies, impulseJoints, multibodyJoints, ccdSolver } = world;
  world.physicsPipeline.step(
    gravity,
    integrationParameters,
    islands,
    broadPhase,
    narrowPhase,
    bodies,
    colliders,
    softBodies,
    impulseJoints,
    multibodyJoints,
    ccdSolver,
  );
}
