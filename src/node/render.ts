import { computeAnimationBounds } from '../render/animation-bounds.ts';
import type { FrameDelta } from '../render/frame-delta.ts';
import { FrameDeltaEncoder } from '../render/frame-delta-encoder.ts';
import { listCandidateCameras } from '../render/framing.ts';
import { renderOutputs, type VideoEncodeFunction } from '../render/output/capture.ts';
import {
  getOutputSize,
  getVideoDuration,
  isAnimatedFormat,
  listFrames,
  type RenderedFile,
  type RenderJob,
} from '../render/output/render-job.ts';
import type { Clip } from '../scene/runtime/clip.ts';
import { PREFERRED_CAMERAS } from '../world/walking/recording.ts';
import { findBrowser, requireBrowser } from './browser.ts';
import { runHeadless } from './headless.ts';
import type { SaveOptions } from './options.ts';

/** Encodes ray-traced frames in a browser. */
const encodeVideoInBrowser: VideoEncodeFunction = async (renderer, videoJob, progress) => {
  let video: Uint8Array = new Uint8Array(0);
  await runHeadless(
    { video: videoJob },
    {
      kineformRenderPixels: (t) => renderer.renderPixels(t),
      async kineformSaveFile({ bytes }) {
        video = bytes;
      },
      kineformProgress: progress,
    },
  );
  return video;
};

/** Renders jobs with WebGL in a headless browser, or by ray tracing if that is requested or there is no browser. */
export async function renderJobs(
  clip: Clip,
  jobs: readonly RenderJob[],
  saveOptions: SaveOptions,
  saveFile: (file: RenderedFile) => Promise<void>,
): Promise<void> {
  const { fps, time, size, frames, transparent, view = {}, signal, notice } = saveOptions;
  const options = { fps, time, size, frames, transparent, view };
  const encoder = new FrameDeltaEncoder(clip, PREFERRED_CAMERAS);
  listCandidateCameras(encoder.layout, view);
  for (const { extension, isSequence } of jobs) {
    const outputSize = getOutputSize(extension, options);
    if (isSequence || isAnimatedFormat(extension)) listFrames({ duration: getVideoDuration(clip.layout) }, options);
    if (isAnimatedFormat(extension) && extension !== '.gif') requireBrowser();
    if (size && String(outputSize) !== String(size))
      notice?.(`MP4 needs even dimensions, so the size is ${outputSize.join('x')}`);
    if (transparent && extension !== '.png')
      notice?.(`${extension} keeps its background; only PNG images and frames can be transparent`);
  }
  const source = { layout: encoder.layout, animationBounds: computeAnimationBounds(clip) };
  const progress = (fraction: number): void => {
    signal?.throwIfAborted();
    saveOptions.progress?.(fraction, 'rendering');
  };
  const getDelta = (t: number): FrameDelta => {
    signal?.throwIfAborted();
    return encoder.encode(clip.seek(t));
  };
  const hasBrowser = Boolean(process.env.KINEFORM_BROWSER || findBrowser());
  const { renderer: backend = hasBrowser ? 'webgl' : 'raytrace' } = view;
  if (backend === 'webgl')
    return runHeadless(
      { ...source, jobs, options },
      { kineformGetDelta: getDelta, kineformSaveFile: saveFile, kineformProgress: progress },
    );
  if (!view.renderer && !hasBrowser) notice?.('no browser was found, so images are ray traced');
  const [{ RaytraceRenderer }, { startTraceWorkers }] = await Promise.all([
    import('../render/raytrace/renderer.ts'),
    import('./trace-workers.ts'),
  ]);
  const renderer = new RaytraceRenderer({ ...source, getDelta }, startTraceWorkers());
  for await (const file of renderOutputs(renderer, jobs, options, encodeVideoInBrowser, progress)) await saveFile(file);
}
