import { createRandom, type Random } from '../../math/random.ts';
import { clamp, lerp, wrap } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import {
  type CollisionCandidate,
  CollisionDetector,
  findCollisionCandidates,
  type PropInterval,
} from './collision-detector.ts';
import { createHandCycles, type Dodge, type HandCycle, type JugglingSettings, NO_DODGE } from './hand-cycles.ts';
import { MotionPlan } from './plan.ts';
import type { Siteswap } from './siteswap.ts';

/** One hand cycle of the period with all its repetitions, and the constraints that depend on it. */
interface DodgeVariable {
  readonly cycles: HandCycle[];
  readonly constraints: Set<ClearanceConstraint>;
  dodge: Dodge;
}

interface ClearanceConstraint {
  readonly candidate: CollisionCandidate;
  /** The variables whose dodges affect this constraint. */
  readonly variables: readonly DodgeVariable[];
  readonly margin: number;
  /** 0 if the constraint is satisfied. */
  cost: number;
}

/** [min, max] of the lateral, vertical and forward offsets, in metres. */
const OFFSET_RANGES = [
  [-0.3, 0.3],
  [-0.02, 0.3],
  [-0.06, 0.06],
];
/** The required clearance between props, and between props that share a hand, in metres. */
const PROP_CLEARANCE = 0.008;
const SAME_HAND_CLEARANCE = 0.0005;
/** The search budget: trials per hand cycle of the period, and pose evaluations in total. */
const MAX_TRIALS_PER_CYCLE = 2000;
const MAX_EVALUATIONS = 2_500_000;
/** In units of collision cost: the annealing temperature, and the cost per metre of dodge offset. */
const BASE_TEMPERATURE = 0.15;
const OFFSET_COST = 0.5;

/** Returns a copy of `dodge` with one random change. `stepScale` is the step size as a fraction of the offset range. */
function mutateDodge(
  dodge: Dodge,
  { visits }: HandCycle,
  { kind }: JugglingSettings,
  stepScale: number,
  random: Random,
): Dodge {
  const mutationRoll = random();
  const count = visits.length;
  const { toss } = visits[random.below(visits.length)];
  if (mutationRoll < 0.15 && count > 1) return { ...dodge, spread: random.between(1, kind.maxSpread) };
  if (mutationRoll < 0.3 && count > 1) {
    const slots = visits.map((_, slot) => dodge.slots[slot] ?? slot);
    const otherSlot = (toss.slot + 1 + random.below(count - 1)) % count;
    return { ...dodge, slots: slots.with(toss.slot, slots[otherSlot]).with(otherSlot, slots[toss.slot]) };
  }
  if (mutationRoll > 0.9 && kind.getRevolutions(toss.beats) > 1)
    return {
      ...dodge,
      extraRevolutions: visits.map((_, slot) =>
        slot === toss.slot ? random.below(3) - 1 : (dodge.extraRevolutions[slot] ?? 0),
      ),
    };
  const end = random.below(2) ? 'catch' : 'throw';
  const [lateral, up, forward] = OFFSET_RANGES.map(([min, max], axis) =>
    clamp(dodge[end][axis] + (random() - 0.5) * stepScale * (max - min), min, max),
  );
  const offset: Vec3 = [lateral, up, forward];
  return mutationRoll > 0.75 ? { ...dodge, catch: offset, throw: offset } : { ...dodge, [end]: offset };
}

const computeMagnitude = (dodge: Dodge): number =>
  vec3.length(dodge.catch) + vec3.length(dodge.throw) + 0.2 * dodge.extraRevolutions.filter(Boolean).length;

/**
 * The hand cycles that determine a prop's motion in an interval. A held prop follows its hand from the previous cycle
 * to the next.
 */
function getAffectingCycles({ visit, isAirborne }: PropInterval): HandCycle[] {
  const visits = isAirborne
    ? [visit, visit.next]
    : visit.cycle.visits.flatMap((heldVisit) => [heldVisit.previous, heldVisit, heldVisit.next]);
  return visits.flatMap((adjacentVisit) => adjacentVisit?.cycle ?? []);
}

/** One period of a pattern without random errors, with incremental cost updates when one hand cycle changes. */
class DodgeOptimizer {
  readonly variables = new Map<number, DodgeVariable>();
  readonly constraints: ClearanceConstraint[];
  readonly detector: CollisionDetector;
  private readonly plan: MotionPlan;
  private readonly period: number;

  constructor(siteswap: Siteswap, settings: JugglingSettings) {
    const period = siteswap.beats.length;
    const marginBeats = Math.ceil(settings.rhythm.maxFlightBeats) + 2;
    const cycles = createHandCycles(siteswap, -period - 2 * marginBeats, 2 * period + 2 * marginBeats);
    this.period = period;
    this.plan = new MotionPlan(cycles, { ...settings, sloppiness: 0 });
    this.detector = new CollisionDetector(this.plan);
    // Cycles at the ends of the range lack some of their props, so they are not optimised.
    for (const cycle of cycles)
      if (cycle.beat >= -marginBeats - 2 && cycle.beat < period + marginBeats + 2)
        this.getVariable(cycle).cycles.push(cycle);
    this.constraints = findCollisionCandidates(this.plan, 0, period * settings.beatSeconds).map((candidate) => {
      const [firstCycles, secondCycles = []] = candidate.intervals.map(({ visit }) => [visit.cycle, visit.next?.cycle]);
      const margin =
        secondCycles.length === 0 || firstCycles.some((cycle) => secondCycles.includes(cycle))
          ? SAME_HAND_CLEARANCE
          : PROP_CLEARANCE;
      const variables = [
        ...new Set(candidate.intervals.flatMap(getAffectingCycles).map((cycle) => this.getVariable(cycle))),
      ];
      const constraint = { candidate, variables, margin, cost: 0 };
      for (const { constraints } of variables) constraints.add(constraint);
      return constraint;
    });
  }

  getVariable({ beat, hand }: HandCycle): DodgeVariable {
    return this.variables.getOrInsertComputed(2 * wrap(beat, this.period) + hand, () => ({
      cycles: [],
      constraints: new Set(),
      dodge: NO_DODGE,
    }));
  }

  /** Recomputes every cost and returns the violated constraints. */
  findViolations(): ClearanceConstraint[] {
    for (const constraint of this.constraints) constraint.cost = this.computeCost(constraint);
    return this.constraints.filter(({ cost }) => cost > 0);
  }

  /** Accepts `dodge` if it increases the total cost by at most `maxCostIncrease`. */
  tryDodge(variable: DodgeVariable, dodge: Dodge, maxCostIncrease: number): boolean {
    const previousDodge = variable.dodge;
    const costs = new Map<ClearanceConstraint, number>();
    this.setDodge(variable, dodge);
    let costIncrease = 0;
    for (const wasViolated of [true, false]) {
      for (const constraint of variable.constraints) {
        if (!wasViolated && costIncrease > maxCostIncrease) break;
        const cost = constraint.cost > 0 === wasViolated ? this.computeCost(constraint) : constraint.cost;
        if (cost !== constraint.cost) costs.set(constraint, cost);
        costIncrease += cost - constraint.cost;
      }
    }
    if (costIncrease > maxCostIncrease) this.setDodge(variable, previousDodge);
    else for (const [constraint, cost] of costs) constraint.cost = cost;
    return costIncrease <= maxCostIncrease;
  }

  setDodge(variable: DodgeVariable, dodge: Dodge): void {
    variable.dodge = dodge;
    for (const cycle of variable.cycles) this.plan.setDodge(cycle, dodge);
    this.detector.evaluationCount += 20 * variable.cycles.length;
  }

  private computeCost({ candidate, margin }: ClearanceConstraint): number {
    const time = this.detector.findContactTime(candidate, margin);
    return time === undefined ? 0 : 0.5 + this.detector.computeOverlapRatio(candidate, time);
  }
}

/**
 * Adjusts the catches and throws of a pattern until no props collide, by seeded simulated annealing. Each trial mutates
 * one hand cycle of a violated constraint with a growing step size. Unnecessary offsets are removed afterwards. A
 * collision-free pattern is unchanged.
 */
export function planDodges(siteswap: Siteswap, settings: JugglingSettings): (cycle: HandCycle) => Dodge {
  const optimizer = new DodgeOptimizer(siteswap, settings);
  const random = createRandom('dodges');
  const variables = [...optimizer.variables.values()];
  let violations = optimizer.findViolations();
  let best = { count: violations.length, dodges: variables.map(({ dodge }) => dodge) };
  for (
    let trial = 0;
    violations.length > 0 &&
    trial < MAX_TRIALS_PER_CYCLE * variables.length &&
    optimizer.detector.evaluationCount < MAX_EVALUATIONS;
    trial++
  ) {
    const relatedVariables = violations[random.below(violations.length)].variables;
    const variable = relatedVariables[random.below(relatedVariables.length)];
    const stepScale = random() * Math.min(2, 0.25 + trial / (20 * variables.length));
    const dodge = mutateDodge(variable.dodge, variable.cycles[0], settings, stepScale, random);
    // Reheat periodically to escape local minima.
    const temperature =
      trial % (60 * variables.length) > 52 * variables.length ? 12 * BASE_TEMPERATURE : BASE_TEMPERATURE;
    const maxCostIncrease =
      -temperature * Math.log(1 - random()) -
      OFFSET_COST * (computeMagnitude(dodge) - computeMagnitude(variable.dodge));
    if (!optimizer.tryDodge(variable, dodge, maxCostIncrease)) continue;
    violations = optimizer.constraints.filter(({ cost }) => cost > 0);
    if (violations.length === 0) violations = optimizer.findViolations();
    if (violations.length < best.count)
      best = { count: violations.length, dodges: variables.map((candidate) => candidate.dodge) };
  }
  if (best.count === 0) minimizeDodges(optimizer, variables, best.dodges);
  else for (const [i, variable] of variables.entries()) variable.dodge = best.dodges[i];
  return (cycle) => optimizer.getVariable(cycle).dodge;
}

/** Shrinks the dodges of a collision-free pattern as far as it stays collision-free. */
function minimizeDodges(
  optimizer: DodgeOptimizer,
  variables: readonly DodgeVariable[],
  feasibleDodges: readonly Dodge[],
): void {
  for (const factor of [0, 0.5, 0.75]) {
    for (const variable of variables) {
      if (variable.dodge.spread > 1)
        optimizer.tryDodge(variable, { ...variable.dodge, spread: lerp(1, variable.dodge.spread, factor) }, 0);
      if (variable.dodge.extraRevolutions.some(Boolean))
        optimizer.tryDodge(variable, { ...variable.dodge, extraRevolutions: [] }, 0);
      for (const end of ['catch', 'throw'] as const) {
        for (let axis = 0; axis < 3; axis++) {
          const offset = variable.dodge[end];
          if (offset[axis] !== 0)
            optimizer.tryDodge(variable, { ...variable.dodge, [end]: offset.with(axis, factor * offset[axis]) }, 0);
        }
      }
    }
  }
  if (optimizer.findViolations().length > 0)
    for (const [i, variable] of variables.entries()) variable.dodge = feasibleDodges[i];
}
