import type { Vec2 } from '../../math/vec2.ts';

/** The edges of a closed ring, as pairs of consecutive vertices. */
export function getRingEdges<T>(ring: readonly T[]): [T, T][] {
  return ring.map((point, i) => [point, ring[(i + 1) % ring.length]]);
}

/**
 * Sweep and prune: the pairs of rings whose AABBs are within `margin`, with the lower index first. Stops after more
 * than `maxPairs`.
 */
export function findNearbyRingPairs(
  rings: readonly (readonly Vec2[])[],
  margin: number,
  maxPairs = Infinity,
): [number, number][] {
  const [minima, maxima] = [Math.min, Math.max].map((reduce) =>
    rings.map((ring) => [0, 1].map((axis) => reduce(...ring.map((point) => point[axis])))),
  );
  const [distinctXCount, distinctYCount] = [0, 1].map((axis) => new Set(minima.map((minimum) => minimum[axis])).size);
  const [axis, otherAxis] = distinctXCount > distinctYCount ? [0, 1] : [1, 0];
  const order = [...rings.keys()].sort((a, b) => minima[a][axis] - minima[b][axis]);
  const pairs: [number, number][] = [];
  order.forEach((a, i) => {
    for (
      let j = i + 1;
      pairs.length <= maxPairs && j < order.length && minima[order[j]][axis] <= maxima[a][axis] + margin;
      j++
    ) {
      const b = order[j];
      if (
        minima[b][otherAxis] <= maxima[a][otherAxis] + margin &&
        minima[a][otherAxis] <= maxima[b][otherAxis] + margin
      )
        pairs.push([Math.min(a, b), Math.max(a, b)]);
    }
  });
  return pairs.sort((p, q) => p[0] - q[0] || p[1] - q[1]);
}
