import { paintTexture } from '../../../formats/image.ts';
import type { Texture } from '../../../geometry/mesh/material.ts';
import { parseColor } from '../../../math/color.ts';
import { clamp, wrap } from '../../../math/scalar.ts';
import type { Vec2 } from '../../../math/vec2.ts';
import type { Vec3 } from '../../../math/vec3.ts';
import * as vec3 from '../../../math/vec3.ts';

/** Returns the colour at a point. y is in [-0.5, 0.5], pointing up, and x has the same scale. */
export type Painting = (x: number, y: number, composite: Compositor) => Vec3;

/** Composites `foreground` over `background` where `insideDistance` is positive, antialiased over one pixel. */
type Compositor = (background: Vec3, foreground: Vec3, insideDistance: number) => Vec3;

const parsePalette = (colors: string): Vec3[] => colors.split(' ').map((color) => parseColor(color) as Vec3);
const BOLD = parsePalette('#1d3557 #e4572e #f2b632 #1d8a8a #f3e9d2 #c2366b #23262d');
const DUSK = parsePalette('#ffd9a0 #f08a6c #fff4d6 #d9776f #27304f');
const SEA = parsePalette('#ffe2b0 #58a6d8 #fff8dc #4fb3c4 #123c69 #ffffff #c8372d');
const TAU = 2 * Math.PI;

export function rasterizePainting(painting: Painting, [width, height]: Vec2, rowCount: number): Texture {
  const composite: Compositor = (background, foreground, insideDistance) =>
    insideDistance * rowCount < -0.5
      ? background
      : vec3.lerp(background, foreground, clamp(insideDistance * rowCount + 0.5));
  const aspect = width / height;
  const texture = paintTexture([Math.round(rowCount * aspect), rowCount], (u, v) =>
    painting((u - 0.5) * aspect, 0.5 - v, composite),
  );
  return { ...texture, wrap: ['clamp', 'clamp'] };
}

export const paintHills: Painting = (x, y, composite) => {
  let color = composite(vec3.lerp(DUSK[0], DUSK[1], clamp(2 * y)), DUSK[2], 0.11 - Math.hypot(x - 0.18, y - 0.16));
  for (let i = 0; i < 5; i++) {
    const ridge = 0.1 - 0.12 * i + 0.06 * Math.sin(5 * x + 2.3 * i) + 0.022 * Math.sin(13 * x + 5 * i);
    color = composite(color, vec3.lerp(DUSK[3], DUSK[4], i / 4), ridge - y);
  }
  return color;
};

/** A grid of squares, each with concentric arcs around one of its corners. */
export const paintArcs: Painting = (x, y, composite) => {
  const column = Math.floor(3 * x + 30);
  const row = Math.floor(3 * y + 1.5);
  const hash = (column * column * 3 + row * 5 + column * row) % 11;
  const distance = Math.hypot(wrap(3 * x, 1) - (hash % 2), wrap(3 * y + 0.5, 1) - ((hash >> 1) % 2));
  let color = BOLD[hash % 6];
  for (let i = 1; i < 3; i++)
    color = composite(color, BOLD[(hash + 2 * i - 1 + (i >> 1)) % 6], (1.5 - 0.5 * i - distance) / 3);
  return color;
};

export const paintDiscs: Painting = (x, y, composite) => {
  let color = BOLD[4];
  for (let i = 0; i < 6; i++) color = composite(color, BOLD[i], 0.36 - 0.055 * i - Math.hypot(x, y + 0.035 * i - 0.02));
  return color;
};

export const paintRibbons: Painting = (x, y, composite) => {
  let color = BOLD[4];
  for (let i = 0; i < 14; i++)
    color = composite(color, BOLD[i % 2 ? 4 : (i / 2) % 4], x + 0.42 - 0.065 * i + 0.035 * Math.sin(11 * y + 0.5 * i));
  return color;
};

export const paintJulia: Painting = (x, y) => {
  let a = 2.1 * x;
  let b = 2.1 * y;
  let n = 0;
  for (; n < 60 && a * a + b * b < 64; n++) {
    const nextA = a * a - b * b - 0.76;
    b = 2 * a * b + 0.16;
    a = nextA;
  }
  const fraction = n < 60 ? clamp((n - Math.log2(Math.log2(a * a + b * b))) / 36) : 1;
  return fraction < 0.5 ? vec3.lerp(BOLD[0], BOLD[1], 2 * fraction) : vec3.lerp(BOLD[1], DUSK[0], 2 * fraction - 1);
};

/** The backdrop of the juggler. */
export const paintBackdrop: Painting = (x, y, composite) => {
  const ray = Math.sin(14 * Math.atan2(y - 0.05, x)) * Math.hypot(x, y - 0.05);
  return composite(composite(SEA[3], BOLD[3], ray / 14), BOLD[0], -0.42 - y);
};

/** One frame of the video of a boat on waves. It loops as `phase` goes from 0 to 1. */
export function createVoyageFrame(phase: number): Painting {
  const getWaveHeight = (x: number, i: number): number =>
    -0.1 - 0.09 * i + (0.012 + 0.008 * i) * Math.sin((14 - 2.5 * i) * x + TAU * phase + 2 * i);
  const boatHeight = getWaveHeight(-0.15, 1);
  const tilt = 0.14 * Math.cos(TAU * phase + 0.275);
  return (x, y, composite) => {
    let color = composite(
      vec3.lerp(SEA[0], SEA[1], clamp(1.8 * y + 0.15)),
      SEA[2],
      0.1 - Math.hypot(x - 0.45, y - 0.14),
    );
    const bx = x + 0.15 + tilt * (y - boatHeight);
    const by = y - boatHeight - tilt * (x + 0.15);
    for (let i = 0; i < 4; i++) {
      if (i === 1) {
        color = composite(
          color,
          SEA[5],
          Math.min(by - 0.09, Math.abs(bx) - 0.008, (bx > 0 ? 0.42 - 2.2 * bx : 0.48 + 2 * bx) / 2.3 - by / 2.3),
        );
        color = composite(color, SEA[6], Math.min(0.07 - by, 0.17 + 0.7 * by - Math.abs(bx)));
      }
      if (y < 0) color = composite(color, vec3.lerp(SEA[3], SEA[4], i / 3), getWaveHeight(x, i) - y);
    }
    return color;
  };
}

/** The greyscale patterns of the colour cube, which its colour multiplies. */
export const PATTERNS: readonly Painting[] = [
  (x: number, y: number): number => (Math.sin(4 * Math.PI * x) * Math.sin(4 * Math.PI * y)) / 8,
  (x: number, y: number): number => 0.08 - Math.hypot(wrap(x, 0.25) - 0.125, wrap(y, 0.25) - 0.125),
  (x: number, y: number): number => Math.sin(25 * (x + y)) / 35,
  (x: number, y: number): number => Math.sin(36 * Math.hypot(x, y)) / 36,
].map((getInsideDistance) => (x, y, composite) => composite([1, 1, 1], [0.4, 0.4, 0.45], getInsideDistance(x, y)));
