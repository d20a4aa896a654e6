import {
  box,
  compile,
  createRandom,
  extrude,
  flipped,
  massOf,
  mergeMeshes,
  plane,
  sphere,
  torus,
  volumeOf,
} from 'kineform';
import { settle } from 'kineform/settle';
import { loadPhysics, movedBy } from 'kineform/world';
import { describe, expect, test } from 'vitest';
import { MeshDistance } from '../../geometry/spatial/mesh-distance.ts';
import { quatFromAxisAngle, rotateVector } from '../../math/quaternion.ts';
import { worldFromLocal } from '../../math/rigid-transform.ts';
import * as vec3 from '../../math/vec3.ts';

const { closestPoints, convexPartsOf, firstTouch, simulateBodies, solidOf, surfaceOf } = await loadPhysics();
const range = (count) => Array.from({ length: count }, (_, i) => i + 1);
const closeTo = (values, digits) => values.map((value) => expect.closeTo(value, digits));
const getRandomVector = (random, size) => [0, 1, 2].map(() => size * (2 * random() - 1));
const getRandomRotation = (random) => quatFromAxisAngle(getRandomVector(random, 1), 360 * random());
const ROD = box([1, 0.01, 0.01]);
const WALL = box([0.002, 400, 400]);
const getRodEnds = (placement) => [-0.5, 0.5].map((x) => worldFromLocal(placement, [x, 0, 0]));

describe('convex parts', () => {
  test('a convex mesh is its own part, for either orientation and with a cavity', () => {
    for (const mesh of [box(2), flipped(box(2)), mergeMeshes([box(2), flipped(box(1))])])
      expect(convexPartsOf(mesh).map(volumeOf)).toEqual([expect.closeTo(8, 5)]);
  });

  test('the parts of a torus fill it and leave its hole open', () => {
    const parts = convexPartsOf(torus(1, 0.25));
    const distanceQueries = parts.map((part) => new MeshDistance(part));
    const contains = (...point) =>
      distanceQueries.some((distanceQuery) => distanceQuery.computeSignedDistance(...point) < 1e-4);
    expect(range(50).every((i) => contains(Math.cos(i), 0, Math.sin(i)))).toBe(true);
    expect(range(50).some((i) => contains(0.62 * Math.cos(i), 0, 0.62 * Math.sin(i)))).toBe(false);
    expect(parts.reduce((sum, part) => sum + volumeOf(part), 0) / volumeOf(torus(1, 0.25))).toBeLessThan(1.1);
  });
});

describe('closest points', () => {
  test.each(range(10))(
    'of a rotated box and a floor are its lowest corner and the point below it (seed %d)',
    (seed) => {
      const random = createRandom(seed);
      const placed = {
        solid: solidOf(box([1, 2, 3])),
        position: [random(), 3, random()],
        rotation: getRandomRotation(random),
      };
      const corners = range(8).map((i) =>
        worldFromLocal(placed, [i & 1 ? 0.5 : -0.5, i & 2 ? 1 : -1, i & 4 ? 1.5 : -1.5]),
      );
      const [x, y, z] = corners.reduce((low, corner) => (corner[1] < low[1] ? corner : low));
      expect(closestPoints(placed, { solid: surfaceOf(plane(10, { segments: 7 })) })).toEqual({
        distance: expect.closeTo(y, 9),
        points: [closeTo([x, y, z], 6), closeTo([x, 0, z], 6)],
        normal: closeTo([0, -1, 0], 6),
      });
    },
  );

  test('respect concavities, and give a penetration depth for overlapping solids', () => {
    const ball = solidOf(sphere(0.2));
    expect(closestPoints({ solid: ball }, { solid: surfaceOf(torus(1, 0.25)) }).distance).toBeCloseTo(0.55, 2);
    const cube = solidOf(box(1));
    expect(closestPoints({ solid: cube }, { solid: cube, position: [0.9, 0, 0] }).distance).toBeCloseTo(-0.1, 4);
  });
});

describe('first touch', () => {
  const rod = solidOf(ROD);

  test.each(range(20))('a fast spinning rod stops at its first contact with a thin wall (seed %d)', (seed) => {
    const random = createRandom(seed);
    const from = { position: [-0.6 - random(), 0, 0], rotation: getRandomRotation(random) };
    const motion = {
      move: [2 + 50 * random(), random(), 0],
      turn: { axis: getRandomVector(random, 1), angle: 7200 * random() },
    };
    const wall = seed % 2 ? solidOf(box([0.002, 8, 8])) : surfaceOf(box([0.002, 8, 8]));
    const { share: fraction, hit } = firstTouch({ solid: rod, ...from }, motion, [{ solid: wall }]);
    const getClearance = (s) => {
      const placed = movedBy(from, motion, s);
      const corners = range(8).map((i) => [i & 1 ? 0.5 : -0.5, i & 2 ? 0.005 : -0.005, i & 4 ? 0.005 : -0.005]);
      return -0.001 - Math.max(...corners.map((corner) => worldFromLocal(placed, corner)[0]));
    };
    expect(hit.obstacle).toBe(0);
    expect(getClearance(fraction)).toBeLessThan(1.1e-4);
    expect(Math.min(...range(500).map((i) => getClearance((fraction * i) / 500)))).toBeGreaterThan(0);
  });

  test('a full revolution still hits an obstacle in its path', () => {
    const post = { solid: solidOf(box(0.01)), position: [0, 0, -0.4] };
    const { share: fraction } = firstTouch({ solid: rod }, { turn: { axis: [0, 1, 0], angle: 360 } }, [post]);
    expect(360 * fraction).toBeCloseTo(90 - (Math.atan(0.005 / 0.395) + Math.asin(0.005 / 0.395)) * (180 / Math.PI), 1);
  });

  test('a desk slides and rotates over a tiled floor, stops at a wall under repeated pushes, and can move away', () => {
    const obstacles = [
      { solid: surfaceOf(plane(10, { segments: 20 })) },
      { solid: solidOf(box([0.1, 3, 9])), position: [3, 0, 0] },
    ];
    let desk = { solid: solidOf(box(1)), position: [-3, 0.5003, 0] };
    const push = (motion) => {
      const { position, rotation, share: fraction } = firstTouch(desk, motion, obstacles);
      desk = { ...desk, position, rotation };
      return fraction;
    };
    expect(push({ move: [2, 0, 1], turn: { axis: [0, 1, 0], angle: 180 } })).toBe(1);
    for (let i = 0; i < 200; i++) push({ move: [i % 2 ? 9 : 0.001, 0, 0] });
    expect(desk.position[0]).toBeLessThan(2.45);
    expect(desk.position[0]).toBeGreaterThan(2.4498);
    expect([push({ move: [0, 0, -2] }), push({ move: [-1, 0, 0] })]).toEqual([1, 1]);
  });
});

describe('bodies', () => {
  test.each(
    [0.02, 0.2, 5].flatMap((size) => [0.47, 0.53].flatMap((overhang) => [0, 0.6].map((mu) => [size, overhang, mu]))),
  )('a brick of length %d that overhangs by %d tips only past one half (friction %d)', (s, overhang, friction) => {
    const table = { mesh: box(3 * s), position: [-1.5 * s, 1.5 * s, 0], fixed: true };
    const brick = { mesh: box([s, s / 4, s / 2]), position: [(overhang - 0.5) * s, 3.125 * s, 0] };
    const { position } = simulateBodies([table, brick], { friction }).placementAt(8, 1);
    expect(position[1] / s).toEqual(
      overhang < 0.5 ? expect.toSatisfy((y) => Math.abs(y - 3.125) < 0.01) : expect.toSatisfy((y) => y < 0.6),
    );
  });

  test.each([
    ['box', box([0.5, 0.2, 0.3])],
    ['ring', torus(0.3, 0.1, { segments: 16 })],
    [
      'bracket',
      extrude(
        [
          [0, 0],
          [1, 0],
          [1, 0.2],
          [0.2, 0.2],
          [0.2, 1],
          [0, 1],
        ],
        { depth: 0.4 },
      ),
    ],
  ])('the contact forces on a resting %s sum to its weight, with no torque about its centre of mass', (_, mesh) => {
    const bodies = simulateBodies([
      { mesh, position: [0, 1.2, 0], rotation: quatFromAxisAngle([1, 2, 3], 40), density: 900 },
    ]);
    const { mass, center } = massOf(mesh, 900);
    const forces = bodies.forcesAt(8, 0);
    const worldCenter = worldFromLocal(bodies.placementAt(8, 0), center);
    expect(bodies.movingAt(8)).toBe(0);
    expect(
      forces
        .map(({ force }) => force)
        .reduce(vec3.add)
        .map((f) => f / (9.81 * mass)),
    ).toEqual(closeTo([0, 1, 0], 2));
    const torque = forces
      .map(({ point, force }) => vec3.cross(vec3.subtract(point, worldCenter), force))
      .reduce(vec3.add);
    expect(vec3.length(torque) / (9.81 * mass)).toBeLessThan(0.005);
  });

  test('the lower of two boxes carries both', () => {
    const bodies = simulateBodies([0.5, 1.5].map((y) => ({ mesh: box(1), position: [0, y, 0], density: 100 })));
    const from = (other) => bodies.forcesAt(3, 0).reduce((sum, f) => sum + (f.from === other ? f.force[1] : 0), 0);
    expect([from(-1) / 981, from(1) / 981]).toEqual(closeTo([2, -1], 2));
  });

  test('free fall follows g t² / 2, also between steps', () => {
    const bodies = simulateBodies([{ mesh: box(1), position: [0, 10, 0] }]);
    for (const t of [0.3, 0.508, 1])
      expect((10 - bodies.placementAt(t, 0).position[1]) / (4.905 * t * t)).toBeCloseTo(1, 1);
  });

  test.each([0, 0.2, 0.6])('a box on a 20° slope obeys Coulomb friction (friction %d)', (friction) => {
    const rotation = quatFromAxisAngle([0, 0, 1], 20);
    const start = rotateVector(rotation, [0, 0.75, 0]);
    const slope = { mesh: box([40, 1, 5]), rotation, fixed: true };
    const bodies = simulateBodies([slope, { mesh: box(0.5), position: start, rotation }], { friction, floor: false });
    const acceleration = 9.81 * Math.max(0, Math.sin(Math.PI / 9) - friction * Math.cos(Math.PI / 9));
    expect(vec3.distance(bodies.placementAt(2, 1).position, start)).toBeCloseTo(2 * acceleration, 1);
  });

  test.each(range(30))('a fast spinning rod does not tunnel through a thin wall (seed %d)', (seed) => {
    const random = createRandom(seed);
    const rod = {
      mesh: ROD,
      position: [-0.6 - random(), 0, 0],
      velocity: [1 + 60 * random(), 0, 0],
      spin: [0, 1700 * random(), 11000 * random()],
    };
    const bodies = simulateBodies([rod, { mesh: WALL, fixed: true }], { gravity: 0, floor: false });
    expect(
      Math.max(...range(30).flatMap((i) => getRodEnds(bodies.placementAt(i / 30, 0)).map(([x]) => x))),
    ).toBeLessThan(0.02);
  });

  test('a band that presses one desk against another aligns them', () => {
    const desk = box([0.8, 0.5, 1.6]);
    const band = { at: [0, 0, 0], to: () => [0, 0.25, 0] };
    const pulled = { mesh: desk, position: [-2, 0.25, 0], rotation: quatFromAxisAngle([0, 1, 0], 25), band };
    const bodies = simulateBodies([{ mesh: box([0.8, 0.5, 3]), position: [0, 0.25, 0], fixed: true }, pulled], {
      friction: 0.1,
    });
    const { position, rotation } = bodies.placementAt(5, 1);
    expect([position[0], ...rotateVector(rotation, [1, 0, 0])]).toEqual(closeTo([-0.8, 1, 0, 0], 2));
  });
});

describe('settle', () => {
  test('a drag lifts a body by the grabbed point, a drop releases it, and a replay is identical', async () => {
    const build = () => settle({ bodies: [{ position: [0, 0.5, 0] }] });
    const clip = compile(await build());
    const getHeight = (queriedClip, t) => queriedClip.seek(t).worlds[10];
    clip.record({ time: 1, target: 'body-1', type: 'drag', value: [0, 1, 0] });
    clip.record({ time: 1.1, target: 'body-1', type: 'drag', value: [0, 4, 0] });
    expect(getHeight(clip, 4)).toBeCloseTo(3.5 - 9.81 / 64, 1);
    clip.record({ time: 4, target: 'body-1', type: 'drop' });
    expect(getHeight(clip, 9)).toBeCloseTo(0.5, 2);
    expect(getHeight(clip, 4.5)).toBe(getHeight(compile(await build(), { events: clip.events }), 4.5));
  });

  test('ends at rest, with the floor carrying all the weight', async () => {
    const dropped = await settle({
      bodies: [{ rotation: [20, 0, 10] }, { shape: 'octahedron', position: [3, 2, 0], scale: 2 }],
    });
    const { moving, floorForce, weight, mass } = dropped.reportAt(dropped.duration);
    expect([moving, floorForce / weight, mass / 700]).toEqual([0, expect.closeTo(1, 2), expect.closeTo(1 + 4 / 3, 4)]);
  });

  test('an open surface can be static, but is rejected by name as a dynamic body', async () => {
    const overhang = await settle({
      bodies: [{ shape: plane(9), position: [0, 2, 0], fixed: true }, { position: [0, 4, 0] }],
    });
    expect(compile(overhang).seek(overhang.duration).worlds[22]).toBeCloseTo(2.5, 2);
    await expect(settle({ bodies: [{}, { shape: plane() }] })).rejects.toThrow(/body-2.*no volume/s);
  });
});
