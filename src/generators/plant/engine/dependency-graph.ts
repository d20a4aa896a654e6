import { growArray } from '../../../math/arrays.ts';
import { hasContext } from './grammar.ts';
import type { Rewriter } from './rewriter.ts';
import type { Word } from './word.ts';

/** The modules that each module's `solve` and `produce` rules read. */
export class DependencyGraph {
  /** CSR layout: module i depends on `items[starts[i]]` up to `items[starts[i + 1]]`. */
  starts = new Int32Array(1);
  items = new Int32Array(0);
  private dependents = new Int32Array(0);
  private edgeCount = 0;
  private currentModule = 0;
  private previousTimes = new Float64Array(0);
  private readonly rewriter: Rewriter;
  /** Per kind, whether its rules read other modules; and the length of the longest strict predecessor. */
  private readonly hasDependencies: Uint8Array;
  private readonly maxPredecessorLength: number;

  constructor(rewriter: Rewriter) {
    const { solves, events, alphabet } = rewriter.grammar;
    const rules = [...solves, ...events].filter((rule) => hasContext(rule) || rule.strict.length > 1);
    this.rewriter = rewriter;
    this.hasDependencies = new Uint8Array(alphabet.arities.length);
    for (const { strict } of rules) this.hasDependencies[strict[0].kind] = 1;
    this.maxPredecessorLength = Math.max(1, ...events.map(({ strict }) => strict.length));
  }

  /** The word's links must be up to date. */
  update(word: Word): void {
    const { rewriter, hasDependencies } = this;
    const { kinds, length } = word;
    if (this.starts.length <= length) this.starts = growArray(this.starts, length + 1);
    this.edgeCount = 0;
    for (let i = 0; i < length; i++) {
      this.currentModule = i;
      if (hasDependencies[kinds[i]]) rewriter.collectDependencies(rewriter, word, i, this);
      // A module also depends on an earlier one whose strict predecessor may include it.
      for (let distance = 1; distance < this.maxPredecessorLength && distance <= i; distance++)
        if (hasDependencies[kinds[i - distance]]) this.add(i - distance);
      this.starts[i + 1] = this.edgeCount;
    }
  }

  add(index: number): void {
    for (let n = this.starts[this.currentModule]; n < this.edgeCount; n++) if (this.items[n] === index) return;
    if (this.edgeCount === this.items.length) {
      this.items = growArray(this.items, this.edgeCount + 1);
      this.dependents = growArray(this.dependents, this.edgeCount + 1);
    }
    this.dependents[this.edgeCount] = this.currentModule;
    this.items[this.edgeCount++] = index;
  }

  /** Propagates the minimum of `times` over `hopCount` edges, toward each module's dependents or its dependencies. */
  propagateMinimum(times: Float64Array, hopCount: number, direction: 'dependents' | 'dependencies'): void {
    const { edgeCount } = this;
    const from = direction === 'dependents' ? this.items : this.dependents;
    const to = direction === 'dependents' ? this.dependents : this.items;
    if (this.previousTimes.length < times.length) this.previousTimes = growArray(this.previousTimes, times.length);
    const { previousTimes } = this;
    for (let hop = 0; hop < hopCount && edgeCount > 0; hop++) {
      previousTimes.set(times);
      for (let n = 0; n < edgeCount; n++)
        if (previousTimes[from[n]] < times[to[n]]) times[to[n]] = previousTimes[from[n]];
    }
  }
}
