import { findNonFinite } from '../../base/checks.ts';
import { formatValue, InputError } from '../../base/errors.ts';
import type { JointWeights, Mesh } from '../../geometry/mesh/mesh.ts';
import {
  AFFINE_SIZE,
  type Affine,
  affineFromMatrix4,
  affineFromPose,
  getAffine,
  identityAffine,
  invertAffine,
  multiplyAffines,
  POSE_SIZE,
} from '../../math/affine.ts';
import type { NodeProps, SceneNode, Skin } from '../graph/node-types.ts';
import { pathOf } from '../graph/paths.ts';
import type { FlatScene } from './flatten.ts';
import type { SkinLayout } from './layout.ts';
import type { Transforms } from './transforms.ts';

function findJoints({ tree, nodes }: FlatScene, shape: number, joints: readonly SceneNode[]): Int32Array {
  const parent = tree.parents[shape];
  const nodeIndices = new Map<SceneNode, number>();
  for (let node = parent + 1; node < nodes.length && tree.parents[node] >= parent; node++) {
    if (!nodeIndices.has(nodes[node])) nodeIndices.set(nodes[node], node);
  }
  return Int32Array.from(joints, (joint, i) => {
    const jointNode = nodeIndices.get(joint);
    if (jointNode === undefined || joints.indexOf(joint) !== i) {
      throw new InputError(
        `joint ${i} is ${jointNode === undefined ? "not under the shape's parent" : 'listed twice'}`,
        {
          hint: 'Make the skeleton and the shape siblings in one group, and list each joint once.',
        },
      );
    }
    for (let node = jointNode; node !== parent; node = tree.parents[node]) {
      if ((nodes[node].props as NodeProps).visible === undefined) continue;
      throw new InputError(
        `${formatValue(pathOf(tree, node))} is a joint or an ancestor of one, and sets \`visible\``,
        {
          hint: 'Hide the shape or the whole group, or scale the joint to 0.',
        },
      );
    }
    return jointNode;
  });
}

export function checkJointWeights({ jointWeights }: Mesh, jointCount: number): void {
  if (!jointWeights)
    throw new InputError('the shape has a skin but its mesh has no weights', { hint: 'Use weighted(mesh, …).' });
  const { joints, weights } = jointWeights;
  for (let i = 0; i < joints.length; i += 4) {
    let sum = 0;
    for (let k = i; k < i + 4; k++) sum += weights[k] >= 0 && joints[k] < jointCount ? weights[k] : NaN;
    if (sum > 0 && sum < Infinity) continue;
    throw new InputError(
      `vertex ${i / 4} has joints ${formatValue(joints.subarray(i, i + 4))} and weights ${formatValue(weights.subarray(i, i + 4))}`,
      {
        hint: `Expected joint indices below ${jointCount}, and non-negative weights that are not all 0.`,
      },
    );
  }
}

/** Resolves a skin's joints and computes their inverse bind matrices. Their poses are stale until the next update. */
export function bindSkin(flat: FlatScene, transforms: Transforms, shape: number, skin: Skin): SkinLayout {
  const { parents } = flat.tree;
  const parent = parents[shape];
  const joints = findJoints(flat, shape, skin.joints);
  const times = flat.clocks.read(skin.bindTime ?? 0, parent < 0 ? flat.rootClock : flat.nodeClocks[parent]);
  const matrixCache = new Map([[parent, identityAffine()]]);
  const getParentFromNode = (node: number): Affine =>
    matrixCache.getOrInsertComputed(node, () => {
      transforms.evaluateNode(node, times);
      return multiplyAffines(getParentFromNode(parents[node]), affineFromPose(transforms.poses, POSE_SIZE * node));
    });
  const inverseBinds = skin.inverseBinds && Float64Array.from(skin.inverseBinds);
  const jointFromMesh = new Float64Array(AFFINE_SIZE * joints.length);
  joints.forEach((joint, i) => {
    const matrix = inverseBinds
      ? affineFromMatrix4(inverseBinds.subarray(16 * i))
      : multiplyAffines(invertAffine(getParentFromNode(joint)), getParentFromNode(shape));
    if (findNonFinite(matrix) >= 0) {
      throw new InputError(`joint ${i} cannot be bound`, {
        hint: 'Set `bindTime` to a time when no joint has a scale of 0.',
      });
    }
    jointFromMesh.set(matrix, AFFINE_SIZE * i);
  });
  return { joints, jointFromMesh };
}

/** Per joint, the skinning matrix from mesh space to world space. */
export function computeSkinMatrices({ joints, jointFromMesh }: SkinLayout, worlds: Float64Array): Float64Array {
  const matrices = new Float64Array(AFFINE_SIZE * joints.length);
  joints.forEach((joint, i) => {
    matrices.set(multiplyAffines(getAffine(worlds, joint), getAffine(jointFromMesh, i)), AFFINE_SIZE * i);
  });
  return matrices;
}

/** Linear blend skinning of xyz triples. With a `translation` of 0 they are treated as directions. */
export function skinPoints(
  rest: Float32Array,
  { joints, weights }: JointWeights,
  m: Float64Array,
  translation = 1,
): Float32Array {
  const positions = new Float32Array(rest.length);
  for (let i = 0, weightOffset = 0; i < rest.length; i += 3, weightOffset += 4) {
    const weightSum =
      weights[weightOffset] + weights[weightOffset + 1] + weights[weightOffset + 2] + weights[weightOffset + 3];
    for (let axis = 0; axis < 3; axis++) {
      let sum = 0;
      for (let k = weightOffset; k < weightOffset + 4; k++) {
        const offset = AFFINE_SIZE * joints[k] + axis;
        sum +=
          weights[k] *
          (m[offset] * rest[i] +
            m[offset + 3] * rest[i + 1] +
            m[offset + 6] * rest[i + 2] +
            translation * m[offset + 9]);
      }
      positions[i + axis] = sum / weightSum;
    }
  }
  return positions;
}

/** A skinned mesh in world space. */
export function skinMesh(mesh: Mesh, skin: SkinLayout, worlds: Float64Array): Mesh {
  if (!mesh.jointWeights) return mesh;
  const positions = skinPoints(mesh.positions, mesh.jointWeights, computeSkinMatrices(skin, worlds));
  if (findNonFinite(positions) >= 0)
    throw new InputError('skinned vertex positions overflow float32', {
      hint: 'Check for a very large size or scale.',
    });
  return { ...mesh, positions, normals: undefined, jointWeights: undefined };
}
