import { fork } from 'node:child_process';
import { createHash } from 'node:crypto';
import { mutate } from './mutate.js';

const MAX_MEGABYTES = 3000;

/** Runs trials in a child process, which is replaced when it hangs, exits or uses too much memory. */
export class FuzzTarget {
  constructor(timeoutSeconds) {
    this.seconds = timeoutSeconds;
  }

  /** Returns `{ kind, detail }`. The kind is result, rejection, crash, hang or memory. */
  async run(trial) {
    this.child ??= fork(new URL('target-process.js', import.meta.url), {
      execArgv: ['--max-old-space-size=2000'],
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    });
    const { child } = this;
    let timer;
    const outcome = await new Promise((resolve) => {
      timer = setTimeout(resolve, 1000 * this.seconds, { kind: 'hang' });
      child.once('message', (response) => resolve(response.megabytes > MAX_MEGABYTES ? { kind: 'memory' } : response));
      child.once('exit', (code, signal) =>
        resolve({ kind: signal ? 'memory' : 'crash', detail: `exit ${signal ?? code}` }),
      );
      child.send(trial);
    });
    clearTimeout(timer);
    child.removeAllListeners('message').removeAllListeners('exit');
    if (!outcome.megabytes) this.stop();
    return outcome;
  }

  stop() {
    this.child?.kill('SIGKILL');
    this.child = undefined;
  }
}

/** A seed with one of its files mutated. It depends only on the seed and `trialIndex`. */
export function createTrial({ name, target, ...seed }, trialIndex) {
  let counter = 0;
  const random = () =>
    createHash('sha1').update(`${name} ${trialIndex} ${counter++}`).digest().readUInt32LE() / 2 ** 32;
  const output = [undefined, undefined, '.glb', '.obj'][trialIndex % 4];
  return { ...seed, output, files: { ...seed.files, [target]: mutate(seed.files[target], random) } };
}

export const isAcceptable = ({ kind }) => kind === 'result' || kind === 'rejection';
