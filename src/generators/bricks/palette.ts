import { linearFromSrgb, srgbFromLinear } from '../../math/color.ts';
import { clamp } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { REAL_COLORS, type RealColor } from './real-parts.ts';

/** `kept` preserves colours, and `real` maps each to the nearest colour of real bricks. */
export type Palette = 'kept' | 'real';

/**
 * Up to this many colours are preserved exactly. More come from a texture or a gradient, and would allow only 1x1
 * bricks.
 */
const MAX_EXACT_COLORS = 32;

/** The Oklab distance below which two colours are merged. */
const MERGE_DISTANCE = 0.06;

export function packLinearToSrgb(linear: ArrayLike<number>): number {
  const toByte = (channel: number): number => Math.round(255 * srgbFromLinear(clamp(linear[channel])));
  return (toByte(0) << 16) | (toByte(1) << 8) | toByte(2);
}

/** Converts sRGB to the perceptually uniform Oklab colour space (Björn Ottosson, 2020). */
function toOklab(color: number): Vec3 {
  const [r, g, b] = [16, 8, 0].map((shift) => linearFromSrgb(((color >> shift) & 255) / 255));
  const l = Math.cbrt(0.4122214708 * r + 0.5363325363 * g + 0.0514459929 * b);
  const m = Math.cbrt(0.2119034982 * r + 0.6806995451 * g + 0.1073969566 * b);
  const s = Math.cbrt(0.0883024619 * r + 0.2817188376 * g + 0.6299787005 * b);
  return [
    0.2104542553 * l + 0.793617785 * m - 0.0040720468 * s,
    1.9779984951 * l - 2.428592205 * m + 0.4505937099 * s,
    0.0259040371 * l + 0.7827717662 * m - 0.808675766 * s,
  ];
}

function findNearestIndex(candidates: readonly Vec3[], lab: Vec3): number {
  return candidates.reduce(
    (bestIndex, candidate, i) =>
      vec3.distance(candidate, lab) < vec3.distance(candidates[bestIndex], lab) ? i : bestIndex,
    0,
  );
}

let realColorLabs: Vec3[] | undefined;

export function findNearestRealColor(color: number): RealColor {
  realColorLabs ??= REAL_COLORS.map((real) => toOklab(real[2]));
  return REAL_COLORS[findNearestIndex(realColorLabs, toOklab(color))];
}

/** Maps each colour of a histogram to its quantised colour. Similar colours merge into the most frequent one. */
export function quantizeColors(counts: ReadonlyMap<number, number>, palette: Palette): Map<number, number> {
  const colors = [...counts].sort((a, b) => b[1] - a[1]).map(([color]) => color);
  if (palette === 'real') return new Map(colors.map((color) => [color, findNearestRealColor(color)[2]]));
  if (colors.length <= MAX_EXACT_COLORS) return new Map(colors.map((color) => [color, color]));
  const paletteColors: number[] = [];
  const labs: Vec3[] = [];
  for (const color of colors) {
    const lab = toOklab(color);
    if (labs.some((other) => vec3.distance(other, lab) < MERGE_DISTANCE)) continue;
    paletteColors.push(color);
    labs.push(lab);
  }
  return new Map(colors.map((color) => [color, paletteColors[findNearestIndex(labs, toOklab(color))]]));
}
