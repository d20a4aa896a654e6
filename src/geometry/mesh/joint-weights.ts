import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { type Mesh, vertexCountOf } from './mesh.ts';

/**
 * Returns the mesh with joint weights for skinning. `getWeights` returns a weight per joint; the four largest are kept.
 */
export function weighted(mesh: Mesh, getWeights: (point: Vec3, vertex: number) => readonly number[]): Mesh {
  const vertexCount = vertexCountOf(mesh);
  const joints = new Uint16Array(4 * vertexCount);
  const weights = new Float32Array(4 * vertexCount);
  for (let vertex = 0; vertex < vertexCount; vertex++) {
    const ranked = [...getWeights(vec3.fromArray(mesh.positions, vertex), vertex).entries()].sort(
      (a, b) => b[1] - a[1],
    );
    ranked.slice(0, 4).forEach(([joint, weight], k) => {
      joints[4 * vertex + k] = joint;
      weights[4 * vertex + k] = weight;
    });
  }
  return { ...mesh, jointWeights: { joints, weights } };
}
