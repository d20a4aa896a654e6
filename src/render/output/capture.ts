import { DEFAULT_FPS } from '../../scene/animation/sampling.ts';
import type { Renderer, RenderSettings } from '../renderer.ts';
import { renderContactSheet } from './contact-sheet.ts';
import {
  getOutputSize,
  getVideoDuration,
  type ImageOptions,
  isAnimatedFormat,
  listFrames,
  type RenderedFile,
  type RenderJob,
} from './render-job.ts';

/** Encodes frames as MP4 or WebM, which needs a browser. The renderer is already configured. */
export type VideoEncodeFunction = (
  renderer: Renderer,
  video: VideoJob,
  progress: (fraction: number) => void,
) => Promise<Uint8Array>;

export interface VideoJob {
  readonly extension: string;
  readonly size: RenderSettings['size'];
  readonly frames: readonly number[];
  readonly fps: number;
}

/** Renders each job's files in order, and then disposes of the renderer. `progress` may throw to cancel. */
export async function* renderOutputs(
  renderer: Renderer,
  jobs: readonly RenderJob[],
  options: ImageOptions,
  encodeVideo: VideoEncodeFunction,
  progress: (fraction: number) => void,
): AsyncGenerator<RenderedFile> {
  const { layout } = renderer.source;
  const { fps = DEFAULT_FPS, time = layout.duration, transparent = false } = options;
  try {
    for (const [jobIndex, { extension, isSequence }] of jobs.entries()) {
      const isSingleImage = extension === '.png' && !isSequence;
      const view = { ...options.view, turntable: options.view?.turntable ?? (layout.duration === 0 && !isSingleImage) };
      const size = getOutputSize(extension, options);
      const frames =
        isSequence || isAnimatedFormat(extension) ? listFrames({ duration: getVideoDuration(layout) }, options) : [];
      const createFile = (bytes: Uint8Array): RenderedFile => ({ jobIndex, bytes, isLast: true });
      renderer.configure({ size, view, isSingleImage, transparent: transparent && extension === '.png' });
      if (isSingleImage) yield createFile(await renderer.renderPng(time, progress));
      else if (extension === '.sheet.png') yield createFile(await renderContactSheet(renderer, size, view, progress));
      else if (!isSequence) {
        const encode = extension === '.gif' ? (await import('./gif.ts')).encodeGif : encodeVideo;
        yield createFile(await encode(renderer, { extension, size, frames, fps }, progress));
      }
      for (const [i, frame] of isSequence ? frames.entries() : []) {
        progress(i / frames.length);
        yield { jobIndex, frame, bytes: await renderer.renderPng(frame / fps), isLast: i === frames.length - 1 };
      }
    }
  } finally {
    renderer.dispose();
  }
}
