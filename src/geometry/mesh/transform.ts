import { type Affine, affineFromPose, computeNormalMatrix, determinant, transformPoints } from '../../math/affine.ts';
import { createRange } from '../../math/arrays.ts';
import { IDENTITY_QUAT, type Quat } from '../../math/quaternion.ts';
import type { Vec3 } from '../../math/vec3.ts';
import { getRingStarts, type Mesh, remapCorners } from './mesh.ts';
import { normalizeVectors } from './normals.ts';

function reverseRings(mesh: Mesh): Mesh {
  const starts = getRingStarts(mesh);
  const corners = createRange(mesh.cornerVertices.length);
  for (let ring = 1; ring < starts.length; ring++) corners.subarray(starts[ring - 1] + 1, starts[ring]).reverse();
  return remapCorners(mesh, corners);
}

/** Returns the mesh with its winding and normals reversed. */
export function flipped(mesh: Mesh): Mesh {
  const reversed = reverseRings(mesh);
  const { normals } = reversed;
  return { ...reversed, normals: normals && { ...normals, values: normals.values.map((value) => -value) } };
}

/** Transforms a mesh by an affine matrix. A reflection also reverses the winding, so that faces still point outward. */
export function transformMesh(mesh: Mesh, matrix: Affine): Mesh {
  const { normals } = mesh;
  const normalMatrix = computeNormalMatrix(matrix);
  const maxEntry = Math.max(...normalMatrix.map(Math.abs)) || 1;
  const transformed = {
    ...mesh,
    positions: transformPoints(matrix, mesh.positions),
    normals: normals && {
      ...normals,
      values: normalizeVectors(
        transformPoints(
          normalMatrix.map((value) => value / maxEntry),
          normals.values,
        ),
      ),
    },
  };
  return determinant(matrix) < 0 ? reverseRings(transformed) : transformed;
}

/** Returns the mesh scaled, then rotated, then translated. */
export function placed(mesh: Mesh, position: Vec3, rotation: Quat = IDENTITY_QUAT, scale: Vec3 | number = 1): Mesh {
  const factors = typeof scale === 'number' ? [scale, scale, scale] : scale;
  return transformMesh(mesh, affineFromPose(Float64Array.of(...position, ...rotation, ...factors)));
}
