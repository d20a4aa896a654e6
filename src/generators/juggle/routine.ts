import { checkLimit } from '../../base/limits.ts';
import { createRandom, type Random } from '../../math/random.ts';
import { findFloorIndex, GRAVITY } from '../../math/scalar.ts';
import { DEFAULT_FPS } from '../../scene/animation/sampling.ts';
import { planDodges } from './dodge.ts';
import type { Flight } from './flight.ts';
import { createHandCycles, type PropVisit } from './hand-cycles.ts';
import type { HandTrajectory } from './hands.ts';
import { type Drop, MotionPlan, type PropPose } from './plan.ts';
import { PROPS, type PropKind, type PropName } from './props.ts';
import { Rhythm } from './rhythm.ts';
import type { Siteswap } from './siteswap.ts';

/** Options of a `Routine`. */
export interface RoutineOptions {
  readonly props?: PropName;
  /** The height of the highest throw, in metres. Default: derived from the pattern. */
  readonly height?: number;
  readonly handDistance?: number;
  /** The time for which a prop is held, in beats, in the open interval (0, 2). */
  readonly dwell?: number;
  readonly overhand?: boolean;
  /** Whether catches and throws are adjusted to avoid collisions. Default: true. */
  readonly dodge?: boolean;
  /** The amount of random error, from 0 (none) to 1. */
  readonly sloppiness?: number;
  /** The maximum mean speed of a hand that moves to a catch, in m/s. */
  readonly handSpeed?: number;
  /** The duration of a routine that does not loop, in seconds. */
  readonly duration?: number;
  readonly random?: Random;
}

export const DEFAULT_HAND_DISTANCE = 0.46;
export const MAX_LOOP_BEATS = 2000;
const DEFAULT_DURATION_SECONDS = 8;
/** Higher patterns have shorter beats. The result is rounded so that a loop lasts a whole number of frames. */
function computeDefaultBeatSeconds({ maxFlightBeats }: Rhythm, { beatScale }: PropKind, loopBeats: number): number {
  const seconds = 0.38 * beatScale * (3 / Math.max(3, maxFlightBeats + 1)) ** 0.7;
  return Math.round(seconds * loopBeats * DEFAULT_FPS) / (loopBeats * DEFAULT_FPS);
}

/**
 * The precomputed throws and catches of a pattern, with random access by time. The juggler faces +Z, and its left is
 * +X.
 */
export class Routine {
  readonly siteswap: Siteswap;
  readonly kind: PropKind;
  readonly beatSeconds: number;
  /** The flight time of the highest throw. */
  readonly flightSeconds: number;
  readonly duration: number;
  readonly loops: boolean;
  readonly hands: readonly HandTrajectory[];
  readonly drops: readonly Drop[];
  /** @internal */
  readonly plan: MotionPlan;
  /** Per prop, its visits until it is dropped. `visitStartTimes` has their start times. */
  private readonly visits: PropVisit[][];
  private readonly visitStartTimes: number[][];

  constructor(siteswap: Siteswap, options: RoutineOptions = {}) {
    const { props = 'balls', height, handDistance = DEFAULT_HAND_DISTANCE, dwell = 1, overhand = false } = options;
    const { dodge = true, sloppiness = 0, handSpeed = Infinity, random = createRandom(1) } = options;
    const rhythm = new Rhythm(siteswap, dwell);
    const kind = PROPS[props];
    const { loopBeats, balls, beats } = siteswap;
    this.siteswap = siteswap;
    this.kind = kind;
    const beatSeconds =
      height && rhythm.maxFlightBeats
        ? Math.sqrt((8 * height) / GRAVITY) / rhythm.maxFlightBeats
        : computeDefaultBeatSeconds(rhythm, kind, Math.min(loopBeats, MAX_LOOP_BEATS));
    this.beatSeconds = beatSeconds;
    this.flightSeconds = beatSeconds * rhythm.maxFlightBeats;
    const isPeriodic = sloppiness === 0 && loopBeats <= MAX_LOOP_BEATS;
    const loopSeconds = loopBeats * beatSeconds;
    const nonLoopingSeconds = options.duration ?? DEFAULT_DURATION_SECONDS;
    const plannedSeconds = isPeriodic
      ? Math.max(loopSeconds, handSpeed < Infinity ? nonLoopingSeconds : 0)
      : nonLoopingSeconds;
    checkLimit('frames', plannedSeconds / beatSeconds, 'the routine has # beats', {
      hint: 'Lower --duration, or raise --height.',
    });

    // Plan enough extra beats that each hand has an event before and after every time in the clip.
    const marginBeats = 2 * (beats.length + Math.ceil(rhythm.maxFlightBeats) + 2);
    const cycles = createHandCycles(siteswap, -marginBeats, plannedSeconds / beatSeconds + marginBeats);
    const settings = { kind, rhythm, beatSeconds, dwell, handDistance, overhand, sloppiness, random };
    const plan = new MotionPlan(
      cycles,
      settings,
      dodge ? planDodges(siteswap, settings) : undefined,
      handSpeed,
      plannedSeconds,
    );
    this.plan = plan;
    this.hands = plan.hands;
    this.drops = plan.drops;
    this.visits = Array.from({ length: balls }, () => []);
    for (const visit of plan.visits) this.visits[visit.prop].push(visit);
    this.visitStartTimes = this.visits.map((propVisits) => propVisits.map((visit) => plan.getStartTime(visit)));
    this.loops = isPeriodic && this.drops.length === 0;
    this.duration = this.loops ? loopSeconds : nonLoopingSeconds;
  }

  /** Returns the pose of the prop with index `prop` at time `t`. */
  propAt(prop: number, t: number): PropPose {
    return this.plan.getPropPose(this.visits[prop][findFloorIndex(this.visitStartTimes[prop], t)], t);
  }

  /** Returns every flight of a prop in time order, including some before time 0 and after `duration`. */
  flightsOf(prop: number): Flight[] {
    return this.visits[prop].flatMap((visit) => this.plan.flights.get(visit) ?? []);
  }
}
