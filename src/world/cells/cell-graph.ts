import type { Bvh } from '../../geometry/spatial/bvh.ts';
import { buildAabbBvh } from '../../geometry/spatial/bvh.ts';
import { type AabbTest, createOverlapTest, queryAabbs } from '../../geometry/spatial/bvh-overlap.ts';
import type { Box } from '../../math/aabb.ts';
import { arraysEqual, type Buckets, bucketBy } from '../../math/arrays.ts';
import { sampler, type TimeFunction } from '../../math/keyframes.ts';
import type { Building, Cell } from '../building.ts';
import { type Frustum, type ScreenRect, unionRects } from './frustum.ts';

/** AABBs within this many metres count as touching, which absorbs rounding. */
export const TOUCH_EPSILON = 0.002;

/** The pseudo-cell for everything beyond a window. */
export const OUTSIDE = -1;

export function packBoxes(boxes: readonly Box[]): Float64Array {
  const packed = new Float64Array(6 * boxes.length);
  boxes.forEach(({ min, max }, i) => {
    packed.set(min, 6 * i);
    packed.set(max, 6 * i + 3);
  });
  return packed;
}

/** A building's cell-and-portal graph, by cell index. */
export class CellGraph {
  readonly cells: readonly Cell[];
  readonly cellIndices: ReadonlyMap<string, number>;
  /** Packed AABBs: min xyz, max xyz per cell. */
  readonly boxes: Float64Array;
  private readonly bvh: Bvh;
  private readonly portalBoxes: Float64Array;
  private readonly openSamplers: readonly TimeFunction<boolean>[];
  /** Per directed edge, two per portal: the cell that it leads to. */
  private readonly targets: Int32Array;
  /** The outgoing edges of each cell. */
  private readonly exits: Buckets;

  constructor({ cells = [], portals = [] }: Building) {
    this.cells = cells;
    this.cellIndices = new Map(cells.map(({ name }, cell) => [name, cell]));
    this.boxes = packBoxes(cells);
    this.bvh = buildAabbBvh(this.boxes);
    this.portalBoxes = packBoxes(portals);
    this.openSamplers = portals.map(({ open = true }) => sampler<boolean>(open));
    this.targets = Int32Array.from(
      portals.flatMap(({ from, to }) => [to, from]),
      (name) => this.cellIndices.get(name as string) ?? OUTSIDE,
    );
    const sources = this.targets.map((_, edge) => {
      const source = this.targets[edge ^ 1];
      return source === OUTSIDE || (edge & 1 && portals[edge >> 1].oneWay) ? cells.length : source;
    });
    this.exits = bucketBy(sources, cells.length + 1);
  }

  search(test: AabbTest, visit: (cell: number) => void): void {
    queryAabbs(this.bvh, test, visit);
  }

  /**
   * Portal culling after Luebke and Georges, "Portals and Mirrors" (1995): the visible cells at time `t`, each with a
   * screen rectangle that narrows at each portal. A cell is revisited only when its rectangle grows, so cycles are
   * cheap.
   */
  findVisibleCells(frustum: Frustum, t: number): Map<number, ScreenRect> {
    const rects = new Map<number, ScreenRect>();
    const containsEye = createOverlapTest([...frustum.eye, ...frustum.eye], 0, TOUCH_EPSILON);
    this.search(containsEye, (cell) => rects.set(cell, frustum.fullRect));
    const pending = new Set(rects.keys());
    if (rects.size === 0) rects.set(OUTSIDE, frustum.fullRect);
    const { starts, items } = this.exits;
    for (const cell of pending) {
      pending.delete(cell);
      const rect = rects.get(cell) as ScreenRect;
      for (let i = starts[cell]; i < starts[cell + 1]; i++) {
        const portal = items[i] >> 1;
        const next = this.targets[items[i]];
        if (this.isFacingPortal(frustum, cell, portal)) continue;
        const narrowed = containsEye(this.portalBoxes, 6 * portal)
          ? rect
          : frustum.clipRect(rect, this.portalBoxes, 6 * portal);
        if (!narrowed || !this.openSamplers[portal](t)) continue;
        const previous = rects.get(next);
        const merged = previous ? unionRects(previous, narrowed) : narrowed;
        if (arraysEqual(previous, merged)) continue;
        rects.set(next, merged);
        if (next !== OUTSIDE) pending.add(next);
      }
    }
    return rects;
  }

  /** Whether a portal lies in a cell face that faces the camera. No view ray exits through such a face. */
  private isFacingPortal({ eye }: Frustum, cell: number, portal: number): boolean {
    for (let axis = 0; axis < 3; axis++) {
      const min = this.boxes[6 * cell + axis];
      const max = this.boxes[6 * cell + axis + 3];
      if (eye[axis] < min - TOUCH_EPSILON && this.portalBoxes[6 * portal + axis + 3] <= min + 1e-9) return true;
      if (eye[axis] > max + TOUCH_EPSILON && this.portalBoxes[6 * portal + axis] >= max - 1e-9) return true;
    }
    return false;
  }
}
