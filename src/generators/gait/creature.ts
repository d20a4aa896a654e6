import { multiplyQuats, quatFromEulerYxz, rotateVector } from '../../math/quaternion.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { createLegShape, type LegShape } from '../../rig/leg-shape.ts';
import type { Figure, Skeleton } from '../../rig/skeleton.ts';
import type { Stride } from './stride.ts';
import type { BodyRig, WalkerPose } from './walker.ts';

/** A figure with more than two legs. */
export interface Creature {
  readonly figure: Figure;
  /** The scale of its stride relative to the humanoid's. */
  readonly scale: number;
  /** Yaw from the direction of travel to the facing direction, in degrees. */
  readonly facing: number;
  readonly color: string;
  /** Each has the bones `<name>UpperLeg`, `<name>LowerLeg` and `<name>Foot`. */
  readonly legs: readonly { readonly name: string; readonly foot: number; readonly lead: number }[];
  /** Poses every joint except the body and the legs. */
  animateSecondaryMotion(skeleton: Skeleton, steps: number): void;
}

/**
 * The humanoid leg, scaled uniformly. Scaling the step time by the square root of `scale` gives a dynamically similar
 * gait.
 */
export function createScaledLeg(scale: number): LegShape {
  return Object.fromEntries(
    Object.entries(createLegShape()).map(([part, size]) => [part, size * scale]),
  ) as unknown as LegShape;
}

function findUpperLegIndex({ bones }: Figure, legName: string): number {
  return bones.findIndex(({ name }) => name === `${legName}UpperLeg`);
}

export function createCreatureRig({ figure, facing, legs }: Creature, { leg }: Stride): BodyRig {
  const bodyPosition = figure.bones[1].at;
  const rotateToHeading = (point: Vec3): Vec3 => rotateVector(quatFromEulerYxz(0, facing), point);
  return {
    isUpright: false,
    crouch: 0.98 * (leg.thigh + leg.shin + leg.ankle) - bodyPosition[1],
    legs: legs.map(({ name, foot, lead }) => {
      const [hip, knee, ankle] = figure.bones.slice(findUpperLegIndex(figure, name)).map(({ at }) => at);
      return {
        foot,
        phaseLead: lead,
        restPosition: rotateToHeading(ankle),
        hipOffset: rotateToHeading(vec3.subtract(hip, bodyPosition)),
        length: vec3.distance(hip, knee) + vec3.distance(knee, ankle),
      };
    }),
  };
}

/** Poses the legs and the secondary joints of a creature whose body is already positioned. */
export function poseCreature(skeleton: Skeleton, creature: Creature, { feet }: WalkerPose, steps: number): void {
  const { figure, facing, legs } = creature;
  const bodyRotation = skeleton.rotationOf('Body');
  legs.forEach(({ name }, i) => {
    const { ankle, rotation } = feet[i];
    const upperLegName = `${name}UpperLeg`;
    const restPole = figure.bones[findUpperLegIndex(figure, name)].pole as Vec3;
    // A knee that points forward or backward hinges on the body's lateral axis at any foot height.
    const pole = restPole[2]
      ? vec3.cross(
          vec3.subtract(ankle, skeleton.placeOf(upperLegName)),
          rotateVector(bodyRotation, [restPole[2], 0, 0]),
        )
      : rotateVector(bodyRotation, restPole);
    skeleton.reach(upperLegName, ankle, pole);
    if (restPole[2]) skeleton.orient(`${name}Foot`, multiplyQuats(rotation, quatFromEulerYxz(0, facing)));
  });
  creature.animateSecondaryMotion(skeleton, steps);
}
