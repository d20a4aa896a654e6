import { textureFromPixels } from '../../../formats/image.ts';
import type { Material, Texture } from '../../../geometry/mesh/material.ts';
import { plane } from '../../../geometry/primitives/primitives.ts';
import { mixColors } from '../../../math/color.ts';
import { ramp } from '../../../math/easing.ts';
import type { Vec2 } from '../../../math/vec2.ts';
import type { ShapeNode, ShapeProps } from '../../../scene/graph/node-types.ts';
import { shape } from '../../../scene/graph/nodes.ts';

/** A weak emission approximates the indirect light of a bright room. */
export function createMaterial(name: string, color: string, roughness = 0.6, metalness = 0): Material {
  return { name, color, roughness, metalness, emissive: mixColors('black', color, 0.36) };
}

export const WHITE = createMaterial('white', '#f6f3ec', 0.8);
export const CHARCOAL = createMaterial('ink', '#23262d', 0.5);
export const WALNUT = createMaterial('walnut', '#7a4a2b', 0.45);
export const OAK = createMaterial('oak', '#c99a62', 0.5);
export const BRASS = createMaterial('brass', '#e0ac4c', 0.3, 0.6);
export const STEEL = createMaterial('steel', '#b9bec6', 0.35, 0.5);
export const TEAL = createMaterial('teal', '#1d747c', 0.5);
export const RED = createMaterial('red', '#dc3d2e', 0.35);
export const YELLOW = createMaterial('yellow', '#f2b632', 0.45);
export const LEAF = createMaterial('leaf', '#3f8348', 0.5);
export const LAMPLIGHT: Material = { name: 'lamplight', color: '#fff6e0', emissive: '#fff6e0' };

const SHADOW_RESOLUTION = 32;
let shadowTexture: Texture | undefined;

/** A white texture whose alpha fades out from the centre. */
function getShadowTexture(): Texture {
  const computeFade = (i: number): number => ramp(Math.min(i, SHADOW_RESOLUTION - 1 - i), 0, 0.36 * SHADOW_RESOLUTION);
  shadowTexture ??= textureFromPixels({
    width: SHADOW_RESOLUTION,
    height: SHADOW_RESOLUTION,
    data: Uint8Array.from({ length: 4 * SHADOW_RESOLUTION ** 2 }, (_, i) =>
      i % 4 < 3
        ? 255
        : 255 * computeFade((i >> 2) % SHADOW_RESOLUTION) * computeFade(Math.floor((i >> 2) / SHADOW_RESOLUTION)),
    ),
  });
  return shadowTexture;
}

/** Creates a blob shadow that moves with its object, since shadows are not rendered indoors. */
export function createBlobShadow(size: Vec2, props: ShapeProps = {}): ShapeNode {
  return shape(plane(size), {
    ...{
      position: [0, 0.012, 0],
      color: 'black',
      roughness: 1,
      opacity: 0.55,
      texture: getShadowTexture(),
      alpha: 'blend',
    },
    ...{ metadata: { solid: false }, doubleSided: false, ...props },
  });
}
