import type { Keyframes } from '../../math/keyframes.ts';
import type { Vec3 } from '../../math/vec3.ts';

/** Eases from `start` to `turningPoint` and back, in a loop of four seconds. */
function createOscillation(start: Vec3, turningPoint: Vec3, turningTime = 2): Keyframes<Vec3> {
  const keyframes: [number, Vec3][] = [
    [0, start],
    [turningTime, turningPoint],
    [4, start],
  ];
  return { keys: keyframes.map(([time, value]) => ({ time, value, ease: 'smooth' })) };
}

/** The default scene, a lava lamp: a pool at the bottom, a cap at the top, and drops that pass between them. */
export const LAVA = [
  { center: [-0.2, 0.2, 0.08] as Vec3, radius: 0.52, color: '#ffb703' },
  { center: [0.2, 0.18, -0.08] as Vec3, radius: 0.48, color: '#ffa200' },
  { center: createOscillation([0.05, 1.62, 0], [-0.08, 1.55, 0.04]), radius: 0.5, color: '#7b2ff7' },
  { center: createOscillation([-0.12, 0.38, 0.05], [-0.3, 1.3, 0.12], 2.2), radius: 0.46, color: '#ff4d2e' },
  { center: createOscillation([0.26, 1.38, -0.05], [0.34, 0.42, -0.1], 1.8), radius: 0.42, color: '#e5247a' },
  { center: createOscillation([0.3, 0.5, 0.3], [0.16, 1.08, 0.34], 1.3), radius: 0.3, color: '#ff7a1a' },
  { center: createOscillation([-0.38, 1.1, -0.12], [-0.2, 0.55, -0.34], 2.7), radius: 0.32, color: '#c026d3' },
];
