import type { Field } from '../../geometry/sdf/field.ts';
import { type Bounds, getCenter, getDiagonal } from '../../math/aabb.ts';
import { clamp, lerp } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';

/**
 * A target within this size ratio of the source, and within `MAX_CENTER_OFFSET` diagonals of its centre, needs no
 * alignment.
 */
const MAX_SIZE_RATIO = 1.5;
const MAX_CENTER_OFFSET = 0.2;

export interface SimilarityTransform {
  readonly position: Vec3;
  readonly scale: number;
}

/**
 * A front only flows into a target that it overlaps. Any other target is aligned with the source, and the front is
 * transformed back.
 */
export interface Alignment {
  readonly alignedTarget: Field;
  /** The transform of the front: the identity at 0, and onto the original target at 1. */
  getTransform(progress: number): SimilarityTransform;
}

/** Returns undefined if source and target already have about the same position and size. */
export function alignTarget(target: Field, targetBounds: Bounds, sourceBounds: Bounds): Alignment | undefined {
  const start = getCenter(sourceBounds);
  const end = getCenter(targetBounds);
  const ratio = getDiagonal(targetBounds) / getDiagonal(sourceBounds);
  const sizeRatio = Math.max(ratio, 1 / ratio);
  if (!Number.isFinite(sizeRatio)) return undefined;
  if (sizeRatio <= MAX_SIZE_RATIO && vec3.distance(start, end) <= MAX_CENTER_OFFSET * getDiagonal(sourceBounds))
    return undefined;
  return {
    alignedTarget: target.scale(1 / ratio).translate(vec3.subtract(start, vec3.scale(end, 1 / ratio))),
    getTransform(progress: number): SimilarityTransform {
      const eased = (1 - Math.cos(Math.PI * clamp(progress))) / 2;
      const scale = lerp(1, ratio, eased);
      return { position: vec3.subtract(vec3.lerp(start, end, eased), vec3.scale(start, scale)), scale };
    },
  };
}
