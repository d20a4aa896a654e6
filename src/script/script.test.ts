import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { memoryFiles } from '../base/files.ts';
import { createSourceText } from '../base/text.ts';
import { IncludeResolver } from './includes.ts';
import { preprocess } from './preprocess.ts';
import { compileExpression, Script } from './script.ts';

function runC(text, call = 'main()') {
  const script = new Script(1);
  script.addUnit(createSourceText(text, 'a.c'))();
  const program = script.link([{ body: `return ${script.compile(createSourceText(call), 'c').code}` }]);
  program.start();
  return program.entries[0]();
}

describe('expressions', () => {
  test('random expressions agree with direct evaluation of their syntax trees', () => {
    const OPERATORS = {
      '+': [1, (a, b) => a + b],
      '-': [1, (a, b) => a - b],
      '*': [2, (a, b) => a * b],
      '/': [2, (a, b) => a / b],
      '<': [0, (a, b) => Number(a < b)],
    };
    const parenthesize = (node, level) => (node.level < level ? `(${node.text})` : node.text);
    const { tree } = fc.letrec((tie) => ({
      tree: fc.oneof(
        { maxDepth: 5 },
        fc.oneof(
          fc.nat(9).map((n) => ({ text: `${n}`, value: n, level: 9 })),
          fc.constant({ text: 't', value: 0.7, level: 9 }),
        ),
        fc.tuple(fc.constantFrom(...Object.keys(OPERATORS)), tie('tree'), tie('tree')).map(([operator, a, b]) => {
          const [level, apply] = OPERATORS[operator];
          return {
            text: `${parenthesize(a, level)} ${operator} ${parenthesize(b, level + 1)}`,
            value: apply(a.value, b.value),
            level,
          };
        }),
        tie('tree').map((a) => ({ text: `- ${parenthesize(a, 3)}`, value: -a.value, level: 3 })),
        tie('tree').map((a) => ({ text: `sin(${a.text})`, value: Math.sin(a.value), level: 9 })),
      ),
    }));
    fc.assert(
      fc.property(tree, ({ text, value }) => {
        expect(compileExpression(text, ['t'])(0.7)).toBe(value);
      }),
      { numRuns: 400 },
    );
  });

  test.each([
    ['1 / 2', 0.5],
    ['-2 ^ 2 ^ 3', -256],
    ['5.5 % 2', 1.5],
    ['dacos(0) + sind(90)', 91],
    ['round(-2.5) + max(1, 2)', -1],
  ])('in real arithmetic %s is %d', (text, value) => {
    expect(compileExpression(text)()).toBeCloseTo(value, 12);
  });

  test.each([
    ['-7 / 2', -3],
    ['-7 % 2', -1],
    ['7 / 2.0', 3.5],
    ['(int)-2.9', -2],
    ['(float)0.1', Math.fround(0.1)],
    ['fsinf(1)', Math.fround(Math.sin(1))],
    ['0.1f * 3', Math.fround(Math.fround(0.1) * 3)],
    ['(unsigned char)300 + (char)200', -12],
    ['4000000000u * 3u', 3410065408],
    ['-1 < 1u', 0],
    ['0x10 + 010 + (6 ^ 3) + (1 << 4)', 45],
    ['(1 ? 1 : 2.0) / 2', 0.5],
    ['2 && 0.5', 1],
  ])('in C %s is %d', (text, value) => {
    expect(compileExpression(text, [], 'c')()).toBe(value);
  });

  test.each([
    ['1 +\n  * 2', /expression:2:3: expected a number/],
    ['sine(t)', /1:1: "sine" is not defined\n {2}Did you mean "sin/],
    ['atan2(1)', /takes 2 arguments, not 1/],
    ['2 t', /1:3: expected an operator/],
    [`${'('.repeat(9999)}1`, /limit is 256/],
    [Array(9999).fill('1').join('+'), /chains more than 1024 operators/],
    ['constructor("return process")()', /expected an operator|not defined/],
    ['globalThis', /not defined/],
    ['t.constructor', /cannot use "."/],
  ])('an invalid expression is rejected at compile time (%#)', (text, message) => {
    expect(() => compileExpression(text, ['t'])).toThrow(message);
  });
});

describe('C', () => {
  test.each([
    ['int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); } int main(void) { return fib(15); }', 610],
    [
      'int main() { int s = 0, i = 0; do { if (i % 2) continue; s += i; } while (++i < 9); for (;;) break; return s; }',
      20,
    ],
    [
      'int a[2][3] = {{1, 2}, {4, 5, 6}}, b[] = {7, 8}; int main() { int i = 0; a[0][i++] += 10; return a[0][0] + a[0][2] + a[1][2] + b[i]; }',
      25,
    ],
    [
      'void twice(double v[2]) { v[1] *= 2; } double m[2][2] = {1, 2, 3, 4}; double main() { twice(m[1]); return m[1][1] + m[0][1]; }',
      10,
    ],
    ['int next() { static int n = 5; return n++; } int main() { next(); return next(); }', 6],
    [
      'int f(int); int main() { int x = 1; { int x = 2; x++; } printf("%d\\n", x); return f(x); } int f(int n) { switch (n) { case 1: n += 4; case 2: n *= 2; break; default: n = 0; } return n; }',
      10,
    ],
    ['int half(int n) { return n / 2.0; } double main() { return half(5.9); }', 2],
  ])('%s returns %d', (text, value) => {
    expect(runC(text)).toBe(value);
  });

  test.each([
    ['int main() {\n  while (1) {}\n}', /a.c:2:3: the loop repeats too often/],
    ['int main() { return main(); }', /a.c:1:5: calls of "main" are nested/],
    ['int f(int n) { return n ? f(n - 1) + f(n - 1) : 1; } int main() { return f(99); }', /called too often/],
    ['int a[3];\nint main() { return a[3]; }', /a.c:2:22: index 3 is out of bounds for an array of 3/],
    ['int main() { int zero = 0; return 1 / zero; }', /division by zero/],
    ['int a[99999][99999];', /at most 4,000,000 numbers/],
    ['float *p;', /cannot use pointers\n.*cinclude model.ts/],
    ['typedef struct { int x; } vector;', /cannot use "typedef"/],
    ['int main() { return malloc(4); }', /cannot use "malloc"/],
    ['int main() { return 1.5 % 2; }', /must be an integer/],
  ])('%s is rejected', (text, message) => {
    expect(() => runC(text)).toThrow(message);
  });
});

describe('the preprocessor', () => {
  const expand = (text, files) =>
    preprocess(createSourceText(text, 'a.c'), { includes: new IncludeResolver(memoryFiles(files), 'a.c') });
  const expandAndNormalize = async (text, files) => (await expand(text, files)).text.replace(/\s+/g, ' ').trim();

  test.each([
    ['#define e 5\n#define SQ(x) ((x) * \\\r\n (x))\nSQ(SQ(e)) 1e3 SQ', '((((5) * (5))) * (((5) * (5)))) 1e3 SQ'],
    ['#define A A B\n#define B A\nA', 'A A'],
    ['#define N -1 /* minus */\n2-N', '2- -1'],
    ['#define X 2\n#if X > 1 && !defined(Y)\na\n#ifdef Y\nb\n#endif\n#else\nc\n#endif\n#undef X\nX', 'a X'],
    ['#include <math.h>\n#include "parts/b.h"\nB', '7'],
  ])('%j expands to %j', async (text, expected) => {
    expect(await expandAndNormalize(text, { 'parts/b.h': '#include "c.h"', 'parts/c.h': '#define B 7' })).toBe(
      expected,
    );
  });

  test('text after a long macro keeps its source location', async () => {
    const source = await expand('#define LONG 1 + 2 + 3 + 4\n\nLONG here');
    expect(source.getLocation(source.text.indexOf('here'))).toEqual({ file: 'a.c', line: 3, column: 6 });
  });

  test('macros that double 40 times are rejected', async () => {
    const lines = Array.from({ length: 40 }, (_, i) => `#define M${i + 1} M${i} M${i}`);
    await expect(expand(`#define M0\n${lines.join('\n')}\nM40`)).rejects.toThrow(/a.c:42:1: macros expand to/);
  });
});
