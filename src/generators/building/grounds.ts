import type { Ring } from '../../geometry/polygon/outline.ts';
import { createCenteredInterval, type Interval } from '../../geometry/primitives/solid-builder.ts';
import { mixColors } from '../../math/color.ts';
import { randomAt } from '../../math/random.ts';
import { getUnitCirclePoint } from '../../math/scalar.ts';
import type { Vec2 } from '../../math/vec2.ts';
import type { Vec3 } from '../../math/vec3.ts';
import { addColumn } from './arcades.ts';
import { type BuildContext, createMatteMaterial, withTransform } from './build-context.ts';
import { getStackSide } from './facades.ts';
import type { Stack } from './massing.ts';

const RISER_HEIGHT = 0.17;
const TREAD_DEPTH = 0.3;
const PLOT_MARGIN = 4;
const FORECOURT_DEPTH = 5;

/** Per tree type: the crown's colour, the trunk's height, and the crown's lathe profile of [radius, height]. */
const TREES = {
  round: [
    '#5c8f47',
    1.5,
    [
      [0.5, 0],
      [1.4, 0.6],
      [1.7, 1.6],
      [1.25, 2.7],
      [0.3, 3.3],
    ],
  ],
  blossom: [
    '#f2b3c6',
    1.4,
    [
      [0.6, 0],
      [1.7, 0.5],
      [1.8, 1.2],
      [1.1, 2],
      [0.2, 2.3],
    ],
  ],
  cypress: [
    '#3f6a40',
    0.4,
    [
      [0.35, 0],
      [0.72, 1.1],
      [0.6, 3.3],
      [0.03, 6],
    ],
  ],
  pine: [
    '#35634a',
    0.9,
    [
      [1.6, 0],
      [0.7, 1.7],
      [1.25, 1.6],
      [0.45, 3.2],
      [0.85, 3.1],
      [0.02, 5.2],
    ],
  ],
} as const;

/** The frontmost stack in the door's column. */
function findEntranceFrontStack({ massing: { stacks, entrance } }: BuildContext): Stack {
  return stacks.findLast(({ column }) => column === entrance.column) ?? entrance;
}

/** Adds a landing, steps and any canopy or portico, in the space of the front wall. */
function addEntrance(context: BuildContext, length: number, isSheltered: boolean): void {
  const {
    style: {
      plinth,
      storeyHeight,
      trim: { entrance },
    },
    builders: { base, roof, trim },
    materials,
  } = context;
  const kind = isSheltered ? 'plain' : entrance;
  const width = Math.min(length - 0.5, 3.2);
  const depth = kind === 'portico' ? 1.7 : 0.7;
  const stepCount = Math.ceil(plinth / RISER_HEIGHT);
  const canopyY = plinth + Math.min(storeyHeight - 0.3, 3.15);
  for (let i = 0; i < stepCount; i++)
    base.addBox(
      materials.paving,
      createCenteredInterval(0, width),
      [0, plinth * (1 - i / stepCount) - 0.004],
      [i && depth + (i - 1) * TREAD_DEPTH, depth + i * TREAD_DEPTH],
    );
  if (kind === 'canopy')
    trim.addBox(materials.trim, createCenteredInterval(0, width - 0.4), [canopyY, canopyY + 0.12], [0, 1.2]);
  if (kind !== 'portico') return;
  const halfWidth = width / 2;
  const rise = 0.2 * width;
  for (const x of createCenteredInterval(0, width - 0.5)) addColumn(context, x, depth - 0.25, plinth - 0.004, canopyY);
  trim.addPlate(
    materials.column,
    [
      [
        [-halfWidth, canopyY],
        [halfWidth, canopyY],
        [halfWidth, canopyY + 0.25],
        [0, canopyY + 0.25 + rise],
        [-halfWidth, canopyY + 0.25],
      ],
    ],
    [0, depth],
  );
  const createPedimentProfile = (yOffset: number): Ring =>
    [-1.1, 0, 1.1].map((fraction) => [
      fraction * halfWidth,
      canopyY + 0.25 + rise * (1 - Math.abs(fraction)) + yOffset,
    ]);
  roof.addPlate(
    materials.sheet,
    [[...createPedimentProfile(0), ...createPedimentProfile(0.12).toReversed()]],
    [0, depth + 0.15],
  );
}

/** Adds the plinth under every block, and the steps to the door. */
export function addBase(context: BuildContext): void {
  const { massing, builders, materials, style } = context;
  for (const stack of massing.stacks) {
    const [xs, zs] = [stack.xs, stack.zs].map(([min, max]): Interval => [min - 0.08, max + 0.08]);
    builders.base.addBox(materials.base, xs, [0, style.plinth], zs);
  }
  const { origin, length } = getStackSide(findEntranceFrontStack(context), 0, 0);
  withTransform(context, origin, 0, () =>
    addEntrance(context, length, findEntranceFrontStack(context) !== massing.entrance),
  );
}

/** Adds a plot with a path, hedges and trees, and a pool if the building has a courtyard. */
export function addGarden(context: BuildContext): void {
  const {
    massing,
    builders: { garden },
    materials,
    style,
  } = context;
  const { xs, zs, stackAt } = massing;
  const right = xs[xs.length - 1];
  const back = zs[0];
  const front = zs[zs.length - 1];
  const plot = [
    [1, front + FORECOURT_DEPTH - 2],
    [-1, front + FORECOURT_DEPTH - 2],
    [-1, back - PLOT_MARGIN + 2],
    [1, back - PLOT_MARGIN + 2],
  ].flatMap(([side, z], cornerIndex) =>
    [0, 1, 2, 3, 4].map((i): Vec2 => {
      const [cosine, sine] = getUnitCirclePoint(90 * cornerIndex + 22.5 * i);
      return [side * (right + PLOT_MARGIN - 2) + 2 * cosine, z + 2 * sine];
    }),
  );
  const [color, trunkHeight, crownProfile] = TREES[style.garden.trees];
  const bark = createMatteMaterial('bark', '#6a4c35');
  const hedge = createMatteMaterial('hedge', '#4d7c45');
  const leaves = [
    createMatteMaterial('leaves', color),
    createMatteMaterial('young leaves', mixColors(color, '#e8eeb0', 0.18)),
  ];
  const frontStack = findEntranceFrontStack(context);
  const water = { name: 'water', color: '#58b0c8', roughness: 0.1 };
  const [pathX, , pathZ] = getStackSide(frontStack, 0, 0).origin;
  garden.addSlab(createMatteMaterial('ground', style.garden.color), [plot], [-0.3, 0]);
  garden.addBox(materials.paving, createCenteredInterval(pathX, 2), [0, 0.03], [pathZ, front + FORECOURT_DEPTH]);
  const treePositions: Vec2[] = [
    [-right - 2.3, front + 1.5],
    [-right - 2.4, front - 2.5],
    [right + 2.3, back + 0.5],
    [right + 1.2, back - 2.3],
    [-right - 1.8, back - 1.8],
  ];
  treePositions.forEach(([x, z], i) => {
    const treeScale: number = 0.75 + 0.4 * randomAt(4, i);
    const treeOrigin: Vec3 = [x, 0, z];
    garden.addLathe(
      bark,
      treeOrigin,
      [
        [0.2, 0],
        [0.13, treeScale * trunkHeight + 0.3],
      ],
      6,
    );
    garden.addLathe(
      leaves[i % 2],
      treeOrigin,
      crownProfile.map(([radius, y]) => [treeScale * radius, treeScale * (trunkHeight + y)]),
      7,
    );
  });
  for (let column = 0; column + 1 < xs.length; column++) {
    const stack = massing.stacks.findLast((candidate) => candidate.column === column);
    if (stack && stack !== frontStack && stack.styles[0] !== 'open')
      garden.addBox(hedge, [stack.xs[0] + 0.4, stack.xs[1] - 0.4], [0, 0.55], [stack.zs[1] + 0.5, stack.zs[1] + 1.1]);
  }
  const courtyardCells = zs
    .slice(1)
    .flatMap((_, row) =>
      xs
        .slice(1)
        .flatMap((_x, column) => (!stackAt(column, row) && stackAt(column, zs.length - 2) ? [[column, row]] : [])),
    );
  if (courtyardCells.length === 0) return;
  const first = courtyardCells[0];
  const last = courtyardCells[courtyardCells.length - 1];
  const getInsetInterval = (gridLines: readonly number[], axis: number, margin: number): Interval => [
    gridLines[first[axis]] + margin,
    gridLines[last[axis] + 1] - margin,
  ];
  garden.addBox(materials.paving, getInsetInterval(xs, 0, 0), [0, 0.035], getInsetInterval(zs, 1, 0));
  garden.addBox(water, getInsetInterval(xs, 0, 1.1), [0, 0.06], getInsetInterval(zs, 1, 1.1));
}
