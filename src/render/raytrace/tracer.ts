import type { View } from '../../catalog/view.ts';
import { type HitFilter, Raycaster } from '../../geometry/spatial/bvh-raycaster.ts';
import { srgbFromLinear } from '../../math/color.ts';
import { hashPair } from '../../math/random.ts';
import * as vec3 from '../../math/vec3.ts';
import type { FrameDelta, RenderLayout } from '../frame-delta.ts';
import type { LightingSetup } from '../lighting-setup.ts';
import type { RenderPass } from '../stereo.ts';
import { RayCamera } from './camera.ts';
import { EnvironmentMap } from './environment-map.ts';
import { SHADOW_COLOR } from './floor-shadow.ts';
import { collectLights } from './lights.ts';
import { createLineRibbons } from './lines.ts';
import { SceneCache, type TraceScene } from './scene-cache.ts';
import { DIMENSION_COUNT, PIXEL_DIMENSION, SHADOW_DIMENSION, Shader } from './shader.ts';

/** A range of samples for interleaved rows of the image of one eye. */
export interface TraceTask {
  readonly lightingSetup: LightingSetup;
  readonly shading: View['shading'];
  readonly eye: RenderPass;
  readonly width: number;
  readonly height: number;
  /** The first row, and the row stride. */
  readonly rows: readonly [first: number, step: number];
  readonly samples: readonly [first: number, count: number];
}

/** A request to a tracer: the layout of a new clip if any, the frame deltas since the last task, and the task. */
export interface TraceMessage {
  readonly layout?: RenderLayout;
  readonly frames: readonly FrameDelta[];
  readonly task: TraceTask;
}

const MAX_TRANSPARENT_LAYERS = 12;
const SRGB_STEPS = 8192;
const LINEAR_TO_SRGB = Float32Array.from({ length: SRGB_STEPS + 1 }, (_, i) => srgbFromLinear(i / SRGB_STEPS));

/** The increments of Roberts's R2 low-discrepancy sequence. */
const R2_STEPS = [0.7548776662466927, 0.5698402909980532];

/** The Khronos PBR Neutral tone map, in place. */
function applyToneMapping(color: Float64Array): void {
  const min = Math.min(color[0], color[1], color[2]);
  const offset = min < 0.08 ? min - 6.25 * min * min : 0.04;
  const peak = Math.max(color[0], color[1], color[2]) - offset;
  const compressedPeak = peak < 0.76 ? peak : 1 - 0.0576 / (peak - 0.52);
  const desaturation = 1 - 1 / (0.15 * (peak - compressedPeak) + 1);
  for (let i = 0; i < 3; i++)
    color[i] =
      (color[i] - offset) * (peak < 0.76 ? 1 : compressedPeak / peak) * (1 - desaturation) +
      compressedPeak * desaturation;
}

/** Traces a clip on one thread. A pixel depends only on its coordinates and sample range, not on the thread count. */
export class Tracer {
  private sceneCache: SceneCache | undefined;
  private sky: EnvironmentMap | undefined;
  private cachedScene: { readonly key: string; readonly scene: TraceScene } | undefined;

  /** Returns the sample sums of each pixel of the rows: premultiplied sRGB, and alpha. */
  async handle({ layout, frames, task }: TraceMessage): Promise<Float32Array> {
    if (layout) this.sceneCache = new SceneCache(layout);
    const sceneCache = this.sceneCache as SceneCache;
    for (const frame of frames) await sceneCache.apply(frame);
    const { lightingSetup, eye, width, height, shading } = task;
    const camera = new RayCamera(
      eye,
      width,
      height,
      vec3.distance(eye.position, lightingSetup.center) + 6 * lightingSetup.radius,
    );
    const key = JSON.stringify([eye, width, height, shading]);
    if (frames.length > 0 || this.cachedScene?.key !== key) {
      const visibleInstances = sceneCache.getVisibleInstances();
      const scene = sceneCache.buildScene(
        [...visibleInstances, ...visibleInstances.flatMap((instance) => createLineRibbons(instance, camera))],
        shading === 'wireframe',
      );
      this.cachedScene = { key, scene };
    }
    this.sky ??= new EnvironmentMap(lightingSetup.sky);
    return traceRows(this.cachedScene.scene, sceneCache, this.sky, camera, task);
  }
}

function traceRows(
  scene: TraceScene,
  sceneCache: SceneCache,
  sky: EnvironmentMap,
  camera: RayCamera,
  task: TraceTask,
): Float32Array {
  const {
    lightingSetup,
    eye,
    width,
    height,
    shading,
    rows: [firstRow, rowStep],
    samples: [firstSample, sampleCount],
  } = task;
  const raycaster = new Raycaster(scene);
  const sampleVector = new Float64Array(DIMENSION_COUNT);
  const offsets = new Float64Array(DIMENSION_COUNT);
  const cameraRay = new Float64Array(6);
  const lights = collectLights(lightingSetup, sceneCache, eye);
  const isWireframe = shading === 'wireframe';
  const floor = eye.indoors ? undefined : lightingSetup.floor;
  const shadingLights = isWireframe ? lights.map((light) => ({ ...light, angularRadius: 0 })) : lights;
  const lighting = {
    setup: lightingSetup,
    sky,
    lights: shadingLights,
    indoors: eye.indoors ? lightingSetup.indoors : undefined,
    isFlat: shading === 'flat',
  };
  const shader = new Shader(scene, raycaster, lighting, sampleVector);
  const { surface, radiance } = shader;
  const { ray, hit } = raycaster;
  const sums = new Float32Array(4 * width * Math.ceil((height - firstRow) / rowStep));
  const floorLights = lights.filter(({ floorShadowOpacity }) => floorShadowOpacity > 0);
  const isVisibleHit: HitFilter = (candidate) => {
    if (scene.instances[candidate.instance].isUnlit) return true;
    const material = surface.getMaterial(candidate);
    if (!(candidate.isFrontFace || material.doubleSided) || surface.getOpacity(candidate, material) === 0) return false;
    return !isWireframe || surface.getEdgeDistance(candidate) < camera.getPixelSize(hit[0]) / 2;
  };

  /** The opacity of the floor shadow where the camera ray meets the floor. */
  function computeFloorShadow(floorHeight: number): number {
    const distance = (floorHeight - cameraRay[1]) / cameraRay[4];
    if (!(distance > 0 && cameraRay[4] < 0)) return 0;
    for (let axis = 0; axis < 3; axis++) ray[axis] = cameraRay[axis] + distance * cameraRay[axis + 3];
    let visibility = 1;
    for (let i = 0; i < floorLights.length; i++) {
      const { position, angularRadius, floorShadowOpacity: shade } = floorLights[i];
      // No shadow ray is needed if the cone toward the light misses the bounding sphere of the scene.
      const x = lightingSetup.center[0] - ray[0];
      const y = lightingSetup.center[1] - ray[1];
      const z = lightingSetup.center[2] - ray[2];
      const axialDistance = x * position[0] + y * position[1] + z * position[2];
      if (
        x * x + y * y + z * z - axialDistance * axialDistance >
        (1.2 * lightingSetup.radius + angularRadius * Math.max(0, axialDistance)) ** 2
      )
        continue;
      if (
        shader.isShadowed(
          floorLights[i],
          sampleVector[SHADOW_DIMENSION + 2 * i],
          sampleVector[SHADOW_DIMENSION + 2 * i + 1],
        )
      )
        visibility *= 1 - shade;
    }
    return 1 - visibility;
  }

  function addSample(offset: number): void {
    let transmittance = 1;
    for (let layer = 0; layer < MAX_TRANSPARENT_LAYERS && transmittance > 0.004; layer++) {
      for (let i = 0; i < 6; i++) ray[i] = cameraRay[i];
      if (!raycaster.raycast(Infinity, true, isVisibleHit)) break;
      for (let axis = 0; axis < 3; axis++)
        cameraRay[axis] += (hit[0] + 2e-5 * lightingSetup.radius) * cameraRay[axis + 3];
      shader.shade();
      if (isWireframe) for (let i = 0; i < 3; i++) radiance[i] *= 0.6;
      applyToneMapping(radiance);
      const weight = transmittance * surface.materialFactors[3];
      for (let i = 0; i < 3; i++)
        sums[offset + i] +=
          weight * LINEAR_TO_SRGB[radiance[i] > 0 ? Math.min(SRGB_STEPS, (radiance[i] * SRGB_STEPS + 0.5) | 0) : 0];
      transmittance -= weight;
    }
    const shade = floor === undefined || transmittance <= 0.004 ? 0 : transmittance * computeFloorShadow(floor);
    for (let i = 0; i < 3; i++) sums[offset + i] += shade * SHADOW_COLOR[i];
    sums[offset + 3] += 1 - transmittance + shade;
  }

  for (let y = firstRow, offset = 0; y < height; y += rowStep) {
    for (let x = 0; x < width; x++, offset += 4) {
      // Cranley-Patterson rotation per pixel and dimension, which leaves only high-frequency noise.
      for (let i = 0; i < DIMENSION_COUNT; i++) {
        const noise = i & 1 ? 0.06711056 * x + 0.00583715 * y : x * R2_STEPS[0] + y * R2_STEPS[1];
        offsets[i] =
          i < SHADOW_DIMENSION && i >= 4
            ? (hashPair(x + 8192 * y, i) >>> 0) / 2 ** 32
            : (i & 1 ? 52.9829189 * (noise - Math.floor(noise)) : noise) + 0.3719 * i;
      }
      for (let sample = firstSample; sample < firstSample + sampleCount; sample++) {
        for (let i = 0; i < DIMENSION_COUNT; i++) {
          const value = offsets[i] + sample * R2_STEPS[(i ^ (i >> 1)) & 1];
          sampleVector[i] = value - Math.floor(value);
        }
        camera.generateRay(cameraRay, x + sampleVector[PIXEL_DIMENSION], y + sampleVector[PIXEL_DIMENSION + 1]);
        addSample(offset);
      }
    }
  }
  return sums;
}
