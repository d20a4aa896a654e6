import type { Material } from '../../geometry/mesh/material.ts';
import {
  computeCornerFaces,
  faceCountOf,
  getCornerIndices,
  getRingStarts,
  type Mesh,
  vertexCountOf,
} from '../../geometry/mesh/mesh.ts';
import { splitAtSeams } from '../../geometry/mesh/seams.ts';
import { concatBytes } from '../../math/arrays.ts';
import { type LinearColor, toLinear, toSrgb } from '../../math/color.ts';
import type { Part, Parts } from '../../scene/runtime/snapshot.ts';
import { NameSanitizer, TextWriter } from '../text-writer.ts';

/** Characters that would end a name, or start a comment, a directive or a transform. */
const FORBIDDEN_NAME_CHARACTERS = /[\s\p{Cc};(){}$]|^[-#/]/gu;

class UnigrafixWriter {
  readonly colors = new TextWriter();
  readonly body = new TextWriter();
  private readonly names = new NameSanitizer(FORBIDDEN_NAME_CHARACTERS);
  private readonly colorNames = new Map<string, string>();
  private readonly materialNames = new Map<Material | undefined, string>();

  addPart({ name, mesh }: Part): void {
    const { body } = this;
    const { faceStarts, lines, materials = [], faceMaterials } = mesh;
    const definition = this.names.makeUnique(name || 'part');
    body.writeText(`def ${definition};\n`);
    const cornerVertices = this.addVertices(mesh);
    const rings = getRingStarts(mesh);
    for (let face = 0, ring = 0; face < faceCountOf(mesh); face++) {
      body.writeText(mesh.faceNames?.[face] ? `f ${this.names.sanitize(mesh.faceNames[face])}` : 'f');
      for (; rings[ring] < faceStarts[face + 1]; ring++)
        this.addVertexList(cornerVertices, rings[ring], rings[ring + 1]);
      body.writeText(this.getMaterialName(materials[faceMaterials?.[face] ?? -1])).writeText(';\n');
    }
    for (let line = 0; lines && line < lines.starts.length - 1; line++) {
      body.writeText('w');
      this.addVertexList(lines.vertices, lines.starts[line], lines.starts[line + 1]);
      body.writeText(this.getMaterialName(materials[lines.materials?.[line] ?? -1])).writeText(';\n');
    }
    body.writeText(`end;\ni ${definition} (${definition});\n`);
  }

  /** Writes the vertices and returns each corner's index. A vertex has one colour, so it is split at colour seams. */
  private addVertices(mesh: Mesh): Uint32Array {
    const { colors, positions, materials = [], faceMaterials } = mesh;
    const writeVertex = (index: number, vertex: number, color: string): void => {
      this.body
        .writeText('v v')
        .writeInteger(index)
        .writeFloats(positions, 3 * vertex, 3)
        .writeText(color)
        .writeText(';\n');
    };
    if (!colors) {
      for (let vertex = 0; vertex < vertexCountOf(mesh); vertex++) writeVertex(vertex, vertex, '');
      return mesh.cornerVertices;
    }
    const indices = getCornerIndices(mesh, colors);
    const cornerMaterials = computeCornerFaces(mesh).map((face) => faceMaterials?.[face] ?? -1);
    const { vertices, corners, cornerRenderVertices } = splitAtSeams(mesh, [indices, cornerMaterials]);
    vertices.forEach((vertex, i) => {
      const { color = 'white' } = materials[cornerMaterials[corners[i]]] ?? {};
      const [red, green, blue] = toLinear(color).map(
        (value, channel) => value * (colors.values[3 * indices[corners[i]] + channel] ?? 1) || 0,
      );
      writeVertex(i, vertex, this.getColorName([red, green, blue], 1));
    });
    return cornerRenderVertices;
  }

  private addVertexList(vertices: Uint32Array, start: number, end: number): void {
    for (let i = start; i < end; i++) this.body.writeText(i === start ? ' (v' : ' v').writeInteger(vertices[i]);
    this.body.writeText(')');
  }

  private getMaterialName(material: Material | undefined): string {
    return this.materialNames.getOrInsertComputed(material, () =>
      material?.color ? this.getColorName(toLinear(material.color), material.opacity ?? 1) : '',
    );
  }

  /** Returns a space and the colour's name, and defines the colour on first use. */
  private getColorName(color: LinearColor, opacity: number): string {
    const values = [...toSrgb(color), ...(opacity < 1 ? [1 - opacity] : [])].map((value) => Number(value.toFixed(6)));
    return this.colorNames.getOrInsertComputed(values.join(), () => {
      const name = ` c${this.colorNames.size + 1}`;
      this.colors.writeText(`c_rgb${name} ${values.join(' ')};\n`);
      return name;
    });
  }
}

/** Writes one frame as UniGrafix: one definition per part, with its holes, wires, colours and face names. */
export function writeUnigrafix(parts: Parts): Uint8Array {
  const writer = new UnigrafixWriter();
  parts.forEach((part) => {
    writer.addPart(part);
  });
  return concatBytes([writer.colors.toBytes(), writer.body.toBytes()]);
}
