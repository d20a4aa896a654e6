import type { Mesh } from '../../../geometry/mesh/mesh.ts';
import { FloatList, IndexList } from '../../../math/arrays.ts';
import type { LinearColor } from '../../../math/color.ts';
import { COLOR, PART_SIZE, type Parts } from '../turtle/parts.ts';
import { type TurtleView, toPaletteIndex } from '../turtle/view.ts';

/** The parts to tessellate, and their style. */
export interface MeshingInput {
  readonly view: TurtleView;
  readonly parts: Parts;
  /** Per part: whether it is drawn, and the segment that continues its tube, or -1. */
  readonly visibility: Uint8Array;
  readonly nextSegments: Int32Array;
  /** The diagonal of the plant's AABB. */
  readonly size: number;
  /** A palette and per-part indices that override the view's palette and the turtle's colours. */
  readonly colorOverride?: { readonly partIndices: Int32Array; readonly palette: TurtleView['palette'] };
}

export function getPalette({ colorOverride, view }: MeshingInput): TurtleView['palette'] {
  return (colorOverride ?? view).palette;
}

/** A part's index in the palette that `getPalette` returns. */
export function getColorIndex({ colorOverride, parts }: MeshingInput, part: number): number {
  return colorOverride ? colorOverride.partIndices[part] : toPaletteIndex(parts.numbers[PART_SIZE * part + COLOR]);
}

/** A mesh, and the part that each of its vertices belongs to. */
export interface PartMesh {
  readonly mesh: Mesh;
  readonly vertexParts: Uint32Array;
}

export class PartMeshBuilder {
  readonly positions = new FloatList();
  readonly colors = new FloatList();
  readonly vertexParts = new IndexList();
  readonly faceStarts = new IndexList(0);
  readonly corners = new IndexList();

  addVertex(x: number, y: number, z: number, color: LinearColor, part: number): void {
    this.positions.push(x);
    this.positions.push(y);
    this.positions.push(z);
    for (let n = 0; n < 3; n++) this.colors.push(color[n]);
    this.vertexParts.push(part);
  }

  endFace(): void {
    this.faceStarts.push(this.corners.length);
  }

  build(attributes: Partial<Mesh>): PartMesh {
    const { positions, faceStarts, corners, colors, vertexParts } = this;
    const arrays = {
      positions: positions.toArray(),
      faceStarts: faceStarts.toArray(),
      cornerVertices: corners.toArray(),
    };
    return {
      mesh: { ...arrays, colors: { values: colors.toArray() }, ...attributes },
      vertexParts: vertexParts.toArray(),
    };
  }
}
