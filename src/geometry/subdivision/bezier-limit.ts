import { createRange } from '../../math/arrays.ts';
import { triangleMesh } from '../mesh/create-mesh.ts';
import { BezierSurface } from './bezier-surface.ts';
import type { LimitEvaluator } from './limit.ts';
import { createMidpointStep } from './midpoint.ts';
import { createBaseLevel, type TopologyLevel } from './topology-level.ts';

/** Projects the vertices of a cage after `levels` midpoint subdivisions onto its Bézier surface. */
export function createBezierEvaluator(cage: TopologyLevel, lastLevel: TopologyLevel, levels: number): LimitEvaluator {
  // Subdividing one reference triangle in the same way gives the barycentric coordinates of each corner.
  let weights = Float32Array.of(1, 0, 0, 0, 1, 0, 0, 0, 1);
  let pattern = createBaseLevel(triangleMesh(weights), undefined);
  for (const _ of createRange(levels)) {
    const { child, split } = createMidpointStep(pattern);
    const finer = new Float32Array(3 * child.vertexCount);
    split(weights, finer);
    pattern = child;
    weights = finer;
  }
  return {
    normalCount: lastLevel.vertexCount,
    apply(level: Float32Array, cagePositions: Float32Array, positions: Float32Array, normals: Float32Array): void {
      const surface = new BezierSurface({ positions: cagePositions, cornerVertices: cage.cornerVertices });
      const isEvaluated = new Uint8Array(lastLevel.vertexCount);
      const cornersPerTriangle = pattern.cornerVertices.length;
      positions.set(level);
      lastLevel.cornerVertices.forEach((vertex, corner) => {
        if (isEvaluated[vertex]) return;
        const offset = 3 * pattern.cornerVertices[corner % cornersPerTriangle];
        const { position, normal } = surface.at(
          Math.floor(corner / cornersPerTriangle),
          weights[offset],
          weights[offset + 1],
          weights[offset + 2],
        );
        isEvaluated[vertex] = 1;
        for (let axis = 0; axis < 3; axis++) {
          positions[3 * vertex + axis] = position[axis];
          normals[3 * vertex + axis] = normal[axis];
        }
      });
    },
  };
}
