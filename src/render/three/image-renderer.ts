import type { Pixels } from '../../formats/image.ts';
import { createCameraSampler, type FrameSource, type Label, type Renderer, type RenderSettings } from '../renderer.ts';
import { SceneRenderer } from './scene-renderer.ts';

export function createContext2d(width: number, height: number): CanvasRenderingContext2D {
  return Object.assign(document.createElement('canvas'), { width, height }).getContext('2d', {
    willReadFrequently: true,
  }) as CanvasRenderingContext2D;
}

export function putPixels(context: CanvasRenderingContext2D, { width, height, data }: Pixels): void {
  const bytes = new Uint8ClampedArray(data.buffer as ArrayBuffer, data.byteOffset, data.length);
  context.putImageData(new ImageData(bytes, width, height), 0, 0);
}

export async function encodeCanvasPng(canvas: HTMLCanvasElement): Promise<Uint8Array> {
  const blob = await new Promise<Blob | null>((resolve) => canvas.toBlob(resolve));
  if (!blob) throw new Error('the browser could not encode a PNG');
  return new Uint8Array(await blob.arrayBuffer());
}

/** Renders any time of a clip with WebGL, on an offscreen canvas. */
export class WebGlImageRenderer implements Renderer {
  readonly canvas = document.createElement('canvas');
  readonly source: FrameSource;
  private readonly sceneRenderer = new SceneRenderer(this.canvas);
  private sampleCamera!: ReturnType<typeof createCameraSampler>;
  private context!: CanvasRenderingContext2D;

  constructor(source: FrameSource) {
    this.source = source;
    this.sceneRenderer.setLayout(source.layout);
    if (source.firstDelta) this.sceneRenderer.apply(source.firstDelta);
  }

  configure(settings: RenderSettings): void {
    const { size, view, transparent } = settings;
    this.sampleCamera = createCameraSampler(this.source, settings);
    this.context = createContext2d(...size);
    this.sceneRenderer.renderer.setSize(...size, false);
    this.sceneRenderer.configure(this.source.animationBounds, view, transparent);
  }

  /** Renders time `t`, and passes the canvas to `read`. The drawing buffer is cleared once `read` awaits anything. */
  async renderToCanvas<T>(t: number, read: (canvas: HTMLCanvasElement) => T): Promise<Awaited<T>> {
    const delta = await this.source.getDelta(t);
    this.sceneRenderer.apply(delta);
    await this.sceneRenderer.content?.ready;
    this.sceneRenderer.draw(this.sampleCamera(t, delta));
    return await read(this.canvas);
  }

  renderPixels(t: number): Promise<Pixels> {
    return this.renderToCanvas(t, (canvas) => {
      this.context.drawImage(canvas, 0, 0);
      return this.context.getImageData(0, 0, canvas.width, canvas.height);
    });
  }

  renderPng(t: number): Promise<Uint8Array> {
    return this.renderToCanvas(t, encodeCanvasPng);
  }

  drawLabels(pixels: Pixels, labels: readonly Label[]): Promise<Uint8Array> {
    const context = createContext2d(pixels.width, pixels.height);
    putPixels(context, pixels);
    for (const { text, x, y, size, maxWidth, color, opacity } of labels) {
      Object.assign(context, {
        font: `500 ${size}px Inter, system-ui, sans-serif`,
        fillStyle: `rgba(${color}, ${opacity})`,
      });
      context.fillText(text, x, y, maxWidth);
    }
    return encodeCanvasPng(context.canvas);
  }

  dispose(): void {
    this.sceneRenderer.dispose();
  }
}
