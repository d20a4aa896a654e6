import { mergeMeshes, painted } from '../../geometry/mesh/merge.ts';
import type { Mesh } from '../../geometry/mesh/mesh.ts';
import { placed } from '../../geometry/mesh/transform.ts';
import { sphere } from '../../geometry/primitives/primitives.ts';
import { revolve } from '../../geometry/primitives/revolve.ts';
import { quatFromEulerYxz } from '../../math/quaternion.ts';
import { getUnitCirclePoint } from '../../math/scalar.ts';
import type { Vec2 } from '../../math/vec2.ts';
import type { Vec3 } from '../../math/vec3.ts';

export const PROP_NAMES = ['balls', 'rings', 'clubs'] as const;
/** The name of a prop type. */
export type PropName = (typeof PROP_NAMES)[number];

/** A prop type. Its origin is its centre of mass, and it spins about x. */
export interface PropKind {
  createMesh(): Mesh;
  /** The point that the hand holds. `releaseDegrees` is the pitch of +Z at release. */
  readonly grip: Vec3;
  readonly releaseDegrees: number;
  /** Whether it rests on the open palm. Otherwise the hand closes around it. */
  readonly isCupped: boolean;
  /** The collision proxy: spheres of [x, y, z, radius]. */
  readonly collisionSpheres: readonly (readonly [number, number, number, number])[];
  /** [half thickness, radius] of a disc. If present, it replaces the spheres in tests between two props. */
  readonly disc?: Vec2;
  /** The minimum distance in front of the body at which it clears the face, in metres. */
  readonly minForwardDistance: number;
  /** The height of its origin at rest on the floor. */
  readonly restHeight: number;
  /** The rotation about z at rest on the floor. */
  readonly restRollDegrees: number;
  /** The coefficient of restitution. */
  readonly restitution: number;
  /** The beat duration relative to that of balls. */
  readonly beatScale: number;
  /** Returns the number of revolutions in a throw of `beats`. */
  getRevolutions(beats: number): number;
  /** Returns the offset in the hand of prop `index` of `count`. */
  getSlotOffset(index: number, count: number): Vec3;
  /** The maximum scale factor of the slot offsets. */
  readonly maxSpread: number;
}

const BALL_RADIUS = 0.04;
const RING_OUTER_RADIUS = 0.15;
const RING_INNER_RADIUS = 0.115;
const HANDLE = { name: 'handle', color: '#f7f3ea', roughness: 0.35 };
const RUBBER = { name: 'rubber', color: '#2b2b33', roughness: 0.7 };

/** The profile of a club, as [radius, axial distance from the centre of mass]. */
const KNOB_PROFILE: Vec2[] = [
  [0, -0.25],
  [0.014, -0.248],
  [0.02, -0.238],
  [0.017, -0.228],
  [0.011, -0.224],
];
const SHAFT_PROFILE: Vec2[] = [
  [0.011, -0.224],
  [0.013, -0.12],
  [0.018, -0.03],
];
const BODY_PROFILE: Vec2[] = [
  [0.018, -0.03],
  [0.027, 0.01],
  [0.036, 0.05],
  [0.039, 0.08],
  [0.037, 0.11],
  [0.029, 0.155],
  [0.02, 0.19],
];
const CAP_PROFILE: Vec2[] = [
  [0.02, 0.19],
  [0.021, 0.2],
  [0.017, 0.208],
  [0, 0.21],
];

const createRowLayout =
  (spacing: number) =>
  (index: number, count: number): Vec3 => [spacing * (index - (count - 1) / 2), 0, 0];

export const PROPS: Readonly<Record<PropName, PropKind>> = {
  balls: {
    createMesh: () => sphere(BALL_RADIUS, { segments: 28 }),
    grip: [0, 0, 0],
    releaseDegrees: 0,
    isCupped: true,
    collisionSpheres: [[0, 0, 0, BALL_RADIUS]],
    minForwardDistance: 0.256,
    maxSpread: 1.25,
    restHeight: BALL_RADIUS,
    restRollDegrees: 0,
    restitution: 0.6,
    beatScale: 1,
    getRevolutions: () => 0,
    getSlotOffset(index, count) {
      const radius = count > 1 ? (1.02 * BALL_RADIUS) / Math.sin(Math.PI / count) : 0;
      const [z, x] = getUnitCirclePoint((360 * index) / count);
      return [radius * x, 0, radius * z];
    },
  },
  rings: {
    createMesh() {
      const section: Vec2[] = [
        [RING_INNER_RADIUS, -0.003],
        [RING_OUTER_RADIUS, -0.003],
        [RING_OUTER_RADIUS, 0.003],
        [RING_INNER_RADIUS, 0.003],
      ];
      return placed(revolve(section, { closed: true }), [0, 0, 0], quatFromEulerYxz(0, 0, 90));
    },
    grip: [0, -0.105, -0.08],
    releaseDegrees: 0,
    isCupped: false,
    collisionSpheres: Array.from({ length: 40 }, (_, i) => getUnitCirclePoint(9 * i)).map(([y, z]) => [
      0,
      0.133 * y,
      0.133 * z,
      0.017,
    ]),
    disc: [0.005, RING_OUTER_RADIUS],
    minForwardDistance: 0.27,
    maxSpread: 3,
    restHeight: 0.003,
    restRollDegrees: 90,
    restitution: 0.3,
    beatScale: 1.08,
    getRevolutions: () => 0,
    getSlotOffset: createRowLayout(0.026),
  },
  clubs: {
    createMesh() {
      const [knob, shaft, body, cap] = [KNOB_PROFILE, SHAFT_PROFILE, BODY_PROFILE, CAP_PROFILE].map((profile) =>
        revolve(profile, { segments: 20 }),
      );
      return placed(
        mergeMeshes([painted(knob, RUBBER), painted(shaft, HANDLE), body, painted(cap, RUBBER)]),
        [0, 0, 0],
        quatFromEulerYxz(90),
      );
    },
    grip: [0, 0, -0.15],
    releaseDegrees: 38,
    isCupped: false,
    collisionSpheres: [
      ...[-0.232, -0.2, -0.172, -0.144, -0.116, -0.088, -0.06].map((z): Vec2 => [0.018, z]),
      ...BODY_PROFILE,
    ].map(([radius, z]) => [0, 0, z, radius]),
    minForwardDistance: 0.31,
    maxSpread: 1.5,
    restHeight: 0.039,
    restRollDegrees: 0,
    restitution: 0.35,
    beatScale: 1.08,
    getRevolutions: (beats) => (beats < 3 ? 0 : Math.floor(beats / 2)),
    getSlotOffset: createRowLayout(0.08),
  },
};
