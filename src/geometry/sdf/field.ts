import { checkCount } from '../../base/checks.ts';
import { formatValue, InputError } from '../../base/errors.ts';
import { formatCount } from '../../base/limits.ts';
import { checkKeys } from '../../base/suggest.ts';
import type { Color } from '../../math/color.ts';
import { type Animated, isAnimated, sampler } from '../../math/keyframes.ts';
import type { Rotation } from '../../math/rotation.ts';
import type { Vec3 } from '../../math/vec3.ts';
import {
  createColorNode,
  createComplementNode,
  createIntersectionNode,
  createMorphNode,
  createOffsetNode,
  createShellNode,
  createUnionNode,
} from './operators.ts';
import type { FieldNode } from './program.ts';
import {
  createBendNode,
  createRotationNode,
  createScaleNode,
  createTranslationNode,
  createTwistNode,
} from './warps.ts';

/** Options of the Boolean operations on fields. */
export interface JoinOptions {
  /** The blend radius: the distance at which two surfaces start to merge. Default: 0, a sharp edge. */
  readonly smooth?: Animated<number>;
}

const JOIN_KEYS = new Set(['smooth']);
const MAX_REPEATS = 100_000;

function getBlendRadius(options: JoinOptions): Animated<number> {
  if (options instanceof Field)
    throw new InputError('a field was passed as the options argument', { hint: 'Pass several fields as one array.' });
  checkKeys(options, JOIN_KEYS, 'a join');
  return options.smooth ?? 0;
}

export function getFieldNode(field: Field): FieldNode {
  if (field instanceof Field) return field.node;
  throw new InputError(`${formatValue(field)} is not a field`, {
    hint: 'Use the shapes of kineform/blobs, and convert a mesh to a field with fromMesh.',
  });
}

function getFieldNodes(fields: Field | readonly Field[]): FieldNode[] {
  return [fields].flat().map(getFieldNode);
}

function checkRepeats(counts: readonly number[]): number {
  for (const count of counts) checkCount(count, 1, 'a repeat count');
  const total = counts.reduce((product, count) => product * count);
  if (total <= MAX_REPEATS) return total;
  throw new InputError(
    `the field would have ${formatCount(total)} repeats, and the limit is ${formatCount(MAX_REPEATS)}`,
    {
      hint: 'Lower the counts.',
    },
  );
}

/**
 * A solid as a signed distance field (SDF): negative inside, and approximately the distance near the surface. A field
 * is immutable, so each method returns a new one. Any number may be keyframes or a function of time.
 */
export class Field {
  /** @internal */
  readonly node: FieldNode;

  /** @internal */
  constructor(node: FieldNode) {
    this.node = node;
  }

  union(others: Field | readonly Field[], options: JoinOptions = {}): Field {
    return union([this, others].flat(), options);
  }

  intersect(others: Field | readonly Field[], options: JoinOptions = {}): Field {
    return intersection([this, others].flat(), options);
  }

  /** Boolean difference. The cut surface takes the colour of the subtracted field, if it has one. */
  subtract(others: Field | readonly Field[], options: JoinOptions = {}): Field {
    const { color } = this.node;
    const cutters = getFieldNodes(others).map((cutter) =>
      createComplementNode(color ? createColorNode(cutter, color) : cutter),
    );
    return new Field(createIntersectionNode([this.node, ...cutters], getBlendRadius(options)));
  }

  /** Interpolates from this field at an `amount` of 0 to `other` at 1. */
  morph(other: Field, amount: Animated<number>): Field {
    return new Field(createMorphNode(this.node, getFieldNode(other), amount));
  }

  /** Dilates the solid by `distance`, or erodes it if `distance` is negative. */
  offset(distance: Animated<number>): Field {
    return new Field(createOffsetNode(this.node, distance));
  }

  /** A shell of `thickness`, centred on the surface. */
  shell(thickness: Animated<number>): Field {
    return new Field(createShellNode(this.node, thickness));
  }

  translate(translation: Animated<Vec3>): Field {
    return new Field(createTranslationNode(this.node, translation));
  }

  rotate(rotation: Animated<Rotation>): Field {
    return new Field(createRotationNode(this.node, rotation));
  }

  scale(factor: Animated<number | Vec3>): Field {
    return new Field(createScaleNode(this.node, factor));
  }

  /** Twists about the y axis by `degreesPerUnit` of height. */
  twist(degreesPerUnit: Animated<number>): Field {
    return new Field(createTwistNode(this.node, degreesPerUnit));
  }

  /** Bends the x axis upward into an arc, by `degreesPerUnit` of its length. */
  bend(degreesPerUnit: Animated<number>): Field {
    return new Field(createBendNode(this.node, degreesPerUnit));
  }

  /** A grid of copies along x, y and z, centred on the original. They may overlap. */
  repeat(counts: Vec3, spacing: Animated<number | Vec3>, options: JoinOptions = {}): Field {
    const getSpacing = sampler(spacing);
    const copies = Array.from({ length: checkRepeats(counts) }, (_, i) => {
      const steps = [i, i / counts[0], i / counts[0] / counts[1]].map(
        (step, axis) => (Math.floor(step + 1e-9) % counts[axis]) - (counts[axis] - 1) / 2,
      );
      const getOffset = (t: number): Vec3 => {
        const currentSpacing = getSpacing(t);
        const [x, y, z] = steps.map(
          (step, axis) => step * (typeof currentSpacing === 'number' ? currentSpacing : currentSpacing[axis]),
        );
        return [x, y, z];
      };
      return this.translate(isAnimated(spacing) ? getOffset : getOffset(0));
    });
    return union(copies, options);
  }

  /** Copies spaced evenly around the y axis. */
  repeatAround(count: number, options: JoinOptions = {}): Field {
    const copies = Array.from({ length: checkRepeats([count]) }, (_, i) => this.rotate([0, (360 * i) / count, 0]));
    return union(copies, options);
  }

  /** Colours the parts that have no colour yet. Colours blend where shapes do. */
  color(color: Animated<Color>): Field {
    return new Field(createColorNode(this.node, color));
  }
}

/** The union of fields, optionally smooth. */
export function union(fields: readonly Field[], options: JoinOptions = {}): Field {
  return new Field(createUnionNode(getFieldNodes(fields), getBlendRadius(options)));
}

/** The intersection of fields, optionally smooth. */
export function intersection(fields: readonly Field[], options: JoinOptions = {}): Field {
  return new Field(createIntersectionNode(getFieldNodes(fields), getBlendRadius(options)));
}
