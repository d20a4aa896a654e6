import { formatValue, InputError } from '../../base/errors.ts';
import { checkKeys } from '../../base/suggest.ts';
import { type Material, TEXTURE_SLOTS, type Texture, type TextureSlot } from '../../geometry/mesh/material.ts';
import { type LinearColor, mixColors, toLinear, toSrgb } from '../../math/color.ts';
import { type Animated, type Interpolator, isAnimated, sampler } from '../../math/keyframes.ts';
import { clamp } from '../../math/scalar.ts';
import type { AnimatedMaterial, MaterialProps } from '../graph/node-types.ts';

/** A material at one time, with every default applied and its colours in linear RGB. */
export interface ResolvedMaterial extends Partial<Readonly<Record<TextureSlot, Texture>>> {
  readonly name: string;
  readonly color: LinearColor;
  readonly opacity: number;
  readonly roughness: number;
  readonly metalness: number;
  readonly emissive: LinearColor;
  readonly alpha: 'opaque' | 'blend' | number;
  readonly doubleSided: boolean;
  readonly videoTime?: number;
  /** Whether no property was set, so that this is the default material. */
  readonly isDefault: boolean;
}

export const MATERIAL_KEYS = [
  'color',
  'opacity',
  'roughness',
  'metalness',
  'emissive',
  'alpha',
  'doubleSided',
  'videoTime',
  ...TEXTURE_SLOTS,
] as const;
const NAMED_MATERIAL_KEYS: ReadonlySet<string> = new Set([...MATERIAL_KEYS, 'name']);

const EXACT_KEYS = ['alpha', 'doubleSided', 'isDefault', 'videoTime', ...TEXTURE_SLOTS] as const;

const DEFAULT_COLOR = '#b9c0cc';

/** `isUncolored` means that the surface has neither vertex colours nor instance colours. */
export function resolveMaterial(material: Material, isUncolored: boolean): ResolvedMaterial {
  const getFraction = (name: 'opacity' | 'roughness' | 'metalness', fallback: number): number => {
    const value = material[name] ?? fallback;
    if (!Number.isFinite(value))
      throw new InputError(`${name} is ${formatValue(value)}`, { hint: 'Expected a number from 0 to 1.' });
    return clamp(value);
  };
  const textures: Partial<Record<TextureSlot, Texture>> = {};
  for (const slot of TEXTURE_SLOTS) {
    const texture = material[slot];
    if (texture && !(texture.bytes instanceof Uint8Array)) {
      throw new InputError(`${formatValue(texture)} is not a texture`, {
        hint: 'Use an imageInput parameter, or paintTexture(…).',
      });
    }
    if (texture) textures[slot] = texture;
  }
  const opacity = getFraction('opacity', 1);
  return {
    name: material.name ?? '',
    color: toLinear(material.color ?? (isUncolored && !material.texture ? DEFAULT_COLOR : [1, 1, 1])),
    opacity,
    roughness: getFraction('roughness', 0.55),
    metalness: getFraction('metalness', 0),
    emissive: toLinear(material.emissive ?? (material.emissiveTexture ? [1, 1, 1] : [0, 0, 0])),
    alpha: material.alpha ?? (opacity < 1 ? 'blend' : 'opaque'),
    doubleSided: material.doubleSided ?? true,
    isDefault: MATERIAL_KEYS.every((key) => material[key] === undefined),
    ...textures,
    ...(material.videoTime !== undefined && { videoTime: material.videoTime }),
  };
}

/**
 * The default material converts to one without properties, so that it can still inherit a colour where it is reused.
 */
export function toMaterial({ isDefault, ...material }: ResolvedMaterial): Material {
  return isDefault
    ? { name: material.name }
    : { ...material, color: toSrgb(material.color), emissive: toSrgb(material.emissive) };
}

/** The animatable numeric properties. */
export function getAnimatableValues({ color, opacity, roughness, metalness, emissive }: ResolvedMaterial): number[] {
  return [...color, opacity, roughness, metalness, ...emissive];
}

export function applyTint(material: ResolvedMaterial, tints: ArrayLike<number>, offset: number): ResolvedMaterial {
  const [red, green, blue] = material.color;
  const isDefault = material.isDefault && tints[offset] === 1 && tints[offset + 1] === 1 && tints[offset + 2] === 1;
  return { ...material, isDefault, color: [red * tints[offset], green * tints[offset + 1], blue * tints[offset + 2]] };
}

/** Whether two materials render identically. Names are ignored. */
export function areMaterialsEqual(a: ResolvedMaterial, b: ResolvedMaterial): boolean {
  const numbers = getAnimatableValues(b);
  return (
    getAnimatableValues(a).every((value, i) => Math.fround(value) === Math.fround(numbers[i])) &&
    EXACT_KEYS.every((key) => a[key] === b[key])
  );
}

/** Computes cache keys that are equal for equal materials. Names are ignored. */
export class MaterialKeys {
  private readonly textureIds = new Map<Texture, number>();

  getKey(material: ResolvedMaterial): string {
    const { textureIds } = this;
    const textures = TEXTURE_SLOTS.map((slot) => {
      const texture = material[slot];
      return texture && textureIds.getOrInsertComputed(texture, () => textureIds.size);
    });
    return `${getAnimatableValues(material).map(Math.fround)},${material.alpha},${material.doubleSided},${material.isDefault},${textures}`;
  }
}

/** One value of a material property, with the clock of the node that set it and the value that it overrides. */
interface PropertyLayer {
  readonly value: unknown;
  readonly clock: number;
  /** Used whenever `value` is a function that returns undefined. */
  readonly base?: PropertyLayer;
}

/** The material properties inherited down the scene graph. */
export type MaterialCascade = { readonly [Name in keyof AnimatedMaterial]?: PropertyLayer };

/** Overrides `base` with the properties of `props`. Returns `base` itself if `props` sets none. */
export function cascadeProps(base: MaterialCascade, props: MaterialProps, clock: number): MaterialCascade {
  let result = props.material ? cascadeMaterial(base, props.material, clock) : base;
  for (const name of MATERIAL_KEYS) {
    if (props[name] !== undefined) result = { ...result, [name]: { value: props[name], clock, base: result[name] } };
  }
  return result;
}

export function cascadeMaterial(base: MaterialCascade, material: AnimatedMaterial, clock: number): MaterialCascade {
  checkKeys(material, NAMED_MATERIAL_KEYS, 'a material');
  return { ...cascadeProps(base, material, clock), name: { value: material.name, clock } };
}

export function isCascadeAnimated(properties: MaterialCascade): boolean {
  return Object.values(properties).some(({ value }) => isAnimated(value));
}

function createLayerSampler(
  { value, clock, base }: PropertyLayer,
  mix: Interpolator<unknown> | undefined,
): (times: Float64Array) => unknown {
  const sampleValue = sampler(value as Animated<unknown>, mix);
  const sampleBase = base && typeof value === 'function' ? createLayerSampler(base, mix) : undefined;
  return (times) => sampleValue(times[clock]) ?? sampleBase?.(times);
}

/** Returns a function from the clock times to the resolved material. */
export function createMaterialSampler(
  properties: MaterialCascade,
  isUncolored: boolean,
): (times: Float64Array) => ResolvedMaterial {
  const channels = Object.entries(properties).map(([name, layer]) => {
    const mix = name === 'color' || name === 'emissive' ? (mixColors as Interpolator<unknown>) : undefined;
    return { name, valueAt: createLayerSampler(layer, mix) };
  });
  return (times) => {
    const material: Record<string, unknown> = {};
    for (const { name, valueAt: sampleValue } of channels) material[name] = sampleValue(times);
    return resolveMaterial(material, isUncolored);
  };
}
