import { computed } from '@preact/signals';
import { getBaseName } from '../../base/files.ts';
import type { SaveRequest } from '../../catalog/server-protocol.ts';
import type { InlineFile, ParamInfo } from '../../scene/params/params.ts';
import { EXAMPLES } from '../examples.ts';
import { commitDocument, currentDocument, editJob, job, omitKeys, setParam } from './document.ts';
import { description, loadedTexts, rebuild } from './engine.ts';
import { SERVER, SITE_URL } from './server.ts';
import { showToast } from './toasts.ts';

/** A text file that the code editor can show. */
export interface TextFile {
  readonly path: string;
  readonly text: string;
  /** Whether it differs from the file on disk. */
  readonly isUnsaved: boolean;
  write(text: string): void;
}

function writeFile(path: string, text: string): void {
  if (!currentDocument.value) return;
  const { job: previousJob, bases } = currentDocument.value;
  const isOnDisk = SERVER !== undefined && !EXAMPLES.has(path) && (path in bases || !previousJob.files?.[path]);
  const baseText = bases[path] ?? (isOnDisk ? loadedTexts.value[path] : undefined);
  const isUnchanged = text === (baseText ?? EXAMPLES.get(path));
  const files = isUnchanged ? omitKeys(previousJob.files, path) : { ...previousJob.files, [path]: { text } };
  commitDocument(
    {
      ...currentDocument.value,
      job: { ...previousJob, files },
      bases: isUnchanged || baseText === undefined ? omitKeys(bases, path) : { ...bases, [path]: baseText },
    },
    path,
  );
}

function getInlineTextFiles(value: unknown, write: (file: InlineFile) => void): TextFile[] {
  const { name, text } = (value ?? {}) as { name?: string; text?: string };
  return name !== undefined && text !== undefined
    ? [{ path: name, text, isUnsaved: false, write: (newText) => write({ name, text: newText }) }]
    : [];
}

function getDefaultFile({ defaultFiles }: ParamInfo): InlineFile | undefined {
  return defaultFiles?.files[
    String(job.value?.params?.[defaultFiles.by] ?? description.value?.params[defaultFiles.by].default)
  ];
}

/** The scene's text files: its source, the inline files of its parameters, and the files that the build read. */
export const textFiles = computed<TextFile[]>(() => {
  if (!currentDocument.value) return [];
  const {
    job: { source, params, files },
    bases,
  } = currentDocument.value;
  const fileParams = Object.entries(description.value?.params ?? {}).filter(
    ([name, { kind }]) => kind === 'file' && name !== description.value?.sourceParam,
  );
  return [
    ...getInlineTextFiles(source, (file) => editJob({ source: file }, file.name)),
    ...fileParams.flatMap(([name, info]) =>
      getInlineTextFiles(params?.[name] ?? (info.optional ? getDefaultFile(info) : info.default), (file) =>
        setParam(name, file),
      ),
    ),
    ...Object.entries(loadedTexts.value).flatMap(([path, loadedText]) => {
      const embeddedFile = files?.[path];
      if (typeof source !== 'string' && source.name === path) return [];
      return [
        {
          path,
          text: embeddedFile && 'text' in embeddedFile ? embeddedFile.text : (EXAMPLES.get(path) ?? loadedText),
          isUnsaved: path in bases,
          write: (text: string) => writeFile(path, text),
        },
      ];
    }),
  ];
});

export const unsavedPaths = computed(() => Object.keys(currentDocument.value?.bases ?? {}));

/** Discards the edits of `paths`, so that they are read from disk again. */
function discardEdits(paths: readonly string[]): void {
  if (currentDocument.value)
    commitDocument({
      ...currentDocument.value,
      job: { ...currentDocument.value.job, files: omitKeys(currentDocument.value.job.files, ...paths) },
      bases: omitKeys(currentDocument.value.bases, ...paths),
    });
}

async function saveFile(path: string, overwrite: boolean): Promise<void> {
  const content = job.value?.files?.[path];
  if (!content || !('text' in content)) return;
  const request: SaveRequest = {
    path,
    text: content.text,
    basis: overwrite ? undefined : currentDocument.value?.bases[path],
  };
  const response = await fetch(`${SITE_URL}api/save`, { method: 'POST', body: JSON.stringify(request) }).catch(
    () => undefined,
  );
  if (response?.status === 200)
    showToast(`${getBaseName(path)} has changed on disk since you started editing it.`, {
      label: 'Overwrite',
      run: () => saveFile(path, true),
    });
  else if (!response?.ok)
    showToast(`${getBaseName(path)} was not saved: ${(await response?.text()) ?? 'the server is not responding'}.`);
  if (response?.status !== 204 || !currentDocument.value) return;
  loadedTexts.value = { ...loadedTexts.value, [path]: content.text };
  // Text typed during the write is still unsaved.
  if (job.value?.files?.[path] === content) discardEdits([path]);
  else
    currentDocument.value = {
      ...currentDocument.value,
      bases: { ...currentDocument.value.bases, [path]: content.text },
    };
  showToast(`Saved ${getBaseName(path)}.`);
}

export async function saveEdits(): Promise<void> {
  for (const path of unsavedPaths.value) await saveFile(path, false);
}

/** Rebuilds when another program changes a file. Unsaved edits are discarded only after confirmation. */
export function watchDiskChanges(): void {
  if (!SERVER) return;
  new EventSource(`${SITE_URL}api/changes`).addEventListener('message', ({ data }) => {
    const path: string = JSON.parse(data);
    if (unsavedPaths.value.includes(path))
      showToast(`${getBaseName(path)} has changed on disk. Your unsaved edits are kept.`, {
        label: 'Load it',
        run: () => discardEdits([path]),
      });
    else rebuild();
  });
}
