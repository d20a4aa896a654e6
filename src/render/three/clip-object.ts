import {
  type BufferAttribute,
  DirectionalLight,
  Group,
  type Light,
  Object3D,
  PointLight,
  type Raycaster,
  SpotLight,
  type Vector3,
} from 'three';
import type { View } from '../../catalog/view.ts';
import type { RenderMesh, RenderVertices } from '../../geometry/mesh/render-mesh.ts';
import { type Affine, writeMatrix4 } from '../../math/affine.ts';
import { RADIANS_PER_DEGREE } from '../../math/scalar.ts';
import { getNearestName, pathOf } from '../../scene/graph/paths.ts';
import type { LightLayout } from '../../scene/runtime/layout.ts';
import type { FrameDelta, RenderLayout } from '../frame-delta.ts';
import { DrawObject, type Geometries } from './draw-object.ts';
import { ATTRIBUTES, createGeometry } from './geometry.ts';
import { MaterialCache } from './material-cache.ts';

/** The result of a raycast against a clip. */
export interface Hit {
  readonly node: number;
  /** The node's stable path, which an event takes as its `target`. */
  readonly path: string;
  /** Its name, or its nearest ancestor's. */
  readonly name: string;
  /** The instance index within a `copies` batch, or -1. */
  readonly copy: number;
  /** In three.js's world space. */
  readonly point: Vector3;
  readonly distance: number;
}

export function setMatrix(object: Object3D, matrix: Affine): void {
  writeMatrix4(object.matrix.elements, 0, matrix);
  object.matrixAutoUpdate = false;
  object.matrixWorldNeedsUpdate = true;
}

function createLight({ type, range = 0, angle, softness }: LightLayout): Light {
  if (type === 'point') return new PointLight(undefined, 0, range);
  const light =
    type === 'sun' ? new DirectionalLight() : new SpotLight(undefined, 0, range, angle * RADIANS_PER_DEGREE, softness);
  light.target = new Object3D().translateZ(-1);
  return light.add(light.target);
}

/** A clip as three.js objects, updated by frame deltas. */
export class ClipObject extends Group {
  readonly layout: RenderLayout;
  private readonly materialCache = new MaterialCache();
  private readonly geometries: Geometries[] = [];
  private readonly draws: readonly DrawObject[];
  private readonly lights: readonly Light[];

  constructor(layout: RenderLayout) {
    super();
    this.layout = layout;
    this.draws = layout.draws.map((draw) => new DrawObject(draw, this, this.materialCache));
    this.lights = layout.lights.map(createLight);
    for (const light of this.lights) this.add(light);
  }

  /** Resolves when the textures of the current frame are decoded. Render again then. */
  get ready(): Promise<unknown> {
    return this.materialCache.ready;
  }

  apply(delta: FrameDelta): void {
    this.materialCache.apply(delta);
    for (const { index, mesh, vertices } of delta.meshes) {
      if (mesh) this.replaceMesh(index, mesh);
      if (vertices) this.updateVertices(index, vertices);
    }
    const remeshed = new Set(delta.meshes.flatMap(({ index, mesh }) => (mesh ? [index] : [])));
    const changes = new Map(delta.draws.map((change) => [change.draw, change]));
    this.draws.forEach((draw, i) => {
      if (changes.has(i) || remeshed.has(draw.layout.geometry))
        draw.update(this.geometries[draw.layout.geometry], changes.get(i));
    });
    delta.lights.forEach(({ color, intensity, world, isVisible }, i) => {
      this.lights[i].color.fromArray(color);
      this.lights[i].intensity = isVisible ? intensity : 0;
      setMatrix(this.lights[i], world);
    });
  }

  /** Lets videos play in real time instead of seeking each frame. `onChange` requests a redraw. */
  playVideos(onChange: () => void): void {
    this.materialCache.onLiveChange = onChange;
  }

  setShading(shading: View['shading']): void {
    this.materialCache.setShading(shading);
  }

  /** The closest surface that a ray hits in the current frame. */
  pick(raycaster: Raycaster, ignoresNode?: (node: number) => boolean): Hit | undefined {
    this.updateWorldMatrix(true, true);
    for (const { object, instanceId, point, distance } of raycaster.intersectObjects(
      this.children.filter((child) => child.visible),
      false,
    )) {
      for (const draw of this.draws) {
        const owner = draw.getOwner(object, instanceId);
        if (owner && !ignoresNode?.(owner.node))
          return {
            node: owner.node,
            path: pathOf(this.layout, owner.node),
            name: getNearestName(this.layout, owner.node),
            copy: owner.copy,
            point,
            distance,
          };
      }
    }
    return undefined;
  }

  /** Frees its GPU resources, and removes it from its parent. */
  override dispose(): void {
    for (const geometries of this.geometries) for (const geometry of Object.values(geometries)) geometry.dispose();
    for (const resource of [...this.draws, ...this.lights, this.materialCache]) resource.dispose();
    this.removeFromParent();
  }

  private replaceMesh(index: number, mesh: RenderMesh): void {
    for (const geometry of Object.values(this.geometries[index] ?? {})) geometry.dispose();
    this.geometries[index] = Object.fromEntries(
      [...new Set(mesh.parts.map(({ mode }) => mode))].map((mode) => [mode, createGeometry(mesh, mode)]),
    );
  }

  private updateVertices(index: number, vertices: Partial<RenderVertices>): void {
    for (const geometry of Object.values(this.geometries[index])) {
      for (const [key, values] of Object.entries(vertices)) {
        if (values)
          (geometry.getAttribute(ATTRIBUTES[key as keyof RenderVertices][0]) as BufferAttribute).set(
            values,
          ).needsUpdate = true;
      }
      geometry.boundingSphere = null;
    }
  }
}
