import { compile, Ground, toMesh } from 'kineform';
import gait from 'kineform/gait';
import { load } from 'kineform/node';
import { expect, test } from 'vitest';
import { getCorpusPath } from '../support/command.ts';
import { getWorldPosition, sampleTimes } from '../support/figures.ts';

test.each([
  [
    'meshes/spot/spot_triangulated.obj',
    12,
    [
      [0, 20, 1],
      [0, 20, 7],
    ],
  ],
  [
    'meshes/licence-unstated/teapot.obj',
    4,
    [
      [-4, 20, 2.5],
      [4, 20, 2.5],
    ],
  ],
])('a walker on %s plants its feet on the surface', async (file, scale, path) => {
  const mesh = toMesh(await load(getCorpusPath(file), { scale }));
  const gaitScene = await gait({ ground: mesh, path });
  const ground = new Ground(mesh);
  const clip = compile(gaitScene);
  expect(gaitScene.duration).toBeGreaterThan(4);
  for (const t of sampleTimes(0, gaitScene.duration, 200)) {
    const { planted, ankles } = gaitScene.reportAt(t);
    const footIndex = planted.indexOf(true);
    const [x, y, z] = getWorldPosition(clip, ['LeftFoot', 'RightFoot'][footIndex], t);
    expect(Math.hypot(x - ankles[footIndex][0], y - ankles[footIndex][1], z - ankles[footIndex][2])).toBeLessThan(
      0.002,
    );
    expect(y - ground.heightAt(x, z)).toBeGreaterThan(0.05);
    expect(y - ground.heightAt(x, z)).toBeLessThan(0.25);
  }
});
