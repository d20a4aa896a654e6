import { formatValue, InputError } from '../base/errors.ts';
import { hsv, parseColor, toHex } from '../math/color.ts';
import { isKeyframes } from '../math/keyframes.ts';
import type { Random } from '../math/random.ts';
import { clamp, lerp, RADIANS_PER_DEGREE, roundToSignificant, wrap } from '../math/scalar.ts';
import { expandSeededValue, isRecord, roundParamValue, sampleDistribution } from '../scene/params/distribution.ts';
import type { ParamInfo, ParamKind } from '../scene/params/params.ts';

// Mutation and crossover over a parameter schema, after M. Schiff's Arch-evolve (Séquin et al., "Procedural Modeling",
// 1994).

/** The parameters and seed that determine one scene of a generator. */
export interface Variant {
  readonly params: Readonly<Record<string, unknown>>;
  readonly seed: number;
}

/** The parameters that evolution may change, by name. */
export type Genes = Readonly<Record<string, ParamInfo>>;

export const DEFAULT_MUTATION_RATE = 0.35;
const MAX_SEED = 9999;

/** The settings of one offspring's mutation. `strength` runs from 0 (small) to 1 (large). */
interface Mutation {
  readonly random: Random;
  readonly strength: number;
  /** The probability that each gene mutates. */
  readonly probability: number;
}

/**
 * A range that is narrow relative to its values may be resampled uniformly. In any other, the step is proportional to
 * the value.
 */
function mutateNumber(info: ParamInfo, value: number, { random, strength }: Mutation): number {
  const { min = -Infinity, max = Infinity, span: [rangeMin, rangeMax] = [min, max], step } = info;
  const typicalMagnitude = typeof info.default === 'number' ? Math.abs(info.default) : 0;
  const isNarrow = rangeMax - rangeMin <= (4 * typicalMagnitude || 2);
  const stepScale = isNarrow ? rangeMax - rangeMin : Math.abs(value) || typicalMagnitude || 1;
  const resamples = isNarrow && random() < strength ** 3;
  const mutated = resamples
    ? random.between(rangeMin, rangeMax)
    : value + random.between(-1, 1) * stepScale * (0.1 + 0.4 * strength);
  return clamp(roundParamValue(info, step ? Math.round(mutated / step) * step : mutated), min, max);
}

/** Counts often determine the cost of a build, so one changes by at most a quarter, or by 1. */
function mutateInteger(info: ParamInfo, value: number, { random, strength }: Mutation): number {
  const { min = -Infinity, max = Infinity, step = 1 } = info;
  const delta = step * Math.max(1, Math.round((random() * (0.1 + 0.15 * strength) * Math.abs(value)) / step));
  return (
    random.pick([value - delta, value + delta].filter((candidate) => candidate >= min && candidate <= max)) ?? value
  );
}

/** Rotates the hue and keeps the saturation, so that grey stays grey and colours do not fade over generations. */
function mutateColor(_: ParamInfo, value: string, { random, strength }: Mutation): string {
  const channels = parseColor(value);
  if (!channels) return value;
  const [red, green, blue] = channels;
  const high = Math.max(...channels);
  const low = Math.min(...channels);
  const hue = Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue) / RADIANS_PER_DEGREE;
  const brightness = clamp(high + random.between(-1, 1) * (0.05 + 0.15 * strength));
  return toHex(hsv(hue + random.between(-1, 1) * (8 + 60 * strength ** 2), high && 1 - low / high, brightness));
}

type Nested = number | readonly Nested[];

/**
 * Perturbs points by a fraction of their spread. An axis without spread is unchanged, so that planar shapes stay
 * planar.
 */
function mutatePoints(_: ParamInfo, value: readonly Nested[], { random, strength }: Mutation): Nested {
  const flattenRows = (nested: readonly Nested[]): (readonly number[])[] =>
    typeof nested[0] === 'number' ? [nested as number[]] : (nested as Nested[][]).flatMap(flattenRows);
  const rows = flattenRows(value);
  const spreads = rows[0]?.map((first, axis) =>
    rows.length === 1
      ? Math.abs(first)
      : rows.reduce((maxSpread, row) => Math.max(maxSpread, Math.abs(row[axis] - first)), 0),
  );
  // Dense points would cross each other if each moved far.
  const fraction = (0.1 + 0.4 * strength) * Math.min(1, 4 / rows.length);
  const perturb = (item: Nested, axis: number): Nested =>
    typeof item === 'number'
      ? roundToSignificant(item + random.between(-1, 1) * fraction * spreads[axis], 6)
      : item.map(perturb);
  return value.map(perturb);
}

/** A list may also gain or lose an item. */
function mutateList(info: ParamInfo, value: readonly unknown[], mutation: Mutation): unknown[] {
  const { of, min = 0, max = Infinity } = info as ParamInfo & { of: ParamInfo };
  const { random, strength, probability } = mutation;
  const items = value.map((item) => mutateValue(of, item, mutation));
  if (!isGene(of) || random() >= probability * strength) return items;
  const index = random.below(items.length);
  if (random() < 0.5) return items.length > min ? items.toSpliced(index, 1) : items;
  const added = mutateValue(of, items[index] ?? of.default, { ...mutation, probability: 1 });
  return items.length < max ? items.toSpliced(index, 0, added) : items;
}

const MUTATORS: Partial<Record<ParamKind, (info: ParamInfo, value: never, mutation: Mutation) => unknown>> = {
  number: mutateNumber,
  integer: mutateInteger,
  color: mutateColor,
  toggle: (_, value: boolean) => !value,
  choice: ({ options = [] }, value, { random }) => random.pick(options.filter((option) => option !== value)) ?? value,
  vector: mutatePoints,
  point: mutatePoints,
  points: mutatePoints,
  curve: mutatePoints,
  outlines: mutatePoints,
};

/** Whether evolution can change a parameter. Files, text and shapes are not genes. */
export function isGene({ kind, evolves = true, of, fields }: ParamInfo): boolean {
  if (fields) return evolves && Object.values(fields).some(isGene);
  return evolves && (of ? isGene(of) : kind in MUTATORS);
}

function getValueOrDefault(info: ParamInfo, input: unknown): unknown {
  return input ?? (info.optional ? undefined : info.default);
}

function mutateValue(info: ParamInfo, input: unknown, mutation: Mutation): unknown {
  const value = getValueOrDefault(info, input);
  const { random, strength, probability } = mutation;
  if (value === undefined || typeof value === 'function' || !isGene(info)) return input;
  if (isKeyframes(value))
    return { keys: value.keys.map((key) => ({ ...key, value: mutateValue(info, key.value, mutation) })) };
  if (info.fields) return isRecord(value) ? mutateFields(info.fields, value, mutation) : input;
  if (info.of) return Array.isArray(value) ? mutateList(info, value, mutation) : input;
  // These have no small step, so a weak mutation rarely changes them.
  const isCoarse = info.kind === 'choice' || info.kind === 'toggle' || (info.kind === 'integer' && Number(value) < 8);
  if (random() >= probability * (isCoarse ? strength : 1)) return input;
  return MUTATORS[info.kind]?.(info, value as never, mutation);
}

/** Unchanged fields keep their input value, or stay unset. */
function mutateFields(genes: Genes, values: Variant['params'], mutation: Mutation): Variant['params'] {
  const changes = Object.entries(genes).flatMap(([name, info]) => {
    const value = mutateValue(info, values[name], mutation);
    return isJsonEqual(getValueOrDefault(info, value), getValueOrDefault(info, values[name])) ? [] : [[name, value]];
  });
  return { ...values, ...Object.fromEntries(changes) };
}

function isJsonEqual(a: unknown, b: unknown): boolean {
  return a === b || JSON.stringify(a) === JSON.stringify(b);
}

/** A grouped mutation: some or all fields of a record are resampled together from one of its distributions. */
function mutateGroup(info: ParamInfo, value: unknown, { random, strength }: Mutation): unknown {
  if (!info.motifs || !isRecord(value) || random() >= 2.5 * strength ** 1.5) return value;
  const sampled = sampleDistribution(
    info,
    random.pick(Object.values(info.motifs)),
    random.for(random()),
  ) as Variant['params'];
  const geneNames = Object.keys(sampled).filter((name) => isGene((info.fields as Genes)[name]));
  const first = random.pick(geneNames);
  const resampledNames = geneNames.filter((name) => name === first || random() < strength ** 2);
  return { ...value, ...Object.fromEntries(resampledNames.map((name) => [name, sampled[name]])) };
}

function mapSeeded(
  genes: Genes,
  params: Variant['params'],
  transform: (info: ParamInfo, value: unknown) => unknown,
): Variant['params'] {
  const seeded = Object.entries(genes).filter(([, info]) => info.motifs);
  return { ...params, ...Object.fromEntries(seeded.map(([name, info]) => [name, transform(info, params[name])])) };
}

/** The parameters with every seed-determined field expanded. */
export function expandSeededParams(genes: Genes, { params, seed }: Variant): Variant['params'] {
  return mapSeeded(genes, params, (info, value) => expandSeededValue(info, value, seed));
}

function countGenes(genes: Genes): number {
  return Object.values(genes).reduce(
    (sum, info) => sum + (info.fields ? countGenes(info.fields) : Number(isGene(info))),
    0,
  );
}

function createMutation(genes: Genes, strength: number, random: Random): Mutation {
  return { random, strength, probability: Math.max(2 / countGenes(genes), 0.1 + 0.3 * strength) };
}

export function checkMutationRate(rate: number): void {
  if (!(rate >= 0 && rate <= 1))
    throw new InputError(`the mutation rate is ${formatValue(rate)}`, {
      hint: 'Expected a number from 0 (no change) to 1.',
    });
}

/** A weak mutation may change nothing, and is then resampled up to this many times. */
const MAX_ATTEMPTS = 12;

/**
 * Creates a mutated offspring. Its strength follows a power distribution with mean `rate`, so that a generation has
 * both small and large mutations. The seed is a gene too, unless distributions expand everything that it determines.
 */
export function mutate(genes: Genes, parent: Variant, random: Random, rate = DEFAULT_MUTATION_RATE): Variant {
  checkMutationRate(rate);
  if (rate === 0) return parent;
  const mutation = createMutation(genes, lerp(rate, random() ** (1 / rate - 1), 0.6), random);
  const parentParams = expandSeededParams(genes, parent);
  const reseeds = !Object.values(genes).some(({ motifs }) => motifs) && random() < mutation.strength;
  const drawSeed = (): number => wrap(parent.seed + random.below(MAX_SEED - 1), MAX_SEED) + 1;
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    const params = mapSeeded(genes, mutateFields(genes, parentParams, mutation), (info, value) =>
      mutateGroup(info, value, mutation),
    );
    if (Object.keys(params).some((name) => !isJsonEqual(params[name], parentParams[name])))
      return { params, seed: reseeds ? drawSeed() : parent.seed };
  }
  return { params: parentParams, seed: drawSeed() };
}

/**
 * Uniform crossover: each parameter, and each field of a record, comes whole from one parent. Non-genes come from the
 * first.
 */
export function crossover(genes: Genes, first: Variant, second: Variant, random: Random): Variant {
  const crossFields = (
    fieldGenes: Genes,
    a: Variant['params'],
    b: Variant['params'],
    splitsRecords: boolean,
  ): Variant['params'] => {
    const child = { ...a };
    for (const [name, info] of Object.entries(fieldGenes).filter(([, gene]) => isGene(gene))) {
      const x = a[name];
      const y = b[name];
      child[name] =
        splitsRecords && info.fields && isRecord(x) && isRecord(y)
          ? crossFields(info.fields, x, y, false)
          : random.pick([x, y]);
      if (child[name] === undefined) delete child[name];
    }
    return child;
  };
  return {
    params: crossFields(genes, expandSeededParams(genes, first), expandSeededParams(genes, second), true),
    seed: random.pick([first.seed, second.seed]),
  };
}

/** A random variant for a seed: seeded parameters are left to the seed, and the other genes get a large mutation. */
export function createRandomVariant(
  genes: Genes,
  fixedParams: Variant['params'],
  seed: number,
  random: Random,
): Variant {
  const unseededGenes = Object.fromEntries(Object.entries(genes).filter(([, info]) => !info.motifs));
  const params = Object.entries(fixedParams).filter(
    ([name]) => !genes[name] || genes[name].optional || !isGene(genes[name]),
  );
  return {
    params: mutateFields(unseededGenes, Object.fromEntries(params), { random, strength: 0.8, probability: 0.6 }),
    seed,
  };
}
