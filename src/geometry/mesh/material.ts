import type { Color } from '../../math/color.ts';

/** How texture coordinates outside 0 to 1 are wrapped. */
export type TextureWrap = 'repeat' | 'clamp' | 'mirror';

/** An encoded image and its sampler settings. */
export interface Texture {
  readonly bytes: Uint8Array;
  readonly mimeType: 'image/png' | 'image/jpeg';
  /** The wrap mode along u and v. Default: repeat. */
  readonly wrap?: readonly [u: TextureWrap, v: TextureWrap];
  /** Whether to magnify with nearest-neighbour filtering. */
  readonly pixelated?: boolean;
  /** An MP4 or WebM file that a browser plays instead of the image. 3D files keep the image. */
  readonly video?: Uint8Array;
}

/** A PBR material in glTF's metallic-roughness model. */
export interface Material {
  readonly name?: string;
  /** The base colour. It multiplies the texture and the vertex colours. */
  readonly color?: Color;
  readonly opacity?: number;
  /** From 0, a mirror finish, to 1, matt. */
  readonly roughness?: number;
  readonly metalness?: number;
  /** The emitted colour. */
  readonly emissive?: Color;
  readonly texture?: Texture;
  readonly normalTexture?: Texture;
  /** Roughness in its green channel and metalness in its blue one. */
  readonly metalRoughnessTexture?: Texture;
  readonly emissiveTexture?: Texture;
  readonly occlusionTexture?: Texture;
  /** The playback time of a video texture, in seconds. The video loops. */
  readonly videoTime?: number;
  /** The alpha mode: ignore the texture's alpha, blend with it, or discard texels below this cutoff. */
  readonly alpha?: 'opaque' | 'blend' | number;
  /** Whether the back of a face is drawn. Default: true. */
  readonly doubleSided?: boolean;
}

export const TEXTURE_SLOTS = [
  'texture',
  'normalTexture',
  'metalRoughnessTexture',
  'emissiveTexture',
  'occlusionTexture',
] as const;
/** The name of a material's texture property. */
export type TextureSlot = (typeof TEXTURE_SLOTS)[number];
