import * as fc from 'fast-check';
import * as k from 'kineform';
import { describe, expect, test } from 'vitest';
import { getNodesOnPath } from '../graph/paths.ts';

const { box, compile, group, keys, scene, shape } = k;
const getOrigin = (clip, name, t, cells) => {
  const offset = 12 * clip.layout.names.indexOf(name) + 9;
  return Array.from(clip.seek(t, cells).worlds.subarray(offset, offset + 3), (value) => Number(value.toFixed(9)) + 0);
};
const createRunner = (name = 'runner') => shape(box(), { name, position: (t) => [t, 0, 0] });
const sampleX = (content, ...times) => times.map((t) => getOrigin(compile(content), 'runner', t)[0]);

describe('nodes', () => {
  test('a child inherits its parent’s scale, rotation and translation', () => {
    const clip = compile(
      group({ position: [10, 0, 0], rotation: [0, 0, 90], scale: 2 }, group({ name: 'child', position: [1, 0, 0] })),
    );
    expect(getOrigin(clip, 'child', 0)).toEqual([10, 2, 0]);
  });

  test('a pivot and an axis rotate a node about any line', () => {
    const hinge = group(
      { pivot: [1, 0, 0], rotation: (t) => ({ axis: [0, 2, 0], angle: 90 * t }) },
      group({ name: 'origin' }),
    );
    expect([1, 2, 1].map((t) => getOrigin(compile(hinge), 'origin', t))).toEqual([
      [1, 0, 1],
      [2, 0, 0],
      [1, 0, 1],
    ]);
  });

  test('keys ease, hold outside their range, and set the duration', () => {
    const moving = shape(box(), { name: 'runner', position: keys({ 1: [0, 0, 0], 3: [8, 0, 0] }, 'in') });
    expect(sampleX(moving, 0, 2, 3, 9)).toEqual([0, 1, 8, 8]);
    expect(compile(moving).layout.duration).toBe(3);
  });

  test('a node follows a spline at constant speed, facing along the tangent', () => {
    const car = group(
      {
        name: 'car',
        pose: k.along(
          k.spline([
            [0, 0, 0],
            [1, 0, 0],
            [8, 0, 0],
          ]),
          (t) => t / 4,
        ),
      },
      group({ name: 'nose', position: [0, 0, 1] }),
    );
    expect(getOrigin(compile(car), 'nose', 2)[0]).toBeCloseTo(5, 2);
  });

  test.each([
    ['a default', (pose, _i, t = 0) => pose.position(t, 0, 0)],
    ['defaults with commas and brackets', (pose, _i = Math.max(1, 2), t = [0, 1][0]) => pose.position(t, 0, 0)],
    ['a rest parameter', (pose, ...rest) => pose.position(rest[1], 0, 0)],
    ['a destructured first parameter', ({ numbers }, _i, t = 0) => numbers.set([t, 0, 0])],
    [
      'method syntax',
      {
        place(pose, _i, t = 0) {
          pose.position(t, 0, 0);
        },
      }.place,
    ],
  ])('copies are animated by a function that declares the time with %s', (_, place) => {
    const clip = compile(k.copies(box(), { count: 1 }, place));
    expect(clip.layout.duration).toBe(4);
    expect(clip.seek(3).batches[0].poses[0]).toBe(3);
  });

  test.each([
    ['one parameter', (pose) => pose.position(1, 2, 3)],
    ['two parameters', (pose, i) => pose.position(1, 2, i)],
    ['a default index', (pose, i = Math.max(1, 2, 3)) => pose.position(1, 2, i)],
    ['a bound function', ((x, pose, i) => pose.position(x, 2, i)).bind(null, 1)],
  ])('copies posed by %s are static', (_, place) => {
    const { layout } = compile(k.copies(box(), { count: 1 }, place));
    expect(layout.duration).toBe(0);
    expect(layout.batches[0].varies).toBe(false);
  });

  test('only animated properties are evaluated, and a shared node only once', () => {
    const calls = { still: 0, shared: 0 };
    const shared = group({ scale: () => 1 + 0 * calls.shared++ });
    const clip = compile([k.copies(box(), { count: 3 }, (_pose, _i) => calls.still++), Array(50).fill(shared)]);
    calls.shared = 0;
    clip.seek(1);
    expect(calls).toEqual({ still: 3, shared: 1 });
  });

  test('a seek with cells updates those cells and their ancestors', () => {
    const clip = compile(
      group({ cell: 'hall', position: (t) => [0, t, 0] }, [
        group({ cell: 'a' }, createRunner('in a')),
        group({ cell: 'b' }, createRunner('in b')),
      ]),
    );
    expect(getOrigin(clip, 'in a', 2, ['a'])).toEqual([2, 2, 0]);
    expect(getOrigin(clip, 'in b', 2, ['a'])).toEqual([0, 0, 0]);
    expect(getOrigin(clip, 'in b', 2)).toEqual([2, 2, 0]);
  });

  test('every node has a unique path that resolves back to it', () => {
    const tree = fc.letrec((tie) => ({
      node: fc
        .tuple(
          fc.constantFrom(undefined, 'a', 'a#2', 'a/b', '#1'),
          fc.oneof({ maxDepth: 3 }, fc.constant([]), fc.array(tie('node'), { maxLength: 3 })),
        )
        .map(([name, children]) => group({ name }, children)),
    })).node;
    const listPreorder = (node) => [node, ...node.children.flatMap(listPreorder)];
    fc.assert(
      fc.property(fc.array(tree, { minLength: 1, maxLength: 3 }), (roots) => {
        const clip = compile(roots);
        for (const [i, node] of roots.flatMap(listPreorder).entries())
          expect(getNodesOnPath(clip.scene, k.pathOf(clip.layout, i)).at(-1)).toBe(node);
      }),
    );
  });

  test('a shape’s material overrides its mesh’s, which overrides its group’s', () => {
    const blue = k.painted(box(), { color: 'blue' });
    const { materials, faceMaterials } = k.toMesh(
      group({ color: 'red' }, [box(), blue, shape(blue, { color: 'lime' })]),
    );
    expect([0, 6, 12].map((face) => materials[faceMaterials[face]].color.map(Math.round))).toEqual([
      [1, 0, 0],
      [0, 0, 1],
      [0, 1, 0],
    ]);
  });

  test('a skin has its rest shape at its bind time, and then follows its joints', () => {
    const joint = group({ position: (t) => [5, t, 0], rotation: [0, 0, 40] });
    const skinned = group({ position: [0, 0, 3] }, [
      joint,
      shape(
        k.weighted(box(), () => [2]),
        { skin: { joints: [joint], bindTime: 1 } },
      ),
    ]);
    expect([1, 3].map((t) => k.summarize(skinned, t).bounds.min.map((value) => Number(value.toFixed(5))))).toEqual([
      [-0.5, -0.5, 2.5],
      [-0.5, 1.5, 2.5],
    ]);
  });
});

describe('retiming', () => {
  const run = scene({ duration: 2, markers: [{ time: 0.5, caption: 'go' }], report: (t) => ({ t }) }, createRunner());
  const loop = scene({ duration: 2, loops: true }, createRunner());

  test('an inner scene holds or loops', () => {
    expect(sampleX(scene({ duration: 9 }, run), 1, 5)).toEqual([1, 2]);
    expect(sampleX(scene({ duration: 9 }, loop), 1, 2, 5.5)).toEqual([1, 2, 1.5]);
  });

  test('delay, speed and reverse move time, markers and the report together', () => {
    const retimed = k.reverse(k.speed(k.delay(run, 1), 2));
    expect(sampleX(retimed, 0, 0.5, 1.25, 4)).toEqual([2, 1, 0, 0]);
    expect([retimed.duration, retimed.markers[0].time, retimed.reportAt(0.5)]).toEqual([1.5, 0.75, { t: 1 }]);
    expect(sampleX(scene({ duration: 9 }, k.delay(loop, 1)), 0.5, 4)).toEqual([0, 1]);
  });

  test('an extended loop repeats, and remains a loop for a whole number of periods', () => {
    expect(sampleX(k.lasting(loop, 5), 4.5, 9)).toEqual([0.5, 1]);
    expect([4, 5].map((duration) => k.lasting(loop, duration).loops)).toEqual([true, false]);
  });

  test('a sequence shows one scene at a time', () => {
    const sequenced = k.sequence(run, scene({ duration: 1 }, k.tetrahedron()));
    expect([0, 1.99, 2, 3].map((t) => k.summarize(sequenced, t).triangles)).toEqual([12, 12, 4, 4]);
  });
});

describe('simulate', () => {
  const createCounter = (log = []) =>
    k.simulate({
      rate: 50,
      start: () => ({ x: 0, speed: 1 }),
      step(state, { dt, events }) {
        log.push(...events);
        state.speed *= 2 ** events.length;
        state.x += state.speed * dt;
      },
    });
  const createScene = (world) =>
    scene(
      { name: 'inner', duration: 2, listeners: [world] },
      shape(box(), { name: 'runner', position: (t) => [world.at(t).x, 0, 0] }),
    );

  test('any order of seeks and recorded events gives the result of a fresh run', () => {
    fc.assert(
      fc.property(fc.array(fc.tuple(fc.boolean(), fc.nat(60)), { maxLength: 12 }), (actions) => {
        const clip = compile(createScene(createCounter()));
        for (const [records, tenths] of actions) {
          if (records) clip.record({ time: tenths / 10, target: 'runner', type: 'click' });
          expect(getOrigin(clip, 'runner', 3)).toEqual(
            getOrigin(compile(createScene(createCounter()), { events: clip.events }), 'runner', 3),
          );
          clip.seek(tenths / 10);
        }
        expect(clip.events.map(({ time }) => time)).toEqual(clip.events.map(({ time }) => time).sort((a, b) => a - b));
      }),
    );
  });

  test('a backward seek starts from a checkpoint', () => {
    let stepCount = 0;
    const world = k.simulate({ start: () => ({}), step: () => stepCount++ });
    world.at(100);
    stepCount = 0;
    world.at(99);
    expect(stepCount).toBeLessThan(32);
  });

  test('checkpoints are decimated under the memory limit without changing results', () => {
    const payload = new Uint8Array(k.LIMITS.checkpointBytes / 4);
    let saveCount = 0;
    let stepCount = 0;
    const world = k.simulate({
      start: () => ({ n: 0 }),
      step: (state) => stepCount++ + state.n++,
      save: ({ n }) => ({ n, ballast: payload, id: saveCount++ }),
      restore: ({ n }) => ({ n }),
    });
    expect([100, 37, 99.5].map((t) => world.at(t).n)).toEqual([6000, 2220, 5970]);
    expect(saveCount).toBeLessThan(20);
  });

  test('a nested scene receives events in local time and with local paths, per clip', () => {
    const log = [];
    const outer = scene([k.delay(createScene(createCounter(log)), 1), shape(box(), { name: 'other' })]);
    const clicked = compile(outer);
    const untouched = compile(outer);
    clicked.record({ time: 1.2, target: 'other', type: 'click' });
    clicked.record({ time: 1.5, target: 'inner/runner', type: 'click' });
    expect([clicked, untouched].map((clip) => getOrigin(clip, 'runner', 5)[0])).toEqual([7.52, 4]);
    expect(log).toEqual([{ time: 0.5, target: 'runner', type: 'click' }]);
  });
});

describe('invalid input', () => {
  test.each([
    [
      () => compile(group({ name: 'arm' }, shape(box(), { position: (t) => [Math.sqrt(1 - t), 0, 0] }))).seek(2),
      /node "arm\/#1" at 2 s: position is \[NaN, 0, 0\]/,
    ],
    [
      () => compile(k.copies(box(), { count: 5 }, (pose, i, _t) => pose.scale(1 / (3 - i)))),
      /copy 3: scale is \[Infinity/,
    ],

    [() => compile(shape(box(), { rotation: 45 })), /45 is not a rotation/],
    [() => shape(box(), { colour: 'red' }), /no option "colour"\n {2}Did you mean "color"/],
    [() => compile(shape(box(), { color: 'tomatoe' })), /"tomatoe" is not a colour/],
    [() => scene([Promise.resolve()]), /await/],
    [
      () =>
        Array(40)
          .fill()
          .reduce((node) => group([node, node]), box()),
      /limit is 5,000,000/,
    ],
    [
      () =>
        Array(300)
          .fill()
          .reduce((node) => group([node]), box()),
      /limit is 256/,
    ],
  ])('%#: %s', (action, message) => {
    expect(action).toThrow(message);
  });
});
