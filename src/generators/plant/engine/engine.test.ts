import { expect, test, vi } from 'vitest';
import { memoryFiles } from '../../../base/files.ts';
import { createRandom } from '../../../math/random.ts';
import { derive, readGrammar, SPECIES } from '../index.ts';
import { Rewriter } from './rewriter.ts';

const deriveWord = async (text, steps, options = {}) => derive(await readGrammar(text, options), { steps, ...options });
const deriveString = async (...args) => String(await deriveWord(...args));

test("Hogeweg and Hesper's plant has 6,910 modules after 30 steps", async () => {
  const rules = '0<0>0→0,0<0>1→1[+F1F1],0<1>0→1,0<1>1→1,1<0>0→0,1<0>1→1F1,1<1>0→0,1<1>1→0,+→-,-→+';
  expect((await deriveWord(`ignore: + - F\nAxiom: F1F1F1\n${rules.replaceAll(',', '\n')}`, 30)).length).toBe(6910);
});

/** Reference implementation: rewrites a string by scanning for each context. */
function rewriteNaively(text, rules, ignored) {
  const skipBranch = (index, direction) => {
    for (let depth = 1; depth > 0;) {
      index += direction;
      depth += direction * (Number(text[index] === '[') - Number(text[index] === ']'));
    }
    return index;
  };
  const matchesLeft = (pattern, index) =>
    [...pattern].reverse().every((symbol) => {
      for (index--; index >= 0 && `[]${ignored}`.includes(text[index]); index--)
        if (text[index] === ']') index = skipBranch(index, -1);
      return text[index] === symbol;
    });
  const matchesRight = (pattern, index) =>
    [...pattern].every((symbol) => {
      if (symbol === ']') index = skipBranch(index, 1);
      else
        for (index++; text[index] === ignored || (text[index] === '[' && symbol !== '['); index++)
          if (text[index] === '[') index = skipBranch(index, 1);
      return text[index] === symbol;
    });
  return [...text]
    .map(
      (symbol, index) =>
        rules.find(([l, s, r]) => s === symbol && matchesLeft(l, index) && matchesRight(r, index))?.[3] ?? symbol,
    )
    .join('');
}

test.each([
  ['branching', 0.35, 'ignore: +\n', '+'],
  ['unbranched', 0, '', '?'],
])(
  'contexts agree with a naive matcher on 200 random %s grammars',
  async (_, branchProbability, ignoreLine, ignored) => {
    let changedCount = 0;
    for (let seed = 0; seed < 200; seed++) {
      const random = createRandom(seed);
      const createLetters = (maxLength, symbols) =>
        Array.from({ length: random.below(maxLength + 1) }, () => random.pick(symbols)).join('');
      const createTree = (maxLength, symbols, depth) =>
        Array.from({ length: 1 + random.below(maxLength) }, () =>
          depth > 0 && random() < branchProbability
            ? `[${createTree(maxLength, symbols, depth - 1)}]`
            : random.pick(symbols),
        ).join('');
      const rules = Array.from({ length: 8 }, () => [
        createLetters(2, 'ab'),
        random.pick('ab+'),
        random() < 0.3 ? '' : createTree(2, 'ab', 1),
        createTree(3, 'ab+', 1),
      ]);
      const axiom = createTree(branchProbability ? 9 : 30, 'ab+', 3);
      const lines = rules.map(([l, s, r, successor]) => `${l || '*'} < ${s} > ${r || '*'} --> ${successor}`);
      const expected = [1, 2, 3, 4].reduce((text) => rewriteNaively(text, rules, ignored), axiom);
      expect(await deriveString(`${ignoreLine}Axiom: ${axiom}\n${lines.join('\n')}`, 4), `seed ${seed}`).toBe(expected);
      changedCount += Number(expected !== axiom);
    }
    expect(changedCount).toBeGreaterThan(150);
  },
);

test('memoised D0L expansion equals step-by-step rewriting', async () => {
  const text = 'Axiom: XY\nX --> F+[[X]-X]-F[-FX]+X\nY --> *\n';
  expect(await deriveString(`${text}F --> FF`, 5)).toBe(await deriveString(`${text}F : 1 --> FF`, 5));
});

test('parameters, blocks, arrays, cuts and decomposition', async () => {
  expect(
    await deriveString(
      'Axiom: B(2)A(4,4)\nA(x,y) : y<=3 --> A(x*2,x+y)\nA(x,y) : y>3 --> B(x)A(x/y,0)\nB(x) : x<1 --> C\nB(x) : x>=1 --> B(x-1)',
      4,
    ),
  ).toBe('CB(1)A(8,7)');
  expect(
    await deriveString(
      'define: { array a[2] = {1/2, 3}; }\nStart: {n = 0;}\nAxiom: AA\nA : 1 {n = n+1;} --> B(a[n-1],sin(90))',
      1,
    ),
  ).toBe('B(0.5,1)B(3,1)');
  expect(await deriveString('Axiom: a[bX[c]d]e\nX --> %', 2)).toBe('a[b]e');
  expect(await deriveString('Axiom: X\nX --> A(3)\ndecomposition\nmaximum depth: 9\nA(n) : n>0 --> F A(n-1)', 1)).toBe(
    'FFFA(0)',
  );
});

test('stochastic rules fire at their stated rates', async () => {
  const text = await deriveString('Axiom: X\nX : Q<17 --> XX\nX --> a : 1\nX --> b : 3\nX --> c : 6', 17);
  for (const [letter, probability] of [
    ['a', 0.1],
    ['b', 0.3],
    ['c', 0.6],
  ])
    expect(Math.abs((text.split(letter).length - 1) / 2 ** 16 - probability)).toBeLessThan(0.006);
});

test('rules may be functions', async () => {
  const rules = { A: ({ params: [n], left }) => [['F', n + (left?.[1] ?? 0)], '[+B]', ['A', n + 1]] };
  expect(await deriveString('Axiom: A(1)\nB --> C', 2, { rules })).toBe('F(1)[+C]F(3)[+B]A(3)');
});

test.each([0.3, 0.05])('a boundary is located within a time step of %d', async (timeStep) => {
  const [[, age]] = (
    await deriveWord('Axiom: A(1)\nA(x) : x<2 solve dx/dt = x\nA(x) : x=2 produce B(0)\nB(t) solve dt/dt = 1', 2, {
      timeStep,
    })
  ).modules();
  expect(Math.abs(age - (2 - Math.LN2))).toBeLessThan(0.02 * timeStep ** 4 + 1e-7);
});

test('differential equations and boundary conditions read their context', async () => {
  const text =
    'Axiom: A(1)B(0)C\nA(x) > B(y) solve dx/dt = -y\nA(x) < B(y) solve dy/dt = x\nB(y) < C : y >= 0.5 produce D(y)';
  const [[, x], [, y], [, contextValue]] = (await deriveWord(text, 1)).modules();
  for (const [value, expected] of [
    [x, Math.cos(1)],
    [y, Math.sin(1)],
    [contextValue, 0.5],
  ])
    expect(value).toBeCloseTo(expected, 6);
});

test('a module inserted between two others changes their contexts at the event time', async () => {
  const text = `ignore: X\nAxiom: A(0) X(0) B(0)\nA(x) solve dx/dt = 1\nX(t) : t < 0.33 solve dt/dt = 1
X(t) : t = 0.33 produce C\nA(x) < B(y) solve dy/dt = x\nC < B(y) solve dy/dt = -1`;
  expect((await deriveWord(text, 1)).values[1]).toBeCloseTo(0.33 ** 2 / 2 - 0.67, 6);
});

test('two modules are replaced together at their boundary', async () => {
  const text = `Axiom: A(0) B(0)\nA(x) solve dx/dt = 1\nB(y) solve dy/dt = 2\nA(x)B(y) : x+y >= 1 produce C(x) B(-y)`;
  const [[, x], [, y]] = (await deriveWord(text, 1)).modules();
  expect([x, y]).toEqual([expect.closeTo(1 / 3, 6), expect.closeTo(2 / 3, 6)]);
});

test('crossings that all fall in one integration step propagate along a stem', async () => {
  // Each x rises to 1, and the next module's y integrates it.
  const starts = Array.from({ length: 3000 }, (_, n) => 0.5 + n / 70_000);
  const text = `Axiom: ${starts.map((x) => `A(${x},0)`).join('')}
A(w,z) < A(x,y) : x < 1 solve dx/dt = 1, dy/dt = w\nA(w,z) < A(x,y) solve dy/dt = w\nA(x,y) : x < 1 solve dx/dt = 1`;
  const { values } = await deriveWord(text, 1);
  for (let n = 1; n < starts.length; n++) {
    expect(values[2 * n]).toBeCloseTo(1, 6);
    expect(values[2 * n + 1]).toBeCloseTo(1 - (1 - starts[n - 1]) ** 2 / 2, 4);
  }
});

test('a context-sensitive tree needs few passes regardless of its event count, and converges', async () => {
  const text = `ignore: +-\nAxiom: I(1) A(0,1)\nI(c) < A(x,r) : x<1 solve dx/dt = r*(0.5+c)
A(x,r) : x>=1 produce I(0.2) [+A(0,0.7+ran(0.6))] -A(0,0.7+ran(0.6))\nI(a) < I(c) solve dc/dt = a-c`;
  const passes = vi.spyOn(Rewriter.prototype, 'applyPass');
  const coarse = await deriveWord(text, 13);
  expect(coarse.length).toBeGreaterThan(12_000);
  expect(passes.mock.calls.length).toBeLessThan(13 * 20 * 2);
  passes.mockRestore();
  const fine = await deriveWord(text, 13, { timeStep: 0.02 });
  expect(fine.length).toBe(coarse.length);
  expect(
    Math.max(...fine.values.map((value, i) => (i < fine.valueCount ? Math.abs(value - coarse.values[i]) : 0))),
  ).toBeLessThan(1e-5);
});

test('an axiom above the default module limit is returned unchanged', async () => {
  expect((await deriveWord(`Axiom: ${'F'.repeat(100_001)}\nF --> FF`)).length).toBe(100_001);
});

test('a long run of spaces among modules is skipped', async () => {
  expect(await deriveString(`Axiom: F${' '.repeat(20_000)}G`, 0)).toBe('FG');
});

test('halving the time step leaves a differential plant unchanged', async () => {
  const [a, b] = await Promise.all(
    [0.05, 0.025].map(async (timeStep) => [...(await deriveWord(SPECIES.cosmos, 7, { timeStep })).modules()].flat()),
  );
  expect(a.length).toBe(b.length);
  for (const [i, value] of a.entries())
    expect(value).toEqual(typeof value === 'string' ? b[i] : expect.closeTo(b[i], 5));
});

test("query modules receive the turtle state and the environment's response", async () => {
  const environment = (queries) => queries.map(({ position, values }) => values.fill(10 * position[1]));
  expect(await deriveString('Axiom: F(2)-(90)F?P(0,0,0)?H(0,0)?E(0)', 0, { environment })).toBe(
    'F(2)-(90)F?P(1,2,0)?H(1,0)?E(20)',
  );
});

test('an included grammar contributes its rules, but not its axiom or its current section', async () => {
  const files = memoryFiles({ 'leaf.l': 'Axiom: L\nL --> FF\nhomomorphism\nF --> G\nendlsystem' });
  expect(await deriveString('#include "leaf.l"\nAxiom: A\nA --> L', 2, { files })).toBe('FF');
});

test('parses comments, roll symbols, a BOM and CRLF line endings', async () => {
  expect(
    await deriveString('\ufeff// a plant\r\nAxiom: A // the apex\r\nA --> F//A /* two rolls */\r\n  [B]\r\n', 1),
  ).toBe('F//A[B]');
});

test('the default derivation length is the largest that stays under 100,000 modules', async () => {
  expect((await deriveWord('Axiom: F\nF --> FF')).length).toBe(2 ** 16);
});

test.each([
  ['Axiom: F\nF --> FF', /Step 25 would fit/],
  [`Axiom: F\nF : 1 --> ${'F'.repeat(400)}`, /Step 2 would fit/],
  ['Axiom: F\n\nF --> F[+F', /grammar.l:3:8: unmatched "\["/],
  ['Axiom: F]', /:1:9: unmatched "\]"/],
  ['Bad {\n angle 4\n axiom F\n F=F[\n}', /:4:5: unmatched "\["/],
  ['Axiom: F\nview: {\n angle factor: 0\n}', /:3:\d+: the angle factor is 0/],
  ['Axiom: F\nF --> @PS(1)', /:2:7: the module @P is not supported/],
  ['Axiom: F\nview: {\n texture: F: bark.rgb\n}', /:3:1: the view setting "texture"/],
  ['Axiom: A(0)\nA(x) solve dx/dt = 1\nA(x) : x > 1 produce A(x)', /:3:1: .*without time advancing/],
])('%j is rejected', async (text, message) => {
  await expect(deriveWord(text, 60)).rejects.toThrow(message);
});
