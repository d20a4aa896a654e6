import type { Mesh } from '../../geometry/mesh/mesh.ts';
import { triangulated } from '../../geometry/mesh/triangulate.ts';
import { determinant } from '../../math/affine.ts';
import type { Frame } from '../../scene/runtime/layout.ts';
import type { InstanceTable } from '../instance-table.ts';

/** An opaque triangle in an axis-aligned plane. */
export interface Occluder {
  readonly axis: number;
  /** The plane's coordinate on the axis. Coplanar occluders have exactly the same value. */
  level: number;
  /** Three 2D vertices, anticlockwise, along the next axis and the one after it. */
  readonly vertices: readonly number[];
  /** Their bounding rectangle: min uv, max uv. */
  readonly rect: readonly number[];
  readonly area: number;
  /** 1 if it blocks rays along the positive axis, -1 along the negative, and 0 for both. */
  readonly blockedDirection: number;
}

/** An object shorter than this many metres occludes too little to matter. */
const MIN_OCCLUDER_SIZE = 1;

export function computeBoundingRect(points: readonly number[]): number[] {
  const rect = [Infinity, Infinity, -Infinity, -Infinity];
  for (let i = 0; i < points.length; i++) {
    rect[i & 1] = Math.min(rect[i & 1], points[i]);
    rect[(i & 1) + 2] = Math.max(rect[(i & 1) + 2], points[i]);
  }
  return rect;
}

export function getRectArea([u0, v0, u1, v1]: readonly number[]): number {
  return Math.max(0, u1 - u0) * Math.max(0, v1 - v0);
}

/** Snaps occluders whose planes are within `tolerance` to one level. */
function snapLevels(occluders: Occluder[], tolerance: number): Occluder[] {
  occluders.sort((a, b) => a.axis - b.axis || a.level - b.level);
  for (let i = 1; i < occluders.length; i++) {
    const previous = occluders[i - 1];
    const occluder = occluders[i];
    if (occluder.axis === previous.axis && occluder.level - previous.level <= tolerance)
      occluder.level = previous.level;
  }
  return occluders;
}

/** The opaque faces of static instances that are axis-aligned within `tolerance`, sorted by axis and level. */
export function findOccluders(instanceTable: InstanceTable, frame: Frame, tolerance: number): Occluder[] {
  const { boxes, layout } = instanceTable;
  const occluders = [] as Occluder[];
  const triangles = new Map<Mesh, Mesh>();
  const p = new Float64Array(9);
  for (const instance of instanceTable.staticInstances) {
    if ([0, 1, 2].every((axis) => boxes[6 * instance + axis + 3] - boxes[6 * instance + axis] < MIN_OCCLUDER_SIZE))
      continue;
    const { geometry, materials } = instanceTable.getShape(instance);
    const mesh = frame.meshes[geometry];
    const { positions, cornerVertices, faceMaterials } = triangles.getOrInsertComputed(mesh, () => triangulated(mesh));
    const m = instanceTable.getWorldMatrix(frame, instance);
    const handedness = Math.sign(determinant(m));
    for (let face = 0; 3 * face < cornerVertices.length; face++) {
      for (let k = 0; k < 9; k++) {
        const offset = 3 * cornerVertices[3 * face + Math.floor(k / 3)];
        const row = k % 3;
        p[k] =
          m[row] * positions[offset] +
          m[row + 3] * positions[offset + 1] +
          m[row + 6] * positions[offset + 2] +
          m[row + 9];
      }
      let axis = 0;
      while (axis < 3 && Math.max(Math.abs(p[axis] - p[axis + 3]), Math.abs(p[axis] - p[axis + 6])) > tolerance) axis++;
      if (axis === 3) continue;
      const material = materials[(faceMaterials?.[face] ?? -1) + 1] ?? materials[0];
      const u = (axis + 1) % 3;
      const v = (axis + 2) % 3;
      const area = ((p[u + 3] - p[u]) * (p[v + 6] - p[v]) - (p[v + 3] - p[v]) * (p[u + 6] - p[u])) / 2;
      if (Math.abs(area) < tolerance || layout.lookVaries[material] || frame.looks[material].alpha !== 'opaque')
        continue;
      const secondOffset = area > 0 ? 3 : 6;
      const vertices = [
        p[u],
        p[v],
        p[secondOffset + u],
        p[secondOffset + v],
        p[9 - secondOffset + u],
        p[9 - secondOffset + v],
      ];
      const blockedDirection = frame.looks[material].doubleSided ? 0 : -Math.sign(area) * handedness;
      occluders.push({
        axis,
        level: p[axis],
        vertices,
        rect: computeBoundingRect(vertices),
        area: Math.abs(area),
        blockedDirection,
      });
    }
  }
  return snapLevels(occluders, tolerance);
}
