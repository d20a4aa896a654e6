import type { GLTF } from '@gltf-transform/core';
import { formatValue, InputError } from '../../../base/errors.ts';
import { checkLimit } from '../../../base/limits.ts';
import { DEFAULT_FPS, getKeyTimes } from '../../../scene/animation/sampling.ts';
import type { Child } from '../../../scene/graph/node-types.ts';
import { type Clip, toClip } from '../../../scene/runtime/clip.ts';
import { ANIMATED, type Layout, type ShapeLayout } from '../../../scene/runtime/layout.ts';
import { getInstanceName } from '../../../scene/runtime/snapshot.ts';
import { LIGHTS_EXTENSION } from '../constants.ts';
import { type GltfAsset, packGlb, packGltf } from '../container.ts';
import { AnimationBuilder } from './animation-builder.ts';
import { BufferBuilder, checkSizeLimits, type MeshoptEncode, TOO_LARGE_HINT } from './buffer-builder.ts';
import { toGltfCamera, toGltfLight } from './cameras-lights.ts';
import { type BakedMesh, bakeGeometry } from './geometry.ts';
import { MaterialTable } from './material-table.ts';
import { createSampleReader, findVisibleFrames, NodeTable } from './node-table.ts';
import { type ProgressOptions, type Recording, recordClip } from './recording.ts';
import { ShapeStateBuilder } from './shape-states.ts';
import { distributeTolerance, type Tolerances } from './tolerances.ts';

const DEFAULT_TOLERANCE = 0.001;

/** After each run of this many instances, the size of the rest of the batch is extrapolated from it. */
const INSTANCES_PER_ESTIMATE = 50_000;

/** Options of `toGlb` and `toGltf`. */
export interface BakeOptions extends ProgressOptions {
  /** Frames per second. Default: 30. */
  readonly fps?: number;
  /** The maximum error of any vertex at any frame, as a fraction of the scene's diagonal. 0 keeps every key. */
  readonly tolerance?: number;
  /** Whether to compress with meshopt. three.js then needs its MeshoptDecoder. */
  readonly compress?: boolean;
  /** Receives one warning for each feature that glTF cannot represent. */
  notice?(message: string): void;
}

/** Converts a recording to the nodes, meshes and tracks of a glTF file. */
class Baker {
  readonly animation: AnimationBuilder;
  readonly materials: MaterialTable;
  readonly nodes: NodeTable;
  readonly shapes: ShapeStateBuilder;
  private readonly layout: Layout;
  private readonly recording: Recording;
  private readonly buffers: BufferBuilder;
  private readonly tolerances: Tolerances;
  private readonly geometries = new Map<number, BakedMesh[]>();
  /** Per clip node, its glTF node, and the descendant that holds its content and switches its visibility. */
  private readonly gltfNodes: Int32Array;
  private readonly contentNodes: Int32Array;

  constructor(layout: Layout, recording: Recording, buffers: BufferBuilder, times: Float64Array, tolerance: number) {
    this.layout = layout;
    this.recording = recording;
    this.buffers = buffers;
    this.tolerances = distributeTolerance(layout, recording, tolerance * recording.diagonal);
    this.animation = new AnimationBuilder(buffers, times);
    this.materials = new MaterialTable(buffers);
    this.nodes = new NodeTable(this.animation, buffers);
    this.shapes = new ShapeStateBuilder(recording, this.materials, buffers, times.length);
    this.gltfNodes = new Int32Array(layout.parents.length).fill(-1);
    this.contentNodes = this.gltfNodes.slice();
  }

  addAll({ signal, progress }: ProgressOptions): void {
    const { layout, recording, nodes, gltfNodes, contentNodes } = this;
    const { parents, names, shapes } = layout;
    // The joints of a skin need a common ancestor.
    const commonRoot = shapes.some(({ skin, node }) => skin && parents[node] < 0) ? nodes.add(-1, {}) : -1;
    const skinned = new Map(shapes.filter(({ skin }) => skin).map((shape) => [shape.node, [1] as ArrayLike<number>]));
    const addAnimatedNode = nodes.createNodeAdder(recording.nodes);
    const readVisibility = createSampleReader(recording.nodes.visible);
    parents.forEach((parent, node) => {
      const visible = readVisibility(node);
      if (skinned.has(node)) skinned.set(node, visible.slice());
      if (
        (parent >= 0 && contentNodes[parent] < 0) ||
        (skinned.has(node) && this.isLeaf(node) && !shapes.some(({ skin }) => skin?.joints.includes(node)))
      )
        return;
      gltfNodes[node] = addAnimatedNode(
        node,
        parent < 0 ? commonRoot : contentNodes[parent],
        skinned.has(node) ? '' : names[node],
        () => this.tolerances.getForNode(node),
      );
      nodes.nodes[gltfNodes[node]].extras = layout.metadata.get(node);
      const frames = findVisibleFrames(visible);
      contentNodes[node] = frames
        ? frames.length > 0
          ? nodes.addVisibilityNode(gltfNodes[node], frames)
          : -1
        : gltfNodes[node];
    });
    shapes.forEach((shape, i) => {
      signal?.throwIfAborted();
      progress?.(i / shapes.length, 'writing');
      const { node, skin } = shape;
      if (skin && (parents[node] < 0 || contentNodes[parents[node]] >= 0)) {
        nodes.addSkinned(
          names[node],
          this.shapes.getStates(shape, names[node], this.getGeometryStates(shape), undefined, skinned.get(node)),
          contentNodes[parents[node]] ?? commonRoot,
          Array.from(skin.joints, (joint) => gltfNodes[joint]),
          skin,
        );
      } else if (contentNodes[node] >= 0 && shape.batch >= 0) this.addInstances(shape);
      else if (contentNodes[node] >= 0)
        nodes.addStates(
          contentNodes[node],
          this.shapes.getStates(shape, names[node], this.getGeometryStates(shape)),
          this.isLeaf(node),
        );
    });
  }

  /** Attaches the cameras and lights that are ever visible, and returns their JSON. */
  addCamerasAndLights(): { cameras: GLTF.ICamera[]; lights: object[] } {
    const { layout, contentNodes, gltfNodes } = this;
    const { lightsAndCameras, diagonal } = this.recording;
    const cameras: GLTF.ICamera[] = [];
    const lights: object[] = [];
    layout.cameras.forEach((camera, i) => {
      if (contentNodes[camera.node] >= 0)
        this.nodes.nodes[gltfNodes[camera.node]].camera =
          cameras.push(toGltfCamera(camera, lightsAndCameras.cameraSpans[i], diagonal)) - 1;
    });
    layout.lights.forEach((light, i) => {
      if (contentNodes[light.node] < 0) return;
      this.nodes.nodes[gltfNodes[light.node]].extensions = {
        [LIGHTS_EXTENSION]: { light: lights.push(toGltfLight(light, lightsAndCameras.lights[i])) - 1 },
      };
    });
    return { cameras, lights };
  }

  private isLeaf(node: number): boolean {
    return this.layout.parents[node + 1] !== node;
  }

  private getGeometryStates({ geometry, skin }: ShapeLayout): BakedMesh[] {
    const { buffers, animation, tolerances } = this;
    return this.geometries.getOrInsertComputed(2 * geometry + Number(skin !== undefined), () => {
      const options = {
        buffers,
        animation,
        tolerance: tolerances.morphs[geometry],
        quantizationStep: tolerances.quantizationSteps[geometry],
        isSkinned: skin !== undefined,
      };
      const states = bakeGeometry(this.layout.geometries[geometry], this.recording.meshes[geometry], options);
      return new Set(states).size === 1 ? [states[0]] : states;
    });
  }

  private addInstances(shape: ShapeLayout): void {
    const { layout, nodes } = this;
    const logs = this.recording.batches[shape.batch];
    const addAnimatedNode = nodes.createNodeAdder(logs);
    const readVisibility = createSampleReader(logs.visible);
    const readTints = createSampleReader(logs.tints);
    const tolerance = this.tolerances.getForInstances(shape.node);
    const { count } = layout.batches[shape.batch];
    const { byteCounts: usage } = this.buffers;
    let previousUsage = { ...usage };
    for (let instance = 0; instance < count; instance++) {
      if (instance % INSTANCES_PER_ESTIMATE === 0) {
        // The first run includes shared data, so it is not extrapolated.
        const remainingRuns = instance > INSTANCES_PER_ESTIMATE ? (count - instance) / INSTANCES_PER_ESTIMATE : 0;
        const estimate = (key: keyof typeof usage): number =>
          usage[key] + remainingRuns * (usage[key] - previousUsage[key]);
        checkSizeLimits({ file: estimate('file'), heap: estimate('heap') }, 'about');
        previousUsage = { ...usage };
      }
      const states = this.shapes.getStates(
        shape,
        layout.names[shape.node],
        this.getGeometryStates(shape),
        readTints(instance),
        readVisibility(instance),
      );
      if (states.length > 0)
        nodes.addStates(
          addAnimatedNode(
            instance,
            this.contentNodes[shape.node],
            getInstanceName(layout, shape, instance),
            () => tolerance,
          ),
          states,
          true,
        );
    }
  }
}

async function loadEncoder(): Promise<MeshoptEncode> {
  const { MeshoptEncoder } = await import('meshoptimizer/encoder');
  await MeshoptEncoder.ready;
  return (source, count, size, mode) => MeshoptEncoder.encodeGltfBuffer(source, count, size, mode, 0);
}

async function bake(content: Clip | Child, options: BakeOptions): Promise<GltfAsset> {
  const { fps = DEFAULT_FPS, tolerance = DEFAULT_TOLERANCE, compress, notice } = options;
  if (!(tolerance >= 0 && tolerance <= 1))
    throw new InputError(`the tolerance is ${formatValue(tolerance)}`, { hint: 'Use a number from 0 to 1.' });
  const buffers = new BufferBuilder(compress ? await loadEncoder() : undefined);
  const clip = toClip(content);
  const { layout, scene } = clip;
  const times = getKeyTimes(layout, fps);
  const recording = recordClip(clip, times, options);
  const baker = new Baker(layout, recording, buffers, times, tolerance);
  baker.addAll(options);
  const { cameras, lights } = baker.addCamerasAndLights();
  const hasHiddenLight = layout.lights.some(({ node }) => layout.varies[node] & ANIMATED.worldVisible);
  if (recording.areLightsOrCamerasAnimated || hasHiddenLight)
    notice?.("glTF cannot animate or hide a light, or zoom a camera, so they keep their first frame's settings");
  if (baker.shapes.hasVideo) notice?.('glTF cannot play a video, so the texture keeps its first frame');
  if (baker.nodes.roots.length === 0) baker.nodes.add(-1, {});
  baker.nodes.nameAnimatedNodes(baker.shapes.meshes);

  const { json, binary, required } = buffers.build();
  const { nodes, roots, skins } = baker.nodes;
  const { channels, samplers } = baker.animation;
  const lists = {
    extensionsUsed: [...required, ...(lights.length > 0 ? [LIGHTS_EXTENSION] : [])],
    extensionsRequired: required,
    nodes,
    skins,
    cameras,
    meshes: baker.shapes.meshes,
    ...baker.materials.json,
    animations: channels.length > 0 ? [{ name: scene.props.name || 'animation', channels, samplers }] : [],
    ...json,
  };
  const extras =
    layout.duration > 0 ? { duration: layout.duration, loops: layout.loops, markers: layout.markers } : undefined;
  return {
    json: {
      asset: { version: '2.0', generator: 'Kineform' },
      scene: 0,
      scenes: [{ name: scene.props.name, nodes: roots, extras }],
      extensions: lights.length > 0 ? { [LIGHTS_EXTENSION]: { lights } } : undefined,
      ...Object.fromEntries(Object.entries(lists).filter(([, list]) => (list as unknown[]).length > 0)),
    },
    binary,
  };
}

/** Bakes a scene or a clip into a GLB file that plays in any glTF viewer. docs/export.md gives the method. */
export async function toGlb(content: Clip | Child, options: BakeOptions = {}): Promise<Uint8Array> {
  const bytes = packGlb(await bake(content, options));
  checkLimit('glbBytes', bytes.length, 'the glTF file would be #', TOO_LARGE_HINT);
  return bytes;
}

/** Like `toGlb`, but returns a self-contained .gltf file with its buffer embedded as base64. */
export async function toGltf(content: Clip | Child, options: BakeOptions = {}): Promise<Uint8Array> {
  return packGltf(await bake(content, options));
}
