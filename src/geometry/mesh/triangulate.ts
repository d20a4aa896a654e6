import earcut from 'earcut';
import { createRange, IndexList } from '../../math/arrays.ts';
import { computeNextCorners, faceCountOf, type Mesh, replaceFaces, triangleCountOf } from './mesh.ts';
import { computeAreaNormals } from './normals.ts';

export interface Triangulation {
  /** Three of the mesh's corners per triangle. */
  readonly corners: Uint32Array;
  /** The source face of each triangle. */
  readonly faces: Uint32Array;
}

/** Triangulates every face. Faces may be concave and have holes. */
export function computeTriangulation(mesh: Mesh): Triangulation {
  const { positions, faceStarts, cornerVertices, holeStarts = [] } = mesh;
  const faceCount = faceCountOf(mesh);
  if (triangleCountOf(mesh) === faceCount)
    return { corners: createRange(cornerVertices.length), faces: createRange(faceCount) };
  const normals = computeAreaNormals(mesh, computeNextCorners(mesh));
  const corners = new IndexList();
  const faces = new IndexList();
  const coordinates: number[] = [];
  for (let face = 0, hole = 0; face < faceCount; face++) {
    const start = faceStarts[face];
    const cornerCount = faceStarts[face + 1] - start;
    // Project along the dominant axis of the normal, ordering the other two axes so that the face is anticlockwise.
    let axis = Math.abs(normals[3 * face]) > Math.abs(normals[3 * face + 1]) ? 0 : 1;
    if (Math.abs(normals[3 * face + 2]) > Math.abs(normals[3 * face + axis])) axis = 2;
    const u = (axis + (normals[3 * face + axis] < 0 ? 2 : 1)) % 3;
    const v = 3 - axis - u;
    for (let i = 0; i < cornerCount; i++) {
      coordinates[2 * i] = positions[3 * cornerVertices[start + i] + u];
      coordinates[2 * i + 1] = positions[3 * cornerVertices[start + i] + v];
    }
    const firstHole = hole;
    while (hole < holeStarts.length && holeStarts[hole] < start + cornerCount) hole++;
    let ears: number[] = [];
    if (hole > firstHole || !isFanValid(coordinates, cornerCount)) {
      const holes = Array.from({ length: hole - firstHole }, (_, i) => holeStarts[firstHole + i] - start);
      ears = earcut(coordinates.slice(0, 2 * cornerCount), holes);
      if (ears.length < 3 * (cornerCount - 2 + 2 * holes.length))
        ears = splitTJunctions(ears, coordinates, [0, ...holes, cornerCount]);
    }
    for (const ear of ears) corners.push(start + ear);
    // A degenerate face has no ears, but it may gain area as it deforms.
    for (let i = 2; ears.length === 0 && i < (hole > firstHole ? holeStarts[firstHole] - start : cornerCount); i++) {
      corners.push(start);
      corners.push(start + i - 1);
      corners.push(start + i);
    }
    while (3 * faces.length < corners.length) faces.push(face);
  }
  return { corners: corners.toArray(), faces: faces.toArray() };
}

/**
 * earcut skips collinear points, which leaves T-junctions that open a closed mesh. This splits the affected edges at
 * those points. `ringStarts` ends with the point count.
 */
function splitTJunctions(
  ears: readonly number[],
  coordinates: readonly number[],
  ringStarts: readonly number[],
): number[] {
  const cornerCount = ringStarts[ringStarts.length - 1];
  const unmatchedEdges = new Set<number>();
  const addEdge = (from: number, to: number): void => {
    if (!unmatchedEdges.delete(to * cornerCount + from)) unmatchedEdges.add(from * cornerCount + to);
  };
  for (let i = 0; i < ears.length; i++) addEdge(ears[i], ears[i % 3 === 2 ? i - 2 : i + 1]);
  for (let ring = 1; ring < ringStarts.length; ring++) {
    for (let i = ringStarts[ring - 1], j = ringStarts[ring] - 1; i < ringStarts[ring]; j = i++) addEdge(i, j);
  }
  const candidates = [...new Set(Array.from(unmatchedEdges, (edge) => edge % cornerCount))];
  const findPointsOnEdge = (a: number, b: number): number[] => {
    const dx = coordinates[2 * b] - coordinates[2 * a];
    const dy = coordinates[2 * b + 1] - coordinates[2 * a + 1];
    const getEdgeFraction = (p: number): number =>
      ((coordinates[2 * p] - coordinates[2 * a]) * dx + (coordinates[2 * p + 1] - coordinates[2 * a + 1]) * dy) /
      (dx * dx + dy * dy);
    const isCollinear = (p: number): boolean =>
      Math.abs(
        (coordinates[2 * p] - coordinates[2 * a]) * dy - (coordinates[2 * p + 1] - coordinates[2 * a + 1]) * dx,
      ) <=
      1e-9 * (dx * dx + dy * dy);
    return unmatchedEdges.delete(a * cornerCount + b)
      ? candidates
          .filter((p) => isCollinear(p) && getEdgeFraction(p) > 0 && getEdgeFraction(p) < 1)
          .sort((p, q) => getEdgeFraction(p) - getEdgeFraction(q))
      : [];
  };
  const result = [...ears];
  for (let first = 0; first < result.length; first += 3) {
    for (let side = 0; side < 3; side++) {
      const [a, b, c] = [0, 1, 2].map((k) => result[first + ((side + k) % 3)]);
      const edgePoints = [...findPointsOnEdge(a, b), b];
      result[first + ((side + 1) % 3)] = edgePoints[0];
      for (let i = 1; i < edgePoints.length; i++) result.push(edgePoints[i - 1], edgePoints[i], c);
    }
  }
  return result;
}

/** Whether every triangle of the fan from the first point runs anticlockwise. */
function isFanValid(coordinates: readonly number[], cornerCount: number): boolean {
  for (let i = 4; i < 2 * cornerCount; i += 2) {
    const area =
      (coordinates[i - 2] - coordinates[0]) * (coordinates[i + 1] - coordinates[1]) -
      (coordinates[i - 1] - coordinates[1]) * (coordinates[i] - coordinates[0]);
    if (area <= 0) return cornerCount === 3;
  }
  return true;
}

/** Returns the mesh with every face triangulated. */
export function triangulated(mesh: Mesh): Mesh {
  if (triangleCountOf(mesh) === faceCountOf(mesh)) return mesh;
  const { corners, faces } = computeTriangulation(mesh);
  return replaceFaces(mesh, faces, createRange(faces.length + 1, 3), corners);
}

/** Triangulates the faces that have holes, and keeps the others. */
export function triangulateHoledFaces(mesh: Mesh): Mesh {
  const { faceStarts, holeStarts } = mesh;
  if (!holeStarts?.length) return mesh;
  const triangulation = computeTriangulation(mesh);
  const faces = new IndexList();
  const starts = new IndexList(0);
  const corners = new IndexList();
  const addFace = (face: number, faceCorners: Iterable<number>): void => {
    for (const corner of faceCorners) corners.push(corner);
    faces.push(face);
    starts.push(corners.length);
  };
  const allCorners = createRange(mesh.cornerVertices.length);
  for (let face = 0, hole = 0, triangle = 0; face < faceCountOf(mesh); face++) {
    const hasHoles = holeStarts[hole] < faceStarts[face + 1];
    while (holeStarts[hole] < faceStarts[face + 1]) hole++;
    if (!hasHoles) addFace(face, allCorners.subarray(faceStarts[face], faceStarts[face + 1]));
    for (; triangulation.faces[triangle] === face; triangle++) {
      if (hasHoles) addFace(face, triangulation.corners.subarray(3 * triangle, 3 * triangle + 3));
    }
  }
  return replaceFaces(mesh, faces.toArray(), starts.toArray(), corners.toArray());
}
