import { findNonFinite } from '../../base/checks.ts';
import { formatValue, InputError } from '../../base/errors.ts';
import { checkMesh } from '../../geometry/mesh/create-mesh.ts';
import { type Attribute, isMesh, type Mesh } from '../../geometry/mesh/mesh.ts';
import { POSE_SIZE } from '../../math/affine.ts';
import type { TimeFunction } from '../../math/keyframes.ts';
import type { Deforming, Remeshed, VertexFunction } from '../graph/geometry.ts';
import type { CopiesNode } from '../graph/node-types.ts';
import { CopyPose } from '../graph/pose.ts';
import { createPoseError, isPoseFinite } from './error-context.ts';
import type { BatchFrame } from './layout.ts';
import { resetPose } from './transforms.ts';

// These call user functions from the rest state, so that no earlier seek affects the result, and validate their output.

/** The returned meshes share their arrays between calls. */
export function createDeformer({ mesh, positions, normals, colors }: Deforming): (t: number) => Mesh {
  const createAttributeSampler = (
    rest: Float32Array | undefined,
    deform: VertexFunction | undefined,
    label: string,
  ): TimeFunction<Float32Array> | undefined => {
    if (!rest || !deform) return undefined;
    const values = rest.slice();
    return (t: number): Float32Array => {
      values.set(rest);
      deform(values, t);
      const invalidIndex = Math.floor(findNonFinite(values) / 3);
      if (invalidIndex < 0) return values;
      throw new InputError(
        `${label} ${invalidIndex} is ${formatValue(values.subarray(3 * invalidIndex, 3 * invalidIndex + 3))}`,
        {
          hint: 'Write finite numbers.',
        },
      );
    };
  };
  const samplePositions = createAttributeSampler(mesh.positions, positions, 'vertex');
  const sampleNormals = createAttributeSampler(mesh.normals?.values, normals, 'normal');
  const sampleColors = createAttributeSampler(mesh.colors?.values, colors, 'colour');
  const withValues = (attribute: Attribute | undefined, values: Float32Array | undefined): Attribute | undefined =>
    values ? { ...attribute, values } : attribute;
  return (t) => ({
    ...mesh,
    positions: samplePositions?.(t) ?? mesh.positions,
    normals: withValues(samplePositions ? sampleNormals && mesh.normals : mesh.normals, sampleNormals?.(t)),
    colors: withValues(mesh.colors, sampleColors?.(t)),
  });
}

export function createRemesher({ meshAt }: Remeshed): (t: number) => Mesh {
  let lastValidated: Mesh | undefined;
  return (t) => {
    const mesh = meshAt(t);
    if (!isMesh(mesh))
      throw new InputError(`the remeshed function returned ${formatValue(mesh)}`, { hint: 'Return a mesh.' });
    lastValidated = mesh === lastValidated ? mesh : checkMesh(mesh);
    return mesh;
  };
}

export function createInstancePoser(
  { poseInstance, props: { count } }: CopiesNode,
  { poses, tints, visible }: BatchFrame,
): (t: number) => void {
  const pose = new CopyPose(poses, tints, visible);
  return (t) => {
    tints.fill(1);
    visible.fill(1);
    for (let copy = 0, offset = 0; copy < count; copy++, offset += POSE_SIZE) {
      resetPose(poses, offset);
      pose.offset = offset;
      pose.instanceIndex = copy;
      poseInstance(pose, copy, t);
      if (!isPoseFinite(poses, offset)) throw createPoseError(poses, offset, `copy ${copy}: `);
    }
  };
}
