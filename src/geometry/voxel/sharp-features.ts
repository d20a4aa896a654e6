import { FloatList, IndexList } from '../../math/arrays.ts';
import { RADIANS_PER_DEGREE } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { triangleMesh } from '../mesh/create-mesh.ts';
import type { Mesh } from '../mesh/mesh.ts';

/** Normals in one cell that differ by more than this many degrees indicate an edge or a corner. */
const SHARP_DEGREES = 30;
const SHARP_COSINE = Math.cos(SHARP_DEGREES * RADIANS_PER_DEGREE);

/** The Tikhonov weight towards the patch centroid, which determines the position of a feature vertex along an edge. */
const REGULARIZATION = 1e-3;

/** Minimizes the quadratic error function (QEF): the sum of squared distances to the tangent planes. */
function solveQef(points: readonly Vec3[], normals: readonly Vec3[], centroid: Vec3): Vec3 {
  const sumNormals = (getWeight: (i: number) => number, start: Vec3): Vec3 =>
    normals.reduce((sum, normal, i) => vec3.add(sum, vec3.scale(normal, getWeight(i))), start);
  const a = sumNormals((i) => normals[i][0], [REGULARIZATION, 0, 0]);
  const b = sumNormals((i) => normals[i][1], [0, REGULARIZATION, 0]);
  const c = sumNormals((i) => normals[i][2], [0, 0, REGULARIZATION]);
  const rightHandSide = sumNormals((i) => vec3.dot(normals[i], vec3.subtract(points[i], centroid)), [0, 0, 0]);
  const solution: Vec3 = [
    vec3.dot(rightHandSide, vec3.cross(b, c)),
    vec3.dot(rightHandSide, vec3.cross(c, a)),
    vec3.dot(rightHandSide, vec3.cross(a, b)),
  ];
  return vec3.add(centroid, vec3.scale(solution, 1 / vec3.dot(a, vec3.cross(b, c))));
}

/** The edges that belong to only one of the triangles, as vertex pairs. */
function findBoundaryEdges(corners: Uint32Array): number[][] {
  const edges = Array.from(corners, (vertex, i) => [vertex, corners[i % 3 === 2 ? i - 2 : i + 1]]);
  return edges.filter(([from, to]) => !edges.some((other) => other[0] === to && other[1] === from));
}

function hasSharpFeature(corners: Uint32Array, normals: Float32Array): boolean {
  for (let i = 1; i < corners.length; i++) {
    for (let j = 0, a = 3 * corners[i]; j < i; j++) {
      const b = 3 * corners[j];
      if (normals[a] * normals[b] + normals[a + 1] * normals[b + 1] + normals[a + 2] * normals[b + 2] < SHARP_COSINE)
        return true;
    }
  }
  return false;
}

/**
 * Extended marching cubes (Kobbelt et al., "Feature Sensitive Surface Extraction from Volume Data", 2001). A patch with
 * divergent normals becomes a fan around the intersection of its tangent planes, and the edge between two fans is
 * flipped to connect their apexes. The topology is unchanged. Patch p owns the corners from `patchStarts[p]` up to
 * `patchStarts[p + 1]`.
 */
export function reconstructSharpFeatures(mesh: Mesh, patchStarts: Uint32Array, cellSize: number): Mesh {
  const normals = mesh.normals?.values as Float32Array;
  const positions = new FloatList();
  const corners = new IndexList();
  positions.append(mesh.positions);
  /** The first corner of each fan triangle, keyed by its boundary edge. */
  const fans = new Map<string, number>();
  const linkedApexes = new Set<string>();
  for (let patch = 0; patch + 1 < patchStarts.length; patch++) {
    const patchCorners = mesh.cornerVertices.subarray(patchStarts[patch], patchStarts[patch + 1]);
    const boundary = hasSharpFeature(patchCorners, normals) ? findBoundaryEdges(patchCorners) : [];
    // A patch with more triangles than this already has a centre vertex.
    if (patchCorners.length !== 3 * (boundary.length - 2)) {
      for (const vertex of patchCorners) corners.push(vertex);
      continue;
    }
    const gatherBoundary = (values: Float32Array): Vec3[] => boundary.map(([vertex]) => vec3.fromArray(values, vertex));
    const centroid = vec3.centroid(gatherBoundary(mesh.positions));
    const featurePoint = solveQef(gatherBoundary(mesh.positions), gatherBoundary(normals), centroid);
    const apex = positions.length / 3;
    positions.append(vec3.distance(featurePoint, centroid) < 2 * cellSize ? featurePoint : centroid);
    for (const [from, to] of boundary) {
      const twin = fans.get(`${to} ${from}`);
      const otherApex = twin === undefined ? -1 : corners.values[twin + 2];
      const crossesFeature = vec3.dot(vec3.fromArray(normals, from), vec3.fromArray(normals, to)) < SHARP_COSINE;
      const isEdgeFlipped = twin !== undefined && crossesFeature && !linkedApexes.has(`${otherApex} ${apex}`);
      if (isEdgeFlipped) {
        linkedApexes.add(`${otherApex} ${apex}`);
        corners.values[twin + 1] = apex;
      } else fans.set(`${from} ${to}`, corners.length);
      for (const vertex of [from, isEdgeFlipped ? otherApex : to, apex]) corners.push(vertex);
    }
  }
  const triangles = corners.toArray();
  // An apex takes the colour of the first corner of each triangle, a boundary vertex, so colours also split at the
  // edge.
  const getColorIndex = (vertex: number, i: number): number =>
    3 * vertex < normals.length ? vertex : triangles[i - (i % 3)];
  return {
    ...triangleMesh(positions.toArray(), triangles),
    colors: mesh.colors && { values: mesh.colors.values, cornerIndices: triangles.map(getColorIndex) },
    smoothAngle: SHARP_DEGREES,
  };
}
