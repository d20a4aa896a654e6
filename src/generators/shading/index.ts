import { InputError } from '../../base/errors.ts';
import { writeHeightPng } from '../../formats/height-png.ts';
import { paintTexture } from '../../formats/image.ts';
import { writePfm } from '../../formats/pfm.ts';
import { decodeBrightness } from '../../formats/photo.ts';
import { type FloatMap, getValueRange, shadingOf } from '../../geometry/heightfield/heightfield.ts';
import type { Texture } from '../../geometry/mesh/material.ts';
import type { Mesh } from '../../geometry/mesh/mesh.ts';
import { smoothed } from '../../geometry/mesh/normals.ts';
import { surface } from '../../geometry/primitives/parametric-surface.ts';
import { plane } from '../../geometry/primitives/primitives.ts';
import { linearFromSrgb, toSrgb } from '../../math/color.ts';
import { keys } from '../../math/keyframes.ts';
import type { Vec3 } from '../../math/vec3.ts';
import { shape } from '../../scene/graph/nodes.ts';
import { scene } from '../../scene/graph/scene.ts';
import { defineGenerator } from '../../scene/params/generator.ts';
import { imageInput } from '../../scene/params/inputs.ts';
import { choice, integer, list, number, optional, vector } from '../../scene/params/params.ts';
import { createRosette } from './rosette.ts';
import { heightsFromShading } from './shape-from-shading.ts';

export { heightsFromShading, type Relief, type ShadedPicture, type ShadingOptions } from './shape-from-shading.ts';

const DEMO_LIGHTS: readonly Vec3[] = [
  [-1, 1.8, -0.6],
  [1, 1.8, -0.6],
  [0, 1.8, 1.1],
];

function createReliefMesh({ width, height, values }: FloatMap, spacing: number, resolution: number): Mesh {
  const step = Math.max(1, Math.max(width, height) / resolution);
  const [columns, rows] = [width, height].map((side) => Math.max(1, Math.round((side - 1) / step)));
  const getPoint = (u: number, v: number): Vec3 => {
    const x = Math.round(u * (width - 1));
    const y = Math.round((1 - v) * (height - 1));
    return [spacing * (x - (width - 1) / 2), values[y * width + x], spacing * (y - (height - 1) / 2)];
  };
  return smoothed(surface(getPoint, { columns, rows }));
}

function createGrayTexture({ width, height, values }: FloatMap): Texture {
  const getValue = (u: number, v: number): number =>
    Math.min(1, values[Math.floor(v * height) * width + Math.floor(u * width)]);
  return paintTexture([width, height], (u, v) => toSrgb([getValue(u, v), getValue(u, v), getValue(u, v)]));
}

/** The maximum difference between two height fields after removing its mean, relative to the range of `original`. */
function computeRelativeError(original: FloatMap, reconstructed: FloatMap): number {
  const differences = original.values.map((value, i) => value - reconstructed.values[i]);
  const mean = differences.reduce((a, b) => a + b) / differences.length;
  const [minDifference, maxDifference] = getValueRange({ ...original, values: differences });
  const [minHeight, maxHeight] = getValueRange(original);
  return Math.max(maxDifference - mean, mean - minDifference) / (maxHeight - minHeight);
}

/** Generates a relief from images under known lights, by photometric stereo or shape from shading. */
export const shading = defineGenerator({
  summary: 'A relief reconstructed from the shading in its images.',
  params: {
    images: list(imageInput(), {
      default: [],
      doc: 'Images from one viewpoint. With none, a rosette is rendered and reconstructed.',
    }),
    lights: list(vector({ default: [-1, 1, -1] }), {
      default: [],
      doc: 'Per image, the direction to its light: x to the right, y to the viewer and z down the image.',
    }),
    encoding: optional(
      choice(['linear', 'srgb'], {
        doc: 'The transfer function of the pixels. Default: srgb for JPEG, linear for PNG.',
      }),
    ),
    albedo: number({
      default: 1,
      min: 0.01,
      max: 1,
      doc: 'With one or two lights: the brightness of a surface that faces the light.',
    }),
    length: number({ default: 1, min: 0.001, unit: 'm', doc: 'The length of the longer side.' }),
    resolution: integer({
      evolves: false,
      default: 320,
      min: 16,
      max: 4096,
      doc: 'The maximum number of vertices along that side.',
    }),
  },
  async build({ images, lights: inputLights, encoding, albedo, length, resolution }, { duration = 4 }) {
    const textures = images.filter((image) => image !== undefined);
    const original = textures.length === 0 ? createRosette() : undefined;
    const lights = original && inputLights.length === 0 ? DEMO_LIGHTS : inputLights;
    if (!original && lights.length !== textures.length)
      throw new InputError(`lights has ${lights.length} entries for ${textures.length} images`, {
        at: { item: 'parameter lights' },
        hint: "Give one light per image, as in '[[-1,1,-1]]'.",
      });
    const decodeLinear = async (texture: Texture): Promise<FloatMap> => {
      const map = await decodeBrightness(texture);
      const isSrgb = encoding ? encoding === 'srgb' : texture.mimeType === 'image/jpeg';
      return isSrgb ? { ...map, values: map.values.map(linearFromSrgb) } : map;
    };
    const maps = original
      ? lights.map((light) => shadingOf(original, 1, light))
      : await Promise.all(textures.map(decodeLinear));
    const relief = heightsFromShading(
      maps.map((brightness, i) => ({ brightness, light: lights[i] })),
      original ? {} : { albedo },
    );
    const spacing = length / Math.max(relief.heights.width - 1, relief.heights.height - 1, 1);
    const heights = { ...relief.heights, values: relief.heights.values.map((value) => value * spacing) };
    const outputs = {
      '.pfm': (): Uint8Array => writePfm(heights),
      '.height.png': (): Uint8Array => writeHeightPng(heights),
    };
    const report = {
      method: relief.albedo ? 'photometric stereo' : 'smoothest fit',
      highest: getValueRange(heights)[1],
    };
    const mesh = createReliefMesh(heights, spacing, resolution);
    const material = { name: 'relief', color: '#c98f4e', roughness: 0.38, metalness: 0.85 };
    if (!original)
      return scene(
        { outputs, report },
        shape(
          mesh,
          relief.albedo
            ? { ...material, color: 'white', metalness: 0, texture: createGrayTexture(relief.albedo) }
            : material,
        ),
      );
    const side = length / Math.max(2, maps.length);
    return scene({ duration, outputs, report: { ...report, error: computeRelativeError(original, relief.heights) } }, [
      shape(mesh, {
        ...material,
        scale: keys<Vec3>({ [0.1 * duration]: [1, 0.01, 1], [0.8 * duration]: [1, 1, 1] }, 'smooth'),
      }),
      maps.map((map, i) =>
        shape(plane(0.94 * side), {
          name: `picture-${i + 1}`,
          position: [(i - (maps.length - 1) / 2) * side, 0.56 * side, -0.56 * length],
          rotation: [80, 0, 0],
          color: 'black',
          emissive: '#c8c8c8',
          emissiveTexture: createGrayTexture(map),
        }),
      ),
    ]);
  },
});

export default shading;
