import { expect, test } from 'vitest';
import { mergeMeshes } from '../../geometry/mesh/merge.ts';
import { box } from '../../geometry/primitives/primitives.ts';
import { gait } from './index.ts';

const createBlock = (size, center) => {
  const mesh = box(size);
  return { ...mesh, positions: mesh.positions.map((value, i) => value + center[i % 3]) };
};
const runGait = async (params) => {
  const notices = [];
  const gaitScene = await gait(params, { notice: (text) => notices.push(text) });
  return { notices, ankles: gaitScene.reportAt(gaitScene.duration / 2).ankles };
};

test.each([1, 3])(
  'the default route avoids a wall %d m high, and a path through the wall is reported',
  async (height) => {
    const ground = mergeMeshes([
      createBlock([6, 0.2, 8], [0, -0.1, 0]),
      createBlock([2, height, 0.2], [0, height / 2, 0]),
    ]);
    const { notices, ankles } = await runGait({ ground });
    expect(notices).toEqual([]);
    for (const [x, y] of ankles) expect([Math.abs(x) > 1, y < 0.4]).toEqual([true, true]);
    const path = [
      [0, 0, -2],
      [0, 0, 2],
    ];
    expect((await runGait({ ground, path })).notices).toEqual([
      expect.stringMatching(/wall or a cliff at \(0.00, .*-0.\d\d\)/),
    ]);
  },
);

test.each(['slope', 'stairs', 'hills'])('the %s course has no obstacle', async (course) => {
  const { notices, ankles } = await runGait({ course });
  expect([notices, Math.abs(ankles[0][0]) < 0.2]).toEqual([[], true]);
});
