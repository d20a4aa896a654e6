import { formatValue, InputError } from '../../base/errors.ts';
import type { View } from '../../catalog/view.ts';
import { DEFAULT_FPS, getFrameCount } from '../../scene/animation/sampling.ts';
import type { Timeline } from '../../scene/runtime/layout.ts';

export const IMAGE_OUTPUT_EXTENSIONS = ['.png', '.sheet.png', '.gif', '.mp4', '.webm'] as const;

/** One image, video or numbered image sequence to render. */
export interface RenderJob {
  readonly extension: (typeof IMAGE_OUTPUT_EXTENSIONS)[number];
  readonly isSequence?: boolean;
}

/** Options for images and video. */
export interface ImageOptions {
  readonly fps?: number;
  /** The time of a still image, in seconds. Default: the end. */
  readonly time?: number;
  /** Pixels. Default: 1280 by 720, with 640 by 360 for a GIF and 1600 by 900 for a contact sheet. */
  readonly size?: readonly [width: number, height: number];
  /** The first and last frame to render, 0-based. Frame n is at n / fps. */
  readonly frames?: readonly [first: number, last: number];
  /** Makes the background of a PNG transparent. */
  readonly transparent?: boolean;
  readonly view?: View;
}

/** One finished file of a render job. */
export interface RenderedFile {
  /** The index of its job. */
  readonly jobIndex: number;
  readonly frame?: number;
  readonly bytes: Uint8Array;
  readonly isLast: boolean;
}

/** The length of a static scene's turntable video. */
const TURNTABLE_SECONDS = 4;
const MAX_IMAGE_SIDE = 8192;

export function isAnimatedFormat(extension: string): boolean {
  return ['.gif', '.mp4', '.webm'].includes(extension);
}

/** A static scene is rendered as a turntable, so its video has a fixed duration. */
export function getVideoDuration({ duration }: Pick<Timeline, 'duration'>): number {
  return duration || TURNTABLE_SECONDS;
}

/** The indices of the frames to render. The end of the clip is not a frame, so a loop does not repeat its first. */
export function listFrames(
  timeline: Pick<Timeline, 'duration'>,
  { fps = DEFAULT_FPS, frames }: ImageOptions,
): number[] {
  const count = getFrameCount(timeline, fps);
  const [first, last] = frames ?? [0, count - 1];
  if (!(Number.isInteger(first) && Number.isInteger(last) && first >= 0 && first <= last && first < count)) {
    throw new InputError(`frames ${first}-${last} are out of range`, {
      hint: `At ${fps} fps the frames are 0 to ${count - 1}.`,
    });
  }
  return Array.from({ length: Math.min(last + 1, count) - first }, (_, i) => first + i);
}

/** H.264 needs even dimensions, so an odd side of an MP4 is rounded up. */
export function getOutputSize(extension: string, { size }: ImageOptions): readonly [width: number, height: number] {
  if (!size) return extension === '.gif' ? [640, 360] : extension === '.sheet.png' ? [1600, 900] : [1280, 720];
  if (!size.every((side) => Number.isInteger(side) && side >= 16 && side <= MAX_IMAGE_SIDE)) {
    throw new InputError(`size is ${formatValue(size)}`, {
      hint: `Expected a width and a height from 16 to ${MAX_IMAGE_SIDE} pixels.`,
    });
  }
  return extension === '.mp4' ? [size[0] + (size[0] % 2), size[1] + (size[1] % 2)] : size;
}
