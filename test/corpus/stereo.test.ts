import { readFileSync } from 'node:fs';
import { decodePhoto, reconstruct } from 'kineform/stereo';
import { readPfm } from 'kineform/terrain';
import { expect, test } from 'vitest';
import { sampleBilinear } from '../../src/generators/stereo/images.ts';
import { quatFromAxisAngle, rotateVector } from '../../src/math/quaternion.ts';
import { createWorkspace, getCorpusPath } from '../support/command.ts';

const getConesPath = (name) => getCorpusPath(`stereo/cones/${name}.png`);
const loadPhoto = (name) => decodePhoto({ bytes: readFileSync(getConesPath(name)), mimeType: 'image/png' });

test.each([[['--disparities', '64']], [[]]])(
  'at most 7.3%% of Cones is off by more than a pixel, with %j',
  async (flags) => {
    const workspace = createWorkspace();
    workspace.succeed(
      'build',
      'stereo',
      '--left',
      getConesPath('im2'),
      '--right',
      getConesPath('im6'),
      ...flags,
      '-o',
      'a.pfm',
      '-o',
      'a.glb',
    );
    const { values } = readPfm({ path: '', bytes: workspace.bytes('a.pfm') });
    const { data } = await loadPhoto('disp2');
    const errors = values.map((value, i) => Math.abs(value - data[4 * i] / 4)).filter((_, i) => data[4 * i] > 0);
    expect(errors.filter((error) => !(error <= 1)).length / errors.length).toBeLessThanOrEqual(0.073);
  },
);

test.each([[['--disparities', '64']], [[]]])('a swapped Cones pair is reported, with %j', (flags) => {
  expect(
    createWorkspace().run('info', 'stereo', '--left', getConesPath('im6'), '--right', getConesPath('im2'), ...flags),
  ).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('swapped'),
  });
});

test.each([
  [[0.3, 1, 0.2], 6],
  [[1, 0.4, -1], 8],
])('Cones with its right camera rotated about %j by %d degrees is rectified again', async (axis, degrees) => {
  const left = await loadPhoto('im2');
  const right = await loadPhoto('im6');
  const focal = 187.5 / Math.tan(Math.PI / 9);
  const rotation = quatFromAxisAngle(axis, degrees);
  const data = right.data.map((_, i) => {
    const [x, y, z] = rotateVector(rotation, [
      ((i >> 2) % 450) + 0.5 - 225,
      187.5 - Math.floor(i / 1800) - 0.5,
      -focal,
    ]);
    return sampleBilinear(right.data, right, 225 - (focal * x) / z, 187.5 + (focal * y) / z, 4, i % 4);
  });
  const { pose, agreement } = reconstruct(left, { ...right, data }, { fov: 40 });
  expect(
    (360 / Math.PI) *
      Math.acos(Math.abs(rotation.reduce((sum, component, i) => sum + component * pose.rotation[i], 0))),
  ).toBeLessThan(1);
  expect(pose.direction[0]).toBeGreaterThan(0.99);
  expect(agreement).toBeGreaterThan(0.65);
});
