import { bucketBy } from '../../math/arrays.ts';
import { DisjointSets } from '../../math/disjoint-sets.ts';
import { RADIANS_PER_DEGREE } from '../../math/scalar.ts';
import {
  type Attribute,
  computeCornerFaces,
  computeNextCorners,
  faceCountOf,
  type Mesh,
  vertexCountOf,
} from './mesh.ts';

export const DEFAULT_SMOOTH_ANGLE = 40;

/** Per face, its normal times twice its area, by Newell's method, which also handles concave and non-planar faces. */
export function computeAreaNormals(
  { positions, faceStarts, cornerVertices }: Mesh,
  nextCorners: Uint32Array,
  out: Float64Array = new Float64Array(3 * (faceStarts.length - 1)),
): Float64Array {
  for (let face = 0; face < faceStarts.length - 1; face++) {
    const origin = 3 * cornerVertices[faceStarts[face]];
    let x = 0;
    let y = 0;
    let z = 0;
    for (let corner = faceStarts[face] + 1; corner < faceStarts[face + 1]; corner++) {
      const a = 3 * cornerVertices[corner];
      const b = 3 * cornerVertices[nextCorners[corner]];
      if (b === origin) continue;
      const ax = positions[a] - positions[origin];
      const ay = positions[a + 1] - positions[origin + 1];
      const az = positions[a + 2] - positions[origin + 2];
      const bx = positions[b] - positions[origin];
      const by = positions[b + 1] - positions[origin + 1];
      const bz = positions[b + 2] - positions[origin + 2];
      x += ay * bz - az * by;
      y += az * bx - ax * bz;
      z += ax * by - ay * bx;
    }
    out[3 * face] = x;
    out[3 * face + 1] = y;
    out[3 * face + 2] = z;
  }
  return out;
}

/** Normalizes xyz triples. A zero vector becomes +Y. */
export function normalizeVectors(
  vectors: Float32Array | Float64Array,
  out: Float32Array = new Float32Array(vectors.length),
): Float32Array {
  for (let i = 0; i < vectors.length; i += 3) {
    const length = Math.sqrt(vectors[i] ** 2 + vectors[i + 1] ** 2 + vectors[i + 2] ** 2);
    out[i] = length > 0 ? vectors[i] / length : 0;
    out[i + 1] = length > 0 ? vectors[i + 1] / length : 1;
    out[i + 2] = length > 0 ? vectors[i + 2] / length : 0;
  }
  return out;
}

function dotPacked(a: Float32Array, i: number, b: Float32Array, j: number): number {
  return a[3 * i] * b[3 * j] + a[3 * i + 1] * b[3 * j + 1] + a[3 * i + 2] * b[3 * j + 2];
}

/** Averages face normals over fixed groups of corners, for any positions of one topology. */
export class NormalSolver {
  private readonly nextCorners: Uint32Array;
  private readonly cornerFaces: Uint32Array;
  private readonly areaNormals: Float64Array;
  private sums = new Float64Array(0);

  constructor(mesh: Mesh) {
    this.nextCorners = computeNextCorners(mesh);
    this.cornerFaces = computeCornerFaces(mesh);
    this.areaNormals = new Float64Array(3 * faceCountOf(mesh));
  }

  /** Fills `values` with area-weighted normals from the positions of `mesh`. */
  solve(mesh: Mesh, { values, cornerIndices = mesh.cornerVertices }: Attribute): void {
    const areaNormals = computeAreaNormals(mesh, this.nextCorners, this.areaNormals);
    if (this.sums.length !== values.length) this.sums = new Float64Array(values.length);
    const sums = this.sums.fill(0);
    for (let corner = 0; corner < cornerIndices.length; corner++) {
      const from = 3 * this.cornerFaces[corner];
      const to = 3 * cornerIndices[corner];
      sums[to] += areaNormals[from];
      sums[to + 1] += areaNormals[from + 1];
      sums[to + 2] += areaNormals[from + 2];
    }
    normalizeVectors(sums, values);
  }

  /** Normals that are smooth across every edge whose dihedral angle is below `degrees`. */
  computeCreasedNormals(mesh: Mesh, degrees: number): Attribute {
    const { cornerFaces } = this;
    const minCosine = Math.cos(degrees * RADIANS_PER_DEGREE) - 1e-6;
    const faceNormals = normalizeVectors(computeAreaNormals(mesh, this.nextCorners, this.areaNormals));
    const { labels, count } = this.groupSmoothCorners(mesh, faceNormals, minCosine).label();
    const fans = { values: new Float32Array(3 * count), cornerIndices: labels };
    this.solve(mesh, fans);
    // At the apex of a cone every edge is smooth but the average normal matches no face, so those corners are split.
    let total = count;
    for (let corner = 0; corner < labels.length; corner++) {
      const cosine = dotPacked(fans.values, labels[corner], faceNormals, cornerFaces[corner]);
      if (cosine < Math.min(minCosine, 0.6) && this.hasArea(cornerFaces[corner])) labels[corner] = total++;
    }
    if (total === count) return fans;
    const split = { values: new Float32Array(3 * total), cornerIndices: labels };
    this.solve(mesh, split);
    return split;
  }

  private hasArea(face: number): boolean {
    const { areaNormals } = this;
    return areaNormals[3 * face] !== 0 || areaNormals[3 * face + 1] !== 0 || areaNormals[3 * face + 2] !== 0;
  }

  private groupSmoothCorners(mesh: Mesh, faceNormals: Float32Array, minCosine: number): DisjointSets {
    const { cornerVertices } = mesh;
    const { nextCorners, cornerFaces } = this;
    const previousVertices = new Uint32Array(cornerVertices.length);
    for (let corner = 0; corner < nextCorners.length; corner++)
      previousVertices[nextCorners[corner]] = cornerVertices[corner];
    const { starts, items } = bucketBy(cornerVertices, vertexCountOf(mesh));
    const cornerByNextVertex = new Int32Array(vertexCountOf(mesh)).fill(-1);
    const fans = new DisjointSets(cornerVertices.length);
    for (let vertex = 0; vertex < cornerByNextVertex.length; vertex++) {
      for (let i = starts[vertex]; i < starts[vertex + 1]; i++)
        cornerByNextVertex[cornerVertices[nextCorners[items[i]]]] = items[i];
      for (let i = starts[vertex]; i < starts[vertex + 1]; i++) {
        const corner = items[i];
        const adjacentCorner = cornerByNextVertex[previousVertices[corner]];
        if (adjacentCorner < 0 || cornerVertices[adjacentCorner] !== vertex) continue;
        if (dotPacked(faceNormals, cornerFaces[corner], faceNormals, cornerFaces[adjacentCorner]) >= minCosine)
          fans.union(corner, adjacentCorner);
      }
    }
    return fans;
  }
}

/** The normals of `mesh`, computed from its `smoothAngle` if it has none. */
export function getNormals(mesh: Mesh): Attribute {
  return mesh.normals ?? new NormalSolver(mesh).computeCreasedNormals(mesh, mesh.smoothAngle ?? DEFAULT_SMOOTH_ANGLE);
}

/**
 * Returns the mesh with smooth shading across edges whose dihedral angle is below `degrees`. With 0 every face is flat.
 */
export function smoothed(mesh: Mesh, degrees = 180): Mesh {
  return { ...mesh, normals: undefined, smoothAngle: degrees };
}
