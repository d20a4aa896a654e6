import { boundsOf, toMesh, topologyOf, volumeOf } from 'kineform';
import { fromMesh, polygonize } from 'kineform/blobs';
import { movingFront } from 'kineform/levelset';
import { load } from 'kineform/node';
import { expect, test } from 'vitest';
import { getCorpusPath } from '../support/command.ts';

const loadMesh = async (name) => toMesh(await load(getCorpusPath(`meshes/${name}`)));
const SPOT = 'spot/spot_triangulated.obj';

test.each([SPOT, 'trimesh/featuretype.STL'])('%s keeps its volume as a field', async (name) => {
  const mesh = await loadMesh(name);
  expect(Math.abs(volumeOf(polygonize(fromMesh(mesh), { sharp: true })) / volumeOf(mesh) - 1)).toBeLessThan(0.01);
});

test.each(['stanford-bunny', 'suzanne', 'teapot'])('%s, which is not closed, gives a closed solid', async (name) => {
  const mesh = await loadMesh(`licence-unstated/${name}.obj`);
  const solid = polygonize(fromMesh(mesh), { resolution: 48 });
  const getExtents = ({ min, max }) => max.map((upper, axis) => upper - min[axis]);
  const [before, after] = [mesh, solid].map(boundsOf).map(getExtents);
  expect(topologyOf(solid).closed).toBe(true);
  for (const axis of [0, 1, 2]) expect(after[axis] / before[axis]).toBeCloseTo(1, 1);
  expect(volumeOf(solid)).toBeGreaterThan(0.15 * before[0] * before[1] * before[2]);
});

test('the cow melts, with monotonically decreasing volume and area', async () => {
  const scene = await load('levelset', {
    params: { shape: getCorpusPath(`meshes/${SPOT}`), curvature: 0.05, resolution: 48 },
  });
  const reports = [0, 0.1, 0.3, 0.6, 2].map(scene.reportAt);
  for (const [i, { volume, area }] of reports.slice(1).entries())
    expect([volume < reports[i].volume, area < reports[i].area]).toEqual([true, true]);
  expect(reports.at(-1).components).toBe(0);
});

test('a torus flows into the cow', async () => {
  const ring = toMesh(await load('torus'));
  const cow = await loadMesh(SPOT);
  const front = movingFront(ring, { to: cow, duration: 1, resolution: 48 });
  const [first, penultimate] = [0, 29 / 30].map(front.meshAt);
  expect([first, penultimate].map((mesh) => topologyOf(mesh).genus)).toEqual([1, 0]);
  expect(Math.abs(volumeOf(penultimate) / volumeOf(cow) - 1)).toBeLessThan(0.02);
});
