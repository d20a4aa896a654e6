import { setDiagnostics } from '@codemirror/lint';
import { Annotation, type Text } from '@codemirror/state';
import { basicSetup, EditorView } from 'codemirror';
import type { JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import type { Place } from '../../base/errors.ts';
import type { TextFile } from '../state/editing.ts';
import type { Problem } from '../worker/protocol.ts';
import { getLanguage } from './languages.ts';

/** Marks a transaction that did not originate in the editor, so it is not a user edit. */
const externalChange = Annotation.define<boolean>();

function getTokenRange(doc: Text, { line = 1, column = 1 }: Place): { from: number; to: number } {
  const docLine = doc.line(Math.min(doc.lines, Math.max(1, line)));
  const from = Math.min(docLine.to, docLine.from + column - 1);
  return {
    from,
    to: Math.min(docLine.to, from + (/^\s*(\w+|.)/.exec(doc.sliceString(from, docLine.to))?.[0].length ?? 0)),
  };
}

interface CodeEditorProps {
  readonly file: TextFile;
  /** An error in this file. */
  readonly problem: Problem | undefined;
  /** The location to move the cursor to. A new object moves it again. */
  readonly target: Place | undefined;
}

/** The caller must set `key` to the file's path. */
export default function CodeEditor({ file, problem, target }: CodeEditorProps): JSX.Element {
  const container = useRef<HTMLDivElement>(null);
  const editor = useRef<EditorView | undefined>(undefined);
  const latestFile = useRef(file);
  latestFile.current = file;

  useLayoutEffect(() => {
    const onEdit = EditorView.updateListener.of(({ docChanged, transactions, state }) => {
      if (!docChanged || transactions.some((change) => change.annotation(externalChange))) return;
      const { text, write } = latestFile.current;
      write(state.doc.sliceString(0, undefined, text.includes('\r\n') ? '\r\n' : '\n'));
    });
    const { text, path } = latestFile.current;
    const extensions = [
      basicSetup,
      EditorView.lineWrapping,
      getLanguage(path),
      EditorView.contentAttributes.of({ 'aria-label': 'Code' }),
      onEdit,
    ];
    editor.current = new EditorView({ doc: text, extensions, parent: container.current ?? undefined });
    return () => editor.current?.destroy();
  }, []);

  // This must run synchronously with the render. A deferred effect would overwrite text typed in between.
  useLayoutEffect(() => {
    const view = editor.current;
    if (!view || view.state.doc.eq(view.state.toText(file.text))) return;
    const anchor = Math.min(view.state.selection.main.anchor, view.state.toText(file.text).length);
    view.dispatch({
      changes: { from: 0, to: view.state.doc.length, insert: file.text },
      selection: { anchor },
      annotations: externalChange.of(true),
    });
  }, [file.text]);

  useEffect(() => {
    const view = editor.current;
    const message = [problem?.problem, problem?.hint].filter(Boolean).join('\n');
    view?.dispatch(
      setDiagnostics(
        view.state,
        problem?.at?.line ? [{ ...getTokenRange(view.state.doc, problem.at), severity: 'error', message }] : [],
      ),
    );
  }, [problem]);

  useEffect(() => {
    if (!editor.current || !target) return;
    editor.current.dispatch({
      selection: { anchor: getTokenRange(editor.current.state.doc, target).from },
      scrollIntoView: true,
    });
    editor.current.focus();
  }, [target]);

  return <div class="editor" ref={container} />;
}
