import { derive, plant, readGrammar } from '../../dist/generators/plant/index.js';
import * as k from '../../dist/index.js';
import { assertClose, createTemporaryPath, runCli } from '../harness.js';

/** The Kineform timing includes parsing and compiling the grammar. */
function createRewriteCase(name, text, steps, peerOptions, runs = 5) {
  return {
    name,
    peer: 'lindenmayer',
    goal: 10,
    async setUp() {
      const { default: LSystem } = await import('lindenmayer');
      const theirs = () => {
        const system = new LSystem(peerOptions());
        system.iterate(steps);
        return system.axiom;
      };
      const check = (word, peerWord) => {
        assertClose(word.length, peerWord.length, 0, 'lengths');
        let i = 0;
        for (const [symbol, value = 0] of word.modules()) {
          const module = peerWord[i++];
          if (symbol !== (module.symbol ?? module)) throw new Error(`module ${i} differs`);
          assertClose(value, module.value ?? 0, 1e-12, 'parameters');
        }
        return `${word.length} modules`;
      };
      return { ours: async () => derive(await readGrammar(text), { steps }), theirs, check, runs };
    },
  };
}

const BUSH = 'Axiom: X\nX --> F+[[X]-X]-F[-FX]+X\nF --> FF';
const [open, close, left, right] = [...'[]+-'].map((symbol) => ({ symbol }));
const createApex = (value) => ({ symbol: 'A', value });

/** Rule 30, as eight rules with a context on each side. */
const RULE_30 = Array.from({ length: 8 }, (_, n) =>
  [n >> 2, (n >> 1) & 1, n & 1, (30 >> n) & 1].map((bit) => 'ab'[bit]),
);
const contextCase = {
  name: 'rewrite-context',
  peer: 'lindenmayer',
  goal: 10,
  setUp() {
    const seed = Array.from({ length: 1000 }, (_, i) => 'ab'[Number(k.randomAt(1, i) < 0.5)]).join('');
    const rules = RULE_30.map(([l, center, r, successor]) => `${l} < ${center} > ${r} --> ${successor}`).join('\n');
    // Decomposition expands the axiom to a million modules, which is included in the timing.
    const text = `Axiom: ${'X'.repeat(10)}\n${rules}\ndecomposition\nmaximum depth: 2\nX --> ${'Y'.repeat(100)}\nY --> ${seed}`;
    const getSuccessors = (symbol) => ({
      successors: RULE_30.filter(([, center]) => center === symbol).map(([leftCtx, , rightCtx, successor]) => ({
        leftCtx,
        rightCtx,
        successor,
      })),
    });
    const axiom = seed.repeat(1000);
    return createRewriteCase(
      '',
      text,
      1,
      () => ({ axiom, productions: { a: getSuccessors('a'), b: getSuccessors('b') } }),
      3,
    ).setUp();
  },
};

const createTimedCase = (name, ours, describe) => ({ name, setUp: () => ({ ours, check: describe, runs: 3 }) });
const buildBush = (steps) => plant({ grammar: { name: 'bush.l', text: BUSH }, steps, grow: false });
const describeSegments = (scene) => `${scene.reportAt(0).segments} segments`;

export default [
  createRewriteCase('rewrite', BUSH, 10, () => ({ axiom: 'X', productions: { X: 'F+[[X]-X]-F[-FX]+X', F: 'FF' } })),
  createRewriteCase(
    'rewrite-parametric',
    'Axiom: A(1)\nA(s) : s > 1e-9 --> F(s)[+A(0.6*s)][-A(0.7*s)]\nF(l) --> F(1.01*l)',
    17,
    () => ({
      axiom: [createApex(1)],
      productions: {
        A: ({ part: { value: s } }) =>
          s > 1e-9 && [
            { symbol: 'F', value: s },
            open,
            left,
            createApex(0.6 * s),
            close,
            open,
            right,
            createApex(0.7 * s),
            close,
          ],
        F: ({ part }) => ({ symbol: 'F', value: 1.01 * part.value }),
      },
    }),
    9,
  ),
  contextCase,
  createTimedCase('plant-mesh-small', () => buildBush(6), describeSegments),
  createTimedCase('plant-mesh-large', () => buildBush(9), describeSegments),
  createTimedCase('plant-oak', () => plant({ wind: 0.3 }), describeSegments),
  createTimedCase('plant-command-small', () =>
    runCli('build', 'plant', '--species', 'cosmos', '-o', createTemporaryPath('cosmos.glb')),
  ),
  createTimedCase('plant-command-large', () =>
    runCli('build', 'plant', '--wind', '0.3', '-o', createTemporaryPath('oak.glb')),
  ),
];
