import { checkTriangleCount } from '../../geometry/mesh/create-mesh.ts';
import type { Material } from '../../geometry/mesh/material.ts';
import { getUsedPositions } from '../../geometry/mesh/measure.ts';
import { mergeMeshes } from '../../geometry/mesh/merge.ts';
import { faceCountOf, isMesh, type Mesh, triangleCountOf } from '../../geometry/mesh/mesh.ts';
import { transformMesh } from '../../geometry/mesh/transform.ts';
import { type Bounds, createEmptyBounds, includeTransformedPoints } from '../../math/aabb.ts';
import { AFFINE_SIZE, type Affine, composePose, identityAffine, POSE_SIZE } from '../../math/affine.ts';
import type { Child } from '../graph/node-types.ts';
import { getNearestName } from '../graph/paths.ts';
import { type Clip, toClip } from './clip.ts';
import type { Frame, Layout, ShapeLayout } from './layout.ts';
import { applyTint, MaterialKeys, type ResolvedMaterial, toMaterial } from './material.ts';
import { skinMesh } from './skin.ts';

/**
 * Receives a mesh and its world matrix, which is valid only during the call. `copy` is the instance index, or -1 for a
 * single shape.
 */
export type InstanceVisitor = (mesh: Mesh, worldFromMesh: Affine, shape: ShapeLayout, copy: number) => void;

function isCollapsed(m: Affine): boolean {
  for (let i = 0; i < 9; i++) if (m[i] !== 0) return false;
  return true;
}

/** Visits every visible shape and instance of a frame. One with zero scale counts as hidden. */
export function forEachInstance(layout: Layout, frame: Frame, visit: InstanceVisitor): void {
  const matrix = identityAffine();
  const identity = identityAffine();
  for (const shape of layout.shapes) {
    if (!frame.shown[shape.node]) continue;
    const mesh = frame.meshes[shape.geometry];
    const offset = AFFINE_SIZE * shape.node;
    if (shape.skin) visit(skinMesh(mesh, shape.skin, frame.worlds), identity, shape, -1);
    else if (shape.batch < 0) {
      for (let i = 0; i < AFFINE_SIZE; i++) matrix[i] = frame.worlds[offset + i];
      if (!isCollapsed(matrix)) visit(mesh, matrix, shape, -1);
    } else {
      const { poses, visible } = frame.batches[shape.batch];
      for (let copy = 0; copy < visible.length; copy++) {
        if (!visible[copy]) continue;
        composePose(matrix, 0, frame.worlds, offset, poses, POSE_SIZE * copy);
        if (!isCollapsed(matrix)) visit(mesh, matrix, shape, copy);
      }
    }
  }
}

/** The visible triangle count of a frame, counting every instance. */
export function countVisibleTriangles(layout: Layout, frame: Frame): number {
  let count = 0;
  forEachInstance(layout, frame, (mesh) => {
    count += triangleCountOf(mesh);
  });
  return count;
}

/** The AABB of everything visible in a frame. `getPoints` may substitute fewer points for a mesh. */
export function computeVisibleBounds(
  layout: Layout,
  frame: Frame,
  getPoints: (mesh: Mesh) => Float32Array = getUsedPositions,
): Bounds {
  const bounds = createEmptyBounds();
  const pointCache = new Map<Mesh, Float32Array>();
  forEachInstance(layout, frame, (mesh, matrix) => {
    includeTransformedPoints(
      bounds,
      pointCache.getOrInsertComputed(mesh, () => getPoints(mesh)),
      matrix,
      0,
    );
  });
  return bounds;
}

export function getInstanceName(layout: Layout, { batch, node }: ShapeLayout, copy: number): string {
  const batchName = getNearestName(layout, node);
  return layout.batches[batch].names?.[copy] ?? (batchName && `${batchName}-${copy + 1}`);
}

/** One shape or instance in world space, with a material on every face. */
export interface Part {
  readonly name: string;
  readonly mesh: Mesh;
}

/** A sequence of parts. They may be created lazily, because there can be millions. */
export interface Parts {
  forEach(visit: (part: Part) => void): void;
}

function forEachPart(layout: Layout, frame: Frame, visit: (part: Part) => void): void {
  checkTriangleCount(countVisibleTriangles(layout, frame));
  const keys = new MaterialKeys();
  const materials = new Map<string, Material>();
  const getSharedMaterial = (material: ResolvedMaterial): Material =>
    materials.getOrInsertComputed(keys.getKey(material), () => toMaterial(material));
  forEachInstance(layout, frame, (localMesh, matrix, shape, copy) => {
    const { faceMaterials, lines } = localMesh;
    const resolvedMaterials = shape.materials.map((index) => frame.looks[index]);
    const getMaterialSlots = (count: number, indices?: Int32Array): Int32Array =>
      indices?.map((index) => (index + 1 < resolvedMaterials.length ? index + 1 : 0)) ?? new Int32Array(count);
    const mesh = {
      ...transformMesh(localMesh, matrix),
      colors: localMesh.colors && { ...localMesh.colors, values: localMesh.colors.values.slice() },
      materials: resolvedMaterials.map((material) =>
        getSharedMaterial(copy < 0 ? material : applyTint(material, frame.batches[shape.batch].tints, 3 * copy)),
      ),
      faceMaterials: getMaterialSlots(faceCountOf(localMesh), faceMaterials),
      lines: lines && { ...lines, materials: getMaterialSlots(lines.starts.length - 1, lines.materials) },
    };
    visit({ name: copy < 0 ? getNearestName(layout, shape.node) : getInstanceName(layout, shape, copy), mesh });
  });
}

/** The parts of a frame, which are valid until the next seek. */
export function getLazyParts(layout: Layout, frame: Frame): Parts {
  return { forEach: (visit) => forEachPart(layout, frame, visit) };
}

export function listVisibleParts(layout: Layout, frame: Frame): Part[] {
  const parts: Part[] = [];
  forEachPart(layout, frame, (part) => parts.push(part));
  return parts;
}

const MERGE_BATCH_SIZE = 4096;

export function mergeParts(parts: Parts): Mesh {
  const merged: Mesh[] = [];
  const pending: Mesh[] = [];
  parts.forEach(({ mesh }) => {
    if (pending.push(mesh) === MERGE_BATCH_SIZE) merged.push(mergeMeshes(pending.splice(0)));
  });
  return mergeMeshes([...merged, ...pending]);
}

/** Merges everything visible at `time` into one mesh in world space. The default time is the end. */
export function toMesh(content: Clip | Child, time?: number): Mesh {
  if (isMesh(content)) return content;
  const clip = toClip(content);
  return mergeParts(getLazyParts(clip.layout, clip.seek(time ?? clip.layout.duration)));
}
