import type { GLTF } from '@gltf-transform/core';
import { AFFINE_SIZE, writeMatrix4 } from '../../../math/affine.ts';
import type { SkinLayout } from '../../../scene/runtime/layout.ts';
import type { AnimationBuilder, TrackPath } from './animation-builder.ts';
import type { BufferBuilder } from './buffer-builder.ts';
import type { ChangeLog } from './change-log.ts';
import { roundToFloat32Digits } from './material-table.ts';
import type { PoseLogs } from './recording.ts';
import type { ShapeState } from './shape-states.ts';
import type { ChannelTolerance } from './tolerances.ts';

/** The JSON and heap size of an empty node, and the heap size of each number array in it. */
const NODE_BYTES = 20;
const NODE_HEAP_BYTES = 170;
const ARRAY_HEAP_BYTES = 80;

const TRACK_PATHS: readonly TrackPath[] = ['translation', 'rotation', 'scale'];
const DEFAULT_VALUES: Readonly<Record<TrackPath, readonly number[]>> = {
  translation: [0, 0, 0],
  rotation: [0, 0, 0, 1],
  scale: [1, 1, 1],
};

/**
 * Returns a function that reads an item's values: per frame if they change, else once. Items must be read in ascending
 * order.
 */
export function createSampleReader(log: ChangeLog): (item: number) => Float32Array {
  const read = log.createReader();
  return (item) => (log.isAnimated[item] ? read(item) : log.getInitialValues(item));
}

/** The frames with a nonzero value, or undefined if all have one. */
export function findVisibleFrames(visible: ArrayLike<number>): number[] | undefined {
  const frames = Array.from(visible, (_, frame) => frame).filter((frame) => visible[frame]);
  return frames.length === visible.length ? undefined : frames;
}

/** The nodes and skins of a glTF file. A parent of -1 is the scene. */
export class NodeTable {
  readonly nodes: GLTF.INode[] = [];
  readonly roots: number[] = [];
  readonly skins: GLTF.ISkin[] = [];
  private readonly animation: AnimationBuilder;
  private readonly buffers: BufferBuilder;
  private readonly parents: number[] = [];
  /** Per node, the channel count when it was added. Its own channels follow. */
  private readonly firstChannels: number[] = [];
  private readonly skinIndices = new Map<string, number>();

  constructor(animation: AnimationBuilder, buffers: BufferBuilder) {
    this.animation = animation;
    this.buffers = buffers;
  }

  add(parent: number, node: GLTF.INode): number {
    this.buffers.countBytes(
      NODE_BYTES + (node.name ? node.name.length + 10 : 0),
      NODE_HEAP_BYTES + (node.name ? 50 : 0),
    );
    const index = this.nodes.push(node) - 1;
    this.parents.push(parent);
    this.firstChannels.push(this.animation.channels.length);
    if (parent >= 0) this.nodes[parent].children ??= [];
    (this.nodes[parent]?.children ?? this.roots).push(index);
    return index;
  }

  /**
   * Returns a function that adds an item of `logs` as a node with its tracks. Items must be added in ascending order.
   */
  createNodeAdder(
    logs: PoseLogs,
  ): (item: number, parent: number, name: string, getTolerance: () => ChannelTolerance) => number {
    const readers = TRACK_PATHS.map((path) => logs[path].createReader());
    return (item, parent, name, getTolerance) => {
      const node: GLTF.INode = { name: name || undefined };
      const index = this.add(parent, node);
      TRACK_PATHS.forEach((path, i) => {
        const initial = logs[path].getInitialValues(item);
        if (initial.some((value, k) => value !== DEFAULT_VALUES[path][k])) node[path] = this.toJsonArray(initial);
        if (logs[path].isAnimated[item]) this.animation.addTrack(index, path, readers[i](item), getTolerance()[path]);
      });
      return index;
    };
  }

  /** Adds a node whose scale is 0 outside `frames`. */
  addVisibilityNode(parent: number, frames: readonly number[], node: GLTF.INode = {}): number {
    const index = this.add(parent, frames[0] === 0 ? node : { ...node, scale: [0, 0, 0] });
    if (frames.length > 0) this.animation.addChannel(index, 'scale', this.animation.addVisibilitySampler(frames));
    return index;
  }

  /**
   * Attaches a shape's states to a node. A morphing mesh goes on a leaf, because three.js also applies a node's weights
   * to all of its descendants.
   */
  addStates(parent: number, states: readonly ShapeState[], isLeaf: boolean): void {
    for (const { mesh, morphSampler, frames } of states) {
      let node = parent;
      if (frames) node = this.addVisibilityNode(parent, frames);
      else if (morphSampler !== undefined && !isLeaf) node = this.add(parent, {});
      this.nodes[node].mesh = mesh;
      if (morphSampler !== undefined) this.animation.addChannel(node, 'weights', morphSampler);
    }
  }

  /**
   * Adds a skinned shape's states. glTF ignores the transform of a skinned mesh's node, so that node is a root. A state
   * that is not always visible gets its own copy of the joints below `parent`, and is switched at their root.
   */
  addSkinned(
    name: string,
    states: readonly ShapeState[],
    parent: number,
    joints: readonly number[],
    { jointFromMesh }: SkinLayout,
  ): void {
    const matrices = new Float32Array(16 * joints.length);
    for (let i = 0; i < joints.length; i++) writeMatrix4(matrices, 16 * i, jointFromMesh, AFFINE_SIZE * i);
    const inverseBindMatrices = this.buffers.addAccessor(matrices, 16, 'data');
    for (const { mesh, morphSampler, frames } of states) {
      const skinJoints = frames ? this.copyJoints(joints, parent, this.addVisibilityNode(parent, frames)) : [...joints];
      const skin = this.skinIndices.getOrInsertComputed(
        `${inverseBindMatrices} ${skinJoints}`,
        () => this.skins.push({ joints: skinJoints, inverseBindMatrices }) - 1,
      );
      const node = this.add(-1, { name: name || undefined, mesh, skin });
      if (morphSampler !== undefined) this.animation.addChannel(node, 'weights', morphSampler);
    }
  }

  /**
   * three.js binds a track to its node by name, and names the unnamed uses of every multi-primitive mesh `_instance_0`,
   * `_instance_1` and so on. Without a unique name, a track could animate the wrong node.
   */
  nameAnimatedNodes(meshes: readonly GLTF.IMesh[]): void {
    for (const { target } of this.animation.channels) {
      const node = this.nodes[target.node as number];
      if (node.mesh !== undefined && meshes[node.mesh].primitives.length > 1) node.name ??= `part-${target.node}`;
    }
  }

  /** Preallocates the array, because a grown one takes twice the memory. */
  private toJsonArray(values: Float32Array): number[] {
    const list = new Array<number>(values.length);
    let characters = 14;
    for (let i = 0; i < values.length; i++) {
      list[i] = roundToFloat32Digits(values[i]);
      characters += Number.isInteger(list[i]) ? 3 : 12;
    }
    this.buffers.countBytes(characters, ARRAY_HEAP_BYTES);
    return list;
  }

  /** Copies joints, and their ancestors up to `sourceRoot`, under `targetRoot`. The copies share their samplers. */
  private copyJoints(joints: readonly number[], sourceRoot: number, targetRoot: number): number[] {
    const copies = new Map([[sourceRoot, targetRoot]]);
    const copyNode = (node: number): number =>
      copies.getOrInsertComputed(node, () => {
        const { translation, rotation, scale } = this.nodes[node];
        const copy = this.add(copyNode(this.parents[node]), { translation, rotation, scale });
        const first = this.firstChannels[node];
        const end = this.firstChannels[node + 1];
        for (const { target, sampler } of this.animation.channels.slice(first, end)) {
          if (target.node === node && target.path !== 'weights') this.animation.addChannel(copy, target.path, sampler);
        }
        return copy;
      });
    return joints.map(copyNode);
  }
}
