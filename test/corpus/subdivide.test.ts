import { readdirSync } from 'node:fs';
import { faceCountOf, toMesh, topologyOf, vertexCountOf } from 'kineform';
import { load } from 'kineform/node';
import { subdivideMesh } from 'kineform/subdivide';
import { expect, test } from 'vitest';
import { createWorkspace, getCorpusPath } from '../support/command.ts';
import { getHausdorffDistance } from '../support/replay.ts';

const loadMesh = async (name) => toMesh(await load(getCorpusPath(`meshes/${name}`)));

test.each(readdirSync(getCorpusPath('meshes/opensubdiv/baseline')))('%s is matched within 1e-5', async (name) => {
  const [, control, level] = /(.*)_level(\d)/.exec(name);
  const options = { scheme: name.startsWith('loop') ? 'loop' : 'catmull-clark', levels: Number(level) + 1 };
  const actual = subdivideMesh(await loadMesh(`opensubdiv/control/${control}.obj`), options);
  const expected = await loadMesh(`opensubdiv/baseline/${name}`);
  expect([vertexCountOf(actual), faceCountOf(actual)]).toEqual([vertexCountOf(expected), faceCountOf(expected)]);
  expect(getHausdorffDistance([actual.positions], [expected.positions], 1e-2)).toBeLessThan(1e-5);
});

test('Spot’s cage gives Spot’s quads on the command line, with their UVs', async () => {
  const workspace = createWorkspace();
  workspace.succeed(
    'build',
    'subdivide',
    '--mesh',
    getCorpusPath('meshes/spot/spot_control_mesh.obj'),
    '--scheme',
    'catmull-clark',
    '--levels',
    '2',
    '-o',
    'smooth.obj',
  );
  const actual = toMesh(await load(workspace.path('smooth.obj')));
  const expected = await loadMesh('spot/spot_quadrangulated.obj');
  expect([topologyOf(actual), actual.cornerVertices.length, actual.uvs.values.length]).toEqual([
    topologyOf(expected),
    expected.cornerVertices.length,
    expected.uvs.values.length,
  ]);
  expect(getHausdorffDistance([actual.positions], [expected.positions], 1e-2)).toBeLessThan(1e-5);
});

test.each(['catmull-clark', 'loop', 'doo-sabin', 'butterfly', 'corner-cut', 'bezier'])(
  'with %s, seams in STL and glTF do not tear',
  async (scheme) => {
    for (const name of ['trimesh/plate_holes.STL', 'trimesh/cubevc.glb'])
      expect(topologyOf(subdivideMesh(await loadMesh(name), { scheme, levels: 1 })).closed).toBe(true);
  },
);
