import { formatValue, InputError } from '../../base/errors.ts';
import { suggestName } from '../../base/suggest.ts';
import { createRandom, type Random } from '../../math/random.ts';
import { roundToSignificant, wrap } from '../../math/scalar.ts';
import type { Json, JsonRecord } from '../graph/json.ts';
import { DEFAULT_SEED } from './generator.ts';
import type { Param, ParamInfo } from './params.ts';

export function isRecord(value: unknown): value is Readonly<Record<string, unknown>> {
  return value?.constructor === Object;
}

/** Rounds a sampled number to a precision that a user would type. */
export function roundParamValue({ kind }: ParamInfo, value: number): number {
  return kind === 'integer' ? Math.round(value) + 0 : roundToSignificant(value, 4);
}

/**
 * Samples a value from a parameter distribution (a motif, in the manual). For a number, `[min, max]` is a range; for a
 * choice, a colour or a toggle, a list holds the options; for a list, `{ count, each }` gives its length and its items.
 * Omitted fields take their defaults.
 */
export function sampleDistribution(info: ParamInfo, distribution: Json | undefined, random: Random): unknown {
  const { kind, fields, of } = info;
  if (fields) {
    const sampled = Object.entries(fields).map(([name, field]) => [
      name,
      sampleDistribution(field, (distribution as JsonRecord | undefined)?.[name], random.for(name)),
    ]);
    return Object.fromEntries(sampled.filter(([, value]) => value !== undefined));
  }
  if (distribution === undefined) return info.optional ? undefined : info.default;
  if (of && isRecord(distribution)) {
    const length = sampleDistribution({ kind: 'integer', default: 1 }, distribution.count as Json, random) as number;
    return Array.from({ length }, (_, i) => sampleDistribution(of, distribution.each as Json, random.for(i)));
  }
  if (!Array.isArray(distribution)) return distribution;
  if (kind === 'integer') return distribution[0] + random.below(distribution[1] - distribution[0] + 1);
  if (kind === 'number') return roundParamValue(info, random.between(distribution[0], distribution[1]));
  return kind === 'choice' || kind === 'color' || kind === 'toggle' ? random.pick(distribution) : distribution;
}

function mergeDeep(base: unknown, input: unknown): unknown {
  if (!isRecord(base) || !isRecord(input)) return input ?? base;
  return Object.fromEntries(
    Object.keys({ ...base, ...input }).map((name) => [name, mergeDeep(base[name], input[name])]),
  );
}

/** The distribution that a seed selects. Consecutive seeds cycle through them, so that neighbours differ. */
function selectDistribution({ motifs = {} }: ParamInfo, seed: number): string {
  const names = Object.keys(motifs);
  return names[wrap(seed - DEFAULT_SEED, names.length)];
}

/**
 * Expands a parameter value with every field that the seed determines. A parameter without distributions, or an unknown
 * name, is returned unchanged.
 */
export function expandSeededValue(info: ParamInfo, input: unknown, seed: number): unknown {
  const name = typeof input === 'string' ? input : selectDistribution(info, seed);
  if (!info.motifs || !Object.hasOwn(info.motifs, name)) return input;
  const sampled = sampleDistribution(info, info.motifs[name], createRandom(seed).for(name));
  return typeof input === 'string' ? sampled : mergeDeep(sampled, input);
}

/**
 * A record parameter whose unset fields are sampled from one of several named distributions (motifs), chosen by the
 * seed or by name. Evolution sometimes resamples a group of fields from another distribution at once.
 */
export function seeded<In, Out>(
  param: Param<In, Out>,
  distributions: Readonly<Record<string, JsonRecord>>,
): Param<In | string, Out> {
  const info = { ...param.info, motifs: distributions };
  return {
    info,
    async parse(input, path, loader): Promise<Out> {
      if (typeof input === 'string' && !Object.hasOwn(distributions, input))
        throw new InputError(`unknown motif ${formatValue(input)}`, {
          at: { item: path },
          hint: suggestName(input, Object.keys(distributions)),
        });
      return param.parse(expandSeededValue(info, input, loader.seed ?? DEFAULT_SEED) as In, path, loader);
    },
  };
}
