import { afterAll, expect, test } from 'vitest';
import { createTrial, FuzzTarget, isAcceptable } from './fuzz/fuzz.js';
import { loadBuiltInSeeds } from './fuzz/seeds.js';

const TRIAL_COUNT = 8;
const seeds = await loadBuiltInSeeds();
const target = new FuzzTarget(60);
afterAll(() => target.stop());

test.each(seeds.map((seed) => [seed.name, seed]))('%s, mutated, gives a result or an input error', async (_, seed) => {
  expect(await target.run(seed)).toMatchObject({ kind: 'result' });
  for (let trialIndex = 0; trialIndex < TRIAL_COUNT; trialIndex++) {
    const outcome = await target.run(createTrial(seed, trialIndex));
    expect(isAcceptable(outcome), `trial ${trialIndex}: ${outcome.kind} ${outcome.detail}`).toBe(true);
  }
});

test('the harness distinguishes a crash from a rejection, and detects a hang', async () => {
  expect(await target.run({ job: { source: 'a.obj' }, files: {} })).toMatchObject({ kind: 'rejection' });
  expect(await target.run({ job: { source: null }, files: {} })).toMatchObject({ kind: 'crash' });
  expect(await new FuzzTarget(0).run(seeds[0])).toEqual({ kind: 'hang' });
});
