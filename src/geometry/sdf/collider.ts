import { InputError } from '../../base/errors.ts';
import { computePointBounds, getCenter, getDiagonal } from '../../math/aabb.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { getUsedPositions } from '../mesh/measure.ts';
import { computeNextCorners, faceCountOf, type Mesh } from '../mesh/mesh.ts';
import { computeAreaNormals } from '../mesh/normals.ts';
import { triangulated } from '../mesh/triangulate.ts';
import { CompiledField } from './compile.ts';
import { type Field, intersection } from './field.ts';
import { box, halfSpace } from './primitives.ts';

/** A point inside a field, with its penetration depth and direction. */
export interface Penetration {
  /** The point that is inside. */
  readonly point: Vec3;
  /** The distance from the point to the surface. */
  readonly depth: number;
  /** The unit direction to the surface. */
  readonly normal: Vec3;
}

/** Point and mesh collision queries against a field at time `t`. */
export interface Collider {
  contains(point: Vec3, t?: number): boolean;
  /** Undefined for a point that is outside. */
  penetration(point: Vec3, t?: number): Penetration | undefined;
  /** The deepest point of a mesh's surface, faces included, or undefined if none is inside. */
  meshPenetration(mesh: Mesh, t?: number): Penetration | undefined;
}

/** Triangles are subdivided down to this fraction of the AABB diagonal of the mesh. */
const MIN_TRIANGLE_FRACTION = 1 / 256;

const MAX_STEPS = 60;

/** Creates collision queries against a field. */
export function collider(field: Field): Collider {
  const compiled = new CompiledField(field);
  const evaluate = (point: Vec3): number => compiled.valueAt(point[0], point[1], point[2]);

  function computeGradient(point: Vec3, step: number): Vec3 {
    const getDerivative = (offset: Vec3): number =>
      (evaluate(vec3.add(point, offset)) - evaluate(vec3.subtract(point, offset))) / (2 * step);
    return [getDerivative([step, 0, 0]), getDerivative([0, step, 0]), getDerivative([0, 0, step])];
  }

  /** Follows the gradient to the surface, since the field need not be an exact signed distance. */
  function computePenetration(point: Vec3): Penetration | undefined {
    const startValue = evaluate(point);
    if (!(startValue < 0)) return undefined;
    const epsilon = 1e-6 * (vec3.length(point) - startValue);
    let insidePoint = point;
    let value = startValue;
    let maxStep = -startValue;
    let direction = vec3.normalize(computeGradient(point, epsilon));
    for (let n = 0; n < MAX_STEPS && value < 1e-9 * startValue; n++) {
      const gradient = computeGradient(insidePoint, epsilon);
      direction = vec3.normalize(gradient, direction);
      const stepLength = Math.min(maxStep, -value / vec3.length(gradient));
      const next = vec3.add(insidePoint, vec3.scale(direction, stepLength));
      const nextValue = evaluate(next);
      if (nextValue > -1e-9 * startValue) maxStep = stepLength / 2;
      else {
        insidePoint = next;
        value = nextValue;
        maxStep = 2 * maxStep;
      }
    }
    return {
      point,
      depth: vec3.distance(insidePoint, point),
      normal: vec3.normalize(vec3.subtract(insidePoint, point), direction),
    };
  }

  function findDeepestPoint(mesh: Mesh): Vec3 | undefined {
    const { cornerVertices } = triangulated(mesh);
    const positions = getUsedPositions(mesh);
    const minRadius = MIN_TRIANGLE_FRACTION * getDiagonal(computePointBounds(positions));
    const sphere = new Float64Array(4);
    let minValue = 0;
    let deepest: Vec3 | undefined;
    const visitPoint = (point: Vec3): void => {
      const value = evaluate(point);
      if (value < minValue) {
        minValue = value;
        deepest = point;
      }
    };
    function searchTriangle(vertices: readonly Vec3[]): void {
      const centroid = vec3.centroid(vertices);
      const radius = Math.max(...vertices.map((corner) => vec3.distance(corner, centroid)));
      sphere.set([...centroid, radius]);
      compiled.narrow(sphere, 0);
      if (compiled.range[0] >= minValue) return;
      visitPoint(centroid);
      if (radius <= minRadius) return;
      const edgeLengths = vertices.map((corner, i) => vec3.distance(corner, vertices[(i + 1) % 3]));
      const [a, b, c] = [0, 1, 2].map((i) => vertices[(i + edgeLengths.indexOf(Math.max(...edgeLengths))) % 3]);
      searchTriangle([a, vec3.lerp(a, b, 0.5), c]);
      searchTriangle([vec3.lerp(a, b, 0.5), b, c]);
    }
    for (let vertex = 0; vertex < positions.length / 3; vertex++) visitPoint(vec3.fromArray(positions, vertex));
    for (let corner = 0; corner < cornerVertices.length; corner += 3)
      searchTriangle([0, 1, 2].map((i) => vec3.fromArray(mesh.positions, cornerVertices[corner + i])));
    return deepest;
  }

  return {
    contains: ([x, y, z], t = 0) => compiled.seek(t).valueAt(x, y, z) < 0,
    penetration(point, t = 0) {
      compiled.seek(t);
      return computePenetration(point);
    },
    meshPenetration(mesh, t = 0) {
      compiled.seek(t);
      const deepest = findDeepestPoint(mesh);
      return deepest && computePenetration(deepest);
    },
  };
}

/** The 20 directions to the edges and corners of a cube. */
const DIAGONAL_DIRECTIONS = Array.from(
  { length: 27 },
  (_, i): Vec3 => [(i % 3) - 1, (Math.floor(i / 3) % 3) - 1, Math.floor(i / 9) - 1],
)
  .filter((direction) => vec3.length(direction) > 1)
  .map((direction) => vec3.normalize(direction));

/** A polyhedron with at most this many faces contributes its own face planes to its proxy. */
const MAX_PROXY_FACES = 64;

/**
 * A cheap convex field that encloses a mesh with `margin`: its 26-DOP, intersected with its face planes if it has few
 * faces. A small convex polyhedron is therefore its own proxy. Whatever misses the proxy misses the mesh.
 */
export function proxyOf(mesh: Mesh, { margin = 0 } = {}): Field {
  const points = getUsedPositions(mesh);
  if (points.length === 0) throw new InputError('the mesh is empty', { hint: 'Give a mesh with faces.' });
  const faceCount = faceCountOf(mesh) <= MAX_PROXY_FACES ? faceCountOf(mesh) : 0;
  const normals = computeAreaNormals(mesh, computeNextCorners(mesh));
  const planes = [
    ...DIAGONAL_DIRECTIONS,
    ...Array.from({ length: faceCount }, (_, face) => vec3.normalize(vec3.fromArray(normals, face))),
  ].map((normal) => {
    let support = -Infinity;
    for (let i = 0; i < points.length / 3; i++)
      support = Math.max(support, vec3.dot(normal, vec3.fromArray(points, i)));
    return halfSpace(normal, vec3.scale(normal, support));
  });
  const bounds = computePointBounds(points);
  return intersection([box(vec3.subtract(bounds.max, bounds.min)).translate(getCenter(bounds)), ...planes]).offset(
    margin,
  );
}
