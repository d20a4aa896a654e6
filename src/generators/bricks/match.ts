import {
  type Brick,
  type BrickSize,
  countStuds,
  createBrickWithFootprint,
  getBrickSize,
  getStudCount,
  type Move,
} from './brick.ts';
import { listFootprints, parseSizes } from './sizes.ts';

/**
 * The size of the sliding window in which a brick is matched, as a fraction of the other shape's interior. It preserves
 * the order of layers.
 */
const WINDOW_FRACTION = 0.12;

const MIN_WINDOW_STUDS = 32;

/** Splits bricks into allowed sizes. */
class BrickSplitter {
  private readonly footprints: ReturnType<typeof listFootprints>;

  constructor(sizes: readonly BrickSize[]) {
    this.footprints = listFootprints(sizes, true);
  }

  /**
   * Cuts a brick of the given size from a corner of `brick` and returns it. `emitRemainder` receives the other parts.
   */
  cut(brick: Brick, [short, long]: BrickSize, emitRemainder: (brick: Brick) => void): Brick {
    if (getStudCount(brick) === short * long) return brick;
    const isAlongX = brick.width >= brick.depth;
    return this.cutCorner(brick, isAlongX ? long : short, isAlongX ? short : long, emitRemainder);
  }

  private cutCorner(whole: Brick, width: number, depth: number, emitRemainder: (brick: Brick) => void): Brick {
    const { x, z } = whole;
    const isAlongX = whole.width >= whole.depth;
    const xRemainder = createBrickWithFootprint(
      whole,
      x + width,
      z,
      whole.width - width,
      isAlongX ? whole.depth : depth,
    );
    const zRemainder = createBrickWithFootprint(
      whole,
      x,
      z + depth,
      isAlongX ? width : whole.width,
      whole.depth - depth,
    );
    for (const part of [xRemainder, zRemainder]) {
      const largest = this.footprints.find(([w, d]) => w <= part.width && d <= part.depth);
      if (largest) emitRemainder(this.cutCorner(part, largest[0], largest[1], emitRemainder));
    }
    return createBrickWithFootprint(whole, x, z, width, depth);
  }
}

/**
 * A FIFO queue of slots of one size. A slot is a hidden brick of the other shape, and its rank is the stud count of the
 * slots before it.
 */
interface SlotQueue {
  readonly size: BrickSize;
  readonly slots: Brick[];
  readonly ranks: number[];
  head: number;
}

/** The remainder of a split slot keeps its rank, and goes to the front if that rank is below the last one. */
function enqueue(queue: SlotQueue, slot: Brick, rank: number): void {
  const { slots, ranks } = queue;
  const insertIndex = queue.head > 0 && rank < ranks[ranks.length - 1] ? --queue.head : ranks.length;
  slots[insertIndex] = slot;
  ranks[insertIndex] = insertIndex < ranks.length - 1 ? Math.min(rank, ranks[insertIndex + 1]) : rank;
}

function getSizeKey(width: number, depth: number): number {
  return 32 * Math.min(width, depth) + Math.max(width, depth);
}

/**
 * Greedily assigns each brick to a slot of its size, keeping the order of both lists. If none exists, splits the
 * smallest slot that is large enough, or else the brick. A slot that falls behind the window is used immediately.
 * `slots` must have at least as many studs as `bricks`.
 */
function assignToSlots(
  bricks: readonly Brick[],
  slots: readonly Brick[],
  sizes: readonly BrickSize[],
): [Brick, Brick][] {
  const splitter = new BrickSplitter(sizes);
  const queues = sizes.map((size): SlotQueue => ({ size, slots: [], ranks: [], head: 0 }));
  /** Per size key, the queues in order of preference: the same size, larger sizes, then the rest. */
  const queuesBySize: SlotQueue[][] = [];
  for (const [short, long] of sizes) {
    const largerQueues = queues.filter(({ size }) => size[0] >= short && size[1] >= long).reverse();
    queuesBySize[getSizeKey(short, long)] = [...new Set([...largerQueues, ...queues])];
  }
  const totalBrickStuds = countStuds(bricks);
  const totalSlotStuds = countStuds(slots);
  const halfWindow = Math.max(MIN_WINDOW_STUDS, WINDOW_FRACTION * totalSlotStuds) / 2;
  const pairs: [Brick, Brick][] = [];
  const pendingBricks: Brick[] = [];
  let assignedStuds = 0;
  let enqueuedStuds = 0;
  let nextSlotIndex = 0;
  let rank = 0;
  const deferBrick = (brick: Brick): void => void pendingBricks.push(brick);
  const enqueueSlot = (slot: Brick): void => enqueue(queuesBySize[getSizeKey(slot.width, slot.depth)][0], slot, rank);
  for (const inputBrick of bricks) {
    assignedStuds += getStudCount(inputBrick);
    const windowCenter = (assignedStuds / totalBrickStuds) * totalSlotStuds;
    for (
      ;
      nextSlotIndex < slots.length && enqueuedStuds < windowCenter + halfWindow;
      enqueuedStuds += getStudCount(slots[nextSlotIndex++])
    ) {
      rank = enqueuedStuds;
      enqueueSlot(slots[nextSlotIndex]);
    }
    for (let brick: Brick | undefined = inputBrick; brick; brick = pendingBricks.pop()) {
      const candidateQueues = queuesBySize[getSizeKey(brick.width, brick.depth)];
      const staleRank = windowCenter - (brick.hidden ? halfWindow / 2 : halfWindow);
      const queue = (candidateQueues.find(({ ranks, head }) => head < ranks.length && ranks[head] < staleRank) ??
        candidateQueues.find(({ ranks, head }) => head < ranks.length)) as SlotQueue;
      rank = queue.ranks[queue.head];
      const slot = queue.slots[queue.head++];
      const short = Math.min(brick.width, brick.depth, queue.size[0]);
      const long = Math.min(Math.max(brick.width, brick.depth), queue.size[1]);
      const commonSize = sizes.find((size) => size[0] <= short && size[1] <= long) as BrickSize;
      pairs.push([splitter.cut(brick, commonSize, deferBrick), splitter.cut(slot, commonSize, enqueueSlot)]);
    }
  }
  return pairs;
}

/**
 * Marks surface bricks as spare until the rest fit in `capacity` studs. The largest go first, since they are the
 * hardest to match.
 */
function partitionSpareBricks(surface: readonly Brick[], capacity: number): { matchable: Brick[]; spare: Brick[] } {
  let excess = countStuds(surface) - capacity;
  const spare = new Set<Brick>();
  for (const brick of excess > 0 ? surface.toSorted((a, b) => getStudCount(b) - getStudCount(a)) : []) {
    if (excess <= 0) break;
    spare.add(brick);
    excess -= getStudCount(brick);
  }
  return { matchable: surface.filter((brick) => !spare.has(brick)), spare: [...spare] };
}

/**
 * Pairs spare bricks of equal size and colour, which can be visible in both shapes. The other moves have only one end.
 */
function pairSpares(leaving: readonly Brick[], arriving: readonly Brick[]): Move[] {
  const getBrickKey = (brick: Brick): string => `${getBrickSize(brick)} ${brick.color}`;
  const leavingByKey = new Map<string, Brick[]>();
  for (const brick of leaving.toReversed()) leavingByKey.getOrInsertComputed(getBrickKey(brick), () => []).push(brick);
  const moves = arriving.map((to): Move => ({ from: leavingByKey.get(getBrickKey(to))?.pop(), to }));
  return moves.concat([...leavingByKey.values()].flat().map((from) => ({ from, to: undefined })));
}

/**
 * Selects the hidden bricks of the source that will form the target's surface, at the rate at which that surface is
 * assembled.
 */
function selectSourceSlots(source: readonly Brick[], target: readonly Brick[], requiredStuds: number): Set<Brick> {
  const slots = new Set<Brick>();
  const sourceStuds = countStuds(source);
  const targetStuds = countStuds(target);
  let visitedSourceStuds = 0;
  let visitedTargetStuds = 0;
  let visitedSurfaceStuds = 0;
  let targetIndex = 0;
  let selectedStuds = 0;
  for (const brick of source) {
    visitedSourceStuds += getStudCount(brick);
    for (
      ;
      targetIndex < target.length && visitedTargetStuds / targetStuds <= visitedSourceStuds / sourceStuds;
      targetIndex++
    ) {
      visitedTargetStuds += getStudCount(target[targetIndex]);
      if (!target[targetIndex].hidden) visitedSurfaceStuds += getStudCount(target[targetIndex]);
    }
    if (!brick.hidden || selectedStuds >= Math.min(visitedSurfaceStuds, requiredStuds)) continue;
    slots.add(brick);
    selectedStuds += getStudCount(brick);
  }
  for (let i = source.length - 1; i >= 0 && selectedStuds < requiredStuds; i--) {
    if (!source[i].hidden || slots.has(source[i])) continue;
    slots.add(source[i]);
    selectedStuds += getStudCount(source[i]);
  }
  return slots;
}

function recolorBrick(brick: Brick, color: number): Brick {
  const { x, y, z, width, depth, hidden } = brick;
  return { x, y, z, width, depth, color, hidden };
}

/**
 * Matches the bricks of two models, after L. Liu, "Using Blocks to Construct 3D Shapes and Create Transformation
 * Animations" (2006). The surface of each model is stored in the interior of the other, bricks are split until their
 * sizes agree, and the top of the source maps to the bottom of the target. Unmatched hidden bricks are dropped, and
 * unmatched visible bricks become spare.
 */
export function matchBricks(
  from: readonly Brick[],
  to: readonly Brick[],
  sizes: readonly BrickSize[] = parseSizes(),
): Move[] {
  const source = from.toSorted((a, b) => b.y - a.y || b.x - a.x);
  const target = to.toSorted((a, b) => a.y - b.y || b.x - a.x);
  const filterHidden = (bricks: Brick[]): Brick[] => bricks.filter((brick) => brick.hidden);
  const filterVisible = (bricks: Brick[]): Brick[] => bricks.filter((brick) => !brick.hidden);
  const targetCapacity = countStuds(filterHidden(target));
  const leaving = partitionSpareBricks(filterVisible(source), targetCapacity);
  const arriving = partitionSpareBricks(filterVisible(target), countStuds(filterHidden(source)));
  const slots = selectSourceSlots(source, target, countStuds(arriving.matchable));
  const spare = new Set(leaving.spare);
  let capacity = targetCapacity - countStuds(leaving.matchable);
  const outbound = source.filter((brick) => {
    if (!brick.hidden) return !spare.has(brick);
    if (slots.has(brick) || getStudCount(brick) > capacity) return false;
    capacity -= getStudCount(brick);
    return true;
  });
  const inbound = assignToSlots(
    arriving.matchable,
    source.filter((brick) => slots.has(brick)),
    sizes,
  );
  return [
    assignToSlots(outbound, filterHidden(target), sizes).map(
      ([brick, slot]): Move => ({ from: brick, to: recolorBrick(slot, brick.color) }),
    ),
    inbound.map(([brick, slot]): Move => ({ from: recolorBrick(slot, brick.color), to: brick })),
    pairSpares(leaving.spare, arriving.spare),
  ].flat();
}
