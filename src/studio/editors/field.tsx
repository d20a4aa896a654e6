import type { JSX } from 'preact';
import { EASES, type EaseName } from '../../math/easing.ts';
import type { ParamKind } from '../../scene/params/params.ts';
import { Button, Select, Switch } from '../components/controls.tsx';
import {
  type Binding,
  bindToCurrentTime,
  getChildBindings,
  getKeyframes,
  isKeyAtTime,
  toggleKey,
  upsertKey,
} from '../state/bindings.ts';
import { time } from '../state/clock.ts';
import { FileEditor } from './file.tsx';
import { OutlinesEditor } from './planar.tsx';
import {
  ChoiceEditor,
  ColorEditor,
  type EditorProps,
  JsonEditor,
  NumberEditor,
  PointsEditor,
  TextEditor,
  ToggleEditor,
  VectorEditor,
} from './simple.tsx';

function RecordEditor({ binding }: EditorProps<unknown>): JSX.Element {
  const { label, info, set } = binding;
  return (
    <div class="parts">
      {info.motifs && (
        <Select
          label={`${label} motif`}
          value=""
          options={[['', 'Start from…'], ...Object.keys(info.motifs)]}
          onChange={set}
        />
      )}
      {getChildBindings(binding).map((part) => (
        <Field key={part.id} binding={part} />
      ))}
    </div>
  );
}

function ListEditor({ binding }: EditorProps<readonly unknown[]>): JSX.Element {
  const { info, value, set } = binding;
  return (
    <details class="parts" open={value.length <= 3}>
      <summary>{value.length} in the list</summary>
      {getChildBindings(binding as Binding).map((part, i) => (
        <Field
          key={part.id}
          binding={part}
          onRemove={value.length > (info.min ?? 0) ? () => set(value.toSpliced(i, 1)) : undefined}
        />
      ))}
      <Button
        icon="plus"
        hasVisibleLabel
        label="Add one"
        disabled={value.length >= (info.max ?? Infinity)}
        onClick={() => set([...value, info.of?.default])}
      />
    </details>
  );
}

/** The editor component of each parameter kind. */
const EDITORS: Record<ParamKind, (props: EditorProps<never>) => JSX.Element> = {
  number: NumberEditor,
  integer: NumberEditor,
  toggle: ToggleEditor,
  choice: ChoiceEditor,
  color: ColorEditor,
  text: TextEditor,
  vector: VectorEditor,
  point: VectorEditor,
  points: PointsEditor,
  curve: PointsEditor,
  outlines: OutlinesEditor,
  list: ListEditor,
  record: RecordEditor,
  structured: JsonEditor,
  file: FileEditor,
  image: FileEditor,
  shape: FileEditor,
  scene: FileEditor,
} as never;

const INLINE_KINDS: readonly ParamKind[] = ['toggle', 'color', 'choice'];
const FILE_KINDS: readonly ParamKind[] = ['file', 'image'];

/** Whether a value has the array depth that its editor needs. A value from a preset or a link is unvalidated. */
function matchesEditorShape({ info: { kind }, value }: Binding): boolean {
  const depth = { vector: 1, point: 1, list: 1, points: 2, curve: 2, outlines: 3 }[kind as string] ?? 0;
  const isNestedArray = (part: unknown, levels: number): boolean =>
    levels === 0 || (Array.isArray(part) && part.every((inner) => isNestedArray(inner, levels - 1)));
  return isNestedArray(value, depth);
}

function KeyControls({ binding }: EditorProps<unknown>): JSX.Element {
  const keys = getKeyframes(binding);
  const key = keys?.find((candidate) => isKeyAtTime(candidate, time.value));
  return (
    <>
      {keys && key && (
        <Select
          label={`${binding.label} easing`}
          value={String(key.ease ?? 'linear')}
          options={Object.keys(EASES)}
          onChange={(ease) => binding.set(upsertKey(keys, { ...key, ease: ease as EaseName }))}
        />
      )}
      <Button
        icon="key"
        class={keys ? 'keyed' : ''}
        label={`${key ? 'Remove' : 'Add'} a key for ${binding.label}`}
        pressed={key !== undefined}
        onClick={() => toggleKey(binding)}
      />
    </>
  );
}

/** A parameter's label and editor. */
export function Field({ binding, onRemove }: EditorProps<unknown> & { onRemove?(): void }): JSX.Element {
  const { id, label, info, isSet, set } = binding;
  const currentBinding = bindToCurrentTime(binding);
  const Editor = matchesEditorShape(currentBinding) ? EDITORS[info.kind] : JsonEditor;
  const hasEnableSwitch = info.optional && !FILE_KINDS.includes(info.kind);
  const editor = (!hasEnableSwitch || isSet) && <Editor binding={currentBinding as Binding<never>} />;
  const isInline = INLINE_KINDS.includes(info.kind);
  return (
    <div class="field" title={info.doc}>
      <div class="row">
        <label class="name" for={id}>
          {label}
          {info.unit && <small>{info.unit}</small>}
        </label>
        {onRemove && <Button icon="close" label={`Remove ${label}`} onClick={onRemove} />}
        {isSet && !hasEnableSwitch && !onRemove && (
          <Button icon="again" class="reset" label={`Reset ${label}`} onClick={() => set(undefined)} />
        )}
        {info.animated && editor && <KeyControls binding={binding} />}
        {isInline && editor}
        {hasEnableSwitch && (
          <Switch
            label={`Use ${label}`}
            checked={isSet}
            onChange={(isEnabled) => set(isEnabled ? info.default : undefined)}
          />
        )}
      </div>
      {!isInline && editor}
    </div>
  );
}
