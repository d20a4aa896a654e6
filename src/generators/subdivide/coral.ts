import { createMesh } from '../../geometry/mesh/create-mesh.ts';
import { faceCountOf, type Mesh } from '../../geometry/mesh/mesh.ts';
import { dodecahedron } from '../../geometry/primitives/primitives.ts';
import { type Color, mixColors } from '../../math/color.ts';
import { quatFromAxisAngle, rotateVector } from '../../math/quaternion.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';

/** The rings of each arm, from the body outward and back into its cup: distance, width, twist and colour. */
const RINGS: readonly (readonly [distance: number, width: number, degrees: number, color: Color])[] = [
  [0.56, 0.42, 10, '#2a9db0'],
  [0.84, 0.5, 26, '#4fd0b8'],
  [1, 1.25, 38, '#fff0c9'],
  [1.05, 0.9, 42, '#ffb454'],
  [0.86, 0.3, 42, '#e8452e'],
];

/** The default cage of `subdivide`: a dodecahedron with a twisted cup on each face. */
export function createCoralCage(): Mesh {
  const body = dodecahedron(0.5);
  const points = Array.from({ length: body.positions.length / 3 }, (_, vertex) =>
    vec3.fromArray(body.positions, vertex),
  );
  const colors: Color[] = points.map(() => mixColors('#1d4e89', RINGS[0][3], 0.2));
  const faces: number[][] = [];
  for (let face = 0; face < faceCountOf(body); face++) {
    const base = Array.from(body.cornerVertices.subarray(body.faceStarts[face], body.faceStarts[face + 1]));
    const axis = vec3.normalize(base.reduce((sum: Vec3, vertex) => vec3.add(sum, points[vertex]), [0, 0, 0]));
    let inner = base;
    for (const [distance, width, degrees, color] of RINGS) {
      const outer = base.map((vertex) => {
        const offset = vec3.subtract(points[vertex], vec3.scale(axis, vec3.dot(points[vertex], axis)));
        colors.push(color);
        return (
          points.push(
            vec3.add(
              vec3.scale(axis, distance),
              vec3.scale(rotateVector(quatFromAxisAngle(axis, degrees), offset), width),
            ),
          ) - 1
        );
      });
      faces.push(...inner.map((vertex, i) => [vertex, inner[(i + 1) % 5], outer[(i + 1) % 5], outer[i]]));
      inner = outer;
    }
    faces.push(inner);
  }
  return createMesh({ points, faces, colors });
}
