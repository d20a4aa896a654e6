import {
  box,
  compile,
  copies,
  createRandom,
  deforming,
  group,
  light,
  remeshed,
  scene,
  shape,
  speed,
  sphere,
} from 'kineform';
import { Culler, findCells, hinge, state, thing, Walk, walkable } from 'kineform/world';
import { describe, expect, test } from 'vitest';
import { auditCulling, getRandomPoint } from './support/walking.ts';

// Two rooms without an opening between them, and no declared cells. The east one is x > 0.
const createBlock = (scale, position) => shape(box(), { scale, position });
const ROOMS = [
  [0, 3].map((y) => createBlock([16, 0.1, 8], [0, y, 0])),
  [-8, 0, 8].map((x) => createBlock([0.1, 3, 8], [x, 1.5, 0])),
  [-4, 4].map((z) => createBlock([16, 3, 0.1], [0, 1.5, z])),
];
const HOUSE = { min: [-7.8, 0.2, -3.8], max: [7.8, 2.8, 3.8] };
const EAST = [4, 1.5, 0];
const createCamera = (x) => ({ position: [x, 1.5, 0], target: [8, 1.5, 0], fov: 80, aspect: 1 });
const createCuller = (clip) => new Culler(clip, findCells(clip));
const listFrameTimes = (start, end) =>
  Array.from({ length: Math.round(60 * (end - start)) }, (_, i) => start + (i + 0.5) / 60);
const lampState = state(false);
const SWITCH = thing({ name: 'switch', position: [-4, 1, 2], use: lampState.set((on) => !on) }, box(0.1));

/** Returns a function that counts the calls of a scene's animation functions over some frames, from one camera. */
function createCallCounter(createContent) {
  let calls = 0;
  const count = (value) => {
    calls++;
    return value;
  };
  const clip = compile(createContent(count));
  const culler = createCuller(clip);
  return Object.assign(
    (x, times) => {
      calls = 0;
      for (const t of times) culler.see(t, createCamera(x));
      return calls;
    },
    { clip },
  );
}

const BOUNDED_MOTIONS = {
  'a rotating shape': (count) => shape(box(), { position: EAST, rotation: (t) => count([0, 90 * t, 0]) }),
  'an arm with two joints': (count) =>
    group({ position: EAST, rotation: (t) => count([0, 0, 50 * t]) }, [
      shape(box(0.2), { position: [0.5, 0, 0], pivot: [0.3, 0, 0], rotation: (t) => count([0, 70 * t, 0]) }),
    ]),
  'a colour': (count) => shape(box(), { position: EAST, color: (t) => count([t % 1, 0, 0]) }),
  'a blinking shape': (count) => shape(box(), { position: EAST, visible: (t) => count(t % 1 < 0.5) }),
};
const SAMPLED_MOTIONS = {
  'a translating shape': (count) => shape(box(), { position: (t) => count([4, 1.5, 2 * Math.sin(Math.PI * t)]) }),
  copies: (count) => copies(box(0.1), { count: 9 }, (pose, i, t) => count(pose.position(2 + i / 3, 1 + t / 4, 0))),
  'a deforming mesh': (count) =>
    shape(
      deforming(box(), (positions, t) => count(positions.fill(t / 4, 0, 1))),
      { position: EAST },
    ),
};

describe('with computed cells', () => {
  test.each(Object.entries({ ...BOUNDED_MOTIONS, ...SAMPLED_MOTIONS }))(
    '%s is updated only while its room is visible',
    (_, createContent) => {
      const countCalls = createCallCounter((count) =>
        scene({ duration: 2, loops: true }, [ROOMS, createContent(count)]),
      );
      expect(countCalls(-4, listFrameTimes(0, 3))).toBe(0);
      expect(countCalls(1, listFrameTimes(3, 4))).toBeGreaterThanOrEqual(60);
    },
  );

  test.each(Object.entries(BOUNDED_MOTIONS))('so is %s in an interactive scene', (_, createContent) => {
    const countCalls = createCallCounter((count) => scene([ROOMS, SWITCH, createContent(count)]));
    expect([countCalls(-4, listFrameTimes(90, 91)), countCalls(1, listFrameTimes(91, 92)) >= 60]).toEqual([0, true]);
  });

  test('an expensive subtree is sampled for one period, and again after a click', () => {
    const createGrowingSphere = (count) => remeshed((t) => count(sphere(0.5 + t / 4)));
    const countCalls = createCallCounter((count) =>
      scene([
        ROOMS,
        SWITCH,
        group({ position: EAST }, scene({ duration: 1, loops: true }, createGrowingSphere(count))),
      ]),
    );
    expect([countCalls(-4, listFrameTimes(0, 1)), countCalls(-4, listFrameTimes(1, 2.9))]).toEqual([60, 0]);
    countCalls.clip.record({ time: 3, type: 'click', target: 'switch' });
    expect([countCalls(-4, listFrameTimes(3, 4)), countCalls(-4, listFrameTimes(4, 4.9))]).toEqual([60, 0]);
  });

  test('a retimed scene is culled too', () => {
    const countCalls = createCallCounter((count) =>
      speed(scene({ duration: 4, loops: true }, [ROOMS, SAMPLED_MOTIONS.copies(count)]), 0.5),
    );
    expect([countCalls(-4, listFrameTimes(0, 9)), countCalls(1, listFrameTimes(9, 10)) >= 60]).toEqual([0, true]);
  });

  test('a walk does not update the next room', () => {
    const sampledTimes = [];
    const top = shape(box(), { position: (t) => sampledTimes.push(t) && [6, 1, Math.sin(t)] });
    const building = { start: { position: [-6, 0.05, 0], heading: -90 } };
    const walk = new Walk(compile(walkable(scene({ duration: 2, building }, [ROOMS, top]))));
    sampledTimes.length = 0;
    for (const t of listFrameTimes(0, 1)) walk.step(t, { seconds: 1 / 60, forward: 0.3 }) && walk.see(t, 1.5);
    expect(sampledTimes).toEqual([]);
  });

  test('a movable object is visible at its placement, and at its origin once the placement is removed', () => {
    const clip = compile([ROOMS, thing({ name: 'crate', rests: 'floor', position: [4, 0.55, 0] }, box())]);
    const culler = createCuller(clip);
    const getVisibility = () =>
      [-7, 1].map((x) => {
        const { items, inventory } = culler.see(0, createCamera(x));
        return items.includes(inventory.dynamicInstances[0]);
      });
    expect(getVisibility()).toEqual([false, true]);
    clip.edit({ placements: { crate: { position: [-3, 0.55, 0], rotation: [0, 0, 0, 1] } } });
    expect(getVisibility()).toEqual([true, false]);
    clip.edit({ placements: {} });
    expect(getVisibility()).toEqual([false, true]);
  });

  test('a light is updated while its room is not visible', () => {
    const carrier = group({ position: EAST, rotation: (t) => [0, 90 * t, 0] }, [
      box(0.2),
      light('point', { position: [1, 0, 0] }),
    ]);
    const clip = compile([ROOMS, carrier]);
    const offset = 12 * clip.layout.lights[0].node + 9;
    expect(createCuller(clip).see(2, createCamera(-4)).frame.worlds[offset]).toBeCloseTo(3);
  });

  test.each([1, 2, 3, 4])('no instance that a ray can hit is culled, in random scene %d', (seed) => {
    const random = createRandom(seed);
    const getRandomVector = (size) => [0, 1, 2].map(() => random.between(-size, size));
    const createOscillation = (center, size) => {
      const amplitude = getRandomVector(size);
      const rate = random.between(1, 9);
      return (t) => center.map((value, axis) => value + amplitude[axis] * Math.sin(rate * t + axis));
    };
    const createLimb = (depth, position) => {
      const props = random.pick([
        { position, rotation: createOscillation([0, 0, 0], 300) },
        { position, rotation: createOscillation([0, 0, 0], 300), pivot: getRandomVector(1) },
        { position, target: createOscillation([0, 0, 0], 9) },
        { position, scale: [2, 0.5, 1] },
        { position: createOscillation(position, 3) },
        { position, scale: createOscillation([1, 1, 1], 0.9) },
        { position, visible: (t) => Math.sin(5 * t) > 0 },
      ]);
      const node = group(props, [
        shape(box(0.5), { position: getRandomVector(1) }),
        depth > 0 && createLimb(depth - 1, getRandomVector(1)),
      ]);
      return random() < 0.3 ? scene({ duration: 1.3, loops: random() < 0.5 }, node) : node;
    };
    const door = thing({ position: [0.3, 1, 2], hinge: hinge({ pivot: [0, 0, 1] }) }, box(0.5));
    const limbs = Array.from({ length: 14 }, () => createLimb(2, getRandomPoint(HOUSE, random)));
    const clip = compile(scene({ duration: 3, loops: true }, [ROOMS, limbs, seed > 2 && door]));
    const times = Array.from({ length: 40 }, () => random.between(0, 9));
    const audit = auditCulling(clip, (sampleRandom) => getRandomPoint(HOUSE, sampleRandom), {
      viewpoints: 400,
      times,
      building: findCells(clip),
    });
    expect([audit.missed, audit.hits > 5000]).toEqual([0, true]);
  });
});
