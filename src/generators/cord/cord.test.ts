import * as fc from 'fast-check';
import * as k from 'kineform';
import { cord, growCord, Obstacles, rateOf } from 'kineform/cord';
import { describe, expect, test } from 'vitest';
import { computeLineLength, computeMinClearance, createRandomGuide } from '../../../test/support/cords.ts';
import { MeshDistance } from '../../geometry/spatial/mesh-distance.ts';
import * as vec3 from '../../math/vec3.ts';

/** A cylinder of radius 1 along z. */
const POST = k.extrude(k.circle(1, { segments: 256 }), { depth: 4 });
const centerMesh = (mesh) => {
  const { min, max } = k.boundsOf(mesh);
  return { ...mesh, positions: mesh.positions.map((value, i) => value - (min[i % 3] + max[i % 3]) / 2) };
};
const post = centerMesh(POST);
const obstacles = new Obstacles(centerMesh(POST));
const ARCH = [
  [-3, 0, 0],
  [0, 2, 0],
  [3, 0, 0],
];
const createOrbit = (revolutions) =>
  k.curveOf((s) => [-3 * Math.cos(2 * Math.PI * revolutions * s), 3 * Math.sin(2 * Math.PI * revolutions * s), 0]);

function getPointAlong(line, fraction) {
  let remaining = fraction * computeLineLength(line);
  for (let i = 1; i < line.length; i++) {
    const segmentLength = vec3.distance(line[i - 1], line[i]);
    if (remaining < segmentLength) return vec3.lerp(line[i - 1], line[i], remaining / segmentLength);
    remaining -= segmentLength;
  }
  return line.at(-1);
}

const computeMaxDeviation = (a, b) =>
  Math.max(
    ...Array.from({ length: 101 }, (_, i) => vec3.distance(getPointAlong(a, i / 100), getPointAlong(b, i / 100))),
  );

describe('the centre line', () => {
  test.each([
    [0.5, 0.01],
    [2.5, 0.01],
    [0.5, 0.4],
    [2.5, 0.4],
    [0.5, 0],
  ])('a taut cord of %f turns and radius %f is two tangents and an arc', (revolutions, radius) => {
    const wrapRadius = 1 + radius;
    const expected =
      2 * Math.sqrt(9 - wrapRadius ** 2) + wrapRadius * (2 * Math.PI * revolutions - 2 * Math.acos(wrapRadius / 3));
    expect(
      Math.abs(computeLineLength(growCord(createOrbit(revolutions), { obstacles, radius })) / expected - 1),
    ).toBeLessThan(0.005);
  });

  test('with no obstacle it is the closed form', () => {
    const a = rateOf(0.3);
    const w = Math.PI;
    const line = growCord(
      k.curveOf((u) => [Math.cos(w * u), Math.sin(w * u), 0]),
      { stiffness: 0.3, steps: 200 },
    );
    for (const [i, point] of line.slice(0, 201).entries()) {
      const u = i / 200;
      const fraction = a / (a * a + w * w);
      const decay = Math.exp(-a * u);
      const x = decay + fraction * (a * Math.cos(w * u) + w * Math.sin(w * u) - a * decay);
      const y = fraction * (a * Math.sin(w * u) - w * Math.cos(w * u) + w * decay);
      expect(vec3.distance(point, [x, y, 0])).toBeLessThan(1e-4);
    }
  });

  test.each([0, 0.1, 0.5, 0.9, 1])('at stiffness %f, four times the steps move it by under 0.5%%', (stiffness) => {
    for (const testObstacles of [undefined, obstacles]) {
      const [coarse, fine] = [200, 800].map((steps) =>
        growCord(createOrbit(1.5), { stiffness, steps, obstacles: testObstacles, radius: 0.05 }),
      );
      expect(computeMaxDeviation(coarse, fine) / computeLineLength(fine)).toBeLessThan(0.005);
    }
  });

  test('above stiffness 0 it has no kink, also where it meets and leaves the post', () => {
    const line = growCord(createOrbit(1.5), { stiffness: 0.1, steps: 2000, obstacles, radius: 0.2 });
    expect(computeMinClearance(line, post, 0.05)).toBeLessThan(0.202);
    const directions = line.slice(1).map((point, i) => vec3.normalize(vec3.subtract(point, line[i])));
    expect(Math.min(...directions.slice(1).map((direction, i) => vec3.dot(direction, directions[i])))).toBeGreaterThan(
      Math.cos(0.05),
    );
  });

  test('small changes of its parameters make small changes in it', () => {
    const base = { stiffness: 0.1, radius: 0.1, length: 7, elasticity: 0.5 };
    for (const name of Object.keys(base)) {
      const lines = Array.from({ length: 20 }, (_, i) =>
        growCord(createOrbit(1.5), { ...base, obstacles, [name]: base[name] + (i - 10) / 1000 }),
      );
      for (let i = 1; i < lines.length; i++) expect(computeMaxDeviation(lines[i - 1], lines[i])).toBeLessThan(0.05);
    }
  });

  test('length and elasticity truncate or extend it', () => {
    const guide = k.spline([
      [0, 0, 0],
      [4, 0, 0],
    ]);
    const getEndX = (options) => growCord(guide, options).at(-1)[0];
    expect(
      [getEndX({}), getEndX({ length: 1 }), getEndX({ length: 6 }), getEndX({ length: 2, elasticity: 0.5 })].map((x) =>
        x.toFixed(6),
      ),
    ).toEqual([4, 1, 6, 3].map((x) => x.toFixed(6)));
  });

  test.each([
    ['box', k.box(1.5)],
    ['torus', k.torus()],
    ['sheet', k.box([0.001, 2, 2])],
  ])('guides through a %s are pushed out, and no cord enters it', (_, mesh) => {
    const testObstacles = new Obstacles(mesh);
    fc.assert(
      fc.property(fc.nat(), fc.constantFrom(0, 0.3, 1), fc.constantFrom(undefined, 15), (seed, stiffness, length) => {
        const line = growCord(k.spline(createRandomGuide(k.createRandom(seed), 1.2)), {
          stiffness,
          length,
          obstacles: testObstacles,
          radius: 0.03,
        });
        expect(computeMinClearance(line, mesh, 0.01)).toBeGreaterThan(0.027);
      }),
      { seed: 8, numRuns: 20 },
    );
  });
});

test.each([18, 42])('a thin cord wraps around the edge of a box (seed %i)', (seed) => {
  const guide = k.spline(createRandomGuide(k.createRandom(seed), 0.9));
  const line = growCord(guide, { obstacles: new Obstacles(k.box(1.5)), radius: 0.003 });
  expect(computeMinClearance(line, k.box(1.5), 0.005)).toBeGreaterThan(0.0027);
});

test.each([1, 2, 3, 4])('cached segment queries agree with the signed distance field (seed %i)', (seed) => {
  const mesh = k.torus(0.5, 0.2, { segments: 24 });
  const radius = 0.03;
  const query = new Obstacles(mesh).sightFor(radius);
  const field = new MeshDistance(mesh);
  const [tips, ends] = ['tips', 'ends'].map((key) => k.spline(createRandomGuide(k.createRandom(seed).for(key), 0.9)));
  const outcomes = new Set();
  for (let i = 0; i <= 400; i++) {
    const from = tips.pointAt(i / 4000);
    const to = ends.pointAt(i / 400);
    const depths = Array.from({ length: 301 }, (_, j) => field.computeSignedDistance(...vec3.lerp(from, to, j / 300)));
    const minDistance = Math.min(...depths);
    const contact = query.findContact(from, to);
    if (query.isClear(to)) expect(Math.abs(depths[300])).toBeGreaterThanOrEqual(radius);
    if (
      minDistance < radius / 4 ||
      Math.min(depths[0], depths[300]) < 2 * radius ||
      Math.abs(minDistance - radius) < 1e-3
    )
      continue;
    expect(Boolean(contact)).toBe(minDistance < radius);
    outcomes.add(minDistance < radius);
  }
  expect(outcomes.size).toBe(2);
});

describe('the generator', () => {
  const getCordMesh = (built, t) => k.toMesh(k.scene([built.children.at(-1)]), t);

  test.each([{ style: 'tube' }, { style: 'rope' }, { width: 0.6 }, { width: 0.6, twist: 400 }])(
    '%j is closed, faces out and rests on the post',
    async (params) => {
      const mesh = getCordMesh(await cord({ guide: ARCH, obstacles: post, thickness: 0.1, ...params }));
      expect(k.topologyOf(mesh).closed).toBe(true);
      expect(k.volumeOf(mesh)).toBeGreaterThan(0);
      const field = new MeshDistance(post);
      const minDistance = Math.min(
        ...Array.from({ length: mesh.positions.length / 3 }, (_, i) =>
          field.computeSignedDistance(...vec3.fromArray(mesh.positions, i)),
        ),
      );
      expect(minDistance).toBeGreaterThan(-1e-3);
      expect(minDistance).toBeLessThan(0.02);
    },
  );

  test('a rising obstacle lifts the cord, and a guide can be any curve', async () => {
    const rising = k.scene({ duration: 1 }, [k.shape(post, { position: (t) => [0, 2 * t - 2, 0] })]);
    const clip = k.compile(
      await cord({ guide: () => createOrbit(0.5), obstacles: rising, thickness: 0.1 }, { duration: 1 }),
    );
    const getMaxY = (t) =>
      Math.max(
        ...clip
          .seek(t)
          .meshes.at(-1)
          .positions.filter((_, i) => i % 3 === 1),
      );
    expect([getMaxY(0), getMaxY(0.75), getMaxY(1)].map((y) => y.toFixed(2))).toEqual(['0.05', '0.60', '1.10']);
  });

  test('many cords may end right beside an obstacle', async () => {
    const built = await cord({
      guide: [
        [-3, 0, 0],
        [0, 2, 0],
        [1.1, 0, 0],
      ],
      obstacles: post,
      count: 12,
      segments: 40,
    });
    expect(k.topologyOf(k.toMesh(built)).components).toBe(13);
  });

  test('an end inside an obstacle is rejected, naming the obstacle', () =>
    expect(
      cord({
        guide: [
          [-3, 0, 0],
          [0, 0, 0],
        ],
        obstacles: k.shape(post, { name: 'pillar' }),
      }),
    ).rejects.toThrow(/the guide's end, \[0, 0, 0\], is inside the obstacle "pillar"/));
});
