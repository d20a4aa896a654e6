import { paintTexture } from '../../../formats/image.ts';
import type { Texture } from '../../../geometry/mesh/material.ts';
import type { Box } from '../../../math/aabb.ts';
import { srgbFromLinear } from '../../../math/color.ts';
import { ramp } from '../../../math/easing.ts';
import { clamp, lerp, wrap } from '../../../math/scalar.ts';
import type { Vec3 } from '../../../math/vec3.ts';
import * as vec3 from '../../../math/vec3.ts';
import { BALCONY, getInteriorBounds, type Room } from './plan.ts';

// The viewers cast no shadows indoors, so sunlight, spotlights and ambient occlusion are baked into light maps.

/** An axis-aligned rectangle, with the axis and sign of its normal. */
export interface RoomSurface extends Box {
  readonly axis: number;
  readonly facing: 1 | -1;
}

/** The size of a skylight's panes in x and z. */
export const PANE_SIZE = [1.2, 1.05] as const;
const SUN_DIRECTION = vec3.normalize([-0.46, 0.8, 0.26]);
const PIXELS_PER_METRE = 9;
const SUNLIT_PIXELS_PER_METRE = 18;

/** The world axes of a surface's u and v texture coordinates. */
export function getUvAxes({ axis }: RoomSurface): readonly [number, number] {
  return [axis === 0 ? 2 : 0, axis === 1 ? 2 : 1];
}

/** The fraction of sunlight that reaches a point through the skylight, with shadows from its bars and the balcony. */
function computeSunVisibility({ skylight, name }: Room, ceiling: number, point: Vec3): number {
  if (!skylight) return 0;
  const rayLength = (ceiling - point[1]) / SUN_DIRECTION[1];
  const penumbra = 0.04 + 0.008 * rayLength;
  let factor = 1;
  for (let k = 0; k < 2 && factor > 0; k++) {
    const [from, to] = skylight[k];
    const coordinate = point[2 * k] + rayLength * SUN_DIRECTION[2 * k];
    const barDistance = Math.abs(wrap(coordinate - from + PANE_SIZE[k] / 2, PANE_SIZE[k]) - PANE_SIZE[k] / 2);
    factor *= coordinate > from && coordinate < to ? ramp(barDistance, 0.1 - penumbra, 0.1 + penumbra) : 0;
  }
  const rise = BALCONY.max[1] - point[1];
  if (name !== 'hall' || rise < 0.01) return factor;
  return factor * ramp(point[2] + (rise * SUN_DIRECTION[2]) / SUN_DIRECTION[1] - BALCONY.max[2], -penumbra, penumbra);
}

/** The fraction of a room's ambient light that reaches a point of a surface. */
function computeAmbientOcclusion(room: Room, { min, max }: Box, surface: RoomSurface, point: Vec3): number {
  let factor = 1;
  for (const k of getUvAxes(surface)) {
    const edgeDistance = Math.max(0, Math.min(point[k] - min[k], max[k] - point[k]));
    factor *= 1 - 0.2 / (1 + 6 * edgeDistance) ** 2 - 0.24 / (1 + edgeDistance) ** 2;
  }
  if (room.name !== 'hall') return factor;
  const balconyOcclusion =
    (1 - ramp(point[1], BALCONY.min[1], BALCONY.max[1])) * (1 - ramp(point[2], 0.8, BALCONY.max[2] + 1));
  return factor * (1 - balconyOcclusion * lerp(0.2, 0.35, point[1] / BALCONY.min[1]));
}

/** Bakes the light map of a room's surface. White is about twice the irradiance of a plain wall. */
export function bakeLightMap(room: Room, surface: RoomSurface): Texture {
  const interior = getInteriorBounds(room);
  const [uAxis, vAxis] = getUvAxes(surface);
  const { axis, facing, min, max } = surface;
  const sunCosine = room.skylight ? Math.max(0, facing * SUN_DIRECTION[axis]) : 0;
  const density = sunCosine > 0 ? SUNLIT_PIXELS_PER_METRE : PIXELS_PER_METRE;
  const [width, height] = [uAxis, vAxis].map((k) => Math.ceil(density * (max[k] - min[k])));
  const spotlights = room.spotlights.map(({ from, to }) => ({
    from,
    direction: vec3.normalize(vec3.subtract(to, from)),
  }));
  const ambientLevel = room.skylight ? 0.54 : 0.46;
  const point: [number, number, number] = [...min];
  const texture = paintTexture([width, height], (u, v) => {
    point[uAxis] = lerp(min[uAxis], max[uAxis], u);
    point[vAxis] = lerp(min[vAxis], max[vAxis], v);
    let direct = sunCosine > 0 ? 0.75 * Math.sqrt(sunCosine) * computeSunVisibility(room, interior.max[1], point) : 0;
    for (const { from, direction } of spotlights) {
      const ray = vec3.subtract(point, from);
      const distance = Math.sqrt(vec3.dot(ray, ray));
      const coneCosine = vec3.dot(ray, direction) / distance;
      const incidenceCosine = (-facing * ray[axis]) / distance;
      if (coneCosine > 0.8 && incidenceCosine > 0)
        direct += (3.6 * incidenceCosine * ramp(coneCosine, 0.8, 0.97)) / (1 + distance * distance);
    }
    const ambient = ambientLevel * computeAmbientOcclusion(room, interior, surface, point);
    return [
      srgbFromLinear(clamp(ambient + direct)),
      srgbFromLinear(clamp(ambient + 0.88 * direct)),
      srgbFromLinear(clamp(1.04 * ambient + 0.66 * direct)),
    ];
  });
  return { ...texture, wrap: ['clamp', 'clamp'] };
}
