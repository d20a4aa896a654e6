import { compile, faceCountOf, summarize, toGlb, toMesh, vertexCountOf } from 'kineform';
import { load } from 'kineform/node';
import { expect, test } from 'vitest';
import { createEmptyBounds, getCenter, getDiagonal, includePoints } from '../../src/math/aabb.ts';
import { playInBlender } from '../support/blender.ts';
import { createWorkspace, getCorpusPath } from '../support/command.ts';
import { isProgramMissing } from '../support/programs.ts';
import { getClipPoints, getHausdorffDistance, getReplayError, getValidatorErrors } from '../support/replay.ts';

const SODA = getCorpusPath('unigrafix/soda-hall-floor5.ug');
const loadSample = async (name, options) => compile(await load(getCorpusPath(`unigrafix/papers/${name}.ug`), options));
const getVertices = (clip, frame) => getClipPoints(clip, frame / 30).flatMap((points) => [...points]);
const getMaxDifference = (a, b) =>
  a.length === b.length ? Math.max(...a.map((value, i) => Math.abs(value - b[i]))) : Infinity;

test('the old and the new cubogear agree at every frame', async () => {
  const old = await loadSample('old_cubogear');
  const modern = await loadSample('new_cubogear');
  for (let frame = 0; frame <= 100; frame++)
    expect(getMaxDifference(getVertices(old, frame), getVertices(modern, frame))).toBe(0);
  expect(getMaxDifference(getVertices(old, 0), getVertices(old, 1))).toBeGreaterThan(1);
});

test('the BUMP juggler loops at 60 frames, and at frame n is the WALK-KIN one at 10 n', async () => {
  const original = await loadSample('original_juggling');
  const modern = await loadSample('new_juggling', { duration: 20 });
  expect(original.layout).toMatchObject({ duration: 2, loops: true });
  for (let frame = 0; frame <= 60; frame++)
    expect(getMaxDifference(getVertices(original, frame), getVertices(modern, 10 * frame))).toBeLessThan(1e-5);
});

test.each([
  [70, [0.7, 1.82, 1.2692, -0.84, -0.9, 1.02]],
  [210, [2.0564, -0.36, -0.3, 1.98, 0.1, 0.38]],
])('at frame %d the balls are where gcc puts them', async (frame, expected) => {
  const balls = getClipPoints(await loadSample('new_juggling', { duration: 7 }), frame / 30).slice(1);
  expect(
    getMaxDifference(
      balls.flatMap((points) => getCenter(includePoints(createEmptyBounds(), points)).slice(0, 2)),
      expected,
    ),
  ).toBeLessThan(1e-4);
});

test.each([
  [0, 5.426, 7.1479],
  [25, 10.4553, 10.6181],
  [75, 1.0639, 3.0818],
])('at frame %d the Hoberman sphere’s 360 links span %d to %d', async (frame, minRadius, maxRadius) => {
  const clip = await loadSample('hoberman');
  const points = getVertices(clip, frame);
  const distances = Array.from({ length: points.length / 3 }, (_, i) => Math.hypot(...points.slice(3 * i, 3 * i + 3)));
  expect(clip.layout.shapes).toHaveLength(360);
  expect(getMaxDifference([Math.min(...distances), Math.max(...distances)], [minRadius, maxRadius])).toBeLessThan(1e-4);
});

test('Soda Hall has its counts, stands upright in metres, and keeps its face names when written again', async () => {
  const mesh = toMesh(await load(SODA));
  const workspace = createWorkspace();
  const inches = workspace.info(SODA).bounds;
  const metres = workspace.info(SODA, '--up', 'z', '--scale', '0.0254').bounds;
  expect([vertexCountOf(mesh), faceCountOf(mesh)]).toEqual([2783, 1685]);
  expect(
    getMaxDifference(
      metres.max,
      [inches.max[0], inches.max[2], -inches.min[1]].map((value) => 0.0254 * value),
    ),
  ).toBeLessThan(1e-9);
  workspace.succeed('build', SODA, '-o', 'again.ug');
  const reimported = toMesh(await load(workspace.path('again.ug')));
  expect([reimported.faceNames, reimported.positions]).toEqual([mesh.faceNames, mesh.positions]);
  expect(mesh.faceNames).toContain('end');
});

test.each(['hoberman', 'old_cubogear', 'new_cubogear', 'original_juggling', 'new_juggling'])(
  '%s bakes to a valid GLB that three.js plays',
  async (name) => {
    const clip = await loadSample(name);
    const glb = await toGlb(clip);
    expect(await getValidatorErrors(glb)).toEqual([]);
    expect(await getReplayError(clip, glb)).toBeLessThanOrEqual(0.001);
  },
);

test.skipIf(isProgramMissing('blender'))('the Hoberman sphere and Soda Hall play in Blender', async () => {
  const clips = [await loadSample('hoberman'), compile(await load(SODA, { up: 'z', scale: 0.0254 }))];
  const frames = [0, 13, 25, 62, 75, 100];
  const played = playInBlender(await Promise.all(clips.map(async (clip) => ({ glb: await toGlb(clip), frames }))));
  clips.forEach((clip, i) => {
    const diagonal = getDiagonal(summarize(clip, 25 / 30).bounds);
    for (const [n, frame] of frames.entries()) {
      expect(getHausdorffDistance(getClipPoints(clip, frame / 30), played[i][n].meshes, 0.003 * diagonal)).toBeLessThan(
        0.001 * diagonal,
      );
    }
  });
});
