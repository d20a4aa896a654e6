// The marching cubes cases, derived at run time instead of tabulated. Corner c of a cube is at (c & 1, c >> 1 & 1, c >>
// 2).

/** The lower corner of each of the twelve edges. Edge e runs along axis e >> 2. */
export const EDGE_CORNERS: readonly number[] = [0, 2, 4, 6, 0, 1, 4, 5, 0, 1, 2, 3];

/** The corners of each face, anticlockwise from outside the cube. */
export const FACE_CORNERS: readonly (readonly number[])[] = [
  [0, 4, 6, 2],
  [1, 3, 7, 5],
  [0, 1, 5, 4],
  [2, 6, 7, 3],
  [0, 2, 3, 1],
  [4, 5, 7, 6],
];

/** A sentinel in `CubePatch.triangles` for a vertex at the centroid of the loop. */
export const CENTER_VERTEX = 12;

/** One connected component of the isosurface in a cube. */
export interface CubePatch {
  /** The cube edges on its boundary, anticlockwise from outside the solid. */
  readonly loop: readonly number[];
  /** Three edges per triangle. */
  readonly triangles: readonly number[];
}

function getEdgeIndex(a: number, b: number): number {
  return EDGE_CORNERS.indexOf(a & b, 4 * ((a ^ b) >> 1));
}

function getEdgeMidpoint(edge: number): number[] {
  return [0, 1, 2].map((axis) => (axis === edge >> 2 ? 0.5 : (EDGE_CORNERS[edge] >> axis) & 1));
}

/** A bit mask of the faces whose corners alternate between inside and outside. `insideMask` has one bit per corner. */
export function findAmbiguousFaces(insideMask: number): number {
  return FACE_CORNERS.reduce((faces, corners, face) => {
    const [a, b, c, d] = corners.map((corner) => (insideMask >> corner) & 1);
    return a === c && b === d && a !== b ? faces | (1 << face) : faces;
  }, 0);
}

/** Traverses the boundary of each face, linking each edge that enters the solid to one that exits it. */
function traceEdgeLoops(insideMask: number, joinedFaces: number): number[][] {
  const next = new Map<number, number>();
  FACE_CORNERS.forEach((corners, face) => {
    const isInside = (i: number): boolean => ((insideMask >> corners[i & 3]) & 1) === 1;
    const getEdge = (i: number): number => getEdgeIndex(corners[i & 3], corners[(i + 1) & 3]);
    for (let entry = 0; entry < 4; entry++) {
      if (isInside(entry) || !isInside(entry + 1)) continue;
      let exit = entry + 1;
      while (isInside(exit + 1)) exit++;
      next.set(getEdge(entry), getEdge((joinedFaces >> face) & 1 ? entry + 3 : exit));
    }
  });
  const loops: number[][] = [];
  for (const first of next.keys()) {
    const loop = [first];
    for (let edge = next.get(first) as number; edge !== first; edge = next.get(edge) as number) loop.push(edge);
    for (const edge of loop) next.delete(edge);
    loops.push(loop);
  }
  return loops;
}

/**
 * The minimum-weight triangulation of a loop, by dynamic programming. A diagonal must not lie in a cube face, where the
 * adjacent cube could duplicate it and create a non-manifold edge. If that is unavoidable, the loop becomes a fan
 * around its centroid.
 */
function triangulateLoop(loop: readonly number[]): number[] {
  const midpoints = loop.map(getEdgeMidpoint);
  const cache = new Map<number, { cost: number; triangles: number[] }>();
  const solveRange = (from: number, to: number): { cost: number; triangles: number[] } =>
    cache.getOrInsertComputed(12 * from + to, () => {
      if (to === from + 1) return { cost: 0, triangles: [] };
      let optimum = { cost: Infinity, triangles: [] as number[] };
      const a = midpoints[from];
      const b = midpoints[to];
      if (to - from < loop.length - 1 && a.some((coordinate, axis) => coordinate !== 0.5 && coordinate === b[axis]))
        return optimum;
      for (let apex = from + 1; apex < to; apex++) {
        const left = solveRange(from, apex);
        const right = solveRange(apex, to);
        const cost = left.cost + right.cost + Math.hypot(a[0] - b[0], a[1] - b[1], a[2] - b[2]);
        if (cost < optimum.cost - 1e-9)
          optimum = { cost, triangles: [...left.triangles, ...right.triangles, loop[from], loop[apex], loop[to]] };
      }
      return optimum;
    });
  const { cost, triangles } = solveRange(0, loop.length - 1);
  return cost < Infinity ? triangles : loop.flatMap((edge, i) => [edge, loop[(i + 1) % loop.length], CENTER_VERTEX]);
}

const patchCache = new Map<number, CubePatch[]>();

/** The isosurface in a cube. `joinedFaces` has a bit for each ambiguous face across which the solid is connected. */
export function getCubePatches(insideMask: number, joinedFaces: number): readonly CubePatch[] {
  return patchCache.getOrInsertComputed(insideMask | (joinedFaces << 8), () =>
    traceEdgeLoops(insideMask, joinedFaces).map((loop) => ({ loop, triangles: triangulateLoop(loop) })),
  );
}
