import type { Mesh } from '../geometry/mesh/mesh.ts';
import { placed } from '../geometry/mesh/transform.ts';
import { surface } from '../geometry/primitives/parametric-surface.ts';
import { sphere } from '../geometry/primitives/primitives.ts';
import { evaluateCubic, interpolateCubics } from '../math/bezier.ts';
import { computeRotationMinimizingNormals, spline } from '../math/curve.ts';
import type { Quat } from '../math/quaternion.ts';
import { getUnitCirclePoint, lerp } from '../math/scalar.ts';
import type { Vec3 } from '../math/vec3.ts';
import * as vec3 from '../math/vec3.ts';

/** Creates an ellipsoid. */
export function createEllipsoid(center: Vec3, radii: Vec3 | number, rotation?: Quat, segments = 16): Mesh {
  return placed(sphere(1, { segments }), center, rotation, radii);
}

/**
 * Creates a smooth loft along y through elliptical sections of [half width, y, half depth], with `rows` rings per span.
 */
export function createLoft(sections: readonly Vec3[], columns = 20, rows = 3): Mesh {
  const chordLengths = sections.slice(1).map(([x, y], i) => Math.hypot(x - sections[i][0], y - sections[i][1]));
  const cubics = interpolateCubics(sections, chordLengths, () => false);
  return surface(
    (u, _v, _column, row) => {
      const spanIndex = Math.min(Math.floor(row / rows), cubics.length - 1);
      const [width, y, depth] = evaluateCubic(cubics[spanIndex], row / rows - spanIndex);
      const [cosine, sine] = getUnitCirclePoint(360 * u);
      return [width * sine, y, depth * cosine];
    },
    { columns, rows: rows * cubics.length, closedU: true, caps: true },
  );
}

/** Sweeps a tube with hemispherical caps along a spline through `points`. The radius varies linearly along it. */
export function createCapsuleTube(
  points: readonly Vec3[],
  startRadius: number,
  endRadius = startRadius,
  columns = 8,
): Mesh {
  const curve = spline(points);
  const segmentCount = points.length > 2 ? 4 * (points.length - 1) : 1;
  const capDegrees = [80, 50, 25];
  const rings = [
    ...capDegrees.map((degrees) => [0, -degrees]),
    ...Array.from({ length: segmentCount + 1 }, (_, i) => [i / segmentCount, 0]),
    ...capDegrees.toReversed().map((degrees) => [1, degrees]),
  ];
  const centers = rings.map(([u]) => curve.pointAt(u));
  const tangents = rings.map(([u]) => curve.tangentAt(u));
  const normals = computeRotationMinimizingNormals(centers, tangents);
  return surface(
    (u, _v, _column, row) => {
      const [radialScale, axialScale] = getUnitCirclePoint(rings[row][1]);
      const [cosine, sine] = getUnitCirclePoint(360 * u);
      const radialOffset = vec3.add(
        vec3.scale(normals[row], radialScale * cosine),
        vec3.scale(vec3.cross(tangents[row], normals[row]), radialScale * sine),
      );
      return vec3.add(
        centers[row],
        vec3.scale(
          vec3.add(radialOffset, vec3.scale(tangents[row], axialScale)),
          lerp(startRadius, endRadius, rings[row][0]),
        ),
      );
    },
    { columns, rows: rings.length - 1, closedU: true, caps: true },
  );
}

/** Returns a copy of `mesh` with each vertex position mapped. */
export function deformMesh(mesh: Mesh, mapPoint: (point: Vec3) => Vec3): Mesh {
  const positions = new Float32Array(mesh.positions.length);
  for (let i = 0; 3 * i < positions.length; i++) positions.set(mapPoint(vec3.fromArray(mesh.positions, i)), 3 * i);
  return { ...mesh, positions };
}
