import { createEmptyBounds, getCenter, getDiagonal } from '../math/aabb.ts';
import { AFFINE_SIZE, composePose, getAffine, identityAffine, POSE_SIZE, writeMatrix4 } from '../math/affine.ts';
import { arraysEqual } from '../math/arrays.ts';
import { type Frame, isShapeAnimated, type Layout, type ShapeLayout } from '../scene/runtime/layout.ts';
import { MaterialKeys } from '../scene/runtime/material.ts';
import { computeSkinMatrices } from '../scene/runtime/skin.ts';
import type { DrawDelta, DrawLayout, Instances } from './frame-delta.ts';

/** Up to this many transparent shapes get their own draw, so that a renderer can depth-sort them. */
const MAX_SORTED_SHAPES = 256;

class InstanceList {
  count = 0;
  /** Whether any value differs from the previous frame. */
  hasChanged = false;
  private matrices = new Float32Array(0);
  private tints = new Float32Array(0);
  private owners = new Int32Array(0);
  private previousCount = -1;
  private readonly layout: DrawLayout;

  constructor(layout: DrawLayout) {
    this.layout = layout;
  }

  reset(): void {
    this.count = 0;
    this.hasChanged = false;
  }

  add(m: Float64Array, node: number, copy: number, tints: ArrayLike<number>, tintOffset: number): void {
    if (this.owners.length === 0) {
      const { capacity, tint } = this.layout;
      [this.matrices, this.tints, this.owners] = [
        new Float32Array(16 * capacity),
        new Float32Array(tint === 'none' ? 0 : 3 * capacity),
        new Int32Array(2 * capacity),
      ];
    }
    const i = this.count++;
    const { matrices, owners } = this;
    for (let k = 0; k < AFFINE_SIZE && !this.hasChanged; k++)
      this.hasChanged = matrices[16 * i + k + Math.floor(k / 3)] !== Math.fround(m[k]);
    writeMatrix4(matrices, 16 * i, m);
    for (let k = 0; k < 3 && this.tints.length > 0; k++) {
      this.hasChanged ||= this.tints[3 * i + k] !== Math.fround(tints[tintOffset + k]);
      this.tints[3 * i + k] = tints[tintOffset + k];
    }
    this.hasChanged ||= owners[2 * i] !== node || owners[2 * i + 1] !== copy;
    owners[2 * i] = node;
    owners[2 * i + 1] = copy;
  }

  finish(): Instances {
    const { count } = this;
    this.hasChanged ||= count !== this.previousCount;
    this.previousCount = count;
    // A structured clone copies a view's whole buffer, so a mostly empty one is sliced.
    const method = 2 * count < this.layout.capacity ? 'slice' : 'subarray';
    return {
      matrices: this.matrices[method](0, 16 * count),
      tints: this.tints[method](0, 3 * count),
      owners: this.owners[method](0, 2 * count),
    };
  }
}

/** A subset of a batch's shapes, each with the instances to draw. */
export type InstanceSelection = Map<ShapeLayout, number[]>;

/** The shapes of one instanced draw call, and their instances as last sent. */
export class DrawBatch {
  readonly layout: DrawLayout;
  readonly isAnimated: boolean;
  readonly shapes: readonly ShapeLayout[];
  private readonly plain: InstanceList;
  private readonly mirrored: InstanceList;
  private readonly matrix = identityAffine();
  private lastSent: Pick<DrawDelta, 'joints' | 'radius'> = { radius: -1 };

  constructor(clipLayout: Layout, shapes: readonly ShapeLayout[]) {
    const [{ geometry, materials, batch, skin }] = shapes;
    const capacity = shapes.reduce((sum, shape) => sum + (clipLayout.batches[shape.batch]?.count ?? 1), 0);
    const tint =
      batch >= 0 ? 'multiplies' : shapes.some((shape) => shape.materials[0] !== materials[0]) ? 'replaces' : 'none';
    this.layout = { geometry, materials, tint, capacity, jointCount: skin?.joints.length ?? 0 };
    this.isAnimated =
      shapes.some((shape) => isShapeAnimated(clipLayout, shape)) ||
      clipLayout.geometries[geometry].varies !== 'nothing';
    this.shapes = shapes;
    this.plain = new InstanceList(this.layout);
    this.mirrored = new InstanceList(this.layout);
  }

  /** Returns undefined if nothing has changed. `meshRadius` is the mesh's bounding radius about its origin. */
  update(frame: Frame, meshRadius: number, selection?: InstanceSelection): Omit<DrawDelta, 'draw'> | undefined {
    const { matrix: m, plain, mirrored } = this;
    const { min, max } = createEmptyBounds();
    let maxScaleSquared = 0;
    const include = (matrix: Float64Array): void => {
      for (let axis = 0; axis < 3; axis++) {
        min[axis] = Math.min(min[axis], matrix[9 + axis]);
        max[axis] = Math.max(max[axis], matrix[9 + axis]);
      }
      let scaleSquared = 0;
      for (let k = 0; k < 9; k++) scaleSquared += matrix[k] * matrix[k];
      maxScaleSquared = Math.max(maxScaleSquared, scaleSquared);
    };
    const addInstance = (node: number, copy: number, tints: ArrayLike<number>, tintOffset: number): void => {
      const determinant =
        m[0] * (m[4] * m[8] - m[5] * m[7]) - m[1] * (m[3] * m[8] - m[5] * m[6]) + m[2] * (m[3] * m[7] - m[4] * m[6]);
      if (determinant === 0 && m.every((value, k) => k >= 9 || value === 0)) return;
      include(m);
      if (determinant < 0) for (let k = 0; k < AFFINE_SIZE; k += 3) m[k] = -m[k];
      (determinant < 0 ? mirrored : plain).add(m, node, copy, tints, tintOffset);
    };
    plain.reset();
    mirrored.reset();
    let joints: Float64Array | undefined;
    for (const shape of selection?.keys() ?? this.shapes) {
      const { node, batch, materials, skin } = shape;
      if (!frame.shown[node]) continue;
      if (skin) {
        joints = computeSkinMatrices(skin, frame.worlds);
        for (let joint = 0; joint < skin.joints.length; joint++) include(getAffine(joints, joint));
        plain.add(m, node, -1, [], 0);
      } else if (batch < 0) {
        for (let k = 0; k < AFFINE_SIZE; k++) m[k] = frame.worlds[AFFINE_SIZE * node + k];
        addInstance(node, -1, frame.looks[materials[0]].color, 0);
      } else {
        const { poses, tints, visible } = frame.batches[batch];
        const selectedCopies = selection?.get(shape);
        for (let i = 0; i < (selectedCopies ?? visible).length; i++) {
          const copy = selectedCopies ? selectedCopies[i] : i;
          if (!visible[copy]) continue;
          composePose(m, 0, frame.worlds, AFFINE_SIZE * node, poses, POSE_SIZE * copy);
          addInstance(node, copy, tints, 3 * copy);
        }
      }
    }
    const radius = getDiagonal({ min, max }) / 2 + meshRadius * Math.sqrt(maxScaleSquared);
    const result = {
      unmirrored: plain.finish(),
      mirrored: mirrored.finish(),
      joints,
      center: getCenter({ min, max }),
      radius,
    };
    const isUnchanged =
      !plain.hasChanged &&
      !mirrored.hasChanged &&
      radius <= this.lastSent.radius &&
      arraysEqual(joints, this.lastSent.joints);
    if (!isUnchanged) this.lastSent = result;
    return isUnchanged ? undefined : result;
  }
}

/**
 * Batches the shapes that share a geometry and differ at most in colour. Animated shapes are kept apart from static
 * ones.
 */
export function createDrawBatches(layout: Layout, frame: Frame): DrawBatch[] {
  const keys = new MaterialKeys();
  const colorlessKeys = frame.looks.map((material, i) =>
    layout.lookVaries[i] ? i : keys.getKey({ ...material, color: [1, 1, 1] }),
  );
  const groups = new Map<string, ShapeLayout[]>();
  let sortedCount = 0;
  layout.shapes.forEach((shape, i) => {
    const { geometry, materials, batch, skin } = shape;
    const isSeparate =
      skin !== undefined ||
      (materials.some((material) => frame.looks[material].alpha === 'blend') && sortedCount++ < MAX_SORTED_SHAPES);
    const materialKey = batch < 0 && materials.length === 1 ? colorlessKeys[materials[0]] : `${batch < 0} ${materials}`;
    groups
      .getOrInsertComputed(
        isSeparate ? String(i) : `${geometry} ${isShapeAnimated(layout, shape)} ${materialKey}`,
        () => [],
      )
      .push(shape);
  });
  return Array.from(groups.values(), (shapes) => new DrawBatch(layout, shapes));
}
