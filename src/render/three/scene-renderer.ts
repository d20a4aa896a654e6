import {
  Color,
  NeutralToneMapping,
  OrthographicCamera,
  PerspectiveCamera,
  Scene,
  type Texture,
  Vector2,
  Vector3,
  VSMShadowMap,
  WebGLRenderer,
} from 'three';
import { InputError } from '../../base/errors.ts';
import type { View } from '../../catalog/view.ts';
import { type CameraDescription, getHalfFovTangent } from '../../math/camera.ts';
import * as vec3 from '../../math/vec3.ts';
import type { AnimationBounds } from '../animation-bounds.ts';
import type { FrameDelta, RenderLayout } from '../frame-delta.ts';
import { createLightingSetup, type LightingSetup } from '../lighting-setup.ts';
import { getRenderPasses, getViewportCount, type RenderPass } from '../stereo.ts';
import { ClipObject } from './clip-object.ts';
import { IndoorLights, StudioLights } from './lighting.ts';
import { createSkyEnvironment } from './sky-environment.ts';

function createWebGlRenderer(canvas: HTMLCanvasElement): WebGLRenderer {
  try {
    return new WebGLRenderer({ canvas, antialias: true, alpha: true });
  } catch (error) {
    throw new InputError('WebGL 2 is unavailable in this browser', {
      hint: 'Enable graphics acceleration in its settings, or use another browser.',
      cause: error,
    });
  }
}

/** Renders one clip at a time to a canvas, with its lighting setup. */
export class SceneRenderer {
  readonly renderer: WebGLRenderer;
  readonly scene = new Scene();
  /** The camera of the last render. */
  camera: PerspectiveCamera | OrthographicCamera = new PerspectiveCamera();
  content: ClipObject | undefined;
  private readonly cameras = { perspective: new PerspectiveCamera(), orthographic: new OrthographicCamera() };
  private readonly studioLights = new StudioLights();
  private readonly indoorLights = new IndoorLights();
  private sky: Texture | undefined;
  private lightingSetup: LightingSetup | undefined;
  private view: View = {};

  constructor(canvas: HTMLCanvasElement) {
    this.renderer = createWebGlRenderer(canvas);
    this.renderer.toneMapping = NeutralToneMapping;
    Object.assign(this.renderer.shadowMap, { enabled: true, type: VSMShadowMap, autoUpdate: false });
    this.scene.add(this.studioLights, this.indoorLights);
  }

  /** Replaces the clip. Call `apply` with its first delta, and `configure`, before the next render. */
  setLayout(layout: RenderLayout): void {
    this.content?.dispose();
    this.content = new ClipObject(layout);
    this.scene.add(this.content);
  }

  apply(delta: FrameDelta): void {
    this.content?.apply(delta);
    this.renderer.shadowMap.needsUpdate = true;
  }

  configure(animationBounds: AnimationBounds, view: View, transparent = false): void {
    const lightingSetup = createLightingSetup(animationBounds, view);
    this.lightingSetup = lightingSetup;
    this.view = view;
    this.sky ??= createSkyEnvironment(lightingSetup.sky);
    this.scene.environment = this.sky;
    this.studioLights.configure(lightingSetup);
    this.indoorLights.configure(lightingSetup.indoors);
    this.content?.setShading(view.shading);
    this.renderer.setClearColor(
      new Color().fromArray(transparent ? [0, 0, 0] : lightingSetup.background),
      transparent ? 0 : 1,
    );
    this.renderer.shadowMap.needsUpdate = true;
  }

  draw(camera: CameraDescription): void {
    const { renderer, lightingSetup } = this;
    if (!lightingSetup) return;
    const { x: canvasWidth, y: height } = renderer.getSize(new Vector2());
    const viewportCount = getViewportCount(this.view);
    const colorBuffer = renderer.state.buffers.color;
    const width = canvasWidth / viewportCount;
    const { indoors = false } = camera;
    renderer.shadowMap.needsUpdate ||= this.studioLights.visible === indoors;
    this.studioLights.visible = !indoors;
    this.indoorLights.visible = indoors;
    this.scene.environmentIntensity = (indoors ? lightingSetup.indoors : lightingSetup).skyIntensity;
    this.indoorLights.headlight.position.fromArray(camera.position);
    renderer.setScissorTest(viewportCount > 1);
    for (const pass of getRenderPasses(camera, this.view)) {
      this.updateCamera(pass, width / height, lightingSetup);
      renderer.setViewport(pass.column * width, 0, width, height);
      renderer.setScissor(pass.column * width, 0, width, height);
      // The lock keeps each material from resetting the colour mask.
      colorBuffer.setLocked(pass.isCyan);
      renderer.getContext().colorMask(!pass.isCyan, true, true, true);
      renderer.render(this.scene, this.camera);
    }
  }

  private updateCamera(
    { position, target, up, fov, orthographic, shift, near: requestedNear }: RenderPass,
    aspect: number,
    { center, radius }: LightingSetup,
  ): void {
    const targetDistance = vec3.distance(position, target);
    const depth = vec3.dot(vec3.subtract(center, position), vec3.normalize(vec3.subtract(target, position)));
    // The floor's shadows extend well past the scene, and so may an interactive clip.
    const far = Math.max(depth, 0) + 12 * radius;
    if (orthographic) {
      const top = targetDistance * getHalfFovTangent(fov);
      const right = top * aspect;
      this.camera = Object.assign(this.cameras.orthographic, {
        top,
        bottom: -top,
        right,
        left: -right,
        near: depth - 6 * radius,
        far,
      });
    } else {
      const near = requestedNear ?? Math.max(0.25 * (depth - radius), 0.002 * Math.min(targetDistance, radius));
      this.camera = Object.assign(this.cameras.perspective, { fov, aspect, near, far });
      this.camera.filmOffset = shift * this.camera.getFilmWidth();
    }
    this.camera.position.fromArray(position);
    this.camera.up.fromArray(up);
    this.camera.lookAt(new Vector3(...target));
    this.camera.updateProjectionMatrix();
  }

  dispose(): void {
    for (const resource of [this.content, this.studioLights, this.sky, this.renderer]) resource?.dispose();
    this.renderer.forceContextLoss();
  }
}
