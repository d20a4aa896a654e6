import { findNonFinite } from '../../base/checks.ts';
import { formatValue, InputError, type Place } from '../../base/errors.ts';
import { checkLimit } from '../../base/limits.ts';
import { createRange, IndexList } from '../../math/arrays.ts';
import { type Color, toLinear } from '../../math/color.ts';
import type { Vec2 } from '../../math/vec2.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import {
  ATTRIBUTE_NAMES,
  ATTRIBUTE_SIZES,
  faceCountOf,
  getCornerIndices,
  type Mesh,
  triangleCountOf,
  vertexCountOf,
} from './mesh.ts';

/** The input of `createMesh`, in plain arrays. */
export interface MeshData {
  readonly points: readonly Vec3[];
  /** The point indices of each face, anticlockwise from outside. */
  readonly faces?: readonly (readonly number[])[];
  readonly lines?: readonly (readonly number[])[];
  /** One colour per point. */
  readonly colors?: readonly Color[];
  /** One texture coordinate per point. */
  readonly uvs?: readonly Vec2[];
  readonly smoothAngle?: number;
}

function flattenIndexLists(
  lists: readonly (readonly number[])[],
  elementName: string,
): { starts: Uint32Array; vertices: Uint32Array } {
  const starts = new IndexList(0);
  const vertices = new IndexList();
  lists.forEach((list, i) => {
    for (const vertex of list) {
      if (vertex >>> 0 !== vertex)
        throw new InputError(`${formatValue(vertex)} is not a valid vertex index`, {
          at: { item: `${elementName} ${i}` },
        });
      vertices.push(vertex);
    }
    starts.push(vertices.length);
  });
  return { starts: starts.toArray(), vertices: vertices.toArray() };
}

/** Creates and validates a mesh from plain arrays of points and faces. */
export function createMesh({ points, faces = [], lines, colors, uvs, smoothAngle }: MeshData): Mesh {
  const { starts, vertices } = flattenIndexLists(faces, 'face');
  return checkMesh({
    positions: Float32Array.from(points.flatMap((point) => [point[0], point[1], point[2]])),
    faceStarts: starts,
    cornerVertices: vertices,
    lines: lines && flattenIndexLists(lines, 'line'),
    colors: colors && { values: Float32Array.from(colors.flatMap(toLinear)) },
    uvs: uvs && { values: Float32Array.from(uvs.flat()) },
    smoothAngle,
  });
}

/** Creates a mesh from xyz per vertex and three vertex indices per triangle. */
export function triangleMesh(
  positions: Float32Array,
  triangles: Uint32Array = createRange(positions.length / 3),
): Mesh {
  return { positions, faceStarts: createRange(Math.floor(triangles.length / 3) + 1, 3), cornerVertices: triangles };
}

export function checkTriangleCount(count: number, location?: Place): void {
  checkLimit('triangles', count, 'the mesh would have # triangles', {
    at: location,
    hint: 'Lower the detail, or use fewer parts.',
  });
}

function findIndexAtOrAbove(indices: ArrayLike<number>, limit: number): number {
  for (let i = 0; i < indices.length; i++) if (indices[i] >= limit) return i;
  return -1;
}

/** Throws if the arrays of `mesh` are inconsistent, naming the vertex or face. Returns `mesh`. */
export function checkMesh(mesh: Mesh, location?: Place): Mesh {
  const throwInputError = (message: string, hint: string): never => {
    throw new InputError(message, { at: location, hint });
  };
  const { positions, faceStarts, cornerVertices, jointWeights } = mesh;
  const vertexCount = vertexCountOf(mesh);
  if (!Number.isInteger(vertexCount) || faceStarts[0] !== 0 || faceStarts.at(-1) !== cornerVertices.length) {
    throwInputError(
      'the positions, faceStarts and cornerVertices of a mesh have inconsistent lengths',
      'Give xyz per vertex, and faceStarts from 0 to the corner count.',
    );
  }
  checkTriangleCount(triangleCountOf(mesh), location);
  const nonFiniteVertex = Math.floor(findNonFinite(positions) / 3);
  if (nonFiniteVertex >= 0)
    throwInputError(
      `vertex ${nonFiniteVertex} is at ${formatValue(vec3.fromArray(positions, nonFiniteVertex))}`,
      'Give finite numbers.',
    );
  for (let face = 0; face < faceCountOf(mesh); face++) {
    const cornerCount = faceStarts[face + 1] - faceStarts[face];
    if (cornerCount < 3) throwInputError(`face ${face} has ${cornerCount} corners`, 'A face needs at least 3 corners.');
  }
  const countHint = `The mesh has ${vertexCount} vertices, indexed from 0.`;
  const invalidCorner = findIndexAtOrAbove(cornerVertices, vertexCount);
  if (invalidCorner >= 0) {
    throwInputError(
      `face ${findIndexAtOrAbove(faceStarts, invalidCorner + 1) - 1} uses vertex ${cornerVertices[invalidCorner]}`,
      countHint,
    );
  }
  if (mesh.lines && findIndexAtOrAbove(mesh.lines.vertices, vertexCount) >= 0)
    throwInputError('a line uses a vertex index that is out of range', countHint);
  for (const name of ATTRIBUTE_NAMES) {
    const attribute = mesh[name];
    if (!attribute) continue;
    const count = attribute.values.length / ATTRIBUTE_SIZES[name];
    const indices = getCornerIndices(mesh, attribute);
    const isInRange = attribute.cornerIndices ? findIndexAtOrAbove(indices, count) < 0 : count === vertexCount;
    if (!isInRange || indices.length !== cornerVertices.length || findNonFinite(attribute.values) >= 0) {
      throwInputError(
        `the ${name} of a mesh are missing or not finite`,
        'Give a finite value for each vertex or corner.',
      );
    }
  }
  if (
    jointWeights &&
    (jointWeights.joints.length !== 4 * vertexCount || jointWeights.weights.length !== 4 * vertexCount)
  ) {
    throwInputError(
      'the jointWeights of a mesh do not match its vertex count',
      'Give four joints and four weights per vertex.',
    );
  }
  return mesh;
}
