import { triangleMesh } from '../../geometry/mesh/create-mesh.ts';
import type { Mesh } from '../../geometry/mesh/mesh.ts';
import { FloatList, IndexList } from '../../math/arrays.ts';
import * as vec3 from '../../math/vec3.ts';
import { getRayDirection } from './cameras.ts';
import type { DisparityMap } from './dense/match.ts';
import type { Shot } from './rectify.ts';

export interface DepthMeshOptions {
  /** The maximum number of vertices along the longer side. Default: 400. */
  readonly resolution?: number;
  /** Whether to keep only what is inside both images. */
  readonly overlapOnly?: boolean;
}

/** A triangle is dropped if its disparities differ by more than this many pixels and by more than the grid step. */
const MAX_DISPARITY_JUMP = 1.5;
/** Below this parallax in pixels, depth is unreliable. */
const MIN_PARALLAX = 0.5;

/**
 * The surface that a rectified pair shows, with UVs into the left image, and without faces across depth
 * discontinuities.
 */
export function createDepthMesh(
  left: Shot,
  right: Shot,
  map: DisparityMap,
  { resolution = 400, overlapOnly = false }: DepthMeshOptions = {},
): Mesh {
  const { width, height, values } = map;
  const { camera } = left;
  const step = Math.ceil(Math.max(width, height) / resolution);
  const [columns, rows] = [width, height].map((side) => Math.ceil(side / step));
  const baseline = vec3.distance(camera.position, right.camera.position);
  const pixelSize = vec3.dot(camera.across, vec3.normalize(camera.across));
  const offset = vec3.dot(vec3.subtract(camera.corner, right.camera.corner), camera.across) / pixelSize ** 2;
  const positions = new FloatList();
  const uvs = new FloatList();
  const triangles = new IndexList();
  const vertices = new Int32Array(columns * rows).fill(-1);
  const disparities = new Float32Array(columns * rows).map((_, i) => {
    const x = (i % columns) * step;
    const y = Math.floor(i / columns) * step;
    const pixel = y * width + x;
    const rightX = Math.round(x - values[y * width + x]);
    const isInBothImages = rightX >= 0 && rightX < width && right.picture.data[4 * (y * width + rightX) + 3] > 0;
    const isKept = left.picture.data[4 * pixel + 3] > 0 && (isInBothImages || !overlapOnly);
    return isKept && values[pixel] + offset >= MIN_PARALLAX ? values[pixel] : Number.NaN;
  });
  const getVertex = (i: number): number => {
    if (vertices[i] >= 0) return vertices[i];
    const x = (i % columns) * step + 0.5;
    const y = Math.floor(i / columns) * step + 0.5;
    vertices[i] = positions.length / 3;
    positions.append(
      vec3.add(
        camera.position,
        vec3.scale(getRayDirection(camera, x, y), baseline / pixelSize / (disparities[i] + offset)),
      ),
    );
    uvs.append([x / width, y / height]);
    return vertices[i];
  };
  const addTriangle = (a: number, b: number, c: number): void => {
    const disparityRange =
      Math.max(disparities[a], disparities[b], disparities[c]) -
      Math.min(disparities[a], disparities[b], disparities[c]);
    if (disparityRange <= Math.max(MAX_DISPARITY_JUMP, step))
      for (const corner of [a, b, c]) triangles.push(getVertex(corner));
  };
  for (let row = 0; row < rows - 1; row++) {
    for (let i = row * columns; i < (row + 1) * columns - 1; i++) {
      addTriangle(i, i + columns, i + 1);
      addTriangle(i + 1, i + columns, i + columns + 1);
    }
  }
  return {
    ...triangleMesh(positions.toArray(), triangles.toArray()),
    uvs: { values: uvs.toArray() },
    smoothAngle: 180,
  };
}
