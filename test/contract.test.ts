import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join, parse } from 'node:path';
import { compile, createRandom, isInputError, summarize, toGlb } from 'kineform';
import { load } from 'kineform/node';
import { beforeAll, describe, expect, test } from 'vitest';
import { loadParamInfos } from '../src/catalog/build.ts';
import { CATALOG } from '../src/catalog/generators.ts';
import { computePointBounds, getDiagonal } from '../src/math/aabb.ts';
import { getByteView } from '../src/math/arrays.ts';
import * as vec3 from '../src/math/vec3.ts';
import { NodeHost } from '../src/node/host.ts';
import { getJitteredTimes } from '../src/scene/animation/sampling.ts';
import { computeVisibleBounds } from '../src/scene/runtime/snapshot.ts';
import { playInBlender } from './support/blender.ts';
import { getExamplePath, ROOT } from './support/command.ts';
import { isProgramMissing } from './support/programs.ts';
import { getReplayError, getValidatorErrors } from './support/replay.ts';

// The contract of every generator and example. test/contract/<name>.json may set `small`, the values at which expensive
// parameters are held while the others go to their extremes; `megabytes`, the GLB size limit; and `rejections`, the
// message that each rejected extreme must give, keyed by `name=value`.

const examples = readdirSync(getExamplePath('')).filter((name) => /\.(ts|ug)$/.test(name));
const sources = [
  ...Object.keys(CATALOG).map((name) => [name, name]),
  ...examples.map((name) => [name, getExamplePath(name)]),
];

function hashFrame(clip, t) {
  const { poses, worlds, shown: worldVisible, meshes, looks: materials, batches, lights, cameraSpans } = clip.seek(t);
  const hash = createHash('sha1').update(
    JSON.stringify([materials.map(({ color, opacity, emissive }) => [color, opacity, emissive]), lights, cameraSpans]),
  );
  const arrays = [
    poses,
    worlds,
    worldVisible,
    ...meshes.flatMap((mesh) => [mesh.positions, mesh.cornerVertices, mesh.colors?.values ?? worldVisible]),
    ...batches.flatMap(Object.values),
  ];
  for (const array of arrays) hash.update(getByteView(array));
  return hash.digest('hex');
}

function listExtremes({ kind, min, max, options }, isExpensive) {
  if (kind === 'toggle') return [false, true];
  if (kind === 'number' || kind === 'integer')
    return [min, isExpensive ? undefined : max].filter((value) => value !== undefined);
  return options ?? [];
}

function findNonFiniteNumbers(value) {
  if (typeof value === 'number') return Number.isFinite(value) ? [] : [value];
  return typeof value === 'object' ? Object.values(value ?? {}).flatMap(findNonFiniteNumbers) : [];
}

describe.each(sources)('%s', (name, source) => {
  const settingsPath = join(ROOT, 'test/contract', `${parse(name).name}.json`);
  const {
    small = {},
    megabytes = 10,
    rejections = {},
  } = existsSync(settingsPath) ? JSON.parse(readFileSync(settingsPath, 'utf8')) : {};
  let clip;
  let glb;
  beforeAll(async () => {
    clip = compile(await load(source));
    glb = await toGlb(clip);
  });

  test('gives the same frames in any seek order', async () => {
    const times = getJitteredTimes(clip.layout, 9);
    const forward = times.map((t) => hashFrame(clip, t));
    const fresh = compile(await load(source));
    const random = createRandom(name);
    for (const i of [...times.keys()].sort((a, b) => random.for(a)() - random.for(b)()))
      expect(hashFrame(fresh, times[i])).toBe(forward[i]);
  });

  test('gives the same bytes from the same seed', async () => {
    const first = await load(source, { seed: 7, params: small });
    const second = await load(source, { seed: 7, params: small });
    expect(Buffer.compare(await toGlb(first, { fps: 10 }), await toGlb(second, { fps: 10 }))).toBe(0);
  });

  test('bakes to a small, valid GLB that three.js plays within the tolerance at every frame', async () => {
    expect(await getValidatorErrors(glb)).toEqual([]);
    expect(glb.length).toBeLessThan(megabytes * 2 ** 20);
    expect(await getReplayError(clip, glb)).toBeLessThanOrEqual(0.001);
  });

  if (name in CATALOG)
    test.skipIf(isProgramMissing('blender'))('plays in Blender as the clip does', () => {
      const frames = [0.13, 0.5, 0.9].map((fraction) => Math.floor(30 * fraction * clip.layout.duration));
      const [played] = playInBlender([{ glb, frames, boxesOnly: true }]);
      const expectedBounds = frames.map((n) => computeVisibleBounds(clip.layout, clip.seek(n / 30)));
      const size = Math.max(...expectedBounds.map(getDiagonal));
      played.forEach(({ meshes }, i) => {
        const { min, max } = computePointBounds(meshes.flat());
        expect(vec3.distance(min, expectedBounds[i].min) / size).toBeLessThan(0.005);
        expect(vec3.distance(max, expectedBounds[i].max) / size).toBeLessThan(0.005);
      });
      expect(JSON.stringify(played[0]) !== JSON.stringify(played[1])).toBe(clip.layout.duration > 0);
    });

  test('builds without NaN at the extremes of its parameters, except the listed rejections', async () => {
    const infos = {
      ...(await loadParamInfos(source, new NodeHost())),
      ...Object.fromEntries(
        Object.entries(clip.scene.variables).map(([key, range]) => [key, { kind: 'number', ...range }]),
      ),
    };
    const trials = Object.entries(infos).flatMap(([key, info]) =>
      listExtremes(info, key in small).map((value) => [`${key}=${value}`, { ...small, [key]: value }]),
    );
    const errors = {};
    for (const [label, params] of [['small', small], ...trials]) {
      try {
        const extreme = compile(await load(source, { params }));
        for (const t of getJitteredTimes(extreme.layout, 3))
          expect(findNonFiniteNumbers(summarize(extreme, t)), label).toEqual([]);
      } catch (error) {
        if (!isInputError(error)) throw new Error(label, { cause: error });
        errors[label] = error.problem;
      }
    }
    const expected = Object.entries(rejections).map(([label, message]) => [label, expect.stringContaining(message)]);
    expect(errors).toEqual(Object.fromEntries(expected));
  });

  test('has a thumbnail, and a docs page if it is a generator', () => {
    expect(existsSync(join(ROOT, 'docs/images/gallery', `${parse(name).name}.png`))).toBe(true);
    expect(existsSync(join(ROOT, 'docs/generators', `${name}.md`))).toBe(name in CATALOG);
  });
});
