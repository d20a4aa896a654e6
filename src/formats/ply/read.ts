import { InputError } from '../../base/errors.ts';
import type { InputFile, ReadContext } from '../../base/files.ts';
import { checkMesh } from '../../geometry/mesh/create-mesh.ts';
import { painted } from '../../geometry/mesh/merge.ts';
import { type Attribute, computeCornerFaces, type Mesh } from '../../geometry/mesh/mesh.ts';
import { createRange } from '../../math/arrays.ts';
import { linearFromSrgb } from '../../math/color.ts';
import { clamp } from '../../math/scalar.ts';
import { readSideTexture } from '../side-files.ts';
import { type PlyElement, parsePly } from './parse.ts';

/** Interleaves the columns of the first of `alternatives`, such as `x y z`, that the element has. */
function readInterleaved(
  element: PlyElement | undefined,
  ...alternatives: readonly string[]
): { values: Float32Array; channelMax: number } | undefined {
  for (const propertyNames of alternatives) {
    const columns = propertyNames.split(' ').map((name) => element?.columns.get(name));
    if (!element || !columns.every((column) => column !== undefined && !column.countType)) continue;
    const values = new Float32Array(columns.length * element.count);
    columns.forEach((column, k) => {
      for (let i = 0; column && i < element.count; i++) values[columns.length * i + k] = column.values[i];
    });
    return { values, channelMax: columns[0]?.type.channelMax ?? 1 };
  }
  return undefined;
}

function readColors(element: PlyElement | undefined): Float32Array | undefined {
  const raw = readInterleaved(element, 'red green blue', 'r g b', 'diffuse_red diffuse_green diffuse_blue');
  const channelMax = raw?.channelMax === 1 && raw.values.some((value) => value > 1.5) ? 255 : (raw?.channelMax ?? 1);
  return raw?.values.map((value) => linearFromSrgb(clamp(value / channelMax)));
}

function flipV(values: ArrayLike<number> | undefined): Float32Array | undefined {
  return values && Float32Array.from(values, (value, i) => (i % 2 ? 1 - value : value));
}

/** Reads binary or ASCII PLY, with its polygons, colours, normals, UVs and texture. */
export async function readPly(file: InputFile, context: ReadContext): Promise<Mesh> {
  const { elements, textureName } = parsePly(file);
  const location = { file: file.path };
  const vertices = elements.get('vertex');
  const faces = elements.get('face');
  const positions = readInterleaved(vertices, 'x y z')?.values;
  const corners = faces?.columns.get('vertex_indices') ?? faces?.columns.get('vertex_index');
  const [from, to] = ['vertex1', 'vertex2'].map(
    (name) => elements.get('edge')?.columns.get(name)?.values ?? new Float64Array(0),
  );
  if (!positions || (!corners?.values.length && from.length === 0)) {
    throw new InputError(positions ? 'the file has points but no faces' : 'the file has no vertices with x, y and z', {
      at: location,
      hint: 'Export the model as a mesh.',
    });
  }
  const topology: Mesh = {
    positions,
    faceStarts: corners?.starts.toArray() ?? new Uint32Array(1),
    cornerVertices: new Uint32Array(corners?.values ?? []),
  };
  const toVertexAttribute = (values: Float32Array | undefined): Attribute | undefined => values && { values };
  const faceColors = readColors(faces);
  const cornerUvs = flipV(faces?.columns.get('texcoord')?.values);
  const normals = readInterleaved(vertices, 'nx ny nz')?.values;
  const mesh = checkMesh(
    {
      ...topology,
      normals: normals?.some(Boolean) && normals.every(Number.isFinite) ? { values: normals } : undefined,
      colors:
        toVertexAttribute(readColors(vertices)) ??
        (faceColors && { values: faceColors, cornerIndices: computeCornerFaces(topology) }),
      uvs:
        cornerUvs?.length === 2 * topology.cornerVertices.length
          ? { values: cornerUvs, cornerIndices: createRange(topology.cornerVertices.length) }
          : toVertexAttribute(flipV(readInterleaved(vertices, 's t', 'u v', 'texture_u texture_v')?.values)),
      lines:
        from.length > 0
          ? {
              starts: createRange(from.length + 1, 2),
              vertices: createRange(2 * from.length).map((i) => (i % 2 ? to : from)[i >> 1]),
            }
          : undefined,
    },
    location,
  );
  const texture =
    textureName && mesh.uvs ? await readSideTexture(context, file.path, textureName, location) : undefined;
  return texture ? painted(mesh, { texture }) : mesh;
}
