import { identityAffine, transformPoint } from '../../math/affine.ts';
import { FloatList, IndexList } from '../../math/arrays.ts';
import * as vec3 from '../../math/vec3.ts';
import type { RayCamera } from './camera.ts';
import type { MeshInstance } from './scene-cache.ts';

/** Lines are offset this many pixels toward the camera, so that they do not z-fight with faces. */
const DEPTH_BIAS = 2;

/** Converts the lines of an instance, if any, to camera-facing ribbons one pixel wide. */
export function createLineRibbons(instance: MeshInstance, camera: RayCamera): MeshInstance[] {
  const { mesh, worldFromMesh } = instance;
  const positions = new FloatList();
  const colors = new FloatList();
  const indices = new IndexList();
  const parts = mesh.parts.flatMap(({ mode, start, count, material }) => {
    if (mode !== 'lines') return [];
    const firstIndex = indices.length;
    for (let i = start; i < start + count; i += 2) {
      const ends = [i, i + 1].map((index) =>
        transformPoint(worldFromMesh, vec3.fromArray(mesh.positions, mesh.indices[index])),
      );
      for (const corner of [0, 1, 2, 2, 1, 3]) indices.push(positions.length / 3 + corner);
      ends.forEach((end, n) => {
        const viewDirection = camera.getViewDirection(end);
        const pixelSize = camera.getPixelSize(camera.getDepth(end));
        const side = vec3.normalize(vec3.cross(vec3.subtract(ends[1], ends[0]), viewDirection));
        for (const sign of [-1, 1]) {
          positions.append(
            vec3.add(
              end,
              vec3.add(vec3.scale(viewDirection, DEPTH_BIAS * pixelSize), vec3.scale(side, (sign * pixelSize) / 2)),
            ),
          );
          if (mesh.colors) colors.append(vec3.fromArray(mesh.colors, mesh.indices[i + n]));
        }
      });
    }
    return [{ mode: 'triangles', start: firstIndex, count: indices.length - firstIndex, material } as const];
  });
  if (parts.length === 0) return [];
  const ribbons = {
    positions: positions.toArray(),
    colors: mesh.colors && colors.toArray(),
    indices: indices.toArray(),
    parts,
  };
  return [{ ...instance, mesh: ribbons, worldFromMesh: identityAffine(), isUnlit: true }];
}
