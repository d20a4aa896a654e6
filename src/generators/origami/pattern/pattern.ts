import { InputError } from '../../../base/errors.ts';
import { formatCount } from '../../../base/limits.ts';
import type { Ring } from '../../../geometry/polygon/outline.ts';
import { RADIANS_PER_DEGREE } from '../../../math/scalar.ts';
import type { Vec2 } from '../../../math/vec2.ts';
import * as vec2 from '../../../math/vec2.ts';
import type { FaceOrder } from '../layer-order.ts';

/** FOLD's edge assignments: boundary, mountain, valley, flat, unassigned, cut and join. */
export const ASSIGNMENTS = ['B', 'M', 'V', 'F', 'U', 'C', 'J'] as const;
/** A FOLD edge assignment: boundary, mountain, valley, flat, unassigned, cut or join. */
export type Assignment = (typeof ASSIGNMENTS)[number];

export const MAX_VERTICES = 5000;

/** The vertex indices of an edge of a crease pattern. */
export type PatternEdge = readonly [from: number, to: number];

/** A folded state of a pattern. */
export interface Form {
  readonly title?: string;
  /** The fold angle per edge. A valley is positive, and an undefined angle is left to the solver. */
  readonly degrees: readonly (number | undefined)[];
  readonly faceOrders?: readonly FaceOrder[];
}

/** A planar graph of creases on a flat sheet, and the states that it folds to. */
export interface CreasePattern {
  /** On the flat sheet, in the file's units. */
  readonly points: readonly Vec2[];
  readonly edges: readonly PatternEdge[];
  readonly assignments: readonly Assignment[];
  /** Anticlockwise. */
  readonly faces: readonly (readonly number[])[];
  /** The folded states, in animation order. */
  readonly forms: readonly Form[];
}

export function checkVertexCount(count: number): void {
  if (count > MAX_VERTICES)
    throw new InputError(
      `the pattern has at least ${formatCount(count)} vertices, and the limit is ${formatCount(MAX_VERTICES)}`,
      {
        hint: 'Fold a smaller part of it.',
      },
    );
}

export function getEdgeKey(a: number, b: number): number {
  return Math.min(a, b) * 2 ** 24 + Math.max(a, b);
}

export function isBoundaryOrCut(assignment: Assignment): boolean {
  return assignment === 'B' || assignment === 'C';
}

/** The fold angle of an edge whose file specifies none. */
export function getDefaultDegrees(assignment: Assignment): number | undefined {
  return assignment === 'U' ? undefined : assignment === 'M' ? -180 : assignment === 'V' ? 180 : 0;
}

/** The centre and the longer side of the AABB of `points`. */
export function computeExtent(points: Ring): { readonly center: Vec2; readonly size: number } {
  const [[left, right], [bottom, top]] = [0, 1].map((axis) =>
    points.reduce(
      ([min, max], point) => [Math.min(min, point[axis]), Math.max(max, point[axis])],
      [Infinity, -Infinity],
    ),
  );
  return { center: [(left + right) / 2, (bottom + top) / 2], size: Math.max(right - left, top - bottom) };
}

/** The vertices that violate the local flat-foldability conditions. */
export interface FlatFaults {
  /** Vertices whose alternate sector angles do not sum to 180 degrees. */
  readonly kawasaki: number[];
  /** Vertices where mountains and valleys do not differ by two. */
  readonly maekawa: number[];
}

/** In degrees. Allows for hand-drawn patterns. */
const KAWASAKI_TOLERANCE = 1;

/** Checks Kawasaki's and Maekawa's conditions at each interior vertex whose creases all fold by 180 degrees. */
export function flatFaultsOf({ points, edges, assignments, forms }: CreasePattern): FlatFaults {
  const { degrees } = forms[forms.length - 1];
  const incidentEdges = points.map((): number[] => []);
  for (const [edge, ends] of edges.entries()) for (const end of ends) incidentEdges[end].push(edge);
  const violations: FlatFaults = { kawasaki: [], maekawa: [] };
  incidentEdges.forEach((vertexEdges, vertex) => {
    const creases = vertexEdges.filter((edge) => degrees[edge] !== 0);
    if (creases.length === 0 || vertexEdges.some((edge) => isBoundaryOrCut(assignments[edge]))) return;
    if (creases.some((edge) => Math.abs(degrees[edge] ?? 180) < 179.9)) return;
    // An unassigned edge may stay flat, so its vertices cannot be checked.
    if (creases.some((edge) => degrees[edge] === undefined)) return;
    const angles = creases
      .map((edge) => vec2.subtract(points[edges[edge][0] + edges[edge][1] - vertex], points[vertex]))
      .map(([x, y]) => Math.atan2(y, x) / RADIANS_PER_DEGREE)
      .sort((a, b) => a - b);
    const alternatingSum = angles.reduce((sum, angle, i) => sum + (i % 2 ? angle : -angle), 0);
    if (creases.length % 2 || Math.abs(alternatingSum - 180) > KAWASAKI_TOLERANCE) violations.kawasaki.push(vertex);
    if (Math.abs(creases.reduce((sum, edge) => sum + Math.sign(degrees[edge] ?? 0), 0)) !== 2)
      violations.maekawa.push(vertex);
  });
  return violations;
}
