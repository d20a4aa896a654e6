import { FACE_DIRECTIONS } from '../../../geometry/voxel/voxel-grid.ts';
import { EASES } from '../../../math/easing.ts';
import { randomAt } from '../../../math/random.ts';
import { clamp } from '../../../math/scalar.ts';
import type { Vec3 } from '../../../math/vec3.ts';
import { Flock } from './boids.ts';
import {
  computeDepartureSteps,
  type Disassembly,
  planOutsideInDisassembly,
  planTopDownDisassembly,
} from './disassembly.ts';
import { type MotionLayout, STATE_ROTATION, STATE_SCALE, writeHalfExtents } from './layout.ts';
import { ModelObstacle } from './model-obstacle.ts';
import { resolveOverlaps } from './resolve-overlaps.ts';

// The phases of a brick, in order. It leaves the source and enters the target along straight lanes, and is a boid in
// between.
const RESTING = 0;
const LEAVING = 1;
const WAITING = 2;
const APPROACHING = 3;
const LANDING = 4;
const ARRIVED = 5;

const ACTIVATION_STEPS = 260;
const ROTATION_STEPS = 44;
const FADE_STEPS = 10;

/** The distance by which lanes extend beyond a model's AABB. */
const LANE_CLEARANCE = 2.5;

/**
 * Simulates bricks as boids that fly from one model to the other, with the activation, avoidance, aiming and
 * deactivation rules of L. Liu, "Using Blocks to Construct 3D Shapes and Create Transformation Animations" (2006).
 */
export class FlockSimulation {
  /** The bricks that have been activated and have not arrived. */
  airborne: number[] = [];
  arrivedCount = 0;
  private readonly layout: MotionLayout;
  private readonly waitingPositions: readonly Vec3[];
  private readonly flock: Flock;
  private readonly maxSpeed: number;
  private readonly source: Disassembly;
  private readonly target: Disassembly;
  private readonly obstacles: readonly [source: ModelObstacle, target: ModelObstacle];
  /** Per brick: its departure step, and its rank in the landing order. */
  private readonly departureSteps: Int32Array;
  private readonly landingRanks: Int32Array;
  /** Per brick, the bricks that must land before it. */
  private readonly supports: number[][];
  private readonly phases: Uint8Array;
  /** Per brick: the steps spent in its current phase, and the steps spent as a boid. */
  private readonly phaseSteps: Uint32Array;
  private readonly flightSteps: Uint32Array;
  private readonly halfExtents: Float64Array;
  private readonly inverseMasses: Float64Array;
  /** The maximum number of bricks that approach the target at once. */
  private readonly maxApproaching: number;
  private currentStep = 0;
  private landingCount = 0;
  private inSourceCount: number;

  constructor(layout: MotionLayout, waitingPositions: readonly Vec3[], isOutsideIn: boolean) {
    const { movingBricks, modelScale } = layout;
    const count = movingBricks.length;
    const planDisassembly = isOutsideIn ? planOutsideInDisassembly : planTopDownDisassembly;
    this.layout = layout;
    this.waitingPositions = waitingPositions;
    this.source = planDisassembly(layout, 'from');
    this.target = planDisassembly(layout, 'to');
    this.obstacles = [new ModelObstacle(), new ModelObstacle()];
    this.departureSteps = computeDepartureSteps(layout, this.source, Math.min(ACTIVATION_STEPS, 20 + count), 4);
    this.inSourceCount = this.source.order.length;
    this.landingRanks = new Int32Array(count);
    this.supports = movingBricks.map(() => []);
    this.target.order.toReversed().forEach((index, rank) => {
      this.landingRanks[index] = rank;
      for (const blocker of this.target.blockers[index]) this.supports[blocker].push(index);
    });
    this.maxApproaching = Math.max(20, 0.55 * count ** 0.7);
    this.maxSpeed = Math.max(0.7, modelScale / 28);
    const maxBrickLength = movingBricks.reduce((max, { halfLong }) => Math.max(max, 2 * halfLong), 2);
    const mostSpeed = this.maxSpeed;
    const drag = 0.2;
    const rules = {
      range: maxBrickLength + 1.5,
      avoidance: 0.012,
      aiming: 0.022,
      mostPull: 1.1 * drag * mostSpeed,
      drag,
      mostSpeed,
    };
    this.flock = new Flock(count, rules);
    this.flock.active.fill(0);
    this.phases = new Uint8Array(count);
    this.phaseSteps = new Uint32Array(count);
    this.flightSteps = new Uint32Array(count);
    this.halfExtents = new Float64Array(3 * count);
    this.inverseMasses = new Float64Array(count);
    movingBricks.forEach((movingBrick, index) => {
      this.flock.positions.set(movingBrick.from ? movingBrick.start : waitingPositions[index], 3 * index);
      writeHalfExtents(this.halfExtents, 3 * index, movingBrick, 0);
    });
  }

  private getRotationProgress(index: number): number {
    return EASES.smooth(clamp((this.flightSteps[index] - 8) / ROTATION_STEPS));
  }

  writeState(state: Float64Array, index: number): void {
    const { from, to } = this.layout.movingBricks[index];
    for (let axis = 0; axis < 3; axis++) state[axis] = this.flock.positions[3 * index + axis];
    state[STATE_ROTATION] = this.getRotationProgress(index);
    state[STATE_SCALE] =
      from && to
        ? 1
        : clamp((to ? this.flightSteps[index] : ROTATION_STEPS + FADE_STEPS - this.flightSteps[index]) / FADE_STEPS);
  }

  private setPhase(index: number, phase: number): void {
    this.phases[index] = phase;
    this.phaseSteps[index] = 0;
    this.flock.active[index] = phase === ARRIVED ? 0 : 1;
    this.inverseMasses[index] = phase === WAITING ? 1 : phase === APPROACHING ? 0.3 : 0;
    if (phase === ARRIVED) this.arrivedCount++;
  }

  /**
   * Activation: a brick departs at a random step after its blockers. A spare brick appears shortly before it is needed.
   */
  activate(): void {
    const { movingBricks, isColocated } = this.layout;
    const sourceObstacle = this.obstacles[0];
    const maxRank =
      isColocated && this.inSourceCount > 0
        ? 0
        : this.landingCount + Math.min(2 * this.maxApproaching, 1 + (this.currentStep * this.maxApproaching) / 30);
    sourceObstacle.clear();
    for (let index = 0; index < movingBricks.length; index++) {
      if (this.phases[index] !== RESTING) continue;
      const { from, start } = movingBricks[index];
      if (from ? this.currentStep >= this.departureSteps[index] : this.landingRanks[index] < maxRank) {
        this.setPhase(index, from ? LEAVING : WAITING);
        this.airborne.push(index);
      } else if (from) sourceObstacle.includeBrick(start, this.halfExtents, index);
    }
  }

  /** Moves a brick along its lane out of the source. */
  private updateLeaving(index: number): void {
    const { positions: p, velocities: v } = this.flock;
    const exit = this.source.exits[index];
    const speed = this.maxSpeed * Math.min(1, this.phaseSteps[index] / 5);
    for (let axis = 0; axis < 3; axis++) v[3 * index + axis] = speed * FACE_DIRECTIONS[exit][axis];
    const axis = exit >> 1;
    if (
      this.phaseSteps[index] < 5 ||
      this.obstacles[0].getSeparation(exit, p[3 * index + axis], this.halfExtents[3 * index + axis]) < LANE_CLEARANCE
    )
      return;
    this.setPhase(index, WAITING);
    this.inSourceCount--;
  }

  private updateWaiting(index: number): void {
    const { movingBricks, isColocated } = this.layout;
    this.flock.aims.set(this.waitingPositions[index], 3 * index);
    if (!movingBricks[index].to) {
      if (this.flightSteps[index] >= ROTATION_STEPS + FADE_STEPS) this.setPhase(index, ARRIVED);
    } else if (
      this.phaseSteps[index] > 20 &&
      this.landingRanks[index] < this.landingCount + this.maxApproaching &&
      !(isColocated && this.inSourceCount > 0)
    ) {
      if (this.supports[index].every((other) => this.phases[other] >= APPROACHING)) this.setPhase(index, APPROACHING);
    }
  }

  /** Seeks the entry of the brick's lane, or a point further out while its supports have not started to land. */
  private updateApproaching(index: number): void {
    const { positions: p, aims } = this.flock;
    const { end } = this.layout.movingBricks[index];
    const exit = this.target.exits[index];
    const axis = exit >> 1;
    const sign = 2 * (exit & 1) - 1;
    const offset = 3 * index + axis;
    let laneEntry =
      sign * end[axis] +
      LANE_CLEARANCE +
      Math.max(0, -this.obstacles[1].getSeparation(exit, end[axis], this.halfExtents[offset]));
    let isReady = this.getRotationProgress(index) === 1;
    let isBehindSupports = true;
    for (const other of this.supports[index]) {
      const supportExtent = sign * p[3 * other + axis] + this.halfExtents[3 * other + axis] + this.halfExtents[offset];
      if (this.phases[other] < LANDING) isReady = false;
      if (this.phases[other] < LANDING)
        laneEntry = Math.max(laneEntry, sign * aims[3 * other + axis] + 1.2 + 2 * this.halfExtents[offset]);
      else if (this.phases[other] === LANDING && sign * p[offset] < supportExtent + 0.3) isBehindSupports = false;
    }
    aims.set(end, 3 * index);
    aims[offset] = sign * (laneEntry + 2 * randomAt(this.layout.seed, index, -4));
    if (!isReady) this.phaseSteps[index] = 0;
    // The inverse mass falls with the waiting time, which guarantees that every brick arrives.
    const age = this.phaseSteps[index];
    this.inverseMasses[index] = 0.3 / (1 + age);
    let lateralDistanceSquared = 0;
    for (let k = 0; k < 3; k++) lateralDistanceSquared += k === axis ? 0 : (p[3 * index + k] - end[k]) ** 2;
    const isOutside =
      this.obstacles[1].getSeparation(exit, p[offset], this.halfExtents[offset]) >= 0 &&
      sign * (p[offset] - end[axis]) > 1;
    if (!isReady || !((isBehindSupports && isOutside && lateralDistanceSquared < (1 + 0.03 * age) ** 2) || age > 400))
      return;
    this.setPhase(index, LANDING);
    this.landingCount++;
  }

  /**
   * Deactivation: the brick ignores the other boids, loses its velocity across the lane, and decelerates to its final
   * position.
   */
  private updateLanding(index: number): void {
    const { positions: p, velocities: v } = this.flock;
    const { end } = this.layout.movingBricks[index];
    const exit = this.target.exits[index];
    const laneAxis = exit >> 1;
    const standoff = this.supports[index].every((other) => this.phases[other] === ARRIVED) ? 0 : 0.2;
    let remainingDistance = 0;
    for (let axis = 0, offset = 3 * index; axis < 3; axis++, offset++) {
      const displacement = end[axis] + standoff * FACE_DIRECTIONS[exit][axis] - p[offset];
      const maxAxisSpeed =
        axis === laneAxis ? Math.min(this.maxSpeed, 0.15 + 0.3 * Math.abs(displacement)) : this.maxSpeed;
      v[offset] = clamp(displacement, -maxAxisSpeed, maxAxisSpeed);
      remainingDistance += Math.abs(displacement - v[offset]);
    }
    if (remainingDistance > 1e-9 || standoff > 0) return;
    this.setPhase(index, ARRIVED);
    this.obstacles[1].includeBrick(end, this.halfExtents, index);
  }

  step(): void {
    const { flock, phases, halfExtents, inverseMasses, obstacles } = this;
    const { positions: p, velocities: v } = flock;
    for (const index of this.airborne) {
      const phase = phases[index];
      this.phaseSteps[index]++;
      if (inverseMasses[index] > 0 && this.flightSteps[index]++ < 2 * ROTATION_STEPS)
        writeHalfExtents(halfExtents, 3 * index, this.layout.movingBricks[index], this.getRotationProgress(index));
      if (phase === LEAVING) this.updateLeaving(index);
      if (phase === APPROACHING) this.updateApproaching(index);
      if (phases[index] === WAITING) this.updateWaiting(index);
      if (phases[index] === LANDING) this.updateLanding(index);
    }
    this.airborne = this.airborne.filter((index) => phases[index] !== ARRIVED);
    const inLanes = this.airborne.filter((index) => inverseMasses[index] === 0);
    const savedStates = inLanes.map((index) => [0, 1, 2].flatMap((axis) => [p[3 * index + axis], v[3 * index + axis]]));
    flock.step(1);
    inLanes.forEach((index, i) => {
      for (let axis = 0; axis < 3; axis++) {
        v[3 * index + axis] = savedStates[i][2 * axis + 1];
        p[3 * index + axis] = savedStates[i][2 * axis] + v[3 * index + axis];
      }
    });
    const constrainBrick = (index: number): void => {
      if (inverseMasses[index] > 0)
        for (const obstacle of obstacles) obstacle.pushOutAgent(flock, halfExtents, index, this.maxSpeed);
    };
    this.airborne.forEach(constrainBrick);
    resolveOverlaps(flock, halfExtents, inverseMasses, constrainBrick);
    this.currentStep++;
  }
}
