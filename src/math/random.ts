/** A seeded pseudorandom stream. Each call returns a number in [0, 1). */
export interface Random {
  (): number;
  between(min: number, max: number): number;
  /** An integer in [0, `count`). */
  below(count: number): number;
  pick<T>(choices: readonly T[]): T;
  normal(mean?: number, deviation?: number): number;
  /** An independent stream for one element. It does not depend on how many numbers this stream has produced. */
  for(...keys: readonly (number | string)[]): Random;
}

/** A 32-bit hash finalizer with full avalanche. */
function mixBits(value: number): number {
  let x = Math.imul(value ^ (value >>> 16), 0x21f0aaad);
  x = Math.imul(x ^ (x >>> 15), 0x735a2d97);
  return x ^ (x >>> 15);
}

const GOLDEN_RATIO_32 = 0x9e3779b9;

export function hashPair(hash: number, key: number): number {
  return mixBits((mixBits(hash + GOLDEN_RATIO_32) + key) | 0);
}

/** A number in [0, 1) that depends only on its integer keys. It does not allocate, so it suits hot loops. */
export function randomAt(seed: number, key: number, secondKey = 0): number {
  return (hashPair(hashPair(seed, key), secondKey) >>> 0) / 2 ** 32;
}

function hashKey(hash: number, key: number | string): number {
  if (typeof key === 'number' && (key | 0) === key) return hashPair(hash, key);
  return [...String(key)].reduce((sum, character) => hashPair(sum, character.codePointAt(0) ?? 0), ~hash);
}

/** Creates a counter-based pseudorandom stream from a seed. */
export function createRandom(seed: number | string): Random {
  const root = hashKey(0, seed);
  let counter = 0;
  const next = (): number => (hashPair(root, counter++) >>> 0) / 2 ** 32;
  return Object.assign(next, {
    between: (min: number, max: number): number => min + (max - min) * next(),
    below: (count: number): number => Math.floor(count * next()),
    pick: <T>(choices: readonly T[]): T => choices[Math.floor(choices.length * next())],
    normal: (mean = 0, deviation = 1): number =>
      mean + deviation * Math.sqrt(-2 * Math.log(1 - next())) * Math.cos(2 * Math.PI * next()),
    for: (...keys: readonly (number | string)[]): Random => createRandom(keys.reduce<number>(hashKey, ~root)),
  });
}

/** Fisher-Yates shuffle into a new array. */
export function shuffle<T>(items: readonly T[], random: Random): T[] {
  const order = [...items];
  for (let i = order.length - 1; i > 0; i--) {
    const otherIndex = random.below(i + 1);
    [order[i], order[otherIndex]] = [order[otherIndex], order[i]];
  }
  return order;
}
