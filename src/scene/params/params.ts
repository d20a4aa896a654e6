import { z } from 'zod';
import { formatValue, InputError } from '../../base/errors.ts';
import type { Files } from '../../base/files.ts';
import { checkKeys, suggestName } from '../../base/suggest.ts';
import { COLOR_HINT, type Color, parseColor } from '../../math/color.ts';
import { EASES, type EaseName } from '../../math/easing.ts';
import { type Animated, isKeyframes } from '../../math/keyframes.ts';
import type { Vec2 } from '../../math/vec2.ts';
import type { Vec3 } from '../../math/vec3.ts';
import type { JsonRecord } from '../graph/json.ts';
import type { Scene } from '../graph/node-types.ts';

/** The kind of a parameter, which selects its flag syntax and its studio control. */
export type ParamKind =
  | 'number'
  | 'integer'
  | 'toggle'
  | 'choice'
  | 'color'
  | 'text'
  | 'vector'
  | 'point'
  | 'points'
  | 'curve'
  | 'outlines'
  | 'list'
  | 'record'
  | 'structured'
  | 'file'
  | 'image'
  | 'shape'
  | 'scene';

/** A parameter's schema as plain data. Flags, help, studio controls and reference docs are generated from it. */
export interface ParamInfo {
  readonly kind: ParamKind;
  readonly default: unknown;
  readonly doc?: string;
  /** For a list, the minimum length. */
  readonly min?: number;
  readonly max?: number;
  /** The slider increment. */
  readonly step?: number;
  readonly unit?: string;
  readonly options?: readonly string[];
  /** Whether a curve is closed. */
  readonly closed?: boolean;
  /** The accepted file extensions. */
  readonly accept?: readonly string[];
  /** A list's items. */
  readonly of?: ParamInfo;
  /** A record's fields. */
  readonly fields?: Readonly<Record<string, ParamInfo>>;
  /** For a record that the seed fills: its parameter distributions, by name. See `seeded`. */
  readonly motifs?: Readonly<Record<string, JsonRecord>>;
  /** Whether evolution may change it. Default: true. */
  readonly evolves?: boolean;
  /** Whether it also takes keyframes. */
  readonly animated?: boolean;
  /** Whether it is undefined unless set. `default` is then only the studio's initial value. */
  readonly optional?: boolean;
  /** For an optional file: its content while unset, keyed by the value of the choice parameter named `by`. */
  readonly defaultFiles?: { readonly by: string; readonly files: Readonly<Record<string, InlineFile>> };
  /** The slider range of a number that has no limits. */
  readonly span?: readonly [min: number, max: number];
}

/** A file specified by its content. */
export type InlineFile =
  { readonly name: string; readonly text: string } | { readonly name: string; readonly base64: string };

/** A source with its own parameters and settings. */
export interface SourceReference {
  /** A generator's or a primitive's name, or a file. */
  readonly source: string | InlineFile;
  readonly params?: Readonly<Record<string, unknown>>;
  readonly seed?: number;
  readonly duration?: number;
  /** For a shape, the time to sample. Default: the end. */
  readonly time?: number;
  readonly up?: 'y' | 'z';
  readonly scale?: number;
}

/** Loads the files and sources that parameters name. */
export interface Loader {
  readonly files: Files;
  readonly seed?: number;
  loadScene?(reference: SourceReference): Promise<Scene>;
}

/** A parameter: it parses a user's `In` value into the `Out` value that `build` receives. */
export interface Param<In, Out = In> {
  readonly info: ParamInfo;
  /** Validates a value and loads what it names. `path` identifies it in errors. */
  parse(value: In | undefined, path: string, loader: Loader): Promise<Out>;
}

/** A generator's parameters, by name. */
export type Params = Readonly<Record<string, Param<never, unknown>>>;
/** The values that a caller may pass for the parameters `P`. */
export type InputsOf<P extends Params> = { readonly [K in keyof P]?: Parameters<P[K]['parse']>[0] };
/** The parsed values that `build` receives for the parameters `P`. */
export type ValuesOf<P extends Params> = { readonly [K in keyof P]: Awaited<ReturnType<P[K]['parse']>> };

/** The options that every parameter accepts. */
export interface ParamOptions<T> {
  readonly default: T;
  /** One sentence, for `--help` and the studio. */
  readonly doc?: string;
  /** False excludes it from evolution, as suits a resolution. */
  readonly evolves?: boolean;
}

/** Options of `number` and `integer`. */
export interface NumberOptions extends ParamOptions<number> {
  readonly min?: number;
  readonly max?: number;
  readonly step?: number;
  readonly unit?: string;
}

function rejectValue(value: unknown, path: string, hint: string | undefined): never {
  throw new InputError(value === undefined ? 'the value is missing' : `invalid value ${formatValue(value)}`, {
    at: { item: path },
    hint,
  });
}

type HintFunction = (value: unknown) => string | undefined;

/** Validates a value against a zod schema. `path` identifies it in errors, and `hint` supplies the remedy. */
export function checkValue<T>(schema: z.ZodType<T>, value: unknown, path: string, hint?: HintFunction): T {
  const result = schema.safeParse(value, { reportInput: true });
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  const item = path + issue.path.map((step) => (typeof step === 'number' ? `[${step}]` : `.${String(step)}`)).join('');
  if (issue.code === 'unrecognized_keys') {
    const validKeys = issue.path.length === 0 && schema instanceof z.ZodObject ? Object.keys(schema.shape) : [];
    throw new InputError(`unknown field ${formatValue(issue.keys[0])}`, {
      at: { item },
      hint: suggestName(issue.keys[0], validKeys) ?? 'Remove it.',
    });
  }
  return rejectValue(item === path ? value : issue.input, item, hint?.(value) ?? `${issue.message}.`);
}

/** A parameter that a zod schema validates. */
export function createSchemaParam<T>(info: ParamInfo, schema: z.ZodType<T>, hint?: HintFunction): Param<T> {
  return { info, parse: async (input, path) => checkValue(schema, input ?? info.default, path, hint) };
}

/** "from 1 to 5", "of 1 or more" or ''. */
export function describeRange({ min, max }: Pick<ParamInfo, 'min' | 'max'>): string {
  if (min !== undefined && max !== undefined) return `from ${min} to ${max}`;
  return min !== undefined ? `of ${min} or more` : max !== undefined ? `of ${max} or less` : '';
}

function createNumberParam(kind: 'number' | 'integer', options: NumberOptions): Param<number> {
  const schema = (kind === 'integer' ? z.int() : z.number()).min(options.min ?? -Infinity).max(options.max ?? Infinity);
  const hint = `Expected ${kind === 'integer' ? 'an integer' : 'a number'} ${describeRange(options)}`;
  return createSchemaParam({ kind, ...options }, schema, () => `${hint.trim()}.`);
}

/** A numeric parameter. */
export function number(options: NumberOptions): Param<number> {
  return createNumberParam('number', options);
}

/** An integer parameter. */
export function integer(options: NumberOptions): Param<number> {
  return createNumberParam('integer', options);
}

/** A boolean parameter. */
export function toggle(options: ParamOptions<boolean>): Param<boolean> {
  return createSchemaParam({ kind: 'toggle', ...options }, z.boolean(), () => 'Expected true or false.');
}

/** An enumerated parameter. The default is the first option. */
export function choice<const T extends string>(
  options: readonly T[],
  rest: Partial<ParamOptions<NoInfer<T>>> = {},
): Param<T> {
  const schema = z.enum(options) as z.ZodType<unknown> as z.ZodType<T>;
  return createSchemaParam({ kind: 'choice', default: options[0], options, ...rest }, schema, (value) =>
    suggestName(String(value), options),
  );
}

/** A colour parameter. */
export function color(options: ParamOptions<Color>): Param<Color> {
  return createSchemaParam({ kind: 'color', ...options }, z.custom<Color>(parseColor), () => COLOR_HINT);
}

/** A string parameter. */
export function text(options: ParamOptions<string>): Param<string> {
  return createSchemaParam({ kind: 'text', ...options }, z.string());
}

const VEC2_SCHEMA = z.tuple([z.number(), z.number()]);
const VEC3_SCHEMA = z.tuple([z.number(), z.number(), z.number()]);

/** A 3D vector parameter that is not a position, such as a size or a direction. */
export function vector(options: ParamOptions<Vec3>): Param<Vec3> {
  return createSchemaParam<Vec3>({ kind: 'vector', ...options }, VEC3_SCHEMA, () => 'Expected [x, y, z].');
}

/** A position parameter, which the studio shows as a draggable handle. */
export function point(options: ParamOptions<Vec3>): Param<Vec3> {
  return createSchemaParam<Vec3>({ kind: 'point', ...options }, VEC3_SCHEMA, () => 'Expected [x, y, z].');
}

/** Options of `points` and `curve`. */
export interface PointsOptions extends ParamOptions<readonly Vec3[]> {
  /** The minimum point count. */
  readonly min?: number;
  readonly max?: number;
}

function createPointListParam(kind: 'points' | 'curve', options: PointsOptions): Param<readonly Vec3[]> {
  const schema = z
    .array(VEC3_SCHEMA)
    .min(options.min ?? 0)
    .max(options.max ?? Infinity);
  const lengthRange = describeRange(options);
  return createSchemaParam<readonly Vec3[]>(
    { kind, ...options },
    schema,
    () => `Expected a list of [x, y, z] points${lengthRange && `, with a length ${lengthRange}`}.`,
  );
}

/** A parameter for a list of positions, which the studio shows as draggable handles. */
export function points(options: PointsOptions): Param<readonly Vec3[]> {
  return createPointListParam('points', options);
}

/** A parameter for the control points of a curve. Pass its value to `spline`. */
export function curve(options: PointsOptions & { readonly closed?: boolean }): Param<readonly Vec3[]> {
  return createPointListParam('curve', { min: 2, ...options });
}

/** A parameter for closed 2D rings, which the user can draw in the studio. */
export function outlines(options: ParamOptions<readonly (readonly Vec2[])[]>): Param<readonly (readonly Vec2[])[]> {
  const hint = 'Expected a list of rings, each a list of three or more [x, y] points.';
  return createSchemaParam<readonly (readonly Vec2[])[]>(
    { kind: 'outlines', ...options },
    z.array(z.array(VEC2_SCHEMA).min(3)).min(1),
    () => hint,
  );
}

/** A parameter for any JSON that a zod schema accepts. */
export function structured<T>(schema: z.ZodType<T>, options: ParamOptions<T>): Param<T> {
  return createSchemaParam({ kind: 'structured', ...options }, schema);
}

/** A parameter for a list of values of another parameter. */
export function list<In, Out>(
  itemParam: Param<In, Out>,
  options: ParamOptions<readonly NoInfer<In>[]> & { readonly min?: number; readonly max?: number },
): Param<readonly In[], Out[]> {
  return {
    info: { kind: 'list', of: itemParam.info, ...options },
    async parse(input: readonly In[] | undefined, path: string, loader: Loader): Promise<Out[]> {
      const items = input ?? options.default;
      if (!Array.isArray(items) || items.length < (options.min ?? 0) || items.length > (options.max ?? Infinity)) {
        const lengthRange = describeRange(options);
        rejectValue(items, path, `Expected a list${lengthRange && ` with a length ${lengthRange}`}.`);
      }
      const values: Out[] = [];
      for (const item of items) values.push(await itemParam.parse(item, `${path}[${values.length}]`, loader));
      return values;
    },
  };
}

export function getParamInfos(params: Params): Record<string, ParamInfo> {
  return Object.fromEntries(Object.entries(params).map(([name, param]) => [name, param.info]));
}

/** Validates and loads a value for each of `params`. Errors identify it as `getPath(name)`. */
export async function parseParams<P extends Params>(
  params: P,
  inputs: InputsOf<P>,
  getPath: (name: string) => string,
  loader: Loader,
): Promise<ValuesOf<P>> {
  const values: Record<string, unknown> = {};
  for (const [name, param] of Object.entries(params))
    values[name] = await param.parse(inputs[name] as undefined, getPath(name), loader);
  return values as ValuesOf<P>;
}

/** A parameter with named fields. An omitted field takes its default. */
export function record<P extends Params>(
  fields: P,
  { doc }: { readonly doc?: string } = {},
): Param<InputsOf<P>, ValuesOf<P>> {
  const required = Object.entries(getParamInfos(fields)).filter(([, info]) => !info.optional);
  return {
    info: {
      kind: 'record',
      fields: getParamInfos(fields),
      doc,
      default: Object.fromEntries(required.map(([name, info]) => [name, info.default])),
    },
    parse(inputs: InputsOf<P> | undefined = {}, path: string, loader: Loader): Promise<ValuesOf<P>> {
      if (inputs?.constructor !== Object)
        rejectValue(inputs, path, `Expected a record with the fields ${Object.keys(fields).join(', ')}.`);
      checkKeys(inputs, new Set(Object.keys(fields)), 'the record', { item: path });
      return parseParams(fields, inputs, (name) => `${path}.${name}`, loader);
    },
  };
}

/** Makes a parameter undefined unless it is set. */
export function optional<In, Out>(param: Param<In, Out>): Param<In, Out | undefined> {
  return {
    info: { ...param.info, optional: true },
    parse: async (value, path, loader) =>
      value === undefined || value === null ? undefined : param.parse(value, path, loader),
  };
}

/** Gives an optional file parameter the files that editors show in its place, by the value of the parameter `by`. */
export function withDefaultFiles<In, Out>(
  param: Param<In, Out>,
  by: string,
  files: Readonly<Record<string, InlineFile>>,
): Param<In, Out> {
  return { ...param, info: { ...param.info, defaultFiles: { by, files } } };
}

const KEYFRAMES_SCHEMA = z.object({
  keys: z
    .array(
      z.strictObject({
        time: z.number(),
        value: z.unknown(),
        ease: z.enum(Object.keys(EASES) as EaseName[]).optional(),
      }),
    )
    .min(1),
});

/** Makes a parameter also accept `{ keys: [{ time, value, ease }] }` or, in code, a function of time. */
export function animated<T>(
  param: Param<T>,
  { default: defaultValue }: { readonly default?: Animated<T> } = {},
): Param<Animated<T>> {
  const info = { ...param.info, animated: true, default: defaultValue ?? param.info.default };
  return {
    info,
    async parse(input: Animated<T> | undefined, path: string, loader: Loader): Promise<Animated<T>> {
      const value = input ?? (info.default as Animated<T>);
      if (typeof value === 'function') return value;
      if (!isKeyframes(value)) return param.parse(value, path, loader);
      const { keys } = checkValue(KEYFRAMES_SCHEMA, value, path);
      const parsed = keys.map(async (key, i) => ({
        ...key,
        value: await param.parse(key.value as T, `${path}.keys[${i}].value`, loader),
      }));
      return { keys: await Promise.all(parsed) };
    },
  };
}
