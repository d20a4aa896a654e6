import { ramp } from '../../math/easing.ts';
import { bisect, findFloorIndex, GRAVITY, wrap } from '../../math/scalar.ts';
import type { Vec2 } from '../../math/vec2.ts';
import { createLegShape, type LegShape } from '../../rig/leg-shape.ts';
import { HEEL_OFF_DEGREES, type LegPose, poseLeg } from './legs.ts';
import { angleCurves, getThighRow, type Splines } from './splines.ts';
import { computeBallisticHip, createPeriodicCycle, type GaitCycle, simulateLowestFootCycle } from './support.ts';

export const SUPPORTS = ['periodic', 'lowest-foot', 'inertia'] as const;
/**
 * How the hip height is determined: by the front foot, by the lowest foot, or by the lowest foot with ballistic flight.
 */
export type Support = (typeof SUPPORTS)[number];

const MIN_FLIGHT_SECONDS = 0.05;

/** Options of a `Stride`. */
export interface StrideOptions {
  readonly leg?: LegShape;
  readonly support?: Support;
  readonly stepSeconds?: number;
  /** The time over which the knees absorb a landing. */
  readonly cushionSeconds?: number;
}

/** A walker's pose in the sagittal plane, on flat ground. Points are [forward, up], and index 0 is the left leg. */
export interface StridePose {
  readonly hip: Vec2;
  readonly soles: readonly Vec2[];
  /** The leg poses that the splines define, before any correction. */
  readonly legs: readonly LegPose[];
  /** The index of the stance foot, or undefined in flight. */
  readonly planted: number | undefined;
  /** The start and end of the current flight phase in steps, or undefined in stance. */
  readonly leap: Vec2 | undefined;
}

/** The interval in which a foot is on the ground, in steps. */
export interface FootContact {
  readonly start: number;
  readonly end: number;
}

/**
 * Evaluates five joint-angle splines as locomotion along a straight line. Time is measured in steps, and may be
 * negative.
 */
export class Stride {
  readonly leg: LegShape;
  readonly stepSeconds: number;
  /** The length of the gait cycle, in steps. */
  readonly period: number;
  /** The mean step length, in metres. */
  readonly stepLength: number;
  /** Whether the cycle has a flight phase. */
  readonly leaps: boolean;
  /** Whether the joint angles always equal those of the splines, with no correction for ground contact. */
  readonly isExact: boolean;
  private readonly curves: readonly ((phase: number) => number)[];
  private readonly cycle: GaitCycle;
  private readonly phaseStarts: readonly number[];
  private readonly contacts: readonly (readonly FootContact[])[];
  private readonly gravity: number;
  private readonly cushionSteps: number;
  private heelOffDegrees = HEEL_OFF_DEGREES;
  /** The height of the front sole above the back sole at heel strike. */
  private readonly soleHeightError: number = 0;
  private readonly initialHipOffset: number = 0;

  constructor(splines: Splines, options: StrideOptions = {}) {
    const { leg = createLegShape(), support = 'periodic', stepSeconds = 0.5, cushionSeconds = 0.15 } = options;
    this.leg = leg;
    this.stepSeconds = stepSeconds;
    this.curves = angleCurves(splines);
    this.gravity = GRAVITY * stepSeconds ** 2;
    this.cushionSteps = cushionSeconds / stepSeconds;
    const getSoles = (steps: number): Vec2[] => this.computeLegPoses(steps).map(({ sole }) => sole);
    if (support === 'periodic') {
      // Solve for the heel-off angle that puts both feet on the ground, if one exists.
      const computeSoleHeightError = (degrees: number): number => {
        this.heelOffDegrees = degrees;
        const [back, front] = getSoles(0);
        return front[1] - back[1];
      };
      const hasRoot = computeSoleHeightError(0) > 0 && computeSoleHeightError(60) < 0;
      this.soleHeightError = computeSoleHeightError(
        hasRoot ? bisect((degrees) => computeSoleHeightError(degrees) < 0, 0, 60) : HEEL_OFF_DEGREES,
      );
      this.cycle = createPeriodicCycle(getSoles);
    } else {
      const inertia = {
        gravity: this.gravity,
        cushionSteps: this.cushionSteps,
        minFlightSteps: MIN_FLIGHT_SECONDS / stepSeconds,
      };
      this.cycle = simulateLowestFootCycle(getSoles, support === 'inertia' ? inertia : undefined);
    }
    const { phases, period, advance } = this.cycle;
    this.period = period;
    this.stepLength = advance / period;
    this.phaseStarts = [...phases.map(({ start }) => start), phases[0].start + period];
    this.leaps = phases.some(({ foot: footIndex }) => footIndex === undefined);
    this.isExact = !this.leaps && Math.abs(this.soleHeightError) < 1e-9;
    this.contacts = [0, 1].map((footIndex) => this.findContacts(footIndex));
    this.initialHipOffset = this.at(0).hip[0];
  }

  private findContacts(footIndex: number): FootContact[] {
    const contacts: FootContact[] = [];
    this.cycle.phases.forEach((cyclePhase, i) => {
      if (cyclePhase.foot !== footIndex) return;
      const adjacentContact = contacts.at(-1)?.end === cyclePhase.start ? contacts.pop() : undefined;
      contacts.push({ start: adjacentContact?.start ?? cyclePhase.start, end: this.phaseStarts[i + 1] });
    });
    // A foot that never touches the ground still needs one placement at which to sample the ground.
    return contacts.length > 0 ? contacts : [{ start: 0, end: 0 }];
  }

  /** Returns the thigh and knee angles of a leg, in degrees. */
  anglesAt(leg: number, steps: number): Vec2 {
    const row = getThighRow(leg, steps);
    const phase = wrap(steps, 1);
    return [this.curves[row](phase), this.curves[row + 1](phase)];
  }

  torsoDegreesAt(steps: number): number {
    return this.curves[4](wrap(steps, 1));
  }

  private computeLegPoses(steps: number): LegPose[] {
    return [0, 1].map((leg) => poseLeg(this.leg, ...this.anglesAt(leg, steps), this.heelOffDegrees));
  }

  /** Returns a foot's contact interval. `index` counts contacts across all cycles. */
  contact(footIndex: number, index: number): FootContact {
    const footContacts = this.contacts[footIndex];
    const { start, end } = footContacts[wrap(index, footContacts.length)];
    const cycleOffset = this.period * Math.floor(index / footContacts.length);
    return { start: start + cycleOffset, end: end + cycleOffset };
  }

  /** Returns the index of a foot's last contact that starts at or before `steps`. */
  contactIndexAt(footIndex: number, steps: number): number {
    const footContacts = this.contacts[footIndex];
    const cycleIndex = Math.floor((steps - footContacts[0].start) / this.period);
    return (
      cycleIndex * footContacts.length +
      Math.max(
        0,
        footContacts.findLastIndex(({ start }) => start <= steps - cycleIndex * this.period),
      )
    );
  }

  /** Returns the pose at time `steps`. */
  at(steps: number): StridePose {
    const cycleIndex = Math.floor((steps - this.phaseStarts[0]) / this.period);
    const cycleSteps = steps - cycleIndex * this.period;
    const phaseIndex = Math.min(findFloorIndex(this.phaseStarts, cycleSteps), this.phaseStarts.length - 2);
    const cyclePhase = this.cycle.phases[phaseIndex];
    const legs = this.computeLegPoses(cycleSteps);
    const [forward, up] =
      cyclePhase.foot === undefined
        ? computeBallisticHip(cyclePhase, this.gravity, cycleSteps)
        : [cyclePhase.forward - legs[cyclePhase.foot].sole[0], -legs[cyclePhase.foot].sole[1]];
    const hipForward = forward + cycleIndex * this.cycle.advance - this.initialHipOffset;
    const soles = legs.map(({ sole }): Vec2 => [hipForward + sole[0], up + sole[1]]);
    if (cyclePhase.foot === undefined) {
      const leap: Vec2 = [cyclePhase.start + steps - cycleSteps, this.phaseStarts[phaseIndex + 1] + steps - cycleSteps];
      return { hip: [hipForward, up], soles, legs, planted: undefined, leap };
    }
    // Remove the height difference between the soles at heel strike by flexing a knee during the adjacent half step.
    const swingFoot = 1 - cyclePhase.foot;
    const phase = wrap(cycleSteps, 1);
    const earlyWeight = 1 - ramp(phase, 0, 0.5);
    const lateWeight = ramp(phase, 0.5, 1);
    const hipCorrection = Math.abs(this.soleHeightError) * (this.soleHeightError > 0 ? lateWeight : earlyWeight);
    soles[swingFoot] = [soles[swingFoot][0], soles[swingFoot][1] + this.soleHeightError * (earlyWeight - lateWeight)];
    const { start = -Infinity, speed = 0 } = cyclePhase.landing ?? {};
    const fraction = Math.min(1, (cycleSteps - start) / this.cushionSteps);
    const compression = speed * this.cushionSteps * fraction * (1 - fraction) ** 2;
    const maxCompression = Math.max(1e-9, up / 2);
    return {
      hip: [hipForward, up - hipCorrection - maxCompression * Math.tanh(compression / maxCompression)],
      soles,
      legs,
      planted: cyclePhase.foot,
      leap: undefined,
    };
  }
}
