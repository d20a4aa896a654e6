import { paintTexture } from '../../formats/image.ts';
import type { Material, Texture } from '../../geometry/mesh/material.ts';
import { SolidBuilder } from '../../geometry/primitives/solid-builder.ts';
import { type Color, mixColors } from '../../math/color.ts';
import { randomAt } from '../../math/random.ts';
import type { Genome, Style, WallStyle } from './genome.ts';
import { type Massing, massingOf } from './massing.ts';

export const PART_NAMES = ['base', 'walls', 'windows', 'door', 'arcades', 'trim', 'roof', 'domes', 'garden'] as const;

/** The side length that one repeat of a texture covers, in metres. */
export const TEXTURE_SIZE = 2;

/** Per pattern: column count, row count, shift of alternate rows, darkness of the joints, and brightness variation. */
const BOND_PATTERNS = {
  brick: [6, 16, 0.5, 0.2, 0.18],
  stone: [2, 5, 0.5, 0.3, 0.14],
  boards: [9, 1, 0, 0.32, 0.1],
  tiles: [8, 6, 0.5, 0.3, 0.15],
} as const;
const TEXTURE_RESOLUTION = 96;

const textureCache = new Map<string, Texture>();

function getBondTexture(bond: keyof typeof BOND_PATTERNS): Texture {
  const [columnCount, rowCount, rowShift, jointDarkness, brightnessVariation] = BOND_PATTERNS[bond];
  return textureCache.getOrInsertComputed(bond, () =>
    paintTexture(TEXTURE_RESOLUTION, (u, v) => {
      const row = Math.floor(v * rowCount);
      const columnPosition = u * columnCount + rowShift * (row % 2);
      const isJoint =
        columnPosition % 1 < columnCount / TEXTURE_RESOLUTION ||
        (rowCount > 1 && (v * rowCount) % 1 < rowCount / TEXTURE_RESOLUTION);
      const brightness = isJoint
        ? 1 - jointDarkness
        : 1 - brightnessVariation * randomAt(1, Math.floor(columnPosition) % columnCount, row);
      return [brightness, brightness, brightness];
    }),
  );
}

export function createMatteMaterial(name: string, color: Color, texture?: Texture): Material {
  return { name, color, texture, roughness: 0.85 };
}

function createWallMaterial(name: string, { color, finish }: WallStyle): Material {
  return createMatteMaterial(
    name,
    color,
    finish === 'plaster' || finish === 'timber' ? undefined : getBondTexture(finish),
  );
}

type MaterialKey =
  | 'main'
  | 'accent'
  | 'trim'
  | 'door'
  | 'column'
  | 'roof'
  | 'sheet'
  | 'deck'
  | 'base'
  | 'paving'
  | 'iron'
  | 'glass'
  | 'lit';

/** The state of a building under construction: its style, massing, materials and one solid builder per part. */
export interface BuildContext {
  readonly style: Style;
  readonly massing: Massing;
  readonly materials: Readonly<Record<MaterialKey, Material>>;
  readonly builders: Readonly<Record<(typeof PART_NAMES)[number], SolidBuilder>>;
  /** The y coordinate of a storey's floor. */
  getFloorHeight(storey: number): number;
}

export function createBuildContext(genome: Genome): BuildContext {
  const { style } = genome;
  return {
    style,
    massing: massingOf(genome),
    materials: {
      main: createWallMaterial('main wall', style.main),
      accent: createWallMaterial('accent wall', style.accent),
      trim: createMatteMaterial('trim', style.trim.color),
      door: { name: 'door', color: style.trim.doorColor, roughness: 0.5 },
      column: createMatteMaterial('column', style.arcade.color),
      roof: createMatteMaterial('tiles', style.roof.color, getBondTexture('tiles')),
      sheet: { name: 'roof', color: style.roof.color, roughness: 0.55 },
      deck: createMatteMaterial('deck', mixColors(style.main.color, '#a8a49c', 0.7)),
      base: createMatteMaterial('plinth', mixColors(style.main.color, '#a09b92', 0.8), getBondTexture('stone')),
      paving: createMatteMaterial('paving', '#ddd5c4', getBondTexture('stone')),
      iron: createMatteMaterial('iron', '#26282d'),
      glass: { name: 'glass', color: '#3d5d78', roughness: 0.12, metalness: 0.35 },
      lit: { name: 'lit glass', color: '#8a7448', emissive: '#c99b4e', roughness: 0.2 },
    },
    builders: Object.fromEntries(PART_NAMES.map((name) => [name, new SolidBuilder()])) as BuildContext['builders'],
    getFloorHeight: (storey) => style.plinth + storey * style.storeyHeight,
  };
}

/** Calls `SolidBuilder.withTransform` on the builders of all parts. */
export function withTransform(
  context: BuildContext,
  origin: readonly [number, number, number],
  degrees: number,
  callback: () => void,
): void {
  Object.values(context.builders).reduce<() => void>(
    (inner, builder) => () => builder.withTransform(origin, degrees, inner),
    callback,
  )();
}
