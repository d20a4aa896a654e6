import type { Pixels } from '../../formats/image.ts';
import { GLYPH_ADVANCE, layoutTextStrokes } from '../../geometry/polygon/stroke-font.ts';
import { clamp, lerp } from '../../math/scalar.ts';
import type { Label } from '../renderer.ts';

/** Draws labels into an image with the built-in stroke font. A label that is too wide is condensed. */
export function drawLabels({ width, height, data }: Pixels, labels: readonly Label[]): void {
  for (const { text, x: left, y: baseline, size, maxWidth, color, opacity } of labels) {
    const scaleY = (0.72 * size) / 6;
    const scaleX = Math.min(scaleY, maxWidth / (GLYPH_ADVANCE * text.length));
    const radius = Math.max(0.5, 0.05 * size);
    const coverageByPixel = new Map<number, number>();
    for (const [x0, y0, x1, y1] of layoutTextStrokes(text)) {
      const ax = left + x0 * scaleX;
      const ay = baseline - y0 * scaleY;
      const dx = (x1 - x0) * scaleX;
      const dy = (y0 - y1) * scaleY;
      const getPixelRange = (from: number, step: number, max: number): [number, number] => [
        clamp(Math.floor(Math.min(from, from + step) - radius - 1), 0, max),
        clamp(Math.ceil(Math.max(from, from + step) + radius + 1), 0, max),
      ];
      const [fromX, toX] = getPixelRange(ax, dx, width);
      const [fromY, toY] = getPixelRange(ay, dy, height);
      for (let y = fromY; y < toY; y++) {
        for (let x = fromX; x < toX; x++) {
          const fraction = clamp(((x + 0.5 - ax) * dx + (y + 0.5 - ay) * dy) / (dx * dx + dy * dy) || 0);
          const coverage = clamp(radius + 0.5 - Math.hypot(x + 0.5 - ax - fraction * dx, y + 0.5 - ay - fraction * dy));
          coverageByPixel.set(x + width * y, Math.max(coverage, coverageByPixel.get(x + width * y) ?? 0));
        }
      }
    }
    for (const [pixel, coverage] of coverageByPixel)
      for (let i = 0; i < 3; i++) data[4 * pixel + i] = lerp(data[4 * pixel + i], color[i], coverage * opacity);
  }
}
