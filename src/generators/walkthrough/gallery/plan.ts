import type { Interval } from '../../../geometry/primitives/solid-builder.ts';
import type { Box } from '../../../math/aabb.ts';
import type { Vec3 } from '../../../math/vec3.ts';
import type { Cell } from '../../../world/building.ts';

//        x = -6        1      6   8.4
//  z = -7  ┌───────────┬──────┐        The library lies over the salon and the office,
//          │   salon   ╎office│        and opens on the hall's balcony.
//       0  ├──┤     ├──┴─╌╌───┼───┐
//          │ balcony above    ╎lift
//     2.4  │≡                 ├───┘
//          │≡ stair   hall    │
//      11  └──────────────────┘

export const STOREY_HEIGHT = 3.6;
export const HALF_WALL_THICKNESS = 0.1;
export const BALCONY_DEPTH = 2.4;
/** The distance from a ceiling to the floor above it. */
export const SLAB_THICKNESS = 0.3;

export interface Spotlight {
  readonly from: Vec3;
  readonly to: Vec3;
}

export interface Room extends Cell {
  readonly title: string;
  readonly occupant?: string;
  readonly wallColor: string;
  /** The x and z intervals of the glazed part of the ceiling. */
  readonly skylight?: readonly [Interval, Interval];
  readonly spotlights: readonly Spotlight[];
}

const createSpotlight = (from: Vec3, to: Vec3): Spotlight => ({ from, to });

function createRoomBounds([x0, x1]: Interval, [lowerStorey, upperStorey]: Interval, [z0, z1]: Interval): Box {
  return { min: [x0, lowerStorey * STOREY_HEIGHT - 0.1, z0], max: [x1, upperStorey * STOREY_HEIGHT - 0.1, z1] };
}

export const ROOMS: readonly Room[] = [
  {
    ...{ name: 'hall', title: 'Sculpture hall', occupant: 'Attendant', wallColor: '#efe8dc' },
    ...createRoomBounds([-6, 6], [0, 2], [0, 11]),
    skylight: [
      [-3.6, 3.6],
      [2.9, 9.2],
    ],
    spotlights: [-4.9, 0.9, 4.7].map((x) => createSpotlight([x, 3.2, 1.2], [x, 1.5, 0])),
  },
  {
    ...{ name: 'salon', title: 'Picture salon', occupant: 'Guide', wallColor: '#a8403a' },
    ...createRoomBounds([-6, 1], [0, 1], [-7, 0]),
    spotlights: [
      ...[-4.7, -2.2, 0].map((x) => createSpotlight([x, 3.2, -5.4], [x, 1.6, -7])),
      createSpotlight([-4.4, 3.2, -1.2], [-6, 1.6, -1.2]),
      createSpotlight([-0.6, 3.2, -2.1], [1, 1.6, -2.1]),
      createSpotlight([-3.2, 3.2, -3.6], [-3.2, 0, -3.6]),
    ],
  },
  {
    ...{ name: 'office', title: 'Office', occupant: 'Curator', wallColor: '#8fae9f' },
    ...createRoomBounds([1, 6], [0, 1], [-7, 0]),
    spotlights: [
      createSpotlight([3.6, 3.2, -3.4], [3.6, 0, -4]),
      createSpotlight([4.5, 3.2, -2.2], [6, 1.5, -2.2]),
      createSpotlight([3.6, 3.2, -5.5], [3.6, 1.6, -7]),
      createSpotlight([2.4, 3.2, -2.6], [1, 1.6, -2.6]),
    ],
  },
  {
    ...{ name: 'library', title: 'Library', occupant: 'Librarian', wallColor: '#4c7396' },
    ...createRoomBounds([-6, 6], [1, 2], [-7, 0]),
    skylight: [
      [-4.8, 2.4],
      [-4, -1.9],
    ],
    spotlights: [
      ...[-3.6, 0, 3.6].map((x) => createSpotlight([x, 6.8, -5.4], [x, 5.2, -7])),
      ...[-1, 1].map((side) => createSpotlight([4.4 * side, 6.8, -4.4], [6 * side, 5.2, -3.5])),
    ],
  },
  {
    name: 'shaft',
    title: 'Lift shaft',
    wallColor: '#8d9199',
    ...createRoomBounds([6, 8.4], [0, 2], [0, 2.4]),
    spotlights: [],
  },
];

/** An opening in a wall. */
export interface Opening {
  readonly name: string;
  readonly from: string;
  readonly to: string;
  /** The centre of its sill. */
  readonly position: Vec3;
  /** 0 in a wall along x, and 90 or -90 in a wall along z. A door swings toward its local -z. */
  readonly yawDegrees: number;
  readonly width: number;
  readonly height: number;
}

const DOOR = { width: 1.2, height: 2.3 };
const GATE = { width: 1.2, height: 2.3, from: 'hall', to: 'shaft', yawDegrees: -90 };

export const ARCH: Opening = {
  ...{ name: 'arch', from: 'hall', to: 'salon' },
  ...{ position: [-2.2, 0, 0], yawDegrees: 0, width: 3, height: 2.7 },
};
export const DOORS: readonly Opening[] = [
  { name: 'office door', from: 'hall', to: 'office', position: [2.9, 0, 0], yawDegrees: 0, ...DOOR },
  { name: 'side door', from: 'office', to: 'salon', position: [1, 0, -4.6], yawDegrees: -90, ...DOOR },
  { name: 'library door', from: 'hall', to: 'library', position: [3.9, STOREY_HEIGHT, 0], yawDegrees: 0, ...DOOR },
];
/** The lift's gates, from the ground up. */
export const GATES: readonly Opening[] = [
  { name: 'lower gate', position: [6, 0, 1.2], ...GATE },
  { name: 'upper gate', position: [6, STOREY_HEIGHT, 1.2], ...GATE },
];
export const OPENINGS: readonly Opening[] = [ARCH, ...DOORS, ...GATES];

export const BALCONY: Box = { min: [-6, STOREY_HEIGHT - SLAB_THICKNESS, 0], max: [6, STOREY_HEIGHT, BALCONY_DEPTH] };

export function getOpeningBounds({ position: [x, y, z], yawDegrees, width, height }: Opening): Box {
  const dx = yawDegrees === 0 ? width / 2 : 0;
  const dz = yawDegrees === 0 ? 0 : width / 2;
  return { min: [x - dx, y, z - dz], max: [x + dx, y + height, z + dz] };
}

/** The AABB between a room's walls, floor and ceiling. */
export function getInteriorBounds({ min, max }: Box): Box {
  return {
    min: [min[0] + HALF_WALL_THICKNESS, min[1] + 0.1, min[2] + HALF_WALL_THICKNESS],
    max: [max[0] - HALF_WALL_THICKNESS, max[1] + 0.1 - SLAB_THICKNESS, max[2] - HALF_WALL_THICKNESS],
  };
}
