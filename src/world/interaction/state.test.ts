import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { box, compile, delay, group, scene, shape } from '../../index.ts';
import { glide, hinge, instance, privateClock, state, thing } from '../index.ts';

const createClick = (time, target) => ({ time, target, type: 'click' });
const getPosition = (clip, path, t) => [
  ...clip
    .seek(t)
    .worlds.subarray(12 * clip.nodeAt(path) + 9)
    .slice(0, 3),
];
const closeTo = (numbers) => numbers.map((value) => expect.closeTo(value, 6));

test('a private clock reads its total running time, in any order of reads', () => {
  const times = fc.array(fc.integer({ min: 0, max: 40 }), { maxLength: 12 });
  fc.assert(
    fc.property(times, times, (clicks, reads) => {
      const clock = privateClock();
      compile(thing({ name: 'switch', use: clock.toggle }, box()), {
        events: clicks.map((t) => createClick(t, 'switch/#1')),
      });
      const isOn = (second) => clicks.filter((t) => t <= second).length % 2 === 0;
      for (const t of reads) expect(clock.at(t)).toBe(Array.from({ length: t }, (_, i) => i).filter(isOn).length);
    }),
    { seed: 1 },
  );
});

test('objects share a state in click order, the innermost handles each click, and clips are independent', () => {
  const text = state('');
  const createKey = (name, content) => thing({ name, use: text.set((previous) => previous + name) }, content);
  const keys = scene([createKey('a', [createKey('b', box()), box()]), createKey('c', box())]);
  const clip = compile(keys, { events: ['c', 'a/b/#1', 'a/#2', 'gone', 'c'].map((target) => createClick(1, target)) });
  expect([text.at(2), text.at(0.5), text.since(3)]).toEqual(['cbac', '', 2]);
  compile(keys).seek(2);
  expect(text.at(2)).toBe('');
  clip.record(createClick(0.5, 'a'));
  clip.seek(2);
  expect(text.at(2)).toBe('a');
});

test('a click reaches a delayed scene in that scene’s local time', () => {
  const clock = privateClock({ running: false });
  const mover = thing({ name: 'm', use: clock.start, position: (t) => [clock.at(t), 0, 0] }, box());
  const clip = compile([delay(mover, 2)], { events: [createClick(3, '#1/m')] });
  expect(getPosition(clip, '#1/m', 4.5)).toEqual([1.5, 0, 0]);
});

test('a glide that is reversed midway is continuous', () => {
  const isUp = state(false);
  const height = glide(isUp, 2, 'linear');
  compile(thing({ name: 'b', use: isUp.set((wasUp) => !wasUp) }, box()), {
    events: [createClick(1, 'b'), createClick(2, 'b')],
  });
  expect([9, 3, 1, 2, 1.5].map(height)).toEqual([0, 0.25, 0, 0.5, 0.25]);
});

test('a hinge swings to its farther limit and back, and a drag stays within its limits', () => {
  const door = hinge({ pivot: [1, 0, 0], min: -90, max: 10 });
  const events = [
    createClick(1, 'door'),
    createClick(3, 'door'),
    { time: 5, target: 'door/#1', type: 'turn', value: 50 },
  ];
  const clip = compile(thing({ name: 'door', hinge: door }, box()), { events });
  expect([0, 2, 4, 5].map(door.angleAt)).toEqual([0, -90, 0, 10]);
  expect([1, 1.01, 4].map(door.isOpen)).toEqual([false, true, false]);
  expect(getPosition(clip, 'door/#1', 2)).toEqual(closeTo([1, 0, -1]));
});

test('a placement moves one reference to a node, keeps its animation, follows its carrier, and can be removed', () => {
  const bobber = thing({ name: 'b', rests: 'floor', position: (t) => [t, 0, 0] }, box());
  const lift = shape(box(), { name: 'lift', position: (t) => [0, t, 0], scale: [4, 0.1, 2] });
  const clip = compile([bobber, group({ name: 'g', scale: 2 }, bobber), lift]);
  const quarterTurn = [0, Math.SQRT1_2, 0, Math.SQRT1_2];
  clip.edit({ placements: { b: { position: [0.25, 0, 0], rotation: quarterTurn, on: 'lift' } } });
  for (const t of [2, 1, 3]) {
    expect(getPosition(clip, 'b/#1', t)).toEqual(closeTo([1, t, -t]));
    expect(getPosition(clip, 'g/b', t)).toEqual(closeTo([2 * t, 0, 0]));
  }
  clip.edit({ placements: {} });
  expect([...clip.seek(2).worlds.subarray(0, 12)]).toEqual([1, 0, 0, 0, 1, 0, 0, 0, 1, 2, 0, 0]);
});

test('an instance extends its definition’s facts', () => {
  const chair = thing({ name: 'chair', facts: { Make: 'Oak', Legs: 4 }, link: 'https://example.com' }, box());
  expect(instance(chair, { name: 'stool', facts: { Legs: 3 } }).props).toMatchObject({
    metadata: { facts: { Make: 'Oak', Legs: 3 }, link: 'https://example.com' },
    role: { definition: 'chair' },
  });
  expect(() => thing({ use: () => {} }, box())).toThrow(/is not an action/);
  expect(() => thing({ rests: 'flor' }, box())).toThrow(/unknown support type "flor"/);
});
