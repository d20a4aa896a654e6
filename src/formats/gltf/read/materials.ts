import type { Material as GltfMaterial, Texture as GltfTexture, TextureInfo } from '@gltf-transform/core';
import type { PBRSpecularGlossiness, Transform, Transmission } from '@gltf-transform/extensions';
import type { ReadContext } from '../../../base/files.ts';
import type { Material, Texture, TextureWrap } from '../../../geometry/mesh/material.ts';
import { toSrgb } from '../../../math/color.ts';
import { NEAREST, WRAP_MODES } from '../constants.ts';

/** A material, with the UV set and UV transform of its base colour texture. */
export interface ImportedMaterial {
  readonly material: Material;
  readonly uvSet: number;
  readonly transform: Transform | undefined;
}

export class MaterialReader {
  private readonly context: ReadContext;
  private readonly materials = new Map<GltfMaterial, ImportedMaterial>();
  private readonly textures = new Map<GltfTexture, Map<string, Texture>>();

  constructor(context: ReadContext) {
    this.context = context;
  }

  read(source: GltfMaterial): ImportedMaterial {
    return this.materials.getOrInsertComputed(source, () => {
      const gloss = source.getExtension<PBRSpecularGlossiness>('KHR_materials_pbrSpecularGlossiness');
      const transmission =
        source.getExtension<Transmission>('KHR_materials_transmission')?.getTransmissionFactor() ?? 0;
      const color = gloss?.getDiffuseFactor() ?? source.getBaseColorFactor();
      const info = gloss ? gloss.getDiffuseTextureInfo() : source.getBaseColorTextureInfo();
      const mode = source.getAlphaMode();
      const material: Material = {
        name: source.getName(),
        color: toSrgb(color),
        opacity: (mode === 'OPAQUE' ? 1 : color[3]) * (1 - 0.8 * transmission),
        roughness: gloss ? 1 - gloss.getGlossinessFactor() : source.getRoughnessFactor(),
        metalness: gloss || source.getExtension('KHR_materials_unlit') ? 0 : source.getMetallicFactor(),
        emissive: toSrgb(source.getEmissiveFactor()),
        texture: this.readTexture(gloss ? gloss.getDiffuseTexture() : source.getBaseColorTexture(), info),
        normalTexture: this.readTexture(source.getNormalTexture(), source.getNormalTextureInfo()),
        metalRoughnessTexture: this.readTexture(
          source.getMetallicRoughnessTexture(),
          source.getMetallicRoughnessTextureInfo(),
        ),
        emissiveTexture: this.readTexture(source.getEmissiveTexture(), source.getEmissiveTextureInfo()),
        occlusionTexture: source.getOcclusionTextureInfo()?.getTexCoord()
          ? undefined
          : this.readTexture(source.getOcclusionTexture(), source.getOcclusionTextureInfo()),
        alpha: mode === 'MASK' ? source.getAlphaCutoff() : mode === 'BLEND' ? 'blend' : undefined,
        doubleSided: source.getDoubleSided(),
      };
      const transform = info?.getExtension<Transform>('KHR_texture_transform') ?? undefined;
      return { material, uvSet: transform?.getTexCoord() ?? info?.getTexCoord() ?? 0, transform };
    });
  }

  private readTexture(source: GltfTexture | null, info: TextureInfo | null): Texture | undefined {
    const bytes = source?.getImage();
    if (!source || !info || !bytes?.length) return undefined;
    const mimeType = bytes[0] === 0x89 ? 'image/png' : bytes[0] === 0xff ? 'image/jpeg' : undefined;
    if (!mimeType) {
      this.context.notice('a texture is not PNG or JPEG; the model is shown without it');
      return undefined;
    }
    const toWrapMode = (mode: number): TextureWrap =>
      (Object.keys(WRAP_MODES) as TextureWrap[]).find((name) => WRAP_MODES[name] === mode) ?? 'repeat';
    const settings = {
      wrap: [toWrapMode(info.getWrapS()), toWrapMode(info.getWrapT())] as const,
      pixelated: info.getMagFilter() === NEAREST,
    };
    return this.textures
      .getOrInsertComputed(source, () => new Map<string, Texture>())
      .getOrInsertComputed(JSON.stringify(settings), () => ({ bytes, mimeType, ...settings }));
  }
}
