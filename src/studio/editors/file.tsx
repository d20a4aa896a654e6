import type { JSX } from 'preact';
import { getBaseName, hasExtension } from '../../base/files.ts';
import { CATALOG } from '../../catalog/generators.ts';
import { getSourceName, isModule, type Source } from '../../catalog/sources.ts';
import { PRIMITIVES } from '../../geometry/primitives/primitives.ts';
import { toReference } from '../../scene/params/inputs.ts';
import { Icon, Select } from '../components/controls.tsx';
import { amendJob, job } from '../state/document.ts';
import { type DroppedFile, getDroppedFiles, getPickedFiles, isDataFile, readDroppedFiles } from '../state/opening.ts';
import { showToast } from '../state/toasts.ts';
import type { EditorProps } from './simple.tsx';

/** A file drop target. A shape or scene parameter also accepts a primitive or a generator. */
export function FileEditor({ binding: { id, label, info, value, set } }: EditorProps<unknown>): JSX.Element {
  const isSource = info.kind === 'shape' || info.kind === 'scene';
  const source: Source | undefined = value ? toReference(value).source : undefined;
  const name = source && getSourceName(source);
  const builtInNames = [...Object.keys(PRIMITIVES), ...Object.keys(CATALOG)];
  const isFile = name !== undefined && !builtInNames.includes(name);
  const importFiles = async (dropped: readonly DroppedFile[]): Promise<void> => {
    const result = await readDroppedFiles(
      dropped,
      isSource ? [isDataFile, isModule] : [(path) => hasExtension(path, ...(info.accept ?? []))],
    );
    if (!result?.main) return result && showToast(`${label} accepts ${info.accept?.join(', ') ?? 'a model file'}.`);
    // Each parameter gets its own directory, so that files with the same name do not collide.
    const directory = `${id}-${Date.now().toString(36)}/`;
    amendJob({
      files: {
        ...job.value?.files,
        ...Object.fromEntries(Object.entries(result.files).map(([path, content]) => [directory + path, content])),
      },
    });
    return set(directory + result.main);
  };
  const onDrop = async (event: DragEvent): Promise<void> => {
    event.preventDefault();
    if (event.dataTransfer) await importFiles(await getDroppedFiles(event.dataTransfer));
  };
  return (
    <div class="source">
      {isSource && name && (
        <Select
          id={id}
          label={label}
          value={name}
          options={[...(isFile ? [[name, getBaseName(name)] as const] : []), ...builtInNames]}
          onChange={set}
        />
      )}
      <label class="drop" onDrop={onDrop}>
        <Icon name="directory" />
        <span>{isFile && !isSource ? getBaseName(name) : 'Drop a file'}</span>
        <input
          type="file"
          multiple
          aria-label={`${label} file`}
          onChange={({ currentTarget }) => importFiles(getPickedFiles(currentTarget.files))}
        />
      </label>
    </div>
  );
}
