import { getErrorMessage, isInputError } from '../../base/errors.ts';
import type { InputFile } from '../../base/files.ts';
import { decodeText } from '../../base/text.ts';
import { buildJob, expandPresets } from '../../catalog/build.ts';
import { CATALOG } from '../../catalog/generators.ts';
import { BuildDependencies, type Host, withDependencyTracking, withEmbeddedFiles } from '../../catalog/host.ts';
import { findModuleLocation, toModuleError } from '../../catalog/modules.ts';
import { listDataExtensions, type OutputOptions, writeData } from '../../catalog/outputs.ts';
import { formatPreset, type Job } from '../../catalog/preset.ts';
import { resolveSource } from '../../catalog/sources.ts';
import type { WalkRequest } from '../../player/clip-stream.ts';
import { ClipStream } from '../../player/clip-stream.ts';
import { createPlayerPage, embedFiles } from '../../player/page-builder.ts';
import { computeAnimationBounds } from '../../render/animation-bounds.ts';
import { decodeInlineFile } from '../../scene/params/inputs.ts';
import { getParamInfos } from '../../scene/params/params.ts';
import { countVisibleTriangles } from '../../scene/runtime/snapshot.ts';
import { type Answer, EventManager, type Gesture } from '../../world/interaction/event-manager.ts';
import { compileWorld, type Edits, type WorldClip } from '../../world/world-clip.ts';
import { StudioHost } from './host.ts';
import type { BuildResult, FrameResult, Outcome, Permissions, SourceDescription } from './protocol.ts';

/** A larger text file is treated as data, and is not shown in the editor. */
const MAX_EDITABLE_BYTES = 1 << 19;

/** The minimum interval between progress messages. */
const PROGRESS_INTERVAL_MILLISECONDS = 60;

async function captureOutcome<T>(operation: () => T | Promise<T>): Promise<Outcome<T>> {
  try {
    return { value: await operation() };
  } catch (thrown) {
    const error = toModuleError(thrown, findModuleLocation(thrown));
    if (isInputError(error)) return { error: { problem: error.problem, hint: error.hint, at: error.at } };
    return { error: { problem: getErrorMessage(error), hint: 'This looks like a bug in Kineform. Please report it.' } };
  }
}

function throttleProgress(progress: NonNullable<Host['progress']>): NonNullable<Host['progress']> {
  let lastReportTime = 0;
  return (fraction, label) => {
    if (performance.now() - lastReportTime < PROGRESS_INTERVAL_MILLISECONDS) return;
    lastReportTime = performance.now();
    progress(fraction, label);
  };
}

function createHost(job: Job, permissions: Permissions, progress?: Host['progress']): StudioHost {
  const { files = {} } = job;
  return new StudioHost(
    permissions,
    (path) => (Object.hasOwn(files, path) ? decodeInlineFile(files[path]) : undefined),
    progress,
  );
}

interface BuildState {
  readonly job: Job;
  readonly host: StudioHost;
  readonly dependencies: BuildDependencies;
  readonly clip: WorldClip;
  readonly frameEncoder: ClipStream;
  readonly eventManager: EventManager;
}

/** The API of a build worker: it builds a job, and then seeks and exports that clip. */
export class Builder {
  private state!: BuildState;

  async getSummaries(): Promise<Record<string, string>> {
    return Object.fromEntries(
      await Promise.all(
        Object.entries(CATALOG).map(async ([name, { load }]) => [name, (await load()).default.summary]),
      ),
    );
  }

  /** Returns the job that a preset describes. */
  expandPreset(job: Job, permissions: Permissions): Promise<Outcome<Job>> {
    return captureOutcome(() => expandPresets(job, createHost(job, permissions)));
  }

  async build(
    job: Job,
    permissions: Permissions,
    time: number,
    progress: NonNullable<Host['progress']>,
    isDraftAllowed = false,
  ): Promise<BuildResult> {
    const host = createHost(job, permissions, throttleProgress(progress));
    const dependencies = new BuildDependencies();
    let description: SourceDescription | undefined;
    let isDraft = false;
    const buildHost = {
      ...withDependencyTracking(host, dependencies),
      isDraft(): boolean {
        isDraft = isDraftAllowed;
        return isDraftAllowed;
      },
    };
    const outcome = await captureOutcome(async () => {
      const { generator, name, params, fileParam } = await resolveSource(
        job.source,
        withEmbeddedFiles(host, job.files),
      );
      const infos = getParamInfos(generator.params);
      const readsModels = fileParam !== undefined || /"kind":"(shape|scene)"/.test(JSON.stringify(infos));
      description = {
        generator: name,
        summary: generator.summary,
        params: JSON.parse(JSON.stringify(infos)),
        sourceParam: Object.keys(params)[0],
        readsModels,
      };
      // Placements are applied to the clip instead of its scene, so that they can be undone.
      const clip = compileWorld(await buildJob({ ...job, placements: undefined }, buildHost), job);
      const animationBounds = computeAnimationBounds(clip);
      const frameEncoder = new ClipStream(clip);
      this.state = {
        job,
        host,
        dependencies,
        clip,
        frameEncoder,
        eventManager: new EventManager(clip, frameEncoder.layout.interactionFlags),
      };
      const frameResult = this.getFrameResult(clip.layout.interactive ? time : Math.min(time, clip.layout.duration));
      const triangles = countVisibleTriangles(clip.layout, clip.seek(frameResult.frame.time));
      return {
        ...frameResult,
        layout: frameEncoder.layout,
        animationBounds,
        variables: JSON.parse(JSON.stringify(clip.scene.variables)),
        outputs: listDataExtensions(clip),
        triangles,
      };
    });
    const isText = ([, bytes]: [string, Uint8Array]): boolean =>
      bytes.length <= MAX_EDITABLE_BYTES && !bytes.includes(0);
    const texts = [...host.moduleFiles, ...dependencies.files]
      .filter(isText)
      .map(([path, bytes]) => [path, decodeText(bytes)]);
    return { outcome, description, texts: Object.fromEntries(texts), notices: [...host.notices], isDraft };
  }

  seek(t: number, request?: WalkRequest): Promise<Outcome<FrameResult>> {
    return captureOutcome(() => this.getFrameResult(t, request));
  }

  handleGesture(t: number, gesture: Gesture): Promise<Outcome<Answer>> {
    return captureOutcome(() => this.state.eventManager.handle(t, gesture));
  }

  applyEdits(edits: Edits): void {
    this.state.clip.edit(edits);
  }

  /**
   * Creates the files of a 3D format, a generator's own format, a page or a preset. `siteUrl` is the studio's base URL.
   */
  writeOutput(
    name: string,
    extension: string,
    options: OutputOptions,
    siteUrl: string,
  ): Promise<Outcome<{ files: InputFile[]; notices: string[] }>> {
    const { job, host, dependencies, clip } = this.state;
    const files = new Map([...dependencies.files, ...host.moduleFiles]);
    const readChunk = async (chunk: string): Promise<string> => (await fetch(`${siteUrl}page/${chunk}`)).text();
    const createFiles = async (): Promise<InputFile[]> => {
      if (extension === '.html')
        return [
          {
            path: name,
            bytes: await createPlayerPage(job, host, { ...dependencies, files, modules: host.code }, readChunk),
          },
        ];
      if (extension.endsWith('.json'))
        return [
          { path: name, bytes: new TextEncoder().encode(formatPreset((await embedFiles(job, host, files)).job)) },
        ];
      return writeData(clip, name, extension, { ...options, notice: host.notice, progress: host.progress });
    };
    host.notices.clear();
    return captureOutcome(async () => ({ files: await createFiles(), notices: [...host.notices] }));
  }

  private getFrameResult(t: number, request?: WalkRequest): FrameResult {
    const { frameEncoder, clip } = this.state;
    const values = Object.entries(clip.scene.variables).flatMap(([name, { valueAt }]) =>
      valueAt ? [[name, valueAt(t)]] : [],
    );
    return {
      frame: frameEncoder.getFrame(t, request),
      report: clip.scene.reportAt(t),
      variableValues: Object.fromEntries(values),
    };
  }
}
