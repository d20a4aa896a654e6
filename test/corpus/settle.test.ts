import { boundsOf, massOf, toMesh } from 'kineform';
import { load } from 'kineform/node';
import { expect, test } from 'vitest';
import { getCorpusPath } from '../support/command.ts';

test.each([
  'spot/spot_triangulated.obj',
  'licence-unstated/stanford-bunny.obj',
  'licence-unstated/suzanne.obj',
  'licence-unstated/teapot.obj',
  'trimesh/featuretype.STL',
])('%s comes to rest on the floor, whose reaction force equals its weight', async (name) => {
  const shape = getCorpusPath(`meshes/${name}`);
  const mesh = toMesh(await load(shape));
  const size = Math.max(...[...boundsOf(mesh).min, ...boundsOf(mesh).max].map(Math.abs));
  const bodies = [{ shape, position: [0, 2 * size, 0], rotation: [20, 0, 10] }];
  const result = await load('settle', { params: { bodies } });
  const { moving, floorForce } = result.reportAt(result.duration);
  expect(Math.abs(boundsOf(toMesh(result)).min[1]) / size).toBeLessThan(0.02);
  expect([moving, floorForce / (9.81 * massOf(mesh, 700).mass)]).toEqual([0, expect.closeTo(1, 1)]);
});
