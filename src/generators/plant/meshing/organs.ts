import { checkTriangleCount, createMesh } from '../../../geometry/mesh/create-mesh.ts';
import { type Attribute, triangleCountOf } from '../../../geometry/mesh/mesh.ts';
import { triangulateHoledFaces } from '../../../geometry/mesh/triangulate.ts';
import { sphere } from '../../../geometry/primitives/primitives.ts';
import { getUnitCirclePoint } from '../../../math/scalar.ts';
import { HEADING, METADATA_SIZE, PART_SIZE, SIDE, SIZE, SUBTYPE, VERTEX } from '../turtle/parts.ts';
import type { OrganMesh } from '../turtle/view.ts';
import { getColorIndex, getPalette, type MeshingInput, type PartMesh, PartMeshBuilder } from './builder.ts';

/** Groups the visible parts of one type by polygon id or organ kind. */
export function groupVisibleParts(
  { parts, visibility }: Pick<MeshingInput, 'parts' | 'visibility'>,
  type: number,
): Map<number, number[]> {
  const groups = new Map<number, number[]>();
  for (let part = 0; part < parts.count; part++)
    if (visibility[part] && parts.getType(part) === type)
      groups.getOrInsertComputed(parts.metadata[METADATA_SIZE * part + SUBTYPE], () => []).push(part);
  return groups;
}

export function meshPolygons(input: MeshingInput): PartMesh {
  const mesh = new PartMeshBuilder();
  const { numbers } = input.parts;
  for (const outline of groupVisibleParts(input, VERTEX).values()) {
    if (outline.length < 3) continue;
    for (const part of outline) {
      const offset = PART_SIZE * part;
      mesh.corners.push(mesh.vertexParts.length);
      mesh.addVertex(
        numbers[offset],
        numbers[offset + 1],
        numbers[offset + 2],
        getPalette(input)[getColorIndex(input, part)],
        part,
      );
    }
    mesh.endFace();
  }
  return mesh.build({});
}

/** The sphere of `@O`, or the disc of `@o` and `@c`. */
export function createRoundOrgan(name: string): OrganMesh {
  if (name === '@O')
    return { mesh: { ...sphere(0.5, { segments: 10 }), normals: undefined, uvs: undefined, smoothAngle: 180 } };
  const points = Array.from({ length: 16 }, (_, n) => getUnitCirclePoint(22.5 * n)).map(
    ([x, y]) => [x / 2, y / 2, 0] as const,
  );
  return { mesh: createMesh({ points, faces: [[...points.keys()]] }) };
}

/** Merges one transformed copy of `organ` per part into a mesh. */
export function meshOrgans(input: MeshingInput, organ: OrganMesh, parts: readonly number[]): PartMesh {
  const { numbers: m } = input.parts;
  const model = triangulateHoledFaces(organ.mesh);
  const { positions: p, faceStarts, cornerVertices, faceMaterials } = model;
  checkTriangleCount(triangleCountOf(model) * parts.length);
  const mesh = new PartMeshBuilder();
  for (const part of parts) {
    const offset = PART_SIZE * part;
    const firstVertex = mesh.vertexParts.length;
    const [hx, hy, hz, sx, sy, sz] = m.subarray(offset + HEADING, offset + SIDE + 3);
    const color = getPalette(input)[getColorIndex(input, part)];
    for (let i = 0; i < p.length; i += 3) {
      const x = p[i] * m[offset + SIZE];
      const y = p[i + 1] * m[offset + SIZE + 1];
      const z = p[i + 2] * m[offset + SIZE + 2];
      mesh.addVertex(
        m[offset] + x * sx + y * hx + z * (sy * hz - sz * hy),
        m[offset + 1] + x * sy + y * hy + z * (sz * hx - sx * hz),
        m[offset + 2] + x * sz + y * hz + z * (sx * hy - sy * hx),
        color,
        part,
      );
    }
    for (let face = 1; face < faceStarts.length; face++) {
      for (let corner = faceStarts[face - 1]; corner < faceStarts[face]; corner++)
        mesh.corners.push(firstVertex + cornerVertices[corner]);
      mesh.endFace();
    }
  }
  const repeatPerPart = <T extends Uint32Array | Int32Array>(array: T): T => {
    const result = new (array.constructor as new (length: number) => T)(array.length * parts.length);
    for (let n = 0; n < parts.length; n++) result.set(array, n * array.length);
    return result;
  };
  const shareAttribute = (attribute: Attribute | undefined): Attribute | undefined =>
    attribute && { values: attribute.values, cornerIndices: repeatPerPart(attribute.cornerIndices ?? cornerVertices) };

  return mesh.build({
    uvs: shareAttribute(model.uvs),
    smoothAngle: model.smoothAngle,
    materials: model.materials,
    faceMaterials: faceMaterials && repeatPerPart(faceMaterials),
    ...(organ.hasOwnColors && { colors: shareAttribute(model.colors) }),
  });
}
