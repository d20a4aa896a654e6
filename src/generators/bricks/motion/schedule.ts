import { computeDepartureSteps, planTopDownDisassembly } from './disassembly.ts';
import type { MotionLayout } from './layout.ts';

/** The departure and arrival step of each brick. */
export interface Schedule {
  readonly departures: Int32Array;
  readonly arrivals: Int32Array;
  readonly steps: number;
}

export interface Timing {
  /** The minimum time that a brick is airborne. */
  readonly minFlightSteps: number;
  /** The duration of the source's disassembly. */
  readonly disassemblySteps: number;
  /** For colocated models, the delay from the last departure to the first arrival. */
  readonly clearanceSteps: number;
}

/** The factor by which assembly may be faster than disassembly. */
const ASSEMBLY_SPEEDUP = 1.1;

/** Schedules the source's disassembly from the top, and the target's assembly from the bottom as early as possible. */
export function computeSchedule(
  layout: MotionLayout,
  { minFlightSteps, disassemblySteps: requestedSteps, clearanceSteps }: Timing,
): Schedule {
  const { movingBricks, source, target, isColocated } = layout;
  const disassemblySteps =
    Math.max(requestedSteps, 2 * source.size[1], 2 * target.size[1]) * Math.min(1, movingBricks.length / 30);
  const departures = computeDepartureSteps(layout, planTopDownDisassembly(layout, 'from'), disassemblySteps);
  const stepsBeforeEnd = computeDepartureSteps(
    layout,
    planTopDownDisassembly(layout, 'to'),
    disassemblySteps / ASSEMBLY_SPEEDUP,
  );
  const [lastDeparture, assemblySteps] = [departures, stepsBeforeEnd].map((stepList) =>
    stepList.reduce((a, b) => Math.max(a, b), 0),
  );
  // Bricks land in ranks. A rank lands once all its bricks can arrive, and at least one step after the previous rank.
  const getLandingRank = (i: number): number => assemblySteps - stepsBeforeEnd[i];
  const landingSteps = new Int32Array(assemblySteps + 1);
  landingSteps[0] =
    isColocated && movingBricks.some(({ from }) => from)
      ? Math.max(minFlightSteps, lastDeparture + clearanceSteps)
      : minFlightSteps;
  movingBricks.forEach(({ from, to }, i) => {
    if (from && to)
      landingSteps[getLandingRank(i)] = Math.max(landingSteps[getLandingRank(i)], departures[i] + minFlightSteps);
  });
  for (let rank = 1; rank <= assemblySteps; rank++)
    landingSteps[rank] = Math.max(landingSteps[rank], landingSteps[rank - 1] + 1);
  const arrivals = departures.map((step, i) =>
    movingBricks[i].to ? landingSteps[getLandingRank(i)] : step + minFlightSteps,
  );
  movingBricks.forEach(({ from }, i) => {
    if (!from) departures[i] = arrivals[i] - minFlightSteps;
  });
  return { departures, arrivals, steps: arrivals.reduce((a, b) => Math.max(a, b), 0) };
}
