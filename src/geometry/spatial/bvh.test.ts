import { Box3, Ray, Triangle, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { identityAffine } from '../../math/affine.ts';
import { createRandom } from '../../math/random.ts';
import { buildAabbBvh, buildBvh, getBvhBounds } from './bvh.ts';
import { ClosestPointQuery } from './bvh-closest-point.ts';
import { createOverlapTest, OverlapQuery, queryAabbs, queryTriangles } from './bvh-overlap.ts';
import { Raycaster } from './bvh-raycaster.ts';
import { createWindingNumberQuery } from './bvh-winding-number.ts';

const toTriangles = (values) =>
  Array.from(
    { length: values.length / 9 },
    (_, i) => new Triangle(...[0, 3, 6].map((offset) => new Vector3().fromArray(values, 9 * i + offset))),
  );
const getAabb = ({ a, b, c }) => new Box3().setFromPoints([a, b, c]);
const packAabb = ({ min, max }) => [...min, ...max];
const sortNumbers = (values) => [...values].sort((a, b) => a - b);

/** Small random triangles in a cube, with random query points. */
function createRandomScene() {
  const random = createRandom(1);
  const createPoint = (halfExtent) => new Vector3(...[0, 1, 2].map(() => random.between(-halfExtent, halfExtent)));
  const triangles = Array.from({ length: 400 }, () => createPoint(1)).flatMap((center) =>
    [0, 1, 2].flatMap(() => [...createPoint(0.25).add(center)]),
  );
  return { values: Float32Array.from(triangles), points: Array.from({ length: 150 }, () => createPoint(1.2)) };
}

/** Parallel triangles at exponentially growing x, so that each SAH split separates only the few outermost. */
function createDegenerateScene() {
  const offsets = Array.from({ length: 100 }, (_, i) => 2 ** (i - 50));
  return {
    values: Float32Array.from(offsets.flatMap((x) => [x, -x, -x, x, 2 * x, -x, x, -x, 2 * x])),
    points: offsets.flatMap((x) => [new Vector3(0.7 * x, 0, 0), new Vector3(1.3 * x, 0.1 * x, 0.2 * x)]),
  };
}

function createRaycaster(bvh) {
  return new Raycaster({
    topLevel: buildAabbBvh(packAabb(getBvhBounds(bvh)), { leafSize: 1 }),
    bottomLevels: [bvh],
    meshFromWorld: identityAffine(),
    needsHitFilter: new Uint8Array(1),
  });
}

test('depth is logarithmic for median splits, and much larger for degenerate SAH splits', () => {
  const { values } = createDegenerateScene();
  expect(buildBvh(values, { leafSize: 1 }).depth).toBe(1 + Math.ceil(Math.log2(100)));
  expect(buildBvh(values, { leafSize: 1, useSah: true }).depth).toBeGreaterThan(30);
});

describe.each([
  ['random triangles with median splits', createRandomScene(), {}],
  ['random triangles with SAH splits', createRandomScene(), { useSah: true }],
  ['a degenerate, deep tree', createDegenerateScene(), { useSah: true, leafSize: 1 }],
])('%s', (_, { values, points }, options) => {
  const bvh = buildBvh(values, options);
  const triangles = toTriangles(values);

  test('closest-point queries match brute force, and the lower bound is never above the distance', () => {
    const query = new ClosestPointQuery(bvh);
    for (const point of points) {
      const expected = Math.min(
        ...triangles.map((triangle) => triangle.closestPointToPoint(point, new Vector3()).distanceTo(point)),
      );
      expect(query.computeDistance(...point, Infinity) / expected).toBeCloseTo(1, 6);
      expect(point.distanceTo(new Vector3(...query.closestPoint)) / expected).toBeCloseTo(1, 6);
      expect(query.computeDistance(...point, expected / 2)).toBe(expected / 2);
      expect(query.computeLowerBound(...point, 0)).toBeLessThanOrEqual(expected * (1 + 1e-6));
    }
  });

  test('raycasts match brute force', () => {
    const raycaster = createRaycaster(bvh);
    let hitCount = 0;
    for (const [i, origin] of points.entries()) {
      const ray = new Ray(origin, new Vector3(i % 3 ? 1 : -1, 0.01, 0.02).normalize());
      const expected = Math.min(
        ...triangles.map(
          ({ a, b, c }) => ray.intersectTriangle(a, b, c, false, new Vector3())?.distanceTo(origin) ?? Infinity,
        ),
      );
      raycaster.ray.set([...ray.origin, ...ray.direction]);
      expect(raycaster.raycast(Infinity, false, () => true)).toBe(expected < Infinity);
      if (expected === Infinity) continue;
      expect(raycaster.raycast(Infinity, true, () => true)).toBe(true);
      expect(raycaster.hit[0] / expected).toBeCloseTo(1, 6);
      expect(raycaster.raycast(0.99 * expected, true, () => true)).toBe(false);
      hitCount++;
    }
    expect(hitCount).toBeGreaterThan(30);
  });

  test('overlap queries find every overlapping primitive once', () => {
    const aabbs = triangles.map(getAabb);
    const aabbBvh = buildAabbBvh(aabbs.flatMap(packAabb), options);
    const query = new OverlapQuery(bvh);
    const everything = getBvhBounds(bvh);
    const regions = points.map((point) => new Box3(point.clone(), point.clone()).expandByScalar(0.4 * point.length()));
    for (const region of [...regions, new Box3(new Vector3(...everything.min), new Vector3(...everything.max))]) {
      const isOverlapping = createOverlapTest(packAabb(region));
      const expected = [...aabbs.keys()].filter((i) => aabbs[i].intersectsBox(region));

      const aabbIndices = [];
      queryAabbs(aabbBvh, isOverlapping, (index) => aabbIndices.push(index));
      expect(sortNumbers(aabbIndices)).toEqual(expected);

      const visited = [];
      queryTriangles(bvh, isOverlapping, (index) => visited.push(index));
      const candidates = visited.map((index) => bvh.primitiveIndices[index]);
      expect(sortNumbers(candidates.filter((i) => aabbs[i].intersectsBox(region)))).toEqual(expected);

      const count = query.collectTriangles({ excludesAabb: (boxes, offset) => !isOverlapping(boxes, offset) });
      expect([...query.triangleIndices.subarray(0, count)]).toEqual(visited);
    }
  });

  test('the fast winding number approximates the sum of all solid angles', () => {
    const computeWindingNumber = createWindingNumberQuery(bvh);
    for (const point of points) {
      const solidAngles = triangles.map((triangle) => {
        const [a, b, c] = [triangle.a, triangle.b, triangle.c].map((vertex) => vertex.clone().sub(point).normalize());
        return 2 * Math.atan2(a.dot(b.clone().cross(c)), 1 + a.dot(b) + b.dot(c) + c.dot(a));
      });
      const expected = solidAngles.reduce((sum, angle) => sum + angle) / (4 * Math.PI);
      expect(Math.abs(computeWindingNumber(...point) - expected)).toBeLessThan(0.05);
    }
  });
});
