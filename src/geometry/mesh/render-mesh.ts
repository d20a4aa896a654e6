import { bucketBy, gather, IndexList } from '../../math/arrays.ts';
import { ATTRIBUTE_NAMES, ATTRIBUTE_SIZES, type AttributeName, type Mesh } from './mesh.ts';
import { DEFAULT_SMOOTH_ANGLE, NormalSolver, normalizeVectors } from './normals.ts';
import { type SeamSplit, splitAtSeams } from './seams.ts';
import { computeTriangulation } from './triangulate.ts';

/** A range of `indices` that is drawn with one material. */
export interface RenderGroup {
  readonly mode: 'triangles' | 'lines';
  readonly start: number;
  readonly count: number;
  /** An index into the mesh's materials, or -1 for the shape's own. */
  readonly material: number;
}

/** The arrays of a render mesh that can change while its topology is fixed. */
export interface RenderVertices {
  readonly positions: Float32Array;
  /** Absent if every face is flat-shaded. */
  readonly normals?: Float32Array;
  readonly colors?: Float32Array;
}

/** A mesh in GPU and glTF layout: indexed triangles and line segments, with vertices split at every attribute seam. */
export interface RenderMesh extends RenderVertices {
  readonly uvs?: Float32Array;
  readonly joints?: Uint16Array;
  /** Joint weights, which sum to 1 for each vertex. */
  readonly weights?: Float32Array;
  readonly indices: Uint32Array;
  readonly parts: readonly RenderGroup[];
}

function groupByMaterial(mesh: Mesh, cornerRenderVertices: Uint32Array): Pick<RenderMesh, 'indices' | 'parts'> {
  const { corners, faces } = computeTriangulation(mesh);
  const { lines, faceMaterials } = mesh;
  const segments = new IndexList();
  const segmentKeys = new IndexList();
  for (let line = 0; lines && line < lines.starts.length - 1; line++) {
    for (let i = lines.starts[line] + 1; i < lines.starts[line + 1]; i++) {
      segments.push(lines.vertices[i - 1]);
      segments.push(lines.vertices[i]);
      segmentKeys.push((lines.materials?.[line] ?? -1) + 1);
    }
  }
  const indices = new Uint32Array(corners.length + segments.length);
  const parts: RenderGroup[] = [];
  const addGroups = (mode: RenderGroup['mode'], elements: Uint32Array, keys: Uint32Array, offset: number): void => {
    const size = mode === 'triangles' ? 3 : 2;
    const { starts, items } = bucketBy(keys, keys.reduce((max, key) => Math.max(max, key), 0) + 1);
    gather(elements, size, items, indices.subarray(offset));
    for (let key = 0; key < starts.length - 1; key++) {
      const count = size * (starts[key + 1] - starts[key]);
      if (count > 0) parts.push({ mode, start: offset + size * starts[key], count, material: key - 1 });
    }
  };
  const faceKeys = faceMaterials ? faces.map((face) => faceMaterials[face] + 1) : new Uint32Array(faces.length);
  addGroups('triangles', gather(cornerRenderVertices, 1, corners), faceKeys, 0);
  addGroups('lines', segments.toArray(), segmentKeys.toArray(), corners.length);
  return { indices, parts };
}

function normalizeWeights(weights: Float32Array): Float32Array {
  return weights.map(
    (weight, k) => weight / (weights[k & ~3] + weights[(k & ~3) + 1] + weights[(k & ~3) + 2] + weights[k | 3]),
  );
}

/** Triangulates a mesh and splits its seams once, then computes vertex arrays for any deformation of it. */
export class RenderMeshBuilder {
  /** The render mesh of the undeformed input. */
  readonly restMesh: RenderMesh;
  private readonly meshWithNormals: Mesh;
  private readonly split: SeamSplit | undefined;
  private normalSolver: NormalSolver | undefined;

  constructor(mesh: Mesh) {
    const angle = mesh.smoothAngle ?? DEFAULT_SMOOTH_ANGLE;
    if (!mesh.normals && angle > 0 && mesh.cornerVertices.length > 0) this.normalSolver = new NormalSolver(mesh);
    const shaded = { ...mesh, normals: mesh.normals ?? this.normalSolver?.computeCreasedNormals(mesh, angle) };
    const seams = ATTRIBUTE_NAMES.flatMap((name) => shaded[name]?.cornerIndices ?? []);
    this.meshWithNormals = shaded;
    this.split = seams.length > 0 ? splitAtSeams(mesh, seams) : undefined;
    const { joints, weights } = mesh.jointWeights ?? {};
    this.restMesh = {
      ...this.gatherVertices(shaded),
      uvs: this.gatherAttribute(shaded, 'uvs'),
      joints: joints && this.gatherPerVertex(joints, 4),
      weights: weights && this.gatherPerVertex(normalizeWeights(weights), 4),
      ...groupByMaterial(mesh, this.split?.cornerRenderVertices ?? mesh.cornerVertices),
    };
  }

  /** New vertex arrays for a mesh of the same topology. Missing normals are computed with the same sharp edges. */
  computeVertices(deformed: Mesh): RenderVertices {
    let { normals } = deformed;
    if (!normals && this.meshWithNormals.normals) {
      normals = {
        ...this.meshWithNormals.normals,
        values: new Float32Array(this.meshWithNormals.normals.values.length),
      };
      this.normalSolver ??= new NormalSolver(deformed);
      this.normalSolver.solve(deformed, normals);
    }
    const { positions, colors, ...rest } = this.gatherVertices({ ...deformed, normals });
    return this.split
      ? { ...rest, positions, colors }
      : { ...rest, positions: positions.slice(), colors: colors?.slice() };
  }

  private gatherVertices(mesh: Mesh): RenderVertices {
    const normals = this.gatherAttribute(mesh, 'normals');
    const positions = this.gatherPerVertex(mesh.positions, 3);
    return { positions, normals: normals && normalizeVectors(normals), colors: this.gatherAttribute(mesh, 'colors') };
  }

  private gatherPerVertex<T extends Float32Array | Uint16Array>(values: T, size: number): T {
    return this.split ? gather(values, size, this.split.vertices) : values;
  }

  private gatherAttribute(mesh: Mesh, name: AttributeName): Float32Array | undefined {
    const attribute = mesh[name];
    if (!attribute) return undefined;
    const { values, cornerIndices } = attribute;
    if (!cornerIndices || !this.split) return this.gatherPerVertex(values, ATTRIBUTE_SIZES[name]);
    return gather(values, ATTRIBUTE_SIZES[name], gather(cornerIndices, 1, this.split.corners));
  }
}
