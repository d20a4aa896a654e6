import { effect } from '@preact/signals';
import { render } from 'preact';
import { App } from './components/app.tsx';
import { handleShortcut } from './components/shortcuts.tsx';
import { GALLERY_DIRECTORY } from './examples.ts';
import { startClock } from './state/clock.ts';
import { job, trackPointerPresses } from './state/document.ts';
import { persistDrafts, restoreDraft } from './state/drafts.ts';
import { watchDiskChanges } from './state/editing.ts';
import { startEngine } from './state/engine.ts';
import { activeDialog, getDroppedFiles, openFiles, openScene } from './state/opening.ts';
import { SERVER } from './state/server.ts';
import { getJobTitle, openLink } from './state/sharing.ts';
import { applyTheme } from './state/theme.ts';
import './styles/base.css';
import './styles/layout.css';
import './styles/editors.css';
import './styles/dialogs.css';
import '../player/browser/walk.css';
import '../player/browser/interaction.css';
import { loadTools } from './tools/registry.ts';

applyTheme();
render(<App />, document.body);
for (const start of [startEngine, startClock, watchDiskChanges, loadTools]) start();
effect(() => {
  document.title = job.value ? `${getJobTitle(job.value)} · Kineform` : 'Kineform';
});

addEventListener('keydown', handleShortcut);
addEventListener('hashchange', openLink);
addEventListener('dragover', (event) => event.preventDefault());
addEventListener('drop', async (event) => {
  if (event.defaultPrevented || !event.dataTransfer?.files.length) return;
  event.preventDefault();
  await openFiles(await getDroppedFiles(event.dataTransfer));
});

// A link is opened after the draft, so that undo restores the draft.
const isDraftRestored = await restoreDraft();
if (!(await openLink()) && !isDraftRestored) {
  openScene(SERVER?.job ?? { source: `${GALLERY_DIRECTORY}pendulums.ts` }, SERVER?.allowScripts);
  if (!SERVER?.job) activeDialog.value = 'gallery';
}
persistDrafts();
trackPointerPresses();
