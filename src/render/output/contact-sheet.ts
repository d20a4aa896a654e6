import type { View } from '../../catalog/view.ts';
import { toLinear, toSrgb } from '../../math/color.ts';
import { lerp } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { getCaption } from '../../scene/animation/playback.ts';
import type { Timeline } from '../../scene/runtime/layout.ts';
import { DEFAULT_BACKGROUND } from '../lighting-setup.ts';
import type { Label, Renderer } from '../renderer.ts';
import { getVideoDuration } from './render-job.ts';

const DEFAULT_TILE_COUNT = 12;
const MAX_TILE_COUNT = 48;

/** Uniform times or, for a clip with many markers, one time inside each step followed by the end. */
function getTileTimes(timeline: Timeline): number[] {
  const { markers, duration, loops } = timeline;
  if (markers.length >= DEFAULT_TILE_COUNT / 2 && markers.length < MAX_TILE_COUNT) {
    const times = markers.map(({ time, telling = 0.55 }, i) => lerp(time, markers[i + 1]?.time ?? duration, telling));
    return markers.at(-1)?.telling === 1 ? times : [...times, duration];
  }
  return Array.from(
    { length: DEFAULT_TILE_COUNT },
    (_, i) =>
      (getVideoDuration(timeline) * i) / (loops || duration === 0 ? DEFAULT_TILE_COUNT : DEFAULT_TILE_COUNT - 1),
  );
}

/** Renders the animation as a grid of labelled images. A static scene is shown as a turntable. */
export async function renderContactSheet(
  renderer: Renderer,
  [width, height]: readonly [number, number],
  view: View,
  progress: (fraction: number) => void,
): Promise<Uint8Array> {
  const { layout } = renderer.source;
  const times = getTileTimes(layout);
  const rows = Math.max(1, Math.min(times.length, Math.round(Math.sqrt((times.length * 1.3 * height) / width))));
  const columns = Math.ceil(times.length / rows);
  const tileWidth = Math.floor(width / columns);
  const tileHeight = Math.floor(height / rows);
  const background = toLinear(view.background ?? DEFAULT_BACKGROUND);
  const color: Vec3 = background[1] > 0.2 ? [20, 26, 38] : [235, 238, 245];
  const size = Math.max(9, Math.round(Math.min(tileHeight, tileWidth) / 21));
  const data = new Uint8ClampedArray(4 * width * height);
  const backgroundPixel = [...vec3.scale(toSrgb(background), 255), 255];
  for (let i = 0; i < data.length; i++) data[i] = backgroundPixel[i & 3];
  const drawGridPixel = (x: number, y: number): void => {
    for (let i = 0, offset = 4 * (x + width * y); i < 3; i++, offset++)
      data[offset] = lerp(data[offset], color[i], 0.1);
  };
  const labels: Label[] = [];
  renderer.configure({ size: [tileWidth, tileHeight], view });
  for (const [i, t] of times.entries()) {
    progress(i / times.length);
    const x = (i % columns) * tileWidth;
    const y = Math.floor(i / columns) * tileHeight;
    const tile = (await renderer.renderPixels(t)).data;
    for (let row = 0; row < tileHeight; row++) {
      data.set(tile.subarray(4 * tileWidth * row, 4 * tileWidth * (row + 1)), 4 * (x + width * (y + row)));
      if (x + 2 * tileWidth <= width) drawGridPixel(x + tileWidth - 1, y + row);
    }
    for (let column = 0; column < tileWidth && y + 2 * tileHeight <= height; column++)
      drawGridPixel(x + column, y + tileHeight - 1);
    const timeText = layout.duration > 0 ? `${t.toFixed(2)} s` : `${Math.round((360 * i) / times.length)}°`;
    const text = `${timeText}   ${getCaption(layout, t)}`;
    labels.push({
      text,
      x: x + 0.8 * size,
      y: y + tileHeight - 0.8 * size,
      size,
      maxWidth: tileWidth - 1.6 * size,
      color,
      opacity: 0.72,
    });
  }
  return renderer.drawLabels({ width, height, data }, labels);
}
