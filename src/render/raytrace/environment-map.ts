import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { getSkyRadiance, type Sky } from '../lighting-setup.ts';

/** Map sizes in texels: the unfiltered sky, the coarse source of the convolution, and each prefiltered level. */
const BASE_SIZE = 128;
const CONVOLUTION_SOURCE_SIZE = 40;
const PREFILTERED_SIZE = 24;
/** The cosine-lobe exponents for a roughness of 1/4, 1/2, 3/4 and 1. The last gives diffuse irradiance. */
const COSINE_POWERS = [100, 9, 2.2, 1];

/** The direction of a texel of an octahedral map whose centre is +Y. */
function decodeOctahedral(texel: number, size: number): Vec3 {
  const [x, z] = [texel % size, Math.floor(texel / size)].map((i) => (2 * i) / (size - 1) - 1);
  const y = 1 - Math.abs(x) - Math.abs(z);
  return y >= 0 ? [x, y, z] : [Math.sign(x) * (1 - Math.abs(z)), y, Math.sign(z) * (1 - Math.abs(x))];
}

function createOctahedralMap(size: number, getRadiance: (direction: Vec3) => Vec3): Float32Array {
  const map = new Float32Array(3 * size * size);
  for (let texel = 0; texel < size * size; texel++)
    map.set(getRadiance(vec3.normalize(decodeOctahedral(texel, size))), 3 * texel);
  return map;
}

/** The sky, prefiltered once for several roughness levels, so that unoccluded sky light adds no noise. */
export class EnvironmentMap {
  private readonly maps: readonly Float32Array[];

  constructor(sky: Sky) {
    const radiances = createOctahedralMap(CONVOLUTION_SOURCE_SIZE, (direction) => getSkyRadiance(sky, direction));
    const directions = createOctahedralMap(CONVOLUTION_SOURCE_SIZE, (direction) => direction);
    const solidAngles = Float32Array.from(
      { length: CONVOLUTION_SOURCE_SIZE * CONVOLUTION_SOURCE_SIZE },
      (_, texel) => Math.hypot(...decodeOctahedral(texel, CONVOLUTION_SOURCE_SIZE)) ** -3,
    );
    const prefilter = (power: number): Float32Array =>
      createOctahedralMap(PREFILTERED_SIZE, ([x, y, z]) => {
        let red = 0;
        let green = 0;
        let blue = 0;
        let weightSum = 0;
        for (let i = 0; i < radiances.length; i += 3) {
          const cosine = x * directions[i] + y * directions[i + 1] + z * directions[i + 2];
          if (cosine <= 0 || power * (1 - cosine) > 8) continue;
          const weight = solidAngles[i / 3] * cosine ** power;
          red += weight * radiances[i];
          green += weight * radiances[i + 1];
          blue += weight * radiances[i + 2];
          weightSum += weight;
        }
        return [red / weightSum, green / weightSum, blue / weightSum];
      });
    this.maps = [
      createOctahedralMap(BASE_SIZE, (direction) => getSkyRadiance(sky, direction)),
      ...COSINE_POWERS.map(prefilter),
    ];
  }

  /** Writes the radiance from the direction at `direction[offset]` to `out`. */
  sampleRadiance(out: Float64Array, direction: Float64Array, offset: number, roughness: number): void {
    const sum = Math.abs(direction[offset]) + Math.abs(direction[offset + 1]) + Math.abs(direction[offset + 2]);
    const x = direction[offset] / sum;
    const z = direction[offset + 2] / sum;
    const u = direction[offset + 1] >= 0 ? x : (x < 0 ? -1 : 1) * (1 - Math.abs(z));
    const v = direction[offset + 1] >= 0 ? z : (z < 0 ? -1 : 1) * (1 - Math.abs(x));
    const level = Math.min(1, roughness) * COSINE_POWERS.length;
    out[0] = out[1] = out[2] = 0;
    for (let n = Math.floor(level); n < level + 1; n++) {
      const size = n === 0 ? BASE_SIZE : PREFILTERED_SIZE;
      const map = this.maps[n];
      const column = (u + 1) * 0.49999 * (size - 1);
      const row = (v + 1) * 0.49999 * (size - 1);
      const fractionX = column - (column | 0);
      const fractionY = row - (row | 0);
      const levelWeight = 1 - Math.abs(level - n);
      for (
        let channel = 0, i = 3 * ((column | 0) + size * (row | 0)), j = i + 3 * size;
        channel < 3;
        channel++, i++, j++
      )
        out[channel] +=
          levelWeight *
          ((1 - fractionY) * (map[i] + fractionX * (map[i + 3] - map[i])) +
            fractionY * (map[j] + fractionX * (map[j + 3] - map[j])));
    }
  }
}
