import * as fc from 'fast-check';
import * as k from 'kineform';
import { loft } from 'kineform/loft';
import { expect, test } from 'vitest';
import { getHausdorffDistance } from '../../../test/support/replay.ts';
import { getNormals } from '../../geometry/mesh/normals.ts';
import * as vec3 from '../../math/vec3.ts';

const SQUARE = k.rectangle(2);
const buildMesh = async (params, t) => k.toMesh(await loft(params), t);
const getPoints = ({ positions }) =>
  Array.from({ length: positions.length / 3 }, (_, i) => vec3.fromArray(positions, i));
const getVertexDistance = (mesh, point) => Math.min(...getPoints(mesh).map((vertex) => vec3.distance(vertex, point)));

function createRandomContours(seed) {
  const random = k.createRandom(seed);
  return Array.from({ length: 2 + Math.floor(3 * random()) }, (_, height) => {
    const count = 3 + Math.floor(9 * random());
    const start = 7 * random();
    const winding = random() < 0.5 ? 1 : -1;
    const points = Array.from({ length: count }, (_, i) => {
      const angle = start + (winding * 2 * Math.PI * (i + 0.3 * random())) / count;
      const radius = 1 + 0.3 * random();
      return [radius * Math.cos(angle), radius * Math.sin(angle), 0.1 * random()];
    });
    return { height, scale: 0.5 + random(), points, corners: [...points.keys()].filter(() => random() < 0.3) };
  });
}

test('random contours give a closed surface, facing out, through every point', () =>
  fc.assert(
    fc.asyncProperty(fc.nat(), fc.constantFrom('flat', 'round'), fc.boolean(), async (seed, caps, isDownward) => {
      const contours = isDownward ? createRandomContours(seed).reverse() : createRandomContours(seed);
      const mesh = await buildMesh({ contours, caps, segments: 24, rows: 3 });
      expect(k.topologyOf(mesh)).toMatchObject({ closed: true, genus: 0, components: 1 });
      expect(k.volumeOf(mesh)).toBeGreaterThan(0);
      for (const { height, scale, points } of contours)
        for (const [x, y, lift] of points)
          expect(getVertexDistance(mesh, [x * scale, height + lift, -y * scale])).toBeLessThan(1e-6);
    }),
    { seed: 7, numRuns: 40 },
  ));

test.each([0, 1, 2, 3])(
  'two squares make a box, with no twist, when one starts at point %i or runs backwards',
  async (start) => {
    const rotated = [...SQUARE.slice(start), ...SQUARE.slice(0, start)];
    for (const points of [rotated, rotated.toReversed(), [...rotated, rotated[0]]]) {
      const mesh = await buildMesh({
        contours: [
          { points: SQUARE, corners: 'all' },
          { height: 3, points, corners: 'all' },
        ],
      });
      expect(k.volumeOf(mesh)).toBeCloseTo(12, 4);
      expect(k.areaOf(mesh)).toBeCloseTo(32, 4);
      for (const normal of getPoints({ positions: getNormals(mesh).values }))
        expect(Math.max(...normal.map(Math.abs))).toBeCloseTo(1, 5);
    }
  },
);

test('circles of 8 and 23 points make a cylinder', async () => {
  const contours = [8, 23].map((segments, height) => ({ height, points: k.circle(1, { segments }).toReversed() }));
  for (const [x, , z] of getPoints(await buildMesh({ contours })))
    expect(Math.abs(Math.hypot(x, z) - 1)).toBeLessThan(0.01);
});

test('without corners the surface is smooth: twice the faces halve the largest bend', async () => {
  const contours = createRandomContours(3).map((contour) => ({ ...contour, corners: [] }));
  const computeMaxNormalAngle = async (detail) => {
    const mesh = await buildMesh({ contours, caps: 'round', segments: 8 * detail, rows: detail });
    const { values, cornerIndices } = getNormals(mesh);
    let minCosine = 1;
    for (const [face, start] of mesh.faceStarts.subarray(0, -1).entries())
      for (let corner = start + 1; corner < mesh.faceStarts[face + 1]; corner++)
        minCosine = Math.min(
          minCosine,
          vec3.dot(vec3.fromArray(values, cornerIndices[start]), vec3.fromArray(values, cornerIndices[corner])),
        );
    return Math.acos(minCosine);
  };
  expect((await computeMaxNormalAngle(48)) / (await computeMaxNormalAngle(24))).toBeLessThan(0.65);
});

test('a keyed point is on the surface at every time, and only what is near it moves', async () => {
  const ring = k.circle(1, { segments: 8 });
  const points = k.keys({ 0: ring, 2: ring.with(0, [2, 0, 0.4]) });
  const built = await loft({ contours: [0, 1, 2, 3, 4].map((height) => ({ height, points: height ? ring : points })) });
  expect(built.duration).toBe(2);
  expect(getVertexDistance(k.toMesh(built, 1), [1.5, 0.2, 0])).toBeLessThan(1e-6);
  const [before, after] = [0, 2].map((t) => getPoints(k.toMesh(built, t)));
  const moved = before.filter((point, i) => vec3.distance(point, after[i]) > 1e-6);
  expect(moved.every(([x, y]) => y < 2 && x > -0.1)).toBe(true);
});

test('a drawing gives what its points give', async () => {
  const svg = { name: 'a.svg', text: '<svg><polygon points="10,30 30,30 10,10"/></svg>' };
  const [svgMesh, pointsMesh] = await Promise.all(
    [
      { svg },
      {
        points: [
          [-1, -1],
          [1, -1],
          [-1, 1],
        ],
        corners: 'all',
      },
    ].map((top) => buildMesh({ contours: [{}, { height: 1, ...top }] })),
  );
  expect(getHausdorffDistance([svgMesh.positions], [pointsMesh.positions], 0.1)).toBeLessThan(1e-5);
});

test.each([
  [{ height: 0 }, /contours\[1\]: the contour coincides with the previous one/],
  [{ corners: [12] }, /contours\[1\]: corner 12 is not one of its 12 points/],
  [
    {
      points: [
        [0, 0],
        [2, 1.1],
        [2, 0],
        [0, 1],
      ],
    },
    /contours\[1\]: the outline crosses itself/,
  ],
  [{ points: k.keys({ 0: SQUARE, 1: k.star() }) }, /contours\[1\]: the keys of points have different numbers/],
  [{ svg: { name: 'a.svg', text: '<svg><text>A</text></svg>' } }, /a\.svg: the drawing has no closed outline/],
])('%j is rejected', (contour, message) =>
  expect(loft({ contours: [{}, { height: 1, ...contour }] })).rejects.toThrow(message),
);
