import { InputError } from '../../base/errors.ts';
import { checkLimit } from '../../base/limits.ts';
import type { Ground } from '../../geometry/spatial/ground.ts';
import { spline } from '../../math/curve.ts';
import { clamp, findFloorIndex, lerp, RADIANS_PER_DEGREE, wrap } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';

/** A point on a route, at the smoothed height of the ground. */
export interface RouteSample {
  readonly position: Vec3;
  /** Yaw from +Z toward +X, in degrees. */
  readonly heading: number;
  /** The slope, as rise over run. */
  readonly grade: number;
}

/**
 * A path over the ground, parameterised by effort: arc length with vertical distance weighted more, so that steps
 * shorten on slopes.
 */
export interface Route {
  /** The total weighted length. It equals the length in metres on flat ground. */
  readonly effort: number;
  readonly closed: boolean;
  readonly ground?: Ground;
  /** Whether any section has no ground below it. */
  readonly leavesGround: boolean;
  /** The first position at which the route meets a wall or a cliff. */
  readonly obstacle?: Vec3;
  /** Samples the route. Outside [0, effort], a closed route wraps and an open one is extrapolated linearly. */
  at(effort: number): RouteSample;
}

/** The line along +Z from the origin. */
export const STRAIGHT_ROUTE: Route = {
  effort: Infinity,
  closed: false,
  leavesGround: false,
  at: (effort) => ({ position: [0, 0, effort], heading: 0, grade: 0 }),
};

const SAMPLE_SPACING = 0.04;
/**
 * The radius, in samples, of the box blur that is applied twice to the heights. The kernel spans about one stair tread.
 */
const BLUR_RADIUS = 4;
/** The effort per metre of height change, chosen so that one stair takes about one step. */
const CLIMB_COST = 3;
/**
 * In metres: the height change that counts as a cliff, and the centre height and radius of the walker's collision
 * sphere.
 */
const MAX_STEP_HEIGHT = 0.5;
const COLLIDER_HEIGHT = 0.9;
const COLLIDER_RADIUS = 0.2;
/** The number of candidate lines on each side of the ground's centre. */
const LANES_PER_SIDE = 12;

/**
 * Creates a spline route through `points`, closed if the last point equals the first. With a `ground`, only the first
 * point's height is used.
 */
export function routeThrough(points: readonly Vec3[], ground?: Ground): Route {
  if (points.every(([x, , z]) => x === points[0][0] && z === points[0][2]))
    throw new InputError('the path has zero horizontal length', {
      at: { item: 'path' },
      hint: 'Pass at least two points that differ in x or z.',
    });
  const closed = points.length > 3 && vec3.distance(points[0], points[points.length - 1]) === 0;
  const curve = spline(ground ? points.map(([x, , z]) => [x, 0, z]) : points, { closed });
  const segmentCount = Math.max(16, Math.ceil(curve.length / SAMPLE_SPACING));
  checkLimit('frames', segmentCount, 'the path needs # samples', {
    hint: 'Pass a shorter path. Its coordinates are in metres.',
  });
  let lastHeight = points[0][1];
  let leavesGround = false;
  const groundPoints = Array.from({ length: segmentCount + 1 }, (_, i): Vec3 => {
    const [x, y, z] = curve.pointAt(i / segmentCount);
    const height = ground ? ground.heightAt(x, z, lastHeight) : y;
    leavesGround ||= height === undefined;
    lastHeight = height ?? lastHeight;
    return [x, lastHeight, z];
  });
  const obstacle = groundPoints.find(
    ([x, y, z], i) =>
      ground &&
      (Math.abs(y - groundPoints[Math.max(0, i - 1)][1]) > MAX_STEP_HEIGHT ||
        ground.isNear(x, y + COLLIDER_HEIGHT, z, COLLIDER_RADIUS)),
  );
  const resolveIndex = (i: number): number => (closed ? wrap(i, segmentCount) : clamp(i, 0, segmentCount));
  const applyBoxBlur = (values: readonly number[]): number[] =>
    values.map((_, i) => {
      let sum = 0;
      for (let k = -BLUR_RADIUS; k <= BLUR_RADIUS; k++) sum += values[resolveIndex(i + k)];
      return sum / (2 * BLUR_RADIUS + 1);
    });
  const heights = groundPoints.map(([, y]) => y);
  const positions = (ground ? applyBoxBlur(applyBoxBlur(heights)) : heights).map(
    (y, i): Vec3 => [groundPoints[i][0], y, groundPoints[i][2]],
  );
  const efforts = [0];
  const headings = [] as number[];
  const grades = [] as number[];
  positions.forEach((position, i) => {
    const [x, y, z] = vec3.subtract(positions[resolveIndex(i + 1)], positions[resolveIndex(i - 1)]);
    const heading = Math.atan2(x, z) / RADIANS_PER_DEGREE;
    headings.push(i === 0 ? heading : headings[i - 1] + wrap(heading - headings[i - 1] + 180, 360) - 180);
    grades.push(y / (Math.hypot(x, z) || 1));
    if (i === 0) return;
    const [dx, dy, dz] = vec3.subtract(position, positions[i - 1]);
    efforts.push(efforts[i - 1] + Math.hypot(dx, CLIMB_COST * dy, dz));
  });
  const totalEffort = efforts[segmentCount];
  const sampleRoute = (effort: number): RouteSample => {
    const boundedEffort = closed ? wrap(effort, totalEffort) : clamp(effort, 0, totalEffort);
    const i = Math.min(findFloorIndex(efforts, boundedEffort), segmentCount - 1);
    const fraction = (boundedEffort - efforts[i]) / (efforts[i + 1] - efforts[i]) || 0;
    const heading = lerp(headings[i], headings[i + 1], fraction);
    const forward: Vec3 = [Math.sin(heading * RADIANS_PER_DEGREE), 0, Math.cos(heading * RADIANS_PER_DEGREE)];
    const position = vec3.add(
      vec3.lerp(positions[i], positions[i + 1], fraction),
      vec3.scale(forward, closed ? 0 : effort - boundedEffort),
    );
    return { position, heading, grade: lerp(grades[i], grades[i + 1], fraction) };
  };
  return { effort: totalEffort, closed, ground, leavesGround, obstacle, at: sampleRoute };
}

/** Reparameterises a route so that its total is `effort`. */
export function rescaleRoute(route: Route, effort: number): Route {
  return { ...route, effort, at: (scaledEffort) => route.at((scaledEffort * route.effort) / effort) };
}

/**
 * Finds a straight route of at most `maxLength` metres across a ground, with a margin at both ends. Prefers the centre
 * line of the longer axis, then parallel lines, then lines along the other axis, and returns the first without an
 * obstacle.
 */
export function findRouteAcross(ground: Ground, maxLength: number): Route {
  const { min, max } = ground.bounds;
  const [x, , z] = vec3.lerp(min, max, 0.5);
  const createLaneRoute = (axis: number, lane: number): Route => {
    const extent = max[axis] - min[axis];
    const halfLength = Math.min(maxLength / 2, Math.max(extent / 4, extent / 2 - 0.55), extent) || 1;
    const lateralOffset = (lane * (max[2 - axis] - min[2 - axis])) / (2 * LANES_PER_SIDE + 2);
    const getEndpoint = (offset: number): Vec3 =>
      axis === 0 ? [x + offset, max[1], z + lateralOffset] : [x + lateralOffset, max[1], z + offset];
    return routeThrough([getEndpoint(-halfLength), getEndpoint(halfLength)], ground);
  };
  const longAxis = max[0] - min[0] > 1.01 * (max[2] - min[2]) ? 0 : 2;
  for (const axis of [longAxis, 2 - longAxis]) {
    for (let attempt = 0; attempt <= 2 * LANES_PER_SIDE; attempt++) {
      const route = createLaneRoute(axis, attempt % 2 ? (attempt + 1) / 2 : -attempt / 2);
      if (!route.obstacle && !route.leavesGround) return route;
    }
  }
  return createLaneRoute(longAxis, 0);
}
