import type { Bvh } from '../../geometry/spatial/bvh.ts';
import { buildAabbBvh } from '../../geometry/spatial/bvh.ts';
import { type AabbTest, queryAabbs } from '../../geometry/spatial/bvh-overlap.ts';
import { isEmptyBounds } from '../../math/aabb.ts';
import { gather } from '../../math/arrays.ts';
import { clamp } from '../../math/scalar.ts';
import { DEFAULT_FPS } from '../../scene/animation/sampling.ts';
import type { SceneEvent } from '../../scene/animation/simulate.ts';
import { getAncestry } from '../../scene/graph/paths.ts';
import { type FlatScene, flattenScene } from '../../scene/runtime/flatten.ts';
import { ANIMATED, type Frame } from '../../scene/runtime/layout.ts';
import type { InstanceTable } from '../instance-table.ts';
import type { WorldClip } from '../world-clip.ts';
import { type AnimatedSubtree, computeConservativeBounds, findAnimatedSubtrees } from './animated-subtrees.ts';
import { MotionBounds } from './motion-bounds.ts';

/** The budget of pose and vertex evaluations for presampling motion bounds. The rest is sampled during playback. */
const PRESAMPLE_BUDGET = 100_000;

/** Bounds each animated subtree that declares no cell, and updates it only while its AABB passes a query. */
export class UpdateCuller {
  private readonly clip: WorldClip;
  private readonly instanceTable: InstanceTable;
  private readonly flat: FlatScene;
  /** The cells that nodes declare but the building lacks. Their nodes count as declaring none. */
  private readonly unknownCells: readonly string[];
  private readonly dynamicInstances: ReadonlySet<number>;
  private readonly subtrees: readonly AnimatedSubtree[];
  private readonly owners: Int32Array;
  /** The subtrees with conservative bounds, in the primitive order of `boundedBvh`. */
  private readonly boundedSubtrees: AnimatedSubtree[] = [];
  private readonly boundedBvh: Bvh;
  private readonly motionBounds = new Map<AnimatedSubtree, MotionBounds>();
  /** The subtrees that are always updated. */
  private readonly unboundedSubtrees = new Set<AnimatedSubtree>();
  /** Per node, 1 if it belongs to no subtree. */
  private readonly isUnowned: Uint8Array;
  private readonly activeNodes: Uint8Array;
  /** The events under which the motion bounds were sampled. */
  private events: readonly SceneEvent[];

  /** `isBuildingCell` says for each of the layout's `cellNames` whether the building has it. */
  constructor(clip: WorldClip, instanceTable: InstanceTable, isBuildingCell: readonly boolean[]) {
    const { cells, cellNames, shapes } = clip.layout;
    this.clip = clip;
    this.instanceTable = instanceTable;
    this.flat = flattenScene(clip.scene);
    this.events = clip.events;
    this.unknownCells = cellNames.filter((_, i) => !isBuildingCell[i]);
    this.dynamicInstances = new Set(instanceTable.dynamicInstances);
    ({ subtrees: this.subtrees, owners: this.owners } = findAnimatedSubtrees(
      instanceTable,
      (node) => isBuildingCell[cells[node]] === true,
    ));
    this.isUnowned = Uint8Array.from(this.owners, (owner) => Number(owner < 0));
    this.activeNodes = this.isUnowned.slice();
    const frame = clip.seek(0);
    const packedBounds = [] as number[];
    for (const subtree of this.subtrees) {
      const bounds = computeConservativeBounds(subtree, this.flat, instanceTable, frame);
      if (!bounds) this.startSampling(subtree);
      else if (!isEmptyBounds(bounds))
        this.boundedSubtrees[packedBounds.push(...bounds.min, ...bounds.max) / 6 - 1] = subtree;
    }
    this.boundedBvh = buildAabbBvh(packedBounds);
    // A skin at the root of the scene is not in one subtree with its joints.
    for (const { node, skin } of shapes)
      if (skin?.joints.some((joint) => this.owners[joint] !== this.owners[node]))
        this.markUnbounded([node, ...skin.joints]);
    this.markUnbounded(clip.placed);
    this.presample();
  }

  /**
   * Seeks the clip with the subtrees that may pass `test`. `visible` lists their visible dynamic instances, with
   * current AABBs.
   */
  seek(t: number, cells: readonly string[], test: AabbTest): { frame: Frame; visible: number[] } {
    this.markUnbounded(this.clip.placed);
    if (this.events !== this.clip.events) for (const subtree of this.motionBounds.keys()) this.startSampling(subtree);
    this.events = this.clip.events;
    const times = this.readClocks(t);
    const activeSubtrees = new Set(this.unboundedSubtrees);
    queryAabbs(this.boundedBvh, test, (index) => activeSubtrees.add(this.boundedSubtrees[index]));
    for (const [subtree, motionBounds] of this.motionBounds)
      if (motionBounds.mayPass(times[this.flat.nodeClocks[subtree.node]], test)) activeSubtrees.add(subtree);
    return this.seekSubtrees(activeSubtrees, t, cells, times);
  }

  private readClocks(t: number): Float64Array {
    this.clip.hear();
    return this.motionBounds.size > 0 ? this.flat.clocks.read(t) : new Float64Array();
  }

  private seekSubtrees(
    activeSubtrees: Iterable<AnimatedSubtree>,
    t: number,
    cells: readonly string[],
    times: Float64Array,
  ): { frame: Frame; visible: number[] } {
    const { instanceTable, activeNodes } = this;
    activeNodes.set(this.isUnowned);
    for (const { node, end } of activeSubtrees) activeNodes.fill(1, node, end);
    const frame = this.clip.seek(t, [...cells, ...this.unknownCells], activeNodes);
    const shown = Array.from(activeSubtrees, (subtree) => {
      const instances = subtree.instances.filter((instance) => instanceTable.updateBounds(frame, instance));
      const motionBounds = this.motionBounds.get(subtree);
      if (motionBounds && frame.shown[this.flat.tree.parents[subtree.node]] !== 0)
        motionBounds.addSample(
          times[this.flat.nodeClocks[subtree.node]],
          gather(instanceTable.boxes, 6, Uint32Array.from(instances)),
        );
      return instances.filter((instance) => this.dynamicInstances.has(instance));
    });
    return { frame, visible: shown.flat() };
  }

  /** Starts sampling a subtree's motion bounds, if its scene loops or ends. An interactive scene never does. */
  private startSampling(subtree: AnimatedSubtree): void {
    const { tree, nodes } = this.flat;
    const sceneNode = getAncestry(tree, subtree.node).find((node) => nodes[node].kind === 'scene');
    const hasAnimatedParent = tree.varies[tree.parents[subtree.node]] & ANIMATED.world;
    if (hasAnimatedParent || (nodes[sceneNode ?? -1] ?? this.clip.scene).extent.interactive)
      this.unboundedSubtrees.add(subtree);
    else this.motionBounds.set(subtree, new MotionBounds());
  }

  /** Always updates the subtrees of these nodes from now on. */
  private markUnbounded(nodes: readonly number[]): void {
    for (const subtree of nodes.flatMap((node) => this.subtrees[this.owners[node]] ?? [])) {
      this.motionBounds.delete(subtree);
      this.unboundedSubtrees.add(subtree);
    }
  }

  /** Samples the whole timeline for the cheapest subtrees. */
  private presample(): void {
    const { duration, geometries } = this.clip.layout;
    const frameCount = Math.ceil(duration * DEFAULT_FPS);
    const getCost = ({ node, end, instances }: AnimatedSubtree): number =>
      instances.reduce((sum, instance) => {
        const { rest, varies } = geometries[this.instanceTable.getShape(instance).geometry];
        return sum + (varies === 'topology' ? Infinity : varies === 'vertices' ? rest.positions.length / 3 : 1);
      }, end - node);
    let budget = PRESAMPLE_BUDGET / (frameCount + 2);
    const sampled = Array.from(this.motionBounds.keys(), (subtree) => ({ actor: subtree, cost: getCost(subtree) }))
      .sort((a, b) => a.cost - b.cost)
      .flatMap(({ actor: subtree, cost }) => {
        budget -= cost;
        return budget >= 0 ? subtree : [];
      });
    for (let frame = 0; frame <= frameCount + 1 && sampled.length > 0; frame++) {
      const t = clamp((frame - 0.5) / DEFAULT_FPS, 0, duration);
      this.seekSubtrees(sampled, t, [], this.readClocks(t));
    }
  }
}
