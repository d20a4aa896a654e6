import { lerp } from '../../math/scalar.ts';
import type { Vec2 } from '../../math/vec2.ts';
import * as vec2 from '../../math/vec2.ts';
import type { Vec3 } from '../../math/vec3.ts';
import type { Material } from '../mesh/material.ts';
import type { Mesh } from '../mesh/mesh.ts';
import type { Ring } from '../polygon/outline.ts';
import { getRingEdges } from '../polygon/ring-pairs.ts';
import { createCenteredInterval, type Interval, SolidBuilder } from '../primitives/solid-builder.ts';
import type { Flight } from './flight.ts';
import { computeMedianGoing, findOpenEdges, type RailPoint, railLines } from './rails.ts';
import { computeDistanceToRing, computeLeftNormal } from './segments.ts';

/** Options of `stairParts`. Lengths are in metres. */
export interface StairOptions {
  readonly rise: number;
  /** Open steps are slabs, and basement steps extend to the ground. */
  readonly style: 'open' | 'basement';
  readonly stepThickness: number;
  readonly risers: boolean;
  readonly wallHeight: number;
  readonly runners: boolean;
  readonly runnerHeight: number;
  readonly runnerWidth: number;
  readonly railings: boolean;
  /** The height from the centre of a step to the centre of the rail. */
  readonly railingHeight: number;
  readonly railingThickness: number;
  /** 0 omits the balusters. */
  readonly balusterSpacing: number;
  readonly materials: Readonly<Record<'tread' | 'frame' | 'rail' | 'baluster' | 'wall', Material>>;
}

/** A named mesh of a staircase. */
export interface StairPart {
  readonly name: string;
  readonly mesh: Mesh;
}

const NOSING = 0.025;
const RISER_THICKNESS = 0.02;
const RISER_SIDE_INSET = 0.004;

/** Maps the plan's x and y to x and -z, so that the top view matches the drawing. */
function toWorld([x, y]: Vec2, height: number): Vec3 {
  return [x, height, 0 - y];
}

function addPrism(builder: SolidBuilder, material: Material, ring: Ring, heights: Interval): SolidBuilder {
  return builder.addLoft(
    material,
    heights.map((height) => ring.map((point) => toWorld(point, height))),
  );
}

/** Each riser is set back by the nosing, and a strip extends the tread below to meet it. */
function createRiserMesh(flight: Flight, { rise, stepThickness, runners, runnerWidth, materials }: StairOptions): Mesh {
  const builder = new SolidBuilder();
  const sideInset = runners ? runnerWidth / 2 : RISER_SIDE_INSET;
  for (const step of flight.steps) {
    const top = step.level * rise;
    const isOpen = findOpenEdges(flight, step);
    getRingEdges(step.ring).forEach(([a, b], i) => {
      if (!(step.level === 1 ? isOpen[i] : flight.steps[step.across[i]]?.level < step.level)) return;
      const fraction = Math.min(0.1, sideInset / vec2.distance(a, b));
      const from = vec2.lerp(a, b, fraction);
      const to = vec2.lerp(b, a, fraction);
      const createStrip = (minDepth: number, maxDepth: number): Ring =>
        [
          [from, minDepth],
          [to, minDepth],
          [to, maxDepth],
          [from, maxDepth],
        ].map(([end, depth]) => vec2.addScaled(end as Vec2, computeLeftNormal(a, b), depth as number));
      const bottom = Math.max(0, top - rise - stepThickness);
      addPrism(builder, materials.frame, createStrip(NOSING, NOSING + RISER_THICKNESS), [bottom, top - stepThickness]);
      if (step.level > 1) addPrism(builder, materials.tread, createStrip(0, NOSING), [bottom, top - rise]);
    });
  }
  return builder.toMesh();
}

/** A point of a rail line with its mitre direction. */
interface MiteredPoint extends RailPoint {
  readonly inward: Vec2;
}

/** Splits a rail line at its vertical segments. */
function splitIntoRuns(line: readonly RailPoint[]): MiteredPoint[][] {
  const runs: MiteredPoint[][] = [[]];
  line.forEach((point, i) => {
    const isCoincident = (other?: RailPoint): boolean => other?.at === point.at;
    const before = line[i - (isCoincident(line[i - 1]) ? 2 : 1)];
    const after = line[i + (isCoincident(line[i + 1]) ? 2 : 1)];
    const normals = [before && computeLeftNormal(before.at, point.at), after && computeLeftNormal(point.at, after.at)];
    const a = normals[0] ?? normals[1];
    const b = normals[1] ?? normals[0];
    if (isCoincident(line[i - 1])) runs.push([]);
    runs[runs.length - 1].push({
      ...point,
      inward: vec2.addScaled([0, 0], vec2.addScaled(a, b, 1), 1 / Math.max(1 + vec2.dot(a, b), 0.3)),
    });
  });
  return runs;
}

const RAIL_SECTION: Ring = [
  [-0.5, -0.5],
  [0.5, -0.5],
  [0.5, 0.2],
  [0.27, 0.5],
  [-0.27, 0.5],
  [-0.5, 0.2],
];

function createRailingParts(flight: Flight, options: StairOptions): StairPart[] {
  const { rise, runners, railings, runnerWidth, railingThickness: thickness, railingHeight, materials } = options;
  const runnerBuilder = new SolidBuilder();
  const railBuilder = new SolidBuilder();
  const balusters = new SolidBuilder();
  const posts = new SolidBuilder();
  // A runner extends well past the ends of the treads, to avoid z-fighting at a distance.
  const inset = runners ? runnerWidth / 4 : thickness;
  const spacing = Math.max(options.balusterSpacing, computeMedianGoing(flight) / 4);
  const getInsetPosition = ({ at: position, inward }: MiteredPoint, extraInset = 0): Vec2 =>
    vec2.addScaled(position, inward, inset + extraInset);
  const addPost = (ends: readonly MiteredPoint[]): void => {
    const [x, , z] = toWorld(getInsetPosition(ends[0]), 0);
    const levels = ends.map(({ level }) => level * rise);
    const halfWidth = 0.8 * Math.max(thickness, runners ? runnerWidth : 0);
    const minHeight = Math.min(...levels);
    const maxHeight = Math.max(...levels) + railingHeight;
    const bottom = Math.max(0, Math.min(minHeight - rise, minHeight + rise / 2 - (runners ? options.runnerHeight : 0)));
    const cap = [
      [1.41, 1.4],
      [1.9, 1.6],
      [1.9, 2],
      [0.1, 2.9],
    ].map(([r, y]): Vec2 => [r * halfWidth, maxHeight + y * halfWidth]);
    posts.addLathe(materials.frame, [x, 0, z], [[1.41 * halfWidth, bottom], ...cap], 4);
    // Inside the post, a vertical rail segment connects the two runs.
    if (ends.length > 1)
      railBuilder.addBox(
        materials.rail,
        createCenteredInterval(x, thickness),
        [minHeight + railingHeight, maxHeight],
        createCenteredInterval(z, thickness),
      );
  };
  const addBalusters = (from: MiteredPoint, to: MiteredPoint): void => {
    const midpoint = vec2.lerp(from.at, to.at, 0.5);
    if (flight.walls.some(({ ring }) => computeDistanceToRing(midpoint, ring) < thickness)) return;
    const balusterCount = Math.round(vec2.distance(from.at, to.at) / spacing);
    for (let i = 0; i < balusterCount; i++) {
      const fraction = (i + 0.5) / balusterCount;
      const bottom = from.floor * rise;
      const top = lerp(from.level, to.level, fraction) * rise + railingHeight - bottom;
      const radius = 0.26 * thickness;
      const profile = [
        [1, 0],
        [1, 0.3],
        [1.3, 0.38],
        [0.65, 1],
      ].map(([r, y]): Vec2 => [r * radius, y * top]);
      balusters.addLathe(
        materials.baluster,
        toWorld(vec2.lerp(getInsetPosition(from), getInsetPosition(to), fraction), bottom),
        profile,
        6,
      );
    }
  };
  for (const runs of railLines(flight).map(splitIntoRuns)) {
    runs.forEach((run, i) => {
      const getRunnerSection = (point: MiteredPoint): Vec3[] => {
        const top = (point.level + 0.5) * rise + NOSING;
        const bottom = Math.max(0, top - options.runnerHeight);
        return [
          [-0.5, bottom],
          [0.5, bottom],
          [0.5, top],
          [-0.5, top],
        ].map(([x, y]) => toWorld(getInsetPosition(point, x * runnerWidth), y));
      };
      const getRailSection = (point: MiteredPoint): Vec3[] =>
        RAIL_SECTION.map(([x, y]) =>
          toWorld(getInsetPosition(point, x * thickness), point.level * rise + railingHeight + y * thickness),
        );
      if (runners) runnerBuilder.addLoft(materials.frame, run.map(getRunnerSection));
      if (!railings) return;
      railBuilder.addLoft(materials.rail, run.map(getRailSection));
      if (i === 0) addPost([run[0]]);
      addPost([run[run.length - 1], ...(runs[i + 1]?.slice(0, 1) ?? [])]);
      if (options.balusterSpacing > 0) for (let k = 1; k < run.length; k++) addBalusters(run[k - 1], run[k]);
    });
  }
  return Object.entries({ runners: runnerBuilder, rails: railBuilder, balusters, posts }).map(([name, builder]) => ({
    name,
    mesh: builder.toMesh(),
  }));
}

/**
 * Creates a closed solid for each step and wall under its own name, followed by `risers`, `runners`, `rails`,
 * `balusters` and `posts`.
 */
export function stairParts(flight: Flight, options: StairOptions): StairPart[] {
  const { rise, style, stepThickness, wallHeight, materials } = options;
  const treads = flight.steps.map(({ name, ring, level }) => {
    const bottom = style === 'basement' ? 0 : Math.max(0, level * rise - stepThickness);
    return { name, mesh: addPrism(new SolidBuilder(), materials.tread, ring, [bottom, level * rise]).toMesh() };
  });
  const walls = (wallHeight > 0 ? flight.walls : []).map(({ name, ring }) => ({
    name,
    mesh: addPrism(new SolidBuilder(), materials.wall, ring, [0, wallHeight]).toMesh(),
  }));
  const hasRisers = options.risers && style === 'open' && stepThickness < rise;
  const risers = hasRisers ? [{ name: 'risers', mesh: createRiserMesh(flight, options) }] : [];
  return [...treads, ...walls, ...risers, ...createRailingParts(flight, options)].filter(
    ({ mesh }) => mesh.positions.length > 0,
  );
}
