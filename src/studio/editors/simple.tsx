import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { type Color, parseColor, toHex } from '../../math/color.ts';
import { clamp, roundToSignificant } from '../../math/scalar.ts';
import { Button, NumberField, roundForDisplay, Select, Switch } from '../components/controls.tsx';
import type { Binding } from '../state/bindings.ts';

export interface EditorProps<T> {
  readonly binding: Binding<T>;
}

/** A range whose max / min exceeds this gets a logarithmic slider. */
const LOG_SLIDER_RATIO = 200;

export function NumberEditor({ binding: { id, label, info, value, set } }: EditorProps<number>): JSX.Element {
  const { min = -Infinity, max = Infinity, step = info.kind === 'integer' ? 1 : undefined } = info;
  const isLogarithmic = min > 0 && max / min > LOG_SLIDER_RATIO;
  const toSlider = isLogarithmic ? Math.log : Number;
  const fromSlider = isLogarithmic ? Math.exp : Number;
  const snapAndClamp = (input: number): number =>
    clamp(step ? roundToSignificant(Math.round(input / step) * step, 12) : input, min, max);
  const [sliderMin, sliderMax] = info.span ?? [min, max];
  const hasSlider = Number.isFinite(sliderMax - sliderMin) && sliderMax > sliderMin;
  return (
    <div class={hasSlider ? 'slider' : 'lone'}>
      {hasSlider && (
        <input
          type="range"
          aria-label={label}
          aria-valuetext={String(value)}
          min={toSlider(sliderMin)}
          max={toSlider(sliderMax)}
          step={isLogarithmic ? 'any' : (step ?? 'any')}
          value={toSlider(value)}
          style={{
            '--filled': `${(100 * (toSlider(value) - toSlider(sliderMin))) / (toSlider(sliderMax) - toSlider(sliderMin))}%`,
          }}
          onInput={({ currentTarget }) => set(snapAndClamp(roundForDisplay(fromSlider(currentTarget.valueAsNumber))))}
        />
      )}
      <NumberField
        id={id}
        label={hasSlider ? `${label} value` : label}
        value={value}
        step={step}
        onChange={(input) => set(input && snapAndClamp(input))}
      />
    </div>
  );
}

export function ToggleEditor({ binding: { id, label, value, set } }: EditorProps<boolean>): JSX.Element {
  return <Switch id={id} label={label} checked={value} onChange={set} />;
}

export function ChoiceEditor({ binding: { id, label, info, value, set } }: EditorProps<string>): JSX.Element {
  return <Select id={id} label={label} value={value} options={info.options ?? []} onChange={set} />;
}

export function ColorEditor({ binding: { id, label, value, set } }: EditorProps<Color>): JSX.Element {
  return (
    <input
      id={id}
      type="color"
      aria-label={label}
      value={parseColor(value) ? toHex(value) : '#000000'}
      onInput={({ currentTarget }) => set(currentTarget.value)}
    />
  );
}

export function TextEditor({ binding: { id, label, value, set } }: EditorProps<string>): JSX.Element {
  return (
    <input
      id={id}
      type="text"
      aria-label={label}
      spellcheck={false}
      value={value}
      onInput={({ currentTarget }) => set(currentTarget.value)}
    />
  );
}

export function VectorEditor({
  binding: { label, value, set },
}: {
  readonly binding: Pick<Binding<readonly number[]>, 'label' | 'value' | 'set'>;
}): JSX.Element {
  return (
    <div class="vector">
      {['x', 'y', 'z'].map((axis, i) => (
        <NumberField
          key={axis}
          label={`${label} ${axis}`}
          value={value[i]}
          onChange={(component = 0) => set(value.with(i, component))}
        />
      ))}
    </div>
  );
}

/** Numeric editors for the points that the viewport shows as handles. */
export function PointsEditor({
  binding: { label, info, value, set },
}: EditorProps<readonly (readonly number[])[]>): JSX.Element {
  const [last = [0, 0, 0], previous = last.map((component) => component - 0.25)] = value.toReversed();
  return (
    <details class="parts">
      <summary>{value.length} points · drag them in the view</summary>
      {value.map((point, i) => (
        <div class="point" key={i}>
          <VectorEditor
            binding={{
              label: `${label} ${i + 1}`,
              value: point,
              set: (newPoint = point) => set(value.with(i, newPoint)),
            }}
          />
          <Button
            icon="close"
            label={`Remove ${label} ${i + 1}`}
            disabled={value.length <= (info.min ?? 0)}
            onClick={() => set(value.toSpliced(i, 1))}
          />
        </div>
      ))}
      <Button
        icon="plus"
        hasVisibleLabel
        label="Add a point"
        disabled={value.length >= (info.max ?? Infinity)}
        onClick={() => set([...value, last.map((component, k) => roundForDisplay(2 * component - previous[k]))])}
      />
    </details>
  );
}

export function JsonEditor({ binding: { id, label, value, set } }: EditorProps<unknown>): JSX.Element {
  const [draft, setDraft] = useState<{ text: string; isValid: boolean } | undefined>(undefined);
  const parseText = (text: string): void => {
    try {
      set(JSON.parse(text));
      setDraft({ text, isValid: true });
    } catch {
      setDraft({ text, isValid: false });
    }
  };
  return (
    <textarea
      id={id}
      aria-label={label}
      aria-invalid={draft?.isValid === false}
      spellcheck={false}
      rows={4}
      value={draft?.text ?? JSON.stringify(value)}
      onInput={({ currentTarget }) => parseText(currentTarget.value)}
      onBlur={() => draft?.isValid && setDraft(undefined)}
    />
  );
}
