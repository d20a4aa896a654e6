import type { Ring } from '../../geometry/polygon/outline.ts';
import { createCenteredInterval, createRectangleRing, type Interval } from '../../geometry/primitives/solid-builder.ts';
import { getUnitCirclePoint } from '../../math/scalar.ts';
import type { Vec2 } from '../../math/vec2.ts';
import type { BuildContext } from './build-context.ts';
import type { WallStyle } from './genome.ts';

// Coordinates are in wall space: x along the wall from its centre, y up from its floor, and z out from its face.

export const WALL_THICKNESS = 0.3;

export interface Opening {
  readonly shape: WallStyle['window'];
  readonly x: number;
  readonly width: number;
  readonly ys: Interval;
}

/** The height of the springing line, where an opening's arch begins. */
export function getSpringHeight({ shape, width, ys: [bottom, top] }: Opening): number {
  return shape === 'square'
    ? top
    : Math.max(bottom + 0.1 * (top - bottom), top - width * (shape === 'pointed' ? 0.75 : 0.5));
}

/**
 * The outline of an opening, offset outward by `offset`. Unless it is round, it runs anticlockwise from the bottom
 * right to the bottom left.
 */
export function createOutline(opening: Opening, offset = 0): Ring {
  const { shape, x, width, ys } = opening;
  const halfWidth = width / 2 + offset;
  const bottom = ys[0] - offset;
  const top = ys[1] + offset;
  const springHeight = getSpringHeight(opening);
  if (shape === 'round')
    return Array.from({ length: 16 }, (_, i) => [
      x + halfWidth * getUnitCirclePoint(22.5 * i)[0],
      (bottom + top) / 2 + halfWidth * getUnitCirclePoint(22.5 * i)[1],
    ]);
  const archPoints = Array.from({ length: shape === 'square' ? 1 : 5 }, (_, i): Vec2 => {
    const [cosine, sine] = getUnitCirclePoint((shape === 'pointed' ? 12 : 18) * i);
    if (shape === 'square') return [halfWidth, top];
    return shape === 'pointed'
      ? [halfWidth * (2 * cosine - 1), springHeight + ((top - springHeight) * sine) / Math.sqrt(0.75)]
      : [halfWidth * cosine, springHeight + (top - springHeight) * sine];
  });
  const rightHalf: Ring = [[halfWidth, bottom], ...archPoints];
  const apex: Ring = shape === 'square' ? [] : [[0, top]];
  return [...rightHalf, ...apex, ...rightHalf.map(([u, y]): Vec2 => [-u, y]).reverse()].map(([u, y]) => [x + u, y]);
}

/** Adds a rail on a row of balusters. */
export function addRailing(
  { builders, materials }: BuildContext,
  materialKey: 'iron' | 'column' | 'trim',
  xs: Interval,
  bottom: number,
  z: number,
  barWidth = 0.03,
): void {
  const intervalCount = Math.max(2, Math.round((xs[1] - xs[0]) / (0.16 + 1.6 * barWidth)));
  builders.trim.addBox(
    materials[materialKey],
    xs,
    [bottom + 0.85, bottom + 0.88 + barWidth],
    createCenteredInterval(z, 0.03 + 1.4 * barWidth),
  );
  for (let i = 0; i <= intervalCount; i++)
    builders.trim.addBox(
      materials[materialKey],
      createCenteredInterval(xs[0] + barWidth + ((xs[1] - xs[0] - 2 * barWidth) * i) / intervalCount, barWidth),
      [bottom, bottom + 0.85],
      createCenteredInterval(z, barWidth),
    );
}

/** Adds the glass, frame and dressing of a window. `sideClearance` is the width of wall on each side of it. */
export function addWindow(
  context: BuildContext,
  opening: Opening,
  { panes, dressing }: Pick<WallStyle, 'panes' | 'dressing'>,
  sideClearance: number,
  isLit: boolean,
): void {
  const {
    builders: { windows },
    materials,
  } = context;
  const {
    x,
    width,
    ys: [bottom, top],
    shape,
  } = opening;
  const outline = createOutline(opening);
  const springHeight = shape === 'round' ? top : getSpringHeight(opening);
  windows.addPlate(isLit ? materials.lit : materials.glass, [outline], [-0.15, -0.13]);
  windows.addPlate(materials.trim, [outline, createOutline(opening, -0.06)], [-0.14, -0.06]);
  const paneColumnCount = Math.max(width > 0.75 ? 2 : 1, Math.round(width / (panes > 2 ? 0.42 : 1.15)));
  for (let i = 1; i < (shape === 'round' ? 2 : paneColumnCount); i++) {
    const fraction = shape === 'round' ? 0.5 : i / paneColumnCount;
    windows.addBox(
      materials.trim,
      createCenteredInterval(x + width * (fraction - 0.5), 0.04),
      [bottom, fraction === 0.5 ? top : springHeight],
      [-0.13, -0.09],
    );
  }
  const paneRowCount = shape === 'square' || shape === 'round' ? panes : panes - 1;
  for (let i = 1; i < (shape === 'round' ? Math.min(2, panes) : panes); i++)
    windows.addBox(
      materials.trim,
      createCenteredInterval(x, width),
      createCenteredInterval(bottom + ((springHeight - bottom) * i) / (shape === 'round' ? 2 : paneRowCount), 0.035),
      [-0.13, -0.095],
    );
  if (dressing === 'none') return;
  if (dressing === 'surround' || shape === 'round')
    windows.addPlate(materials.trim, [createOutline(opening, 0.12), createOutline(opening, -0.01)], [-0.05, 0.04]);
  if (shape === 'round') return;
  const sillDepth = dressing === 'balcony' ? 0.42 : 0.12;
  windows.addBox(
    materials.trim,
    createCenteredInterval(x, width + 0.32),
    [bottom - 0.1, bottom + 0.01],
    [-0.06, sillDepth],
  );
  if (dressing === 'balcony')
    addRailing(context, 'iron', createCenteredInterval(x, width + 0.26), bottom, sillDepth - 0.05, 0.025);
  if (dressing !== 'sill' && shape === 'square')
    windows.addBox(materials.trim, createCenteredInterval(x, width + 0.36), [top + 0.1, top + 0.19], [0, 0.11]);
  const shutterWidth = Math.min(width / 2, sideClearance - 0.05);
  for (const side of dressing === 'shutters' && shutterWidth > 0.2 ? [-1, 1] : [])
    windows.addBox(
      materials.door,
      createCenteredInterval(x + side * (width + shutterWidth + 0.02) * 0.5, shutterWidth),
      [bottom + 0.02, springHeight],
      [0, 0.05],
    );
}

export function addDoor({ builders: { door, trim }, materials }: BuildContext, opening: Opening): void {
  const { x, width, ys } = opening;
  const frame = [...createOutline(opening, 0.16), ...createOutline(opening, -0.02).toReversed()].map(
    ([u, y]): Vec2 => [u, y < 0.1 ? 0 : y],
  );
  door.addPlate(materials.door, [createOutline(opening)], [-0.2, -0.14]);
  trim.addPlate(materials.trim, [frame], [-0.14, 0.07]);
  for (const side of [-1, 1]) {
    const centerX = x + (side * width) / 4;
    for (const panel of [
      [0.2, 0.9],
      [1.1, Math.min(getSpringHeight(opening), ys[1] - 0.2)],
    ] as const) {
      const createPanelRing = (inset: number): Ring =>
        createRectangleRing(createCenteredInterval(centerX, width / 2 - 0.16 - 2 * inset), [
          panel[0] + inset,
          panel[1] - inset,
        ]);
      door.addPlate(materials.door, [createPanelRing(0), createPanelRing(0.04)], [-0.14, -0.11]);
    }
    door.addBox(materials.lit, createCenteredInterval(x + 0.06 * side, 0.04), [0.95, 1.15], [-0.14, -0.08]);
  }
}
