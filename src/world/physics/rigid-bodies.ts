import {
  CoefficientCombineRule,
  ColliderDesc,
  HalfSpace,
  type RigidBody,
  RigidBodyDesc,
  World,
} from '@dimforge/rapier3d-compat';
import { isInputError } from '../../base/errors.ts';
import type { Mesh } from '../../geometry/mesh/mesh.ts';
import { POSE_SIZE } from '../../math/affine.ts';
import { IDENTITY_PLACEMENT, localFromWorld, type Placement, worldFromLocal } from '../../math/rigid-transform.ts';
import { clamp, GRAVITY, RADIANS_PER_DEGREE } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { type Listener, type SceneEvent, simulate } from '../../scene/animation/simulate.ts';
import { Pose } from '../../scene/graph/pose.ts';
import { createDynamicShape, createStaticColliders, type DynamicShape } from './colliders.ts';
import { type ContactForce, getContactForces } from './contacts.ts';
import { PoseCache } from './pose-cache.ts';
import { fromVector, stepWorld, toRotation, toVector } from './rapier.ts';

/** The definition of one rigid body. */
export interface Body extends Partial<Placement> {
  readonly mesh: Mesh;
  /**
   * Events with this target pull it: the first `drag` attaches a spring, later ones move its end, and `drop` removes
   * it.
   */
  readonly name?: string;
  /** Initial linear velocity in m/s. */
  readonly velocity?: Vec3;
  /** Initial angular velocity in degrees per second. */
  readonly spin?: Vec3;
  /** In kg/m³. Default: 700, which is wood. */
  readonly density?: number;
  /** Whether it is static. A static body may be any surface. */
  readonly fixed?: boolean;
  /**
   * A rubber band (a damped spring) from the mesh point `at` to a world point. It is inactive while `to` returns
   * undefined.
   */
  readonly band?: { readonly at: Vec3; to(t: number): Vec3 | undefined };
}

/** Options of `simulateBodies`. */
export interface BodiesOptions {
  /** Default: 9.81. */
  readonly gravity?: number;
  /** The Coulomb friction coefficient. Default: 0.6. */
  readonly friction?: number;
  /** The coefficient of restitution. Default: 0. */
  readonly bounce?: number;
  /** Whether there is a floor at y = 0. Default: true. */
  readonly floor?: boolean;
}

/** A rigid-body simulation. List it in a scene's `listeners` for it to receive drags. */
export interface Bodies extends Listener {
  /** Kilograms. A fixed body has 0. */
  readonly masses: readonly number[];
  placementAt(t: number, body: number): Placement;
  /** Writes that placement to a node's or an instance's `pose`. */
  place(pose: Pose, t: number, body: number): void;
  /** The number of bodies that are not at rest. */
  movingAt(t: number): number;
  forcesAt(t: number, body: number): ContactForce[];
}

const STEPS_PER_SECOND = 60;
const DEFAULT_DENSITY = 700;
const MAX_SUBSTEPS = 200;
/** A band's natural frequency in rad/s, independent of the body's mass, and its damping ratio. */
const BAND_FREQUENCY = 8;
const BAND_DAMPING = 0.6;
/** In bounding radii per second. A pile may jitter below this indefinitely. */
const RESTING_SPEED = 0.2;
/** Approximates rolling resistance, without which a ball never stops. */
const ANGULAR_DAMPING = 0.4;

interface CloneableState {
  /** Position and quaternion per body. A step that moves anything allocates a new array. */
  poses: Float32Array;
  /** The bands attached by drags, by body. */
  readonly dragBands: Map<number, { readonly localPoint: Vec3; readonly to: Vec3 }>;
  /** The substep count that the next step needs. */
  substeps: number;
  /** Per body, the duration of the last substep in which it was awake, or 0. */
  readonly substepDurations: Float64Array;
  /** The number of bodies that Rapier keeps awake, and of those that move visibly. */
  awakeCount: number;
  movingCount: number;
}

interface SimulationState extends CloneableState {
  readonly world: World;
  readonly rigidBodies: readonly RigidBody[];
}

function readPlacement(poses: ArrayLike<number>, body: number): Placement {
  const offset = 7 * body;
  return {
    position: [poses[offset], poses[offset + 1], poses[offset + 2]],
    rotation: [poses[offset + 3], poses[offset + 4], poses[offset + 5], poses[offset + 6]],
  };
}

function applyBandImpulse(rigidBody: RigidBody, placement: Placement, localPoint: Vec3, to: Vec3, dt: number): void {
  const point = worldFromLocal(placement, localPoint);
  const velocity = fromVector(rigidBody.velocityAtPoint(toVector(point)));
  const acceleration = vec3.subtract(
    vec3.scale(vec3.subtract(to, point), BAND_FREQUENCY ** 2),
    vec3.scale(velocity, 2 * BAND_DAMPING * BAND_FREQUENCY),
  );
  rigidBody.applyImpulseAtPoint(toVector(vec3.scale(acceleration, rigidBody.mass() * dt)), toVector(point), true);
}

/**
 * Simulates rigid bodies that fall, slide, tip and come to rest, with random access in time. A step is subdivided until
 * no body moves farther than its thickness, which prevents tunnelling.
 */
export function simulateBodies(bodies: readonly Body[], options: BodiesOptions = {}): Bodies {
  const { gravity = GRAVITY, friction = 0.6, bounce = 0, floor = true } = options;
  const movingShapes = new Map<Mesh, DynamicShape>();
  const fixedShapes = new Map<Mesh, ColliderDesc[]>();
  const shapes = bodies.map(({ mesh, fixed, name }, i) => {
    try {
      return fixed ? undefined : movingShapes.getOrInsertComputed(mesh, () => createDynamicShape(mesh));
    } catch (error) {
      throw isInputError(error) ? error.within({ item: name ?? `body ${i + 1}` }) : error;
    }
  });
  const masses = bodies.map(({ density = DEFAULT_DENSITY }, i) => density * (shapes[i]?.mass ?? 0));
  const sizes = shapes.flatMap((shape) => (shape ? 2 * shape.boundingRadius : [])).sort((a, b) => a - b);
  const medianSize = sizes[sizes.length >> 1] ?? 1;
  /** Small bodies move fast for their size, and would sink into soft contacts. */
  const minSubsteps = clamp(Math.round(Math.sqrt(0.15 / medianSize)), 1, 16);
  const bodyIndices = new Map(bodies.map(({ name }, i) => [name, i]));
  const bandedBodies = bodies.flatMap(({ band }, i) => (band && shapes[i] ? i : []));

  /** Limits a substep's motion to half the thickness plus half of Rapier's contact prediction distance. */
  const estimateSubsteps = ({ thickness, boundingRadius }: DynamicShape, speed: number, angularSpeed: number): number =>
    (speed + angularSpeed * boundingRadius) / STEPS_PER_SECOND / (thickness / 2 + 0.01 * medianSize);

  function start(): SimulationState {
    const world = new World({ x: 0, y: -gravity, z: 0 });
    world.lengthUnit = medianSize;
    world.integrationParameters.contact_natural_frequency = 30 * minSubsteps;
    const attach = (collider: ColliderDesc, parent: RigidBody): void => {
      collider.setDensity(0).setFriction(friction).setRestitution(bounce);
      world.createCollider(collider.setFrictionCombineRule(CoefficientCombineRule.Min), parent);
    };
    const poses = new Float32Array(7 * bodies.length);
    let substeps = 0;
    const rigidBodies = bodies.map((body, i) => {
      const { position, rotation, velocity = [0, 0, 0], spin = [0, 0, 0] } = { ...IDENTITY_PLACEMENT, ...body };
      const shape = shapes[i];
      const descriptor = shape ? RigidBodyDesc.dynamic() : RigidBodyDesc.fixed();
      descriptor.setTranslation(...position).setRotation(toRotation(rotation));
      poses.set([...position, ...rotation], 7 * i);
      if (shape) {
        const moments = vec3.scale(shape.moments, masses[i] / shape.mass);
        const radians = vec3.scale(spin, RADIANS_PER_DEGREE);
        descriptor
          .setLinvel(...velocity)
          .setAngvel(toVector(radians))
          .setAngularDamping(friction > 0 ? ANGULAR_DAMPING : 0)
          .setAdditionalMassProperties(
            masses[i],
            toVector(shape.center),
            toVector(moments),
            toRotation(shape.principalAxes),
          );
        substeps = Math.max(substeps, estimateSubsteps(shape, vec3.length(velocity), vec3.length(radians)));
      }
      const rigidBody = world.createRigidBody(descriptor);
      for (const collider of shape?.colliders ??
        fixedShapes.getOrInsertComputed(body.mesh, () => createStaticColliders(body.mesh)))
        attach(collider, rigidBody);
      rigidBody.recomputeMassPropertiesFromColliders();
      return rigidBody;
    });
    if (floor)
      attach(new ColliderDesc(new HalfSpace({ x: 0, y: 1, z: 0 })), world.createRigidBody(RigidBodyDesc.fixed()));
    return {
      world,
      rigidBodies,
      poses,
      dragBands: new Map(),
      substeps,
      substepDurations: new Float64Array(bodies.length),
      awakeCount: sizes.length,
      movingCount: sizes.length,
    };
  }

  function handleEvent({ dragBands, poses }: SimulationState, { type, target, value }: SceneEvent): void {
    const body = bodyIndices.get(target);
    if (body === undefined || !shapes[body]) return;
    if (type === 'drop') dragBands.delete(body);
    if (type !== 'drag' || !Array.isArray(value) || value.length !== 3 || !value.every(Number.isFinite)) return;
    const to = vec3.fromArray(value as number[], 0);
    dragBands.set(body, {
      localPoint: dragBands.get(body)?.localPoint ?? localFromWorld(readPlacement(poses, body), to),
      to,
    });
  }

  const scratch = { x: 0, y: 0, z: 0, w: 0 };

  /** Reads the new poses, and derives the next step's substep count from the speeds. */
  function readPoses(state: SimulationState, dt: number): void {
    Object.assign(state, { poses: state.poses.slice(), awakeCount: 0, movingCount: 0, substeps: 0 });
    const { poses, rigidBodies } = state;
    for (let i = 0, offset = 0; i < rigidBodies.length; i++, offset += 7) {
      const shape = shapes[i];
      if (!shape || rigidBodies[i].isSleeping()) continue;
      state.awakeCount++;
      state.substepDurations[i] = dt;
      rigidBodies[i].translation(scratch);
      poses[offset] = scratch.x;
      poses[offset + 1] = scratch.y;
      poses[offset + 2] = scratch.z;
      rigidBodies[i].rotation(scratch);
      poses[offset + 3] = scratch.x;
      poses[offset + 4] = scratch.y;
      poses[offset + 5] = scratch.z;
      poses[offset + 6] = scratch.w;
      rigidBodies[i].linvel(scratch);
      const speed = Math.sqrt(scratch.x ** 2 + scratch.y ** 2 + scratch.z ** 2);
      rigidBodies[i].angvel(scratch);
      const angularSpeed = Math.sqrt(scratch.x ** 2 + scratch.y ** 2 + scratch.z ** 2);
      if (speed + angularSpeed * shape.boundingRadius > RESTING_SPEED * shape.boundingRadius) state.movingCount++;
      state.substeps = Math.max(state.substeps, estimateSubsteps(shape, speed, angularSpeed));
    }
  }

  const simulation = simulate<SimulationState, CloneableState & { snapshot: Uint8Array; handles: number[] }>({
    rate: STEPS_PER_SECOND,
    checkpointSteps: 4 * STEPS_PER_SECOND,
    start,
    step(state, { time, dt, events }): void {
      for (const event of events) handleEvent(state, event);
      const { world, rigidBodies, poses, dragBands } = state;
      const fixedBands = bandedBodies.map(
        (i) => [i, { localPoint: bodies[i].band?.at, to: bodies[i].band?.to(time) }] as const,
      );
      const bands = [...dragBands, ...fixedBands];
      for (const [i, { localPoint, to }] of bands)
        if (localPoint && to) applyBandImpulse(rigidBodies[i], readPlacement(poses, i), localPoint, to, dt);
      if (state.awakeCount === 0 && bands.length === 0) return;
      const substeps = clamp(Math.ceil(state.substeps), minSubsteps, MAX_SUBSTEPS);
      world.timestep = dt / substeps;
      for (let i = 0; i < substeps; i++) stepWorld(world);
      readPoses(state, dt / substeps);
    },
    save: ({ world, rigidBodies, ...cloneable }) => ({
      ...structuredClone(cloneable),
      snapshot: world.takeSnapshot(),
      handles: rigidBodies.map(({ handle }) => handle),
    }),
    restore({ snapshot, handles, ...cloneable }, spare): SimulationState {
      spare.world.free();
      const world = World.restoreSnapshot(snapshot);
      return { ...structuredClone(cloneable), world, rigidBodies: handles.map((handle) => world.getRigidBody(handle)) };
    },
  });

  const track = new PoseCache(simulation, STEPS_PER_SECOND);
  return {
    masses,
    hears: ['drag'],
    listen: (events) => track.listen(events),
    place: (pose, t, body) => track.writePose(pose, t, body),
    placementAt(t: number, body: number): Placement {
      const pose = new Pose(new Float64Array(POSE_SIZE));
      track.writePose(pose, t, body);
      return readPlacement(pose.numbers, 0);
    },
    movingAt: (t) => track.getState(t).movingCount,
    forcesAt(t: number, body: number): ContactForce[] {
      const { world, rigidBodies, substepDurations } = track.getState(t);
      return getContactForces(world, rigidBodies, body, substepDurations);
    },
  };
}
