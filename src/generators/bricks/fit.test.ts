import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { paintTexture, textureFromPixels } from '../../formats/image.ts';
import { createMesh } from '../../geometry/mesh/create-mesh.ts';
import { boundsOf } from '../../geometry/mesh/measure.ts';
import { mergeMeshes, painted } from '../../geometry/mesh/merge.ts';
import { box, plane, sphere } from '../../geometry/primitives/primitives.ts';
import { computeExposedFaces } from '../../geometry/voxel/voxel-grid.ts';
import { createRandom } from '../../math/random.ts';
import { EMPTY, forEachCell, getBrickSize, getStudCount, HIDDEN, VISIBLE } from './brick.ts';
import { colorVoxels, fitBricks, gridAround, matchBricks, packBricks, parseSizes } from './index.ts';
import { countLoosePieces } from './tiling.ts';

/** `getColor` returns a cell's colour, or undefined for an empty cell. */
function createVolume(size, getColor) {
  const [nx, ny, nz] = size;
  const cellColors = Array.from({ length: nx * ny * nz }, (_, i) =>
    getColor(i % nx, Math.floor(i / nx / nz), Math.floor(i / nx) % nz),
  );
  const cells = Uint8Array.from(cellColors, (color) => color !== undefined);
  const kinds = computeExposedFaces({ size, cells }).map((sides, i) => (sides ? VISIBLE : cells[i] ? HIDDEN : EMPTY));
  return { size, kinds, colors: Int32Array.from(cellColors) };
}

const blobVolumes = fc.integer().map((seed) => {
  const random = createRandom(seed);
  const size = [0, 1, 2].map(() => 1 + random.below(16));
  const spheres = Array.from({ length: 4 }, () => [...size.map((side) => random.below(side)), random.between(1, 11)]);
  return createVolume(size, (x, y, z) => {
    const sphereIndex = spheres.findIndex(([a, b, c, radius]) => Math.hypot(x - a, y - b, z - c) < radius);
    return sphereIndex < 0 ? undefined : sphereIndex + (seed & 7);
  });
});
const sizeLists = fc
  .oneof(fc.constant(undefined), fc.subarray(['1x2', '1x5', '2x2', '2x4', '3x3', '4x6', '1x8']))
  .map(parseSizes);

/** Counts the bricks that cover each cell. Also asserts that brick sizes and visible colours are valid. */
function computeCoverage(bricks, { size, kinds, colors }, sizes) {
  const coverage = new Uint8Array(kinds.length);
  const invalidBricks = bricks.filter((brick) => {
    let isValid =
      sizes.some((allowedSize) => `${allowedSize}` === `${getBrickSize(brick)}`) &&
      brick.x + brick.width <= size[0] &&
      brick.z + brick.depth <= size[2];
    forEachCell(brick, size, (cell) => {
      coverage[cell]++;
      if (kinds[cell] === VISIBLE && (brick.hidden || colors[cell] !== brick.color)) isValid = false;
    });
    return !isValid;
  });
  expect(invalidBricks).toEqual([]);
  return coverage;
}

test('packing covers each cell exactly once with the correct colour (seed 1)', () => {
  const property = fc.property(blobVolumes, sizeLists, fc.boolean(), (volume, sizes, shell) => {
    expect(computeCoverage(packBricks(volume, { sizes, shell }), volume, sizes).join()).toBe(
      volume.kinds.map((kind) => kind !== EMPTY).join(),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 80 });
});

test('matching preserves sizes and colours, and covers both surfaces (seed 2)', () => {
  const property = fc.property(blobVolumes, blobVolumes, sizeLists, (a, b, sizes) => {
    const packed = [a, b].map((volume) => packBricks(volume, { sizes, shell: true }));
    const moves = matchBricks(packed[0], packed[1], sizes);
    expect(
      moves.filter(
        ({ from, to }) => from && to && `${getBrickSize(from)} ${from.color}` !== `${getBrickSize(to)} ${to.color}`,
      ),
    ).toEqual([]);
    for (const [i, volume] of [a, b].entries()) {
      const coverage = computeCoverage(
        moves.flatMap((move) => (i ? move.to : move.from) ?? []),
        volume,
        sizes,
      );
      expect(
        coverage.every((count, cell) =>
          volume.kinds[cell] === HIDDEN ? count <= 1 : count === Number(volume.kinds[cell] === VISIBLE),
        ),
      ).toBe(true);
      const sumStuds = (bricks, hidden) =>
        bricks.reduce((sum, brick) => sum + (brick.hidden === hidden ? getStudCount(brick) : 0), 0);
      if (sumStuds(packed[i], false) <= sumStuds(packed[1 - i], true))
        expect(moves.every((move) => (i ? move.from : move.to))).toBe(true);
    }
  });
  fc.assert(property, { seed: 2, numRuns: 120 });
});

test('the largest size is packed first in either orientation', () => {
  expect(packBricks(createVolume([8, 1, 2], () => 1))).toMatchObject([{ width: 8, depth: 2 }]);
  expect(packBricks(createVolume([2, 1, 8], () => 1))).toMatchObject([{ width: 2, depth: 8 }]);
});

test.each([[[32, 6, 1]], [[16, 4, 16]], [[2, 9, 24]], [[17, 2, 9]]])(
  'a block of %j is one connected component',
  (size) => {
    expect(countLoosePieces(packBricks(createVolume(size, () => 1)), size)).toBe(0);
  },
);

test('retiling connects an overhang unless its colour differs', () => {
  // Greedy packing puts a 2x2 on top, which leaves the overhanging cell disconnected.
  const size = [3, 2, 2];
  const createOverhang = (color) =>
    createVolume(size, (x, y, z) => (x < 2 ? 1 : y === 1 && z === 0 ? color : undefined));
  expect([1, 2].map((color) => countLoosePieces(packBricks(createOverhang(color)), size))).toEqual([0, 1]);
});

test('the top of the source is matched to the bottom of the target', async () => {
  const { moves } = await fitBricks([sphere(), sphere()], { layers: 24 });
  for (const { from, to } of moves) expect(Math.abs(from.y + to.y - 23)).toBeLessThanOrEqual(6);
});

test('hollow models have fewer studs, and scaling leaves no spare brick', async () => {
  const sumStuds = async (shapes, hollow) =>
    (await fitBricks(shapes, { layers: 28, hollow })).moves.reduce((sum, { to }) => sum + getStudCount(to), 0);
  for (const shapes of [[sphere()], [sphere(), sphere()]])
    expect(await sumStuds(shapes, true)).toBeLessThan(0.6 * (await sumStuds(shapes, false)));
  const [spare, scaled] = await Promise.all(
    ['spare', 'scale'].map((fit) => fitBricks([box(), sphere()], { layers: 5, fit, colors: ['red', 'blue'] })),
  );
  expect([spare, scaled].map(({ moves }) => moves.every(({ from, to }) => from && to))).toEqual([false, true]);
  expect(scaled.grids[0].size[1]).toBeGreaterThan(5);
  await expect(fitBricks([plane(), box()], { layers: 1, fit: 'scale' })).rejects.toThrow(
    /interior of one shape is too small/,
  );
});

test('a sphere matched to a plane stays connected through a lining of spare bricks', async () => {
  const { moves, grids } = await fitBricks([plane(0.7), sphere()], { layers: 16 });
  expect(
    countLoosePieces(
      moves.flatMap(({ to }) => to ?? []),
      grids[1].size,
    ),
  ).toBeLessThan(10);
});

test('layers sets the height of the taller shape, and cells have the aspect ratio of a brick', async () => {
  const getGridSizes = async (other, proportions) =>
    (await fitBricks([box(1), other], { layers: 10, proportions })).grids.map(({ size }) => size);
  expect(await getGridSizes(box([1, 2, 1]))).toEqual([
    [6, 5, 6],
    [6, 10, 6],
  ]);
  expect(await getGridSizes(box(100))).toEqual([
    [12, 10, 12],
    [12, 10, 12],
  ]);
  expect(await getGridSizes(box(5), 'kept')).toEqual([
    [2, 2, 2],
    [12, 10, 12],
  ]);
});

test('thin walls survive rounding of the width to whole studs', async () => {
  for (const width of [5.6, 6, 6.4]) {
    const points = [0, width].flatMap((x) => [
      [x, 0, 0],
      [x, 2.4, 0],
      [x, 2.4, 4],
      [x, 0, 4],
    ]);
    const { moves } = await fitBricks(
      [
        createMesh({
          points,
          faces: [
            [0, 1, 2, 3],
            [4, 5, 6, 7],
          ],
        }),
      ],
      { layers: 2 },
    );
    expect(moves.map(({ to }) => `${to.x} ${getBrickSize(to)}`).sort()).toEqual(['0 1,4', '0 1,4', '5 1,4', '5 1,4']);
  }
});

test('colour comes from textures, vertex colours and the outermost material', async () => {
  const getSurfaceColors = async (mesh, options) => {
    const { kinds, colors } = await colorVoxels(mesh, gridAround(boundsOf(mesh), 0.25), options);
    return [...colors.filter((_, cell) => kinds[cell] === VISIBLE)];
  };
  const square = {
    points: [
      [0, 0, 0],
      [0, 0, 0.5],
      [0.5, 0, 0.5],
      [0.5, 0, 0],
    ],
    faces: [[0, 1, 2, 3]],
  };
  const texture = paintTexture(2, (u, v) => (u < 0.5 ? 'red' : v < 0.5 ? 'lime' : 'blue'));
  const textured = painted(
    createMesh({
      ...square,
      uvs: [
        [0, 0],
        [0, 1],
        [1, 1],
        [1, 0],
      ],
    }),
    { texture },
  );
  expect(await getSurfaceColors(textured)).toEqual([0xff0000, 0x00ff00, 0xff0000, 0x0000ff]);
  expect(await getSurfaceColors(createMesh({ ...square, colors: Array(4).fill('#336699') }))).toEqual(
    Array(4).fill(0x336699),
  );
  const nested = mergeMeshes([painted(box(0.75), { color: 'blue' }), painted(box(), { color: '#c00000' })]);
  expect(new Set(await getSurfaceColors(nested))).toEqual(new Set([0xc00000]));
  expect(new Set(await getSurfaceColors(nested, { palette: 'real' }))).toEqual(new Set([0xb40000]));
  expect(new Set(await getSurfaceColors(box(), { color: 'teal' }))).toEqual(new Set([0x008080]));
});

test('parseSizes accepts common spellings', () => {
  expect(parseSizes(['4 X 2', '1x3 2×4'])).toEqual([
    [2, 4],
    [1, 3],
    [1, 1],
  ]);
  for (const size of ['2x', '0x2', '2x99']) expect(() => parseSizes([size])).toThrow(/not a valid brick size/);
});

test('alpha-masked and nearly transparent surfaces get no cells, and glass does', async () => {
  const grid = { size: [10, 10, 10], origin: [-0.5, -0.5, -0.5], cellSize: [0.1, 0.1, 0.1] };
  const countSolidCells = async (mesh) => (await colorVoxels(mesh, grid)).kinds.filter(Boolean).length;
  const texture = textureFromPixels({ width: 2, height: 1, data: Uint8Array.of(255, 0, 0, 255, 0, 0, 255, 0) });
  const cards = ['opaque', 0.5, 'blend'].map((alpha) => painted(plane(1), { texture, alpha }));
  expect(await Promise.all(cards.map(countSolidCells))).toEqual([100, 50, 50]);
  const { kinds, colors } = await colorVoxels(cards[1], grid);
  expect(new Set(colors.filter((_, cell) => kinds[cell]))).toEqual(new Set([0xff0000]));
  const createNestedBoxes = (opacity) => mergeMeshes([box(0.4), painted(box(1), { opacity })]);
  expect([await countSolidCells(createNestedBoxes(0.3)), await countSolidCells(createNestedBoxes(0.05))]).toEqual([
    1000, 64,
  ]);
  await expect(countSolidCells(painted(box(1), { opacity: 0 }))).rejects.toThrow(/fully transparent/);
});
