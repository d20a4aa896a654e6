import type { InputFile } from '../../base/files.ts';
import type { Material, Texture } from '../../geometry/mesh/material.ts';
import type { Color } from '../../math/color.ts';
import type { Animated, TimeFunction } from '../../math/keyframes.ts';
import type { Rotation } from '../../math/rotation.ts';
import type { Vec3 } from '../../math/vec3.ts';
import type { Listener } from '../animation/simulate.ts';
import type { NodeExtension, PoseOverrideFactory } from './extension.ts';
import type { Geometry } from './geometry.ts';
import type { JsonRecord } from './json.ts';
import type { CopyFunction, PoseFunction } from './pose.ts';

/** The properties that every node accepts. */
export interface NodeProps {
  readonly name?: string;
  /** Metres, in the parent's space. */
  readonly position?: Animated<Vec3>;
  readonly rotation?: Animated<Rotation>;
  readonly scale?: Animated<number | Vec3>;
  /** The fixed point of the rotation and scale, in the node's local space. */
  readonly pivot?: Vec3;
  /** Sets the pose in code, after `position`, `rotation` and `scale`. */
  readonly pose?: PoseFunction;
  /** A look-at point in the parent's space: +Z faces it, or -Z for a light or a camera. */
  readonly target?: Animated<Vec3>;
  readonly visible?: Animated<boolean>;
  /** The local time of this node and its descendants, as a function of the parent's time. */
  readonly time?: Animated<number>;
  /** The name of the cell (region) that contains the node and its descendants. See `Clip.seek`. */
  readonly cell?: string;
  /** Exported as the glTF node's `extras`. */
  readonly metadata?: JsonRecord;
  /** Extension data, which `thing` in kineform/world sets. */
  readonly role?: NodeExtension;
}

/** A material whose main properties may be animated. */
export interface AnimatedMaterial
  extends Omit<
    Material,
    'color' | 'opacity' | 'roughness' | 'metalness' | 'emissive' | 'texture' | 'emissiveTexture' | 'videoTime'
  > {
  readonly color?: Animated<Color>;
  readonly opacity?: Animated<number>;
  readonly roughness?: Animated<number>;
  readonly metalness?: Animated<number>;
  readonly emissive?: Animated<Color>;
  readonly texture?: Animated<Texture | undefined>;
  readonly emissiveTexture?: Animated<Texture | undefined>;
  readonly videoTime?: Animated<number>;
}

/** The material properties of a group or a shape. */
export interface MaterialProps extends Omit<AnimatedMaterial, 'name'> {
  /** A base material. Properties set next to it override it. */
  readonly material?: AnimatedMaterial;
}

/** The properties of `group`. Its material is the default for its descendants. */
export interface GroupProps extends NodeProps, MaterialProps {}

/** The skeleton that deforms a shape by linear blend skinning. */
export interface Skin {
  /** Descendants of the shape's parent, in the order of the mesh's joint indices. */
  readonly joints: readonly SceneNode[];
  /** The time of the bind pose. Default: 0. */
  readonly bindTime?: number;
  /** Instead of `bindTime`: a column-major 4x4 inverse bind matrix per joint. */
  readonly inverseBinds?: ArrayLike<number>;
}

/** The properties that shapes and instance batches share. */
export interface SurfaceProps extends NodeProps, MaterialProps {
  /** Replaces the mesh's own list of materials. */
  readonly materials?: readonly AnimatedMaterial[];
}

/** The properties of `shape`. Its material overrides the materials of its mesh. */
export interface ShapeProps extends SurfaceProps {
  readonly skin?: Skin;
}

/** The properties of `copies`. */
export interface CopiesProps extends SurfaceProps {
  readonly count: number;
  /** Names each instance in exported files. Default: the batch's name and a 1-based number. */
  readonly copyName?: (index: number) => string;
}

/** A directional, point or spot light. */
export type LightType = 'sun' | 'point' | 'spot';

/** The properties of `light`. */
export interface LightProps extends NodeProps {
  readonly color?: Animated<Color>;
  /** Lux for a sun, and candela for the others. */
  readonly intensity?: Animated<number>;
  /** The maximum distance that a point or spot light reaches, in metres. */
  readonly range?: number;
  /** A spot light's half-angle in degrees. */
  readonly angle?: number;
  /** The penumbra, as a fraction of a spot light's cone. */
  readonly softness?: number;
}

/** The properties of `camera`. */
export interface CameraProps extends NodeProps {
  /** Vertical field of view in degrees. */
  readonly fov?: Animated<number>;
  /** Makes the camera orthographic, with a view of this height in metres. */
  readonly height?: Animated<number>;
  /** Near plane distance in metres. Default: derived from the size of the scene. */
  readonly near?: number;
  /** Whether its images use interior lighting, without the sun. */
  readonly indoors?: boolean;
}

/** Statistics of a node's subtree, so that limits are checked while the graph is built. */
export interface SubtreeStats {
  /** Node and instance count. */
  readonly nodeCount: number;
  readonly depth: number;
  /** The time of the last keyframe, or the end of the longest scene. */
  readonly endTime: number;
  readonly isAnimated: boolean;
  readonly interactive: boolean;
}

/** The fields that every node has. */
export interface NodeBase<Kind extends string, Props> {
  readonly kind: Kind;
  readonly props: Props;
  readonly children: readonly SceneNode[];
  readonly extent: SubtreeStats;
}

/** The result of `group`. */
export interface GroupNode extends NodeBase<'group', GroupProps> {}

/** The result of `shape`. */
export interface ShapeNode extends NodeBase<'shape', ShapeProps> {
  readonly geometry: Geometry;
}

/** The result of `copies`. */
export interface CopiesNode extends NodeBase<'copies', CopiesProps> {
  readonly geometry: Geometry;
  readonly poseInstance: CopyFunction;
}

/** The result of `light`. */
export interface LightNode extends NodeBase<'light', LightProps> {
  readonly type: LightType;
}

/** The result of `camera`. */
export interface CameraNode extends NodeBase<'camera', CameraProps> {}

/** A caption on the timeline. */
export interface Marker {
  readonly time: number;
  readonly caption: string;
  /** Where a contact sheet samples this step, as a fraction of the interval to the next marker. Default: 0.55. */
  readonly telling?: number;
}

/** A user-settable number of a built scene, such as a BUMP variable. */
export interface Variable {
  readonly default: number;
  readonly min?: number;
  readonly max?: number;
  /** The slider range, if it has no limits. */
  readonly span?: readonly [min: number, max: number];
  readonly doc?: string;
  /** Its value over time, if it is animated while the user has not set it. */
  readonly valueAt?: TimeFunction<number>;
}

/** The content of one file, or several files whose paths are appended to the output's stem. */
export type OutputContent = string | Uint8Array | readonly InputFile[];

/** A scene graph with a timeline. Create it with `scene`. */
export interface Scene extends NodeBase<'scene', { readonly name?: string; readonly time?: TimeFunction<number> }> {
  /** Seconds. 0 for a static scene. */
  readonly duration: number;
  /** Whether the end joins the start. */
  readonly loops: boolean;
  readonly markers: readonly Marker[];
  readonly reportAt: TimeFunction<JsonRecord>;
  /** Custom output formats, by file extension. */
  readonly outputs: Readonly<Record<string, TimeFunction<OutputContent>>>;
  readonly listeners: readonly Listener[];
  /** @internal Set by a layer that has stored pose overrides in this scene. */
  readonly createPoseOverride?: PoseOverrideFactory;
  readonly variables: Readonly<Record<string, Variable>>;
}

/** Any node. Nodes are immutable values, so one may be referenced by several parents. */
export type SceneNode = GroupNode | ShapeNode | CopiesNode | LightNode | CameraNode | Scene;

/**
 * An item of a list of children. Lists are flattened, bare geometry becomes a shape, and false, null and undefined are
 * skipped.
 */
export type Child = SceneNode | Geometry | readonly Child[] | false | null | undefined;
