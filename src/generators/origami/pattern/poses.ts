import type { Affine } from '../../../math/affine.ts';
import { multiplyQuats, type Quat, rotateVector } from '../../../math/quaternion.ts';
import type { Vec2 } from '../../../math/vec2.ts';
import * as vec2 from '../../../math/vec2.ts';
import type { Vec3 } from '../../../math/vec3.ts';
import * as vec3 from '../../../math/vec3.ts';
import { createLine, type Line } from '../plane.ts';
import type { Sheet } from './sheet.ts';

// A pose is xyz for each node of a sheet.

/** Forward kinematics of a sheet of rigid triangles, along a breadth-first spanning tree from its centre. */
export class RigidPoser {
  private readonly sheet: Sheet;
  /**
   * The triangles in tree order, each with its parent, their hinge, and the hinge line directed with the triangle on
   * its left.
   */
  private readonly traversal: { triangle: number; from?: { triangle: number; hinge: number; line: Line } }[] = [];

  constructor(sheet: Sheet) {
    const { nodes, triangles, hinges } = sheet;
    this.sheet = sheet;
    const incidentHinges = triangles.map((): number[] => []);
    for (const [hinge, { a, b }] of hinges.entries())
      for (const triangle of [a, b]) incidentHinges[triangle].push(hinge);
    const centerDistances = triangles.map((triangleNodes) =>
      vec2.distance(vec2.centroid(triangleNodes.map((node) => nodes[node])), [0, 0]),
    );
    const visited = new Uint8Array(triangles.length);
    for (const start of [...triangles.keys()].sort((a, b) => centerDistances[a] - centerDistances[b])) {
      if (visited[start]) continue;
      visited[start] = 1;
      for (let n = this.traversal.push({ triangle: start }) - 1; n < this.traversal.length; n++) {
        const { triangle } = this.traversal[n];
        for (const hinge of incidentHinges[triangle]) {
          const { a, b, ends } = hinges[hinge];
          if (visited[a + b - triangle]++) continue;
          const line = triangle === a ? createLine(ends[1], ends[0]) : createLine(...ends);
          this.traversal.push({ triangle: a + b - triangle, from: { triangle, hinge, line } });
        }
      }
    }
  }

  /** `separation` is the maximum gap at the hinges outside the tree. It is 0 if the angles are consistent. */
  computePose(radians: Float64Array): { positions: Float64Array; separation: number } {
    const { nodes, triangles } = this.sheet;
    const rotations: Quat[] = triangles.map(() => [0, 0, 0, 1]);
    const translations: Vec3[] = triangles.map(() => [0, 0, 0]);
    const positions = new Float64Array(3 * nodes.length);
    const counts = new Uint32Array(nodes.length);
    const transformPoint = (triangle: number, point: Vec2): Vec3 =>
      vec3.add(translations[triangle], rotateVector(rotations[triangle], [point[0], point[1], 0]));
    let separation = 0;
    for (const { triangle, from } of this.traversal) {
      if (from) {
        const { origin, direction } = from.line;
        const halfAngle = (radians[from.hinge] || 0) / 2;
        const sine = Math.sin(halfAngle);
        rotations[triangle] = multiplyQuats(rotations[from.triangle], [
          sine * direction[0],
          sine * direction[1],
          0,
          Math.cos(halfAngle),
        ]);
        translations[triangle] = vec3.subtract(transformPoint(from.triangle, origin), transformPoint(triangle, origin));
      }
      for (const node of triangles[triangle]) {
        const position = transformPoint(triangle, nodes[node]);
        if (counts[node]++ > 0)
          separation = Math.max(separation, vec3.distance(position, vec3.fromArray(positions, node)));
        for (let i = 0; i < 3; i++) positions[3 * node + i] += (position[i] - positions[3 * node + i]) / counts[node];
      }
    }
    return { positions, separation };
  }
}

export function computeRigidPose(sheet: Sheet, radians: Float64Array): { positions: Float64Array; separation: number } {
  return new RigidPoser(sheet).computePose(radians);
}

/**
 * Rigidly aligns `pose` to `reference` by Horn's method: the rotation is the dominant eigenvector of a 4 × 4 matrix.
 */
export function alignPose(pose: Float64Array, reference: Float64Array): Float64Array {
  const count = pose.length / 3;
  const [from, to] = [pose, reference].map((positions) => {
    const centroid = [0, 0, 0];
    for (let i = 0; i < positions.length; i++) centroid[i % 3] += positions[i] / count;
    return centroid;
  });
  const covariance = new Float64Array(9);
  for (let offset = 0; offset < pose.length; offset += 3)
    for (let n = 0; n < 9; n++)
      covariance[n] += (pose[offset + ((n / 3) | 0)] - from[(n / 3) | 0]) * (reference[offset + (n % 3)] - to[n % 3]);
  const [xx, xy, xz, yx, yy, yz, zx, zy, zz] = covariance;
  const eigenvalueShift = 2 * Math.hypot(...covariance);
  let rows = [
    [eigenvalueShift + xx - yy - zz, xy + yx, zx + xz, yz - zy],
    [xy + yx, eigenvalueShift - xx + yy - zz, yz + zy, zx - xz],
    [zx + xz, yz + zy, eigenvalueShift - xx - yy + zz, xy - yx],
    [yz - zy, zx - xz, xy - yx, eigenvalueShift + xx + yy + zz],
  ];
  // Repeated squaring converges to a matrix whose rows are multiples of that eigenvector.
  for (let iteration = 0; iteration < 30; iteration++) {
    const previousRows = rows;
    const size = Math.hypot(...rows.flat()) ** 2;
    rows = previousRows.map((a) => previousRows.map((b) => a.reduce((sum, value, i) => sum + value * b[i], 0) / size));
  }
  const row = rows.toSorted((a, b) => Math.hypot(...b) - Math.hypot(...a))[0];
  const [x, y, z, w] = row.map((value) => value / Math.hypot(...row));
  const aligned = new Float64Array(pose.length);
  for (let node = 0; node < count; node++)
    aligned.set(
      vec3.add(
        vec3.fromArray(to, 0),
        rotateVector([x, y, z, w], vec3.subtract(vec3.fromArray(pose, node), vec3.fromArray(from, 0))),
      ),
      3 * node,
    );
  return aligned;
}

export function computeBarStrain({ nodes, bars }: Sheet, pose: Float64Array): number {
  return bars
    .map(([a, b]) =>
      Math.abs(vec3.distance(vec3.fromArray(pose, a), vec3.fromArray(pose, b)) / vec2.distance(nodes[a], nodes[b]) - 1),
    )
    .reduce((max, strain) => Math.max(max, strain));
}

export function computeFacetTransforms({ nodes, triangles }: Sheet, positions: Float64Array): Affine[] {
  return triangles.map(([a, b, c]) => {
    const u = vec2.subtract(nodes[b], nodes[a]);
    const v = vec2.subtract(nodes[c], nodes[a]);
    const origin = vec3.fromArray(positions, a);
    const p = vec3.subtract(vec3.fromArray(positions, b), origin);
    const q = vec3.subtract(vec3.fromArray(positions, c), origin);
    const area = vec2.cross(u, v);
    const x = vec3.add(vec3.scale(p, v[1] / area), vec3.scale(q, -u[1] / area));
    const y = vec3.add(vec3.scale(q, u[0] / area), vec3.scale(p, -v[0] / area));
    const z = vec3.normalize(vec3.cross(p, q));
    const translation = vec3.subtract(origin, vec3.add(vec3.scale(x, nodes[a][0]), vec3.scale(y, nodes[a][1])));
    return Float64Array.of(
      x[0],
      x[1],
      x[2],
      y[0],
      y[1],
      y[2],
      z[0],
      z[1],
      z[2],
      translation[0],
      translation[1],
      translation[2],
    );
  });
}
