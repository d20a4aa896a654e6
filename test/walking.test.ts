import {
  box,
  compile,
  copies,
  createRandom,
  deforming,
  flipped,
  group,
  plane,
  scene,
  shape,
  simulate,
  summarize,
  toMesh,
} from 'kineform';
import { carveMaze, maze, walkingRoute } from 'kineform/maze';
import { createView } from 'kineform/three';
import { walkthrough } from 'kineform/walkthrough';
import { BODY, Culler, findCells, recordStep, Walk, walkable, withWalk } from 'kineform/world';
import { PerspectiveCamera } from 'three';
import { describe, expect, test } from 'vitest';
import { createSmallBuilding } from './support/small-building.ts';
import { auditCulling, followWaypoints, getRandomPoint } from './support/walking.ts';

const RATES = [5, 30, 144];
const SIZES = { rows: 4, columns: 4, levels: 3, loops: 1 };
const createBlock = (size, position, props = {}) => shape(box(), { scale: size, position, ...props });
const GROUND = createBlock([60, 1, 60], [0, -0.5, 0]);
const createWalk = (nodes, start = { position: [0, 0, 0] }) =>
  new Walk(compile(scene({ duration: 60, building: { start } }, [GROUND, nodes])));

/** The positions of a walker under constant input. */
function simulateWalk(walk, seconds, fps, stride = { forward: 1 }, from = 0) {
  return Array.from(
    { length: seconds * fps },
    (_, i) => walk.step(from + (i + 1) / fps, { ...stride, seconds: 1 / fps }).position,
  );
}

describe.each(RATES)('a walker at %d fps', (fps) => {
  const sheet = plane(40);
  const upright = { rotation: [90, 0, 0], position: [0, 0, -2] };

  test.each([
    ['a sheet', shape(sheet, upright)],
    ['the back of a sheet', shape(flipped(sheet), upright)],
    ['copies', copies(box(), { count: 40 }, (pose, i) => pose.position(i - 20, 1, -2.005).scale(1, 2, 0.01))],
    ['an animated sheet', shape(sheet, { ...upright, position: (t) => [0, Math.sin(t), -2] })],
    [
      'a deforming sheet',
      shape(
        deforming(sheet, () => {}),
        upright,
      ),
    ],
  ])('runs at %s for 10 s and never crosses it', (_, wall) => {
    const depths = simulateWalk(createWalk(wall), 10, fps, { forward: 1, runs: true }).map(([, , z]) => z);
    expect(Math.min(...depths)).toBeGreaterThan(-2 + BODY.radius - 0.01);
    expect(depths.at(-1)).toBeCloseTo(-2 + BODY.radius, 2);
  });

  test('slides along a wall at the tangential component of its velocity', () => {
    const path = simulateWalk(createWalk(shape(sheet, upright), { position: [0, 0, 0], heading: 30 }), 4, fps);
    expect(path.at(-1)[0] - path.at(-1 - fps)[0]).toBeCloseTo(-2.2 * Math.sin(Math.PI / 6), 2);
  });

  test('is stopped by an acute corner', () => {
    const sides = [-1, 1].map((side) =>
      group({ position: [0, 0, -6], rotation: [0, 8 * side, 0] }, createBlock([0.001, 3, 9], [0, 1, 4])),
    );
    const [x, , z] = simulateWalk(createWalk(sides), 10, fps, { forward: 1, right: 0.2, runs: true }).at(-1);
    expect(Math.abs(x)).toBeLessThan(0.02);
    expect(z).toBeCloseTo(-6 + BODY.radius / Math.sin((8 * Math.PI) / 180), 1);
  });

  test('is not squeezed through a wall, nor carried through one', () => {
    const press = createBlock([9, 2, 4], [0, 0, 0], { position: (t) => [0, 1, 3 - t] });
    const belt = createBlock([3, 0.1, 30], [0, 0, 0], { position: (t) => [0, 0.05, -2 * t] });
    for (const mover of [press, belt]) {
      const depths = simulateWalk(createWalk([shape(sheet, upright), mover]), 6, fps, {}).map(([, , z]) => z);
      expect(Math.min(...depths)).toBeGreaterThan(-2 + BODY.radius - 0.01);
      expect(Math.min(...depths)).toBeLessThan(-1.5);
    }
  });

  test('climbs a step and a ramp, but not a table or a cliff, and does not pass under a low ceiling', () => {
    const getEndPosition = (obstacle) => simulateWalk(createWalk(obstacle), 3, fps).at(-1);
    const createSlope = (degrees) => shape(sheet, { position: [0, 0, -2], rotation: [degrees, 0, 0] });
    expect(getEndPosition(createBlock([9, 0.3, 20], [0, 0.15, -12]))[1]).toBeCloseTo(0.3);
    const [, y, z] = getEndPosition(createSlope(30));
    expect(y / (-2 - z)).toBeCloseTo(Math.tan(Math.PI / 6), 0);
    expect(y).toBeGreaterThan(2);
    for (const obstacle of [
      createBlock([9, 0.05, 2], [0, 0.7, -3]),
      createSlope(65),
      createBlock([9, 0.1, 2], [0, 1.6, -3]),
    ])
      expect(getEndPosition(obstacle)).toEqual([expect.closeTo(0), expect.closeTo(0), expect.closeTo(-1.85, 0)]);
  });

  test('falls from a height onto a thin floor, and passes through non-solid nodes', () => {
    const nodes = [shape(sheet, { position: [0, 3, 0] }), group({ metadata: { solid: false } }, shape(sheet, upright))];
    const [, y, z] = simulateWalk(createWalk(nodes, { position: [0, 30, 0] }), 5, fps).at(-1);
    expect([y, z]).toEqual([expect.closeTo(3), expect.closeTo(-10.8, 0)]);
  });

  test('rotates with a turntable', () => {
    const walk = createWalk(shape(box(), { scale: [8, 0.2, 8], rotation: (t) => [0, 45 * t, 0] }), {
      position: [2, 0.1, 0],
    });
    walk.step(0, { seconds: 0.1 });
    expect(simulateWalk(walk, 2, fps, {}).at(-1)).toEqual([expect.closeTo(0), expect.closeTo(0.1), expect.closeTo(-2)]);
    expect(walk.state.heading).toBeCloseTo(90);
  });

  test('waits at a closed door, passes when it opens, and rides the lift up and down', () => {
    const walk = new Walk(compile(createSmallBuilding()));
    walk.place({ position: [4.7, 0, 1] });
    expect(simulateWalk(walk, 2, fps).at(-1)[2]).toBeCloseTo(0.03 + BODY.radius, 2);
    expect(simulateWalk(walk, 2, fps, { forward: 1 }, 2).at(-1)[2]).toBeLessThan(-1);
    followWaypoints(
      walk,
      [
        [7, 0, -3],
        [9.2, 0, -3],
      ],
      { fps, from: 16 },
    );
    const getLiftHeight = (t) => simulateWalk(walk, 4, fps, {}, t).at(-1)[1];
    expect([getLiftHeight(20), getLiftHeight(24), getLiftHeight(28)]).toEqual([
      expect.closeTo(3.2),
      expect.closeTo(3.2),
      expect.closeTo(0),
    ]);
  });

  test('gets from the start of a maze to its finish and back, by the stairs', async () => {
    const seed = fps;
    const walk = new Walk(compile(await maze({ ...SIZES, form: 'closed' }, { seed })));
    const route = walkingRoute(carveMaze({ ...SIZES, stairwells: 1, seed }));
    const t = followWaypoints(walk, route, { fps });
    expect(walk.state).toMatchObject({ position: { 1: expect.closeTo(6) }, race: { isWon: false } });
    const x = 3.5 * 4.4;
    const y = 6;
    const z = 3.5 * 4.4;
    followWaypoints(walk, [[x + 1.6, y, z + 0.6]], { fps, from: t });
    expect(walk.state.race).toEqual({ isWon: true, seconds: expect.closeTo(t, -1) });
    followWaypoints(walk, route.toReversed(), { fps, from: t + 5 });
  });
});

test('a random walk stays inside the building', () => {
  const walk = new Walk(compile(createSmallBuilding()));
  const random = createRandom(4);
  for (let t = 0; t < 240; t += 0.2) {
    const [x, y, z] = walk.step(t, { seconds: 0.2, forward: 1, runs: true, turn: 90 * (random() - 0.5) }).position;
    expect(x > 0.3 && x < 10.1 && y > -0.03 && y < 3.5 && z > -5.7 && z < 8.7, `${[x, y, z]}`).toBe(true);
  }
});

test('a scene without a building starts the walk outside', () => {
  const walk = new Walk(compile(createBlock([2, 3, 2], [5, 11.5, 0])));
  expect(walk.indoors).toBe(false);
  expect(simulateWalk(walk, 4, 30).at(-1)).toEqual([
    expect.closeTo(5),
    expect.closeTo(10),
    expect.closeTo(1 + BODY.radius),
  ]);
  expect(simulateWalk(new Walk(compile(scene([]))), 1, 30).at(-1)[1]).toBe(0);
});

describe('culling', () => {
  const sampleMazePoint = (random) => getRandomPoint({ min: [0, 0, 0], max: [17.6, 8.8, 17.6] }, random);
  const sampleHousePoint = (random) => getRandomPoint({ min: [-1, -0.5, -7], max: [11, 6.8, 10] }, random);

  test('culls nothing that a ray can hit in the maze, from 1,000 viewpoints', async () => {
    const clip = compile(await maze({ ...SIZES, form: 'closed' }));
    const { hits, missed, visibleFraction } = auditCulling(clip, sampleMazePoint, { times: [0, 2.5, 7, 10] });
    expect([missed, hits > 20_000, visibleFraction < 0.06]).toEqual([0, true, true]);
  });

  test('nor with computed cells for the maze as one mesh', async () => {
    const walkableMaze = walkable(toMesh(await maze({ ...SIZES, levels: 2, ghosts: 0, form: 'closed' })));
    const { missed, visibleFraction } = auditCulling(
      compile(walkableMaze),
      (random) => sampleMazePoint(random).with(1, 5.8 * random()),
      {
        viewpoints: 300,
      },
    );
    expect(missed).toBe(0);
    expect(visibleFraction).toBeLessThan(0.2);
  });

  test.each(['declared', 'computed'])('nor through doors and windows, with %s cells', (kind) => {
    const clip = compile(createSmallBuilding());
    const building = kind === 'computed' ? findCells(clip) : undefined;
    expect(auditCulling(clip, sampleHousePoint, { viewpoints: 400, times: [0, 2.1, 6, 24.5], building }).missed).toBe(
      0,
    );
  });

  test('the audit detects a missing portal', () => {
    const clip = compile(createSmallBuilding());
    const building = { ...clip.scene.building, portals: clip.scene.building.portals.slice(1) };
    expect(auditCulling(clip, sampleHousePoint, { viewpoints: 200, times: [6], building }).missed).toBeGreaterThan(0);
  });

  test('glass and back faces do not occlude, and a wall does', () => {
    const isVisible = (props, side) => {
      const wall = shape(plane(20), { rotation: [90, 0, 0], ...props });
      const clip = compile([wall, createBlock(0.5, [0, 0, -3 * side])].map((node) => group([node])));
      const camera = { position: [0, 0, 3 * side], target: [0, 0, 0], fov: 40, aspect: 1 };
      return new Culler(clip, findCells(clip)).see(0, camera).items.includes(1);
    };
    const oneSided = { doubleSided: false };
    expect([
      isVisible(oneSided, 1),
      isVisible(oneSided, -1),
      isVisible({ doubleSided: true }, -1),
      isVisible({ opacity: 0.5 }, 1),
    ]).toEqual([false, true, false, true]);
  });

  test('a click opens a portal, and only then is the room behind it updated and drawn', () => {
    const door = simulate({
      start: () => ({ isOpen: false }),
      step: (state, { events }) => {
        state.isOpen ||= events.length > 0;
      },
    });
    const sampledTimes = [];
    const building = {
      cells: [
        { name: 'a', min: [-2, 0, 0], max: [2, 3, 4] },
        { name: 'b', min: [-2, 0, -4], max: [2, 3, 0] },
      ],
      portals: [{ from: 'a', to: 'b', min: [-1, 0, 0], max: [1, 2, 0], open: (t) => door.at(t).isOpen }],
    };
    const top = shape(box(), { cell: 'b', position: (t) => sampledTimes.push(t) && [0, 1 + t / 100, -2] });
    const view = createView(scene({ listeners: [door], building }, top));
    const camera = new PerspectiveCamera().translateY(1).translateZ(3);
    const getDrawState = (t) => {
      view.seekFrom(t, camera);
      return [view.children.filter((child) => child.visible).length, sampledTimes.includes(t)];
    };
    view.clip.record({ time: 2, type: 'click', target: '' });
    expect([getDrawState(3), getDrawState(1), getDrawState(4)]).toEqual([
      [1, true],
      [0, false],
      [1, true],
    ]);
    getDrawState(1);
    view.seek(1);
    expect(view.children.filter((child) => child.visible).length).toBe(1);
  });
});

describe('walkthrough', () => {
  test('reports cells and portals, and preserves its input', async () => {
    expect(summarize(await walkthrough({ building: createSmallBuilding() })).report).toEqual({ cells: 4, portals: 6 });
    const mesh = toMesh(createSmallBuilding(), 6);
    const result = await walkthrough({ building: mesh });
    expect(summarize(result)).toMatchObject({ triangles: summarize(mesh).triangles, bounds: summarize(mesh).bounds });
    expect(compile(result).layout.shapes.length).toBeGreaterThan(3);
    expect(new Walk(compile(result)).indoors).toBe(true);
  });

  test.each([
    [
      {
        cells: [{ name: 'hall', min: [0, 0, 0], max: [1, 1, 1] }],
        portals: [{ from: 'hal', min: [0, 0, 0], max: [0, 1, 1] }],
      },
      /portal 1.*unknown cell "hal".*hall/s,
    ],
    [{ cells: [{ name: 'hall', min: [2, 0, 0], max: [1, 1, 1] }] }, /cell hall.*box/s],
    [{ start: { position: [0, 0] } }, /building\.start/],
    [{ portal: [] }, /portals/],
  ])('rejects the building %j', (building, message) => {
    expect(() => scene({ building }, box())).toThrow(message);
  });
});

test('a recorded walk is a camera that continues while the scene loops', () => {
  const recording = { steps: [] };
  for (const t of [0, 50, 10, 40]) recordStep(recording, t, { eye: [t, 1.6, 0], heading: 9 * t, pitch: 0 });
  const plain = compile(createSmallBuilding());
  const clip = compile(withWalk(createSmallBuilding(), recording));
  const getWorldMatrix = (sampledClip, name, t) => [
    ...sampledClip
      .seek(t)
      .worlds.subarray(12 * sampledClip.layout.names.indexOf(name))
      .slice(0, 12),
  ];
  expect([recording.steps.length, clip.layout.duration]).toEqual([3, 40]);
  expect(getWorldMatrix(clip, 'walk', 30).slice(6)).toEqual(
    [-1, 0, 0, 30, 1.6, 0].map((value) => expect.closeTo(value)),
  );
  expect(getWorldMatrix(clip, 'lift', 22.5)).toEqual(getWorldMatrix(plain, 'lift', 6.5));
  expect([22, 29].map((t) => clip.scene.building.portals[0].open(t))).toEqual([true, false]);
});

test('a recorded walk preserves the paths of recorded clicks', () => {
  const lampState = simulate({
    start: () => ({ isOn: false }),
    step: (state, { events }) => {
      state.isOn ||= events.some(({ target }) => target === '#1');
    },
  });
  const source = scene({ duration: 1, listeners: [lampState] }, shape(box(), { visible: (t) => lampState.at(t).isOn }));
  const walked = withWalk(source, {
    steps: [
      [0, 0, 0, 0, 0, 0],
      [5, 5, 0, 0, 0, 0],
    ],
  });
  const clip = compile(walked, { events: [{ time: 3, type: 'click', target: '#1' }] });
  expect([2, 4].map((t) => [clip.seek(t).shown[0], clip.seek(t).worlds[21]])).toEqual([
    [0, 2],
    [1, 4],
  ]);
});
