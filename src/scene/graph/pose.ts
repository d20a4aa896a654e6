import { POSITION, ROTATION, SCALE } from '../../math/affine.ts';
import { type Color, type LinearColor, toLinear } from '../../math/color.ts';
import { quatFromDirection, writeAxisAngle, writeEuler, writeNormalized } from '../../math/quaternion.ts';
import type { Vec3 } from '../../math/vec3.ts';

export function writeScale(out: Float64Array, offset: number, scale: number | Vec3): void {
  const isUniform = typeof scale === 'number';
  out[offset] = isUniform ? scale : scale[0];
  out[offset + 1] = isUniform ? scale : scale[1];
  out[offset + 2] = isUniform ? scale : scale[2];
}

/** Writes a position, a rotation and a scale in place, without allocating. Each method returns the pose. */
export class Pose {
  /** @internal */
  readonly numbers: Float64Array;
  /** @internal The offset of the current pose in `numbers`. */
  offset = 0;

  constructor(numbers: Float64Array) {
    this.numbers = numbers;
  }

  position(x: number, y: number, z: number): this {
    const { numbers, offset } = this;
    numbers[offset + POSITION] = x;
    numbers[offset + POSITION + 1] = y;
    numbers[offset + POSITION + 2] = z;
    return this;
  }

  /** Euler angles in degrees, in three.js's default order. */
  rotation(x: number, y: number, z: number): this {
    writeEuler(this.numbers, this.offset + ROTATION, x, y, z);
    return this;
  }

  /** Sets the rotation to `degrees` about `axis`. */
  turn(axis: Vec3, degrees: number): this {
    writeAxisAngle(this.numbers, this.offset + ROTATION, axis[0], axis[1], axis[2], degrees);
    return this;
  }

  quaternion(x: number, y: number, z: number, w: number): this {
    writeNormalized(this.numbers, this.offset + ROTATION, x, y, z, w);
    return this;
  }

  /** Sets the rotation so that +Z points along `direction`, with +Y toward `up`. */
  face(direction: Vec3, up?: Vec3): this {
    this.numbers.set(quatFromDirection(direction, up), this.offset + ROTATION);
    return this;
  }

  scale(x: number, y = x, z = x): this {
    const { numbers, offset } = this;
    numbers[offset + SCALE] = x;
    numbers[offset + SCALE + 1] = y;
    numbers[offset + SCALE + 2] = z;
    return this;
  }
}

const MAX_CACHED_COLORS = 4096;
const COMMENT_OR_STRING = /\/\*[\s\S]*?\*\/|\/\/.*|(['"`])(?:\\.|(?!\1)[^\\])*\1/g;

/** The pose of one instance, which also has a colour and a visibility. */
export class CopyPose extends Pose {
  /** @internal */
  instanceIndex = 0;
  private readonly colors: Float32Array;
  private readonly visibility: Uint8Array;
  private readonly colorCache = new Map<string, LinearColor>();

  constructor(numbers: Float64Array, colors: Float32Array, visibility: Uint8Array) {
    super(numbers);
    this.colors = colors;
    this.visibility = visibility;
  }

  /** Multiplies the colour of the batch's material, which is white by default. */
  color(color: Color): this {
    if (this.colorCache.size > MAX_CACHED_COLORS) this.colorCache.clear();
    const linear =
      typeof color === 'string' ? this.colorCache.getOrInsertComputed(color, () => toLinear(color)) : toLinear(color);
    for (let channel = 0; channel < 3; channel++) this.colors[3 * this.instanceIndex + channel] = linear[channel];
    return this;
  }

  visible(visible: boolean): this {
    this.visibility[this.instanceIndex] = visible ? 1 : 0;
    return this;
  }
}

/** Sets a node's pose for the time `t`. */
export type PoseFunction = (pose: Pose, t: number) => void;

/** Poses instance `index`. If it does not declare `t`, the instances are static and are posed once. */
export type CopyFunction = (pose: CopyPose, index: number, t: number) => void;

/**
 * Whether `poseInstance` declares its time parameter. `Function.length` stops counting at the first default or rest
 * parameter, so a length of 1 or 2 is confirmed against the parameter list in the function's source.
 */
export function usesTime(poseInstance: CopyFunction): boolean {
  if (poseInstance.length !== 1 && poseInstance.length !== 2) return true;
  const source = Function.prototype.toString.call(poseInstance).replace(COMMENT_OR_STRING, '');
  // An arrow function without parentheses has one parameter.
  if (/^[^(]*=>/.test(source)) return false;
  let depth = 0;
  let parameterIndex = 0;
  for (const [token] of source.slice(source.indexOf('(')).matchAll(/\.{3}|,(?!\s*\))|[()[\]{}]/g)) {
    if ('([{'.includes(token)) depth++;
    else if (')]}'.includes(token)) depth--;
    else if (depth === 1 && (token === '...' || ++parameterIndex === 2)) return true;
    if (depth === 0) break;
  }
  return false;
}
