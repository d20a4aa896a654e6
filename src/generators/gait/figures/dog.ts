import type { Material } from '../../../geometry/mesh/material.ts';
import { placed } from '../../../geometry/mesh/transform.ts';
import { torus } from '../../../geometry/primitives/primitives.ts';
import { quatFromEulerYxz } from '../../../math/quaternion.ts';
import type { Vec3 } from '../../../math/vec3.ts';
import * as vec3 from '../../../math/vec3.ts';
import {
  assembleFigure,
  createBlendedBinding,
  createEyeParts,
  DARK,
  type FigurePart,
  mirrorBones,
  mirrorParts,
  WHITE,
} from '../../../rig/figure-parts.ts';
import { createCapsuleTube, createEllipsoid, createLoft } from '../../../rig/primitives.ts';
import type { Bone } from '../../../rig/skeleton.ts';
import type { Creature } from '../creature.ts';

const EARS: Material = { name: 'ears', color: '#5d3620', roughness: 0.8 };
const COLLAR: Material = { name: 'collar', color: '#1f9e94', roughness: 0.5 };
const TONGUE: Material = { name: 'tongue', color: '#ea6a7a', roughness: 0.4 };
const BODY_HEIGHT = 0.4;

/**
 * Creates a dog that faces +Z. In a walk its forelegs lag its hind legs by a quarter of a cycle. In a trot, diagonal
 * legs are in phase.
 */
export function createDog(isTrotting: boolean): Creature {
  const legs = (
    [
      ['LeftFront', 0.18, -1],
      ['LeftHind', -0.2, 1],
    ] as const
  ).map(([name, z, kneeDirection]) => {
    const hip: Vec3 = [0.078, BODY_HEIGHT - 0.03, z];
    const knee: Vec3 = [0.078, 0.205, z + 0.055 * kneeDirection];
    const ankle: Vec3 = [0.078, 0.04, z];
    return { name, socket: hip, knee, ankle, bend: kneeDirection };
  });
  const legBones = legs.flatMap(({ name, socket: hip, knee, ankle, bend: kneeDirection }): Bone[] => [
    { name: `${name}UpperLeg`, parent: 'Body', at: hip, pole: [0, 0, kneeDirection] },
    { name: `${name}LowerLeg`, parent: `${name}UpperLeg`, at: knee },
    { name: `${name}Foot`, parent: `${name}LowerLeg`, at: ankle },
  ]);
  const bones: Bone[] = [
    { name: 'Root', at: [0, 0, 0] },
    { name: 'Body', parent: 'Root', at: [0, BODY_HEIGHT, 0] },
    { name: 'Head', parent: 'Body', at: [0, 0.55, 0.29] },
    { name: 'Tail', parent: 'Body', at: [0, 0.46, -0.27] },
    ...mirrorBones([...legBones, { name: 'LeftEar', parent: 'Head', at: [0.085, 0.69, 0.31] }]),
  ];
  const torso = createLoft(
    [
      [0.01, -0.315, 0.01],
      [0.075, -0.285, 0.075],
      [0.106, -0.19, 0.104],
      [0.102, -0.04, 0.102],
      [0.118, 0.14, 0.128],
      [0.09, 0.26, 0.1],
      [0.01, 0.305, 0.01],
    ],
    24,
  );
  const parts: FigurePart[] = [
    [placed(torso, [0, BODY_HEIGHT, 0], quatFromEulerYxz(90)), undefined, 'Body'],
    [createEllipsoid([0, 0.39, 0.262], [0.066, 0.084, 0.06], undefined, 32), WHITE, 'Body'],
    [
      createCapsuleTube(
        [
          [0, 0.44, 0.2],
          [0, 0.59, 0.31],
        ],
        0.085,
        0.068,
        16,
      ),
      undefined,
      'Body',
    ],
    [placed(torus(0.077, 0.014, { segments: 24 }), [0, 0.515, 0.255], quatFromEulerYxz(36)), COLLAR, 'Body'],
    [createEllipsoid([0, 0.63, 0.335], [0.108, 0.102, 0.11], undefined, 28), undefined, 'Head'],
    [
      createCapsuleTube(
        [
          [0, 0.597, 0.39],
          [0, 0.592, 0.468],
        ],
        0.06,
        0.048,
        16,
      ),
      WHITE,
      'Head',
    ],
    [createEllipsoid([0, 0.615, 0.508], [0.026, 0.019, 0.018]), DARK, 'Head'],
    [createEllipsoid([0, 0.545, 0.478], [0.02, 0.007, 0.034], quatFromEulerYxz(50)), TONGUE, 'Head'],
    [
      createCapsuleTube(
        [
          [0, 0.46, -0.27],
          [0, 0.53, -0.35],
          [0, 0.63, -0.36],
        ],
        0.028,
        0.018,
        10,
      ),
      undefined,
      'Tail',
    ],
    [
      createCapsuleTube(
        [
          [0, 0.62, -0.361],
          [0, 0.665, -0.348],
        ],
        0.021,
        0.012,
        10,
      ),
      WHITE,
      'Tail',
    ],
    ...mirrorParts([
      ...createEyeParts([0.047, 0.667, 0.418], [0.023, 0.027, 0.014], quatFromEulerYxz(-18, 26), 'Head'),
      [createEllipsoid([0.118, 0.615, 0.305], [0.02, 0.092, 0.054], quatFromEulerYxz(0, 0, 16)), EARS, 'LeftEar'],
      ...legs.flatMap(({ name, socket: hip, knee, ankle, bend: kneeDirection }): FigurePart[] => [
        [
          createCapsuleTube([hip, knee, ankle], kneeDirection > 0 ? 0.062 : 0.054, 0.026, 14),
          undefined,
          createBlendedBinding(1, `${name}LowerLeg`, [`${name}UpperLeg`, 0.16, 0.25]),
        ],
        [createEllipsoid(vec3.add(ankle, [0, -0.009, 0.016]), [0.039, 0.031, 0.054]), WHITE, `${name}Foot`],
      ]),
    ]),
  ];
  return {
    figure: assembleFigure(bones, parts),
    scale: 0.42,
    facing: 0,
    color: '#d08a45',
    legs: ['Front', 'Hind'].flatMap((pairName) =>
      ['Left', 'Right'].map((side, sideIndex) => ({
        name: side + pairName,
        foot: isTrotting && pairName === 'Front' ? 1 - sideIndex : sideIndex,
        lead: isTrotting || pairName === 'Hind' ? 0 : -0.5,
      })),
    ),
    animateSecondaryMotion(skeleton, steps) {
      const bounce = Math.sin(2 * Math.PI * steps);
      skeleton.turn('Head', quatFromEulerYxz(2.5 * bounce, 4 * Math.sin(Math.PI * steps)));
      skeleton.turn('Tail', quatFromEulerYxz(0, 0, 24 * bounce));
      skeleton.turn('LeftEar', quatFromEulerYxz(6 * bounce, 0, 5 + 6 * Math.cos(2 * Math.PI * steps)));
      skeleton.turn('RightEar', quatFromEulerYxz(6 * bounce, 0, -5 - 6 * Math.cos(2 * Math.PI * steps)));
    },
  };
}
