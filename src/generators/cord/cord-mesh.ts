import type { Mesh } from '../../geometry/mesh/mesh.ts';
import { surface } from '../../geometry/primitives/parametric-surface.ts';
import { computeRotationMinimizingNormals } from '../../math/curve.ts';
import { findFloorIndex, getUnitCirclePoint, lerp, RADIANS_PER_DEGREE, wrap } from '../../math/scalar.ts';
import type { Vec2 } from '../../math/vec2.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { computeCumulativeLengths } from './grow.ts';
import { CONTACT_MARGIN, type Obstacles } from './obstacles.ts';

export const STYLES = ['rope', 'tube', 'ribbon'] as const;
export type CordStyle = (typeof STYLES)[number];

export interface CrossSection {
  readonly style: CordStyle;
  readonly thickness: number;
  readonly width: number;
  /** Degrees from one end to the other. */
  readonly twist: number;
}

/**
 * The lay length of a rope: its strands make one revolution in this many diameters, unless that needs more rings than
 * it has.
 */
const LAY_LENGTH = 3.5;
const RINGS_PER_LAY = 9;
const GROOVE_RADIUS = 0.62;
const MAX_LIFT_PASSES = 6;

/** Anticlockwise, with x across the width and y across the thickness. Each goes from -1 to 1. */
const PROFILES: Readonly<Record<CordStyle, readonly Vec2[]>> = {
  tube: Array.from({ length: 12 }, (_, i) => getUnitCirclePoint(30 * i)),
  rope: Array.from({ length: 12 }, (_, i) => {
    const [x, y] = getUnitCirclePoint(30 * i);
    const radius = [GROOVE_RADIUS, 0.93, 1, 0.93][i % 4];
    return [radius * x, radius * y];
  }),
  ribbon: [
    [1, 0],
    [0.96, 1],
    [0.9, 1],
    [-0.9, 1],
    [-0.96, 1],
    [-1, 0],
    [-0.96, -1],
    [-0.9, -1],
    [0.9, -1],
    [0.96, -1],
  ],
};

/** The faces and UVs of a cord, with placeholder positions. A rope has darker vertex colours in its grooves. */
export function createCordTemplate(style: CordStyle, segments: number): Mesh & Required<Pick<Mesh, 'normals'>> {
  const columns = PROFILES[style].length;
  const mesh = surface((u, v) => [...getUnitCirclePoint(360 * u), v], {
    columns,
    rows: segments,
    closedU: true,
    caps: true,
  });
  const normalIndices = mesh.cornerVertices.map((vertex, corner) =>
    corner < 4 * columns * segments ? vertex : columns * (segments + 1) + Number(vertex >= columns),
  );
  const shades = mesh.positions.map((_, i) => (Math.floor(i / 3) % 4 === 0 ? 0.35 : 1));
  return {
    ...mesh,
    normals: { values: new Float32Array(mesh.positions.length + 6), cornerIndices: normalIndices },
    colors: style === 'rope' ? { values: shades } : undefined,
  };
}

function resampleByArcLength(line: readonly Vec3[], lengths: Float64Array, segments: number): Vec3[] {
  return Array.from({ length: segments + 1 }, (_, ring) => {
    const arcLength = (lengths[line.length - 1] * ring) / segments;
    const i = findFloorIndex(lengths, arcLength);
    return i < line.length - 1
      ? vec3.lerp(line[i], line[i + 1], (arcLength - lengths[i]) / (lengths[i + 1] - lengths[i]))
      : line[i];
  });
}

/** Evenly spaced rings cut the corners of the centre line, so each chord is pushed out of the obstacles again. */
function liftChords(centers: Vec3[], obstacles: Obstacles, radius: number): void {
  const query = obstacles.sightFor(radius * (1 - CONTACT_MARGIN));
  for (let i = 1; i < centers.length; i++) {
    for (let pass = 0; pass < MAX_LIFT_PASSES; pass++) {
      const from = centers[i - 1];
      const to = centers[i];
      if (
        obstacles.clearance(vec3.lerp(from, to, 0.5), 2 * radius + Math.hypot(...vec3.subtract(to, from))) >
        radius + Math.hypot(...vec3.subtract(to, from)) / 2
      )
        break;
      const contact = query.findContact(from, to);
      const points = [0.5, ...(typeof contact === 'object' ? [contact.fraction] : [])].map((fraction) =>
        vec3.lerp(from, to, fraction),
      );
      const violation = points.find((point) => obstacles.clearance(point, radius) < radius * (1 - CONTACT_MARGIN));
      if (!violation) break;
      const lift = vec3.subtract(obstacles.pushedOut(violation, radius), violation);
      centers[i - 1] = vec3.add(from, lift);
      centers[i] = vec3.add(to, lift);
    }
  }
}

/**
 * Per ring, the roll in radians at which a ribbon lies flat on the obstacle. It is interpolated linearly between
 * contacts.
 */
function computeRibbonAngles(
  centers: readonly Vec3[],
  sides: readonly Vec3[],
  ups: readonly Vec3[],
  obstacles: Obstacles,
  maxDistance: number,
): number[] {
  const rings: number[] = [];
  const angles: number[] = [];
  centers.forEach((center, ring) => {
    if (obstacles.clearance(center, maxDistance) >= maxDistance) return;
    const outward = obstacles.outward(center);
    const angle = Math.atan2(-vec3.dot(outward, sides[ring]), vec3.dot(outward, ups[ring]));
    const previousAngle = angles.at(-1) ?? 0;
    rings.push(ring);
    angles.push(previousAngle + wrap(angle - previousAngle + Math.PI / 2, Math.PI) - Math.PI / 2);
  });
  return centers.map((_, ring) => {
    const i = findFloorIndex(rings, ring);
    if (i >= rings.length - 1 || ring < rings[0]) return angles[i] ?? 0;
    return lerp(angles[i], angles[i + 1], (ring - rings[i]) / (rings[i + 1] - rings[i]));
  });
}

/** Lifts a ribbon ring until its whole width is clear of the obstacles. */
function liftRibbonRing(center: Vec3, across: Vec3, obstacles: Obstacles, radius: number): Vec3 {
  const maxDistance = Math.hypot(...across) + radius;
  if (obstacles.clearance(center, maxDistance) >= maxDistance) return center;
  const outward = obstacles.outward(center);
  let lifted = center;
  for (let pass = 0; pass < 2 * MAX_LIFT_PASSES; pass++) {
    const minClearance = Math.min(
      ...[-1, -0.5, 0.5, 1].map((fraction) =>
        obstacles.clearance(vec3.add(lifted, vec3.scale(across, fraction)), radius),
      ),
    );
    if (minClearance >= radius) break;
    lifted = vec3.add(lifted, vec3.scale(outward, radius * (1 + CONTACT_MARGIN) - minClearance));
  }
  return lifted;
}

/** Writes the vertex positions of a `createCordTemplate` mesh around a centre line. */
export function writeCordPositions(
  positions: Float32Array,
  line: readonly Vec3[],
  section: CrossSection,
  obstacles: Obstacles | undefined,
): void {
  const { style, thickness, width, twist } = section;
  const profile = PROFILES[style];
  const lengths = computeCumulativeLengths(line);
  const radius = thickness / 2;
  const segments = positions.length / 3 / profile.length - 1;
  const centers = resampleByArcLength(line, lengths, segments);
  if (obstacles) liftChords(centers, obstacles, radius);
  const tangents = centers.map((center, i) =>
    vec3.normalize(vec3.subtract(centers[i + 1] ?? center, centers[i - 1] ?? center)),
  );
  const ups = computeRotationMinimizingNormals(centers, tangents);
  const sides = ups.map((up, i) => vec3.cross(up, tangents[i]));
  const isRibbon = style === 'ribbon';
  const ribbonAngles = isRibbon && obstacles ? computeRibbonAngles(centers, sides, ups, obstacles, 1.5 * radius) : [];
  const layCount =
    style === 'rope' ? Math.min(lengths[line.length - 1] / (LAY_LENGTH * thickness), segments / RINGS_PER_LAY) : 0;
  const halfWidth = isRibbon ? Math.max(width, thickness) / 2 : radius;
  centers.forEach((ringCenter, ring) => {
    const angle = (ribbonAngles[ring] ?? 0) + ((twist + 360 * layCount) * RADIANS_PER_DEGREE * ring) / segments;
    const cosine = Math.cos(angle);
    const sine = Math.sin(angle);
    const x = vec3.scale(vec3.add(vec3.scale(sides[ring], cosine), vec3.scale(ups[ring], sine)), halfWidth);
    const y = vec3.scale(vec3.add(vec3.scale(ups[ring], cosine), vec3.scale(sides[ring], -sine)), radius);
    const center = isRibbon && obstacles ? liftRibbonRing(ringCenter, x, obstacles, radius) : ringCenter;
    for (let i = 0, offset = 3 * ring * profile.length; i < profile.length; i++)
      for (let axis = 0; axis < 3; axis++)
        positions[offset++] = center[axis] + profile[i][0] * x[axis] + profile[i][1] * y[axis];
  });
}
