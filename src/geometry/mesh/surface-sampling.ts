import type { Mesh } from './mesh.ts';

/**
 * Receives a point and the barycentric coordinates `u` and `v` of the second and third vertex of its triangle. On a
 * polyline, `triangle` is the bitwise complement of the line index.
 */
export type PointVisitor = (x: number, y: number, z: number, triangle: number, u: number, v: number) => void;

/**
 * A predicate on a surface point, given as a triangle index and the barycentric coordinates of its second and third
 * vertex.
 */
export type SurfacePredicate = (triangle: number, u: number, v: number) => boolean;

/**
 * Visits points at most `spacing` apart on the triangles and lines of `mesh`. `positions` replaces `mesh.positions`.
 */
export function forEachSurfacePoint(mesh: Mesh, positions: Float64Array, spacing: number, visit: PointVisitor): void {
  const getEdgeLength = (a: number, b: number): number =>
    Math.sqrt(
      (positions[a] - positions[b]) ** 2 +
        (positions[a + 1] - positions[b + 1]) ** 2 +
        (positions[a + 2] - positions[b + 2]) ** 2,
    );

  // Rows are parallel to the shortest edge, so the cost of a sliver triangle is proportional to its length.
  function sampleTriangle(a: number, b: number, c: number, triangle: number): void {
    const lengthBC = getEdgeLength(b, c);
    const lengthAC = getEdgeLength(a, c);
    const lengthAB = getEdgeLength(a, b);
    const shortest = Math.min(lengthBC, lengthAC, lengthAB);
    const rowCount = Math.ceil(Math.max(lengthBC, lengthAC, lengthAB) / spacing) || 1;
    for (let row = 0; row < rowCount; row++) {
      const rowFraction = (row + 0.6) / rowCount;
      const count = Math.ceil((rowFraction * shortest) / spacing) || 1;
      for (let i = 0; i < count; i++) {
        const columnFraction = (rowFraction * (i + 0.5)) / count;
        const u = shortest === lengthAC && shortest < lengthBC ? 1 - rowFraction : columnFraction;
        const v = shortest === lengthBC || shortest === lengthAC ? rowFraction - columnFraction : 1 - rowFraction;
        const w = 1 - u - v;
        const x = w * positions[a] + u * positions[b] + v * positions[c];
        const y = w * positions[a + 1] + u * positions[b + 1] + v * positions[c + 1];
        visit(x, y, w * positions[a + 2] + u * positions[b + 2] + v * positions[c + 2], triangle, u, v);
      }
    }
  }

  const { cornerVertices: corners, lines } = mesh;
  for (let i = 0; i < corners.length; i += 3)
    sampleTriangle(3 * corners[i], 3 * corners[i + 1], 3 * corners[i + 2], i / 3);
  for (let line = 0; lines && line < lines.starts.length - 1; line++) {
    for (let i = lines.starts[line] + 1; i < lines.starts[line + 1]; i++)
      sampleTriangle(3 * lines.vertices[i - 1], 3 * lines.vertices[i], 3 * lines.vertices[i], ~line);
  }
}
