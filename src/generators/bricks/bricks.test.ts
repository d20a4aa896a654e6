import { describe, expect, test } from 'vitest';
import {
  computeOverlapFraction,
  findOverlappingBoxes,
  getBrickBoxes,
  mapCellsToBoxes,
  sampleClipTimes,
} from '../../../test/support/bricks.ts';
import { toGlb } from '../../formats/gltf/write/bake.ts';
import { createMesh } from '../../geometry/mesh/create-mesh.ts';
import { box, sphere } from '../../geometry/primitives/primitives.ts';
import { toLinear } from '../../math/color.ts';
import { createRandom } from '../../math/random.ts';
import { compile } from '../../scene/runtime/clip.ts';
import { VISIBLE } from './brick.ts';
import { bricks, colorVoxels, Flock, fitBricks } from './index.ts';

const buildClip = async (params, options) => compile(await bricks(params, options));
const VIAS = ['none', 'hemisphere', 'sphere', 'plane', 'curve', 'volume'];
const MOTIONS = [
  ...['planned', 'straight', 'jump'].map((motion) => ({ motion })),
  ...VIAS.map((via) => ({ motion: 'flock', via })),
];

describe.each([...MOTIONS, { place: 'together' }, { motion: 'flock', place: 'together' }])('%j', (params) => {
  // At 11 layers neither interior can hold the other's surface, so spare bricks occur.
  const clipPromise = buildClip({ ...params, layers: 11 }, { duration: 3 });

  test('fills every visible cell with its colour at the start and the end, and lasts the requested duration', async () => {
    const clip = await clipPromise;
    const { grids } = await fitBricks([box(), sphere()], { layers: 11 });
    expect(clip.layout.duration).toBe(3);
    for (const [i, [mesh, color]] of [
      [box(), '#f4f4f4'],
      [sphere(), '#1e5aa8'],
    ].entries()) {
      const {
        size: [nx, , nz],
        kinds,
      } = await colorVoxels(mesh, grids[i]);
      const cells = mapCellsToBoxes(getBrickBoxes(clip, 3 * i));
      const getCellKey = (cell) => `${cell % nx},${Math.floor(cell / nx / nz)},${Math.floor(cell / nx) % nz}`;
      const visibleColors = [...kinds.keys()]
        .filter((cell) => kinds[cell] === VISIBLE)
        .map((cell) => `${cells.get(getCellKey(cell))?.color}`);
      expect(new Set(visibleColors)).toEqual(new Set([`${toLinear(color).map(Math.fround)}`]));
      expect([...kinds.keys()].filter((cell) => kinds[cell] && cells.has(getCellKey(cell))).length).toBe(cells.size);
      expect(getBrickBoxes(clip, i ? 2.7 : 0.3)).not.toEqual(getBrickBoxes(clip, 3 * i));
    }
  });

  if (params.motion !== 'jump' && params.via !== 'sphere')
    test('disassembles from the top and assembles from the bottom', async () => {
      const clip = await clipPromise;
      const frames = sampleClipTimes(clip, 90).map(
        (t) => new Map(getBrickBoxes(clip, t).map((body) => [body.id, body])),
      );
      for (const sequence of [frames, frames.toReversed()]) {
        const getDepartureFrame = ({ id, center }) =>
          sequence.findIndex((frame) => !(frame.get(id)?.center.distanceTo(center) < 1e-9));
        const cells = mapCellsToBoxes([...sequence[0].values()]);
        const prematureCells = [...cells].filter(([key, body]) => {
          const above = cells.get(key.replace(/,(\d+),/, (_, y) => `,${Number(y) + 1},`));
          return above && getDepartureFrame(body) < getDepartureFrame(above);
        });
        expect(prematureCells.map(([key]) => key)).toEqual([]);
      }
    });
});

test.each([
  [{}, 1, 240],
  [{ place: 'together', layers: 14 }, 2, 97],
  [{ from: 'sphere', layers: 12 }, 3, 211],
  [{ from: 'torus', to: 'cone', layers: 9 }, 4, 997],
  [{ from: 'plane', to: 'capsule', layers: 12, place: 'together' }, 5, 499],
  [{ sizes: ['4x16', '1x12', '3x3'], layers: 16 }, 6, 101],
  [{ layers: 36 }, 7, 23],
])('planned bricks never overlap: %j, seed %d', { timeout: 120_000 }, async (params, seed, frameCount) => {
  const clip = await buildClip(params, { seed });
  expect(
    sampleClipTimes(clip, frameCount).filter((t) => findOverlappingBoxes(getBrickBoxes(clip, t)).size > 0),
  ).toEqual([]);
  const { bricks: count, overlaps } = clip.scene.reportAt(0);
  expect(overlaps).toBe(0);
  if (params.layers === 36) expect(count).toBeGreaterThan(5000);
});

test('straight motion has overlaps, by brute force and in the report', async () => {
  const clip = await buildClip({ motion: 'straight', layers: 8 });
  expect(computeOverlapFraction(clip, 20)).toBeGreaterThan(0.1);
  expect(clip.scene.reportAt(0).overlaps).toBeGreaterThan(50);
});

test.each(VIAS)('under 1% of the boids overlap with via %s', async (via) => {
  expect(computeOverlapFraction(await buildClip({ motion: 'flock', via }), 31)).toBeLessThan(0.01);
});

test.each(['planned', 'flock', 'straight'])(
  '%s bricks rotate in flight and keep their size and colour',
  async (motion) => {
    const clip = await buildClip({ motion, layers: 16 });
    const frames = sampleClipTimes(clip, 60).map((t) => getBrickBoxes(clip, t));
    const describeAppearance = (bodies) =>
      bodies.map(({ edges, color }) => `${edges.map((edge) => edge.length().toFixed(5))} ${color}`).join();
    expect(clip.scene.reportAt(0).spare).toBe(0);
    expect(new Set(frames.map(describeAppearance)).size).toBe(1);
    expect(frames[0].every((_, i) => frames.some((bodies) => bodies[i].edges[1].y < 0))).toBe(true);
  },
);

test('a boids step matches the brute-force sum over all pairs', () => {
  const rules = { range: 1.5, avoidance: 0.4, aiming: 0.3, mostPull: 1, drag: 0.2, mostSpeed: 1e9 };
  const flock = new Flock(300, rules);
  const random = createRandom(1);
  flock.positions.set(flock.positions.map(() => random.between(-4, 4)));
  flock.positions[0] = 500;
  const points = Array.from({ length: 300 }, (_, i) => [...flock.positions.subarray(3 * i, 3 * i + 3)]);
  flock.step(0.1);
  for (const [i, position] of points.entries()) {
    let force = -position[1] * Math.min(0.3, 1 / Math.hypot(...position));
    for (const other of points) {
      const distance = Math.hypot(...position.map((value, axis) => value - other[axis]));
      if (other !== position && distance < 1.5) force += (0.4 * (position[1] - other[1])) / distance ** 2;
    }
    expect(flock.positions[3 * i + 1]).toBeCloseTo(position[1] + 0.01 * force, 9);
  }
});

test('a GLB has a node per brick, and stores each size once', async () => {
  const brickScene = await bricks({ layers: 8 });
  const glb = Buffer.from(await toGlb(brickScene));
  const { nodes, meshes } = JSON.parse(glb.subarray(20, 20 + glb.readUInt32LE(12)).toString());
  const meshNodes = nodes.filter(({ mesh }) => mesh !== undefined);
  expect(new Set(meshNodes.map(({ name }) => name)).size).toBe(brickScene.reportAt(0).bricks);
  const positionAccessors = new Set(meshes.map(({ primitives }) => primitives[0].attributes.POSITION));
  expect(positionAccessors.size).toBe(new Set(meshNodes.map(({ name }) => name.split('-')[1])).size);
});

test('the LDraw file and the parts list describe the model at the requested time', async () => {
  const { outputs } = await bricks({ from: box([4, 2.4, 2]), layers: 2, fromColor: '#b40000' });
  expect(outputs['.ldr'](8).split('\r\n').slice(2)).toEqual([
    '1 4 0 -24 0 1 0 0 0 1 0 0 0 1 3001.dat',
    '0 STEP',
    '1 4 0 -48 0 1 0 0 0 1 0 0 0 1 3001.dat',
    '0 STEP',
    '',
  ]);
  expect([0, 8].map((t) => outputs['.csv'](t).split('\r\n')[1])).toEqual(['', '3001,2x4,#b40000,4,Red,2']);
  const transformScene = await bricks({ layers: 2, toColor: '#123456' });
  expect([0, 8].map((t) => /^1 (\S+)/m.exec(transformScene.outputs['.ldr'](t))[1])).toEqual(['15', '0x2123456']);
  const nonstandardScene = await bricks({ from: 'cube', layers: 4, sizes: ['3x5'] });
  expect(() => nonstandardScene.outputs['.ldr'](8)).toThrow(/no real 3x5 brick/);
});

test('planning avoids overlaps for more than 10,000 bricks', async () => {
  const brickScene = await bricks({ from: box([50, 1.2 * 5, 41]), layers: 5, sizes: ['1x1'] });
  expect(brickScene.reportAt(0)).toMatchObject({ bricks: 10_250, overlaps: 0 });
}, 120_000);

test('rejects invalid input', async () => {
  const degenerateMesh = createMesh({ points: Array(3).fill([1, 1, 1]), faces: [[0, 1, 2]] });
  await expect(bricks({ from: createMesh({ points: [] }) })).rejects.toThrow(/from: the shape is empty/);
  await expect(bricks({ to: degenerateMesh })).rejects.toThrow(/to: the shape has zero size/);
  await expect(bricks({ layers: 400 })).rejects.toThrow(/400 layers need 480 x 400 x 480 cells.*Pass 220 or fewer/s);
  const viaCurve = [
    [0, 2, 0],
    [0, 1e9, 0],
  ];
  await expect(bricks({ layers: 2, motion: 'flock', via: 'curve', viaCurve })).rejects.toThrow(/more than 100 times/);
  await expect(bricks({ layers: 50, motion: 'flock' })).rejects.toThrow(/the limit is 10,000/);
});
