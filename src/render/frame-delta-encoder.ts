import { TEXTURE_SLOTS, type Texture } from '../geometry/mesh/material.ts';
import { computeBoundingRadius } from '../geometry/mesh/measure.ts';
import type { Mesh } from '../geometry/mesh/mesh.ts';
import { RenderMeshBuilder } from '../geometry/mesh/render-mesh.ts';
import { getAffine } from '../math/affine.ts';
import { getNearestName } from '../scene/graph/paths.ts';
import type { Clip } from '../scene/runtime/clip.ts';
import type { Frame } from '../scene/runtime/layout.ts';
import type { ResolvedMaterial } from '../scene/runtime/material.ts';
import { createDrawBatches, type DrawBatch, type InstanceSelection } from './draw-batches.ts';
import type { FrameDelta, RenderLayout, RenderMaterial } from './frame-delta.ts';

/** Up to this many unused textures stay cached, because a clip often returns to them. */
const MAX_UNUSED_TEXTURES = 64;

/** The instances that survive culling. */
export interface VisibleSet {
  /** Indices into the arrays of `inventory`. */
  readonly items: Uint32Array;
  /** Per instance, its index in the layout's shapes, and its index within its batch or -1. */
  readonly inventory: { readonly shapes: Uint32Array; readonly copies: Int32Array };
}

/** Converts a clip to a render layout and a stream of frame deltas, for one renderer. */
export class FrameDeltaEncoder {
  readonly layout: RenderLayout;
  private readonly clip: Clip;
  private readonly draws: readonly DrawBatch[];
  private readonly meshBuilders: RenderMeshBuilder[] = [];
  private readonly meshRadii: number[] = [];
  private readonly sentMeshes: Mesh[] = [];
  private readonly sentMaterials: ResolvedMaterial[] = [];
  private readonly textureIds = new Map<Texture, number>();
  private textureCount = 0;
  private isFirst = true;

  /** Per shape of the layout, its draw batch. Built for the first culled frame. */
  private shapeDraws: Uint32Array | undefined;
  /** Per draw batch, the instances of the previous frame, if it was culled. */
  private selections: ReadonlyMap<number, InstanceSelection> | undefined;

  /** `preferredCameraNames` are the cameras that a view tries first, in order. Of several with one name, the last applies. */
  constructor(clip: Clip, preferredCameraNames: readonly string[] = []) {
    const { duration, loops, interactive, markers, parents, names, lights, cameras } = clip.layout;
    const cameraNames = cameras.map(({ node }) => getNearestName(clip.layout, node));
    this.clip = clip;
    this.draws = createDrawBatches(clip.layout, clip.seek(0));
    this.layout = {
      duration,
      loops,
      interactive,
      markers,
      parents,
      names,
      lights,
      cameras,
      draws: this.draws.map((draw) => draw.layout),
      preferredCameras: preferredCameraNames.map((name) => cameraNames.lastIndexOf(name)).filter((i) => i >= 0),
    };
  }

  /**
   * Encodes what has changed since the previous call. With `visibleSet`, all other instances are culled. The arrays of
   * the result are valid until the next call.
   */
  encode(frame: Frame, visibleSet?: VisibleSet): FrameDelta {
    const { isFirst, layout, selections: previousSelections } = this;
    const selections = visibleSet && this.selectInstances(visibleSet);
    this.isFirst = false;
    this.selections = selections;
    const meshes = frame.meshes.flatMap((mesh, index) =>
      mesh === this.sentMeshes[index] ? [] : [this.encodeMesh(mesh, index)],
    );
    const candidateDraws =
      selections && previousSelections
        ? new Set([...previousSelections.keys(), ...selections.keys()])
        : this.draws.keys();
    const draws = [...candidateDraws].flatMap((index) => {
      const draw = this.draws[index];
      if (!(isFirst || draw.isAnimated || selections || previousSelections)) return [];
      const change = draw.update(
        frame,
        this.meshRadii[draw.layout.geometry],
        selections && (selections.get(index) ?? new Map()),
      );
      return change ? [{ draw: index, ...change }] : [];
    });
    const getNodeState = (node: number): { world: Float64Array; isVisible: boolean } => ({
      world: getAffine(frame.worlds, node).slice(),
      isVisible: frame.shown[node] === 1,
    });
    return {
      time: frame.time,
      ...this.encodeMaterials(frame.looks),
      meshes,
      draws,
      lights: layout.lights.map(({ node }, i) => ({ ...frame.lights[i], ...getNodeState(node) })),
      cameras: layout.cameras.map(({ node }, i) => ({ span: frame.cameraSpans[i], ...getNodeState(node) })),
    };
  }

  private selectInstances({ items, inventory }: VisibleSet): Map<number, InstanceSelection> {
    if (!this.shapeDraws) {
      const drawByShape = new Map(
        this.draws.flatMap(({ shapes }, index) => shapes.map((shape) => [shape, index] as const)),
      );
      this.shapeDraws = Uint32Array.from(this.clip.layout.shapes, (shape) => drawByShape.get(shape) as number);
    }
    const selectionByDraw = new Map<number, InstanceSelection>();
    for (const instance of items) {
      const shapeIndex = inventory.shapes[instance];
      const selection = selectionByDraw.getOrInsertComputed(
        this.shapeDraws[shapeIndex],
        (): InstanceSelection => new Map(),
      );
      selection
        .getOrInsertComputed(this.clip.layout.shapes[shapeIndex], (): number[] => [])
        .push(inventory.copies[instance]);
    }
    return selectionByDraw;
  }

  private encodeMesh(mesh: Mesh, index: number): FrameDelta['meshes'][number] {
    const { rest, varies } = this.clip.layout.geometries[index];
    const isNew = this.sentMeshes[index] === undefined;
    this.sentMeshes[index] = mesh;
    this.meshRadii[index] = computeBoundingRadius(mesh);
    if (varies !== 'vertices') return { index, mesh: new RenderMeshBuilder(mesh).restMesh };
    this.meshBuilders[index] ??= new RenderMeshBuilder(rest);
    const vertices = this.meshBuilders[index].computeVertices(mesh);
    if (isNew) return { index, mesh: { ...this.meshBuilders[index].restMesh, ...vertices } };
    const { positions, normals, colors } = vertices;
    const hasMoved = mesh.positions !== rest.positions || mesh.normals !== rest.normals;
    return {
      index,
      vertices: { ...(hasMoved && { positions, normals }), ...(mesh.colors !== rest.colors && { colors }) },
    };
  }

  private encodeMaterials(currentMaterials: readonly ResolvedMaterial[]): Pick<FrameDelta, 'materials' | 'textures'> {
    const textures: FrameDelta['textures'][number][] = [];
    const getTextureId = (texture: Texture): number =>
      this.textureIds.getOrInsertComputed(texture, () => {
        textures.push({ id: this.textureCount, texture });
        return this.textureCount++;
      });
    const materials = currentMaterials.flatMap((material, index) => {
      if (material === this.sentMaterials[index]) return [];
      this.sentMaterials[index] = material;
      const ids = Object.fromEntries(
        TEXTURE_SLOTS.map((slot) => [slot, material[slot] && getTextureId(material[slot])]),
      );
      return [{ index, material: { ...material, ...ids } as RenderMaterial }];
    });
    if (textures.length > 0) {
      const used = new Set(currentMaterials.flatMap((material) => TEXTURE_SLOTS.map((slot) => material[slot])));
      for (const [texture, id] of [...this.textureIds]
        .filter(([cachedTexture]) => !used.has(cachedTexture))
        .slice(0, -MAX_UNUSED_TEXTURES)) {
        this.textureIds.delete(texture);
        textures.push({ id });
      }
    }
    return { materials, textures };
  }
}
