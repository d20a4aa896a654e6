import { describe, expect, test } from 'vitest';
import { genesOf } from '../../evolution/evolve.ts';
import { crossover, expandSeededParams, mutate } from '../../evolution/operators.ts';
import { topologyOf } from '../../geometry/mesh/measure.ts';
import { triangulated } from '../../geometry/mesh/triangulate.ts';
import { createRandom } from '../../math/random.ts';
import { getStackSide } from './facades.ts';
import { building, buildingParts, massingOf } from './index.ts';

const genes = genesOf(building);
const createVariant = (seed, params = {}) => ({ params: expandSeededParams(genes, { params, seed }), seed });

/** One genome in five comes directly from its seed. The others have a crossover or up to 16 mutations. */
function createGenome(index) {
  const random = createRandom(index);
  let variant = createVariant(index);
  if (index % 5 === 1) variant = crossover(genes, variant, createVariant(random.below(999)), random);
  for (let i = 0; i < (index % 5) ** 2; i++) variant = mutate(genes, variant, random, random.between(0.3, 1));
  return variant.params;
}

/** The coordinates at which the axis-parallel line through `point` intersects the faces of a mesh. */
function findIntersections({ positions: p, faceStarts, cornerVertices: corners, holeStarts }, axis, point) {
  const u = (axis + 1) % 3;
  const v = (axis + 2) % 3;
  const holes = new Set(holeStarts);
  const intersections = [];
  for (let face = 0; face + 1 < faceStarts.length; face++) {
    let isInside = false;
    let ringStart = faceStarts[face];
    let nu = 0;
    let nv = 0;
    let nw = 0;
    for (let i = ringStart; i < faceStarts[face + 1]; i++) {
      const closesRing = i + 1 === faceStarts[face + 1] || holes.has(i + 1);
      const a = 3 * corners[i];
      const b = 3 * corners[closesRing ? ringStart : i + 1];
      if (closesRing) ringStart = i + 1;
      if (
        p[a + v] > point[v] !== p[b + v] > point[v] &&
        point[u] < p[a + u] + ((point[v] - p[a + v]) * (p[b + u] - p[a + u])) / (p[b + v] - p[a + v])
      )
        isInside = !isInside;
      nu += (p[a + v] - p[b + v]) * (p[a + axis] + p[b + axis]);
      nv += (p[a + axis] - p[b + axis]) * (p[a + u] + p[b + u]);
      nw += (p[a + u] - p[b + u]) * (p[a + v] + p[b + v]);
    }
    const o = 3 * corners[faceStarts[face]];
    if (isInside) intersections.push(p[o + axis] - (nu * (point[u] - p[o + u]) + nv * (point[v] - p[o + v])) / nw);
  }
  return intersections;
}

/** The AABB of each solid. A solid's vertices are contiguous, so it ends where no face references a later vertex. */
function computeSolidBounds([part, { positions, faceStarts, cornerVertices }]) {
  const maxConnectedVertex = new Uint32Array(positions.length / 3);
  for (let face = 0; face + 1 < faceStarts.length; face++) {
    let minVertex = Infinity;
    let maxVertex = 0;
    for (let i = faceStarts[face]; i < faceStarts[face + 1]; i++) {
      minVertex = Math.min(minVertex, cornerVertices[i]);
      maxVertex = Math.max(maxVertex, cornerVertices[i]);
    }
    maxConnectedVertex[minVertex] = Math.max(maxConnectedVertex[minVertex], maxVertex);
  }
  const boxes = [];
  for (let vertex = 0, end = -1; vertex < maxConnectedVertex.length; vertex++) {
    if (vertex > end)
      boxes.push({ part, min: [Infinity, Infinity, Infinity], max: [-Infinity, -Infinity, -Infinity], neighbors: [] });
    end = Math.max(end, maxConnectedVertex[vertex]);
    const { min, max } = boxes[boxes.length - 1];
    for (let axis = 0; axis < 3; axis++) {
      min[axis] = Math.min(min[axis], positions[3 * vertex + axis] - 0.003);
      max[axis] = Math.max(max[axis], positions[3 * vertex + axis] + 0.003);
    }
  }
  return boxes;
}

/** The solids that are not connected to the ground through overlapping AABBs. */
function findFloatingSolids(parts) {
  const boxes = Object.entries(parts)
    .flatMap(computeSolidBounds)
    .sort((a, b) => a.min[0] - b.min[0]);
  boxes.forEach((a, i) => {
    for (let j = i + 1; j < boxes.length && boxes[j].min[0] <= a.max[0]; j++) {
      const b = boxes[j];
      if (b.min[1] > a.max[1] || a.min[1] > b.max[1] || b.min[2] > a.max[2] || a.min[2] > b.max[2]) continue;
      a.neighbors.push(b);
      b.neighbors.push(a);
    }
  });
  const grounded = new Set(boxes.filter(({ min }) => min[1] <= 0));
  for (const { neighbors } of grounded) for (const other of neighbors) grounded.add(other);
  return boxes
    .filter((box) => !grounded.has(box))
    .map(({ part, min, max }) => `${part} ${min.map((x) => x.toFixed(2))} ${max.map((x) => x.toFixed(2))}`);
}

function findDefects(genome, parts = buildingParts(genome, { garden: false })) {
  const { stacks, entrance } = massingOf(genome);
  const { plinth, storeyHeight } = genome.style;
  const defects = findFloatingSolids(parts)
    .slice(0, 1)
    .map((box) => `floating ${box}`);
  if (Object.values(parts).some(({ positions }) => positions.some(Number.isNaN))) defects.push('NaN');
  for (const { xs, zs, styles, column, row } of stacks) {
    const fraction = (column + row) % 2 ? 0.07 : 0.93;
    const point = [xs[0] + fraction * (xs[1] - xs[0]), 0, zs[1] - 0.9 * fraction * (zs[1] - zs[0])];
    if (!parts.roof || !findIntersections(parts.roof, 1, point).some((y) => y > plinth + styles.length * storeyHeight))
      defects.push('unroofed');
  }
  // A ray from behind the door must hit no wall or column. Across a courtyard it hits a second door.
  const [x, , z] = getStackSide(entrance, 0, 0).origin;
  const getDoorwayIntersections = (part) =>
    parts[part] ? findIntersections(parts[part], 2, [x + 0.21, plinth + 1.01, 0]).filter((hitZ) => hitZ > z - 0.5) : [];
  if (getDoorwayIntersections('door').length === 0) defects.push('no door');
  if (['walls', 'arcades', 'trim'].some((part) => getDoorwayIntersections(part).length > 0))
    defects.push('blocked door');
  return defects;
}

describe('a thousand random and mutated genomes', () => {
  test.each([0, 250, 500, 750])(
    'produce roofed buildings with an unobstructed door and no floating solid, from index %d',
    (firstSeed) => {
      const defects = Array.from({ length: 250 }, (_, i) =>
        findDefects(createGenome(firstSeed + i)).map((defect) => `${firstSeed + i}: ${defect}`),
      );
      expect(defects.flat()).toEqual([]);
    },
    120_000,
  );

  test('the defect checks detect a missing roof, door and base', () => {
    const genome = createGenome(5);
    const { roof, door, base, ...others } = buildingParts(genome, { garden: false });
    expect(findDefects(genome, { ...others, door, base })).toContain('unroofed');
    expect(findDefects(genome, { ...others, roof, base })).toEqual(['no door']);
    expect(findDefects(genome, { ...others, roof, door })[0]).toMatch(/^floating/);
  });
});

test.each([1, 2, 5, 6, 14, 19])('every part of genome %d is closed', (index) => {
  for (const mesh of Object.values(buildingParts(createGenome(index))))
    expect(topologyOf(triangulated(mesh)).closed).toBe(true);
});

test('any nine consecutive seeds differ in both structure and style', () => {
  for (const firstSeed of [-4, 1, 77, 5000]) {
    const genomes = Array.from({ length: 9 }, (_, i) => createVariant(firstSeed + i).params);
    const plans = genomes.map((genome) =>
      massingOf(genome)
        .stacks.map(({ column, row, styles }) => [column, row, styles.length])
        .join(),
    );
    expect(new Set(plans).size).toBe(9);
    expect(new Set(genomes.map(({ style }) => style.main.color + style.roof.color)).size).toBe(9);
  }
});

const BLOCK = {
  widths: [3, 4, 5],
  depths: [4, 4, 4],
  symmetric: false,
  storeys: 1,
  upper: { storeys: 0 },
  tower: { storeys: 0 },
};

test.each([
  ['none', 144],
  ['court', 128],
  ['L', 124],
  ['U', 128],
])('the cutout %s leaves %d square metres, in any style', async (kind, floorArea) => {
  const structure = { ...BLOCK, cutout: { kind, width: 0.33, depth: 0.33, side: 'right' } };
  for (const style of ['georgian', 'french'])
    expect((await building({ structure, style })).reportAt(0)).toMatchObject({ floorArea, storeys: 1 });
});

test('a window is a hole in its wall, and adjacent blocks have no wall between them', () => {
  const { params } = createVariant(1, {
    structure: { ...BLOCK, depths: [4], cutout: { kind: 'none' } },
    style: 'georgian',
  });
  const genome = {
    ...params,
    style: { ...params.style, accented: 'none', main: { ...params.style.main, spacing: 6 } },
  };
  const { walls, windows } = buildingParts(genome);
  const y = genome.style.plinth + 1.6;
  expect(findIntersections(walls, 0, [0, y, 0.1])).toEqual([]);
  expect(findIntersections(windows, 0, [0, y, 0.1]).length).toBeGreaterThan(0);
  expect(
    findIntersections(walls, 0, [0, y, 1.4])
      .map((x) => Math.abs(x).toFixed(1))
      .sort(),
  ).toEqual(['5.7', '5.7', '6.0', '6.0']);
});

test('the fraction of changed blocks increases with the mutation rate, and is small at a low rate', () => {
  const getBlockKeys = (genome) =>
    new Set(
      massingOf(genome).stacks.flatMap(({ column, row, styles }) =>
        styles.map((blockStyle, i) => `${column} ${row} ${i} ${blockStyle}`),
      ),
    );
  const [lowRateChange, mediumRateChange, highRateChange] = [0.05, 0.35, 0.9].map((rate) => {
    const changes = Array.from({ length: 200 }, (_, seed) => {
      const [a, b] = [createVariant(seed), mutate(genes, createVariant(seed), createRandom(seed), rate)].map(
        ({ params }) => getBlockKeys(params),
      );
      return 1 - [...a].filter((block) => b.has(block)).length / Math.max(a.size, b.size);
    });
    return changes.reduce((sum, fraction) => sum + fraction) / changes.length;
  });
  expect(lowRateChange).toBeLessThan(0.05);
  expect(mediumRateChange).toBeGreaterThan(3 * lowRateChange);
  expect(highRateChange).toBeGreaterThan(0.5);
});

test('a misspelled preset or an out-of-range gene is reported by name', async () => {
  await expect(building({ style: 'tudr' })).rejects.toThrow(/tudor/);
  await expect(building({ style: { roof: { pitch: 90 } } })).rejects.toThrow(/style\.roof\.pitch/);
});
