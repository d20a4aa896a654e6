import { getOpeningTime, type Job } from '../../catalog/preset.ts';
import { computeAnimationBounds } from '../../render/animation-bounds.ts';
import { advancePlayback, findMarkerTime, getCaption } from '../../scene/animation/playback.ts';
import { type Answer, EventManager } from '../../world/interaction/event-manager.ts';
import type { WorldClip } from '../../world/world-clip.ts';
import { ClipStream } from '../clip-stream.ts';
import { appendElement } from './dom.ts';
import { EditBar } from './edit-bar.ts';
import { setIcon } from './icons.ts';
import { Viewer } from './viewer.ts';

/** Plays a clip in the whole page, with controls to pause, scrub and step between markers. */
export function startPlayer(
  clip: WorldClip,
  job: Job,
  save: (edited: Job) => void,
  showError: (error: unknown) => void,
): void {
  const stream = new ClipStream(clip);
  const { layout } = stream;
  const viewer = new Viewer(appendElement(document.body, 'canvas', { ariaLabel: document.title }));
  viewer.setView(job.view ?? {});
  const caption = appendElement(document.body, 'div', { className: 'caption', ariaLive: 'polite' });
  const bar = appendElement(document.body, 'div', { className: 'bar', hidden: layout.duration === 0 });
  const state = {
    time: getOpeningTime(job),
    until: Infinity,
    playing: layout.duration > 0 && !matchMedia('(prefers-reduced-motion: reduce)').matches,
  };
  const setPlayback = (time: number, playing: boolean, until = Infinity): void => {
    Object.assign(state, { time, playing, until });
  };
  const playStep = (from: number): void => setPlayback(from, from < layout.duration, findMarkerTime(layout, from, 1));
  const togglePlayback = (): void =>
    setPlayback(state.time >= layout.duration && !layout.interactive ? 0 : state.time, !state.playing);
  const playButton = appendElement(bar, 'button', { onclick: togglePlayback });
  if (layout.markers.length > 0) {
    setIcon(
      appendElement(bar, 'button', { onclick: () => setPlayback(findMarkerTime(layout, state.time, -1), false) }),
      'back',
      'Previous step',
    );
    setIcon(
      appendElement(bar, 'button', { onclick: () => playStep(findMarkerTime(layout, state.time, -1)) }),
      'again',
      'Repeat this step',
    );
    setIcon(appendElement(bar, 'button', { onclick: () => playStep(state.time) }), 'forward', 'Next step');
  }
  const scrubber = appendElement(bar, 'input', {
    type: 'range',
    step: 'any',
    ariaLabel: 'Time',
    oninput: () => setPlayback(scrubber.valueAsNumber, false),
  });
  const clock = appendElement(bar, 'output');
  const walkButton = appendElement(document.body, 'button', { className: 'walk', onclick: () => viewer.walk.toggle() });
  addEventListener('keydown', ({ key, target, defaultPrevented, ctrlKey, metaKey }) => {
    if (key === 'w' && !defaultPrevented && !ctrlKey && !metaKey) viewer.walk.start();
    if (key === ' ' && !(target instanceof HTMLButtonElement)) togglePlayback();
    if (key === 'f') viewer.frameAll(true);
  });
  let displayedTime = NaN;
  let lastTick = performance.now();
  const redraw = (): void => {
    displayedTime = NaN;
  };
  const saveCurrentState = (): void => {
    const camera = viewer.getUserCamera() ?? job.view?.camera;
    save({ ...job, ...editBar.edits, resumeAt: state.time, view: { ...job.view, camera } });
  };
  const editBar = new EditBar(
    clip,
    { save: saveCurrentState, redraw },
    layout.interactive || layout.interactionFlags.modes.includes('move'),
  );
  const manager = new EventManager(clip, layout.interactionFlags);
  viewer.gestures.onGesture = (gesture): Answer => {
    if (gesture.type === 'pointer' && !state.playing) return {};
    const before = editBar.edits;
    const result = manager.handle(state.time, gesture);
    editBar.recordResult(before, result);
    if (result.needsTime) setPlayback(state.time, true);
    redraw();
    return result;
  };
  viewer.walk.onToggle = (isOn): void => {
    walkButton.ariaPressed = String(isOn);
    displayedTime = NaN;
    if (!isOn && !layout.interactive) state.time = layout.duration > 0 ? state.time % layout.duration : 0;
  };
  setIcon(walkButton, 'walk', 'Walk').ariaPressed = 'false';
  viewer.setClip(layout, computeAnimationBounds(clip), stream.getFrame(state.time), false);
  const tick = (now: number): void => {
    if (state.playing) {
      const { time, stops } = advancePlayback(
        { ...layout, interactive: layout.interactive || viewer.walk.isActive },
        state.time,
        Math.max(0, Math.min(0.25, (now - lastTick) / 1000)),
        true,
        state.until,
      );
      setPlayback(time, !stops, state.until);
    }
    lastTick = now;
    setIcon(playButton, state.playing ? 'pause' : 'play', state.playing ? 'Pause' : 'Play');
    if (state.time !== displayedTime || viewer.walk.isActive) {
      displayedTime = state.time;
      viewer.apply(stream.getFrame(displayedTime, viewer.getWalkRequest()));
      Object.assign(scrubber, {
        max: String(Math.max(layout.duration, displayedTime, layout.interactive ? Number(scrubber.max) : 0)),
        value: String(displayedTime),
      });
      clock.textContent = `${displayedTime.toFixed(1)} s`;
      if (caption.textContent !== getCaption(layout, displayedTime))
        caption.textContent = getCaption(layout, displayedTime);
    }
    requestAnimationFrame(tick);
  };
  addEventListener('error', ({ error }) => showError(error));
  addEventListener('unhandledrejection', ({ reason }) => showError(reason));
  requestAnimationFrame(tick);
}
