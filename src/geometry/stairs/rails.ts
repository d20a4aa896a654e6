import type { Vec2 } from '../../math/vec2.ts';
import * as vec2 from '../../math/vec2.ts';
import { computeSignedArea } from '../polygon/outline.ts';
import { getRingEdges } from '../polygon/ring-pairs.ts';
import type { Flight, Step } from './flight.ts';
import { computeMedian, estimateStepDepth } from './join.ts';
import { computeLeftNormal } from './segments.ts';

/** A point of the polyline that a rail and its runner follow. The stair is on the polyline's left. */
export interface RailPoint {
  readonly at: Vec2;
  /** The height in risers. It equals a step's level at the centre of that step. */
  readonly level: number;
  /** The level of the step beside the segment that starts here. */
  readonly floor: number;
}

/** A section of a step's free boundary without sharp corners. */
interface RailedSide {
  readonly step: number;
  readonly points: readonly Vec2[];
  /** The indices of its first and last edges in the step's ring. */
  readonly edges: readonly [first: number, last: number];
}

/** The cosine of the sharpest bend within one side. */
const MIN_BEND_COSINE = 0.85;

function computePolylineLength(points: readonly Vec2[]): number {
  return points.slice(1).reduce((sum, point, i) => sum + vec2.distance(points[i], point), 0);
}

/**
 * The midpoint and inward normal of the edges that a step shares with its lower (`sign` -1) or higher (`sign` 1)
 * neighbours.
 */
function findSharedEdge(
  { steps }: Flight,
  { ring, across, level }: Step,
  sign: number,
): { midpoint: Vec2; inward: Vec2 } | undefined {
  const edges = getRingEdges(ring).filter((_, i) => across[i] >= 0 && steps[across[i]].level - level === sign);
  if (edges.length === 0) return undefined;
  const [from, to] = [0, 1].map((end) => vec2.centroid(edges.map((edge) => edge[end])));
  return { midpoint: vec2.lerp(from, to, 0.5), inward: computeLeftNormal(from, to) };
}

/** The median distance between consecutive risers along the stair's centre line. */
export function computeMedianGoing(flight: Flight): number {
  const goings = flight.steps.flatMap((step) => {
    const lowerEdge = findSharedEdge(flight, step, -1);
    const upperEdge = findSharedEdge(flight, step, 1);
    return lowerEdge && upperEdge ? [vec2.distance(lowerEdge.midpoint, upperEdge.midpoint)] : [];
  });
  return computeMedian(goings.length > 0 ? goings : flight.steps.map(({ ring }) => estimateStepDepth(ring)));
}

/** Per edge of a bottom or top step, whether it is the entry or exit: the edge opposite its one neighbour. */
export function findOpenEdges(flight: Flight, step: Step): boolean[] {
  const lowerEdge = findSharedEdge(flight, step, -1);
  const upperEdge = findSharedEdge(flight, step, 1);
  const edges = getRingEdges(step.ring);
  if (lowerEdge && upperEdge) return edges.map(() => false);
  const inward =
    (lowerEdge ?? upperEdge)?.inward ??
    computeLeftNormal(...edges.toSorted((a, b) => vec2.distance(...b) - vec2.distance(...a))[0]);
  const alignments = edges.map(([a, b], i) =>
    step.across[i] >= 0 ? -Infinity : -vec2.dot(computeLeftNormal(a, b), inward),
  );
  const threshold = Math.min(0.7, Math.max(...alignments) - 1e-6);
  return alignments.map(
    (value, i) => step.across[i] < 0 && (lowerEdge || upperEdge ? value : Math.abs(value)) >= threshold,
  );
}

function findRailedSides(flight: Flight, step: number): RailedSide[] {
  const { ring, across } = flight.steps[step];
  const edges = getRingEdges(ring);
  const edgeCount = ring.length;
  const isRailed = findOpenEdges(flight, flight.steps[step]).map((isOpen, i) => !isOpen && across[i] < 0);
  const continuesSmoothly = (i: number): boolean =>
    isRailed[i % edgeCount] &&
    isRailed[(i + 1) % edgeCount] &&
    vec2.dot(computeLeftNormal(...edges[i % edgeCount]), computeLeftNormal(...edges[(i + 1) % edgeCount])) >
      MIN_BEND_COSINE;
  return [...ring.keys()].flatMap((first) => {
    if (!isRailed[first] || continuesSmoothly(first + edgeCount - 1)) return [];
    let last = first;
    while (continuesSmoothly(last)) last++;
    const points = Array.from({ length: last - first + 2 }, (_, i) => ring[(first + i) % edgeCount]);
    return [{ step, points, edges: [first, last % edgeCount] as const }];
  });
}

/**
 * The rule of R. Lewis's StairMaster (1994): a side from the step below to the step above is sloped, unless it lies
 * between the two, and any other side is flat. A flat side blends to its neighbour's slope over half a going at each
 * end, so the line is continuous.
 */
function computeRailPoints({ steps }: Flight, { step, points, edges }: RailedSide, going: number): RailPoint[] {
  const { level, across } = steps[step];
  const neighbors = [across.at(edges[0] - 1) as number, across[(edges[1] + 1) % across.length]].map((i) => steps[i]);
  const [startLevelOffset, endLevelOffset] = neighbors.map((other) => (other ? (other.level - level) / 2 : 0));
  const start = points[0];
  const end = points[points.length - 1];
  const length = computePolylineLength(points);
  const isBetweenNeighbors = (): boolean =>
    neighbors.every(({ ring }) => computeSignedArea([start, end, vec2.centroid(ring)]) < 0);
  const isSlanted = startLevelOffset * endLevelOffset < 0 && !isBetweenNeighbors();
  const transitionLength = isSlanted ? length / 2 : Math.min(going, length) / 2;
  const getLevel = (arcLength: number): number =>
    level +
    startLevelOffset * Math.max(0, 1 - arcLength / transitionLength) +
    endLevelOffset * Math.max(0, 1 - (length - arcLength) / transitionLength);
  const bends = isSlanted
    ? []
    : [
        ...new Set(
          [startLevelOffset ? [transitionLength] : [], endLevelOffset ? [length - transitionLength] : []].flat(),
        ),
      ];
  let arcLength = 0;
  return points.flatMap((position, i) => {
    const from = arcLength;
    const next = points[i + 1] ?? position;
    arcLength += vec2.distance(position, next);
    const innerBends = bends.filter((bend) => bend > from + 1e-6 && bend < arcLength - 1e-6);
    return [from, ...innerBends].map((distance) => ({
      at: distance === from ? position : vec2.lerp(position, next, (distance - from) / (arcLength - from)),
      level: getLevel(distance),
      floor: level,
    }));
  });
}

/**
 * Computes the polylines of all rails. Where steps wind around one point, two consecutive points share a position and
 * the rail is vertical.
 */
export function railLines(flight: Flight): RailPoint[][] {
  const { steps } = flight;
  const sides = steps.map((_, step) => findRailedSides(flight, step));
  const findNextSide = (side: RailedSide): RailedSide | undefined => {
    const vertex = side.points[side.points.length - 1];
    let { step } = side;
    for (let iteration = 0; iteration < steps.length; iteration++) {
      const edge = steps[step].ring.indexOf(vertex);
      if (!(steps[step].across[edge] >= 0)) return sides[step].find(({ edges }) => edges[0] === edge);
      step = steps[step].across[edge];
    }
    return undefined;
  };
  const successors = new Map(sides.flat().map((side) => [side, findNextSide(side)]));
  const sidesWithPredecessor = new Set(successors.values());
  const unvisited = new Set(successors.keys());
  const going = computeMedianGoing(flight);
  // Open polylines come first. The remaining sides form loops around stairwells.
  return [...[...unvisited].filter((side) => !sidesWithPredecessor.has(side)), ...unvisited].flatMap((first) => {
    const line: RailPoint[] = [];
    for (let side: RailedSide | undefined = first; side && unvisited.delete(side); side = successors.get(side)) {
      const points = computeRailPoints(flight, side, going);
      if (Math.abs((line.at(-1)?.level ?? -1) - points[0].level) < 1e-9) line.pop();
      line.push(...points);
    }
    return line.length > 0 ? [line] : [];
  });
}
