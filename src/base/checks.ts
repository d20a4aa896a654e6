import { formatValue, InputError } from './errors.ts';

/** Throws unless `value` is finite and positive. `label` names it in the message, as in "sphere radius". */
export function checkPositive(value: number, label: string): void {
  if (!(Number.isFinite(value) && value > 0)) {
    throw new InputError(`${label} is ${formatValue(value)}`, { hint: 'Expected a number greater than 0.' });
  }
}

/** Throws unless `value` is an integer of at least `min`. */
export function checkCount(value: number, min: number, label: string): void {
  if (!(Number.isInteger(value) && value >= min)) {
    throw new InputError(`${label} is ${formatValue(value)}`, { hint: `Expected an integer of at least ${min}.` });
  }
}

/** Index of the first NaN or infinity, or -1. */
export function findNonFinite(values: ArrayLike<number>): number {
  for (let i = 0; i < values.length; i++) if (!Number.isFinite(values[i])) return i;
  return -1;
}
