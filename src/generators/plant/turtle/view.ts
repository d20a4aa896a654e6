import type { Material } from '../../../geometry/mesh/material.ts';
import type { Mesh } from '../../../geometry/mesh/mesh.ts';
import { type LinearColor, toLinear } from '../../../math/color.ts';
import type { Vec2 } from '../../../math/vec2.ts';
import type { Vec3 } from '../../../math/vec3.ts';
import { type CommandTable, CPFG_COMMANDS } from './commands.ts';

/** The mesh of a module. Its +Y is the turtle's heading, and its +X the turtle's left. */
export interface OrganMesh {
  readonly mesh: Mesh;
  readonly material?: Material;
  /** The turtle's position after drawing it, in organ space. */
  readonly end?: Vec3;
  /** Whether it keeps its own colours instead of taking the turtle's. */
  readonly hasOwnColors?: boolean;
}

/** A spline function from a .func or .fset file, which grammars call with `func`. */
export interface ViewFunction {
  readonly name: string;
  evaluate(x: number): number;
}

/** A tube's cross-section, for a width of 2. */
export interface StemContour {
  readonly isClosed: boolean;
  evaluate(u: number): Vec2;
}

export const PALETTE_SIZE = 256;
export const ENVIRONMENT_NAMES = ['prune', 'light', 'avoid'] as const;

/** The settings of turtle interpretation, as in a cpfg view file. */
export interface TurtleView {
  readonly commands: CommandTable;
  /** In degrees: the default turn angle, and the angle of `|`. */
  angle: number;
  turnAroundAngle: number;
  startsAlongX: boolean;
  color: number;
  colorStep: number;
  readonly palette: LinearColor[];
  width: number;
  widthStep: number;
  /** Whether widths are relative to the size of the figure. */
  isWidthInPixels: boolean;
  scale: number;
  scaleStep: number;
  tropism: Vec3;
  elasticity: number;
  elasticityStep: number;
  /** Whether tropism bends the turtle before a move, not after it. */
  isTropismBeforeMove: boolean;
  /** The side count of tubes. 0 chooses it from the width. */
  sides: number;
  /** Whether each step is scaled to the size of the last. */
  isRescaledPerStep: boolean;
  bark?: string;
  environment?: { readonly name: (typeof ENVIRONMENT_NAMES)[number]; readonly size: number; readonly height: number };
  readonly functions: ViewFunction[];
  readonly contours: Map<number, StemContour>;
  /** Keyed by module name. */
  readonly organs: Map<string, OrganMesh>;
}

const DEFAULT_COLORS =
  '#5b4632 #4d7a34 #76a843 #a9c45a #e3c545 #e08a3c #c9453f #c8619c #7a5cb8 #3f7fc4 #3aa6a0 #f2efe6';

export function createDefaultView(): TurtleView {
  const colors = DEFAULT_COLORS.split(' ').map(toLinear);
  return {
    commands: CPFG_COMMANDS,
    angle: 45,
    turnAroundAngle: 180,
    startsAlongX: false,
    color: 1,
    colorStep: 1,
    palette: Array.from({ length: PALETTE_SIZE }, (_, i) => colors[i % colors.length]),
    width: 2,
    widthStep: 0,
    isWidthInPixels: true,
    scale: 1,
    scaleStep: 1,
    tropism: [0, 1, 0],
    elasticity: 0,
    elasticityStep: 0,
    isTropismBeforeMove: false,
    sides: 0,
    isRescaledPerStep: false,
    functions: [],
    contours: new Map(),
    organs: new Map(),
  };
}

/** Wraps the turtle's colour value, which is unbounded, to a palette index. */
export function toPaletteIndex(index: number): number {
  return Math.floor(index + 1e-4) & (PALETTE_SIZE - 1);
}

export function getPaletteColor({ palette }: TurtleView, index: number): LinearColor {
  return palette[toPaletteIndex(index)];
}
