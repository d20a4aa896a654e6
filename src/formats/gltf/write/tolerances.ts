import { computeBoundingRadius } from '../../../geometry/mesh/measure.ts';
import type { Mesh } from '../../../geometry/mesh/mesh.ts';
import { AFFINE_SIZE, getAffine } from '../../../math/affine.ts';
import type { Layout, SkinLayout } from '../../../scene/runtime/layout.ts';
import type { PoseLogs, Recording } from './recording.ts';

/** The maximum error of each animation channel of one node, or of each instance in a batch. */
export interface ChannelTolerance {
  /** In the parent's units. */
  readonly translation: number;
  /** As a chord length between unit quaternions. */
  readonly rotation: number;
  readonly scale: number;
}

export interface Tolerances {
  getForNode(node: number): ChannelTolerance;
  /** For the instances that a node carries. */
  getForInstances(node: number): ChannelTolerance;
  /** Per geometry, the maximum error of a morphed vertex, in the mesh's units. */
  readonly morphs: Float64Array;
  /** Per geometry, the step to which compression may quantise a position. */
  readonly quantizationSteps: Float64Array;
}

/** The split of the error budget. The remainder covers float32 rounding and second-order terms. */
const BUDGET_FRACTIONS = { poses: 0.85, posesWithMorphs: 0.45, morphs: 0.4, quantization: 0.1 };

/**
 * About one degree. Without it, small objects could have arbitrary rotation error, which is visible in their shading.
 */
const MAX_ROTATION_TOLERANCE = 0.01;

function getMax(values: ArrayLike<number>): number {
  let max = 0;
  for (let i = 0; i < values.length; i++) max = Math.max(max, values[i]);
  return max;
}

/** Per item: its maximum translation and scale, and how many of its three channels are animated. */
function summarizePoses({ translation, rotation, scale }: PoseLogs): {
  offsets: Float64Array;
  scales: Float64Array;
  channels: Uint8Array;
} {
  const channels = translation.isAnimated.map(
    (isChanged, i) => isChanged + rotation.isAnimated[i] + scale.isAnimated[i],
  );
  return { offsets: translation.getMaxMagnitudes(false), scales: scale.getMaxMagnitudes(true), channels };
}

/** Expands each joint's radius to the farthest vertex that it influences. */
function expandJointRadii(
  { positions: p, jointWeights }: Mesh,
  { joints, jointFromMesh: m }: SkinLayout,
  subtreeRadii: Float64Array,
): void {
  jointWeights?.weights.forEach((weight, k) => {
    if (weight === 0) return;
    const i = 3 * (k >> 2);
    const offset = AFFINE_SIZE * jointWeights.joints[k];
    const joint = joints[jointWeights.joints[k]];
    let distanceSquared = 0;
    for (let row = offset; row < offset + 3; row++)
      distanceSquared += (m[row] * p[i] + m[row + 3] * p[i + 1] + m[row + 6] * p[i + 2] + m[row + 9]) ** 2;
    subtreeRadii[joint] = Math.max(subtreeRadii[joint], Math.sqrt(distanceSquared));
  });
}

/**
 * Distributes a world-space error bound over all channels, so that no vertex deviates by more than `distance`. A node's
 * error is amplified by its ancestors' scales and by its subtree radius, and errors add along a root-to-leaf path. Each
 * channel therefore gets `distance` divided by the maximum channel count of any path through its node.
 */
export function distributeTolerance(layout: Layout, recording: Recording, distance: number): Tolerances {
  const { parents } = layout;
  const { offsets, scales, channels } = summarizePoses(recording.nodes);
  const parentScales = new Float64Array(parents.length);
  const subtreeRadii = new Float64Array(parents.length);
  const channelsAbove = new Uint16Array(parents.length);
  const channelsBelow = new Uint16Array(parents.length);
  parents.forEach((parent, node) => {
    parentScales[node] = parent < 0 ? 1 : parentScales[parent] * scales[parent];
    channelsAbove[node] = channels[node] + (parent < 0 ? 0 : channelsAbove[parent]);
  });
  const getWorldScale = (node: number): number => parentScales[node] * scales[node];

  const states = recording.meshes.map((meshes) => [...new Set(meshes)]);
  const radii = states.map((meshes) => getMax(meshes.map(computeBoundingRadius)));
  const batches = recording.batches.map(summarizePoses).map((summary) => ({
    offset: getMax(summary.offsets),
    scale: getMax(summary.scales),
    channels: getMax(summary.channels),
  }));
  const meshScales = new Float64Array(radii.length);
  const instancedNodes = new Map<number, { radius: number; scale: number; channels: number }>();
  for (const { node, geometry, batch, skin } of layout.shapes) {
    const copies = batches[batch] ?? { offset: 0, scale: 1, channels: 0 };
    let meshScale = getWorldScale(node) * copies.scale;
    if (skin) {
      for (const mesh of states[geometry]) expandJointRadii(mesh, skin, subtreeRadii);
      meshScale = getMax(
        Array.from(
          skin.joints,
          (joint, i) => getWorldScale(joint) * Math.hypot(...getAffine(skin.jointFromMesh, i).subarray(0, 9)),
        ),
      );
    } else subtreeRadii[node] = Math.max(subtreeRadii[node], copies.offset + copies.scale * radii[geometry]);
    meshScales[geometry] = Math.max(meshScales[geometry], meshScale);
    channelsBelow[node] = copies.channels;
    if (batch >= 0) instancedNodes.set(node, { ...copies, radius: radii[geometry] });
  }
  for (const { node } of [...layout.lights, ...layout.cameras])
    subtreeRadii[node] = recording.diagonal / getWorldScale(node) || 0;
  for (let node = parents.length - 1; node >= 0; node--) {
    const parent = parents[node];
    if (parent < 0) continue;
    subtreeRadii[parent] = Math.max(subtreeRadii[parent], offsets[node] + scales[node] * subtreeRadii[node]);
    channelsBelow[parent] = Math.max(channelsBelow[parent], channels[node] + channelsBelow[node]);
  }

  const hasMorphs = layout.geometries.some(({ varies }) => varies === 'vertices');
  const createTolerance = (
    channelCount: number,
    parentScale: number,
    scale: number,
    radius: number,
  ): ChannelTolerance => {
    if (distance === 0) return { translation: 0, rotation: 0, scale: 0 };
    const translation =
      (distance * (hasMorphs ? BUDGET_FRACTIONS.posesWithMorphs : BUDGET_FRACTIONS.poses)) / channelCount / parentScale;
    // Users may attach their own objects to an empty node, so its radius is taken to be the scene's diagonal.
    const leverArm = radius || recording.diagonal / (parentScale * scale);
    return {
      translation,
      rotation: Math.min(MAX_ROTATION_TOLERANCE, translation / (2 * scale * leverArm)) || 0,
      scale: translation / leverArm || 0,
    };
  };
  return {
    getForNode: (node) =>
      createTolerance(channelsAbove[node] + channelsBelow[node], parentScales[node], scales[node], subtreeRadii[node]),
    getForInstances(node: number): ChannelTolerance {
      const { radius = 0, scale = 1, channels: instanceChannels = 0 } = instancedNodes.get(node) ?? {};
      return createTolerance(channelsAbove[node] + instanceChannels, getWorldScale(node), scale, radius);
    },
    morphs: meshScales.map((scale) => (distance * BUDGET_FRACTIONS.morphs) / scale || 0),
    quantizationSteps: meshScales.map(
      (scale, i) => Math.min((distance * BUDGET_FRACTIONS.quantization) / scale / 2, radii[i] / 4096) || 0,
    ),
  };
}
