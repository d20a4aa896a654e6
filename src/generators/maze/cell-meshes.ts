import { mergeMeshes } from '../../geometry/mesh/merge.ts';
import type { Mesh } from '../../geometry/mesh/mesh.ts';
import { generateTiledUvs } from '../../geometry/mesh/uvs.ts';
import { circle, type Ring } from '../../geometry/polygon/outline.ts';
import {
  createCenteredInterval,
  createRectangleRing,
  type Interval,
  SolidBuilder,
} from '../../geometry/primitives/solid-builder.ts';
import { arrangeFlight } from '../../geometry/stairs/flight.ts';
import { createSpiralPlan } from '../../geometry/stairs/forms.ts';
import { stairParts } from '../../geometry/stairs/parts.ts';
import type { Vec2 } from '../../math/vec2.ts';
import * as vec3 from '../../math/vec3.ts';
import { CELL, getPolarPoint, HALF_WALL_THICKNESS, SLAB_THICKNESS, STAIR, STOREY } from './layout.ts';
import { getStoneMaterial, LAMP_HEIGHT, type LightColor, MATERIALS } from './materials.ts';

// The meshes of a cell, relative to the centre of its floor. The meshes of a side are modelled on the north side.

export const FULL_HEIGHT = STOREY - SLAB_THICKNESS;
/** The z coordinate of the north wall's inner face. */
export const WALL_FACE_Z = HALF_WALL_THICKNESS - CELL / 2;
const CELL_INTERVAL = createCenteredInterval(0, CELL);
const PIER_WIDTH = HALF_WALL_THICKNESS + 0.13;
const { trim, iron, oak } = MATERIALS;

/** The floor opening of a stair: three quarters of a disc. */
const STAIRWELL_RING: Ring = [
  [0, 0],
  ...Array.from({ length: STAIR.steps + 1 }, (_, i): Vec2 => {
    const [x, , z] = getPolarPoint(STAIR.radius + 0.04, i * STAIR.degrees);
    return [x, z];
  }),
];

function createPointedArch(halfWidth: number, bottom: number, springHeight: number, top: number): Ring {
  const right = [0, 0.35, 0.7].map(
    (fraction): Vec2 => [halfWidth * (1 - fraction ** 2), springHeight + (top - springHeight) * fraction],
  );
  const rightHalf: Ring = [[halfWidth, bottom], ...right];
  return [...rightHalf, [0, top], ...rightHalf.map(([x, y]): Vec2 => [-x, y]).reverse()];
}

export function createFloorMesh(glow: LightColor, hasStairwell: boolean): Mesh {
  const rings = [createRectangleRing(CELL_INTERVAL, CELL_INTERVAL), ...(hasStairwell ? [STAIRWELL_RING] : [])];
  return generateTiledUvs(
    new SolidBuilder().addSlab(getStoneMaterial('floor', glow, 'underLamp'), rings, [-SLAB_THICKNESS, 0]).toMesh(),
    [CELL, CELL],
    [-CELL / 2, -CELL / 2],
  );
}

export function createCeilingMesh(hasStairwell: boolean): Mesh {
  const builder = new SolidBuilder();
  const underside = FULL_HEIGHT - SLAB_THICKNESS;
  builder.addSlab(
    MATERIALS.ceiling,
    [createRectangleRing(CELL_INTERVAL, CELL_INTERVAL), ...(hasStairwell ? [STAIRWELL_RING] : [])],
    [underside, FULL_HEIGHT],
  );
  for (const z of hasStairwell ? [-1.5, 1.5] : [-1.5, -0.5, 0.5, 1.5])
    builder.addBox(oak, [WALL_FACE_Z, -WALL_FACE_Z], [underside - 0.14, underside], createCenteredInterval(z, 0.16));
  return builder.toMesh();
}

export function createWallMesh(height: number, glow: LightColor, hasLamp: boolean): Mesh {
  const builder: SolidBuilder = new SolidBuilder();
  const backZ: number = -CELL / 2;
  const xInterval: Interval = createCenteredInterval(0, CELL - 0.01);
  builder.addBox(
    getStoneMaterial('wall', glow, hasLamp ? 'behindLamp' : 'nearLamp'),
    xInterval,
    [0, height - 0.1],
    [backZ, WALL_FACE_Z],
  );
  builder.addBox(MATERIALS.coping, xInterval, [height - 0.1, height], [backZ, WALL_FACE_Z + 0.04]);
  return generateTiledUvs(builder.toMesh(), [CELL, STOREY], [-CELL / 2, 0]);
}

/** The unlit exterior of an outer wall. */
export function createFacadeMesh(height: number): Mesh {
  const builder = new SolidBuilder().addBox(
    getStoneMaterial('wall', 'none', 'wall'),
    CELL_INTERVAL,
    [-SLAB_THICKNESS, height],
    [-CELL / 2 - 0.012, -CELL / 2],
  );
  return generateTiledUvs(builder.toMesh(), [CELL, STOREY], [-CELL / 2, 0]);
}

export function createRoofMesh(): Mesh {
  const builder = new SolidBuilder().addBox(
    getStoneMaterial('floor', 'none', 'floor'),
    CELL_INTERVAL,
    [FULL_HEIGHT, STOREY],
    CELL_INTERVAL,
  );
  return generateTiledUvs(builder.toMesh(), [CELL, CELL], [-CELL / 2, -CELL / 2]);
}

/** A dark shaft below a stairwell of the exploded form, with the top steps of its stair. */
export function createShaftMesh(isSolved: boolean): Mesh {
  const builder = new SolidBuilder().addLathe(
    MATERIALS.ceiling,
    [0, -1.3, 0],
    [
      [STAIR.radius + 0.5, 0],
      [STAIR.radius + 0.5, 0.05],
    ],
    16,
  );
  const createRim = (radius: number): Ring => circle(radius, { segments: 16 });
  builder.addSlab(
    MATERIALS.ceiling,
    [createRim(STAIR.radius + 0.5), createRim(STAIR.radius + 0.1)],
    [-1.25, -SLAB_THICKNESS],
  );
  for (const [i, { ring }] of createSpiralPlan(STAIR.steps, STAIR.radius, STAIR.degrees)
    .slice(0, STAIR.steps)
    .entries()) {
    const top = ((i + 1) / STAIR.steps - 1) * STOREY;
    if (top > -1.2)
      builder.addSlab(
        isSolved ? MATERIALS.solved : MATERIALS.tread,
        [ring.map(([x, y]) => [x, -y])],
        [top - 0.06, top],
      );
  }
  return builder.toMesh();
}

/** A quarter of a pier in each corner. */
export function createPiersMesh(height: number): Mesh {
  const builder = new SolidBuilder();
  const cornerInterval: Interval = [-CELL / 2 + 0.002, PIER_WIDTH - CELL / 2];
  for (const degrees of [0, 90, 180, 270])
    builder.withTransform([0, 0, 0], degrees, () => builder.addBox(trim, cornerInterval, [0, height], cornerInterval));
  return builder.toMesh();
}

/** One cell's half of the arch over a passage, with headroom at both ends. */
export function createArchMesh(): Mesh {
  const halfWidth = CELL / 2 - PIER_WIDTH;
  const curve = Array.from({ length: 11 }, (_, i): Vec2 => {
    const [x, , z] = getPolarPoint(1, 18 * i);
    return [halfWidth * x, 1.95 - 0.65 * z];
  });
  const ring: Ring = [...curve, [-halfWidth, FULL_HEIGHT - SLAB_THICKNESS], [halfWidth, FULL_HEIGHT - SLAB_THICKNESS]];
  return generateTiledUvs(
    new SolidBuilder().addPlate(getStoneMaterial('wall', 'none', 'wall'), [ring], [-CELL / 2, WALL_FACE_Z]).toMesh(),
    [CELL, STOREY],
    [-CELL / 2, 0],
  );
}

export function createLampMesh(glow: Exclude<LightColor, 'none'>): Mesh {
  const z = WALL_FACE_Z + 0.2;
  return new SolidBuilder()
    .addBeam(iron, [0, LAMP_HEIGHT - 0.16, WALL_FACE_Z], [0, LAMP_HEIGHT - 0.1, z], 0.05)
    .addLathe(
      iron,
      [0, LAMP_HEIGHT - 0.12, z],
      [
        [0.04, 0],
        [0.13, 0.08],
      ],
      6,
    )
    .addLathe(
      MATERIALS[glow],
      [0, LAMP_HEIGHT - 0.04, z],
      [
        [0.09, 0],
        [0.14, 0.12],
        [0.01, 0.42],
      ],
      6,
    )
    .toMesh();
}

/** Two lancet windows that are visible on both faces of an outer wall. */
export function createWindowMesh(): Mesh {
  const builder = new SolidBuilder();
  for (const x of [-0.55, 0.55]) {
    builder.withTransform([x, 0, 0], 0, () => {
      const getDepthInterval = (protrusion: number): Interval => [-CELL / 2 - protrusion, WALL_FACE_Z + protrusion];
      builder.addPlate(MATERIALS.moonlight, [createPointedArch(0.34, 1, 2, 2.55)], getDepthInterval(0.025));
      builder.addPlate(
        trim,
        [createPointedArch(0.43, 0.9, 2, 2.68), createPointedArch(0.33, 1.01, 2, 2.54)],
        getDepthInterval(0.06),
      );
      builder.addBox(iron, createCenteredInterval(0, 0.04), [1, 2.52], getDepthInterval(0.045));
      for (const y of [1.5, 2])
        builder.addBox(iron, createCenteredInterval(0, 0.67), createCenteredInterval(y, 0.04), getDepthInterval(0.04));
    });
  }
  return builder.toMesh();
}

/** The closed start door, or the emissive finish door. */
export function createDoorMesh(isFinish: boolean): Mesh {
  const getDepthInterval = (protrusion: number): Interval => [-CELL / 2 - protrusion, WALL_FACE_Z + protrusion];
  const builder = new SolidBuilder()
    .addPlate(
      isFinish ? MATERIALS.green : MATERIALS.velvet,
      [createPointedArch(0.7, 0, 1.7, 2.5)],
      getDepthInterval(0.02),
    )
    .addPlate(
      trim,
      [[...createPointedArch(0.92, 0, 1.7, 2.78), ...createPointedArch(0.69, 0, 1.7, 2.49).toReversed()]],
      getDepthInterval(0.07),
    )
    .addBox(iron, createCenteredInterval(0, 0.04), [0, 2.48], getDepthInterval(0.035));
  for (const y of [0.5, 1.6])
    builder.addBox(iron, createCenteredInterval(0, 1.38), createCenteredInterval(y, 0.07), getDepthInterval(0.03));
  return builder.toMesh();
}

export function createStairMesh(isSolved: boolean): Mesh {
  const flight = arrangeFlight(createSpiralPlan(STAIR.steps, STAIR.radius, STAIR.degrees));
  const tread = isSolved ? MATERIALS.solved : MATERIALS.tread;
  const parts = stairParts(flight, {
    ...{ rise: STOREY / STAIR.steps, style: 'open', stepThickness: 0.06, risers: false, wallHeight: STOREY },
    ...{ runners: true, runnerHeight: 0.34, runnerWidth: 0.04 },
    ...{ railings: true, railingHeight: 0.95, railingThickness: 0.05, balusterSpacing: 0.2 },
    materials: { tread, frame: iron, rail: MATERIALS.brass, baluster: iron, wall: iron },
  });
  return mergeMeshes(parts.map(({ mesh }) => mesh));
}

/** A railing around the stairwell. With `isTop`, it also closes the opening beside the landing. */
export function createGuardRailMesh(isTop: boolean): Mesh {
  const builder = new SolidBuilder();
  const arcPoints = Array.from({ length: STAIR.steps + 1 }, (_, i) =>
    getPolarPoint(STAIR.radius + 0.08, i * STAIR.degrees),
  );
  const postPositions = [...(isTop ? [0.02, 0.44, 0.86].map((x) => [x, 0, 0.03] as const) : []), ...arcPoints];
  postPositions.forEach((postPosition, i) => {
    builder.addBeam(iron, postPosition, vec3.add(postPosition, [0, 0.95, 0]), 0.03);
    if (i > 0)
      builder.addBeam(
        MATERIALS.brass,
        vec3.add(postPositions[i - 1], [0, 0.95, 0]),
        vec3.add(postPosition, [0, 0.95, 0]),
        0.05,
      );
  });
  return builder.toMesh();
}

export function createBattlementMesh(): Mesh {
  const builder = new SolidBuilder();
  for (const x of [-1.65, -0.55, 0.55, 1.65])
    builder.addBox(
      trim,
      createCenteredInterval(x, 0.6),
      [FULL_HEIGHT, FULL_HEIGHT + 0.55],
      [-CELL / 2, WALL_FACE_Z + 0.04],
    );
  return builder.toMesh();
}

/** Emissive floor markers from the centre of the cell, or from its stair, to its north side. */
export function createTrailMesh(hasStairs: boolean): Mesh {
  const builder = new SolidBuilder();
  for (const fraction of hasStairs ? [0.7, 0.9] : [0.1, 0.3, 0.5, 0.7, 0.9])
    builder.addLathe(
      MATERIALS.green,
      [0, 0, (-fraction * CELL) / 2],
      [
        [0.16, 0],
        [0.13, 0.02],
      ],
      8,
    );
  return builder.toMesh();
}
