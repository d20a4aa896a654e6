import type { Ring } from '../../geometry/polygon/outline.ts';
import { getRingEdges } from '../../geometry/polygon/ring-pairs.ts';
import { type Affine, identityAffine, transformPoint } from '../../math/affine.ts';
import { quatFromAxisAngle, rotateVector } from '../../math/quaternion.ts';
import type { Vec2 } from '../../math/vec2.ts';
import * as vec2 from '../../math/vec2.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import type { Line } from './plane.ts';

// The common representation of folding sequences and crease patterns: planar facets, each with an affine transform at
// any progress.

/** How a facet's edge is drawn: not at all, as an existing crease, or as the next crease. */
export type FacetEdgeStyle = 'none' | 'thin' | 'bold';

/** A planar piece of paper. */
export interface Facet {
  /** Convex and anticlockwise on the unfolded sheet, seen from its coloured side. */
  readonly ring: Ring;
  /** The style of the edge from each vertex to the next. */
  readonly inks: readonly FacetEdgeStyle[];
}

/** An edge along which facets `a` and `b` are connected. */
export interface Joint {
  readonly a: number;
  readonly b: number;
  /** The edge's index in each facet's ring. */
  readonly sideA: number;
  readonly sideB: number;
  /** On the unfolded sheet, in the winding order of a's ring. */
  readonly ends: readonly [Vec2, Vec2];
}

/** The state of all facets at one instant. */
export interface PaperPose {
  /** Per facet, the transform from the unfolded sheet to 3D. Its z axis is the unit normal of the coloured side. */
  readonly places: readonly Affine[];
  /** Per facet, its offset along that normal, in sheet thicknesses. */
  readonly layers: ArrayLike<number>;
}

/** An animation of connected facets. */
export interface Motion {
  readonly facets: readonly Facet[];
  readonly joints: readonly Joint[];
  /** `progress` runs from 0 to 1. */
  poseAt(progress: number): PaperPose;
}

export function toSpace(transform: Affine, [x, y]: Vec2): Vec3 {
  return transformPoint(transform, [x, y, 0]);
}

/**
 * The rotation by `degrees` about the line through `point` along `axis`. It is `mkvar` in McMains, "Procedural
 * Modeling", 1994.
 */
export function turnAboutLine(point: Vec3, axis: Vec3, degrees: number): Affine {
  const rotation = quatFromAxisAngle(axis, degrees);
  const columns = [
    rotateVector(rotation, [1, 0, 0]),
    rotateVector(rotation, [0, 1, 0]),
    rotateVector(rotation, [0, 0, 1]),
  ];
  return Float64Array.of(...columns.flat(), ...vec3.subtract(point, rotateVector(rotation, point)));
}

/** The rotation about a line of the plane z = 0. Positive degrees raise the line's left side toward +z. */
export function rotateAboutCrease({ origin, direction }: Line, degrees: number, bend = identityAffine()): Affine {
  const point = toSpace(bend, origin);
  return turnAboutLine(point, vec3.subtract(toSpace(bend, vec2.addScaled(origin, direction, 1)), point), degrees);
}

/** The 3D positions of all facet vertices at `progress`. */
export function cornersAt(motion: Motion, progress: number): Vec3[] {
  const { places } = motion.poseAt(progress);
  return motion.facets.flatMap(({ ring }, i) => ring.map((vertex) => toSpace(places[i], vertex)));
}

/** The maximum relative change in the length of a facet edge at `progress`. */
export function strainAt(motion: Motion, progress: number): number {
  const { places } = motion.poseAt(progress);
  let max = 0;
  motion.facets.forEach(({ ring }, i) => {
    for (const [a, b] of getRingEdges(ring))
      max = Math.max(
        max,
        Math.abs(vec3.distance(toSpace(places[i], a), toSpace(places[i], b)) / vec2.distance(a, b) - 1),
      );
  });
  return max;
}

export function computeMaxStrain(motion: Motion, sampleCount: number): number {
  return Math.max(...Array.from({ length: sampleCount }, (_, i) => strainAt(motion, (i + 1) / sampleCount)));
}

/** The maximum distance between the two sides of a joint at `progress`. */
export function computeMaxSeparation(motion: Motion, progress: number): number {
  const { places } = motion.poseAt(progress);
  return motion.joints
    .flatMap(({ a, b, ends }) => ends.map((end) => vec3.distance(toSpace(places[a], end), toSpace(places[b], end))))
    .reduce((max, separation) => Math.max(max, separation), 0);
}

/**
 * Longest-path layering of `count` sheets: in each pair, `above` is at least 1 higher than `below`. The result has
 * minimal height and is centred on 0. `pairs` must be in topological order.
 */
export function assignLevels(count: number, pairs: readonly (readonly [below: number, above: number])[]): number[] {
  const depthBelow = new Array<number>(count).fill(0);
  const depthAbove = new Array<number>(count).fill(0);
  for (const [below, above] of pairs) depthBelow[above] = Math.max(depthBelow[above], depthBelow[below] + 1);
  for (const [below, above] of pairs.toReversed())
    depthAbove[below] = Math.max(depthAbove[below], depthAbove[above] + 1);
  return depthBelow.map((depth, i) => (depth - depthAbove[i]) / 2);
}
