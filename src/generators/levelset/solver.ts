import { formatValue, InputError } from '../../base/errors.ts';
import { formatCount } from '../../base/limits.ts';
import { roundToSignificant } from '../../math/scalar.ts';
import { computeCurvatureTerm, computeUpwindDerivative } from './finite-differences.ts';
import { FAR_VALUE, INNER_LAYER_COUNT, LAYER_COUNT, type NarrowBand } from './narrow-band.ts';

/** A scalar function of position and time, such as one component of a velocity. */
export type Flow = (x: number, y: number, z: number, t: number) => number;

/** The terms that move the front, in scene units and seconds. */
export interface Motion {
  readonly getSpeed: (t: number) => number;
  readonly getCurvatureWeight: (t: number) => number;
  readonly speedFunction?: Flow;
  /** Along x, y and z. */
  readonly velocity?: readonly Flow[];
  /** The target of a morph, on the same lattice, and the speed toward it in cells per second. */
  readonly target?: { readonly band: NarrowBand; readonly getMorphSpeed: (t: number) => number };
  /** The weight of the other motions at a time. */
  readonly getMotionWeight: (t: number) => number;
}

/** The maximum number of cells that the front crosses in a step, summed over the axes. */
const CFL_NUMBER = 0.85;

/** The curvature weight times the step, in cells squared. The scheme is stable up to 1/4. */
const DIFFUSION_NUMBER = 0.22;

/** Under curvature flow the band is rebuilt after at most this many steps. */
const MAX_STEPS_PER_REBUILD = 24;

const MAX_STEPS = 20_000;

function checkStepCount(stepCount: number, duration: number): number {
  if (stepCount <= MAX_STEPS) return Math.ceil(stepCount - 1e-9);
  throw new InputError(`${duration.toPrecision(2)} s of this motion takes more than ${formatCount(MAX_STEPS)} steps`, {
    hint: 'Lower the resolution, or slow the motion.',
  });
}

/** Integrates the level set equation φ_t + V·∇φ + (F - b κ) |∇φ| = 0 on a narrow band, with adaptive time steps. */
export class LevelSetSolver {
  private readonly motion: Motion;
  /** Per band sample, in cells per second: the speed along the normal, and the velocity. */
  private speeds = new Float32Array(0);
  private previousPhi = new Float32Array(0);
  private nextPhi = new Float32Array(0);
  private readonly coordinates = new Float64Array(3);

  constructor(motion: Motion) {
    this.motion = motion;
  }

  /** Advances `band` from time `from` to `to`, and returns the number of sample updates. */
  advance(band: NarrowBand, from: number, to: number): number {
    let updateCount = 0;
    for (let t = from, maxSpeed = 0; to - t > 1e-12 && band.size > 0;) {
      let stepCount = 0;
      // Speeds are sampled at the midpoint of the step, whose length depends on them.
      while (stepCount < Math.max(1, checkStepCount((maxSpeed * (to - t)) / CFL_NUMBER, to - t))) {
        stepCount = Math.max(1, checkStepCount((maxSpeed * (to - t)) / CFL_NUMBER, to - t));
        maxSpeed = this.sampleSpeeds(band, t + (to - t) / stepCount / 2);
      }
      const dt = (to - t) / stepCount;
      if (maxSpeed > 0) {
        updateCount += band.size;
        this.advect(band, dt);
        band.rebuild();
      }
      updateCount += this.applyCurvatureFlow(band, t, dt);
      band.growGridIfNeeded();
      t += dt;
    }
    return updateCount;
  }

  private ensureCapacity({ size }: NarrowBand): void {
    if (this.previousPhi.length >= size) return;
    this.speeds = new Float32Array(8 * size);
    this.previousPhi = new Float32Array(2 * size);
    this.nextPhi = new Float32Array(2 * size);
  }

  /** Fills `speeds`, and returns the maximum speed of the front in cells per second. */
  private sampleSpeeds(band: NarrowBand, t: number): number {
    this.ensureCapacity(band);
    const { speedFunction, velocity, target, getSpeed, getMotionWeight } = this.motion;
    const { speeds, coordinates } = this;
    const { phi, cells, size, grid } = band;
    const scale = getMotionWeight(t) / grid.cellSize;
    const axisCount = band.strideZ ? 3 : 2;
    const speed = getSpeed(t) * scale;
    const morphSpeed = target?.getMorphSpeed(t) ?? 0;
    if (!(speed || morphSpeed || speedFunction || velocity)) return 0;
    // In 2D each shape is sliced at its own depth.
    const offset = grid.origin.map((lower, axis) =>
      axis < axisCount ? Math.round((lower - (target?.band.grid.origin[axis] ?? 0)) / grid.cellSize) : 0,
    );
    let maxSpeed = 0;
    for (let n = 0; n < size; n++) {
      band.getCoordinates(cells[n], coordinates);
      const x = grid.origin[0] + grid.cellSize * coordinates[0];
      const y = grid.origin[1] + grid.cellSize * coordinates[1];
      const z = grid.origin[2] + grid.cellSize * coordinates[2];
      let normalSpeed = speed + (speedFunction ? scale * speedFunction(x, y, z, t) : 0);
      if (target) {
        const targetValue = target.band.getValue(
          coordinates[0] + offset[0],
          coordinates[1] + offset[1],
          coordinates[2] + offset[2],
        );
        normalSpeed +=
          morphSpeed * Math.max(-1, Math.min(1, (Math.max(-3, Math.min(3, phi[cells[n]])) - targetValue) / 2));
      }
      speeds[4 * n] = normalSpeed;
      let totalSpeed = Math.abs(normalSpeed) * Math.sqrt(axisCount);
      for (let axis = 0; velocity && axis < axisCount; axis++) {
        speeds[4 * n + 1 + axis] = scale * velocity[axis](x, y, z, t);
        totalSpeed += Math.abs(speeds[4 * n + 1 + axis]);
      }
      if (!Number.isFinite(totalSpeed)) {
        const point = formatValue([x, y, z].map((coordinate) => roundToSignificant(coordinate, 6)));
        throw new InputError(
          `the ${Number.isFinite(normalSpeed) ? 'velocity' : 'speed'} is not finite at the point ${point}, at ${t.toPrecision(3)} s`,
          {
            hint: 'Check for a division by 0, and for the root or logarithm of a negative number.',
          },
        );
      }
      if (totalSpeed > maxSpeed) maxSpeed = totalSpeed;
    }
    return maxSpeed;
  }

  /** One step of third-order TVD Runge-Kutta, with Godunov upwinding for the motion along the normal. */
  private advect({ phi, cells, size, strideY, strideZ }: NarrowBand, dt: number): void {
    const { speeds, previousPhi, nextPhi } = this;
    const axisCount = strideZ ? 3 : 2;
    const hasVelocity = this.motion.velocity !== undefined;
    for (let n = 0; n < size; n++) previousPhi[n] = phi[cells[n]];
    for (const previousWeight of [0, 3 / 4, 1 / 3]) {
      for (let n = 0; n < size; n++) {
        const index = cells[n];
        const speed = speeds[4 * n];
        const sign = speed < 0 ? -1 : 1;
        let advectionTerm = 0;
        let gradientSquared = 0;
        for (let axis = 0; axis < axisCount; axis++) {
          const stride = axis === 0 ? 1 : axis === 1 ? strideY : strideZ;
          const component = hasVelocity ? speeds[4 * n + 1 + axis] : 0;
          if (component !== 0)
            advectionTerm +=
              Math.abs(component) * computeUpwindDerivative(phi, index, component > 0 ? stride : -stride);
          if (speed === 0) continue;
          // The upwind side is the lower neighbour as the front grows, and the higher one as it shrinks.
          const slope =
            sign *
            computeUpwindDerivative(
              phi,
              index,
              sign * (phi[index + stride] - phi[index - stride]) > 0 ? stride : -stride,
            );
          if (slope > 0) gradientSquared += slope * slope;
        }
        nextPhi[n] =
          previousWeight * previousPhi[n] +
          (1 - previousWeight) * (phi[index] - dt * (advectionTerm + speed * Math.sqrt(gradientSquared)));
      }
      for (let n = 0; n < size; n++) phi[cells[n]] = Math.max(-FAR_VALUE, Math.min(FAR_VALUE, nextPhi[n]));
    }
  }

  /**
   * Curvature flow needs much shorter steps, but each is cheap, and the band stays valid until the front leaves layer
   * 0.
   */
  private applyCurvatureFlow(band: NarrowBand, t: number, duration: number): number {
    const weight = this.motion.getCurvatureWeight(t + duration / 2) * this.motion.getMotionWeight(t + duration / 2);
    if (!(weight >= 0))
      throw new InputError(`the curvature is ${formatValue(weight)}`, {
        hint: 'Give 0 or more: backward curvature flow is unstable.',
      });
    const amount = (weight * duration) / band.grid.cellSize ** 2;
    const stepCount = checkStepCount(amount / DIFFUSION_NUMBER, duration);
    let updateCount = 0;
    for (let step = 0; step < stepCount && band.size > 0; step++) {
      this.ensureCapacity(band);
      const { nextPhi } = this;
      const { phi, cells, layerEnds, strideY, strideZ } = band;
      const count = layerEnds[INNER_LAYER_COUNT - 1];
      for (let n = 0; n < count; n++)
        nextPhi[n] = phi[cells[n]] + (amount / stepCount) * computeCurvatureTerm(phi, cells[n], strideY, strideZ);
      let hasLeftLayerZero = false;
      for (let n = layerEnds[0]; n < count && !hasLeftLayerZero; n++)
        hasLeftLayerZero = nextPhi[n] < 0 !== phi[cells[n]] < 0;
      for (let n = 0; n < count; n++) phi[cells[n]] = nextPhi[n];
      if (hasLeftLayerZero || step === stepCount - 1 || step % MAX_STEPS_PER_REBUILD === MAX_STEPS_PER_REBUILD - 1)
        band.rebuild();
      // Stale outer layers would slow the front.
      else if (step % 2 === 0) band.extendDistances(INNER_LAYER_COUNT, LAYER_COUNT, 1);
      updateCount += count;
    }
    return updateCount;
  }
}
