import type { BuildDependencies } from '../catalog/host.ts';
import type { OutputOptions } from '../catalog/outputs.ts';
import type { Job } from '../catalog/preset.ts';
import type { ImageOptions } from '../render/output/render-job.ts';
import type { NodeHost } from './host.ts';

/** Options of `save` and `build`. */
export interface SaveOptions extends OutputOptions, ImageOptions {
  /** Called when each output is complete, with its path, total size and file count. */
  saved?(path: string, byteCount: number, fileCount: number): void;
}

/** The job that produced a clip. Presets and pages need it, because they store the job instead of the result. */
export interface Provenance {
  readonly job: Job;
  readonly host: NodeHost;
  readonly dependencies: BuildDependencies;
}
