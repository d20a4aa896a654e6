import { readdirSync, readFileSync } from 'node:fs';
import { compile, faceCountOf, summarize, toGlb, toMesh, topologyOf, vertexCountOf, volumeOf } from 'kineform';
import { load } from 'kineform/node';
import { PLYLoader } from 'three/addons/loaders/PLYLoader.js';
import { expect, test } from 'vitest';
import { getCorpusPath } from '../support/command.ts';
import {
  getClipPoints,
  getHausdorffDistance,
  getReplayError,
  getValidatorErrors,
  loadInThree,
} from '../support/replay.ts';

const FILES = readdirSync(getCorpusPath('meshes'), { recursive: true }).filter((name) =>
  /\.(obj|stl|ply|glb)$/i.test(name),
);
const readBytes = (name) => new Uint8Array(readFileSync(getCorpusPath(`meshes/${name}`)));
const loadMesh = async (name) => toMesh(await load(getCorpusPath(`meshes/${name}`)));

test.each(FILES)('%s opens with no warning, and bakes to a valid GLB', async (name) => {
  const notices = [];
  const clip = compile(await load(getCorpusPath(`meshes/${name}`), { notice: (text) => notices.push(text) }));
  const glb = await toGlb(clip);
  expect([notices, await getValidatorErrors(glb)]).toEqual([[], []]);
  expect(await getReplayError(clip, glb)).toBeLessThanOrEqual(0.001);
});

test.each(FILES.filter((name) => name.endsWith('.obj')))(
  '%s has a vertex for each v and a polygon for each f',
  async (name) => {
    const lines = readFileSync(getCorpusPath(`meshes/${name}`), 'utf8')
      .split('\n')
      .map((line) => line.trim().split(/\s+/));
    const [vertices, faces] = ['v', 'f'].map((keyword) => lines.filter(([first]) => first === keyword));
    const mesh = await loadMesh(name);
    expect([vertexCountOf(mesh), faceCountOf(mesh), mesh.cornerVertices.length]).toEqual([
      vertices.length,
      faces.length,
      faces.flat().length - faces.length,
    ]);
    expect(mesh.creases?.edgeSharpness.length ?? 0).toBe(
      lines.filter(([first, second]) => first === 't' && second === 'crease').length,
    );
  },
);

test.each(['trimesh/plate_holes.STL', 'trimesh/featuretype.STL'])(
  '%s has all its triangles, and closes',
  async (name) => {
    const mesh = await loadMesh(name);
    expect(topologyOf(mesh)).toMatchObject({ closed: true, faces: (readBytes(name).length - 84) / 50 });
    expect(volumeOf(mesh)).toBeGreaterThan(0);
  },
);

test('Spot is closed and has its texture, and the bunny keeps its unused vertices', async () => {
  const spot = await loadMesh('spot/spot_textured.obj');
  const bunny = await loadMesh('licence-unstated/stanford-bunny.obj');
  expect(topologyOf(spot)).toMatchObject({ closed: true, genus: 0 });
  expect(spot.materials[spot.faceMaterials[0]].texture.bytes).toEqual(readBytes('spot/spot_texture.png'));
  expect(vertexCountOf(bunny) - topologyOf(bunny).vertices).toBe(1113);
});

test('the PLY has the counts and colours that three.js reads', async () => {
  const mesh = await loadMesh('trimesh/reference.ply');
  const { attributes, index } = new PLYLoader().parse(readBytes('trimesh/reference.ply').buffer);
  expect([mesh.positions, [...mesh.cornerVertices]]).toEqual([
    attributes.position.array.map((value) => value + 0),
    [...index.array],
  ]);
  for (let i = 0; i < 3 * 845; i++)
    expect(mesh.colors.values[i]).toBeCloseTo(attributes.color.getComponent(Math.floor(i / 3), i % 3), 2);
});

test('the cube has the vertex colours that three.js reads', async () => {
  const mesh = await loadMesh('trimesh/cubevc.glb');
  const [{ object }] = (await loadInThree(readBytes('trimesh/cubevc.glb'))).getVisibleMeshes(0);
  const { color } = object.geometry.attributes;
  expect([...mesh.colors.values]).toEqual(
    Array.from({ length: 3 * color.count }, (_, i) => Math.fround(color.getComponent(Math.floor(i / 3), i % 3))),
  );
});

test('the truck has its materials, and its wheels turn as in three.js', async () => {
  const clip = compile(await load(getCorpusPath('meshes/cesium/CesiumMilkTruck.glb')));
  const { getVisibleMeshes } = await loadInThree(readBytes('cesium/CesiumMilkTruck.glb'));
  for (const t of [0, 0.31, 0.9])
    expect(
      getHausdorffDistance(
        getClipPoints(clip, t),
        getVisibleMeshes(t).map(({ points }) => points),
        0.01,
      ),
    ).toBeLessThan(1e-4);
  const { looks } = clip.seek(0);
  expect(summarize(clip)).toMatchObject({ duration: 1.25, triangles: 3624 });
  expect(looks.find(({ name }) => name === 'glass').color[1]).toBeCloseTo(0.0405063, 6);
  expect(looks.find(({ name }) => name === 'truck').texture.mimeType).toBe('image/png');
});
