import { checkCount } from '../../base/checks.ts';
import { formatValue, InputError } from '../../base/errors.ts';
import type { Curve } from '../../math/curve.ts';
import { clamp, lerp } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { CONTACT_MARGIN, type Obstacles } from './obstacles.ts';
import { routeAroundObstacles, type Waypoint } from './route.ts';
import type { SegmentQuery } from './segment-query.ts';

// Coleman and Singh, "Cords: Keyframe Control of Curves with Physical Properties" (2004). A segment connects the tip of
// the cord to a target that moves along the guide. Where that segment meets an obstacle the cord grows to the contact,
// and the tip always advances along the segment at a rate that the stiffness sets.

/** Options of `growCord`. */
export interface CordOptions {
  /** From 0, a taut string, to 1, the guide itself. Default: 0. */
  readonly stiffness?: number;
  /** Default: the length that reaches the end of the guide. */
  readonly length?: number;
  /** From 0, where the cord keeps its length, to 1, where it always reaches the guide's end. Default: 0. */
  readonly elasticity?: number;
  /** The clearance between the centre line and obstacles. */
  readonly radius?: number;
  readonly obstacles?: Obstacles;
  /** Steps along the guide. Default: 400. */
  readonly steps?: number;
}

const MAX_RECURSION_DEPTH = 24;
/**
 * The minimum radius, as a fraction of the guide length, so that even a cord with no thickness stays on one side of a
 * surface.
 */
const MIN_RELATIVE_RADIUS = 2e-5;

/** The rate a in g′(u) = a (f(u) − g(u)), where u is the fraction of the guide's length. */
export function rateOf(stiffness: number): number {
  return (16 * stiffness) / (1 - stiffness);
}

export function computeCumulativeLengths(line: readonly Vec3[]): Float64Array {
  const lengths = new Float64Array(line.length);
  for (let i = 1; i < line.length; i++) lengths[i] = lengths[i - 1] + vec3.distance(line[i - 1], line[i]);
  return lengths;
}

/** Grows a centre line. Invariant: the segment from its tip to `target` is collision-free. */
class CenterLineBuilder {
  readonly line: Vec3[];
  target: Vec3;
  private readonly obstacles: Obstacles | undefined;
  private readonly segmentQuery: SegmentQuery | undefined;
  private readonly radius: number;

  constructor(start: Vec3, obstacles: Obstacles | undefined, radius: number) {
    this.line = [start];
    this.target = start;
    this.obstacles = obstacles;
    this.radius = radius;
    this.segmentQuery = obstacles?.sightFor(radius);
  }

  get tip(): Vec3 {
    return this.line[this.line.length - 1];
  }

  /** Moves the target to `point`, bisecting the step until it cannot tunnel through an obstacle. */
  moveTarget(point: Vec3, depth = 0): void {
    const next = this.obstacles?.pushedOut(point, this.radius) ?? point;
    if (this.wrapToward(next, depth < MAX_RECURSION_DEPTH / 2 ? this.target : next)) this.target = next;
    else {
      this.moveTarget(this.getMidTarget(next), depth + 1);
      this.moveTarget(next, depth + 1);
    }
  }

  /**
   * The midpoint between the target and `point`. If it penetrates a corner, it is lifted over that corner instead of to
   * one side.
   */
  private getMidTarget(point: Vec3): Vec3 {
    const { obstacles, radius, target } = this;
    const midpoint = vec3.lerp(target, point, 0.5);
    const penetration = radius - (obstacles?.clearance(midpoint, radius) ?? radius);
    if (!obstacles || penetration < radius / 2) return midpoint;
    return vec3.add(
      midpoint,
      vec3.scale(vec3.normalize(vec3.add(obstacles.outward(target), obstacles.outward(point))), penetration),
    );
  }

  /**
   * Wraps around the obstacles between the tip and `end`. Returns false if the step from `previousEnd` was too large to
   * resolve.
   */
  private wrapToward(end: Vec3, previousEnd: Vec3, depth = 0): boolean {
    const { obstacles, segmentQuery, radius, tip } = this;
    const edgeContact = segmentQuery?.findContact(tip, end, previousEnd);
    if (edgeContact === 'step-too-large') return false;
    if (
      !obstacles ||
      !edgeContact ||
      edgeContact.fraction === 0 ||
      edgeContact.fraction === 1 ||
      depth > MAX_RECURSION_DEPTH
    )
      return true;
    const outward = vec3.normalize(vec3.subtract(vec3.lerp(tip, end, edgeContact.fraction), edgeContact.edgePoint));
    let contact = vec3.add(edgeContact.edgePoint, vec3.scale(outward, radius * (1 + CONTACT_MARGIN)));
    if (!segmentQuery?.isClear(contact)) {
      contact = obstacles.pushedOut(contact, radius);
      // A gap narrower than the cord has no valid contact point, so the cord passes straight through.
      if (obstacles.clearance(contact, radius) < radius) return true;
    }
    this.wrapToward(contact, contact, depth + 2);
    this.line.push(contact);
    return this.wrapToward(end, end, depth + 1);
  }

  advanceTip(fraction: number): void {
    if (fraction > 0 && vec3.distance(this.tip, this.target) > 0)
      this.line.push(vec3.lerp(this.tip, this.target, fraction));
  }

  /** Extends the line by `length` along its last tangent, sliding along any obstacle. */
  extend(length: number, maxStep: number): void {
    let direction = vec3.normalize(
      vec3.subtract(
        this.tip,
        this.line.findLast((point) => vec3.distance(point, this.tip) > 1e-3 * this.radius) ?? this.tip,
      ),
    );
    for (let remaining = length, iterationsLeft = 1e5; remaining > 0 && iterationsLeft > 0; iterationsLeft--) {
      const from = this.tip;
      const step = this.obstacles
        ? Math.max(this.radius / 2, this.obstacles.clearance(from, maxStep) - this.radius)
        : remaining;
      this.moveTarget(vec3.add(from, vec3.scale(direction, step)));
      this.advanceTip(1);
      const distance = vec3.distance(from, this.tip);
      direction = distance > step / 20 ? vec3.normalize(vec3.subtract(this.tip, from)) : vec3.perpendicular(direction);
      remaining -= distance;
    }
  }
}

function truncateLine(line: readonly Vec3[], length: number): Vec3[] {
  const lengths = computeCumulativeLengths(line);
  const firstBeyond = lengths.findIndex((arcLength) => arcLength > length);
  if (firstBeyond < 1) return [...line];
  return [
    ...line.slice(0, firstBeyond),
    vec3.lerp(
      line[firstBeyond - 1],
      line[firstBeyond],
      (length - lengths[firstBeyond - 1]) / (lengths[firstBeyond] - lengths[firstBeyond - 1]),
    ),
  ];
}

/** Computes the centre line of a cord that follows a guide and wraps around obstacles. */
export function growCord(guide: Curve, options: CordOptions = {}): Vec3[] {
  const { stiffness = 0, elasticity = 0, length, obstacles, steps = 400 } = options;
  checkCount(steps, 1, "a cord's step count");
  for (const [name, value] of Object.entries({ stiffness, elasticity, length, radius: options.radius }))
    if (value !== undefined && !Number.isFinite(value))
      throw new InputError(`a cord's ${name} is ${formatValue(value)}`, { hint: 'Give a finite number.' });
  const radius = Math.max(options.radius ?? 0, MIN_RELATIVE_RADIUS * guide.length);
  const waypoints: Waypoint[] = [];
  for (let i = 0; i <= steps; i++) waypoints.push({ u: i / steps, point: guide.pointAt(i / steps) });
  const route = obstacles ? routeAroundObstacles(waypoints, obstacles, radius) : waypoints;
  const builder = new CenterLineBuilder(route[0].point, obstacles, radius);
  const rate = rateOf(clamp(stiffness));
  for (let i = 1; i < route.length; i++) {
    const decay = rate * (route[i].u - route[i - 1].u);
    const fraction = -Math.expm1(-decay);
    // This target solves the differential equation exactly for a guide that is linear within the step.
    builder.moveTarget(vec3.lerp(route[i - 1].point, route[i].point, decay < 1e-4 ? 0.5 : 1 / fraction - 1 / decay));
    builder.advanceTip(fraction);
  }
  builder.moveTarget(route[route.length - 1].point);
  builder.advanceTip(1);
  if (length === undefined) return builder.line;
  const naturalLength = computeCumulativeLengths(builder.line)[builder.line.length - 1];
  const targetLength = lerp(Math.max(0, length), naturalLength, clamp(elasticity));
  builder.extend(targetLength - naturalLength, guide.length / 8);
  return truncateLine(builder.line, targetLength);
}
