import type { GLTF } from '@gltf-transform/core';
import { TEXTURE_SLOTS, type Texture } from '../../../geometry/mesh/material.ts';
import { roundToSignificant } from '../../../math/scalar.ts';
import { MaterialKeys, type ResolvedMaterial } from '../../../scene/runtime/material.ts';
import { NEAREST, WRAP_MODES } from '../constants.ts';
import type { BufferBuilder } from './buffer-builder.ts';

const LINEAR = 9729;
const LINEAR_MIPMAP_LINEAR = 9987;

/** Rounds to the 9 significant digits that a float32 needs. */
export function roundToFloat32Digits(value: number): number {
  return Number.isInteger(value) ? value + 0 : roundToSignificant(value, 9);
}

/** The materials and textures of a glTF file. Equal ones are stored once. */
export class MaterialTable {
  readonly json = {
    materials: [] as GLTF.IMaterial[],
    textures: [] as GLTF.ITexture[],
    samplers: [] as GLTF.ISampler[],
    images: [] as GLTF.IImage[],
  };
  private readonly buffers: BufferBuilder;
  private readonly keys = new MaterialKeys();
  private readonly materials = new Map<string, number>();
  private readonly textures = new Map<Texture, number>();
  private readonly images = new Map<Uint8Array, number>();

  constructor(buffers: BufferBuilder) {
    this.buffers = buffers;
  }

  /** Without UVs, the material's textures are omitted. */
  add(resolved: ResolvedMaterial, hasUvs: boolean): number {
    const getTextureInfo = (texture: Texture | undefined): GLTF.ITextureInfo | undefined =>
      texture && hasUvs ? { index: this.addTexture(texture) } : undefined;
    return this.materials.getOrInsertComputed(
      `${this.keys.getKey(resolved)}${hasUvs && TEXTURE_SLOTS.some((slot) => resolved[slot])}`,
      () => {
        const { alpha } = resolved;
        this.buffers.countBytes(120, 800);
        const material: GLTF.IMaterial = {
          name: resolved.name || undefined,
          pbrMetallicRoughness: {
            baseColorFactor: [...resolved.color, resolved.opacity].map(roundToFloat32Digits),
            baseColorTexture: getTextureInfo(resolved.texture),
            metallicFactor: roundToFloat32Digits(resolved.metalness),
            roughnessFactor: roundToFloat32Digits(resolved.roughness),
            metallicRoughnessTexture: getTextureInfo(resolved.metalRoughnessTexture),
          },
          normalTexture: getTextureInfo(resolved.normalTexture),
          occlusionTexture: getTextureInfo(resolved.occlusionTexture),
          emissiveTexture: getTextureInfo(resolved.emissiveTexture),
          emissiveFactor: resolved.emissive.some(Boolean) ? resolved.emissive.map(roundToFloat32Digits) : undefined,
          alphaMode: typeof alpha === 'number' ? 'MASK' : alpha === 'blend' ? 'BLEND' : undefined,
          alphaCutoff: typeof alpha === 'number' ? alpha : undefined,
          doubleSided: resolved.doubleSided || undefined,
        };
        return this.json.materials.push(material) - 1;
      },
    );
  }

  private addTexture(texture: Texture): number {
    const { textures, samplers, images } = this.json;
    const { bytes, mimeType, wrap = ['repeat', 'repeat'], pixelated } = texture;
    return this.textures.getOrInsertComputed(texture, () => {
      const source = this.images.getOrInsertComputed(
        bytes,
        () => images.push({ mimeType, bufferView: this.buffers.addImage(bytes) }) - 1,
      );
      samplers.push({
        magFilter: pixelated ? NEAREST : LINEAR,
        minFilter: LINEAR_MIPMAP_LINEAR,
        wrapS: WRAP_MODES[wrap[0]],
        wrapT: WRAP_MODES[wrap[1]],
      });
      return textures.push({ source, sampler: samplers.length - 1 }) - 1;
    });
  }
}
