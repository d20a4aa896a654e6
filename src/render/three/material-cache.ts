import {
  ClampToEdgeWrapping,
  DoubleSide,
  FrontSide,
  LinearFilter,
  LineBasicMaterial,
  type Material,
  MeshStandardMaterial,
  MirroredRepeatWrapping,
  NearestFilter,
  NoColorSpace,
  RepeatWrapping,
  SRGBColorSpace,
  Texture as ThreeTexture,
  VideoTexture,
} from 'three';
import type { View } from '../../catalog/view.ts';
import type { Texture, TextureSlot } from '../../geometry/mesh/material.ts';
import type { FrameDelta, RenderMaterial } from '../frame-delta.ts';
import { ClockedVideo } from './clocked-video.ts';

/** The shader variant that a draw call needs of a material. */
export interface MaterialVariant {
  readonly isLines: boolean;
  readonly isFlatShaded: boolean;
  readonly vertexColors: boolean;
  readonly hasUvs: boolean;
  /** Whether the instance colours replace the material's colour. */
  readonly ignoresColor: boolean;
}

const WRAPS = { repeat: RepeatWrapping, clamp: ClampToEdgeWrapping, mirror: MirroredRepeatWrapping } as const;

/**
 * In a clip with lines, a polygon offset keeps faces from z-fighting with them. It also exposes seams between solids.
 */
const POLYGON_OFFSET = { polygonOffsetFactor: 1, polygonOffsetUnits: 1 };

const MAPS = [
  ['map', 'texture'],
  ['emissiveMap', 'emissiveTexture'],
  ['normalMap', 'normalTexture'],
  ['roughnessMap', 'metalRoughnessTexture'],
  ['metalnessMap', 'metalRoughnessTexture'],
  ['aoMap', 'occlusionTexture'],
] as const;

interface TextureEntry {
  readonly source: Texture;
  image?: ImageBitmap;
  video?: ClockedVideo;
  /** Whether the video is playable, and so replaces the image. */
  isVideoPlayable?: boolean;
  isDecoded?: boolean;
  /** By colour space. */
  readonly textures: Map<string, ThreeTexture>;
}

/** The three.js materials and textures of a clip. */
export class MaterialCache {
  /** Resolves when every texture received so far is decoded and assigned. */
  ready: Promise<unknown> = Promise.resolve();
  /** If set, videos play in real time, and it is called when one has a new frame. */
  onLiveChange: (() => void) | undefined;
  private shading: View['shading'];
  private hasLines = false;
  private readonly sources: RenderMaterial[] = [];
  private readonly materials = new Map<number, Map<string, { variant: MaterialVariant; material: Material }>>();
  private readonly textureEntries = new Map<number, TextureEntry>();

  apply({ textures, materials: changedMaterials }: FrameDelta): void {
    const decoding = textures.flatMap(({ id, texture }) => (texture ? this.decode(id, texture) : []));
    const seeking: Promise<void>[] = [];
    for (const { index, material: source } of changedMaterials) {
      this.sources[index] = source;
      this.refresh(index);
      const video = this.textureEntries.get(source.emissiveTexture ?? source.texture ?? -1)?.video;
      if (video) seeking.push(video.seek(source.videoTime ?? 0, this.onLiveChange !== undefined));
    }
    for (const { id, texture } of textures) if (!texture) this.releaseTexture(id);
    if (decoding.length > 0) this.ready = Promise.all([this.ready, ...decoding]).then(() => this.refreshAll());
    if (seeking.length > 0) this.ready = Promise.all([this.ready, ...seeking]).then(() => {});
  }

  getMaterial(materialIndex: number, variant: MaterialVariant): Material {
    if (variant.isLines && !this.hasLines) {
      this.hasLines = true;
      this.refreshAll();
    }
    return this.materials
      .getOrInsertComputed(materialIndex, () => new Map())
      .getOrInsertComputed(Object.values(variant).join(), () => {
        const material = variant.isLines ? new LineBasicMaterial() : new MeshStandardMaterial(POLYGON_OFFSET);
        this.configure(material, this.sources[materialIndex], variant);
        return { variant, material };
      }).material;
  }

  setShading(shading: View['shading']): void {
    if (shading === this.shading) return;
    this.shading = shading;
    this.refreshAll();
  }

  dispose(): void {
    for (const byVariant of this.materials.values()) for (const { material } of byVariant.values()) material.dispose();
    for (const id of this.textureEntries.keys()) this.releaseTexture(id);
  }

  /** An image that cannot be decoded is skipped, as in three.js's loader. Outside a browser there is no decoder. */
  private async decode(id: number, source: Texture): Promise<void> {
    const entry: TextureEntry = { source, textures: new Map() };
    this.textureEntries.set(id, entry);
    if (source.video && globalThis.document)
      entry.video = new ClockedVideo(source.video, () => {
        for (const texture of entry.textures.values()) texture.needsUpdate = true;
        this.onLiveChange?.();
      });
    const blob = new Blob([source.bytes as Uint8Array<ArrayBuffer>], { type: source.mimeType });
    entry.image = await globalThis
      .createImageBitmap?.(blob, { colorSpaceConversion: 'none', premultiplyAlpha: 'none' })
      .catch(() => undefined);
    entry.isVideoPlayable = await entry.video?.canPlay;
    entry.isDecoded = true;
  }

  private releaseTexture(id: number): void {
    for (const texture of this.textureEntries.get(id)?.textures.values() ?? []) texture.dispose();
    this.textureEntries.get(id)?.image?.close();
    this.textureEntries.get(id)?.video?.dispose();
    this.textureEntries.delete(id);
  }

  private refreshAll(): void {
    for (const materialIndex of this.materials.keys()) this.refresh(materialIndex);
  }

  private refresh(materialIndex: number): void {
    for (const { material, variant } of this.materials.get(materialIndex)?.values() ?? [])
      this.configure(material, this.sources[materialIndex], variant);
  }

  /** While an image is being decoded the `previous` texture stays, so that a sequence does not flicker. */
  private getTexture(id: number | undefined, slot: TextureSlot, previous: ThreeTexture | null): ThreeTexture | null {
    const entry = id === undefined ? undefined : this.textureEntries.get(id);
    if (entry && !entry.isDecoded)
      return (previous?.image as ImageBitmap | undefined)?.width === 0 && !(previous instanceof VideoTexture)
        ? null
        : previous;
    if (!entry?.image) return null;
    const colorSpace = slot === 'texture' || slot === 'emissiveTexture' ? SRGBColorSpace : NoColorSpace;
    const { wrap = ['repeat', 'repeat'], pixelated } = entry.source;
    return entry.textures.getOrInsertComputed(colorSpace, () => {
      const settings = {
        wrapS: WRAPS[wrap[0]],
        wrapT: WRAPS[wrap[1]],
        magFilter: pixelated ? NearestFilter : LinearFilter,
      };
      return Object.assign(
        entry.isVideoPlayable
          ? new VideoTexture(entry.video?.element as HTMLVideoElement)
          : new ThreeTexture(entry.image),
        settings,
        {
          colorSpace,
          flipY: false,
          anisotropy: 4,
          needsUpdate: true,
        },
      );
    });
  }

  private configure(material: Material, source: RenderMaterial, variant: MaterialVariant): void {
    const wireframe = this.shading === 'wireframe';
    // A change to any of these recompiles the shader.
    const shaderProps: Record<string, unknown> = {
      vertexColors: variant.vertexColors,
      transparent: source.alpha === 'blend',
      alphaTest: typeof source.alpha === 'number' ? source.alpha : 0,
      side: source.doubleSided ? DoubleSide : FrontSide,
    };
    material.name = source.name;
    material.opacity = source.alpha === 'opaque' ? 1 : source.opacity;
    material.depthWrite = source.alpha !== 'blend';
    const { color } = material as LineBasicMaterial;
    color.fromArray(variant.ignoresColor ? [1, 1, 1] : source.color).multiplyScalar(wireframe ? 0.45 : 1);
    if (material instanceof MeshStandardMaterial) {
      material.emissive.fromArray(source.emissive);
      // glTF's v axis points down, which flips the tangent frame that three.js derives for a normal map.
      material.normalScale.set(1, -1);
      Object.assign(material, {
        roughness: wireframe ? 1 : source.roughness,
        metalness: wireframe ? 0 : source.metalness,
        wireframe,
        polygonOffset: this.hasLines,
      });
      // Wireframe lines have no area from which to derive a flat normal.
      shaderProps.flatShading = !wireframe && (variant.isFlatShaded || this.shading === 'flat');
      if (wireframe && variant.isFlatShaded)
        material.emissive.copy(color.clone().multiplyScalar(variant.ignoresColor || variant.vertexColors ? 0.1 : 1));
      for (const [map, slot] of MAPS)
        shaderProps[map] = variant.hasUvs ? this.getTexture(source[slot], slot, material[map]) : null;
      if (variant.hasUvs && source.emissiveTexture !== undefined && !shaderProps.emissiveMap)
        material.emissive.setScalar(0);
    }
    if (Object.entries(shaderProps).some(([key, value]) => material[key as keyof Material] !== value))
      Object.assign(material, shaderProps, { needsUpdate: true });
  }
}
