import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished } from 'vitest';

export const ROOT = fileURLToPath(new URL('../..', import.meta.url));
export const BIN = join(ROOT, 'bin/kineform.js');

/** Real files from outside the project, for `npm run test:corpus`. */
export const getCorpusPath = (path = '') => join(process.env.KINEFORM_CORPUS ?? join(ROOT, '../shared/data'), path);

export const getExamplePath = (name) => join(ROOT, 'examples', name);

/** Creates a temporary directory with `files`, which is removed when the test ends, and runs the CLI in it. */
export function createWorkspace(files = {}) {
  const directory = realpathSync(mkdtempSync(join(tmpdir(), 'kineform-test-')));
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }));
  const path = (name) => join(directory, name);
  const write = (name, content) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content);
  };
  for (const [name, content] of Object.entries(files)) write(name, content);
  const runWith = (env, ...args) =>
    spawnSync(process.execPath, [BIN, ...args], {
      cwd: directory,
      encoding: 'utf8',
      env: { ...process.env, ...env },
      timeout: 200_000,
    });
  const run = (...args) => runWith({}, ...args);
  /** Runs a command that must succeed, and returns its standard output. */
  const succeed = (...args) => {
    const { status, stdout, stderr } = run(...args);
    if (status !== 0) throw new Error(`kineform ${args.join(' ')} exited with ${status}:\n${stderr}`);
    return stdout;
  };
  return {
    directory,
    path,
    write,
    run,
    runWith,
    succeed,
    info: (...args) => JSON.parse(succeed('info', ...args, '--json')),
    bytes: (name) => new Uint8Array(readFileSync(path(name))),
    text: (name) => readFileSync(path(name), 'utf8'),
  };
}
