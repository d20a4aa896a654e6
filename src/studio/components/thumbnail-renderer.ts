import { getCenter } from '../../math/aabb.ts';
import { getFixedCamera, getSceneCamera, orbitCamera } from '../../render/framing.ts';
import { SceneRenderer } from '../../render/three/scene-renderer.ts';
import { view } from '../state/document.ts';
import type { VariantPreview } from '../state/evolution.ts';
import { getBackground } from '../state/theme.ts';

/**
 * Renders variant previews to 2D canvases sequentially with one shared renderer, since a page can hold only a few WebGL
 * contexts.
 */
export class ThumbnailRenderer {
  private sceneRenderer: SceneRenderer | undefined;
  private loadedPreview: VariantPreview | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  /** The latest request per canvas. Superseded requests are skipped. */
  private readonly latestRequests = new WeakMap<HTMLCanvasElement, object>();

  /** Resolves to whether the image was rendered. */
  render(preview: VariantPreview, canvas: HTMLCanvasElement, orbitDegrees: number): Promise<boolean> {
    const request = {};
    this.latestRequests.set(canvas, request);
    const result = this.queue.then(async () => {
      if (this.latestRequests.get(canvas) !== request || !canvas.isConnected) return false;
      await this.draw(preview, canvas, orbitDegrees);
      return true;
    });
    this.queue = result.catch(() => {});
    return result;
  }

  dispose(): void {
    this.queue.then(() => this.sceneRenderer?.dispose());
  }

  private async draw(preview: VariantPreview, canvas: HTMLCanvasElement, orbitDegrees: number): Promise<void> {
    this.sceneRenderer ??= new SceneRenderer(document.createElement('canvas'));
    const sceneRenderer = this.sceneRenderer;
    const { layout, animationBounds, frames } = preview;
    const { shading, floor } = view.value ?? {};
    const background = getBackground(view.value);
    const [width, height] = [canvas.clientWidth, canvas.clientHeight].map((cssSize) =>
      Math.ceil(cssSize * Math.min(2, devicePixelRatio)),
    );
    // Dispose the previous content only after drawing the next, so that shared shaders are not recompiled.
    const previousContent = this.loadedPreview === preview ? undefined : sceneRenderer.content?.removeFromParent();
    if (this.loadedPreview !== preview) {
      this.loadedPreview = preview;
      Object.assign(sceneRenderer, { content: undefined });
      sceneRenderer.setLayout(layout);
      for (const frame of frames) sceneRenderer.apply(frame);
      sceneRenderer.configure(animationBounds, { shading, floor, background });
      await sceneRenderer.content?.ready;
    }
    const camera =
      getSceneCamera(layout, animationBounds, {}, frames[frames.length - 1].cameras) ??
      getFixedCamera(animationBounds, {}, width / height);
    sceneRenderer.renderer.setSize(width, height, false);
    sceneRenderer.draw(orbitCamera(camera, getCenter(animationBounds.bounds), orbitDegrees));
    Object.assign(canvas, { width, height }).getContext('2d')?.drawImage(sceneRenderer.renderer.domElement, 0, 0);
    canvas.dataset.degrees = String(orbitDegrees);
    previousContent?.dispose();
  }
}
