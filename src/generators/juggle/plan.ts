import { ramp } from '../../math/easing.ts';
import { type Quat, rotateVector } from '../../math/quaternion.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import {
  computeBallisticPosition,
  computeDroppedPose,
  computeFlightRotation,
  createPitchRotation,
  type Flight,
  solveFlight,
} from './flight.ts';
import {
  type CycleTargets,
  computeCycleTargets,
  computeHandPosition,
  type Dodge,
  type HandCycle,
  type JugglingSettings,
  type PropVisit,
} from './hand-cycles.ts';
import { type HandEvent, HandTrajectory, ZERO_VECTOR } from './hands.ts';
import type { PropKind } from './props.ts';
import { interpolateWaypoints, type Waypoint } from './waypoint.ts';

/** The pose of a prop at one time. */
export interface PropPose {
  /** The position of its centre of mass. */
  readonly place: Vec3;
  readonly rotation: Quat;
  /** The index of the hand that holds it, if any. */
  readonly hand?: number;
  /** Its current flight, unless it is held or has been dropped. */
  readonly flight?: Flight;
}

/** A missed catch: the indices of the prop and the hand, and the time. */
export interface Drop {
  readonly prop: number;
  readonly hand: number;
  readonly time: number;
}

/** The maximum displacement of a prop within the hand, in metres, when a multiplex has different release velocities. */
const MAX_SLIP = 0.012;

/** The prop flights and hand trajectories of a sequence of hand cycles. */
export class MotionPlan {
  readonly kind: PropKind;
  readonly hands: readonly HandTrajectory[];
  readonly drops: Drop[] = [];
  /** In time order. A dropped prop has no further visits. */
  readonly visits: PropVisit[] = [];
  readonly flights = new Map<PropVisit, Flight>();
  private readonly settings: JugglingSettings;
  private readonly targets = new Map<HandCycle, CycleTargets>();

  /** In the time interval (0, `end`], a hand misses a catch that needs a mean speed above `handSpeed`. */
  constructor(
    cycles: readonly HandCycle[],
    settings: JugglingSettings,
    getDodge?: (cycle: HandCycle) => Dodge,
    handSpeed = Infinity,
    end = 0,
  ) {
    this.settings = settings;
    this.kind = settings.kind;
    for (const cycle of cycles) this.targets.set(cycle, computeCycleTargets(cycle, settings, getDodge?.(cycle)));
    this.hands = [0, 1].map((hand) => {
      const position = this.getCenterOfMass(computeHandPosition(hand, settings.handDistance / 2));
      return new HandTrajectory(
        position,
        cycles.some((cycle) => cycle.hand === hand),
      );
    });
    const droppedProps = new Set<number>();
    for (const cycle of cycles) this.planCycle(cycle, handSpeed, droppedProps, end);
  }

  /** Replans one hand cycle with a new dodge. The plan must have no drops. */
  setDodge(cycle: HandCycle, dodge: Dodge): void {
    this.targets.set(cycle, computeCycleTargets(cycle, this.settings, dodge));
    const throwingCycles = new Set([cycle]);
    const catchingCycles = new Set([cycle]);
    for (const visit of cycle.visits) {
      if (visit.previous && this.planFlight(visit.previous)) throwingCycles.add(visit.previous.cycle);
      if (visit.next && this.planFlight(visit)) catchingCycles.add(visit.next.cycle);
    }
    for (const { hand, visits } of throwingCycles) this.hands[hand].replaceEvent(this.createThrowEvent(visits));
    for (const { hand, visits } of catchingCycles) this.hands[hand].replaceEvent(this.createCatchEvent(visits));
  }

  /** Returns a prop's pose at a time between the start of `visit` and the start of the next visit. */
  getPropPose(visit: PropVisit, t: number): PropPose {
    const flight = this.flights.get(visit);
    if (flight && t > flight.to.time) return computeDroppedPose(flight, this.kind, t);
    if (flight && t >= flight.from.time)
      return {
        place: computeBallisticPosition(flight.from, t),
        rotation: computeFlightRotation(flight, this.kind, t),
        flight,
      };
    const { hand } = visit.cycle;
    const { position, wristDegrees } = this.hands[hand].getPose(t);
    return {
      place: vec3.add(position, this.computeOffsetInHand(visit, t)),
      rotation: createPitchRotation(this.kind.releaseDegrees + wristDegrees),
      hand,
    };
  }

  private getCenterOfMass(grip: Vec3): Vec3 {
    return vec3.subtract(grip, rotateVector(createPitchRotation(this.kind.releaseDegrees), this.kind.grip));
  }

  private getTargets({ cycle }: PropVisit): CycleTargets {
    return this.targets.get(cycle) as CycleTargets;
  }

  private getSlotOffset(visit: PropVisit): Vec3 {
    const { slot, slotCount } = visit.toss;
    if (slotCount === 1) return ZERO_VECTOR;
    const { dodge } = this.getTargets(visit);
    return vec3.scale(this.kind.getSlotOffset(dodge.slots[slot] ?? slot, slotCount), dodge.spread);
  }

  private getIncomingFlight({ previous }: PropVisit): Flight | undefined {
    return previous && this.flights.get(previous);
  }

  /** A visit starts at its catch or, for a prop that stays in the hand, at the time of the skipped throw. */
  getStartTime(visit: PropVisit): number {
    if (!visit.previous) return -Infinity;
    return this.getIncomingFlight(visit)?.to.time ?? this.getTargets(visit.previous).throwTime;
  }

  /** Plans the flight that ends `visit`. Returns false if the prop stays in the hand. */
  private planFlight(visit: PropVisit): boolean {
    const { next, toss } = visit;
    if (!next || this.settings.rhythm.isHeld(toss)) return false;
    const { throwTime, throwPosition, dodge } = this.getTargets(visit);
    const { catchTime, catchPosition } = this.getTargets(next);
    const from = vec3.add(this.getCenterOfMass(throwPosition), this.getSlotOffset(visit));
    const to = vec3.add(this.getCenterOfMass(catchPosition), this.getSlotOffset(next));
    const spins = this.kind.getRevolutions(toss.beats) + (dodge.extraRevolutions[toss.slot] ?? 0);
    this.flights.set(visit, solveFlight(throwTime, from, catchTime, to, spins));
    return true;
  }

  private createCatchEvent(visits: readonly PropVisit[]): HandEvent | undefined {
    const flights = visits.flatMap((visit) => this.getIncomingFlight(visit) ?? []);
    if (flights.length === 0) return undefined;
    const { catchTime: time, catchPosition } = this.getTargets(visits[0]);
    const velocity = vec3.centroid(flights.map(({ to }) => to.velocity));
    return { time, position: this.getCenterOfMass(catchPosition), velocity, spin: flights[0].spin, isHolding: true };
  }

  private createThrowEvent(visits: readonly PropVisit[]): HandEvent | undefined {
    const flights = visits.flatMap((visit) => this.flights.get(visit) ?? []);
    if (flights.length === 0) return undefined;
    const { throwTime: time, throwPosition } = this.getTargets(visits[0]);
    const velocity = vec3.centroid(flights.map(({ from }) => from.velocity));
    return {
      time,
      position: this.getCenterOfMass(throwPosition),
      velocity,
      spin: flights[0].spin,
      isHolding: flights.length < visits.length,
    };
  }

  /** Plans a cycle's catch, or a drop if the hand is too slow, and then its throws. */
  private planCycle(cycle: HandCycle, handSpeed: number, droppedProps: Set<number>, end: number): void {
    const hand = this.hands[cycle.hand];
    const getRemainingVisits = (): PropVisit[] => cycle.visits.filter(({ prop }) => !droppedProps.has(prop));
    const catchEvent = this.createCatchEvent(getRemainingVisits());
    const lastEvent = hand.events.at(-1);
    if (catchEvent) {
      const { time, position } = catchEvent;
      const reachableFraction =
        lastEvent && time > 0 && time <= end
          ? (handSpeed * (time - lastEvent.time)) / vec3.distance(lastEvent.position, position)
          : 1;
      if (lastEvent && reachableFraction < 1) {
        for (const { prop } of getRemainingVisits().filter((visit) => this.getIncomingFlight(visit))) {
          droppedProps.add(prop);
          this.drops.push({ prop, hand: cycle.hand, time });
        }
        hand.addEvent({
          time,
          position: vec3.lerp(lastEvent.position, position, reachableFraction / 2),
          velocity: ZERO_VECTOR,
          spin: 0,
          isHolding: lastEvent.isHolding,
        });
      } else hand.addEvent(catchEvent);
    }
    const heldVisits = getRemainingVisits();
    for (const visit of heldVisits) this.planFlight(visit);
    this.visits.push(...heldVisits);
    const throwEvent = this.createThrowEvent(heldVisits);
    if (throwEvent) hand.addEvent(throwEvent);
  }

  /**
   * A held prop's offset from the hand: its slot, plus a slip that matches the prop's own velocity at the catch and at
   * the throw.
   */
  private computeOffsetInHand(visit: PropVisit, t: number): Vec3 {
    const { cycle, previous } = visit;
    const { catchTime, throwTime } = this.getTargets(visit);
    const arrival = this.getIncomingFlight(visit);
    const departure = this.flights.get(visit);
    if (t < catchTime || cycle.visits.length === 1) {
      const fraction = previous && !arrival ? ramp(t, this.getStartTime(visit), catchTime) : 1;
      return vec3.lerp(this.getSlotOffset(previous ?? visit), this.getSlotOffset(visit), fraction);
    }
    const createSlipWaypoint = (time: number, flight: Flight | undefined, end: 'from' | 'to'): Waypoint => ({
      time,
      position: this.getSlotOffset(visit),
      velocity: flight
        ? vec3.subtract(flight[end].velocity, this.hands[cycle.hand].getEventVelocity(time))
        : ZERO_VECTOR,
    });
    return interpolateWaypoints(
      createSlipWaypoint(catchTime, arrival, 'to'),
      createSlipWaypoint(throwTime, departure, 'from'),
      MAX_SLIP,
      Math.min(t, throwTime),
    );
  }
}
