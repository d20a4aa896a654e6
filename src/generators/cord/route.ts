import { formatValue, InputError } from '../../base/errors.ts';
import { getUnitCirclePoint, lerp, roundToSignificant } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { CONTACT_MARGIN, type Obstacles } from './obstacles.ts';

/** A target point of the cord, with its parameter along the guide from 0 to 1. */
export interface Waypoint {
  readonly u: number;
  readonly point: Vec3;
}

interface SurfacePath {
  readonly points: readonly Vec3[];
  readonly length: number;
}

const DETOUR_PLANE_COUNT = 12;
const MAX_STEPS = 3000;

/** Follows the surface from one point to another in the plane with `normal`. Returns undefined beyond `maxLength`. */
function traceSurfacePath(
  from: Vec3,
  to: Vec3,
  normal: Vec3,
  maxLength: number,
  obstacles: Obstacles,
  radius: number,
): SurfacePath | undefined {
  const points = [from];
  const query = obstacles.sightFor(radius / 2);
  let length = 0;
  let stepLength = radius / 2;
  for (let iteration = 0; iteration < MAX_STEPS && length < maxLength; iteration++) {
    const current = points[points.length - 1];
    const remaining = vec3.distance(current, to);
    if (remaining < radius) return { points, length: length + remaining };
    stepLength = Math.max(radius / 2, Math.min(stepLength, remaining / 2));
    const nextPoint = vec3.add(
      current,
      vec3.scale(vec3.normalize(vec3.cross(normal, obstacles.outward(current))), stepLength),
    );
    const pointInPlane = vec3.subtract(nextPoint, vec3.scale(normal, vec3.dot(vec3.subtract(nextPoint, from), normal)));
    const clearance = obstacles.clearance(pointInPlane, radius + stepLength);
    const isSafe =
      clearance > radius / 2 && clearance < radius + stepLength / 4 && !query.findContact(current, pointInPlane);
    stepLength *= isSafe ? 1.5 : 0.5;
    if (!isSafe && stepLength > radius / 4) continue;
    points.push(projectToSurface(pointInPlane, obstacles, radius));
    length += vec3.distance(current, points[points.length - 1]);
  }
  return undefined;
}

/** The closest point at which a cord of `radius` rests on the surface. */
function projectToSurface(point: Vec3, obstacles: Obstacles, radius: number): Vec3 {
  const offset = radius * (1 + CONTACT_MARGIN) - obstacles.clearance(point, Infinity);
  return obstacles.pushedOut(vec3.add(point, vec3.scale(obstacles.outward(point), offset)), radius);
}

/** The shortest planar path over the surface from where the guide enters an obstacle to where it exits. */
function findDetour(entry: Waypoint, inside: Vec3, exit: Waypoint, obstacles: Obstacles, radius: number): Waypoint[] {
  const from = projectToSurface(entry.point, obstacles, radius);
  const to = projectToSurface(exit.point, obstacles, radius);
  const forward = vec3.normalize(vec3.subtract(to, from));
  const firstNormal = vec3.cross(vec3.perpendicular(forward, obstacles.outward(inside)), forward);
  let best: SurfacePath | undefined;
  for (let i = 0; i < DETOUR_PLANE_COUNT && (best?.length ?? Infinity) > 1.05 * vec3.distance(from, to); i++) {
    const [cosine, sine] = getUnitCirclePoint((360 * i) / DETOUR_PLANE_COUNT);
    const normal = vec3.add(vec3.scale(firstNormal, cosine), vec3.scale(vec3.cross(forward, firstNormal), sine));
    best = traceSurfacePath(from, to, normal, 0.95 * (best?.length ?? Infinity), obstacles, radius) ?? best;
  }
  if (!best) {
    throw new InputError(
      `no path was found around the obstacle at ${formatValue(inside.map((value) => roundToSignificant(value, 4)))}`,
      {
        at: { item: 'parameter guide' },
        hint: 'Route the guide around the obstacle there, instead of through it.',
      },
    );
  }
  return best.points.map((point, i, pathPoints) => ({
    u: lerp(entry.u, exit.u, (i + 1) / (pathPoints.length + 1)),
    point,
  }));
}

/** Reroutes every part of the guide that comes within `radius` of an obstacle. */
export function routeAroundObstacles(waypoints: readonly Waypoint[], obstacles: Obstacles, radius: number): Waypoint[] {
  const last = waypoints.length - 1;
  obstacles.refuseInside(waypoints[0].point, "the guide's start");
  obstacles.refuseInside(waypoints[last].point, "the guide's end");
  const route = [{ u: 0, point: obstacles.pushedOut(waypoints[0].point, radius) }];
  let insideRun: Waypoint[] = [];
  const visit = (from: Waypoint, to: Waypoint): void => {
    const distance = vec3.distance(from.point, to.point);
    const clearance = obstacles.clearance(to.point, radius + distance);
    // A thin obstacle may lie between two waypoints that are both outside it.
    if (
      distance > radius / 2 &&
      Math.abs(clearance) < distance + radius / 4 &&
      (insideRun.length === 0 || clearance > radius / 2)
    ) {
      const midpoint = { u: (from.u + to.u) / 2, point: vec3.lerp(from.point, to.point, 0.5) };
      visit(from, midpoint);
      visit(midpoint, to);
    } else if (clearance <= radius / 2 && to !== waypoints[last]) insideRun.push(to);
    else {
      if (insideRun.length > 0) {
        route.push(
          ...findDetour(route[route.length - 1], insideRun[insideRun.length >> 1].point, to, obstacles, radius),
        );
        insideRun = [];
      }
      route.push(clearance >= radius ? to : { u: to.u, point: obstacles.pushedOut(to.point, radius) });
    }
  };
  for (let i = 1; i <= last; i++) visit(waypoints[i - 1], waypoints[i]);
  return route;
}
