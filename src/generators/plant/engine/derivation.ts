import { checkCount, checkPositive } from '../../../base/checks.ts';
import { InputError } from '../../../base/errors.ts';
import { formatCount } from '../../../base/limits.ts';
import { hashPair } from '../../../math/random.ts';
import { answerQueries, type Environment, hasQueries } from '../turtle/queries.ts';
import { Turtle } from '../turtle/turtle.ts';
import { expandD0l, findOverflowStep, getD0lSuccessors, MAX_D0L_STEPS } from './d0l.ts';
import { RANDOM_CALL_PATTERN } from './functions.ts';
import { type FunctionRule, type Grammar, getRuleLists } from './grammar.ts';
import { Integrator } from './integrator.ts';
import { type PassName, Rewriter, WordOverflowError } from './rewriter.ts';
import { CUT, Word } from './word.ts';

const MAX_MODULES = 50_000_000;
export const MAX_STEPS = 100_000;
/** Lower, because each module is evaluated many times per step. */
const MAX_DIFFERENTIAL_MODULES = 500_000;
export const DEFAULT_TIME_STEP = 0.05;

/** If no step count is specified, derivation takes up to `steps` steps while the word stays under `modules`. */
const DEFAULT_STEP_LIMITS = { steps: 20, modules: 100_000 };

/** Initial time offset, so that a boundary that falls exactly on a step is crossed despite rounding error. */
const TIME_EPSILON = 1e-8;

/** Options of `derive`. */
export interface DeriveOptions {
  /**
   * Derivation length. Default: the value in the grammar's files, else the most steps up to 20 that stay under 100,000
   * modules.
   */
  readonly steps?: number;
  readonly seed?: number;
  /** The maximum integration step of `solve` rules, in derivation steps. */
  readonly timeStep?: number;
  /** Productions as functions, keyed by predecessor name. They take precedence over the grammar's. */
  readonly rules?: Readonly<Record<string, FunctionRule>>;
  /** The function that answers `?E` queries. */
  readonly environment?: Environment;
}

/** Whether the result depends on each module's id and lineage hash. */
function needsLineage(grammar: Grammar, options: DeriveOptions): boolean {
  const rules = getRuleLists(grammar).flat();
  const sources = [
    ...rules.flatMap(({ preStatements, postStatements, condition }) => [preStatements, postStatements, condition]),
    ...[grammar.axiom, ...rules.map(({ successor }) => successor)].flat().flatMap(({ args }) => args),
  ];
  const isRandom =
    rules.some(({ weight }) => weight) || sources.some((source) => source && RANDOM_CALL_PATTERN.test(source.text));
  return isRandom || grammar.solves.length > 0 || options.rules !== undefined || hasQueries(grammar.alphabet);
}

class ModuleLimitError extends InputError {
  readonly step: number;

  constructor({ file }: Grammar, step: number, limit: number) {
    const hint = step > 0 ? `Step ${step - 1} would fit: pass --steps ${step - 1} or fewer.` : 'Lower `maximum depth`.';
    super(`step ${step} produces more than ${formatCount(limit)} modules, which is the limit`, { at: { file }, hint });
    this.step = step;
  }
}

/** The state of an L-system derivation. Its words are reused buffers: copy one to keep it. */
export class Derivation {
  word: Word;
  private readonly grammar: Grammar;
  private readonly options: DeriveOptions;
  private readonly rewriter: Rewriter;
  private readonly integrator: Integrator | undefined;
  private readonly scratchWords: [Word, Word];
  private readonly hasCuts: boolean;
  private spareWord: Word;
  private turtle: Turtle | undefined;
  private time = 0;

  constructor(grammar: Grammar, options: DeriveOptions, isTracked: boolean, maxModules = MAX_MODULES) {
    const { alphabet, solves, axiom } = grammar;
    const limit = solves.length > 0 ? Math.min(maxModules, MAX_DIFFERENTIAL_MODULES) : maxModules;
    const { seed = 1, rules, timeStep = DEFAULT_TIME_STEP } = options;
    checkPositive(timeStep, 'the time step');
    this.grammar = grammar;
    this.options = options;
    this.rewriter = new Rewriter(grammar, {
      seed,
      rules,
      limit,
      isTracked: isTracked || needsLineage(grammar, options),
    });
    this.integrator = solves.length > 0 ? new Integrator(this.rewriter) : undefined;
    this.spareWord = new Word(alphabet);
    this.scratchWords = [new Word(alphabet), new Word(alphabet)];
    const successors = [axiom, ...getRuleLists(grammar).flatMap((list) => list.map(({ successor }) => successor))];
    this.hasCuts = rules !== undefined || successors.flat().some(({ kind }) => kind === CUT);
    this.word = this.spareWord;
    this.runWithLimit(() => {
      this.word = this.rewriter.start();
      this.decompose(0);
      this.resolveQueries();
      this.integrate(TIME_EPSILON);
    });
  }

  /** Advances to `time`, in steps. Only a differential L-system changes between integer times. */
  advanceTo(time: number): void {
    const { rewriter, grammar } = this;
    while (this.time < time) {
      const startTime = this.time;
      const step = Math.floor(this.time) + 1;
      this.time = Math.min(time, step);
      this.runWithLimit(() => {
        rewriter.setTime(this.time);
        if (Number.isInteger(startTime)) rewriter.runBlock('starteach');
        this.integrate(this.time - startTime);
        if (this.time < step) return;
        if (!this.integrator || grammar.rules.length > 0 || this.options.rules)
          this.rewrite('rules', hashPair(step, 0));
        this.decompose(step);
        rewriter.runBlock('endeach');
        this.resolveQueries();
      });
    }
  }

  /** Advances to the last step and runs the grammar's `End:` block. */
  finish(steps: number): void {
    this.advanceTo(steps);
    this.rewriter.runBlock('end');
  }

  /** Returns the word that the turtle interprets: the homomorphic image of the current word, with cuts applied. */
  applyHomomorphism(): Word {
    const { rewriter, scratchWords } = this;
    const { rules, depth } = this.grammar.homomorphism;
    let interpreted = this.word;
    const applyPass = (name: PassName): void => {
      interpreted = rewriter.applyPass(name, interpreted, scratchWords[Number(interpreted === scratchWords[0])], -1);
    };
    this.runWithLimit(() =>
      rewriter.runIsolated(() => {
        if (this.hasCuts) applyPass('cuts');
        for (let pass = 0; rules.length > 0 && pass < depth && (pass === 0 || rewriter.firedCount > 0); pass++)
          applyPass('homomorphism');
      }),
    );
    return interpreted;
  }

  private runWithLimit(operation: () => void): void {
    try {
      operation();
    } catch (error) {
      throw error instanceof WordOverflowError
        ? new ModuleLimitError(this.grammar, Math.ceil(this.time), this.rewriter.limit)
        : error;
    }
  }

  private rewrite(name: PassName, salt: number): void {
    [this.word, this.spareWord] = [this.rewriter.applyPass(name, this.word, this.spareWord, salt), this.word];
  }

  private decompose(step: number): void {
    const { rules, depth } = this.grammar.decomposition;
    for (let pass = 0; rules.length > 0 && pass < depth && (pass === 0 || this.rewriter.firedCount > 0); pass++)
      this.rewrite('decomposition', hashPair(step, pass + 1));
  }

  private integrate(duration: number): void {
    if (!this.integrator) return;
    const substepCount = Math.max(1, Math.ceil(duration / (this.options.timeStep ?? DEFAULT_TIME_STEP) - 1e-9));
    for (let n = 0; n < substepCount; n++) {
      this.integrator.advance(this.word, duration / substepCount, () => {
        this.rewrite('events', 0);
        this.decompose(0);
        return this.word;
      });
    }
  }

  private resolveQueries(): void {
    if (!hasQueries(this.grammar.alphabet)) return;
    this.turtle ??= new Turtle(this.grammar.view);
    answerQueries(this.word, this.applyHomomorphism(), this.turtle, this.time, this.options.environment);
  }
}

/** Returns the derivation length. A D0L-system that would exceed the module limit is rejected before derivation. */
export function resolveStepCount(grammar: Grammar, options: DeriveOptions): number {
  const steps = options.steps ?? grammar.steps;
  if (steps !== undefined) {
    checkCount(steps, 0, 'the step count');
    if (steps > MAX_STEPS) {
      throw new InputError(
        `the derivation length is ${formatCount(steps)} steps, and the limit is ${formatCount(MAX_STEPS)}`,
        {
          at: { file: grammar.file },
          hint: 'Lower the derivation length, or pass --steps.',
        },
      );
    }
    const successors = options.rules ? undefined : getD0lSuccessors(grammar);
    const overflowStep = successors && findOverflowStep(MAX_MODULES, grammar, successors, steps);
    if (overflowStep !== undefined) throw new ModuleLimitError(grammar, overflowStep, MAX_MODULES);
    return steps;
  }
  try {
    new Derivation(grammar, options, false, DEFAULT_STEP_LIMITS.modules - 1).advanceTo(DEFAULT_STEP_LIMITS.steps);
    return DEFAULT_STEP_LIMITS.steps;
  } catch (error) {
    if (error instanceof ModuleLimitError) return Math.max(0, error.step - 1);
    throw error;
  }
}

/** Derives the word of `grammar` after `options.steps` steps, without applying the homomorphism. */
export function derive(grammar: Grammar, options: DeriveOptions = {}): Word {
  const steps = resolveStepCount(grammar, options);
  const successors = options.rules || steps > MAX_D0L_STEPS ? undefined : getD0lSuccessors(grammar);
  const derivation = new Derivation(grammar, options, false);
  if (successors) return expandD0l(grammar, successors, steps);
  derivation.finish(steps);
  return derivation.word;
}
