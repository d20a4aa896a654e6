import { randomAt } from '../../../math/random.ts';
import { clamp, lerp } from '../../../math/scalar.ts';

/** Tileable value noise in [0, 1], with `columns` by `rows` cells. */
function sampleValueNoise(u: number, v: number, columns: number, rows: number): number {
  const x = u * columns;
  const y = v * rows;
  const getLatticeValue = (i: number, j: number): number =>
    randomAt(columns, (Math.floor(x) + i) % columns, (Math.floor(y) + j) % rows);
  const [s, t] = [x % 1, y % 1].map((fraction) => fraction * fraction * (3 - 2 * fraction));
  return lerp(
    lerp(getLatticeValue(0, 0), getLatticeValue(1, 0), s),
    lerp(getLatticeValue(0, 1), getLatticeValue(1, 1), s),
    t,
  );
}

/** Bark brightness, with u around the stem and v along it. */
export const BARK_TEXTURES: Readonly<Record<string, (u: number, v: number) => number>> = {
  furrowed: (u, v) =>
    0.5 + 0.4 * clamp(4 * Math.abs(sampleValueNoise(u, v, 20, 4) - 0.5)) + 0.1 * sampleValueNoise(u, v, 48, 32),
  papery: (u, v) =>
    1 -
    0.8 * clamp(9 * (sampleValueNoise(u, v, 4, 14) * sampleValueNoise(u, v, 7, 5) - 0.42)) -
    0.15 * sampleValueNoise(u, v, 6, 48),
};
