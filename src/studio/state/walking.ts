import { batch, signal } from '@preact/signals';
import type { WalkMode } from '../../player/browser/walk-mode.ts';
import { type Recording, recordStep } from '../../world/walking/recording.ts';
import { isPlaying, isTimeUnbounded, time, timeline } from './clock.ts';
import { currentDocument, editJob, view } from './document.ts';
import { requestFrame, viewer } from './engine.ts';
import { showToast } from './toasts.ts';

export const isWalking = signal(false);
/** The walk that is being recorded. */
export const recording = signal<Recording | undefined>(undefined);

/** The `opening` id of the document that it belongs to. */
let recordingOpening: number | undefined;

/** Stores the recording as the scene's camera. */
function saveRecording(): void {
  const walk = recording.peek();
  recording.value = undefined;
  if (!walk || walk.steps.length < 2 || recordingOpening !== currentDocument.peek()?.opening) return;
  editJob({ walk, view: { ...view.peek(), camera: undefined, turntable: undefined } });
  time.value = 0;
  showToast('The walk is now the scene’s camera. Export it as video or glTF.');
}

/** Connects a viewer's walk mode to the studio's clock and document. */
export function connectWalkMode(mode: WalkMode): void {
  mode.onToggle = (isOn): void => {
    batch(() => {
      isWalking.value = isOn;
      isTimeUnbounded.value = isOn;
      const { duration, interactive, loops } = timeline.peek();
      if (isOn) return;
      if (!interactive) time.value = loops && duration > 0 ? time.peek() % duration : Math.min(time.peek(), duration);
      saveRecording();
    });
    requestFrame();
  };
  mode.onStep = (state, t): void => {
    const walk = recording.peek();
    // Ignore a frame that was requested before the clock was reset.
    if (!walk || t > time.peek()) return;
    walk.indoors = state.indoors;
    recordStep(walk, t, state);
  };
}

export function toggleWalking(): void {
  viewer.value?.walk.toggle();
  if (isWalking.value) isPlaying.value = timeline.value.duration > 0;
}

/** A recording starts at time 0, from the walker's current position. */
export function toggleRecording(): void {
  recordingOpening = currentDocument.value?.opening;
  if (recording.value) viewer.value?.walk.stop();
  else
    batch(() => {
      recording.value = { steps: [] };
      time.value = 0;
      isPlaying.value = true;
    });
}
