import {
  Bone,
  type BufferGeometry,
  DetachedBindMode,
  DynamicDrawUsage,
  InstancedBufferAttribute,
  InstancedMesh,
  Matrix4,
  type Mesh,
  type Object3D,
  Skeleton,
  SkinnedMesh,
  Sphere,
  Vector3,
} from 'three';
import type { RenderGroup } from '../../geometry/mesh/render-mesh.ts';
import { AFFINE_SIZE, writeMatrix4 } from '../../math/affine.ts';
import type { DrawDelta, DrawLayout, Instances } from '../frame-delta.ts';
import type { MaterialCache } from './material-cache.ts';

/** A clip's geometry in three.js, by primitive mode. A mode without parts is omitted. */
export type Geometries = Partial<Record<RenderGroup['mode'], BufferGeometry>>;

const MODES = ['triangles', 'lines'] as const;
const SIDES = ['unmirrored', 'mirrored'] as const;

/** three.js has no instanced or skinned lines, but its renderer draws them if these flags are set. */
const LINE_FLAGS = { isMesh: false, isLine: true, isLineSegments: true, raycast: (): void => {} };

function uploadAttribute(attribute: InstancedBufferAttribute, values: Float32Array): void {
  attribute.set(values).clearUpdateRanges();
  attribute.addUpdateRange(0, values.length);
  attribute.needsUpdate = true;
}

/** The three.js objects of one draw call: faces and lines, each unmirrored and mirrored, created on first use. */
export class DrawObject {
  readonly layout: DrawLayout;
  private readonly parent: Object3D;
  private readonly materialCache: MaterialCache;
  private readonly objects = new Map<string, InstancedMesh | SkinnedMesh>();
  private readonly skeleton: Skeleton | undefined;
  private geometries: Geometries = {};
  private delta: DrawDelta | undefined;

  constructor(layout: DrawLayout, parent: Object3D, materialCache: MaterialCache) {
    this.layout = layout;
    this.parent = parent;
    this.materialCache = materialCache;
    const bones = Array.from({ length: layout.jointCount }, () => new Bone());
    this.skeleton = bones.length > 0 ? new Skeleton(bones) : undefined;
  }

  update(geometries: Geometries, delta: DrawDelta | undefined = this.delta): void {
    const isRemeshed = geometries !== this.geometries;
    this.geometries = geometries;
    this.delta = delta;
    if (!delta) return;
    this.skeleton?.bones.forEach((bone, i) => {
      if (delta.joints) writeMatrix4(bone.matrixWorld.elements, 0, delta.joints, AFFINE_SIZE * i);
    });
    for (const mode of MODES) {
      for (const side of SIDES) {
        const geometry = geometries[mode];
        const instances = delta[side];
        const existing = this.objects.get(mode + side);
        if (existing) existing.visible = false;
        if (existing && geometry && isRemeshed) this.assignMaterials(existing, geometry, mode);
        if (!geometry || instances.owners.length === 0) continue;
        const object = existing ?? this.createObject(geometry, mode, side);
        const [x, y, z] = delta.center;
        object.visible = true;
        object.boundingSphere = new Sphere(new Vector3(side === 'mirrored' ? -x : x, y, z), delta.radius);
        if (object instanceof InstancedMesh) this.uploadInstances(object, instances);
      }
    }
  }

  /** The node and batch index of an instance of one of this draw call's objects. */
  getOwner(object: Object3D, instance = 0): { node: number; copy: number } | undefined {
    const side = SIDES.find((candidate) => this.objects.get(`triangles${candidate}`) === object);
    const owners = side && this.delta?.[side].owners;
    return owners && { node: owners[2 * instance], copy: owners[2 * instance + 1] };
  }

  dispose(): void {
    for (const object of this.objects.values()) if (object instanceof InstancedMesh) object.dispose();
    this.skeleton?.dispose();
  }

  private uploadInstances(object: InstancedMesh, { matrices, tints }: Instances): void {
    object.count = matrices.length / 16;
    uploadAttribute(object.instanceMatrix, matrices);
    if (object.instanceColor) uploadAttribute(object.instanceColor, tints);
  }

  private createObject(
    geometry: BufferGeometry,
    mode: RenderGroup['mode'],
    side: (typeof SIDES)[number],
  ): InstancedMesh | SkinnedMesh {
    const { capacity, tint } = this.layout;
    const object = this.skeleton ? new SkinnedMesh(geometry, []) : new InstancedMesh(geometry, [], capacity);
    if (object instanceof InstancedMesh) {
      object.instanceMatrix.setUsage(DynamicDrawUsage);
      if (tint !== 'none') object.instanceColor = new InstancedBufferAttribute(new Float32Array(3 * capacity), 3);
    } else if (this.skeleton) {
      object.bindMode = DetachedBindMode;
      object.bind(this.skeleton, new Matrix4());
    }
    Object.assign(object, mode === 'lines' ? LINE_FLAGS : { castShadow: true, receiveShadow: true });
    object.scale.x = side === 'mirrored' ? -1 : 1;
    this.assignMaterials(object, geometry, mode);
    this.objects.set(mode + side, object);
    this.parent.add(object);
    return object;
  }

  private assignMaterials(object: Mesh, geometry: BufferGeometry, mode: RenderGroup['mode']): void {
    const { materials: materialIndices, tint } = this.layout;
    const variant = {
      isLines: mode === 'lines',
      isFlatShaded: !geometry.hasAttribute('normal'),
      vertexColors: geometry.hasAttribute('color'),
      hasUvs: geometry.hasAttribute('uv'),
      ignoresColor: tint === 'replaces',
    };
    const getMaterial = (index = 0): ReturnType<MaterialCache['getMaterial']> =>
      this.materialCache.getMaterial(materialIndices[index] ?? materialIndices[0], variant);
    const { groups } = geometry;
    const materials = [];
    for (const { materialIndex = 0 } of groups) materials[materialIndex] = getMaterial(materialIndex);
    object.geometry = geometry;
    object.material = groups.length === 1 ? getMaterial(groups[0].materialIndex) : materials;
  }
}
