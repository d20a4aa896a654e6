import { dirname, join, relative, sep } from 'node:path';
import { formatValue, InputError } from '../base/errors.ts';
import { findLongestExtension, getBaseName, type InputFile } from '../base/files.ts';
import { suggestName } from '../base/suggest.ts';
import { rewritePaths } from '../catalog/build.ts';
import { listDataExtensions, storesAnimation, writeData } from '../catalog/outputs.ts';
import { formatPreset, PRESET_EXTENSION } from '../catalog/preset.ts';
import { IMAGE_OUTPUT_EXTENSIONS, isAnimatedFormat, listFrames, type RenderJob } from '../render/output/render-job.ts';
import { DEFAULT_FPS } from '../scene/animation/sampling.ts';
import type { Clip } from '../scene/runtime/clip.ts';
import { checkNotInputs, writeAtomically } from './disk.ts';
import type { Provenance, SaveOptions } from './options.ts';

const JOB_EXTENSIONS = ['.html', PRESET_EXTENSION];
const FRAME_NUMBER = /%(0\d+)?d/;

interface Output {
  readonly path: string;
  readonly extension: string;
  readonly category: 'data' | 'image' | 'job';
  readonly isSequence: boolean;
}

function classifyOutput(path: string, clip: Clip, provenance: Provenance | undefined): Output {
  const dataExtensions = listDataExtensions(clip);
  const validExtensions = [...dataExtensions, ...IMAGE_OUTPUT_EXTENSIONS, ...JOB_EXTENSIONS];
  const extension = findLongestExtension(path, validExtensions);
  const reject = (problem: string, hint: string | undefined): never => {
    throw new InputError(problem, { at: { file: path }, hint });
  };
  if (!extension) {
    const requestedExtension = /\.[^.]*$/.exec(getBaseName(path))?.[0];
    return reject(
      requestedExtension
        ? `unknown output format ${formatValue(requestedExtension)}`
        : 'the path has no extension to select the format',
      suggestName(requestedExtension ?? '', validExtensions),
    );
  }
  const category = dataExtensions.includes(extension) ? 'data' : JOB_EXTENSIONS.includes(extension) ? 'job' : 'image';
  const isSequence = FRAME_NUMBER.test(path);
  if (category === 'job' && !provenance)
    reject(
      `${extension} stores a source and its parameters, not a built scene`,
      'Use build({ source, params }, paths).',
    );
  if (
    isSequence &&
    (category === 'job' || storesAnimation(extension) || isAnimatedFormat(extension) || extension === '.sheet.png')
  ) {
    reject(`${extension} stores the whole animation in one file`, 'Remove the frame number from its name.');
  }
  return { path, extension, category, isSequence };
}

function formatFramePath(path: string, frame: number): string {
  return path.replace(FRAME_NUMBER, (_, width = '0') => String(frame).padStart(Number(width), '0'));
}

async function serializeJob({ path, extension }: Output, provenance: Provenance): Promise<Uint8Array> {
  if (extension === '.html') return (await import('./page.ts')).exportPage(provenance);
  const relativeJob = await rewritePaths(provenance.job, provenance.host, (originalPath) =>
    relative(dirname(path), originalPath).split(sep).join('/'),
  );
  return new TextEncoder().encode(formatPreset(relativeJob));
}

/** Writes a clip to each path, in the format of its extension. Every path is validated before anything is written. */
export async function saveClip(
  clip: Clip,
  paths: readonly string[],
  options: SaveOptions,
  provenance?: Provenance,
): Promise<void> {
  const outputs = paths.map((path) => classifyOutput(path, clip, provenance));
  const inputs = provenance?.host.inputs ?? [];
  if (options.frames && !outputs.some(({ isSequence, extension }) => isSequence || isAnimatedFormat(extension))) {
    throw new InputError('--frames applies to none of the outputs', {
      hint: 'It selects the frames of a video, or of numbered files such as frame-%04d.png.',
    });
  }
  await checkNotInputs(paths, inputs);
  const totals = new Map(outputs.map((output) => [output, { bytes: 0, files: 0 }]));
  const write = async (output: Output, files: readonly InputFile[], isLast: boolean): Promise<void> => {
    await checkNotInputs(
      files.map(({ path }) => path),
      inputs,
    );
    await writeAtomically(files);
    const total = totals.get(output) ?? { bytes: 0, files: 0 };
    total.bytes += files.reduce((sum, { bytes }) => sum + bytes.length, 0);
    total.files += files.length;
    if (isLast) options.saved?.(output.path, total.bytes, total.files);
  };

  for (const output of outputs) {
    if (output.category === 'job' && provenance)
      await write(output, [{ path: output.path, bytes: await serializeJob(output, provenance) }], true);
    if (output.category !== 'data') continue;
    const frames = output.isSequence ? listFrames(clip.layout, options) : [undefined];
    for (const [i, frame] of frames.entries()) {
      const path = frame === undefined ? output.path : formatFramePath(output.path, frame);
      if (frame !== undefined) options.progress?.(i / frames.length, 'writing');
      const files = await writeData(
        clip,
        path,
        output.extension,
        frame === undefined ? options : { time: frame / (options.fps ?? DEFAULT_FPS) },
      );
      await write(
        output,
        files.map((file) => ({ ...file, path: join(dirname(path), file.path) })),
        i === frames.length - 1,
      );
    }
  }

  const imageOutputs = outputs.filter(({ category }) => category === 'image');
  if (imageOutputs.length === 0) return;
  const jobs = imageOutputs.map(
    ({ extension, isSequence }): RenderJob => ({ extension: extension as RenderJob['extension'], isSequence }),
  );
  await (await import('./render.ts')).renderJobs(clip, jobs, options, ({ jobIndex, frame, bytes, isLast }) => {
    const output = imageOutputs[jobIndex];
    return write(
      output,
      [{ path: frame === undefined ? output.path : formatFramePath(output.path, frame), bytes }],
      isLast,
    );
  });
}
