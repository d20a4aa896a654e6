import { effect, signal } from '@preact/signals';
import { description } from '../state/engine.ts';
import type { Tool } from './tool.ts';

const TOOLS = import.meta.glob<Tool>('./*.tsx', { import: 'default' });

/** The tool of the open generator, once it has loaded. */
export const activeTool = signal<Tool | undefined>(undefined);

export function loadTools(): void {
  let loadedGenerator: string | undefined;
  effect(() => {
    const generator = description.value?.generator;
    if (generator === loadedGenerator) return;
    loadedGenerator = generator;
    activeTool.value = undefined;
    TOOLS[`./${generator}.tsx`]?.().then((loadedTool) => {
      if (generator === loadedGenerator) activeTool.value = loadedTool;
    });
  });
}
