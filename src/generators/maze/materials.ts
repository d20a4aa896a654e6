import { paintTexture } from '../../formats/image.ts';
import type { Material, Texture } from '../../geometry/mesh/material.ts';
import { randomAt } from '../../math/random.ts';
import { CELL, STOREY } from './layout.ts';

// Lighting is baked into emissive textures, so its cost does not depend on the lamp count and no light leaks through
// walls.

const LIGHT_COLORS = { amber: '#ffae52', green: '#62ffa8', violet: '#c47dff', none: '#1d2547' } as const;
export type LightColor = keyof typeof LIGHT_COLORS;

/** The height of a lamp, which is centred on a wall. */
export const LAMP_HEIGHT = 1.95;
const TEXTURE_RESOLUTION = 160;

/** The brightness of a masonry pattern with dark joints at a texture coordinate. */
function sampleMasonry(u: number, v: number, columnCount: number, rowCount: number, rowShift: number): number {
  const row = Math.floor(v * rowCount);
  const columnPosition = u * columnCount + rowShift * (row % 2);
  const x = columnPosition % 1;
  const y = (v * rowCount) % 1;
  const jointDistance = Math.min(Math.min(x, 1 - x) / columnCount, Math.min(y, 1 - y) / rowCount) * TEXTURE_RESOLUTION;
  const grain = randomAt(3, Math.floor((u * TEXTURE_RESOLUTION) / 2), Math.floor((v * TEXTURE_RESOLUTION) / 2));
  return (
    (0.72 + 0.22 * randomAt(columnCount, Math.floor(columnPosition) % columnCount, row) + 0.06 * grain) *
    Math.min(1, 0.42 + 0.4 * jointDistance)
  );
}

const sampleWallStone = (u: number, v: number): number => sampleMasonry(u, v, 6, 8, 0.5);
const sampleFloorStone = (u: number, v: number): number =>
  sampleMasonry(u, v, 5, 5, 0) * ((Math.floor(5 * u) + Math.floor(5 * v)) % 2 ? 0.8 : 1);
const computeFalloff = (distance: number, radius: number): number => 1 / (1 + (distance / radius) ** 2);
/** Fades the light out before the cell's boundary, since the next cell has different lighting. */
const computeEdgeFade = (fraction: number): number => Math.min(1, 0.12 + 2.6 * Math.min(fraction, 1 - fraction));

const PATTERNS = {
  wall: sampleWallStone,
  floor: sampleFloorStone,
  behindLamp: (u: number, v: number): number =>
    sampleWallStone(u, v) *
    computeEdgeFade(u) *
    1.25 *
    computeFalloff(Math.hypot((u - 0.5) * CELL, (1 - v) * STOREY - LAMP_HEIGHT), 1.3),
  nearLamp: (u: number, v: number): number =>
    sampleWallStone(u, v) * computeEdgeFade(u) * 0.5 * computeFalloff((0.6 - v) * STOREY, 1.8),
  underLamp: (u: number, v: number): number =>
    sampleFloorStone(u, v) *
    computeEdgeFade(u) *
    computeEdgeFade(Math.max(v, 0.5)) *
    computeFalloff(Math.hypot(u - 0.5, v - 0.27) * CELL, 1.8),
} as const;
type Pattern = keyof typeof PATTERNS;

const textureCache = new Map<Pattern, Texture>();
const materialCache = new Map<string, Material>();

function getPatternTexture(pattern: Pattern): Texture {
  return textureCache.getOrInsertComputed(pattern, () =>
    paintTexture(TEXTURE_RESOLUTION, (u, v) => {
      const brightness = Math.min(1, PATTERNS[pattern](u, v));
      return [brightness, brightness, brightness];
    }),
  );
}

/**
 * The material of a wall or a floor with a baked lighting pattern. The light colour `none` gives only blue ambient
 * light.
 */
export function getStoneMaterial(kind: 'wall' | 'floor', lightColor: LightColor, litPattern: Pattern): Material {
  const pattern = lightColor === 'none' ? kind : litPattern;
  return materialCache.getOrInsertComputed(`${pattern} ${lightColor}`, () => ({
    name: `${pattern} ${lightColor}`,
    color: kind === 'wall' ? '#6d7085' : '#4d5066',
    roughness: 0.95,
    texture: getPatternTexture(kind),
    emissive: LIGHT_COLORS[lightColor],
    emissiveTexture: getPatternTexture(pattern),
  }));
}

const createMatteMaterial = (name: string, color: string, emissive: string): Material => ({
  name,
  color,
  emissive,
  roughness: 0.85,
});

export const MATERIALS = {
  trim: createMatteMaterial('trim', '#7f8299', '#14172b'),
  coping: createMatteMaterial('coping', '#a9aec6', '#272c47'),
  ceiling: createMatteMaterial('ceiling', '#34323f', '#100f1c'),
  oak: createMatteMaterial('oak', '#5d3520', '#26120a'),
  iron: createMatteMaterial('iron', '#23232b', '#0b0b12'),
  tread: createMatteMaterial('tread', '#9a6a3c', '#4d2a10'),
  velvet: createMatteMaterial('velvet', '#8f1a2e', '#3a0710'),
  bone: createMatteMaterial('bone', '#e6dcc0', '#5e5238'),
  brass: { name: 'brass', color: '#d9a441', emissive: '#4a3010', metalness: 0.8, roughness: 0.35 },
  moonlight: createMatteMaterial('moonlight', '#36508c', '#6f9cf0'),
  amber: createMatteMaterial('flame', '#ffe2a8', '#ffd27a'),
  green: createMatteMaterial('ghost light', '#5fe0a0', '#4dffa0'),
  violet: createMatteMaterial('witch light', '#c9a0ff', '#c98cff'),
  solved: createMatteMaterial('solved tread', '#3aa873', '#1d8a55'),
} satisfies Record<string, Material>;
