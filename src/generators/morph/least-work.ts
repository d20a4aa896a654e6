// Sederberg and Greenwood, "A Physically Based Approach to 2-D Shape Blending" (1992): a shape is a wire, and the best
// correspondence minimizes the work of stretching and bending it.

/**
 * A polyline. Edge i has a length, as a fraction of the whole outline, and ends at a vertex with a turning angle in
 * radians.
 */
export interface Wire {
  readonly lengths: Float64Array;
  readonly turningAngles: Float64Array;
}

/** The moves of the dynamic program: both wires advance by an edge, or only one does. */
export const ADVANCE_BOTH = 0;
export const ADVANCE_FIRST = 1;
export const ADVANCE_SECOND = 2;

/**
 * The work of deforming an edge and its end vertex into another. An unmatched edge is paired with one of zero length.
 */
export function computeEdgeWork(
  length: number,
  angle: number,
  otherLength: number,
  otherAngle: number,
  bendingWeight: number,
): number {
  return (2 * (length - otherLength) ** 2) / (length + otherLength) + bendingWeight * Math.abs(angle - otherAngle);
}

/**
 * The minimum work from wire `a` to wire `b`. `moves`, if given, receives the last move into each cell of the table.
 */
export function computeMinimumWork(a: Wire, b: Wire, bendingWeight: number, moves?: Uint8Array): number {
  const width = b.lengths.length + 1;
  const insertionCosts = b.lengths.map((length, j) => computeEdgeWork(0, 0, length, b.turningAngles[j], bendingWeight));
  const row = new Float64Array(width);
  for (let j = 1; j < width; j++) row[j] = row[j - 1] + insertionCosts[j - 1];
  moves?.fill(ADVANCE_SECOND, 0, width);
  for (let i = 0; i < a.lengths.length; i++) {
    const length = a.lengths[i];
    const angle = a.turningAngles[i];
    const deletionCost = computeEdgeWork(length, angle, 0, 0, bendingWeight);
    let diagonal = row[0];
    row[0] += deletionCost;
    if (moves) moves[(i + 1) * width] = ADVANCE_FIRST;
    for (let j = 1; j < width; j++) {
      const both = diagonal + computeEdgeWork(length, angle, b.lengths[j - 1], b.turningAngles[j - 1], bendingWeight);
      const first = row[j] + deletionCost;
      const second = row[j - 1] + insertionCosts[j - 1];
      diagonal = row[j];
      row[j] = Math.min(both, first, second);
      if (moves)
        moves[(i + 1) * width + j] = row[j] === both ? ADVANCE_BOTH : first < second ? ADVANCE_FIRST : ADVANCE_SECOND;
    }
  }
  return row[width - 1];
}

/** The vertex pairs along the optimal path, from the first vertex of each wire to the last. */
export function findMinimumWorkPairs(a: Wire, b: Wire, bendingWeight: number): [number, number][] {
  const width = b.lengths.length + 1;
  const moves = new Uint8Array((a.lengths.length + 1) * width);
  computeMinimumWork(a, b, bendingWeight, moves);
  const pairs: [number, number][] = [[a.lengths.length, width - 1]];
  for (let [i, j] = pairs[0]; i + j > 0; pairs.push([i, j])) {
    const move = moves[i * width + j];
    i -= Number(move !== ADVANCE_SECOND);
    j -= Number(move !== ADVANCE_FIRST);
  }
  return pairs.reverse();
}
