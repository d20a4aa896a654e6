import type { Pixels } from '../../formats/image.ts';
import type { Mesh } from '../../geometry/mesh/mesh.ts';
import { triangulated } from '../../geometry/mesh/triangulate.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { getRayDirection, type Pinhole, toHomogeneous } from './cameras.ts';
import type { ImageSize } from './images.ts';

/**
 * Rasterizes a mesh that is entirely in front of the camera, on a transparent background. `getColor` returns the sRGB
 * colour of a surface point.
 */
export function rasterizeMesh(
  mesh: Mesh,
  camera: Pinhole,
  { width, height }: ImageSize,
  getColor: (point: Vec3) => Vec3,
): Pixels {
  const { positions, cornerVertices } = triangulated(mesh);
  // x, y and the inverse depth, which is linear in screen space.
  const projected = Array.from({ length: positions.length / 3 }, (_, i): Vec3 => {
    const [x, y, depth] = toHomogeneous(camera, vec3.subtract(vec3.fromArray(positions, i), camera.position));
    return [x / depth - 0.5, y / depth - 0.5, 1 / depth];
  });
  const inverseDepths = new Float64Array(width * height);
  for (let corner = 0; corner < cornerVertices.length; corner += 3) {
    const a = projected[cornerVertices[corner]];
    const b = projected[cornerVertices[corner + 1]];
    const c = projected[cornerVertices[corner + 2]];
    const area = (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0]);
    const right = Math.min(width - 1, Math.max(a[0], b[0], c[0]));
    const bottom = Math.min(height - 1, Math.max(a[1], b[1], c[1]));
    for (let y = Math.max(0, Math.ceil(Math.min(a[1], b[1], c[1]))); y <= bottom; y++) {
      for (let x = Math.max(0, Math.ceil(Math.min(a[0], b[0], c[0]))); x <= right; x++) {
        const s = ((x - a[0]) * (c[1] - a[1]) - (y - a[1]) * (c[0] - a[0])) / area;
        const t = ((b[0] - a[0]) * (y - a[1]) - (b[1] - a[1]) * (x - a[0])) / area;
        if (s >= 0 && t >= 0 && s + t <= 1 + 1e-9)
          inverseDepths[y * width + x] = Math.max(
            inverseDepths[y * width + x],
            a[2] + s * (b[2] - a[2]) + t * (c[2] - a[2]),
          );
      }
    }
  }
  const data = new Uint8ClampedArray(4 * width * height);
  inverseDepths.forEach((inverseDepth, pixel) => {
    if (inverseDepth === 0) return;
    const ray = getRayDirection(camera, (pixel % width) + 0.5, Math.floor(pixel / width) + 0.5);
    data.set(vec3.scale(getColor(vec3.add(camera.position, vec3.scale(ray, 1 / inverseDepth))), 255), 4 * pixel);
    data[4 * pixel + 3] = 255;
  });
  return { width, height, data };
}
