import type { Child, Scene } from '../scene/graph/node-types.ts';
import { computeSubtreeStats } from '../scene/graph/nodes.ts';
import { CellGraph } from './cells/cell-graph.ts';
import { findCells } from './cells/find-cells.ts';
import { splitSceneByCell } from './cells/split-by-cell.ts';
import { InstanceTable } from './instance-table.ts';
import { CollisionWorld } from './walking/obstacles.ts';
import { START_CAMERA, standingCamera } from './walking/recording.ts';
import { findStart, isIndoors } from './walking/start.ts';
import { compileWorld } from './world-clip.ts';

/**
 * Prepares a scene for a walkthrough. It computes the cells, portals and start that its `building` lacks, and adds a
 * start camera if there is none. Large meshes are split by cell, and the report counts `cells` and `portals`.
 */
export function walkable(content: Child): Scene {
  const clip = compileWorld(content);
  const { building: declared = {}, reportAt } = clip.scene;
  const frame = clip.seek(0);
  const instanceTable = new InstanceTable(clip.layout, frame);
  const obstacles = new CollisionWorld(instanceTable);
  const start = declared.start ?? findStart(obstacles, frame);
  const hasCamera = clip.layout.cameras.some(({ node }) => clip.layout.names[node] === START_CAMERA);
  const addedCameras = hasCamera ? [] : [standingCamera(start, isIndoors(obstacles, frame, start.position))];
  const { cells = [], portals = [] } = declared.cells ? declared : findCells(clip, instanceTable);
  const building = { ...declared, cells, portals, start };
  const splitScene = splitSceneByCell(clip, instanceTable, new CellGraph(building));
  const children = [...splitScene.children, ...addedCameras];
  return {
    ...splitScene,
    children,
    extent: { ...splitScene.extent, nodeCount: computeSubtreeStats({}, children).nodeCount },
    building,
    reportAt: (t) => ({ ...reportAt(t), cells: cells.length, portals: portals.length }),
  };
}
