import { createMesh } from '../../../geometry/mesh/create-mesh.ts';
import type { Mesh } from '../../../geometry/mesh/mesh.ts';
import { cylinder } from '../../../geometry/primitives/primitives.ts';
import {
  createCenteredInterval,
  createRectangleRing,
  type Interval,
  SolidBuilder,
} from '../../../geometry/primitives/solid-builder.ts';
import { arrangeFlight } from '../../../geometry/stairs/flight.ts';
import { stairParts } from '../../../geometry/stairs/parts.ts';
import type { Box } from '../../../math/aabb.ts';
import { type Color, mixColors } from '../../../math/color.ts';
import { createRandom } from '../../../math/random.ts';
import type { Vec2 } from '../../../math/vec2.ts';
import type { Vec3 } from '../../../math/vec3.ts';
import * as vec3 from '../../../math/vec3.ts';
import type { SceneNode } from '../../../scene/graph/node-types.ts';
import { group, shape } from '../../../scene/graph/nodes.ts';
import { thing } from '../../../world/interaction/thing.ts';
import { bakeLightMap, getUvAxes, PANE_SIZE, type RoomSurface } from './light-map.ts';
import { CHARCOAL, LAMPLIGHT, OAK, WHITE } from './materials.ts';
import {
  BALCONY,
  BALCONY_DEPTH,
  getInteriorBounds,
  getOpeningBounds,
  OPENINGS,
  type Room,
  SLAB_THICKNESS,
  STOREY_HEIGHT,
} from './plan.ts';

/** Maps the diffuse or emissive colour of a room's surface to its colour at time `t`. */
export type SurfaceTint = (t: number, room: string, color: Color, isEmissive: boolean) => Color;

const BOARD_WIDTH = 0.16;
const BOARD_SEGMENT_LENGTH = 0.8;
const FLOOR_COLOR = '#e8c496';
const CEILING_COLOR = '#f4f1ea';

function subdivideInterval([from, to]: Interval, step: number): number[] {
  const count = Math.round((to - from) / step);
  return Array.from({ length: count + 1 }, (_, i) => from + ((to - from) * i) / count);
}

/**
 * Creates a surface as a grid of quads without those inside `holes`. Floor quads form boards with random vertex
 * colours.
 */
function createSurfaceMesh(surface: RoomSurface, holes: readonly Box[]): Mesh {
  const axes = getUvAxes(surface);
  const { min, max, axis, facing } = surface;
  const isFloor = axis === 1 && facing > 0;
  const [us, vs] = axes.map((k, i) =>
    isFloor
      ? subdivideInterval([min[k], max[k]], i ? BOARD_SEGMENT_LENGTH : BOARD_WIDTH)
      : [...new Set([surface, ...holes].flatMap((box) => [box.min[k], box.max[k]]))].sort((a, b) => a - b),
  );
  const points = [] as Vec3[];
  const uvs = [] as Vec2[];
  const colors = [] as Vec3[];
  const faces = [] as number[][];
  const random = createRandom('boards');
  for (let i = 1; i < us.length; i++) {
    let darkening = 0;
    for (let j = 1; j < vs.length; j++) {
      if (j === 1 || (j + 2 * i) % 3 === 0) darkening = 0.14 * random();
      const center = [(us[i - 1] + us[i]) / 2, (vs[j - 1] + vs[j]) / 2];
      if (holes.some((hole) => axes.every((k, n) => center[n] > hole.min[k] && center[n] < hole.max[k]))) continue;
      const vertexIndices = createRectangleRing([us[i - 1], us[i]], [vs[j - 1], vs[j]]).map(([u, v]) => {
        uvs.push([(u - us[0]) / (max[axes[0]] - us[0]), (v - vs[0]) / (max[axes[1]] - vs[0])]);
        colors.push([1 - darkening, 1 - 1.2 * darkening, 1 - 1.4 * darkening]);
        return points.push(min.with(axes[0], u).with(axes[1], v) as unknown as Vec3) - 1;
      });
      faces.push((axis === 2) === facing > 0 ? vertexIndices : vertexIndices.reverse());
    }
  }
  return createMesh({ points, faces, uvs, colors: isFloor ? colors : undefined });
}

function createSurface({ min, max }: Box, axis: number, facing: 1 | -1, level: number): RoomSurface {
  const project = (corner: Vec3): Vec3 => corner.with(axis, level) as unknown as Vec3;
  return { min: project(min), max: project(max), axis, facing };
}

function getRoomSurfaces(room: Room): RoomSurface[] {
  const interior = getInteriorBounds(room);
  // Surfaces overlap slightly, which avoids cracks at the corners.
  const padded = {
    min: vec3.add(interior.min, [-0.01, -0.01, -0.01]),
    max: vec3.add(interior.max, [0.01, 0.01, 0.01]),
  };
  const walls = [0, 2].flatMap((k) => [
    createSurface(padded, k, 1, interior.min[k]),
    createSurface(padded, k, -1, interior.max[k]),
  ]);
  // Floors meet under the doors. The shaft's floor is below the lift car's.
  const floor = createSurface(room, 1, 1, interior.min[1] - (room.name === 'shaft' ? 0.05 : 0));
  const balcony =
    room.name === 'hall'
      ? [createSurface(BALCONY, 1, 1, STOREY_HEIGHT), createSurface(BALCONY, 1, -1, STOREY_HEIGHT - SLAB_THICKNESS)]
      : [];
  return [...walls, floor, createSurface(padded, 1, -1, interior.max[1]), ...balcony];
}

function findOpenings(room: Room, { axis, min }: RoomSurface): Box[] {
  return OPENINGS.filter(({ from, to }) => from === room.name || to === room.name)
    .map(getOpeningBounds)
    .filter((hole) => hole.min[axis] === hole.max[axis] && Math.abs(hole.min[axis] - min[axis]) < 0.2);
}

/** Creates the skirting boards and the skylight's bars. */
function createTrimMesh(room: Room): Mesh {
  const builder = new SolidBuilder();
  const interior = getInteriorBounds(room);
  const floor = interior.min[1];
  const ceiling = interior.max[1];
  for (const surface of room.name === 'shaft' ? [] : getRoomSurfaces(room).slice(0, 4)) {
    const [k] = getUvAxes(surface);
    const doors = findOpenings(room, surface).filter(({ min }) => Math.abs(min[1] - floor) < 0.01);
    const ends = [surface, ...doors].flatMap(({ min, max }) => [min[k], max[k]]).sort((a, b) => a - b);
    const depth: Interval = [surface.min[surface.axis], surface.min[surface.axis] + 0.02 * surface.facing];
    for (let i = 0; i < ends.length; i += 2) {
      const span: Interval = [ends[i], ends[i + 1]];
      builder.addBox(WHITE, k === 0 ? span : depth, [floor, floor + 0.14], k === 0 ? depth : span);
    }
  }
  if (room.skylight) {
    const [xs, zs] = room.skylight;
    for (const x of subdivideInterval(xs, PANE_SIZE[0]))
      builder.addBox(WHITE, createCenteredInterval(x, 0.07), [ceiling - 0.1, ceiling], zs);
    for (const z of subdivideInterval(zs, PANE_SIZE[1]))
      builder.addBox(WHITE, xs, [ceiling - 0.16, ceiling], createCenteredInterval(z, 0.07));
  }
  return builder.toMesh();
}

function createLightFixtures(room: Room, tint: SurfaceTint): SceneNode[] {
  const housing = cylinder(0.055, 0.16, { segments: 12 });
  const lens = cylinder(0.045, 0.17, { segments: 12 });
  const spotlights = room.spotlights.map(({ from, to }) =>
    group({ position: vec3.add(from, [0, 0.02, 0]), target: to }, [
      shape(housing, { material: CHARCOAL, rotation: [90, 0, 0] }),
      shape(lens, { material: LAMPLIGHT, rotation: [90, 0, 0], position: [0, 0, 0.008] }),
    ]),
  );
  if (!room.skylight) return spotlights;
  const [[x0, x1], [z0, z1]] = room.skylight;
  const glass = createSurface({ min: [x0, 0, z0], max: [x1, 0, z1] }, 1, -1, getInteriorBounds(room).max[1] - 0.02);
  const emissive = (t: number): Color => tint(t, room.name, '#d6ebff', true);
  return [...spotlights, shape(createSurfaceMesh(glass, []), { color: '#333', emissive, doubleSided: false })];
}

/** A room's surfaces are single-sided and face inward, so back-face culling gives a cutaway view from outside. */
export function createRoomNode(room: Room, tint: SurfaceTint): SceneNode {
  const { name, title, wallColor } = room;
  const surfaces = getRoomSurfaces(room).map((surface) => {
    const texture = bakeLightMap(room, surface);
    const isFloor = surface.axis === 1 && surface.facing > 0;
    const baseColor = isFloor ? FLOOR_COLOR : surface.axis === 1 ? CEILING_COLOR : wallColor;
    const [diffuse, emission] = (isFloor ? [1, 0.66] : [0.8, 1]).map((fraction) =>
      mixColors('black', baseColor, fraction),
    );
    return shape(createSurfaceMesh(surface, findOpenings(room, surface)), {
      ...{ texture, emissiveTexture: texture, doubleSided: false, roughness: isFloor ? 0.5 : 1 },
      color: (t) => tint(t, name, diffuse, false),
      emissive: (t) => tint(t, name, emission, true),
    });
  });
  return thing({ name, cell: name, title }, [
    surfaces,
    name !== 'shaft' && createTrimMesh(room),
    createLightFixtures(room, tint),
  ]);
}

/** Creates the stair along the hall's west wall, and the balustrade of the balcony. */
export function createStairAndBalustrade(): SceneNode {
  const stepCount = 20;
  const going = 0.27;
  const left = -5.82;
  const right = -4.5;
  const plan = Array.from({ length: stepCount }, (_, i) => ({
    name: `s${i}`,
    ring: createRectangleRing(
      [left, right],
      [-BALCONY_DEPTH - going * (stepCount - i), -BALCONY_DEPTH - going * (stepCount - i - 1)],
    ),
  }));
  const parts = stairParts(arrangeFlight(plan, { inOrder: true }), {
    ...{ rise: STOREY_HEIGHT / stepCount, style: 'open', stepThickness: 0.045, risers: true, wallHeight: 0 },
    ...{ runners: true, runnerHeight: 0.38, runnerWidth: 0.06 },
    ...{ railings: true, railingHeight: 1, railingThickness: 0.055, balusterSpacing: 0.135 },
    materials: { tread: OAK, rail: OAK, frame: WHITE, baluster: CHARCOAL, wall: WHITE },
  });
  const balustrade = new SolidBuilder();
  const z = BALCONY_DEPTH - 0.04;
  balustrade.addBox(
    WHITE,
    [-5.9, 5.9],
    [STOREY_HEIGHT - SLAB_THICKNESS - 0.06, STOREY_HEIGHT - 0.002],
    [BALCONY_DEPTH - 0.1, BALCONY_DEPTH + 0.02],
  );
  balustrade.addBox(
    OAK,
    [right, 5.9],
    createCenteredInterval(STOREY_HEIGHT + 1, 0.055),
    createCenteredInterval(z, 0.055),
  );
  for (const x of subdivideInterval([right + 0.02, 5.86], 0.135))
    balustrade.addBox(
      CHARCOAL,
      createCenteredInterval(x, 0.018),
      [STOREY_HEIGHT, STOREY_HEIGHT + 1],
      createCenteredInterval(z, 0.018),
    );
  return group({ name: 'stair', cell: 'hall' }, [
    parts.map(({ name, mesh }) => shape(mesh, { name })),
    balustrade.toMesh(),
  ]);
}
