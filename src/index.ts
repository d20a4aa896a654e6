export type { InputErrorDetails } from './base/errors.ts';
export { InputError, isInputError, type Place } from './base/errors.ts';
export type { ReadContext } from './base/files.ts';
export { type Files, type InputFile, memoryFiles } from './base/files.ts';
export { LIMITS } from './base/limits.ts';
export type { SourceText } from './base/text.ts';
export { type Summary, summarize } from './catalog/summary.ts';
export { type Evolved, type EvolveOptions, evolve, genesOf } from './evolution/evolve.ts';
export { crossover, type Genes, mutate, type Variant } from './evolution/operators.ts';
export { type BakeOptions, toGlb, toGltf } from './formats/gltf/write/bake.ts';
export type { ProgressOptions } from './formats/gltf/write/recording.ts';
export { decodeTexture, type Pixels, paintTexture, textureFromPixels } from './formats/image.ts';
export { type ModelContext, readModel } from './formats/models.ts';
export { createMesh, type MeshData, triangleMesh } from './geometry/mesh/create-mesh.ts';
export { weighted } from './geometry/mesh/joint-weights.ts';
export { type MassProperties, massOf } from './geometry/mesh/mass-properties.ts';
export type { Material, Texture, TextureSlot, TextureWrap } from './geometry/mesh/material.ts';
export { areaOf, boundsOf, type Topology, topologyOf, volumeOf } from './geometry/mesh/measure.ts';
export { mergeMeshes, painted } from './geometry/mesh/merge.ts';
export type { Creases, JointWeights, Polylines } from './geometry/mesh/mesh.ts';
export { type Attribute, faceCountOf, type Mesh, triangleCountOf, vertexCountOf } from './geometry/mesh/mesh.ts';
export { smoothed } from './geometry/mesh/normals.ts';
export type { RenderGroup, RenderMesh, RenderVertices } from './geometry/mesh/render-mesh.ts';
export type { SurfacePredicate } from './geometry/mesh/surface-sampling.ts';
export { flipped, placed, transformMesh } from './geometry/mesh/transform.ts';
export { triangulated } from './geometry/mesh/triangulate.ts';
export { welded } from './geometry/mesh/weld.ts';
export type { Region } from './geometry/polygon/outline.ts';
export { circle, type Outline, type Ring, rectangle, star } from './geometry/polygon/outline.ts';
export { type ExtrudeOptions, extrude } from './geometry/primitives/extrude.ts';
export { type SurfaceOptions, surface } from './geometry/primitives/parametric-surface.ts';
export type { RadialOptions } from './geometry/primitives/primitives.ts';
export {
  box,
  capsule,
  cone,
  cylinder,
  dodecahedron,
  icosahedron,
  octahedron,
  plane,
  sphere,
  tetrahedron,
  torus,
} from './geometry/primitives/primitives.ts';
export { type RevolveOptions, revolve } from './geometry/primitives/revolve.ts';
export type { Interval } from './geometry/primitives/solid-builder.ts';
export { type SweepOptions, sweep } from './geometry/primitives/sweep.ts';
export { Ground } from './geometry/spatial/ground.ts';
export type { Bounds } from './math/aabb.ts';
export { type Affine, affineFromMatrix4 } from './math/affine.ts';
export type { LinearColor } from './math/color.ts';
export { type Color, hsl, hsv, mixColors, toLinear } from './math/color.ts';
export type { CurveOptions } from './math/curve.ts';
export { type Curve, curveOf, spline } from './math/curve.ts';
export type { EaseFunction, EaseName } from './math/easing.ts';
export { EASES, type Ease, ramp } from './math/easing.ts';
export type { Interpolator, TimeFunction } from './math/keyframes.ts';
export { type Animated, type Key, type Keyframes, keys, sampler } from './math/keyframes.ts';
export type { Quat } from './math/quaternion.ts';
export { createRandom, type Random, randomAt } from './math/random.ts';
export type { Rotation } from './math/rotation.ts';
export { clamp, lerp, wrap } from './math/scalar.ts';
export type { Vec2 } from './math/vec2.ts';
export type { Vec3 } from './math/vec3.ts';
export { type AlongOptions, along } from './scene/animation/follow-path.ts';
export { delay, lasting, reverse, sequence, speed } from './scene/animation/retime.ts';
export type { Listener, SimulationSteps } from './scene/animation/simulate.ts';
export { type SceneEvent, type Simulation, simulate, type Tick } from './scene/animation/simulate.ts';
export type { EventHandler, NodeExtension } from './scene/graph/extension.ts';
export type { Deformers, Deforming, Remeshed, VertexFunction } from './scene/graph/geometry.ts';
export { deforming, type Geometry, remeshed } from './scene/graph/geometry.ts';
export type { Json, JsonRecord } from './scene/graph/json.ts';
export type {
  AnimatedMaterial,
  CameraNode,
  CameraProps,
  Child,
  CopiesNode,
  CopiesProps,
  GroupNode,
  GroupProps,
  LightNode,
  LightProps,
  LightType,
  Marker,
  MaterialProps,
  NodeBase,
  NodeProps,
  OutputContent,
  Scene,
  SceneNode,
  ShapeNode,
  ShapeProps,
  Skin,
  SubtreeStats,
  SurfaceProps,
  Variable,
} from './scene/graph/node-types.ts';
export { camera, copies, group, light, shape } from './scene/graph/nodes.ts';
export { pathOf } from './scene/graph/paths.ts';
export type { CopyFunction, CopyPose, Pose, PoseFunction } from './scene/graph/pose.ts';
export { transformed } from './scene/graph/transformed.ts';
export { seeded } from './scene/params/distribution.ts';
export type { GeneratorDefinition } from './scene/params/generator.ts';
export { type BuildContext, type BuildOptions, defineGenerator, type Generator } from './scene/params/generator.ts';
export type { FileValue, SourceValue } from './scene/params/inputs.ts';
export { fileInput, imageInput, sceneInput, shapeInput } from './scene/params/inputs.ts';
export type {
  InlineFile,
  InputsOf,
  Loader,
  NumberOptions,
  ParamInfo,
  ParamKind,
  ParamOptions,
  Params,
  PointsOptions,
  SourceReference,
  ValuesOf,
} from './scene/params/params.ts';
export {
  animated,
  choice,
  color,
  curve,
  integer,
  list,
  number,
  optional,
  outlines,
  type Param,
  point,
  points,
  record,
  structured,
  text,
  toggle,
  vector,
} from './scene/params/params.ts';
export type { ClipInput } from './scene/runtime/clip.ts';
export { type FitOptions, fitted } from './scene/runtime/fitted.ts';
export type {
  BatchFrame,
  BatchLayout,
  CameraLayout,
  Frame,
  GeometryLayout,
  Layout,
  LightFrame,
  LightLayout,
  ShapeLayout,
  SkinLayout,
  Timeline,
  Tree,
} from './scene/runtime/layout.ts';
export type { ResolvedMaterial } from './scene/runtime/material.ts';
export type { Part } from './scene/runtime/snapshot.ts';
export { toMesh } from './scene/runtime/snapshot.ts';
export { compileExpression } from './script/script.ts';
export type { Dialect } from './script/syntax.ts';
export type { Placements, UserPlacement } from './world/placements.ts';
export type { Edits } from './world/world-clip.ts';
export { compileWorld as compile, type WorldClip as Clip } from './world/world-clip.ts';
export { createWorldScene as scene, type WorldSceneProps as SceneProps } from './world/world-scene.ts';
