import colorString from 'color-string';
import { formatValue, InputError } from '../base/errors.ts';
import { clamp, wrap } from './scalar.ts';
import type { Vec3 } from './vec3.ts';
import * as vec3 from './vec3.ts';

/** A CSS colour such as `tomato`, `#ff6347` or `hsl(9, 100%, 64%)`, or sRGB red, green and blue from 0 to 1. */
export type Color = string | Vec3;

/** Linear RGB, as glTF and the renderers use it. */
export type LinearColor = Vec3;

export function linearFromSrgb(value: number): number {
  return value <= 0.04045 ? value / 12.92 : ((value + 0.055) / 1.055) ** 2.4;
}

export function srgbFromLinear(value: number): number {
  return value <= 0.0031308 ? value * 12.92 : 1.055 * value ** (1 / 2.4) - 0.055;
}

/** Converts HSV to sRGB. Hue is in degrees (0 red, 120 green, 240 blue); saturation and value are from 0 to 1. */
export function hsv(hue: number, saturation: number, value: number): Vec3 {
  const channel = (offset: number): number => {
    const sector = wrap(offset + hue / 60, 6);
    return value * (1 - saturation * clamp(Math.min(sector, 4 - sector)));
  };
  return [channel(5), channel(3), channel(1)];
}

/** Converts HSL to sRGB. Hue is in degrees; saturation and lightness are from 0 to 1. */
export function hsl(hue: number, saturation: number, lightness: number): Vec3 {
  const value = lightness + saturation * Math.min(lightness, 1 - lightness);
  return hsv(hue, value === 0 ? 0 : 2 - (2 * lightness) / value, value);
}

/** Returns the sRGB channels of `color`, or undefined if it is not a valid colour. */
export function parseColor(color: unknown): Vec3 | undefined {
  if (Array.isArray(color)) {
    const isValid = color.length === 3 && color.every((channel) => Number.isFinite(channel) && channel < 2);
    return isValid ? [clamp(color[0]), clamp(color[1]), clamp(color[2])] : undefined;
  }
  const parsed = typeof color === 'string' ? colorString.get(color.trim().toLowerCase()) : null;
  if (!parsed || parsed.model === 'hwb') return undefined;
  const [a, b, c] = parsed.value;
  return parsed.model === 'hsl' ? hsl(a, b / 100, c / 100) : [a / 255, b / 255, c / 255];
}

export const COLOR_HINT = 'Expected a CSS colour such as "tomato" or "#ff6347", or [red, green, blue] from 0 to 1.';

/** Returns the sRGB channels of `color`, and throws if it is invalid. */
export function getSrgbChannels(color: Color): Vec3 {
  const srgb = parseColor(color);
  if (srgb) return srgb;
  throw new InputError(`${formatValue(color)} is not a colour`, { hint: COLOR_HINT });
}

/** Converts a colour to linear RGB. */
export function toLinear(color: Color): LinearColor {
  const srgb = getSrgbChannels(color);
  return [linearFromSrgb(srgb[0]), linearFromSrgb(srgb[1]), linearFromSrgb(srgb[2])];
}

export function toSrgb(color: ArrayLike<number>): Vec3 {
  return [srgbFromLinear(color[0]), srgbFromLinear(color[1]), srgbFromLinear(color[2])];
}

export function toHex(color: Color): string {
  const [red, green, blue] = getSrgbChannels(color);
  return colorString.to.hex(255 * red, 255 * green, 255 * blue)?.toLowerCase() ?? '#000000';
}

/** Interpolates two colours in sRGB, as CSS does. */
export function mixColors(from: Color, to: Color, amount: number): Vec3 {
  return vec3.lerp(getSrgbChannels(from), getSrgbChannels(to), amount);
}
