import {
  box,
  cylinder,
  defineGenerator,
  fileInput,
  group,
  hsl,
  optional,
  paintTexture,
  scene,
  shape,
  toggle,
  torus,
} from 'kineform';
import { hinge, instance, privateClock, readRoster, screen, thing } from 'kineform/world';

const createBlock = (x, y, z, color, props = {}) =>
  shape(box([x[1] - x[0], y[1] - y[0], z[1] - z[0]]), {
    position: [x, y, z].map(([from, to]) => (from + to) / 2),
    color,
    ...props,
  });

const ROSTER =
  'Room,Name,Phone,Homepage\nStudy,A. Tenant,555 0100,https://example.com/~tenant\nStudy,B. Tenant,555 0101,\n';

/** A study, from z = 0 to 5, and a storeroom behind its door. It has one interactive object of each kind. */
export default defineGenerator({
  params: {
    roof: toggle({ default: false }),
    video: optional(fileInput({ default: '', accept: ['.webm', '.mp4'] })),
  },
  build({ roof, video }) {
    const spin = privateClock({ running: false });
    const door = hinge({ pivot: [-0.5, 0, 0], min: 0, max: 100 });
    const book = thing({ name: 'book', rests: 'surface', facts: { Pages: 320 }, link: 'javascript:alert(1)' }, [
      createBlock([-0.15, 0.15], [0, 0.06], [-0.2, 0.2], 'crimson'),
    ]);
    const building = {
      cells: [
        { name: 'study', min: [-3, -0.1, 0], max: [3, 2.7, 5] },
        { name: 'store', min: [-3, -0.1, -3], max: [3, 2.7, 0] },
      ],
      portals: [{ from: 'study', to: 'store', min: [-0.5, 0, 0], max: [0.5, 2.1, 0], open: door.isOpen }],
      roster: readRoster({ path: 'roster.csv', bytes: new TextEncoder().encode(ROSTER) }),
    };
    const shows = video ?? [0, 1, 2].map((i) => paintTexture(16, (u, v) => hsl(120 * i + 60 * u, 0.8, 0.7 - 0.4 * v)));
    return scene({ building }, [
      createBlock([-3, 3], [-0.1, 0], [-3, 5], '#b9895a', { name: 'floor' }),
      roof && createBlock([-3, 3], [2.6, 2.7], [-3, 5], 'white', { name: 'roof' }),
      group({ name: 'walls', color: '#e9dfcf' }, [
        createBlock([-3, -0.5], [0, 2.6], [-0.05, 0.05]),
        createBlock([0.5, 3], [0, 2.6], [-0.05, 0.05]),
        createBlock([-0.5, 0.5], [2.1, 2.6], [-0.05, 0.05]),
        createBlock([-3.1, -3], [0, 2.6], [-3, 5]),
        createBlock([3, 3.1], [0, 2.6], [-3, 5]),
        createBlock([-3, 3], [0, 2.6], [-3.1, -3]),
      ]),
      thing({ name: 'door', hinge: door }, createBlock([-0.5, 0.5], [0, 2.1], [-0.025, 0.025], 'teal')),
      thing({ name: 'sculpture', position: [-2, 0, 1], rests: 'floor', use: spin.toggle }, [
        createBlock([-0.25, 0.25], [0, 0.9], [-0.25, 0.25], 'white'),
        group({ time: spin.at }, [
          shape(torus(0.22, 0.06), {
            name: 'ring',
            position: [0, 1.2, 0],
            rotation: (t) => [90, 0, 90 * t],
            color: 'gold',
          }),
        ]),
      ]),
      thing(
        {
          ...{ name: 'desk', title: 'Writing desk', position: [1.7, 0, 1.5], rests: 'floor' },
          ...{ facts: { Wood: 'Walnut', Made: 1962, Note: '<b>Drawer</b> sticks' }, link: 'https://example.com/desk' },
        },
        [
          createBlock([-0.7, 0.7], [0.7, 0.75], [-0.4, 0.4], '#6b4a32'),
          [-0.7, 0.65].map((x) => createBlock([x, x + 0.05], [0, 0.7], [-0.4, 0.4], '#6b4a32')),
        ],
      ),
      instance(book, { position: [0, 0, 2] }),
      instance(book, { name: 'atlas', position: [2.15, 0.75, 1.5], facts: { Maps: 64 } }),
      thing({ name: 'chair', position: [-1.2, 0, 2.4], rests: 'floor', color: '#33373f' }, [
        shape(cylinder(0.25, 0.04), { position: [0, 0.02, 0] }),
        shape(cylinder(0.03, 0.4), { position: [0, 0.24, 0] }),
        thing({ name: 'seat', hinge: hinge(), color: '#e2583e' }, [
          createBlock([-0.25, 0.25], [0.44, 0.5], [-0.25, 0.25]),
          thing({ name: 'back', hinge: hinge({ axis: [1, 0, 0], pivot: [0, 0.5, -0.25], min: -30, max: 0 }) }, [
            createBlock([-0.25, 0.25], [0.52, 1], [-0.28, -0.22]),
          ]),
        ]),
      ]),
      thing({ name: 'picture', position: [-1.3, 1.7, 0.05], rests: 'wall' }, [
        createBlock([-0.4, 0.4], [-0.3, 0.3], [0, 0.03], '#6a4cb0'),
      ]),
      screen({ name: 'screen', shows, fps: 1, size: [1.2, 0.68], position: [1.7, 1.7, 0.1] }, [
        createBlock([-0.64, 0.64], [-0.38, 0.38], [-0.05, -0.002], '#15171c'),
      ]),
    ]);
  },
});
