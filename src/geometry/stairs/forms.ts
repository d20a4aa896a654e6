import { getUnitCirclePoint, RADIANS_PER_DEGREE } from '../../math/scalar.ts';
import type { Vec2 } from '../../math/vec2.ts';
import { circle, type Ring } from '../polygon/outline.ts';
import { createRectangleRing } from '../primitives/solid-builder.ts';
import type { PlanFace } from './plan.ts';

export const FORMS = ['branching', 'straight', 'L', 'U', 'winder', 'spiral'] as const;
/** The name of a built-in stair shape. */
export type Form = (typeof FORMS)[number];

/** The dimensions of a built-in stair shape, in metres. */
export interface FormSizes {
  /** The step count from the ground to the top, including landings. */
  readonly steps: number;
  readonly width: number;
  readonly going: number;
}

const WALL_THICKNESS = 0.16;
const WELL_WIDTH = 0.3;
const POLE_RADIUS = 0.09;

function nameFaces(steps: readonly Ring[], walls: readonly Ring[] = []): PlanFace[] {
  return [...steps.map((ring, i) => ({ name: `s${i}`, ring })), ...walls.map((ring, i) => ({ name: `w${i}`, ring }))];
}

/** Creates wedge-shaped steps around a pole at the origin, anticlockwise from +x. */
export function createSpiralPlan(stepCount: number, radius: number, degreesPerStep: number): PlanFace[] {
  const getRimPoint = (step: number): Vec2 =>
    getUnitCirclePoint(step * degreesPerStep).map((component) => component * radius) as [number, number];
  const wedges = Array.from(
    { length: stepCount },
    (_, i): Ring => [[0, 0], getRimPoint(i), getRimPoint(i + 0.5), getRimPoint(i + 1)],
  );
  return nameFaces(wedges, [circle(POLE_RADIUS, { segments: 16 })]);
}

/**
 * Creates the plan of a built-in stair shape. Except for the spiral, each starts toward +y and turns on the square from
 * (0, 0) to (width, width).
 */
export function standardPlan(form: Form, { steps, width, going }: FormSizes): PlanFace[] {
  if (form === 'spiral')
    return createSpiralPlan(steps, width + POLE_RADIUS, Math.min(45, going / (0.67 * width) / RADIANS_PER_DEGREE));
  const straightCount = steps - { straight: 0, L: 1, U: 1, branching: 1, winder: 3 }[form];
  const lowerCount = form === 'straight' ? steps : Math.ceil(straightCount / 2);
  const upperCount = straightCount - lowerCount;
  const createRun = (count: number, createRing: (span: Vec2, i: number) => Ring): Ring[] =>
    Array.from({ length: count }, (_, i) => createRing([i * going, (i + 1) * going], i));
  const lowerRun = createRun(lowerCount, ([a, b]) => createRectangleRing([0, width], [-a, -b])).reverse();
  const upperRun = createRun(upperCount, ([a, b]) => createRectangleRing([width + a, width + b], [0, width]));
  const landing = createRectangleRing([0, width], [0, width]);
  const frontY = -lowerCount * going;
  const endX = width + upperCount * going;
  const cornerWall: Ring = [
    [0, frontY],
    [0, width],
    [endX, width],
    [endX, width + WALL_THICKNESS],
    [-WALL_THICKNESS, width + WALL_THICKNESS],
    [-WALL_THICKNESS, frontY],
  ];
  const winderOffset = width * Math.tan(30 * RADIANS_PER_DEGREE);
  switch (form) {
    case 'straight':
      return nameFaces(lowerRun, [createRectangleRing([-WALL_THICKNESS, 0], [frontY, 0])]);
    case 'L':
      return nameFaces([...lowerRun, landing, ...upperRun], [cornerWall]);
    case 'winder': {
      const pivot: Vec2 = [width, 0];
      const side: Vec2 = [0, winderOffset];
      const back: Vec2 = [width - winderOffset, width];
      return nameFaces(
        [
          ...lowerRun,
          [pivot, [0, 0], side],
          [pivot, side, [0, width], back],
          [pivot, back, [width, width]],
          ...upperRun,
        ],
        [cornerWall],
      );
    }
    case 'U': {
      const totalWidth = 2 * width + WELL_WIDTH;
      const returnRun = createRun(upperCount, ([a, b]) =>
        createRectangleRing([width + WELL_WIDTH, totalWidth], [-a, -b]),
      );
      return nameFaces(
        [...lowerRun, createRectangleRing([0, totalWidth], [0, width]), ...returnRun],
        [createRectangleRing([0, totalWidth], [width, width + WALL_THICKNESS])],
      );
    }
    case 'branching': {
      // The lower flight widens toward the bottom.
      const getFlare = (y: number): number => width * (0.25 + 0.45 * (y / frontY) ** 2);
      const flared = createRun(lowerCount, ([a, b]) => [
        [-getFlare(a), -a],
        [-getFlare(b), -b],
        [width + getFlare(b), -b],
        [width + getFlare(a), -a],
      ]);
      const branches = upperRun.flatMap((ring) => [
        ring.map(([x, y]): Vec2 => [x + getFlare(0), y]),
        ring.map(([x, y]): Vec2 => [width - x - getFlare(0), y]),
      ]);
      const wall = createRectangleRing(
        [width - endX - getFlare(0), endX + getFlare(0)],
        [width, width + WALL_THICKNESS],
      );
      return nameFaces(
        [...flared.reverse(), createRectangleRing([-getFlare(0), width + getFlare(0)], [0, width]), ...branches],
        [wall],
      );
    }
  }
}
