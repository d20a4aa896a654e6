import { decodeTexture, type Pixels } from '../../formats/image.ts';
import type { Texture } from '../../geometry/mesh/material.ts';
import type { RenderMesh } from '../../geometry/mesh/render-mesh.ts';
import { type Bvh, buildAabbBvh, buildBvh, getBvhBounds } from '../../geometry/spatial/bvh.ts';
import type { TwoLevelBvh } from '../../geometry/spatial/bvh-raycaster.ts';
import { createEmptyBounds, getCorners, includeTransformedPoints } from '../../math/aabb.ts';
import {
  AFFINE_SIZE,
  type Affine,
  affineFromMatrix4,
  determinant,
  identityAffine,
  invertAffine,
} from '../../math/affine.ts';
import { gather, IndexList } from '../../math/arrays.ts';
import * as vec3 from '../../math/vec3.ts';
import { skinPoints } from '../../scene/runtime/skin.ts';
import type { DrawDelta, FrameDelta, RenderLayout, RenderMaterial } from '../frame-delta.ts';

/** A render mesh with its bottom-level BVH. */
export interface MeshBvh {
  readonly mesh: RenderMesh;
  readonly bvh: Bvh;
  /** In leaf order: three vertex indices per triangle, and its index into `MeshInstance.materials`. */
  readonly vertices: Uint32Array;
  readonly materialSlots: Uint32Array;
}

/** One instance of a shared mesh. */
export interface MeshInstance {
  readonly mesh: RenderMesh;
  readonly worldFromMesh: Affine;
  readonly materials: readonly RenderMaterial[];
  /** Multiplies the material colours, or replaces them if `tintReplacesColor`. */
  readonly tint: ArrayLike<number>;
  readonly tintReplacesColor: boolean;
  /** Whether it is unshaded and casts no shadow, as a line is. */
  readonly isUnlit?: boolean;
}

export interface TextureImage extends Pixels, Pick<Texture, 'wrap' | 'pixelated'> {}

/** The visible instances of a frame, with their acceleration structure. */
export interface TraceScene extends TwoLevelBvh {
  readonly instances: readonly MeshInstance[];
  readonly meshBvhs: readonly MeshBvh[];
  readonly images: ReadonlyMap<number, TextureImage>;
}

const WHITE = [1, 1, 1];

function buildMeshBvh(mesh: RenderMesh): MeshBvh | undefined {
  const vertices = new IndexList();
  const slots = new IndexList();
  for (const { mode, start, count, material } of mesh.parts) {
    for (let i = 0; i < count && mode === 'triangles'; i++) {
      vertices.push(mesh.indices[start + i]);
      if (i % 3 === 0) slots.push(material + 1);
    }
  }
  if (slots.length === 0) return undefined;
  const bvh = buildBvh(gather(mesh.positions, 3, vertices.toArray()), { useSah: true });
  return {
    mesh,
    bvh,
    vertices: gather(vertices.toArray(), 3, bvh.primitiveIndices),
    materialSlots: gather(slots.toArray(), 1, bvh.primitiveIndices),
  };
}

/** Inverts a matrix. A collapsed axis gets a small length first, so that rays can be transformed into mesh space. */
function invertRegularized(matrix: Affine): Affine {
  const axes = [0, 1, 2].map((axis) => vec3.fromArray(matrix, axis));
  const maxLength = Math.max(...axes.map(vec3.length));
  if (Math.abs(determinant(matrix)) > 1e-12 * maxLength ** 3) return invertAffine(matrix);
  const regularized = matrix.slice();
  for (const [axis, column] of axes.entries()) {
    if (vec3.length(column) > 1e-6 * maxLength) continue;
    const next = axes[(axis + 1) % 3];
    const last = axes[(axis + 2) % 3];
    axes[axis] = vec3.scale(
      vec3.normalize(vec3.cross(next, last), vec3.perpendicular(vec3.normalize(vec3.length(next) > 0 ? next : last))),
      1e-6 * maxLength,
    );
    regularized.set(axes[axis], 3 * axis);
  }
  return invertAffine(regularized);
}

/** The meshes, materials and images of a clip, updated by frame deltas. */
export class SceneCache {
  readonly layout: RenderLayout;
  lights: FrameDelta['lights'] = [];
  private readonly meshes: RenderMesh[] = [];
  private readonly materials: RenderMaterial[] = [];
  private readonly draws: DrawDelta[] = [];
  private readonly images = new Map<number, TextureImage>();
  private readonly meshBvhs = new WeakMap<RenderMesh, MeshBvh | undefined>();
  /** Per draw: its skinned mesh, and the inputs that produced it. */
  private readonly skinnedCache: { rest: RenderMesh; joints: Float64Array; mesh: RenderMesh }[] = [];

  constructor(layout: RenderLayout) {
    this.layout = layout;
  }

  /** Applies a frame delta. An image that cannot be decoded is omitted, as in the three.js view. */
  async apply({ textures, materials, meshes, draws, lights }: FrameDelta): Promise<void> {
    for (const { id, texture } of textures) {
      const pixels = texture && (await decodeTexture(texture).catch(() => undefined));
      if (pixels) this.images.set(id, { ...pixels, wrap: texture.wrap, pixelated: texture.pixelated });
      else this.images.delete(id);
    }
    for (const { index, material } of materials) this.materials[index] = material;
    for (const { index, mesh, vertices } of meshes) this.meshes[index] = mesh ?? { ...this.meshes[index], ...vertices };
    for (const change of draws) this.draws[change.draw] = change;
    this.lights = lights;
  }

  getVisibleInstances(): MeshInstance[] {
    return this.draws.flatMap((frame) => {
      const { geometry, materials: indices, tint } = this.layout.draws[frame.draw];
      const mesh = frame.joints
        ? this.getSkinnedMesh(this.meshes[geometry], frame.joints, frame.draw)
        : this.meshes[geometry];
      const materials = indices.map((index) => this.materials[index]);
      return [frame.unmirrored, frame.mirrored].flatMap(({ matrices, tints }, isMirrored) =>
        Array.from({ length: matrices.length / 16 }, (_, i): MeshInstance => {
          const worldFromMesh = frame.joints
            ? identityAffine()
            : affineFromMatrix4(matrices.subarray(16 * i, 16 * i + 16));
          for (let x = 0; isMirrored && x < AFFINE_SIZE; x += 3) worldFromMesh[x] *= -1;
          return {
            mesh,
            worldFromMesh,
            materials,
            tint: tint === 'none' ? WHITE : tints.subarray(3 * i, 3 * i + 3),
            tintReplacesColor: tint === 'replaces',
          };
        }),
      );
    });
  }

  /** With `filterAllHits`, the hits of every instance go through the hit filter. */
  buildScene(candidates: readonly MeshInstance[], filterAllHits: boolean): TraceScene {
    const instances = candidates.filter(({ mesh }) => {
      if (!this.meshBvhs.has(mesh)) this.meshBvhs.set(mesh, buildMeshBvh(mesh));
      return this.meshBvhs.get(mesh);
    });
    const meshBvhs = instances.map(({ mesh }) => this.meshBvhs.get(mesh) as MeshBvh);
    const meshFromWorld = new Float64Array(AFFINE_SIZE * instances.length);
    const boxes = new Float32Array(6 * instances.length);
    let previous: MeshBvh | undefined;
    let corners: number[] = [];
    instances.forEach(({ worldFromMesh }, i) => {
      const bounds = createEmptyBounds();
      if (previous !== meshBvhs[i]) {
        previous = meshBvhs[i];
        corners = getCorners(getBvhBounds(meshBvhs[i].bvh)).flat();
      }
      includeTransformedPoints(bounds, corners, worldFromMesh, 0);
      boxes.set([...bounds.min, ...bounds.max], 6 * i);
      meshFromWorld.set(invertRegularized(worldFromMesh), AFFINE_SIZE * i);
    });
    const needsFilter = ({ materials, isUnlit }: MeshInstance): boolean =>
      filterAllHits || isUnlit || materials.some(({ alpha, doubleSided }) => alpha !== 'opaque' || !doubleSided);
    return {
      instances,
      meshBvhs,
      meshFromWorld,
      images: this.images,
      topLevel: buildAabbBvh(boxes, { useSah: true, leafSize: 1 }),
      bottomLevels: meshBvhs.map(({ bvh }) => bvh),
      needsHitFilter: Uint8Array.from(instances, (instance) => Number(needsFilter(instance))),
    };
  }

  private getSkinnedMesh(rest: RenderMesh, joints: Float64Array, draw: number): RenderMesh {
    const cached = this.skinnedCache[draw];
    if (cached?.rest === rest && cached.joints === joints) return cached.mesh;
    if (!rest.joints || !rest.weights) return rest;
    const jointWeights = { joints: rest.joints, weights: rest.weights };
    const positions = skinPoints(rest.positions, jointWeights, joints);
    const mesh = { ...rest, positions, normals: rest.normals && skinPoints(rest.normals, jointWeights, joints, 0) };
    this.skinnedCache[draw] = { rest, joints, mesh };
    return mesh;
  }
}
