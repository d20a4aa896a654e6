import { keys } from '../../math/keyframes.ts';
import { getUnitCirclePoint } from '../../math/scalar.ts';
import type { Vec3 } from '../../math/vec3.ts';

const SIDE_COUNT = 32;

/** A capped cylinder in UniGrafix syntax. `getPosition` takes a point of the unit circle, and 0 or 1 for the end. */
function formatCylinder(name: string, getPosition: (x: number, y: number, end: number) => Vec3): string {
  const sideIndices = Array.from({ length: SIDE_COUNT }, (_, i) => i);
  const getVertexName = (i: number, end: number): string => `${name}${end ? 'b' : 'a'}${i % SIDE_COUNT}`;
  const formatVertex = (i: number, end: number): string =>
    `v ${getVertexName(i, end)} ${getPosition(...getUnitCirclePoint((360 * i) / SIDE_COUNT), end)
      .map((value) => value.toFixed(4))
      .join(' ')};`;
  const faces = [
    ...sideIndices.map((i) => [
      getVertexName(i, 0),
      getVertexName(i + 1, 0),
      getVertexName(i + 1, 1),
      getVertexName(i, 1),
    ]),
    sideIndices.map((i) => getVertexName(SIDE_COUNT - i, 0)),
    sideIndices.map((i) => getVertexName(i, 1)),
  ];
  const body = [
    ...sideIndices.flatMap((i) => [formatVertex(i, 0), formatVertex(i, 1)]),
    ...faces.map((face) => `f (${face.join(' ')}) wood;`),
  ];
  return body.join('\n');
}

const POSTS = [
  'c_rgb wood 0.25 0.42 0.55;',
  formatCylinder('post', (x, y, end) => [-1 + 0.36 * x, 2.5 * end, -0.36 * y]),
  formatCylinder('bar', (x, y, end) => [1.3 + 0.24 * x, 1.6 + 0.24 * y, 2.8 * end - 1.4]),
].join('\n');

const roundPoint = (point: number[]): Vec3 => point.map((value) => Number(value.toFixed(2))) as unknown as Vec3;

const GUIDE: readonly Vec3[] = [
  [-2.7, 0.1, 1.2],
  ...Array.from({ length: 8 }, (_, i) =>
    roundPoint([-1 + 0.95 * getUnitCirclePoint(90 * i)[1], 0.25 + 0.24 * i, 0.95 * getUnitCirclePoint(90 * i)[0]]),
  ),
  [-0.9, 2.15, 0.9],
  ...Array.from({ length: 6 }, (_, i) =>
    roundPoint([1.3 + 0.8 * getUnitCirclePoint(90 * i)[1], 1.6 + 0.8 * getUnitCirclePoint(90 * i)[0], -0.5 + 0.26 * i]),
  ),
  [2.6, 0.1, 1.2],
];

/** The default scene: a rope that winds around a post and a bar, and is pulled taut. */
export const DEFAULT_CORD = {
  guide: GUIDE,
  obstacles: { name: 'posts.ug', text: POSTS },
  stiffness: keys({ 1.7: 0.85, 3.2: 0, 4: 0 }, 'smooth'),
  length: 0.5,
  elasticity: keys({ 0: 0, 1.8: 1 }, 'smooth'),
  thickness: 0.17,
};
