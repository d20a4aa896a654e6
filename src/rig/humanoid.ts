import type { Material } from '../geometry/mesh/material.ts';
import type { Mesh } from '../geometry/mesh/mesh.ts';
import { placed } from '../geometry/mesh/transform.ts';
import { torus } from '../geometry/primitives/primitives.ts';
import { ramp } from '../math/easing.ts';
import { quatFromEulerYxz } from '../math/quaternion.ts';
import type { Vec3 } from '../math/vec3.ts';
import {
  assembleFigure,
  createBlendedBinding,
  type FigurePart,
  mirrorBones,
  mirrorParts,
  WHITE,
} from './figure-parts.ts';
import { createHeadParts, SKIN } from './humanoid-head.ts';
import { createLegShape, type LegShape } from './leg-shape.ts';
import { createCapsuleTube, createEllipsoid, createLoft, deformMesh } from './primitives.ts';
import type { Bone, Figure, Skeleton } from './skeleton.ts';

// The humanoid is modelled in a T-pose that faces +Z. Its sweater inherits the colour of its node.

/** The distance from each hip joint to the sagittal plane. */
export const HIP_HALF_WIDTH = 0.078;
/** The position of the left shoulder joint relative to the hips. */
export const SHOULDER_OFFSET: Vec3 = [0.16, 0.405, 0];
/** The lengths of the upper arm and the forearm. */
const ARM_LENGTHS: readonly [number, number] = [0.25, 0.235];
/** The centre of the left palm relative to its wrist. The palm faces down. */
export const PALM_OFFSET: Vec3 = [0.062, -0.018, 0];

const TROUSERS: Material = { name: 'trousers', color: '#2c4a78', roughness: 0.85 };
const TROUSER_CUFFS: Material = { name: 'turn-ups', color: '#7f9cc6', roughness: 0.85 };
const TRIM: Material = { name: 'trim', color: '#fdf0d5', roughness: 0.85 };
const SHOES: Material = { name: 'shoes', color: '#f6b21b', roughness: 0.5 };

const ELBOW_X = SHOULDER_OFFSET[0] + ARM_LENGTHS[0];
const WRIST_X = SHOULDER_OFFSET[0] + ARM_LENGTHS[0] + ARM_LENGTHS[1];

/** Distances from the wrist to the two joints that all four fingers share. */
const KNUCKLE_OFFSETS = [0.08, 0.114];

function createBones({ thigh, shin, ankle, ball }: LegShape): Bone[] {
  const hipHeight = thigh + shin + ankle;
  const shoulderHeight = hipHeight + SHOULDER_OFFSET[1];
  return [
    { name: 'Root', at: [0, 0, 0] },
    { name: 'Hips', parent: 'Root', at: [0, hipHeight, 0] },
    { name: 'Spine', parent: 'Hips', at: [0, hipHeight + 0.08, 0] },
    { name: 'Chest', parent: 'Spine', at: [0, hipHeight + 0.25, 0] },
    { name: 'Neck', parent: 'Chest', at: [0, hipHeight + 0.49, 0] },
    { name: 'Head', parent: 'Neck', at: [0, hipHeight + 0.56, 0] },
    ...mirrorBones([
      { name: 'LeftShoulder', parent: 'Chest', at: [0.04, shoulderHeight, 0] },
      { name: 'LeftUpperArm', parent: 'LeftShoulder', at: [SHOULDER_OFFSET[0], shoulderHeight, 0], pole: [0, 0, -1] },
      { name: 'LeftLowerArm', parent: 'LeftUpperArm', at: [ELBOW_X, shoulderHeight, 0] },
      { name: 'LeftHand', parent: 'LeftLowerArm', at: [WRIST_X, shoulderHeight, 0] },
      { name: 'LeftMiddleProximal', parent: 'LeftHand', at: [WRIST_X + KNUCKLE_OFFSETS[0], shoulderHeight, 0] },
      {
        name: 'LeftMiddleIntermediate',
        parent: 'LeftMiddleProximal',
        at: [WRIST_X + KNUCKLE_OFFSETS[1], shoulderHeight - 0.008, 0],
      },
      { name: 'LeftUpperLeg', parent: 'Hips', at: [HIP_HALF_WIDTH, hipHeight, 0], pole: [0, 0, 1] },
      { name: 'LeftLowerLeg', parent: 'LeftUpperLeg', at: [HIP_HALF_WIDTH, shin + ankle, 0] },
      { name: 'LeftFoot', parent: 'LeftLowerLeg', at: [HIP_HALF_WIDTH, ankle, 0] },
      { name: 'LeftToes', parent: 'LeftFoot', at: [HIP_HALF_WIDTH, 0, ball] },
    ]),
  ];
}

/** Creates a loft along y through circular sections of [radius, y]. */
function createCircularLoft(sections: readonly (readonly number[])[], columns = 18, rows = 3): Mesh {
  return createLoft(
    sections.map(([radius, y]) => [radius, y, radius]),
    columns,
    rows,
  );
}

function createTorsoParts(hipHeight: number): FigurePart[] {
  const moveToHips = (mesh: Mesh): Mesh => placed(mesh, [0, hipHeight, 0]);
  const spineBinding = createBlendedBinding(
    1,
    'Hips',
    ['Spine', hipHeight + 0.02, hipHeight + 0.17],
    ['Chest', hipHeight + 0.17, hipHeight + 0.33],
  );
  const createBand = (...sections: Vec3[]): Mesh => moveToHips(createLoft(sections, 32));
  const createStripe = (y: number, width: number, depth: number): FigurePart => [
    createBand(
      [width - 0.004, y - 0.015, depth - 0.004],
      [width, y - 0.011, depth],
      [width + 0.001, y + 0.011, depth],
      [width - 0.004, y + 0.015, depth - 0.004],
    ),
    TRIM,
    spineBinding,
  ];
  const sweater = createBand(
    [0.13, 0.045, 0.09],
    [0.157, 0.065, 0.116],
    [0.153, 0.13, 0.117],
    [0.148, 0.22, 0.116],
    [0.153, 0.31, 0.116],
    [0.168, 0.385, 0.105],
    [0.172, 0.44, 0.078],
    [0.115, 0.48, 0.062],
    [0.045, 0.503, 0.045],
  );
  return [
    [sweater, undefined, spineBinding],
    createStripe(0.27, 0.1525, 0.119),
    createStripe(0.325, 0.157, 0.1175),
    [
      createBand([0.14, 0.022, 0.1], [0.156, 0.028, 0.111], [0.156, 0.058, 0.113], [0.14, 0.066, 0.1]),
      TRIM,
      spineBinding,
    ],
    [
      createBand([0.02, -0.095, 0.02], [0.085, -0.07, 0.058], [0.138, -0.015, 0.084], [0.146, 0.04, 0.097]),
      TROUSERS,
      'Hips',
    ],
    [moveToHips(placed(torus(0.056, 0.018, { segments: 24 }), [0, 0.497, 0.003], quatFromEulerYxz(10))), TRIM, 'Chest'],
    [
      moveToHips(
        createCircularLoft([
          [0.046, 0.47],
          [0.042, 0.53],
          [0.046, 0.6],
        ]),
      ),
      SKIN,
      createBlendedBinding(
        1,
        'Chest',
        ['Neck', hipHeight + 0.48, hipHeight + 0.52],
        ['Head', hipHeight + 0.53, hipHeight + 0.58],
      ),
    ],
  ];
}

function createArmParts(height: number): FigurePart[] {
  const alignWithArm = (mesh: Mesh): Mesh => placed(mesh, [0, height, 0], quatFromEulerYxz(0, 0, -90));
  const shoulderX = SHOULDER_OFFSET[0];
  const sleeve = createCircularLoft([
    [0.006, shoulderX - 0.052],
    [0.026, shoulderX - 0.046],
    [0.045, shoulderX - 0.026],
    [0.053, shoulderX + 0.005],
    [0.053, shoulderX + 0.1],
    [0.048, ELBOW_X - 0.05],
    [0.047, ELBOW_X],
    [0.047, ELBOW_X + 0.05],
    [0.044, WRIST_X - 0.08],
    [0.034, WRIST_X - 0.045],
  ]);
  const cuff = createCircularLoft([
    [0.03, WRIST_X - 0.056],
    [0.039, WRIST_X - 0.05],
    [0.037, WRIST_X - 0.018],
    [0.027, WRIST_X - 0.013],
  ]);
  const offsetFromWrist = ([x, y, z]: Vec3): Vec3 => [WRIST_X + x, height + y, z];
  const fingers = [0.031, 0.0105, -0.0105, -0.03].map((z, i) => {
    const lengthScale = [0.95, 1.05, 1, 0.8][i];
    const controlPoints: Vec3[] = [
      [0.075, 0, z * 0.92],
      [0.08 + 0.034 * lengthScale, -0.008, z * 1.02],
      [0.08 + 0.056 * lengthScale, -0.031 * lengthScale, z * 1.02],
    ];
    return createCapsuleTube(controlPoints.map(offsetFromWrist), 0.0128, 0.0112);
  });
  const fingerBinding = createBlendedBinding(
    0,
    'LeftHand',
    ['LeftMiddleProximal', WRIST_X + 0.066, WRIST_X + 0.094],
    ['LeftMiddleIntermediate', WRIST_X + 0.102, WRIST_X + 0.122],
  );
  const thumb = createCapsuleTube(
    [
      offsetFromWrist([0.028, -0.004, 0.022]),
      offsetFromWrist([0.052, -0.016, 0.046]),
      offsetFromWrist([0.078, -0.032, 0.052]),
    ],
    0.017,
    0.012,
  );
  return [
    [
      alignWithArm(sleeve),
      undefined,
      createBlendedBinding(0, 'LeftUpperArm', ['LeftLowerArm', ELBOW_X - 0.045, ELBOW_X + 0.045]),
    ],
    [alignWithArm(cuff), TRIM, 'LeftLowerArm'],
    [
      createCapsuleTube([offsetFromWrist([-0.03, 0, 0]), offsetFromWrist([0.012, 0, 0])], 0.027, 0.023, 12),
      SKIN,
      'LeftHand',
    ],
    ...[createEllipsoid(offsetFromWrist([0.052, 0, 0]), [0.052, 0.021, 0.046]), thumb].map(
      (mesh): FigurePart => [mesh, SKIN, 'LeftHand'],
    ),
    ...fingers.map((mesh): FigurePart => [mesh, SKIN, fingerBinding]),
  ];
}

function createShoeParts({ heel, ball, toe }: LegShape): FigurePart[] {
  const footBinding = createBlendedBinding(2, 'LeftFoot', ['LeftToes', ball - 0.012, ball + 0.012]);
  const centerZ = (toe - heel) / 2;
  const halfLength = (toe + heel) / 2;
  // Maps a unit loft to the shoe's outline: a superellipse that is wider at the ball than at the heel.
  const deformToShoe = (mesh: Mesh, getHeight: (z: number) => number): Mesh =>
    deformMesh(mesh, ([x, y, z]) => {
      const superellipseScale = (Math.hypot(x, z) || 1) / ((Math.abs(x) ** 2.7 + Math.abs(z) ** 2.7) ** (1 / 2.7) || 1);
      const shoeZ = centerZ + halfLength * z * superellipseScale;
      return [HIP_HALF_WIDTH + x * superellipseScale * (0.052 + 0.008 * z), y * getHeight(shoeZ), shoeZ];
    });
  const upper = deformToShoe(
    createCircularLoft(
      [
        [0.95, 0.2],
        [0.93, 0.5],
        [0.78, 0.82],
        [0.45, 0.97],
        [0.05, 1],
      ],
      32,
      2,
    ),
    (z) => 0.118 - 0.05 * ramp(z, 0, 0.14),
  );
  const sole = deformToShoe(
    createCircularLoft(
      [
        [0.96, 0],
        [1, 0.2],
        [1, 0.8],
        [0.93, 1],
      ],
      32,
      1,
    ),
    () => 0.028,
  );
  const laces = [
    [0.062, 0.096],
    [0.082, 0.085],
    [0.102, 0.076],
  ].map(([z, y]) =>
    createCapsuleTube(
      [
        [HIP_HALF_WIDTH - 0.022, y - 0.002, z],
        [HIP_HALF_WIDTH + 0.022, y - 0.002, z],
      ],
      0.005,
    ),
  );
  return [[upper, SHOES, footBinding], ...[sole, ...laces].map((mesh): FigurePart => [mesh, WHITE, footBinding])];
}

function createLegParts({ thigh, shin, ankle }: LegShape): FigurePart[] {
  const kneeHeight = ankle + shin;
  const hipHeight = ankle + shin + thigh;
  const moveToLeg = (mesh: Mesh): Mesh => placed(mesh, [HIP_HALF_WIDTH, 0, 0]);
  const trousers = createCircularLoft([
    [0.047, ankle + 0.05],
    [0.056, kneeHeight - 0.45 * shin],
    [0.058, kneeHeight - 0.05],
    [0.059, kneeHeight],
    [0.062, kneeHeight + 0.05],
    [0.073, hipHeight - 0.4 * thigh],
    [0.077, hipHeight - 0.03],
    [0.058, hipHeight + 0.03],
    [0.01, hipHeight + 0.055],
  ]);
  const trouserCuff = createCircularLoft([
    [0.044, ankle + 0.04],
    [0.054, ankle + 0.045],
    [0.056, ankle + 0.078],
    [0.046, ankle + 0.084],
  ]);
  return [
    [
      moveToLeg(trousers),
      TROUSERS,
      createBlendedBinding(
        1,
        'LeftLowerLeg',
        ['LeftUpperLeg', kneeHeight - 0.05, kneeHeight + 0.05],
        ['Hips', hipHeight - 0.04, hipHeight + 0.09],
      ),
    ],
    [moveToLeg(trouserCuff), TROUSER_CUFFS, 'LeftLowerLeg'],
    [
      moveToLeg(
        createCapsuleTube(
          [
            [0, ankle - 0.005, 0],
            [0, ankle + 0.05, 0],
          ],
          0.036,
          0.035,
          12,
        ),
      ),
      WHITE,
      'LeftLowerLeg',
    ],
  ];
}

/** Flexes each finger joint of the `Left` or `Right` hand by `degrees`. 70 makes a fist. */
export function curlFingers(skeleton: Skeleton, side: string, degrees: number): void {
  for (const joint of ['Proximal', 'Intermediate'])
    skeleton.turn(`${side}Middle${joint}`, quatFromEulerYxz(0, 0, side === 'Left' ? -degrees : degrees));
}

/** Creates a skinned humanoid in a sweater, with the joint names of the VRM and Unity humanoid rigs. */
export function createHumanoid(leg: LegShape = createLegShape()): Figure {
  const hipHeight = leg.thigh + leg.shin + leg.ankle;
  return assembleFigure(createBones(leg), [
    ...createTorsoParts(hipHeight),
    ...createHeadParts([0, hipHeight + 0.675, 0.012]),
    ...mirrorParts([
      ...createArmParts(hipHeight + SHOULDER_OFFSET[1]),
      ...createLegParts(leg),
      ...createShoeParts(leg),
    ]),
  ]);
}
