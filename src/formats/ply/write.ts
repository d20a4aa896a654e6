import { getBaseName, getStem, type InputFile } from '../../base/files.ts';
import { computeCornerFaces, faceCountOf, getCornerIndices, type Mesh } from '../../geometry/mesh/mesh.ts';
import { splitAtSeams } from '../../geometry/mesh/seams.ts';
import { getTextureExtension } from '../../geometry/mesh/texture.ts';
import { triangulated, triangulateHoledFaces } from '../../geometry/mesh/triangulate.ts';
import { srgbFromLinear, toLinear } from '../../math/color.ts';
import { clamp } from '../../math/scalar.ts';

/** Per corner, its material colour times its vertex colour, as three packed sRGB bytes. */
function packCornerColors(mesh: Mesh): Uint32Array {
  const palette = (mesh.materials ?? []).map(({ color = 'white' }) => toLinear(color));
  const pack = (red: number, green: number, blue: number): number =>
    [blue, green, red].reduce((bits, value) => (bits << 8) | Math.round(255 * srgbFromLinear(clamp(value))), 0);
  const faces = computeCornerFaces(mesh);
  const packed = palette.map((color) => pack(...color));
  const { colors } = mesh;
  if (!colors) return faces.map((face) => packed[mesh.faceMaterials?.[face] ?? -1] ?? 0xffffff);
  return getCornerIndices(mesh, colors).map((index, corner) => {
    const [red, green, blue] = palette[mesh.faceMaterials?.[faces[corner]] ?? -1] ?? [1, 1, 1];
    return pack(
      red * colors.values[3 * index],
      green * colors.values[3 * index + 1],
      blue * colors.values[3 * index + 2],
    );
  });
}

/**
 * Writes binary PLY with polygons and vertex colours. A vertex is split only at colour seams. If the mesh has exactly
 * one texture, it follows in the result.
 */
export function writePly(source: Mesh, fileName: string): InputFile[] {
  // Most readers store a face's size in one byte, and MeshLab's texcoord list is twice as long.
  const hasSmallFaces = source.faceStarts.every((start, i) => i === 0 || start - source.faceStarts[i - 1] < 128);
  const mesh = hasSmallFaces ? triangulateHoledFaces(source) : triangulated(source);
  const { positions, faceStarts, lines, uvs } = mesh;
  const colors = packCornerColors(mesh);
  const { vertices, corners, cornerRenderVertices } = splitAtSeams(mesh, [colors]);
  const textures = new Set(mesh.materials?.flatMap(({ texture }) => texture ?? []));
  const textureFiles = [...textures]
    .slice(0, textures.size === 1 && uvs ? 1 : 0)
    .map((texture) => ({ path: getStem(fileName) + getTextureExtension(texture), bytes: texture.bytes }));
  const channels = mesh.colors || mesh.materials?.some(({ color }) => color) ? 3 : 0;
  const lineStarts = new Set(lines?.starts);
  const edges = Array.from(lines?.vertices.keys() ?? []).filter((i) => !lineStarts.has(i));
  const header = new TextEncoder().encode(
    [
      'ply\nformat binary_little_endian 1.0\ncomment Kineform',
      ...textureFiles.map(({ path }) => `comment TextureFile ${path.replace(/\s/g, ' ')}`),
      `element vertex ${vertices.length}\nproperty float x\nproperty float y\nproperty float z`,
      ...['red', 'green', 'blue'].slice(0, channels).map((name) => `property uchar ${name}`),
      `element face ${faceCountOf(mesh)}\nproperty list uchar int vertex_indices`,
      ...textureFiles.map(() => 'property list uchar float texcoord'),
      ...(edges.length > 0 ? [`element edge ${edges.length}\nproperty int vertex1\nproperty int vertex2`] : []),
      'end_header\n',
    ].join('\n'),
  );
  const bytes = new Uint8Array(
    header.length +
      (12 + channels) * vertices.length +
      (1 + textureFiles.length) * faceCountOf(mesh) +
      (4 + 8 * textureFiles.length) * colors.length +
      8 * edges.length,
  );
  const view = new DataView(bytes.buffer);
  bytes.set(header);
  let offset = header.length;
  const advance = (size: number): number => {
    offset += size;
    return offset - size;
  };
  vertices.forEach((vertex, i) => {
    for (let axis = 0; axis < 3; axis++) view.setFloat32(advance(4), positions[3 * vertex + axis], true);
    for (let channel = 0; channel < channels; channel++)
      bytes[advance(1)] = (colors[corners[i]] ?? 0xffffff) >> (8 * channel);
  });
  for (let face = 0; face < faceCountOf(mesh); face++) {
    const start = faceStarts[face];
    const end = faceStarts[face + 1];
    bytes[advance(1)] = end - start;
    for (let corner = start; corner < end; corner++) view.setInt32(advance(4), cornerRenderVertices[corner], true);
    if (!uvs || textureFiles.length === 0) continue;
    bytes[advance(1)] = 2 * (end - start);
    for (const index of getCornerIndices(mesh, uvs).subarray(start, end)) {
      view.setFloat32(advance(4), uvs.values[2 * index], true);
      view.setFloat32(advance(4), 1 - uvs.values[2 * index + 1], true);
    }
  }
  for (const end of edges) for (const i of [end - 1, end]) view.setInt32(advance(4), lines?.vertices[i] ?? 0, true);
  return [{ path: getBaseName(fileName), bytes }, ...textureFiles];
}
