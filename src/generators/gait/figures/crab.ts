import type { Material } from '../../../geometry/mesh/material.ts';
import { multiplyQuats, quatFromEulerYxz } from '../../../math/quaternion.ts';
import type { Vec3 } from '../../../math/vec3.ts';
import * as vec3 from '../../../math/vec3.ts';
import {
  assembleFigure,
  createEyeParts,
  DARK,
  type FigurePart,
  mirrorBones,
  mirrorParts,
} from '../../../rig/figure-parts.ts';
import { createCapsuleTube, createEllipsoid, deformMesh } from '../../../rig/primitives.ts';
import type { Bone } from '../../../rig/skeleton.ts';
import type { Creature } from '../creature.ts';

const BELLY: Material = { name: 'belly', color: '#ffe2bd', roughness: 0.5 };
const BODY_HEIGHT = 0.2;
const LEG_PAIRS = [
  ['Front', 0.07, 0.15],
  ['Middle', -0.02, -0.04],
  ['Hind', -0.1, -0.23],
] as const;

/** Creates a crab with a leg span of 1 m. It faces +Z and walks sideways with an alternating tripod gait. */
export function createCrab(): Creature {
  const legs = LEG_PAIRS.map(([pairName, hipZ, tipZ]) => {
    const lateralScale = pairName === 'Middle' ? 1 : 0.94;
    const hip: Vec3 = [0.19 * lateralScale, BODY_HEIGHT - 0.02, hipZ];
    const tip: Vec3 = [0.46 * lateralScale, 0.011, tipZ];
    const [x, , z] = vec3.lerp(hip, tip, 0.66);
    return { name: `Left${pairName}`, socket: hip, knee: [x, 0.29, z] as Vec3, tip };
  });
  const legBones = legs.flatMap(({ name, socket: hip, knee, tip }): Bone[] => [
    { name: `${name}UpperLeg`, parent: 'Body', at: hip, pole: [0, 1, 0] },
    { name: `${name}LowerLeg`, parent: `${name}UpperLeg`, at: knee },
    { name: `${name}Foot`, parent: `${name}LowerLeg`, at: tip },
  ]);
  const bones: Bone[] = [
    { name: 'Root', at: [0, 0, 0] },
    { name: 'Body', parent: 'Root', at: [0, BODY_HEIGHT, 0] },
    ...mirrorBones([...legBones, { name: 'LeftClaw', parent: 'Body', at: [0.14, BODY_HEIGHT, 0.11] }]),
  ];
  const shell = deformMesh(createEllipsoid([0, 0, 0], 1, undefined, 24), ([x, y, z]) => [
    0.245 * x * (1 + 0.14 * z),
    BODY_HEIGHT + 0.015 + (y > 0 ? 0.115 : 0.06) * y,
    0.185 * z,
  ]);
  const parts: FigurePart[] = [
    [shell, undefined, 'Body'],
    [createEllipsoid([0, BODY_HEIGHT - 0.02, 0.005], [0.215, 0.065, 0.165]), BELLY, 'Body'],
    [
      createCapsuleTube(
        [
          [-0.05, 0.245, 0.175],
          [0, 0.225, 0.184],
          [0.05, 0.245, 0.175],
        ],
        0.006,
        0.006,
        6,
      ),
      DARK,
      'Body',
    ],
    ...mirrorParts([
      [
        createCapsuleTube(
          [
            [0.055, 0.28, 0.11],
            [0.068, 0.36, 0.125],
          ],
          0.016,
          0.013,
        ),
        undefined,
        'Body',
      ],
      ...createEyeParts([0.07, 0.385, 0.13], [0.04, 0.044, 0.04], quatFromEulerYxz(0, 6), 'Body', 12),
      [
        createCapsuleTube(
          [
            [0.14, BODY_HEIGHT, 0.11],
            [0.23, 0.2, 0.2],
            [0.225, 0.24, 0.27],
          ],
          0.025,
          0.022,
        ),
        undefined,
        'LeftClaw',
      ],
      [createEllipsoid([0.21, 0.275, 0.305], [0.062, 0.07, 0.05], undefined, 12), undefined, 'LeftClaw'],
      [
        createCapsuleTube(
          [
            [0.232, 0.3, 0.31],
            [0.228, 0.37, 0.325],
            [0.18, 0.415, 0.335],
          ],
          0.04,
          0.009,
        ),
        undefined,
        'LeftClaw',
      ],
      [
        createCapsuleTube(
          [
            [0.18, 0.28, 0.315],
            [0.138, 0.32, 0.33],
            [0.136, 0.37, 0.335],
          ],
          0.026,
          0.007,
        ),
        BELLY,
        'LeftClaw',
      ],
      ...legs.flatMap(({ name, socket: hip, knee, tip }): FigurePart[] => {
        const [x, y, z] = vec3.lerp(knee, tip, 0.5);
        return [
          [createCapsuleTube([hip, knee], 0.023, 0.027), undefined, `${name}UpperLeg`],
          [createCapsuleTube([knee, [x + 0.022, y + 0.01, z], tip], 0.028, 0.01), undefined, `${name}LowerLeg`],
        ];
      }),
    ]),
  ];
  return {
    figure: assembleFigure(bones, parts),
    scale: 0.24,
    facing: 90,
    color: '#e8503a',
    legs: LEG_PAIRS.flatMap(([pairName], pairIndex) =>
      ['Left', 'Right'].map((side, sideIndex) => ({
        name: side + pairName,
        foot: (pairIndex + sideIndex) % 2,
        lead: 0,
      })),
    ),
    animateSecondaryMotion(skeleton, steps) {
      for (const [side, sign] of [
        ['Left', 1],
        ['Right', -1],
      ] as const) {
        const wave = Math.sin(Math.PI * steps + sign);
        skeleton.turn(`${side}Claw`, multiplyQuats(quatFromEulerYxz(0, 4 * sign * wave), quatFromEulerYxz(-7 * wave)));
      }
    },
  };
}
