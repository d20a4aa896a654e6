import { checkPositive } from '../../base/checks.ts';
import { checkLimit, LIMITS } from '../../base/limits.ts';
import type { Json } from '../graph/json.ts';

/** A click or a drag. Recorded events are part of a clip, so a run can be scrubbed, saved and exported. */
export interface SceneEvent {
  /** Seconds. */
  readonly time: number;
  /** The path of the node, such as `desk/lamp`, or '' for the scene itself. */
  readonly target: string;
  /** `click`, `drag`, `pointer`, or any custom type. */
  readonly type: string;
  /** For a click or a drag, the point in world space. */
  readonly value?: Json;
}

/** A receiver of recorded events. */
export interface Listener {
  /**
   * The event types that a viewer should record for it: `click`, `pointer`, or `drag`, which implies `drop`. Default:
   * `click`.
   */
  readonly hears?: readonly string[];
  /** Receives all events so far, sorted by time. A clip calls it before each seek. */
  listen(events: readonly SceneEvent[]): void;
}

/** The input of one simulation step. */
export interface Tick {
  /** The time at the end of this step. */
  readonly time: number;
  readonly dt: number;
  /** The events since the previous step, up to and including `time`. */
  readonly events: readonly SceneEvent[];
}

/** The definition of a fixed-timestep simulation. */
export interface SimulationSteps<State, Saved> extends Pick<Listener, 'hears'> {
  /** Steps per second, independent of the frame rate. Default: 60. */
  readonly rate?: number;
  /** Steps between checkpoints, until the memory limit is reached. Default: 32. */
  readonly checkpointSteps?: number;
  /** Creates the state at time 0. */
  start(): State;
  /** Advances the state in place. */
  step(state: State, tick: Tick): void;
  /** Copies everything that `step` reads or writes. Default: `structuredClone`. */
  save?(state: State): Saved;
  /**
   * Creates a state from a checkpoint, which must not be modified. It may reuse `spare`. Default: `structuredClone`.
   */
  restore?(saved: Saved, spare: State): State;
}

/** A simulation that can be sampled at any time, in any order. */
export interface Simulation<State> extends Listener {
  /** The state after the last step at or before `t`. It is valid until the next call, and must not be modified. */
  at(t: number): State;
}

/** The earliest time at which two event lists differ, or Infinity. */
export function findFirstChangeTime(events: readonly SceneEvent[], previousEvents: readonly SceneEvent[]): number {
  let commonCount = 0;
  while (
    commonCount < events.length &&
    JSON.stringify(events[commonCount]) === JSON.stringify(previousEvents[commonCount])
  )
    commonCount++;
  return Math.min(events[commonCount]?.time ?? Infinity, previousEvents[commonCount]?.time ?? Infinity);
}

function estimateBytes(value: unknown, visited = new Set<unknown>()): number {
  if (typeof value !== 'object' || value === null || visited.has(value)) return 8;
  visited.add(value);
  if (ArrayBuffer.isView(value) || value instanceof ArrayBuffer) return 96 + value.byteLength;
  const parts = value instanceof Map || value instanceof Set ? [...value] : Object.values(value);
  return parts.reduce((sum: number, part) => sum + estimateBytes(part, visited), 32);
}

const NO_EVENTS: readonly SceneEvent[] = [];

/**
 * Creates a fixed-timestep simulation with random access. It stores checkpoints, and decimates them to stay under a
 * memory limit. List it in a scene's `listeners` for it to receive events.
 */
export function simulate<State, Saved = State>(definition: SimulationSteps<State, Saved>): Simulation<State> {
  const { rate = 60, start, step } = definition;
  const save = definition.save ?? ((state: State): Saved => structuredClone(state) as unknown as Saved);
  const restore = definition.restore ?? ((saved: Saved): State => structuredClone(saved) as unknown as State);
  checkPositive(rate, 'simulation rate');
  let state = start();
  /** The step count of `state`, or Infinity while it is invalid. */
  let currentStep = 0;
  let interval = definition.checkpointSteps ?? 32;
  /** Checkpoint i is the state after (i + 1) intervals. */
  let checkpoints: Saved[] = [];
  let currentEvents = NO_EVENTS;
  let eventsByStep = new Map<number, SceneEvent[]>();
  const getEventStep = (time: number): number => Math.max(1, Math.ceil(time * rate - 1e-6));

  function saveCheckpoint(): void {
    const saved = save(state);
    checkpoints.push(saved);
    if (checkpoints.length * estimateBytes(saved) <= LIMITS.checkpointBytes) return;
    checkpoints = checkpoints.filter((_, i) => i % 2 === 1);
    interval *= 2;
  }

  return {
    hears: definition.hears,

    at(t: number): State {
      const targetStep = Math.max(0, Math.floor(t * rate + 1e-6));
      if (targetStep === currentStep) return state;
      checkLimit('simulationSteps', targetStep, `reaching ${t} s takes # steps`, {
        hint: 'Shorten the scene or lower the rate.',
      });
      const usableCheckpoints = Math.min(checkpoints.length, Math.floor(targetStep / interval));
      let stepIndex = currentStep;
      currentStep = Infinity;
      if (stepIndex > targetStep || stepIndex < usableCheckpoints * interval) {
        state = usableCheckpoints > 0 ? restore(checkpoints[usableCheckpoints - 1], state) : start();
        stepIndex = usableCheckpoints * interval;
      }
      while (stepIndex++ < targetStep) {
        step(state, { time: stepIndex / rate, dt: 1 / rate, events: eventsByStep.get(stepIndex) ?? NO_EVENTS });
        if (stepIndex === (checkpoints.length + 1) * interval) saveCheckpoint();
      }
      currentStep = targetStep;
      return state;
    },

    listen(events: readonly SceneEvent[]): void {
      if (events === currentEvents) return;
      const firstChangedStep = getEventStep(findFirstChangeTime(events, currentEvents));
      checkpoints = checkpoints.filter((_, i) => (i + 1) * interval < firstChangedStep);
      if (currentStep >= firstChangedStep) currentStep = Infinity;
      currentEvents = events;
      eventsByStep = new Map();
      for (const event of events) eventsByStep.getOrInsertComputed(getEventStep(event.time), () => []).push(event);
    },
  };
}
