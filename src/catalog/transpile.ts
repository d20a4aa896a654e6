import { transform } from 'sucrase';
import { getErrorMessage, InputError } from '../base/errors.ts';
import type { InputFile } from '../base/files.ts';
import { readText } from '../base/text.ts';

/** Transpiles TypeScript or JavaScript to CommonJS, preserving line numbers. */
export function transpile(file: InputFile): string {
  const source = readText(file, 'inputBytes');
  try {
    return transform(source.text, { transforms: ['typescript', 'imports'], disableESTransforms: true }).code;
  } catch (error) {
    const location = source.getLocation((error as { pos?: number }).pos ?? 0);
    throw new InputError(getErrorMessage(error).replace(/ \(\d+:\d+\)$/, ''), {
      at: location,
      hint: 'Fix the syntax error.',
    });
  }
}
