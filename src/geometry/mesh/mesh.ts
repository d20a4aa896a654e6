import type { Material } from './material.ts';

/** Values per vertex or, with `cornerIndices`, per corner. */
export interface Attribute {
  readonly values: Float32Array;
  /** The value index of each corner. Adjacent corners with different indices form a seam. */
  readonly cornerIndices?: Uint32Array;
}

/** Line strips over the vertices of a mesh. */
export interface Polylines {
  /** Line l passes through `vertices[starts[l]]` up to `vertices[starts[l + 1]]`. */
  readonly starts: Uint32Array;
  readonly vertices: Uint32Array;
  /** Per line, like `faceMaterials`. */
  readonly materials?: Int32Array;
}

/** Per-vertex joint indices and weights for linear blend skinning. */
export interface JointWeights {
  /** Four joints per vertex, as indices into the skin's joints. */
  readonly joints: Uint16Array;
  /** Four per vertex. They are normalized to sum to 1. */
  readonly weights: Float32Array;
}

/** Sharp edges and vertices for subdivision. */
export interface Creases {
  /** Two vertices per sharp edge. */
  readonly edges: Uint32Array;
  readonly edgeSharpness: Float32Array;
  readonly vertices: Uint32Array;
  readonly vertexSharpness: Float32Array;
  readonly boundary?: 'none' | 'edges' | 'edges-and-corners';
  readonly chaikin?: boolean;
}

/** An immutable polygon mesh in flat typed arrays. */
export interface Mesh {
  /** xyz per vertex. */
  readonly positions: Float32Array;
  /** Face f owns the corners from `faceStarts[f]` up to `faceStarts[f + 1]`. */
  readonly faceStarts: Uint32Array;
  /** The vertex at each corner, anticlockwise from outside. */
  readonly cornerVertices: Uint32Array;
  /** The corners, ascending, at which a hole begins. A face lists its outline and then its holes, clockwise. */
  readonly holeStarts?: Uint32Array;
  /** xyz, of unit length. */
  readonly normals?: Attribute;
  /** uv, with (0, 0) at the top left of the image, as in glTF. */
  readonly uvs?: Attribute;
  /** Red, green and blue in linear light. */
  readonly colors?: Attribute;
  /** If `normals` is absent, edges with a dihedral angle above this many degrees are shaded sharp. Default: 40. */
  readonly smoothAngle?: number;
  /** Per face, with '' for none. */
  readonly faceNames?: readonly string[];
  readonly materials?: readonly Material[];
  /** Per face, an index into `materials`, or -1 for the shape's own material. */
  readonly faceMaterials?: Int32Array;
  readonly lines?: Polylines;
  readonly jointWeights?: JointWeights;
  readonly creases?: Creases;
}

/** Components per value. */
export const ATTRIBUTE_SIZES = { normals: 3, uvs: 2, colors: 3 } as const;
export type AttributeName = keyof typeof ATTRIBUTE_SIZES;
export const ATTRIBUTE_NAMES = Object.keys(ATTRIBUTE_SIZES) as readonly AttributeName[];

export function createEmptyMesh(): Mesh {
  return { positions: new Float32Array(0), faceStarts: new Uint32Array(1), cornerVertices: new Uint32Array(0) };
}

export function isMesh(value: unknown): value is Mesh {
  return typeof value === 'object' && value !== null && 'cornerVertices' in value;
}

/** The number of vertices of a mesh. */
export function vertexCountOf(mesh: Mesh): number {
  return mesh.positions.length / 3;
}

/** The number of faces of a mesh. */
export function faceCountOf(mesh: Mesh): number {
  return mesh.faceStarts.length - 1;
}

/** The number of triangles of a mesh after triangulation. */
export function triangleCountOf(mesh: Mesh): number {
  return mesh.cornerVertices.length - 2 * faceCountOf(mesh) + 2 * (mesh.holeStarts?.length ?? 0);
}

/** The value index of each corner for `attribute`. */
export function getCornerIndices(mesh: Mesh, attribute: Attribute): Uint32Array {
  return attribute.cornerIndices ?? mesh.cornerVertices;
}

/** Like `faceStarts`, but each hole is a separate ring. */
export function getRingStarts({ faceStarts, holeStarts }: Mesh): Uint32Array {
  if (!holeStarts?.length) return faceStarts;
  const starts = new Uint32Array(faceStarts.length + holeStarts.length);
  starts.set(faceStarts);
  starts.set(holeStarts, faceStarts.length);
  return starts.sort();
}

/** For each corner, the next corner of its ring. */
export function computeNextCorners(mesh: Mesh): Uint32Array {
  const starts = getRingStarts(mesh);
  const next = new Uint32Array(mesh.cornerVertices.length);
  for (let corner = 0; corner < next.length; corner++) next[corner] = corner + 1;
  for (let ring = 1; ring < starts.length; ring++) next[starts[ring] - 1] = starts[ring - 1];
  return next;
}

/** For each corner, its face. */
export function computeCornerFaces({ faceStarts, cornerVertices }: Mesh): Uint32Array {
  const faces = new Uint32Array(cornerVertices.length);
  for (let face = 0, corner = 0; corner < faces.length; corner++) {
    while (corner >= faceStarts[face + 1]) face++;
    faces[corner] = face;
  }
  return faces;
}

/** Returns the mesh with its corners selected or reordered: new corner i is old corner `corners[i]`. */
export function remapCorners(mesh: Mesh, corners: Uint32Array): Mesh {
  const remapIndices = (indices: Uint32Array): Uint32Array => corners.map((corner) => indices[corner]);
  const remapAttribute = (attribute?: Attribute): Attribute | undefined =>
    attribute?.cornerIndices ? { ...attribute, cornerIndices: remapIndices(attribute.cornerIndices) } : attribute;
  return {
    ...mesh,
    cornerVertices: remapIndices(mesh.cornerVertices),
    normals: remapAttribute(mesh.normals),
    uvs: remapAttribute(mesh.uvs),
    colors: remapAttribute(mesh.colors),
  };
}

/**
 * Returns the mesh with new faces: face i owns `corners[faceStarts[i]…]`, and inherits its name and material from
 * `faces[i]`.
 */
export function replaceFaces(mesh: Mesh, faces: Uint32Array, faceStarts: Uint32Array, corners: Uint32Array): Mesh {
  const { faceNames, faceMaterials } = mesh;
  return {
    ...remapCorners(mesh, corners),
    faceStarts,
    holeStarts: undefined,
    faceNames: faceNames && Array.from(faces, (face) => faceNames[face]),
    faceMaterials: faceMaterials && Int32Array.from(faces, (face) => faceMaterials[face]),
  };
}
