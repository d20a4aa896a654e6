import { buildJob, expandPresets } from '../catalog/build.ts';
import { BuildDependencies, withDependencyTracking } from '../catalog/host.ts';
import type { Job } from '../catalog/preset.ts';
import type { Child, Scene } from '../scene/graph/node-types.ts';
import { toClip } from '../scene/runtime/clip.ts';
import { compileWorld, type WorldClip } from '../world/world-clip.ts';
import { type HostOptions, NodeHost } from './host.ts';
import type { Provenance, SaveOptions } from './options.ts';
import { saveClip } from './save.ts';

/** Options of `load`. */
export interface LoadOptions extends Omit<Job, 'source' | 'view' | 'events' | 'walk' | 'files'>, HostOptions {}

/** Builds the scene of any source: a generator or primitive name, a data file, a module or a preset. */
export function load(
  source: Job['source'],
  { params, seed, duration, up, scale, ...options }: LoadOptions = {},
): Promise<Scene> {
  return buildJob({ source, params, seed, duration, up, scale }, new NodeHost(options));
}

/** Writes a scene, a clip or a mesh to each path, in the format of its extension. */
export function save(
  content: WorldClip | Child,
  paths: string | readonly string[],
  options: SaveOptions = {},
): Promise<void> {
  return saveClip(toClip(content), [paths].flat(), options);
}

/** Builds and compiles a job. A `time` past the end of the scene rebuilds it with that duration. */
export async function compileJob(inputJob: Job, host: NodeHost, time = 0): Promise<Provenance & { clip: WorldClip }> {
  const dependencies = new BuildDependencies();
  const job = await expandPresets(inputJob, host);
  let scene = await buildJob(job, withDependencyTracking(host, dependencies));
  if (time > scene.duration && scene.duration > 0 && job.duration === undefined)
    scene = await buildJob({ ...job, duration: time }, withDependencyTracking(host, dependencies));
  return { job, host, dependencies, clip: compileWorld(scene, { events: job.events }) };
}

/** Builds a source and writes it to each path, as `kineform build` does. It can also write presets and pages. */
export async function build(
  job: Job,
  paths: string | readonly string[],
  options: SaveOptions & HostOptions = {},
  host = new NodeHost(options),
): Promise<void> {
  const { clip, ...provenance } = await compileJob(job, host, options.time);
  await saveClip(clip, [paths].flat(), { ...options, view: { ...provenance.job.view, ...options.view } }, provenance);
}
