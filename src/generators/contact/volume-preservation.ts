import type { CompiledField } from '../../geometry/sdf/compile.ts';
import { type Bounds, createCenteredBounds, getMaxExtent, padBounds, sampleCellCenters } from '../../math/aabb.ts';
import { FloatList } from '../../math/arrays.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';

export interface Neighbor {
  readonly field: CompiledField;
  readonly rigid: boolean;
}

/** The volume of a body is sampled in this many blocks per side, each with `SAMPLES_PER_SIDE` samples per side. */
const BLOCKS_PER_SIDE = 6;
const SAMPLES_PER_SIDE = 3;
const SAMPLES_PER_BLOCK = SAMPLES_PER_SIDE ** 3;
const MAX_ITERATIONS = 12;
/** The relative error in the restored volume at which the search stops. */
const VOLUME_TOLERANCE = 2e-3;

/** The maximum height of a bulge, as a fraction of its width. */
export const MAX_BULGE_RATIO = 0.287;
/** Most bulges stay below this ratio, so a thinner shell around the body is tried first. */
const TYPICAL_BULGE_RATIO = 0.12;

/**
 * The bulge profile. It starts at 0 with slope 1, so that it joins the contact surface smoothly, stays below `height`,
 * and ends at `width`.
 */
export function computeBulge(distance: number, height: number, width: number): number {
  if (distance <= 0 || distance >= width) return 0;
  const falloff = 1 - (distance * distance) / (width * width);
  return (distance * height * falloff * falloff) / Math.sqrt(height * height + distance * distance);
}

/** The fraction of a sample's cell that is inside, from its field value in cells. */
function computeOccupancy(value: number): number {
  return 0.5 * (Math.abs(value - 0.5) - Math.abs(value + 0.5) + 1);
}

/** Solves for the bulge heights that restore the volume that one body loses to its contacts. Lengths are in cells. */
export class VolumePreserver {
  private readonly body: CompiledField;
  private readonly sphere = new Float64Array(4);
  private readonly points = new Float64Array(3 * SAMPLES_PER_BLOCK);
  private readonly values = new Float64Array(SAMPLES_PER_BLOCK);
  /** Per neighbour, its field values in the current block. */
  private readonly neighborValues: Float64Array[] = [];
  /**
   * Per sample that the heights affect: its value, the occupancy that the contacts allow, and the value of each
   * neighbour.
   */
  private readonly activeSamples = new FloatList();

  constructor(body: CompiledField) {
    this.body = body;
  }

  /**
   * A bulge height per neighbour, or undefined if no volume is lost. Neighbours are evaluated at `offset` from body
   * space.
   */
  computeBulgeHeights(
    bounds: Bounds,
    neighbors: readonly Neighbor[],
    offset: Vec3,
    width: number,
  ): number[] | undefined {
    const heights = this.solve(bounds, neighbors, offset, width, TYPICAL_BULGE_RATIO * width);
    const isWithinShell = !heights || heights.reduce((sum, height) => sum + height) <= TYPICAL_BULGE_RATIO * width;
    return isWithinShell ? heights : this.solve(bounds, neighbors, offset, width, MAX_BULGE_RATIO * width);
  }

  /** Considers only samples within `maxDistance` of the body. */
  private solve(
    bounds: Bounds,
    neighbors: readonly Neighbor[],
    offset: Vec3,
    width: number,
    maxDistance: number,
  ): number[] | undefined {
    const paddedBounds = padBounds(bounds, MAX_BULGE_RATIO * width);
    const cellSize = getMaxExtent(paddedBounds) / (BLOCKS_PER_SIDE * SAMPLES_PER_SIDE);
    const half = vec3.scale(vec3.subtract(paddedBounds.max, paddedBounds.min), 0.5 / BLOCKS_PER_SIDE);
    const centers = sampleCellCenters(paddedBounds, BLOCKS_PER_SIDE);
    const offsets = sampleCellCenters(createCenteredBounds(half), SAMPLES_PER_SIDE);
    /** The volume lost to each neighbour, followed by the total loss. */
    const losses = new Float64Array(neighbors.length + 1);
    while (this.neighborValues.length < neighbors.length) this.neighborValues.push(new Float64Array(SAMPLES_PER_BLOCK));
    this.activeSamples.length = 0;
    this.sphere[3] = vec3.length(vec3.fromArray(offsets, 0));
    for (let index = 0; index < centers.length; index += 3) {
      for (let axis = 0; axis < 3; axis++) this.sphere[axis] = centers[index + axis];
      if (this.sampleBlock(offsets, neighbors, offset, maxDistance, cellSize))
        this.accumulateLosses(neighbors, maxDistance / cellSize, 1 / cellSize, losses);
    }
    const neighborLosses = Array.from(losses.subarray(0, -1));
    const maxLoss = Math.max(...neighborLosses);
    if (maxLoss < 1e-6) return undefined;
    const getHeights = (amount: number): number[] =>
      neighborLosses.map((loss) => (0.1 * width * Math.sqrt(loss / maxLoss) * amount) / (1 - amount));
    const loss = losses[neighbors.length];
    const computeResidual = (amount: number): number =>
      this.computeVolumeGain(
        Float64Array.from(getHeights(amount), (height) => height / cellSize),
        width / cellSize,
      ) /
        loss -
      1;
    return getHeights(findRoot(computeResidual));
  }

  /**
   * Samples the block in `sphere`. Returns false if no bulge reaches it, or if it is inside and no contact reaches it.
   */
  private sampleBlock(
    offsets: Float64Array,
    neighbors: readonly Neighbor[],
    offset: Vec3,
    maxDistance: number,
    cellSize: number,
  ): boolean {
    const { body, sphere, points } = this;
    body.narrow(sphere, 0);
    if (body.range[0] > maxDistance + cellSize / 2) return false;
    this.positionSamples(offsets);
    body.sample(points, this.values, SAMPLES_PER_BLOCK, 1);
    for (let axis = 0; axis < 3; axis++) sphere[axis] += offset[axis];
    let isRelevant = body.range[1] > -cellSize / 2;
    for (const { field, rigid } of neighbors) {
      field.narrow(sphere, 0);
      isRelevant ||= (rigid ? 0 : body.range[1]) - field.range[0] > -cellSize / 2;
    }
    if (!isRelevant) return false;
    this.positionSamples(offsets);
    for (let j = 0; j < neighbors.length; j++)
      neighbors[j].field.sample(points, this.neighborValues[j], SAMPLES_PER_BLOCK, 1);
    return true;
  }

  private positionSamples(offsets: Float64Array): void {
    const { points, sphere } = this;
    for (let axis = 0; axis < 3; axis++)
      for (let i = axis; i < points.length; i += 3) points[i] = sphere[axis] + offsets[i];
  }

  /** Accumulates the volume losses of the block, and appends its active samples. */
  private accumulateLosses(
    neighbors: readonly Neighbor[],
    maxDistance: number,
    inverseCellSize: number,
    losses: Float64Array,
  ): void {
    const { values, neighborValues, activeSamples } = this;
    for (let i = 0; i < SAMPLES_PER_BLOCK; i++) {
      const value = values[i] * inverseCellSize;
      if (value > maxDistance + 0.5) continue;
      const restOccupancy = computeOccupancy(value);
      let maxOccupancy = 1;
      for (let j = 0; j < neighbors.length; j++) {
        const occupancy = computeOccupancy((neighbors[j].rigid ? 0 : value) - neighborValues[j][i] * inverseCellSize);
        if (occupancy < restOccupancy) losses[j] += restOccupancy - occupancy;
        if (occupancy < maxOccupancy) maxOccupancy = occupancy;
      }
      if (maxOccupancy < restOccupancy) losses[neighbors.length] += restOccupancy - maxOccupancy;
      if (maxOccupancy <= restOccupancy + 1e-9) continue;
      activeSamples.push(value);
      activeSamples.push(maxOccupancy);
      for (let j = 0; j < neighbors.length; j++) activeSamples.push(neighborValues[j][i] * inverseCellSize);
    }
  }

  private computeVolumeGain(heights: Float64Array, width: number): number {
    const { values: open, length: end } = this.activeSamples;
    // Most samples are beyond the range of low bulges.
    const maxDistance = 0.5 + heights.reduce((sum, height) => sum + height, 0);
    let sum = 0;
    for (let index = 0; index < end; index += 2 + heights.length) {
      let deformedValue = open[index];
      if (deformedValue > maxDistance) continue;
      for (let j = 0; j < heights.length; j++)
        if (heights[j] > 0) deformedValue -= computeBulge(open[index + 2 + j], heights[j], width);
      sum += Math.min(computeOccupancy(deformedValue), open[index + 1]) - computeOccupancy(open[index]);
    }
    return sum;
  }
}

/** The root in (0, 1) of a function that increases from -1 at 0, by the secant method with a bisection fallback. */
function findRoot(computeResidual: (amount: number) => number): number {
  let low = 0;
  let high = 1;
  let previous = 0;
  let previousResidual = -1;
  let amount = 0.25;
  for (let iteration = 0; iteration < MAX_ITERATIONS; iteration++) {
    const residual = computeResidual(amount);
    if (residual < 0) low = amount;
    else high = amount;
    const next = amount - (residual * (amount - previous)) / (residual - previousResidual);
    if (Math.abs(residual) < VOLUME_TOLERANCE) break;
    previous = amount;
    previousResidual = residual;
    amount = next > low && next < high ? next : (low + high) / 2;
  }
  return amount;
}
