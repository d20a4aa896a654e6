import type { CompiledField } from '../../geometry/sdf/compile.ts';
import { lerp } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { simulate } from '../../scene/animation/simulate.ts';

export interface Ball {
  readonly center: Vec3;
  readonly radius: number;
  readonly velocity: Vec3;
}

export interface PhysicsOptions {
  /** Downward acceleration in m/s². */
  readonly gravity: number;
  /** From 0, firm, to 1, very soft. */
  readonly softness: number;
  /** From 0, inelastic, to 1, perfectly elastic. */
  readonly bounce: number;
}

const STEP_RATE = 960;

/**
 * The flattening, as a fraction of the radius, at which a contact spring becomes infinitely stiff, for softness 0 and
 * 1.
 */
const MAX_FLATTENING_RANGE = [0.1, 0.62] as const;

/** The fraction of that flattening at which the linear spring alone would support a ball under `REFERENCE_GRAVITY`. */
const REST_STRAIN = 0.9;
const REFERENCE_GRAVITY = 6;

/**
 * All springs of a ball also stiffen as the Euclidean norm of its flattenings approaches this fraction of its radius.
 * This models pressure, without which a confined ball could not preserve its volume.
 */
const MAX_COMPRESSION = 0.68;

/** The fraction of the tangential velocity that a contact removes per second. */
const FRICTION = 1;

/**
 * Simulates balls that collide with each other and with rigid fields. Returns a function from time to their centres.
 */
export function simulateBalls(
  balls: readonly Ball[],
  rigid: readonly CompiledField[],
  physics: PhysicsOptions,
): (t: number) => Vec3[] {
  const ballCount = balls.length;
  const maxFlattening = lerp(...MAX_FLATTENING_RANGE, physics.softness);
  const radii = Float64Array.from(balls, (ball) => ball.radius);
  const inverseMasses = radii.map((radius) => radius ** -3);
  const normal = new Float64Array(3);
  const compressions = new Float64Array(ballCount);

  /** Applies a penalty impulse to ball `a` along `normal`, and the opposite impulse to ball `b` unless it is -1. */
  function resolveContact(state: Float64Array, a: number, b: number, overlap: number, dt: number): void {
    const limit = maxFlattening * (b < 0 ? radii[a] : 2 * Math.min(radii[a], radii[b]));
    const massFraction = b < 0 ? 1 : inverseMasses[a] / (inverseMasses[a] + inverseMasses[b]);
    const excess = Math.max(0, overlap - 0.9 * limit);
    const flattening = b < 0 ? overlap : overlap / 2;
    compressions[a] += (flattening / radii[a]) ** 2;
    if (b >= 0) compressions[b] += (flattening / radii[b]) ** 2;
    const pressure =
      Math.sqrt(Math.max(state[6 * ballCount + a], b < 0 ? 0 : state[6 * ballCount + b])) / MAX_COMPRESSION;
    const strain = Math.min(0.98, Math.max((overlap - excess) / limit, pressure));
    const stiffness = Math.min(REFERENCE_GRAVITY / (REST_STRAIN * limit) / (1 - strain) ** 2, STEP_RATE ** 2 / 16);
    let separationSpeed = 0;
    for (let k = 0; k < 3; k++)
      separationSpeed += normal[k] * (state[6 * a + 3 + k] - (b < 0 ? 0 : state[6 * b + 3 + k]));
    const damping = 0.7 * (1 - physics.bounce) * Math.sqrt(stiffness);
    // At the limit the ball stops. One that starts beyond it is projected out without gaining velocity.
    const impulse = Math.max(
      0,
      dt * (stiffness * (overlap - excess) - damping * separationSpeed),
      excess > 0 ? -separationSpeed : 0,
    );
    for (let k = 0; k < 3; k++) {
      const tangentialVelocity =
        state[6 * a + 3 + k] - (b < 0 ? 0 : state[6 * b + 3 + k]) - separationSpeed * normal[k];
      const velocityChange = impulse * normal[k] - FRICTION * dt * tangentialVelocity;
      state[6 * a + k] += massFraction * excess * normal[k];
      state[6 * a + 3 + k] += massFraction * velocityChange;
      if (b < 0) continue;
      state[6 * b + k] -= (1 - massFraction) * excess * normal[k];
      state[6 * b + 3 + k] -= (1 - massFraction) * velocityChange;
    }
  }

  /** Sets `normal` to the normalized vector, and returns its length. */
  function setNormal(x: number, y: number, z: number): number {
    const length = Math.sqrt(x * x + y * y + z * z);
    normal[0] = length ? x / length : 0;
    normal[1] = length ? y / length : 1;
    normal[2] = length ? z / length : 0;
    return length;
  }

  const simulation = simulate({
    rate: STEP_RATE,
    /** Position and velocity per ball, followed by the compression of each ball in the previous step. */
    start: () =>
      Float64Array.from([...balls.flatMap(({ center, velocity }) => [...center, ...velocity]), ...balls.map(() => 0)]),
    step(state, { dt }) {
      compressions.fill(0);
      for (let a = 0; a < ballCount; a++) {
        const x = state[6 * a];
        const y = state[6 * a + 1];
        const z = state[6 * a + 2];
        const epsilon = 1e-3 * radii[a];
        state[6 * a + 4] -= physics.gravity * dt;
        for (const field of rigid) {
          const distance = field.valueAt(x, y, z);
          if (distance >= radii[a]) continue;
          setNormal(
            field.valueAt(x + epsilon, y, z) - distance,
            field.valueAt(x, y + epsilon, z) - distance,
            field.valueAt(x, y, z + epsilon) - distance,
          );
          resolveContact(state, a, -1, radii[a] - distance, dt);
        }
        for (let b = 0; b < a; b++) {
          const overlap = radii[a] + radii[b] - setNormal(x - state[6 * b], y - state[6 * b + 1], z - state[6 * b + 2]);
          if (overlap > 0) resolveContact(state, a, b, overlap, dt);
        }
      }
      state.set(compressions, 6 * ballCount);
      for (let a = 0; a < ballCount; a++) for (let k = 0; k < 3; k++) state[6 * a + k] += dt * state[6 * a + 3 + k];
    },
  });
  return (t) => {
    const state = simulation.at(t);
    return balls.map((_, i) => vec3.fromArray(state, 2 * i));
  };
}
