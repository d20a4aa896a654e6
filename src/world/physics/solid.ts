import type { Mesh } from '../../geometry/mesh/mesh.ts';
import { triangulated } from '../../geometry/mesh/triangulate.ts';
import { gather } from '../../math/arrays.ts';

/**
 * A collision shape made of convex parts, for `closestPoints` and `firstTouch`. Create it once, and place it anywhere.
 */
export interface Solid {
  /** @internal The bounding sphere of each part: centre xyz and radius. */
  readonly boundingSpheres: Float64Array;
  /** @internal The xyz vertices of one part. */
  getPoints(part: number): Float32Array;
}

export function solidFromParts(count: number, getPoints: Solid['getPoints']): Solid {
  const boundingSpheres = new Float64Array(4 * count);
  for (let part = 0, offset = 0; part < count; part++, offset += 4) {
    const points = getPoints(part);
    for (let i = 0; i < points.length; i++) boundingSpheres[offset + (i % 3)] += (3 * points[i]) / points.length;
    let radiusSquared = 0;
    for (let i = 0; i < points.length; i += 3) {
      const x = points[i] - boundingSpheres[offset];
      const y = points[i + 1] - boundingSpheres[offset + 1];
      const z = points[i + 2] - boundingSpheres[offset + 2];
      radiusSquared = Math.max(radiusSquared, x * x + y * y + z * z);
    }
    boundingSpheres[offset + 3] = Math.sqrt(radiusSquared);
  }
  return { boundingSpheres, getPoints };
}

/** `vertices` has nine values per triangle. */
export function solidFromTriangles(vertices: Float32Array): Solid {
  return solidFromParts(vertices.length / 9, (part) => vertices.subarray(9 * part, 9 * part + 9));
}

/** Creates a solid from the exact triangles of any mesh, without an interior. It suits static scenery. */
export function surfaceOf(mesh: Mesh): Solid {
  return solidFromTriangles(gather(mesh.positions, 3, triangulated(mesh).cornerVertices));
}
