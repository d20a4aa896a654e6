import { Triangle, Vector3 } from 'three';
import { expect, test } from 'vitest';
import { createRandom } from '../../math/random.ts';
import * as vec3 from '../../math/vec3.ts';
import { triangleMesh } from '../mesh/create-mesh.ts';
import { mergeMeshes } from '../mesh/merge.ts';
import { createEmptyMesh } from '../mesh/mesh.ts';
import { flipped } from '../mesh/transform.ts';
import { triangulated } from '../mesh/triangulate.ts';
import { box, sphere, torus } from '../primitives/primitives.ts';
import { MeshDistance } from './mesh-distance.ts';

function createRandomPoints(count, halfExtent = 0.7) {
  const random = createRandom(3);
  return Array.from({ length: count }, () => [0, 1, 2].map(() => random.between(-halfExtent, halfExtent)));
}

test('closest points match a brute-force search over all triangles', () => {
  const { positions, cornerVertices } = triangulated(torus(0.35, 0.15, { segments: 16 }));
  const query = new MeshDistance(triangleMesh(positions, cornerVertices));
  const vertices = Array.from(cornerVertices, (vertex) => new Vector3(...vec3.fromArray(positions, vertex)));
  for (const point of createRandomPoints(200)) {
    const from = new Vector3(...point);
    let minDistance = Infinity;
    for (let i = 0; i < vertices.length; i += 3) {
      const closest = new Triangle(...vertices.slice(i, i + 3)).closestPointToPoint(from, new Vector3());
      minDistance = Math.min(minDistance, closest.distanceTo(from));
    }
    expect(query.computeDistance(...point)).toBeCloseTo(minDistance, 10);
    expect(query.computeDistance(...point, 0.1)).toBeCloseTo(Math.min(minDistance, 0.1), 10);
    expect(from.distanceTo(new Vector3(...query.findClosestPoint(point)))).toBeCloseTo(minDistance, 10);
  }
});

const sphereMesh = triangulated(sphere(0.5));
const mapSphereTriangles = (transform) => {
  const triangles = Array.from({ length: sphereMesh.cornerVertices.length / 3 }, (_, i) => [
    ...sphereMesh.cornerVertices.subarray(3 * i, 3 * i + 3),
  ]);
  return triangleMesh(sphereMesh.positions, Uint32Array.from(triangles.flatMap(transform)));
};

test.each([
  ['without defects', sphereMesh],
  ['inside out', flipped(sphereMesh)],
  ['with every other face flipped', mapSphereTriangles((triangle, i) => (i % 2 ? triangle.reverse() : triangle))],
  ['with holes', mapSphereTriangles((triangle, i) => (i % 17 ? triangle : []))],
])('a sphere %s has the signed distance of a sphere', (_, mesh) => {
  const query = new MeshDistance(mesh);
  for (const point of createRandomPoints(500)) {
    const expected = Math.hypot(...point) - 0.5;
    if (Math.abs(expected) > 0.04)
      expect(Math.abs(query.computeSignedDistance(...point) - expected)).toBeLessThan(0.008);
  }
});

test('overlapping parts are joined, and a cavity is outside', () => {
  const crossed = new MeshDistance(mergeMeshes([box([1, 0.2, 0.2]), box([0.3, 1, 0.3])]));
  expect([crossed.contains(0, 0, 0), crossed.contains(0.4, 0, 0), crossed.contains(0.4, 0.4, 0)]).toEqual([
    true,
    true,
    false,
  ]);
  const hollow = new MeshDistance(mergeMeshes([box(1), flipped(box(0.5))]));
  expect([hollow.computeSignedDistance(0, 0, 0), hollow.computeSignedDistance(0.375, 0, 0)]).toEqual([0.25, -0.125]);
});

test('a mesh with no faces is rejected', () => {
  expect(() => new MeshDistance(createEmptyMesh())).toThrow('no faces');
});
