import type { Material } from '../../geometry/mesh/material.ts';
import type { Ring } from '../../geometry/polygon/outline.ts';
import { createCenteredInterval } from '../../geometry/primitives/solid-builder.ts';
import type { Vec2 } from '../../math/vec2.ts';
import type { BuildContext } from './build-context.ts';
import { addRailing, createOutline, getSpringHeight, type Opening } from './openings.ts';

const PIER_WIDTH = 0.44;

/**
 * Lathe profiles of [radius, y]. The radius is in half pier widths, and y is in metres from the bottom or, if negative,
 * from the top.
 */
const COLUMN_SHAPES = {
  round: {
    sideCount: 12,
    profile: [
      [1, 0],
      [1, 0.12],
      [0.78, 0.2],
      [0.64, -0.3],
      [0.74, -0.26],
      [0.68, -0.2],
      [1, -0.1],
      [1, -0],
    ],
  },
  square: {
    sideCount: 4,
    profile: [
      [1.6, 0],
      [1.6, 0.25],
      [1.35, 0.3],
      [1.35, -0.18],
      [1.62, -0.12],
      [1.62, -0],
    ],
  },
  post: {
    sideCount: 4,
    profile: [
      [0.62, 0],
      [0.62, -0],
    ],
  },
} as const;

export function addColumn(
  { style, builders, materials }: BuildContext,
  x: number,
  z: number,
  bottomY: number,
  topY: number,
): void {
  const { sideCount, profile } = COLUMN_SHAPES[style.arcade.column];
  const points = profile.map(
    ([radius, y]): Vec2 => [(radius * PIER_WIDTH) / 2, y < 0 || Object.is(y, -0) ? topY + y : bottomY + y],
  );
  builders.arcades.addLathe(materials.column, [x, 0, z], points, sideCount);
}

/**
 * Adds a row of columns and the wall above them, in wall space. An entrance has an odd bay count, so that no column
 * blocks the door.
 */
export function addArcade(
  context: BuildContext,
  length: number,
  wallMaterial: Material,
  { hasRailing, isEntrance }: { hasRailing: boolean; isEntrance: boolean },
): void {
  const { arcade, storeyHeight } = context.style;
  const nominalBayCount = Math.max(1, Math.round(length / arcade.spacing));
  const bayCount =
    isEntrance && nominalBayCount % 2 === 0
      ? nominalBayCount + (length / (nominalBayCount + 1) > 1.3 ? 1 : -1)
      : nominalBayCount;
  const bayWidth = (length - PIER_WIDTH) / bayCount;
  const arches = Array.from(
    { length: bayCount },
    (_, i): Opening => ({
      shape: arcade.arch,
      x: (i + 0.5 - bayCount / 2) * bayWidth,
      width: bayWidth - PIER_WIDTH + 0.08,
      ys: [1.7, storeyHeight - 0.42],
    }),
  );
  const springHeight = getSpringHeight(arches[0]);
  const intrados = arcade.arch === 'square' ? [] : arches.flatMap((arch) => createOutline(arch).slice(1, -1).reverse());
  const ring: Ring = [
    [-length / 2, springHeight],
    ...intrados,
    [length / 2, springHeight],
    [length / 2, storeyHeight],
    [-length / 2, storeyHeight],
  ];
  context.builders.arcades.addPlate(wallMaterial, [ring], [-PIER_WIDTH, 0]);
  for (let i = 0; i <= bayCount; i++)
    addColumn(context, (i - bayCount / 2) * bayWidth, -PIER_WIDTH / 2, 0, springHeight);
  if (hasRailing)
    addRailing(
      context,
      'column',
      createCenteredInterval(0, length - PIER_WIDTH),
      0,
      -PIER_WIDTH / 2,
      arcade.column === 'post' ? 0.03 : 0.07,
    );
}
