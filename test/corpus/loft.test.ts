import { readdirSync } from 'node:fs';
import { boundsOf, rectangle, toMesh, topologyOf } from 'kineform';
import { load } from 'kineform/node';
import { expect, test } from 'vitest';
import { getNormals } from '../../src/geometry/mesh/normals.ts';
import * as vec3 from '../../src/math/vec3.ts';
import { getCorpusPath } from '../support/command.ts';

async function loftSquareTo(name, caps) {
  const contours = [
    { points: rectangle(2), corners: 'all' },
    { height: 2, svg: getCorpusPath(`svg/${name}`) },
  ];
  return toMesh(await load('loft', { params: { contours, caps } }));
}

test.each(readdirSync(getCorpusPath('svg')).filter((name) => name.endsWith('.svg') && !name.includes('texture')))(
  'a square lofted to %s is closed',
  async (name) => {
    expect(topologyOf(await loftSquareTo(name, 'flat'))).toMatchObject({ closed: true, genus: 0 });
  },
);

test('a square lofted to the heart has edges at its four corners and the heart’s two, and nowhere else on them', async () => {
  const mesh = await loftSquareTo('heart-fill.svg', 'none');
  const { values, cornerIndices } = getNormals(mesh);
  const normals = new Map();
  for (const [corner, vertex] of mesh.cornerVertices.entries())
    normals.set(vertex, [...(normals.get(vertex) ?? []), vec3.fromArray(values, cornerIndices[corner])]);
  const sharp = [...normals]
    .filter(([, vertexNormals]) =>
      vertexNormals.some((normal) => vec3.dot(normal, vertexNormals[0]) < Math.cos(Math.PI / 6)),
    )
    .map(([vertex]) => vec3.fromArray(mesh.positions, vertex));
  const [base, top] = [0, 2].map((height) => sharp.filter(([, y]) => Math.abs(y - height) < 1e-6));
  expect(base.map(([x, , z]) => `${x} ${z}`).sort()).toEqual(['-1 -1', '-1 1', '1 -1', '1 1']);
  // The file has its tip at y = 15 and its notch at y = 1.314, and is 16 wide.
  const [notch, tip] = top.sort((a, b) => a[2] - b[2]);
  expect(top).toHaveLength(2);
  expect(vec3.distance(notch, tip)).toBeCloseTo((15 - 1.314) / 8, 2);
  expect(boundsOf(mesh).max[1]).toBe(2);
});
