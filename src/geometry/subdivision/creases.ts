import { StencilTable } from './stencil-table.ts';
import { INFINITE_SHARPNESS, type SharpEdge, type Sharpness, type TopologyLevel } from './topology-level.ts';

// Semi-sharp creases, after DeRose, Kass and Truong (1998), with OpenSubdiv's transition rules. In the child, vertex v
// keeps index v, the edge points follow all vertices, and edge e splits into the edges 2e and 2e + 1.

/** A sharp edge incident to a vertex. */
export interface IncidentCrease {
  readonly edge: number;
  readonly neighbor: number;
  readonly sharpness: number;
}

/** The incident creases of every vertex that is sharp or has a sharp edge. */
export function groupCreasesByVertex({ edges, vertices }: Sharpness): Map<number, IncidentCrease[]> {
  const creases = new Map<number, IncidentCrease[]>(Array.from(vertices.keys(), (vertex) => [vertex, []]));
  for (const [edge, { ends, sharpness }] of edges) {
    for (const side of [0, 1])
      creases.getOrInsertComputed(ends[side], () => []).push({ edge, neighbor: ends[1 - side], sharpness });
  }
  return creases;
}

function decaySharpness(sharpness: number): number {
  return sharpness >= INFINITE_SHARPNESS ? sharpness : Math.max(0, sharpness - 1);
}

/** With Chaikin's rule, a quarter of the sharpness of a crease comes from the other creases at its vertex. */
function decayCrease(
  crease: IncidentCrease,
  vertexCreases: readonly IncidentCrease[],
  chaikin: boolean,
): IncidentCrease {
  const others =
    chaikin && crease.sharpness < INFINITE_SHARPNESS
      ? vertexCreases.filter((other) => other !== crease && other.sharpness < INFINITE_SHARPNESS)
      : [];
  const mean = others.reduce((sum, other) => sum + other.sharpness / others.length, 0);
  return {
    ...crease,
    sharpness: decaySharpness(others.length > 0 ? 0.75 * crease.sharpness + 0.25 * mean : crease.sharpness),
  };
}

/**
 * A vertex with fewer than two sharp edges is smooth, one with two is a crease vertex, and one with more is a corner.
 */
export function classifyVertex(
  vertexSharpness: number,
  creases: readonly IncidentCrease[],
): 'smooth' | 'crease' | 'corner' {
  return vertexSharpness > 0 || creases.length > 2 ? 'corner' : creases.length === 2 ? 'crease' : 'smooth';
}

/** The stencils that override the smooth rule at the sharp features of a level, and the sharp features of its child. */
export function refineSharpFeatures({ sharp, vertexCount }: Pick<TopologyLevel, 'sharp' | 'vertexCount'>): {
  corrections: StencilTable;
  sharp: Sharpness;
} {
  const corrections = new StencilTable();
  const edges = new Map<number, SharpEdge>();
  const vertices = new Map<number, number>();
  for (const [vertex, parentCreases] of groupCreasesByVertex(sharp)) {
    const vertexSharpness = sharp.vertices.get(vertex) ?? 0;
    const decayed = parentCreases.map((crease) => decayCrease(crease, parentCreases, sharp.chaikin));
    const childCreases = decayed.filter(({ sharpness }) => sharpness > 0);
    if (decaySharpness(vertexSharpness) > 0) vertices.set(vertex, decaySharpness(vertexSharpness));
    for (const { edge, sharpness } of childCreases) {
      edges.set(2 * edge + Number(sharp.edges.get(edge)?.ends[0] !== vertex), {
        ends: [vertex, vertexCount + edge],
        sharpness,
      });
    }
    const parentKind = classifyVertex(vertexSharpness, parentCreases);
    const childKind = classifyVertex(decaySharpness(vertexSharpness), childCreases);
    if (parentKind === 'smooth') continue;
    // Where the kind changes, the two rules are blended by the mean sharpness of the features that expired.
    const expiredSharpness = [
      ...parentCreases.filter((_, i) => decayed[i].sharpness === 0).map(({ sharpness }) => sharpness),
      ...(vertexSharpness > 0 && decaySharpness(vertexSharpness) === 0 ? [vertexSharpness] : []),
    ];
    const fraction =
      parentKind === childKind ? 1 : Math.min(1, expiredSharpness.reduce((a, b) => a + b) / expiredSharpness.length);
    corrections.beginStencil(vertex, childKind === 'smooth' ? 1 - fraction : 0);
    for (const [kind, creases, weight] of [
      [parentKind, parentCreases, fraction],
      [childKind, childCreases, 1 - fraction],
    ] as const) {
      if (kind === 'corner') corrections.addWeight(vertex, weight);
      if (kind === 'crease')
        corrections
          .addWeight(vertex, 0.75 * weight)
          .addWeight(creases[0].neighbor, weight / 8)
          .addWeight(creases[1].neighbor, weight / 8);
    }
  }
  for (const [edge, { ends, sharpness }] of sharp.edges) {
    const fraction = edges.has(2 * edge) && edges.has(2 * edge + 1) ? 1 : Math.min(1, sharpness);
    corrections
      .beginStencil(vertexCount + edge, 1 - fraction)
      .addWeight(ends[0], fraction / 2)
      .addWeight(ends[1], fraction / 2);
  }
  return { corrections, sharp: { edges, vertices, chaikin: sharp.chaikin } };
}
