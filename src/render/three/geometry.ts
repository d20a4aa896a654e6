import { BufferAttribute, BufferGeometry, type InterleavedBufferAttribute } from 'three';
import { InputError } from '../../base/errors.ts';
import { checkMesh, triangleMesh } from '../../geometry/mesh/create-mesh.ts';
import type { Attribute, Mesh } from '../../geometry/mesh/mesh.ts';
import { getNormals } from '../../geometry/mesh/normals.ts';
import { type RenderGroup, type RenderMesh, RenderMeshBuilder } from '../../geometry/mesh/render-mesh.ts';
import { createRange } from '../../math/arrays.ts';

/** three.js's attribute name and item size for each array of a render mesh. */
export const ATTRIBUTES = {
  positions: ['position', 3],
  normals: ['normal', 3],
  uvs: ['uv', 2],
  colors: ['color', 3],
  joints: ['skinIndex', 4],
  weights: ['skinWeight', 4],
} as const;

/**
 * The parts of one primitive mode as a geometry. A group's material index is 0 for the shape's material, or the mesh's
 * index plus 1.
 */
export function createGeometry(draw: RenderMesh, mode: RenderGroup['mode']): BufferGeometry {
  const geometry = new BufferGeometry();
  for (const [key, [name, size]] of Object.entries(ATTRIBUTES)) {
    const values = draw[key as keyof typeof ATTRIBUTES];
    if (values) geometry.setAttribute(name, new BufferAttribute(values, size));
  }
  const parts = draw.parts.filter((part) => part.mode === mode);
  const first = parts[0]?.start ?? 0;
  for (const { start, count, material } of parts) geometry.addGroup(start - first, count, material + 1);
  return geometry.setIndex(
    new BufferAttribute(draw.indices.subarray(first, first + parts.reduce((sum, { count }) => sum + count, 0)), 1),
  );
}

/**
 * Converts a mesh to an indexed three.js geometry with normals. Each of the mesh's materials gets a group with its
 * index.
 */
export function toBufferGeometry(mesh: Mesh): BufferGeometry {
  const geometry = createGeometry(
    structuredClone(new RenderMeshBuilder({ ...mesh, normals: getNormals(mesh) }).restMesh),
    'triangles',
  );
  const count = mesh.materials?.length ?? 0;
  geometry.groups =
    count === 0
      ? []
      : geometry.groups.map((group) => ({ ...group, materialIndex: ((group.materialIndex ?? 0) || count + 1) - 1 }));
  return geometry;
}

function toFloat32Array(source: BufferAttribute | InterleavedBufferAttribute, size: number): Float32Array {
  const values = new Float32Array(size * source.count);
  for (let i = 0; i < source.count; i++)
    for (let k = 0; k < size; k++) values[size * i + k] = source.getComponent(i, k);
  return values;
}

/**
 * Converts a three.js geometry to a triangle mesh, with an empty material per group. Duplicate vertices stay separate;
 * `welded` merges them.
 */
export function fromBufferGeometry(geometry: BufferGeometry): Mesh {
  const readAttribute = (key: keyof typeof ATTRIBUTES): Attribute | undefined => {
    const [name, size] = ATTRIBUTES[key];
    return geometry.hasAttribute(name) ? { values: toFloat32Array(geometry.getAttribute(name), size) } : undefined;
  };
  const positions = readAttribute('positions');
  const joints = readAttribute('joints');
  const weights = readAttribute('weights');
  if (!positions) throw new InputError('the geometry has no positions', { hint: 'Add a "position" attribute.' });
  const indices = geometry.index ? new Uint32Array(geometry.index.array) : createRange(positions.values.length / 3);
  const { start, count } = geometry.drawRange;
  const drawnIndices = indices.slice(start, Math.min(indices.length, start + count));
  const faceMaterials = new Int32Array(drawnIndices.length / 3);
  const toFaceIndex = (index: number): number => Math.max(0, (index - start) / 3);
  for (const group of geometry.groups)
    faceMaterials.fill(group.materialIndex ?? 0, toFaceIndex(group.start), toFaceIndex(group.start + group.count));
  const materialCount = geometry.groups.reduce((max, { materialIndex = 0 }) => Math.max(max, materialIndex + 1), 0);
  return checkMesh({
    ...triangleMesh(positions.values, drawnIndices),
    ...(materialCount > 0 && { faceMaterials, materials: Array.from({ length: materialCount }, () => ({})) }),
    normals: readAttribute('normals'),
    uvs: readAttribute('uvs'),
    colors: readAttribute('colors'),
    jointWeights: joints && weights && { joints: new Uint16Array(joints.values), weights: weights.values },
  });
}
