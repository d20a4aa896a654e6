import { readFileSync } from 'node:fs';
import { boundsOf, compile, toMesh, volumeOf } from 'kineform';
import { bricks, voxelize } from 'kineform/bricks';
import { load } from 'kineform/node';
import { expect, test } from 'vitest';
import { PART_NUMBERS, REAL_COLORS } from '../../src/generators/bricks/real-parts.ts';
import { findOverlappingBoxes, getBrickBoxes, mapCellsToBoxes, readLdraw, sampleClipTimes } from '../support/bricks.ts';
import { createWorkspace, getCorpusPath } from '../support/command.ts';

const loadMesh = async (name) => toMesh(await load(getCorpusPath(`meshes/${name}`)));
const SPOT = 'spot/spot_textured.obj';
const TEAPOT = 'licence-unstated/teapot.obj';

const readTable = (name) =>
  new Map(
    readFileSync(getCorpusPath(`ldraw/${name}`), 'utf8')
      .split('\n')
      .map((line) => line.split('\t'))
      .map(([key, ...rest]) => [key, rest]),
  );
const PARTS = readTable('parts.tsv');
const COLORS = readTable('colours.tsv');

test('part numbers and colours match the LDraw library', () => {
  for (const [size, part] of Object.entries(PART_NUMBERS))
    expect(PARTS.get(part)[0]).toBe(`Brick ${size.replace('x', ' x ')}`);
  for (const [code, name, color] of REAL_COLORS) {
    const [libraryName, hex] = COLORS.get(String(code));
    expect([libraryName.replaceAll('_', ' '), Number.parseInt(hex.slice(1), 16)]).toEqual([name, color]);
  }
});

test.each([
  SPOT,
  TEAPOT,
  'licence-unstated/stanford-bunny.obj',
  'licence-unstated/suzanne.obj',
  'trimesh/featuretype.STL',
])('%s voxelises to a solid with a cell adjacent to every vertex', async (name) => {
  const mesh = await loadMesh(name);
  const { min, max } = boundsOf(mesh);
  const cellSize = Math.hypot(...max.map((value, axis) => value - min[axis])) / 70;
  const { cells, origin, size } = voxelize(mesh, cellSize);
  const count = cells.reduce((sum, cell) => sum + cell, 0);
  // The volume of a mesh with holes is only roughly defined.
  expect(Math.abs((count * cellSize ** 3) / volumeOf(mesh) - 1)).toBeLessThan(0.15);
  const hasAdjacentCell = (vertex) => {
    const [x, y, z] = [0, 1, 2].map((axis) =>
      Math.floor((mesh.positions[3 * vertex + axis] - origin[axis]) / cellSize),
    );
    const offsets = [-1, 0, 1];
    return offsets.some((i) =>
      offsets.some((j) => offsets.some((k) => cells[x + i + size[0] * (z + k + size[2] * (y + j))])),
    );
  };
  expect([...new Set(mesh.cornerVertices)].filter((vertex) => !hasAdjacentCell(vertex))).toEqual([]);
});

test('Spot is light with dark patches, and its LDraw file has the same cells without mirroring', async () => {
  const project = createWorkspace();
  const flags = ['bricks', '--from', getCorpusPath(`meshes/${SPOT}`), '--layers', '24', '--palette', 'real'];
  project.succeed('build', ...flags, '-o', 'cow.ldr', '-o', 'parts.csv');
  const ldrawBoxes = readLdraw(project.text('cow.ldr'), (part) => PARTS.get(part).slice(1).map(Number));
  const clip = compile(await bricks({ from: await loadMesh(SPOT), layers: 24, palette: 'real' }));
  const ldrawCells = mapCellsToBoxes(ldrawBoxes);
  const sceneCells = mapCellsToBoxes(getBrickBoxes(clip, clip.layout.duration));
  expect([...ldrawCells.keys()].sort()).toEqual([...sceneCells.keys()].sort());
  expect(new Set([...ldrawCells].map(([key, { color }]) => `${color} ${sceneCells.get(key).color}`)).size).toBe(
    new Set(ldrawBoxes.map(({ color }) => color)).size,
  );
  const topCells = [...sceneCells].filter(
    ([key]) => !sceneCells.has(key.replace(/,(\d+),/, (_, y) => `,${Number(y) + 1},`)),
  );
  const getTopFraction = (predicate) =>
    topCells.filter(([, { color }]) => predicate(color[1])).length / topCells.length;
  expect(getTopFraction((green) => green > 0.5)).toBeGreaterThan(0.5);
  expect(getTopFraction((green) => green < 0.15)).toBeGreaterThan(0.1);
  expect(project.text('cow.ldr').match(/^0 STEP/gm).length).toBe(24);
  const counts = project
    .text('parts.csv')
    .trim()
    .split('\r\n')
    .slice(1)
    .map((row) => Number(row.split(',').at(-1)));
  expect(counts.reduce((a, b) => a + b)).toBe(ldrawBoxes.length);
});

test('the asymmetric bunny is not mirrored in LDraw', async () => {
  const clip = compile(await bricks({ from: await loadMesh('licence-unstated/stanford-bunny.obj'), motion: 'jump' }));
  const ldrawBoxes = readLdraw(clip.scene.outputs['.ldr'](8), (part) => PARTS.get(part).slice(1).map(Number));
  expect([...mapCellsToBoxes(ldrawBoxes).keys()].sort()).toEqual(
    [...mapCellsToBoxes(getBrickBoxes(clip, 8)).keys()].sort(),
  );
});

test('Spot transforms into the teapot without overlaps', async () => {
  const clip = compile(await bricks({ from: await loadMesh(SPOT), to: await loadMesh(TEAPOT), layers: 24 }));
  expect(sampleClipTimes(clip, 240).filter((t) => findOverlappingBoxes(getBrickBoxes(clip, t)).size > 0)).toEqual([]);
  expect(clip.scene.reportAt(0)).toMatchObject({ spare: 0, overlaps: 0 });
});
