import { effect, signal } from '@preact/signals';
import { proxy } from 'comlink';
import type { JSX } from 'preact';
import { useEffect, useRef } from 'preact/hooks';
import type { Viewer } from '../../player/browser/viewer.ts';
import type { AnimationBounds } from '../../render/animation-bounds.ts';
import { Film } from '../../render/raytrace/film.ts';
import { TraceWorkerPool } from '../../render/raytrace/worker-pool.ts';
import { putPixels } from '../../render/three/image-renderer.ts';
import { drawCount } from '../editors/handles.tsx';
import { isPlaying, time } from '../state/clock.ts';
import { getPermissions, job, view } from '../state/document.ts';
import { displayedFrame } from '../state/engine.ts';
import { getBackground } from '../state/theme.ts';
import { BuildThread } from '../worker/build-thread.ts';
import { startTraceThreads } from '../worker/trace-threads.ts';

/**
 * Tracing starts after the view has been idle for this long, and stops at `DEFAULT_MAX_SAMPLES` unless the view sets a
 * count.
 */
const IDLE_MILLISECONDS = 200;
const DEFAULT_MAX_SAMPLES = 128;
/** The resolution divisor of the first pass. */
const PREVIEW_DOWNSCALE = 3;

/** The sample count of the displayed image, or undefined while the WebGL image is visible. */
const sampleCount = signal<number | undefined>(undefined);

/**
 * Ray traces the viewer's image whenever it is idle. Uses a separate clip, since the viewer's clip sends only frame
 * deltas.
 */
function startTracing(viewer: Viewer, canvas: HTMLCanvasElement): () => void {
  const workerPool = new TraceWorkerPool(startTraceThreads());
  const thread = new BuildThread();
  let loadedScene: { readonly key: string; readonly animationBounds: AnimationBounds; time: number } | undefined;
  let latestRequestId = 0;
  let timer = 0;
  let pendingRender = Promise.resolve();

  async function fetchFrame(): Promise<AnimationBounds | undefined> {
    const currentJob = job.peek();
    const t = time.peek();
    const key = JSON.stringify([{ ...currentJob, view: undefined }, displayedFrame.peek().builds]);
    if (currentJob && loadedScene?.key !== key) {
      const output = (
        await thread.call((builder) =>
          builder.build(
            currentJob,
            getPermissions(),
            t,
            proxy(() => {}),
          ),
        )
      )?.outcome.value;
      loadedScene = output && { key, animationBounds: output.animationBounds, time: t };
      if (output) workerPool.setLayout(output.layout);
      if (output) workerPool.queueFrame(output.frame);
    } else if (loadedScene && loadedScene.time !== t) {
      const frameResult = (await thread.call((builder) => builder.seek(t)))?.value;
      if (frameResult) workerPool.queueFrame(frameResult.frame);
      loadedScene.time = t;
    }
    return loadedScene?.animationBounds;
  }

  async function refine(requestId: number): Promise<void> {
    const animationBounds = requestId === latestRequestId ? await fetchFrame() : undefined;
    const viewOptions = { ...view.peek(), background: getBackground(view.peek()) };
    for (const downscale of [PREVIEW_DOWNSCALE, 1]) {
      const [width, height] = [canvas.parentElement?.clientWidth, canvas.parentElement?.clientHeight].map(
        (cssSize = 1) => Math.ceil(cssSize / downscale),
      );
      const film = animationBounds && new Film([width, height], animationBounds, viewOptions, viewer.getCamera());
      const maxSamples = downscale > 1 ? 2 : (viewOptions.samples ?? DEFAULT_MAX_SAMPLES);
      while (film && requestId === latestRequestId && film.sampleCount < maxSamples) {
        await workerPool.addSamples(film, downscale > 1 ? 2 : 1);
        if (requestId !== latestRequestId) return;
        putPixels(
          Object.assign(canvas, { width, height }).getContext('2d') as CanvasRenderingContext2D,
          film.toPixels(),
        );
        sampleCount.value = downscale > 1 ? 0 : film.sampleCount;
      }
    }
  }

  const stopWatching = effect(() => {
    const requestId = ++latestRequestId;
    const isMoving = drawCount.value >= 0 && isPlaying.value;
    sampleCount.value = undefined;
    clearTimeout(timer);
    if (isMoving) return;
    timer = window.setTimeout(() => {
      pendingRender = pendingRender.then(() => refine(requestId));
    }, IDLE_MILLISECONDS);
  });
  return () => {
    latestRequestId++;
    for (const stop of [stopWatching, () => clearTimeout(timer), () => workerPool.dispose(), () => thread.stop()])
      stop();
  };
}

/** The ray-traced image, drawn over the viewport's canvas. */
export function RaytraceOverlay({ viewer }: { readonly viewer: Viewer }): JSX.Element {
  const canvas = useRef<HTMLCanvasElement>(null);
  useEffect(() => startTracing(viewer, canvas.current as HTMLCanvasElement), [viewer]);
  const count = sampleCount.value;
  return (
    <div class="traced">
      <canvas ref={canvas} hidden={count === undefined} />
      <output aria-label="Ray tracing" aria-live="off">
        {isPlaying.value
          ? 'Pause to ray trace'
          : count
            ? `${count} ${count === 1 ? 'sample' : 'samples'}`
            : 'Ray tracing…'}
      </output>
    </div>
  );
}
