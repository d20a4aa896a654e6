import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { getBaseName } from '../../base/files.ts';
import type CodeEditor from '../editors/code.tsx';
import { currentDocument } from '../state/document.ts';
import { saveEdits, textFiles, unsavedPaths } from '../state/editing.ts';
import { problem } from '../state/engine.ts';
import { cursorTarget, openPath } from '../state/panels.ts';
import { Button } from './controls.tsx';

export function CodePanel(): JSX.Element {
  const [editorModule, setEditorModule] = useState<{ default: typeof CodeEditor } | undefined>(undefined);
  useEffect(() => {
    import('../editors/code.tsx').then(setEditorModule);
  }, []);
  const files = textFiles.value;
  const file = files.find(({ path }) => path === openPath.value) ?? files[0];
  const isOpenFile = (path: string | undefined): boolean => path === file?.path;
  return (
    <section class="code" aria-label="Code panel">
      <div class="tabs">
        {files.map(({ path, isUnsaved }) => (
          <Button
            key={path}
            label={getBaseName(path)}
            class={`tab ${isUnsaved ? 'unsaved' : ''} ${problem.value?.at?.file === path ? 'broken' : ''}`}
            pressed={isOpenFile(path)}
            onClick={() => {
              openPath.value = path;
              cursorTarget.value = undefined;
            }}
          />
        ))}
        {unsavedPaths.value.length > 0 && (
          <Button class="save" label="Save to disk" shortcut="Ctrl+S" onClick={saveEdits} />
        )}
      </div>
      {!file && <p class="empty">This scene has no text to edit.</p>}
      {file && editorModule && (
        <editorModule.default
          key={`${currentDocument.value?.opening} ${file.path}`}
          file={file}
          problem={isOpenFile(problem.value?.at?.file) ? problem.value : undefined}
          target={isOpenFile(cursorTarget.value?.file) ? cursorTarget.value : undefined}
        />
      )}
    </section>
  );
}
