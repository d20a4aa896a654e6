import { checkLimit, LIMITS } from '../../../base/limits.ts';
import { type Bounds, createEmptyBounds } from '../../../math/aabb.ts';
import { growArray } from '../../../math/arrays.ts';

export const SEGMENT = 0;
export const VERTEX = 1;
export const ORGAN = 2;

/**
 * Layout of `Parts.numbers`: origin; heading; unit side vector; local x, y and z size, which for a segment are start
 * width, length and end width; palette index; and blend weight from 0 to 1.
 */
export const ORIGIN = 0;
export const HEADING = 3;
export const SIDE = 6;
export const SIZE = 9;
export const COLOR = 12;
export const WEIGHT = 13;
export const PART_SIZE = 14;

/**
 * Layout of `Parts.metadata`: type; parent part toward the root, or -1; whether it starts at the parent's end; contour
 * id, polygon id or organ kind; and side count, or 0.
 */
export const TYPE = 0;
export const PARENT = 1;
export const IS_JOINED = 2;
export const SUBTYPE = 3;
export const SIDE_COUNT = 4;
export const METADATA_SIZE = 5;

/** The cosine of the sharpest bend within one tube. */
export const MIN_BEND_COSINE = -0.1;

/** The turtle's output, in order: segments, polygon vertices and organs. */
export class Parts {
  count = 0;
  numbers = new Float32Array(64 * PART_SIZE);
  metadata = new Int32Array(64 * METADATA_SIZE);

  add(): number {
    if (this.count === LIMITS.nodes)
      checkLimit('nodes', this.count + 1, 'the plant has at least # segments and organs', { hint: 'Lower --steps.' });
    if (METADATA_SIZE * this.count === this.metadata.length) {
      this.numbers = growArray(this.numbers, 0);
      this.metadata = growArray(this.metadata, 0);
    }
    return this.count++;
  }

  copy(): Parts {
    const { count, numbers, metadata } = this;
    return Object.assign(new Parts(), {
      count,
      numbers: numbers.slice(0, PART_SIZE * count),
      metadata: metadata.slice(0, METADATA_SIZE * count),
    });
  }

  getType(part: number): number {
    return this.metadata[METADATA_SIZE * part + TYPE];
  }

  getParent(part: number): number {
    return this.metadata[METADATA_SIZE * part + PARENT];
  }

  /** One coordinate of a part's endpoint. */
  getEndCoordinate(part: number, axis: number): number {
    const { numbers } = this;
    const offset = PART_SIZE * part;
    return (
      numbers[offset + axis] +
      (this.getType(part) === SEGMENT ? numbers[offset + HEADING + axis] * numbers[offset + SIZE + 1] : 0)
    );
  }

  /** The Manhattan distance from the parent's endpoint to a part's origin. */
  getDistanceToParent(part: number): number {
    let distance = 0;
    for (let axis = 0; axis < 3; axis++)
      distance += Math.abs(this.numbers[PART_SIZE * part + axis] - this.getEndCoordinate(this.getParent(part), axis));
    return distance;
  }

  /** The cosine of the angle between the headings of a part and its parent. */
  getBendCosine(part: number): number {
    const { numbers: m } = this;
    const headingOffset = PART_SIZE * part + HEADING;
    const parentOffset = PART_SIZE * this.getParent(part) + HEADING;
    return (
      m[headingOffset] * m[parentOffset] +
      m[headingOffset + 1] * m[parentOffset + 1] +
      m[headingOffset + 2] * m[parentOffset + 2]
    );
  }

  /** The AABB of the parts with nonzero weight. */
  computeBounds(): Bounds {
    const bounds = createEmptyBounds();
    const min = bounds.min as unknown as number[];
    const max = bounds.max as unknown as number[];
    for (let part = 0; part < this.count; part++) {
      for (let axis = 0; axis < 3 && this.numbers[PART_SIZE * part + WEIGHT] > 0; axis++) {
        min[axis] = Math.min(min[axis], this.numbers[PART_SIZE * part + axis], this.getEndCoordinate(part, axis));
        max[axis] = Math.max(max[axis], this.numbers[PART_SIZE * part + axis], this.getEndCoordinate(part, axis));
      }
    }
    return bounds;
  }

  /** Whether a part has nonzero weight and is longer than `epsilon`. */
  isVisible(part: number, epsilon: number): boolean {
    const offset = PART_SIZE * part;
    return (
      this.numbers[offset + WEIGHT] > 0 &&
      (this.getType(part) === VERTEX || Math.abs(this.numbers[offset + SIZE + 1]) > epsilon)
    );
  }
}
