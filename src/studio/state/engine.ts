import { batch, effect, signal, untracked } from '@preact/signals';
import { proxy } from 'comlink';
import type { Viewer } from '../../player/browser/viewer.ts';
import type { JsonRecord } from '../../scene/graph/json.ts';
import type { Answer, Gesture } from '../../world/interaction/event-manager.ts';
import type { Edits } from '../../world/world-clip.ts';
import { coalesceEvent } from '../../world/world-clip.ts';
import { BuildThread } from '../worker/build-thread.ts';
import type { BuildOutput, BuildResult, FrameResult, Problem, SourceDescription } from '../worker/protocol.ts';
import { isPlaying, isTimeUnbounded, time, timeline } from './clock.ts';
import {
  addToHistory,
  amendJob,
  commitDocument,
  currentDocument,
  getPermissions,
  type StudioDocument,
} from './document.ts';

// Two workers are double-buffered. The front one holds the displayed clip while the back one builds the next, so a
// slow, failing or non-terminating build leaves the last valid scene playing.

/** A build that a newer edit has superseded is aborted after this time. */
const STALE_BUILD_TIMEOUT_MILLISECONDS = 1200;

export const viewer = signal<Viewer | undefined>(undefined);
export const description = signal<SourceDescription | undefined>(undefined);
export const buildOutput = signal<Omit<BuildOutput, keyof FrameResult> | undefined>(undefined);
export const report = signal<JsonRecord>({});
export const variableValues = signal<Readonly<Record<string, number>>>({});
export const problem = signal<Problem | undefined>(undefined);
export const notices = signal<readonly string[]>([]);
export const loadedTexts = signal<Readonly<Record<string, string>>>({});
/** The current task of the workers. `fraction` is undefined if the progress is unknown. */
export const workerStatus = signal<{ readonly label: string; readonly fraction?: number } | undefined>(undefined);
/** The number of builds displayed so far, and the time of the displayed frame. */
export const displayedFrame = signal({ builds: 0, time: NaN });

let frontThread = new BuildThread();
let backThread = new BuildThread();
let hasClip = false;
let isBuilding = false;
let isOutdated = false;
let isSeeking = false;
let isFrameDue = false;
/** Whether a handle or a slider is being dragged, in which case a draft build is enough. */
let isDragging = false;
let wasLastBuildDraft = false;
let displayedOpening: number | undefined;
/** The events and placements that the workers have received. They are applied to the clip without a rebuild. */
let sentEdits: Edits = {};

function presentBuild(
  { outcome, description: newDescription, texts: newTexts, notices: newNotices }: BuildResult,
  document: StudioDocument,
): void {
  const isNew = document.opening !== displayedOpening;
  description.value = newDescription ?? (isNew ? undefined : description.value);
  loadedTexts.value = outcome.error && !isNew ? { ...loadedTexts.value, ...newTexts } : newTexts;
  problem.value = outcome.error;
  notices.value = newNotices;
  if (!outcome.value) return;
  const { frame, report: newReport, variableValues: values, ...output } = outcome.value;
  if (frontThread.busySince < performance.now() - STALE_BUILD_TIMEOUT_MILLISECONDS)
    frontThread = restartThread(frontThread);
  [frontThread, backThread] = [backThread, frontThread];
  hasClip = true;
  displayedOpening = document.opening;
  viewer.value?.setClip(output.layout, output.animationBounds, frame, !isNew);
  buildOutput.value = output;
  report.value = newReport;
  variableValues.value = values;
  timeline.value = output.layout;
  if (!output.layout.interactive && !isTimeUnbounded.value) time.value = Math.min(time.value, output.layout.duration);
  displayedFrame.value = { builds: displayedFrame.value.builds + 1, time: frame.time };
}

function restartThread(thread: BuildThread): BuildThread {
  thread.stop();
  return new BuildThread();
}

/** Builds the current document, immediately or after the running build ends. */
export async function rebuild(): Promise<void> {
  isOutdated = true;
  if (isBuilding) return;
  isBuilding = true;
  const watchdog = setInterval(() => {
    if (isOutdated && backThread.busySince < performance.now() - STALE_BUILD_TIMEOUT_MILLISECONDS)
      backThread = restartThread(backThread);
  }, 100);
  while (isOutdated && currentDocument.peek()) {
    const document = currentDocument.peek() as StudioDocument;
    isOutdated = false;
    workerStatus.value = { label: 'Building' };
    const progress = proxy((fraction: number, label = 'Building') => {
      if (isBuilding) workerStatus.value = { label, fraction };
    });
    const isDraftAllowed = isDragging;
    const result = await backThread.call((builder) =>
      builder.build(document.job, getPermissions(), time.peek(), progress, isDraftAllowed),
    );
    if (result && document.opening === currentDocument.peek()?.opening) batch(() => presentBuild(result, document));
    wasLastBuildDraft = result?.isDraft ?? false;
    if (wasLastBuildDraft && !isDragging) isOutdated = true;
  }
  clearInterval(watchdog);
  isBuilding = false;
  workerStatus.value = undefined;
  await seekToCurrentTime();
}

/** Seeks until the displayed frame has the clock's time. Times that pass during a slow seek are skipped. */
async function seekToCurrentTime(): Promise<void> {
  if (isSeeking) return;
  isSeeking = true;
  while (hasClip && (isFrameDue || displayedFrame.peek().time !== time.peek())) {
    const thread = frontThread;
    const t = time.peek();
    const request = viewer.peek()?.getWalkRequest();
    isFrameDue = false;
    const statusTimer = setTimeout(() => {
      workerStatus.value ??= { label: 'Seeking' };
    }, STALE_BUILD_TIMEOUT_MILLISECONDS / 2);
    const outcome = await thread.call((builder) => builder.seek(t, request));
    clearTimeout(statusTimer);
    if (!isBuilding) workerStatus.value = undefined;
    if (!outcome || thread !== frontThread) continue;
    displayedFrame.value = { ...displayedFrame.peek(), time: t };
    if (outcome.error) {
      problem.value = outcome.error;
      isPlaying.value = false;
    }
    if (!outcome.value) continue;
    viewer.peek()?.apply(outcome.value.frame);
    variableValues.value = outcome.value.variableValues;
    if (JSON.stringify(outcome.value.report) !== JSON.stringify(report.peek())) report.value = outcome.value.report;
  }
  isSeeking = false;
}

/** Requests a frame even if the time is unchanged, as walk mode needs. */
export function requestFrame(): void {
  isFrameDue = true;
  seekToCurrentTime();
}

/** Aborts the running build or, if there is none, the running seek. */
export function cancelWork(): void {
  isOutdated = false;
  if (isBuilding) backThread = restartThread(backThread);
  else {
    hasClip = false;
    frontThread = restartThread(frontThread);
    isPlaying.value = false;
  }
  problem.value = { problem: 'the operation was cancelled', hint: 'Make any change to rebuild.' };
}

/** Sends a gesture to the clip, and stores the resulting event or placements in the document. */
export async function sendGesture(gesture: Gesture): Promise<Answer> {
  if (!hasClip || (gesture.type === 'pointer' && !isPlaying.peek())) return {};
  const thread = frontThread;
  const outcome = await thread.call((builder) => builder.handleGesture(time.peek(), gesture));
  const document = currentDocument.peek();
  if (outcome?.error) problem.value = outcome.error;
  if (!outcome?.value || !document || document.opening !== displayedOpening) return {};
  const { event, placements = document.job.placements, beginsStep, needsTime } = outcome.value as Answer;
  if (!event && placements === document.job.placements) return outcome.value;
  const edits = { events: event ? coalesceEvent(document.job.events ?? [], event) : document.job.events, placements };
  if (thread === frontThread) sentEdits = edits;
  isOutdated ||= isBuilding;
  batch(() => {
    if (beginsStep) commitDocument(document);
    if (event && event.type !== 'turn') addToHistory(event);
    amendJob(edits);
    if (needsTime) isPlaying.value = true;
  });
  requestFrame();
  return outcome.value;
}

/** Sends events and placements to the clip after an undo, a redo or another document change. */
function sendEdits({ events = [], placements = {} }: Edits): void {
  if (hasClip) frontThread.call((builder) => builder.applyEdits({ events, placements } as never));
  isOutdated ||= isBuilding;
  requestFrame();
}

export function fetchGeneratorSummaries(): Promise<Record<string, string> | undefined> {
  return frontThread.call((builder) => builder.getSummaries());
}

/** Allows draft builds while a handle or a slider is dragged, and starts a full build on release. */
function trackControlDrags(): void {
  const handlePointerDown = ({ target }: Event): void => {
    isDragging = target instanceof Element && target.matches('.handle, input[type=range]');
  };
  const handlePointerUp = (): void => {
    const wasDragging = isDragging;
    isDragging = false;
    // A running build schedules the full build itself when it ends.
    if (wasDragging && !isBuilding && wasLastBuildDraft) rebuild();
  };
  addEventListener('pointerdown', handlePointerDown, { capture: true });
  for (const type of ['pointerup', 'pointercancel']) addEventListener(type, handlePointerUp, { capture: true });
}

/** Rebuilds whenever an input of the build changes, and seeks whenever the time changes. */
export function startEngine(): void {
  let lastInputs: unknown[] = [];
  trackControlDrags();
  effect(() => {
    if (!currentDocument.value || !viewer.value) return;
    const { job, allowScripts, opening } = currentDocument.value;
    const inputs = [
      opening,
      allowScripts,
      job.source,
      job.params,
      job.seed,
      job.duration,
      job.up,
      job.scale,
      job.files,
      job.walk,
    ];
    const hasInputChanged = inputs.some((input, i) => input !== lastInputs[i]);
    const isEdited = job.events !== sentEdits.events || job.placements !== sentEdits.placements;
    lastInputs = inputs;
    sentEdits = job;
    if (hasInputChanged) untracked(rebuild);
    else if (isEdited) untracked(() => sendEdits(job));
  });
  effect(() => {
    if (Number.isFinite(time.value)) untracked(seekToCurrentTime);
  });
}
