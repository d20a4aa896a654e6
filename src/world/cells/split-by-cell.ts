import { faceCountOf, isMesh, type Mesh } from '../../geometry/mesh/mesh.ts';
import { splitMesh } from '../../geometry/mesh/split.ts';
import { triangulateHoledFaces } from '../../geometry/mesh/triangulate.ts';
import { createOverlapTest } from '../../geometry/spatial/bvh-overlap.ts';
import { type Affine, transformPoints } from '../../math/affine.ts';
import type { Scene, SceneNode, ShapeNode } from '../../scene/graph/node-types.ts';
import { computeSubtreeStats, group, shape } from '../../scene/graph/nodes.ts';
import type { Clip } from '../../scene/runtime/clip.ts';
import type { InstanceTable } from '../instance-table.ts';
import { type CellGraph, TOUCH_EPSILON } from './cell-graph.ts';

/** Each piece is a draw call, so a piece has a minimum face count and a mesh an approximate maximum piece count. */
const MIN_PIECE_FACES = 8;
const MAX_PIECES = 1000;
/** A mesh shorter than this many metres is not split. */
const MIN_SPLIT_LENGTH = 8;

/**
 * Per face, a cell that contains its centre. A large face gets that index plus the cell count, so that it does not
 * inflate a small piece's AABB.
 */
function assignFacesToCells(mesh: Mesh, m: Affine, graph: CellGraph): Int32Array {
  const { faceStarts, cornerVertices } = mesh;
  const points = transformPoints(m, mesh.positions);
  const center = new Float64Array(6);
  const containsCenter = createOverlapTest(center, 0, TOUCH_EPSILON);
  let cell = 0;
  return new Int32Array(faceCountOf(mesh)).map((_, face) => {
    let isLarge = false;
    for (let axis = 0; axis < 3; axis++) {
      let min = Infinity;
      let max = -Infinity;
      for (let corner = faceStarts[face]; corner < faceStarts[face + 1]; corner++) {
        min = Math.min(min, points[3 * cornerVertices[corner] + axis]);
        max = Math.max(max, points[3 * cornerVertices[corner] + axis]);
      }
      center[axis] = center[axis + 3] = (min + max) / 2;
      isLarge ||= max - min >= MIN_SPLIT_LENGTH;
    }
    if (!containsCenter(graph.boxes, 6 * cell))
      graph.search(containsCenter, (containingCell) => (cell = containingCell));
    return isLarge ? cell + graph.cells.length : cell;
  });
}

/** Consecutive cells are spatially close, so small ones share a piece. */
function splitMeshByCell(source: Mesh, m: Affine, graph: CellGraph): Mesh[] {
  const mesh = triangulateHoledFaces(source);
  const cells = assignFacesToCells(mesh, m, graph);
  const counts = new Int32Array(2 * graph.cells.length);
  for (const cell of cells) counts[cell]++;
  const targetFaceCount = Math.max(MIN_PIECE_FACES, cells.length / MAX_PIECES);
  let piece = 0;
  let faceCount = 0;
  const cellPieces = counts.map((count) => {
    if (faceCount >= targetFaceCount && count > 0) {
      piece++;
      faceCount = 0;
    }
    faceCount += count;
    return piece;
  });
  const linePieces = new Int32Array((mesh.lines?.starts.length ?? 1) - 1);
  return (
    splitMesh(
      mesh,
      cells.map((cell) => cellPieces[cell]),
      linePieces,
      { allowSharedVertices: true },
    ) ?? []
  );
}

/** Replaces a shape with a group of its pieces. They follow its children, whose paths are then unchanged. */
function createPieceGroup({ props }: ShapeNode, children: readonly SceneNode[], pieces: readonly Mesh[]): SceneNode {
  const { name, position, rotation, scale, pivot, pose, target, visible, time, cell, metadata, role, ...surfaceProps } =
    props;
  const nodeProps = { name, position, rotation, scale, pivot, pose, target, visible, time, cell, metadata, role };
  return group(nodeProps, [
    children,
    pieces.map(({ materials, ...piece }) =>
      shape({ ...piece, materials: materials?.map(() => ({})) }, { ...surfaceProps, materials }),
    ),
  ]);
}

/**
 * Splits each large static mesh of a clip's scene by cell, so that it can be culled in parts. Shared meshes stay whole.
 */
export function splitSceneByCell(clip: Clip, instanceTable: InstanceTable, graph: CellGraph): Scene {
  const { layout, scene } = clip;
  const { boxes } = instanceTable;
  const frame = clip.seek(0);
  const useCounts = new Uint32Array(layout.geometries.length);
  for (const { geometry } of layout.shapes) useCounts[geometry]++;
  // A skin references its joints by identity, so nothing under one may be replaced.
  const isUnderJoint = new Uint8Array(layout.parents.length);
  for (const { skin } of layout.shapes) for (const joint of skin?.joints ?? []) isUnderJoint[joint] = 1;
  layout.parents.forEach((parent, node) => {
    isUnderJoint[node] ||= isUnderJoint[parent];
  });
  const largeInstances = new Map<number, number>();
  for (const instance of graph.cells.length > 1 ? instanceTable.staticInstances : []) {
    const { node, geometry } = instanceTable.getShape(instance);
    const isLong = [0, 1, 2].some((k) => boxes[6 * instance + k + 3] - boxes[6 * instance + k] >= MIN_SPLIT_LENGTH);
    if (isLong && useCounts[geometry] === 1 && layout.cells[node] < 0 && !isUnderJoint[node])
      largeInstances.set(node, instance);
  }
  let nextIndex = 0;
  const withChildren = <T extends SceneNode>(node: T, children: SceneNode[]): T => {
    if (children.every((child, i) => child === node.children[i])) return node;
    const [before, after] = [node.children, children].map((nodes) => computeSubtreeStats({}, nodes));
    const extent = {
      ...node.extent,
      nodeCount: node.extent.nodeCount + after.nodeCount - before.nodeCount,
      depth: after.depth,
    };
    return { ...node, children, extent };
  };
  const visit = (node: SceneNode): SceneNode => {
    const instance = largeInstances.get(nextIndex++);
    const children = node.children.map(visit);
    if (instance === undefined || node.kind !== 'shape' || !isMesh(node.geometry)) return withChildren(node, children);
    // Each piece keeps the materials that it uses, which then become its shape's.
    const materials = (node.props.materials ?? node.geometry.materials) as Mesh['materials'];
    const pieces = splitMeshByCell(
      { ...node.geometry, materials },
      instanceTable.getWorldMatrix(frame, instance),
      graph,
    );
    return pieces.length > 1 ? createPieceGroup(node, children, pieces) : withChildren(node, children);
  };
  return largeInstances.size > 0 ? withChildren(scene, scene.children.map(visit)) : scene;
}
