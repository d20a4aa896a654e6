import { keys } from '../../math/keyframes.ts';
import type { contourParam } from './contour.ts';
import { createLobedRing } from './plane.ts';

const createBloomTrack = <T>(closed: T, open: T): ReturnType<typeof keys<T>> =>
  keys({ 0: open, 2: closed, 4: open }, 'smooth');

/** A vase whose lip closes and opens like a flower. Its contours go up the outside and then down the inside. */
export const VASE: readonly NonNullable<Parameters<typeof contourParam.parse>[0]>[] = [
  { height: 0, scale: 0.36, color: '#16305c' },
  { height: 0.14, scale: 0.33, color: '#16305c' },
  { height: 0.5, scale: 0.64, points: createLobedRing(0.14), color: '#1c5596' },
  { height: 0.98, scale: 0.64, points: createLobedRing(0.14), color: '#2386bd' },
  { height: 1.42, scale: 0.25, color: '#4cc3c9' },
  {
    height: createBloomTrack(2.1, 1.95),
    scale: createBloomTrack(0.3, 0.66),
    points: createBloomTrack(createLobedRing(0.05, 0.04), createLobedRing(0.25, 0.1)),
    color: '#fff1d0',
  },
  { height: 1.55, scale: 0.19, color: '#f08a3c' },
  { height: 1.1, scale: 0.15, color: '#7a2412' },
];
