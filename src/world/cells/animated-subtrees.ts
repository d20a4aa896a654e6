import { type Bounds, computePointBounds, createEmptyBounds, getCorners, includePoints } from '../../math/aabb.ts';
import { getAffine, POSE_SIZE, SCALE, transformPoint } from '../../math/affine.ts';
import { isAnimated } from '../../math/keyframes.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import type { NodeProps } from '../../scene/graph/node-types.ts';
import { getAncestry } from '../../scene/graph/paths.ts';
import type { FlatScene } from '../../scene/runtime/flatten.ts';
import { ANIMATED, type Frame, isShapeAnimated, type Layout } from '../../scene/runtime/layout.ts';
import { EMPTY_BOX, type InstanceTable } from '../instance-table.ts';

/** An animated node under static ancestors, with its descendants. Nothing outside it depends on it. */
export interface AnimatedSubtree {
  readonly node: number;
  /** One past its last descendant. */
  readonly end: number;
  /** Its animated instances. */
  readonly instances: number[];
}

/** Per node, whether it is animated or is the parent of a skin, and so of its joints. */
function findAnimatedNodes(layout: Layout): Uint8Array {
  const isAnimated = layout.varies.map((flags) => flags & ANIMATED.pose);
  for (const shape of layout.shapes) {
    const isDeformed = layout.geometries[shape.geometry].varies !== 'nothing';
    if (isDeformed || isShapeAnimated(layout, shape) || shape.materials.some((material) => layout.lookVaries[material]))
      isAnimated[shape.node] = 1;
    if (shape.skin) isAnimated[layout.parents[shape.node]] = 1;
  }
  return isAnimated;
}

/**
 * A clip's animated subtrees and, per node, the index of its subtree or -1. Nodes that declare a cell belong to none.
 */
export function findAnimatedSubtrees(
  instanceTable: InstanceTable,
  declaresCell: (node: number) => boolean,
): { subtrees: AnimatedSubtree[]; owners: Int32Array } {
  const { parents } = instanceTable.layout;
  const isAnimated = findAnimatedNodes(instanceTable.layout);
  const subtrees = [] as AnimatedSubtree[];
  const owners = new Int32Array(parents.length).fill(-1);
  for (let node = 0; node < parents.length; node++) {
    if (!isAnimated[node] || declaresCell(node)) continue;
    let end = node + 1;
    while (parents[end] >= node) end++;
    for (let descendant = node; descendant < end; descendant++)
      if (!declaresCell(descendant)) owners[descendant] = subtrees.length;
    subtrees.push({ node, end, instances: [] });
    node = end - 1;
  }
  for (let instance = 0; instance < instanceTable.shapes.length; instance++) {
    const { node } = instanceTable.getShape(instance);
    if (isAnimated[node]) subtrees[owners[node]]?.instances.push(instance);
  }
  return { subtrees, owners };
}

function hasNonUniformScale({ poses }: Frame, node: number): boolean {
  const [x, y, z] = poses
    .subarray(POSE_SIZE * node + SCALE)
    .slice(0, 3)
    .map(Math.abs);
  return Math.abs(x - y) + Math.abs(y - z) > 1e-6 * x;
}

/** The world-space pivots that a node rotates about, innermost first. Undefined if it may move in any other way. */
function findPivots({ tree, nodes }: FlatScene, frame: Frame, node: number): Vec3[] | undefined {
  const pivots: Vec3[] = [];
  for (const ancestor of getAncestry(tree, node)) {
    const { position, rotation, scale, target, pose, pivot = [0, 0, 0] }: NodeProps = nodes[ancestor].props;
    if (pose || isAnimated(position) || isAnimated(scale) || (pivots.length > 0 && hasNonUniformScale(frame, ancestor)))
      return undefined;
    if (isAnimated(rotation) || isAnimated(target))
      pivots.push(transformPoint(getAffine(frame.worlds, ancestor), pivot));
  }
  return pivots;
}

/**
 * An AABB that a subtree can never leave, whatever its functions return. It exists only if its parts at most rotate.
 */
export function computeConservativeBounds(
  { instances }: AnimatedSubtree,
  flat: FlatScene,
  instanceTable: InstanceTable,
  frame: Frame,
): Bounds | undefined {
  const { geometries, batches } = instanceTable.layout;
  const bounds = createEmptyBounds();
  const box = new Float64Array(6);
  for (const instance of instances) {
    const { node, geometry, batch, skin } = instanceTable.getShape(instance);
    const pivots = findPivots(flat, frame, node);
    if (!pivots || skin || batches[batch]?.varies || geometries[geometry].varies !== 'nothing') return undefined;
    box.set(EMPTY_BOX);
    if (!instanceTable.includeInstance(frame, instance, box)) continue;
    if (pivots.length > 0) {
      let radius = Math.max(...getCorners(computePointBounds(box)).map((corner) => vec3.distance(corner, pivots[0])));
      for (let i = 1; i < pivots.length; i++) radius += vec3.distance(pivots[i - 1], pivots[i]);
      box.set([-radius, radius].flatMap((offset) => pivots[pivots.length - 1].map((center) => center + offset)));
    }
    includePoints(bounds, box);
  }
  return bounds;
}
