import type { Vec3 } from '../../../math/vec3.ts';
import type { Flock } from './boids.ts';

/**
 * The AABB of the bricks at rest in a model, which the boids avoid. It is stored as six planes, indexed like the lane
 * directions.
 */
export class ModelObstacle {
  /** The plane offset along each direction of `CELL_SIDES`. */
  private readonly faceOffsets = new Float64Array(6).fill(-Infinity);

  clear(): void {
    this.faceOffsets.fill(-Infinity);
  }

  /** `halfExtents` has xyz per brick. */
  includeBrick(center: Vec3, halfExtents: Float64Array, index: number): void {
    for (let side = 0; side < 6; side++) {
      const faceOffset = (side & 1 ? 1 : -1) * center[side >> 1] + halfExtents[3 * index + (side >> 1)];
      this.faceOffsets[side] = Math.max(this.faceOffsets[side], faceOffset);
    }
  }

  /**
   * The signed distance from one face to a box with the given centre coordinate and half extent on that face's axis.
   */
  getSeparation(side: number, coordinate: number, halfExtent: number): number {
    return (side & 1 ? coordinate : -coordinate) - halfExtent - this.faceOffsets[side];
  }

  /**
   * Pushes an agent out through the nearest face. If its goal is beyond another face, also steers it over or around the
   * box.
   */
  pushOutAgent(
    { positions: p, velocities: v, aims }: Flock,
    halfExtents: Float64Array,
    index: number,
    speed: number,
  ): void {
    let nearestSide = 0;
    let maxSeparation = -Infinity;
    for (let side = 0; side < 6; side++) {
      const separation =
        this.getSeparation(side, p[3 * index + (side >> 1)], halfExtents[3 * index + (side >> 1)]) - 0.3;
      if (separation >= 0) return;
      if (
        separation <= maxSeparation ||
        (side === 2 && aims[3 * index + 1] > 0 && p[3 * index + 1] > -this.faceOffsets[2])
      )
        continue;
      nearestSide = side;
      maxSeparation = separation;
    }
    const offset = 3 * index + (nearestSide >> 1);
    p[offset] -= (nearestSide & 1 ? 1 : -1) * maxSeparation;
    v[offset] = 0;
    let goalSide = 0;
    for (let side = 1; side < 6; side++) {
      const goalSeparation = this.getSeparation(side, aims[3 * index + (side >> 1)], 0);
      if (goalSeparation > this.getSeparation(goalSide, aims[3 * index + (goalSide >> 1)], 0)) goalSide = side;
    }
    if (goalSide === nearestSide) return;
    if (goalSide >> 1 === nearestSide >> 1) goalSide = goalSide >> 1 === 1 ? 5 : 3;
    v[3 * index + (goalSide >> 1)] = (goalSide & 1 ? 1 : -1) * speed;
  }
}
