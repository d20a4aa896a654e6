import { buildAabbBvh } from '../../geometry/spatial/bvh.ts';
import { createOverlapTest, queryAabbs } from '../../geometry/spatial/bvh-overlap.ts';
import type { Box } from '../../math/aabb.ts';
import { computePointBounds, getDiagonal, isEmptyBounds } from '../../math/aabb.ts';
import { gather } from '../../math/arrays.ts';
import * as vec3 from '../../math/vec3.ts';
import type { Child } from '../../scene/graph/node-types.ts';
import { type Clip, toClip } from '../../scene/runtime/clip.ts';
import type { Cell, Portal } from '../building.ts';
import { InstanceTable } from '../instance-table.ts';
import { findOccluders, getRectArea, type Occluder } from './occluders.ts';
import { findOpenings } from './openings.ts';

// The k-d tree subdivision of Teller and Séquin, "Visibility Preprocessing for Interactive Walkthroughs" (1991): space
// is split recursively along the plane that occluders cover best, and the uncovered part of a face between two leaves
// is a portal. A box here is one packed AABB: min xyz, max xyz.

/**
 * A split needs occluders of this area in m² that cover this fraction of the plane, or else occluders of the larger
 * area.
 */
const MIN_OCCLUDER_AREA = 1.5;
const MIN_COVERAGE = 0.3;
const SUFFICIENT_AREA = 8;
/** A thinner leaf is the inside of a wall, unless a portal leads into it. */
const MIN_ROOM_SIZE = 0.6;
/** The extent of the outermost cells, in diagonals of the building, so that moving objects stay inside a cell. */
const OUTER_CELL_EXTENT = 20;

/** A box's cross-section in a plane perpendicular to `axis`. */
function getCrossSection(box: readonly number[], axis: number): number[] {
  const u = (axis + 1) % 3;
  const v = (axis + 2) % 3;
  return [box[u], box[v], box[u + 3], box[v + 3]];
}

function createFlatBox(axis: number, level: number, rect: readonly number[]): number[] {
  const box = [level, level, level, level, level, level];
  const u = (axis + 1) % 3;
  const v = (axis + 2) % 3;
  [box[u], box[v], box[u + 3], box[v + 3]] = rect;
  return box;
}

function intersectRects(a: readonly number[], b: readonly number[]): number[] {
  return [Math.max(a[0], b[0]), Math.max(a[1], b[1]), Math.min(a[2], b[2]), Math.min(a[3], b[3])];
}

/** The occluders of one plane that overlap a box, and the approximate area that they cover there. */
interface SplitPlane {
  readonly axis: number;
  readonly level: number;
  readonly occluders: readonly Occluder[];
  readonly area: number;
}

function groupByPlane(occluders: readonly Occluder[]): SplitPlane[] {
  const planes: SplitPlane[] = [];
  for (let from = 0, to = 1; from < occluders.length; to++) {
    const { axis, level } = occluders[from];
    if (occluders[to]?.axis === axis && occluders[to].level === level) continue;
    planes.push({ axis, level, occluders: occluders.slice(from, to), area: 0 });
    from = to;
  }
  return planes;
}

/** The part of a plane inside a box, or nothing if it covers too little to split along. */
function clipPlane(box: readonly number[], { axis, level, occluders: allOccluders }: SplitPlane): SplitPlane | [] {
  if (level <= box[axis] || level >= box[axis + 3]) return [];
  const [u0, v0, u1, v1] = getCrossSection(box, axis);
  let area = 0;
  const occluders = allOccluders.filter(({ rect, area: occluderArea }) => {
    const width = Math.min(rect[2], u1) - Math.max(rect[0], u0);
    const height = Math.min(rect[3], v1) - Math.max(rect[1], v0);
    if (width <= 0 || height <= 0) return false;
    area += (occluderArea * width * height) / ((rect[2] - rect[0]) * (rect[3] - rect[1]));
    return true;
  });
  return area < MIN_OCCLUDER_AREA ? [] : { axis, level, occluders, area };
}

/** The best splitting plane. Ties favour one near the centre, which keeps the tree shallow. */
function chooseSplit(
  box: readonly number[],
  planes: readonly SplitPlane[],
  buildingBox: readonly number[],
): SplitPlane | undefined {
  const occupied = box.map((value, k) => (k < 3 ? Math.max(value, buildingBox[k]) : Math.min(value, buildingBox[k])));
  let best = undefined as SplitPlane | undefined;
  let bestScore = 0;
  for (const plane of planes) {
    const { axis, level, area } = plane;
    const coverage = Math.min(1, area / getRectArea(getCrossSection(occupied, axis)));
    const offCenter = Math.abs((level - occupied[axis]) / (occupied[axis + 3] - occupied[axis] || 1) - 0.5);
    const score = coverage * (1 - 0.3 * offCenter);
    if ((coverage >= MIN_COVERAGE || area >= SUFFICIENT_AREA) && score > bestScore) {
      best = plane;
      bestScore = score;
    }
  }
  return best;
}

/** The leaves of the k-d tree, and the occluders in its splitting planes. */
function buildKdTree(
  root: readonly number[],
  allOccluders: readonly Occluder[],
  buildingBox: readonly number[],
): { leaves: (readonly number[])[]; occluders: Occluder[] } {
  const leaves = [] as (readonly number[])[];
  const occluders = new Set<Occluder>();
  const stack = [{ box: root, candidates: groupByPlane(allOccluders) }];
  for (let next = stack.pop(); next; next = stack.pop()) {
    const { box, candidates } = next;
    const planes = candidates.flatMap((plane) => clipPlane(box, plane));
    const split = chooseSplit(box, planes, buildingBox);
    if (!split) leaves.push(box);
    else for (const side of [0, 3]) stack.push({ box: box.with(split.axis + side, split.level), candidates: planes });
    for (const occluder of split?.occluders ?? []) occluders.add(occluder);
  }
  return { leaves, occluders: [...occluders] };
}

interface LeafPortal extends Box {
  readonly from: number;
  readonly to: number;
  readonly oneWay: boolean;
}

function unpackBox(numbers: readonly number[]): Box {
  return { min: vec3.fromArray(numbers, 0), max: vec3.fromArray(numbers, 1) };
}

function findLeafPortals(
  leaves: readonly (readonly number[])[],
  occluders: readonly Occluder[],
  tolerance: number,
): LeafPortal[] {
  const leafBvh = buildAabbBvh(leaves.flat());
  const occluderBvh = buildAabbBvh(occluders.flatMap(({ axis, level, rect }) => createFlatBox(axis, level, rect)));
  const portals: LeafPortal[] = [];
  const connectLeaves = (low: number, high: number, axis: number, level: number): void => {
    if (leaves[high][axis] !== level) return;
    const rect = intersectRects(getCrossSection(leaves[low], axis), getCrossSection(leaves[high], axis));
    if (getRectArea(rect) === 0) return;
    const coplanar: Occluder[] = [];
    queryAabbs(occluderBvh, createOverlapTest(createFlatBox(axis, level, rect), 0, tolerance), (i) => {
      if (occluders[i].axis === axis && occluders[i].level === level) coplanar.push(occluders[i]);
    });
    const [up, down] = [-1, 1].map((other) =>
      findOpenings(
        rect,
        coplanar.filter(({ blockedDirection }) => blockedDirection !== other),
        tolerance,
      ),
    );
    const isListed = (opening: readonly number[], others: (readonly number[])[]): boolean =>
      others.some((other) => other.every((value, k) => Math.abs(value - opening[k]) <= tolerance));
    const addPortal = (opening: readonly number[], from: number, to: number, oneWay: boolean): number =>
      portals.push({ from, to, oneWay, ...unpackBox(createFlatBox(axis, level, opening)) });
    for (const opening of up) addPortal(opening, low, high, !isListed(opening, down));
    for (const opening of down) if (!isListed(opening, up)) addPortal(opening, high, low, true);
  };
  leaves.forEach((box, low) => {
    for (const axis of [0, 1, 2]) {
      const face = createFlatBox(axis, box[axis + 3], getCrossSection(box, axis));
      queryAabbs(leafBvh, createOverlapTest(face, 0, tolerance), (high) =>
        connectLeaves(low, high, axis, box[axis + 3]),
      );
    }
  });
  return portals;
}

/** The leaves that are rooms or are reachable from one through portals, ascending. */
function findOpenLeaves(leaves: readonly (readonly number[])[], portals: readonly LeafPortal[]): number[] {
  const neighbors = new Map<number, number[]>();
  for (const { from, to, oneWay } of portals) {
    neighbors.getOrInsertComputed(from, () => []).push(to);
    if (!oneWay) neighbors.getOrInsertComputed(to, () => []).push(from);
  }
  const isRoom = (leaf: number): boolean =>
    [0, 1, 2].every((k) => leaves[leaf][k + 3] - leaves[leaf][k] >= MIN_ROOM_SIZE);
  const open = new Set([...leaves.keys()].filter(isRoom));
  for (const leaf of open) for (const next of neighbors.get(leaf) ?? []) open.add(next);
  return [...open].sort((a, b) => a - b);
}

/** Computes cells and portals for a building whose walls are mostly axis-aligned. Only opaque, static faces occlude. */
export function findCells(content: Clip | Child, existingTable?: InstanceTable): { cells: Cell[]; portals: Portal[] } {
  const clip = toClip(content);
  const frame = clip.seek(0);
  const instanceTable = existingTable ?? new InstanceTable(clip.layout, frame);
  const bounds = computePointBounds(gather(instanceTable.boxes, 6, instanceTable.staticInstances));
  if (isEmptyBounds(bounds)) return { cells: [], portals: [] };
  const buildingBox = [...bounds.min, ...bounds.max];
  const tolerance = Math.max(1e-4, 4e-7 * Math.max(...buildingBox.map(Math.abs)));
  const root = buildingBox.map(
    (value, k) => value + (k < 3 ? -OUTER_CELL_EXTENT : OUTER_CELL_EXTENT) * getDiagonal(bounds),
  );
  const { leaves, occluders } = buildKdTree(root, findOccluders(instanceTable, frame, tolerance), buildingBox);
  const portals = findLeafPortals(leaves, occluders, tolerance);
  const names = new Map(findOpenLeaves(leaves, portals).map((leaf, i) => [leaf, `found cell ${i + 1}`]));
  return {
    cells: Array.from(names, ([leaf, name]) => ({ name, ...unpackBox(leaves[leaf]) })),
    portals: portals.flatMap((portal) => {
      const from = names.get(portal.from);
      return from ? { ...portal, from, to: names.get(portal.to) } : [];
    }),
  };
}
