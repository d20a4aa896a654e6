import { RADIANS_PER_DEGREE } from '../../math/scalar.ts';
import * as vec3 from '../../math/vec3.ts';
import { buildEdges } from '../mesh/measure.ts';
import { type Creases, computeCornerFaces, computeNextCorners, type Mesh } from '../mesh/mesh.ts';
import { computeAreaNormals, normalizeVectors } from '../mesh/normals.ts';
import { triangulated, triangulateHoledFaces } from '../mesh/triangulate.ts';
import { weldSeams } from '../mesh/weld.ts';
import type { SchemeTraits } from './schemes.ts';
import { INFINITE_SHARPNESS } from './topology-level.ts';

/** The crease and boundary options of a subdivision. */
export interface CreaseOptions {
  /** Creases every edge whose dihedral angle exceeds this many degrees. */
  readonly creaseAngle?: number;
  /** The number of levels for which those creases stay sharp. Default: 10, which is infinitely sharp. */
  readonly sharpness?: number;
  /** The boundary interpolation rule. Default: that of the mesh, else `edges`. */
  readonly boundary?: Creases['boundary'];
  /** Whether sharpness is smoothed along a crease by Chaikin's rule. Default: that of the mesh, else false. */
  readonly chaikin?: boolean;
}

/** Two vertices for each edge whose dihedral angle exceeds `degrees`. */
function findEdgesByAngle(mesh: Mesh, degrees: number): number[] {
  const { vertices, cornerEdges } = buildEdges(mesh);
  const normals = normalizeVectors(computeAreaNormals(mesh, computeNextCorners(mesh)));
  const faces = computeCornerFaces(mesh);
  const firstFaces = new Int32Array(vertices.length / 2).fill(-1);
  const creaseVertices: number[] = [];
  cornerEdges.forEach((edge, corner) => {
    const other = firstFaces[edge];
    firstFaces[edge] = faces[corner];
    const cosine = other < 0 ? 1 : vec3.dot(vec3.fromArray(normals, other), vec3.fromArray(normals, faces[corner]));
    if (cosine < Math.cos(degrees * RADIANS_PER_DEGREE) - 1e-6)
      creaseVertices.push(vertices[2 * edge], vertices[2 * edge + 1]);
  });
  return creaseVertices;
}

function resolveCreases(
  mesh: Mesh,
  { creaseAngle, sharpness = INFINITE_SHARPNESS, boundary, chaikin }: CreaseOptions,
): Creases {
  const {
    edges = [],
    edgeSharpness = [],
    vertices = new Uint32Array(0),
    vertexSharpness = new Float32Array(0),
  } = mesh.creases ?? {};
  const creaseVertices = creaseAngle === undefined ? [] : findEdgesByAngle(mesh, creaseAngle);
  // The crease tags of the mesh come last, so they take precedence.
  return {
    edges: Uint32Array.from([...creaseVertices, ...edges]),
    edgeSharpness: Float32Array.from([
      ...new Array<number>(creaseVertices.length / 2).fill(sharpness),
      ...edgeSharpness,
    ]),
    vertices,
    vertexSharpness,
    boundary: boundary ?? mesh.creases?.boundary,
    chaikin: chaikin ?? mesh.creases?.chaikin,
  };
}

/**
 * Welds and, if the scheme requires it, triangulates a mesh. `keptVertices` maps each cage vertex to its input vertex.
 */
export function prepareCage(
  mesh: Mesh,
  traits: SchemeTraits,
  options: CreaseOptions,
): { cage: Mesh; keptVertices: Uint32Array } {
  const { mesh: weldedMesh, keptVertices } = weldSeams(triangulateHoledFaces(mesh));
  const creases = traits.hasCreases ? resolveCreases(weldedMesh, options) : undefined;
  return {
    cage: { ...(traits.needsTriangles ? triangulated(weldedMesh) : weldedMesh), normals: undefined, creases },
    keptVertices,
  };
}
