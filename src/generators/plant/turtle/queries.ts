import { InputError } from '../../../base/errors.ts';
import type { Vec3 } from '../../../math/vec3.ts';
import * as vec3 from '../../../math/vec3.ts';
import type { Alphabet, Word } from '../engine/word.ts';
import { H, L, P, type Turtle, U } from './turtle.ts';

/** A `?E` query module, with the turtle's position and heading at it. */
export interface Query {
  readonly position: Vec3;
  readonly heading: Vec3;
  /** The module's parameters, as the grammar set them. Write the response into them. */
  readonly values: Float64Array;
}

/** Answers all `?E` modules together, after the axiom and after each step. */
export type Environment = (queries: readonly Query[], step: number) => void;

const STATE_OFFSETS: Readonly<Record<string, number>> = { '?P': P, '?H': H, '?L': L, '?U': U };

export function hasQueries({ names }: Alphabet): boolean {
  return names.some((name) => name.length === 2 && name[0] === '?');
}

/** Fills the parameters of the query modules of `word` from the turtle state at which they occur in `image`. */
export function answerQueries(word: Word, image: Word, turtle: Turtle, step: number, environment?: Environment): void {
  const { names, arities, locators } = word.alphabet;
  const offsets = new Map<number, number>();
  for (let i = 0, offset = 0; i < word.length; offset += arities[word.kinds[i++]])
    if (names[word.kinds[i]][0] === '?') offsets.set(word.ids[i], offset);
  const queries: Query[] = [];
  const onQuery = (index: number, state: Float64Array): void => {
    const kind = image.kinds[index];
    const offset = offsets.get(image.ids[index]);
    const values =
      offset === undefined ? new Float64Array(arities[kind]) : word.values.subarray(offset, offset + arities[kind]);
    const stateOffset = STATE_OFFSETS[names[kind]];
    if (stateOffset !== undefined) values.set(state.subarray(stateOffset, stateOffset + Math.min(3, values.length)));
    else if (environment)
      queries.push({ position: vec3.fromArray(state, 0), heading: vec3.fromArray(state, 1), values });
    else
      throw new InputError('the grammar has ?E queries but no environment', {
        at: locators[kind](),
        hint: 'Pass --environment prune, light or avoid.',
      });
  };
  if (offsets.size > 0) turtle.interpret(image, { onQuery });
  if (queries.length > 0) environment?.(queries, step);
}
