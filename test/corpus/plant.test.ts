import { readdirSync, readFileSync } from 'node:fs';
import { compile, summarize, toGlb } from 'kineform';
import { load } from 'kineform/node';
import { expect, test } from 'vitest';
import { createSourceText } from '../../src/base/text.ts';
import { fractintEntries } from '../../src/generators/plant/index.ts';
import { getCorpusPath } from '../support/command.ts';
import { getReplayError, getValidatorErrors } from '../support/replay.ts';

const collections = ['fractint.l', 'fract205.l'].map((name) => getCorpusPath(`lsystems/freeware-fractint/${name}`));
const entries = collections.flatMap((path) =>
  fractintEntries(createSourceText(readFileSync(path, 'utf8'))).map((entry) => [entry, path]),
);
const models = readdirSync(getCorpusPath('lsystems/gpl-cpfg'), { recursive: true }).filter((name) =>
  name.endsWith('.l'),
);

test('the corpus has all the expected files', () => expect([entries.length, models.length]).toEqual([76, 15]));

test.each(entries)('the Fractint entry %s draws a flat figure', async (entry, path) => {
  const scene = await load(path, { params: { entry, grow: false } });
  expect(scene.reportAt(0).modules).toBeLessThan(100_000);
  expect(scene.outputs['.svg'](0)).toContain('<path');
});

test("Koch's snowflake has 3 × 4⁴ sides", async () => {
  expect((await load(collections[0], { params: { entry: 'Koch1', steps: 4 } })).reportAt(0).segments).toBe(768);
});

test.each(['Koch1', 'Dragon', 'Penrose1'])(
  'the growth of %s exports a valid GLB that replays within tolerance',
  async (entry) => {
    const clip = compile(await load(entries.find(([name]) => name === entry)[1], { params: { entry } }));
    const glb = await toGlb(clip, { fps: 10 });
    expect(await getValidatorErrors(glb)).toEqual([]);
    expect(await getReplayError(clip, glb, { fps: 10 })).toBeLessThanOrEqual(0.001);
  },
);

test.each(models)('the cpfg model %s grows', async (name) => {
  const clip = compile(await load(getCorpusPath(`lsystems/gpl-cpfg/${name}`)));
  expect(summarize(clip).triangles).toBeGreaterThan(100);
  if (!/lychnis|mycelis/.test(name)) return;
  const glb = await toGlb(clip, { fps: 10 });
  expect(await getValidatorErrors(glb)).toEqual([]);
  expect(await getReplayError(clip, glb, { fps: 10 })).toBeLessThanOrEqual(0.001);
});
