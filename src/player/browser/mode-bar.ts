import type { InteractionMode } from '../../world/interaction/interaction-flags.ts';
import { appendElement } from './dom.ts';
import { setIcon } from './icons.ts';
import { isTextInput } from './walk-controls.ts';

const MODES: Readonly<Record<InteractionMode, readonly [label: string, hint: string]>> = {
  use: ['Use', 'Click a switch, or drag a door'],
  query: ['Query', 'Click anything to learn about it'],
  move: ['Move', 'Drag furniture, books and pictures'],
};
const ROTATION_STEP_DEGREES = 15;

/** The buttons that select the interaction mode, and those that rotate the selected object. */
export class ModeBar {
  mode: InteractionMode = 'use';
  onMode: () => void = () => {};
  private modes: readonly InteractionMode[] = [];
  private readonly bar: HTMLElement;
  private readonly buttons: ReadonlyMap<InteractionMode, HTMLButtonElement>;
  private readonly hint: HTMLElement;
  private readonly rotationControls: HTMLElement;
  private readonly selectionLabel: HTMLElement;

  constructor(parent: HTMLElement, rotate: (degrees: number) => void) {
    this.bar = appendElement(parent, 'div', { className: 'modes', role: 'toolbar', ariaLabel: 'Mode', hidden: true });
    this.buttons = new Map(
      (Object.keys(MODES) as InteractionMode[]).map((mode, i) => {
        const [label, hint] = MODES[mode];
        const button = setIcon(appendElement(this.bar, 'button', { onclick: () => this.setMode(mode) }), mode, label);
        button.title = `${hint} (${i + 1})`;
        appendElement(button, 'span', { textContent: label });
        return [mode, button];
      }),
    );
    this.hint = appendElement(parent, 'p', { className: 'tip', hidden: true });
    this.rotationControls = appendElement(parent, 'div', { className: 'turning', hidden: true });
    this.selectionLabel = appendElement(this.rotationControls, 'span');
    setIcon(
      appendElement(this.rotationControls, 'button', { onclick: () => rotate(ROTATION_STEP_DEGREES) }),
      'again',
      'Turn anticlockwise',
    );
    setIcon(
      appendElement(this.rotationControls, 'button', { onclick: () => rotate(-ROTATION_STEP_DEGREES) }),
      'clockwise',
      'Turn clockwise',
    );
    addEventListener('keydown', ({ code, target, ctrlKey, metaKey, altKey }) => {
      if (ctrlKey || metaKey || altKey || isTextInput(target)) return;
      const mode = this.modes.find((_, i) => code === `Digit${i + 1}`);
      if (mode) this.setMode(mode);
    });
  }

  /** Sets the modes of a new clip. */
  setModes(modes: readonly InteractionMode[]): void {
    this.modes = modes;
    this.bar.hidden = modes.length === 0;
    for (const [mode, button] of this.buttons) button.hidden = !modes.includes(mode);
    this.setMode(modes.includes(this.mode) ? this.mode : 'use');
    this.hint.hidden = true;
  }

  /** Shows the name of the object that can be rotated, or hides it for ''. */
  setSelection(name: string): void {
    this.selectionLabel.textContent = name;
    this.rotationControls.hidden = name === '';
    this.hint.hidden = true;
  }

  private setMode(mode: InteractionMode): void {
    this.mode = mode;
    for (const [buttonMode, button] of this.buttons) button.ariaPressed = String(buttonMode === mode);
    this.setSelection('');
    Object.assign(this.hint, { textContent: MODES[mode][1], hidden: false });
    for (const fade of this.hint.getAnimations()) fade.currentTime = 0;
    this.onMode();
  }
}
