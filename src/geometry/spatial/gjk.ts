import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';

/** The support function of a convex shape: its extreme point in `direction`. */
export type SupportFunction = (direction: Vec3) => Vec3;

/** A point of the Minkowski difference (second shape minus first), with its witness point on the first shape. */
interface SimplexVertex {
  readonly pointOnFirst: Vec3;
  readonly difference: Vec3;
}

const MAX_ITERATIONS = 100;

/** Barycentric coordinates of the projection of the origin onto the affine hull of 1 to 4 points. */
function computeBarycentricWeights([a, b, c, d]: readonly Vec3[]): number[] {
  if (!b) return [1];
  const u = vec3.subtract(b, a);
  let trailingWeights = [-vec3.dot(a, u) / vec3.dot(u, u)];
  if (c) {
    const v = vec3.subtract(c, a);
    const w = d ? vec3.subtract(d, a) : vec3.cross(u, v);
    const volume = vec3.dot(vec3.cross(u, v), w);
    trailingWeights = [vec3.cross(v, w), vec3.cross(w, u), vec3.cross(u, v)]
      .slice(0, d ? 3 : 2)
      .map((dual) => -vec3.dot(a, dual) / volume);
  }
  return [1 - trailingWeights.reduce((sum, weight) => sum + weight), ...trailingWeights];
}

/** The smallest face of a simplex that includes `newest` and contains the point closest to the origin. */
function reduceSimplex(
  newest: SimplexVertex,
  others: readonly SimplexVertex[],
): { simplex: SimplexVertex[]; closest: SimplexVertex } {
  let best = { simplex: [newest], closest: newest };
  for (let subsetMask = 1; subsetMask < 1 << others.length; subsetMask++) {
    const simplex = [newest, ...others.filter((_, i) => subsetMask & (1 << i))];
    const weights = computeBarycentricWeights(simplex.map(({ difference }) => difference));
    if (!weights.every((weight) => weight > 0 && weight < 1)) continue;
    const interpolate = (key: keyof SimplexVertex): Vec3 =>
      simplex.map((corner, i) => vec3.scale(corner[key], weights[i])).reduce(vec3.add);
    const difference = interpolate('difference');
    if (vec3.dot(difference, difference) < vec3.dot(best.closest.difference, best.closest.difference))
      best = { simplex, closest: { pointOnFirst: interpolate('pointOnFirst'), difference } };
  }
  return best;
}

/**
 * The closest points of two convex shapes, by the Gilbert-Johnson-Keerthi (GJK) distance algorithm in double precision.
 * Returns undefined if they touch or overlap.
 */
export function findClosestPointsGjk(first: SupportFunction, second: SupportFunction): [Vec3, Vec3] | undefined {
  const computeSupportVertex = (direction: Vec3): SimplexVertex => {
    const point = first(direction);
    return { pointOnFirst: point, difference: vec3.subtract(second(vec3.scale(direction, -1)), point) };
  };
  let { simplex, closest } = reduceSimplex(computeSupportVertex([1, 0, 0]), []);
  let maxLengthSquared = 0;
  for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
    const distanceSquared = vec3.dot(closest.difference, closest.difference);
    const next = computeSupportVertex(closest.difference);
    maxLengthSquared = Math.max(maxLengthSquared, vec3.dot(next.difference, next.difference));
    if (simplex.length === 4 || distanceSquared <= 1e-16 * maxLengthSquared) return undefined;
    if (distanceSquared - vec3.dot(closest.difference, next.difference) <= 1e-10 * distanceSquared) break;
    const reduced = reduceSimplex(next, simplex);
    if (vec3.dot(reduced.closest.difference, reduced.closest.difference) >= distanceSquared) break;
    ({ simplex, closest } = reduced);
  }
  return [closest.pointOnFirst, vec3.add(closest.pointOnFirst, closest.difference)];
}
