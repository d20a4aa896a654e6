import { toLinear } from '../../math/color.ts';
import { clamp } from '../../math/scalar.ts';
import type { Vec2 } from '../../math/vec2.ts';
import type { Vec3 } from '../../math/vec3.ts';
import * as vec3 from '../../math/vec3.ts';
import type { Mesh } from '../mesh/mesh.ts';
import { surface } from '../primitives/parametric-surface.ts';
import type { FloatMap } from './heightfield.ts';
import { computeHeightfieldNormal } from './heightfield.ts';

/** A height field with its position in the world. */
export interface TerrainData {
  readonly map: FloatMap;
  readonly spacing: number;
  /** x and z of its centre. */
  readonly center: Vec2;
  readonly seaLevel: number;
  readonly snowLine: number;
}

const [DEEP, SHALLOW, SAND, GRASS, FOREST, ROCK, SNOW] = [
  '#0c2f52',
  '#3aa6a6',
  '#d9c58d',
  '#6f9a3c',
  '#2f5d2c',
  '#74685c',
  '#f7f9fc',
].map(toLinear);

function getTerrainPoint(
  { map, spacing, center }: TerrainData,
  column: number,
  row: number,
  y = map.values[row * map.width + column],
): Vec3 {
  return [center[0] + spacing * (column - (map.width - 1) / 2), y, center[1] + spacing * (row - (map.height - 1) / 2)];
}

/** `altitude` is 0 at sea level and 1 at the snow line. `flatness` is the y of the normal. */
function getTerrainColor(altitude: number, flatness: number): Vec3 {
  const inverseLerp = (value: number, from: number, to: number): number => clamp((value - from) / (to - from));
  if (altitude < 0)
    return vec3.lerp(
      vec3.lerp(SAND, SHALLOW, inverseLerp(-altitude, 0, 0.04)),
      DEEP,
      inverseLerp(-altitude, 0.02, 0.25),
    );
  const vegetation = vec3.lerp(
    vec3.lerp(SAND, GRASS, inverseLerp(altitude, 0.02, 0.06)),
    FOREST,
    inverseLerp(altitude, 0.12, 0.45),
  );
  const ground = vec3.lerp(
    vegetation,
    ROCK,
    Math.max(inverseLerp(flatness, 0.72, 0.55) * inverseLerp(altitude, 0.02, 0.1), inverseLerp(altitude, 0.6, 0.85)),
  );
  return vec3.lerp(ground, SNOW, inverseLerp(altitude + 0.5 * (flatness - 0.8), 0.92, 1.02));
}

export function createTerrainMesh(terrain: TerrainData): Mesh {
  const { map, spacing, seaLevel, snowLine } = terrain;
  const rowCount = map.height - 1;
  const mesh = surface((_u, _v, column, row) => getTerrainPoint(terrain, column, rowCount - row), {
    columns: map.width - 1,
    rows: rowCount,
  });
  const normals = new Float32Array(mesh.positions.length);
  const colors = new Float32Array(mesh.positions.length);
  map.values.forEach((height, i) => {
    const normal = computeHeightfieldNormal(map, spacing, i);
    const offset = 3 * ((rowCount - Math.floor(i / map.width)) * map.width + (i % map.width));
    normals.set(normal, offset);
    colors.set(getTerrainColor((height - seaLevel) / Math.max(snowLine - seaLevel, 1e-9), normal[1]), offset);
  });
  return { ...mesh, normals: { values: normals }, colors: { values: colors } };
}

/** The side walls around the terrain, down to `bottom`. */
export function createSkirtMesh(terrain: TerrainData, bottom: number): Mesh {
  const right = terrain.map.width - 1;
  const front = terrain.map.height - 1;
  const createEdge = (count: number, getPoint: (i: number) => Vec2): Vec2[] =>
    Array.from({ length: count }, (_, i) => getPoint(i));
  const boundary = [
    ...createEdge(right, (i) => [i, front]),
    ...createEdge(front, (i) => [right, front - i]),
    ...createEdge(right, (i) => [right - i, 0]),
    ...createEdge(front, (i) => [0, i]),
  ];
  return surface((_u, _v, i, isTop) => getTerrainPoint(terrain, ...boundary[i], isTop ? undefined : bottom), {
    columns: boundary.length,
    rows: 1,
    closedU: true,
  });
}
