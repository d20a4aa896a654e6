import { z } from 'zod';
import { writeHeightPng } from '../../formats/height-png.ts';
import { writePfm } from '../../formats/pfm.ts';
import { fractalHeights } from '../../geometry/heightfield/fractal.ts';
import { type FloatMap, getValueRange } from '../../geometry/heightfield/heightfield.ts';
import { createSkirtMesh, createTerrainMesh } from '../../geometry/heightfield/terrain-mesh.ts';
import { box } from '../../geometry/primitives/primitives.ts';
import { getUnitCirclePoint, quantile } from '../../math/scalar.ts';
import type { Vec2 } from '../../math/vec2.ts';
import type { Vec3 } from '../../math/vec3.ts';
import { camera, shape } from '../../scene/graph/nodes.ts';
import { scene } from '../../scene/graph/scene.ts';
import { defineGenerator } from '../../scene/params/generator.ts';
import { fileInput } from '../../scene/params/inputs.ts';
import { integer, number, optional, structured, toggle, vector } from '../../scene/params/params.ts';
import { readHeights, writeCloudsPng, writeShadingPng } from './maps.ts';

export { writeHeightPng } from '../../formats/height-png.ts';
export { readPfm, writePfm } from '../../formats/pfm.ts';
export { type FractalOptions, fractalHeights } from '../../geometry/heightfield/fractal.ts';
export { type FloatMap, shadingOf } from '../../geometry/heightfield/heightfield.ts';

const FLIGHT_SECONDS = 16;
/** The level count of the reference grid that sets the sea level and the snow line. It is the same for every tile. */
const REFERENCE_LEVELS = 6;

const TILE = z.tuple([z.int().min(-1e5).max(1e5), z.int().min(-1e5).max(1e5)]);

/** Generates a fractal terrain, or a terrain from a height map. */
export const terrain = defineGenerator({
  summary: 'A fractal landscape with sea, forest, rock and snow.',
  params: {
    dimension: number({
      default: 2.15,
      min: 2,
      max: 2.95,
      step: 0.01,
      doc: 'The fractal dimension: higher is rougher.',
    }),
    levels: integer({ evolves: false, default: 8, min: 1, max: 12, doc: 'The grid has 2^levels + 1 points per side.' }),
    length: number({ default: 10, min: 0.001, doc: 'The length of the longer side.' }),
    relief: number({
      default: 0.13,
      min: 0,
      max: 2,
      step: 0.01,
      doc: 'The height scale, as a fraction of the length.',
    }),
    sea: number({ default: 0.25, min: 0, max: 1, doc: 'The fraction of the area that is under water.' }),
    snow: number({ default: 0.08, min: 0, max: 1, doc: 'The fraction of the area that is above the snow line.' }),
    tile: optional(
      structured<Vec2>(TILE, {
        default: [0, 0],
        doc: 'Generates tile [x, z] of an infinite terrain, without side walls.',
      }),
    ),
    heights: optional(
      fileInput({
        default: '',
        accept: ['.pfm', '.png', '.jpg', '.jpeg'],
        doc: 'A height map to use instead of the fractal.',
      }),
    ),
    light: vector({ default: [-1, 1, -1], doc: 'The direction to the light, for .shading.png.' }),
    fly: toggle({ default: false, doc: 'Add a camera that orbits above the terrain.' }),
  },
  async build(
    { dimension, levels, length, relief, sea, snow, tile, heights, light, fly },
    { seed, duration = FLIGHT_SECONDS },
  ) {
    const scaleHeights = (map: FloatMap): FloatMap => ({
      ...map,
      values: map.values.map((value) => (value * relief * length) / 2),
    });
    const map = heights
      ? await readHeights(heights, relief * length)
      : scaleHeights(fractalHeights({ levels, dimension, seed, tile }));
    const sortedHeights = (
      heights ? map : scaleHeights(fractalHeights({ levels: REFERENCE_LEVELS, dimension, seed }))
    ).values.toSorted();
    const [seaLevel, snowLine] = [sea, 1 - snow].map((fraction) => quantile(sortedHeights, fraction));
    const spacing = length / (Math.max(map.width, map.height) - 1);
    const [x, z] = (tile ?? [0, 0]).map((index) => index * length);
    const land = { map, spacing, center: [x, z] as const, seaLevel, snowLine };
    const [lowest, highest] = getValueRange(map);
    const bottom = lowest - 0.03 * length;
    // The water is inset slightly from the side walls, to avoid z-fighting.
    const [width, depth] = [map.width, map.height].map((count) => (count - 1) * spacing * (tile ? 1 : 0.999));
    const hasSea = sea > 0 && seaLevel > lowest;
    const getFlightPoint = (t: number, radius: number, y: number, phaseDegrees: number): Vec3 => {
      const [cosine, sine] = getUnitCirclePoint((360 * t) / (duration || 1) + phaseDegrees);
      return [x + radius * width * sine, y, z + radius * depth * cosine];
    };
    const outputs = {
      '.pfm': (): Uint8Array => writePfm(map),
      '.height.png': (): Uint8Array => writeHeightPng(map),
      '.shading.png': (): Uint8Array => writeShadingPng(map, spacing, light),
      '.clouds.png': (): Uint8Array => writeCloudsPng(map),
    };
    return scene({ duration: fly ? duration : 0, loops: fly, outputs, report: { lowest, highest, seaLevel } }, [
      shape(createTerrainMesh(land), { name: 'land', roughness: 0.95 }),
      !tile && shape(createSkirtMesh(land, bottom), { name: 'sides', color: '#5a4636', roughness: 1 }),
      hasSea &&
        shape(box([width, seaLevel - lowest, depth]), {
          name: 'sea',
          position: [x, (seaLevel + lowest) / 2, z],
          color: '#1f7fb0',
          opacity: 0.6,
          roughness: 0.15,
        }),
      fly &&
        camera({
          name: 'flight',
          position: (t) => getFlightPoint(t, 0.5, highest + 0.08 * length, 0),
          target: (t) => getFlightPoint(t, 0.12, (seaLevel + snowLine) / 2, 70),
        }),
    ]);
  },
});

export default terrain;
