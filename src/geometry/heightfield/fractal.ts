import { hashPair, randomAt } from '../../math/random.ts';
import type { Vec2 } from '../../math/vec2.ts';
import type { FloatMap } from './heightfield.ts';

/** Options of `fractalHeights`. */
export interface FractalOptions {
  /** The grid has 2^levels + 1 points per side. */
  readonly levels: number;
  /** The fractal dimension, from 2, smooth, toward 3. */
  readonly dimension: number;
  readonly seed?: number;
  /** The integer coordinates, along x and z, of a tile of the infinite terrain. */
  readonly tile?: Vec2;
}

/**
 * A fractal height field by successive random additions: each level doubles the grid by interpolation, and adds smaller
 * noise to every point. The noise depends only on the level and the position, and a border only on itself, so
 * independently generated tiles match.
 */
export function fractalHeights({ levels, dimension, seed = 1, tile = [0, 0] }: FractalOptions): FloatMap {
  const persistence = 2 ** (dimension - 3);
  let values = new Float32Array(4);
  for (let level = 0, side = 2; level <= levels; level++, side = 2 * side - 1) {
    const coarse = values;
    const coarseSide = level > 0 ? (side + 1) / 2 : 0;
    // The last level also includes the variance of all finer levels, or the surface would be too smooth at the grid
    // scale.
    const deviation = persistence ** level / (level === levels ? Math.sqrt(1 - persistence * persistence) : 1);
    const radiusSeed = hashPair(seed, 2 * level);
    const angleSeed = hashPair(seed, 2 * level + 1);
    values = new Float32Array(side * side);
    for (let row = 0; row < side; row++) {
      const above = (row >> 1) * coarseSide;
      const below = ((row + 1) >> 1) * coarseSide;
      const z = tile[1] * (side - 1) + row;
      for (let column = 0; column < side; column++) {
        const left = column >> 1;
        const right = (column + 1) >> 1;
        const x = tile[0] * (side - 1) + column;
        const interpolated =
          level > 0
            ? (coarse[above + left] + coarse[above + right] + (coarse[below + left] + coarse[below + right])) / 4
            : 0;
        const gaussian =
          Math.sqrt(-2 * Math.log(1 - randomAt(radiusSeed, x, z))) * Math.cos(2 * Math.PI * randomAt(angleSeed, x, z));
        values[row * side + column] = interpolated + deviation * gaussian;
      }
    }
  }
  return { width: 2 ** levels + 1, height: 2 ** levels + 1, values };
}
