import { clamp } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';

/** One number per pixel, row by row from the top. */
export interface FloatMap {
  readonly width: number;
  readonly height: number;
  readonly values: Float32Array;
}

export function getValueRange({ values }: FloatMap): [min: number, max: number] {
  return [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
}

/** The heights of `map`, normalized to 0 at the minimum and 1 at the maximum. */
export function normalizeHeights(map: FloatMap): Float32Array {
  const [min, max] = getValueRange(map);
  return map.values.map((value) => (value - min) / (max - min || 1));
}

/** The unit normal at sample `index` of a height field whose samples are `spacing` apart. Rows run along +z. */
export function computeHeightfieldNormal({ width, height, values }: FloatMap, spacing: number, index: number): Vec3 {
  const column = index % width;
  const row = Math.floor(index / width);
  const left = Number(column > 0);
  const right = Number(column < width - 1);
  const up = Number(row > 0);
  const down = Number(row < height - 1);
  return vec3.normalize([
    (values[index - left] - values[index + right]) / (left + right),
    spacing,
    (values[index - up * width] - values[index + down * width]) / (up + down),
  ]);
}

/**
 * The Lambertian shading of a height field: the cosine between each normal and the direction to the light, in linear
 * light.
 */
export function shadingOf(map: FloatMap, spacing: number, light: Vec3): FloatMap {
  const lightDirection = vec3.normalize(light);
  return {
    ...map,
    values: map.values.map((_, i) => clamp(vec3.dot(computeHeightfieldNormal(map, spacing, i), lightDirection))),
  };
}
