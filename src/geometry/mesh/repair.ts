import { FloatList, IndexList } from '../../math/arrays.ts';
import { hashPair } from '../../math/random.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { triangleMesh } from './create-mesh.ts';
import type { Mesh } from './mesh.ts';
import { findOrientedPatches, groupBoundaryLoops } from './orientation.ts';
import { welded } from './weld.ts';

/**
 * A patch whose hole area exceeds this fraction of its area is an open sheet. A hemisphere has 0.5, and a box without a
 * lid 0.2.
 */
const MAX_HOLE_AREA_RATIO = 0.42;

/**
 * Whether each edge of a triangle mesh is traversed equally often in both directions, identifying vertices by position.
 * It sums an antisymmetric edge hash, so it needs no edge table.
 */
export function isWatertight({ positions, cornerVertices: corners }: Mesh): boolean {
  const bits = new Int32Array(positions.buffer, positions.byteOffset, positions.length);
  const hashes = new Int32Array(bits.length / 3);
  for (let vertex = 0; vertex < hashes.length; vertex++) {
    let hash = 0;
    for (let i = 3 * vertex; i < 3 * vertex + 3; i++) hash = hashPair(hash, positions[i] === 0 ? 0 : bits[i]);
    hashes[vertex] = hash;
  }
  let sum = 0;
  for (let i = 0; i < corners.length; i += 3) {
    const a = hashes[corners[i]];
    const b = hashes[corners[i + 1]];
    const c = hashes[corners[i + 2]];
    sum = (sum + Math.imul(a >>> 7, b - c) + Math.imul(b >>> 7, c - a) + Math.imul(c >>> 7, a - b)) | 0;
  }
  return sum === 0;
}

/** The area of `triangles` and their signed volume relative to `apex`, both up to a constant factor. */
function measureTriangles(
  points: Float32Array,
  triangles: readonly number[],
  apex: Vec3,
): { area: number; volume: number } {
  let area = 0;
  let volume = 0;
  for (let i = 0; i < triangles.length; i += 3) {
    const a = vec3.fromArray(points, triangles[i]);
    const normal = vec3.cross(
      vec3.subtract(vec3.fromArray(points, triangles[i + 1]), a),
      vec3.subtract(vec3.fromArray(points, triangles[i + 2]), a),
    );
    area += vec3.length(normal);
    volume += vec3.dot(normal, vec3.subtract(a, apex));
  }
  return { area, volume };
}

/**
 * Repairs a triangle mesh into closed solids: welds seams, orients faces outward, and caps each hole with a fan from
 * its centroid. Open sheets (see `MAX_HOLE_AREA_RATIO`) are dropped.
 */
export function repairMesh({ positions, cornerVertices }: Mesh): Mesh {
  const mesh = welded(triangleMesh(positions, cornerVertices));
  const points = new FloatList();
  const corners = new IndexList();
  points.append(mesh.positions);
  const { patches, isFlipped } = findOrientedPatches(mesh);
  for (const { faces, boundary } of patches) {
    const triangles = faces.flatMap((face) => {
      const triangle = vec3.fromArray(mesh.cornerVertices, face);
      return isFlipped[face] ? triangle.toReversed() : triangle;
    });
    const caps: number[] = [];
    for (const { edges, centroid } of groupBoundaryLoops(boundary, mesh.positions)) {
      for (const [from, to] of edges) caps.push(to, from, points.length / 3);
      points.append(centroid);
    }
    const apex = vec3.fromArray(points.values, triangles[0]);
    const [original, added] = [triangles, caps].map((indices) => measureTriangles(points.values, indices, apex));
    if (added.area > MAX_HOLE_AREA_RATIO * original.area) continue;
    const capped = triangles.concat(caps);
    for (const vertex of original.volume + added.volume < 0 ? capped.reverse() : capped) corners.push(vertex);
  }
  return triangleMesh(points.toArray(), corners.toArray());
}
