import { fractalHeights } from '../../geometry/heightfield/fractal.ts';
import type { FloatMap } from '../../geometry/heightfield/heightfield.ts';
import { createTerrainMesh, type TerrainData } from '../../geometry/heightfield/terrain-mesh.ts';
import { toSrgb } from '../../math/color.ts';
import { randomAt } from '../../math/random.ts';
import { quantile } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import { type Pinhole, pinholeOf } from './cameras.ts';
import { sampleBilinear } from './images.ts';
import { rasterizeMesh } from './rasterize.ts';
import { type Reconstruction, reconstruct } from './reconstruct.ts';
import type { Shot } from './rectify.ts';

// The experiment of C. Chan (in Séquin, "Procedural Modeling", 1994): generate a terrain, render two aerial images, and
// reconstruct it from them.

export const TERRAIN_SIZE = 10;
const IMAGE_SIZE = { width: 480, height: 440 };
const NOISE_SIZE = { width: 300, height: 300 };
const SUN_DIRECTION = vec3.normalize([-0.6, 0.7, 0.4]);

export interface AerialDemo {
  readonly terrain: TerrainData;
  readonly shots: readonly [Shot, Shot];
  readonly reconstruction: Reconstruction;
  /** The vertical error of the reconstructed vertices, in metres. */
  readonly errors: { readonly median: number; readonly rms: number };
}

function createTerrain(seed: number): TerrainData {
  const map = fractalHeights({ levels: 7, dimension: 2.1, seed });
  const sorted = map.values.toSorted();
  const lowest = quantile(sorted, 0.12);
  const highest = quantile(sorted, 1);
  const toHeight = (value: number): number => (0.24 * TERRAIN_SIZE * (value - lowest)) / (highest - lowest);
  const heights: FloatMap = { ...map, values: map.values.map((value) => Math.max(0, toHeight(value))) };
  const levels = { seaLevel: 0.012 * TERRAIN_SIZE, snowLine: toHeight(quantile(sorted, 0.93)) };
  return { map: heights, spacing: TERRAIN_SIZE / (map.width - 1), center: [0, 0], ...levels };
}

export function runAerialDemo(seed: number, resolution?: number): AerialDemo {
  const terrain = createTerrain(seed);
  const { map, spacing } = terrain;
  const mesh = createTerrainMesh(terrain);
  const colors = mesh.colors?.values ?? [];
  const normals = mesh.normals?.values ?? [];
  const litColors = Array.from(map.values, (_, i) =>
    toSrgb(
      vec3.scale(
        vec3.fromArray(colors, i),
        0.35 + 0.75 * Math.max(0, vec3.dot(vec3.fromArray(normals, i), SUN_DIRECTION)),
      ),
    ),
  ).flat();
  // Noise stands in for ground detail, without which a smooth slope has no texture to match.
  const noise = new Float32Array(NOISE_SIZE.width * NOISE_SIZE.height).map((_, i) => 0.9 + 0.2 * randomAt(seed, i));
  const toGridCoordinate = (metres: number): number => metres / spacing + map.width / 2;
  const getColor = ([x, , z]: Vec3): Vec3 => {
    const column = toGridCoordinate(x);
    const row = toGridCoordinate(-z);
    const sampleChannel = (k: number): number => sampleBilinear(litColors, map, column, row, 3, k);
    return vec3.scale(
      [sampleChannel(0), sampleChannel(1), sampleChannel(2)],
      sampleBilinear(
        noise,
        NOISE_SIZE,
        (column * NOISE_SIZE.width) / map.width,
        (row * NOISE_SIZE.height) / map.height,
      ),
    );
  };
  const createCamera = (x: number): Pinhole =>
    pinholeOf({ position: [x, 11, 1.5], target: [0, 0.6, 0.4], up: [0, 0, -1], fov: 62 }, IMAGE_SIZE);
  const [left, right] = [createCamera(-1.7), createCamera(1.7)].map((camera) => ({
    camera,
    picture: rasterizeMesh(mesh, camera, IMAGE_SIZE, getColor),
  }));
  const reconstruction = reconstruct(left.picture, right.picture, { cameras: [left.camera, right.camera], resolution });
  const { positions } = reconstruction.mesh;
  const heightErrors = new Float64Array(positions.length / 3).map((_, i) =>
    Math.abs(
      positions[3 * i + 1] -
        sampleBilinear(map.values, map, toGridCoordinate(positions[3 * i]), toGridCoordinate(positions[3 * i + 2])),
    ),
  );
  const rms = Math.sqrt(heightErrors.reduce((sum, error) => sum + error * error, 0) / heightErrors.length);
  return { terrain, shots: [left, right], reconstruction, errors: { median: quantile(heightErrors.sort(), 0.5), rms } };
}
