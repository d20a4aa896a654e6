import { spline } from '../../../math/curve.ts';
import { createRandom, type Random } from '../../../math/random.ts';
import { lerp } from '../../../math/scalar.ts';
import type { Vec3 } from '../../../math/vec3.ts';
import * as vec3 from '../../../math/vec3.ts';
import { countStuds, getMoveBrick } from '../brick.ts';
import type { MotionLayout, MovingBrick } from './layout.ts';

export const VIAS = ['hemisphere', 'none', 'sphere', 'plane', 'curve', 'volume'] as const;
export type Via = (typeof VIAS)[number];

function sampleUnitBall(random: Random): Vec3 {
  return vec3.scale(vec3.normalize([random.normal(), random.normal(), random.normal()]), Math.cbrt(random()));
}

/** A wave above both models, or a helix around them if they are colocated. */
function createDefaultCurve({ source, target, isColocated, modelScale, maxHeight, radius }: MotionLayout): Vec3[] {
  return Array.from({ length: 9 }, (_, i): Vec3 => {
    const u = i / 8;
    const orbitRadius = radius + 0.8 * modelScale;
    const sin = Math.sin(2 * Math.PI * u);
    const cos = Math.cos(2 * Math.PI * u);
    if (isColocated) return [orbitRadius * cos, maxHeight + modelScale * (0.1 + 0.7 * u), orbitRadius * sin];
    return [
      lerp(source.origin[0] - radius, target.baseCenter[0] + 2 * radius, u),
      maxHeight + modelScale * (1 + 0.2 * sin),
      0.6 * modelScale * cos,
    ];
  });
}

/** Per brick, the position at which it waits until it may land. `curve` is in stud pitches. */
export function computeWaitingPositions(
  layout: MotionLayout,
  via: Via,
  curve: readonly Vec3[] = createDefaultCurve(layout),
): Vec3[] {
  const { movingBricks, source, target, modelScale, maxHeight, radius, isColocated } = layout;
  const baseMidpoint = vec3.lerp(source.baseCenter, target.baseCenter, 0.5);
  const halfSpan = vec3.distance(source.baseCenter, target.baseCenter) / 2 + radius;
  /** The radius of a ball in which all the bricks have clearance to rotate. */
  const swarmRadius = 2 * Math.cbrt(countStuds(movingBricks.map(getMoveBrick)));
  const path = spline(curve);
  const projectOntoSphere = (center: Vec3, sphereRadius: number, { start, end }: MovingBrick, random: Random): Vec3 => {
    // Midpoints cluster between the models, so the ray is jittered.
    const rayPoint = vec3.add(
      isColocated ? start : vec3.lerp(start, end, 0.5),
      vec3.scale(sampleUnitBall(random), 0.5 * modelScale),
    );
    const [x, y, z] = vec3.normalize(vec3.subtract(rayPoint, center));
    return vec3.add(center, vec3.scale([x, via === 'sphere' ? y : Math.max(0.15, Math.abs(y)), z], sphereRadius));
  };
  const samplers: Record<Via, (movingBrick: MovingBrick, random: Random) => Vec3> = {
    none: ({ end }, random) =>
      vec3.add(
        [end[0], maxHeight + 0.2 * modelScale + 0.9 * swarmRadius + 0.5 * end[1], end[2]],
        vec3.scale(sampleUnitBall(random), swarmRadius),
      ),
    hemisphere: (movingBrick, random) =>
      projectOntoSphere(baseMidpoint, Math.hypot(halfSpan, maxHeight) + 0.4 * modelScale, movingBrick, random),
    sphere: (movingBrick, random) =>
      projectOntoSphere(
        vec3.add(baseMidpoint, [0, maxHeight / 2, 0]),
        Math.hypot(halfSpan, maxHeight / 2) + 0.5 * modelScale,
        movingBrick,
        random,
      ),
    plane: (_, random) => {
      const [x, z] = [halfSpan + 0.6 * modelScale, radius + 0.8 * modelScale].map((halfExtent) =>
        random.between(-halfExtent, halfExtent),
      );
      return vec3.add(baseMidpoint, [x, maxHeight + 0.6 * modelScale, z]);
    },
    curve: (_, random) => vec3.add(path.pointAt(random()), vec3.scale(sampleUnitBall(random), 0.35 * swarmRadius)),
    volume: (_, random) => {
      const [x, y, z] = sampleUnitBall(random);
      return vec3.add(baseMidpoint, [
        x * (halfSpan + 0.5 * swarmRadius),
        maxHeight + 0.5 * modelScale + 0.55 * swarmRadius * (1 + y),
        z * (radius + 0.6 * swarmRadius),
      ]);
    },
  };
  const random = createRandom(layout.seed);
  return movingBricks.map((movingBrick, index) => samplers[via](movingBrick, random.for(index)));
}
