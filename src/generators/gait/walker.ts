import { multiplyQuats, type Quat, quatFromAxisAngle, rotateVector } from '../../math/quaternion.ts';
import { lerp, RADIANS_PER_DEGREE } from '../../math/scalar.ts';
import type { Vec2 } from '../../math/vec2.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { FootPlanner, type FootPose, type LegRig } from './foot-planner.ts';
import type { Route } from './route.ts';
import type { Stride } from './stride.ts';

/** The arrangement of a body on its legs. */
export interface BodyRig {
  readonly legs: readonly LegRig[];
  /** Whether the body stays upright on rolling feet. Otherwise it has point feet and pitches with the slope. */
  readonly isUpright: boolean;
  /** The body's distance below the stride's hip, in metres. */
  readonly crouch?: number;
  /** The amplitude of the lateral sway toward the stance foot, in metres. */
  readonly sway?: number;
}

/** The pose of a walker's body and feet on its route. */
export interface WalkerPose {
  /** The route's point under the body. `yawRotation` is the route's heading there. */
  readonly groundPosition: Vec3;
  readonly yawRotation: Quat;
  readonly body: Vec3;
  readonly rotation: Quat;
  readonly feet: readonly FootPose[];
  readonly leap: Vec2 | undefined;
}

/** The sampling rate of the body's required drop, and the radius of its smoothing filter in samples. */
const SAMPLES_PER_STEP = 24;
const FILTER_RADIUS = 6;
/**
 * The maximum extension of a leg that reaches for the ground, as a fraction of its length. It avoids knee popping at
 * the IK singularity.
 */
const MAX_EXTENSION = 0.992;

/**
 * Moves any number of legs along a route with one stride. The body is at the mean of their hip positions, lowered until
 * every foot is reachable.
 */
export class Walker {
  readonly stride: Stride;
  readonly route: Route;
  readonly rig: BodyRig;
  private readonly footPlanners: readonly FootPlanner[];
  private readonly phaseLeads: readonly number[];
  private readonly requiredDropCache = new Map<number, number>();
  private readonly smoothedDropCache = new Map<number, number>();

  constructor(stride: Stride, route: Route, rig: BodyRig) {
    this.stride = stride;
    this.route = route;
    this.rig = rig;
    this.footPlanners = rig.legs.map((leg) => new FootPlanner(stride, route, leg, rig.isUpright));
    this.phaseLeads = [...new Set(rig.legs.map(({ phaseLead }) => phaseLead))];
  }

  private computeNominalPose(steps: number): WalkerPose {
    const { stride, phaseLeads } = this;
    const { legs, isUpright, crouch = 0, sway = 0 } = this.rig;
    const poses = phaseLeads.map((lead) => stride.at(steps + lead));
    const forward =
      poses.reduce((sum, { hip }, i) => sum + hip[0] - phaseLeads[i] * stride.stepLength, 0) / phaseLeads.length;
    const up = poses.reduce((sum, { hip }) => sum + hip[1], 0) / phaseLeads.length;
    const { position: groundPosition, heading, grade } = this.route.at(forward);
    const yawRotation = quatFromAxisAngle([0, 1, 0], heading);
    return {
      groundPosition,
      yawRotation,
      body: vec3.add(
        groundPosition,
        rotateVector(yawRotation, [-sway * Math.sin(Math.PI * (steps - 0.1)), up - crouch, 0]),
      ),
      rotation: isUpright
        ? yawRotation
        : multiplyQuats(yawRotation, quatFromAxisAngle([1, 0, 0], -Math.atan(0.8 * grade) / RADIANS_PER_DEGREE)),
      feet: legs.map(({ phaseLead }, i) =>
        this.footPlanners[i].getPose(steps + phaseLead, poses[phaseLeads.indexOf(phaseLead)]),
      ),
      leap: poses.every(({ leap }) => leap) ? poses[0].leap : undefined,
    };
  }

  /** The distance by which the body must be lowered for a leg of `legLength` to reach its foot. */
  private computeRequiredDrop({ body, rotation, feet }: WalkerPose, legIndex: number, legLength: number): number {
    const [x, y, z] = vec3.subtract(
      vec3.add(body, rotateVector(rotation, this.rig.legs[legIndex].hipOffset)),
      feet[legIndex].ankle,
    );
    const maxHeightSquared = legLength * legLength - x * x - z * z;
    return y <= 0 ? 0 : Math.max(0, y - Math.sqrt(Math.max(0, maxHeightSquared)) - 1e-12);
  }

  private getRequiredDrop(sampleIndex: number): number {
    return this.requiredDropCache.getOrInsertComputed(sampleIndex, () => {
      const pose = this.computeNominalPose(sampleIndex / SAMPLES_PER_STEP);
      const requiredDrops = this.rig.legs.map(({ length }, i) => {
        const posedLength = this.rig.isUpright ? Math.hypot(...pose.feet[i].leg.ankle) : 0;
        return this.computeRequiredDrop(pose, i, Math.max(MAX_EXTENSION * length, posedLength));
      });
      return Math.max(...requiredDrops);
    });
  }

  /** A smooth upper bound of the required drop: a running maximum followed by a triangle filter. */
  private getSmoothedDrop(steps: number): number {
    const getSample = (sampleIndex: number): number =>
      this.smoothedDropCache.getOrInsertComputed(sampleIndex, () => {
        const requiredDrops = Array.from({ length: 4 * FILTER_RADIUS + 1 }, (_, i) =>
          this.getRequiredDrop(sampleIndex + i - 2 * FILTER_RADIUS),
        );
        let sum = 0;
        for (let i = 0; i <= 2 * FILTER_RADIUS; i++)
          sum +=
            (FILTER_RADIUS + 1 - Math.abs(i - FILTER_RADIUS)) *
            Math.max(...requiredDrops.slice(i, i + 2 * FILTER_RADIUS + 1));
        return sum / (FILTER_RADIUS + 1) ** 2;
      });
    const sampleIndex = Math.floor(steps * SAMPLES_PER_STEP);
    return lerp(getSample(sampleIndex), getSample(sampleIndex + 1), steps * SAMPLES_PER_STEP - sampleIndex);
  }

  /** The body's position in stance. Bent legs on flat ground need no look-ahead filter. */
  private computeStanceBodyPosition(steps: number, pose: WalkerPose): Vec3 {
    const { legs, isUpright } = this.rig;
    const requiredDrops = legs.map(({ length }, i) =>
      pose.feet[i].isPlanted ? this.computeRequiredDrop(pose, i, length) : 0,
    );
    return vec3.subtract(pose.body, [
      0,
      Math.max(isUpright || this.route.ground ? this.getSmoothedDrop(steps) : 0, ...requiredDrops),
      0,
    ]);
  }

  getPose(steps: number): WalkerPose {
    const pose = this.computeNominalPose(steps);
    if (!pose.leap) return { ...pose, body: this.computeStanceBodyPosition(steps, pose) };
    // Flight is ballistic, so the ground's offset from the stride's parabola is interpolated linearly.
    const [start, end] = pose.leap;
    const [from, to] = pose.leap.map((time) => {
      const boundaryPose = this.computeNominalPose(time);
      const [x, y, z] = this.computeStanceBodyPosition(time, boundaryPose);
      return [x, y - boundaryPose.body[1] + boundaryPose.groundPosition[1], z];
    });
    const [x, y, z] = from.map((value, axis) => lerp(value, to[axis], (steps - start) / (end - start)));
    return { ...pose, body: [x, y + pose.body[1] - pose.groundPosition[1], z] };
  }
}
