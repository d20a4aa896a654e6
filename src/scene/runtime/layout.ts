import type { Mesh } from '../../geometry/mesh/mesh.ts';
import type { LinearColor } from '../../math/color.ts';
import type { JsonRecord } from '../graph/json.ts';
import type { LightType, Marker } from '../graph/node-types.ts';
import type { ResolvedMaterial } from './material.ts';

/** The bit flags of `Tree.varies`, which say what is animated. */
export const ANIMATED = {
  /** The node's local position, rotation or scale. */
  pose: 1,
  /** Its world matrix: its local pose or an ancestor's. */
  world: 2,
  /** Its local `visible`. */
  visible: 4,
  /** Its effective visibility: its local `visible` or an ancestor's. */
  worldVisible: 8,
} as const;

/** The node hierarchy in preorder: each node is directly followed by its descendants. */
export interface Tree {
  /** -1 for a root. */
  readonly parents: Int32Array;
  /** '' for an unnamed node. */
  readonly names: readonly string[];
  readonly varies: Uint8Array;
  readonly metadata: ReadonlyMap<number, JsonRecord>;
  /** Per node, an index into `cellNames`, or -1. */
  readonly cells: Int32Array;
  readonly cellNames: readonly string[];
}

/** The static description of one geometry in a clip. */
export interface GeometryLayout {
  /** The rest mesh. For remeshed geometry, its first state. */
  readonly rest: Mesh;
  readonly varies: 'nothing' | 'vertices' | 'topology';
}

/** The joints and inverse bind matrices of a skinned shape. */
export interface SkinLayout {
  readonly joints: Int32Array;
  /** The inverse bind matrices. A skinned vertex is the weighted sum of world(joint) × jointFromMesh × vertex. */
  readonly jointFromMesh: Float64Array;
}

/** The static description of one shape or instance batch in a clip. */
export interface ShapeLayout {
  readonly node: number;
  readonly geometry: number;
  /** Indices into `Frame.looks`: the shape's material, then one for each material of its mesh. */
  readonly materials: readonly number[];
  /** An index into `batches`, or -1 for a single shape. */
  readonly batch: number;
  readonly skin?: SkinLayout;
}

/** The static description of the instances of one `copies` node. */
export interface BatchLayout {
  readonly count: number;
  readonly varies: boolean;
  readonly names?: readonly string[];
}

/** The static description of one light in a clip. */
export interface LightLayout {
  readonly node: number;
  readonly type: LightType;
  readonly range?: number;
  readonly angle: number;
  readonly softness: number;
}

/** The static description of one camera in a clip. */
export interface CameraLayout {
  readonly node: number;
  readonly orthographic: boolean;
  readonly near?: number;
  readonly indoors?: boolean;
}

/** The duration, looping and markers of a clip. */
export interface Timeline {
  readonly duration: number;
  readonly loops: boolean;
  /** Whether the clip receives events, and so continues past its duration. */
  readonly interactive: boolean;
  readonly markers: readonly Marker[];
}

/** The time-independent part of a clip, as plain data. */
export interface Layout extends Timeline, Tree {
  readonly geometries: readonly GeometryLayout[];
  readonly lookVaries: readonly boolean[];
  readonly shapes: readonly ShapeLayout[];
  readonly batches: readonly BatchLayout[];
  readonly lights: readonly LightLayout[];
  readonly cameras: readonly CameraLayout[];
}

/** Whether the transform or visibility of a shape or of any of its instances is animated. */
export function isShapeAnimated({ varies, batches }: Layout, { node, batch, skin }: ShapeLayout): boolean {
  return (
    (varies[node] & (ANIMATED.world | ANIMATED.worldVisible)) !== 0 ||
    skin !== undefined ||
    batches[batch]?.varies === true
  );
}

/** The instances of one `copies` node at one time. */
export interface BatchFrame {
  /** A pose per instance, in the space of the batch's node. */
  readonly poses: Float64Array;
  /** Linear RGB per instance. */
  readonly tints: Float32Array;
  readonly visible: Uint8Array;
}

/** The colour and intensity of a light at one time. */
export interface LightFrame {
  readonly color: LinearColor;
  readonly intensity: number;
}

/** The state of a clip at one time, as plain data. The next seek overwrites its arrays. */
export interface Frame {
  readonly time: number;
  /** A pose per node, in its parent's space. */
  readonly poses: Float64Array;
  /** An affine world matrix per node. */
  readonly worlds: Float64Array;
  /** Per node, its local `visible`. */
  readonly visible: Uint8Array;
  /** Per node, its effective visibility: whether it and all its ancestors are visible. */
  readonly shown: Uint8Array;
  /** Per geometry. An entry keeps its identity while it is unchanged, and so does a material in `looks`. */
  readonly meshes: readonly Mesh[];
  readonly looks: readonly ResolvedMaterial[];
  readonly batches: readonly BatchFrame[];
  readonly lights: readonly LightFrame[];
  /** Per camera, its field of view in degrees or, if it is orthographic, its height in metres. */
  readonly cameraSpans: readonly number[];
}
