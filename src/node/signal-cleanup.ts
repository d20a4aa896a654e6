const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** `isFatal` is true if the process is about to exit, and false if the embedding program handles the signal itself. */
type Cleanup = (isFatal: boolean) => unknown;

const cleanups = new Set<Cleanup>();
let termination: Promise<unknown> | undefined;

function onSignal(signal: NodeJS.Signals): void {
  const isFatal = process.listenerCount(signal) === 1;
  const cleaning = Promise.allSettled(Array.from(cleanups, async (cleanup) => cleanup(isFatal)));
  if (!isFatal) return;
  // A second signal terminates the process immediately.
  for (const registeredSignal of SIGNALS) process.off(registeredSignal, onSignal);
  termination = cleaning.then(() => process.kill(process.pid, signal)).then(() => new Promise(() => {}));
}

/** Runs `task`. If a termination signal arrives meanwhile, `cleanup` runs before the process exits. */
export async function withSignalCleanup<T>(cleanup: Cleanup, task: () => Promise<T>): Promise<T> {
  // A task started now would never be cleaned up, and one that a cleanup has broken must not report its error.
  if (termination) await termination;
  if (cleanups.size === 0) for (const signal of SIGNALS) process.prependListener(signal, onSignal);
  cleanups.add(cleanup);
  try {
    return await task();
  } finally {
    if (termination) await termination;
    cleanups.delete(cleanup);
    if (cleanups.size === 0) for (const signal of SIGNALS) process.off(signal, onSignal);
  }
}
