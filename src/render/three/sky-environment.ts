import { CubeTexture, DataTexture, DataUtils, HalfFloatType, LinearMipmapLinearFilter, PMREMGenerator } from 'three';
import type { LinearColor } from '../../math/color.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { getSkyRadiance, type Sky } from '../lighting-setup.ts';

const BASE_SIZE = 64;
/** The mip level of roughness 1, which is also the diffuse irradiance. */
const MAX_LOD = 4;
/** Texels per side of the cube that the convolution integrates over. */
const QUADRATURE_SIZE = 16;
/** A GGX lobe below this roughness is narrower than any feature of the sky, so it needs no convolution. */
const MIN_CONVOLVED_ROUGHNESS = 0.2;

interface SkySample {
  readonly direction: Vec3;
  /** Proportional to the solid angle of the texel. */
  readonly solidAngle: number;
  readonly radiance: LinearColor;
}

/** The unnormalized world direction of each texel of a cube face. three.js mirrors x when it samples a data cube map. */
function listTexelDirections(face: number, size: number): Vec3[] {
  return Array.from({ length: size * size }, (_, texel): Vec3 => {
    const u = (2 * (texel % size) + 1) / size - 1;
    const v = (2 * Math.floor(texel / size) + 1) / size - 1;
    const sign = face % 2 === 0 ? 1 : -1;
    if (face < 2) return [-sign, -v, -sign * u];
    return face < 4 ? [-u, sign, sign * v] : [-sign * u, -v, sign];
  });
}

/** The split-sum prefilter of Karis (2013): radiance weighted by GGX and the cosine, with the view along `normal`. */
function convolveGgx(samples: readonly SkySample[], normal: Vec3, roughness: number): LinearColor {
  const alphaSquared = roughness ** 4;
  const sum: [number, number, number] = [0, 0, 0];
  let totalWeight = 0;
  for (const { direction, solidAngle, radiance } of samples) {
    const cosine = vec3.dot(normal, direction);
    if (cosine <= 0) continue;
    const denominator = 1 + alphaSquared + (alphaSquared - 1) * cosine;
    const weight = (cosine * solidAngle) / (denominator * denominator);
    for (let channel = 0; channel < 3; channel++) sum[channel] += weight * radiance[channel];
    totalWeight += weight;
  }
  return vec3.scale(sum, 1 / totalWeight);
}

/**
 * The sky as a prefiltered environment map (PMREM). It is convolved on the CPU, because three.js's `PMREMGenerator`
 * works at 256 texels a side or more, which takes seconds in software WebGL.
 */
export function createSkyEnvironment(sky: Sky): CubeTexture {
  const faces = [0, 1, 2, 3, 4, 5];
  const samples = faces
    .flatMap((face) => listTexelDirections(face, QUADRATURE_SIZE))
    .map((texel): SkySample => {
      const direction = vec3.normalize(texel);
      return { direction, solidAngle: vec3.length(texel) ** -3, radiance: getSkyRadiance(sky, direction) };
    });
  const createLevel = (lod: number): CubeTexture => {
    const size = BASE_SIZE >> lod;
    const roughness = PMREMGenerator.lodToRoughness(Math.min(lod, MAX_LOD), MAX_LOD);
    const images = faces.map((face) => {
      const texels = listTexelDirections(face, size).flatMap((texel) => {
        const direction = vec3.normalize(texel);
        const isSharp = roughness < MIN_CONVOLVED_ROUGHNESS;
        return [...(isSharp ? getSkyRadiance(sky, direction) : convolveGgx(samples, direction, roughness)), 1];
      });
      return new DataTexture(Uint16Array.from(texels, DataUtils.toHalfFloat), size, size);
    });
    return new CubeTexture(images);
  };
  return Object.assign(createLevel(0), {
    // The renderer takes the last index of `mipmaps` as the maximum LOD, but uploads them from level 1, so one is spare.
    mipmaps: Array.from({ length: MAX_LOD + 1 }, (_, index) => createLevel(index + 1)),
    isPMREMTexture: true,
    type: HalfFloatType,
    minFilter: LinearMipmapLinearFilter,
    generateMipmaps: false,
    needsUpdate: true,
  });
}
