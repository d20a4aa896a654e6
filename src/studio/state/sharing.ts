import { deflateSync, inflateSync, strFromU8, strToU8 } from 'fflate';
import { getStem } from '../../base/files.ts';
import { formatFlag } from '../../catalog/flags.ts';
import { type Job, PRESET_EXTENSION, PRESET_FORMAT } from '../../catalog/preset.ts';
import { getSourceName, isBuiltIn, isModule } from '../../catalog/sources.ts';
import type { View } from '../../catalog/view.ts';
import { toKebabCase } from '../../scene/params/generator.ts';
import { EXAMPLES, GALLERY_DIRECTORY } from '../examples.ts';
import { time } from './clock.ts';
import { job } from './document.ts';
import { viewer } from './engine.ts';
import { openPreset } from './opening.ts';
import { SITE_URL } from './server.ts';
import { showToast } from './toasts.ts';

const LINK_PREFIX = '#scene=';
const MAX_LINK_LENGTH = 32_000;

export function getJobTitle({ source }: Job): string {
  return getStem(getSourceName(source)).replace(/\.kineform.*$/, '');
}

/** Returns the job with the user's camera and, if it has recorded events, the current time as its resume time. */
export function getJobWithViewState(): Job | undefined {
  if (!job.value) return undefined;
  const camera = viewer.value?.getUserCamera();
  const resumeAt = job.value.events?.length ? time.value : undefined;
  return { ...job.value, resumeAt, ...(camera && { view: { ...job.value.view, camera } }) };
}

async function copyToClipboard(text: string, successMessage: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    showToast(successMessage);
  } catch {
    prompt('Copy this:', text);
  }
}

export function copyLink(): void {
  const sharedJob = getJobWithViewState();
  if (!sharedJob) return;
  const name = getSourceName(sharedJob.source);
  const containsCode =
    Object.keys(sharedJob.files ?? {}).some(isModule) ||
    (isModule(name) && !EXAMPLES.has(name)) ||
    /"name":"[^"]*\.m?[jt]s"/i.test(JSON.stringify(sharedJob));
  const payload = deflateSync(strToU8(JSON.stringify({ format: PRESET_FORMAT, ...sharedJob })))
    .toBase64()
    .replaceAll('+', '-')
    .replaceAll('/', '_');
  const isLocal =
    typeof sharedJob.source === 'string' && !isBuiltIn(name) && !EXAMPLES.has(name) && !sharedJob.files?.[name];
  if (containsCode) showToast('A link cannot contain code. Save a preset, or export a page.');
  else if (payload.length > MAX_LINK_LENGTH)
    showToast('The scene’s files are too large for a link. Save a preset, or export a page.');
  else
    copyToClipboard(
      SITE_URL + LINK_PREFIX + payload,
      isLocal ? `Link copied. It refers to ${name}, so it works only where that file exists.` : 'Link copied.',
    );
}

/** Opens the scene in the page's URL, if there is one. */
export async function openLink(): Promise<boolean> {
  if (!location.hash.startsWith(LINK_PREFIX)) return false;
  const payload = location.hash.slice(LINK_PREFIX.length, LINK_PREFIX.length + MAX_LINK_LENGTH);
  history.replaceState(null, '', location.pathname);
  try {
    const text = strFromU8(
      inflateSync(Uint8Array.fromBase64(decodeURIComponent(payload).replaceAll('-', '+').replaceAll('_', '/'))),
    );
    return await openPreset({ source: { name: 'link.json', text } }, false);
  } catch {
    showToast('The link is corrupt. It may have been truncated.');
    return false;
  }
}

/** Quotes any text as one word of a POSIX shell. */
function quoteShellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`;
}

function formatViewFlags({ camera, floor, ...rest }: View = {}): string[] {
  const angle = typeof camera === 'object' ? Object.values(camera).flat().filter(Number.isFinite).join() : camera;
  return Object.entries({ camera: angle, ...rest, 'no-floor': floor === false }).flatMap(([name, value]) =>
    value === true ? [`--${name}`] : value ? [`--${name}`, String(value)] : [],
  );
}

/** The CLI's reserved flag names. A parameter with one of these names is passed with `--set`. */
const COMMON_FLAGS =
  /^(output|time|fps|frames|tolerance|compress|size|transparent|seed|duration|up|scale|set|allow-scripts|camera|turntable|orthographic|shading|stereo|renderer|samples|background|floor|help)$/;

/**
 * Formats the command that builds a job. A job with files, edits or a walk needs its preset, since flags cannot express
 * those.
 */
function formatCommand(commandJob: Job, paramNames: readonly string[]): { command: string; needsPreset: boolean } {
  const {
    source,
    params = {},
    seed,
    duration,
    up,
    scale,
    files = {},
    events = [],
    placements = {},
    walk,
    view,
  } = commandJob;
  const isOutdoors = typeof view?.camera === 'object' && 'feet' in view.camera && !view.camera.indoors;
  const needsPreset =
    typeof source !== 'string' ||
    Object.keys({ ...files, ...placements }).length + events.length > 0 ||
    walk !== undefined ||
    isOutdoors;
  const flags = Object.entries(params).flatMap(([name, value]) =>
    paramNames.includes(name) && !COMMON_FLAGS.test(toKebabCase(name))
      ? [`--${toKebabCase(name)}`, formatFlag(value)]
      : ['--set', `${name}=${formatFlag(value)}`],
  );
  const commonFlags = Object.entries({ seed, duration, up, scale }).flatMap(([name, value]) =>
    value === undefined ? [] : [`--${name}`, String(value)],
  );
  const toPathArgument = (path: string): string =>
    path
      .replace(GALLERY_DIRECTORY, EXAMPLES.has(path) ? 'node_modules/kineform/examples/' : GALLERY_DIRECTORY)
      .replace(/^-/, './-');
  const args = needsPreset
    ? [toPathArgument(getJobTitle(commandJob) + PRESET_EXTENSION), ...(isModule(source) ? ['--allow-scripts'] : [])]
    : [toPathArgument(getSourceName(source)), ...flags, ...commonFlags, ...formatViewFlags(view)];
  return {
    command: ['npx', 'kineform', 'build', ...args, '-o', `${getJobTitle(commandJob)}.glb`]
      .map(quoteShellWord)
      .join(' '),
    needsPreset,
  };
}

export function copyCommand(paramNames: readonly string[]): void {
  const sharedJob = getJobWithViewState();
  if (!sharedJob) return;
  const { command, needsPreset } = formatCommand(sharedJob, paramNames);
  copyToClipboard(command, needsPreset ? 'Command copied. It reads the preset, so save that too.' : 'Command copied.');
}
