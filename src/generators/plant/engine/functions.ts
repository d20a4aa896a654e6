import { InputError } from '../../../base/errors.ts';
import { hashPair, randomAt } from '../../../math/random.ts';
import { clamp, RADIANS_PER_DEGREE } from '../../../math/scalar.ts';
import type { Script } from '../../../script/script.ts';
import type { Grammar } from './grammar.ts';

/** Counter-based random numbers that depend only on the seed, the pass and the module's lineage hash. */
export class ModuleRandom {
  seed: number;
  /** Distinguishes the passes over the word. */
  salt = 0;
  key = 0;
  counter = 0;

  constructor(seed: number) {
    this.seed = seed;
  }

  readonly next = (): number => randomAt(this.seed ^ this.salt, this.key, this.counter++);

  nextNormal(): number {
    return Math.sqrt(-2 * Math.log(1 - this.next())) * Math.cos(2 * Math.PI * this.next());
  }

  /** Samples a gamma distribution with Marsaglia and Tsang's method. */
  nextGamma(shape: number): number {
    if (!(shape > 0 && shape < Infinity)) return NaN;
    if (shape < 1) return this.nextGamma(shape + 1) * this.next() ** (1 / shape);
    for (const d = shape - 1 / 3; ;) {
      const x = this.nextNormal();
      const cube = (1 + x / Math.sqrt(9 * d)) ** 3;
      if (cube > 0 && Math.log(this.next()) <= (x * x) / 2 + d * (1 - cube + Math.log(cube))) return d * cube;
    }
  }
}

export const RANDOM_CALL_PATTERN = /\b(ran|nran|bran|biran)\s*\(/;

const MAX_TRIALS = 100_000;
const sigmoid = (fraction: number): number => 1 / (1 + Math.exp(5 - 10 * fraction));

/**
 * The growth functions that grammars can call: the fraction of its final size that an organ has at `age`, and the
 * matching derivatives for `solve` rules.
 */
export const GROWTH_FUNCTIONS = {
  linear: (age: number, duration: number): number => clamp(age / duration),
  cubic: (age: number, duration: number): number => clamp(age / duration) ** 2 * (3 - 2 * clamp(age / duration)),
  logistic: (age: number, duration: number): number =>
    (sigmoid(clamp(age / duration)) - sigmoid(0)) / (sigmoid(1) - sigmoid(0)),
  linear_rate: (gain: number, duration: number): number => gain / duration,
  cubic_rate: (age: number, gain: number, duration: number): number =>
    ((6 * gain) / duration) * clamp(age / duration) * (1 - clamp(age / duration)),
  logistic_rate: (size: number, limit: number, rate: number): number => rate * size * (1 - size / limit),
};

/** Adds cpfg's functions, whose angles are in degrees, and the growth functions to `script`. */
export function addHostFunctions(script: Script, { view: { functions }, file }: Grammar, random: ModuleRandom): void {
  const hostFunctions: Record<string, (...args: number[]) => number> = {
    ...GROWTH_FUNCTIONS,
    sin: (x) => Math.sin(x * RADIANS_PER_DEGREE),
    cos: (x) => Math.cos(x * RADIANS_PER_DEGREE),
    tan: (x) => Math.tan(x * RADIANS_PER_DEGREE),
    asin: (x) => Math.asin(x) / RADIANS_PER_DEGREE,
    acos: (x) => Math.acos(x) / RADIANS_PER_DEGREE,
    atan: (x) => Math.atan(x) / RADIANS_PER_DEGREE,
    atan2: (y, x) => Math.atan2(y, x) / RADIANS_PER_DEGREE,
    ran: (max) => max * random.next(),
    nran: (mean, deviation) => mean + deviation * random.nextNormal(),
    bran(a, b) {
      const x = random.nextGamma(a);
      return x / (x + random.nextGamma(b));
    },
    biran(trials, probability) {
      if (trials > MAX_TRIALS)
        throw new InputError(`biran is called with ${trials} trials, and the limit is ${MAX_TRIALS}`, {
          at: { file },
          hint: 'Use the normal approximation, nran.',
        });
      let successCount = 0;
      for (let i = 0; i < trials; i++) successCount += Number(random.next() < probability);
      return successCount;
    },
    srand(seed) {
      random.seed = hashPair(random.seed, seed | 0);
      return 0;
    },
    func(index, x) {
      if (functions[index - 1]) return functions[index - 1].evaluate(x);
      throw new InputError(`func(${index}, …) is called, and the view has ${functions.length} functions`, {
        at: { file },
        hint: "Declare each function with `function:` in the grammar's .v file.",
      });
    },
  };
  for (const [name, run] of Object.entries(hostFunctions)) {
    const params = Array.from({ length: run.length }, () => 'number' as const);
    script.addHostFunction(name, { params, run: (_memory, a: number, b: number, c: number) => run(a, b, c) });
  }
  script.addModule(Object.fromEntries(functions.map(({ name }, i) => [name, i + 1])));
}
