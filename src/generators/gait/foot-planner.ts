import { ramp } from '../../math/easing.ts';
import {
  multiplyQuats,
  type Quat,
  quatFromAxisAngle,
  quatFromDirection,
  rotateVector,
  slerp,
} from '../../math/quaternion.ts';
import { clamp, lerp } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { computeAnkleOffset, type LegPose } from './legs.ts';
import type { Route } from './route.ts';
import type { Stride, StridePose } from './stride.ts';

/**
 * One leg of a walker. Positions are relative to the ground point under the body, with +Z as the direction of travel.
 */
export interface LegRig {
  /** The index of the stride's foot that it follows. `phaseLead` is its lead over that foot, in steps. */
  readonly foot: number;
  readonly phaseLead: number;
  /** The position of the sole when standing. */
  readonly restPosition: Vec3;
  /** The position of the hip joint relative to the body's centre. */
  readonly hipOffset: Vec3;
  /** The distance from hip to ankle at full extension. */
  readonly length: number;
}

/** The pose of one foot on a route. */
export interface FootPose {
  readonly ankle: Vec3;
  /** The foot's rotation. `groundRotation` is that of the ground, interpolated between foot placements. */
  readonly rotation: Quat;
  readonly groundRotation: Quat;
  /** The height of the sole in the stride on flat ground. */
  readonly lift: number;
  readonly isPlanted: boolean;
  readonly leg: LegPose;
}

/** The offset and tilt of a planted foot relative to its nominal position on the route. */
interface FootPlacement {
  readonly offset: Vec3;
  readonly tilt: Quat;
}

const UP: Vec3 = [0, 1, 0];
const FLAT_PLACEMENT: FootPlacement = { offset: [0, 0, 0], tilt: [0, 0, 0, 1] };
const PROBE_INTERVALS = 8;
const SWING_SAMPLE_COUNT = 32;
/**
 * As fractions of the sole's length: the clearance required at heel and toe, and the forward shifts that are searched.
 */
const SOLE_MARGIN = 0.06;
const CANDIDATE_SHIFTS = Array.from({ length: 33 }, (_, i) => (i - 16) / 22);
const MAX_SLOPE = 0.8;

/** The upper convex hull (least concave majorant) of uniformly spaced samples. */
function computeUpperHull(values: readonly number[]): number[] {
  const hull = [...values];
  for (let from = 0; from < values.length - 1;) {
    const getSlope = (to: number): number => (values[to] - values[from]) / (to - from);
    let hullIndex = from + 1;
    for (let to = hullIndex; to < values.length; to++) if (getSlope(to) >= getSlope(hullIndex)) hullIndex = to;
    for (let i = from; i < hullIndex; i++) hull[i] = values[from] + getSlope(hullIndex) * (i - from);
    from = hullIndex;
  }
  return hull;
}

/**
 * Maps one foot of a stride onto a route. Its position depends only on its distance along the route, so a planted foot
 * does not slide. Each placement is shifted to where the sole lies flat, and each swing is raised to clear the ground.
 */
export class FootPlanner {
  private readonly stride: Stride;
  private readonly route: Route;
  private readonly leg: LegRig;
  /** Whether the foot rolls from heel to toe. Otherwise it is a point contact. */
  private readonly isRolling: boolean;
  private readonly placementCache = new Map<number, FootPlacement>();
  private readonly clearanceCache = new Map<number, number[]>();

  constructor(stride: Stride, route: Route, leg: LegRig, isRolling: boolean) {
    this.stride = stride;
    this.route = route;
    this.leg = leg;
    this.isRolling = isRolling;
  }

  /** The z coordinates of the heel and the toe in the foot's space. */
  private get soleRange(): readonly [number, number] {
    const { heel, toe } = this.stride.leg;
    return this.isRolling ? [-heel, toe] : [-heel, heel * 2];
  }

  private locateOnRoute({ soles }: StridePose): { position: Vec3; yawRotation: Quat } {
    const { foot, phaseLead, restPosition } = this.leg;
    const { position, heading, grade } = this.route.at(soles[foot][0] - phaseLead * this.stride.stepLength);
    const yawRotation = quatFromAxisAngle(UP, heading);
    return {
      position: vec3.add(
        position,
        rotateVector(yawRotation, [restPosition[0], grade * restPosition[2], restPosition[2]]),
      ),
      yawRotation,
    };
  }

  private getGroundHeight([x, y, z]: Vec3): number {
    return this.route.ground?.heightAt(x, z, y) ?? y;
  }

  private getPlacement(contactIndex: number): FootPlacement {
    if (!this.route.ground) return FLAT_PLACEMENT;
    return this.placementCache.getOrInsertComputed(contactIndex, () => {
      const { position, yawRotation } = this.locateOnRoute(
        this.stride.at(this.stride.contact(this.leg.foot, contactIndex).start),
      );
      const getRelativeHeight = (lateral: number, forward: number): number =>
        this.getGroundHeight(vec3.add(position, rotateVector(yawRotation, [lateral, 0, forward]))) - position[1];
      const [heel, toe] = this.soleRange;
      const soleLength = toe - heel;
      const probeOffsets = Array.from({ length: PROBE_INTERVALS + 1 }, (_, i) =>
        lerp(heel - SOLE_MARGIN * soleLength, toe + SOLE_MARGIN * soleLength, i / PROBE_INTERVALS),
      );
      const candidates = CANDIDATE_SHIFTS.map((fraction) => {
        const heights = probeOffsets.map((probeOffset) => getRelativeHeight(0, fraction * soleLength + probeOffset));
        const slope = clamp(
          (heights[PROBE_INTERVALS] - heights[0]) / (probeOffsets[PROBE_INTERVALS] - probeOffsets[0]),
          -MAX_SLOPE,
          MAX_SLOPE,
        );
        const residuals = heights.map((height, i) => height - slope * probeOffsets[i]);
        const maxResidual = Math.max(...residuals);
        const shift = fraction * soleLength;
        return { shift, slope, maxResidual, cost: 8 * (maxResidual - Math.min(...residuals)) + Math.abs(shift) };
      });
      const { shift, slope, maxResidual } = candidates.reduce((best, candidate) =>
        candidate.cost < best.cost - 1e-9 ? candidate : best,
      );
      const camber =
        (getRelativeHeight(soleLength / 5, shift) - getRelativeHeight(-soleLength / 5, shift)) / (0.4 * soleLength);
      return {
        offset: rotateVector(yawRotation, [0, maxResidual, shift]),
        tilt: quatFromDirection([0, slope, 1], [Math.abs(camber) < MAX_SLOPE ? -camber : 0, 1, -slope]),
      };
    });
  }

  /**
   * The pose after contact `contactIndex`, interpolated between two placements without regard to the ground between
   * them.
   */
  private interpolatePose(contactIndex: number, steps: number, pose: StridePose): FootPose {
    const { stride, leg } = this;
    const fraction = ramp(
      steps,
      stride.contact(leg.foot, contactIndex).end,
      stride.contact(leg.foot, contactIndex + 1).start,
    );
    const from = this.getPlacement(contactIndex);
    const to = this.getPlacement(contactIndex + 1);
    const { position, yawRotation } = this.locateOnRoute(pose);
    const groundRotation = multiplyQuats(yawRotation, slerp(from.tilt, to.tilt, fraction));
    const legPose = pose.legs[leg.foot];
    const lift = pose.soles[leg.foot][1];
    const [forward, up] = this.isRolling
      ? computeAnkleOffset(stride.leg, legPose.pitchDegrees)
      : [0, leg.restPosition[1]];
    const sole = vec3.add(vec3.add(position, vec3.lerp(from.offset, to.offset, fraction)), vec3.scale(UP, lift));
    return {
      ankle: vec3.add(sole, rotateVector(groundRotation, [0, up, forward])),
      rotation: this.isRolling
        ? multiplyQuats(groundRotation, quatFromAxisAngle([1, 0, 0], legPose.pitchDegrees))
        : groundRotation,
      groundRotation,
      lift,
      isPlanted: pose.planted === leg.foot,
      leg: legPose,
    };
  }

  /** The extra height that clears the ground, at uniform samples of a swing. */
  private computeClearance(contactIndex: number, start: number, end: number): number[] {
    const { stride, leg, soleRange } = this;
    const [depth, ball] = this.isRolling ? [stride.leg.ankle, stride.leg.ball] : [leg.restPosition[1], 0];
    const requiredLifts = Array.from({ length: SWING_SAMPLE_COUNT + 1 }, (_, i) => {
      const steps = lerp(start, end, i / SWING_SAMPLE_COUNT);
      const {
        ankle,
        rotation,
        groundRotation,
        leg: legPose,
      } = this.interpolatePose(contactIndex, steps, stride.at(steps));
      const [heel, midfoot, front] = [soleRange[0], ball / 2, ball].map((z) =>
        vec3.add(ankle, rotateVector(rotation, [0, -depth, z])),
      );
      const toes = vec3.add(
        front,
        rotateVector(legPose.pitchDegrees > 0 ? groundRotation : rotation, [0, 0, soleRange[1] - ball]),
      );
      const requiredLift = Math.max(
        ...[heel, midfoot, front, toes].map((point) => this.getGroundHeight(point) - point[1]),
      );
      return requiredLift > 0 ? requiredLift + Math.min(requiredLift, 0.3 * stride.leg.ankle) : 0;
    });
    // Dilate by one sample, since a stair edge may lie between two samples.
    return computeUpperHull(
      requiredLifts.map((requiredLift, i) =>
        i % SWING_SAMPLE_COUNT === 0 ? 0 : Math.max(requiredLifts[i - 1], requiredLift, requiredLifts[i + 1]),
      ),
    );
  }

  /** `pose` is the stride's pose at `steps`, which includes the leg's phase lead. */
  getPose(steps: number, pose: StridePose): FootPose {
    const { stride, leg } = this;
    const contactIndex = stride.contactIndexAt(leg.foot, steps);
    const foot = this.interpolatePose(contactIndex, steps, pose);
    const { end } = stride.contact(leg.foot, contactIndex);
    const { start } = stride.contact(leg.foot, contactIndex + 1);
    if (!this.route.ground || steps <= end || start <= end) return foot;
    const heights = this.clearanceCache.getOrInsertComputed(contactIndex, () =>
      this.computeClearance(contactIndex, end, start),
    );
    const samplePosition = SWING_SAMPLE_COUNT * clamp((steps - end) / (start - end));
    const i = Math.min(Math.floor(samplePosition), SWING_SAMPLE_COUNT - 1);
    return {
      ...foot,
      ankle: vec3.add(foot.ankle, vec3.scale(UP, lerp(heights[i], heights[i + 1], samplePosition - i))),
    };
  }
}
