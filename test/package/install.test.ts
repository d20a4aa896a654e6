import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { createWorkspace, ROOT } from '../support/command.ts';
import { findBrokenLinks } from '../support/links.ts';
import { isProgramMissing } from '../support/programs.ts';
import { getValidatorErrors } from '../support/replay.ts';
import { createPageOpener } from '../support/studio.ts';

/** The variables that npm sets for this checkout's scripts must not reach the other checkout. */
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(package|lifecycle|config_local_prefix)|INIT_CWD|NODE_ENV)/.test(name),
  ),
);
const runIn = (cwd, command, ...args) => execFileSync(command, args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });

/** Copies the tracked files as they are now to a repository with nothing installed or built. */
function createFreshClone() {
  const { directory } = createWorkspace();
  const files = runIn(ROOT, 'git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0');
  for (const file of files.filter((name) => name && existsSync(join(ROOT, name))))
    cpSync(join(ROOT, file), join(directory, file));
  for (const args of [
    ['init', '-q'],
    ['add', '-A'],
    ['-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-qm', 'All'],
  ])
    runIn(directory, 'git', ...args);
  return directory;
}

const PROGRAM = `import { box, toGlb } from 'kineform';
import { save } from 'kineform/node';
import { unigrafix } from 'kineform/unigrafix';
await save(await unigrafix(), 'flower.obj');
console.log(String((await toGlb(box())).length > 0));`;

const APP = `import { hoberman } from 'kineform/hoberman';
import { createView } from 'kineform/three';
import { AmbientLight, PerspectiveCamera, Scene, WebGLRenderer } from 'three';
const renderer = new WebGLRenderer();
const camera = new PerspectiveCamera();
const view = createView(await hoberman());
view.seek(1);
renderer.render(new Scene().add(view, new AmbientLight()), camera.translateZ(30));
document.title = renderer.info.render.triangles;`;
const openPage = createPageOpener();

async function installAndRun(specifier) {
  const workspace = createWorkspace({ 'package.json': '{"type":"module"}', 'program.js': PROGRAM });
  runIn(workspace.directory, 'npm', 'install', '--no-audit', '--no-fund', '--prefer-offline', specifier);
  const runCli = (...args) => runIn(workspace.directory, 'npx', '--no', 'kineform', ...args);
  runCli('build', 'node_modules/kineform/examples/ring.ts', '--count', '40', '-o', 'ring.glb', '-o', 'ring.html');
  expect(await getValidatorErrors(workspace.bytes('ring.glb'))).toEqual([]);
  expect(JSON.parse(runCli('list', '--json')).length).toBeGreaterThan(1);
  expect(runIn(workspace.directory, 'node', 'program.js')).toBe('true\n');
  expect(findBrokenLinks(workspace.path('node_modules/kineform'))).toEqual([]);
}

/** An app that uses one generator gets only that one, and runs. */
async function bundleWithVite(tarball) {
  const { devDependencies: versions } = JSON.parse(readFileSync(join(ROOT, 'package.json'), 'utf8'));
  const workspace = createWorkspace({
    'package.json': '{"type":"module"}',
    'index.html': '<script type="module" src="/main.js"></script>',
    'main.js': APP,
  });
  runIn(
    workspace.directory,
    'npm',
    'install',
    '--no-audit',
    '--no-fund',
    '--prefer-offline',
    tarball,
    `three@${versions.three}`,
    `vite@${versions.vite}`,
  );
  runIn(workspace.directory, 'npx', '--no', '--', 'vite', 'build', '--sourcemap');
  const maps = readdirSync(workspace.path('dist/assets')).filter((name) => name.endsWith('.map'));
  const sources = maps.flatMap((name) => JSON.parse(workspace.text(`dist/assets/${name}`)).sources);
  expect(new Set(sources.flatMap((path) => /generators\/(\w+)/.exec(path)?.[1] ?? []))).toEqual(new Set(['hoberman']));
  expect(sources.filter((path) => /rapier/i.test(path))).toEqual([]);
  if (isProgramMissing('browser')) return;
  const page = await openPage('about:blank');
  await page.route('**/*', (route) =>
    route.fulfill({ path: workspace.path(`dist${new URL(route.request().url()).pathname}`) }),
  );
  await page.goto('http://localhost/index.html');
  await expect.poll(async () => Number(await page.title())).toBeGreaterThan(1000);
}

test('in a fresh clone the demo and the command line run, and its tarball installs and passes the package checks', async () => {
  const clone = createFreshClone();
  expect(runIn(clone, 'npm', 'run', 'demo')).toContain(join(clone, 'out/demo.glb'));
  runIn(clone, 'npx', 'kineform', 'build', 'examples/ring.ts', '--count', '40', '-o', 'out/ring.glb');
  const tarball = join(clone, runIn(clone, 'npm', 'pack', '--silent').trim());
  runIn(clone, 'npx', '--no', '--', 'publint', 'run', tarball, '--strict');
  runIn(clone, 'npx', '--no', '--', 'attw', tarball, '--profile', 'esm-only');
  await installAndRun(tarball);
  await bundleWithVite(tarball);
});

test('it installs from a git URL', async () => {
  await installAndRun(`git+${pathToFileURL(createFreshClone())}`);
});
