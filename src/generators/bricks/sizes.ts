import { formatValue, InputError } from '../../base/errors.ts';
import type { BrickSize } from './brick.ts';

export const DEFAULT_SIZES = ['1x1', '1x2', '1x3', '1x4', '1x6', '1x8', '2x2', '2x3', '2x4', '2x6', '2x8'];

export const MAX_SIDE_STUDS = 16;

/**
 * Parses brick sizes such as `2x4` into distinct sizes, largest first. 1x1 is always included, so that any cell can be
 * filled.
 */
export function parseSizes(sizeTexts: readonly string[] = DEFAULT_SIZES): BrickSize[] {
  const tokens = sizeTexts.flatMap((text) => text.replace(/\s*[x×*]\s*/gi, 'x').split(/[\s,;]+/));
  const sizes = new Map<string, BrickSize>();
  for (const token of ['1x1', ...tokens.filter(Boolean)]) {
    const [short, long] = (/^(\d+)x(\d+)$/.exec(token) ?? [])
      .slice(1)
      .map(Number)
      .sort((a, b) => a - b);
    if (!(short >= 1 && long <= MAX_SIDE_STUDS)) {
      throw new InputError(`${formatValue(token)} is not a valid brick size`, {
        at: { item: 'parameter sizes' },
        hint: `Pass sizes such as 2x4, with sides of 1 to ${MAX_SIDE_STUDS} studs.`,
      });
    }
    sizes.set(`${short}x${long}`, [short, long]);
  }
  return [...sizes.values()].sort((a, b) => b[0] * b[1] - a[0] * a[1] || b[0] - a[0]);
}

/**
 * Lists both orientations of each size as [width, depth], in order. With `isXFirst`, the one that is long in x comes
 * first.
 */
export function listFootprints(sizes: readonly BrickSize[], isXFirst: boolean): [width: number, depth: number][] {
  return sizes.flatMap(([short, long]) => {
    const orientations: [number, number][] = [
      [long, short],
      [short, long],
    ];
    return short === long ? [orientations[0]] : isXFirst ? orientations : orientations.reverse();
  });
}
