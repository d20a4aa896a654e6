import { checkCount } from '../../base/checks.ts';
import { formatValue, InputError } from '../../base/errors.ts';
import { checkKeys, suggestName } from '../../base/suggest.ts';
import { createRange, gather, IndexList } from '../../math/arrays.ts';
import { checkMesh } from '../mesh/create-mesh.ts';
import { mergeMeshes } from '../mesh/merge.ts';
import { type Creases, createEmptyMesh, faceCountOf, type Mesh, replaceFaces } from '../mesh/mesh.ts';
import { buildSteps, type Refinement, refineAttribute, refineWeights } from './attributes.ts';
import { createBezierEvaluator } from './bezier-limit.ts';
import { type CreaseOptions, prepareCage } from './cage.ts';
import { createLimitEvaluator, type LimitEvaluator } from './limit.ts';
import { checkLevels, SCHEMES, type Scheme } from './schemes.ts';
import type { SubdivisionStep } from './step.ts';
import { countOccurrences, createBaseLevel, type TopologyLevel } from './topology-level.ts';

/** Options of `subdivideMesh` and `refine`. */
export interface SubdivideOptions extends CreaseOptions {
  /** Default: `catmull-clark`. */
  readonly scheme?: Scheme;
  /** Default: 2. */
  readonly levels?: number;
  /** For Catmull-Clark and Loop: puts the vertices on the limit surface, with its normals. */
  readonly limit?: boolean;
}

const OPTION_KEYS = new Set(['scheme', 'levels', 'limit', 'creaseAngle', 'sharpness', 'boundary', 'chaikin']);

function checkOptions(options: SubdivideOptions): void {
  const { scheme = 'catmull-clark', levels = 0, limit, creaseAngle } = options;
  checkKeys(options, OPTION_KEYS, 'subdivision');
  checkCount(levels, 0, 'the level count');
  if (!Object.hasOwn(SCHEMES, scheme))
    throw new InputError(`unknown scheme ${formatValue(scheme)}`, {
      hint: suggestName(scheme, Object.keys(SCHEMES)),
    });
  const isInterpolating = scheme === 'bezier' || scheme === 'butterfly';
  if (SCHEMES[scheme].hasCreases || (creaseAngle === undefined && (!limit || isInterpolating))) return;
  throw new InputError(`${scheme} has no ${creaseAngle === undefined ? 'limit masks' : 'creases'}`, {
    hint: 'Use --scheme catmull-clark or loop.',
  });
}

/**
 * The features that are still sharp, so that subdividing the result further equals subdividing once to the total level.
 */
function getRemainingCreases(
  { sharp: { edges, vertices } }: TopologyLevel,
  baseCreases: Creases | undefined,
): Creases | undefined {
  if (!baseCreases || (edges.size + vertices.size === 0 && !baseCreases.boundary)) return undefined;
  return {
    ...baseCreases,
    edges: Uint32Array.from(Array.from(edges.values(), ({ ends }) => ends).flat()),
    edgeSharpness: Float32Array.from(edges.values(), ({ sharpness }) => sharpness),
    vertices: Uint32Array.from(vertices.keys()),
    vertexSharpness: Float32Array.from(vertices.values()),
  };
}

/** With the boundary mode `none`, the faces that touch a boundary only control the surface, and are not part of it. */
function removeBoundaryFaces(mesh: Mesh, cage: TopologyLevel, cageFaces: Uint32Array): Mesh {
  const { edgeVertices, cornerEdges } = cage.getEdges();
  const useCounts = countOccurrences(cornerEdges, edgeVertices.length / 2);
  const boundaryVertices = new Set(edgeVertices.filter((_, i) => useCounts[i >> 1] === 1));
  const isInner = createRange(cage.faceStarts.length - 1).map((face) =>
    Number(
      !cage.cornerVertices
        .subarray(cage.faceStarts[face], cage.faceStarts[face + 1])
        .some((vertex) => boundaryVertices.has(vertex)),
    ),
  );
  const faces = createRange(faceCountOf(mesh)).filter((face) => isInner[cageFaces[face]]);
  const starts = new IndexList(0);
  const corners = new IndexList();
  for (const face of faces) {
    for (let corner = mesh.faceStarts[face]; corner < mesh.faceStarts[face + 1]; corner++) corners.push(corner);
    starts.push(corners.length);
  }
  return replaceFaces(mesh, faces, starts.toArray(), corners.toArray());
}

/** A subdivision whose topology is refined once. A deformed cage then needs only stencil evaluation. */
export class Refiner {
  /** The result for the input cage. */
  readonly mesh: Mesh;
  /** The cage as the scheme uses it: welded, and triangulated if required. */
  readonly cage: Mesh;
  /** Edges of the cage with three faces or more. They are treated as sharp. */
  readonly nonManifoldEdges: number;
  private readonly keptVertices: Uint32Array;
  private readonly steps: readonly SubdivisionStep[];
  private readonly limitEvaluator: LimitEvaluator | undefined;
  /** xyz for the cage, and for each level that is not the result itself. */
  private readonly scratch: readonly Float32Array[];
  /** The input vertices that loose lines use. They follow the surface vertices. */
  private readonly lineVertices: Uint32Array;

  constructor(inputMesh: Mesh, options: SubdivideOptions = {}) {
    checkOptions(options);
    const { scheme = 'catmull-clark', levels = 2, limit = false } = options;
    const traits = SCHEMES[scheme];
    const { cage, keptVertices } = prepareCage({ ...checkMesh(inputMesh), lines: undefined }, traits, options);
    const cageLevel = createBaseLevel(cage, cage.creases);
    checkLevels(cageLevel, traits, levels);
    const steps = buildSteps(cageLevel, traits, faceCountOf(cage) > 0 ? levels : 0);
    const lastLevel = steps.at(-1)?.child ?? cageLevel;
    const { edgeVertices, cornerEdges } = cageLevel.getEdges();
    this.cage = cage;
    this.keptVertices = keptVertices;
    this.steps = steps;
    this.nonManifoldEdges = countOccurrences(cornerEdges, edgeVertices.length / 2).filter(
      (useCount) => useCount > 2,
    ).length;
    if (scheme === 'bezier') this.limitEvaluator = createBezierEvaluator(cageLevel, lastLevel, steps.length);
    else if (limit && traits.hasCreases) this.limitEvaluator = createLimitEvaluator(lastLevel, !traits.needsTriangles);
    const intermediateSteps = this.limitEvaluator ? steps : steps.slice(0, -1);
    this.scratch = [cageLevel, ...intermediateSteps.map(({ child }) => child)].map(
      ({ vertexCount }) => new Float32Array(3 * vertexCount),
    );
    this.lineVertices = inputMesh.lines?.vertices ?? new Uint32Array(0);
    const surface = this.createSurfaceMesh({ cage, cageLevel, traits, steps }, lastLevel);
    const lineMesh = inputMesh.lines && {
      ...createEmptyMesh(),
      positions: gather(inputMesh.positions, 3, this.lineVertices),
      materials: inputMesh.materials,
      smoothAngle: surface.smoothAngle,
      lines: { ...inputMesh.lines, vertices: createRange(this.lineVertices.length) },
    };
    this.mesh = lineMesh ? mergeMeshes([surface, lineMesh]) : surface;
    this.apply(this.mesh.positions, inputMesh.positions, this.mesh.normals?.values);
  }

  /**
   * Writes the refined `positions` for new `cagePositions` of the input cage, and `normals` if the result has explicit
   * normals.
   */
  apply(positions: Float32Array, cagePositions: Float32Array, normals?: Float32Array): void {
    const { steps, scratch, limitEvaluator } = this;
    const surface = positions.subarray(0, positions.length - 3 * this.lineVertices.length);
    gather(cagePositions, 3, this.keptVertices, scratch[0]);
    gather(cagePositions, 3, this.lineVertices, positions.subarray(surface.length));
    for (const [level, step] of steps.entries()) step.apply(scratch[level], scratch[level + 1] ?? surface);
    if (limitEvaluator)
      limitEvaluator.apply(
        scratch[steps.length],
        scratch[0],
        surface,
        normals ?? new Float32Array(3 * limitEvaluator.normalCount),
      );
    else if (steps.length === 0) surface.set(scratch[0]);
  }

  /** The unsmoothed positions of the result on `coarser`, which is the result with one level fewer. */
  positionsOn(coarser: Refiner): Float32Array {
    const positions = this.mesh.positions.slice();
    const getSurfaceValues = (refiner: Refiner, values: Float32Array): Float32Array =>
      values.subarray(0, values.length - 3 * refiner.lineVertices.length);
    this.steps.at(-1)?.split(getSurfaceValues(coarser, coarser.mesh.positions), getSurfaceValues(this, positions));
    return positions;
  }

  private createSurfaceMesh(refinement: Refinement, lastLevel: TopologyLevel): Mesh {
    const { cage, cageLevel, steps } = refinement;
    const { faceMaterials, faceNames, materials, creases } = cage;
    const dropsBoundary = creases?.boundary === 'none';
    const needsFaces = faceMaterials !== undefined || faceNames !== undefined || dropsBoundary;
    const cageFaces = needsFaces
      ? steps.reduce((faces, step) => gather(faces, 1, step.getParentFaces()), createRange(faceCountOf(cage)))
      : new Uint32Array(0);
    const isSmooth =
      !creases?.edgeSharpness.some(Boolean) &&
      this.nonManifoldEdges === 0 &&
      steps.length > 0 &&
      !steps[0].refineCorners;
    const mesh: Mesh = {
      positions: new Float32Array(3 * lastLevel.vertexCount),
      faceStarts: lastLevel.faceStarts,
      cornerVertices: lastLevel.cornerVertices,
      normals: this.limitEvaluator && {
        values: new Float32Array(3 * this.limitEvaluator.normalCount),
        cornerIndices: this.limitEvaluator.normalIndices,
      },
      uvs: refineAttribute(refinement, cage.uvs, 2),
      colors: refineAttribute(refinement, cage.colors, 3),
      jointWeights: refineWeights(refinement),
      smoothAngle: isSmooth ? 180 : undefined,
      materials,
      faceMaterials: faceMaterials && new Int32Array(cageFaces.length).map((_, face) => faceMaterials[cageFaces[face]]),
      faceNames: faceNames && Array.from(cageFaces, (face) => faceNames[face]),
      creases: getRemainingCreases(
        lastLevel,
        creases && { ...creases, boundary: dropsBoundary ? undefined : creases.boundary },
      ),
    };
    return dropsBoundary ? removeBoundaryFaces(mesh, cageLevel, cageFaces) : mesh;
  }
}

/** Refines the topology of a cage once, for repeated evaluation as it deforms. */
export function refine(cage: Mesh, options?: SubdivideOptions): Refiner {
  return new Refiner(cage, options);
}

/** Subdivides a mesh, with its UVs, colours, materials, creases and joint weights. */
export function subdivideMesh(cage: Mesh, options?: SubdivideOptions): Mesh {
  return new Refiner(cage, options).mesh;
}
