import { InputError, type Place } from '../../../base/errors.ts';
import { growArray } from '../../../math/arrays.ts';

/** The first three kinds of every alphabet: `[`, `]` and `%`. */
export const OPEN = 0;
export const CLOSE = 1;
export const CUT = 2;

export const MAX_KINDS = 256;

/** Interns module kinds as integers. A kind is a name and an arity, so `F` and `F(x)` differ. */
export class Alphabet {
  readonly names: string[] = [];
  readonly arities = new Uint8Array(MAX_KINDS);
  /** Per kind, the location of its first occurrence. */
  readonly locators: (() => Place)[] = [];
  private readonly kindsBySignature = new Map<string, number>();

  constructor() {
    for (const name of '[]%') this.internKind(name, 0, () => ({}));
  }

  internKind(name: string, arity: number, getLocation: () => Place): number {
    const existingKind = this.kindsBySignature.get(`${arity} ${name}`);
    if (existingKind !== undefined) return existingKind;
    if (this.names.length === MAX_KINDS || arity >= MAX_KINDS) {
      throw new InputError(
        `a grammar may have at most ${MAX_KINDS} kinds of module, with at most ${MAX_KINDS - 1} parameters each`,
        {
          at: getLocation(),
          hint: 'Distinguish modules by a parameter.',
        },
      );
    }
    const kind = this.names.push(name) - 1;
    this.kindsBySignature.set(`${arity} ${name}`, kind);
    this.arities[kind] = arity;
    this.locators.push(getLocation);
    return kind;
  }
}

/** A module as plain data: its name, then its parameters. */
export type Module = readonly [name: string, ...params: number[]];

/** A string of modules in flat arrays, whose capacity may exceed `length` and `valueCount`. */
export class Word {
  readonly alphabet: Alphabet;
  length = 0;
  valueCount = 0;
  kinds: Uint8Array = new Uint8Array(0);
  /** The parameters of all modules, concatenated. */
  values: Float64Array = new Float64Array(0);
  /** @internal Per module, an id that is stable over its lifetime. Filled only by a tracked derivation. */
  ids: Int32Array = new Int32Array(0);
  /** @internal Per module, a hash of its lineage, which seeds its random numbers. */
  keys: Int32Array = new Int32Array(0);

  constructor(alphabet: Alphabet) {
    this.alphabet = alphabet;
  }

  /** @internal */
  reserve(moduleCount: number, valueCount: number, isTracked: boolean): void {
    if (moduleCount > this.kinds.length) this.kinds = growArray(this.kinds, moduleCount);
    if (valueCount > this.values.length) this.values = growArray(this.values, valueCount);
    if (!isTracked || this.ids.length >= this.kinds.length) return;
    this.ids = growArray(this.ids, this.kinds.length);
    this.keys = growArray(this.keys, this.kinds.length);
  }

  copy(): Word {
    const { length, valueCount } = this;
    const kinds = this.kinds.slice(0, length);
    const ids = this.ids.slice(0, length);
    const values = this.values.slice(0, valueCount);
    return Object.assign(new Word(this.alphabet), { length, valueCount, kinds, ids, values });
  }

  *modules(): Generator<Module> {
    const { names, arities } = this.alphabet;
    for (let i = 0, offset = 0; i < this.length; offset += arities[this.kinds[i++]])
      yield [names[this.kinds[i]], ...this.values.subarray(offset, offset + arities[this.kinds[i]])];
  }

  /** Formats the word in grammar syntax, such as `F(2)[+A]`. */
  toString(): string {
    return Array.from(this.modules(), ([name, ...params]) => (params.length > 0 ? `${name}(${params})` : name)).join(
      '',
    );
  }
}
