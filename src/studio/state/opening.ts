import { signal } from '@preact/signals';
import { formatLocation, getErrorMessage } from '../../base/errors.ts';
import { hasExtension } from '../../base/files.ts';
import { checkLimit } from '../../base/limits.ts';
import { encodeFileContent, type FileContent, getOpeningTime, type Job } from '../../catalog/preset.ts';
import { isModule, isPreset, isSvgFile, listInputExtensions, listSvgGenerators } from '../../catalog/sources.ts';
import { BuildThread } from '../worker/build-thread.ts';
import type { Problem } from '../worker/protocol.ts';
import { isPlaying, time } from './clock.ts';
import { editJob, getPermissions, job, openJob } from './document.ts';
import { showToast } from './toasts.ts';

export const activeDialog = signal<'gallery' | 'evolve' | 'export' | 'shortcuts' | undefined>(undefined);

/** Returns a function that shows the dialog `name` or, for undefined, closes the open dialog. */
export function createDialogOpener(name: typeof activeDialog.value): () => void {
  return () => {
    activeDialog.value = name;
  };
}

function describeProblem({ at: location, problem }: Problem): string {
  return [location && formatLocation(location), problem].filter(Boolean).join(': ');
}

/** Opens a job at time 0, or at its saved resume time. Undo restores the previous document. */
export function openScene(newJob: Job, allowScripts = false): void {
  time.value = getOpeningTime(newJob);
  isPlaying.value = !matchMedia('(prefers-reduced-motion: reduce)').matches;
  activeDialog.value = undefined;
  openJob(newJob, allowScripts);
}

/**
 * Opens a job whose source is a preset. A preset that contains a program runs only after confirmation, which is
 * requested only if `canPrompt`.
 */
export async function openPreset(presetJob: Job, canPrompt: boolean, allowScripts = false): Promise<boolean> {
  const thread = new BuildThread();
  const outcome = await thread.call((builder) => builder.expandPreset(presetJob, getPermissions(allowScripts)));
  thread.stop();
  if (outcome?.value) openScene(outcome.value, allowScripts);
  else if (outcome && canPrompt && outcome.error.hint?.includes('--allow-scripts')) {
    showToast('This preset contains a program. Run it only if you trust its source.', {
      label: 'Run it',
      run: () => openPreset(presetJob, false, true),
    });
  } else if (outcome) showToast(describeProblem(outcome.error));
  return outcome?.value !== undefined;
}

export interface DroppedFile {
  readonly path: string;
  readonly file: File;
}

async function listEntryFiles(entry: FileSystemEntry): Promise<DroppedFile[]> {
  if (entry.isFile)
    return [
      {
        path: entry.fullPath.slice(1),
        file: await new Promise((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)),
      },
    ];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const files: DroppedFile[] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    if (batch.length === 0) return files;
    for (const child of batch)
      if (!/^(\.|node_modules$)/.test(child.name)) files.push(...(await listEntryFiles(child)));
  }
}

/** Lists the files of a drop, including those in its directories. */
export async function getDroppedFiles({ items, files }: DataTransfer): Promise<DroppedFile[]> {
  const entries = Array.from(items).flatMap((item) => item.webkitGetAsEntry() ?? []);
  return entries.length > 0 ? (await Promise.all(entries.map(listEntryFiles))).flat() : getPickedFiles(files);
}

export function getPickedFiles(files: FileList | null): DroppedFile[] {
  return Array.from(files ?? [], (file) => ({ path: file.name, file }));
}

/** Reads files and selects the main one: the shallowest path that matches the first predicate that any path matches. */
export async function readDroppedFiles(
  dropped: readonly DroppedFile[],
  predicates: readonly ((path: string) => boolean)[],
): Promise<{ main?: string; files: Record<string, FileContent> } | undefined> {
  try {
    checkLimit(
      'inputBytes',
      dropped.reduce((sum, { file }) => sum + file.size, 0),
      'the dropped files total #',
      { hint: 'Drop only the files that the scene needs.' },
    );
    const files = await Promise.all(
      dropped.map(async ({ path, file }) => [path, encodeFileContent(new Uint8Array(await file.arrayBuffer()))]),
    );
    const paths = dropped.map(({ path }) => path).sort((a, b) => a.split('/').length - b.split('/').length);
    return {
      main: predicates.map((predicate) => paths.find(predicate)).find(Boolean),
      files: Object.fromEntries(files),
    };
  } catch (error) {
    showToast(getErrorMessage(error));
    return undefined;
  }
}

export function isDataFile(path: string): boolean {
  return hasExtension(path, ...listInputExtensions());
}

/**
 * Opens the source among the dropped files. If there is none, adds them to the open scene, for example as a missing
 * texture.
 */
export async function openFiles(dropped: readonly DroppedFile[]): Promise<void> {
  const { main, files } =
    (await readDroppedFiles(dropped, [(path) => /\.kineform.*\.json$/i.test(path), isDataFile, isModule, isPreset])) ??
    {};
  if (!files || dropped.length === 0) return;
  if (main && isPreset(main)) await openPreset({ source: main, files }, true);
  else if (main) openScene({ source: main, files });
  else {
    const svgHint =
      Object.keys(files).some(isSvgFile) &&
      `Several generators open .svg files: ${listSvgGenerators().join(', ')}. Open one, and drop the drawing on its parameter.`;
    if (job.value) {
      editJob({ files: { ...job.value.files, ...files } });
      showToast(`Added ${Object.keys(files).join(', ')} to the scene’s files. ${svgHint || ''}`.trim());
    } else
      showToast(
        svgHint ||
          `These files cannot be opened. Drop one that ends in ${[...listInputExtensions(), '.ts'].join(', ')}.`,
      );
  }
}
