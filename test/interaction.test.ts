import * as fc from 'fast-check';
import { boundsOf, box, pathOf, shape, toMesh } from 'kineform';
import { gait } from 'kineform/gait';
import { load } from 'kineform/node';
import { readRoster, thing } from 'kineform/world';
import { describe, expect, test } from 'vitest';
import { normalizeName } from '../src/world/interaction/tables.ts';
import { createWorkspace } from './support/command.ts';
import { cuboid, files, preset } from './support/office.ts';
import study from './support/study.ts';
import { createUser, interpolatePoints } from './support/user.ts';

/** The documented maximum penetration between two objects. */
const MAX_PENETRATION = 0.005;
const closeTo = (numbers, digits = 3) => numbers.map((value) => expect.closeTo(value, digits));

describe('associations', () => {
  test('a book climbs onto a desk, moves with the desk, and falls off its edge', async () => {
    const user = createUser(await study());
    user.drag('move', 'book', [0, 0.06, 2], ...interpolatePoints([0, 0.06, 2], [1.4, 0.81, 1.5]));
    expect(user.getPosition('book')).toEqual(closeTo([1.4, 0.75, 1.5]));
    user.drag('move', 'desk', [1.7, 0.75, 1.8], [1.2, 0.75, 3.8]);
    expect(['desk', 'book', 'atlas'].map((path) => user.getPosition(path))).toEqual(
      [
        [1.2, 0, 3.5],
        [0.9, 0.75, 3.5],
        [1.65, 0.75, 3.5],
      ].map((position) => closeTo(position)),
    );
    for (let i = 0; i < 6; i++) user.manager.handle(0, { type: 'rotate', degrees: 15 });
    expect(user.getPosition('book')).toEqual(closeTo([1.2, 0.75, 3.8]));
    user.drag('move', 'book', [1.2, 0.81, 3.8], [0.75, 0.81, 3.8]);
    expect(user.getPosition('book')).toEqual(closeTo([0.75, 0, 3.8]));
    expect(user.clip.placements.book.on).toBeUndefined();
  });

  test('furniture stays on the floor and inside its room for any drag', async () => {
    const built = await study();
    const target = fc.tuple(fc.integer({ min: -90, max: 90 }), fc.integer({ min: -90, max: 40 }));
    fc.assert(
      fc.property(fc.array(target, { minLength: 1, maxLength: 4 }), (targets) => {
        const user = createUser(built);
        user.drag('move', 'sculpture', [-2, 0.9, 1], ...targets.map(([x, z]) => [x / 10, 0.9, z / 10]));
        const [x, y, z] = user.getPosition('sculpture');
        expect(y).toBeCloseTo(0, 5);
        expect(Math.abs(x)).toBeLessThan(2.75 + MAX_PENETRATION);
        expect(z).toBeGreaterThan(0.275 - MAX_PENETRATION);
      }),
      { seed: 4, numRuns: 25 },
    );
  });

  test('furniture slides along the wall that stops it, also if it started flush with it', () => {
    const user = createUser([
      shape(box([8, 2, 0.02]), { position: [0, 1, -0.01] }),
      thing({ name: 'chest', position: [0, 0.5, 0.5], rests: 'floor' }, box()),
    ]);
    user.drag('move', 'chest', [0, 1, 0.5], [2, 1, -3]);
    expect(user.getPosition('chest')).toEqual(closeTo([2, 0.5, 0.5], 1.5));
  });

  test('a skinned figure stays on the floor, and reaches the wall', async () => {
    const figure = await gait({ motion: 'in-place' });
    const { min } = boundsOf(toMesh(figure, 0));
    const user = createUser([
      shape(box([9, 0.1, 9]), { position: [0, -0.05, 0] }),
      shape(box([8, 3, 0.02]), { position: [0, 1.5, -2.01] }),
      thing({ name: 'figure', rests: 'floor' }, figure),
    ]);
    user.drag('move', 'figure', [0, 1, 0], [1, 1, -4]);
    expect(user.getPosition('figure').slice(1)).toEqual(closeTo([-min[1], -2 - min[2]], 1.5));
  });

  test('a wall object moves around a corner, and stops at the top of its wall', async () => {
    const user = createUser(await study());
    user.drag('move', 'picture', [-1.3, 1.7, 0.08], [-1.3, 9, 0.08]);
    expect(user.getPosition('picture')).toEqual(closeTo([-1.3, 2.3, 0.05], 1.5));
    user.drag('move', 'picture', [-1.3, 2.3, 0.08], [-3, 1.5, 3], [-2.97, 1.5, 3]);
    expect(user.getPosition('picture')).toEqual(closeTo([-3, 1.5, 3], 1.5));
    expect(user.getPosition('picture/#1')[0]).toBeCloseTo(-2.985, 4);
  });

  test('a sculpture keeps animating while it is carried, and a book rides a lift', async () => {
    const user = createUser(await study());
    user.click('use', 'sculpture/#1', [-2, 0.9, 1]);
    const getRotation = (t) => [
      ...user.clip
        .seek(t)
        .worlds.subarray(12 * user.clip.nodeAt('sculpture/#2/ring'))
        .slice(0, 9),
    ];
    const before = getRotation(0.5);
    user.drag('move', 'sculpture', [-2, 0.9, 1], [-2.4, 0.9, 4]);
    expect(getRotation(0.5)).toEqual(closeTo(before));
    expect(getRotation(1)).not.toEqual(closeTo(before));
    expect(user.getPosition('sculpture/#2/ring', 1)).toEqual(closeTo([-2.4, 1.2, 4]));

    const rider = createUser([
      shape(box([9, 0.1, 9]), { position: [0, -0.05, 0] }),
      shape(box(), { name: 'lift', scale: [2, 0.2, 2], position: (t) => [3, 0.1 + t, 0] }),
      thing({ name: 'book', position: [0, 0.05, 0], rests: 'surface' }, box(0.1)),
    ]);
    rider.drag('move', 'book', [0, 0.1, 0], [3, 0.3, 0]);
    expect(rider.getPosition('book', 2)).toEqual(closeTo([3, 2.25, 0]));
  });

  test('a hinge keeps the grabbed point under the pointer, from above and from eye level, up to its limits', async () => {
    const getKnobPosition = (degrees) => [
      Math.cos((degrees * Math.PI) / 180) - 0.5,
      1.6,
      -Math.sin((degrees * Math.PI) / 180),
    ];
    for (const eye of [
      [0, 4, 6],
      [0.4, 1.6, 3],
      [-2, 1.6, 3],
    ]) {
      const user = createUser(await study(), eye);
      const dragHinge = (from, to) =>
        user.drag(
          'use',
          'door/#1/#1',
          getKnobPosition(from),
          ...interpolatePoints([from], [to]).map(([angle]) => getKnobPosition(angle)),
        );
      expect(dragHinge(0, 70).event.value).toBeCloseTo(70, 1);
      dragHinge(70, 125);
      expect(user.clip.events).toEqual([{ time: 0, target: 'door/#1', type: 'turn', value: 100 }]);
    }
    const user = createUser(await study(), [2, 2, 5]);
    const tilted = [-1.2, 0.5 + 0.5 * Math.cos(0.3), 2.15 - 0.5 * Math.sin(0.3)];
    expect(user.drag('use', 'chair/seat/#1/back/#1/#1', [-1.2, 1, 2.15], tilted).event.value).toBeCloseTo(-17.19, 1);
  });
});

describe('queries', () => {
  test('an instance has its own facts and its definition’s, and a point has its room’s occupants', async () => {
    const user = createUser(await study());
    expect(user.click('query', 'atlas/#1', [2.15, 0.81, 1.5]).card).toMatchObject({
      title: 'atlas',
      kind: 'book',
      facts: [
        ['Pages', '320'],
        ['Maps', '64'],
      ],
      room: 'Study',
      occupants: [{ title: 'A. Tenant', link: 'https://example.com/~tenant' }, { title: 'B. Tenant' }],
    });
    expect(user.click('query', 'floor', [0, 0, -2]).card).toMatchObject({ title: 'floor', occupants: [] });
    expect(user.clip.events).toEqual([]);
  });

  test('rooms 1.11 and 11.1 are distinct', () => {
    expect(['Room 1.11', '1-11', '11.1', '0521', '521.0'].map(normalizeName)).toEqual([
      '1.11',
      '1.11',
      '11.1',
      '521',
      '521',
    ]);
  });

  test.each([
    ['plain', 'room,name\n521,"Tenant, É."\n'],
    ['from a spreadsheet', '\uFEFFsep=;\r\nRoom list;\r\n;\r\nName;Room No.;\r\n Tenant, É. ;521;\r\n;;\r\n'],
    ['with tabs', 'Office\tName\r521\t"Tenant, É."'],
  ])('a roster, %s', (_, text) => {
    const [{ name, facts }, ...rest] = readRoster({ path: 'r.csv', bytes: new TextEncoder().encode(text) });
    expect([name, Object.values(facts), rest]).toEqual(['521', ['Tenant, É.'], []]);
  });

  test.each([
    ['name,phone\nA,1', /no column is headed/],
    ['room,name\n1,A\n,B', /r\.csv:3.*has no room/],
    ['room,name\n1,A\n2,Tenant, B', /r\.csv:3.*more cells/],
    ['room,name\n1,A\n2,"B', /r\.csv:3.*quotation mark/],
    ['room,name\n1,\xc9', /r\.csv:2.*not UTF-8/],
  ])('an invalid roster is rejected: %j', (text, message) => {
    expect(() => readRoster({ path: 'r.csv', bytes: Buffer.from(text, 'latin1') })).toThrow(message);
  });
});

describe('a building from a file', () => {
  test('its objects are detected, queried and moved, and a preset stores their placements', async () => {
    const workspace = createWorkspace({ ...files, 'a.kineform.json': preset() });
    const user = createUser(await load(workspace.path('a.kineform.json')));
    expect(
      [...user.clip.roles.values()].flatMap(({ definition, rests }) => (rests ? [[definition, rests]] : [])),
    ).toEqual([
      ['desk', 'floor'],
      ['mug', 'surface'],
      ['poster', 'wall'],
    ]);
    expect(user.click('query', '#1/floor/desk1/desk', [3.5, 0.75, -3]).card).toMatchObject({
      facts: [
        ['Wood', 'Pine'],
        ['Legs', '4'],
      ],
      link: 'https://example.com/desks',
      occupants: [{ title: 'A. Tenant' }],
    });
    const { placements } = user.drag('move', '#1/floor/desk1', [3.5, 0.75, -3], [5.5, 0.75, -2]);
    const saved = createWorkspace({ ...files, 'a.kineform.json': preset({ placements }) });
    expect(createUser(await load(saved.path('a.kineform.json'))).getPosition('#1/floor/#4')).toEqual(
      closeTo([4.75, 0.75, -1.75]),
    );
    saved.succeed('build', 'a.kineform.json', '-o', 'a.glb');

    const model = createUser(await load('walkthrough', { params: { building: saved.path('a.glb') } }));
    const [desk] = [...model.clip.roles].find(([, { rests }]) => rests === 'floor');
    const path = pathOf(model.clip.layout, desk);
    expect(model.getPosition(path)).toEqual(closeTo([4.5, 0, -1.5]));
    expect(model.click('query', path, [5.5, 0.75, -2]).card.facts).toContainEqual(['Wood', 'Pine']);
    model.drag('move', path, [5.5, 0.75, -2], [6.5, 0.75, -2]);
    expect(model.getPosition(path)).toEqual(closeTo([5.5, 0, -1.5]));
  });

  test('a moved object still receives its clicks', async () => {
    const script = 'int hits; int count(int hit) { hits += hit; return hits; }';
    const model = `${cuboid('slab', 9, 1, 9)} ${cuboid('toy', 1, 1, 1)} cinclude a.c;
      i (slab -ty -1); i jack (toy -ty $count(interaction)$);`;
    const workspace = createWorkspace({ 'a.ug': model, 'a.c': script });
    const user = createUser(await load('walkthrough', { params: { building: workspace.path('a.ug') } }));
    user.drag('move', 'jack', [0.5, 1, 0.5], [3.5, 1, 2.5]);
    user.click('use', 'jack', [3.5, 1, 2.5], 1);
    expect([0.5, 2].map((t) => user.getPosition('jack', t))).toEqual([closeTo([3, 0, 2]), closeTo([3, 1, 2])]);
  });

  test('a placement of a missing object is reported', () => {
    const placements = { sofa: { position: [0, 0, 0], rotation: [0, 0, 0, 1] } };
    const workspace = createWorkspace({ ...files, 'a.kineform.json': preset({ placements }) });
    expect(workspace.run('info', 'a.kineform.json').stderr).toMatch(/places "sofa"/);
  });
});
