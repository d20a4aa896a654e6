import type { Random } from '../../math/random.ts';
import { clamp } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import { SHOULDER_OFFSET } from '../../rig/humanoid.ts';
import type { PropKind } from './props.ts';
import type { Rhythm } from './rhythm.ts';
import { type Siteswap, type SiteswapThrow, sumBeats } from './siteswap.ts';

/** The stay of one prop in one hand, which ends on a beat. */
export interface PropVisit {
  readonly prop: number;
  readonly cycle: HandCycle;
  /** The throw that ends the visit. */
  readonly toss: SiteswapThrow;
  readonly previous: PropVisit | undefined;
  next?: PropVisit;
}

/** The catch, carry and throw of one hand for one beat. */
export interface HandCycle {
  readonly beat: number;
  readonly hand: number;
  readonly visits: PropVisit[];
}

/** The times and grip positions of a hand cycle's catch and throw. */
export interface CycleTargets {
  readonly catchTime: number;
  readonly catchPosition: Vec3;
  readonly throwTime: number;
  readonly throwPosition: Vec3;
  readonly dodge: Dodge;
}

/** The adjustment of a hand cycle that avoids collisions. */
export interface Dodge {
  /** Lateral, vertical and forward offsets of the catch and the throw, in metres. */
  readonly catch: Vec3;
  readonly throw: Vec3;
  /** Per throw, its slot in the hand and its extra revolutions. Empty arrays mean no change. */
  readonly slots: readonly number[];
  readonly extraRevolutions: readonly number[];
  /** The scale factor of the slot offsets. */
  readonly spread: number;
}

export const NO_DODGE: Dodge = { catch: [0, 0, 0], throw: [0, 0, 0], slots: [], extraRevolutions: [], spread: 1 };

export interface JugglingSettings {
  readonly kind: PropKind;
  readonly rhythm: Rhythm;
  readonly beatSeconds: number;
  readonly dwell: number;
  readonly handDistance: number;
  /** Whether props are thrown on the outside and caught on the inside. */
  readonly overhand: boolean;
  readonly sloppiness: number;
  readonly random: Random;
}

/** The height of the hands and their distance in front of the body. */
export const HAND_HEIGHT = 1.05;
export const HAND_FORWARD_DISTANCE = 0.32;
/**
 * The lateral offset of a catch outward, and of a throw inward, from the hand's centre: S in K. Vetter's Juggler
 * (1994).
 */
const SCOOP_OFFSET = 0.095;
/** The maximum horizontal distance of a hand from its shoulder: radial, and lateral. */
const MAX_ARM_RADIUS = 0.385;
const MAX_LATERAL_OFFSET = 0.33;
/**
 * Standard deviations at a sloppiness of 1: of the landing position after a 1 s flight, in metres, and of event times,
 * in beats.
 */
const POSITION_DEVIATION = 0.14;
const TIME_DEVIATION = 0.1;

/** Creates every hand cycle from `firstBeat` to `lastBeat` in time order, with the visits of its props. */
export function createHandCycles({ orbits, beats }: Siteswap, firstBeat: number, lastBeat: number): HandCycle[] {
  const cycles = new Map<number, HandCycle>();
  let prop = 0;
  for (const orbit of orbits) {
    const orbitBeats = sumBeats(orbit);
    for (let beatOffset = 0; beatOffset < orbitBeats; beatOffset += beats.length, prop++) {
      let beat = orbit[0].beat + beatOffset + orbitBeats * (Math.floor(firstBeat / orbitBeats) - 2);
      let previous: PropVisit | undefined;
      for (let i = 0; !previous || previous.cycle.beat <= lastBeat; i++) {
        const toss = orbit[i % orbit.length];
        if (beat + toss.beats >= firstBeat) {
          const cycle = cycles.getOrInsertComputed(2 * beat + toss.hand, () => ({ beat, hand: toss.hand, visits: [] }));
          const visit: PropVisit = { prop, cycle, toss, previous };
          if (previous) previous.next = visit;
          cycle.visits.push(visit);
          previous = visit;
        }
        beat += toss.beats;
      }
    }
  }
  return [...cycles.values()].sort((a, b) => a.beat - b.beat || a.hand - b.hand);
}

/** The position of a hand at a lateral distance from the body's centre, clamped to the arm's range. */
export function computeHandPosition(
  hand: number,
  lateral: number,
  up = 0,
  forward: number = HAND_FORWARD_DISTANCE,
): Vec3 {
  const shoulderOffset = clamp(lateral - SHOULDER_OFFSET[0], -MAX_LATERAL_OFFSET / 2, MAX_LATERAL_OFFSET);
  return [
    (1 - 2 * hand) * (SHOULDER_OFFSET[0] + shoulderOffset),
    HAND_HEIGHT + up,
    Math.min(forward, Math.sqrt(MAX_ARM_RADIUS ** 2 - shoulderOffset ** 2)),
  ];
}

/**
 * Computes the times and positions of a cycle's catch and throw. Time errors are clamped so that the order of events is
 * preserved.
 */
export function computeCycleTargets(
  { beat, hand, visits }: HandCycle,
  settings: JugglingSettings,
  dodge: Dodge = NO_DODGE,
): CycleTargets {
  const { kind, rhythm, beatSeconds, dwell, handDistance, overhand, sloppiness } = settings;
  const random = settings.random.for(beat, hand);
  const filterAirborne = (throws: readonly (SiteswapThrow | undefined)[]): SiteswapThrow[] =>
    throws.filter((toss): toss is SiteswapThrow => toss !== undefined && !rhythm.isHeld(toss));
  const incomingThrows = filterAirborne(visits.map(({ previous }) => previous?.toss));
  const outgoingThrows = filterAirborne(visits.map(({ toss }) => toss));
  const getMaxBeats = (throws: readonly SiteswapThrow[]): number => Math.max(0, ...throws.map(({ beats }) => beats));
  // A low crossing throw has no scoop. Throws to the same hand need a wider scoop the more props are in the air.
  const computeScoopOffset = (throws: readonly SiteswapThrow[]): number => {
    const maxBeats = getMaxBeats(throws);
    const hasSameHandThrow = throws.some(({ crosses }) => !crosses);
    return maxBeats < 3 && !hasSameHandThrow
      ? 0
      : SCOOP_OFFSET * (overhand ? -1 : 1) * clamp(maxBeats / (hasSameHandThrow ? 4 : 5), 1, 1.7);
  };
  const dwellBeats = rhythm.getDwellBeats(beat, hand);
  const maxTimeError = 0.4 * Math.min(dwellBeats, 2 - dwell, 0.55);
  const sampleTimeError = (): number =>
    clamp(random.normal(0, sloppiness * TIME_DEVIATION), -maxTimeError, maxTimeError);
  const positionDeviation =
    sloppiness * POSITION_DEVIATION * Math.sqrt(Math.max(0, getMaxBeats(incomingThrows) - dwellBeats) * beatSeconds);
  const lateralError = random.normal(0, positionDeviation);
  const forwardError = random.normal(0, positionDeviation / 2);
  return {
    catchTime: (beat - dwellBeats + sampleTimeError()) * beatSeconds,
    catchPosition: computeHandPosition(
      hand,
      handDistance / 2 + computeScoopOffset(incomingThrows) + dodge.catch[0] + lateralError,
      dodge.catch[1],
      Math.max(kind.minForwardDistance, HAND_FORWARD_DISTANCE + dodge.catch[2] + forwardError),
    ),
    throwTime: (beat + sampleTimeError()) * beatSeconds,
    throwPosition: computeHandPosition(
      hand,
      Math.max(0.05, handDistance / 2 - computeScoopOffset(outgoingThrows) + dodge.throw[0] + lateralError / 4),
      dodge.throw[1],
      Math.max(kind.minForwardDistance, HAND_FORWARD_DISTANCE + dodge.throw[2] + forwardError / 4),
    ),
    dodge,
  };
}
