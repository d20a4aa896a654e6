import { ConvexPolyhedron, type Shape, Triangle } from '@dimforge/rapier3d-compat';
import * as vec3 from '../../math/vec3.ts';
import type { PenetrationFunction } from './proximity.ts';
import { fromVector, toRotation, toVector } from './rapier.ts';

const UNLIMITED_DISTANCE = 1e15;

function createShape(points: Float32Array): Shape {
  const [a, b, c] = [0, 1, 2].map((vertex) => toVector(vec3.fromArray(points, vertex)));
  return points.length === 9 ? new Triangle(a, b, c) : new ConvexPolyhedron(points);
}

/**
 * Rapier's distances can be a millimetre too long, which would allow tunnelling, so it supplies only penetration
 * depths.
 */
export const computePenetration: PenetrationFunction = (firstPoints, firstPlacement, secondPoints, secondPlacement) => {
  const contact = createShape(firstPoints).contactShape(
    toVector(firstPlacement.position),
    toRotation(firstPlacement.rotation),
    createShape(secondPoints),
    toVector(secondPlacement.position),
    toRotation(secondPlacement.rotation),
    UNLIMITED_DISTANCE,
  );
  if (!contact) return undefined;
  const [first, second, normal] = [contact.point1, contact.point2, contact.normal1].map(fromVector);
  return { distance: Math.min(0, contact.distance), points: [first, second], normal };
};
