import CameraControls from 'camera-controls';
import {
  Box3,
  Matrix4,
  PerspectiveCamera,
  Quaternion,
  Raycaster,
  Sphere,
  Spherical,
  Vector2,
  Vector3,
  Vector4,
} from 'three';
import type { View } from '../../catalog/view.ts';
import { getCenter, getDiagonal } from '../../math/aabb.ts';
import { type CameraDescription, createFirstPersonCamera } from '../../math/camera.ts';
import { RADIANS_PER_DEGREE, roundToSignificant } from '../../math/scalar.ts';
import * as vec3 from '../../math/vec3.ts';
import type { AnimationBounds } from '../../render/animation-bounds.ts';
import { DEFAULT_FOV, getFixedCamera, getSceneCamera } from '../../render/framing.ts';
import { getViewportCount } from '../../render/stereo.ts';
import { SceneRenderer } from '../../render/three/scene-renderer.ts';
import { WALK_CAMERA } from '../../world/walking/recording.ts';
import type { PlayerFrame, PlayerLayout, WalkRequest } from '../clip-stream.ts';
import { GestureController } from './gestures.ts';
import { WalkMode } from './walk-mode.ts';

const TURNTABLE_DEGREES_PER_SECOND = 24;

/** An interactive viewport with orbit controls and a walk mode. It renders only when something has changed. */
export class Viewer {
  readonly sceneRenderer: SceneRenderer;
  readonly controls: CameraControls;
  readonly walk: WalkMode;
  readonly gestures: GestureController;
  /** Whether the user has moved the camera from the view's position. */
  isMoved = false;
  /** Called after each render. */
  onDraw: () => void = () => {};
  /** Called once per frame in walk mode, for the host to fetch a frame with `getWalkRequest`. */
  onWalkFrame: () => void = () => {};
  private readonly canvas: HTMLCanvasElement;
  private readonly orbitCamera = new PerspectiveCamera(DEFAULT_FOV);
  private readonly resizeObserver = new ResizeObserver(() => this.resize());
  private current:
    | { layout: PlayerLayout; animationBounds: AnimationBounds; cameras: PlayerFrame['cameras'] }
    | undefined;
  private view: View = {};
  private needsRender = true;
  /** The last walk frame without scene changes, as JSON. */
  private lastIdleState = '';
  private lastTick = performance.now();

  constructor(canvas: HTMLCanvasElement) {
    CameraControls.install({
      THREE: { Box3, Matrix4, Quaternion, Raycaster, Sphere, Spherical, Vector2, Vector3, Vector4 },
    });
    this.canvas = canvas;
    this.sceneRenderer = new SceneRenderer(canvas);
    this.walk = new WalkMode(canvas);
    this.controls = Object.assign(new CameraControls(this.orbitCamera, canvas), {
      smoothTime: 0.12,
      draggingSmoothTime: 0.05,
      dollyToCursor: true,
    });
    this.controls.addEventListener('control', () => {
      this.isMoved = true;
    });
    this.resizeObserver.observe(canvas);
    this.gestures = new GestureController(canvas, {
      getRaycaster: (pointer) => this.getRaycaster(pointer),
      pick: (raycaster, ignoresNode) => this.sceneRenderer.content?.pick(raycaster, ignoresNode),
    });
    this.sceneRenderer.renderer.setAnimationLoop(() => this.tick());
  }

  /** Replaces the clip. A camera that the user has moved stays, unless the new scene's bounds are very different. */
  setClip(layout: PlayerLayout, animationBounds: AnimationBounds, firstDelta: PlayerFrame, keepCamera: boolean): void {
    const previousBounds = this.current?.animationBounds.bounds;
    const size = getDiagonal(animationBounds.bounds);
    const previousSize = previousBounds ? getDiagonal(previousBounds) : 0;
    const change = previousBounds
      ? Math.max(
          size / previousSize,
          previousSize / size,
          1 + (3 * vec3.distance(getCenter(previousBounds), getCenter(animationBounds.bounds))) / size,
        )
      : Infinity;
    const hadStart = this.current?.layout.hasStart;
    const stance = this.walk.state;
    this.current = { layout, animationBounds, cameras: firstDelta.cameras };
    this.sceneRenderer.setLayout(layout);
    this.sceneRenderer.content?.playVideos(() => this.redraw());
    this.gestures.setInteractionFlags(layout.interactionFlags);
    this.apply(firstDelta);
    this.sceneRenderer.configure(animationBounds, this.view);
    if (!keepCamera || change > (this.isMoved ? 8 : 1.5)) this.frameAll(keepCamera);
    if (!keepCamera || layout.hasStart !== hadStart) this.selectInitialMode(layout);
    else if (this.walk.isActive) this.walk.start(stance && change < 1.05 ? stance : 'start');
  }

  /** The request for the next frame in walk mode. */
  getWalkRequest(): WalkRequest | undefined {
    return this.walk.createRequest(this.view);
  }

  apply(delta: PlayerFrame): void {
    if (this.current) this.current.cameras = delta.cameras;
    this.walk.applyFrame(delta);
    const isIdle =
      delta.walker && [delta.draws, delta.meshes, delta.materials].every((changes) => changes.length === 0);
    const idleState = isIdle ? JSON.stringify([{ ...delta.walker, race: 0 }, delta.lights]) : '';
    if (isIdle && idleState === this.lastIdleState) return;
    this.lastIdleState = idleState;
    this.sceneRenderer.apply(delta);
    this.redraw();
    if (delta.textures.length > 0) this.sceneRenderer.content?.ready.then(() => this.redraw());
  }

  setView(view: View): void {
    const cameraChanged =
      JSON.stringify(view.camera) !== JSON.stringify(this.view.camera) ||
      (!this.isMoved && getViewportCount(view) !== getViewportCount(this.view));
    this.view = view;
    if (this.current) this.sceneRenderer.configure(this.current.animationBounds, view);
    if (cameraChanged && view.camera !== undefined) this.walk.stop();
    if (cameraChanged) this.frameAll(true);
    this.redraw();
  }

  /** Resets the camera to the view's position. */
  frameAll(smoothly: boolean): void {
    if (!this.current) return;
    const { camera } = this.view;
    const view = typeof camera === 'object' && 'feet' in camera ? { ...this.view, camera: undefined } : this.view;
    const { position, target } = getFixedCamera(this.current.animationBounds, view, this.orbitCamera.aspect);
    const size = getDiagonal(this.current.animationBounds.bounds);
    this.isMoved = false;
    Object.assign(this.controls, { minDistance: size / 1000, maxDistance: size * 100, restThreshold: size / 1000 });
    this.controls.normalizeRotations().setLookAt(...position, ...target, smoothly);
    this.redraw();
  }

  redraw(): void {
    this.needsRender = true;
  }

  getCamera(): CameraDescription {
    const { current, view, controls, walk } = this;
    if (walk.state) return createFirstPersonCamera(walk.state, walk.state.indoors);
    const sceneCamera =
      current && !this.isMoved
        ? getSceneCamera(current.layout, current.animationBounds, view, current.cameras)
        : undefined;
    // The orbit controls track the scene camera, so that a drag continues from there. An indoor camera is not tracked.
    if (sceneCamera && !sceneCamera.indoors) controls.setLookAt(...sceneCamera.position, ...sceneCamera.target, false);
    const target = controls.getTarget(new Vector3(), false).toArray();
    return (
      sceneCamera ?? {
        position: this.orbitCamera.position.toArray(),
        target,
        up: [0, 1, 0],
        fov: DEFAULT_FOV,
        orthographic: view.orthographic ?? false,
      }
    );
  }

  /** The user's camera as a view stores it, or undefined if they have not moved it. */
  getUserCamera(): View['camera'] {
    const walker = this.walk.state;
    if (walker) {
      const [x, y, z, heading, pitch] = [...walker.position, walker.heading % 360, walker.pitch].map((value) =>
        Number(value.toFixed(3)),
      );
      return { feet: [x, y, z], heading, pitch, indoors: walker.indoors };
    }
    if (!this.isMoved) return undefined;
    const roundCoordinate = (value: number): number => roundToSignificant(value, 5);
    const [position, target] = [this.getCamera().position, this.getCamera().target].map(
      ([x, y, z]) => [roundCoordinate(x), roundCoordinate(y), roundCoordinate(z)] as const,
    );
    return { position, target };
  }

  /** The picking ray through a point in client coordinates. */
  getRaycaster({ clientX, clientY }: Pick<MouseEvent, 'clientX' | 'clientY'>): Raycaster {
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const raycaster = new Raycaster();
    const viewportCount = getViewportCount(this.view);
    const viewportX = (viewportCount * (clientX - left)) / width;
    raycaster.setFromCamera(
      new Vector2(2 * (viewportCount > 1 ? viewportX % 1 : viewportX) - 1, 1 - (2 * (clientY - top)) / height),
      this.sceneRenderer.camera,
    );
    raycaster.params.Line.threshold = this.walk.isActive ? 0.02 : this.controls.distance / 200;
    return raycaster;
  }

  dispose(): void {
    this.walk.stop();
    this.resizeObserver.disconnect();
    this.controls.dispose();
    this.sceneRenderer.renderer.setAnimationLoop(null);
    this.sceneRenderer.dispose();
  }

  /**
   * Opens in walk mode if the scene has a start or the view was saved while walking, unless there is a recorded walk to
   * play.
   */
  private selectInitialMode({ hasStart, cameras, names }: PlayerLayout): void {
    const { camera } = this.view;
    const hasRecording = cameras.some(({ node }) => names[node] === WALK_CAMERA);
    if (typeof camera === 'object' && 'feet' in camera) this.walk.start({ ...camera, position: camera.feet });
    else if (hasStart && !hasRecording && camera === undefined) this.walk.start('start');
    else this.walk.stop();
  }

  private resize(): void {
    const { clientWidth: width, clientHeight: height } = this.canvas;
    if (width === 0 || height === 0) return;
    this.sceneRenderer.renderer.setDrawingBufferSize(width, height, Math.min(2, devicePixelRatio));
    this.orbitCamera.aspect = width / height;
    if (!this.isMoved) this.frameAll(false);
    this.redraw();
    this.tick();
  }

  private tick(): void {
    const seconds = Math.min(0.25, (performance.now() - this.lastTick) / 1000);
    this.lastTick = performance.now();
    this.controls.enabled = !this.walk.isActive;
    if (this.walk.isActive) this.onWalkFrame();
    else if (this.view.turntable && !this.controls.currentAction)
      this.controls.rotate(seconds * TURNTABLE_DEGREES_PER_SECOND * RADIANS_PER_DEGREE, 0, false);
    const before = this.orbitCamera.position.clone();
    this.controls.update(seconds);
    if (
      !this.current ||
      (!this.needsRender && before.distanceTo(this.orbitCamera.position) <= 1e-5 * this.controls.distance)
    )
      return;
    this.needsRender = false;
    this.sceneRenderer.draw(this.getCamera());
    this.gestures.updateDrag();
    this.onDraw();
  }
}
