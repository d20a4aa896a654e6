import { z } from 'zod';
import {
  AFFINE_SIZE,
  type Affine,
  affineFromPose,
  composePose,
  determinant,
  getAffine,
  identityAffine,
  invertAffine,
  multiplyAffines,
  POSE_SIZE,
} from '../math/affine.ts';
import { poseFromAffine } from '../math/decompose.ts';
import {
  affineFromPlacement,
  type Placement,
  placementFromAffine,
  transformPlacement,
} from '../math/rigid-transform.ts';
import * as vec3 from '../math/vec3.ts';
import type { PoseOverride, PoseOverrideFactory } from '../scene/graph/extension.ts';
import type { Scene } from '../scene/graph/node-types.ts';
import { getAncestry, type NodeFinder, pathOf } from '../scene/graph/paths.ts';
import type { FlatScene } from '../scene/runtime/flatten.ts';
import type { Frame } from '../scene/runtime/layout.ts';

/**
 * A user's placement of an object: in world space or, with `on`, in the space of the node at that path, which then
 * carries it.
 */
export interface UserPlacement extends Placement {
  readonly on?: string;
}

/** Placements by node path. */
export type Placements = Readonly<Record<string, UserPlacement>>;

const NUMBER_SCHEMA = z.number();

export const PLACEMENTS_SCHEMA = z.record(
  z.string(),
  z.strictObject({
    position: z.tuple([NUMBER_SCHEMA, NUMBER_SCHEMA, NUMBER_SCHEMA]),
    rotation: z
      .tuple([NUMBER_SCHEMA, NUMBER_SCHEMA, NUMBER_SCHEMA, NUMBER_SCHEMA])
      .refine((components) => Math.hypot(...components) > 0, 'Expected a quaternion, such as [0, 0, 0, 1]'),
    on: z.string().optional(),
  }),
);

interface NodeOverride extends Placement {
  readonly node: number;
  /** -1 for the world. */
  readonly carrier: number;
  /** The pose that the scene animates, saved while the frame holds the override. */
  readonly animatedPose: Float64Array;
}

/**
 * Overrides the poses of a clip's movable nodes with the user's placements. A placement is the node's transform at time
 * 0, and its own animation applies on top, so a sculpture can be carried while it runs.
 */
export class PlacementController implements PoseOverride {
  /** The overridden nodes and their carriers. */
  overriddenNodes: readonly number[] = [];
  private readonly flat: FlatScene;
  private readonly frame: Pick<Frame, 'poses' | 'worlds'>;
  private readonly findNode: NodeFinder;
  /** Per movable node, the matrix from its placement's space to its parent's, as authored at time 0. */
  private readonly restMatrices = new Map<number, Affine>();
  /** The placements stored in the scene and in nested scenes. */
  private readonly scenePlacements: Record<string, UserPlacement> = {};
  /** In dependency order: each after its carriers. */
  private overrides = new Map<number, NodeOverride>();
  private isApplied = false;

  /** `frame` must be at time 0. */
  constructor(root: Scene, flat: FlatScene, frame: Pick<Frame, 'poses' | 'worlds'>, findNode: NodeFinder) {
    this.flat = flat;
    this.frame = frame;
    this.findNode = findNode;
    for (const [node, { rests }] of flat.extensions) {
      const parent = this.getWorldMatrix(flat.tree.parents[node]);
      if (rests && determinant(parent) !== 0)
        this.restMatrices.set(
          node,
          multiplyAffines(invertAffine(parent), affineFromPlacement(placementFromAffine(this.getWorldMatrix(node)))),
        );
    }
    flat.nodes.forEach((source, node) => {
      if (source.kind !== 'scene' || !source.placements) return;
      const path = pathOf(flat.tree, node);
      for (const [localPath, placement] of Object.entries(source.placements))
        this.scenePlacements[`${path}/${localPath}`] = {
          ...placement,
          on: placement.on ? `${path}/${placement.on}` : path,
        };
    });
    Object.assign(this.scenePlacements, root.placements);
    this.set({});
  }

  /** Skips a placement whose node is not movable or whose carrier does not exist. */
  set(placements: Placements): void {
    const pending = new Map<number, NodeOverride>();
    for (const [path, { on, position, rotation }] of Object.entries({ ...this.scenePlacements, ...placements })) {
      const node = this.findNode(path);
      const carrier = on ? this.findNode(on) : -1;
      if (this.restMatrices.has(node) && (carrier >= 0 || !on) && !getAncestry(this.flat.tree, carrier).includes(node))
        pending.set(node, { node, carrier, position, rotation, animatedPose: new Float64Array(POSE_SIZE) });
    }
    this.restore();
    this.overrides = new Map();
    const add = (node: number): void => {
      const override = pending.get(node);
      if (!override) return;
      pending.delete(node);
      for (const dependent of [node, override.carrier]) getAncestry(this.flat.tree, dependent).forEach(add);
      this.overrides.set(node, override);
    };
    for (const node of pending.keys()) add(node);
    this.overriddenNodes = [...this.overrides.values()].flatMap(({ node, carrier }) =>
      carrier < 0 ? node : [node, carrier],
    );
  }

  /** The world placement of a movable node as of the last seek, excluding its own animation. */
  getPlacement(node: number): Placement {
    const override = this.overrides.get(node);
    if (override) return transformPlacement(this.getWorldMatrix(override.carrier), override);
    const restMatrix = this.restMatrices.get(node) ?? identityAffine();
    return placementFromAffine(multiplyAffines(this.getWorldMatrix(this.flat.tree.parents[node]), restMatrix));
  }

  /** Restores the animated poses. Call it before they are updated. */
  restore(): void {
    if (this.isApplied)
      for (const { node, animatedPose } of this.overrides.values())
        this.frame.poses.set(animatedPose, POSE_SIZE * node);
    this.isApplied = false;
  }

  apply(): void {
    const { poses, worlds } = this.frame;
    const { parents } = this.flat.tree;
    this.isApplied = true;
    for (const { node, animatedPose } of this.overrides.values()) {
      const parent = this.getWorldMatrix(parents[node]);
      animatedPose.set(poses.subarray(POSE_SIZE * node, POSE_SIZE * (node + 1)));
      if (determinant(parent) === 0) continue;
      const local = [
        invertAffine(parent),
        affineFromPlacement(this.getPlacement(node)),
        invertAffine(this.restMatrices.get(node) as Affine),
        affineFromPose(animatedPose),
      ].reduce(multiplyAffines);
      // Under a non-uniformly scaled parent a rotation would cause shear, so only the translation applies.
      poses.set(poseFromAffine(local) ?? vec3.fromArray(local, 3), POSE_SIZE * node);
      composePose(worlds, AFFINE_SIZE * node, parent, 0, poses, POSE_SIZE * node);
      for (let descendant = node + 1; parents[descendant] >= node; descendant++)
        composePose(
          worlds,
          AFFINE_SIZE * descendant,
          worlds,
          AFFINE_SIZE * parents[descendant],
          poses,
          POSE_SIZE * descendant,
        );
    }
  }

  private getWorldMatrix(node: number): Affine {
    return node < 0 ? identityAffine() : getAffine(this.frame.worlds, node);
  }
}

declare module '../scene/graph/node-types.ts' {
  interface Scene {
    /** The placements of its movable objects that a preset has stored. */
    readonly placements?: Placements;
  }
}

const createPoseOverride: PoseOverrideFactory = (...context) => new PlacementController(...context);

/** Stores placements in a scene, so that they apply wherever it is compiled, also nested in another scene. */
export function attachPlacements(source: Scene, placements: Placements): Scene {
  return { ...source, placements: { ...source.placements, ...placements }, createPoseOverride };
}
