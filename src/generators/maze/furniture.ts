import type { Mesh } from '../../geometry/mesh/mesh.ts';
import type { Ring } from '../../geometry/polygon/outline.ts';
import { sphere, torus } from '../../geometry/primitives/primitives.ts';
import { createCenteredInterval, SolidBuilder } from '../../geometry/primitives/solid-builder.ts';
import { randomAt } from '../../math/random.ts';
import type { Vec3 } from '../../math/vec3.ts';
import type { GroupNode } from '../../scene/graph/node-types.ts';
import { group, shape } from '../../scene/graph/nodes.ts';
import { WALL_FACE_Z } from './cell-meshes.ts';
import { MATERIALS } from './materials.ts';

const { oak, iron, velvet, bone, brass, amber, trim, moonlight, violet } = MATERIALS;

function addCandle(builder: SolidBuilder, base: Vec3, height: number): void {
  builder.addLathe(
    bone,
    base,
    [
      [0.035, 0],
      [0.035, height],
    ],
    5,
  );
  builder.addLathe(
    amber,
    base,
    [
      [0.02, height],
      [0.05, height + 0.05],
      [0.005, height + 0.17],
    ],
    5,
  );
}

/** Each piece is modelled against a wall at z = 0, and is less than 0.9 m deep. */
const FURNITURE_BUILDERS: Readonly<Record<string, (builder: SolidBuilder) => void>> = {
  table(builder: SolidBuilder): void {
    builder.addBox(oak, [-0.9, 0.9], [0.72, 0.79], [0.05, 0.8]).addBox(velvet, [-0.92, 0.92], [0.7, 0.8], [0.25, 0.6]);
    for (const x of [-0.8, 0.8]) for (const z of [0.14, 0.7]) builder.addBeam(oak, [x, 0, z], [x, 0.72, z], 0.08);
    for (const [x, height] of [
      [-0.5, 0.2],
      [-0.3, 0.32],
      [0.55, 0.25],
    ])
      addCandle(builder, [x, 0.8, 0.42], height);
    builder.addLathe(
      bone,
      [0.12, 0.8, 0.45],
      [
        [0.07, 0],
        [0.08, 0.07],
        [0.12, 0.12],
        [0.1, 0.21],
        [0.03, 0.25],
      ],
      7,
    );
  },
  bookcase(builder: SolidBuilder): void {
    builder.addBox(oak, [-1.7, -0.4], [0, 1.9], [0.05, 0.09]);
    for (const x of [-1.7, -0.4]) builder.addBox(oak, createCenteredInterval(x, 0.06), [0, 1.92], [0.04, 0.45]);
    for (let shelf = 0; shelf < 5; shelf++) {
      const y = 0.08 + 0.45 * shelf;
      builder.addBox(oak, [-1.7, -0.4], [y - 0.05, y], [0.06, 0.44]);
      for (let book = 0; book < 6 && shelf < 4; book++) {
        const randomValue = randomAt(5, shelf, book);
        const coverMaterial = [velvet, bone, brass, trim][(book + shelf * 3) % 4];
        if (randomValue > 0.2)
          builder.addBox(
            coverMaterial,
            createCenteredInterval(-1.55 + 0.2 * book, 0.17),
            [y, y + 0.2 + 0.15 * randomValue],
            [0.1, 0.38],
          );
      }
    }
  },
  coffin(builder: SolidBuilder): void {
    const createOutline = (scale: number): Ring =>
      [
        [-1, -0.17],
        [0.45, -0.33],
        [1, -0.2],
        [1, 0.2],
        [0.45, 0.33],
        [-1, 0.17],
      ].map(([x, z]) => [x * scale, 0.45 + z * scale]);
    builder
      .addBox(trim, [-0.8, 0.8], [0, 0.25], [0.2, 0.7])
      .addSlab(oak, [createOutline(1)], [0.25, 0.62])
      .addSlab(velvet, [createOutline(1.06)], [0.62, 0.69]);
    builder
      .addBox(brass, [-0.3, 0.7], [0.69, 0.71], [0.41, 0.49])
      .addBox(brass, [0.36, 0.44], [0.69, 0.712], [0.25, 0.65]);
    addCandle(builder, [1.3, 0, 0.4], 0.6);
  },
  clock(builder: SolidBuilder): void {
    builder.withTransform([1.2, 0, 0], 0, () => {
      builder.addBox(oak, [-0.3, 0.3], [0, 0.45], [0.05, 0.45]).addBox(oak, [-0.22, 0.22], [0.45, 1.45], [0.07, 0.38]);
      builder.addPlate(
        oak,
        [
          [
            [-0.3, 1.45],
            [0.3, 1.45],
            [0.3, 1.98],
            [0, 2.15],
            [-0.3, 1.98],
          ],
        ],
        [0.05, 0.45],
      );
      builder
        .addBox(bone, [-0.19, 0.19], [1.54, 1.92], [0.45, 0.46])
        .addBox(brass, [-0.03, 0.03], [0.7, 1.4], [0.38, 0.39]);
      builder
        .addBox(iron, [-0.015, 0.015], [1.72, 1.89], [0.46, 0.47])
        .addBox(brass, [-0.1, 0.1], [0.58, 0.76], [0.38, 0.4]);
    });
  },
  armchair(builder: SolidBuilder): void {
    builder.withTransform([-0.9, 0, 0.05], 0, () => {
      builder
        .addBox(oak, [-0.42, 0.42], [0, 0.25], [0.05, 0.75])
        .addBox(velvet, [-0.34, 0.34], [0.25, 0.46], [0.1, 0.8]);
      builder.addPlate(
        velvet,
        [
          [
            [-0.42, 0.25],
            [0.42, 0.25],
            [0.46, 1.15],
            [0, 1.38],
            [-0.46, 1.15],
          ],
        ],
        [0.02, 0.18],
      );
      for (const x of [-0.4, 0.4]) builder.addBox(velvet, createCenteredInterval(x, 0.14), [0.25, 0.68], [0.1, 0.76]);
    });
    builder
      .addBox(brass, [0.5, 1.4], [0.85, 1.95], [0, 0.05])
      .addBox(moonlight, [0.6, 1.3], [0.95, 1.85], [0.05, 0.06]);
  },
  barrels(builder: SolidBuilder): void {
    for (const [x, z, size] of [
      [1.35, 0.45, 1],
      [0.62, 0.38, 0.8],
    ]) {
      const profile = [
        [0.3, 0],
        [0.39, 0.3],
        [0.39, 0.65],
        [0.3, 0.95],
      ];
      builder.addLathe(
        oak,
        [x, 0, z],
        profile.map(([radius, y]) => [radius * size, y * size]),
      );
      for (const y of [0.3, 0.6])
        builder.addLathe(
          iron,
          [x, y * size, z],
          [
            [0.4 * size, 0],
            [0.4 * size, 0.05],
          ],
        );
    }
    addCandle(builder, [1.35, 0.95, 0.45], 0.18);
  },
};

export const FURNITURE_NAMES: readonly string[] = Object.keys(FURNITURE_BUILDERS);

/** Creates a piece of furniture against the north wall. */
export function createFurnitureMesh(name: string): Mesh {
  const builder = new SolidBuilder();
  return builder.withTransform([0, 0, WALL_FACE_Z], 0, () => FURNITURE_BUILDERS[name](builder)).toMesh();
}

/** Nested rings that rotate around an emissive sphere, with a period of `period` seconds. */
export function createSculpture(period: number): GroupNode {
  const rings = [0.5, 0.68, 0.86].reduce(
    (inner, radius, i) =>
      group(
        {
          name: `ring ${3 - i}`,
          rotation: (t) => ({ axis: i % 2 ? [1, 0, 0] : [0, 1, 0], angle: (360 * (3 - i) * t) / period }),
        },
        [shape(torus(radius, 0.045, { segments: 28 }), { rotation: [90, 0, 0], material: brass }), inner],
      ),
    group([shape(sphere(0.26, { segments: 16 }), { material: violet })]),
  );
  const pedestal = new SolidBuilder().addLathe(
    trim,
    [0, 0, 0],
    [
      [0.6, 0],
      [0.6, 0.14],
      [0.3, 0.22],
      [0.22, 0.6],
      [0.36, 0.68],
      [0.04, 0.78],
    ],
    8,
  );
  return group({ name: 'sculpture' }, [pedestal.toMesh(), group({ position: [0, 1.65, 0] }, rings)]);
}
