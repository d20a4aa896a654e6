import { computed, signal } from '@preact/signals';
import { proxy } from 'comlink';
import {
  createRandomVariant,
  crossover,
  DEFAULT_MUTATION_RATE,
  expandSeededParams,
  type Genes,
  isGene,
  mutate,
  type Variant,
} from '../../evolution/operators.ts';
import { createRandom } from '../../math/random.ts';
import type { AnimationBounds } from '../../render/animation-bounds.ts';
import type { FrameDelta, RenderLayout } from '../../render/frame-delta.ts';
import { DEFAULT_SEED } from '../../scene/params/generator.ts';
import { BuildThread } from '../worker/build-thread.ts';
import type { BuildOutput } from '../worker/protocol.ts';
import { isPlaying, time, timeline } from './clock.ts';
import { currentDocument, editJob, getPermissions, job, omitKeys } from './document.ts';
import { buildOutput, description } from './engine.ts';

export const POPULATION_SIZE = 9;
/** Limited because each thread holds a whole scene in memory. */
const MAX_THREADS = 5;
/** The number of variants that are tried for one tile if builds fail or time out. */
const MAX_ATTEMPTS = 4;
/** The build timeout of a variant is the larger of this and four times the slowest successful build. */
const MIN_TIMEOUT_MILLISECONDS = 15_000;

export interface Generation {
  /** The variants that have been built, by tile index. */
  readonly variants: Variant[];
  /** Whether variant 0 is the user's selection. False after a restart. */
  readonly hasParent: boolean;
  createVariant(index: number, attempt: number): Variant;
}

/** A built variant, with the frames that lead to its preview time. */
export interface VariantPreview {
  readonly variant: Variant;
  readonly layout: RenderLayout;
  readonly animationBounds: AnimationBounds;
  readonly frames: readonly FrameDelta[];
}

/** The state of building one generation. */
interface GenerationRun {
  /** The preview time as a fraction of each variant's duration. */
  readonly timeFraction: number;
  timeoutMilliseconds: number;
}

export const generationHistory = signal<readonly Generation[]>([]);
export const currentGeneration = signal<Generation | undefined>(undefined);
/** Per tile: the preview, an error message, or undefined while it is building. */
export const previews = signal<readonly (VariantPreview | string | undefined)[]>([]);
export const mutationRate = signal(DEFAULT_MUTATION_RATE);
/** The names of the parameters that the user has locked. */
export const lockedParams = signal<readonly string[]>([]);

/** All genes of the open source. */
export const allGenes = computed<Genes>(() => {
  const { params = {}, sourceParam } = description.value ?? {};
  const isUsed = (name: string): boolean => !params[name].optional || job.value?.params?.[name] !== undefined;
  return Object.fromEntries(
    Object.entries(params).filter(([name, info]) => name !== sourceParam && isGene(info) && isUsed(name)),
  );
});

/** The variables that each variant's scene declared. They are also genes. */
const variablesByVariant = new WeakMap<Variant, BuildOutput['variables']>();
const threads: BuildThread[] = [];
let currentOpening = 0;
/** Seeded from the scene's seed, so the same selections produce the same variants. */
let evolutionRandom = createRandom(DEFAULT_SEED);
let activeRun: GenerationRun | undefined;

function getUnlockedGenes(): Genes {
  return omitKeys(allGenes.value, ...lockedParams.value);
}

function getCurrentVariant(): Variant {
  const { params = {}, seed = DEFAULT_SEED } = job.value ?? {};
  return { params, seed };
}

/** Returns a variant whose locked parameters are explicit, so they no longer depend on its seed. */
function pinLockedParams(variant: Variant): Variant {
  return {
    ...variant,
    params: expandSeededParams(omitKeys(allGenes.value, ...Object.keys(getUnlockedGenes())), variant),
  };
}

function createOffspringFactory(parent: Variant, mate?: Variant): Generation['createVariant'] {
  const unlockedGenes = getUnlockedGenes();
  const strength = mutationRate.value;
  const pinnedParent = pinLockedParams(parent);
  const stream = evolutionRandom.for(evolutionRandom());
  return (index, attempt) => {
    if (index === 0) return parent;
    const random = stream.for(index, attempt);
    const declared = Object.entries(variablesByVariant.get(parent) ?? {});
    const variables: Genes = Object.fromEntries(
      declared.map(([name, variable]) => [name, { kind: 'number', ...variable }]),
    );
    const child = mate
      ? crossover(unlockedGenes, pinnedParent, mate, random)
      : mutate({ ...variables, ...unlockedGenes }, pinnedParent, random, strength);
    // Variables belong to a file, so drop them when a choice selects another default file.
    const changesDefaultFile = Object.values(description.value?.params ?? {}).some(
      ({ defaultFiles }) => defaultFiles && child.params[defaultFiles.by] !== parent.params[defaultFiles.by],
    );
    return changesDefaultFile ? { ...child, params: omitKeys(child.params, ...Object.keys(variables)) } : child;
  };
}

/** Creates variants with consecutive seeds, which select different parameter distributions. */
function createRandomVariantFactory(firstSeed: number): Generation['createVariant'] {
  const unlockedGenes = getUnlockedGenes();
  const stream = evolutionRandom.for(evolutionRandom());
  const fixedParams = omitKeys(
    pinLockedParams(getCurrentVariant()).params,
    ...Object.keys(buildOutput.value?.variables ?? {}),
  );
  return (index, attempt) =>
    createRandomVariant(
      unlockedGenes,
      fixedParams,
      firstSeed + index + POPULATION_SIZE * attempt,
      stream.for(index, attempt),
    );
}

/** Builds a variant, as a draft if its generator supports that, and seeks to `timeFraction` of its duration. */
async function buildPreview(
  worker: BuildThread,
  variant: Variant,
  timeFraction: number,
): Promise<VariantPreview | string | undefined> {
  const variantJob = { ...job.value, ...variant, events: undefined } as NonNullable<typeof job.value>;
  const result = await worker.call((builder) =>
    builder.build(
      variantJob,
      getPermissions(),
      0,
      proxy(() => {}),
      true,
    ),
  );
  if (!result?.outcome.value) return result?.outcome.error?.problem;
  const { layout, animationBounds, frame, variables } = result.outcome.value;
  const seekResult = await worker.call((builder) => builder.seek(timeFraction * layout.duration));
  variablesByVariant.set(variant, variables);
  return seekResult?.value
    ? { variant, layout, animationBounds, frames: [frame, seekResult.value.frame] }
    : seekResult?.error?.problem;
}

/** Builds the preview of tile `index` on thread `threadIndex`, or returns an error message. */
async function buildPreviewWithRetries(
  generation: Generation,
  index: number,
  threadIndex: number,
  run: GenerationRun,
): Promise<VariantPreview | string> {
  let result: VariantPreview | string = '';
  for (let attempt = 0; attempt < MAX_ATTEMPTS && typeof result === 'string' && activeRun === run; attempt++) {
    if (!threads[threadIndex] || threads[threadIndex].isStopped) threads[threadIndex] = new BuildThread();
    const thread = threads[threadIndex];
    const startTime = performance.now();
    const cachedVariant = generation.variants[index];
    const timer =
      cachedVariant || (index === 0 && generation.hasParent)
        ? undefined
        : setTimeout(() => thread.stop(), run.timeoutMilliseconds);
    result =
      (await buildPreview(thread, cachedVariant ?? generation.createVariant(index, attempt), run.timeFraction)) ??
      'the build timed out';
    clearTimeout(timer);
    if (typeof result !== 'string')
      run.timeoutMilliseconds = Math.max(run.timeoutMilliseconds, 4 * (performance.now() - startTime));
  }
  return result;
}

function showGeneration(generation: Generation): void {
  const run: GenerationRun = {
    timeFraction: Math.min(1, time.value / timeline.value.duration) || 1,
    timeoutMilliseconds: MIN_TIMEOUT_MILLISECONDS,
  };
  for (const thread of threads) if (thread.busySince < Infinity) thread.stop();
  activeRun = run;
  currentGeneration.value = generation;
  previews.value = Array(POPULATION_SIZE).fill(undefined);
  let nextIndex = 0;
  const runWorker = async (threadIndex: number): Promise<void> => {
    while (nextIndex < POPULATION_SIZE) {
      const index = nextIndex++;
      const result = await buildPreviewWithRetries(generation, index, threadIndex, run);
      if (activeRun !== run) return;
      if (typeof result !== 'string') generation.variants[index] = result.variant;
      previews.value = previews.value.with(index, result);
    }
  };
  for (let threadIndex = 0; threadIndex < Math.min(MAX_THREADS, navigator.hardwareConcurrency); threadIndex++)
    runWorker(threadIndex);
}

function addGeneration(hasParent: boolean, createVariant: Generation['createVariant']): void {
  const generation: Generation = { variants: [], hasParent, createVariant };
  generationHistory.value = [...generationHistory.value, generation];
  showGeneration(generation);
}

/** Makes `variant` the studio's scene, and starts a generation of its eight mutants or, with `mate`, crossovers. */
export function selectVariant(variant: Variant, mate?: Variant): void {
  if (!mate) editJob(variant);
  addGeneration(true, createOffspringFactory(variant, mate));
}

export function restartEvolution(): void {
  addGeneration(false, createRandomVariantFactory(2 + evolutionRandom.below(9000)));
}

export function revisitGeneration(generation: Generation): void {
  if (generation.hasParent) editJob(generation.createVariant(0, 0));
  showGeneration(generation);
}

/** Resumes the last generation. A newly opened scene is shown with eight random variants. */
export function startEvolution(): void {
  const parent = getCurrentVariant();
  const lastGeneration = currentGeneration.value;
  if (isPlaying.value) {
    isPlaying.value = false;
    time.value = 0;
  }
  if (currentOpening !== currentDocument.value?.opening) {
    currentOpening = currentDocument.value?.opening ?? 0;
    generationHistory.value = [];
    lockedParams.value = [];
  }
  if (lastGeneration && generationHistory.value.includes(lastGeneration)) {
    if (!lastGeneration.hasParent || JSON.stringify(lastGeneration.createVariant(0, 0)) === JSON.stringify(parent))
      showGeneration(lastGeneration);
    else addGeneration(true, createOffspringFactory(parent));
    return;
  }
  evolutionRandom = createRandom(parent.seed);
  const createOther = createRandomVariantFactory(parent.seed);
  addGeneration(true, (index, attempt) => (index === 0 ? parent : createOther(index, attempt)));
}

export function stopEvolution(): void {
  activeRun = undefined;
  for (const thread of threads) thread.stop();
}
