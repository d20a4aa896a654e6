import type { Answer } from '../../world/interaction/event-manager.ts';
import type { Edits } from '../../world/world-clip.ts';
import { coalesceEvent, HINGE_DRAG, type WorldClip } from '../../world/world-clip.ts';
import { appendElement } from './dom.ts';
import { setIcon } from './icons.ts';

const MAX_UNDO_STEPS = 200;

/** The undo, redo and save buttons of an exported page. The studio has its own. */
export class EditBar {
  private readonly clip: WorldClip;
  private readonly undoStack: Required<Edits>[] = [];
  private readonly redoStack: Required<Edits>[] = [];
  private readonly buttons: readonly HTMLButtonElement[];

  constructor(clip: WorldClip, actions: { save(): void; redraw(): void }, isVisible: boolean) {
    const bar = appendElement(document.body, 'div', { className: 'edits', hidden: !isVisible });
    const transferEdit = (from: Edits[], to: Edits[]): void => {
      const edits = from.pop();
      if (!edits) return;
      to.push(this.edits);
      clip.edit(edits);
      this.refresh();
      actions.redraw();
    };
    const undo = (): void => transferEdit(this.undoStack, this.redoStack);
    const redo = (): void => transferEdit(this.redoStack, this.undoStack);
    this.clip = clip;
    this.buttons = [
      setIcon(appendElement(bar, 'button', { onclick: undo }), 'undo', 'Undo'),
      setIcon(appendElement(bar, 'button', { onclick: redo }), 'redo', 'Redo'),
    ];
    setIcon(appendElement(bar, 'button', { onclick: actions.save }), 'download', 'Save this page as it is now');
    addEventListener('keydown', (event) => {
      const action = { z: event.shiftKey ? redo : undo, s: actions.save }[event.key.toLowerCase()];
      if (!isVisible || !action || !(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      action();
    });
    this.refresh();
  }

  get edits(): Required<Edits> {
    return { events: this.clip.events, placements: this.clip.placements };
  }

  /** Records a gesture's result, which changed the clip from `before`. Clicks are not undone. */
  recordResult(before: Required<Edits>, { beginsStep, event }: Answer): void {
    const { undoStack, redoStack } = this;
    if (beginsStep) {
      undoStack.push(before);
      undoStack.splice(0, undoStack.length - MAX_UNDO_STEPS);
      redoStack.length = 0;
      this.refresh();
    }
    if (!event || event.type === HINGE_DRAG) return;
    for (const stack of [undoStack, redoStack])
      for (const [i, step] of stack.entries()) stack[i] = { ...step, events: coalesceEvent(step.events, event) };
  }

  private refresh(): void {
    this.buttons[0].disabled = this.undoStack.length === 0;
    this.buttons[1].disabled = this.redoStack.length === 0;
  }
}
