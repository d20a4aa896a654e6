import type { Texture, TextureSlot } from '../geometry/mesh/material.ts';
import type { RenderMesh, RenderVertices } from '../geometry/mesh/render-mesh.ts';
import type { Affine } from '../math/affine.ts';
import type { Vec3 } from '../math/vec3.ts';
import type { CameraLayout, LightFrame, LightLayout, Timeline, Tree } from '../scene/runtime/layout.ts';
import type { ResolvedMaterial } from '../scene/runtime/material.ts';

// The data that a renderer receives for a clip. It is plain data, so it can cross threads and processes.

/** One instanced draw call: one geometry with one list of materials. */
export interface DrawLayout {
  readonly geometry: number;
  /** The shape's material, then one for each material of the mesh. */
  readonly materials: readonly number[];
  /** How instance colours combine with the materials' colour. */
  readonly tint: 'none' | 'multiplies' | 'replaces';
  readonly capacity: number;
  /** 0 unless it is skinned. */
  readonly jointCount: number;
}

/** The time-independent data that a renderer needs for a clip. */
export interface RenderLayout extends Timeline, Pick<Tree, 'parents' | 'names'> {
  readonly draws: readonly DrawLayout[];
  readonly lights: readonly LightLayout[];
  readonly cameras: readonly CameraLayout[];
  /** Indices into `cameras` that a view without an explicit camera tries first. */
  readonly preferredCameras: readonly number[];
}

/** The visible instances of a draw call. */
export interface Instances {
  /** A column-major 4x4 world matrix each. */
  readonly matrices: Float32Array;
  /** Linear RGB per instance, or empty. */
  readonly tints: Float32Array;
  /** Two values per instance: the node, and the index within its batch or -1. */
  readonly owners: Int32Array;
}

/** The current instances of one draw call. */
export interface DrawDelta {
  readonly draw: number;
  readonly unmirrored: Instances;
  /** Instances with a negative determinant, with x negated to make it positive. Their winding order is reversed. */
  readonly mirrored: Instances;
  /** For a skin, the skinning matrix of each joint. */
  readonly joints?: Float64Array;
  /** The bounding sphere of all instances. */
  readonly center: Vec3;
  readonly radius: number;
}

/** A material whose textures are ids. */
export type RenderMaterial = Omit<ResolvedMaterial, TextureSlot> & Partial<Record<TextureSlot, number>>;

/** The changes since the previous frame. The first delta has everything. */
export interface FrameDelta {
  readonly time: number;
  /** An entry without a texture releases that id. */
  readonly textures: readonly { readonly id: number; readonly texture?: Texture }[];
  readonly materials: readonly { readonly index: number; readonly material: RenderMaterial }[];
  /** A new mesh, or new vertex arrays for the current one. */
  readonly meshes: readonly {
    readonly index: number;
    readonly mesh?: RenderMesh;
    readonly vertices?: Partial<RenderVertices>;
  }[];
  readonly draws: readonly DrawDelta[];
  /** Lights and cameras are always complete. */
  readonly lights: readonly (LightFrame & { readonly world: Affine; readonly isVisible: boolean })[];
  readonly cameras: readonly { readonly span: number; readonly world: Affine; readonly isVisible: boolean }[];
}
