import { formatValue, InputError, isInputError } from '../base/errors.ts';
import { memoryFiles } from '../base/files.ts';
import { suggestName } from '../base/suggest.ts';
import { createRandom } from '../math/random.ts';
import type { Scene } from '../scene/graph/node-types.ts';
import { type BuildOptions, DEFAULT_SEED, type Generator } from '../scene/params/generator.ts';
import { getParamInfos, type InputsOf, integer, type Params } from '../scene/params/params.ts';
import {
  checkMutationRate,
  createRandomVariant,
  crossover,
  DEFAULT_MUTATION_RATE,
  expandSeededParams,
  type Genes,
  mutate,
  type Variant,
} from './operators.ts';

/** The genes of a generator for `mutate` and `crossover`: its parameter descriptions, without those in `keep`. */
export function genesOf({ params }: { readonly params: Params }, keep: readonly string[] = []): Genes {
  const unknown = keep.find((name) => !Object.hasOwn(params, name));
  if (unknown !== undefined)
    throw new InputError(`unknown parameter ${formatValue(unknown)} in keep`, {
      hint: suggestName(unknown, Object.keys(params)),
    });
  return Object.fromEntries(Object.entries(getParamInfos(params)).filter(([name]) => !keep.includes(name)));
}

/** Options of `evolve`. */
export interface EvolveOptions<P extends Params> extends BuildOptions {
  /** Higher is better. */
  fitness(scene: Scene, variant: Variant): number | Promise<number>;
  /** Parameters of one member of the first generation. The others are random. */
  readonly from?: InputsOf<P>;
  /** Parameters that keep their value from `from`. */
  readonly keep?: readonly (keyof P & string)[];
  /** Default: 20. */
  readonly generations?: number;
  /** Variants per generation. Default: 9. */
  readonly population?: number;
  /** Mutation rate, from 0 (none) to 1 (large mutations only). Default: 0.35. */
  readonly rate?: number;
}

/** The fittest variant that `evolve` found. */
export interface Evolved<P extends Params> {
  readonly scene: Scene;
  /** With `seed`, these rebuild `scene`. */
  readonly params: InputsOf<P>;
  readonly seed: number;
  readonly fitness: number;
  /** The best fitness after each generation. It never decreases. */
  readonly history: readonly number[];
}

/** The fraction of offspring that have two parents. */
const CROSSOVER_PROBABILITY = 0.3;

/**
 * Optimizes any generator's parameters with a genetic algorithm. The fittest third of each generation survive as
 * parents. A variant that the generator rejects is discarded, but an error for `from` is thrown.
 */
export async function evolve<P extends Params>(
  generator: Generator<P>,
  options: EvolveOptions<P>,
): Promise<Evolved<P>> {
  const {
    fitness,
    from = {},
    keep,
    generations: generationsOption,
    population: populationOption,
    rate = DEFAULT_MUTATION_RATE,
    progress,
    ...buildOptions
  } = options;
  const parseCount = (input: number | undefined, defaultValue: number, min: number, name: string): Promise<number> =>
    integer({ default: defaultValue, min }).parse(input, name, { files: memoryFiles() });
  const generations = await parseCount(generationsOption, 20, 1, 'generations');
  const population = await parseCount(populationOption, 9, 2, 'population');
  const { seed = DEFAULT_SEED } = buildOptions;
  const genes = genesOf(generator, keep);
  const random = createRandom(seed).for('evolve');
  checkMutationRate(rate);
  const initial: Variant = {
    params: expandSeededParams(getParamInfos(generator.params), { params: from, seed }),
    seed,
  };
  const evaluate = async (variant: Variant): Promise<(Variant & { scene: Scene; fitness: number })[]> => {
    const scene = await generator(variant.params as InputsOf<P>, { ...buildOptions, seed: variant.seed }).catch(
      (error) => {
        if (variant === initial || !isInputError(error)) throw error;
      },
    );
    if (!scene) return [];
    const score = await fitness(scene, variant);
    if (typeof score !== 'number' || Number.isNaN(score))
      throw new InputError(`the fitness is ${formatValue(score)}`, {
        hint: 'Return a number, higher for a better scene.',
      });
    return [{ ...variant, scene, fitness: score }];
  };
  const createOffspring = (parents: readonly Variant[]): Variant => {
    const parent = parents[Math.floor(parents.length * random() ** 2)];
    const mate = random.pick(parents);
    return mutate(
      genes,
      mate !== parent && random() < CROSSOVER_PROBABILITY ? crossover(genes, parent, mate, random) : parent,
      random,
      rate,
    );
  };
  let survivors = await evaluate(initial);
  const history: number[] = [];
  for (let generation = 0; generation < generations; generation++) {
    const parents = survivors;
    for (let i = parents.length; i < population; i++) {
      const variant =
        generation === 0 ? createRandomVariant(genes, initial.params, seed + i, random) : createOffspring(parents);
      // An offspring wins a tie, so that the search can drift across a fitness plateau.
      survivors = [...(await evaluate(variant)), ...survivors]
        .sort((a, b) => b.fitness - a.fitness)
        .slice(0, Math.ceil(population / 3));
    }
    history.push(survivors[0].fitness);
    progress?.((generation + 1) / generations, 'Evolving');
  }
  return { ...survivors[0], params: survivors[0].params as InputsOf<P>, history };
}
