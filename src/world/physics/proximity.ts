import { checkPositive } from '../../base/checks.ts';
import { findClosestPointsGjk, type SupportFunction } from '../../geometry/spatial/gjk.ts';
import { IDENTITY_PLACEMENT, localFromWorld, type Placement, worldFromLocal } from '../../math/rigid-transform.ts';
import { RADIANS_PER_DEGREE } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { type Motion, movedBy } from './motion.ts';
import type { Solid } from './solid.ts';

/** A solid with a rigid transform. The default is the identity. */
export interface PlacedSolid extends Partial<Placement> {
  readonly solid: Solid;
}

/** The closest points of two solids. */
export interface Closest {
  /** The signed distance: negative penetration depth if two parts overlap. */
  readonly distance: number;
  /** The point on the first solid, and that on the second. */
  readonly points: readonly [Vec3, Vec3];
  /** A unit vector pointing out of the first solid. */
  readonly normal: Vec3;
}

/** The result of `firstTouch`: the placement at which the motion stops. */
export interface Touch extends Placement {
  /** The time of impact, as a fraction of the motion. */
  readonly share: number;
  /** The contact that stopped it, if any, with the obstacle's index. */
  readonly hit?: Closest & { readonly obstacle: number };
}

/** Computes the penetration depth of two convex parts. Only this needs Rapier, so it is injected. */
export type PenetrationFunction = (
  firstPoints: Float32Array,
  firstPlacement: Placement,
  secondPoints: Float32Array,
  secondPlacement: Placement,
) => Closest | undefined;

/** Conservative advancement against one part stops after this many iterations. */
const MAX_ITERATIONS = 20_000;

function forEachPart(
  { boundingSpheres, getPoints }: Solid,
  visit: (points: Float32Array, center: Vec3, radius: number) => void,
): void {
  for (let offset = 0; offset < boundingSpheres.length; offset += 4)
    visit(
      getPoints(offset / 4),
      [boundingSpheres[offset], boundingSpheres[offset + 1], boundingSpheres[offset + 2]],
      boundingSpheres[offset + 3],
    );
}

/**
 * The broad phase: the parts whose bounding spheres are within `maxDistance` of a world-space segment, nearest first.
 */
function findNearbyParts(
  placed: PlacedSolid,
  from: Vec3,
  to: Vec3,
  maxDistance: number,
): { part: number; distance: number }[] {
  const { boundingSpheres } = placed.solid;
  const [start, end] = [from, to].map((point) => localFromWorld({ ...IDENTITY_PLACEMENT, ...placed }, point));
  const [dx, dy, dz] = vec3.subtract(end, start);
  const lengthSquared = dx * dx + dy * dy + dz * dz || 1;
  const nearby = [];
  for (let offset = 0; offset < boundingSpheres.length; offset += 4) {
    const x = boundingSpheres[offset] - start[0];
    const y = boundingSpheres[offset + 1] - start[1];
    const z = boundingSpheres[offset + 2] - start[2];
    const t = Math.max(0, Math.min(1, (x * dx + y * dy + z * dz) / lengthSquared));
    const distance = Math.sqrt((x - t * dx) ** 2 + (y - t * dy) ** 2 + (z - t * dz) ** 2) - boundingSpheres[offset + 3];
    if (distance < maxDistance) nearby.push({ part: offset / 4, distance });
  }
  return nearby.sort((a, b) => a.distance - b.distance);
}

function createSupportFunction(points: Float32Array, placement: Placement): SupportFunction {
  return (direction) => {
    const [x, y, z] = localFromWorld({ ...IDENTITY_PLACEMENT, rotation: placement.rotation }, direction);
    let best = 0;
    let maxProjection = -Infinity;
    for (let i = 0; i < points.length; i += 3) {
      const projection = x * points[i] + y * points[i + 1] + z * points[i + 2];
      if (projection <= maxProjection) continue;
      best = i / 3;
      maxProjection = projection;
    }
    return worldFromLocal(placement, vec3.fromArray(points, best));
  };
}

function computePartDistance(
  firstPoints: Float32Array,
  firstPlacement: Placement,
  secondPoints: Float32Array,
  secondPlacement: Placement,
  computePenetration: PenetrationFunction | undefined,
): Closest | undefined {
  const points = findClosestPointsGjk(
    createSupportFunction(firstPoints, firstPlacement),
    createSupportFunction(secondPoints, secondPlacement),
  );
  if (!points) return computePenetration?.(firstPoints, firstPlacement, secondPoints, secondPlacement);
  return { distance: vec3.distance(...points), points, normal: vec3.normalize(vec3.subtract(points[1], points[0])) };
}

/** Whether any part of one solid intersects a part of another, by GJK. */
export function overlaps(first: PlacedSolid, second: PlacedSolid): boolean {
  const [firstPlacement, secondPlacement] = [first, second].map((placed) => ({ ...IDENTITY_PLACEMENT, ...placed }));
  let intersects = false;
  forEachPart(first.solid, (points, localCenter, radius) => {
    const center = worldFromLocal(firstPlacement, localCenter);
    intersects ||= findNearbyParts(second, center, center, radius).some(
      ({ part }) =>
        !findClosestPointsGjk(
          createSupportFunction(points, firstPlacement),
          createSupportFunction(second.solid.getPoints(part), secondPlacement),
        ),
    );
  });
  return intersects;
}

/** The signed distance and closest points of two solids, by GJK. Undefined if one is empty. */
export function closestPoints(
  first: PlacedSolid,
  second: PlacedSolid,
  computePenetration: PenetrationFunction,
): Closest | undefined {
  const [firstPlacement, secondPlacement] = [first, second].map((placed) => ({ ...IDENTITY_PLACEMENT, ...placed }));
  let best: Closest | undefined;
  forEachPart(first.solid, (points, localCenter, radius) => {
    const center = worldFromLocal(firstPlacement, localCenter);
    const getMaxDistance = (): number => radius + Math.max(0, best?.distance ?? Infinity);
    for (const { part, distance } of findNearbyParts(second, center, center, getMaxDistance())) {
      if (distance >= getMaxDistance()) break;
      const closest = computePartDistance(
        points,
        firstPlacement,
        second.solid.getPoints(part),
        secondPlacement,
        computePenetration,
      );
      if (closest && closest.distance < (best?.distance ?? Infinity)) best = closest;
    }
  });
  return best;
}

/**
 * Continuous collision detection by conservative advancement: moves a solid until it first comes within `gap` of an
 * obstacle. Each step is the time that its fastest point needs to cover the remaining distance, so nothing is skipped
 * at any speed or spin. It can always move away. To slide it over a floor of several faces, keep it more than `gap`
 * above them. Without `computePenetration`, parts that already overlap do not block each other.
 */
export function firstTouch(
  moving: PlacedSolid,
  motion: Motion,
  obstacles: readonly PlacedSolid[],
  { gap = 1e-4, computePenetration }: { readonly gap?: number; readonly computePenetration?: PenetrationFunction } = {},
): Touch {
  checkPositive(gap, 'gap');
  const from = { ...IDENTITY_PLACEMENT, ...moving };
  const { move = [0, 0, 0], turn } = motion;
  const pivot = turn?.pivot ?? from.position;
  const axis = vec3.normalize(turn?.axis ?? [0, 1, 0]);
  const radians = Math.abs(turn?.angle ?? 0) * RADIANS_PER_DEGREE;
  let fraction = 1;
  let hit: Touch['hit'];

  /**
   * Lowers `fraction` to the time of impact of two parts. `arm` is the moving part's maximum distance from the axis.
   */
  function advance(getClosest: (t: number) => Closest | undefined, arm: number, obstacle: number): void {
    let t = 0;
    let current = getClosest(0);
    for (let iteration = 0; current; iteration++) {
      // The separating plane of two convex parts is fixed, so only motion along its normal counts.
      const linearSpeed = vec3.dot(move, current.normal);
      const closingSpeed = linearSpeed + radians * arm * vec3.length(vec3.cross(axis, current.normal));
      if (current.distance <= 0) {
        if (linearSpeed <= gap) return;
        break;
      }
      const next = t + (current.distance - Math.min(gap, current.distance) / 2) / closingSpeed;
      if (closingSpeed <= 0 || next >= fraction) return;
      const advanced = getClosest(next);
      if (
        !advanced ||
        iteration > MAX_ITERATIONS ||
        (current.distance <= gap && advanced.distance < 0.999 * current.distance)
      )
        break;
      t = next;
      current = advanced;
    }
    if (current && (t < fraction || !hit)) {
      fraction = t;
      hit = { ...current, obstacle };
    }
  }

  forEachPart(moving.solid, (points, localCenter, radius) => {
    const center = worldFromLocal(from, localCenter);
    const offAxis = vec3.length(vec3.cross(axis, vec3.subtract(center, pivot)));
    const maxDistance = radius + gap + Math.min(radians, 2) * offAxis;
    obstacles.forEach((obstacle, index) => {
      const secondPlacement = { ...IDENTITY_PLACEMENT, ...obstacle };
      for (const { part } of findNearbyParts(
        obstacle,
        center,
        vec3.add(center, vec3.scale(move, fraction)),
        maxDistance,
      )) {
        const obstaclePoints = obstacle.solid.getPoints(part);
        advance(
          (t) =>
            computePartDistance(points, movedBy(from, motion, t), obstaclePoints, secondPlacement, computePenetration),
          offAxis + radius,
          index,
        );
      }
    });
  });
  return { ...movedBy(from, motion, fraction), share: fraction, hit };
}
