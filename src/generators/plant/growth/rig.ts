import { affineFromPose, invertAffine, POSE_SIZE, ROTATION, SCALE, writeMatrix4 } from '../../../math/affine.ts';
import { createRange } from '../../../math/arrays.ts';
import { quatFromAxes } from '../../../math/quaternion.ts';
import { lerp } from '../../../math/scalar.ts';
import type { Vec3 } from '../../../math/vec3.ts';
import * as vec3 from '../../../math/vec3.ts';
import { linkStems } from '../meshing/stems.ts';
import { HEADING, ORGAN, PART_SIZE, type Parts, SEGMENT, SIZE, VERTEX, WEIGHT } from '../turtle/parts.ts';
import { ColorTracks } from './color-tracks.ts';
import type { GrowthHistory } from './history.ts';
import { groupParts, type JointGroups } from './joint-groups.ts';

/** Layout of a joint sample: origin, axis scaled by length, frame (heading and side), and the two transverse scales. */
const AXIS = 3;
const FRAME = 6;
const SCALE_X = 12;
const SCALE_Z = 13;
const SAMPLE_SIZE = 14;

/** How a joint follows its group: exactly (one part), by stretching between the two ends, or by uniform scaling. */
const EXACT = 0;
const STRETCH = 1;
const UNIFORM_SCALE = 2;

const getLength = (x: number, y: number, z: number): number => Math.sqrt(x * x + y * y + z * z);

/** Parts smaller than this fraction of the plant's size are invisible. */
export const RELATIVE_EPSILON = 1e-6;

/**
 * The joints of a growing plant. A joint's bind pose is the final sample or, if all its parts are gone by then, the
 * sample where they are largest.
 */
export class PlantRig {
  readonly groups: JointGroups;
  /** Each part in the bind pose of its joint, and whether it is visible there. */
  readonly bindParts: Parts;
  readonly visibility: Uint8Array;
  /** Per segment, the one that continues its tube, or -1. */
  readonly nextSegments: Int32Array;
  /** Per joint, the length of its axis in the bind pose. */
  readonly lengths: Float64Array;
  readonly colorTracks: ColorTracks;
  private readonly samples: Float32Array[] = [];
  private readonly modes: Uint8Array;
  private readonly bindSamples: Int32Array;

  constructor(history: GrowthHistory, budget: number, progress?: (fraction: number) => void) {
    const { final, lastSample, samplesPerKeyframe } = history;
    const epsilon = RELATIVE_EPSILON * history.size;
    // Transient organs, such as petals, cannot share a joint with parts that outlive them.
    const transientOrgans = Array.from(createRange(final.count)).filter(
      (part) => final.getType(part) === ORGAN && !final.isVisible(part, epsilon),
    );
    const groups = groupParts(final, budget, new Set(transientOrgans.length <= budget ? transientOrgans : []));
    const { starts, items, count } = groups;
    this.groups = groups;
    this.bindParts = final.copy();
    this.nextSegments = linkStems(final, (part) => final.isVisible(part, epsilon));
    this.modes = Uint8Array.from(groups.endParts, (end, group) =>
      starts[group + 1] - starts[group] === 1 ? EXACT : end < 0 ? UNIFORM_SCALE : STRETCH,
    );
    this.colorTracks = new ColorTracks(final.count, history.view);
    this.bindSamples = new Int32Array(count).fill(lastSample);
    const maxSizes = new Float64Array(count);
    for (let part = 0; part < final.count; part++)
      if (final.isVisible(part, epsilon)) maxSizes[groups.groupIndices[part]] = Infinity;
    const transientGroups = Array.from(maxSizes.keys()).filter((group) => maxSizes[group] === 0);
    const isMeasured = Uint8Array.from(groups.groupIndices, (group, part) =>
      Number(maxSizes[group] === 0 || final.isVisible(part, epsilon)),
    );
    for (let sample = 0; sample <= lastSample; sample++) {
      progress?.(sample / (lastSample + 1));
      const parts = sample === lastSample ? final : history.interpretSample(sample);
      this.samples.push(this.measureJoints(parts, isMeasured));
      if (sample % samplesPerKeyframe === 0) this.colorTracks.addKeyframe(parts, epsilon);
      for (const group of sample % samplesPerKeyframe === 0 ? transientGroups : []) {
        const groupMembers = items.subarray(starts[group], starts[group + 1]);
        const groupSize = groupMembers.reduce(
          (sum, part) =>
            sum + (parts.isVisible(part, epsilon) ? epsilon + Math.abs(parts.numbers[PART_SIZE * part + SIZE + 1]) : 0),
          0,
        );
        if (groupSize === 0 || groupSize < maxSizes[group]) continue;
        maxSizes[group] = groupSize;
        this.bindSamples[group] = sample;
        for (const part of groupMembers)
          this.bindParts.numbers.set(
            parts.numbers.subarray(PART_SIZE * part, PART_SIZE * (part + 1)),
            PART_SIZE * part,
          );
      }
    }
    this.visibility = Uint8Array.from(groups.groupIndices, (_, part) =>
      Number(this.bindParts.isVisible(part, epsilon)),
    );
    this.lengths = Float64Array.from(this.bindSamples, (sample, group) => this.normalizeScales(group, sample, epsilon));
  }

  /**
   * Writes each joint's pose at `sample`, which may be fractional. Endpoints are interpolated, so adjacent joints stay
   * connected.
   */
  writePoses(sample: number, poses: Float64Array): void {
    for (let group = 0; group < this.groups.count; group++) this.writePose(group, sample, poses);
  }

  computeInverseBindMatrices(): Float32Array {
    const matrices = new Float32Array(16 * this.groups.count);
    const poses = new Float64Array(POSE_SIZE * this.groups.count);
    this.bindSamples.forEach((sample, group) => {
      this.writePose(group, sample, poses);
      poses.fill(1, POSE_SIZE * group + SCALE, POSE_SIZE * (group + 1));
      writeMatrix4(matrices, 16 * group, invertAffine(affineFromPose(poses, POSE_SIZE * group)));
    });
    return matrices;
  }

  private writePose(group: number, sample: number, poses: Float64Array): void {
    const from = this.samples[Math.floor(sample)];
    const to = this.samples[Math.ceil(sample)];
    const fraction = sample % 1;
    const interpolate = (n: number): number =>
      lerp(from[SAMPLE_SIZE * group + n], to[SAMPLE_SIZE * group + n], fraction);
    const interpolateVector = (n: number): Vec3 => [interpolate(n), interpolate(n + 1), interpolate(n + 2)];
    const axis = interpolateVector(AXIS);
    const scaleY = getLength(axis[0], axis[1], axis[2]) / this.lengths[group];
    const y = vec3.normalize(scaleY > 1e-3 ? axis : interpolateVector(FRAME));
    const x = vec3.perpendicular(y, interpolateVector(FRAME + 3));
    const offset = POSE_SIZE * group;
    for (let n = 0; n < 3; n++) poses[offset + n] = interpolate(n);
    poses.set(quatFromAxes(x, y, vec3.cross(x, y)), offset + ROTATION);
    poses[offset + SCALE] = interpolate(SCALE_X);
    poses[offset + SCALE + 1] = scaleY;
    poses[offset + SCALE + 2] = interpolate(SCALE_Z);
  }

  /** `isMeasured` excludes the parts that their group does not draw. */
  private measureJoints(parts: Parts, isMeasured: Uint8Array): Float32Array {
    const { starts, items, endParts, count } = this.groups;
    const { numbers } = parts;
    // A tube's width is clamped to its remaining length, so that it grows from a point.
    const remainingLengths = new Float32Array(parts.count);
    for (let part = parts.count - 1; part >= 0; part--)
      remainingLengths[part] =
        numbers[PART_SIZE * part + SIZE + 1] +
        (this.nextSegments[part] >= 0 ? remainingLengths[this.nextSegments[part]] : 0);
    const out = new Float32Array(SAMPLE_SIZE * count);
    for (let group = 0, offset = 0; group < count; group++, offset += SAMPLE_SIZE) {
      const root = items[starts[group]];
      const rootOffset = PART_SIZE * root;
      let extent = 0;
      let width = 0;
      for (let n = starts[group]; n < starts[group + 1]; n++) {
        const part = items[n];
        const partOffset = PART_SIZE * part;
        if (!isMeasured[part]) continue;
        if (parts.getType(part) === SEGMENT)
          width = Math.max(
            width,
            Math.min(Math.max(numbers[partOffset + SIZE], numbers[partOffset + SIZE + 2]), remainingLengths[part]),
          );
        if (numbers[partOffset + WEIGHT] === 0) continue;
        const distance = getLength(
          parts.getEndCoordinate(part, 0) - numbers[rootOffset],
          parts.getEndCoordinate(part, 1) - numbers[rootOffset + 1],
          parts.getEndCoordinate(part, 2) - numbers[rootOffset + 2],
        );
        extent = Math.max(
          extent,
          distance + (parts.getType(part) === ORGAN ? Math.abs(numbers[partOffset + SIZE + 1]) : 0),
        );
      }
      const mode = this.modes[group];
      const type = mode === EXACT ? parts.getType(root) : -1;
      if (type === VERTEX) extent = width = 1;
      for (let n = 0; n < 3; n++) {
        out[offset + n] = numbers[rootOffset + n];
        out[offset + AXIS + n] =
          mode === STRETCH
            ? parts.getEndCoordinate(endParts[group], n) - numbers[rootOffset + n]
            : numbers[rootOffset + HEADING + n] * extent;
      }
      for (let n = 0; n < 6; n++) out[offset + FRAME + n] = numbers[rootOffset + HEADING + n];
      out[offset + SCALE_X] = type === ORGAN ? numbers[rootOffset + SIZE] : mode === UNIFORM_SCALE ? extent : width;
      out[offset + SCALE_Z] = type === ORGAN ? numbers[rootOffset + SIZE + 2] : type < 0 ? extent : width;
    }
    return out;
  }

  /** Makes a joint's transverse scales relative to its bind pose, and returns its bind length. */
  private normalizeScales(group: number, bindSample: number, epsilon: number): number {
    const offset = SAMPLE_SIZE * group;
    const bindValues = this.samples[bindSample].slice(offset, offset + SAMPLE_SIZE);
    const getAxisLength = (values: Float32Array, sampleOffset: number): number =>
      getLength(values[sampleOffset + AXIS], values[sampleOffset + AXIS + 1], values[sampleOffset + AXIS + 2]);
    // A chain whose ends nearly coincide has no stable stretch axis.
    const isCurled = this.modes[group] === STRETCH && getAxisLength(bindValues, 0) < 0.25 * bindValues[SCALE_Z];
    const length = isCurled ? bindValues[SCALE_Z] : getAxisLength(bindValues, 0);
    for (const values of this.samples) {
      if (isCurled || length <= epsilon)
        for (let n = 0; n < 3; n++)
          values[offset + AXIS + n] = values[offset + FRAME + n] * (length <= epsilon ? 1 : values[offset + SCALE_Z]);
      const scaleY = length <= epsilon ? 1 : getAxisLength(values, offset) / length;
      const [scaleX, scaleZ] = [SCALE_X, SCALE_Z].map((n) =>
        Math.abs(bindValues[n]) > epsilon ? values[offset + n] / bindValues[n] : scaleY,
      );
      // A shared joint may stretch beyond its final length, but never beyond its final width.
      const uniformScale = Math.min(1, scaleZ, isCurled ? 1 : scaleX);
      values[offset + SCALE_X] = this.modes[group] === EXACT ? scaleX : uniformScale;
      values[offset + SCALE_Z] = this.modes[group] === EXACT ? scaleZ : uniformScale;
    }
    return length <= epsilon ? 1 : length;
  }
}
