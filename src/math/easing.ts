import { formatValue, InputError } from '../base/errors.ts';
import { suggestName } from '../base/suggest.ts';
import { clamp } from './scalar.ts';

/** Maps progress in [0, 1] to a value that starts at 0 and ends at 1. */
export type EaseFunction = (progress: number) => number;

/** Four parabolas, each a quarter as high as the one before. */
function bounce(u: number): number {
  const x = 2.75 * u;
  const [apex, height] = x < 1 ? [0, 1] : x < 2 ? [1.5, 1 / 4] : x < 2.5 ? [2.25, 1 / 16] : [2.625, 1 / 64];
  return 1 - height + (x - apex) ** 2;
}

/** The built-in easing functions, by name. */
export const EASES = {
  linear: (u) => u,
  hold: (u) => (u < 1 ? 0 : 1),
  smooth: (u) => u * u * (3 - 2 * u),
  in: (u) => u * u * u,
  out: (u) => 1 - (1 - u) ** 3,
  'in-out': (u) => (u < 0.5 ? 4 * u * u * u : 1 - 4 * (1 - u) ** 3),
  sine: (u) => 0.5 - 0.5 * Math.cos(Math.PI * u),
  back: (u) => 1 + (u - 1) ** 2 * (2.7 * u - 1),
  elastic: (u) => 1 - (1 - u) * Math.exp(-4 * u) * Math.cos(6.5 * Math.PI * u),
  bounce,
} as const satisfies Record<string, EaseFunction>;

/** The name of a built-in easing function. */
export type EaseName = keyof typeof EASES;
/** An easing function, or the name of a built-in one. */
export type Ease = EaseName | EaseFunction;

export function resolveEase(ease: Ease = 'linear'): EaseFunction {
  if (typeof ease === 'function') return ease;
  if (Object.hasOwn(EASES, ease)) return EASES[ease];
  throw new InputError(`unknown easing ${formatValue(ease)}`, { hint: suggestName(String(ease), Object.keys(EASES)) });
}

/** Returns 0 until `start`, 1 from `end`, and an eased value between them. */
export function ramp(t: number, start: number, end: number, ease: Ease = 'smooth'): number {
  return resolveEase(ease)(t >= end ? 1 : t <= start ? 0 : clamp((t - start) / (end - start)));
}
