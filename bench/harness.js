import { spawn, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));

/** A path in a temporary directory, which is removed when the process exits. */
export function createTemporaryPath(name) {
  const directory = mkdtempSync(join(tmpdir(), 'kineform-bench-'));
  process.once('exit', () => rmSync(directory, { recursive: true, force: true }));
  return join(directory, name);
}

const PEAK_MEMORY_HOOK = `data:text/javascript,process.on('exit',()=>console.error('peak',process.resourceUsage().maxRSS))`;

/** The peak resident memory of the last CLI run. */
export let peakMegabytes;

/** Runs the CLI in a new process, and returns its standard output. */
export function runCli(...args) {
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    ['--import', PEAK_MEMORY_HOOK, join(ROOT, 'bin/kineform.js'), ...args],
    {
      encoding: 'utf8',
      cwd: ROOT,
    },
  );
  if (status !== 0) throw new Error(stderr);
  peakMegabytes = Math.round(/^peak (\d+)/m.exec(stderr)[1] / 1024);
  return stdout;
}

/** Starts a peer in a persistent process, so that its start-up is not timed. `ask` returns its next matching line. */
export function startPeerProcess(program, args = [], env = process.env) {
  const child = spawn(program, args, { stdio: ['pipe', 'pipe', 'inherit'], env });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return {
    tell: (text) => child.stdin.write(`${text}\n`),
    async ask(text, answer = /^/) {
      child.stdin.write(`${text}\n`);
      for (let line = await lines.next(); !line.done; line = await lines.next())
        if (answer.test(line.value)) return line.value;
      throw new Error(`${program} stopped`);
    },
    end: () => child.stdin.end(),
  };
}

export function assertClose(ours, theirs, tolerance, label) {
  if (!(Math.abs(ours - theirs) <= tolerance)) throw new Error(`${label} disagree: ${ours} and ${theirs}`);
}

function computeMedian(values) {
  return values.toSorted((a, b) => a - b)[values.length >> 1];
}

/** Runs each side in turn, `runs` times after `warmUps`, and returns each one's median time and last result. */
export async function timeInterleaved(sides, { runs = 7, warmUps = 1 }) {
  const samples = sides.map(() => ({ times: [], result: undefined }));
  for (let run = -warmUps; run < runs; run++) {
    for (const [i, side] of sides.entries()) {
      samples[i].result = undefined;
      const start = performance.now();
      samples[i].result = await side(run);
      if (run >= 0) samples[i].times.push(performance.now() - start);
    }
  }
  return samples.map(({ times, result }) => ({ milliseconds: computeMedian(times), result }));
}

/** A case that times `kineform build` from its start to a GLB on the disk. */
export function createCliCase(name, ...args) {
  const setUp = () => {
    const path = createTemporaryPath('a.glb');
    return { ours: () => runCli('build', ...args, '-o', path), runs: 3 };
  };
  return { name, setUp };
}
