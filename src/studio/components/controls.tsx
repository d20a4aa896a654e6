import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useRef, useState } from 'preact/hooks';
import { roundToSignificant } from '../../math/scalar.ts';
import { ICONS } from '../../player/browser/icons.ts';

export type IconName = keyof typeof ICONS;

export function Icon({ name }: { readonly name: IconName }): JSX.Element {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 24 24" aria-hidden="true">
      <path d={ICONS[name]} />
    </svg>
  );
}

interface ButtonProps {
  readonly icon?: IconName;
  readonly label: string;
  /** Whether the label is rendered as text. Otherwise it is only a tooltip. */
  readonly hasVisibleLabel?: boolean;
  readonly shortcut?: string;
  readonly pressed?: boolean;
  readonly disabled?: boolean;
  readonly class?: string;
  onClick(): void;
}

export function Button({
  icon,
  label,
  hasVisibleLabel = !icon,
  shortcut,
  pressed,
  disabled,
  class: className = '',
  onClick,
}: ButtonProps): JSX.Element {
  const title = shortcut ? `${label} (${shortcut})` : hasVisibleLabel ? undefined : label;
  return (
    <button
      type="button"
      class={`button ${hasVisibleLabel ? 'labeled' : ''} ${className}`}
      aria-label={label}
      title={title}
      aria-pressed={pressed}
      disabled={disabled}
      onClick={() => onClick()}
    >
      {icon && <Icon name={icon} />}
      {hasVisibleLabel && <span>{label}</span>}
    </button>
  );
}

interface SelectProps {
  readonly label: string;
  readonly id?: string;
  readonly value: string;
  /** Values, or [value, text] pairs. */
  readonly options: readonly (string | readonly [value: string, text: string])[];
  onChange(value: string): void;
}

export function Select({ label, id, value, options, onChange }: SelectProps): JSX.Element {
  return (
    <select
      id={id}
      aria-label={label}
      title={label}
      value={value}
      onChange={({ currentTarget }) => onChange(currentTarget.value)}
    >
      {options.map((option) => {
        const [optionValue, text] = typeof option === 'string' ? [option, option] : option;
        return (
          <option key={optionValue} value={optionValue}>
            {text}
          </option>
        );
      })}
    </select>
  );
}

interface NumberFieldProps {
  readonly label: string;
  readonly id?: string;
  readonly value: number | undefined;
  readonly placeholder?: string;
  readonly step?: number;
  /** Receives undefined when the field is cleared. */
  onChange(value: number | undefined): void;
}

export function roundForDisplay(value: number): number {
  return roundToSignificant(value, Math.abs(value) >= 1e4 ? 10 : 4);
}

/** A number input that keeps the typed text until it loses focus. */
export function NumberField({ label, id, value, placeholder, step, onChange }: NumberFieldProps): JSX.Element {
  const [draftText, setDraftText] = useState<string | undefined>(undefined);
  return (
    <input
      id={id}
      type="number"
      aria-label={label}
      placeholder={placeholder}
      step={step ?? 'any'}
      value={draftText ?? (typeof value === 'number' ? String(roundForDisplay(value)) : '')}
      onInput={({ currentTarget }) => {
        setDraftText(currentTarget.value);
        if (Number.isFinite(currentTarget.valueAsNumber)) onChange(currentTarget.valueAsNumber);
      }}
      onBlur={() => {
        if (draftText === '') onChange(undefined);
        setDraftText(undefined);
      }}
    />
  );
}

export function Switch({
  label,
  id,
  checked,
  onChange,
}: {
  readonly label: string;
  readonly id?: string;
  readonly checked: boolean;
  onChange(checked: boolean): void;
}): JSX.Element {
  return (
    <input
      id={id}
      class="switch"
      type="checkbox"
      aria-label={label}
      checked={checked}
      onChange={({ currentTarget }) => onChange(currentTarget.checked)}
    />
  );
}

/** A label and its control on one line. */
export function Row({
  label,
  children,
}: {
  readonly label: string;
  readonly children: ComponentChildren;
}): JSX.Element {
  return (
    <div class="row">
      <span class="name">{label}</span>
      {children}
    </div>
  );
}

export function Dialog({
  title,
  class: className,
  onClose,
  children,
}: {
  readonly title: string;
  readonly class: string;
  onClose(): void;
  readonly children: ComponentChildren;
}): JSX.Element {
  const element = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    element.current?.showModal();
    element.current?.focus();
  }, []);
  return (
    <dialog ref={element} class={className} aria-label={title} closedby="any" tabIndex={-1} onClose={onClose}>
      <header>
        <h2>{title}</h2>
        <Button icon="close" label="Close" onClick={onClose} />
      </header>
      {children}
    </dialog>
  );
}

/** Tracks one pointer from `pointerDownEvent` until it is released or cancelled. */
export function trackPointerDrag(
  pointerDownEvent: PointerEvent,
  onMove: (event: PointerEvent) => void,
  onEnd?: () => void,
): void {
  const controller = new AbortController();
  const handleEnd = ({ pointerId }: PointerEvent): void => {
    if (pointerId !== pointerDownEvent.pointerId) return;
    controller.abort();
    onEnd?.();
  };
  pointerDownEvent.stopPropagation();
  addEventListener('pointermove', (event) => event.pointerId === pointerDownEvent.pointerId && onMove(event), {
    signal: controller.signal,
  });
  for (const type of ['pointerup', 'pointercancel'] as const)
    addEventListener(type, handleEnd, { signal: controller.signal });
}
