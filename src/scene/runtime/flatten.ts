import { isAnimated, sampler } from '../../math/keyframes.ts';
import type { NodeExtension } from '../graph/extension.ts';
import type { JsonRecord } from '../graph/json.ts';
import type { NodeProps, Scene, SceneNode } from '../graph/node-types.ts';
import { getLocalTime } from '../graph/scene.ts';
import { Clocks } from './clocks.ts';
import { ANIMATED, type Tree } from './layout.ts';
import { cascadeProps, type MaterialCascade } from './material.ts';

/** A scene graph as arrays in preorder. A node that is referenced several times has an entry for each reference. */
export interface FlatScene {
  readonly tree: Tree;
  readonly nodes: readonly SceneNode[];
  readonly clocks: Clocks;
  /** Per node, the clock that its properties read. */
  readonly nodeClocks: Int32Array;
  /** The clock of the root nodes. */
  readonly rootClock: number;
  /** Per node, the material properties inherited from its ancestors. */
  readonly inherited: readonly MaterialCascade[];
  /** By node index. */
  readonly extensions: ReadonlyMap<number, NodeExtension>;
}

function isPoseAnimated({ position, rotation, scale, target, pose, role }: NodeProps): boolean {
  return (
    pose !== undefined ||
    role?.overridesPose === true ||
    isAnimated(position) ||
    isAnimated(rotation) ||
    isAnimated(scale) ||
    isAnimated(target)
  );
}

/** A cache keyed by object and clock: an object under one clock needs only one evaluation. */
export class ClockCache<K, V> {
  private readonly byClock = new Map<number, Map<K, V>>();

  get(key: K, clock: number, create: () => V): V {
    return this.byClock.getOrInsertComputed(clock, () => new Map<K, V>()).getOrInsertComputed(key, create);
  }
}

export function flattenScene(scene: Scene): FlatScene {
  const nodes: SceneNode[] = [];
  const inherited: MaterialCascade[] = [];
  const parents: number[] = [];
  const flags: number[] = [];
  const cells: number[] = [];
  const nodeClocks: number[] = [];
  const metadata = new Map<number, JsonRecord>();
  const extensions = new Map<number, NodeExtension>();
  const cellIndices = new Map<string, number>();
  const clocks = new Clocks();
  const localClocks = new ClockCache<SceneNode, number>();

  function getClock(node: SceneNode, parentClock: number): number {
    if (node.kind === 'scene')
      return localClocks.get(node, parentClock, () => clocks.add(parentClock, (t) => getLocalTime(node, t)));
    const { time } = node.props;
    return time === undefined
      ? parentClock
      : localClocks.get(node, parentClock, () => clocks.add(parentClock, sampler(time)));
  }

  function visit(
    node: SceneNode,
    parent: number,
    parentClock: number,
    material: MaterialCascade,
    isParentMovable = false,
  ): void {
    const index = nodes.push(node) - 1;
    const props: NodeProps = node.props;
    const clock = getClock(node, parentClock);
    const localFlags =
      (isPoseAnimated(props) ? ANIMATED.pose | ANIMATED.world : 0) |
      (isAnimated(props.visible) ? ANIMATED.visible | ANIMATED.worldVisible : 0);
    const parentCell = parent < 0 ? -1 : cells[parent];
    parents.push(parent);
    nodeClocks.push(clock);
    inherited.push(material);
    flags.push(parent < 0 ? localFlags : localFlags | (flags[parent] & (ANIMATED.world | ANIMATED.worldVisible)));
    // A node whose pose can be overridden may leave its cell.
    const isMovable = isParentMovable || props.role?.overridesPose === true;
    if (isMovable) cells.push(-1);
    else
      cells.push(
        props.cell === undefined ? parentCell : cellIndices.getOrInsertComputed(props.cell, () => cellIndices.size),
      );
    if (props.role) extensions.set(index, props.role);
    if (props.metadata) metadata.set(index, props.metadata);
    const childMaterial = node.kind === 'group' ? cascadeProps(material, node.props, clock) : material;
    for (const child of node.children) visit(child, index, clock, childMaterial, isMovable);
  }

  const rootClock = getClock(scene, 0);
  const noMaterial: MaterialCascade = {};
  for (const child of scene.children) visit(child, -1, rootClock, noMaterial);
  const tree = {
    parents: Int32Array.from(parents),
    names: nodes.map((node) => String(node.props.name ?? '')),
    varies: Uint8Array.from(flags),
    metadata,
    cells: Int32Array.from(cells),
    cellNames: [...cellIndices.keys()],
  };
  return { tree, nodes, clocks, nodeClocks: Int32Array.from(nodeClocks), rootClock, inherited, extensions };
}
