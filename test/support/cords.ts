import { MeshDistance } from '../../src/geometry/spatial/mesh-distance.ts';
import * as vec3 from '../../src/math/vec3.ts';

export const computeLineLength = (line) =>
  line.reduce((sum, createPoint, i) => sum + (i ? vec3.distance(createPoint, line[i - 1]) : 0), 0);

/** The minimum signed distance from a polyline to a mesh, sampled at points `spacing` apart. */
export function computeMinClearance(line, mesh, spacing) {
  const field = new MeshDistance(mesh);
  let min = Infinity;
  for (let i = 1; i < line.length; i++) {
    const count = Math.ceil(vec3.distance(line[i - 1], line[i]) / spacing) || 1;
    for (let step = 0; step <= count; step++)
      min = Math.min(min, field.computeSignedDistance(...vec3.lerp(line[i - 1], line[i], step / count), 1));
  }
  return min;
}

/** A guide from x = -3 to x = 3, whose inner control points are random within `halfExtent` of the origin. */
export function createRandomGuide(random, halfExtent) {
  const createPoint = (size) => [random(), random(), random()].map((value) => size * (2 * value - 1));
  return [
    [-3, ...createPoint(1).slice(1)],
    createPoint(halfExtent),
    createPoint(halfExtent),
    createPoint(halfExtent),
    [3, ...createPoint(1).slice(1)],
  ];
}
