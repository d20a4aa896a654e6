import type { Pixels } from '../formats/image.ts';
import type { AnimationBounds } from '../render/animation-bounds.ts';
import type { FrameDelta, RenderLayout } from '../render/frame-delta.ts';
import type { VideoJob } from '../render/output/capture.ts';
import type { ImageOptions, RenderedFile, RenderJob } from '../render/output/render-job.ts';

/** What Node sends to the headless page: jobs to render, or a video to encode from images that Node renders. */
export type HeadlessJob =
  | {
      readonly layout: RenderLayout;
      readonly animationBounds: AnimationBounds;
      readonly jobs: readonly RenderJob[];
      readonly options: ImageOptions;
    }
  | { readonly video: VideoJob };

/** The functions that Node exposes in that page. Each kind of job uses only one of the first two. */
export interface HeadlessBridge {
  kineformGetDelta(t: number): FrameDelta | Promise<FrameDelta>;
  kineformRenderPixels(t: number): Promise<Pixels>;
  kineformSaveFile(file: RenderedFile): Promise<void>;
  kineformProgress(fraction: number): void;
}
