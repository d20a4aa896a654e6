import { wrap } from 'comlink';
import type { TraceMessage, Tracer } from '../../render/raytrace/tracer.ts';
import { MAX_WORKER_COUNT, type TraceWorker } from '../../render/raytrace/worker-pool.ts';

/** Starts one ray-tracing worker per core. */
export function startTraceThreads(): TraceWorker[] {
  return Array.from({ length: Math.min(MAX_WORKER_COUNT, navigator.hardwareConcurrency) }, () => {
    const worker = new Worker(new URL('./tracer.ts', import.meta.url), { type: 'module' });
    const tracer = wrap<Tracer>(worker);
    return { request: (message: TraceMessage) => tracer.handle(message as never), stop: () => worker.terminate() };
  });
}
