import { lazy } from '../../base/memo.ts';
import { createRange } from '../../math/arrays.ts';
import { refineSharpFeatures } from './creases.ts';
import { buildSplitEdges, createSmoothRule, type EdgeRule, getChildEdge, splitEdges } from './edge-split.ts';
import { buildCellEdges, createLattice, getCellCorners, type Lattice, repeatForPatches } from './lattice.ts';
import type { SubdivisionStep } from './step.ts';
import { countOccurrences, type Sharpness, type TopologyLevel } from './topology-level.ts';

// Subdividing a quad or a triangle produces a regular patch, which needs no index tables. Only the seams between
// patches do, and every extraordinary or sharp feature lies on them. The vertices and edges of the seams therefore come
// first in each level, and are split like those of any mesh. The inner vertices follow patch by patch, and are
// renumbered at each level.

/** The rules of a scheme on a regular patch. */
export interface PatchRule extends EdgeRule {
  readonly sides: 3 | 4;
  /** Writes the inner points of the child from `to[offset]`. `points` has xyz per slot of a lattice of `size`. */
  refineInside(points: Float32Array, size: number, to: Float32Array, offset: number): void;
}

interface Seams {
  /** Per seam vertex, its valence in the whole mesh. */
  readonly valences: Uint32Array;
  readonly edgeVertices: Uint32Array;
  /** Per patch, the vertices and the edges around its boundary. */
  readonly boundaryVertices: Uint32Array;
  readonly boundaryEdges: Uint32Array;
}

/** A level made of regular patches. Its faces and edges are listed lazily. */
interface PatchLevel extends TopologyLevel {
  readonly lattice: Lattice;
  readonly seams: Seams;
  readonly patchCount: number;
}

export function isPatchLevel(level: TopologyLevel): level is PatchLevel {
  return 'lattice' in level;
}

function createPatchLevel(lattice: Lattice, seams: Seams, sharp: Sharpness): PatchLevel {
  const { sides, size, boundaryCount, innerCount } = lattice;
  const patchCount = seams.boundaryVertices.length / boundaryCount;
  const toMeshVertices = (points: Uint32Array): Uint32Array =>
    repeatForPatches(points, boundaryCount, seams.boundaryVertices, seams.valences.length, innerCount);
  const getCorners = lazy(() => toMeshVertices(getCellCorners(lattice)));
  const getStarts = lazy(() => createRange(patchCount * size * size + 1, sides));
  return {
    lattice,
    seams,
    sharp,
    patchCount,
    vertexCount: seams.valences.length + patchCount * innerCount,
    get faceStarts(): Uint32Array {
      return getStarts();
    },
    get cornerVertices(): Uint32Array {
      return getCorners();
    },
    getEdges: lazy(() => {
      const cellEdges = buildCellEdges(lattice);
      const edgeVertices = new Uint32Array(seams.edgeVertices.length + patchCount * cellEdges.edgeVertices.length);
      edgeVertices.set(seams.edgeVertices);
      edgeVertices.set(toMeshVertices(cellEdges.edgeVertices), seams.edgeVertices.length);
      const first = seams.edgeVertices.length / 2;
      const count = cellEdges.edgeVertices.length / 2;
      return {
        edgeVertices,
        cornerEdges: repeatForPatches(cellEdges.cornerEdges, boundaryCount, seams.boundaryEdges, first, count),
      };
    }),
  };
}

/** Each face as a patch of one cell. */
function toPatchLevel(level: TopologyLevel, sides: 3 | 4): PatchLevel {
  const { edgeVertices, cornerEdges: boundaryEdges } = level.getEdges();
  const valences = countOccurrences(edgeVertices, level.vertexCount);
  const seams = { valences, edgeVertices, boundaryVertices: level.cornerVertices, boundaryEdges };
  return createPatchLevel(createLattice(sides, 1), seams, level.sharp);
}

function splitSeams(
  { valences: parentValences, edgeVertices, boundaryVertices, boundaryEdges }: Seams,
  sides: 3 | 4,
): Seams {
  const valences = new Uint32Array(parentValences.length + edgeVertices.length / 2).fill(sides === 4 ? 4 : 6);
  valences.set(parentValences);
  const vertices = new Uint32Array(2 * boundaryEdges.length);
  const edges = new Uint32Array(2 * boundaryEdges.length);
  const seams = {
    valences,
    edgeVertices: buildSplitEdges(parentValences.length, edgeVertices, 0),
    boundaryVertices: vertices,
    boundaryEdges: edges,
  };
  for (let k = 0; k < boundaryEdges.length; k++) {
    const half = getChildEdge(edgeVertices, boundaryEdges[k], boundaryVertices[k]);
    vertices[2 * k] = boundaryVertices[k];
    vertices[2 * k + 1] = parentValences.length + boundaryEdges[k];
    edges[2 * k] = half;
    edges[2 * k + 1] = half ^ 1;
  }
  return seams;
}

/** Copies a patch's xyz to their slots. */
function loadPatch({ lattice, seams }: PatchLevel, patch: number, from: Float32Array, points: Float32Array): void {
  const { slots, boundaryCount, innerCount } = lattice;
  const { boundaryVertices } = seams;
  const inner = seams.valences.length + patch * innerCount - boundaryCount;
  for (let point = 0; point < slots.length; point++) {
    const vertex = 3 * (point < boundaryCount ? boundaryVertices[patch * boundaryCount + point] : inner + point);
    const slot = 3 * slots[point];
    points[slot] = from[vertex];
    points[slot + 1] = from[vertex + 1];
    points[slot + 2] = from[vertex + 2];
  }
}

/**
 * Adds the contribution of a patch to the sums on its boundary. An edge gets the centroid of its quad, or the opposite
 * vertex of its triangle. A vertex gets what its edges into the patch would contribute in `accumulateEdgeSums`.
 */
function accumulateBoundarySums(
  { lattice, seams }: PatchLevel,
  patch: number,
  points: Float32Array,
  to: Float32Array,
): void {
  const { sides, size, strides, boundaryCount } = lattice;
  const { boundaryVertices, boundaryEdges } = seams;
  const firstEdgePoint = seams.valences.length;
  for (let side = 0, k = patch * boundaryCount, offset = 0; side < sides; side++) {
    const sideStride = 3 * strides[side];
    const inwardStride = -3 * strides[side === 0 ? sides - 1 : side - 1];
    let lastX = 0;
    let lastY = 0;
    let lastZ = 0;
    for (let i = 0; i < size; i++, k++, offset += sideStride) {
      const inner = offset + inwardStride;
      const innerX = points[inner];
      const innerY = points[inner + 1];
      const innerZ = points[inner + 2];
      const x =
        sides === 3
          ? innerX
          : 0.25 * (innerX + points[inner + sideStride] + points[offset] + points[offset + sideStride]);
      const y =
        sides === 3
          ? innerY
          : 0.25 * (innerY + points[inner + sideStride + 1] + points[offset + 1] + points[offset + sideStride + 1]);
      const z =
        sides === 3
          ? innerZ
          : 0.25 * (innerZ + points[inner + sideStride + 2] + points[offset + 2] + points[offset + sideStride + 2]);
      const edge = 3 * (firstEdgePoint + boundaryEdges[k]);
      to[edge] += x;
      to[edge + 1] += y;
      to[edge + 2] += z;
      if (i > 0) {
        const vertex = 3 * boundaryVertices[k];
        to[vertex] += innerX + (sides === 3 ? lastX : 0.5 * (lastX + x));
        to[vertex + 1] += innerY + (sides === 3 ? lastY : 0.5 * (lastY + y));
        to[vertex + 2] += innerZ + (sides === 3 ? lastZ : 0.5 * (lastZ + z));
      }
      lastX = x;
      lastY = y;
      lastZ = z;
    }
  }
}

/** Puts each inner point of the child on the parent vertex, edge or quad that it derives from. */
function splitInside(points: Float32Array, child: Lattice, to: Float32Array, offset: number): void {
  const { sides, size, slots, boundaryCount } = child;
  for (let point = boundaryCount; point < slots.length; point++) {
    const i = slots[point] % (size + 1);
    const j = Math.floor(slots[point] / (size + 1));
    const low = 3 * ((j >> 1) * (size / 2 + 1) + (i >> 1));
    const right = 3 * (i & 1);
    const up = 3 * (j & 1) * (size / 2 + 1);
    for (let axis = low; axis < low + 3; axis++) {
      const diagonalMean = (points[axis + right] + points[axis + up]) / 2;
      to[offset++] = sides === 3 ? diagonalMean : diagonalMean / 2 + (points[axis] + points[axis + right + up]) / 4;
    }
  }
}

/** One step of a scheme on a level whose faces all have `rule.sides` sides. */
export function createPatchStep(level: TopologyLevel, rule: PatchRule): SubdivisionStep {
  const parent = isPatchLevel(level) ? level : toPatchLevel(level, rule.sides);
  const { lattice, seams, patchCount } = parent;
  const { sides, size } = lattice;
  const { corrections, sharp } = refineSharpFeatures({ sharp: parent.sharp, vertexCount: seams.valences.length });
  const child = createPatchLevel(createLattice(sides, 2 * size), splitSeams(seams, sides), sharp);
  const applySmoothRule = createSmoothRule(seams.edgeVertices, seams.valences, rule);
  const points = new Float32Array(3 * (size + 1) ** 2);
  const firstInner = 3 * child.seams.valences.length;
  const innerLength = 3 * child.lattice.innerCount;
  const getSeamValues = (from: Float32Array): Float32Array => from.subarray(0, 3 * seams.valences.length);
  return {
    child,
    apply(from: Float32Array, to: Float32Array): void {
      to.fill(0, 0, firstInner);
      for (let patch = 0; patch < patchCount; patch++) {
        loadPatch(parent, patch, from, points);
        rule.refineInside(points, size, to, firstInner + patch * innerLength);
        accumulateBoundarySums(parent, patch, points, to);
      }
      applySmoothRule(getSeamValues(from), to);
      corrections.apply(from, to);
    },
    split(from: Float32Array, to: Float32Array): void {
      splitEdges(seams.edgeVertices, getSeamValues(from), to);
      for (let patch = 0; patch < patchCount; patch++) {
        loadPatch(parent, patch, from, points);
        splitInside(points, child.lattice, to, firstInner + patch * innerLength);
      }
    },
    getParentFaces: () => createRange(4 * patchCount * size * size).map((face) => face >> 2),
  };
}
