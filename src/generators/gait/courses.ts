import { createMesh } from '../../geometry/mesh/create-mesh.ts';
import { mergeMeshes, painted } from '../../geometry/mesh/merge.ts';
import type { Mesh } from '../../geometry/mesh/mesh.ts';
import { ramp } from '../../math/easing.ts';
import type { Vec2 } from '../../math/vec2.ts';
import type { Vec3 } from '../../math/vec3.ts';

export const COURSES = ['flat', 'slope', 'stairs', 'hills'] as const;
export type Course = (typeof COURSES)[number];

const HALF_WIDTH = 0.6;
const HALF_LENGTH = 2.6;
const BASE_HEIGHT = -0.08;
const RISER_HEIGHT = 0.15;
const TREAD_DEPTH = 0.32;
const STAIR_COUNT = 4;

/** Extrudes a profile of [z, height] points along x into a closed solid. */
function extrudeProfile(profile: readonly Vec2[], topColor: string, sideColor: string): Mesh {
  const points = profile.flatMap(([z, y]): Vec3[] => [
    [-HALF_WIDTH, y, z],
    [HALF_WIDTH, y, z],
    [HALF_WIDTH, BASE_HEIGHT, z],
    [-HALF_WIDTH, BASE_HEIGHT, z],
  ]);
  const segmentOffsets = profile.slice(1).map((_, i) => 4 * i);
  const createQuadStrip = (a: number, b: number, offsets = segmentOffsets): number[][] =>
    offsets.map((i) => [i + a, i + 4 + a, i + 4 + b, i + b]);
  const horizontalOffsets = segmentOffsets.filter((i) => points[i][2] !== points[i + 4][2]);
  const lastOffset = points.length - 4;
  const sideFaces = [
    ...createQuadStrip(1, 2, horizontalOffsets),
    ...createQuadStrip(2, 3, horizontalOffsets),
    ...createQuadStrip(3, 0, horizontalOffsets),
    [0, 1, 2, 3],
    [3, 2, 1, 0].map((i) => lastOffset + i),
  ];
  return mergeMeshes([
    painted(createMesh({ points, faces: createQuadStrip(0, 1) }), { name: 'top', color: topColor, roughness: 0.9 }),
    painted(createMesh({ points, faces: sideFaces }), { name: 'sides', color: sideColor, roughness: 0.9 }),
  ]);
}

function sampleProfile(getHeight: (z: number) => number): Vec2[] {
  return Array.from({ length: 105 }, (_, i) => HALF_LENGTH * (i / 52 - 1)).map((z) => [z, getHeight(z)]);
}

/** Creates the ground mesh of a built-in course. */
export function createCourseMesh(course: Exclude<Course, 'flat'>): Mesh {
  if (course === 'slope')
    return extrudeProfile(
      sampleProfile((z) => 0.7 * ramp(z, -1.9, 1.9)),
      '#d9c7a7',
      '#b79b74',
    );
  if (course === 'hills') {
    const getHillHeight = (z: number): number =>
      0.4 * Math.exp(-(((z + 0.7) / 0.85) ** 2)) + 0.22 * Math.exp(-(((z - 1.4) / 0.6) ** 2));
    return extrudeProfile(sampleProfile(getHillHeight), '#7fb85a', '#8a6446');
  }
  const ascendingSteps = Array.from({ length: STAIR_COUNT }, (_, i) =>
    [i, i + 1].map((level): Vec2 => [-0.45 - TREAD_DEPTH * (STAIR_COUNT - 1 - i), RISER_HEIGHT * level]),
  );
  const halfProfile: Vec2[] = [[-HALF_LENGTH, 0], ...ascendingSteps.flat()];
  return extrudeProfile(
    [...halfProfile, ...halfProfile.toReversed().map(([z, y]): Vec2 => [-z, y])],
    '#d9c7a7',
    '#b79b74',
  );
}
