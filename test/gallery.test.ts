import { compile, pathOf } from 'kineform';
import { walkthrough } from 'kineform/walkthrough';
import { Walk } from 'kineform/world';
import { beforeAll, describe, expect, test } from 'vitest';
import { getInteriorBounds } from '../src/generators/walkthrough/gallery/plan.ts';
import { createUser, interpolatePoints } from './support/user.ts';
import { auditCulling, followWaypoints, getRandomPoint } from './support/walking.ts';

let gallery;
beforeAll(async () => {
  gallery = await walkthrough();
});

const createClick = (time, target) => ({ time, target, type: 'click' });
const compileGallery = (...events) => compile(gallery, { events });
const getNodePaths = ({ layout }) => layout.names.map((_, node) => pathOf(layout, node));

/** The world matrices of a node and all its descendants. */
function getWorldMatrices(clip, path, t) {
  const { worlds } = clip.seek(t);
  const poses = getNodePaths(clip).flatMap((nodePath, node) =>
    `${nodePath}/`.startsWith(`${path}/`) ? [...worlds.subarray(12 * node, 12 * node + 12)] : [],
  );
  expect(poses, path).not.toEqual([]);
  return poses;
}

function seekAndGetReport(clip, t) {
  clip.seek(t);
  return clip.scene.reportAt(t);
}

describe('the gallery', () => {
  test.each(['cubogear', 'hingebug', 'gimbals', 'sphere', 'juggling picture'])(
    'a click stops the %s, and the next resumes it',
    (name) => {
      const runningPoses = [2, 2.4].map((t) => getWorldMatrices(compileGallery(), name, t));
      const clip = compileGallery(createClick(2, name), createClick(7, name));
      expect(runningPoses[0]).not.toEqual(runningPoses[1]);
      expect(getWorldMatrices(clip, name, 6)).toEqual(runningPoses[0]);
      expect(getWorldMatrices(clip, name, 7.4)).toEqual(runningPoses[1].map((value) => expect.closeTo(value, 6)));
    },
  );

  test('the clock is set by its face or its minute hand, and continues from that time', () => {
    const getHandMatrices = (clip, t) =>
      ['clock/hours', 'clock/setting/#1/minutes'].flatMap((path) => getWorldMatrices(clip, path, t));
    const expected = getHandMatrices(compileGallery(), 5 + 3600 + 15 * 60);
    const clip = compileGallery(createClick(1, 'clock'), {
      time: 2,
      type: 'turn',
      target: 'clock/setting/#1',
      value: 90,
    });
    expect(getHandMatrices(clip, 5)).toEqual(expected.map((value) => expect.closeTo(value, 6)));
  });

  test('every movable object follows a short drag and keeps its height', () => {
    const { roles, layout } = compileGallery();
    const movables = [...roles].filter(([, { rests }]) => rests);
    expect(movables.length).toBeGreaterThan(35);
    for (const [node, { rests }] of movables) {
      const path = pathOf(layout, node);
      const pose = getWorldMatrices(compileGallery(), path, 0);
      const [[sx, , sz], [fx, , fz], [x, y, z]] = [0, 6, 9].map((offset) => pose.slice(offset, offset + 3));
      const user = createUser(gallery, rests === 'wall' ? [x + fx, y, z + fz] : [x, y + 2.4, z]);
      const to = [x + 0.03 * sx, y, z + 0.03 * sz];
      user.drag('move', path, [x, y, z], to);
      expect.soft(user.getPosition(path), path).toEqual(to.map((value) => expect.closeTo(value, 1.8)));
    }
  });

  test('dragging swivels and tilts the chair, and rotates the minute hand twice', () => {
    const dragHinge = (eye, path, from, ...stops) => {
      const user = createUser(gallery, eye);
      user.drag('use', path, from, ...stops);
      return user.clip.events.at(-1).value;
    };
    const getDialPoint = (i) => [
      -4.75 + 0.3 * Math.sin((i * Math.PI) / 6),
      1.85 + 0.3 * Math.cos((i * Math.PI) / 6),
      0.16,
    ];
    const hours = Array.from({ length: 24 }, (_, i) => getDialPoint(i + 1));
    expect(dragHinge([-4.75, 1.6, 2], 'clock/setting/#1/minutes', getDialPoint(0), ...hours)).toBeCloseTo(720, 0);
    expect(dragHinge([3.6, 2, -3], 'chair/seat/#1/#1', [3.6, 0.51, -4.8], [3.8, 0.51, -5])).toBeCloseTo(90, 0);
    const top = [3.53, 1, -5.27];
    expect(
      dragHinge([5.5, 1.2, -5.8], 'chair/seat/#1/back/#1/#2', top, ...interpolatePoints(top, [3.4, 0.7, -5.8])),
    ).toBe(28);
  });

  test('a walker climbs the stair, calls the lift, rides down, and enters the office', () => {
    const clip = compileGallery();
    const walk = new Walk(clip);
    const advanceWalk = (from, seconds, stride = {}) => {
      for (let i = 1; i <= 10 * seconds; i++) walk.step(from + i / 10, { ...stride, seconds: 0.1 });
      return from + seconds;
    };
    const recordClick = (t, target) => {
      clip.record(createClick(t, target));
      return t;
    };
    let t = followWaypoints(
      walk,
      [
        [-5.15, 0, 8.8],
        [-5.15, 3.6, 1.2],
        [5, 3.6, 1.2],
      ],
      { fps: 10 },
    );
    t = advanceWalk(t, 2, { forward: 1 });
    expect(walk.state.position[0]).toBeLessThan(5.8);
    t = followWaypoints(walk, [[7.1, 3.6, 1.2]], { fps: 10, from: advanceWalk(recordClick(t, 'upper gate/call'), 6) });
    t = advanceWalk(recordClick(t, 'lift/down'), 6);
    expect(walk.state.position[1]).toBeCloseTo(0);
    t = followWaypoints(walk, [[2.9, 0, 1.2]], { fps: 10, from: t });
    expect(() => followWaypoints(walk, [[2.9, 0, -2]], { fps: 10, from: t })).toThrow(/stuck/);
    followWaypoints(walk, [[2.9, 0, -2]], { fps: 10, from: advanceWalk(recordClick(t + 9, 'office door'), 1) });
  });

  test('the lift moves continuously and only with closed gates, for any sequence of clicks', () => {
    const clip = compileGallery(
      ...[1, 1.5, 2, 4, 8, 9, 12, 20, 20.2, 23].map((t, i) => createClick(t, i % 2 ? 'lift/down' : 'lift/up')),
    );
    const node = clip.layout.names.indexOf('lift');
    const gates = gallery.building.portals.slice(-2);
    const heights = Array.from({ length: 400 }, (_, i) => {
      const height = clip.seek(i / 10, ['shaft']).worlds[12 * node + 10];
      for (const { open, min } of gates) if (open(i / 10)) expect(height).toBe(min[1]);
      return height;
    });
    expect(Math.max(...heights)).toBe(3.6);
    expect(Math.max(...heights.slice(1).map((height, i) => Math.abs(height - heights[i])))).toBeLessThan(0.16);
  });

  test('smoke and heat stay in the office until its door opens, and a replay is identical', () => {
    const events = [
      createClick(1, 'basket'),
      createClick(20, 'office door'),
      createClick(41, 'hall station/extinguisher'),
    ];
    const live = compileGallery();
    const [closedReport, open, extinguishedReport] = events.map((event, i) => {
      live.seek(300);
      live.record(event);
      return seekAndGetReport(live, [20, 40, 900][i]);
    });
    expect(closedReport.smoke).toEqual({
      hall: 0,
      salon: 0,
      office: expect.toSatisfy((grams) => grams > 0.5),
      library: 0,
      shaft: 0,
    });
    expect([closedReport.temperature.office > 80, closedReport.temperature.hall]).toEqual([true, 20]);
    expect([open.smoke.hall > open.smoke.salon, open.smoke.salon > 0, open.smoke.library]).toEqual([true, true, 0]);
    expect([extinguishedReport.smoke.office, extinguishedReport.temperature.office]).toEqual([0, 20]);
    const needle = getWorldMatrices(live, 'hall station/gauge/smoke/needle', 40);
    expect(needle).not.toEqual(getWorldMatrices(live, 'hall station/gauge/smoke/needle', 20));
    const replay = compileGallery(...events);
    expect([900, 40, 20].map((t) => seekAndGetReport(replay, t))).toEqual([extinguishedReport, open, closedReport]);
  });

  test('the tour is a walkable loop from the start position', () => {
    const clip = compileGallery();
    const path = Array.from({ length: 73 }, (_, i) =>
      getWorldMatrices(clip, 'start', i / 2)
        .slice(9)
        .with(1, 0),
    );
    for (const end of [path[0], path.at(-1)]) expect(end).toEqual(gallery.building.start.position);
    followWaypoints(new Walk(clip), path, { fps: 15 });
  });

  test('portal culling omits nothing that a ray can hit, from 1,000 viewpoints', () => {
    const clip = compileGallery(
      ...['basket', 'office door', 'lift/up'].map((target) => createClick(5, target)),
      ...['side door', 'library door'].map((target) => createClick(12, target)),
    );
    const rooms = gallery.building.cells.map(getInteriorBounds);
    const samplePointInRoom = (random) => getRandomPoint(rooms[Math.floor(rooms.length * random())], random);
    const { hits, missed, visibleFraction } = auditCulling(clip, samplePointInRoom, {
      times: [0, 5.3, 8, 30],
      rays: 16,
    });
    expect([missed, hits > 15_900, visibleFraction < 0.1]).toEqual([0, true, true]);
  });
});
