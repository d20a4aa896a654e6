// `npm run bench -- [name…] [--json]`. Each file in cases/ exports a list of `{ name, peer, goal, setUp }`.
// `setUp` returns `{ ours, theirs, check, runs, warmUps }`. `check` throws if the results disagree, and may return a note.
// A case that fails gives a row with an `error`, and exit code 1 after all other cases have run.
import { execSync, spawnSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';

const resolvePath = (path) => join(import.meta.dirname, path);
const getModificationTime = (path) => statSync(resolvePath(path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
const formatTime = (milliseconds) => `${milliseconds.toFixed(milliseconds < 100 ? 1 : 0)} ms`.padStart(10);

function runCase(url, { name, peer, goal }) {
  const { status, signal, stdout } = spawnSync(process.execPath, [resolvePath('case.js'), url, name], {
    stdio: ['ignore', 'pipe', 2],
  });
  return status === 0
    ? JSON.parse(stdout)
    : { name, peer, ratio: null, goal, error: `exited with ${signal ?? status}` };
}

function formatRow({ name, error, milliseconds, peer, peerMilliseconds, ratio, goal, note = '' }) {
  if (error) return `${name.padEnd(28)}FAILED: ${error}`;
  const comparison = peer ? `${formatTime(peerMilliseconds)}  ${ratio}x ${peer}${goal ? ` (goal ${goal}x)` : ''}` : '';
  return `${name.padEnd(28)}${formatTime(milliseconds)}${comparison}  ${note}`;
}

if (getModificationTime('node_modules/.package-lock.json') < getModificationTime('package-lock.json')) {
  execSync('npm ci --no-audit --no-fund', { cwd: import.meta.dirname, stdio: ['ignore', 2, 2] });
}

const filters = process.argv.slice(2).filter((argument) => argument !== '--json');
const printsJson = process.argv.includes('--json') || process.env.npm_config_json === 'true';
const rows = [];
for (const file of readdirSync(resolvePath('cases')).filter((name) => name.endsWith('.js'))) {
  const url = pathToFileURL(resolvePath(`cases/${file}`)).href;
  for (const benchmark of (await import(url)).default) {
    const matches = (filter) => `${benchmark.name}-`.startsWith(`${filter}-`) || file === `${filter}.js`;
    if (filters.length > 0 && !filters.some(matches)) continue;
    const row = runCase(url, benchmark);
    if (!printsJson) console.log(formatRow(row));
    if (row.error) process.exitCode = 1;
    rows.push(row);
  }
}
if (rows.length === 0) throw new Error(`No benchmark is named ${filters.join(' or ')}.`);
if (printsJson) console.log(JSON.stringify(rows));
