import type { FloatMap } from '../../geometry/heightfield/heightfield.ts';
import { EASES } from '../../math/easing.ts';
import { clamp } from '../../math/scalar.ts';

const SIZE = 200;

/** A carved flower in a ring of beads, with heights in pixels. */
export function createRosette(): FloatMap {
  const getDomeHeight = (distance: number): number => EASES.smooth(clamp(1.6 * (1 - distance * distance)));
  const values = new Float32Array(SIZE * SIZE).map((_, i) => {
    const [x, y] = [i % SIZE, Math.floor(i / SIZE)].map((index) => (2 * index + 1) / SIZE - 1);
    const radius = Math.hypot(x, y);
    const angle = Math.atan2(y, x);
    const getPetalHeight = (petalRadius: number, phase: number): number => {
      const wave = Math.cos(8 * angle + phase);
      return getDomeHeight(radius / (petalRadius * (0.8 + 0.2 * wave))) * (1 + (0.25 * wave * radius) / petalRadius);
    };
    const beads = Math.exp(-(((radius - 0.86) / 0.055) ** 2)) * (0.72 + 0.28 * Math.cos(32 * angle));
    return (
      7 * getPetalHeight(0.76, 0) +
      6 * getPetalHeight(0.48, Math.PI) +
      6 * Math.exp(-((radius / 0.12) ** 2)) +
      5 * beads
    );
  });
  return { width: SIZE, height: SIZE, values };
}
