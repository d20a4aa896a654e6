import type { View } from '../catalog/view.ts';
import type { Pixels } from '../formats/image.ts';
import { getCenter } from '../math/aabb.ts';
import type { CameraDescription } from '../math/camera.ts';
import type { Vec3 } from '../math/vec3.ts';
import type { AnimationBounds } from './animation-bounds.ts';
import type { FrameDelta, RenderLayout } from './frame-delta.ts';
import { getFixedCamera, getSceneCamera, orbitCamera } from './framing.ts';
import { getVideoDuration } from './output/render-job.ts';

/** A clip as a renderer receives it, from this thread or another. */
export interface FrameSource {
  readonly layout: RenderLayout;
  readonly animationBounds: AnimationBounds;
  /** The first frame delta, if it has already been encoded. */
  readonly firstDelta?: FrameDelta;
  getDelta(t: number): FrameDelta | Promise<FrameDelta>;
}

export interface RenderSettings {
  readonly size: readonly [width: number, height: number];
  readonly view: View;
  readonly transparent?: boolean;
  /** Whether only one image is rendered, which may then take more samples. */
  readonly isSingleImage?: boolean;
}

/** One line of text, positioned by the left end of its baseline. Lengths are in pixels. */
export interface Label {
  readonly text: string;
  readonly x: number;
  readonly y: number;
  readonly size: number;
  /** Text is condensed to fit this width. */
  readonly maxWidth: number;
  /** sRGB, from 0 to 255. */
  readonly color: Vec3;
  readonly opacity: number;
}

/** The renderer interface of images and video. An image depends only on its time, never on earlier images. */
export interface Renderer {
  readonly source: Pick<FrameSource, 'layout'>;
  configure(settings: RenderSettings): void;
  renderPixels(t: number): Promise<Pixels>;
  renderPng(t: number, progress?: (fraction: number) => void): Promise<Uint8Array>;
  /** Draws labels on an image, and encodes it as PNG. */
  drawLabels(pixels: Pixels, labels: readonly Label[]): Promise<Uint8Array>;
  dispose(): void;
}

/** Returns the camera of each frame: one of the scene's or a fixed one, orbited if the view is a turntable. */
export function createCameraSampler(
  { layout, animationBounds }: FrameSource,
  { size: [width, height], view }: RenderSettings,
): (t: number, frame: FrameDelta) => CameraDescription {
  const fixedCamera = getFixedCamera(animationBounds, view, width / height);
  return (t, { cameras }) => {
    const camera = getSceneCamera(layout, animationBounds, view, cameras) ?? fixedCamera;
    return view.turntable
      ? orbitCamera(camera, getCenter(animationBounds.bounds), (360 * t) / getVideoDuration(layout))
      : camera;
  };
}
