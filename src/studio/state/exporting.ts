import { signal } from '@preact/signals';
import { proxy } from 'comlink';
import { zipSync } from 'fflate';
import { getErrorMessage, InputError } from '../../base/errors.ts';
import type { InputFile } from '../../base/files.ts';
import type { OutputOptions } from '../../catalog/outputs.ts';
import type { Job } from '../../catalog/preset.ts';
import { download } from '../../player/browser/download.ts';
import type { VideoEncodeFunction } from '../../render/output/capture.ts';
import { IMAGE_OUTPUT_EXTENSIONS, type ImageOptions, type RenderJob } from '../../render/output/render-job.ts';
import { BuildThread } from '../worker/build-thread.ts';
import type { BuildOutput, Outcome } from '../worker/protocol.ts';
import { startTraceThreads } from '../worker/trace-threads.ts';
import { time } from './clock.ts';
import { getPermissions } from './document.ts';
import { SITE_URL } from './server.ts';
import { getJobTitle, getJobWithViewState } from './sharing.ts';
import { showToast } from './toasts.ts';

export type ExportOptions = Pick<OutputOptions, 'fps' | 'tolerance' | 'compress'> &
  Pick<ImageOptions, 'size' | 'transparent'> & { readonly numbered?: boolean };

/** The running export. */
export const exportStatus = signal<{ readonly fraction?: number; cancel(): void } | undefined>(undefined);

/** Downloads one file directly, or several as a zip. */
function downloadAll(name: string, files: readonly InputFile[]): void {
  const createZip = (): InputFile => ({
    path: `${name}.zip`,
    bytes: zipSync(Object.fromEntries(files.map(({ path, bytes }) => [path, bytes])), { level: 0 }),
  });
  const { path, bytes } = files.length === 1 ? files[0] : createZip();
  download(path, bytes);
}

function unwrapOutcome<T>(outcome: Outcome<T> | undefined): T {
  if (outcome?.value !== undefined) return outcome.value;
  throw outcome?.error ? new InputError(outcome.error.problem, outcome.error) : new Error('The export was cancelled.');
}

async function renderImageFiles(
  thread: BuildThread,
  job: Job,
  output: BuildOutput,
  renderJob: RenderJob,
  options: ImageOptions,
  progress: (fraction: number) => void,
): Promise<InputFile[]> {
  const [{ renderOutputs }, { WebGlImageRenderer }, { RaytraceRenderer }] = await Promise.all([
    import('../../render/output/capture.ts'),
    import('../../render/three/image-renderer.ts'),
    import('../../render/raytrace/renderer.ts'),
  ]);
  const encodeVideo: VideoEncodeFunction = async (...args) =>
    (await import('../../render/output/video.ts')).encodeVideo(...args);
  const { frame: first, layout, animationBounds } = output;
  const getDelta = async (t: number): Promise<BuildOutput['frame']> =>
    unwrapOutcome(await thread.call((builder) => builder.seek(t))).frame;
  const files: InputFile[] = [];
  const source = { layout, animationBounds, firstDelta: first, getDelta };
  const renderer =
    job.view?.renderer === 'raytrace'
      ? new RaytraceRenderer(source, startTraceThreads())
      : new WebGlImageRenderer(source);
  for await (const { frame, bytes } of renderOutputs(
    renderer,
    [renderJob],
    { ...options, view: job.view },
    encodeVideo,
    progress,
  )) {
    files.push({
      path: `${getJobTitle(job)}${frame === undefined ? '' : `-${String(frame).padStart(4, '0')}`}${renderJob.extension}`,
      bytes,
    });
  }
  return files;
}

/**
 * Rebuilds the scene in a separate worker, which keeps the studio responsive and can be terminated to cancel, and
 * downloads the result.
 */
export async function exportAs(
  extension: string,
  { numbered: isSequence, ...exportOptions }: ExportOptions = {},
): Promise<boolean> {
  const job = getJobWithViewState();
  if (!job || exportStatus.value) return false;
  const thread = new BuildThread();
  const reportProgress = (fraction?: number): void => {
    if (!thread.isStopped) exportStatus.value = { fraction, cancel: () => thread.stop() };
  };
  const name = getJobTitle(job) + extension;
  const options = { ...exportOptions, time: time.value };
  reportProgress();
  try {
    const output = unwrapOutcome(
      (await thread.call((builder) => builder.build(job, getPermissions(), 0, proxy(reportProgress))))?.outcome,
    );
    if ((IMAGE_OUTPUT_EXTENSIONS as readonly string[]).includes(extension) && !output.outputs.includes(extension)) {
      downloadAll(
        name,
        await renderImageFiles(
          thread,
          job,
          output,
          { extension: extension as RenderJob['extension'], isSequence },
          options,
          reportProgress,
        ),
      );
    } else {
      const { files, notices } = unwrapOutcome(
        await thread.call((builder) => builder.writeOutput(name, extension, options, SITE_URL)),
      );
      downloadAll(name, files);
      for (const notice of notices) showToast(notice);
    }
    return true;
  } catch (error) {
    showToast(getErrorMessage(error));
    return false;
  } finally {
    thread.stop();
    exportStatus.value = undefined;
  }
}
