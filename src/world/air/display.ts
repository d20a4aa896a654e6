import { textureFromPixels } from '../../formats/image.ts';
import type { Texture } from '../../geometry/mesh/material.ts';
import { plane } from '../../geometry/primitives/primitives.ts';
import { mixColors } from '../../math/color.ts';
import { ramp } from '../../math/easing.ts';
import { clamp, lerp } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import type { GroupNode } from '../../scene/graph/node-types.ts';
import { copies, group } from '../../scene/graph/nodes.ts';
import type { Cell } from '../building.ts';
import { type Air, ROOM_TEMPERATURE } from './air.ts';

const HEAT_COLORS = ['#141a5c', '#5a1a8c', '#b42a78', '#ee5a2a', '#fcb020', '#fff6c8'];
/** The temperature rise, and the smoke concentration in g/m³, at which a display reaches 1 - 1/e. */
const TEMPERATURE_SCALE = 60;
const SMOKE_SCALE = 0.6;
const SHEET_COUNT = 12;
const CLOUD_TEXTURE_SIZE = 96;

/** Maps a temperature to [0, 1), with 0 at room temperature. */
export function normalizeTemperature(temperature: number): number {
  return clamp(-Math.expm1((ROOM_TEMPERATURE - temperature) / TEMPERATURE_SCALE));
}

/** Maps a smoke concentration to [0, 1). */
export function normalizeSmoke(smoke: number): number {
  return -Math.expm1(-smoke / SMOKE_SCALE);
}

/** The colour map of a normalized temperature. */
export function sampleHeatColors(fraction: number): Vec3 {
  const position = fraction * (HEAT_COLORS.length - 1);
  const index = Math.min(Math.floor(position), HEAT_COLORS.length - 2);
  return mixColors(HEAT_COLORS[index], HEAT_COLORS[index + 1], position - index);
}

/** A thermal camera's colour for a temperature: dark blue at 20 °C, red at about 70 °C and white from about 200 °C. */
export function heatColor(temperature: number): Vec3 {
  return sampleHeatColors(normalizeTemperature(temperature));
}

/** A noise texture whose alpha fades at the edges. */
function createCloudTexture(): Texture {
  const data = new Uint8ClampedArray(4 * CLOUD_TEXTURE_SIZE ** 2);
  for (let pixel = 0; pixel < CLOUD_TEXTURE_SIZE ** 2; pixel++) {
    const [u, v] = [pixel % CLOUD_TEXTURE_SIZE, Math.floor(pixel / CLOUD_TEXTURE_SIZE)].map(
      (i) => i / (CLOUD_TEXTURE_SIZE - 1),
    );
    let noise = 0.5;
    for (let k = 1; k < 7; k *= 1.9)
      noise +=
        (0.3 / k) * Math.sin(9 * k * u + 2 * Math.sin(7 * k * v + k)) * Math.sin(8 * k * v + 2 * Math.sin(6 * k * u));
    const shade = 255 - 130 * noise;
    const edge = ramp(Math.min(u, v, 1 - u, 1 - v), 0, 0.07);
    data.set([shade, shade, shade, 255 * edge * ramp(noise, 0.1, 0.9)], 4 * pixel);
  }
  return textureFromPixels({ width: CLOUD_TEXTURE_SIZE, height: CLOUD_TEXTURE_SIZE, data });
}

/**
 * Creates a smoke layer under the ceiling of each cell, which darkens and descends as it thickens. It has no collision.
 */
export function smokeLayers(cells: readonly Cell[], air: Air): GroupNode {
  const sheet = plane(1);
  const texture = createCloudTexture();
  const layers = cells.map(({ name, min, max }) => {
    const [x, , z] = vec3.lerp(min, max, 0.5);
    const [width, height, depth] = vec3.subtract(max, min);
    const sampleDensity = (t: number): number => normalizeSmoke(air.at(t, name).smoke);
    return copies(
      sheet,
      {
        ...{ name, cell: name, count: SHEET_COUNT, texture, emissiveTexture: texture, alpha: 'blend', roughness: 1 },
        ...{ color: '#202020', emissive: '#77736f' },
        visible: (t) => sampleDensity(t) > 0.01,
        opacity: (t) => 0.6 * Math.sqrt(sampleDensity(t)),
      },
      (pose, i, t) => {
        const density = sampleDensity(t);
        const phase = 0.4 * t + 2.4 * i;
        if (density <= 0.01) return void pose.position(x, max[1] - 0.1 * height, z);
        // Top to bottom, which is back-to-front order for a camera below.
        const depthFraction = lerp(0.1, lerp(0.15, 0.66, Math.sqrt(density)), i / (SHEET_COUNT - 1));
        pose
          .position(
            x + 0.02 * width * Math.sin(phase),
            max[1] - height * depthFraction,
            z + 0.02 * depth * Math.cos(0.8 * phase),
          )
          .rotation(0, 90 * i, 0)
          .scale(0.96 * (i % 2 ? depth : width), 1, 0.96 * (i % 2 ? width : depth));
      },
    );
  });
  return group({ name: 'smoke', metadata: { solid: false } }, layers);
}
