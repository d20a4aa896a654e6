import { formatValue, InputError } from '../../base/errors.ts';
import { memoryFiles, type ReadContext } from '../../base/files.ts';
import { suggestName } from '../../base/suggest.ts';
import { createRandom, type Random } from '../../math/random.ts';
import { lasting } from '../animation/retime.ts';
import type { Child, Scene, Variable } from '../graph/node-types.ts';
import { checkDuration, toScene } from '../graph/scene.ts';
import { type InputsOf, type Loader, number, type Params, parseParams, type ValuesOf } from './params.ts';

/** The second argument of a generator's `build` function. */
export interface BuildContext extends ReadContext, Loader {
  readonly seed: number;
  /** A stream from the seed. Use `random.for(key)` for an independent stream per element. */
  readonly random: Random;
  /** The requested duration in seconds. If `build` returns another duration, its scene is trimmed or extended. */
  readonly duration: number | undefined;
  /** Metres per unit of the user's files, for a generator that reads coordinates from a file itself. */
  readonly scale: number | undefined;
  readonly signal: AbortSignal | undefined;
  /** Whether a fast, coarse result is enough, as it is while the user drags a control. If so, a full build follows. */
  isDraft(): boolean;
  /** Reports the completed fraction, from 0 to 1. */
  progress(fraction: number, label?: string): void;
  /** Declares a user-settable number of the built scene, and returns the user's value if there is one. */
  variable(name: string, variable: Variable): number | undefined;
}

/** Options for calling a generator. */
export interface BuildOptions
  extends Partial<
    Pick<
      BuildContext,
      'seed' | 'duration' | 'scale' | 'signal' | 'progress' | 'isDraft' | 'notice' | 'files' | 'loadScene'
    >
  > {
  /** Values for the variables that the built scene declares. */
  readonly variables?: Readonly<Record<string, unknown>>;
}

/** The argument of `defineGenerator`. */
export interface GeneratorDefinition<P extends Params> {
  /** One sentence, for `--help` and the studio. */
  readonly summary?: string;
  readonly params?: P;
  /** Whether `build` declares variables. If not, an unknown name is rejected before it runs. */
  readonly hasVariables?: boolean;
  build(params: ValuesOf<P>, context: BuildContext): Child | Promise<Child>;
}

/** A function from parameters to a scene, with a description of those parameters. */
export interface Generator<P extends Params = Params> {
  (params?: InputsOf<P>, options?: BuildOptions): Promise<Scene>;
  readonly summary: string;
  readonly params: P;
}

/** A generator whose parameter types are known only at run time. */
export interface AnyGenerator {
  (params: never, options?: BuildOptions): Promise<Scene>;
  readonly summary: string;
  readonly params: Params;
}

export const DEFAULT_SEED = 1;

export function toKebabCase(name: string): string {
  return name.replace(/(?<=[a-z0-9])[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
}

function checkParamNames(names: readonly string[], validNames: readonly string[]): void {
  const unknown = names.find((name) => !validNames.includes(name));
  if (unknown === undefined) return;
  throw new InputError(`unknown parameter ${formatValue(unknown)}`, {
    hint: suggestName(unknown, validNames) ?? 'Remove it.',
  });
}

/** Creates a generator from its parameter schema and a function that builds a scene. */
export function defineGenerator<P extends Params = Record<never, never>>(
  definition: GeneratorDefinition<P>,
): Generator<P> {
  const { summary = '', params = {} as P, hasVariables = false } = definition;

  async function generate(inputs: InputsOf<P> = {}, options: BuildOptions = {}): Promise<Scene> {
    const {
      seed = DEFAULT_SEED,
      duration,
      signal,
      files = memoryFiles(),
      loadScene,
      variables: variableValues = {},
    } = options;
    const loader = { files, loadScene, seed };
    checkParamNames(
      [...Object.keys(inputs), ...(hasVariables ? [] : Object.keys(variableValues))],
      Object.keys(params),
    );
    if (duration !== undefined) checkDuration(duration);
    const values = await parseParams(params, inputs, (name) => `parameter ${toKebabCase(name)}`, loader);
    const variables = new Map<string, Variable>();
    const content = await definition.build(values, {
      ...loader,
      random: createRandom(seed),
      duration,
      scale: options.scale,
      signal,
      isDraft: options.isDraft ?? ((): boolean => false),
      notice: options.notice ?? ((): void => {}),
      progress(fraction: number, label?: string): void {
        signal?.throwIfAborted();
        options.progress?.(fraction, label);
      },
      variable(name: string, variable: Variable): number | undefined {
        variables.set(name, variable);
        return Object.hasOwn(variableValues, name) && Number.isFinite(variableValues[name])
          ? (variableValues[name] as number)
          : undefined;
      },
    });
    signal?.throwIfAborted();
    checkParamNames(Object.keys(variableValues), [...variables.keys(), ...Object.keys(params)]);
    for (const [name, variable] of variables) {
      if (Object.hasOwn(variableValues, name))
        await number(variable).parse(variableValues[name] as number, `variable ${name}`, loader);
    }
    if (!content)
      throw new InputError(`build returned ${formatValue(content)}`, { hint: 'Return a scene, a node or a mesh.' });
    const builtScene = toScene(content);
    const retimed =
      duration === undefined || Math.abs(duration - builtScene.duration) < 1e-9
        ? builtScene
        : lasting(builtScene, duration);
    return { ...retimed, variables: Object.fromEntries(variables) };
  }

  return Object.assign(generate, { summary, params });
}

export function isGenerator(value: unknown): value is AnyGenerator {
  return typeof value === 'function' && 'params' in value;
}
