import { gzipSync } from 'node:zlib';
import { buildSync } from 'esbuild';
import * as fc from 'fast-check';
import * as k from 'kineform';
import { morph, morphShapes } from 'kineform/morph';
import { describe, expect, test } from 'vitest';
import { CONCAVE } from '../../../test/support/outlines.js';
import { computeSignedArea, findEdgeIntersection } from '../../geometry/polygon/outline.ts';
import { computeEdgeWork, computeMinimumWork, findMinimumWorkPairs } from './least-work.ts';

const TIMES = Array.from({ length: 29 }, (_, i) => (i + 1) / 30);
const computeTotalArea = (rings) => rings.reduce((sum, ring) => sum + computeSignedArea(ring), 0);
const rotateRing = (ring, angle) =>
  ring.map(([x, y]) => [x * Math.cos(angle) - y * Math.sin(angle), x * Math.sin(angle) + y * Math.cos(angle)]);
const hasPoint = (ring, [x, y]) => ring.some((item) => Math.hypot(item[0] - x, item[1] - y) < 1e-9);
const createSvgFile = (body) => ({ name: 'a.svg', text: `<svg>${body}</svg>` });

function createRandomRing(seed) {
  const random = k.createRandom(seed);
  const count = 5 + Math.floor(12 * random());
  return Array.from(
    { length: count },
    (_, i) => rotateRing([[0.4 + random(), 0]], (2 * Math.PI * (i + 0.6 * random())) / count)[0],
  );
}

test('dynamic programming matches brute force', () => {
  const wire = fc.array(
    fc.tuple(fc.double({ min: 0.01, max: 1, noNaN: true }), fc.double({ min: -3, max: 3, noNaN: true })),
    { minLength: 1, maxLength: 5 },
  );
  const computeBruteForceWork = (a, b) => {
    if (a.length + b.length === 0) return 0;
    const moves = [
      [1, 1],
      [1, 0],
      [0, 1],
    ].filter(([i, j]) => i <= a.length && j <= b.length);
    return Math.min(
      ...moves.map(
        ([i, j]) =>
          computeEdgeWork(...(i ? a[0] : [0, 0]), ...(j ? b[0] : [0, 0]), 0.3) +
          computeBruteForceWork(a.slice(i), b.slice(j)),
      ),
    );
  };
  fc.assert(
    fc.property(wire, wire, (a, b) => {
      const wires = [a, b].map((item) => ({
        lengths: Float64Array.from(item, ([length]) => length),
        turningAngles: Float64Array.from(item, ([, angle]) => angle),
      }));
      const pairs = findMinimumWorkPairs(...wires, 0.3);
      const pathWork = pairs
        .slice(1)
        .reduce(
          (sum, [i, j], n) =>
            sum +
            computeEdgeWork(...(i > pairs[n][0] ? a[i - 1] : [0, 0]), ...(j > pairs[n][1] ? b[j - 1] : [0, 0]), 0.3),
          0,
        );
      expect(computeMinimumWork(...wires, 0.3)).toBeCloseTo(computeBruteForceWork(a, b), 9);
      expect(pathWork).toBeCloseTo(computeBruteForceWork(a, b), 9);
    }),
    { seed: 8 },
  );
});

test('a shape morphs into its rotated copy rigidly, where linear blending shrinks it', () =>
  fc.assert(
    fc.property(fc.nat(), fc.integer({ min: 60, max: 170 }), (seed, degrees) => {
      const from = createRandomRing(seed);
      const copy = rotateRing(from, (degrees * Math.PI) / 180);
      const to = [...copy.slice(2), ...copy.slice(0, 2)];
      const [start, midRing] = [0, 0.5].map((t) => morphShapes(from, to).ringsAt(t)[0]);
      const getDistances = (ring) => ring.map(([x, y]) => Math.hypot(x - ring[0][0], y - ring[0][1]));
      for (const [i, span] of getDistances(midRing).entries()) expect(span).toBeCloseTo(getDistances(start)[i], 6);
      expect(computeSignedArea(midRing) / computeSignedArea(from)).toBeCloseTo(1, 6);
      expect(
        computeTotalArea(morphShapes(from, to, { path: 'linear' }).ringsAt(0.5)) / computeSignedArea(from),
      ).toBeLessThan(0.76);
    }),
    { seed: 8, numRuns: 15 },
  ));

describe.each(['least-work', 'arc-length'])('by %s', (match) => {
  test('both ends are exact, and the frames next to them are near', () =>
    fc.assert(
      fc.property(fc.nat(), (seed) => {
        const ends = [createRandomRing(seed), createRandomRing(seed + 1)];
        const shapeMorph = morphShapes(...ends, { match });
        for (const t of [0, 1]) {
          const [ring] = shapeMorph.ringsAt(t);
          const [near] = shapeMorph.ringsAt(Math.abs(t - 1e-6));
          expect(ends[t].every((point) => hasPoint(ring, point))).toBe(true);
          expect(computeSignedArea(ring)).toBeCloseTo(computeSignedArea(ends[t]), 9);
          expect(Math.max(...ring.map(([x, y], i) => Math.hypot(x - near[i][0], y - near[i][1])))).toBeLessThan(1e-4);
        }
      }),
      { seed: 8, numRuns: 15 },
    ));

  test('pinned points become each other', () => {
    const from = k.star(5, 1);
    const to = k.rectangle(2);
    const pins = [
      { from: from[0], to: to[0], match: 'arc-length' },
      { from: from[6], to: to[1] },
    ];
    const [[start], [end]] = [0, 1].map(morphShapes(from, to, { match, pins }).ringsAt);
    for (const pin of pins)
      expect(start.some((point, i) => hasPoint([point], pin.from) && hasPoint([end[i]], pin.to))).toBe(true);
    expect(() => morphShapes(from, to, { match, pins: [...pins, { from: from[3], to: to[3] }] })).toThrow(
      /two pins cross/,
    );
  });
});

test('no frame between letters and limbs crosses itself', () => {
  const shapes = Object.entries(CONCAVE).filter(([name]) => name !== 'spiral');
  const crossed = shapes.flatMap(([name, from], i) =>
    shapes.slice(i + 1).flatMap(([other, to]) => {
      const shapeMorph = morphShapes(from, to);
      return TIMES.some((t) => findEdgeIntersection(shapeMorph.ringsAt(t))) ? [`${name} to ${other}`] : [];
    }),
  );
  expect(crossed).toEqual([]);
});

test('parts and holes with no partner grow from nothing, and open paths stay open', () => {
  const shapeMorph = morphShapes('M0 0h4v4h-4zM1 1h1v1h-1z', 'M0 0h1v1h-1zM3 0h2v2h-2zM6 0h1v1h-1z');
  expect([0, 1].map((t) => computeTotalArea(shapeMorph.ringsAt(t)))).toEqual([15, 6]);
  const { regions, lines } = morphShapes('M-1 0L1 0', 'M0 -1L0 1').figureAt(0.5);
  expect([regions.length, Math.hypot(...lines[0][0]).toFixed(6)]).toEqual([0, '1.000000']);
});

test.each([
  [createSvgFile('<path d="M0 0h4v4h-4zM1 1h1v1h-1z"/>'), 16],
  [createSvgFile('<path d="M0 0h4v4h-4zM1 1v1h1v-1z"/>'), 15],
  [createSvgFile('<g fill-rule="evenodd"><path d="M0 0h4v4h-4zM1 1h1v1h-1z"/></g>'), 15],
  [createSvgFile('<rect width="4" height="4"/><circle cx="2" cy="2" r="1"/>'), 16],
  [{ name: 'a.ug', text: 'v a 0 0 0; v b 2 0 0; v c 0 3 0; f (a b c);' }, 3],
  ['M0,0 l2,0 0,3 z', 3],
  ['[[0,0],[0,3],[2,0],[0,0]]', 3],
])('%j covers %f, as a closed mesh', async (to, area) => {
  const mesh = k.toMesh(await morph({ to, depth: 1 }));
  expect(k.topologyOf(mesh).closed).toBe(true);
  expect(k.volumeOf(mesh)).toBeCloseTo(area, 4);
});

test('a line morphs into a solid and back, with a valid mesh at every frame', async () => {
  const built = await morph({ from: 'M0 0 L1 1', to: k.rectangle(2), depth: 1, back: true });
  const volumes = [0, 1e-9, 1, 2, 4].map((t) => k.volumeOf(k.toMesh(built, t)));
  expect(volumes.map((volume) => Math.abs(volume).toFixed(3))).toEqual(['0.000', '0.000', '1.000', '4.000', '0.000']);
});

test('a sequence passes through each shape', async () => {
  const built = await morph({
    from: k.rectangle(1),
    via: [k.rectangle(3, 1)],
    to: k.rectangle(2),
    depth: 1,
    back: true,
  });
  expect([0, 2, 4, 6].map((t) => k.volumeOf(k.toMesh(built, t)).toFixed(4))).toEqual([
    '1.0000',
    '3.0000',
    '4.0000',
    '1.0000',
  ]);
});

test('a drawing with no shapes is rejected', () =>
  expect(morph({ from: createSvgFile('<text>A</text>') })).rejects.toThrow(/^a\.svg: the input has no shapes/));

test('the flat module is under 15 kB gzipped', () => {
  const { outputFiles } = buildSync({
    entryPoints: [new URL('flat.ts', import.meta.url).pathname],
    bundle: true,
    minify: true,
    format: 'esm',
    write: false,
  });
  expect(gzipSync(outputFiles[0].contents).length).toBeLessThan(15_000);
});

test('a hole that crosses a gap in its outline shrinks smoothly during the crossing', () => {
  const arch = [
    [-3, 0],
    [-1, 0],
    [-1, 4],
    [1, 4],
    [1, 0],
    [3, 0],
    [3, 6],
    [-3, 6],
  ];
  const shapeMorph = morphShapes([arch, k.circle(0.8, { center: [-2, 2] })], [arch, k.circle(0.8, { center: [2, 2] })]);
  const frames = Array.from({ length: 401 }, (_, i) => shapeMorph.ringsAt(i / 400));
  const radii = frames.map(([, hole]) => Math.sqrt(Math.abs(computeSignedArea(hole)) / Math.PI));
  expect(frames.filter((rings) => findEdgeIntersection(rings))).toEqual([]);
  expect([radii[0], radii[200], radii[400]]).toEqual([0.8, 0, 0.8].map((radius) => expect.closeTo(radius, 2)));
  expect(Math.max(...radii.slice(1).map((radius, i) => Math.abs(radius - radii[i])))).toBeLessThan(0.02);
});
