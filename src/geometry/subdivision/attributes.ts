import { createRange, gather } from '../../math/arrays.ts';
import { type Attribute, getCornerIndices, type JointWeights, type Mesh } from '../mesh/mesh.ts';
import { splitAtSeams } from '../mesh/seams.ts';
import type { SchemeTraits } from './schemes.ts';
import type { SubdivisionStep } from './step.ts';
import { createBaseLevel, type SharpEdge, type TopologyLevel } from './topology-level.ts';

export function buildSteps(cage: TopologyLevel, { step }: SchemeTraits, levels: number): SubdivisionStep[] {
  const steps: SubdivisionStep[] = [];
  while (steps.length < levels) steps.push(step(steps.at(-1)?.child ?? cage));
  return steps;
}

/** Refines three numbers per vertex through all `steps`. */
function refineValues(steps: readonly SubdivisionStep[], values: Float32Array): Float32Array {
  return steps.reduce((from, { child, apply }) => {
    const to = new Float32Array(3 * child.vertexCount);
    apply(from, to);
    return to;
  }, values);
}

function changeStride(values: Float32Array, inputStride: number, outputStride: number): Float32Array {
  const result = new Float32Array((values.length / inputStride) * outputStride);
  for (let i = 0; i < values.length / inputStride; i++)
    for (let k = 0; k < Math.min(inputStride, outputStride); k++)
      result[outputStride * i + k] = values[inputStride * i + k];
  return result;
}

/**
 * Builds a mesh from face-varying data (three numbers per corner), in which corners share a vertex if they share both
 * the original vertex and the value.
 */
function buildChartMesh(mesh: Mesh, cornerValues: Float32Array): Mesh {
  const bits = new Uint32Array(cornerValues.map((value) => value + 0).buffer);
  const componentBits = [0, 1, 2].map((k) =>
    createRange(mesh.cornerVertices.length).map((corner) => bits[3 * corner + k]),
  );
  const { corners, cornerRenderVertices } = splitAtSeams(mesh, componentBits);
  return {
    faceStarts: mesh.faceStarts,
    cornerVertices: cornerRenderVertices,
    positions: gather(cornerValues, 3, corners),
  };
}

/**
 * The topology level of a chart mesh. Its seams are boundaries with pinned corners, and it inherits the creases of the
 * surface.
 */
function buildChartLevel(chart: Mesh, cage: TopologyLevel): TopologyLevel {
  const empty = {
    edges: new Uint32Array(0),
    edgeSharpness: new Float32Array(0),
    vertices: new Uint32Array(0),
    vertexSharpness: new Float32Array(0),
  };
  const level = createBaseLevel(chart, { ...empty, boundary: 'edges-and-corners' });
  const { cornerEdges, edgeVertices } = level.getEdges();
  const edges = new Map<number, SharpEdge>();
  const vertices = new Map<number, number>();
  cornerEdges.forEach((edge, corner) => {
    const crease = cage.sharp.edges.get(cage.getEdges().cornerEdges[corner]);
    const vertexSharpness = cage.sharp.vertices.get(cage.cornerVertices[corner]);
    if (crease)
      edges.set(edge, { ends: [edgeVertices[2 * edge], edgeVertices[2 * edge + 1]], sharpness: crease.sharpness });
    if (vertexSharpness) vertices.set(chart.cornerVertices[corner], vertexSharpness);
  });
  return {
    ...level,
    sharp: {
      edges: new Map([...edges, ...level.sharp.edges]),
      vertices: new Map([...vertices, ...level.sharp.vertices]),
      chaikin: cage.sharp.chaikin,
    },
  };
}

export interface Refinement {
  readonly cage: Mesh;
  readonly cageLevel: TopologyLevel;
  readonly traits: SchemeTraits;
  readonly steps: readonly SubdivisionStep[];
}

/** Subdivides UVs or colours with the scheme of the surface, keeping their seams. */
export function refineAttribute(
  { cage, cageLevel, traits, steps }: Refinement,
  attribute: Attribute | undefined,
  size: number,
): Attribute | undefined {
  if (!attribute || steps.length === 0) return attribute;
  const values = changeStride(attribute.values, size, 3);
  if (!attribute.cornerIndices) return { values: changeStride(refineValues(steps, values), 3, size) };
  const cornerValues = gather(values, 3, getCornerIndices(cage, attribute));
  if (steps[0].refineCorners) {
    const last = steps[steps.length - 1].child;
    const refined = steps.reduce((from, step) => step.refineCorners?.(from) ?? from, cornerValues);
    const chart = buildChartMesh({ ...last, positions: new Float32Array(3 * last.vertexCount) }, refined);
    return { values: changeStride(chart.positions, 3, size), cornerIndices: chart.cornerVertices };
  }
  const chart = buildChartMesh(cage, cornerValues);
  const chartSteps = buildSteps(buildChartLevel(chart, cageLevel), traits, steps.length);
  return {
    values: changeStride(refineValues(chartSteps, chart.positions), 3, size),
    cornerIndices: chartSteps[chartSteps.length - 1].child.cornerVertices,
  };
}

/** Subdivides each joint weight like a coordinate. Each new vertex keeps its four largest weights. */
export function refineWeights({ cage, steps }: Refinement): JointWeights | undefined {
  if (!cage.jointWeights || steps.length === 0) return cage.jointWeights;
  const { joints, weights } = cage.jointWeights;
  const count = steps[steps.length - 1].child.vertexCount;
  const result = { joints: new Uint16Array(4 * count), weights: new Float32Array(4 * count) };
  for (const firstJoint of new Set(joints.map((joint) => joint - (joint % 3)))) {
    const weightTriples = new Float32Array(cage.positions.length);
    for (const [k, joint] of joints.entries())
      if (joint >= firstJoint && joint < firstJoint + 3) weightTriples[3 * (k >> 2) + joint - firstJoint] += weights[k];
    refineValues(steps, weightTriples).forEach((weight, i) => {
      const offset = 4 * Math.floor(i / 3);
      let smallest = offset;
      for (let k = offset + 1; k < offset + 4; k++) if (result.weights[k] < result.weights[smallest]) smallest = k;
      if (weight > result.weights[smallest]) {
        result.weights[smallest] = weight;
        result.joints[smallest] = firstJoint + (i % 3);
      }
    });
  }
  return result;
}
