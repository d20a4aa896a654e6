import { growArray } from '../../../math/arrays.ts';

/**
 * A sweep is an AABB in linear motion for one step. Its layout is start centre xyz, end centre xyz, half extent xyz.
 */
export const SWEEP_STRIDE = 9;

/** The penetration depth that does not count as an overlap. */
const CONTACT_TOLERANCE = 1e-5;

const CELL_SIZE = 7;

/** Each cell is divided into this many slices per axis. A mask has one bit per slice that a sweep touches. */
const SLICES_PER_CELL = 10;
const SLICE_MASK = 2 ** SLICES_PER_CELL - 1;

/**
 * A page is one 64-byte cache line: the offset of the bucket's next page, the end offset of its entries, and (mask,
 * sweep index) pairs.
 */
const PAGE_SIZE = 16;

/** The bits of a cell's slices, along one axis, that lie in the global range [firstSlice, lastSlice]. */
function computeSliceMask(cell: number, firstSlice: number, lastSlice: number): number {
  return (
    (2 << Math.min(SLICES_PER_CELL - 1, lastSlice - SLICES_PER_CELL * cell)) -
    (1 << Math.max(0, firstSlice - SLICES_PER_CELL * cell))
  );
}

/** The swept AABB test (slab method): whether two sweeps of the same step overlap at any time. */
function intersectSweeps(a: Float64Array, i: number, b: Float64Array, j: number): boolean {
  let entryTime = 0;
  let exitTime = 1;
  for (let axis = 0; axis < 3; axis++) {
    const startOffset = a[i + axis] - b[j + axis];
    const endOffset = a[i + axis + 3] - b[j + axis + 3];
    const halfExtentSum = a[i + axis + 6] + b[j + axis + 6] - CONTACT_TOLERANCE;
    if (startOffset >= halfExtentSum) {
      if (endOffset >= halfExtentSum) return false;
      entryTime = Math.max(entryTime, (startOffset - halfExtentSum) / (startOffset - endOffset));
    } else if (startOffset <= -halfExtentSum) {
      if (endOffset <= -halfExtentSum) return false;
      entryTime = Math.max(entryTime, (startOffset + halfExtentSum) / (startOffset - endOffset));
    }
    if (endOffset > halfExtentSum)
      exitTime = Math.min(exitTime, (startOffset - halfExtentSum) / (startOffset - endOffset));
    else if (endOffset < -halfExtentSum)
      exitTime = Math.min(exitTime, (startOffset + halfExtentSum) / (startOffset - endOffset));
  }
  return entryTime < exitTime;
}

/** A space-time reservation table of swept AABBs, stored in a spatial hash whose key includes the time step. */
export class ReservationTable {
  /** Indexed by reservation id. */
  private readonly isCancelled: boolean[] = [];
  private sweeps: Float64Array;
  private sweepCount = 0;
  /** Per sweep, its step and its reservation id. */
  private sweepInfo = new Int32Array(1024 * 2);
  /** Page 0 is the null page. */
  private pages = new Int32Array(256 * PAGE_SIZE);
  private pageCount = 1;
  /** Per hash bucket, the offset of its newest page. */
  private readonly bucketHeads: Int32Array;
  /** Scratch (bucket, mask) pairs of the current query. */
  private queryBuckets = new Int32Array(64);

  constructor(expectedSweeps: number) {
    this.sweeps = new Float64Array(SWEEP_STRIDE * Math.ceil(1.25 * expectedSweeps + 1));
    this.bucketHeads = new Int32Array(2 ** Math.ceil(Math.log2(2 * expectedSweeps + 64)));
  }

  /** Creates an empty reservation and returns its id. */
  createReservation(): number {
    return this.isCancelled.push(false) - 1;
  }

  cancel(reservationId: number): void {
    this.isCancelled[reservationId] = true;
  }

  /** Writes the bucket and mask of each cell that `sweep` touches to `queryBuckets`, and returns the end offset. */
  private findBuckets(step: number, sweep: Float64Array): number {
    const firstX = Math.floor(((Math.min(sweep[0], sweep[3]) - sweep[6]) * SLICES_PER_CELL) / CELL_SIZE);
    const firstY = Math.floor(((Math.min(sweep[1], sweep[4]) - sweep[7]) * SLICES_PER_CELL) / CELL_SIZE);
    const firstZ = Math.floor(((Math.min(sweep[2], sweep[5]) - sweep[8]) * SLICES_PER_CELL) / CELL_SIZE);
    const lastX = Math.floor(((Math.max(sweep[0], sweep[3]) + sweep[6]) * SLICES_PER_CELL) / CELL_SIZE);
    const lastY = Math.floor(((Math.max(sweep[1], sweep[4]) + sweep[7]) * SLICES_PER_CELL) / CELL_SIZE);
    const lastZ = Math.floor(((Math.max(sweep[2], sweep[5]) + sweep[8]) * SLICES_PER_CELL) / CELL_SIZE);
    let end = 0;
    for (let y = Math.floor(firstY / SLICES_PER_CELL); SLICES_PER_CELL * y <= lastY; y++) {
      for (let z = Math.floor(firstZ / SLICES_PER_CELL); SLICES_PER_CELL * z <= lastZ; z++) {
        const rowHash = (Math.imul(step, 0x2c1b3c6d) + Math.imul(y, 0x297a2d39) + Math.imul(z, 0x1b873593)) >> 4;
        const rowMask =
          (computeSliceMask(y, firstY, lastY) << SLICES_PER_CELL) |
          (computeSliceMask(z, firstZ, lastZ) << (2 * SLICES_PER_CELL));
        for (let x = Math.floor(firstX / SLICES_PER_CELL); SLICES_PER_CELL * x <= lastX; x++) {
          if (end === this.queryBuckets.length) this.queryBuckets = growArray(this.queryBuckets, 0);
          this.queryBuckets[end++] = (rowHash + x) & (this.bucketHeads.length - 1);
          this.queryBuckets[end++] = rowMask | computeSliceMask(x, firstX, lastX);
        }
      }
    }
    return end;
  }

  addSweep(reservationId: number, step: number, sweep: Float64Array): void {
    const sweepIndex = this.sweepCount++;
    if (SWEEP_STRIDE * (sweepIndex + 1) > this.sweeps.length) this.sweeps = growArray(this.sweeps, 0);
    if (2 * sweepIndex === this.sweepInfo.length) this.sweepInfo = growArray(this.sweepInfo, 0);
    this.sweeps.set(sweep, SWEEP_STRIDE * sweepIndex);
    this.sweepInfo[2 * sweepIndex] = step;
    this.sweepInfo[2 * sweepIndex + 1] = reservationId;
    for (let i = this.findBuckets(step, sweep) - 2; i >= 0; i -= 2) {
      let page = this.bucketHeads[this.queryBuckets[i]];
      if (page === 0 || this.pages[page + 1] === page + PAGE_SIZE) {
        const newPage = PAGE_SIZE * this.pageCount++;
        if (newPage === this.pages.length) this.pages = growArray(this.pages, 0);
        this.pages[newPage] = page;
        this.pages[newPage + 1] = newPage + 2;
        page = newPage;
        this.bucketHeads[this.queryBuckets[i]] = page;
      }
      const entryOffset = this.pages[page + 1];
      this.pages[entryOffset] = this.queryBuckets[i + 1];
      this.pages[entryOffset + 1] = sweepIndex;
      this.pages[page + 1] = entryOffset + 2;
    }
  }

  /**
   * Whether `sweep` overlaps no reservation. If `conflicts` is passed, it receives the id of every overlapping
   * reservation.
   */
  isFree(step: number, sweep: Float64Array, conflicts?: Set<number>): boolean {
    const { pages, sweeps, sweepInfo, bucketHeads, isCancelled } = this;
    let isUnobstructed = true;
    for (let i = this.findBuckets(step, sweep) - 2; i >= 0; i -= 2) {
      const mask = this.queryBuckets[i + 1];
      for (let page = bucketHeads[this.queryBuckets[i]]; page !== 0; page = pages[page]) {
        for (let entryOffset = pages[page + 1] - 2; entryOffset > page; entryOffset -= 2) {
          const commonMask = pages[entryOffset] & mask;
          if (
            !(
              commonMask & SLICE_MASK &&
              (commonMask >> SLICES_PER_CELL) & SLICE_MASK &&
              commonMask >> (2 * SLICES_PER_CELL)
            )
          )
            continue;
          const otherSweepIndex = pages[entryOffset + 1];
          if (
            !intersectSweeps(sweep, 0, sweeps, SWEEP_STRIDE * otherSweepIndex) ||
            sweepInfo[2 * otherSweepIndex] !== step
          )
            continue;
          if (isCancelled[sweepInfo[2 * otherSweepIndex + 1]]) continue;
          if (!conflicts) return false;
          conflicts.add(sweepInfo[2 * otherSweepIndex + 1]);
          isUnobstructed = false;
        }
      }
    }
    return isUnobstructed;
  }
}
