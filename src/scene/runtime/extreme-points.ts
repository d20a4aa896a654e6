import { getUsedPositions } from '../../geometry/mesh/measure.ts';
import type { Mesh } from '../../geometry/mesh/mesh.ts';
import { gather } from '../../math/arrays.ts';

/** The 13 axes of a 26-DOP: the coordinate axes and the space and face diagonals of a cube. */
const DOP_AXES = [
  1, 0, 0, 0, 1, 0, 0, 0, 1, 1, 1, 1, 1, 1, -1, 1, -1, 1, -1, 1, 1, 1, 1, 0, 1, -1, 0, 1, 0, 1, 1, 0, -1, 0, 1, 1, 0, 1,
  -1,
];

/**
 * The extreme points along the 26 directions. Under any matrix their AABB is close to that of all points, and never
 * larger.
 */
export function findExtremePoints(points: Float32Array): Float32Array {
  const extremeIndices = new Set<number>();
  for (let d = 0; d < DOP_AXES.length && points.length > 0; d += 3) {
    const [x, y, z] = DOP_AXES.slice(d, d + 3);
    let minProjection = Infinity;
    let maxProjection = -Infinity;
    let minOffset = 0;
    let maxOffset = 0;
    for (let i = 0; i < points.length; i += 3) {
      const projection = x * points[i] + y * points[i + 1] + z * points[i + 2];
      if (projection < minProjection) {
        minProjection = projection;
        minOffset = i;
      }
      if (projection > maxProjection) {
        maxProjection = projection;
        maxOffset = i;
      }
    }
    extremeIndices.add(minOffset / 3).add(maxOffset / 3);
  }
  return gather(points, 3, Uint32Array.from(extremeIndices));
}

/** Returns a function that memoizes the extreme points of each mesh. */
export function createExtremePointCache(): (mesh: Mesh) => Float32Array {
  const cache = new WeakMap<Mesh, Float32Array>();
  return (mesh) => cache.getOrInsertComputed(mesh, () => findExtremePoints(getUsedPositions(mesh)));
}
