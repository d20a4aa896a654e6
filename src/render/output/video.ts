import {
  BufferTarget,
  CanvasSource,
  getFirstEncodableVideoCodec,
  Mp4OutputFormat,
  Output,
  WebMOutputFormat,
} from 'mediabunny';
import { InputError } from '../../base/errors.ts';
import type { Renderer } from '../renderer.ts';
import { createContext2d, putPixels, WebGlImageRenderer } from '../three/image-renderer.ts';
import type { VideoJob } from './capture.ts';

/** Rendered images have sharp edges and smooth gradients, which make compression artifacts visible. */
const BITS_PER_PIXEL = 0.22;

/** Encodes MP4 or WebM with WebCodecs. */
export async function encodeVideo(
  renderer: Pick<Renderer, 'renderPixels'>,
  { extension, size: [width, height], frames, fps }: VideoJob,
  progress: (fraction: number) => void,
): Promise<Uint8Array> {
  const bitrate = Math.round(Math.max(400_000, BITS_PER_PIXEL * width * height * fps));
  const codec = await getFirstEncodableVideoCodec(extension === '.mp4' ? ['avc', 'vp9', 'av1'] : ['vp9', 'vp8'], {
    width,
    height,
    bitrate,
  });
  if (!codec) {
    throw new InputError(`the browser cannot encode ${extension} at ${width}x${height}`, {
      hint: 'Lower the size, or write numbered PNG frames. In the studio, video needs Chrome or Edge, on https or localhost.',
    });
  }
  const context = createContext2d(width, height);
  const source = new CanvasSource(context.canvas, { codec, bitrate });
  const output = new Output({
    format: extension === '.mp4' ? new Mp4OutputFormat({ fastStart: 'in-memory' }) : new WebMOutputFormat(),
    target: new BufferTarget(),
  });
  output.addVideoTrack(source, { frameRate: fps });
  await output.start();
  try {
    for (const [i, frame] of frames.entries()) {
      progress(i / frames.length);
      if (renderer instanceof WebGlImageRenderer)
        await renderer.renderToCanvas(frame / fps, (canvas) => context.drawImage(canvas, 0, 0));
      else putPixels(context, await renderer.renderPixels(frame / fps));
      await source.add(i / fps, 1 / fps);
    }
  } catch (error) {
    await output.cancel();
    throw error;
  }
  await output.finalize();
  return new Uint8Array(output.target.buffer as ArrayBuffer);
}
