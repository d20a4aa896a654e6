import type { JSX } from 'preact';
import { PRESET_EXTENSION } from '../../catalog/preset.ts';
import { isLooping, seekTo, stepFrames, timeline, togglePlay } from '../state/clock.ts';
import { editView, redo, undo, view } from '../state/document.ts';
import { saveEdits, unsavedPaths } from '../state/editing.ts';
import { viewer } from '../state/engine.ts';
import { exportAs } from '../state/exporting.ts';
import { activeDialog, createDialogOpener } from '../state/opening.ts';
import { isCodeVisible } from '../state/panels.ts';
import { toggleWalking } from '../state/walking.ts';
import { Dialog } from './controls.tsx';
import { reseed } from './inspector.tsx';

export function savePreset(): void {
  exportAs(PRESET_EXTENSION);
}

export function toggleCode(): void {
  isCodeVisible.value = !isCodeVisible.value;
}

/** Keyed by the lower-case key name. */
const SHORTCUTS: Readonly<Record<string, readonly [keyLabel: string, description: string, run: () => void]>> = {
  ' ': ['Space', 'Play or pause', togglePlay],
  arrowleft: ['←', 'Previous frame', () => stepFrames(-1)],
  arrowright: ['→', 'Next frame', () => stepFrames(1)],
  home: ['Home', 'Go to the start', () => seekTo(0)],
  end: ['End', 'Go to the end', () => seekTo(timeline.value.duration)],
  l: [
    'L',
    'Loop',
    () => {
      isLooping.value = !isLooping.value;
    },
  ],
  f: ['F', 'Frame the scene', () => viewer.value?.frameAll(true)],
  w: ['W', 'Walk', toggleWalking],
  p: ['P', 'Perspective or orthographic', () => editView({ orthographic: !view.value?.orthographic || undefined })],
  t: ['T', 'Turntable', () => editView({ turntable: !view.value?.turntable || undefined })],
  r: ['R', 'Reseed', reseed],
  c: ['C', 'Show the code', toggleCode],
  g: ['G', 'Gallery', createDialogOpener('gallery')],
  v: ['V', 'Evolve', createDialogOpener('evolve')],
  e: ['E', 'Export', createDialogOpener('export')],
  'ctrl+z': ['Ctrl+Z', 'Undo', undo],
  'ctrl+shift+z': ['Ctrl+Shift+Z', 'Redo', redo],
  'ctrl+s': [
    'Ctrl+S',
    'Save edited files, or else a preset',
    () => (unsavedPaths.value.length > 0 ? saveEdits() : savePreset()),
  ],
  '?': ['?', 'This list', createDialogOpener('shortcuts')],
};

/** Handles a key press, unless the focused control uses that key. */
export function handleShortcut(event: KeyboardEvent): void {
  const modifierPrefix = event.ctrlKey || event.metaKey ? `ctrl+${event.shiftKey ? 'shift+' : ''}` : '';
  const key = modifierPrefix + event.key?.toLowerCase();
  const target = event.target as HTMLElement;
  const isTextInput =
    target.isContentEditable ||
    target.matches('textarea, select, input:not([type=range], [type=checkbox], [type=color], [type=file])');
  const isUsedByTarget =
    key === ' '
      ? target.matches('button:focus-visible, summary, [type=checkbox]')
      : /^(arrow|home|end)/.test(key) && target.matches('.inspector input');
  if (
    !Object.hasOwn(SHORTCUTS, key) ||
    event.defaultPrevented ||
    event.altKey ||
    activeDialog.value ||
    isUsedByTarget ||
    (isTextInput && key !== 'ctrl+s')
  )
    return;
  event.preventDefault();
  SHORTCUTS[key][2]();
}

export function ShortcutList(): JSX.Element {
  return (
    <Dialog title="Keyboard shortcuts" class="shortcuts" onClose={createDialogOpener(undefined)}>
      <dl>
        {Object.values(SHORTCUTS).map(([keyLabel, description]) => (
          <div key={keyLabel}>
            <dt>{description}</dt>
            <dd>
              <kbd>{keyLabel}</kbd>
            </dd>
          </div>
        ))}
      </dl>
    </Dialog>
  );
}
