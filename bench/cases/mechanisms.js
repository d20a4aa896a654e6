import { writeFileSync } from 'node:fs';
import hoberman from '../../dist/generators/hoberman/index.js';
import origami from '../../dist/generators/origami/index.js';
import * as k from '../../dist/index.js';
import { createMiura } from '../../test/support/patterns.js';
import { createTemporaryPath, runCli } from '../harness.js';

const HALVING_STEPS =
  'M = middle of A-P\nN = middle of A-Q\nvalley P to A\nvalley Q to A\nP = 1 from A to M\nQ = 1 from A to N';
const JOBS = {
  crane: undefined,
  'sequence-256-layers': {
    name: 'a.origami',
    text: ['P = 1 from A to B', 'Q = 1 from A to D', ...Array(4).fill(HALVING_STEPS)].join('\n'),
  },
  'miura-64': { name: 'a.fold', text: JSON.stringify(createMiura(8, 8)) },
  'miura-625': { name: 'a.fold', text: JSON.stringify(createMiura(25, 25)) },
};

// Origami Simulator needs a GPU and has no sequences, so there is no peer.
const origamiCases = Object.entries(JOBS).flatMap(([name, file]) => [
  {
    name: `origami-${name}`,
    setUp: () => ({ ours: async () => k.toGlb(await origami({ file })), runs: 3 }),
  },
  {
    name: `origami-command-${name}`,
    setUp() {
      const source = file ? createTemporaryPath(file.name) : 'origami';
      const output = createTemporaryPath('a.glb');
      if (file) writeFileSync(source, file.text);
      return { ours: () => runCli('build', source, '-o', output), runs: 3, warmUps: 0 };
    },
  },
]);

const hobermanCases = Object.entries({ small: 3, large: 30 }).map(([size, units]) => ({
  name: `hoberman-${size}`,
  setUp: () => ({ ours: async () => k.toGlb(await hoberman({ units })), runs: 3 }),
}));

export default [...origamiCases, ...hobermanCases];
