// Keyframe reduction. Every sample is checked against the value that a player interpolates there, so the error bound is
// exact.

/** Whether interpolating between the samples `from` and `to` is within tolerance of every sample between them. */
export type SpanTest = (from: number, to: number) => boolean;

/**
 * Greedily selects the samples to keep, including the first and last. Each span is nearly the longest within tolerance.
 */
export function reduceKeys(count: number, isWithinTolerance: SpanTest): number[] {
  const keys = [0];
  for (let from = 0, previousSpan = 2; from < count - 1;) {
    // Galloping search, then bisection. It starts at the previous span's length, because adjacent spans are similar.
    let lastPassing = from + 1;
    let firstFailing = count;
    for (let probe = from + previousSpan, stride = 1; firstFailing - lastPassing > 1; stride *= 2) {
      const to = Math.max(lastPassing + 1, Math.min(firstFailing - 1, probe));
      if (isWithinTolerance(from, to)) lastPassing = to;
      else firstFailing = to;
      probe =
        firstFailing === count
          ? lastPassing + stride
          : lastPassing === from + 1 && stride === 1
            ? firstFailing - 1
            : (lastPassing + firstFailing) >> 1;
    }
    keys.push(lastPassing);
    previousSpan = lastPassing - from;
    from = lastPassing;
  }
  return keys;
}

/**
 * The squared distance from `samples[offset]` to the interpolation of `from[fromOffset]` and `to[toOffset]` at
 * `fraction`.
 */
function getLerpErrorSquared(
  from: Float32Array,
  fromOffset: number,
  to: Float32Array,
  toOffset: number,
  fraction: number,
  samples: Float32Array,
  offset: number,
): number {
  const x = from[fromOffset] + (to[toOffset] - from[fromOffset]) * fraction - samples[offset];
  const y = from[fromOffset + 1] + (to[toOffset + 1] - from[fromOffset + 1]) * fraction - samples[offset + 1];
  const z = from[fromOffset + 2] + (to[toOffset + 2] - from[fromOffset + 2]) * fraction - samples[offset + 2];
  return x * x + y * y + z * z;
}

/** For one xyz per sample. */
export function isVectorSpanWithin(
  times: Float64Array,
  samples: Float32Array,
  tolerance: number,
  from: number,
  to: number,
): boolean {
  const rate = 1 / (times[to] - times[from]);
  for (let i = from + 1; i < to; i++) {
    if (
      getLerpErrorSquared(samples, 3 * from, samples, 3 * to, (times[i] - times[from]) * rate, samples, 3 * i) >
      tolerance * tolerance
    )
      return false;
  }
  return true;
}

/** For an array of vertex positions per sample. */
export function isMorphSpanWithin(
  times: Float64Array,
  framePositions: readonly Float32Array[],
  tolerance: number,
  from: number,
  to: number,
): boolean {
  for (let i = from + 1; i < to; i++) {
    if (framePositions[i] === framePositions[from] && framePositions[i] === framePositions[to]) continue;
    const fraction = (times[i] - times[from]) / (times[to] - times[from]);
    for (let offset = 0; offset < framePositions[i].length; offset += 3)
      if (
        getLerpErrorSquared(
          framePositions[from],
          offset,
          framePositions[to],
          offset,
          fraction,
          framePositions[i],
          offset,
        ) >
        tolerance * tolerance
      )
        return false;
  }
  return true;
}

/** Negates quaternions where needed, so that each is in the same hemisphere as its predecessor. */
export function alignQuaternionSigns(q: Float32Array): void {
  for (let offset = 4; offset < q.length; offset += 4) {
    if (
      q[offset] * q[offset - 4] +
        q[offset + 1] * q[offset - 3] +
        q[offset + 2] * q[offset - 2] +
        q[offset + 3] * q[offset - 1] >=
      0
    )
      continue;
    for (let k = offset; k < offset + 4; k++) q[k] = -q[k];
  }
}

/**
 * The squared chord from the quaternion at `offset` to the nlerp of those at `from` and `to`, whose dot product is
 * `cosine`.
 */
function getNlerpErrorSquared(
  q: Float32Array,
  from: number,
  to: number,
  cosine: number,
  fraction: number,
  offset: number,
): number {
  const inverseNorm = 1 / Math.sqrt(1 - 2 * fraction * (1 - fraction) * (1 - cosine));
  const u = (1 - fraction) * inverseNorm;
  const v = fraction * inverseNorm;
  const x = u * q[from] + v * q[to] - q[offset];
  const y = u * q[from + 1] + v * q[to + 1] - q[offset + 1];
  const z = u * q[from + 2] + v * q[to + 2] - q[offset + 2];
  const w = u * q[from + 3] + v * q[to + 3] - q[offset + 3];
  return x * x + y * y + z * z + w * w;
}

/**
 * For sign-aligned quaternions. `tolerance` is a chord length, which is half the angular error. glTF specifies slerp
 * but Blender uses nlerp, so a span must be within tolerance under both.
 */
export function isRotationSpanWithin(
  times: Float64Array,
  q: Float32Array,
  tolerance: number,
  from: number,
  to: number,
): boolean {
  const a = 4 * from;
  const b = 4 * to;
  const cosine = Math.min(1, q[a] * q[b] + q[a + 1] * q[b + 1] + q[a + 2] * q[b + 2] + q[a + 3] * q[b + 3]);
  if (cosine < 0.5) return false;
  const halfAngle = Math.acos(cosine) / 2;
  const tangent = Math.sqrt((1 - cosine) / (1 + cosine));
  // Slerp and nlerp differ by at most 0.13 halfAngle³, so slerp is checked only if nlerp leaves a smaller margin.
  const safeErrorSquared = Math.max(0, tolerance - 0.14 * halfAngle ** 3) ** 2;
  const rate = 1 / (times[to] - times[from]);
  for (let i = from + 1; i < to; i++) {
    const fraction = (times[i] - times[from]) * rate;
    const error = getNlerpErrorSquared(q, a, b, cosine, fraction, 4 * i);
    if (error <= safeErrorSquared) continue;
    if (
      error > tolerance * tolerance ||
      getNlerpErrorSquared(q, a, b, cosine, 0.5 + Math.tan((2 * fraction - 1) * halfAngle) / (2 * tangent), 4 * i) >
        tolerance * tolerance
    )
      return false;
  }
  return true;
}

/** A material animation is baked in at most this many states. */
export const MAX_STATES = 32;

/**
 * Maps each frame to one of at most `MAX_STATES` representative frames, by farthest-point sampling from the first and
 * last until all are within `tolerance`.
 */
export function chooseStates(count: number, distance: (a: number, b: number) => number, tolerance: number): Int32Array {
  const representatives = new Int32Array(count);
  const distances = Float64Array.from(representatives, (_, frame) => distance(0, frame));
  for (let chosenCount = 1; chosenCount < MAX_STATES; chosenCount++) {
    const farthest =
      chosenCount === 1 && distances[count - 1] > tolerance
        ? count - 1
        : distances.reduce((best, value, i) => (value > distances[best] ? i : best), 0);
    if (distances[farthest] <= tolerance) break;
    for (let frame = 0; frame < count; frame++) {
      const newDistance = distances[frame] > 0 ? distance(farthest, frame) : 0;
      if (newDistance < distances[frame]) {
        distances[frame] = newDistance;
        representatives[frame] = farthest;
      }
    }
  }
  return representatives;
}
