import type { View } from '../../catalog/view.ts';
import { type Pixels, textureFromPixels } from '../../formats/image.ts';
import { createCameraSampler, type FrameSource, type Label, type Renderer, type RenderSettings } from '../renderer.ts';
import { Film } from './film.ts';
import { drawLabels } from './labels.ts';
import { type TraceWorker, TraceWorkerPool } from './worker-pool.ts';

/** Default samples per pixel, for a still image and for each frame of an animation. */
const STILL_SAMPLE_COUNT = 24;
const ANIMATION_SAMPLE_COUNT = 8;
/**
 * An image is rendered in passes of about this many samples in total, so that it can report progress and be aborted.
 */
const SAMPLES_PER_PASS = 8_000_000;

/** Ray traces any frame of a clip, without a browser. */
export class RaytraceRenderer implements Renderer {
  readonly source: FrameSource;
  private readonly workerPool: TraceWorkerPool;
  private settings!: RenderSettings & { readonly getViewpoint: ReturnType<typeof createCameraSampler> };

  constructor(source: FrameSource, workers: readonly TraceWorker[]) {
    this.source = source;
    this.workerPool = new TraceWorkerPool(workers);
    this.workerPool.setLayout(source.layout);
    if (source.firstDelta) this.workerPool.queueFrame(source.firstDelta);
  }

  configure(settings: RenderSettings): void {
    this.settings = { ...settings, getViewpoint: createCameraSampler(this.source, settings) };
  }

  async renderPixels(t: number, onProgress?: (fraction: number) => void): Promise<Pixels> {
    const { size, view, transparent, isSingleImage, getViewpoint } = this.settings;
    const { samples = isSingleImage ? STILL_SAMPLE_COUNT : ANIMATION_SAMPLE_COUNT }: View = view;
    const frame = await this.source.getDelta(t);
    const film = new Film(size, this.source.animationBounds, view, getViewpoint(t, frame));
    this.workerPool.queueFrame(frame);
    while (film.sampleCount < samples) {
      onProgress?.(film.sampleCount / samples);
      await this.workerPool.addSamples(
        film,
        Math.min(samples - film.sampleCount, Math.ceil(SAMPLES_PER_PASS / size[0] / size[1])),
      );
    }
    return film.toPixels(transparent);
  }

  async renderPng(t: number, onProgress?: (fraction: number) => void): Promise<Uint8Array> {
    return textureFromPixels(await this.renderPixels(t, onProgress)).bytes;
  }

  async drawLabels(pixels: Pixels, labels: readonly Label[]): Promise<Uint8Array> {
    drawLabels(pixels, labels);
    return textureFromPixels(pixels).bytes;
  }

  dispose(): void {
    this.workerPool.dispose();
  }
}
