import { formatValue, InputError } from '../../base/errors.ts';
import { suggestName } from '../../base/suggest.ts';
import * as vec2 from '../../math/vec2.ts';
import { isPointInRing } from '../polygon/outline.ts';
import { findNearbyRingPairs, getRingEdges } from '../polygon/ring-pairs.ts';
import { canonicalizeFaces, type JoinedFace, joinSteps } from './join.ts';
import { isStep, isWall, type PlanFace } from './plan.ts';
import { computeDistanceToRing } from './segments.ts';

/** A step of a `Flight`. */
export interface Step extends JoinedFace {
  /**
   * The number of risers from the ground to its top. `across` lists only walkable neighbours, by index in the flight.
   */
  readonly level: number;
}

/** A floor plan with its steps in ascending order. */
export interface Flight {
  readonly steps: readonly Step[];
  readonly walls: readonly PlanFace[];
  /** The level of the highest step. */
  readonly risers: number;
}

/** Options of `arrangeFlight`. */
export interface AscentOptions {
  /** The name of the lowest step. Default: the end of the stair whose name sorts first. */
  readonly first?: string;
  readonly second?: string;
  /** Whether the steps connect in name order, which allows them to overlap in plan. */
  readonly inOrder?: boolean;
}

/**
 * A shared edge below this fraction of both steps' longest shared edges is between two parallel flights, and is not
 * walkable.
 */
const MIN_CONTACT_RATIO = 0.7;

/** Per step, the edge length that it shares with each neighbour. */
function computeContactLengths(steps: readonly JoinedFace[]): Map<number, number>[] {
  return steps.map(({ ring, across }) => {
    const lengths = new Map<number, number>();
    getRingEdges(ring).forEach(([a, b], i) => {
      if (across[i] >= 0) lengths.set(across[i], (lengths.get(across[i]) ?? 0) + vec2.distance(a, b));
    });
    return lengths;
  });
}

function throwGapError(steps: readonly JoinedFace[], levels: readonly number[]): never {
  let nearest = { distance: Infinity, names: '' };
  for (const unreached of steps.filter((_, i) => levels[i] === 0)) {
    for (const reached of steps.filter((_, i) => levels[i] > 0)) {
      if (vec2.distance(vec2.centroid(unreached.ring), vec2.centroid(reached.ring)) >= nearest.distance) continue;
      nearest = {
        distance: vec2.distance(vec2.centroid(unreached.ring), vec2.centroid(reached.ring)),
        names: `${reached.name} and ${unreached.name}`,
      };
    }
  }
  throw new InputError(`a gap separates steps ${nearest.names}`, {
    hint: 'Move their vertices so that they share an edge.',
  });
}

/** Orders the steps of a plan by breadth-first search from the first two. At a fork, each branch continues to rise. */
export function arrangeFlight(
  faces: readonly PlanFace[],
  { first, second, inOrder = false }: AscentOptions = {},
): Flight {
  if (!faces.some(isStep))
    throw new InputError('the plan has no steps', { hint: 'Start the name of each step with s.' });
  const steps = joinSteps(canonicalizeFaces(faces.filter(isStep)), inOrder);
  const contacts = computeContactLengths(steps);
  const maxContactLengths = contacts.map((lengths) => Math.max(...lengths.values()));
  const adjacency = contacts.map((lengths, a) =>
    [...lengths]
      .flatMap(([b, contactLength]) =>
        contactLength >= MIN_CONTACT_RATIO * Math.min(maxContactLengths[a], maxContactLengths[b]) ? [b] : [],
      )
      .sort((p, q) => p - q),
  );
  const [firstIndex, secondIndex] = [first, second].map((name) => {
    const names = steps.map((step) => step.name);
    if (name === undefined || names.includes(name)) return name === undefined ? undefined : names.indexOf(name);
    throw new InputError(`the plan has no step ${formatValue(name)}`, { hint: suggestName(name, names) });
  });
  const candidates = secondIndex === undefined ? [...steps.keys()] : adjacency[secondIndex];
  const lowest = firstIndex ?? candidates.find((step) => adjacency[step].length <= 1) ?? candidates[0] ?? 0;
  if (secondIndex !== undefined && !contacts[lowest].has(secondIndex)) {
    throw new InputError(`steps ${steps[lowest].name} and ${second} share no edge`, {
      hint: 'Pass the lowest step and an adjacent one, or close the gap between them.',
    });
  }
  const levels = steps.map(() => 0);
  const order: number[] = [];
  const links = steps.map(() => new Set<number>());
  const addLink = (from: number, to: number): void => {
    links[from].add(to);
    links[to].add(from);
  };
  const assignLevels = (from: number, to: number): void => {
    addLink(from, to);
    levels[to] = levels[from] + 1;
    for (let position = order.push(to) - 1; position < order.length; position++) {
      for (const next of adjacency[order[position]]) {
        if (levels[next] === 0) levels[order[order.push(next) - 1]] = levels[order[position]] + 1;
        if (next !== lowest && Math.abs(levels[next] - levels[order[position]]) <= 1) addLink(order[position], next);
      }
    }
  };
  levels[order[order.push(lowest) - 1]] = 1;
  // Traverse from the second step first, so that a stair that forms a cycle rises in one direction.
  for (const next of [secondIndex ?? [], adjacency[lowest]].flat()) if (levels[next] === 0) assignLevels(lowest, next);
  for (let position = order.length - 1; position >= 0; position--) {
    const next = [...contacts[order[position]].keys()].find((step) => levels[step] === 0);
    if (next === undefined) continue;
    assignLevels(order[position], next);
    position = order.length;
  }
  if (order.length < steps.length) throwGapError(steps, levels);
  order.sort((a, b) => levels[a] - levels[b] || a - b);
  const sortedIndices = new Map(order.map((step, sortedIndex) => [step, sortedIndex]));
  return {
    steps: order.map((step) => ({
      ...steps[step],
      level: levels[step],
      across: steps[step].across.map((other) => (links[step].has(other) ? (sortedIndices.get(other) as number) : -1)),
    })),
    walls: canonicalizeFaces(faces.filter(isWall)),
    risers: levels[order[order.length - 1]],
  };
}

/**
 * The minimum number of risers from a step to one directly above it, or to itself in an identical stair one storey up.
 */
export function countRisersOverhead({ steps, risers }: Flight): number {
  let minRisers = risers;
  for (const [lowerIndex, upperIndex] of findNearbyRingPairs(
    steps.map(({ ring }) => ring),
    0,
  )) {
    const levelDifference = steps[upperIndex].level - steps[lowerIndex].level;
    if (levelDifference < 2 || levelDifference >= minRisers) continue;
    const { ring } = steps[lowerIndex];
    const upperRing = steps[upperIndex].ring;
    const samples = ring.map((point) => vec2.lerp(point, vec2.centroid(ring), 0.3));
    if (
      samples.some(
        (point) =>
          isPointInRing(ring, point) &&
          isPointInRing(upperRing, point) &&
          computeDistanceToRing(point, upperRing) > 1e-6,
      )
    )
      minRisers = levelDifference;
  }
  return minRisers;
}
