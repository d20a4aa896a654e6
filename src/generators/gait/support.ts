import { bisect } from '../../math/scalar.ts';
import type { Vec2 } from '../../math/vec2.ts';

// The stance and flight phases of a gait cycle. Time is measured in steps, and points are [forward, up].

/** Returns the positions of both soles relative to the hip. */
export type SoleSampler = (steps: number) => readonly Vec2[];

export interface StancePhase {
  readonly start: number;
  readonly foot: number;
  /** The forward coordinate of the planted sole. */
  readonly forward: number;
  /**
   * The landing that the knees may still be absorbing, with the hip's downward speed relative to its pose at impact.
   */
  readonly landing?: { readonly start: number; readonly speed: number };
}

export interface FlightPhase {
  readonly start: number;
  readonly foot?: undefined;
  readonly hip: Vec2;
  readonly velocity: Vec2;
}

/** Consecutive phases that repeat after `period` steps and `advance` metres. */
export interface GaitCycle {
  readonly phases: readonly (StancePhase | FlightPhase)[];
  readonly period: number;
  readonly advance: number;
}

export interface InertiaOptions {
  /** In metres per step squared. */
  readonly gravity: number;
  /** The duration of a landing. */
  readonly cushionSteps: number;
  /** The minimum duration of a flight phase. */
  readonly minFlightSteps: number;
}

const TICKS_PER_STEP = 120;
const DIFFERENCE_STEP = 1e-5;

export function computeBallisticHip({ start, hip, velocity }: FlightPhase, gravity: number, steps: number): Vec2 {
  const time = steps - start;
  return [hip[0] + velocity[0] * time, hip[1] + (velocity[1] - (gravity * time) / 2) * time];
}

/** The front foot is in stance for the whole of each step. */
export function createPeriodicCycle(getSoles: SoleSampler): GaitCycle {
  const [back, front] = getSoles(0);
  const stepLength = front[0] - back[0];
  const phases = [1, 0].map((foot, start) => ({ start, foot, forward: front[0] + start * stepLength }));
  return { phases, period: 2, advance: 2 * stepLength };
}

/**
 * The lowest foot is in stance. With `inertia`, the hip takes off whenever a ballistic trajectory would keep it above
 * its pose. The simulation runs until a take-off tick recurs, so the resulting cycle is exactly periodic.
 */
export function simulateLowestFootCycle(getSoles: SoleSampler, inertia?: InertiaOptions): GaitCycle {
  const getHipHeight = (steps: number): number => -Math.min(...getSoles(steps).map(([, up]) => up));
  const createStance = (start: number, hipForward: number, landing?: StancePhase['landing']): StancePhase => {
    const soles = getSoles(start);
    const foot = soles[0][1] < soles[1][1] ? 0 : 1;
    return { start, foot, forward: hipForward + soles[foot][0], landing };
  };
  const getStanceHip = ({ foot, forward }: StancePhase, steps: number): Vec2 => {
    const sole = getSoles(steps)[foot];
    return [forward - sole[0], -sole[1]];
  };
  const isAirborne = (flight: FlightPhase, steps: number): boolean =>
    computeBallisticHip(flight, inertia?.gravity ?? 0, steps)[1] > getHipHeight(steps);
  const tryTakeOff = (stance: StancePhase, start: number): FlightPhase | undefined => {
    if (!inertia) return undefined;
    const previousHip = getStanceHip(stance, start - DIFFERENCE_STEP);
    const hip = getStanceHip(stance, start);
    const flight: FlightPhase = {
      start,
      hip,
      velocity: [(hip[0] - previousHip[0]) / DIFFERENCE_STEP, (hip[1] - previousHip[1]) / DIFFERENCE_STEP],
    };
    for (let time = 1 / TICKS_PER_STEP; time < inertia.minFlightSteps + 1 / TICKS_PER_STEP; time += 1 / TICKS_PER_STEP)
      if (!isAirborne(flight, start + time)) return undefined;
    return flight;
  };

  const phases: (StancePhase | FlightPhase)[] = [createStance(0, 0)];
  const visitedStates = new Map<number, { tick: number; phaseIndex: number; forward: number }>();
  for (let tick = 0; ; tick++) {
    const phase = phases[phases.length - 1];
    const currentTime = tick / TICKS_PER_STEP;
    const previousTime = (tick - 1) / TICKS_PER_STEP;
    if (phase.foot === undefined) {
      if (isAirborne(phase, currentTime)) continue;
      const start = bisect((steps) => !isAirborne(phase, steps), previousTime, currentTime);
      const getClearance = (steps: number): number =>
        computeBallisticHip(phase, inertia?.gravity ?? 0, steps)[1] - getHipHeight(steps);
      phases.push(
        createStance(start, computeBallisticHip(phase, 0, start)[0], {
          start,
          speed: -getClearance(start + DIFFERENCE_STEP) / DIFFERENCE_STEP,
        }),
      );
      continue;
    }
    const isOtherFootLower = (steps: number): boolean => getHipHeight(steps) > getStanceHip(phase, steps)[1] + 1e-9;
    const switchTime = isOtherFootLower(currentTime)
      ? bisect(isOtherFootLower, Math.max(previousTime, phase.start), currentTime)
      : undefined;
    const stance =
      switchTime === undefined ? phase : createStance(switchTime, getStanceHip(phase, switchTime)[0], phase.landing);
    if (stance !== phase) phases.push(stance);
    if (stance.landing && currentTime < stance.landing.start + (inertia?.cushionSteps ?? 0)) continue;
    const flight = tryTakeOff(stance, currentTime);
    const cycleTick = tick % (2 * TICKS_PER_STEP);
    if (!flight && cycleTick !== 0) continue;
    const visitedState = visitedStates.get(cycleTick);
    const [forward] = getStanceHip(stance, currentTime);
    if (visitedState)
      return {
        phases: phases.slice(visitedState.phaseIndex),
        period: (tick - visitedState.tick) / TICKS_PER_STEP,
        advance: forward - visitedState.forward,
      };
    visitedStates.set(cycleTick, { tick, phaseIndex: phases.length, forward });
    phases.push(flight ?? { ...stance, start: currentTime, landing: undefined });
  }
}
