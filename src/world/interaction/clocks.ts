import { checkPositive } from '../../base/checks.ts';
import { type Ease, ramp } from '../../math/easing.ts';
import type { TimeFunction } from '../../math/keyframes.ts';
import { findFloorIndex, lerp } from '../../math/scalar.ts';
import { type Action, getHistory, type History, type State, state } from './state.ts';

/** An object's local time, which pauses while it is switched off. */
export interface PrivateClock {
  /** Its reading at a scene time. Pass it to a group as `time`. */
  at(t: number): number;
  isRunning(t: number): boolean;
  readonly toggle: Action;
  readonly start: Action;
  readonly stop: Action;
  /** An action that sets it to a number of seconds, or to a function of its reading. */
  set(reading: number | ((previous: number) => number)): Action;
}

interface ClockState {
  readonly running: boolean;
  readonly since: number;
  readonly reading: number;
}

/** Creates a clock that starts at `reading` seconds, and runs at `rate` times the scene's speed. */
export function privateClock({ running = true, reading = 0, rate = 1 } = {}): PrivateClock {
  const clockState = state<ClockState>({ running, since: 0, reading });
  const getReading = (current: ClockState, t: number): number =>
    current.reading + (current.running ? rate * (t - current.since) : 0);
  const createAction = (
    getRunning: (wasRunning: boolean) => boolean,
    to = (previous: number): number => previous,
  ): Action =>
    clockState.set((previous, { time }) => ({
      running: getRunning(previous.running),
      since: time,
      reading: to(getReading(previous, time)),
    }));
  return {
    at: (t) => getReading(clockState.at(t), t),
    isRunning: (t) => clockState.at(t).running,
    toggle: createAction((wasRunning) => !wasRunning),
    start: createAction(() => true),
    stop: createAction(() => false),
    set: (to) => createAction((wasRunning) => wasRunning, typeof to === 'number' ? (): number => to : to),
  };
}

/** A number that eases to each new value of a state, from its current value. False is 0, and true is 1. */
export function glide(
  source: State<number> | State<boolean>,
  seconds = 0.6,
  ease: Ease = 'smooth',
): TimeFunction<number> {
  checkPositive(seconds, 'glide seconds');
  let cachedHistory: History<number | boolean> | undefined;
  /** Per change, the eased value at the time of that change. */
  let startValues: number[] = [];
  return (t) => {
    const history = getHistory(source as State<number | boolean>, t);
    const { times, values } = history;
    const getValue = (createAction: number, time: number): number => {
      const progress = createAction > 0 ? ramp(time, times[createAction], times[createAction] + seconds, ease) : 1;
      return progress === 1
        ? Number(values[createAction])
        : lerp(startValues[createAction], Number(values[createAction]), progress);
    };
    if (history !== cachedHistory) {
      cachedHistory = history;
      startValues = [Number(values[0])];
    }
    while (startValues.length < times.length)
      startValues.push(getValue(startValues.length - 1, times[startValues.length]));
    return getValue(findFloorIndex(times, t), t);
  };
}
