import {
  type Color,
  capsule,
  cone,
  cylinder,
  defineGenerator,
  extrude,
  group,
  integer,
  type Mesh,
  revolve,
  shape,
  sphere,
  type Vec3,
} from 'kineform';
import { bricks } from 'kineform/bricks';

const YELLOW = '#ffc80a';
const ORANGE = '#ff7a14';
const RED = '#d81e1e';
const WHITE = '#f7f7f7';
const BLUE = '#1e8fe0';
const BLACK = '#1b2a34';

const createPart = (mesh: Mesh, color: Color, position: Vec3, scale: number | Vec3 = 1, rotation: Vec3 = [0, 0, 0]) =>
  shape(mesh, { color, position, scale, rotation });

const ball = sphere(1);

const duck = group({ rotation: [0, -20, 0] }, [
  createPart(ball, YELLOW, [0, 0.42, 0], [0.8, 0.5, 0.6]),
  createPart(cone(0.34, 0.7), YELLOW, [-0.72, 0.74, 0], 1, [0, 0, 42]),
  createPart(ball, YELLOW, [0.34, 1.16, 0], 0.43),
  createPart(ball, ORANGE, [0.78, 1.06, 0], [0.3, 0.1, 0.24]),
  [-1, 1].map((side) => [
    createPart(ball, BLACK, [0.55, 1.3, 0.29 * side], 0.09),
    createPart(ball, '#ffa80a', [-0.1, 0.52, 0.5 * side], [0.44, 0.24, 0.18], [0, 0, -15]),
  ]),
]);

const fin = extrude(
  [
    [0.3, 0.25],
    [0.62, 0],
    [0.8, 0],
    [0.76, 0.42],
    [0.4, 0.85],
  ],
  { depth: 0.15 },
);

const rocket = group({}, [
  createPart(
    revolve([
      [0, 0.22],
      [0.36, 0.22],
      [0.5, 0.6],
      [0.53, 1],
      [0.49, 1.3],
      [0.41, 1.52],
      [0, 1.52],
    ]),
    WHITE,
    [0, 0, 0],
  ),
  createPart(
    revolve([
      [0, 1.52],
      [0.43, 1.52],
      [0.28, 1.8],
      [0.08, 2.05],
      [0, 2.1],
    ]),
    RED,
    [0, 0, 0],
  ),
  createPart(cylinder(0.3, 0.24, { topRadius: 0.22 }), BLACK, [0, 0.12, 0]),
  createPart(capsule(0.22, 1.22), BLUE, [0, 1.12, 0], 1, [90, 0, 0]),
  [0, 90, 180, 270].map((angle) => createPart(fin, RED, [0, 0, 0], 1, [0, angle, 0])),
]);

export default defineGenerator({
  summary: 'A rubber duck and a rocket, modelled from a few solids and built from the same bricks.',
  params: { layers: integer({ default: 24, min: 8, max: 28, doc: 'The height of the rocket, in bricks.' }) },
  build: ({ layers }, { seed, duration = 9 }) =>
    bricks({ from: duck, to: rocket, layers, hold: Math.min(0.2, 0.6 / duration) }, { seed, duration }),
});
