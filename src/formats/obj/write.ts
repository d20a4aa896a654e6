import { getBaseName, getStem, type InputFile } from '../../base/files.ts';
import type { Material, Texture } from '../../geometry/mesh/material.ts';
import { faceCountOf, getCornerIndices, type Mesh, vertexCountOf } from '../../geometry/mesh/mesh.ts';
import { getTextureExtension } from '../../geometry/mesh/texture.ts';
import { triangulateHoledFaces } from '../../geometry/mesh/triangulate.ts';
import { srgbFromLinear, toLinear, toSrgb } from '../../math/color.ts';
import type { Parts } from '../../scene/runtime/snapshot.ts';
import { NameSanitizer, TextWriter } from '../text-writer.ts';

/** A line break would start a statement, and a trailing backslash would join the next one. */
const FORBIDDEN_NAME_CHARACTERS = /[\p{Cc}\p{Zl}\p{Zp}\\#]/gu;

function writeVertexData(out: TextWriter, { positions, colors, uvs, normals, cornerVertices }: Mesh): void {
  let srgb = colors?.values.map(srgbFromLinear);
  if (srgb && colors?.cornerIndices) {
    const cornerColors = srgb;
    const indices = colors.cornerIndices;
    srgb = new Float32Array(positions.length).fill(1);
    for (let i = 0; i < 3 * indices.length; i++)
      srgb[3 * cornerVertices[Math.floor(i / 3)] + (i % 3)] = cornerColors[3 * indices[Math.floor(i / 3)] + (i % 3)];
  }
  for (let i = 0; i < positions.length; i += 3) {
    out.writeText('v').writeFloats(positions, i, 3);
    if (srgb) out.writeFloats(srgb, i, 3);
    out.writeText('\n');
  }
  for (let i = 0; uvs && i < uvs.values.length; i += 2)
    out
      .writeText('vt')
      .writeFloat(uvs.values[i])
      .writeFloat(1 - uvs.values[i + 1])
      .writeText('\n');
  for (let i = 0; normals && i < normals.values.length; i += 3)
    out.writeText('vn').writeFloats(normals.values, i, 3).writeText('\n');
}

function writeMtl(names: ReadonlyMap<Material, string>, stem: string): InputFile[] {
  const out = new TextWriter();
  const imagePaths = new Map<Uint8Array, string>();
  const getImagePath = (texture: Texture): string =>
    imagePaths.getOrInsertComputed(
      texture.bytes,
      () => `${stem}-${imagePaths.size + 1}${getTextureExtension(texture)}`,
    );
  for (const [material, name] of names) {
    const { color = 'white', emissive = 'black', opacity = 1, roughness = 0.5, metalness = 0 } = material;
    out.writeText(`newmtl ${name}\n`);
    if (material.color === undefined && !material.texture) continue;
    out
      .writeText('Kd')
      .writeFloats(toSrgb(toLinear(color)))
      .writeText('\nKe')
      .writeFloats(toSrgb(toLinear(emissive)));
    out
      .writeText('\nd')
      .writeFloat(opacity)
      .writeText('\nNs')
      .writeFloat(1000 * (1 - roughness) ** 2)
      .writeText('\nPr')
      .writeFloat(roughness)
      .writeText('\nPm')
      .writeFloat(metalness)
      .writeText('\n');
    for (const [keyword, texture] of Object.entries({
      map_Kd: material.texture,
      map_d: typeof material.alpha === 'number' && material.texture?.mimeType === 'image/png' && material.texture,
      map_Ke: material.emissiveTexture,
      norm: material.normalTexture,
    })) {
      if (texture) out.writeText(`${keyword} ${getImagePath(texture)}\n`);
    }
    out.writeText('\n');
  }
  return [
    { path: `${stem}.mtl`, bytes: out.toBytes() },
    ...Array.from(imagePaths, ([bytes, path]) => ({ path, bytes })),
  ];
}

/**
 * Writes OBJ with one `o` per part, polygons and shared vertices. The MTL file and the textures follow it in the
 * result.
 */
export function writeObj(parts: Parts, fileName: string): InputFile[] {
  const out = new TextWriter();
  const partNames = new NameSanitizer(FORBIDDEN_NAME_CHARACTERS);
  const materialNames = new NameSanitizer(/[^\p{L}\p{N}_.-]/gu);
  const stem = partNames.sanitize(getStem(fileName));
  const materials = new Map<Material, string>();
  let vertexBase = 1;
  let uvBase = 1;
  let normalBase = 1;
  out.writeText(`mtllib ${stem}.mtl\n`);
  parts.forEach((part) => {
    const mesh = triangulateHoledFaces(part.mesh);
    const { faceStarts, cornerVertices, uvs, normals, lines } = mesh;
    const [uvIndices, normalIndices] = [uvs, normals].map(
      (attribute) => attribute && getCornerIndices(mesh, attribute),
    );
    let current: Material | undefined;
    const useMaterial = (index = -1): void => {
      const material = mesh.materials?.[index];
      if (material && material !== current)
        out.writeText(
          `usemtl ${materials.getOrInsertComputed(material, () => materialNames.makeUnique(material.name || 'material'))}\n`,
        );
      current = material;
    };
    out.writeText(`o ${partNames.makeUnique(part.name.trim() || 'part')}\n`);
    writeVertexData(out, mesh);
    for (let face = 0; face < faceCountOf(mesh); face++) {
      useMaterial(mesh.faceMaterials?.[face]);
      out.writeText('f');
      for (let corner = faceStarts[face]; corner < faceStarts[face + 1]; corner++) {
        out.writeText(' ').writeInteger(vertexBase + cornerVertices[corner]);
        if (uvIndices) out.writeText('/').writeInteger(uvBase + uvIndices[corner]);
        if (normalIndices) out.writeText(uvIndices ? '/' : '//').writeInteger(normalBase + normalIndices[corner]);
      }
      out.writeText('\n');
    }
    for (let line = 0; lines && line < lines.starts.length - 1; line++) {
      useMaterial(lines.materials?.[line]);
      out.writeText(
        `l ${lines.vertices
          .slice(lines.starts[line], lines.starts[line + 1])
          .map((vertex) => vertexBase + vertex)
          .join(' ')}\n`,
      );
    }
    vertexBase += vertexCountOf(mesh);
    uvBase += (uvs?.values.length ?? 0) / 2;
    normalBase += (normals?.values.length ?? 0) / 3;
  });
  return [{ path: getBaseName(fileName), bytes: out.toBytes() }, ...writeMtl(materials, stem)];
}
