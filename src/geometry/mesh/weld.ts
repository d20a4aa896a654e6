import { computePointBounds, getDiagonal } from '../../math/aabb.ts';
import { createRange, gather, IndexList } from '../../math/arrays.ts';
import { buildEdges } from './measure.ts';
import { type Attribute, faceCountOf, getCornerIndices, type Mesh, replaceFaces, vertexCountOf } from './mesh.ts';
import { triangulateHoledFaces } from './triangulate.ts';

/** The cell width of the spatial hash, in tolerances, so that few points need to probe a second cell. */
const CELL_WIDTH = 16;

/** Slightly above float32 rounding error. */
function getDefaultTolerance({ positions }: Mesh): number {
  return 2e-7 * getDiagonal(computePointBounds(positions));
}

/**
 * Clusters points with a spatial hash: each joins the first point within `tolerance` on every axis, its representative.
 */
function clusterPoints(
  positions: Float32Array,
  tolerance: number,
): { clusters: Uint32Array; representatives: Uint32Array } {
  const count = positions.length / 3;
  const bounds = computePointBounds(positions);
  const cellWidth = Math.max(CELL_WIDTH * tolerance, getDiagonal(bounds) * 1e-8) || 1;
  const mask = 2 ** Math.ceil(Math.log2(count + 1)) - 1;
  const heads = new Int32Array(mask + 1).fill(-1);
  const nextInCell = new Int32Array(count);
  const clusters = new Uint32Array(count);
  const firsts = new IndexList();
  const getCellCoordinate = (point: number, axis: number, shift: number): number =>
    Math.floor((positions[3 * point + axis] + shift - bounds.min[axis]) / cellWidth + 0.37);
  const hashCell = (x: number, y: number, z: number): number => {
    const hash = Math.imul(x, 0x9e3779b1) ^ Math.imul(y, 0x85ebca77) ^ Math.imul(z, 0xc2b2ae3d);
    return (hash ^ (hash >>> 15)) & mask;
  };
  const isWithinTolerance = (a: number, b: number): boolean =>
    Math.abs(positions[3 * a] - positions[3 * b]) <= tolerance &&
    Math.abs(positions[3 * a + 1] - positions[3 * b + 1]) <= tolerance &&
    Math.abs(positions[3 * a + 2] - positions[3 * b + 2]) <= tolerance;
  const findDuplicate = (point: number): number => {
    for (
      let x = getCellCoordinate(point, 0, -tolerance), lastX = getCellCoordinate(point, 0, tolerance);
      x <= lastX;
      x++
    ) {
      for (
        let y = getCellCoordinate(point, 1, -tolerance), lastY = getCellCoordinate(point, 1, tolerance);
        y <= lastY;
        y++
      ) {
        for (
          let z = getCellCoordinate(point, 2, -tolerance), lastZ = getCellCoordinate(point, 2, tolerance);
          z <= lastZ;
          z++
        ) {
          for (let other = heads[hashCell(x, y, z)]; other >= 0; other = nextInCell[other])
            if (isWithinTolerance(point, other)) return other;
        }
      }
    }
    return -1;
  };
  for (let point = 0; point < count; point++) {
    const duplicate = findDuplicate(point);
    clusters[point] = duplicate >= 0 ? clusters[duplicate] : firsts.length;
    if (duplicate >= 0) continue;
    const bucket = hashCell(
      getCellCoordinate(point, 0, 0),
      getCellCoordinate(point, 1, 0),
      getCellCoordinate(point, 2, 0),
    );
    nextInCell[point] = heads[bucket];
    heads[bucket] = point;
    firsts.push(point);
  }
  return { clusters, representatives: firsts.toArray() };
}

/** Removes corners that repeat the previous vertex, and faces that are left with fewer than three corners. */
function removeDegenerateEdges(mesh: Mesh): Mesh {
  const holeFreeMesh = triangulateHoledFaces(mesh);
  const { faceStarts, cornerVertices } = holeFreeMesh;
  const faces = new IndexList();
  const starts = new IndexList(0);
  const corners = new IndexList();
  for (let face = 0; face < faceCountOf(holeFreeMesh); face++) {
    const first = corners.length;
    let previous = cornerVertices[faceStarts[face + 1] - 1];
    for (let corner = faceStarts[face]; corner < faceStarts[face + 1]; corner++) {
      if (cornerVertices[corner] !== previous) corners.push(corner);
      previous = cornerVertices[corner];
    }
    if (corners.length - first < 3) corners.length = first;
    else {
      faces.push(face);
      starts.push(corners.length);
    }
  }
  if (corners.length === cornerVertices.length) return mesh;
  return replaceFaces(holeFreeMesh, faces.toArray(), starts.toArray(), corners.toArray());
}

/** Returns the mesh with only `keptVertices`. `newIndices` maps each old vertex to its new index. */
function remapVertices(mesh: Mesh, keptVertices: Uint32Array, newIndices: Uint32Array): Mesh {
  const { lines, creases, jointWeights } = mesh;
  const remapIndices = (vertices: Uint32Array): Uint32Array => gather(newIndices, 1, vertices);
  const toPerCorner = (attribute?: Attribute): Attribute | undefined =>
    attribute && { values: attribute.values, cornerIndices: getCornerIndices(mesh, attribute) };
  return {
    ...mesh,
    positions: gather(mesh.positions, 3, keptVertices),
    cornerVertices: remapIndices(mesh.cornerVertices),
    normals: toPerCorner(mesh.normals),
    uvs: toPerCorner(mesh.uvs),
    colors: toPerCorner(mesh.colors),
    lines: lines && { ...lines, vertices: remapIndices(lines.vertices) },
    creases: creases && { ...creases, edges: remapIndices(creases.edges), vertices: remapIndices(creases.vertices) },
    jointWeights: jointWeights && {
      joints: gather(jointWeights.joints, 4, keptVertices),
      weights: gather(jointWeights.weights, 4, keptVertices),
    },
  };
}

/**
 * Merges coincident vertices, which reconnects a surface that a file has split. UVs, colours and normals keep their
 * seams. The default tolerance is 2e-7 of the AABB diagonal.
 */
export function welded(mesh: Mesh, tolerance = getDefaultTolerance(mesh)): Mesh {
  const { clusters, representatives } = clusterPoints(mesh.positions, tolerance);
  return representatives.length === vertexCountOf(mesh)
    ? mesh
    : removeDegenerateEdges(remapVertices(mesh, representatives, clusters));
}

/**
 * Merges only vertices on boundary edges, which is where a file has split a surface. Closed components that touch stay
 * separate. `keptVertices` maps each new vertex to its old index.
 */
export function weldSeams(mesh: Mesh): { mesh: Mesh; keptVertices: Uint32Array } {
  const { vertices, cornerEdges } = buildEdges(mesh);
  const useCounts = new Uint32Array(vertices.length / 2);
  const isBoundary = new Uint8Array(vertexCountOf(mesh));
  for (const edge of cornerEdges) useCounts[edge]++;
  for (let i = 0; i < vertices.length; i++) if (useCounts[i >> 1] === 1) isBoundary[vertices[i]] = 1;
  const allVertices = createRange(isBoundary.length);
  const boundaryVertices = allVertices.filter((vertex) => isBoundary[vertex]);
  const { clusters, representatives } = clusterPoints(
    gather(mesh.positions, 3, boundaryVertices),
    getDefaultTolerance(mesh),
  );
  if (representatives.length === boundaryVertices.length)
    return { mesh: removeDegenerateEdges(mesh), keptVertices: allVertices };
  const weldTargets = allVertices.slice();
  for (const [i, vertex] of boundaryVertices.entries())
    weldTargets[vertex] = boundaryVertices[representatives[clusters[i]]];
  const keptVertices = allVertices.filter((vertex) => weldTargets[vertex] === vertex);
  const newIndices = new Uint32Array(allVertices.length);
  for (const [newIndex, vertex] of keptVertices.entries()) newIndices[vertex] = newIndex;
  return {
    mesh: removeDegenerateEdges(remapVertices(mesh, keptVertices, gather(newIndices, 1, weldTargets))),
    keptVertices,
  };
}
