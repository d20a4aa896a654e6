import type { Material } from '../../src/geometry/mesh/material.ts';
import type { Mesh } from '../../src/geometry/mesh/mesh.ts';
import { icosahedron, torus } from '../../src/geometry/primitives/primitives.ts';
import {
  createCenteredInterval,
  createRectangleRing,
  type Interval,
  SolidBuilder,
} from '../../src/geometry/primitives/solid-builder.ts';
import type { Box } from '../../src/math/aabb.ts';
import { ramp } from '../../src/math/easing.ts';
import type { TimeFunction } from '../../src/math/keyframes.ts';
import type { Vec3 } from '../../src/math/vec3.ts';
import * as vec3 from '../../src/math/vec3.ts';
import type { Scene, SceneNode } from '../../src/scene/graph/node-types.ts';
import { group, shape } from '../../src/scene/graph/nodes.ts';
import type { Cell, Portal } from '../../src/world/building.ts';
import { createWorldScene } from '../../src/world/world-scene.ts';

// A tall hall with a stair to a balcony. North of it are a study and, above that, a loft, with a lift between them.

const STOREY = 3.2;
const HALF_WALL = 0.1;
const PERIOD = 16;
const STEPS = 16;

const createMatteMaterial = (name: string, color: string): Material => ({ name, color, roughness: 0.85 });
const OAK = createMatteMaterial('oak', '#b9895a');
const WHITE = createMatteMaterial('white', '#f4f1ea');
const IRON = createMatteMaterial('iron', '#33373f');
const TEAL = createMatteMaterial('teal', '#1f7a80');

function createCell(name: string, [x0, x1]: Interval, [low, high]: Interval, [z0, z1]: Interval): Cell {
  return { name, min: [x0, low * STOREY - HALF_WALL, z0], max: [x1, high * STOREY - HALF_WALL, z1] };
}

const ROOMS: readonly (readonly [Cell, Material])[] = [
  [createCell('hall', [0, 8], [0, 2], [0, 9]), createMatteMaterial('hall', '#e9dfcf')],
  [createCell('study', [0, 8], [0, 1], [-6, 0]), createMatteMaterial('study', '#d98f6c')],
  [createCell('loft', [0, 8], [1, 2], [-6, 0]), createMatteMaterial('loft', '#9dbfd0')],
  [createCell('shaft', [8, 10.4], [0, 2], [-4.2, -1.8]), createMatteMaterial('shaft', '#a9adb5')],
];

/** Ramps from 0 to 1 in the second after `from`, and back in the second before `to`. */
function createPulse(from: number, to: number): TimeFunction<number> {
  return (t) => ramp(t, from, from + 1, 'smooth') - ramp(t, to - 1, to, 'smooth');
}

/** An opening, and the open fraction of its door if it has one. */
interface Opening extends Portal {
  readonly door?: { readonly name: string; readonly getOpenFraction: TimeFunction<number> };
}

const OPENINGS: readonly Opening[] = [
  {
    from: 'hall',
    to: 'study',
    min: [4, 0, 0],
    max: [5.4, 2.2, 0],
    door: { name: 'door', getOpenFraction: createPulse(2, 12) },
  },
  { from: 'hall', to: 'loft', min: [4, STOREY, 0], max: [6.4, STOREY + 2.3, 0] },
  {
    from: 'study',
    to: 'shaft',
    min: [8, 0, -3.6],
    max: [8, 2.2, -2.4],
    door: { name: 'lower gate', getOpenFraction: createPulse(0, 5) },
  },
  {
    ...{ from: 'loft', to: 'shaft', min: [8, STOREY, -3.6], max: [8, STOREY + 2.2, -2.4] },
    door: { name: 'upper gate', getOpenFraction: createPulse(8, 13) },
  },
  { from: 'study', min: [2.5, 1, -6], max: [6.5, 2.4, -6] },
  { from: 'loft', min: [2.5, STOREY + 1, -6], max: [6.5, STOREY + 2.4, -6] },
];

function getIntervals({ min, max }: Box): [Interval, Interval, Interval] {
  return [
    [min[0], max[0]],
    [min[1], max[1]],
    [min[2], max[2]],
  ];
}

/** A room's floor, its ceiling, and its half of each wall. */
function createRoomShell(cell: Cell, wallMaterial: Material): Mesh {
  const solids = new SolidBuilder();
  const [xs, [bottom, top], zs] = getIntervals(cell);
  const floor = bottom + HALF_WALL;
  solids
    .addBox(OAK, xs, [bottom, cell.name === 'shaft' ? floor - 0.02 : floor], zs)
    .addBox(WHITE, xs, [top - HALF_WALL, top], zs);
  const openings = OPENINGS.filter(({ from, to }) => from === cell.name || to === cell.name);
  for (const across of [0, 2]) {
    const run = getIntervals(cell)[2 - across];
    for (const level of getIntervals(cell)[across]) {
      const inward = level === cell.min[across] ? 1 : -1;
      const holes = openings.filter(({ min }) => min[across] === level).map(getIntervals);
      // A 90° rotation maps a plate's x to z, and its z to -x.
      const depth = (thickness: number): Interval =>
        [level, level + inward * thickness].map((z) => (across ? z : -z)) as [number, number];
      const rings = holes.map((spans) => createRectangleRing(spans[2 - across], [spans[1][0] - 0.01, spans[1][1]]));
      const doors = holes.filter(([, [sill]]) => sill - floor < 0.01).flatMap((spans) => spans[2 - across]);
      const ends = [run[0], ...doors, run[1]];
      solids.withTransform([0, 0, 0], across ? 0 : -90, () => {
        solids.addPlate(wallMaterial, [createRectangleRing(run, [bottom, top]), ...rings], depth(HALF_WALL));
        for (let i = 0; i < ends.length; i += 2)
          solids.addBox(WHITE, [ends[i] + 0.005, ends[i + 1] - 0.005], [floor, floor + 0.14], depth(HALF_WALL + 0.02));
      });
    }
  }
  return solids.toMesh();
}

/** A flight up the hall's west wall, and the balcony that it leads to. */
function createStair(): Mesh {
  const solids = new SolidBuilder();
  const rise = STOREY / STEPS;
  const going = 0.28;
  const edge = 1.8;
  const addRail = (feet: readonly Vec3[]): void =>
    feet.forEach((foot, i) => {
      solids.addBeam(IRON, foot, vec3.add(foot, [0, 1, 0]), 0.025);
      if (i > 0) solids.addBeam(OAK, vec3.add(feet[i - 1], [0, 1, 0]), vec3.add(foot, [0, 1, 0]), 0.06);
    });
  const treads = Array.from({ length: STEPS }, (_, i): Vec3 => [1.45, STOREY - i * rise, edge + (i - 0.5) * going]);
  for (const [, y, z] of treads.slice(1)) {
    solids.addBox(WHITE, [HALF_WALL, 1.5], [0, y - 0.04], createCenteredInterval(z, going));
    solids.addBox(TEAL, [HALF_WALL, 1.52], [y - 0.04, y], createCenteredInterval(z + 0.01, going + 0.02));
  }
  solids.addBox(WHITE, [HALF_WALL, 8 - HALF_WALL], [STOREY - 0.25, STOREY - 0.03], [HALF_WALL, edge]);
  solids.addBox(OAK, [HALF_WALL, 8 - HALF_WALL], [STOREY - 0.03, STOREY], [HALF_WALL, edge]);
  addRail(treads);
  addRail(Array.from({ length: 24 }, (_, i) => [1.45 + going * i, STOREY, treads[0][2]]));
  return solids.toMesh();
}

/** A door leaf that slides into the wall. It is visible from both rooms, so it declares no cell. */
function createSlidingDoor({ min, max, door }: Opening): SceneNode | undefined {
  const [along, width] = min[0] < max[0] ? [0, max[0] - min[0]] : [2, max[2] - min[2]];
  const [xs, ys, zs] = getIntervals({ min: vec3.add(min, [-0.03, 0, -0.03]), max: vec3.add(max, [0.03, 0.03, 0.03]) });
  const position = (t: number): Vec3 => {
    const distance = (width - 0.05) * (door?.getOpenFraction(t) ?? 0);
    return along === 0 ? [distance, 0, 0] : [0, 0, distance];
  };
  return door && shape(new SolidBuilder().addBox(TEAL, xs, ys, zs).toMesh(), { name: door.name, position });
}

function createLift(): SceneNode {
  const car = new SolidBuilder().addBox(IRON, [8.02, 10.28], [-0.08, 0], [-4.08, -1.92]);
  for (const z of [-4.02, -1.98])
    car.addBeam(OAK, [8.2, 1, z], [10.22, 1, z], 0.05).addBeam(IRON, [10.22, 0, z], [10.22, 1, z], 0.05);
  const height = (t: number): number => STOREY * (ramp(t, 5, 8, 'smooth') - ramp(t, 13, 16, 'smooth'));
  return shape(car.toMesh(), { name: 'lift', cell: 'shaft', position: (t) => [0, height(t), 0] });
}

function createSculpture(cell: string, position: Vec3, mesh: Mesh, color: string): SceneNode {
  return group({ name: `${cell} sculpture`, cell, position }, [
    new SolidBuilder().addBox(WHITE, createCenteredInterval(0, 0.6), [0, 0.9], createCenteredInterval(0, 0.6)).toMesh(),
    shape(mesh, { position: [0, 1.45, 0], rotation: (t) => [70, (720 * t) / PERIOD, 0], color, roughness: 0.35 }),
  ]);
}

/** Four rooms with declared cells, a stair, and doors and a lift on a fixed schedule. */
export function createSmallBuilding(): Scene {
  const portals = OPENINGS.map(({ door, ...portal }) => ({
    ...portal,
    open: door && ((t: number) => door.getOpenFraction(t) > 0),
  }));
  const start = { position: [6.4, 0, 8], heading: 26, pitch: 7 } as const;
  return createWorldScene(
    { duration: PERIOD, loops: true, building: { cells: ROOMS.map(([cell]) => cell), portals, start } },
    [
      ROOMS.map(([cell, wallMaterial]) =>
        shape(createRoomShell(cell, wallMaterial), { name: cell.name, cell: cell.name }),
      ),
      shape(createStair(), { name: 'stair', cell: 'hall' }),
      OPENINGS.map(createSlidingDoor),
      createLift(),
      createSculpture('hall', [3, 0, 3.4], torus(0.36, 0.12), '#e2583e'),
      createSculpture('study', [4, 0, -4.2], icosahedron(), '#f2c14e'),
      createSculpture('loft', [2, STOREY, -3], torus(0.4, 0.07), '#6a4cb0'),
    ],
  );
}
