import { formatValue, InputError } from '../base/errors.ts';
import { resolveRelativePath } from '../base/files.ts';
import type { Vec3 } from '../math/vec3.ts';
import { lasting } from '../scene/animation/retime.ts';
import type { NodeProps, Scene, SceneNode } from '../scene/graph/node-types.ts';
import { group } from '../scene/graph/nodes.ts';
import { getNodesOnPath } from '../scene/graph/paths.ts';
import { decodeInlineFile } from '../scene/params/inputs.ts';
import { getParamInfos, type ParamInfo } from '../scene/params/params.ts';
import { attachPlacements } from '../world/placements.ts';
import { withWalk } from '../world/walking/recording.ts';
import { type Host, withEmbeddedFiles } from './host.ts';
import { PathMapper } from './path-mapper.ts';
import { getRunEndTime, type Job, parsePreset } from './preset.ts';
import { getSourceName, isModule, isPreset, resolveSource, type Source } from './sources.ts';

const MAX_SOURCE_DEPTH = 16;

function checkDepth(depth: number, source: Source): void {
  if (depth <= MAX_SOURCE_DEPTH) return;
  throw new InputError(`sources are nested more than ${MAX_SOURCE_DEPTH} deep`, {
    at: { file: getSourceName(source) },
    hint: 'Check that no preset references itself.',
  });
}

function omitUndefined<T extends object>(values: T): Partial<T> {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as Partial<T>;
}

/** The parameter schema of any source. */
export async function loadParamInfos(source: Source, host: Host, depth = 0): Promise<Record<string, ParamInfo>> {
  const job = await expandPresets({ source }, host, depth);
  return getParamInfos((await resolveSource(job.source, withEmbeddedFiles(host, job.files))).generator.params);
}

/** Rewrites the paths in a job. */
export function rewritePaths(job: Job, host: Host, rename: (path: string) => string): Promise<Job> {
  return new PathMapper(rename, (originalSource) =>
    loadParamInfos(originalSource, withEmbeddedFiles(host, job.files)),
  ).mapJob(job);
}

/**
 * Resolves a stored job's paths against its preset file. Modules that it names are rejected unless scripts are allowed.
 */
function resolveStoredJob(stored: Job, presetPath: string, host: Host, depth = 0): Promise<Job> {
  const location = { file: presetPath };
  const rename = (path: string): string => resolveRelativePath(presetPath, path, location);
  const files =
    stored.files && Object.fromEntries(Object.entries(stored.files).map(([path, content]) => [rename(path), content]));
  const mapper = new PathMapper(rename, (_, source) => {
    const isBundled =
      typeof source === 'string' && host.bundledModules?.has(source) && !Object.keys(files ?? {}).some(isModule);
    if (!isModule(source) || host.allowScripts || isBundled)
      return loadParamInfos(source, withEmbeddedFiles(host, files), depth + 1);
    throw new InputError(`${formatValue(getSourceName(source))} is a program, and a preset may not run one`, {
      at: location,
      hint: 'If you trust it, pass --allow-scripts.',
    });
  });
  return mapper.mapJob(stored);
}

/** Replaces a preset source with the job that it stores. The job's own settings override the preset's. */
export async function expandPresets(job: Job, host: Host, depth = 0): Promise<Job> {
  const { source } = job;
  if (!isPreset(source)) return job;
  checkDepth(depth, source);
  const path = getSourceName(source);
  const presetHost = withEmbeddedFiles(host, job.files);
  const stored = parsePreset({
    path,
    bytes: typeof source === 'string' ? await presetHost.files.read(path) : decodeInlineFile(source),
  });
  const preset = await resolveStoredJob(stored, path, presetHost, depth);
  const mergeField = <K extends 'params' | 'view' | 'files'>(key: K): Job[K] =>
    (preset[key] || job[key]) && { ...preset[key], ...omitUndefined(job[key] ?? {}) };
  return expandPresets(
    {
      ...preset,
      ...omitUndefined(job),
      source: preset.source,
      params: mergeField('params'),
      view: mergeField('view'),
      files: mergeField('files'),
    },
    host,
    depth + 1,
  );
}

/** Rotates a file's scene so that +Y is up, and scales it to metres. */
function applyImportTransform(source: Scene, { up, scale = 1 }: Job): Scene {
  if (up !== 'z' && scale === 1) return source;
  const rotation: Vec3 = [up === 'z' ? -90 : 0, 0, 0];
  const root = group({ rotation, scale }, source);
  const { nodeCount, depth } = root.extent;
  return {
    ...source,
    props: { name: source.props.name },
    children: [root],
    listeners: [],
    extent: { ...source.extent, nodeCount: nodeCount + 1, depth: depth + 1 },
  };
}

function applyPlacements(source: Scene, { placements }: Job, { notice }: Host): Scene {
  const findNode = (path: string): SceneNode | undefined => getNodesOnPath(source, path)[path.split('/').length - 1];
  for (const [path, { on }] of Object.entries(placements ?? {})) {
    if (!(findNode(path)?.props as NodeProps | undefined)?.role?.rests)
      notice?.(`The preset places ${formatValue(path)}, but the scene has no movable object at that path.`);
    else if (on && !findNode(on))
      notice?.(
        `The preset places ${formatValue(path)} on ${formatValue(on)}, which does not exist, so it is not moved.`,
      );
  }
  return placements ? attachPlacements(source, placements) : source;
}

/** A module's default parameter values, with their paths resolved against the module. */
function resolveModuleDefaults(
  modulePath: string,
  infos: Record<string, ParamInfo>,
  host: Host,
  depth: number,
): Promise<Readonly<Record<string, unknown>>> {
  const defaults = Object.entries(infos).flatMap(([name, info]) => (info.optional ? [] : [[name, info.default]]));
  return new PathMapper(
    (path) => resolveRelativePath(modulePath, path),
    (_, source) => loadParamInfos(source, host, depth + 1),
  ).mapValues(infos, Object.fromEntries(defaults));
}

/**
 * Builds any source: a generator or primitive name, a module, a preset or a data file. `seed` also applies to the
 * sources in its parameters, and `up` and `scale` to every data file among them.
 */
export async function buildJob(inputJob: Job, outerHost: Host, depth = 0): Promise<Scene> {
  checkDepth(depth, inputJob.source);
  const job = await expandPresets(inputJob, outerHost, depth);
  const host = withEmbeddedFiles(outerHost, job.files);
  const { generator, params: sourceParams, fileParam } = await resolveSource(job.source, host);
  const defaults = isModule(job.source)
    ? await resolveModuleDefaults(getSourceName(job.source), getParamInfos(generator.params), host, depth)
    : {};
  const values = Object.entries({ ...defaults, ...sourceParams, ...job.params });
  const [params, variables] = [true, false].map((isDeclared) =>
    Object.fromEntries(values.filter(([name]) => Object.hasOwn(generator.params, name) === isDeclared)),
  );
  const { seed, duration, up, scale } = job;
  const { notice, progress, signal, isDraft } = host;
  const built = await generator(params as never, {
    ...{ seed, duration, scale, variables, notice, progress, signal, isDraft },
    files: { read: host.files.read, importModule: host.allowScripts ? (path) => host.importModule(path) : undefined },
    loadScene: (reference) =>
      buildJob(
        isPreset(reference.source)
          ? reference
          : { seed, up, scale, ...omitUndefined(reference), source: reference.source },
        host,
        depth + 1,
      ),
  });
  const transformed = fileParam !== undefined && fileParam in params ? applyImportTransform(built, job) : built;
  const placed = applyPlacements(transformed, job, host);
  if (job.walk) return withWalk(placed, job.walk);
  const extendsToEvents = duration === undefined && placed.extent.interactive && getRunEndTime(job) > placed.duration;
  return extendsToEvents ? lasting(placed, getRunEndTime(job)) : placed;
}
