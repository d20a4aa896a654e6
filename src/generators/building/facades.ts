import type { Ring } from '../../geometry/polygon/outline.ts';
import { createCenteredInterval } from '../../geometry/primitives/solid-builder.ts';
import { randomAt } from '../../math/random.ts';
import { clamp } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import { addArcade } from './arcades.ts';
import { type BuildContext, withTransform } from './build-context.ts';
import type { WallStyle } from './genome.ts';
import { SIDES, type Stack } from './massing.ts';
import { addDoor, addWindow, createOutline, type Opening, WALL_THICKNESS } from './openings.ts';

/** The minimum width of wall without windows at each end of a block. */
const WALL_END_MARGIN = 0.35;
const LIT_WINDOW_FRACTION = 0.14;

/** The bottom centre and the length of one side of a stack. */
export function getStackSide(
  { xs, zs }: Pick<Stack, 'xs' | 'zs'>,
  side: number,
  y: number,
): { origin: Vec3; length: number } {
  const [x, z] = [xs, zs].map(([min, max], axis) => (min + max + SIDES[side][axis] * (max - min)) / 2);
  return { origin: [x, y, z], length: side % 2 ? zs[1] - zs[0] : xs[1] - xs[0] };
}

function layOutWindows(
  { window: shape, spacing, width: widthFraction, height }: WallStyle,
  length: number,
  storeyHeight: number,
): Opening[] {
  const windowCount = Math.max(1, Math.round(length / spacing));
  const pitch = length / windowCount;
  const maxWindowHeight = Math.min(height * storeyHeight, storeyHeight - 0.7);
  const width = clamp(
    widthFraction * pitch,
    0.4,
    Math.min(pitch - (windowCount > 1 ? 2 : 2.2) * WALL_END_MARGIN, shape === 'round' ? maxWindowHeight : Infinity),
  );
  const windowHeight = shape === 'round' ? width : maxWindowHeight;
  const sillHeight = Math.min(1.05, storeyHeight - 0.5 - windowHeight);
  return Array.from({ length: windowCount }, (_, i) => ({
    shape,
    x: (i + 0.5) * pitch - length / 2,
    width,
    ys: [sillHeight, sillHeight + windowHeight],
  }));
}

/**
 * Adds timber framing: posts beside each opening, rails above and below it, and a brace in each panel that is wide
 * enough.
 */
function addTimbers(
  { builders: { trim }, materials, style }: BuildContext,
  length: number,
  openings: readonly Opening[],
): void {
  const top = style.storeyHeight;
  const posts = [
    0.07 - length / 2,
    ...openings.flatMap(({ x, width }) => createCenteredInterval(x, width + 0.14)),
    length / 2 - 0.07,
  ];
  for (const x of posts) trim.addBox(materials.trim, createCenteredInterval(x, 0.14), [0, top], [0, 0.035]);
  for (let i = 0; i < posts.length; i += 2) {
    const [from, to] = posts[i] + posts[i + 1] < 0 ? [posts[i], posts[i + 1]] : [posts[i + 1], posts[i]];
    if (Math.abs(to - from) > 0.4) trim.addBeam(materials.trim, [from, 0.1, -0.035], [to, top - 0.2, -0.035], 0.12);
  }
  for (const { x, width, ys } of openings)
    for (const y of [ys[0] - 0.07, ys[1] + 0.07])
      if (y > 0)
        trim.addBox(materials.trim, createCenteredInterval(x, width), createCenteredInterval(y, 0.14), [0, 0.03]);
}

function addWall(
  context: BuildContext,
  materialKey: 'main' | 'accent',
  length: number,
  windows: readonly Opening[],
  hasDoor: boolean,
  randomKey: number,
): void {
  const { style, builders, materials } = context;
  const wall = style[materialKey];
  const top = style.storeyHeight;
  const shape = wall.window === 'round' ? 'square' : wall.window;
  const door: Opening = { shape, x: 0, width: 1.4, ys: [0, Math.min(top - 0.45, shape === 'square' ? 2.4 : 2.9)] };
  const outline: Ring = [
    [-length / 2, 0],
    ...(hasDoor ? createOutline(door).toReversed() : []),
    [length / 2, 0],
    [length / 2, top],
    [-length / 2, top],
  ];
  builders.walls.addPlate(
    materials[materialKey],
    [outline, ...windows.map((window) => createOutline(window))],
    [-WALL_THICKNESS, 0],
  );
  const dressing = wall.dressing === 'balcony' && randomKey % 16 === 0 ? 'sill' : wall.dressing;
  windows.forEach((window, i) => {
    const sideClearance = length / 2 - Math.abs(windows[0].x) - window.width / 2;
    addWindow(
      context,
      window,
      { panes: wall.panes, dressing },
      sideClearance,
      randomAt(2, randomKey, i) < LIT_WINDOW_FRACTION,
    );
  });
  if (hasDoor) addDoor(context, door);
  if (wall.finish === 'timber') addTimbers(context, length, hasDoor ? [door] : windows);
}

/** Adds the trim of an outer corner at the right end of a wall. */
function addCorner({ style, builders: { trim }, materials }: BuildContext, length: number): void {
  const end = length / 2;
  const top = style.storeyHeight;
  if (style.trim.corners === 'pilasters')
    trim.addBox(materials.trim, [end - 0.26, end + 0.05], [0, top], [-0.26, 0.05]);
  for (let i = 0; i < 8 && style.trim.corners === 'quoins'; i++) {
    const [quoinLength, quoinDepth] = i % 2 ? [0.22, 0.38] : [0.38, 0.22];
    trim.addBox(
      materials.trim,
      [end - quoinLength, end + 0.045],
      [(i * top) / 8, ((i + 0.9) * top) / 8],
      [-quoinDepth, 0.045],
    );
  }
}

/**
 * Adds the walls, arcades and floors of every block. A room has a wall where its neighbour is missing or open, and an
 * open block has an arcade only where it has no neighbour. A window is omitted where `getRoofHeight` is above its sill.
 */
export function addFacades(context: BuildContext, getRoofHeight: (x: number, z: number) => number): void {
  const { style, massing, builders, materials, getFloorHeight } = context;
  const {
    storeyHeight,
    trim: { cornice },
  } = style;
  massing.stacks.forEach((stack, stackIndex) => {
    const neighbors = SIDES.map(([right, front]) => massing.stackAt(stack.column + right, stack.row + front));
    stack.styles.forEach((blockStyle, storey) => {
      const floorHeight = getFloorHeight(storey);
      const materialKey = stack.styles.slice(storey).find((upperStyle) => upperStyle !== 'open') ?? 'main';
      // A floor slab touches its neighbours, and is inset slightly from an outer wall's face.
      const insets = neighbors.map((neighbor) => (neighbor?.styles[storey] ? 0 : 0.01));
      builders.walls.addBox(
        materials.deck,
        [stack.xs[0] + insets[3], stack.xs[1] - insets[1]],
        [floorHeight + storeyHeight - 0.2, floorHeight + storeyHeight - 0.002],
        [stack.zs[0] + insets[2], stack.zs[1] - insets[0]],
      );
      SIDES.forEach(([right, front], side) => {
        const neighborStyle = neighbors[side]?.styles[storey];
        if (neighborStyle !== undefined && (neighborStyle !== 'open' || blockStyle === 'open')) return;
        const { origin, length } = getStackSide(stack, side, floorHeight);
        const isOnEntranceAxis =
          storey === 0 &&
          side % 2 === 0 &&
          stack.column === massing.entrance.column &&
          stack.row >= massing.entrance.row;
        const isFront = isOnEntranceAxis && side === 0;
        const isAboveRoofs = ({ x, width, ys }: Opening): boolean =>
          createCenteredInterval(x, width).every(
            (u) =>
              getRoofHeight(origin[0] + 0.2 * right + u * front, origin[2] + 0.2 * front - u * right) <
              floorHeight + ys[0],
          );
        const hasOuterCorner = neighborStyle === undefined && neighbors[(side + 1) % 4]?.styles[storey] === undefined;
        withTransform(context, origin, 90 * side, () => {
          if (blockStyle === 'open')
            addArcade(context, length, materials[materialKey], {
              hasRailing: storey > 0,
              isEntrance: isOnEntranceAxis,
            });
          else {
            const windows = isFront ? [] : layOutWindows(style[blockStyle], length, storeyHeight).filter(isAboveRoofs);
            addWall(context, blockStyle, length, windows, isFront, 16 * (4 * stackIndex + side) + storey);
            if (hasOuterCorner) addCorner(context, length);
          }
          if (cornice < 0.02 || neighborStyle !== undefined) return;
          const projection = storey === stack.styles.length - 1 ? cornice : cornice / 2;
          const section: Ring = [
            [0, storeyHeight - 0.12 - projection],
            [projection, storeyHeight - 0.12],
            [projection, storeyHeight + 0.01],
            [0, storeyHeight + 0.01],
          ];
          const isMitred = [neighbors[(side + 3) % 4]?.styles[storey] === undefined, hasOuterCorner];
          builders.trim.addLoft(
            materials.trim,
            [-1, 1].map((end, i) => section.map(([z, y]) => [end * (length / 2 + (isMitred[i] ? z : 0)), y, z])),
          );
        });
      });
    });
  });
}
