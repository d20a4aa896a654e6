import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { CATALOG } from '../src/catalog/generators.ts';
import { getEntryPoints } from '../src/node/entry-points.ts';
import { createWorkspace, ROOT } from './support/command.ts';

const LAYERS = 'base math geometry script scene evolution rig formats world generators catalog render player'.split(
  ' ',
);
const APPLICATIONS = ['studio', 'node', 'cli'];

/** Lints `files` with the project's configuration, and returns the paths that violate `rule`. */
function findViolations(files, rule) {
  const { directory } = createWorkspace({
    ...files,
    'biome.json': readFileSync(join(ROOT, 'biome.json')),
    '.gitignore': 'dist',
  });
  const biome = join(ROOT, 'node_modules/@biomejs/biome/bin/biome');
  const args = [biome, 'lint', '--reporter=github', '--max-diagnostics=none', 'src'];
  const { stdout } = spawnSync(process.execPath, args, { cwd: directory, encoding: 'utf8' });
  const lines = stdout.split('\n').filter((line) => line.includes(rule));
  return [...new Set(lines.map((line) => /src\/[^,]+/.exec(line)[0]))].sort();
}

const importType = (path) => `import type { B } from '${path}';\nexport type A = B;\n`;

test('every directory of src is a known layer', () => {
  const directories = readdirSync(join(ROOT, 'src')).filter((name) => name !== 'index.ts');
  expect(directories.sort()).toEqual([...LAYERS, ...APPLICATIONS].sort());
});

test('the linter rejects exactly the imports of a higher layer, and those from render to world or generators', () => {
  const imports = LAYERS.flatMap((from, fromIndex) =>
    [...LAYERS, ...APPLICATIONS].map((to, toIndex) => ({
      path: `src/${from}/to-${to}.ts`,
      code: importType(`../${to}/b.ts`),
      isForbidden: toIndex > fromIndex || (from === 'render' && ['world', 'generators'].includes(to)),
    })),
  );
  const violations = findViolations(
    Object.fromEntries(imports.map(({ path, code }) => [path, code])),
    'noRestrictedImports',
  );
  expect(violations).toEqual(imports.flatMap(({ path, isForbidden }) => (isForbidden ? path : [])).sort());
});

test('the linter lets a generator import only the generator function of another', () => {
  const files = Object.keys(CATALOG).flatMap((name) => [
    [
      `src/generators/a/allowed-${name}.ts`,
      `import { ${name} } from '../${name}/index.ts';\nexport const a = ${name};\n`,
    ],
    [`src/generators/a/helper-${name}.ts`, `import { helper } from '../${name}/index.ts';\nexport const a = helper;\n`],
    [`src/generators/a/b/internal-${name}.ts`, importType(`../../${name}/b.ts`)],
  ]);
  const forbidden = files.map(([path]) => path).filter((path) => !path.includes('allowed'));
  expect(findViolations(Object.fromEntries(files), 'noRestrictedImports')).toEqual(forbidden.sort());
});

test('the linter rejects Node modules in the core', () => {
  const files = { 'src/scene/a.ts': "export { readFile } from 'node:fs';\n" };
  expect(findViolations(files, 'noNodejsModules')).toEqual(['src/scene/a.ts']);
});

test('the linter rejects an import cycle', () => {
  const files = {
    'src/math/a.ts': "import { b } from './b.ts';\nexport const a = () => b;\n",
    'src/math/b.ts': "import { a } from './a.ts';\nexport const b = () => a;\n",
  };
  expect(findViolations(files, 'noImportCycles')).toEqual(['src/math/a.ts', 'src/math/b.ts']);
});

test('the type checker resolves each entry point to the module that package.json exports', () => {
  const { paths } = JSON.parse(readFileSync(join(ROOT, 'tsconfig.json'), 'utf8')).compilerOptions;
  for (const [specifier, { path }] of getEntryPoints()) {
    const [target] = paths[specifier] ?? [paths['kineform/*'][0].replace('*', specifier.slice('kineform/'.length))];
    expect(join(ROOT, target)).toBe(path);
  }
});
