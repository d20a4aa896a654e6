import { effect } from '@preact/signals';
import { get, setMany } from 'idb-keyval';
import { getRunEndTime, type Job } from '../../catalog/preset.ts';
import { isPlaying, time } from './clock.ts';
import { currentDocument, type StudioDocument } from './document.ts';
import { openScene } from './opening.ts';
import { SERVER, SITE_URL } from './server.ts';
import { showToast } from './toasts.ts';

// The document is persisted in IndexedDB on every change, so that it survives a reload. Its files have a separate key,
// because they are large and rarely change.

const STORAGE_KEY = `draft 1 ${SERVER?.id ?? SITE_URL}`;

interface Draft {
  readonly document: StudioDocument;
  /** Undefined if it was playing. */
  readonly pausedAt?: number;
}

/** The writes that IndexedDB had not completed when the page was unloaded. */
interface PendingWrites {
  readonly draft?: Draft;
  readonly files?: Job['files'];
}

/** Restores the draft from before a reload. Returns whether there was one. */
export async function restoreDraft(): Promise<boolean> {
  const stored = await Promise.all([get<Draft>(STORAGE_KEY), get<Job['files']>(`${STORAGE_KEY} files`)]).catch(
    () => [],
  );
  const pendingWrites: PendingWrites = JSON.parse(sessionStorage.getItem(STORAGE_KEY) ?? '{}');
  const { draft = stored[0], files = stored[1] } = pendingWrites;
  sessionStorage.removeItem(STORAGE_KEY);
  if (!draft) return false;
  const { document, pausedAt } = draft;
  time.value = pausedAt ?? getRunEndTime(document.job);
  isPlaying.value = pausedAt === undefined;
  currentDocument.value = { ...document, job: { ...document.job, files } };
  const serverJob = SERVER?.job;
  const getFingerprint = (job: Job): string =>
    JSON.stringify([job.source, job.params ?? {}, job.seed, job.duration, job.files ?? {}]);
  if (serverJob && getFingerprint(serverJob) !== getFingerprint(currentDocument.value.job))
    showToast('Your unsaved changes were restored.', {
      label: 'Start afresh',
      run: () => openScene(serverJob, SERVER?.allowScripts),
    });
  return true;
}

export function persistDrafts(): void {
  let storedFiles: Job['files'] | null = null;
  let pendingWrites: PendingWrites = {};
  let pendingWriteCount: number = 0;
  // The browser aborts pending IndexedDB writes on unload, so copy them to the synchronous sessionStorage.
  addEventListener(
    'pagehide',
    () => pendingWriteCount > 0 && sessionStorage.setItem(STORAGE_KEY, JSON.stringify(pendingWrites)),
  );
  effect(() => {
    if (!currentDocument.value) return;
    const { files, ...job } = currentDocument.value.job;
    const draft: Draft = {
      document: { ...currentDocument.value, job },
      pausedAt: isPlaying.value ? undefined : time.value,
    };
    const entries: [string, unknown][] = [
      [STORAGE_KEY, draft],
      ...(files === storedFiles ? [] : [[`${STORAGE_KEY} files`, files] as [string, unknown]]),
    ];
    pendingWrites = {
      ...(pendingWriteCount++ > 0 && pendingWrites),
      draft,
      ...(files !== storedFiles && { files: files ?? {} }),
    };
    storedFiles = files;
    setMany(entries)
      .catch(() => showToast('This browser cannot store your work across a reload. Save a preset.'))
      .finally(() => pendingWriteCount--);
  });
}
