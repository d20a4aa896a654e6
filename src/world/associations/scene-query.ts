import { getUsedPositions } from '../../geometry/mesh/measure.ts';
import { createOverlapTest } from '../../geometry/spatial/bvh-overlap.ts';
import { type Bounds, createEmptyBounds, includePoints } from '../../math/aabb.ts';
import { getAffine } from '../../math/affine.ts';
import { inverseTransformPlacement, type Placement } from '../../math/rigid-transform.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { getAncestry, pathOf } from '../../scene/graph/paths.ts';
import { ANIMATED, type Frame } from '../../scene/runtime/layout.ts';
import { skinMesh } from '../../scene/runtime/skin.ts';
import { InstanceTable } from '../instance-table.ts';
import { computeInteractionFlags, INTERACTION } from '../interaction/interaction-flags.ts';
import { type Solid, solidFromTriangles } from '../physics/solid.ts';
import type { UserPlacement } from '../placements.ts';
import { CollisionWorld } from '../walking/obstacles.ts';
import type { WorldClip } from '../world-clip.ts';

/** A ray in world space. */
export interface Ray {
  readonly origin: Vec3;
  /** A unit vector. */
  readonly direction: Vec3;
}

export interface SceneHit {
  readonly distance: number;
  readonly point: Vec3;
  /** Facing the ray's origin. */
  readonly normal: Vec3;
  readonly instance: number;
}

/** Tests whether a query ignores an instance. */
export type InstanceFilter = (instance: number) => boolean;

export const DOWN: Vec3 = [0, -1, 0];

/** Rounding keeps presets short. */
function roundComponents<T extends readonly number[]>(numbers: T, digits: number): T {
  return numbers.map((value) => Number(value.toFixed(digits)) + 0) as unknown as T;
}

/** Raycast and overlap queries against a clip at one time, and the movable object that owns each instance. */
export class SceneQuery {
  readonly clip: WorldClip;
  readonly instanceTable: InstanceTable;
  /** The AABB of everything visible at time 0. Its bottom is an implicit floor. */
  readonly bounds: Bounds;
  /** Per node, the innermost movable node that contains it, or -1. */
  readonly owners: Int32Array;
  /** By movable node, the instances that it owns, excluding intangible ones. */
  readonly instancesByOwner = new Map<number, number[]>();
  frame: Frame;
  private readonly obstacles: CollisionWorld;
  private readonly nodeFlags: Uint8Array;
  private moving: number[] = [];

  constructor(clip: WorldClip) {
    const { parents } = clip.layout;
    this.clip = clip;
    this.frame = clip.seek(0);
    this.instanceTable = new InstanceTable(clip.layout, this.frame);
    this.obstacles = new CollisionWorld(this.instanceTable);
    this.bounds = this.instanceTable.computeBounds(this.frame);
    this.owners = new Int32Array(parents.length);
    parents.forEach((parent, node) => {
      this.owners[node] = clip.roles.get(node)?.rests ? node : (this.owners[parent] ?? -1);
    });
    this.nodeFlags = computeInteractionFlags(clip).nodes;
    for (const instance of this.instanceTable.dynamicInstances)
      if (this.getOwner(instance) >= 0 && !this.isIntangible(instance))
        this.instancesByOwner.getOrInsertComputed(this.getOwner(instance), () => []).push(instance);
    this.seek(0);
  }

  /** Call it before each batch of queries, because other code seeks the clip too. */
  seek(t: number): void {
    this.frame = this.clip.seek(t);
    this.moving = [...this.instanceTable.dynamicInstances].filter((instance) =>
      this.instanceTable.updateBounds(this.frame, instance),
    );
  }

  getOwner(instance: number): number {
    return this.owners[this.instanceTable.getShape(instance).node];
  }

  /** The instances of a node and its descendants. They are contiguous, in node order. */
  getSubtreeInstances(node: number): number[] {
    const { instanceTable, clip } = this;
    let low = 0;
    let high = instanceTable.shapes.length;
    while (low < high) {
      const midIndex = (low + high) >>> 1;
      if (instanceTable.getShape(midIndex).node < node) low = midIndex + 1;
      else high = midIndex;
    }
    let end = node + 1;
    while (clip.layout.parents[end] >= node) end++;
    const instances = [];
    for (
      let instance = low;
      instance < instanceTable.shapes.length && instanceTable.getShape(instance).node < end;
      instance++
    )
      instances.push(instance);
    return instances.filter((instance) => !this.isIntangible(instance));
  }

  computeBounds(instances: readonly number[]): Bounds {
    const { boxes } = this.instanceTable;
    const visible = instances.filter((instance) => boxes[6 * instance] <= boxes[6 * instance + 3]);
    return visible.reduce((bounds, instance) => {
      // The table's AABB of a skin is loose, which suits culling but would hold an object off its support.
      const { geometry, skin } = this.instanceTable.getShape(instance);
      const posed = skin && getUsedPositions(skinMesh(this.frame.meshes[geometry], skin, this.frame.worlds));
      return includePoints(bounds, posed ?? boxes.subarray(6 * instance, 6 * instance + 6));
    }, createEmptyBounds());
  }

  /** Back faces of single-sided materials are culled, as in rendering. */
  raycast({ origin, direction }: Ray, ignores: InstanceFilter): SceneHit | undefined {
    const { frame, instanceTable, moving } = this;
    const cullsBackFaces: InstanceFilter = (instance) =>
      instanceTable.getShape(instance).materials.some((material) => !frame.looks[material].doubleSided);
    const { distance, normal, instance } = this.obstacles.raycast(frame, origin, direction, {
      moving,
      ignores,
      cullsBackFaces,
    });
    return instance < 0
      ? undefined
      : { distance, normal, instance, point: vec3.add(origin, vec3.scale(direction, distance)) };
  }

  /** The triangles that overlap an AABB. They are valid until the next call. */
  collectTriangles(box: Bounds, ignores: InstanceFilter): Solid {
    const isNear = createOverlapTest([...box.min, ...box.max]);
    const moving = this.moving.filter(
      (instance) => isNear(this.instanceTable.boxes, 6 * instance) && !ignores(instance),
    );
    const { vertices, count } = this.obstacles.collectTriangles(this.frame, box, moving);
    return solidFromTriangles(Float32Array.from(vertices.subarray(0, 9 * count)));
  }

  /** Converts a world placement to its stored form, relative to its support if that can move. */
  toUserPlacement(placement: Placement, support = -1): UserPlacement {
    const { layout } = this.clip;
    const ancestors = getAncestry(layout, support < 0 ? -1 : this.instanceTable.getShape(support).node);
    const carrier = ancestors.find((node) => layout.varies[node] & ANIMATED.pose);
    const { position, rotation } =
      carrier === undefined ? placement : inverseTransformPlacement(getAffine(this.frame.worlds, carrier), placement);
    const placed = { position: roundComponents(position, 6), rotation: roundComponents(rotation, 7) };
    return carrier === undefined ? placed : { ...placed, on: pathOf(layout, carrier) };
  }

  private isIntangible(instance: number): boolean {
    return (this.nodeFlags[this.instanceTable.getShape(instance).node] & INTERACTION.intangible) !== 0;
  }
}
