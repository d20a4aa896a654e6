import { signal } from '@preact/signals';
import type { Place } from '../../base/errors.ts';

/** In a narrow window the code panel replaces the inspector. */
export const isCodeVisible = signal(false);
export const openPath = signal<string | undefined>(undefined);
export const cursorTarget = signal<Place | undefined>(undefined);

export function showInCode(location: Place): void {
  isCodeVisible.value = true;
  openPath.value = location.file;
  cursorTarget.value = { ...location };
}
