import type { InputFile, ReadContext } from '../../base/files.ts';
import { MemoryBudget } from '../../base/limits.ts';
import { readText } from '../../base/text.ts';
import type { Material, Texture, TextureSlot } from '../../geometry/mesh/material.ts';
import { clamp } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import { readSideTexture, tryOrWarn } from '../side-files.ts';
import { LineScanner } from './line-scanner.ts';

const TEXTURE_KEYWORDS: Readonly<Record<string, TextureSlot>> = {
  map_kd: 'texture',
  map_ke: 'emissiveTexture',
  norm: 'normalTexture',
};

const MATERIAL_BYTES = 1500;

/** Options such as `-s 2 2 1` or `-clamp on` before a texture's file name. */
const MAP_OPTION = /^-(\w+)((?:\s+(?:[-+]?[\d.]+(?:e[-+]?\d+)?|on|off|[rgbmlz])(?=\s))*)\s+/i;

/** A material, and the scale and offset of its texture's UVs. */
export interface MtlMaterial {
  material: Material;
  uvScale: readonly number[];
  uvOffset: readonly number[];
}

/** Adds the materials of an MTL file to `library`. Colours are sRGB, as three.js reads them. */
export async function readMtl(file: InputFile, library: Map<string, MtlMaterial>, context: ReadContext): Promise<void> {
  const scanner = new LineScanner(readText(file, 'inputBytes'));
  const memoryBudget = new MemoryBudget();
  const textures = new Map<string, Promise<Texture | undefined>>();
  const masks = new Map<MtlMaterial, Texture | undefined>();
  let current: MtlMaterial = { material: {}, uvScale: [], uvOffset: [] };
  let seenKeywords = new Set<string>();
  const update = (change: Material): void => {
    current.material = { ...current.material, ...change };
  };
  const readColor = (): Vec3 => {
    const [red, green = red, blue = green] = [scanner.readNextNumber('a colour'), ...scanner.readRemainingNumbers()];
    const channelMax = Math.max(red, green, blue) > 1.5 && [red, green, blue].every(Number.isInteger) ? 255 : 1;
    return [clamp(red / channelMax), clamp(green / channelMax), clamp(blue / channelMax)];
  };
  for (; scanner.skipSpace(); scanner.skipLine()) {
    const start = scanner.offset;
    const keyword = scanner.readWord().toLowerCase();
    // Unknown statements are skipped, so this is the only check that they are well-formed.
    if (scanner.text[scanner.offset] === '\0') scanner.throwExpected('a space or a line break');
    seenKeywords.add(keyword);
    if (keyword === 'newmtl') {
      memoryBudget.add(MATERIAL_BYTES, () => scanner.source.getLocation(start), 'Use fewer materials.');
      const name = scanner.readRestOfLine();
      current = { material: { name }, uvScale: [], uvOffset: [] };
      seenKeywords = new Set();
      library.set(name, current);
    } else if (keyword === 'kd') update({ color: readColor() });
    else if (keyword === 'ke') update({ emissive: readColor() });
    else if (keyword === 'd') update({ opacity: scanner.readNextNumber('an opacity') });
    else if (keyword === 'tr' && !seenKeywords.has('d'))
      update({ opacity: 1 - scanner.readNextNumber('a transparency') || 1 });
    else if (keyword === 'pr') update({ roughness: scanner.readNextNumber('a roughness') });
    else if (keyword === 'pm') update({ metalness: scanner.readNextNumber('a metalness') });
    else if (keyword === 'ns' && !seenKeywords.has('pr'))
      update({ roughness: 1 - Math.sqrt(clamp(scanner.readNextNumber('an exponent') / 1000)) });
    else if (keyword === 'map_d' || Object.hasOwn(TEXTURE_KEYWORDS, keyword)) {
      let name = scanner.readRestOfLine();
      const options = new Map<string, string[]>();
      for (let option = MAP_OPTION.exec(name); option; option = MAP_OPTION.exec(name)) {
        options.set(option[1], option[2].trim().split(/\s+/));
        name = name.slice(option[0].length);
      }
      const image = await textures.getOrInsertComputed(name, () =>
        readSideTexture(context, file.path, name.replace(/^"(.*)"$/, '$1'), scanner.source.getLocation(start)),
      );
      if (keyword === 'map_d') masks.set(current, image);
      else
        update({
          [TEXTURE_KEYWORDS[keyword]]:
            image && options.get('clamp')?.[0] === 'on' ? { ...image, wrap: ['clamp', 'clamp'] } : image,
        });
      if (keyword === 'map_kd') {
        current.uvScale = options.get('s')?.map(Number) ?? [];
        current.uvOffset = options.get('o')?.map(Number) ?? [];
      }
    }
    // Several exporters write a black Kd to mean that the texture provides the colour.
    if (current.material.texture && String(current.material.color) === '0,0,0') update({ color: undefined });
  }
  const maskedTextures = new Map<Texture | undefined, Map<Uint8Array | undefined, Promise<Texture | undefined>>>();
  for (const [entry, mask] of masks) {
    let { texture } = entry.material;
    if (mask && mask.bytes !== texture?.bytes) {
      const { applyAlphaMask } = await import('../image.ts');
      const byColor = maskedTextures.getOrInsertComputed(mask, () => new Map());
      const maskedTexture = await byColor.getOrInsertComputed(texture?.bytes, () =>
        tryOrWarn(context, () => applyAlphaMask(texture, mask)),
      );
      texture = { ...texture, ...maskedTexture } as Texture;
    }
    entry.material = { ...entry.material, texture: texture?.bytes && texture, alpha: 0.5 };
  }
}
