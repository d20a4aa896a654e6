import { triangleMesh } from '../../geometry/mesh/create-mesh.ts';
import { labelComponents } from '../../geometry/mesh/measure.ts';
import type { Mesh } from '../../geometry/mesh/mesh.ts';

/**
 * The largest connected component of a triangle mesh. It discards the part of a ball that emerges behind a thin wall.
 */
export function extractLargestComponent(mesh: Mesh): Mesh {
  const { positions, cornerVertices } = mesh;
  const { labels, count } = labelComponents(mesh);
  if (count < 2) return mesh;
  const sizes = new Uint32Array(count);
  for (const label of labels) sizes[label]++;
  const largest = sizes.indexOf(Math.max(...sizes));
  return {
    ...mesh,
    ...triangleMesh(
      positions,
      cornerVertices.filter((vertex) => labels[vertex] === largest),
    ),
  };
}
