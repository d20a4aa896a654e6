import { type Mesh, vertexCountOf } from '../../../geometry/mesh/mesh.ts';
import { deforming } from '../../../scene/graph/geometry.ts';
import type { Child, Skin } from '../../../scene/graph/node-types.ts';
import { shape } from '../../../scene/graph/nodes.ts';
import type { MeshingInput, PartMesh } from '../meshing/builder.ts';
import { buildMeshes } from '../meshing/meshes.ts';
import { groupVisibleParts } from '../meshing/organs.ts';
import { METADATA_SIZE, ORGAN, SUBTYPE, VERTEX } from '../turtle/parts.ts';
import type { PlantRig } from './rig.ts';

/**
 * The GLB holds one copy of a mesh's colours and joints per colour state. These are the estimated sizes, and the total
 * budget.
 */
const VERTEX_BYTES = 16;
const JOINT_BYTES = 300;
const COLOR_STATE_BUDGET_BYTES = 3_000_000;
/** The maximum matches the baker's limit on states. */
const MAX_COLOR_STATES = 32;
const MIN_COLOR_STATES = 4;

function addJointWeights({ mesh, vertexParts }: PartMesh, getJoint: (part: number) => number): Mesh {
  const joints = new Uint16Array(4 * vertexParts.length);
  const weights = new Float32Array(4 * vertexParts.length);
  vertexParts.forEach((part, vertex) => {
    joints[4 * vertex] = getJoint(part);
    weights[4 * vertex] = 1;
  });
  return { ...mesh, jointWeights: { joints, weights } };
}

/** Flags each organ, entire tube and entire polygon whose colour is animated. */
function findRecoloredParts(
  { parts, visibility, nextSegments, view }: MeshingInput,
  { colorTracks }: PlantRig,
  names: readonly string[],
): Uint8Array {
  const hasOwnColors = (part: number): boolean | undefined =>
    parts.getType(part) === ORGAN &&
    view.organs.get(names[parts.metadata[METADATA_SIZE * part + SUBTYPE]])?.hasOwnColors;
  const flags = visibility.map((isVisible, part) =>
    Number(isVisible && colorTracks.isAnimated(part) && !hasOwnColors(part)),
  );
  for (let part = parts.count - 1; part >= 0; part--)
    if (nextSegments[part] >= 0) flags[part] |= flags[nextSegments[part]];
  for (let part = 0; part < parts.count; part++) if (nextSegments[part] >= 0) flags[nextSegments[part]] |= flags[part];
  for (const outline of groupVisibleParts({ parts, visibility }, VERTEX).values())
    if (outline.some((part) => flags[part])) for (const part of outline) flags[part] = 1;
  return flags;
}

/**
 * Creates the rig's skinned shapes. Parts with animated colours get separate shapes, bound only to the joints that they
 * use. `getProgress` is the growth fraction, over `keyframeCount` keyframes after the first.
 */
export function createSkinnedShapes(
  rig: PlantRig,
  style: Pick<MeshingInput, 'view' | 'size'>,
  names: readonly string[],
  joints: Skin['joints'],
  { keyframeCount, getProgress }: { keyframeCount: number; getProgress: (t: number) => number },
): Child[] {
  const { colorTracks, groups } = rig;
  const drawing = { ...style, parts: rig.bindParts, visibility: rig.visibility, nextSegments: rig.nextSegments };
  const recolored = findRecoloredParts(drawing, rig, names);
  const inverseBinds = rig.computeInverseBindMatrices();
  const skin = { joints, inverseBinds };
  const constantColorShapes = buildMeshes(
    { ...drawing, visibility: rig.visibility.map((isVisible, part) => isVisible & ~recolored[part]) },
    names,
  ).map((partMesh) =>
    shape(
      addJointWeights(partMesh, (part) => groups.groupIndices[part]),
      { name: partMesh.name, material: partMesh.material, skin },
    ),
  );
  if (!recolored.includes(1)) return constantColorShapes;

  const trackIndices = new Map<number, number>();
  const partIndices = colorTracks.partTracks.map((track, part) =>
    recolored[part] ? trackIndices.getOrInsertComputed(track, () => trackIndices.size) : 0,
  );
  const samplePalette = (keyframe: number): MeshingInput['view']['palette'] =>
    Array.from(trackIndices.keys(), (track) => colorTracks.sampleColor(track, keyframe));
  const meshes = buildMeshes(
    { ...drawing, visibility: recolored, colorOverride: { partIndices, palette: samplePalette(keyframeCount) } },
    names,
  ).map((partMesh) => {
    const usedJoints = new Map<number, number>();
    const mesh = addJointWeights(partMesh, (part) =>
      usedJoints.getOrInsertComputed(groups.groupIndices[part], () => usedJoints.size),
    );
    return { ...partMesh, mesh, usedJoints: [...usedJoints.keys()] };
  });
  const bytes = meshes.reduce(
    (sum, { mesh, usedJoints }) => sum + VERTEX_BYTES * vertexCountOf(mesh) + JOINT_BYTES * usedJoints.length,
    0,
  );
  const changeCount = Math.max(MIN_COLOR_STATES, Math.floor(COLOR_STATE_BUDGET_BYTES / bytes)) - 1;
  const getKeyframe = (t: number): number =>
    keyframeCount *
    (changeCount < MAX_COLOR_STATES ? Math.round(getProgress(t) * changeCount) / changeCount : getProgress(t));
  const shapes = meshes.map(({ mesh, vertexParts, usedJoints, name, material }) => {
    const writeColors = (values: Float32Array, t: number): void => {
      const palette = samplePalette(getKeyframe(t));
      for (let n = 0; 3 * n < values.length; n++)
        values.set(palette[mesh.colors?.cornerIndices ? n : partIndices[vertexParts[n]]], 3 * n);
    };
    const usedInverseBinds = new Float32Array(16 * usedJoints.length).map(
      (_, n) => inverseBinds[16 * usedJoints[n >> 4] + (n & 15)],
    );
    return shape(deforming(mesh, { colors: writeColors }), {
      name: `${name}-changing`,
      material,
      skin: { joints: usedJoints.map((joint) => joints[joint]), inverseBinds: usedInverseBinds },
    });
  });
  return [...constantColorShapes, ...shapes];
}
