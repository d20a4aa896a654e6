import { ramp } from '../../math/easing.ts';
import { type Quat, quatFromEulerYxz, slerp } from '../../math/quaternion.ts';
import { GRAVITY, RADIANS_PER_DEGREE } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import type { PropKind } from './props.ts';
import type { Waypoint } from './waypoint.ts';

/** The ballistic trajectory of a prop from a throw to a catch. */
export interface Flight {
  readonly from: Waypoint;
  readonly to: Waypoint;
  /** The angular velocity about x, in degrees per second. */
  readonly spin: number;
}

/** A prop comes to rest when its rebound speed is below this, in m/s. */
const MIN_BOUNCE_SPEED = 0.05;
/** The fraction of the horizontal velocity that remains after a bounce. */
const TANGENTIAL_RESTITUTION = 0.6;

export function computeBallisticPosition({ time, position: p, velocity: v }: Waypoint, t: number): Vec3 {
  const elapsed = t - time;
  return [p[0] + elapsed * v[0], p[1] + elapsed * (v[1] - (GRAVITY * elapsed) / 2), p[2] + elapsed * v[2]];
}

/** A rotation about x that pitches +Z upward by `degrees`. */
export function createPitchRotation(degrees: number): Quat {
  const halfRadians = (-degrees * RADIANS_PER_DEGREE) / 2;
  return [Math.sin(halfRadians), 0, 0, Math.cos(halfRadians)];
}

export function solveFlight(start: number, from: Vec3, end: number, to: Vec3, revolutions: number): Flight {
  const seconds = end - start;
  const meanVelocity: Vec3 = vec3.scale(vec3.subtract(to, from), 1 / seconds);
  const verticalVelocity: Vec3 = [0, (GRAVITY * seconds) / 2, 0];
  return {
    from: { time: start, position: from, velocity: vec3.add(meanVelocity, verticalVelocity) },
    to: { time: end, position: to, velocity: vec3.subtract(meanVelocity, verticalVelocity) },
    spin: (360 * revolutions) / seconds,
  };
}

export function computeFlightRotation({ from, spin }: Flight, { releaseDegrees }: PropKind, t: number): Quat {
  return createPitchRotation(releaseDegrees + spin * (t - from.time));
}

/**
 * The pose of a missed prop: it continues to fall, rotates to its rest orientation, and bounces until it is at rest.
 */
export function computeDroppedPose(flight: Flight, kind: PropKind, t: number): { place: Vec3; rotation: Quat } {
  const computeImpactTime = ({ time, position, velocity: [, verticalSpeed] }: Waypoint): number =>
    time +
    (verticalSpeed +
      Math.sqrt(verticalSpeed * verticalSpeed + 2 * GRAVITY * Math.max(0, position[1] - kind.restHeight))) /
      GRAVITY;
  const impactTime = computeImpactTime(flight.to);
  const restRotation = quatFromEulerYxz(0, 200 * flight.to.position[0], kind.restRollDegrees);
  const pitchDegrees =
    -kind.releaseDegrees - flight.spin * (t - flight.to.time) * (1 - ramp(t, flight.to.time, impactTime));
  const rotation = slerp(quatFromEulerYxz(pitchDegrees), restRotation, ramp(t, flight.to.time, impactTime));
  for (let bounceStart = flight.to; ;) {
    const time = computeImpactTime(bounceStart);
    if (t <= time) return { place: computeBallisticPosition(bounceStart, t), rotation };
    const [x, , z] = computeBallisticPosition(bounceStart, time);
    const [vx, vy, vz] = bounceStart.velocity;
    const reboundSpeed = kind.restitution * (GRAVITY * (time - bounceStart.time) - vy);
    if (reboundSpeed < MIN_BOUNCE_SPEED) return { place: [x, kind.restHeight, z], rotation };
    bounceStart = {
      time,
      position: [x, kind.restHeight, z],
      velocity: [TANGENTIAL_RESTITUTION * vx, reboundSpeed, TANGENTIAL_RESTITUTION * vz],
    };
  }
}
