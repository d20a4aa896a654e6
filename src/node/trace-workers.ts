import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import { MAX_WORKER_COUNT, type TraceWorker } from '../render/raytrace/worker-pool.ts';

/** Starts a ray tracing worker per core. */
export function startTraceWorkers(): TraceWorker[] {
  return Array.from({ length: Math.min(MAX_WORKER_COUNT, availableParallelism()) }, () => {
    const worker = new Worker(new URL('trace-worker.js', import.meta.url), { execArgv: [] });
    return {
      async request(message): Promise<Float32Array> {
        worker.postMessage(message);
        return (await once(worker, 'message'))[0];
      },
      stop: () => worker.terminate(),
    };
  });
}
