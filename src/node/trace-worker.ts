import { parentPort } from 'node:worker_threads';
import { type TraceMessage, Tracer } from '../render/raytrace/tracer.ts';

const tracer = new Tracer();
parentPort?.on('message', async (message: TraceMessage) => {
  const sums = await tracer.handle(message);
  parentPort?.postMessage(sums, [sums.buffer as ArrayBuffer]);
});
