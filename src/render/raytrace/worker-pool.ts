import type { FrameDelta, RenderLayout } from '../frame-delta.ts';
import { getRenderPasses, getViewportCount } from '../stereo.ts';
import type { Film } from './film.ts';
import type { TraceMessage } from './tracer.ts';

/** A `Tracer` on a worker thread that the host starts. Responses arrive in request order. */
export interface TraceWorker {
  request(message: TraceMessage): Promise<Float32Array>;
  stop(): void;
}

/** Worker threads that trace interleaved rows of each image. Each holds the whole scene. */
export class TraceWorkerPool {
  private readonly workers: readonly TraceWorker[];
  private pendingUpdates: Omit<TraceMessage, 'task'> = { frames: [] };

  constructor(threads: readonly TraceWorker[]) {
    this.workers = threads;
  }

  setLayout(layout: RenderLayout): void {
    this.pendingUpdates = { layout, frames: [] };
  }

  /** The arrays of `frame` must stay valid until the next `addSamples` call. */
  queueFrame(frame: FrameDelta): void {
    this.pendingUpdates = { ...this.pendingUpdates, frames: [...this.pendingUpdates.frames, frame] };
  }

  /** Adds `count` samples to each pixel of `film`. */
  async addSamples(film: Film, count: number): Promise<void> {
    const { workers } = this;
    const { lightingSetup, view, height } = film;
    const width = Math.floor(film.width / getViewportCount(view));
    for (const eye of getRenderPasses(film.viewpoint, view)) {
      const { pendingUpdates } = this;
      this.pendingUpdates = { frames: [] };
      const task = {
        lightingSetup,
        shading: view.shading,
        eye,
        width,
        height,
        samples: [film.sampleCount, count],
      } as const;
      const results = await Promise.all(
        workers.map((worker, i) => worker.request({ ...pendingUpdates, task: { ...task, rows: [i, workers.length] } })),
      );
      const sums = film.sums[Number(eye.isCyan)];
      for (let y = 0; y < height; y++) {
        const result = results[y % workers.length];
        const sourceOffset = 4 * width * Math.floor(y / workers.length);
        const targetOffset = 4 * (y * film.width + eye.column * width);
        for (let i = 0; i < 4 * width; i++) sums[targetOffset + i] += result[sourceOffset + i];
      }
    }
    film.sampleCount += count;
  }

  dispose(): void {
    for (const worker of this.workers) worker.stop();
  }
}

/** More threads than this would each hold a copy of the scene for little gain. */
export const MAX_WORKER_COUNT = 12;
