import { type Affine, POSE_SIZE } from '../../math/affine.ts';
import { poseFromAffine, SPLIT_POSE_COUNT, splitAffine } from '../../math/decompose.ts';
import type { TimeFunction } from '../../math/keyframes.ts';
import type { Child, GroupNode, GroupProps, NodeProps } from './node-types.ts';
import { group } from './nodes.ts';

/** Converts the 10 components of a pose to node properties. */
function propsFromPose(pose: Float64Array, offset = 0): NodeProps {
  const [x, y, z, qx, qy, qz, qw, sx, sy, sz] = pose.subarray(offset, offset + POSE_SIZE);
  return { position: [x, y, z], rotation: [qx, qy, qz, qw], scale: [sx, sy, sz] };
}

/** Nested groups, outermost first. The outermost also gets `props`. */
export function nestGroups(chain: readonly NodeProps[], props: GroupProps, content: Child): GroupNode {
  const inner = chain.slice(1).reduceRight((child: Child, linkProps) => group(linkProps, child), content);
  return group({ ...chain[0], ...props }, inner);
}

/** Decomposes a matrix into nested poses, outermost first. It takes several if the matrix has shear or is animated. */
export function chainFromMatrix(matrix: Affine | TimeFunction<Affine>): NodeProps[] {
  if (typeof matrix !== 'function') {
    const pose = poseFromAffine(matrix);
    const poses = pose ?? splitAffine(matrix);
    return Array.from({ length: poses.length / POSE_SIZE }, (_, i) => propsFromPose(poses, i * POSE_SIZE));
  }
  return Array.from({ length: SPLIT_POSE_COUNT }, (_, i) => ({
    pose: (pose, t) =>
      pose.numbers.set(splitAffine(matrix(t)).subarray(i * POSE_SIZE, (i + 1) * POSE_SIZE), pose.offset),
  }));
}

/** Creates a group with any affine matrix, including shear. glTF nodes cannot shear, so shear takes nested groups. */
export function transformed(matrix: Affine | TimeFunction<Affine>, props: GroupProps, content: Child): GroupNode {
  return nestGroups(chainFromMatrix(matrix), props, content);
}
