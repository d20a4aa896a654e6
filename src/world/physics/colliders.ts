import { ColliderDesc, TriMeshFlags } from '@dimforge/rapier3d-compat';
import { EigenvalueDecomposition } from 'ml-matrix';
import { type MassProperties, massOf } from '../../geometry/mesh/mass-properties.ts';
import { boundsOf, volumeOf } from '../../geometry/mesh/measure.ts';
import { type Mesh, vertexCountOf } from '../../geometry/mesh/mesh.ts';
import { triangulated } from '../../geometry/mesh/triangulate.ts';
import { getCenter, getCorners } from '../../math/aabb.ts';
import { type Quat, quatFromAxes } from '../../math/quaternion.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { convexPartsOf, getConvexComponents } from './convex-decomposition.ts';

/** The collision shapes and mass properties of a dynamic mesh, at a density of 1. */
export interface DynamicShape extends MassProperties {
  readonly colliders: readonly ColliderDesc[];
  /** The principal moments of inertia, and the rotation from the coordinate axes to the principal axes. */
  readonly moments: Vec3;
  readonly principalAxes: Quat;
  /** The bounding radius about its centre of mass. */
  readonly boundingRadius: number;
  /** Its approximate minimum thickness, estimated from its inertia. */
  readonly thickness: number;
}

/** An exact sphere rolls and an exact box is fast, so a part that is nearly one of these is replaced by it. */
function createCollider(part: Mesh): ColliderDesc {
  const bounds = boundsOf(part);
  const volume = volumeOf(part);
  const center = getCenter(bounds);
  const halfExtent = vec3.scale(vec3.subtract(bounds.max, bounds.min), 0.5);
  if (volume > 0.99 * 8 * halfExtent[0] * halfExtent[1] * halfExtent[2])
    return ColliderDesc.cuboid(...halfExtent).setTranslation(...center);
  let radius = 0;
  for (let vertex = 0; vertex < vertexCountOf(part); vertex++)
    radius = Math.max(radius, vec3.distance(center, vec3.fromArray(part.positions, vertex)));
  if (volume > 0.96 * (4 / 3) * Math.PI * radius ** 3) return ColliderDesc.ball(radius).setTranslation(...center);
  return ColliderDesc.convexHull(part.positions) as ColliderDesc;
}

export function createDynamicShape(mesh: Mesh): DynamicShape {
  const properties = massOf(mesh);
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(
    properties.inertia.map((row) => [...row]),
    { assumeSymmetric: true },
  );
  const [x, y] = [0, 1].map((column) => vec3.fromArray(eigenvectorMatrix.getColumn(column), 0));
  const [minMoment, midMoment, maxMoment] = realEigenvalues;
  return {
    ...properties,
    colliders: convexPartsOf(mesh).map(createCollider),
    moments: [minMoment, midMoment, maxMoment],
    principalAxes: quatFromAxes(x, y, vec3.cross(x, y)),
    boundingRadius: Math.max(...getCorners(boundsOf(mesh)).map((corner) => vec3.distance(corner, properties.center))),
    thickness: Math.sqrt((6 * Math.max(0, minMoment + midMoment - maxMoment)) / properties.mass),
  };
}

/**
 * Convex hulls if all of a mesh's components are convex, because those have an interior. Otherwise its exact triangles.
 */
export function createStaticColliders(mesh: Mesh): ColliderDesc[] {
  const components = getConvexComponents(mesh);
  if (components) return components.map(createCollider);
  const { positions, cornerVertices } = triangulated(mesh);
  return [ColliderDesc.trimesh(positions, cornerVertices, TriMeshFlags.FIX_INTERNAL_EDGES_TWO_SIDED)];
}
