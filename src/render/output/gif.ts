import * as gifenc from 'gifenc';
import { concatBytes, getByteView } from '../../math/arrays.ts';
import { getJitteredTimes } from '../../scene/animation/sampling.ts';
import type { Renderer } from '../renderer.ts';
import type { VideoJob } from './capture.ts';
import { getVideoDuration } from './render-job.ts';

/** Node loads the package as CommonJS, and a bundler as an ES module. */
const { GIFEncoder, quantize } = 'quantize' in gifenc ? gifenc : (gifenc as { default: typeof gifenc }).default;

/** The transparent index, which keeps the previous frame's pixel and so keeps the GIF small. */
const UNCHANGED = 255;
const PALETTE_FRAME_COUNT = 6;

/** Shades of the background get their own palette entries, because soft shadows make banding visible. */
const SHADE_COUNT = 28;

/** Returns a memoized nearest-colour lookup in a palette, at seven bits per channel. */
function createPaletteLookup(palette: readonly number[][]): (red: number, green: number, blue: number) => number {
  const cache = new Uint8Array(1 << 21).fill(UNCHANGED);
  return (red, green, blue) => {
    const key = ((red >> 1) << 14) | ((green >> 1) << 7) | (blue >> 1);
    for (
      let i = 0, minDistance = cache[key] === UNCHANGED ? Infinity : -1;
      i < palette.length && minDistance >= 0;
      i++
    ) {
      const distanceSquared =
        (palette[i][0] - (red | 1) + 0.5) ** 2 +
        2 * (palette[i][1] - (green | 1) + 0.5) ** 2 +
        (palette[i][2] - (blue | 1) + 0.5) ** 2;
      if (distanceSquared < minDistance) {
        minDistance = distanceSquared;
        cache[key] = i;
      }
    }
    return cache[key];
  };
}

/** Encodes a looping GIF. Its global palette is quantized from the whole clip, so colours do not flicker. */
export async function encodeGif(
  renderer: Renderer,
  { size: [width, height], frames, fps }: VideoJob,
  progress: (fraction: number) => void,
): Promise<Uint8Array> {
  const renderBytes = async (t: number): Promise<Uint8Array> => getByteView((await renderer.renderPixels(t)).data);
  const samples: Uint8Array[] = [];
  for (const t of getJitteredTimes({ duration: getVideoDuration(renderer.source.layout) }, PALETTE_FRAME_COUNT))
    samples.push(await renderBytes(t));
  const shades = Array.from({ length: SHADE_COUNT }, (_, i) =>
    [11, 16, 32].map((dark, channel) => Math.round(samples[0][channel] + (dark - samples[0][channel]) * 0.014 * i)),
  );
  const palette = [...shades, ...quantize(concatBytes(samples), UNCHANGED - SHADE_COUNT)];
  const findNearestIndex = createPaletteLookup(palette);
  const table = Array.from({ length: 256 }, (_, i) => palette[i] ?? [0, 0, 0]);
  const encoder = GIFEncoder();
  const currentIndices = new Uint8Array(width * height).fill(UNCHANGED);
  for (const [i, frame] of frames.entries()) {
    progress(i / frames.length);
    const pixels = await renderBytes(frame / fps);
    const changes = currentIndices.map((previous, pixel) => {
      currentIndices[pixel] = findNearestIndex(pixels[4 * pixel], pixels[4 * pixel + 1], pixels[4 * pixel + 2]);
      return currentIndices[pixel] === previous ? UNCHANGED : currentIndices[pixel];
    });
    // GIF delays are in hundredths of a second, so they vary to keep the total exact.
    const delay = 10 * (Math.round((100 * (frame + 1)) / fps) - Math.round((100 * frame) / fps));
    encoder.writeFrame(changes, width, height, {
      palette: i === 0 ? table : undefined,
      delay,
      repeat: 0,
      transparent: i > 0,
      transparentIndex: UNCHANGED,
      dispose: 1,
    });
  }
  encoder.finish();
  return encoder.bytes();
}
