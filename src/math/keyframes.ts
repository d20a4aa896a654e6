import { formatValue, InputError } from '../base/errors.ts';
import { type Ease, resolveEase } from './easing.ts';
import { findFloorIndex } from './scalar.ts';

/** One keyframe. */
export interface Key<T> {
  /** Seconds. */
  readonly time: number;
  readonly value: T;
  /** The easing from this key to the next. Default: linear. */
  readonly ease?: Ease;
}

/** A keyframe track. Before the first key and after the last, the value is held. */
export interface Keyframes<T> {
  readonly keys: readonly Key<T>[];
}

/** A pure function of the time in seconds. */
export type TimeFunction<T> = (t: number) => T;

/** A constant, keyframes, or a pure function of the time in seconds. */
export type Animated<T> = T | Keyframes<T> | TimeFunction<T>;

/** Interpolates between two values, for `amount` from 0 to 1. */
export type Interpolator<T> = (from: T, to: T, amount: number) => T;

/** Keyframes from a table of times and values, with one easing for all: `keys({ 0: 'red', 1.5: 'blue' }, 'smooth')`. */
export function keys<const T>(table: Readonly<Record<number, T>>, ease?: Ease): Keyframes<T> {
  return { keys: Object.entries(table).map(([time, value]) => ({ time: Number(time), value, ease })) };
}

export function isKeyframes<T>(value: Animated<T>): value is Keyframes<T> {
  return typeof value === 'object' && value !== null && Array.isArray((value as Keyframes<T>).keys);
}

export function isAnimated<T>(value: Animated<T>): value is Keyframes<T> | TimeFunction<T> {
  return typeof value === 'function' || isKeyframes(value);
}

/** Interpolates numbers, and arrays and records of numbers. Any other value is held until the next key. */
export function interpolateValues<T>(from: T, to: T, amount: number): T {
  if (typeof from === 'number' && typeof to === 'number') return (from + (to - from) * amount) as T;
  if (Array.isArray(from) || Array.isArray(to)) {
    // A scalar is broadcast against an array, as a scale of 2 is to [2, 2, 2].
    const getComponent = (value: unknown, i: number): unknown => (Array.isArray(value) ? value[i] : value);
    return ((Array.isArray(from) ? from : to) as unknown[]).map((_, i) =>
      interpolateValues(getComponent(from, i), getComponent(to, i), amount),
    ) as T;
  }
  if (from?.constructor !== Object || 'mimeType' in (from as object)) return from;
  const pairs = Object.entries(from as object).map(([name, fieldValue]) => [
    name,
    interpolateValues(fieldValue, to[name as keyof T], amount),
  ]);
  return Object.fromEntries(pairs);
}

/** Converts any animated value to a function of time. */
export function sampler<T>(value: Animated<T>, interpolate: Interpolator<T> = interpolateValues): TimeFunction<T> {
  if (typeof value === 'function') return value as TimeFunction<T>;
  if (!isKeyframes(value)) return () => value;
  const invalidKey = value.keys.find((key) => !Number.isFinite(key.time) || key.value === undefined);
  if (invalidKey || value.keys.length === 0) {
    throw new InputError(
      invalidKey ? `${formatValue(invalidKey)} is not a valid keyframe` : 'the keyframe list is empty',
      {
        hint: 'Give each key a time in seconds and a value.',
      },
    );
  }
  const sorted = value.keys.toSorted((a, b) => a.time - b.time);
  const times = Float64Array.from(sorted, (key) => key.time);
  const eases = sorted.map((key) => resolveEase(key.ease));
  return (t) => {
    const i = findFloorIndex(times, t);
    if (t <= times[i] || i === times.length - 1) return sorted[i].value;
    return interpolate(sorted[i].value, sorted[i + 1].value, eases[i]((t - times[i]) / (times[i + 1] - times[i])));
  };
}

/** The time of the last key among `values`. A function of time counts as lasting `functionDuration` seconds. */
export function getLastKeyTime(values: readonly unknown[], functionDuration = 4): number {
  const endTimes = values
    .filter(isAnimated)
    .flatMap((value) => (isKeyframes(value) ? value.keys.map(({ time }) => time) : [functionDuration]));
  return endTimes.reduce((a, b) => Math.max(a, b), 0);
}
