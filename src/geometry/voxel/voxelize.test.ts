import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { affineFromMatrix4 } from '../../math/affine.ts';
import { createRandom } from '../../math/random.ts';
import * as vec3 from '../../math/vec3.ts';
import { createMesh, triangleMesh } from '../mesh/create-mesh.ts';
import { volumeOf } from '../mesh/measure.ts';
import { mergeMeshes } from '../mesh/merge.ts';
import { flipped, transformMesh } from '../mesh/transform.ts';
import { triangulated } from '../mesh/triangulate.ts';
import { box, octahedron, plane, sphere, torus } from '../primitives/primitives.ts';
import { voxelize } from './voxelize.ts';

const createGrid = (count, halfExtent) => ({
  size: [count, count, count],
  origin: [-halfExtent, -halfExtent, -halfExtent],
  cellSize: Array(3).fill((2 * halfExtent) / count),
});
const translateMesh = (mesh, x, y, z) =>
  transformMesh(mesh, affineFromMatrix4([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, y, z, 1]));
const countSolidCells = ({ cells }) => cells.reduce((sum, cell) => sum + cell, 0);
const GRID = createGrid(16, 1);

/** Classifies the cells of a grid by a predicate on their centres. */
function classifyCells({ size: [nx, ny, nz], origin, cellSize }, isInside) {
  return Uint8Array.from({ length: nx * ny * nz }, (_, i) =>
    isInside(
      [i % nx, Math.floor(i / nx / nz), Math.floor(i / nx) % nz].map(
        (index, axis) => origin[axis] + (index + 0.5) * cellSize[axis],
      ),
    ),
  );
}

/** The brute-force reference: the generalized winding number from the solid angles of all triangles. */
function computeWindingNumber({ positions, cornerVertices }, point) {
  let sum = 0;
  for (let i = 0; i < cornerVertices.length; i += 3) {
    const [a, b, c] = [0, 1, 2].map((k) => vec3.subtract(vec3.fromArray(positions, cornerVertices[i + k]), point));
    const [la, lb, lc] = [a, b, c].map(vec3.length);
    sum += Math.atan2(
      vec3.dot(a, vec3.cross(b, c)),
      la * lb * lc + vec3.dot(a, b) * lc + vec3.dot(b, c) * la + vec3.dot(c, a) * lb,
    );
  }
  return sum / (2 * Math.PI);
}

function mapTriangles(mesh, transform) {
  const { positions, cornerVertices } = triangulated(mesh);
  const triangles = Array.from({ length: cornerVertices.length / 3 }, (_, i) => [
    ...cornerVertices.subarray(3 * i, 3 * i + 3),
  ]);
  return triangleMesh(
    positions,
    Uint32Array.from(triangles.flatMap((triangle) => transform(triangle, vec3.fromArray(positions, triangle[0])))),
  );
}

test('agrees with solid angles on overlapping parts (seed 1)', () => {
  const positionArbitrary = fc.array(
    fc.integer({ min: -400, max: 400 }).map((n) => n / 1009 + 0.0003),
    { minLength: 3, maxLength: 3 },
  );
  const property = fc.property(positionArbitrary, positionArbitrary, (a, b) => {
    const mesh = triangulated(
      mergeMeshes([translateMesh(torus(0.4, 0.17, { segments: 8 }), ...a), translateMesh(box(0.7), ...b)]),
    );
    const grid = createGrid(10, 1);
    expect(voxelize(mesh, grid, { thin: false }).cells).toEqual(
      classifyCells(grid, (point) => computeWindingNumber(mesh, point) > 0.5),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 6 });
});

test('counts a ray through an edge or a vertex once', () => {
  // Rays pass through the vertices and along the edges of the octahedron, but no cell centre lies on its surface.
  const grid = { size: [10, 9, 9], origin: [-5, -4.5, -4.5], cellSize: [1, 1, 1] };
  const expected = classifyCells(grid, ([x, y, z]) => Math.abs(x) + Math.abs(y) + Math.abs(z) < 4);
  expect(voxelize(octahedron(4), grid, { thin: false }).cells).toEqual(expected);
});

test('assigns each cell centre on a shared face to exactly one of two boxes', () => {
  const grid = createGrid(9, 4.5);
  for (const offset of [
    [2, 0, 0],
    [0, 2, 0],
    [0, 0, 2],
  ]) {
    const pair = [box(2), translateMesh(box(2), ...offset)];
    expect([...pair, mergeMeshes(pair)].map((mesh) => countSolidCells(voxelize(mesh, grid, { thin: false })))).toEqual([
      8, 8, 16,
    ]);
  }
});

test.each([1e-3, 1, 1e3])('a torus of scale %d keeps its volume', (s) => {
  const mesh = torus(2 * s, s);
  expect((countSolidCells(voxelize(mesh, s / 12)) * (s / 12) ** 3) / volumeOf(mesh)).toBeCloseTo(1, 1.8);
});

describe('a defective sphere fills the same cells as a watertight one', () => {
  const sphereMesh = sphere(0.9);
  const random = createRandom(1);
  const soup = triangleMesh(
    Float32Array.from(
      [...triangulated(sphereMesh).cornerVertices].flatMap((i) => vec3.fromArray(sphereMesh.positions, i)),
    ),
  );
  test.each([
    ['inside out', flipped(sphereMesh)],
    [
      'with random faces flipped',
      mapTriangles(sphereMesh, (triangle) => (random() < 0.4 ? triangle.toReversed() : triangle)),
    ],
    [
      'with holes facing each other along the rays',
      mapTriangles(sphereMesh, (triangle, [x]) => (Math.abs(x) > 0.87 ? [] : triangle)),
    ],
    [
      'as a triangle soup, partly flipped',
      mapTriangles(soup, (triangle) => (random() < 0.3 ? triangle.toReversed() : triangle)),
    ],
    ['stored twice', mergeMeshes([sphereMesh, sphereMesh])],
  ])('%s', (_, mesh) => expect(voxelize(mesh, GRID).cells).toEqual(voxelize(sphereMesh, GRID).cells));
});

test('a part that is inside out still joins the part that it overlaps, and a sealed cavity stays', () => {
  const a = translateMesh(box(), -0.25, 0, 0);
  const b = translateMesh(box(), 0.25, 0.25, 0);
  expect(voxelize(mergeMeshes([a, flipped(b)]), GRID).cells).toEqual(voxelize(mergeMeshes([a, b]), GRID).cells);
  expect(countSolidCells(voxelize(mergeMeshes([box(1.5), flipped(box(0.5))]), GRID))).toBe(12 ** 3 - 4 ** 3);
});

test('sheets, rods and lines are one cell thick, and a bowl is not filled', () => {
  const line = createMesh({
    points: [
      [0.01, -0.49, 0.01],
      [0.01, 0.49, 0.01],
    ],
    lines: [[0, 1]],
  });
  const thin = [
    plane(1),
    translateMesh(box([0.98, 0.01, 0.98]), 0, 0.02, 0),
    translateMesh(box([0.01, 0.01, 0.98]), 0.02, 0.02, 0),
    line,
  ];
  expect(thin.map((mesh) => countSolidCells(voxelize(mesh, GRID)))).toEqual([64, 64, 8, 8]);
  expect(thin.map((mesh) => countSolidCells(voxelize(mesh, GRID, { thin: false })))).toEqual([0, 0, 0, 0]);
  const { cells } = voxelize(
    mapTriangles(sphere(0.9), (triangle, [, y]) => (y > 0 ? [] : triangle)),
    GRID,
  );
  expect([0, 4].map((y) => cells[8 + 16 * (8 + 16 * y)])).toEqual([1, 0]);
});

test('rejects an empty mesh, and a grid that is too fine', () => {
  expect(() => voxelize(createMesh({ points: [] }), 1)).toThrow(/empty/);
  expect(() => voxelize(box(), 0.001)).toThrow(/1,000 cells on one side/);
  expect(() => voxelize(box(), 0)).toThrow(/cell's size/);
});
