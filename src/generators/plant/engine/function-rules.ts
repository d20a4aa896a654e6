import { formatValue, InputError } from '../../../base/errors.ts';
import type { FunctionRule } from './grammar.ts';
import { type Alphabet, CLOSE, type Module, OPEN, type Word } from './word.ts';

export interface Successor {
  readonly kinds: number[];
  readonly values: number[];
}

export function getModule(
  { kinds, values, length, alphabet }: Word,
  offsets: Int32Array,
  i: number,
): Module | undefined {
  if (i < 0 || i >= length || kinds[i] === CLOSE) return undefined;
  return [alphabet.names[kinds[i]], ...values.subarray(offsets[i], offsets[i] + alphabet.arities[kinds[i]])];
}

/** Converts the return value of the function rule for the module `name` to kinds and values. */
export function parseSuccessor(
  result: NonNullable<ReturnType<FunctionRule>>,
  alphabet: Alphabet,
  name: string,
): Successor {
  const location = { item: `the rule for ${name}` };
  const throwError = (problem: string, hint: string): never => {
    throw new InputError(problem, { at: location, hint });
  };
  const successor: Successor = { kinds: [], values: [] };
  let depth = 0;
  for (const item of Array.isArray(result) ? result : [result]) {
    const isModule = Array.isArray(item) && typeof item[0] === 'string' && item.slice(1).every(Number.isFinite);
    if (!isModule && (typeof item !== 'string' || item.includes('(')))
      throwError(`${formatValue(item)} is not a module`, "Return a list such as [['F', 2], '[+A]'].");
    const modules: Module[] = isModule
      ? [item as unknown as Module]
      : Array.from(item.replace(/\s/g, ''), (letter: string) => [letter]);
    for (const [moduleName, ...params] of modules) {
      const kind = alphabet.internKind(moduleName, params.length, () => location);
      depth += Number(kind === OPEN) - Number(kind === CLOSE);
      if (depth < 0) throwError('unmatched "]"', 'Balance the brackets.');
      successor.kinds.push(kind);
      successor.values.push(...params);
    }
  }
  return depth > 0 ? throwError('unmatched "["', 'Balance the brackets.') : successor;
}
