import { computed, signal } from '@preact/signals';
import type { Job } from '../../catalog/preset.ts';
import type { View } from '../../catalog/view.ts';
import type { SceneEvent } from '../../scene/animation/simulate.ts';
import { coalesceEvent } from '../../world/world-clip.ts';
import type { Permissions } from '../worker/protocol.ts';
import { SERVER, SITE_URL } from './server.ts';

/** The undoable state of the studio. Drafts store it, so its field names are persistent. */
export interface StudioDocument {
  readonly job: Job;
  /** Whether its data files may run programs. */
  readonly allowScripts: boolean;
  /** For each edited file on disk, its text before the edit. */
  readonly bases: Readonly<Record<string, string>>;
  /** A random id that changes when a source is opened, and is constant while it is edited. */
  readonly opening: number;
}

/** Changes with the same merge key within this time, or within one drag, form one undo step. */
const MERGE_MILLISECONDS = 900;
const MAX_UNDO_STEPS = 200;

export const currentDocument = signal<StudioDocument | undefined>(undefined);
export const job = computed(() => currentDocument.value?.job);
export const view = computed<View | undefined>(() => job.value?.view);
export const undoStack = signal<readonly StudioDocument[]>([]);
export const redoStack = signal<readonly StudioDocument[]>([]);

let lastChange = { mergeKey: '', time: 0 };
/** The time of the last pointerdown, or Infinity while the pointer is up. */
let pointerDownTime = Infinity;

export function trackPointerPresses(): void {
  const recordPointerState = ({ type }: Event): void => {
    pointerDownTime = type === 'pointerdown' ? performance.now() : Infinity;
  };
  for (const type of ['pointerdown', 'pointerup', 'pointercancel'])
    addEventListener(type, recordPointerState, { capture: true });
}

export function getPermissions(allowScripts = currentDocument.peek()?.allowScripts ?? false): Permissions {
  return { allowScripts, server: SERVER && SITE_URL };
}

/** Pushes an undo step. Consecutive changes with the same `mergeKey`, such as a drag or typing, are undone together. */
export function commitDocument(next: StudioDocument, mergeKey = ''): void {
  const isConsecutive = pointerDownTime <= lastChange.time || performance.now() - lastChange.time < MERGE_MILLISECONDS;
  const shouldMerge = mergeKey !== '' && mergeKey === lastChange.mergeKey && isConsecutive;
  lastChange = { mergeKey, time: performance.now() };
  if (currentDocument.value && !shouldMerge)
    undoStack.value = [...undoStack.value.slice(-MAX_UNDO_STEPS), currentDocument.value];
  redoStack.value = [];
  currentDocument.value = next;
}

export function openJob(newJob: Job, allowScripts = false): void {
  commitDocument({ job: newJob, allowScripts, bases: {}, opening: Math.random() });
}

export function editJob(change: Partial<Job>, mergeKey = ''): void {
  if (currentDocument.value)
    commitDocument({ ...currentDocument.value, job: { ...currentDocument.value.job, ...change } }, mergeKey);
}

/** Changes the job without an undo step, for changes that are not user edits of the scene. */
export function amendJob(change: Partial<Job>): void {
  if (currentDocument.value)
    currentDocument.value = { ...currentDocument.value, job: { ...currentDocument.value.job, ...change } };
}

/** Adds an event to every undo and redo snapshot, so that undo and redo preserve it. */
export function addToHistory(event: SceneEvent): void {
  const eventsCache = new Map<Job['events'], Job['events']>();
  for (const stack of [undoStack, redoStack]) {
    stack.value = stack.value.map((snapshot) => {
      if (snapshot.opening !== currentDocument.value?.opening) return snapshot;
      const events = eventsCache.getOrInsertComputed(snapshot.job.events, () =>
        coalesceEvent(snapshot.job.events ?? [], event),
      );
      return { ...snapshot, job: { ...snapshot.job, events } };
    });
  }
}

export function editView(change: View): void {
  amendJob({ view: { ...view.value, ...change } });
}

export function omitKeys<T>(
  record: Readonly<Record<string, T>> | undefined,
  ...keys: readonly string[]
): Record<string, T> {
  return Object.fromEntries(Object.entries(record ?? {}).filter(([key]) => !keys.includes(key)));
}

/** Sets a parameter or a variable. Undefined resets it to its default. */
export function setParam(name: string, value: unknown, mergeKey = name): void {
  const otherParams = omitKeys(job.value?.params, name);
  editJob({ params: value === undefined ? otherParams : { ...otherParams, [name]: value } }, mergeKey);
}

function moveInHistory(sourceStack: typeof undoStack, targetStack: typeof undoStack): void {
  const target = sourceStack.value.at(-1);
  if (!target || !currentDocument.value) return;
  lastChange = { mergeKey: '', time: 0 };
  targetStack.value = [...targetStack.value, currentDocument.value];
  sourceStack.value = sourceStack.value.slice(0, -1);
  currentDocument.value =
    target.opening === currentDocument.value.opening ? { ...target, job: { ...target.job, view: view.value } } : target;
}

export function undo(): void {
  moveInHistory(undoStack, redoStack);
}

export function redo(): void {
  moveInHistory(redoStack, undoStack);
}
