import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { LIMITS } from '../src/base/limits.ts';
import { createWorkspace, ROOT } from './support/command.ts';
import { findBrokenLinks } from './support/links.ts';

const docFiles = readdirSync(join(ROOT, 'docs'), { recursive: true }).filter((name) => name.endsWith('.md'));
const pages = ['README.md', 'CONTRIBUTING.md', ...docFiles.map((name) => `docs/${name}`)].map((page) => [
  page,
  readFileSync(join(ROOT, page), 'utf8'),
]);
const snippets = pages.flatMap(([page, text]) =>
  Array.from(text.matchAll(/^```ts\n([\s\S]*?)^```/gm), ({ 1: code, index }, i) => [
    // A snippet that the text gives a name may be imported by another.
    /Save (?:this|it) as `(\w+\.ts)`[^#]*$/.exec(text.slice(0, index))?.[1] ??
      `${page.replace(/\W/g, '-')}-${i + 1}.ts`,
    code,
  ]),
);
const runNode = (cwd, ...args) => spawnSync(process.execPath, args, { cwd, encoding: 'utf8' });

test('the generated parts are up to date (npm run docs)', () => {
  expect(runNode(ROOT, 'scripts/docs.js', '--check')).toMatchObject({ stdout: '', status: 0 });
});

test('every link and image resolves', () => {
  expect(findBrokenLinks(ROOT)).toEqual([]);
});

test('every TypeScript snippet passes the type checker, against the built package', () => {
  const compilerOptions = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    module: 'NodeNext',
    target: 'ESNext',
    types: [],
  };
  const workspace = createWorkspace({
    ...Object.fromEntries(snippets),
    'package.json': '{"type":"module"}',
    'tsconfig.json': JSON.stringify({ compilerOptions }),
    'node_modules/.keep': '',
  });
  symlinkSync(ROOT, workspace.path('node_modules/kineform'));
  for (const name of ['three', '@types'])
    symlinkSync(join(ROOT, 'node_modules', name), workspace.path(`node_modules/${name}`));
  expect(runNode(workspace.directory, join(ROOT, 'node_modules/typescript/bin/tsc'), '-p', '.')).toMatchObject({
    stdout: '',
    status: 0,
  });
});

test.each(snippets.filter(([, code]) => code.includes('export default')))('%s builds a scene', (name) => {
  expect(createWorkspace(Object.fromEntries(snippets)).info(name).triangles).toBeGreaterThan(0);
});

test('the page on limits lists every limit', () => {
  const [, text] = pages.find(([page]) => page === 'docs/limits.md');
  const figures = Object.entries(LIMITS).map(([name, value]) =>
    name.endsWith('Bytes') ? `${(value / 2 ** 20).toLocaleString('en-US')} MB` : value.toLocaleString('en-US'),
  );
  expect(figures.filter((figure) => !text.includes(figure))).toEqual([]);
});
