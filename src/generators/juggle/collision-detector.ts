import { GRAVITY, RADIANS_PER_DEGREE } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { createLegShape } from '../../rig/leg-shape.ts';
import type { PropVisit } from './hand-cycles.ts';
import type { MotionPlan, PropPose } from './plan.ts';
import type { PropKind } from './props.ts';

// Props rotate only about x, so each stays in a plane of constant x.

/** A time interval in which a prop is either held or in flight. */
export interface PropInterval {
  readonly visit: PropVisit;
  readonly isAirborne: boolean;
  readonly from: number;
  readonly to: number;
}

/** Two intervals that overlap in time, or one flight to test against the juggler's body. */
export interface CollisionCandidate {
  readonly intervals: readonly PropInterval[];
  readonly from: number;
  readonly to: number;
}

const LEG_SHAPE = createLegShape();
export const HIP_HEIGHT = LEG_SHAPE.thigh + LEG_SHAPE.shin + LEG_SHAPE.ankle - 0.012;
/** Rounded boxes that bound the head and the torso in every pose: centre, inner half extent and corner radius. */
const BODY_COLLIDERS: readonly (readonly [Vec3, Vec3, number])[] = [
  [[0, HIP_HEIGHT + 0.675, -0.008], [0.02, 0, 0.02], 0.16],
  [[0, HIP_HEIGHT + 0.2, 0.005], [0.085, 0.19, 0], 0.125],
];
/** The minimum distance by which a separation may close between two samples, in metres. */
const MIN_ADVANCE_DISTANCE = 0.004;
/** The amount by which a hand's total and lateral speeds may exceed those of its catches and throws, in m/s. */
const HAND_SPEED_MARGIN = 2;
/**
 * Props in one hand only move between its slots, so a few samples suffice. They may overlap by the tolerance, in
 * metres.
 */
const IN_HAND_SAMPLE_COUNT = 8;
const IN_HAND_TOLERANCE = 0.006;
const BODY_MAX_Z = Math.max(
  ...BODY_COLLIDERS.map(([center, halfExtent, radius]) => center[2] + halfExtent[2] + radius),
);

const computeLength = (x: number, y: number, z: number): number => Math.sqrt(x * x + y * y + z * z);

/** Broad phase: finds every collision candidate in the time interval [start, end] by sweep and prune. */
export function findCollisionCandidates(plan: MotionPlan, start: number, end: number): CollisionCandidate[] {
  const intervals = plan.visits
    .flatMap((visit): PropInterval[] => {
      const flight = plan.flights.get(visit);
      const to = flight?.from.time ?? (visit.next ? plan.getStartTime(visit.next) : Infinity);
      const hold = { visit, isAirborne: false, from: plan.getStartTime(visit), to };
      return flight ? [hold, { visit, isAirborne: true, from: to, to: flight.to.time }] : [hold];
    })
    .filter(({ from, to }) => to > start && from < end)
    .sort((a, b) => Math.max(start, a.from) - Math.max(start, b.from));
  return intervals.flatMap((interval, i) => {
    const candidates: CollisionCandidate[] = [];
    if (interval.isAirborne)
      candidates.push({ intervals: [interval], from: Math.max(start, interval.from), to: Math.min(end, interval.to) });
    for (let k = i + 1; k < intervals.length && intervals[k].from < interval.to; k++) {
      const from = Math.max(start, intervals[k].from);
      const to = Math.min(end, interval.to, intervals[k].to);
      candidates.push({ intervals: [interval, intervals[k]], from, to });
    }
    return candidates;
  });
}

/** Continuous collision detection by conservative advancement, between props and between a prop and the juggler. */
export class CollisionDetector {
  /** The number of poses evaluated so far. */
  evaluationCount = 0;
  private readonly plan: MotionPlan;
  private readonly kind: PropKind;
  /** The radius of a prop's bounding sphere about its origin. `halfThickness` is its half extent along x. */
  private readonly boundingRadius: number;
  private readonly halfThickness: number;
  /** Scratch buffers for two props: y, z and radius per collision sphere. */
  private readonly sphereBuffers: Float64Array[];

  constructor(plan: MotionPlan) {
    const { collisionSpheres, disc } = plan.kind;
    this.plan = plan;
    this.kind = plan.kind;
    this.boundingRadius = Math.max(...collisionSpheres.map(([x, y, z, radius]) => Math.hypot(x, y, z) + radius));
    this.halfThickness = disc?.[0] ?? Math.max(...collisionSpheres.map(([, , , radius]) => radius));
    this.sphereBuffers = [0, 1].map(() => new Float64Array(3 * collisionSpheres.length));
  }

  /** Returns the first time at which a candidate's separation is below `margin`, if any. */
  findContactTime({ intervals, from, to }: CollisionCandidate, margin: number): number | undefined {
    const [first, second] = intervals;
    const flight = second ? undefined : this.plan.flights.get(first.visit);
    if (flight && Math.min(flight.from.position[2], flight.to.position[2]) - this.boundingRadius - margin > BODY_MAX_Z)
      return undefined;
    const isInHand =
      second && !first.isAirborne && !second.isAirborne && first.visit.cycle.hand === second.visit.cycle.hand;
    const [speed, lateralSpeed] = this.computeClosingSpeedBounds(intervals);
    for (let t = from; t < to; this.evaluationCount += intervals.length) {
      const a = this.plan.getPropPose(first.visit, t);
      const b = second && this.plan.getPropPose(second.visit, t);
      const separation = (b ? this.computePropDistance(a, b) : this.computePropBodyDistance(a)) - margin;
      if (separation < (isInHand ? -IN_HAND_TOLERANCE : 0)) return t;
      const lateralSeparation = b ? Math.abs(a.place[0] - b.place[0]) - 2 * this.halfThickness - margin : 0;
      t += isInHand
        ? (to - from) / IN_HAND_SAMPLE_COUNT + 1e-9
        : Math.max(Math.max(separation, MIN_ADVANCE_DISTANCE) / speed, lateralSeparation / lateralSpeed);
    }
    return undefined;
  }

  /** The depth of a collision at time `t`: 0 when the bounding spheres touch, and 1 when the origins coincide. */
  computeOverlapRatio({ intervals }: CollisionCandidate, t: number): number {
    const [a, b] = intervals.map(({ visit }) => this.plan.getPropPose(visit, t).place);
    return b ? Math.max(0, 1 - vec3.distance(a, b) / (2 * this.boundingRadius)) : 1;
  }

  /** Upper bounds on the closing speed of two props and on that of their planes, in m/s. */
  private computeClosingSpeedBounds(intervals: readonly PropInterval[]): [number, number] {
    const { flights } = this.plan;
    const [a, b] = intervals.map(({ visit, isAirborne }) => (isAirborne ? flights.get(visit) : undefined));
    const getTipSpeed = (spin: number): number => this.boundingRadius * spin * RADIANS_PER_DEGREE;
    if (a && b) {
      const [x, y, z] = vec3.subtract(a.from.velocity, b.from.velocity);
      // Both have the same acceleration, so their relative velocity is constant.
      const verticalSpeed = y - GRAVITY * (b.from.time - a.from.time);
      return [computeLength(x, verticalSpeed, z) + getTipSpeed(a.spin + b.spin) + 1e-3, Math.abs(x) + 1e-3];
    }
    let speed = 0;
    let lateralSpeed = 0;
    for (const { visit, isAirborne } of intervals) {
      let maxSpeed = 0;
      let maxLateralSpeed = 0;
      const includeFlight = (adjacentVisit: PropVisit | undefined): void => {
        const flight = adjacentVisit && flights.get(adjacentVisit);
        if (!flight) return;
        maxSpeed = Math.max(
          maxSpeed,
          Math.max(vec3.length(flight.from.velocity), vec3.length(flight.to.velocity)) + getTipSpeed(flight.spin),
        );
        maxLateralSpeed = Math.max(maxLateralSpeed, Math.abs(flight.from.velocity[0]));
      };
      if (isAirborne) includeFlight(visit);
      else
        for (const heldVisit of visit.cycle.visits)
          for (const adjacentVisit of [heldVisit, heldVisit.previous]) includeFlight(adjacentVisit);
      speed += maxSpeed + (isAirborne ? 0 : HAND_SPEED_MARGIN);
      lateralSpeed += maxLateralSpeed + (isAirborne ? 1e-3 : HAND_SPEED_MARGIN);
    }
    return [speed, lateralSpeed];
  }

  private transformSpheres({ place, rotation: [q, , , w] }: PropPose, out: Float64Array): Float64Array {
    const cos = 1 - 2 * q * q;
    const sin = 2 * q * w;
    const { collisionSpheres } = this.kind;
    for (let n = 0; n < collisionSpheres.length; n++) {
      const sphere = collisionSpheres[n];
      out[3 * n] = place[1] + cos * sphere[1] - sin * sphere[2];
      out[3 * n + 1] = place[2] + sin * sphere[1] + cos * sphere[2];
      out[3 * n + 2] = sphere[3];
    }
    return out;
  }

  /** The signed distance between two props, or a lower bound when they are far apart. */
  private computePropDistance(a: PropPose, b: PropPose): number {
    const x = a.place[0] - b.place[0];
    const y = a.place[1] - b.place[1];
    const z = a.place[2] - b.place[2];
    const { disc, collisionSpheres } = this.kind;
    if (disc) return Math.max(Math.abs(x) - 2 * disc[0], computeLength(0, y, z) - 2 * disc[1]);
    const lowerBound = Math.max(computeLength(x, y, z) - 2 * this.boundingRadius, Math.abs(x) - 2 * this.halfThickness);
    if (lowerBound > 3 * MIN_ADVANCE_DISTANCE || collisionSpheres.length === 1) return lowerBound;
    const spheresA = this.transformSpheres(a, this.sphereBuffers[0]);
    const spheresB = this.transformSpheres(b, this.sphereBuffers[1]);
    let minDistance = Infinity;
    for (let i = 0; i < spheresA.length; i += 3) {
      for (let k = 0; k < spheresB.length; k += 3)
        minDistance = Math.min(
          minDistance,
          computeLength(x, spheresA[i] - spheresB[k], spheresA[i + 1] - spheresB[k + 1]) -
            spheresA[i + 2] -
            spheresB[k + 2],
        );
    }
    return minDistance;
  }

  private computePropBodyDistance(pose: PropPose): number {
    const [x, y, z] = pose.place;
    const lowerBound = computeBodyDistance(x, y, z) - this.boundingRadius;
    if (lowerBound > 10 * MIN_ADVANCE_DISTANCE) return lowerBound;
    const spheres = this.transformSpheres(pose, this.sphereBuffers[0]);
    let minDistance = Infinity;
    for (let i = 0; i < spheres.length; i += 3)
      minDistance = Math.min(minDistance, computeBodyDistance(x, spheres[i], spheres[i + 1]) - spheres[i + 2]);
    return minDistance;
  }
}

function computeBodyDistance(x: number, y: number, z: number): number {
  const getExcess = (offset: number, halfExtent: number): number => Math.max(0, Math.abs(offset) - halfExtent);
  let minDistance = Infinity;
  for (const collider of BODY_COLLIDERS) {
    const center = collider[0];
    const halfExtent = collider[1];
    minDistance = Math.min(
      minDistance,
      computeLength(
        getExcess(x, halfExtent[0]),
        getExcess(y - center[1], halfExtent[1]),
        getExcess(z - center[2], halfExtent[2]),
      ) - collider[2],
    );
  }
  return minDistance;
}
