import {
  AFFINE_SIZE,
  composePose,
  IDENTITY_POSE,
  identityAffine,
  POSE_SIZE,
  POSITION,
  ROTATION,
  SCALE,
} from '../../math/affine.ts';
import { IndexList } from '../../math/arrays.ts';
import { interpolateValues, isAnimated, sampler, type TimeFunction } from '../../math/keyframes.ts';
import { type Quat, rotateVector, slerp } from '../../math/quaternion.ts';
import { type Rotation, writeRotation } from '../../math/rotation.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import type { NodeProps, SceneNode } from '../graph/node-types.ts';
import { Pose, type PoseFunction, writeScale } from '../graph/pose.ts';
import { addNodeContext, createPoseError, isPoseFinite } from './error-context.ts';
import { ClockCache, type FlatScene } from './flatten.ts';
import { ANIMATED, type Tree } from './layout.ts';
import type { UpdateFilter } from './update-filter.ts';

/**
 * Euler angles interpolate per component, so that keys can span several revolutions. Quaternions and mixed forms use
 * slerp.
 */
function mixRotations(from: Rotation, to: Rotation, amount: number): Rotation {
  const componentCount = (from as Quat).length as number | undefined;
  if (componentCount !== 4 && componentCount === (to as Quat).length) return interpolateValues(from, to, amount);
  const [a, b] = [from, to].map((rotation): Quat => {
    const q = new Float64Array(4);
    writeRotation(q, 0, rotation);
    return [q[0], q[1], q[2], q[3]];
  });
  return slerp(a, b, amount);
}

function createPoseFunction(node: SceneNode): PoseFunction | undefined {
  const { pose: custom, target, pivot }: NodeProps = node.props;
  if (!target && !pivot) return custom;
  const sampleTarget = target && sampler(target);
  const forwardSign = node.kind === 'camera' || node.kind === 'light' ? -1 : 1;
  return (pose, t) => {
    custom?.(pose, t);
    const { numbers: n, offset } = pose;
    const position: Vec3 = [n[offset], n[offset + 1], n[offset + 2]];
    if (sampleTarget) pose.face(vec3.scale(vec3.subtract(sampleTarget(t), position), forwardSign));
    if (!pivot) return;
    const scaledPivot: Vec3 = [
      pivot[0] * n[offset + SCALE],
      pivot[1] * n[offset + SCALE + 1],
      pivot[2] * n[offset + SCALE + 2],
    ];
    const transformedPivot = rotateVector([n[offset + 3], n[offset + 4], n[offset + 5], n[offset + 6]], scaledPivot);
    pose.position(...vec3.add(position, vec3.subtract(pivot, transformedPivot)));
  };
}

export function resetPose(poses: Float64Array, offset: number): void {
  for (let k = 0; k < POSE_SIZE; k++) poses[offset + k] = IDENTITY_POSE[k];
}

const IDENTITY = identityAffine();

/** The local poses, world matrices and visibility of all nodes. Only the animated ones are recomputed. */
export class Transforms {
  readonly poses: Float64Array;
  readonly worlds: Float64Array;
  readonly visible: Uint8Array;
  readonly worldVisible: Uint8Array;
  private readonly tree: Tree;
  private readonly pose: Pose;
  /** Per node, the sampler of each pose component. A structure of arrays reads less memory than an object per node. */
  private readonly positions: (TimeFunction<Vec3> | undefined)[] = [];
  private readonly rotations: (TimeFunction<Rotation> | undefined)[] = [];
  private readonly scales: (TimeFunction<number | Vec3> | undefined)[] = [];
  /** Applies `pose`, `target` and `pivot`. */
  private readonly poseFunctions: (PoseFunction | undefined)[] = [];
  private readonly clocks: FlatScene['nodeClocks'];
  /**
   * Per node, the index of the first reference to the same node, whose pose later ones copy, or -1 if its pose is
   * constant.
   */
  private readonly firstReferences: Int32Array;
  private readonly animatedNodes: Uint32Array;
  private readonly visibilityTracks: { node: number; clock: number; sampleVisible?: TimeFunction<boolean> }[] = [];

  constructor({ tree, nodes, nodeClocks }: FlatScene, times: Float64Array) {
    this.tree = tree;
    this.poses = new Float64Array(POSE_SIZE * nodes.length);
    this.worlds = new Float64Array(AFFINE_SIZE * nodes.length);
    this.visible = new Uint8Array(nodes.length);
    this.worldVisible = new Uint8Array(nodes.length);
    this.pose = new Pose(this.poses);
    const referenceCache = new ClockCache<SceneNode, number>();
    const animatedList = new IndexList();
    this.clocks = nodeClocks;
    this.firstReferences = new Int32Array(nodes.length).fill(-1);
    nodes.forEach((source, node) => {
      const clock = nodeClocks[node];
      const flags = tree.varies[node];
      const { visible = true }: NodeProps = source.props;
      try {
        resetPose(this.poses, POSE_SIZE * node);
        this.bindSamplers(source, node, true);
        this.evaluatePose(node, times);
        this.visible[node] = visible ? 1 : 0;
        if (flags & ANIMATED.worldVisible)
          this.visibilityTracks.push({
            node,
            clock,
            sampleVisible: isAnimated(visible) ? sampler<boolean>(visible) : undefined,
          });
      } catch (error) {
        throw addNodeContext(error, tree, node, flags & ANIMATED.pose ? 0 : undefined);
      }
      this.updateWorldMatrix(node);
      this.updateWorldVisibility(node);
      if (flags & ANIMATED.world) animatedList.push(node);
      this.bindSamplers(source, node, false);
      if (flags & ANIMATED.pose) this.firstReferences[node] = referenceCache.get(source, clock, () => node);
    });
    this.animatedNodes = animatedList.toArray();
  }

  update(times: Float64Array, shouldUpdate: UpdateFilter | undefined): void {
    const { animatedNodes, firstReferences, poses, tree } = this;
    let node = 0;
    try {
      for (let i = 0; i < animatedNodes.length; i++) {
        node = animatedNodes[i];
        if (shouldUpdate !== undefined && !shouldUpdate(node)) continue;
        const first = firstReferences[node];
        if (first === node || (first >= 0 && shouldUpdate !== undefined)) this.evaluatePose(node, times);
        else if (first >= 0) poses.copyWithin(POSE_SIZE * node, POSE_SIZE * first, POSE_SIZE * (first + 1));
        this.updateWorldMatrix(node);
      }
      for (const { node: trackNode, clock, sampleVisible } of this.visibilityTracks) {
        node = trackNode;
        if (shouldUpdate !== undefined && !shouldUpdate(node)) continue;
        if (sampleVisible) this.visible[node] = sampleVisible(times[clock]) ? 1 : 0;
        this.updateWorldVisibility(node);
      }
    } catch (error) {
      throw addNodeContext(error, tree, node, times[0]);
    }
  }

  /** Evaluates one node's pose at other clock times, and leaves the rest stale. */
  evaluateNode(node: number, times: Float64Array): void {
    if (this.firstReferences[node] >= 0) this.evaluatePose(node, times);
  }

  /**
   * With `includeConstants`, constant properties get samplers too. They always do before a pose function, which may
   * overwrite them.
   */
  private bindSamplers(source: SceneNode, node: number, includeConstants: boolean): void {
    const { position, rotation, scale }: NodeProps = source.props;
    const poseFunction = includeConstants ? createPoseFunction(source) : this.poseFunctions[node];
    const needsSampler = (value: unknown): boolean =>
      value !== undefined && (includeConstants || poseFunction !== undefined || isAnimated(value));
    this.positions[node] = needsSampler(position) ? sampler(position as Vec3) : undefined;
    this.rotations[node] = needsSampler(rotation) ? sampler(rotation as Rotation, mixRotations) : undefined;
    this.scales[node] = needsSampler(scale) ? sampler(scale as number | Vec3) : undefined;
    this.poseFunctions[node] = poseFunction;
  }

  private evaluatePose(node: number, times: Float64Array): void {
    const { poses } = this;
    const t = times[this.clocks[node]];
    const position = this.positions[node];
    const rotation = this.rotations[node];
    const scale = this.scales[node];
    const poseFunction = this.poseFunctions[node];
    const offset = POSE_SIZE * node;
    if (poseFunction !== undefined) resetPose(poses, offset);
    if (position !== undefined) {
      const point = position(t);
      poses[offset + POSITION] = point[0];
      poses[offset + POSITION + 1] = point[1];
      poses[offset + POSITION + 2] = point[2];
    }
    if (rotation !== undefined) writeRotation(poses, offset + ROTATION, rotation(t));
    if (scale !== undefined) writeScale(poses, offset + SCALE, scale(t));
    if (poseFunction !== undefined) {
      this.pose.offset = offset;
      poseFunction(this.pose, t);
    }
    if (!isPoseFinite(poses, offset)) throw createPoseError(poses, offset, '');
  }

  private updateWorldMatrix(node: number): void {
    const parent = this.tree.parents[node];
    const { worlds } = this;
    composePose(
      worlds,
      AFFINE_SIZE * node,
      parent < 0 ? IDENTITY : worlds,
      AFFINE_SIZE * Math.max(parent, 0),
      this.poses,
      POSE_SIZE * node,
    );
  }

  private updateWorldVisibility(node: number): void {
    const parent = this.tree.parents[node];
    this.worldVisible[node] = parent < 0 ? this.visible[node] : this.visible[node] & this.worldVisible[parent];
  }
}
