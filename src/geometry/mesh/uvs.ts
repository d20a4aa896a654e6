import { createRange } from '../../math/arrays.ts';
import type { Vec2 } from '../../math/vec2.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { computeNextCorners, faceCountOf, type Mesh } from './mesh.ts';
import { computeAreaNormals } from './normals.ts';

/** Returns the mesh with UVs that stretch the whole image over each face, upright as seen from outside. */
export function generateFaceUvs(mesh: Mesh): Mesh {
  const { positions, faceStarts, cornerVertices } = mesh;
  const normals = computeAreaNormals(mesh, computeNextCorners(mesh));
  const values = new Float32Array(2 * cornerVertices.length);
  for (let face = 0; face < faceCountOf(mesh); face++) {
    const normal = vec3.normalize(vec3.fromArray(normals, face));
    const down = vec3.perpendicular(normal, [0, -1, 0]);
    const vertices = Array.from(cornerVertices.subarray(faceStarts[face], faceStarts[face + 1]));
    [vec3.cross(normal, down), down].forEach((direction, axis) => {
      const projections = vertices.map((vertex) => vec3.dot(direction, vec3.fromArray(positions, vertex)));
      const min = projections.reduce((a, b) => Math.min(a, b));
      const max = projections.reduce((a, b) => Math.max(a, b));
      for (const [i, projection] of projections.entries())
        values[2 * (faceStarts[face] + i) + axis] = (projection - min) / (max - min) || 0;
    });
  }
  return { ...mesh, uvs: { values, cornerIndices: createRange(cornerVertices.length) } };
}

/**
 * Returns the mesh with UVs that tile an image of `size` metres upright on each face, with its bottom left at `origin`.
 */
export function generateTiledUvs(mesh: Mesh, size: Vec2, origin: Vec2 = [0, 0]): Mesh {
  const { positions: p, faceStarts, cornerVertices } = mesh;
  const normals = computeAreaNormals(mesh, computeNextCorners(mesh));
  const values = new Float32Array(2 * cornerVertices.length);
  for (let face = 0; face < faceCountOf(mesh); face++) {
    const normal = vec3.normalize(vec3.fromArray(normals, face));
    const right: Vec3 = Math.abs(normal[1]) > 0.999 ? [1, 0, 0] : vec3.normalize([normal[2], 0, -normal[0]]);
    const up = vec3.cross(normal, right);
    for (let i = faceStarts[face]; i < faceStarts[face + 1]; i++) {
      const offset = 3 * cornerVertices[i];
      values[2 * i] = (p[offset] * right[0] + p[offset + 2] * right[2] - origin[0]) / size[0];
      values[2 * i + 1] = 1 - (p[offset] * up[0] + p[offset + 1] * up[1] + p[offset + 2] * up[2] - origin[1]) / size[1];
    }
  }
  return { ...mesh, uvs: { values, cornerIndices: createRange(cornerVertices.length) } };
}
