import { findFloorIndex } from '../../math/scalar.ts';
import type { Listener, SceneEvent } from '../../scene/animation/simulate.ts';
import type { EventHandler, RoutedEvent } from '../../scene/graph/extension.ts';

/** The effect of a click. Pass it to `thing` as `use`. */
export interface Action extends EventHandler {
  change(previous: unknown, event: SceneEvent): unknown;
}

/** A value that clicks change. Any number of objects may set it, and any function of time may read it. */
export interface State<T> {
  /** Its value at a scene time. */
  at(t: number): T;
  /** The seconds from its last change until `t`, or Infinity before the first. */
  since(t: number): number;
  /** An action that sets a value, or computes one from the previous value and the click. */
  set(next: T | ((previous: T, click: SceneEvent) => T)): Action;
}

/** The changes of a state so far. */
export interface History<T> {
  readonly times: readonly number[];
  readonly values: readonly T[];
}

const histories = new WeakMap<object, (t: number) => History<unknown>>();

/** A state's changes up to at least `t`. The result is a new object whenever the events have changed. */
export function getHistory<T>(source: State<T>, t: number): History<T> {
  return histories.get(source)?.(t) as History<T>;
}

/** Creates shared state. It is derived from the recorded clicks, so it can be read at any time in any order. */
export function state<T>(initial: T): State<T> {
  let currentEvents: readonly RoutedEvent[] = [];
  let history = { times: [-Infinity], values: [initial] };
  let appliedCount = 0;
  let isChanging = false;
  const listener: Listener = {
    listen(events: readonly SceneEvent[]): void {
      if (events !== currentEvents) {
        currentEvents = events;
        appliedCount = 0;
        history = { times: [-Infinity], values: [initial] };
      }
    },
  };

  /** A change may read states, including this one, so events are applied only as far as needed. */
  function advanceTo(t: number): History<T> {
    if (isChanging) return history;
    isChanging = true;
    try {
      for (; appliedCount < currentEvents.length && currentEvents[appliedCount].time <= t; appliedCount++) {
        const { handler, ...event } = currentEvents[appliedCount];
        const previous = history.values.at(-1) as T;
        const value = (handler as Action).change(previous, event) as T;
        if (value === previous) continue;
        history.times.push(event.time);
        history.values.push(value);
      }
    } finally {
      isChanging = false;
    }
    return history;
  }

  const result: State<T> = {
    at: (t) => advanceTo(t).values[findFloorIndex(history.times, t)],
    since: (t) => t - advanceTo(t).times[findFloorIndex(history.times, t)],
    set(next): Action {
      return {
        type: 'click',
        listener,
        change: typeof next === 'function' ? (next as Action['change']) : (): T => next,
      };
    },
  };
  histories.set(result, advanceTo);
  return result;
}
