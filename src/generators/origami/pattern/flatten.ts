import { DisjointSets } from '../../../math/disjoint-sets.ts';
import type { Vec2 } from '../../../math/vec2.ts';
import type { Vec3 } from '../../../math/vec3.ts';
import * as vec3 from '../../../math/vec3.ts';
import { type FaceOrder, MAX_LAYERED_FACES, solveLayers } from '../layer-order.ts';
import { computeBarStrain } from './poses.ts';
import type { Sheet } from './sheet.ts';

/** Triangles are coplanar if their hinge is within this many radians of 0 or π. */
const COPLANAR_TOLERANCE = 0.25;
/** The maximum distance by which a node is projected onto its plane. */
const MAX_PROJECTION_DISTANCE = 0.03;
/** The maximum strain that the projection may add. */
const MAX_ADDED_STRAIN = 0.02;
const OVERLAP_TOLERANCES = [1e-3, 4e-3, 1.2e-2];

interface CoplanarGroup {
  readonly triangles: readonly number[];
  readonly nodes: readonly number[];
  readonly normal: Vec3;
  readonly centroid: Vec3;
}

function fitPlane(sheet: Sheet, pose: Float64Array, triangles: readonly number[]): CoplanarGroup {
  const areas = triangles.map((t) => {
    const [a, b, c] = sheet.triangles[t].map((node) => vec3.fromArray(pose, node));
    return vec3.cross(vec3.subtract(b, a), vec3.subtract(c, a));
  });
  const normal = vec3.normalize(
    areas.reduce((sum, area) => (vec3.dot(sum, area) < 0 ? vec3.subtract(sum, area) : vec3.add(sum, area))),
  );
  const nodes = [...new Set(triangles.flatMap((t) => sheet.triangles[t]))];
  return {
    triangles,
    nodes,
    normal,
    centroid: vec3.centroid(nodes.map((node) => vec3.fromArray(pose, node))),
  };
}

function getSignedDistance({ normal, centroid }: CoplanarGroup, point: Vec3): number {
  return vec3.dot(vec3.subtract(point, centroid), normal);
}

/** The coplanar groups of triangles that contain a flat fold. */
function findCoplanarGroups(sheet: Sheet, pose: Float64Array, angles: Float64Array): CoplanarGroup[] {
  const sets = new DisjointSets(sheet.triangles.length);
  const coplanarHinges = sheet.hinges.filter((_, i) => Math.abs(Math.sin(angles[i])) < COPLANAR_TOLERANCE);
  for (const { a, b } of coplanarHinges) sets.union(a, b);
  const fitPlanes = (): CoplanarGroup[] =>
    Array.from(Map.groupBy(sheet.triangles.keys(), (t) => sets.find(t)).values(), (triangles) =>
      fitPlane(sheet, pose, triangles),
    );
  const initialPlanes = fitPlanes();
  for (const [i, first] of initialPlanes.entries())
    for (const second of initialPlanes.slice(0, i))
      if (
        Math.abs(vec3.dot(first.normal, second.normal)) > 0.999 &&
        Math.abs(getSignedDistance(first, second.centroid)) < 2e-3
      )
        sets.union(first.triangles[0], second.triangles[0]);
  const foldedGroups = new Set(
    sheet.hinges.flatMap(({ a }, i) => (Math.abs(angles[i]) > Math.PI - COPLANAR_TOLERANCE ? [sets.find(a)] : [])),
  );
  return fitPlanes().filter(
    (plane) =>
      foldedGroups.has(plane.triangles[0]) &&
      plane.nodes.every(
        (node) => Math.abs(getSignedDistance(plane, vec3.fromArray(pose, node))) < MAX_PROJECTION_DISTANCE,
      ),
  );
}

function solveGroupLayers(
  sheet: Sheet,
  pose: Float64Array,
  angles: Float64Array,
  plane: CoplanarGroup,
  orders: readonly FaceOrder[],
): number[] | undefined {
  const up = vec3.perpendicular(plane.normal);
  const right = vec3.cross(up, plane.normal);
  const projectNode = (node: number): Vec2 => [
    vec3.dot(vec3.fromArray(pose, node), right),
    vec3.dot(vec3.fromArray(pose, node), up),
  ];
  const localFaceIndices = new Map<number, number>();
  const faces = new Map(
    plane.triangles.map((t) => [
      t,
      localFaceIndices.getOrInsertComputed(sheet.faceIndices[t], () => localFaceIndices.size),
    ]),
  );
  const creases = sheet.hinges.flatMap(({ a, b, nodes: [p, q] }, i) => {
    const f = faces.get(a);
    const g = faces.get(b);
    return f === undefined || g === undefined || f === g
      ? []
      : [{ f, g, ends: [projectNode(p), projectNode(q)] as const, angle: angles[i] }];
  });
  const fileOrders = orders
    .filter(([f, g]) => localFaceIndices.has(f) && localFaceIndices.has(g))
    .map(([f, g, side]): FaceOrder => [localFaceIndices.get(f) as number, localFaceIndices.get(g) as number, side]);
  const state = {
    rings: plane.triangles.map((t) => sheet.triangles[t].map(projectNode)),
    faceIndices: [...faces.values()],
    creases,
  };
  // If the file's `faceOrders` are unsatisfiable, they are ignored.
  for (const knownOrders of fileOrders.length > 0 ? [fileOrders, []] : [[]])
    for (const tolerance of OVERLAP_TOLERANCES) {
      const layers = solveLayers({ ...state, knownOrders }, tolerance);
      if (layers) return layers;
    }
  return undefined;
}

/**
 * Projects each flat-folded region of a pose onto its plane and solves its layer order. Returns undefined if a region
 * is not planar or has no valid order, or if the sheet has too many faces.
 */
export function flattenLayers(
  sheet: Sheet,
  inputPose: Float64Array,
  angles: Float64Array,
  orders: readonly FaceOrder[] = [],
): { pose: Float64Array; layers: number[] } | undefined {
  if (new Set(sheet.faceIndices).size > MAX_LAYERED_FACES) return undefined;
  const planes = findCoplanarGroups(sheet, inputPose, angles);
  const pose = inputPose.slice();
  const layers = sheet.triangles.map(() => 0);
  // Alternating projections move a node that is in several planes to their intersection.
  for (let iteration = 0; iteration < 20; iteration++)
    for (const plane of planes)
      for (const node of plane.nodes) {
        const point = vec3.fromArray(pose, node);
        pose.set(vec3.subtract(point, vec3.scale(plane.normal, getSignedDistance(plane, point))), 3 * node);
      }
  if (computeBarStrain(sheet, pose) > computeBarStrain(sheet, inputPose) + MAX_ADDED_STRAIN) return undefined;
  for (const plane of planes) {
    const groupLayers = solveGroupLayers(sheet, pose, angles, plane, orders);
    if (!groupLayers) return undefined;
    for (const [i, t] of plane.triangles.entries()) layers[t] = groupLayers[i];
  }
  return { pose, layers };
}
