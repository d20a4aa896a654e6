import type { Material } from '../../../geometry/mesh/material.ts';
import { surface } from '../../../geometry/primitives/parametric-surface.ts';
import { box, cylinder } from '../../../geometry/primitives/primitives.ts';
import { createCenteredInterval, SolidBuilder } from '../../../geometry/primitives/solid-builder.ts';
import { createRandom } from '../../../math/random.ts';
import { getUnitCirclePoint } from '../../../math/scalar.ts';
import type { Vec2 } from '../../../math/vec2.ts';
import type { SceneNode } from '../../../scene/graph/node-types.ts';
import { copies, shape } from '../../../scene/graph/nodes.ts';
import { hinge } from '../../../world/interaction/hinge.ts';
import { state } from '../../../world/interaction/state.ts';
import { type ThingProps, thing } from '../../../world/interaction/thing.ts';
import {
  BRASS,
  CHARCOAL,
  createBlobShadow,
  createMaterial,
  LEAF,
  OAK,
  RED,
  STEEL,
  TEAL,
  WALNUT,
  WHITE,
  YELLOW,
} from './materials.ts';

// Each piece has its base at the origin and faces +Z.

export const DESK_HEIGHT = 0.75;
const CLAY = createMaterial('clay', '#c56b45', 0.8);
const LEATHER = createMaterial('leather', '#d9772f', 0.55);
const BOOK_MATERIALS = [RED, TEAL, YELLOW, WHITE, CHARCOAL, CLAY, LEAF];

function addLegs(builder: SolidBuilder, material: Material, [x, z]: Vec2, height: number): SolidBuilder {
  for (const cornerIndex of [0, 1, 2, 3])
    builder.addBox(
      material,
      createCenteredInterval(cornerIndex % 2 ? x : -x, 0.045),
      [0, height],
      createCenteredInterval(cornerIndex < 2 ? z : -z, 0.045),
    );
  return builder;
}

export function createDesk(props: ThingProps, [width, depth]: Vec2 = [1.8, 0.9]): SceneNode {
  const builder = addLegs(new SolidBuilder(), CHARCOAL, [width / 2 - 0.08, depth / 2 - 0.08], DESK_HEIGHT - 0.04);
  builder.addBox(
    WALNUT,
    createCenteredInterval(0, width),
    [DESK_HEIGHT - 0.04, DESK_HEIGHT],
    createCenteredInterval(0, depth),
  );
  builder.addBox(
    OAK,
    createCenteredInterval(0, width - 0.18),
    [DESK_HEIGHT - 0.15, DESK_HEIGHT - 0.04],
    createCenteredInterval(0, depth - 0.18),
  );
  for (const x of [-width / 4, width / 4])
    builder.addBox(
      BRASS,
      createCenteredInterval(x, 0.14),
      createCenteredInterval(DESK_HEIGHT - 0.095, 0.016),
      createCenteredInterval(0, depth - 0.14),
    );
  const facts = { Top: `Walnut, ${width} × ${depth} m`, 'To move': 'Drag it, and what lies on it goes along' };
  return thing({ title: 'Desk', facts, rests: 'floor', ...props }, [
    builder.toMesh(),
    createBlobShadow([width + 0.5, depth + 0.5], { opacity: 0.35 }),
  ]);
}

export function createBench(props: ThingProps): SceneNode {
  return thing({ title: 'Bench', facts: { Seats: 3 }, rests: 'floor', ...props }, [
    addLegs(new SolidBuilder(), CHARCOAL, [0.8, 0.18], 0.33)
      .addBox(WALNUT, [-0.9, 0.9], [0.31, 0.35], [-0.25, 0.25])
      .toMesh(),
    [-0.59, 0, 0.59].map((x) =>
      shape(box([0.585, 0.1, 0.48], { radius: 0.035 }), { material: TEAL, position: [x, 0.4, 0] }),
    ),
    createBlobShadow([2.3, 0.95], { opacity: 0.42 }),
  ]);
}

/** Creates a chair with a movable base, a swivelling seat and a tilting back. */
export function createOfficeChair(props: ThingProps): SceneNode {
  const base = new SolidBuilder().addLathe(
    STEEL,
    [0, 0, 0],
    [
      [0.035, 0.08],
      [0.035, 0.25],
      [0.022, 0.25],
      [0.022, 0.43],
    ],
  );
  for (let spoke = 0; spoke < 5; spoke++)
    base.withTransform([0, 0, 0], 72 * spoke, () =>
      base
        .addBeam(STEEL, [0, 0.12, 0], [0, 0.075, 0.3], 0.034)
        .addBox(CHARCOAL, [-0.02, 0.02], [0, 0.06], [0.27, 0.33]),
    );
  const arms = new SolidBuilder();
  for (const x of [-0.27, 0.27])
    arms
      .addBeam(STEEL, [0.8 * x, 0.44, 0], [x, 0.66, -0.03], 0.022)
      .addBox(CHARCOAL, createCenteredInterval(x, 0.05), [0.66, 0.685], [-0.15, 0.14]);
  const back = thing({ name: 'back', hinge: hinge({ axis: [-1, 0, 0], pivot: [0, 0.44, -0.22], min: 0, max: 28 }) }, [
    new SolidBuilder().addBeam(STEEL, [0, 0.43, -0.23], [0, 0.8, -0.3], 0.035).toMesh(),
    shape(box([0.45, 0.46, 0.07], { radius: 0.03 }), {
      material: LEATHER,
      position: [0, 0.82, -0.255],
      rotation: [-8, 0, 0],
    }),
  ]);
  const swivel = hinge();
  const facts = { 'To use': 'Drag the seat round, or the back to tilt it', 'To move': 'Drag it over the floor' };
  return thing({ title: 'Office chair', facts, rests: 'floor', ...props }, [
    base.toMesh(),
    thing({ name: 'seat', hinge: swivel, use: swivel.toggle }, [
      shape(box([0.48, 0.08, 0.47], { radius: 0.035 }), { material: LEATHER, position: [0, 0.47, 0] }),
      arms.toMesh(),
      back,
    ]),
    createBlobShadow([0.9, 0.9], { opacity: 0.35 }),
  ]);
}

export const BOOK_THICKNESS = 0.05;

export function createBook(props: ThingProps, coverMaterial: Material): SceneNode {
  const builder = new SolidBuilder().addBox(WHITE, [-0.1, 0.1], [0.006, BOOK_THICKNESS - 0.006], [-0.142, 0.142]);
  for (const y of [0, BOOK_THICKNESS - 0.006])
    builder.addBox(coverMaterial, [-0.105, 0.108], [y, y + 0.006], [-0.15, 0.15]);
  builder.addBox(coverMaterial, [-0.112, -0.105], [0, BOOK_THICKNESS], [-0.15, 0.15]);
  builder.addBox(WHITE, [-0.06, 0.06], [BOOK_THICKNESS - 0.001, BOOK_THICKNESS + 0.0005], [-0.09, -0.03]);
  return thing({ rests: 'surface', ...props }, builder.toMesh());
}

/** The shelves are partly empty, which leaves space for the movable books. */
export function createBookcase(props: ThingProps): SceneNode {
  const builder = new SolidBuilder();
  const random = createRandom(props.name ?? '');
  for (const x of [-0.9, 0.9]) builder.addBox(OAK, createCenteredInterval(x, 0.04), [0, 2.16], [-0.18, 0.18]);
  builder.addBox(WALNUT, [-0.88, 0.88], [0, 2.16], [-0.18, -0.16]);
  for (let shelf = 0; shelf < 6; shelf++) {
    const y = 0.08 + 0.416 * shelf;
    const side = shelf % 2 ? 1 : -1;
    builder.addBox(OAK, [-0.88, 0.88], [y - 0.035, y], [-0.16, 0.18]);
    for (let x = -0.87, end = 0.1 + 0.6 * random(); shelf < 5 && x < end;) {
      const coverMaterial = BOOK_MATERIALS[Math.floor(BOOK_MATERIALS.length * random())];
      const thickness = 0.035 + 0.04 * random();
      builder.addBox(
        coverMaterial,
        [side * x, side * (x + thickness)],
        [y, y + 0.22 + 0.1 * random()],
        [-0.12, 0.1 + 0.03 * random()],
      );
      x += thickness + 0.004;
    }
  }
  return thing({ title: 'Bookcase', facts: { Shelves: 5 }, rests: 'floor', ...props }, [
    builder.toMesh(),
    createBlobShadow([2.3, 0.7]),
  ]);
}

export function createDeskLamp(props: ThingProps): SceneNode {
  const isOn = state(true);
  const stand = new SolidBuilder().addLathe(
    BRASS,
    [0, 0, 0],
    [
      [0.08, 0],
      [0.08, 0.015],
      [0.012, 0.03],
      [0.012, 0.32],
    ],
    16,
  );
  const facts = { 'To use': 'Click it to switch it off or on' };
  return thing({ title: 'Lamp', facts, rests: 'surface', use: isOn.set((wasOn) => !wasOn), ...props }, [
    stand.toMesh(),
    shape(cylinder(0.15, 0.18, { topRadius: 0.09, segments: 24 }), {
      ...{ position: [0, 0.39, 0], color: '#d8cdb4' },
      emissive: (t) => (isOn.at(t) ? '#ffcf80' : 'black'),
    }),
  ]);
}

export function createPottedPlant(props: ThingProps): SceneNode {
  const leaf = surface(
    (u, v) => {
      const halfWidth = 0.006 + 0.13 * Math.sin(Math.PI * Math.max(0, (v - 0.35) / 0.65)) ** 0.8;
      return [(2 * u - 1) * halfWidth, Math.sin(1.75 * v), 0.5 * v ** 2.5 - 0.4 * halfWidth * Math.abs(2 * u - 1)];
    },
    { columns: 2, rows: 10 },
  );
  return thing({ title: 'Plant', facts: { Water: 'Never' }, rests: 'floor', ...props }, [
    new SolidBuilder()
      .addLathe(
        CLAY,
        [0, 0, 0],
        [
          [0.17, 0],
          [0.24, 0.46],
          [0.21, 0.46],
          [0.21, 0.42],
        ],
        20,
      )
      .toMesh(),
    copies(leaf, { count: 17, material: LEAF }, (pose, i) => {
      const [x, z] = getUnitCirclePoint(137.5 * i);
      pose
        .position(0.05 * x, 0.4, 0.05 * z)
        .face([x, -0.012 * (17 - i), z])
        .scale(0.8, 0.5 + 0.055 * i, 0.85 - 0.02 * i);
    }),
    createBlobShadow([0.75, 0.75], { opacity: 0.45 }),
  ]);
}
