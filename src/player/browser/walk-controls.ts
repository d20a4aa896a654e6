import { FIRST_PERSON_PROJECTION } from '../../math/camera.ts';
import { clamp } from '../../math/scalar.ts';
import type { Stride } from '../../world/walking/character-controller.ts';
import type { WalkState } from '../../world/walking/walk.ts';
import { appendElement } from './dom.ts';

/** By physical key code: the forward, right and yaw axes. */
const KEYS: Readonly<Record<string, readonly [number, number, number]>> = {
  KeyW: [1, 0, 0],
  KeyS: [-1, 0, 0],
  KeyA: [0, -1, 0],
  KeyD: [0, 1, 0],
  ArrowUp: [1, 0, 0],
  ArrowDown: [-1, 0, 0],
  ArrowLeft: [0, 0, 1],
  ArrowRight: [0, 0, -1],
};
const YAW_DEGREES_PER_SECOND = 110;
/** The ratio of view rotation to pointer movement. */
const ROTATION_GAIN = 1.6;
/** Pixels from the joystick's centre to full speed. More than twice that runs. */
const STICK_RADIUS = 36;
/** A longer frame interval, as in a hidden tab, is clamped to this many seconds. */
const MAX_FRAME_SECONDS = 0.5;

export function isTextInput(target: EventTarget | null): boolean {
  return (
    target instanceof HTMLElement &&
    (target.isContentEditable || target.matches('textarea, select, dialog *, input:not([type=range], [type=checkbox])'))
  );
}

function formatClock(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, '0')}`;
}

/**
 * Converts keys, drags and an on-screen joystick to walker input, and shows the hints and the race timer over a canvas.
 */
export class WalkControls {
  private readonly controller = new AbortController();
  private readonly panel: HTMLElement;
  private readonly hints: HTMLElement;
  private readonly race: HTMLElement;
  private readonly pressedKeys = new Set<string>();
  private stick = { forward: 0, right: 0, runs: false };
  private isShifted = false;
  /** Accumulated since the last stride: elapsed seconds, seconds at full speed per axis, and degrees. */
  private accumulated = { seconds: 0, forward: 0, right: 0, turn: 0, tilt: 0 };
  private lastAccumulateTime = performance.now();

  constructor(canvas: HTMLCanvasElement, actions: { leave(): void; restart(): void }) {
    this.panel = appendElement(canvas.parentElement as HTMLElement, 'div', { className: 'walking' });
    const corner = appendElement(this.panel, 'div', { className: 'corner' });
    this.race = appendElement(corner, 'div', { className: 'race', role: 'timer', hidden: true });
    appendElement(corner, 'button', { type: 'button', textContent: 'Back to the start', onclick: actions.restart });
    this.hints = appendElement(this.panel, 'p', { className: 'hints' });
    const hints = matchMedia('(pointer: coarse)').matches
      ? [
          ['Stick', 'walk'],
          ['Drag', 'look'],
        ]
      : [
          ['W A S D', 'walk'],
          ['Drag', 'look'],
          ['Shift', 'run'],
          ['Esc', 'leave'],
        ];
    for (const [key, action] of hints) {
      const hint = appendElement(this.hints, 'span');
      appendElement(hint, 'kbd', { textContent: key });
      hint.append(` ${action}`);
    }
    this.listenToKeys(actions.leave);
    this.listenToStick(appendElement(this.panel, 'div', { className: 'stick', title: 'Drag to walk' }));
    this.onDrag(canvas, (event, last) => {
      const degreesPerPixel = (ROTATION_GAIN * FIRST_PERSON_PROJECTION.fov) / canvas.clientHeight;
      this.accumulated.turn -= degreesPerPixel * (event.clientX - last.clientX);
      this.accumulated.tilt -= degreesPerPixel * (event.clientY - last.clientY);
    });
  }

  /** The input accumulated since the last call. A key press between two slow frames counts for its real duration. */
  takeStride(): Stride {
    this.accumulate();
    const { seconds, forward, right, turn, tilt } = this.accumulated;
    this.accumulated = { seconds: 0, forward: 0, right: 0, turn: 0, tilt: 0 };
    if (forward || right) this.hints.classList.add('dismissed');
    const runs = this.isShifted || this.stick.runs;
    return { seconds, forward: forward / (seconds || 1), right: right / (seconds || 1), turn, tilt, runs };
  }

  showState({ race }: WalkState): void {
    const time = formatClock(race?.seconds ?? 0);
    const text = race?.isWon ? `You reached the finish in ${time}` : `Find the finish · ${time}`;
    this.race.hidden = !race;
    this.race.classList.toggle('won', race?.isWon ?? false);
    if (this.race.textContent !== text) this.race.textContent = text;
  }

  dispose(): void {
    this.controller.abort();
    this.panel.remove();
  }

  /** Integrates the input up to now. Call it before the input state changes. */
  private accumulate(): void {
    const { accumulated, stick } = this;
    const now = performance.now();
    const seconds = Math.min(MAX_FRAME_SECONDS, (now - this.lastAccumulateTime) / 1000);
    const getAxis = (k: number): number => [...this.pressedKeys].reduce((sum, code) => sum + KEYS[code][k], 0);
    this.lastAccumulateTime = now;
    accumulated.seconds += seconds;
    accumulated.forward += seconds * clamp(getAxis(0) + stick.forward, -1, 1);
    accumulated.right += seconds * clamp(getAxis(1) + stick.right, -1, 1);
    accumulated.turn += seconds * getAxis(2) * YAW_DEGREES_PER_SECOND;
  }

  private listenToKeys(leave: () => void): void {
    const options = { signal: this.controller.signal, capture: true };
    const onKey = (event: KeyboardEvent): void => {
      this.accumulate();
      this.isShifted = event.shiftKey;
      this.pressedKeys.delete(event.code);
      if (event.type === 'keyup' || event.ctrlKey || event.metaKey || event.altKey || isTextInput(event.target)) return;
      if (event.key === 'Escape') leave();
      if (!Object.hasOwn(KEYS, event.code)) return;
      this.pressedKeys.add(event.code);
      event.preventDefault();
    };
    addEventListener('keydown', onKey, options);
    addEventListener('keyup', onKey, options);
    addEventListener('blur', () => this.pressedKeys.clear(), { signal: this.controller.signal });
  }

  private listenToStick(pad: HTMLElement): void {
    const knob = appendElement(pad, 'i');
    const setStick = (x: number, y: number): void => {
      const deflection = Math.max(1, Math.hypot(x, y));
      this.accumulate();
      this.stick = { forward: -y / deflection, right: x / deflection, runs: deflection > 2.2 };
      knob.style.translate = `${(STICK_RADIUS * x) / deflection}px ${(STICK_RADIUS * y) / deflection}px`;
    };
    const onStickMove = ({ clientX, clientY }: PointerEvent): void => {
      const { left, top, width, height } = pad.getBoundingClientRect();
      setStick((clientX - left - width / 2) / STICK_RADIUS, (clientY - top - height / 2) / STICK_RADIUS);
    };
    this.onDrag(pad, onStickMove, () => setStick(0, 0));
  }

  /** Tracks one pointer per element, so that two fingers can operate two controls. */
  private onDrag(
    element: HTMLElement,
    move: (event: PointerEvent, last: PointerEvent) => void,
    end?: () => void,
  ): void {
    let last: PointerEvent | undefined;
    const listen = (event: PointerEvent): void => {
      if (event.type === 'pointerdown' && !last && !event.defaultPrevented) {
        element.setPointerCapture(event.pointerId);
        last = event;
      }
      if (event.pointerId !== last?.pointerId) return;
      const isActive = event.type === 'pointerdown' || event.type === 'pointermove';
      if (isActive) move(event, last);
      else end?.();
      last = isActive ? event : undefined;
    };
    for (const type of ['pointerdown', 'pointermove', 'pointerup', 'pointercancel'] as const)
      element.addEventListener(type, listen, { signal: this.controller.signal });
  }
}
