import {
  box,
  camera,
  compile,
  copies,
  deforming,
  group,
  keys,
  light,
  mergeMeshes,
  painted,
  paintTexture,
  plane,
  readModel,
  remeshed,
  scene,
  shape,
  sphere,
  toGlb,
  toGltf,
} from 'kineform';
import { Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { ANIMATION_CASES } from '../../../test/support/animation-cases.ts';
import {
  getClipPoints,
  getHausdorffDistance,
  getReplayError,
  getValidatorErrors,
  loadInThree,
  parseGlbJson,
} from '../../../test/support/replay.ts';
import { getKeyTimes } from '../../scene/animation/sampling.ts';

describe.each(Object.entries(ANIMATION_CASES))('%s', (_, createScene) => {
  test.each([
    [{}, 0.001],
    [{ compress: true }, 0.001],
    [{ tolerance: 0.0001, fps: 24 }, 0.0001],
    [{ tolerance: 0 }, 2e-6],
  ])('with %o is valid and plays in three.js within %d', async (options, tolerance) => {
    const clip = compile(createScene());
    const glb = await toGlb(clip, options);
    expect(await getValidatorErrors(glb)).toEqual([]);
    expect(await getReplayError(clip, glb, options)).toBeLessThanOrEqual(tolerance);
    expect(parseGlbJson(glb).extensionsUsed).toEqual(options.compress ? ['EXT_meshopt_compression'] : undefined);
  });

  test.each([
    ['a.glb', toGlb, { tolerance: 0 }],
    ['a.glb', toGlb, { compress: true }],
    ['a.gltf', toGltf, {}],
  ])('round-trips through %s', async (path, write, options) => {
    const clip = compile(createScene());
    const imported = compile(await readModel({ path, bytes: await write(clip, options) }));
    expect(imported.layout.duration).toBeCloseTo(clip.layout.duration, 6);
    for (const t of getKeyTimes(clip.layout, 30))
      expect(getHausdorffDistance(getClipPoints(clip, t), getClipPoints(imported, t), 0.03)).toBeLessThan(0.015);
  });
});

test('unnamed shapes that share meshes of several materials each keep their own track in three.js', async () => {
  const meshes = [1, 2].map((size) =>
    mergeMeshes([painted(box(size), { color: 'red' }), painted(plane(3), { color: 'blue' })]),
  );
  const shapes = [0, 1, 2, 3].map((i) => shape(meshes[i % 2], { position: (t) => [4 * i, i * t, 0] }));
  const clip = compile(scene({ duration: 1 }, shapes));
  expect(await getReplayError(clip, await toGlb(clip))).toBeLessThanOrEqual(0.001);
});

test('the replay check detects an error in any single frame', async () => {
  const createClip = (spikeFrame) =>
    compile(
      scene(
        { duration: 1 },
        shape(box(), { position: (t) => [t + (Math.round(30 * t) === spikeFrame ? 0.004 : 0), 0, 0] }),
      ),
    );
  const glb = await toGlb(createClip(-1));
  for (let frame = 0; frame <= 30; frame++)
    expect(await getReplayError(createClip(frame), glb)).toBeCloseTo(0.004 / Math.sqrt(3), 5);
});

test.each(Object.entries(ANIMATION_CASES))(
  'the replay vertices of %s match getVertexPosition',
  async (_, createScene) => {
    const { getVisibleMeshes } = await loadInThree(await toGlb(createScene()));
    for (const { object, points } of getVisibleMeshes(0.4).filter(({ object }) => object.isMesh)) {
      const expected = [...new Set(object.geometry.index.array)]
        .sort((a, b) => a - b)
        .flatMap((index) => object.localToWorld(object.getVertexPosition(index, new Vector3())).toArray());
      expect(Math.max(...expected.map((value, i) => Math.abs(value - points[i])))).toBeLessThan(1e-5);
    }
  },
);

test('the replay check detects a wrong file', async () => {
  const createMovingClip = (speed) =>
    compile(scene({ duration: 1 }, shape(box(), { position: (t) => [speed * t, 0, 0] })));
  expect(await getReplayError(createMovingClip(1), await toGlb(createMovingClip(1.003)))).toBeGreaterThan(0.001);
});

test.each([1, 1e-4])('a 720-degree rotation of a box of size %d replays as two full turns', async (size) => {
  const spinner = shape(box(size), { name: 'spinner', rotation: keys({ 0: [0, 0, 0], 2: [0, 720, 0] }) });
  const { scene: loadedScene, seek } = await loadInThree(await toGlb([spinner, box(2)]));
  const yaws = Array.from({ length: 401 }, (_, i) => {
    seek(i / 200);
    const { x, z } = loadedScene.getObjectByName('spinner').getWorldDirection(new Vector3());
    return Math.atan2(x, z);
  });
  const steps = yaws.slice(1).map((yaw, i) => Math.asin(Math.sin(yaw - yaws[i])));
  expect(Math.min(...steps)).toBeGreaterThan(0);
  expect(steps.reduce((a, b) => a + b)).toBeCloseTo(4 * Math.PI, 3);
});

test('a remeshed shape shows exactly one state at any time, and a repeated state is stored once', async () => {
  const glb = await toGlb(
    scene(
      { duration: 1 },
      remeshed((t) => box(1 + (Math.round(30 * t) % 7))),
    ),
  );
  const { getVisibleMeshes } = await loadInThree(glb);
  const times = Array.from({ length: 601 }, (_, i) => i / 600).flatMap((t) => [t, Math.fround(t)]);
  expect(new Set(times.map((t) => getVisibleMeshes(t).length))).toEqual(new Set([1]));
  expect(parseGlbJson(glb).meshes).toHaveLength(7);
});

test('keys are reduced to the breakpoints of the motion, and a tolerance of 0 keeps them all', async () => {
  const moving = shape(box(), { position: keys({ 0: [0, 0, 0], 1: [3, 0, 0], 2: [3, 3, 0] }) });
  const getTrackTimes = async (options) =>
    (await loadInThree(await toGlb(moving, options))).animations[0].tracks.map((track) => [...track.times]);
  expect(await getTrackTimes({})).toEqual([[0, 1, 2]]);
  expect((await getTrackTimes({ tolerance: 0 }))[0]).toHaveLength(61);
});

test('a linear morph needs one target', async () => {
  const stretch = deforming(sphere(), (positions, t) => positions.set(positions.map((value) => value * (1 + t))));
  expect(parseGlbJson(await toGlb(stretch)).meshes[0].primitives[0].targets).toHaveLength(1);
});

test('a mesh is stored once for all its instances, and each instance is a named node', async () => {
  const { meshes, nodes } = parseGlbJson(
    await toGlb(copies(box(), { name: 'brick', count: 50 }, (pose, i) => pose.position(i, 0, 0))),
  );
  expect(meshes).toHaveLength(1);
  expect(nodes.map(({ name }) => name).slice(0, 3)).toEqual(['brick', 'brick-1', 'brick-2']);
});

test('a fade has at most 32 states, exact end colours, and approximate ones between', async () => {
  const clip = compile(shape(box(), { color: keys({ 0: 'black', 4: 'white' }) }));
  const glb = await toGlb(clip);
  const { getVisibleMeshes } = await loadInThree(glb);
  expect(parseGlbJson(glb).materials).toHaveLength(32);
  expect([0, 4].map((t) => getVisibleMeshes(t)[0].object.material.color.getHexString())).toEqual(['000000', 'ffffff']);
  expect(Math.abs(getVisibleMeshes(2)[0].object.material.color.r - clip.seek(2).looks[0].color[0])).toBeLessThan(0.03);
});

test('a video texture keeps its first frame, with a warning', async () => {
  const notices = [];
  const video = shape(plane(), { texture: (t) => paintTexture(1, () => [t / 4, 0, 0]) });
  expect(parseGlbJson(await toGlb(video, { notice: (text) => notices.push(text) })).images).toHaveLength(1);
  expect(notices).toEqual([expect.stringContaining('video')]);
});

test.each(['texture', 'emissiveTexture'])('a %s that steps through a few images exports each of them', async (slot) => {
  const textures = [0, 0.5, 1].map((gray) => paintTexture(1, () => [gray, gray, gray]));
  const screen = shape(plane(), { emissive: 'white', [slot]: (t) => textures[Math.min(2, Math.floor(t))] });
  const { images, materials } = parseGlbJson(await toGlb(screen));
  expect([images.length, materials.length]).toEqual([3, 3]);
});

test('lights, cameras and metadata are exported', async () => {
  const eyeCamera = camera({ name: 'eye', position: [0, 0, 5], target: [5, 0, 5], fov: 50 });
  const glb = await toGlb([
    shape(box(), { name: 'crate', metadata: { owner: 'a' } }),
    eyeCamera,
    light('spot', { name: 'lamp', angle: 20, color: 'red' }),
  ]);
  const { scene: loadedScene } = await loadInThree(glb);
  expect(await getValidatorErrors(glb)).toEqual([]);
  expect(loadedScene.getObjectByName('eye').fov).toBeCloseTo(50);
  expect(loadedScene.getObjectByName('eye').getWorldDirection(new Vector3()).x).toBeCloseTo(1);
  expect(loadedScene.getObjectByName('lamp').angle).toBeCloseTo(Math.PI / 9);
  expect(loadedScene.getObjectByName('crate').userData.owner).toBe('a');
});

test('compression makes a smooth mesh less than half the size', async () => {
  const ball = sphere(1, { segments: 128 });
  expect((await toGlb(ball, { compress: true })).length).toBeLessThan((await toGlb(ball)).length / 2);
});

test('an empty scene is a valid file', async () => {
  expect(await getValidatorErrors(await toGlb(group([])))).toEqual([]);
});

test('a file that would exceed the limit is rejected from an estimate, after a few frames', async () => {
  const big = plane(1, { segments: 300 });
  let buildCount = 0;
  const rising = remeshed((t) => {
    buildCount++;
    return { ...big, positions: big.positions.map((value) => value + t) };
  });
  await expect(toGlb(scene({ duration: 60 }, rising))).rejects.toThrow(
    /would be about [\d,]+ MB, and the limit is 512 MB/,
  );
  expect(buildCount).toBeLessThan(20);
});
