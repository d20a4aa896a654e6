import { createRange } from '../../math/arrays.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { computeCornerFaces, createEmptyMesh } from '../mesh/mesh.ts';
import { classifyVertex, groupCreasesByVertex } from './creases.ts';
import { getLoopWeight } from './loop.ts';
import { buildVertexFans, getOneRing, type TopologyLevel } from './topology-level.ts';

/** Projects the vertices of a level onto the limit surface, and computes the normals there. */
export interface LimitEvaluator {
  /** The normal index of each corner. Undefined if there is one normal per vertex. */
  readonly normalIndices?: Uint32Array;
  readonly normalCount: number;
  /** `level` has the last level's xyz, and `cage` the first's. */
  apply(level: Float32Array, cage: Float32Array, positions: Float32Array, normals: Float32Array): void;
}

/** The weights of a vertex, of each neighbour in its one-ring, and of the centroid of each face of its fan. */
interface Mask {
  readonly center: number;
  readonly ring: readonly number[];
  readonly faces: readonly number[];
}

/** The limit masks for the position and for two tangents in anticlockwise order. */
type Masks = readonly [position: Mask, firstTangent: Mask, secondTangent: Mask];

const { cos, sin, PI } = Math;

function createSeries(count: number, term: (i: number) => number): number[] {
  return Array.from({ length: count }, (_, i) => term(i));
}

/** Converts a mask on the one-ring of the all-quad Catmull-Clark child to a mask on the polygons of this level. */
function pullBackMask(center: number, ring: readonly number[], faces: readonly number[], isClosed: boolean): Mask {
  const n = faces.length;
  const isBoundary = (i: number): boolean => !isClosed && (i === 0 || i === n);
  const getInnerWeight = (i: number): number => (isBoundary(i) ? 0 : ring[i % ring.length] / 4);
  const edgeWeights = ring.map((weight, i) => (isBoundary(i) ? weight / 2 : weight / 4));
  return {
    center: 0.75 * center + edgeWeights.reduce((a, b) => a + b),
    ring: edgeWeights.map((weight, i) => (isBoundary(i) ? weight + center / 8 : weight)),
    faces: faces.map((weight, i) => weight + getInnerWeight(i) + getInnerWeight(i + 1)),
  };
}

/** Halstead, Kass and DeRose (1993) for Catmull-Clark, and Loop (1987). */
function computeSmoothMasks(n: number, isQuads: boolean): Masks {
  const waves = [cos, sin].map(
    (wave) =>
      (i: number): number =>
        wave((2 * PI * i) / n),
  );
  if (!isQuads) {
    const weight = 1 / (n + 3 / (8 * getLoopWeight(n)));
    const [first, second] = waves.map((wave) => ({ center: 0, ring: createSeries(n, wave), faces: [] }));
    return [{ center: 1 - n * weight, ring: createSeries(n, () => weight), faces: [] }, first, second];
  }
  const edgeScale = 1 + cos((2 * PI) / n) + cos(PI / n) * Math.sqrt(2 * (9 + cos((2 * PI) / n)));
  const [first, second] = waves.map((wave) =>
    pullBackMask(
      0,
      createSeries(n, (i) => edgeScale * wave(i)),
      createSeries(n, (i) => wave(i) + wave(i + 1)),
      true,
    ),
  );
  return [
    {
      center: (n - 1) / (n + 5),
      ring: createSeries(n, () => 2 / (n * (n + 5))),
      faces: createSeries(n, () => 4 / (n * (n + 5))),
    },
    first,
    second,
  ];
}

/** One side of a crease, with `k` faces. The tangent across it is the left eigenvector of the rule for that side. */
function computeCreaseMasks(k: number, isQuads: boolean): Masks {
  const angleStep = PI / k;
  const createRingWeights = (first: number, last: number, getInnerWeight: (i: number) => number = () => 0): number[] =>
    createSeries(k + 1, (i) => (i === 0 ? first : i === k ? last : getInnerWeight(i)));
  const sum = (1 + cos(angleStep)) / sin(angleStep);
  let crossTangent: Mask = { center: -2, ring: [1, 1], faces: [] };
  if (k > 1 && !isQuads) {
    const boundaryWeight = (sin(angleStep) - sum) / (1 + 2 * cos(angleStep));
    crossTangent = {
      center: -2 * boundaryWeight - sum,
      ring: createRingWeights(boundaryWeight, boundaryWeight, (i) => sin(i * angleStep)),
      faces: [],
    };
  } else if (k > 1) {
    // On the child's one-ring: 1 on the sine of each inner edge, `face` on the sines of each face's two edges, and
    // `boundaryWeight` on the crease.
    const eigenvalue = (5 + cos(angleStep) + cos(angleStep / 2) * Math.sqrt(2 * (9 + cos(angleStep)))) / 16;
    const face = 1 / (16 * eigenvalue - 4);
    const center = -sum * (1 + 2 * face);
    const boundaryWeight = (sin(angleStep) * (1 / 16 + face / 4) + center / 8) / (eigenvalue - 1 / 4);
    crossTangent = pullBackMask(
      center - 2 * boundaryWeight,
      createRingWeights(boundaryWeight, boundaryWeight, (i) => sin(i * angleStep)),
      createSeries(k, (i) => face * (sin(i * angleStep) + sin((i + 1) * angleStep))),
      false,
    );
  }
  return [
    { center: 2 / 3, ring: createRingWeights(1 / 6, 1 / 6), faces: [] },
    { center: 0, ring: createRingWeights(1, -1), faces: [] },
    crossTangent,
  ];
}

function computeFaceCentroids({ faceStarts, cornerVertices }: TopologyLevel, points: Float32Array): Float64Array {
  const centers = new Float64Array(3 * (faceStarts.length - 1));
  for (let face = 0; face < faceStarts.length - 1; face++) {
    for (let corner = faceStarts[face]; corner < faceStarts[face + 1]; corner++) {
      for (let axis = 0; axis < 3; axis++)
        centers[3 * face + axis] +=
          points[3 * cornerVertices[corner] + axis] / (faceStarts[face + 1] - faceStarts[face]);
    }
  }
  return centers;
}

/**
 * The limit surface of Catmull-Clark (`isQuads`) or Loop. Features that are still sharp at this level count as
 * infinitely sharp.
 */
export function createLimitEvaluator(level: TopologyLevel, isQuads: boolean): LimitEvaluator {
  const { cornerVertices, sharp } = level;
  const creases = groupCreasesByVertex(sharp);
  const getVertexKind = (vertex: number): ReturnType<typeof classifyVertex> =>
    classifyVertex(sharp.vertices.get(vertex) ?? 0, creases.get(vertex) ?? []);
  const fans = buildVertexFans(level, sharp.edges);
  const { starts, corners, closed } = fans;
  const cornerFaces = computeCornerFaces({ ...createEmptyMesh(), ...level });
  const normalIndices = createRange(corners.length);
  const maskCache: Masks[][] = [[], []];
  const masks = Array.from(closed, (isClosed, fan) => {
    const size = starts[fan + 1] - starts[fan];
    const vertex = cornerVertices[corners[starts[fan]]];
    for (let i = starts[fan]; i < starts[fan + 1]; i++) normalIndices[corners[i]] = fan;
    const kind = isClosed && !sharp.vertices.has(vertex) ? 'smooth' : getVertexKind(vertex);
    // A smooth vertex with an open fan, other than a dart, lies between inconsistently oriented faces.
    if (kind === 'corner' || (kind === 'smooth' && !isClosed && !creases.has(vertex))) return undefined;
    const byKind = maskCache[Number(kind === 'crease')];
    byKind[size] ??= (kind === 'crease' ? computeCreaseMasks : computeSmoothMasks)(size, isQuads);
    return byKind[size];
  });
  return {
    normalIndices,
    normalCount: closed.length,
    apply(points: Float32Array, _cage: Float32Array, positions: Float32Array, normals: Float32Array): void {
      const centers = isQuads ? computeFaceCentroids(level, points) : new Float64Array(0);
      const ring: number[] = [];
      positions.set(points);
      masks.forEach((fanMasks, fan) => {
        const vertex = cornerVertices[corners[starts[fan]]];
        getOneRing(fans, fan, cornerVertices, ring);
        const applyMaskToAxis = (mask: Mask, axis: number): number => {
          let sum = mask.center * points[3 * vertex + axis];
          for (let i = 0; i < mask.ring.length; i++) sum += mask.ring[i] * points[3 * ring[i] + axis];
          for (let i = 0; i < mask.faces.length; i++)
            sum += mask.faces[i] * centers[3 * cornerFaces[corners[starts[fan] + i]] + axis];
          return sum;
        };
        const applyMask = (mask: Mask): Vec3 => [
          applyMaskToAxis(mask, 0),
          applyMaskToAxis(mask, 1),
          applyMaskToAxis(mask, 2),
        ];
        const getEdgeVector = (i: number): Vec3 =>
          vec3.subtract(vec3.fromArray(points, ring[i % ring.length]), vec3.fromArray(points, vertex));
        // A corner has no unique tangent plane, so each of its fans takes the mean of its face normals.
        const computeMeanNormal = (): Vec3 =>
          createSeries(starts[fan + 1] - starts[fan], Number).reduce(
            (sum: Vec3, i) => vec3.add(sum, vec3.cross(getEdgeVector(i), getEdgeVector(i + 1))),
            [0, 0, 0],
          );
        const normal = vec3.normalize(
          fanMasks ? vec3.cross(applyMask(fanMasks[1]), applyMask(fanMasks[2])) : computeMeanNormal(),
        );
        for (let axis = 0; axis < 3; axis++) {
          if (fanMasks) positions[3 * vertex + axis] = applyMaskToAxis(fanMasks[0], axis);
          normals[3 * fan + axis] = normal[axis];
        }
      });
    },
  };
}
