// Installs and builds whatever is missing or out of date, so that every npm script works in a fresh clone.
import { execFileSync, execSync } from 'node:child_process';
import { existsSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const STAMP_PATH = 'dist/.built';
const INPUTS = [
  'src',
  'examples',
  'docs/images/gallery',
  'package.json',
  'package-lock.json',
  'tsconfig.json',
  'tsconfig.build.json',
  'vite.config.ts',
];

function getModificationTime(path) {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || path.endsWith('.test.ts')) return 0;
  return Math.max(
    stats.mtimeMs,
    ...(stats.isDirectory() ? readdirSync(path).map((name) => getModificationTime(`${path}/${name}`)) : []),
  );
}

// Progress goes to stderr, so that a script's own output stays clean.
const stdio = ['ignore', 2, 2];
const runTool = (script, ...args) => execFileSync(process.execPath, [`node_modules/${script}`, ...args], { stdio });

const isInstalling = process.env.npm_lifecycle_event === 'prepare' && existsSync('node_modules/vite');
if (
  !isInstalling &&
  getModificationTime('node_modules/.package-lock.json') < getModificationTime('package-lock.json')
) {
  execSync('npm ci --include=dev --ignore-scripts --no-audit --no-fund', { stdio });
}
if (INPUTS.some((path) => getModificationTime(path) > getModificationTime(STAMP_PATH))) {
  rmSync('dist', { recursive: true, force: true });
  runTool('typescript/bin/tsc', '-p', 'tsconfig.build.json');
  runTool('vite/bin/vite.js', 'build');
  runTool('vite/bin/vite.js', 'build', '--mode', 'page');
  writeFileSync(STAMP_PATH, '');
}
