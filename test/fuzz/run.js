// The long run: node test/fuzz/run.js <minutes> <directory for failures> [first trial index] [seed name pattern]
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createTrial, FuzzTarget, isAcceptable } from './fuzz.js';
import { loadBuiltInSeeds, loadCorpusSeeds } from './seeds.js';

/** CPU time. */
const SLOW_SECONDS = 5;

const [minutes, directory, firstIndex = '1000', pattern = ''] = process.argv.slice(2);
const seeds = [...(await loadBuiltInSeeds()), ...loadCorpusSeeds()].filter(({ name }) =>
  new RegExp(pattern).test(name),
);
const seedStates = seeds.map((seed) => ({ seed, trialIndex: Number(firstIndex), elapsedMs: 0 }));
const target = new FuzzTarget(30);
const counts = { result: 0, rejection: 0, crash: 0, hang: 0, memory: 0, slow: 0 };
const seenSignatures = new Set();
mkdirSync(directory, { recursive: true });

// Each seed gets equal time, so fast seeds get more trials.
for (const end = Date.now() + 60_000 * minutes; Date.now() < end;) {
  const state = seedStates.reduce((min, other) => (other.elapsedMs < min.elapsedMs ? other : min));
  const trial = createTrial(state.seed, ++state.trialIndex);
  const start = Date.now();
  const outcome = await target.run(trial);
  state.elapsedMs += Math.min(Date.now() - start + 1, 2000);
  if (isAcceptable(outcome) && outcome.seconds > SLOW_SECONDS) outcome.kind = 'slow';
  counts[outcome.kind]++;
  const stackLocation = outcome.detail?.match(/dist\/[^)\n]*/)?.[0];
  const signature = `${outcome.kind} ${stackLocation?.startsWith('dist/') ? stackLocation : state.seed.name}`;
  if (isAcceptable(outcome) || seenSignatures.has(signature)) continue;
  seenSignatures.add(signature);
  const file = join(directory, `${state.seed.name.replace(/\W+/g, '-')}-${state.trialIndex}.json`);
  writeFileSync(file, JSON.stringify(trial));
  console.log(file, signature, outcome.detail?.split('\n')[0].slice(0, 120) ?? '');
}
target.stop();
console.log(`${seeds.length} seeds`, counts);
process.exitCode = seenSignatures.size > 0 ? 1 : 0;
