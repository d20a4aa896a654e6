import { type AabbTest, createOverlapTest } from '../../geometry/spatial/bvh-overlap.ts';
import { IndexList } from '../../math/arrays.ts';
import { getLocalTime } from '../../scene/graph/scene.ts';
import type { Frame } from '../../scene/runtime/layout.ts';
import type { Building } from '../building.ts';
import { InstanceTable } from '../instance-table.ts';
import type { WorldClip } from '../world-clip.ts';
import { CellGraph, OUTSIDE, packBoxes, TOUCH_EPSILON } from './cell-graph.ts';
import { Frustum, type ScreenRect, type Sight } from './frustum.ts';
import { UpdateCuller } from './update-culler.ts';

/** The potentially visible set at one time. */
export interface Seen {
  /** Up to date for `items`, and possibly stale for everything else. */
  readonly frame: Frame;
  /** The names of the visible cells. */
  readonly cells: readonly string[];
  /** Instance indices into `inventory`, ascending. */
  readonly items: Uint32Array;
  readonly inventory: InstanceTable;
}

/** Portal and frustum culling: finds what a camera may see of a clip through open portals, and updates only that. */
export class Culler {
  readonly inventory: InstanceTable;
  private readonly clip: WorldClip;
  private readonly graph: CellGraph;
  private readonly zoneNames: readonly string[];
  private readonly zoneBoxes: Float64Array;
  /** Per name in the layout's `cellNames`, whether it is one of the building's cells or zones. */
  private readonly isBuildingCell: readonly boolean[];
  /** The animated instances, by the cell or zone that they declare. */
  private readonly dynamicByCell = new Map<string, number[]>();
  /** Culls the updates of all other animated nodes. */
  private readonly updateCuller: UpdateCuller;
  private readonly staticByCell = new Map<number, number[]>();

  /** Without cells, only frustum culling applies. */
  constructor(
    clip: WorldClip,
    building: Building = clip.scene.building ?? {},
    inventory: InstanceTable = new InstanceTable(clip.layout, clip.seek(0)),
  ) {
    const { zones = [] } = building;
    this.clip = clip;
    this.inventory = inventory;
    this.graph = new CellGraph(building);
    this.zoneNames = zones.map(({ name }) => name);
    this.zoneBoxes = packBoxes(zones);
    const zoneNames = new Set(this.zoneNames);
    this.isBuildingCell = clip.layout.cellNames.map((name) => this.graph.cellIndices.has(name) || zoneNames.has(name));
    for (const instance of inventory.dynamicInstances) {
      const cellName = this.getDeclaredCell(instance);
      if (cellName !== undefined) this.dynamicByCell.getOrInsertComputed(cellName, () => []).push(instance);
    }
    this.updateCuller = new UpdateCuller(clip, inventory, this.isBuildingCell);
  }

  /** The frame at `t` and the animated instances, both up to date wherever they may overlap AABBs that pass `test`. */
  near(t: number, test: AabbTest): { frame: Frame; moving: number[] } {
    const names = this.zoneNames.filter((_, zone) => test(this.zoneBoxes, 6 * zone));
    this.graph.search(test, (cell) => names.push(this.graph.cells[cell].name));
    return this.update(t, names, test);
  }

  /** Seeks the clip to `t` for one camera. The result is conservative: nothing visible is omitted. */
  see(t: number, camera: Sight): Seen {
    const { graph, inventory, clip } = this;
    const frustum = new Frustum(camera);
    clip.hear();
    const rects = graph.findVisibleCells(frustum, getLocalTime(clip.scene, t));
    const visibleInstances = new IndexList();
    const names = new Set<string>();
    for (const [cell, rect] of rects) {
      const intersects: AabbTest = (boxes, offset) => frustum.intersects(rect, boxes, offset);
      if (cell === OUTSIDE) {
        inventory.searchStatic(intersects, (instance) => visibleInstances.push(instance));
        graph.search(intersects, (outerCell) => names.add(graph.cells[outerCell].name));
      } else {
        names.add(graph.cells[cell].name);
        for (const instance of this.getStaticInstances(cell))
          if (intersects(inventory.boxes, 6 * instance)) visibleInstances.push(instance);
      }
    }
    const isVisible = this.createVisibilityTest(frustum, rects);
    const zones = this.zoneNames.filter((_, zone) => isVisible(this.zoneBoxes, 6 * zone));
    const { frame, moving } = this.update(t, [...names, ...zones], isVisible);
    for (const instance of moving) visibleInstances.push(instance);
    const items = visibleInstances
      .toArray()
      .sort()
      .filter((instance, i, all) => instance !== all[i - 1]);
    return { frame, cells: [...names], items, inventory };
  }

  private update(t: number, names: readonly string[], test: AabbTest): { frame: Frame; moving: number[] } {
    const { inventory } = this;
    const { frame, visible } = this.updateCuller.seek(t, names, test);
    const declared = names
      .flatMap((name) => this.dynamicByCell.get(name) ?? [])
      .filter((instance) => inventory.updateBounds(frame, instance));
    return { frame, moving: [...visible, ...declared].filter((instance) => test(inventory.boxes, 6 * instance)) };
  }

  private createVisibilityTest(frustum: Frustum, rects: ReadonlyMap<number, ScreenRect>): AabbTest {
    const outsideRect = rects.get(OUTSIDE);
    return (boxes, offset) => {
      if (!frustum.intersects(frustum.fullRect, boxes, offset)) return false;
      if (outsideRect && frustum.intersects(outsideRect, boxes, offset)) return true;
      let isVisible = false;
      this.graph.search(createOverlapTest(boxes, offset, TOUCH_EPSILON), (cell) => {
        const rect = rects.get(cell);
        isVisible ||= rect !== undefined && frustum.intersects(rect, boxes, offset);
      });
      return isVisible;
    };
  }

  private getDeclaredCell(instance: number): string | undefined {
    const { cells, cellNames } = this.clip.layout;
    const index = cells[this.inventory.getShape(instance).node];
    return this.isBuildingCell[index] ? cellNames[index] : undefined;
  }

  /** The static instances that touch a cell and declare no other. */
  private getStaticInstances(cell: number): number[] {
    return this.staticByCell.getOrInsertComputed(cell, () => {
      const instances: number[] = [];
      this.inventory.searchStatic(createOverlapTest(this.graph.boxes, 6 * cell, TOUCH_EPSILON), (instance) => {
        if ((this.graph.cellIndices.get(this.getDeclaredCell(instance) as string) ?? cell) === cell)
          instances.push(instance);
      });
      return instances;
    });
  }
}
