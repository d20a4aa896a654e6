import type { AabbTest } from '../../geometry/spatial/bvh-overlap.ts';
import { createEmptyBounds, getDiagonal, includePoints } from '../../math/aabb.ts';
import { DEFAULT_FPS } from '../../scene/animation/sampling.ts';

/** The margin for motion between two samples, as a fraction of the diagonal of all samples. */
const MARGIN = 0.1;

/** Time is quantized to frames. Time 0 has its own slot, because a scene may hold it for long. */
function getFrameSlot(time: number): number {
  return Math.ceil(time * DEFAULT_FPS);
}

/** The sampled AABB of a subtree that code animates, and the local times that have been sampled. */
export class MotionBounds {
  private readonly sampledSlots = new Set<number>();
  private readonly bounds = createEmptyBounds();
  private paddedBox: readonly number[] | undefined;
  private lastTime = NaN;
  private maxTime = -Infinity;

  /** Adds the packed AABBs of its visible instances at one local time. */
  addSample(time: number, boxes: Float32Array): void {
    this.sampledSlots.add(getFrameSlot(time));
    this.lastTime = time;
    this.maxTime = Math.max(this.maxTime, time);
    if (boxes.length === 0) return;
    const { min, max } = includePoints(this.bounds, boxes);
    const margin = MARGIN * getDiagonal(this.bounds);
    this.paddedBox = [...min.map((lower) => lower - margin), ...max.map((upper) => upper + margin)];
  }

  /** Whether it may pass `test` at a local time. It may until that frame and its neighbours have been sampled. */
  mayPass(time: number, test: AabbTest): boolean {
    const { sampledSlots, paddedBox, maxTime } = this;
    const slot = getFrameSlot(time);
    const hasNeighbors =
      (slot === 1 || sampledSlots.has(slot - 1)) && (slot === getFrameSlot(maxTime) || sampledSlots.has(slot + 1));
    const isSampled =
      time === this.lastTime || (time <= maxTime && sampledSlots.has(slot) && (slot === 0 || hasNeighbors));
    return !isSampled || (paddedBox !== undefined && test(paddedBox, 0));
  }
}
