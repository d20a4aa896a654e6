import type { Mesh } from '../../geometry/mesh/mesh.ts';
import { triangulated } from '../../geometry/mesh/triangulate.ts';
import { type Bvh, buildBvh } from '../../geometry/spatial/bvh.ts';
import { type AabbTest, createOverlapTest, queryTriangles } from '../../geometry/spatial/bvh-overlap.ts';
import { intersectRayAabb, intersectRayTriangle } from '../../geometry/spatial/ray-intersection.ts';
import { type Bounds, includeTransformedBounds } from '../../math/aabb.ts';
import { type Affine, determinant, identityAffine, invertAffine, transformPoint } from '../../math/affine.ts';
import { gather, growArray } from '../../math/arrays.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import type { Frame } from '../../scene/runtime/layout.ts';
import { skinMesh } from '../../scene/runtime/skin.ts';
import type { InstanceTable } from '../instance-table.ts';

/** A reusable buffer of the triangles near a walker. */
export class TriangleBuffer {
  count = 0;
  /** The first `staticCount` triangles belong to static instances. */
  staticCount = 0;
  /** Three xyz vertices per triangle, in world space. */
  vertices = new Float64Array(9 * 64);
  /** Per triangle, the instance that it belongs to. */
  instances = new Uint32Array(64);

  /** Adds the triangle at `local[at]` under a matrix, if it then reaches into a box. */
  add(local: Float32Array, offset: number, m: Affine, instance: number, { min, max }: Bounds): void {
    if (this.count === this.instances.length)
      [this.instances, this.vertices] = [growArray(this.instances, 0), growArray(this.vertices, 0)];
    const c = this.vertices;
    for (let axis = 0, targetOffset = 9 * this.count; axis < 3; axis++, targetOffset++) {
      for (let k = 0; k < 9; k += 3)
        c[targetOffset + k] =
          m[axis] * local[offset + k] +
          m[axis + 3] * local[offset + k + 1] +
          m[axis + 6] * local[offset + k + 2] +
          m[axis + 9];
      if (
        Math.min(c[targetOffset], c[targetOffset + 3], c[targetOffset + 6]) > max[axis] ||
        Math.max(c[targetOffset], c[targetOffset + 3], c[targetOffset + 6]) < min[axis]
      )
        return;
    }
    this.instances[this.count++] = instance;
  }
}

export interface RaycastOptions {
  /** The dynamic instances to test in addition to the static ones. Their AABBs must be up to date. */
  readonly moving?: readonly number[];
  ignores?(instance: number): boolean;
  cullsBackFaces?(instance: number): boolean;
}

export interface ObstacleHit {
  /** The ray parameter, or Infinity. */
  readonly distance: number;
  /** -1 for none. */
  readonly instance: number;
  /** A unit vector facing the ray's origin. */
  readonly normal: Vec3;
  /** Whether the ray hit a front face. */
  readonly isFront: boolean;
}

function getTriangleVertices(mesh: Mesh): Float32Array {
  return gather(mesh.positions, 3, triangulated(mesh).cornerVertices);
}

/** The collision geometry of a clip: every face except those under a node with `metadata: { solid: false }`. */
export class CollisionWorld {
  readonly instanceTable: InstanceTable;
  private readonly isSolid: Uint8Array;
  /** By geometry, in mesh space. Each is built when a query first reaches it. */
  private readonly bvhs = new Map<number, Bvh>();
  private readonly buffer = new TriangleBuffer();

  constructor(inventory: InstanceTable) {
    const { parents, metadata } = inventory.layout;
    this.instanceTable = inventory;
    this.isSolid = new Uint8Array(parents.length);
    parents.forEach((parent, node) => {
      this.isSolid[node] = (metadata.get(node)?.solid ?? (parent < 0 || this.isSolid[parent])) ? 1 : 0;
    });
  }

  /**
   * The triangles of all static instances, and of some dynamic ones, that overlap an AABB. They are valid until the
   * next call.
   */
  collectTriangles(frame: Frame, box: Bounds, moving: readonly number[] = []): TriangleBuffer {
    const { buffer } = this;
    buffer.count = 0;
    this.instanceTable.searchStatic(createOverlapTest([...box.min, ...box.max]), (instance) =>
      this.collect(frame, instance, box),
    );
    buffer.staticCount = buffer.count;
    for (const instance of moving) this.collect(frame, instance, box);
    return buffer;
  }

  /** The closest solid face of a rigid instance that a ray hits. */
  raycast(
    frame: Frame,
    origin: Vec3,
    direction: Vec3,
    { moving = [], ignores, cullsBackFaces }: RaycastOptions = {},
  ): ObstacleHit {
    const { instanceTable } = this;
    let closest: ObstacleHit = { distance: Infinity, instance: -1, normal: direction, isFront: false };
    const createRayTest =
      (ray: readonly number[]): AabbTest =>
      (boxes, offset) =>
        intersectRayAabb(ray, boxes, offset) < closest.distance;
    const visit = (instance: number): void => {
      const { node, geometry, skin } = instanceTable.getShape(instance);
      if (
        !this.isSolid[node] ||
        skin ||
        instanceTable.layout.geometries[geometry].varies !== 'nothing' ||
        ignores?.(instance)
      )
        return;
      const worldFromMesh = instanceTable.getWorldMatrix(frame, instance);
      if (determinant(worldFromMesh) === 0) return;
      const meshFromWorld = invertAffine(worldFromMesh);
      const bvh = this.getBvh(frame, geometry);
      const from = transformPoint(meshFromWorld, origin);
      const ray = [...from, ...vec3.subtract(transformPoint(meshFromWorld, vec3.add(origin, direction)), from)];
      queryTriangles(bvh, createRayTest(ray), (place) => {
        const distance = intersectRayTriangle(ray, bvh.triangles, 9 * place);
        if (distance >= closest.distance) return;
        const [a, b, c] = [0, 1, 2].map((vertex) =>
          transformPoint(worldFromMesh, vec3.fromArray(bvh.triangles, 3 * place + vertex)),
        );
        const normal = vec3.normalize(vec3.cross(vec3.subtract(b, a), vec3.subtract(c, a)));
        const isFacing = vec3.dot(normal, direction) < 0;
        const isFront = isFacing === determinant(worldFromMesh) > 0;
        if (isFront || !cullsBackFaces?.(instance))
          closest = { distance, instance, normal: vec3.scale(normal, isFacing ? 1 : -1), isFront };
      });
    };
    const intersectsRay = createRayTest([...origin, ...direction]);
    instanceTable.searchStatic(intersectsRay, visit);
    for (const instance of moving) if (intersectsRay(instanceTable.boxes, 6 * instance)) visit(instance);
    return closest;
  }

  private getBvh(frame: Frame, geometry: number): Bvh {
    return this.bvhs.getOrInsertComputed(geometry, () => buildBvh(getTriangleVertices(frame.meshes[geometry])));
  }

  private collect(frame: Frame, instance: number, box: Bounds): void {
    const { instanceTable, buffer } = this;
    const { node, geometry, skin } = instanceTable.getShape(instance);
    if (!this.isSolid[node]) return;
    const m = skin ? identityAffine() : instanceTable.getWorldMatrix(frame, instance);
    if (skin || instanceTable.layout.geometries[geometry].varies !== 'nothing') {
      const mesh = frame.meshes[geometry];
      const vertices = getTriangleVertices(skin ? skinMesh(mesh, skin, frame.worlds) : mesh);
      for (let offset = 0; offset < vertices.length; offset += 9) buffer.add(vertices, offset, m, instance, box);
    } else if (m.some((value, k) => k < 9 && value !== 0)) {
      const bvh = this.getBvh(frame, geometry);
      const local = new Float64Array(6).fill(Infinity).fill(-Infinity, 3);
      // A singular matrix has no inverse, so all of its mesh is tested.
      if (determinant(m) === 0) local.reverse();
      else includeTransformedBounds(local, 0, box, invertAffine(m));
      queryTriangles(bvh, createOverlapTest(local), (place) => buffer.add(bvh.triangles, 9 * place, m, instance, box));
    }
  }
}
