import { boundsOf } from '../geometry/mesh/measure.ts';
import type { Mesh } from '../geometry/mesh/mesh.ts';
import type { Bvh } from '../geometry/spatial/bvh.ts';
import { buildAabbBvh } from '../geometry/spatial/bvh.ts';
import { type AabbTest, queryAabbs } from '../geometry/spatial/bvh-overlap.ts';
import {
  type Bounds,
  createEmptyBounds,
  includePoints,
  includeTransformedBounds,
  isEmptyBounds,
} from '../math/aabb.ts';
import { AFFINE_SIZE, type Affine, composePose, identityAffine, POSE_SIZE } from '../math/affine.ts';
import { gather, IndexList } from '../math/arrays.ts';
import { type Frame, isShapeAnimated, type Layout, type ShapeLayout } from '../scene/runtime/layout.ts';
import { computeSkinMatrices } from '../scene/runtime/skin.ts';

export const EMPTY_BOX: readonly number[] = [Infinity, Infinity, Infinity, -Infinity, -Infinity, -Infinity];

/** Every shape and instance of a clip, indexed in shape order, with its world-space AABB. */
export class InstanceTable {
  readonly layout: Layout;
  /** Per instance, an index into the layout's shapes. */
  readonly shapes: Uint32Array;
  /** Per instance, its index within its batch, or -1. */
  readonly copies: Int32Array;
  /** Packed AABBs: min xyz, max xyz per instance. A hidden instance has an empty one. */
  readonly boxes: Float32Array;
  /** The visible static instances. */
  readonly staticInstances: Uint32Array;
  /** The instances with animated transform, geometry or visibility. Their AABBs are as of their last `updateBounds`. */
  readonly dynamicInstances: Uint32Array;
  private readonly bvh: Bvh;
  private readonly meshBounds = new WeakMap<Mesh, Bounds>();
  private readonly matrix = identityAffine();

  constructor(layout: Layout, frame: Frame) {
    const count = layout.shapes.reduce((sum, { batch }) => sum + (layout.batches[batch]?.count ?? 1), 0);
    const fixed = new IndexList();
    const moving = new IndexList();
    this.layout = layout;
    this.shapes = new Uint32Array(count);
    this.copies = new Int32Array(count);
    this.boxes = new Float32Array(6 * count);
    let instance = 0;
    layout.shapes.forEach((shape, index) => {
      const isDynamic = isShapeAnimated(layout, shape) || layout.geometries[shape.geometry].varies !== 'nothing';
      for (let copy = 0; copy < (layout.batches[shape.batch]?.count ?? 1); copy++, instance++) {
        this.shapes[instance] = index;
        this.copies[instance] = shape.batch < 0 ? -1 : copy;
        const isVisible = this.updateBounds(frame, instance);
        if (isDynamic) moving.push(instance);
        else if (isVisible) fixed.push(instance);
      }
    });
    this.staticInstances = fixed.toArray();
    this.dynamicInstances = moving.toArray();
    this.bvh = buildAabbBvh(gather(this.boxes, 6, this.staticInstances));
  }

  getShape(instance: number): ShapeLayout {
    return this.layout.shapes[this.shapes[instance]];
  }

  /** The world matrix of an instance without a skin. It is valid until the next call. */
  getWorldMatrix(frame: Frame, instance: number): Affine {
    const { node, batch } = this.getShape(instance);
    if (batch < 0) for (let k = 0; k < AFFINE_SIZE; k++) this.matrix[k] = frame.worlds[AFFINE_SIZE * node + k];
    else
      composePose(
        this.matrix,
        0,
        frame.worlds,
        AFFINE_SIZE * node,
        frame.batches[batch].poses,
        POSE_SIZE * this.copies[instance],
      );
    return this.matrix;
  }

  /** Updates an instance's AABB, and returns whether the instance is visible. */
  updateBounds(frame: Frame, instance: number): boolean {
    const { node, batch } = this.getShape(instance);
    this.boxes.set(EMPTY_BOX, 6 * instance);
    if (!frame.shown[node] || (batch >= 0 && !frame.batches[batch].visible[this.copies[instance]])) return false;
    return this.includeInstance(frame, instance, this.boxes, 6 * instance);
  }

  /**
   * Expands the packed AABB at `boxes[boxOffset]` to include an instance, visible or not, and returns whether it is
   * non-empty.
   */
  includeInstance(frame: Frame, instance: number, boxes: Float32Array | Float64Array, boxOffset = 0): boolean {
    const { geometry, skin } = this.getShape(instance);
    const mesh = frame.meshes[geometry];
    const bounds = this.meshBounds.getOrInsertComputed(mesh, boundsOf);
    // A skinned vertex lies in the convex hull of its positions under each joint.
    const matrices = skin ? computeSkinMatrices(skin, frame.worlds) : this.getWorldMatrix(frame, instance);
    for (let offset = 0; offset < matrices.length; offset += AFFINE_SIZE)
      includeTransformedBounds(boxes, boxOffset, bounds, matrices, offset);
    return boxes[boxOffset] <= boxes[boxOffset + 3];
  }

  /** The AABB of everything visible in a frame, or the origin. */
  computeBounds(frame: Frame): Bounds {
    const bounds = createEmptyBounds();
    for (const instances of [
      this.staticInstances,
      this.dynamicInstances.filter((instance) => this.updateBounds(frame, instance)),
    ])
      includePoints(bounds, gather(this.boxes, 6, instances));
    return isEmptyBounds(bounds) ? includePoints(bounds, [0, 0, 0]) : bounds;
  }

  /** Visits the static instances whose AABBs pass `test`. */
  searchStatic(test: AabbTest, visit: (instance: number) => void): void {
    queryAabbs(this.bvh, test, (index) => visit(this.staticInstances[index]));
  }
}
