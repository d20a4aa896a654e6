import {
  box,
  createRandom,
  cylinder,
  flipped,
  massOf,
  mergeMeshes,
  plane,
  sphere,
  torus,
  transformMesh,
} from 'kineform';
import { expect, test } from 'vitest';
import { affineFromPose } from '../../math/affine.ts';
import { quatFromAxisAngle, rotateVector } from '../../math/quaternion.ts';
import * as vec3 from '../../math/vec3.ts';

const computeInertiaRatios = ({ inertia, mass }, ...closedForms) =>
  closedForms.map((form, i) => inertia[i][i] / mass / form);
const expectOnes = (digits) => [0, 1, 2].map(() => expect.closeTo(1, digits));

test.each([1e-3, 1, 1e3])('inertia matches the closed forms at scale %d', (s) => {
  const brick = massOf(box([s, 2 * s, 3 * s]), 500);
  expect(brick.mass / (3000 * s ** 3)).toBeCloseTo(1, 6);
  expect(computeInertiaRatios(brick, (13 * s * s) / 12, (10 * s * s) / 12, (5 * s * s) / 12)).toEqual(expectOnes(6));
  const sphereMoment = 0.4 * s * s;
  expect(computeInertiaRatios(massOf(sphere(s, { segments: 256 })), sphereMoment, sphereMoment, sphereMoment)).toEqual(
    expectOnes(3),
  );
  const transverseMoment = (3 * s * s + 16 * s * s) / 12;
  expect(
    computeInertiaRatios(
      massOf(cylinder(s, 4 * s, { segments: 256 })),
      transverseMoment,
      (s * s) / 2,
      transverseMoment,
    ),
  ).toEqual(expectOnes(3));
  const diametralMoment = (9 / 2 + 5 / 8) * s * s;
  const axialMoment = (9 + 3 / 4) * s * s;
  expect(
    computeInertiaRatios(massOf(torus(3 * s, s, { segments: 256 })), diametralMoment, axialMoment, diametralMoment),
  ).toEqual(expectOnes(3));
});

test.each([1, 2, 3, 4])(
  'the centre of mass and the inertia tensor transform with the solid, in either orientation (seed %d)',
  (seed) => {
    const random = createRandom(seed);
    const [position, axis] = [0, 1].map(() => [0, 1, 2].map(() => 20 * random() - 10));
    const rotation = quatFromAxisAngle(axis, 360 * random());
    const transformed = transformMesh(
      box([1, 2, 3]),
      affineFromPose(Float64Array.of(...position, ...rotation, 1, 1, 1)),
    );
    const { center, inertia } = massOf(seed % 2 ? flipped(transformed) : transformed);
    expect(center).toEqual(position.map((value) => expect.closeTo(value, 4)));
    const principal = rotateVector(rotation, [0, 0, 1]);
    expect(inertia.map((row) => vec3.dot(row, principal))).toEqual(
      principal.map((value) => expect.closeTo(2.5 * value, 4)),
    );
  },
);

test('a cavity is subtracted, a hole is capped, and an open sheet is rejected', () => {
  const hollow = massOf(mergeMeshes([box(2), flipped(box(1))]));
  expect([hollow.mass, hollow.inertia[0][0]]).toEqual([expect.closeTo(7, 9), expect.closeTo(31 / 6, 9)]);
  const { positions, faceStarts, cornerVertices } = box(2);
  for (let removedFace = 0; removedFace < 6; removedFace++) {
    const sides = cornerVertices.filter((_, corner) => corner >> 2 !== removedFace);
    expect(massOf({ positions, faceStarts: faceStarts.slice(0, -1), cornerVertices: sides }).volume).toBeCloseTo(8, 6);
  }
  expect(() => massOf(plane())).toThrow(/encloses no volume/);
});

test.each([0, 1])('parts that overlap count once (inside out: %d)', (isFlipped) => {
  const createBoxAtX = (x) => transformMesh(box([2, 1, 1]), Float64Array.of(1, 0, 0, 0, 1, 0, 0, 0, 1, x, 0, 0));
  const parts = mergeMeshes([0, 0.4, 1].map(createBoxAtX));
  const properties = massOf(isFlipped ? flipped(parts) : parts);
  expect([properties.mass / 3, properties.center[0]]).toEqual([expect.closeTo(1, 1.7), expect.closeTo(0.5, 1.7)]);
  expect(computeInertiaRatios(properties, 2 / 12, 10 / 12, 10 / 12)).toEqual(expectOnes(1.7));
});
