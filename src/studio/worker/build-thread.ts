import { type Remote, wrap } from 'comlink';
import type { Builder } from './builder.ts';

/** A build worker that can be terminated during any call. */
export class BuildThread {
  /** The start time of the oldest pending call, or Infinity. */
  busySince = Infinity;
  isStopped = false;
  private readonly worker = new Worker(new URL('./main.ts', import.meta.url), { type: 'module' });
  private readonly remote = wrap<Builder>(this.worker);
  private readonly pendingResolvers = new Set<(result: undefined) => void>();

  /** Resolves to the result of a call, or to undefined if the worker is terminated first. */
  call<T extends Promise<unknown>>(operation: (builder: Remote<Builder>) => T): Promise<Awaited<T> | undefined> {
    if (this.isStopped) return Promise.resolve(undefined);
    return new Promise((resolve, reject) => {
      this.pendingResolvers.add(resolve);
      this.busySince = Math.min(this.busySince, performance.now());
      const handleSettled = (): void => {
        this.pendingResolvers.delete(resolve);
        if (this.pendingResolvers.size === 0) this.busySince = Infinity;
      };
      (operation(this.remote) as Promise<Awaited<T>>).finally(handleSettled).then(resolve, reject);
    });
  }

  stop(): void {
    this.isStopped = true;
    this.worker.terminate();
    for (const resolve of this.pendingResolvers) resolve(undefined);
  }
}
