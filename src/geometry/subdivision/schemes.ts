import { checkLimit, formatCount, LIMITS } from '../../base/limits.ts';
import { createButterflyStep } from './butterfly.ts';
import { createCatmullClarkStep } from './catmull-clark.ts';
import { createCornerCutStep, createDooSabinStep } from './corner-cutting.ts';
import { createLoopStep } from './loop.ts';
import { createMidpointStep } from './midpoint.ts';
import type { SubdivisionStep } from './step.ts';
import type { TopologyLevel } from './topology-level.ts';

interface ElementCounts {
  readonly vertices: number;
  readonly edges: number;
  readonly faces: number;
  readonly corners: number;
}

export interface SchemeTraits {
  step(parent: TopologyLevel): SubdivisionStep;
  readonly needsTriangles: boolean;
  /** Whether the scheme supports creases and has limit masks. */
  readonly hasCreases: boolean;
  /**
   * The element counts after one step. On a mesh with a boundary, the corner-cutting schemes produce slightly fewer.
   */
  grow(counts: ElementCounts): ElementCounts;
}

function getQuadrisectedCounts({ vertices, edges, faces, corners }: ElementCounts): ElementCounts {
  return { vertices: vertices + edges, edges: 2 * edges + corners, faces: 4 * faces, corners: 4 * corners };
}

/** The name of a subdivision scheme. */
export type Scheme = 'catmull-clark' | 'loop' | 'doo-sabin' | 'butterfly' | 'corner-cut' | 'bezier';

export const SCHEMES: Readonly<Record<Scheme, SchemeTraits>> = {
  'catmull-clark': {
    step: createCatmullClarkStep,
    needsTriangles: false,
    hasCreases: true,
    grow: (counts) => ({
      ...getQuadrisectedCounts(counts),
      vertices: counts.vertices + counts.edges + counts.faces,
      faces: counts.corners,
    }),
  },
  loop: { step: createLoopStep, needsTriangles: true, hasCreases: true, grow: getQuadrisectedCounts },
  'doo-sabin': {
    step: createDooSabinStep,
    needsTriangles: false,
    hasCreases: false,
    grow: ({ vertices, edges, faces, corners }) => ({
      vertices: corners,
      edges: 2 * corners,
      faces: faces + edges + vertices,
      corners: 4 * corners,
    }),
  },
  butterfly: { step: createButterflyStep, needsTriangles: true, hasCreases: false, grow: getQuadrisectedCounts },
  'corner-cut': {
    step: createCornerCutStep,
    needsTriangles: false,
    hasCreases: false,
    grow: ({ vertices, edges, faces, corners }) => ({
      vertices: 2 * edges,
      edges: edges + corners,
      faces: faces + vertices,
      corners: 3 * corners,
    }),
  },
  bezier: { step: createMidpointStep, needsTriangles: true, hasCreases: false, grow: getQuadrisectedCounts },
};

/** Throws before any work if `levels` exceeds the triangle limit, naming the face count and the maximum level. */
export function checkLevels(cage: TopologyLevel, { grow }: SchemeTraits, levels: number): void {
  const getTriangleCount = ({ corners, faces }: ElementCounts): number => corners - 2 * faces;
  const countsByLevel: ElementCounts[] = [
    {
      vertices: cage.vertexCount,
      edges: cage.getEdges().edgeVertices.length / 2,
      faces: cage.faceStarts.length - 1,
      corners: cage.cornerVertices.length,
    },
  ];
  while (countsByLevel.length <= Math.min(levels, 64))
    countsByLevel.push(grow(countsByLevel[countsByLevel.length - 1]));
  const last = countsByLevel[countsByLevel.length - 1];
  checkLimit(
    'triangles',
    getTriangleCount(last),
    `${levels} levels make ${formatCount(last.faces)} faces, which is # triangles`,
    {
      hint: `Lower --levels to ${countsByLevel.findLastIndex((counts) => getTriangleCount(counts) <= LIMITS.triangles)} or less.`,
    },
  );
}
