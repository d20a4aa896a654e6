import { encode } from 'fast-png';
import { type FloatMap, normalizeHeights } from '../geometry/heightfield/heightfield.ts';

/** Encodes a height field as a 16-bit greyscale PNG, from black at its minimum to white at its maximum. */
export function writeHeightPng(map: FloatMap): Uint8Array {
  return encode({
    width: map.width,
    height: map.height,
    channels: 1,
    depth: 16,
    data: Uint16Array.from(normalizeHeights(map), (fraction) => Math.round(65535 * fraction)),
  });
}
