import { InputError } from '../../../base/errors.ts';
import { growArray } from '../../../math/arrays.ts';
import { bisect, clamp } from '../../../math/scalar.ts';
import { DependencyGraph } from './dependency-graph.ts';
import { EVENT_MODE } from './emit-rules.ts';
import type { Rewriter } from './rewriter.ts';
import { Trajectories } from './trajectories.ts';
import type { Word } from './word.ts';

/** The maximum number of boundaries that one module may cross in a time step. */
const MAX_CROSSINGS = 1000;
/**
 * A crossing stops the modules within this many context hops. Each hop reduces its effect by one order in the step
 * size.
 */
const CONTEXT_RADIUS = 3;
/**
 * Nearby crossings are processed in exact time order for this many iterations, or more in a short word. After that,
 * crossings within a doubling time tolerance are batched, so that a wave along a long stem does not take one iteration
 * per module.
 */
const EXACT_ITERATIONS = 32;
const EXACT_MODULE_BUDGET = 100_000;
const INITIAL_TOLERANCE = 2 ** -12;

/**
 * Integrates a differential L-system (Prusinkiewicz, Hammel and Mjolsness's dL-system). Parameters follow their `solve`
 * rules by classical Runge-Kutta (RK4). If a module's mode differs at the two ends of a time step, the boundary
 * crossing is located by bisection on its trajectory. Each module has a local time, and reads its contexts from their
 * trajectories. In each iteration, every crossing that is the earliest in its neighbourhood stops that neighbourhood,
 * and one pass rewrites them all. Times are fractions of the time step.
 */
export class Integrator {
  private readonly rewriter: Rewriter;
  private readonly trajectories: Trajectories;
  private readonly dependencies: DependencyGraph;
  private word!: Word;
  private iteration = 0;
  /**
   * Per id: the time and iteration of its last stop, its mode since, the time of its next crossing, and its crossing
   * count.
   */
  private localTimes = new Float64Array(0);
  private stopIterations = new Float64Array(0);
  private modes = new Int32Array(0);
  private crossingTimes = new Float64Array(0);
  private crossingCounts = new Uint32Array(0);
  /** Derivatives, with the layout of `word.values`, and per-module times. */
  private slopes: Float64Array[] = [];
  private scratchTimes = new Float64Array(0);

  constructor(rewriter: Rewriter) {
    this.rewriter = rewriter;
    this.trajectories = new Trajectories(rewriter.links);
    this.dependencies = new DependencyGraph(rewriter);
    rewriter.onAllocateIds = (parent, firstId, count) => {
      this.reserve(firstId + count);
      this.localTimes.fill(this.localTimes[parent], firstId, firstId + count);
      this.stopIterations.fill(this.stopIterations[parent], firstId, firstId + count);
      this.crossingCounts.fill(this.crossingCounts[parent], firstId, firstId + count);
    };
  }

  /** Advances a word by `duration`. `applyEvents` applies the `produce` rules once and returns the new word. */
  advance(initialWord: Word, duration: number, applyEvents: () => Word): void {
    this.setWord(initialWord);
    this.trajectories.clear();
    this.iteration++;
    let stopped: number[] = [];
    for (let i = 0; i < initialWord.length; i++) {
      const id = initialWord.ids[i];
      this.localTimes[id] = this.crossingCounts[id] = 0;
      this.stopIterations[id] = this.iteration;
      this.trajectories.begin(i, 0);
      stopped.push(i);
    }
    const lastExactIteration = this.iteration + EXACT_ITERATIONS + EXACT_MODULE_BUDGET / initialWord.length;
    while (this.integrate(stopped, duration)) {
      const tolerance =
        ++this.iteration > lastExactIteration ? INITIAL_TOLERANCE * 2 ** (this.iteration - lastExactIteration) : 0;
      stopped = this.stopAtCrossings(Math.min(1, tolerance));
      if (stopped.some((i) => this.evaluateMode(i, this.localTimes[this.word.ids[i]]) === EVENT_MODE))
        stopped = this.rewrite(applyEvents);
      else for (const i of stopped) this.restartTrajectory(i);
    }
    for (let i = 0; i < this.word.length; i++) this.trajectories.evaluate(i, 1);
  }

  private reserve(idCount: number): void {
    if (idCount <= this.localTimes.length) return;
    this.localTimes = growArray(this.localTimes, idCount);
    this.stopIterations = growArray(this.stopIterations, idCount);
    this.crossingTimes = growArray(this.crossingTimes, idCount);
    this.modes = growArray(this.modes, idCount);
    this.crossingCounts = growArray(this.crossingCounts, idCount);
  }

  private setWord(word: Word): void {
    this.word = word;
    this.trajectories.setWord(word);
    this.dependencies.update(word);
    this.rewriter.random.salt = 0;
    if (word.valueCount >= (this.slopes[0]?.length ?? 0))
      this.slopes = [0, 1, 2, 3].map(() => new Float64Array(2 * word.valueCount + 1));
    if (2 * word.length > this.scratchTimes.length) this.scratchTimes = new Float64Array(4 * word.length);
  }

  /** Writes into the word the values at `time` of a module and its dependencies. */
  private loadValues(index: number, time: number): void {
    const { starts, items } = this.dependencies;
    this.trajectories.evaluate(index, time);
    for (let n = starts[index]; n < starts[index + 1]; n++) this.trajectories.evaluate(items[n], time);
  }

  private evaluateMode(index: number, time: number): number {
    this.loadValues(index, time);
    return this.rewriter.evaluateMode(this.rewriter, this.word, this.word.values, index);
  }

  private restartTrajectory(index: number): void {
    const localTime = this.localTimes[this.word.ids[index]];
    this.trajectories.evaluate(index, localTime);
    this.trajectories.begin(index, localTime);
  }

  /**
   * Computes the mode of each stopped module, and its trajectory to the end of the time step. Returns whether any
   * crossing remains.
   */
  private integrate(stopped: readonly number[], duration: number): boolean {
    const { rewriter, trajectories, word, localTimes, modes, crossingTimes, stopIterations, iteration } = this;
    const { ids, kinds, values, length, alphabet } = word;
    const { offsets } = rewriter.links;
    const active = stopped.filter((i) => {
      modes[ids[i]] = this.evaluateMode(i, localTimes[ids[i]]);
      return modes[ids[i]] >= 0;
    });
    const [k1, kMiddle, weightedSum, finalSlopes] = this.slopes;
    const evaluateStage = (fraction: number, out: Float64Array, weight: number): void => {
      for (const i of active) {
        const localTime = localTimes[ids[i]];
        const end = offsets[i] + alphabet.arities[kinds[i]];
        this.loadValues(i, fraction < 1 ? localTime + fraction * (1 - localTime) : 1);
        for (let offset = offsets[i]; offset < end; offset++) out[offset] = 0;
        rewriter.evaluateRates(rewriter, word, values, i, modes[ids[i]], out);
        for (let offset = offsets[i]; offset < end; offset++) {
          out[offset] *= duration;
          weightedSum[offset] = (fraction > 0 ? weightedSum[offset] : 0) + weight * out[offset];
        }
      }
    };
    const setSlopes = (slopes: Float64Array): void => {
      for (const i of active) trajectories.setLinear(i, slopes);
    };
    evaluateStage(0, k1, 1 / 6);
    setSlopes(k1);
    evaluateStage(0.5, kMiddle, 1 / 3);
    setSlopes(kMiddle);
    evaluateStage(0.5, kMiddle, 1 / 3);
    setSlopes(kMiddle);
    evaluateStage(1, kMiddle, 1 / 6);
    setSlopes(weightedSum);
    evaluateStage(1, finalSlopes, 0);
    for (const i of active) trajectories.setHermite(i, k1, finalSlopes);

    const { starts, items } = this.dependencies;
    let hasCrossing = false;
    for (let i = 0; i < length; i++) {
      let isChanged = stopIterations[ids[i]] === iteration;
      for (let n = starts[i]; n < starts[i + 1] && !isChanged; n++)
        isChanged = stopIterations[ids[items[n]]] === iteration;
      if (isChanged) crossingTimes[ids[i]] = this.findNextCrossing(i);
      hasCrossing ||= crossingTimes[ids[i]] <= 1;
    }
    return hasCrossing;
  }

  private findNextCrossing(index: number): number {
    const { starts } = this.dependencies;
    const id = this.word.ids[index];
    const mode = this.modes[id];
    if (mode === EVENT_MODE) return this.localTimes[id];
    if ((mode < 0 && starts[index] === starts[index + 1]) || this.evaluateMode(index, 1) === mode) return Infinity;
    return bisect((time) => this.evaluateMode(index, time) !== mode, this.localTimes[id], 1);
  }

  /**
   * Stops each module whose crossing is within `tolerance` of the earliest in its neighbourhood, and its dependents.
   */
  private stopAtCrossings(tolerance: number): number[] {
    const { dependencies, crossingTimes, localTimes, word } = this;
    const { ids, length } = word;
    const earliestTimes = this.scratchTimes.subarray(0, length);
    const stopTimes = this.scratchTimes.subarray(length, 2 * length);
    for (let i = 0; i < length; i++) earliestTimes[i] = crossingTimes[ids[i]];
    dependencies.propagateMinimum(earliestTimes, CONTEXT_RADIUS, 'dependents');
    dependencies.propagateMinimum(earliestTimes, CONTEXT_RADIUS, 'dependencies');
    const isDue = (i: number): boolean => crossingTimes[ids[i]] <= Math.min(1, earliestTimes[i] + tolerance);
    for (let i = 0; i < length; i++) stopTimes[i] = isDue(i) ? crossingTimes[ids[i]] : Infinity;
    dependencies.propagateMinimum(stopTimes, CONTEXT_RADIUS, 'dependents');
    const stopped: number[] = [];
    for (let i = 0; i < length; i++) {
      if (stopTimes[i] > 1) continue;
      if (isDue(i)) this.countCrossing(i);
      this.stopModule(
        i,
        isDue(i) ? crossingTimes[ids[i]] : clamp(stopTimes[i], localTimes[ids[i]], crossingTimes[ids[i]]),
      );
      stopped.push(i);
    }
    return stopped;
  }

  private stopModule(index: number, time: number): void {
    this.localTimes[this.word.ids[index]] = time;
    this.stopIterations[this.word.ids[index]] = this.iteration;
  }

  /**
   * Rewrites the stopped modules. Returns their indices in the new word, with those that now depend on a new module.
   */
  private rewrite(applyEvents: () => Word): number[] {
    const { rewriter, iteration } = this;
    const firstNewId = rewriter.idCount;
    rewriter.filter = (word, i, isEvent) => {
      if (this.stopIterations[word.ids[i]] !== iteration) return false;
      if (isEvent) this.loadValues(i, this.localTimes[word.ids[i]]);
      return true;
    };
    this.setWord(applyEvents());
    rewriter.filter = undefined;
    const { ids, length } = this.word;
    const birthTimes = this.scratchTimes.subarray(0, length);
    for (let i = 0; i < length; i++) birthTimes[i] = ids[i] >= firstNewId ? this.localTimes[ids[i]] : Infinity;
    this.dependencies.propagateMinimum(birthTimes, CONTEXT_RADIUS, 'dependents');
    const stopped: number[] = [];
    for (let i = 0; i < length; i++) {
      if (this.stopIterations[ids[i]] === iteration) this.trajectories.begin(i, this.localTimes[ids[i]]);
      else if (birthTimes[i] < this.crossingTimes[ids[i]]) {
        this.stopModule(i, Math.max(this.localTimes[ids[i]], birthTimes[i]));
        this.restartTrajectory(i);
      } else continue;
      stopped.push(i);
    }
    return stopped;
  }

  private countCrossing(index: number): void {
    const { ids, kinds, alphabet } = this.word;
    if (++this.crossingCounts[ids[index]] <= MAX_CROSSINGS) return;
    const { events, solves } = this.rewriter.grammar;
    throw new InputError(`the rules for ${alphabet.names[kinds[index]]} keep firing without time advancing`, {
      at: [...events, ...solves].find(({ strict }) => strict[0].kind === kinds[index])?.getLocation(),
      hint: 'Make `produce` reset the parameters to inside the boundary, or write --> for a rule that fires once per step.',
    });
  }
}
