import { lerp } from '../../../math/scalar.ts';
import {
  HEADING,
  IS_JOINED,
  METADATA_SIZE,
  MIN_BEND_COSINE,
  PARENT,
  PART_SIZE,
  Parts,
  SEGMENT,
  SIDE_COUNT,
  SIZE,
  SUBTYPE,
  WEIGHT,
} from '../turtle/parts.ts';
import type { GrowthHistory } from './history.ts';
import { RELATIVE_EPSILON } from './rig.ts';

/** One derivation step of a fractal figure, as a morph: each vertex moves linearly from `before` to `after`. */
export interface Stage {
  /** Identical part lists, restricted to the parts that are visible in either state. */
  readonly before: Parts;
  readonly after: Parts;
  /** Per segment, the one that continues its tube, or -1. */
  readonly nextSegments: Int32Array;
}

/** Tubes have 6 sides in both states, or 3 in a stage with more parts than this. */
const MAX_HEXAGONAL_PARTS = 2000;
/** As a fraction of the figure's size. */
const MAX_DEVIATION = 0.15;

/**
 * Whether interpolating the last step's angles deviates far from a linear morph, as for a curve whose turns do not sum
 * to zero.
 */
export function hasLargeDeviation(history: GrowthHistory): boolean {
  const { lastSample, samplesPerKeyframe, final, size } = history;
  if (samplesPerKeyframe < 2) return false;
  const before = history.interpretSample(lastSample - samplesPerKeyframe).copy();
  const half = Math.floor(samplesPerKeyframe / 2);
  const { numbers } = history.interpretSample(lastSample - samplesPerKeyframe + half);
  for (let offset = 0; offset < PART_SIZE * final.count; offset += PART_SIZE) {
    for (let i = offset; i < offset + 3; i++)
      if (
        Math.abs(numbers[i] - lerp(before.numbers[i], final.numbers[i], half / samplesPerKeyframe)) >
        MAX_DEVIATION * size
      )
        return true;
  }
  return false;
}

/** Returns the parts in `keepMask`, each reparented to its nearest kept ancestor. */
function filterParts(parts: Parts, keepMask: Uint8Array): Parts {
  const filtered = new Parts();
  const newIndices = new Int32Array(parts.count);
  const sides = keepMask.reduce((sum, flag) => sum + flag, 0) > MAX_HEXAGONAL_PARTS ? 3 : 6;
  for (let part = 0; part < parts.count; part++) {
    newIndices[part] = newIndices[parts.getParent(part)] ?? -1;
    if (!keepMask[part]) continue;
    const newIndex = filtered.add();
    filtered.numbers.set(parts.numbers.subarray(PART_SIZE * part, PART_SIZE * (part + 1)), PART_SIZE * newIndex);
    filtered.metadata.set(
      parts.metadata.subarray(METADATA_SIZE * part, METADATA_SIZE * (part + 1)),
      METADATA_SIZE * newIndex,
    );
    filtered.metadata[METADATA_SIZE * newIndex + PARENT] = newIndices[part];
    filtered.metadata[METADATA_SIZE * newIndex + SIDE_COUNT] ||= filtered.metadata[METADATA_SIZE * newIndex + SUBTYPE]
      ? 0
      : sides;
    newIndices[part] = newIndex;
  }
  return filtered;
}

/**
 * Divides each segment evenly among the zero-length segments that precede it or end its polyline, so that the morph
 * starts uniformly.
 */
function distributeSegments(parts: Parts, successors: Int32Array, epsilon: number): void {
  const { numbers: m, metadata } = parts;
  const continuesParent = (part: number): boolean => successors[parts.getParent(part)] === part;
  const isDegenerate = Uint8Array.from(successors, (_, part) =>
    Number(parts.getType(part) === SEGMENT && !parts.isVisible(part, epsilon)),
  );
  for (let part = 0; part < parts.count; part++) {
    if (isDegenerate[part] || parts.getType(part) !== SEGMENT) continue;
    const chain = [part];
    for (
      let current = part;
      continuesParent(current) && isDegenerate[parts.getParent(current)];
      current = parts.getParent(current)
    )
      chain.push(parts.getParent(current));
    chain.reverse();
    const tail: number[] = [];
    let nextPart = successors[part];
    for (; isDegenerate[nextPart]; nextPart = successors[nextPart]) tail.push(nextPart);
    if (nextPart < 0) chain.push(...tail);
    const template = m.slice(PART_SIZE * part, PART_SIZE * (part + 1));
    template[SIZE + 1] /= chain.length;
    chain.forEach((piece, n) => {
      m.set(template.subarray(0, SIZE + 3), PART_SIZE * piece);
      for (let axis = 0; axis < 3; axis++)
        m[PART_SIZE * piece + axis] += n * template[SIZE + 1] * template[HEADING + axis];
      m[PART_SIZE * piece + WEIGHT] = 1;
    });
  }
  for (let part = 0; part < parts.count; part++) {
    if (!isDegenerate[part] || parts.isVisible(part, 0)) continue;
    m.fill(0, PART_SIZE * part + SIZE, PART_SIZE * part + SIZE + 3);
    for (let axis = 0; axis < 3 && metadata[METADATA_SIZE * part + IS_JOINED]; axis++)
      m[PART_SIZE * part + axis] = parts.getEndCoordinate(parts.getParent(part), axis);
  }
}

function createStage(from: Parts, to: Parts, epsilon: number): Stage {
  const keepMask = new Uint8Array(to.count).map((_, part) =>
    Number(from.isVisible(part, epsilon) || to.isVisible(part, epsilon)),
  );
  const states = [filterParts(from, keepMask), filterParts(to, keepMask)];
  const [before, after] = states;
  // The last segment that starts at another's end continues it. Earlier ones are its branches.
  const successors = new Int32Array(after.count).fill(-1);
  for (let part = 0; part < after.count; part++) {
    const parent = after.getParent(part);
    const isJoined =
      parent >= 0 &&
      after.getType(part) === SEGMENT &&
      after.getType(parent) === SEGMENT &&
      after.metadata[METADATA_SIZE * part + SUBTYPE] === after.metadata[METADATA_SIZE * parent + SUBTYPE] &&
      states.every((parts) => parts.getDistanceToParent(part) < 10 * epsilon);
    after.metadata[METADATA_SIZE * part + IS_JOINED] = before.metadata[METADATA_SIZE * part + IS_JOINED] =
      Number(isJoined);
    if (isJoined) successors[parent] = part;
  }
  for (const parts of states) distributeSegments(parts, successors, epsilon);
  const nextSegments = successors.map((part) =>
    part >= 0 && states.every((parts) => parts.getBendCosine(part) > MIN_BEND_COSINE) ? part : -1,
  );
  return { before, after, nextSegments };
}

/** Creates one stage per pair of consecutive `keyframes`. The first keyframe is 0. */
export function createStages(history: GrowthHistory, keyframes: readonly number[]): Stage[] {
  const { samplesPerKeyframe, size } = history;
  let from = history.interpretSample(0).copy();
  return keyframes.slice(1).map((keyframe) => {
    const to = history.interpretSample(keyframe * samplesPerKeyframe).copy();
    const stage = createStage(from, to, RELATIVE_EPSILON * size);
    from = to;
    return stage;
  });
}
