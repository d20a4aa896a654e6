import { signal } from '@preact/signals';

export interface Toast {
  readonly text: string;
  /** A toast with an action stays until the action is taken or the toast is dismissed. */
  readonly action?: { readonly label: string; run(): void };
}

const TOAST_MILLISECONDS = 4500;

export const toasts = signal<readonly Toast[]>([]);

export function dismissToast(toast: Toast): void {
  toasts.value = toasts.value.filter((other) => other !== toast);
}

export function showToast(text: string, action?: Toast['action']): void {
  const toast = { text, action };
  toasts.value = [...toasts.peek().filter((other) => other.text !== text), toast];
  if (!action) setTimeout(() => dismissToast(toast), TOAST_MILLISECONDS);
}
