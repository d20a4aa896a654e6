import { createMesh } from '../../geometry/mesh/create-mesh.ts';
import type { Mesh } from '../../geometry/mesh/mesh.ts';
import { getUnitCirclePoint } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { BRICK_HEIGHT, type BrickSize } from './brick.ts';

/** Whether a brick mesh has studs. */
export type BrickStyle = 'studded' | 'plain';

const STUD = { radius: 0.3, height: 0.21, sideCount: 10 };

/**
 * Over this width, edges are rounded by their normals and darkened by vertex colours. A geometric bevel would open gaps
 * that expose the hidden bricks, which have the other model's colours.
 */
const EDGE_WIDTH = 0.05;
const EDGE_SHADE = 0.72;

/** The two tangent axes of each face. Their cross product is the outward normal. */
const FACE_AXES: readonly (readonly [Vec3, Vec3])[] = [
  [
    [0, 0, 1],
    [1, 0, 0],
  ],
  [
    [1, 0, 0],
    [0, 0, 1],
  ],
  [
    [1, 0, 0],
    [0, 1, 0],
  ],
  [
    [0, 1, 0],
    [1, 0, 0],
  ],
  [
    [0, 1, 0],
    [0, 0, 1],
  ],
  [
    [0, 0, 1],
    [0, 1, 0],
  ],
];

/** Creates the mesh of a brick, centred on its body, with its long side along x and a stud pitch of 1. */
export function brickMesh([short, long]: BrickSize, style: BrickStyle = 'studded'): Mesh {
  const points: Vec3[] = [];
  const normals: Vec3[] = [];
  const colors: Vec3[] = [];
  const faces: number[][] = [];
  const addVertex = (point: Vec3, normal: Vec3, shade = 1): number => {
    normals.push(vec3.normalize(normal));
    colors.push([shade, shade, shade]);
    return points.push(point) - 1;
  };
  const addRingFaces = (outer: readonly number[], inner: readonly number[]): void => {
    for (let i = 0, j = outer.length - 1; i < outer.length; j = i++)
      faces.push([outer[j], outer[i], inner[i], inner[j]]);
    faces.push([...inner]);
  };
  const getHalfExtent = (axis: Vec3): number => Math.abs(vec3.dot(axis, [long, BRICK_HEIGHT, short])) / 2;

  for (const [right, up] of FACE_AXES) {
    const faceNormal = vec3.cross(right, up);
    const createRing = (inset: number, tilt: number, shade: number): number[] =>
      [
        [-1, -1],
        [1, -1],
        [1, 1],
        [-1, 1],
      ].map(([u, v]) => {
        const point = vec3.add(
          vec3.scale(right, u * (getHalfExtent(right) - inset)),
          vec3.scale(up, v * (getHalfExtent(up) - inset)),
        );
        const normalTilt = vec3.scale(vec3.add(vec3.scale(right, u), vec3.scale(up, v)), tilt);
        return addVertex(
          vec3.add(point, vec3.scale(faceNormal, getHalfExtent(faceNormal))),
          vec3.add(faceNormal, normalTilt),
          shade,
        );
      });
    addRingFaces(createRing(0, 0.7, EDGE_SHADE), createRing(EDGE_WIDTH, 0, 1));
  }

  const circle = Array.from({ length: STUD.sideCount }, (_, i) => getUnitCirclePoint((-360 * i) / STUD.sideCount));
  for (let studIndex = 0; style === 'studded' && studIndex < short * long; studIndex++) {
    const x = (studIndex % long) + 0.5 - long / 2;
    const z = Math.floor(studIndex / long) + 0.5 - short / 2;
    const createRing = (y: number, radialWeight: number, shade: number): number[] =>
      circle.map(([c, s]) =>
        addVertex(
          [x + STUD.radius * c, BRICK_HEIGHT / 2 + y, z + STUD.radius * s],
          [radialWeight * c, 1 - radialWeight, radialWeight * s],
          shade,
        ),
      );
    addRingFaces(createRing(0, 1, 0.8), createRing(STUD.height, 1, 1));
    faces[faces.length - 1] = createRing(STUD.height, 0, 1);
  }
  return { ...createMesh({ points, faces, colors }), normals: { values: Float32Array.from(normals.flat()) } };
}
