import { getUnitCirclePoint } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';

/**
 * A point in the plane of a contour as seen from above, with y pointing away from the viewer, and an optional offset
 * from the plane.
 */
export type PlanePoint = readonly [x: number, y: number] | readonly [x: number, y: number, lift: number];

export interface Plane {
  readonly height: number;
  readonly scale: number;
}

export function toWorld([x, y, lift = 0]: PlanePoint, { height, scale }: Plane): Vec3 {
  return [x * scale, height + lift, -y * scale];
}

export function toPlane([x, y, z]: Vec3, { height, scale }: Plane): Vec3 {
  return [x / scale, -z / scale, y - height];
}

/** A ring of six lobes. The points between them are `depth` further in and `drop` lower. */
export function createLobedRing(depth: number, drop = 0): Vec3[] {
  return Array.from({ length: 12 }, (_, i) => {
    const [x, y] = getUnitCirclePoint(30 * i).map((value) => Number((value * (i % 2 ? 1 - depth : 1)).toFixed(3)));
    return [x, y, i % 2 ? -drop : 0];
  });
}
