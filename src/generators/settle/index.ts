import type { Mesh } from '../../geometry/mesh/mesh.ts';
import { placed } from '../../geometry/mesh/transform.ts';
import { hsl } from '../../math/color.ts';
import { getLastKeyTime, sampler } from '../../math/keyframes.ts';
import { type Quat, writeEuler } from '../../math/quaternion.ts';
import { GRAVITY, roundToSignificant } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import type { JsonRecord } from '../../scene/graph/json.ts';
import { shape } from '../../scene/graph/nodes.ts';
import type { Pose } from '../../scene/graph/pose.ts';
import { scene } from '../../scene/graph/scene.ts';
import { defineGenerator } from '../../scene/params/generator.ts';
import { shapeInput } from '../../scene/params/inputs.ts';
import { animated, color, list, number, optional, point, record, toggle, vector } from '../../scene/params/params.ts';
import { loadPhysics } from '../../world/physics/load.ts';
import type { Bodies, Body } from '../../world/physics/rigid-bodies.ts';
import { createTowerScene } from './default-scene.ts';

/** With no duration, the simulation stops after this time even if a body still moves. */
const MAX_SETTLE_SECONDS = 12;

const BODY = record({
  shape: shapeInput({ default: 'cube' }),
  position: point({ default: [0, 1.5, 0] }),
  rotation: vector({ default: [0, 0, 0], doc: 'Degrees about x, y and z.' }),
  scale: number({ default: 1, min: 1e-6, step: 0.05 }),
  velocity: vector({ default: [0, 0, 0] }),
  spin: vector({ default: [0, 0, 0], doc: 'Angular velocity in degrees per second.' }),
  density: number({ default: 700, min: 0.01, max: 1e6, step: 10, unit: 'kg/m³' }),
  color: optional(color({ default: 'tomato' })),
  fixed: toggle({ default: false, doc: 'Whether the body is static.' }),
  pull: optional(
    animated(point({ default: [0, 2, 0], doc: 'The world-space anchor of a spring that pulls the body.' })),
  ),
  pullAt: vector({ default: [0, 0, 0], doc: "The spring's attachment point, in the space of the shape." }),
});

function quatFromEuler(degrees: Vec3): Quat {
  const q = new Float64Array(4);
  writeEuler(q, 0, ...degrees);
  return [q[0], q[1], q[2], q[3]];
}

/** The first time after `from` at which all bodies have been at rest for half a second. */
function findRestTime(bodies: Bodies, from: number, progress: (fraction: number) => void): number {
  let tenths = Math.ceil(10 * from);
  for (let stillTenths = 0; stillTenths < 5 && tenths < 10 * (from + MAX_SETTLE_SECONDS);) {
    stillTenths = bodies.movingAt(++tenths / 10) > 0 ? 0 : stillTenths + 1;
    progress(tenths / 10 / (from + MAX_SETTLE_SECONDS));
  }
  return tenths / 10;
}

/** Rigid bodies that drop onto a floor at y = 0 and come to rest. */
export const settle = defineGenerator({
  summary: 'Rigid bodies that drop, tumble and come to rest.',
  params: {
    bodies: optional(
      list(BODY, {
        default: [{ rotation: [20, 0, 10] }],
        min: 1,
        max: 10_000,
        doc: 'The bodies to simulate. Default: a tower of bricks.',
      }),
    ),
    gravity: number({
      default: GRAVITY,
      min: 0,
      max: 100,
      step: 0.1,
      unit: 'm/s²',
      doc: 'Gravitational acceleration.',
    }),
    friction: number({
      default: 0.6,
      min: 0,
      max: 2,
      step: 0.01,
      doc: "The friction coefficient. With 0 bodies slide freely, as in Bukowski's simulator.",
    }),
    bounce: number({ default: 0.1, min: 0, max: 1, step: 0.01, doc: 'The coefficient of restitution.' }),
  },
  async build({ bodies: bodyParams, ...options }, context) {
    const { simulateBodies } = await loadPhysics();
    const scaledMeshes = new Map<Mesh, Map<number, Mesh>>();
    const getScaledMesh = (mesh: Mesh, s: number): Mesh =>
      scaledMeshes
        .getOrInsertComputed(mesh, () => new Map([[1, mesh]]))
        .getOrInsertComputed(s, () => placed(mesh, [0, 0, 0], undefined, s));
    const specs =
      bodyParams?.map(({ shape, scale, pull, pullAt, ...rest }) => ({
        ...rest,
        shape: getScaledMesh(shape, scale),
        band: pull && { at: [scale * pullAt[0], scale * pullAt[1], scale * pullAt[2]] as const, to: sampler(pull) },
      })) ?? createTowerScene(context.random);
    const descriptions = specs.map(
      (spec, i): Body => ({
        ...spec,
        name: `body-${i + 1}`,
        mesh: spec.shape,
        rotation: quatFromEuler(spec.rotation ?? [0, 0, 0]),
      }),
    );
    const bodies = simulateBodies(descriptions, options);
    const roundValue = (value: number): number => roundToSignificant(value, 6);
    const report = (t: number): JsonRecord => {
      const mass = bodies.masses.reduce((sum, bodyMass) => sum + bodyMass, 0);
      const floorForces = specs.flatMap((_, i) => bodies.forcesAt(t, i).filter(({ from }) => from < 0));
      return {
        bodies: specs.length,
        moving: bodies.movingAt(t),
        mass: roundValue(mass),
        weight: roundValue(mass * options.gravity),
        floorForce: roundValue(floorForces.reduce((sum, { force }) => sum + force[1], 0)),
      };
    };
    const lastKey = getLastKeyTime((bodyParams ?? []).map(({ pull }) => pull));
    const duration =
      context.duration ?? findRestTime(bodies, lastKey, (fraction) => context.progress(fraction, 'Dropping'));
    return scene(
      { duration, report, listeners: [bodies] },
      descriptions.map(({ mesh, name, position, rotation, fixed }, i) => {
        const isPainted = mesh.colors || mesh.materials?.some((material) => material.color ?? material.texture);
        const tint = specs[i].color ?? (isPainted ? undefined : fixed ? '#e4dfd6' : hsl(10 + 137.5 * i, 0.72, 0.58));
        const pose = (target: Pose, t: number): void => bodies.place(target, t, i);
        return shape(mesh, {
          name,
          ...(fixed ? { position, rotation } : { pose }),
          ...(tint && { color: tint, roughness: 0.4 }),
        });
      }),
    );
  },
});

export default settle;
