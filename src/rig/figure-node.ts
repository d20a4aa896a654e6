import { memoizeLast } from '../base/memo.ts';
import type { GroupNode, GroupProps, SceneNode } from '../scene/graph/node-types.ts';
import { group, shape } from '../scene/graph/nodes.ts';
import { type Figure, Skeleton } from './skeleton.ts';

/**
 * Creates the skinned node of a figure. `poseSkeleton` runs once per time, and must set the same joints on every call.
 */
export function createFigureNode(
  { bones, mesh }: Figure,
  props: GroupProps,
  poseSkeleton: (skeleton: Skeleton, t: number) => void,
): GroupNode {
  const skeleton = new Skeleton(bones);
  const joints: SceneNode[] = [];
  const updatePose = memoizeLast((t) => poseSkeleton(skeleton, t));
  for (let i = bones.length - 1; i >= 0; i--) {
    joints[i] = group(
      {
        name: bones[i].name,
        pose(pose, t) {
          updatePose(t);
          pose.position(...skeleton.offsets[i]).quaternion(...skeleton.turns[i]);
        },
      },
      joints.filter((_, childIndex) => skeleton.parents[childIndex] === i),
    );
  }
  const inverseBinds = bones.flatMap(({ at: [x, y, z] }) => [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -x, -y, -z, 1]);
  return group(props, [joints[0], shape(mesh, { name: 'skin', skin: { joints, inverseBinds } })]);
}
