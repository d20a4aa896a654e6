import { circle, type Ring, star } from '../../geometry/polygon/outline.ts';

const roundRing = (ring: Ring): Ring => ring.map(([x, y]) => [Number(x.toFixed(3)), Number(y.toFixed(3))]);

export const STAR: readonly Ring[] = [roundRing(star(5, 1)), roundRing(circle(0.16, { segments: 10 }))];

/** Its eye is a hole. */
export const FISH: readonly Ring[] = [
  [
    [1.15, 0],
    [0.92, 0.3],
    [0.5, 0.5],
    [-0.1, 0.9],
    [0, 0.48],
    [-0.55, 0.14],
    [-1.15, 0.62],
    [-0.95, 0],
    [-1.15, -0.62],
    [-0.55, -0.14],
    [0, -0.46],
    [-0.05, -0.78],
    [0.45, -0.5],
    [0.92, -0.3],
  ],
  roundRing(circle(0.09, { segments: 10, center: [0.68, 0.12] })),
];
