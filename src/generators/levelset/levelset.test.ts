import * as k from 'kineform';
import { expect, test } from 'vitest';
import { boundsOf, topologyOf, volumeOf } from '../../geometry/mesh/measure.ts';
import { circle, computeSignedArea, isPointInRing, rectangle } from '../../geometry/polygon/outline.ts';
import { getCenter } from '../../math/aabb.ts';
import * as vec3 from '../../math/vec3.ts';
import { box, capsule, polygonize, sphere, torus, union } from '../blobs/index.ts';
import { computeUpwindDerivative } from './finite-differences.ts';
import { levelset, movingFront } from './index.ts';

/** The maximum deviation of a vertex from a sphere, relative to `radius`. */
function computeRadialError({ positions }, radius) {
  let maxError = positions.length ? 0 : Infinity;
  for (let i = 0; i < positions.length / 3; i++)
    maxError = Math.max(maxError, Math.abs(Math.hypot(...vec3.fromArray(positions, i)) / radius - 1));
  return maxError;
}

const computeEnclosedArea = (rings) => rings.reduce((sum, ring) => sum + computeSignedArea(ring), 0);

test('the upwind difference is of fifth order', () => {
  const computeError = (h) =>
    Math.abs(
      computeUpwindDerivative(
        Float64Array.from({ length: 7 }, (_, i) => Math.exp((i - 3) * h) / h),
        3,
        1,
      ) - 1,
    );
  expect(Math.log2(computeError(0.1) / computeError(0.05))).toBeCloseTo(5, 0);
});

test.each([0.25, -0.25])('a sphere under speed %d has radius r + F t', (speed) => {
  const front = movingFront(sphere(0.5), { speed, duration: 1, resolution: 64 });
  for (const t of [0.25, 0.6, 1]) expect(computeRadialError(front.meshAt(t), 0.5 + speed * t)).toBeLessThan(0.02);
});

test('a sphere under curvature has radius sqrt(r² - 4 b t) until that has halved, and then vanishes', () => {
  const front = movingFront(sphere(0.5), { curvature: 0.05, resolution: 64 });
  for (const t of [0.3, 0.61, 0.9375])
    expect(computeRadialError(front.meshAt(t), Math.sqrt(0.25 - 0.2 * t))).toBeLessThan(0.02);
  expect(front.meshAt(1.3).positions.length).toBe(0);
});

test('a dumbbell pinches in two', () => {
  const ends = [
    [-0.6, 0, 0],
    [0.6, 0, 0],
  ];
  const front = movingFront(union([capsule(...ends, 0.1), ...ends.map((end) => sphere(0.35, end))]), {
    curvature: 0.01,
  });
  expect([0, 0.3, 1].map((t) => topologyOf(front.meshAt(t)))).toMatchObject(
    [1, 1, 2].map((components) => ({ components, genus: 0 })),
  );
});

test("Zalesak's disc keeps its area and its slot after one revolution at 200 x 200", () => {
  const disc = sphere(0.15, [0.5, 0.75, 0]).subtract(box([0.05, 0.5, 1]).translate([0.5, 0.6, 0]));
  const velocity = [(_, y) => 2 * Math.PI * (0.5 - y), (x) => 2 * Math.PI * (x - 0.5)];
  const front = movingFront(disc, { flat: true, cellSize: 1 / 200, velocity });
  const before = front.ringsAt(0);
  const after = front.ringsAt(1);
  expect(Math.abs(computeEnclosedArea(after) / computeEnclosedArea(before) - 1)).toBeLessThan(0.03);
  const probes = [
    [0.5, 0.83],
    [0.5, 0.63],
    [0.5, 0.87],
    [0.45, 0.65],
    [0.55, 0.65],
  ];
  expect(probes.map((probe) => isPointInRing(after[0], probe))).toEqual([false, false, true, true, true]);
});

test('cost scales with the band, not the grid', () => {
  const measureCost = (offset) =>
    movingFront(union([-offset, offset].map((coordinate) => sphere(0.3, [coordinate, coordinate, coordinate]))), {
      cellSize: 1 / 32,
      speed: 0.1,
      duration: 0.2,
    }).costAt(0.2);
  const nearCost = measureCost(0.5);
  const farCost = measureCost(2);
  expect(farCost.grid / nearCost.grid).toBeGreaterThan(8);
  expect(farCost.updates / nearCost.updates).toBeCloseTo(1, 2);
});

test('advection moves a front beyond its initial grid, independently of the seek order', () => {
  const createFront = () =>
    movingFront(sphere(0.5), { resolution: 16, velocity: [(_x, _y, _z, t) => 2 * t, () => -1, () => 0.5] });
  const forward = createFront();
  const shuffled = createFront();
  const meshes = [0.51, 1.2, 1.5].map(forward.meshAt);
  expect([1.5, 0.51, 1.2].map(shuffled.meshAt)).toEqual([meshes[2], meshes[0], meshes[1]]);
  expect(getCenter(boundsOf(meshes[2]))).toEqual(
    [2.25, -1.5, 0.75].map((coordinate) => expect.closeTo(coordinate, 1.5)),
  );
  expect(volumeOf(meshes[2]) / volumeOf(meshes[0])).toBeCloseTo(1, 1);
});

test('a speed function moves each point at its own speed', () => {
  const front = movingFront(sphere(0.5), { flat: true, speedFunction: (x, y) => Math.hypot(x, y) });
  expect(Math.sqrt(computeEnclosedArea(front.ringsAt(0.5)) / Math.PI) / (0.5 * Math.exp(0.5))).toBeCloseTo(1, 2);
});

test.each([
  ['a torus', torus(), { components: 1, genus: 1 }],
  ['two balls that it does not touch', sphere(0.2).repeat([2, 1, 1], 1.2), { components: 2, genus: 0 }],
  ['a hollow ball', sphere(0.3).shell(0.15), { components: 2, genus: 0 }],
])('a ball morphs into %s, and converges before the last frame', (_, to, topology) => {
  const front = movingFront(sphere(0.32), { to, duration: 1, resolution: 32 });
  const penultimateMesh = front.meshAt(29 / 30);
  expect(topologyOf(penultimateMesh)).toMatchObject(topology);
  expect(
    Math.abs(volumeOf(penultimateMesh) / volumeOf(polygonize(to, { cellSize: front.cellSizeAt(1) })) - 1),
  ).toBeLessThan(0.02);
});

test('in 2D a hole closes as the outline grows, and each frame is an SVG', async () => {
  const scene = await levelset({ outline: [rectangle(1), circle(0.1)], speed: 0.1, resolution: 100 }, { duration: 2 });
  expect([scene.reportAt(0).holes, scene.reportAt(2).holes]).toEqual([1, 0]);
  expect(scene.reportAt(2).area).toBeCloseTo(1 + 4 * 0.2 + Math.PI * 0.04, 1.5);
  expect([0, 2].map((t) => scene.outputs['.svg'](t).match(/Z/g).length)).toEqual([2, 1]);
});

test.each([
  [{ velocity: 'atan2(y, x)' }, /velocity has 1 component/],
  [{ velocity: '1, 2 +, 3' }, /--velocity:1:7/],
  [{ speedFormula: 'sqrt(x)' }, /speed is not finite at the point \[-/],
  [{ curvature: 1e6 }, /takes more than 20,000 steps/],
])('%o is rejected with its cause', async (params, message) => {
  await expect(async () => (await levelset({ resolution: 24, ...params })).reportAt(1)).rejects.toThrow(message);
});

test('a morph to a small distant shape stays connected, and ends on that shape', async () => {
  const to = k.toMesh(k.shape(k.sphere(0.05), { position: [9, 2, 0] }));
  const built = await levelset({ shape: k.box(1), to, resolution: 24 }, { duration: 1 });
  expect([0, 0.25, 0.5, 0.75, 1].map((t) => built.reportAt(t).components)).toEqual([1, 1, 1, 1, 1]);
  expect(volumeOf(k.toMesh(built, 0))).toBeCloseTo(1, 1);
  const last = k.toMesh(built, 1);
  expect(getCenter(boundsOf(last))).toEqual([9, 2, 0].map((value) => expect.closeTo(value, 2)));
  expect(volumeOf(last) / volumeOf(to)).toBeCloseTo(1, 1);
  expect(built.reportAt(1).volume / volumeOf(last)).toBeCloseTo(1, 2);
});

test.each([false, true])(
  '`movingFront` (flat: %s) morphs to a large distant shape as one component, at full resolution',
  (flat) => {
    const to = sphere(8)
      .subtract(sphere(5).translate([-7, 0, 0]))
      .translate([40, -9, 5]);
    const front = movingFront(sphere(0.1), { to, flat, duration: 1, resolution: 32 });
    const meshes = [0, 0.25, 0.5, 0.75, 1].map((t) => front.meshAt(t));
    expect(meshes.map((mesh) => topologyOf(mesh).components)).toEqual([1, 1, 1, 1, 1]);
    expect(boundsOf(meshes[0]).max[0]).toBeCloseTo(0.1, 2);
    expect(boundsOf(meshes[2]).max[0]).toBeCloseTo(24, 0);
    expect(boundsOf(meshes[4]).max.slice(0, 2)).toEqual([48, -1].map((value) => expect.closeTo(value, 0.5)));
  },
);
