import type { Material } from '../../../geometry/mesh/material.ts';
import type { Mesh } from '../../../geometry/mesh/mesh.ts';
import { generateFaceUvs } from '../../../geometry/mesh/uvs.ts';
import { box, cylinder, sphere, torus } from '../../../geometry/primitives/primitives.ts';
import { createCenteredInterval, SolidBuilder } from '../../../geometry/primitives/solid-builder.ts';
import { hsl } from '../../../math/color.ts';
import { quatFromDirection } from '../../../math/quaternion.ts';
import { getUnitCirclePoint, wrap } from '../../../math/scalar.ts';
import type { Vec3 } from '../../../math/vec3.ts';
import * as vec3 from '../../../math/vec3.ts';
import type { Child, SceneNode } from '../../../scene/graph/node-types.ts';
import { group, shape } from '../../../scene/graph/nodes.ts';
import { privateClock } from '../../../world/interaction/clocks.ts';
import { state } from '../../../world/interaction/state.ts';
import { type ThingProps, thing } from '../../../world/interaction/thing.ts';
import { hoberman } from '../../hoberman/index.ts';
import { BRASS, CHARCOAL, createBlobShadow, RED, STEEL, TEAL, WHITE, YELLOW } from './materials.ts';
import { PATTERNS, rasterizePainting } from './paintings.ts';

const PEDESTAL_HEIGHT = 0.95;
const TOOTH_COUNT = 12;
const SPHERE_OPTIONS = { segments: 20 };

function createPedestal(): Child {
  const builder = new SolidBuilder().addBox(
    CHARCOAL,
    createCenteredInterval(0, 0.54),
    [0, 0.05],
    createCenteredInterval(0, 0.54),
  );
  builder.addBox(WHITE, createCenteredInterval(0, 0.6), [0.05, PEDESTAL_HEIGHT], createCenteredInterval(0, 0.6));
  return [
    builder.addBox(BRASS, [-0.2, 0.06], [PEDESTAL_HEIGHT - 0.2, PEDESTAL_HEIGHT - 0.12], [0.3, 0.305]).toMesh(),
    createBlobShadow([1.25, 1.25], { opacity: 0.6 }),
  ];
}

/**
 * A sculpture with a private clock that a click on it or its base stops and starts. An indicator light shows the state.
 */
function createSwitchableSculpture(
  props: ThingProps,
  sculpture: Child,
  base = createPedestal(),
  indicatorPosition: Vec3 = [0.17, PEDESTAL_HEIGHT - 0.16, 0.3],
): SceneNode {
  const clock = privateClock();
  const facts = { ...props.facts, 'To use': 'Click its pedestal to stop or start it' };
  return thing({ rests: 'floor', ...props, facts, use: clock.toggle }, [
    group({ name: 'pedestal' }, base),
    shape(sphere(0.032, { segments: 12 }), {
      ...{ position: indicatorPosition, color: '#222' },
      emissive: (t) => (clock.isRunning(t) ? '#35d06a' : '#a02018'),
    }),
    group({ name: 'sculpture', time: clock.at }, sculpture),
  ]);
}

function createStem(height: number): SceneNode {
  return shape(cylinder(0.014, height, { segments: 8 }), {
    material: STEEL,
    position: [0, PEDESTAL_HEIGHT + height / 2, 0],
  });
}

/** A bevel gear about +Y, for a corner of a cube. Its teeth lie on cones through the origin. */
function createGear(material: Material, phase: number): Mesh {
  const pitchConeAngle = Math.acos(1 / 3) / 2;
  const createRim = (coneDistance: number): Vec3[] =>
    Array.from({ length: 4 * TOOTH_COUNT }, (_, i) => {
      const [x, z] = getUnitCirclePoint(
        (360 / TOOTH_COUNT) * (Math.floor(i / 4) + phase + [-0.29, -0.13, 0.13, 0.29][i % 4]),
      );
      const coneAngle = pitchConeAngle + (i % 4 === 1 || i % 4 === 2 ? 0.065 : -0.075);
      return [
        coneDistance * Math.sin(coneAngle) * x,
        coneDistance * Math.cos(coneAngle),
        coneDistance * Math.sin(coneAngle) * z,
      ];
    });
  const builder = new SolidBuilder();
  // Each tooth is a separate solid, since the rim is not planar.
  const inner = createRim(0.31);
  const outer = createRim(0.37);
  for (let i = 0; i < 4 * TOOTH_COUNT; i += 4)
    builder.addLoft(material, [inner.slice(i, i + 4), outer.slice(i, i + 4)]);
  const rootSine = Math.sin(pitchConeAngle - 0.07);
  const rootCosine = Math.cos(pitchConeAngle - 0.07);
  builder.addLathe(
    material,
    [0, 0, 0],
    [
      [0.31 * rootSine, 0.31 * rootCosine],
      [0.37 * rootSine, 0.37 * rootCosine],
      [0.14, 0.325],
    ],
    2 * TOOTH_COUNT,
  );
  return builder
    .addLathe(
      STEEL,
      [0, 0, 0],
      [
        [0.012, 0],
        [0.012, 0.32],
        [0.04, 0.32],
        [0.03, 0.35],
      ],
    )
    .toMesh();
}

/** Eight meshing gears at the corners of a cube. Adjacent gears counter-rotate, offset by half a tooth. */
export function createCubogear(props: ThingProps): SceneNode {
  const meshes = [createGear(BRASS, 0.25 * TOOTH_COUNT), createGear(TEAL, 0.25 * TOOTH_COUNT + 0.5)];
  const gears = Array.from({ length: 8 }, (_, i) => {
    const corner = [1, 2, 4].map((bit) => (i & bit ? 1 : -1)) as unknown as Vec3;
    const spinSign = corner[0] * corner[1] * corner[2];
    return group(
      { rotation: quatFromDirection(vec3.normalize(corner), [0, -corner[1], 0]) },
      shape(meshes[spinSign > 0 ? 0 : 1], { rotation: (t) => [90, 40 * spinSign * t, 0] }),
    );
  });
  const facts = {
    Parts: `Eight bevel gears of ${TOOTH_COUNT} teeth`,
    After: 'The cubogear of Berkeley’s Soda Hall model',
  };
  return createSwitchableSculpture(
    { title: 'Cubogear', facts, link: 'https://en.wikipedia.org/wiki/Bevel_gear', ...props },
    [createStem(0.5), group({ position: [0, PEDESTAL_HEIGHT + 0.5, 0], rotation: (t) => [0, 12 * t, 0] }, gears)],
  );
}

/** A beetle of hinged plates that walks with a tripod gait and lifts its wing cases. */
export function createHingebug(props: ThingProps): SceneNode {
  const sampleWave = (t: number, period: number, phase = 0): number => Math.sin(2 * Math.PI * (t / period + phase));
  const leg = new SolidBuilder()
    .addBeam(CHARCOAL, [0, 0, 0], [0.17, 0.09, 0], 0.022)
    .addBeam(BRASS, [0.17, 0.09, 0], [0.27, -0.17, 0], 0.016);
  const feeler = new SolidBuilder()
    .addBeam(BRASS, [0, 0, 0], [0.06, 0.13, 0.05], 0.009)
    .addBeam(BRASS, [0.06, 0.13, 0.05], [0.13, 0.16, 0.15], 0.009);
  const sections = [
    [0.13, 0.1],
    [0.04, 0.15],
    [-0.12, 0.14],
    [-0.27, 0.04],
  ].map(([z, size]) =>
    [0, 30, 60, 90, -1].map((degrees): Vec3 => {
      const [x, y] = degrees < 0 ? [0, 0] : getUnitCirclePoint(degrees);
      return [0.004 + size * x, 0.85 * size * y, z];
    }),
  );
  const [legMesh, feelerMesh, wing] = [leg, feeler, new SolidBuilder().addLoft(RED, sections)].map((builder) =>
    builder.toMesh(),
  );
  const halves = [1, -1].map((side) =>
    group({ scale: [side, 1, 1] }, [
      shape(wing, {
        pivot: [0, 0.08, 0.13],
        rotation: (t) => [14 + 14 * sampleWave(t, 5), -10 - 10 * sampleWave(t, 5), 0],
      }),
      shape(feelerMesh, { position: [0.02, 0.04, 0.22], rotation: (t) => [12 * sampleWave(t, 2, side / 5), 0, 0] }),
      [-1, 0, 1].map((i) => {
        const phase = i / 2 + side / 4;
        return shape(legMesh, {
          position: [0.07, -0.02, 0.09 * i],
          rotation: (t) => [
            0,
            -32 * i + 14 * sampleWave(t, 1.5, phase),
            14 * Math.max(0, -sampleWave(t, 1.5, phase + 0.25)),
          ],
        });
      }),
    ]),
  );
  const facts = { Parts: 'Ten, each on a hinge', After: 'The hingebug of Berkeley’s Soda Hall model' };
  return createSwitchableSculpture({ title: 'Hingebug', facts, ...props }, [
    createStem(0.3),
    group(
      { position: [0, PEDESTAL_HEIGHT + 0.34, 0], scale: 1.35, rotation: (t) => [14, 55 + 25 * sampleWave(t, 15), 0] },
      [
        shape(sphere(0.1, SPHERE_OPTIONS), { material: YELLOW, position: [0, 0, -0.04], scale: [1.05, 0.6, 2] }),
        shape(sphere(0.068, SPHERE_OPTIONS), { material: CHARCOAL, position: [0, 0.015, 0.18] }),
        halves,
      ],
    ),
  ]);
}

export function createGimbals(props: ThingProps): SceneNode {
  const rings = [0.17, 0.24, 0.31, 0.38].reduce<SceneNode>(
    (inner, radius, i) =>
      group({ rotation: (t) => (i % 2 ? [0, (96 - 24 * i) * t, 0] : [(96 - 24 * i) * t, 0, 0]) }, [
        shape(torus(radius, 0.02, { segments: 40 }), { material: BRASS, rotation: [90, 0, 0] }),
        [-1, 1].map((side) =>
          shape(box(i % 2 ? [0.014, 0.05, 0.014] : [0.05, 0.014, 0.014]), {
            material: STEEL,
            position: i % 2 ? [0, side * (radius + 0.035), 0] : [side * (radius + 0.035), 0, 0],
          }),
        ),
        inner,
      ]),
    shape(sphere(0.1, SPHERE_OPTIONS), { material: RED }),
  );
  const link = 'https://en.wikipedia.org/wiki/Gimbal';
  return createSwitchableSculpture({ title: 'Gimbals', facts: { Parts: 'Four rings' }, link, ...props }, [
    createStem(0.12),
    group({ position: [0, PEDESTAL_HEIGHT + 0.5, 0] }, rings),
  ]);
}

/** A Hoberman sphere that hangs from the skylight above a low plinth. */
export async function createHobermanSculpture(props: ThingProps, ceiling: number): Promise<SceneNode> {
  const opening = (t: number): number => 0.62 + 0.38 * Math.cos((2 * Math.PI * t) / 9);
  const hobermanScene = await hoberman({ base: 'icosidodecahedron', units: 2, opening });
  const { maxRadius, links } = hobermanScene.reportAt(0) as Record<string, number>;
  const radius = 1.2;
  const centerHeight = 3.5;
  const plinth = [
    shape(cylinder(0.85, 0.34), { material: WHITE, position: [0, 0.23, 0] }),
    shape(cylinder(0.8, 0.06), { material: CHARCOAL, position: [0, 0.03, 0] }),
    shape(cylinder(0.008, ceiling - centerHeight, { segments: 6 }), {
      material: CHARCOAL,
      position: [0, (ceiling + centerHeight) / 2, 0],
    }),
    shape(sphere(0.07, SPHERE_OPTIONS), { material: BRASS, position: [0, centerHeight, 0] }),
    createBlobShadow([2.5, 2.5]),
  ];
  const link = 'https://en.wikipedia.org/wiki/Hoberman_sphere';
  return createSwitchableSculpture(
    {
      title: 'Hoberman sphere',
      facts: { Links: links, Width: `${2 * radius} m when open` },
      link,
      rests: undefined,
      ...props,
    },
    group(
      { position: [0, centerHeight, 0], scale: radius / maxRadius, rotation: (t) => [0, 12 * t, 0] },
      hobermanScene.children,
    ),
    plinth,
    [0, 0.25, 0.85],
  );
}

/** A cube that changes colour every second, and pattern every third second or on a click. */
export function createColorCube(props: ThingProps): SceneNode {
  const clicks = state(0);
  const textures = PATTERNS.map((pattern) => rasterizePainting(pattern, [1, 1], 96));
  const facts = { Shows: 'Four patterns in turn', 'To use': 'Click it for the next pattern and colour' };
  const getBeat = (t: number): number => Math.floor(t + 1e-6) + 3 * clicks.at(t);
  return thing({ title: 'Colour cube', facts, rests: 'floor', use: clicks.set((count) => count + 1), ...props }, [
    group({ name: 'pedestal' }, createPedestal()),
    group(
      { position: [0, PEDESTAL_HEIGHT + 0.21 * Math.sqrt(3), 0], rotation: (t) => [0, 24 * t, 0] },
      shape(generateFaceUvs(box(0.42)), {
        ...{ name: 'cube', rotation: [-35.264, 0, 45], roughness: 0.35 },
        color: (t) => hsl(30 * getBeat(t), 0.85, 0.6),
        texture: (t) => textures[wrap(Math.floor(getBeat(t) / 3), textures.length)],
      }),
    ),
  ]);
}
