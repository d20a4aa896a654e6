import { InputError } from '../../base/errors.ts';
import { type Bounds, getCenter, getDiagonal } from '../../math/aabb.ts';
import { gather } from '../../math/arrays.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { buildBvh } from '../spatial/bvh.ts';
import { createOverlapTest, queryTriangles } from '../spatial/bvh-overlap.ts';
import { intersectRayTriangle } from '../spatial/ray-intersection.ts';
import { boundsOf, topologyOf } from './measure.ts';
import type { Mesh } from './mesh.ts';
import { isWatertight, repairMesh } from './repair.ts';
import { triangulated } from './triangulate.ts';

/** The volume, mass, centre of mass and inertia tensor of a solid. */
export interface MassProperties {
  readonly volume: number;
  readonly mass: number;
  readonly center: Vec3;
  /** The rows of the inertia tensor about `center`, in the mesh's axes. */
  readonly inertia: readonly [Vec3, Vec3, Vec3];
}

/** Triangulates `mesh` and repairs it if it is not watertight. A watertight mesh keeps its cavities. */
export function toWatertightTriangles(mesh: Mesh): Mesh {
  const triangles = triangulated(mesh);
  return isWatertight(triangles) ? triangles : repairMesh(triangles);
}

/** The number of vertical rays per axis with which overlaps are sampled. */
const COLUMN_COUNT = 96;

/**
 * Visits each vertical interval that lies in several components of a closed triangle mesh, with its overcounted volume.
 */
function forEachOverlap(
  mesh: Mesh,
  { min, max }: Bounds,
  visit: (center: Vec3, height: number, volume: number) => void,
): void {
  const bvh = buildBvh(gather(mesh.positions, 3, mesh.cornerVertices));
  const width = (max[0] - min[0]) / COLUMN_COUNT;
  const depth = (max[2] - min[2]) / COLUMN_COUNT;
  const hit = new Float64Array(3);
  const bottom = 2 * min[1] - max[1];
  for (let column = 0; column < COLUMN_COUNT ** 2; column++) {
    // The rays are offset slightly from the cell centres so that they miss the edges of regular shapes.
    const x = min[0] + ((column % COLUMN_COUNT) + 0.5013) * width;
    const z = min[2] + (Math.floor(column / COLUMN_COUNT) + 0.4971) * depth;
    const crossings: [y: number, step: number][] = [];
    queryTriangles(bvh, createOverlapTest([x, bottom, z, x, max[1], z]), (triangleIndex) => {
      const distance = intersectRayTriangle([x, bottom, z, 0, 1, 0], bvh.triangles, 9 * triangleIndex, hit);
      if (distance < Infinity) crossings.push([bottom + distance, Math.sign(hit[2])]);
    });
    let winding = 0;
    crossings
      .sort(([a], [b]) => a - b)
      .forEach(([y, windingDelta], i) => {
        winding += windingDelta;
        const height = (crossings[i + 1]?.[0] ?? y) - y;
        if (Math.abs(winding) > 1)
          visit([x, y + height / 2, z], height, (winding - Math.sign(winding)) * width * depth * height);
      });
  }
}

/**
 * The mass, centre of mass and inertia tensor of a solid of uniform density, integrated exactly over the tetrahedra
 * from one point to each triangle. Holes are capped first. Where components overlap, their intersection is sampled and
 * subtracted.
 */
export function massOf(mesh: Mesh, density = 1): MassProperties {
  const watertight = toWatertightTriangles(mesh);
  const { positions, cornerVertices } = watertight;
  const bounds = boundsOf(mesh);
  const apex = getCenter(bounds);
  const [p, sum, firstMoments, secondMoments] = [9, 3, 3, 9].map((size) => new Float64Array(size));
  let volume = 0;
  for (let corner = 0; corner < cornerVertices.length; corner += 3) {
    for (let i = 0; i < 9; i++)
      p[i] = positions[3 * cornerVertices[corner + Math.floor(i / 3)] + (i % 3)] - apex[i % 3];
    const tetrahedronVolume =
      (p[0] * (p[4] * p[8] - p[5] * p[7]) + p[1] * (p[5] * p[6] - p[3] * p[8]) + p[2] * (p[3] * p[7] - p[4] * p[6])) /
      6;
    volume += tetrahedronVolume;
    for (let i = 0; i < 3; i++) sum[i] = p[i] + p[i + 3] + p[i + 6];
    for (let i = 0; i < 3; i++) {
      firstMoments[i] += (tetrahedronVolume * sum[i]) / 4;
      for (let j = 0; j < 3; j++)
        secondMoments[3 * i + j] +=
          (tetrahedronVolume * (sum[i] * sum[j] + p[i] * p[j] + p[i + 3] * p[j + 3] + p[i + 6] * p[j + 6])) / 20;
    }
  }
  if (topologyOf(watertight).components > 1) {
    forEachOverlap(watertight, bounds, (center, height, excessVolume) => {
      const offset = vec3.subtract(center, apex);
      volume -= excessVolume;
      secondMoments[4] -= (excessVolume * height * height) / 12;
      for (let i = 0; i < 9; i++) secondMoments[i] -= excessVolume * offset[i % 3] * offset[Math.floor(i / 3)];
      for (let i = 0; i < 3; i++) firstMoments[i] -= excessVolume * offset[i];
    });
  }
  if (!(Math.abs(volume) > 1e-9 * getDiagonal(bounds) ** 3))
    throw new InputError('the shape encloses no volume', { hint: 'Give a solid, not a sheet or lines.' });
  // The moments are divided by the signed volume, so the sign of an inverted mesh cancels.
  const offset: Vec3 = [firstMoments[0] / volume, firstMoments[1] / volume, firstMoments[2] / volume];
  const getCovariance = (i: number, j: number): number => secondMoments[3 * i + j] / volume - offset[i] * offset[j];
  const mass = density * Math.abs(volume);
  const trace = getCovariance(0, 0) + getCovariance(1, 1) + getCovariance(2, 2);
  const getInertiaEntry = (i: number, j: number): number => mass * ((i === j ? trace : 0) - getCovariance(i, j));
  const getInertiaRow = (i: number): Vec3 => [getInertiaEntry(i, 0), getInertiaEntry(i, 1), getInertiaEntry(i, 2)];
  return {
    volume: Math.abs(volume),
    mass,
    center: vec3.add(apex, offset),
    inertia: [getInertiaRow(0), getInertiaRow(1), getInertiaRow(2)],
  };
}
