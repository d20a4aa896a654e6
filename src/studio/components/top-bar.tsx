import type { JSX } from 'preact';
import { useRef } from 'preact/hooks';
import { getBaseName } from '../../base/files.ts';
import { getSourceName } from '../../catalog/sources.ts';
import { job, redo, redoStack, undo, undoStack } from '../state/document.ts';
import { unsavedPaths } from '../state/editing.ts';
import { description } from '../state/engine.ts';
import { createDialogOpener, getPickedFiles, openFiles } from '../state/opening.ts';
import { isCodeVisible } from '../state/panels.ts';
import { copyCommand, copyLink } from '../state/sharing.ts';
import { isDark, toggleTheme } from '../state/theme.ts';
import { Button, Icon } from './controls.tsx';
import { savePreset, toggleCode } from './shortcuts.tsx';

function Logo(): JSX.Element {
  return (
    <svg class="logo" viewBox="0 0 24 24" aria-hidden="true">
      <path d="M12 2l9 5-9 5-9-5z" fill="#ffb199" />
      <path d="M3 7l9 5v10l-9-5z" fill="#f2613f" />
      <path d="M21 7l-9 5v10l9-5z" fill="#b93a1e" />
    </svg>
  );
}

export function TopBar(): JSX.Element {
  const fileInput = useRef<HTMLInputElement>(null);
  const menu = useRef<HTMLDivElement>(null);
  const items: readonly (readonly [string, () => void])[] = [
    ['Open files…', () => fileInput.current?.click()],
    ['Save as a preset', savePreset],
    ['Copy link', copyLink],
    ['Copy as command', () => copyCommand(Object.keys(description.value?.params ?? {}))],
    [isDark.value ? 'Light theme' : 'Dark theme', toggleTheme],
    ['Keyboard shortcuts', createDialogOpener('shortcuts')],
  ];
  const createMenuHandler = (action: () => void) => (): void => {
    menu.current?.hidePopover();
    action();
  };
  return (
    <header class="top-bar">
      <Logo />
      <span class="brand">Kineform</span>
      <h1 class={unsavedPaths.value.length > 0 ? 'unsaved' : ''}>
        {job.value && getBaseName(getSourceName(job.value.source))}
      </h1>
      <Button icon="undo" label="Undo" shortcut="Ctrl+Z" disabled={undoStack.value.length === 0} onClick={undo} />
      <Button icon="redo" label="Redo" shortcut="Ctrl+Shift+Z" disabled={redoStack.value.length === 0} onClick={redo} />
      <span class="divider" />
      <Button icon="gallery" hasVisibleLabel label="Gallery" shortcut="G" onClick={createDialogOpener('gallery')} />
      <Button
        icon="evolve"
        hasVisibleLabel
        label="Evolve"
        shortcut="V"
        disabled={!description.value}
        onClick={createDialogOpener('evolve')}
      />
      <Button
        icon="code"
        hasVisibleLabel
        label="Code"
        shortcut="C"
        pressed={isCodeVisible.value}
        onClick={toggleCode}
      />
      <button type="button" class="button" aria-label="More" title="Open, save and share" popovertarget="menu">
        <Icon name="more" />
      </button>
      <Button
        icon="download"
        hasVisibleLabel
        class="primary"
        label="Export"
        shortcut="E"
        onClick={createDialogOpener('export')}
      />
      <div id="menu" class="menu" popover="auto" ref={menu}>
        {items.map(([label, action]) => (
          <Button key={label} label={label} onClick={createMenuHandler(action)} />
        ))}
      </div>
      <input
        ref={fileInput}
        type="file"
        multiple
        hidden
        aria-label="Files to open"
        onChange={({ currentTarget }) => openFiles(getPickedFiles(currentTarget.files))}
      />
    </header>
  );
}
