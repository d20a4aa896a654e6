import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import type { Mesh } from '../mesh/mesh.ts';

// A G1-continuous surface that interpolates the vertices of any triangle mesh, after Shirman and Séquin (1987).
//
// Each edge is a cubic Bézier curve that leaves its endpoints in their tangent planes. Each triangle is split in three
// at its centroid, and each sub-triangle is a quartic Bézier triangle on one edge. Its second row of control points
// puts the cross-boundary derivative in a plane that depends only on the edge (Chiyokura and Kimura, 1983), so both
// sides agree. The inner rows are those of a Clough-Tocher split, which join the sub-triangles with continuous
// derivatives.

/** The 15 control points of a sub-triangle: rows of 5, 4, 3, 2 and 1, from its edge to the centroid. */
type SubTriangle = Vec3[][];

/** A position and a unit normal on a surface. */
export interface SurfacePoint {
  readonly position: Vec3;
  readonly normal: Vec3;
}

function combinePoints(...terms: readonly (readonly [weight: number, point: Vec3])[]): Vec3 {
  return terms.reduce((sum: Vec3, [weight, point]) => vec3.add(sum, vec3.scale(point, weight)), [0, 0, 0]);
}

function averagePoints(a: Vec3, b: Vec3, c: Vec3): Vec3 {
  return vec3.scale(vec3.add(vec3.add(a, b), c), 1 / 3);
}

/** Uses the weights of Nelson Max (1999), which are exact for points on a sphere. */
function computeVertexNormals({ positions, cornerVertices }: Pick<Mesh, 'positions' | 'cornerVertices'>): Vec3[] {
  const sums = new Array<Vec3>(positions.length / 3).fill([0, 0, 0]);
  cornerVertices.forEach((vertex, corner) => {
    const [a, b] = [1, 2].map((k) =>
      vec3.subtract(
        vec3.fromArray(positions, cornerVertices[corner - (corner % 3) + ((corner + k) % 3)]),
        vec3.fromArray(positions, vertex),
      ),
    );
    sums[vertex] = vec3.add(sums[vertex], vec3.scale(vec3.cross(a, b), 1 / (vec3.dot(a, a) * vec3.dot(b, b) || 1)));
  });
  return sums.map((sum) => vec3.normalize(sum));
}

/** The inner control point at `from`, a third of the chord away, and slightly more where the curve bends. */
function computeHandle(from: Vec3, to: Vec3, normal: Vec3): Vec3 {
  const chord = vec3.normalize(vec3.subtract(to, from), [0, 0, 0]);
  const tangent = vec3.normalize(vec3.subtract(chord, vec3.scale(normal, vec3.dot(chord, normal))), chord);
  return vec3.add(from, vec3.scale(tangent, (2 * vec3.distance(from, to)) / (3 * (1 + vec3.dot(tangent, chord)))));
}

/**
 * The second row of a sub-triangle, from the cubic of its edge, its degree-elevated quartic, and the ends of the row.
 */
function computeCrossBoundaryRow(
  cubic: readonly Vec3[],
  edge: readonly Vec3[],
  ends: readonly [Vec3, Vec3],
  normals: readonly [Vec3, Vec3],
): Vec3[] {
  const tangents = [0, 1, 2].map((i) => vec3.subtract(cubic[i + 1], cubic[i]));
  const [first, last] = [0, 1].map((side) => {
    const tangent = tangents[2 * side];
    const slope = vec3.subtract(ends[side], vec3.lerp(edge[3 * side], edge[3 * side + 1], 0.5));
    const across = vec3.normalize(vec3.cross(normals[side], tangent), [0, 0, 0]);
    return { across, k: vec3.dot(slope, across), h: vec3.dot(slope, tangent) / (vec3.dot(tangent, tangent) || 1) };
  });
  const midDirection = vec3.normalize(vec3.add(first.across, last.across), [0, 0, 0]);
  const slopes = [
    combinePoints(
      [(2 * first.k) / 3, midDirection],
      [last.k / 3, first.across],
      [(2 * first.h) / 3, tangents[1]],
      [last.h / 3, tangents[0]],
    ),
    combinePoints(
      [first.k / 3, last.across],
      [(2 * last.k) / 3, midDirection],
      [first.h / 3, tangents[2]],
      [(2 * last.h) / 3, tangents[1]],
    ),
  ];
  return [ends[0], ...slopes.map((slope, i) => vec3.add(slope, vec3.lerp(edge[i + 1], edge[i + 2], 0.5))), ends[1]];
}

function buildSubTriangles(points: readonly Vec3[], normals: readonly Vec3[]): SubTriangle[] {
  const mapCorners = <T>(create: (i: number, next: number, previous: number) => T): T[] =>
    [0, 1, 2].map((i) => create(i, (i + 1) % 3, (i + 2) % 3));
  const cubics = mapCorners((i, j) => [
    points[i],
    computeHandle(points[i], points[j], normals[i]),
    computeHandle(points[j], points[i], normals[j]),
    points[j],
  ]);
  const edges = cubics.map(([a, b, c, d]) => [
    a,
    vec3.lerp(a, b, 3 / 4),
    vec3.lerp(b, c, 1 / 2),
    vec3.lerp(c, d, 1 / 4),
    d,
  ]);
  const spokes1 = mapCorners((i, _, p) => averagePoints(points[i], edges[i][1], edges[p][3]));
  const rows1 = mapCorners((i, j) =>
    computeCrossBoundaryRow(cubics[i], edges[i], [spokes1[i], spokes1[j]], [normals[i], normals[j]]),
  );
  const spokes2 = mapCorners((i, _, p) => averagePoints(spokes1[i], rows1[i][1], rows1[p][2]));
  // The centre of the third row is a free parameter. This choice has cubic precision.
  const pairs = rows1.map((row) => vec3.add(row[1], row[2]));
  const shared = combinePoints(
    ...mapCorners((i) => [-1 / 6, vec3.add(edges[i][2], spokes2[i])] as const),
    ...mapCorners((i) => [2 / 9, pairs[i]] as const),
  );
  const rowCenters = mapCorners((i) => vec3.add(shared, vec3.scale(pairs[i], 1 / 3)));
  const spokes3 = mapCorners((i, _, p) => averagePoints(spokes2[i], rowCenters[i], rowCenters[p]));
  const center = averagePoints(spokes3[0], spokes3[1], spokes3[2]);
  return mapCorners((i, j) => [
    edges[i],
    rows1[i],
    [spokes2[i], rowCenters[i], spokes2[j]],
    [spokes3[i], spokes3[j]],
    [center],
  ]);
}

/**
 * The smooth surface that interpolates the vertices of a triangle mesh. A patch depends only on the one-rings of its
 * vertices.
 */
export class BezierSurface {
  private readonly mesh: Pick<Mesh, 'positions' | 'cornerVertices'>;
  private readonly normals: readonly Vec3[];
  private readonly scratch = new Float64Array(45);
  /** The control points of the last evaluated triangle: xyz of the 15 points of each sub-triangle. */
  private controlPoints = new Float64Array(0);
  private cachedTriangle = -1;

  constructor(mesh: Pick<Mesh, 'positions' | 'cornerVertices'>) {
    this.mesh = mesh;
    this.normals = computeVertexNormals(mesh);
  }

  /** Evaluates the surface at the barycentric coordinates `u`, `v` and `w` of a triangle. */
  at(triangle: number, u: number, v: number, w: number): SurfacePoint {
    if (triangle !== this.cachedTriangle) {
      const vertices = Array.from(this.mesh.cornerVertices.subarray(3 * triangle, 3 * triangle + 3));
      this.controlPoints = Float64Array.from(
        buildSubTriangles(
          vertices.map((vertex) => vec3.fromArray(this.mesh.positions, vertex)),
          vertices.map((vertex) => this.normals[vertex]),
        ).flat(3),
      );
      this.cachedTriangle = triangle;
    }
    const minWeight = Math.min(u, v, w);
    const subTriangle = minWeight === w ? 0 : minWeight === u ? 1 : 2;
    const a = (subTriangle === 0 ? u : subTriangle === 1 ? v : w) - minWeight;
    const b = (subTriangle === 0 ? v : subTriangle === 1 ? w : u) - minWeight;
    const c = 3 * minWeight;
    const { scratch: p } = this;
    for (let i = 0; i < 45; i++) p[i] = this.controlPoints[45 * subTriangle + i];
    // De Casteljau's algorithm, in place. It leaves a triangle in the tangent plane at indices 0, 1 and 5.
    for (let degree = 3; degree > 0; degree--) {
      for (let row = 0, start = 0; row <= degree; start += 3 * (5 - row++)) {
        for (let i = start; i < start + 3 * (degree - row + 1); i++)
          p[i] = a * p[i] + b * p[i + 3] + c * p[i + 3 * (5 - row)];
      }
    }
    const first = vec3.fromArray(p, 0);
    const second = vec3.fromArray(p, 1);
    const inner = vec3.fromArray(p, 5);
    return {
      position: [a * p[0] + b * p[3] + c * p[15], a * p[1] + b * p[4] + c * p[16], a * p[2] + b * p[5] + c * p[17]],
      normal: vec3.normalize(vec3.cross(vec3.subtract(second, first), vec3.subtract(inner, first))),
    };
  }
}
