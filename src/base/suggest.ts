import leven from 'leven';
import { formatValue, InputError, type Place } from './errors.ts';

const MAX_LISTED_NAMES = 24;

/** Returns a hint for an unknown name: the closest of `validNames` by edit distance, or all of them if they are few. */
export function suggestName(name: string, validNames: Iterable<string>): string | undefined {
  const names = [...validNames];
  let nearest: string | undefined;
  let minEditDistance = Math.max(1, Math.floor(name.length / 2.5)) + 1;
  for (const candidate of names) {
    if (Math.abs(candidate.length - name.length) >= minEditDistance) continue;
    const editDistance = leven(name.toLowerCase(), candidate.toLowerCase(), { maxDistance: minEditDistance });
    if (editDistance < minEditDistance) {
      nearest = candidate;
      minEditDistance = editDistance;
    }
  }
  if (nearest !== undefined) return `Did you mean ${formatValue(nearest)}?`;
  return names.length > 0 && names.length <= MAX_LISTED_NAMES ? `Choose from: ${names.join(', ')}.` : undefined;
}

/** Throws on an unknown option, which would otherwise be silently ignored. */
export function checkKeys(options: object, validKeys: ReadonlySet<string>, owner: string, location?: Place): void {
  for (const key in options) {
    if (!validKeys.has(key))
      throw new InputError(`${owner} has no option ${formatValue(key)}`, {
        at: location,
        hint: suggestName(key, validKeys),
      });
  }
}
