import { formatValue, InputError } from '../../base/errors.ts';
import { checkMesh, checkTriangleCount } from '../../geometry/mesh/create-mesh.ts';
import { isMesh, type Mesh, triangleCountOf } from '../../geometry/mesh/mesh.ts';
import { POSE_SIZE } from '../../math/affine.ts';
import { mixColors, toLinear } from '../../math/color.ts';
import { sampler } from '../../math/keyframes.ts';
import { clamp } from '../../math/scalar.ts';
import type { Geometry } from '../graph/geometry.ts';
import type { CameraNode, CopiesNode, LightNode, ShapeNode } from '../graph/node-types.ts';
import { usesTime } from '../graph/pose.ts';
import { addNodeContext } from './error-context.ts';
import { createDeformer, createInstancePoser, createRemesher } from './evaluators.ts';
import { ClockCache, type FlatScene } from './flatten.ts';
import type {
  BatchFrame,
  BatchLayout,
  CameraLayout,
  GeometryLayout,
  LightFrame,
  LightLayout,
  ShapeLayout,
} from './layout.ts';
import {
  areMaterialsEqual,
  cascadeMaterial,
  cascadeProps,
  createMaterialSampler,
  isCascadeAnimated,
  type MaterialCascade,
  MaterialKeys,
  type ResolvedMaterial,
} from './material.ts';
import { bindSkin, checkJointWeights } from './skin.ts';
import type { Transforms } from './transforms.ts';
import type { UpdateFilter } from './update-filter.ts';

/** A computation that is repeated when its clock's time changes. */
interface Channel {
  /** The nodes that depend on it. */
  readonly nodes: number[];
  readonly clock: number;
  /** The clock time of its last evaluation. */
  evaluatedTime: number;
  update(times: Float64Array): void;
}

function checkRange(value: number, min: number, max: number, label: string): number {
  if (value >= min && value <= max) return value;
  throw new InputError(`${label} is ${formatValue(value)}`, { hint: `Expected a number from ${min} to ${max}.` });
}

/**
 * The components attached to nodes: geometry, materials, instances, lights and cameras. Each is stored once, and
 * updated only if it is animated.
 */
export class Components {
  readonly layout = {
    geometries: [] as GeometryLayout[],
    lookVaries: [] as boolean[],
    shapes: [] as ShapeLayout[],
    batches: [] as BatchLayout[],
    lights: [] as LightLayout[],
    cameras: [] as CameraLayout[],
  };
  readonly frame = {
    meshes: [] as Mesh[],
    looks: [] as ResolvedMaterial[],
    batches: [] as BatchFrame[],
    lights: [] as LightFrame[],
    cameraSpans: [] as number[],
  };
  private readonly channels: Channel[] = [];
  private readonly sharedSlots = new ClockCache<Geometry | CopiesNode, { index: number; channel?: Channel }>();
  private readonly materialLists = new Map<MaterialCascade, ClockCache<ShapeNode | CopiesNode, number[]>>();
  private readonly materialChannels = new Map<number, Channel>();
  private readonly staticMaterials = new Map<string, number>();
  private readonly materialKeys = new MaterialKeys();
  private readonly flat: FlatScene;
  private readonly startTimes: Float64Array;
  private triangleCount = 0;

  constructor(flat: FlatScene, transforms: Transforms, startTimes: Float64Array) {
    this.flat = flat;
    this.startTimes = startTimes;
    flat.nodes.forEach((source, node) => {
      try {
        if (source.kind === 'shape' || source.kind === 'copies') this.addShape(source, node, transforms);
        else if (source.kind === 'light') this.addLight(source, node);
        else if (source.kind === 'camera') this.addCamera(source, node);
      } catch (error) {
        throw addNodeContext(error, flat.tree, node);
      }
    });
  }

  update(times: Float64Array, isLive: UpdateFilter | undefined): void {
    for (const channel of this.channels) {
      if (channel.evaluatedTime === times[channel.clock] || (isLive && !channel.nodes.some(isLive))) continue;
      channel.evaluatedTime = NaN;
      try {
        channel.update(times);
      } catch (error) {
        throw addNodeContext(error, this.flat.tree, channel.nodes[0], times[0]);
      }
      channel.evaluatedTime = times[channel.clock];
    }
  }

  /** Forces the next update to evaluate every channel, as it must after a new event. */
  invalidate(): void {
    for (const channel of this.channels) channel.evaluatedTime = NaN;
  }

  private addChannel(clock: number, update: Channel['update']): Channel {
    update(this.startTimes);
    const channel: Channel = { nodes: [], clock, evaluatedTime: this.startTimes[clock], update };
    this.channels.push(channel);
    return channel;
  }

  /** Returns the index of a geometry or an instance batch, which several nodes may share. */
  private getSharedIndex(
    key: Geometry | CopiesNode,
    node: number,
    isAnimated: boolean,
    add: (clock: number) => { index: number; channel?: Channel },
  ): number {
    const clock = this.flat.nodeClocks[node];
    const { index, channel } = this.sharedSlots.get(key, isAnimated ? clock : 0, () => add(clock));
    channel?.nodes.push(node);
    return index;
  }

  private addShape(source: ShapeNode | CopiesNode, node: number, transforms: Transforms): void {
    const geometry = this.addGeometry(source.geometry, node);
    const { rest } = this.layout.geometries[geometry];
    const skin = source.kind === 'shape' ? source.props.skin : undefined;
    if (skin) checkJointWeights(rest, skin.joints.length);
    const listsByClock = this.materialLists.getOrInsertComputed(
      this.flat.inherited[node],
      () => new ClockCache<ShapeNode | CopiesNode, number[]>(),
    );
    const materials = listsByClock.get(source, this.flat.nodeClocks[node], () => this.addMaterials(source, rest, node));
    for (const material of materials) this.materialChannels.get(material)?.nodes.push(node);
    this.layout.shapes.push({
      node,
      geometry,
      materials,
      batch: source.kind === 'copies' ? this.addBatch(source, node) : -1,
      skin: skin && bindSkin(this.flat, transforms, node, skin),
    });
  }

  private addGeometry(geometry: Geometry, node: number): number {
    const { meshes } = this.frame;
    return this.getSharedIndex(geometry, node, !isMesh(geometry), (clock) => {
      const index = meshes.length;
      let channel: Channel | undefined;
      if (isMesh(geometry)) {
        meshes.push(checkMesh(geometry));
        this.layout.geometries.push({ rest: geometry, varies: 'nothing' });
      } else {
        const rest = geometry.kind === 'deforming' ? checkMesh(geometry.mesh) : undefined;
        const evaluateMesh = geometry.kind === 'deforming' ? createDeformer(geometry) : createRemesher(geometry);
        channel = this.addChannel(clock, (times) => {
          meshes[index] = evaluateMesh(times[clock]);
        });
        this.layout.geometries.push({ rest: rest ?? meshes[index], varies: rest ? 'vertices' : 'topology' });
      }
      this.triangleCount += triangleCountOf(meshes[index]);
      checkTriangleCount(this.triangleCount);
      return { index, channel };
    });
  }

  private addMaterials({ kind, props }: ShapeNode | CopiesNode, mesh: Mesh, node: number): number[] {
    const inherited = this.flat.inherited[node];
    const clock = this.flat.nodeClocks[node];
    const palette = (props.materials ?? mesh.materials ?? []).map((material) =>
      cascadeMaterial(inherited, material, clock),
    );
    return [inherited, ...palette].map((base) =>
      this.addMaterial(cascadeProps(base, props, clock), kind === 'shape' && !mesh.colors),
    );
  }

  private addMaterial(properties: MaterialCascade, isUncolored: boolean): number {
    const { looks: materials } = this.frame;
    const sampleMaterial = createMaterialSampler(properties, isUncolored);
    const material = sampleMaterial(this.startTimes);
    const isAnimated = isCascadeAnimated(properties);
    const add = (): number => {
      this.layout.lookVaries.push(isAnimated);
      return materials.push(material) - 1;
    };
    if (!isAnimated) return this.staticMaterials.getOrInsertComputed(this.materialKeys.getKey(material), add);
    const index = add();
    const channel = this.addChannel(0, (times) => {
      const next = sampleMaterial(times);
      if (!areMaterialsEqual(next, materials[index])) materials[index] = next;
    });
    this.materialChannels.set(index, channel);
    return index;
  }

  private addBatch(source: CopiesNode, node: number): number {
    const { count, copyName } = source.props;
    const isAnimated = usesTime(source.poseInstance);
    return this.getSharedIndex(source, node, isAnimated, (clock) => {
      const batch = {
        poses: new Float64Array(POSE_SIZE * count),
        tints: new Float32Array(3 * count),
        visible: new Uint8Array(count),
      };
      const poseInstances = createInstancePoser(source, batch);
      // NaN turns a hidden time parameter (a default in a bound function) into an error instead of a frozen pose.
      if (!isAnimated) poseInstances(NaN);
      this.layout.batches.push({
        count,
        varies: isAnimated,
        names: copyName && Array.from({ length: count }, (_, i) => copyName(i)),
      });
      const channel = isAnimated ? this.addChannel(clock, (times) => poseInstances(times[clock])) : undefined;
      return { index: this.frame.batches.push(batch) - 1, channel };
    });
  }

  private addLight({ type, props }: LightNode, node: number): void {
    const { color = 'white', intensity = type === 'sun' ? 2 : 10, range, angle = 30, softness = 0.3 } = props;
    const sampleColor = sampler(color, mixColors);
    const sampleIntensity = sampler(intensity);
    const clock = this.flat.nodeClocks[node];
    const cone = {
      range: range && checkRange(range, 0, 1e12, 'range'),
      angle: checkRange(angle, 0.1, 90, 'angle'),
      softness: clamp(softness),
    };
    const index = this.layout.lights.push({ node, type, ...cone }) - 1;
    this.addChannel(clock, (times) => {
      const t = times[clock];
      this.frame.lights[index] = {
        color: toLinear(sampleColor(t)),
        intensity: checkRange(sampleIntensity(t), 0, 1e12, 'intensity'),
      };
    }).nodes.push(node);
  }

  private addCamera({ props: { fov = 40, height, near, indoors } }: CameraNode, node: number): void {
    const sampleSpan = sampler(height ?? fov);
    const clock = this.flat.nodeClocks[node];
    const orthographic = height !== undefined;
    const index =
      this.layout.cameras.push({
        node,
        orthographic,
        near: near === undefined ? near : checkRange(near, 1e-9, 1e12, 'near'),
        indoors,
      }) - 1;
    this.addChannel(clock, (times) => {
      const span = sampleSpan(times[clock]);
      this.frame.cameraSpans[index] = orthographic
        ? checkRange(span, 1e-9, 1e12, 'height')
        : checkRange(span, 0.01, 179, 'fov');
    }).nodes.push(node);
  }
}
