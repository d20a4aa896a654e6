import { computed, effect, signal } from '@preact/signals';
import type { View } from '../../catalog/view.ts';

const STORAGE_KEY = 'kineform theme';
const darkSchemeQuery = matchMedia('(prefers-color-scheme: dark)');
const isSystemDark = signal(darkSchemeQuery.matches);
const storedTheme = signal(localStorage.getItem(STORAGE_KEY));

export const isDark = computed(() => (storedTheme.value ? storedTheme.value === 'dark' : isSystemDark.value));

/** The viewport's background: the view's own, or else the theme's. Exports ignore the theme. */
export function getBackground(view: View | undefined): string | undefined {
  return view?.background ?? (isDark.value ? '#23272f' : undefined);
}

export function toggleTheme(): void {
  storedTheme.value = isDark.value ? 'light' : 'dark';
  localStorage.setItem(STORAGE_KEY, storedTheme.value);
}

export function applyTheme(): void {
  darkSchemeQuery.addEventListener('change', ({ matches }) => {
    isSystemDark.value = matches;
  });
  effect(() => {
    document.documentElement.dataset.theme = isDark.value ? 'dark' : 'light';
  });
}
