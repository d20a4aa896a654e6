import { computed } from '@preact/signals';
import { mixColors, toHex } from '../../math/color.ts';
import { type Interpolator, isKeyframes, type Key, sampler } from '../../math/keyframes.ts';
import { DEFAULT_FPS } from '../../scene/animation/sampling.ts';
import { expandSeededValue } from '../../scene/params/distribution.ts';
import { DEFAULT_SEED, toKebabCase } from '../../scene/params/generator.ts';
import type { ParamInfo } from '../../scene/params/params.ts';
import { time } from './clock.ts';
import { editJob, job, omitKeys, setParam } from './document.ts';
import { buildOutput, description } from './engine.ts';

/**
 * A parameter, or a part of one, with its value and setter. Editors, handles and keyframe rows all operate on bindings.
 */
export interface Binding<T = unknown> {
  /** Unique among all bindings. */
  readonly id: string;
  readonly label: string;
  readonly info: ParamInfo;
  /** The default if `isSet` is false. */
  readonly value: T;
  readonly isSet: boolean;
  /** Undefined resets it to its default. */
  set(value: T | undefined): void;
}

export function formatLabel(name: string): string {
  return toKebabCase(name)
    .replaceAll('-', ' ')
    .replace(/^./, (first) => first.toUpperCase());
}

function createBinding(
  id: string,
  label: string,
  info: ParamInfo,
  explicitValue: unknown,
  set: Binding['set'],
): Binding {
  const value = info.motifs ? expandSeededValue(info, explicitValue, job.value?.seed ?? DEFAULT_SEED) : explicitValue;
  return { id, label, info, value: value ?? info.default, isSet: explicitValue !== undefined, set };
}

/**
 * Sets a parameter. If it selects a default file, also unsets the file parameter that overrides it, and that file's
 * variables.
 */
function setParamAndClearFile(name: string, value: unknown): void {
  const [fileParam] =
    Object.entries(description.value?.params ?? {}).find(([, info]) => info.defaultFiles?.by === name) ?? [];
  const staleNames = fileParam === undefined ? [] : [fileParam, ...Object.keys(buildOutput.value?.variables ?? {})];
  const otherParams = omitKeys(job.value?.params, name, ...staleNames);
  editJob({ params: value === undefined ? otherParams : { ...otherParams, [name]: value } }, name);
}

export const paramBindings = computed(() =>
  Object.entries(description.value?.params ?? {})
    .filter(([name]) => name !== description.value?.sourceParam)
    .map(([name, info]) =>
      createBinding(name, formatLabel(name), info, job.value?.params?.[name], (value) =>
        setParamAndClearFile(name, value),
      ),
    ),
);

export const variableBindings = computed(() =>
  Object.entries(buildOutput.value?.variables ?? {}).map(([name, variable]) =>
    createBinding(name, name, { kind: 'number', ...variable }, job.value?.params?.[name], (value) =>
      setParam(name, value),
    ),
  ),
);

/** The bindings of a list's items or a record's fields. */
export function getChildBindings({ id, label, info: { of, fields }, value, set }: Binding): Binding[] {
  if (of && Array.isArray(value))
    return value.map((item, i) =>
      createBinding(`${id}.${i}`, `${label} ${i + 1}`, of, item, (next) => set(value.with(i, next ?? of.default))),
    );
  const record = (value ?? {}) as Record<string, unknown>;
  return Object.entries(fields ?? {}).map(([name, info]) =>
    createBinding(`${id}.${name}`, formatLabel(name), info, record[name], (next) =>
      set(next === undefined ? omitKeys(record, name) : { ...record, [name]: next }),
    ),
  );
}

/** Every enabled binding with all its descendants. */
export function flattenBindings(bindings: readonly Binding[]): Binding[] {
  return bindings.flatMap((binding) =>
    binding.info.optional && !binding.isSet ? [] : [binding, ...flattenBindings(getChildBindings(binding))],
  );
}

export function getKeyframes({ value }: Binding): readonly Key<unknown>[] | undefined {
  return isKeyframes(value) ? value.keys : undefined;
}

/** Rounds a time to the nearest frame. */
export function snapToFrame(t: number): number {
  return Number((Math.round(t * DEFAULT_FPS) / DEFAULT_FPS).toFixed(4));
}

export function isKeyAtTime(key: Key<unknown>, t: number): boolean {
  return snapToFrame(key.time) === snapToFrame(t);
}

/** Inserts `key`, replacing any key at the same time. */
export function upsertKey(keys: readonly Key<unknown>[], key: Key<unknown>): { keys: Key<unknown>[] } {
  return { keys: [...keys.filter((other) => !isKeyAtTime(other, key.time)), key].sort((a, b) => a.time - b.time) };
}

/**
 * Binds a keyframed parameter to its value at the current time, with a setter that sets a key. Returns any other
 * binding unchanged.
 */
export function bindToCurrentTime(binding: Binding): Binding {
  const keys = getKeyframes(binding);
  if (!keys) return binding;
  const interpolate: Interpolator<unknown> | undefined =
    binding.info.kind === 'color'
      ? (from, to, amount) => toHex(mixColors(from as string, to as string, amount))
      : undefined;
  const set = (value: unknown): void => {
    const t = time.peek();
    binding.set(
      upsertKey(keys, { ease: 'smooth', ...keys.find((key) => isKeyAtTime(key, t)), time: snapToFrame(t), value }),
    );
  };
  return { ...binding, value: sampler({ keys }, interpolate)(time.value), set };
}

/** Removes the key at the current time, or adds one if there is none. Removing the last key leaves a constant. */
export function toggleKey(binding: Binding): void {
  const keys = getKeyframes(binding) ?? [];
  const t = time.peek();
  const { value } = bindToCurrentTime(binding);
  const otherKeys = keys.filter((key) => !isKeyAtTime(key, t));
  if (otherKeys.length === keys.length) binding.set(upsertKey(keys, { time: snapToFrame(t), value, ease: 'smooth' }));
  else binding.set(otherKeys.length > 0 ? { keys: otherKeys } : value);
}
