import { DEFAULT_LEG_LENGTH, type LegShape } from '../../rig/leg-shape.ts';
import type { Splines } from './splines.ts';
import type { StrideOptions, Support } from './stride.ts';
import { STYLE_ROWS } from './style-splines.ts';

/** The humanoid's upper-body motion, which the splines do not control. Angles are in degrees. */
export interface Carriage {
  /** The amplitude of the lateral sway, in metres. */
  readonly sway: number;
  /** The amplitude of the shoulders' yaw, which opposes the legs. `roll` is that of their roll. */
  readonly twist: number;
  readonly roll: number;
  readonly nod: number;
  readonly arms: {
    /**
     * The upper arm oscillates about `forward` with amplitude `swing`, and the elbow about `elbow` with amplitude
     * `pump`.
     */
    readonly forward: number;
    readonly swing: number;
    readonly elbow: number;
    readonly pump: number;
    readonly spread: number;
    readonly inward: number;
    /** The pronation of the hands. */
    readonly paws: number;
    readonly fist: number;
  };
}

/** A gait preset: joint splines, support mode, step time and upper-body motion. */
export interface Style {
  readonly splines: Splines;
  readonly support: Support;
  /** The step time at the default leg length. */
  readonly stepSeconds: number;
  readonly carriage: Carriage;
}

export const STYLE_NAMES = ['walk', 'run', 'sneak', 'march', 'mud', 'silly'] as const;
/** The name of a built-in gait preset. */
export type StyleName = (typeof STYLE_NAMES)[number];

function createStyle(
  name: StyleName,
  stepSeconds: number,
  body: Partial<Carriage>,
  arms: Partial<Carriage['arms']>,
): Style {
  return {
    splines: { kind: 'through', rows: STYLE_ROWS[name] },
    support: name === 'run' ? 'inertia' : 'periodic',
    stepSeconds,
    carriage: {
      ...{ sway: 0.016, twist: 7, roll: 1.5, nod: -2, ...body },
      arms: { forward: -3, swing: 22, elbow: 22, pump: 13, spread: 12, inward: 0, paws: 0, fist: 18, ...arms },
    },
  };
}

/** The built-in gait presets, by name. */
export const STYLES: Readonly<Record<StyleName, Style>> = {
  walk: createStyle('walk', 16 / 30, {}, {}),
  run: createStyle(
    'run',
    10 / 30,
    { twist: 13 },
    { forward: -10, swing: 38, elbow: 88, pump: 14, spread: 13, inward: 8, fist: 68 },
  ),
  sneak: createStyle(
    'sneak',
    27 / 30,
    { sway: 0.03, twist: 6, roll: 3, nod: -6 },
    { forward: 28, swing: 10, elbow: 108, pump: 8, spread: 18, inward: 6, paws: 75 },
  ),
  march: createStyle(
    'march',
    15 / 30,
    { sway: 0.01, twist: 4, roll: 0.5, nod: -6 },
    { forward: 14, swing: 52, elbow: 10, pump: 6, spread: 10, fist: 68 },
  ),
  mud: createStyle(
    'mud',
    30 / 30,
    { sway: 0.045, twist: 15, roll: 7, nod: 10 },
    { forward: 12, swing: 24, elbow: 52, pump: 18, spread: 36, paws: 30, fist: 40 },
  ),
  silly: createStyle(
    'silly',
    22 / 30,
    { sway: 0.02, twist: 10, roll: 3, nod: -8 },
    { forward: 0, swing: 58, elbow: 28, pump: 26, spread: 20, fist: -8 },
  ),
};

/**
 * Merges `overrides` with a style's defaults. The step time scales with the square root of the leg length, like a
 * pendulum's period.
 */
export function resolveStrideOptions(
  style: Style,
  leg: LegShape,
  overrides: { readonly support?: Support; readonly stepTime?: number; readonly cushion?: number },
): StrideOptions {
  return {
    leg,
    support: overrides.support ?? style.support,
    stepSeconds: overrides.stepTime ?? style.stepSeconds * Math.sqrt((leg.thigh + leg.shin) / DEFAULT_LEG_LENGTH),
    cushionSeconds: overrides.cushion,
  };
}
