import { formatValue, InputError } from '../../base/errors.ts';
import { getStem, type InputFile, type ReadContext } from '../../base/files.ts';
import { readText } from '../../base/text.ts';
import { checkMesh } from '../../geometry/mesh/create-mesh.ts';
import { type Attribute, type Creases, faceCountOf, type Mesh, vertexCountOf } from '../../geometry/mesh/mesh.ts';
import { getNormals } from '../../geometry/mesh/normals.ts';
import { splitMesh } from '../../geometry/mesh/split.ts';
import { FloatList, type IndexList } from '../../math/arrays.ts';
import { linearFromSrgb } from '../../math/color.ts';
import { clamp } from '../../math/scalar.ts';
import type { Scene } from '../../scene/graph/node-types.ts';
import { shape } from '../../scene/graph/nodes.ts';
import { scene } from '../../scene/graph/scene.ts';
import { readSideFile, tryOrWarn } from '../side-files.ts';
import { MISSING_INDEX, type NamedRange, ObjParser, type Tag } from './parse.ts';
import { type MtlMaterial, readMtl } from './read-mtl.ts';

/** The distinct names of `ranges`, and each face's and line's index among them, or -1. */
function labelRanges(
  ranges: readonly NamedRange[],
  obj: ObjParser,
): { names: string[]; faces: Int32Array; lines: Int32Array } {
  const nameIndices = new Map<string, number>();
  const faces = new Int32Array(obj.faceStarts.length - 1).fill(-1);
  const lines = new Int32Array(obj.lineStarts.length - 1).fill(-1);
  ranges.forEach(({ name, face, line }, i) => {
    const faceEnd = ranges[i + 1]?.face ?? faces.length;
    const lineEnd = ranges[i + 1]?.line ?? lines.length;
    if (face === faceEnd && line === lineEnd) return;
    const nameIndex = nameIndices.getOrInsertComputed(name, () => nameIndices.size);
    faces.fill(nameIndex, face, faceEnd);
    lines.fill(nameIndex, line, lineEnd);
  });
  return { names: [...nameIndices.keys()], faces, lines };
}

/** Corners without an index take their values from `fallback`. */
function buildAttribute(
  values: FloatList,
  indices: IndexList,
  size: number,
  cornerCount: number,
  fallback: () => Required<Attribute>,
): Attribute | undefined {
  if (indices.length === 0) return undefined;
  while (indices.length < cornerCount) indices.push(MISSING_INDEX);
  const cornerIndices = indices.toArray();
  if (!cornerIndices.includes(MISSING_INDEX)) return { values: values.toArray(), cornerIndices };
  const fallbackAttribute = fallback();
  const firstFallbackIndex = values.length / size;
  values.append(fallbackAttribute.values);
  return {
    values: values.toArray(),
    cornerIndices: cornerIndices.map((index, corner) =>
      index === MISSING_INDEX ? firstFallbackIndex + fallbackAttribute.cornerIndices[corner] : index,
    ),
  };
}

function buildColors({ colors, positions }: ObjParser): Attribute | undefined {
  if (colors.length === 0) return undefined;
  const rawColors = colors.toArray();
  const channelMax = rawColors.some((value) => value > 1.5) ? 255 : 1;
  const values = new Float32Array(positions.length).fill(1);
  for (let i = 0; i < rawColors.length; i++)
    if (rawColors[i] !== -1) values[i] = linearFromSrgb(clamp(rawColors[i] / channelMax));
  return { values };
}

/** Vertex indices in OpenSubdiv's tags are 0-based. */
function buildCreases(tags: readonly Tag[], vertexCount: number, file: string): Creases | undefined {
  const lists = {
    edges: [] as number[],
    edgeSharpness: [] as number[],
    vertices: [] as number[],
    vertexSharpness: [] as number[],
  };
  let rules: Pick<Creases, 'boundary' | 'chaikin'> = {};
  for (const { name, values, integerCount } of tags) {
    const indices = values.slice(0, integerCount).map(Number);
    const sharpness = values.slice(integerCount).map(Number);
    if (name === 'interpolateboundary')
      rules = { ...rules, boundary: (['none', 'edges-and-corners', 'edges'] as const)[indices[0]] };
    if (name === 'creasemethod') rules = { ...rules, chaikin: values.includes('chaikin') };
    if (name !== 'crease' && name !== 'corner') continue;
    if (!indices.every((index) => index >>> 0 === index && index < vertexCount) || !(sharpness[0] >= 0)) {
      throw new InputError(`the tag ${formatValue(`${name} ${values.join(' ')}`)} is not valid`, {
        at: { file },
        hint: 'List 0-based vertex indices, and then a sharpness.',
      });
    }
    const size = name === 'crease' ? 2 : 1;
    for (let i = 0; i + size <= indices.length; i += size) {
      (size === 2 ? lists.edges : lists.vertices).push(...indices.slice(i, i + size));
      (size === 2 ? lists.edgeSharpness : lists.vertexSharpness).push(sharpness[i / size] ?? sharpness[0]);
    }
  }
  if (tags.length === 0) return undefined;
  return {
    ...rules,
    edges: Uint32Array.from(lists.edges),
    edgeSharpness: Float32Array.from(lists.edgeSharpness),
    vertices: Uint32Array.from(lists.vertices),
    vertexSharpness: Float32Array.from(lists.vertexSharpness),
  };
}

async function readLibraries(obj: ObjParser, path: string, context: ReadContext): Promise<Map<string, MtlMaterial>> {
  const library = new Map<string, MtlMaterial>();
  for (const { names, location } of obj.libraries) {
    // One line may name several files, and a name may contain spaces.
    for (const name of names.replaceAll('"', '').split(/(?<=\.mtl)\s+/i)) {
      const file = await tryOrWarn(context, () => readSideFile(context, path, name, ['.mtl'], location));
      if (!file) continue;
      await readMtl(file, library, context);
      if (library.size === 0 && obj.materials.length > 0)
        context.notice(`${file.path} has no materials; the model is shown without them`);
    }
  }
  return library;
}

/** Bakes the texture scale and offset of the MTL file into the UVs. */
function applyUvTransforms(mesh: Mesh, entries: readonly (MtlMaterial | undefined)[]): Mesh {
  const { uvs, faceMaterials, faceStarts } = mesh;
  if (
    !uvs?.cornerIndices ||
    !faceMaterials ||
    !entries.some((entry) => entry && entry.uvScale.length + entry.uvOffset.length > 0)
  )
    return mesh;
  const values = new FloatList();
  const newIndices = new Map<number, number>();
  const cornerIndices = uvs.cornerIndices.slice();
  for (let face = 0; face < faceMaterials.length; face++) {
    const { uvScale: [su = 1, sv = 1] = [], uvOffset: [ou = 0, ov = 0] = [] } = entries[faceMaterials[face]] ?? {};
    for (let corner = faceStarts[face]; corner < faceStarts[face + 1]; corner++) {
      const oldIndex = cornerIndices[corner];
      cornerIndices[corner] = newIndices.getOrInsertComputed(
        oldIndex * (entries.length + 1) + faceMaterials[face] + 1,
        () => {
          values.append([uvs.values[2 * oldIndex] * su + ou, 1 - ((1 - uvs.values[2 * oldIndex + 1]) * sv + ov)]);
          return newIndices.size;
        },
      );
    }
  }
  return { ...mesh, uvs: { values: values.toArray(), cornerIndices } };
}

/**
 * Reads Wavefront OBJ with its MTL files and textures. Polygons are preserved. Each `o`, or else each `g`, becomes a
 * shape. If they share vertices, the surface stays one mesh and they become face names.
 */
export async function readObj(file: InputFile, context: ReadContext): Promise<Scene> {
  const obj = new ObjParser(readText(file, 'inputBytes')).parse();
  const library = await readLibraries(obj, file.path, context);
  const materialLabels = labelRanges(obj.materials, obj);
  const entries = materialLabels.names.map((name) => library.get(name));
  const topology: Mesh = {
    positions: obj.positions.toArray(),
    faceStarts: obj.faceStarts.toArray(),
    cornerVertices: obj.cornerVertices.toArray(),
  };
  const cornerCount = topology.cornerVertices.length;
  const fullMesh: Mesh = {
    ...topology,
    uvs: buildAttribute(obj.uvs, obj.cornerUvs, 2, cornerCount, () => ({
      values: new Float32Array(2),
      cornerIndices: new Uint32Array(cornerCount),
    })),
    normals: buildAttribute(
      obj.normals,
      obj.cornerNormals,
      3,
      cornerCount,
      () => getNormals(topology) as Required<Attribute>,
    ),
    colors: buildColors(obj),
    smoothAngle: obj.smoothing.has(false) && !obj.smoothing.has(true) ? 0 : undefined,
    materials:
      entries.length > 0 ? entries.map((entry, i) => entry?.material ?? { name: materialLabels.names[i] }) : undefined,
    faceMaterials: entries.length > 0 ? materialLabels.faces : undefined,
    lines:
      obj.lineVertices.length > 0
        ? { starts: obj.lineStarts.toArray(), vertices: obj.lineVertices.toArray(), materials: materialLabels.lines }
        : undefined,
    creases: buildCreases(obj.tags, vertexCountOf(topology), file.path),
  };
  const mesh = checkMesh(applyUvTransforms(fullMesh, entries), { file: file.path });
  const name = getStem(file.path);
  const parts = labelRanges(obj.objects.length > 0 ? obj.objects : obj.groups, obj);
  const getPartName = (part: number): string => parts.names[part] || name;
  const hasSeveralParts = parts.names.length > 1 || (parts.names.length === 1 && parts.faces[0] < 0);
  if (!hasSeveralParts) return scene({ name }, shape(mesh, { name: getPartName(0) }));
  const pieces = mesh.creases
    ? undefined
    : splitMesh(
        mesh,
        parts.faces.map((part) => part + 1),
        parts.lines.map((part) => part + 1),
      );
  if (!pieces)
    return scene(
      { name },
      shape({ ...mesh, faceNames: Array.from(parts.faces, (part) => parts.names[part] ?? '') }, { name }),
    );
  return scene(
    { name },
    pieces.map((piece, i) => (faceCountOf(piece) > 0 || piece.lines) && shape(piece, { name: getPartName(i - 1) })),
  );
}
