import { mergeMeshes, painted } from '../../geometry/mesh/merge.ts';
import type { Mesh } from '../../geometry/mesh/mesh.ts';
import { placed } from '../../geometry/mesh/transform.ts';
import { box, cylinder, dodecahedron, octahedron, sphere, torus } from '../../geometry/primitives/primitives.ts';
import { type Color, hsl } from '../../math/color.ts';
import type { Random } from '../../math/random.ts';
import { RADIANS_PER_DEGREE } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';

/** A body as the user specifies it. */
export interface BodySpec {
  readonly shape: Mesh;
  readonly position: Vec3;
  readonly rotation?: Vec3;
  readonly velocity?: Vec3;
  readonly spin?: Vec3;
  readonly color?: Color;
  readonly density?: number;
  readonly fixed?: boolean;
}

const BRICK_SIZE: Vec3 = [0.28, 0.13, 0.1];
const BRICKS_PER_LAYER = 7;
const LAYER_COUNT = 14;
const RADIUS = 0.42;

function createBarbell(): Mesh {
  const weight = painted(dodecahedron(0.15), { color: '#2b3a55', roughness: 0.3 });
  const bar = painted(cylinder(0.025, 0.9, { segments: 12 }), { color: '#d9dde3', metalness: 1, roughness: 0.3 });
  return mergeMeshes([placed(weight, [0, -0.56, 0]), bar, placed(weight, [0, 0.56, 0])]);
}

/** A cylindrical tower of bricks with shapes on top, and a heavy ball that rolls into its base. */
export function createTowerScene(random: Random): BodySpec[] {
  const brick = box(BRICK_SIZE, { radius: 0.007 });
  const bricks = Array.from({ length: BRICKS_PER_LAYER * LAYER_COUNT }, (_, i): BodySpec => {
    const layer = Math.floor(i / BRICKS_PER_LAYER);
    const degrees = (360 * (i + layer / 2)) / BRICKS_PER_LAYER;
    const radians = degrees * RADIANS_PER_DEGREE;
    return {
      shape: brick,
      position: [RADIUS * Math.sin(radians), (layer + 0.5) * BRICK_SIZE[1], RADIUS * Math.cos(radians)],
      rotation: [0, degrees, 0],
      color: hsl(225 - 19 * layer, 0.78, 0.54 + 0.08 * random()),
    };
  });
  const top = LAYER_COUNT * BRICK_SIZE[1];
  return [
    ...bricks,
    { shape: createBarbell(), position: [0, top + 0.15, 0], rotation: [0, 20, 90] },
    {
      shape: torus(0.17, 0.06, { segments: 40 }),
      position: [0.2, top + 0.55, 0.3],
      rotation: [30, 0, 20],
      color: '#f4f1ea',
    },
    { shape: octahedron(0.2), position: [-0.15, top + 0.7, -0.25], rotation: [20, 30, 0], color: '#a56bff' },
    {
      shape: sphere(0.26),
      position: [-2.2, 0.26, 0.2 + 0.1 * random()],
      velocity: [5.5, 0, 0],
      spin: [0, 0, -5.5 / 0.26 / RADIANS_PER_DEGREE],
      density: 1700,
      color: '#30343c',
    },
  ];
}
