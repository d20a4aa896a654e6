import type { JSX } from 'preact';
import { activeDialog } from '../state/opening.ts';
import { isCodeVisible } from '../state/panels.ts';
import { dismissToast, toasts } from '../state/toasts.ts';
import { CodePanel } from './code-panel.tsx';
import { Button } from './controls.tsx';
import { EvolveDialog } from './evolve-dialog.tsx';
import { ExportDialog } from './export-dialog.tsx';
import { Gallery } from './gallery.tsx';
import { Inspector } from './inspector.tsx';
import { ShortcutList } from './shortcuts.tsx';
import { Timeline } from './timeline.tsx';
import { TopBar } from './top-bar.tsx';
import { Viewport } from './viewport.tsx';

const DIALOGS = { gallery: Gallery, evolve: EvolveDialog, export: ExportDialog, shortcuts: ShortcutList };

function Toasts(): JSX.Element {
  return (
    <div class="toasts" aria-live="polite">
      {toasts.value.map((toast) => (
        <div class="toast" key={toast.text}>
          <span>{toast.text}</span>
          {toast.action && (
            <>
              <Button
                label={toast.action.label}
                onClick={() => {
                  dismissToast(toast);
                  toast.action?.run();
                }}
              />
              <Button icon="close" label="Dismiss" onClick={() => dismissToast(toast)} />
            </>
          )}
        </div>
      ))}
    </div>
  );
}

export function App(): JSX.Element {
  const OpenDialog = activeDialog.value && DIALOGS[activeDialog.value];
  return (
    <main class={isCodeVisible.value ? 'with-code' : ''}>
      <TopBar />
      {isCodeVisible.value && <CodePanel />}
      <Viewport />
      <Timeline />
      <Inspector />
      {OpenDialog && <OpenDialog />}
      <Toasts />
    </main>
  );
}
