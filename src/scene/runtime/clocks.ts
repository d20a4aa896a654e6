import { formatValue, InputError } from '../../base/errors.ts';
import type { TimeFunction } from '../../math/keyframes.ts';

/**
 * A tree of local times: each retimed node or nested scene maps its parent's time to its own. Clock 0 is the clip's
 * time.
 */
export class Clocks {
  private readonly parents: number[] = [-1];
  private readonly timeMaps: TimeFunction<number>[] = [(t) => t];

  add(parent: number, timeMap: TimeFunction<number>): number {
    this.parents.push(parent);
    return this.timeMaps.push(timeMap) - 1;
  }

  /** Evaluates every clock when clock `rootClock` reads `t`. Clocks that do not descend from it read 0. */
  read(t: number, rootClock = 0, times: Float64Array = new Float64Array(this.timeMaps.length)): Float64Array {
    times[rootClock] = t;
    for (let clock = rootClock + 1; clock < times.length; clock++) {
      times[clock] = this.timeMaps[clock](times[this.parents[clock]]);
      if (!Number.isFinite(times[clock])) {
        throw new InputError(`a node's \`time\` is ${formatValue(times[clock])} at ${t} s`, {
          hint: 'Return a number of seconds.',
        });
      }
    }
    return times;
  }
}
