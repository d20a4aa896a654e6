import { findFloorIndex } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import { interpolateWaypoints, type Waypoint } from './waypoint.ts';

/** A catch, a throw or a missed catch. Its position is that of a single held prop's centre of mass. */
export interface HandEvent extends Waypoint {
  /** The prop's angular velocity, in degrees per second. */
  readonly spin: number;
  /** Whether the hand holds a prop after the event. */
  readonly isHolding: boolean;
}

/** The pose of a hand at one time. */
export interface HandPose {
  readonly position: Vec3;
  /** The wrist's pitch relative to the prop's release angle. */
  readonly wristDegrees: number;
  /** From 0 (open) to 1 (closed on a prop). */
  readonly grasp: number;
}

/** The maximum overshoot of a hand after a catch, and of an empty hand after a throw, in metres. */
const HOLDING_OVERSHOOT = 0.105;
const EMPTY_OVERSHOOT = 0.045;
const MAX_WRIST_DEGREES = 22;
const GRASP_SECONDS = 0.06;
export const ZERO_VECTOR: Vec3 = [0, 0, 0];

/**
 * The trajectory of one hand through its events. It matches the props' velocity at each event, which produces an oval.
 */
export class HandTrajectory {
  readonly events: HandEvent[] = [];
  private readonly times: number[] = [];
  private readonly idlePose: HandPose;

  constructor(position: Vec3, isHolding: boolean) {
    this.idlePose = { position, wristDegrees: 0, grasp: Number(isHolding) };
  }

  addEvent(event: HandEvent): void {
    this.events.push(event);
    this.times.push(event.time);
  }

  /** Replaces the event at the same time as `event`. */
  replaceEvent(event: HandEvent | undefined): void {
    if (event) this.events[findFloorIndex(this.times, event.time)] = event;
  }

  /** Returns the velocity of the event at `time`. */
  getEventVelocity(time: number): Vec3 {
    return this.events[findFloorIndex(this.times, time)].velocity;
  }

  getPose(t: number): HandPose {
    if (this.events.length === 0) return this.idlePose;
    const index = findFloorIndex(this.times, t);
    const nearestEvent = this.events[index];
    const createRestEvent = (time: number): HandEvent => ({ ...nearestEvent, time, velocity: ZERO_VECTOR, spin: 0 });
    const from = t < nearestEvent.time ? createRestEvent(nearestEvent.time - 1) : nearestEvent;
    const to =
      t < nearestEvent.time ? nearestEvent : (this.events[index + 1] ?? createRestEvent(nearestEvent.time + 1));
    const time = Math.max(from.time, Math.min(t, to.time));
    const toWristWaypoint = ({ time: eventTime, spin }: HandEvent): Waypoint => ({
      time: eventTime,
      position: ZERO_VECTOR,
      velocity: [spin, 0, 0],
    });
    const graspWeight = Math.tanh((time - from.time) / GRASP_SECONDS) * Math.tanh((to.time - time) / GRASP_SECONDS);
    return {
      position: interpolateWaypoints(from, to, from.isHolding ? HOLDING_OVERSHOOT : EMPTY_OVERSHOOT, time),
      wristDegrees: interpolateWaypoints(toWristWaypoint(from), toWristWaypoint(to), MAX_WRIST_DEGREES, time)[0],
      grasp: 0.4 + (from.isHolding ? 0.6 : -0.4) * graspWeight,
    };
  }
}
