import { getUnitCirclePoint, lerp, RADIANS_PER_DEGREE } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import type { Frame } from '../../scene/runtime/layout.ts';
import type { Stance } from '../building.ts';
import { BODY, CylinderCollider } from './body.ts';
import type { CollisionWorld } from './obstacles.ts';

const GRID_SIZE = 14;
const HEADING_COUNT = 16;
const MAX_FLOORS = 4;
const UP: Vec3 = [0, 1, 0];
const DOWN: Vec3 = [0, -1, 0];

function directionFromHeading(heading: number): Vec3 {
  const [cosine, sine] = getUnitCirclePoint(heading);
  return [-sine, 0, -cosine];
}

/** The view distance at eye level per heading, with 0 for open sky. Undefined outdoors. */
function measureViewDistances(collisionWorld: CollisionWorld, frame: Frame, feet: Vec3): number[] | undefined {
  const eye = vec3.add(feet, [0, BODY.eye, 0]);
  if (collisionWorld.raycast(frame, eye, UP).distance === Infinity) return undefined;
  const hits = Array.from({ length: HEADING_COUNT }, (_, i) =>
    collisionWorld.raycast(frame, eye, directionFromHeading((360 * i) / HEADING_COUNT)),
  );
  const walls = hits.filter(({ distance }) => distance < Infinity);
  // The inside of a solid shows only back faces.
  const isRoom =
    walls.length >= 0.7 * HEADING_COUNT && walls.filter(({ isFront }) => isFront).length >= 0.25 * HEADING_COUNT;
  return isRoom ? hits.map(({ distance }) => (distance < Infinity ? distance : 0)) : undefined;
}

/** Whether a position has a ceiling above it and walls in most directions. */
export function isIndoors(collisionWorld: CollisionWorld, frame: Frame, feet: Vec3): boolean {
  return measureViewDistances(collisionWorld, frame, feet) !== undefined;
}

/** Moves a stance sideways to the centre line of the corridor that it faces, if there is clearance there. */
function centerInCorridor(collisionWorld: CollisionWorld, frame: Frame, { position, heading = 0 }: Stance): Stance {
  const left = directionFromHeading(heading + 90);
  const forward = directionFromHeading(heading);
  const [toLeft, toRight] = [1, -1].map((side) => {
    const eyes = Array.from({ length: 12 }, (_, i) =>
      vec3.add(vec3.add(position, vec3.scale(forward, i / 2)), [0, BODY.eye, 0]),
    );
    return Math.min(2, ...eyes.map((eye) => collisionWorld.raycast(frame, eye, vec3.scale(left, side)).distance));
  });
  const center = vec3.add(position, vec3.scale(left, (toLeft - toRight) / 2));
  return { position: hasClearance(collisionWorld, frame, center) ? center : position, heading };
}

function hasClearance(collisionWorld: CollisionWorld, frame: Frame, [x, y, z]: Vec3): boolean {
  const triangles = collisionWorld.collectTriangles(frame, { min: [x - 1, y - 1, z - 1], max: [x + 1, y + 2, z + 1] });
  const collider = new CylinderCollider();
  collider.measurePenetration(triangles, x, y, z);
  return collider.depth === 0 && Math.abs(collider.findGround(triangles, x, y, z) - y) < 0.01;
}

/** The lowest positions on a vertical line with clearance to stand. */
function findStandingPositions(collisionWorld: CollisionWorld, frame: Frame, [x, bottom, z]: Vec3): Vec3[] {
  const positions: Vec3[] = [];
  for (let y = bottom, faceCount = 0; faceCount < 4 * MAX_FLOORS && positions.length < MAX_FLOORS; faceCount++) {
    y += collisionWorld.raycast(frame, [x, y, z], UP).distance;
    if (y === Infinity) break;
    if (hasClearance(collisionWorld, frame, [x, y, z])) positions.push([x, y, z]);
    y += 0.01;
  }
  return positions;
}

/** Chooses a start: indoors with a long view, else on top of a landscape, else in front of the scene. */
export function findStart(collisionWorld: CollisionWorld, frame: Frame): Stance {
  const { min, max } = collisionWorld.instanceTable.computeBounds(frame);
  let best = undefined as Stance | undefined;
  let bestScore = 0;
  for (let i = 0; i < GRID_SIZE ** 2; i++) {
    const x = lerp(min[0], max[0], ((i % GRID_SIZE) + 0.47) / GRID_SIZE);
    const z = lerp(min[2], max[2], (Math.floor(i / GRID_SIZE) + 0.53) / GRID_SIZE);
    for (const position of findStandingPositions(collisionWorld, frame, [x, min[1] - 1, z])) {
      const viewDistances = measureViewDistances(collisionWorld, frame, position);
      if (!viewDistances) continue;
      const clearance = Math.min(1.2, ...viewDistances.filter(Boolean));
      const maxViewDistance = Math.max(...viewDistances);
      const score = (clearance * maxViewDistance) / (1 + 0.1 * (position[1] - min[1]));
      if (score > bestScore) {
        best = { position, heading: (360 * viewDistances.indexOf(maxViewDistance)) / HEADING_COUNT };
        bestScore = score;
      }
    }
  }
  if (best) return centerInCorridor(collisionWorld, frame, best);
  const x = (min[0] + max[0]) / 2;
  const z = lerp(min[2], max[2], 0.8);
  const height = max[1] - min[1];
  const top = max[1] + 1 - collisionWorld.raycast(frame, [x, max[1] + 1, z], DOWN).distance;
  const isLandscape = Math.min(max[0] - min[0], max[2] - min[2]) > Math.max(8, 2 * height) && top > -Infinity;
  if (isLandscape) return { position: [x, top, z] };
  const distance = Math.max(2, 1.1 * height, 0.6 * (max[0] - min[0]));
  const pitch = Math.atan2(height / 2 - BODY.eye, distance + (max[2] - min[2]) / 2) / RADIANS_PER_DEGREE;
  return { position: [x, min[1], max[2] + distance], pitch };
}
