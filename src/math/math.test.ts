import * as fc from 'fast-check';
import { Euler, Matrix4, Quaternion, Vector3 } from 'three';
import { expect, test } from 'vitest';
import {
  affineFromMatrix4,
  affineFromPose,
  identityAffine,
  invertAffine,
  multiplyAffines,
  POSE_SIZE,
} from './affine.ts';
import { hsl, hsv, toHex, toLinear } from './color.ts';
import { computeRotationMinimizingNormals, curveOf, spline } from './curve.ts';
import { poseFromAffine, SPLIT_POSE_COUNT, splitAffine } from './decompose.ts';
import { EASES } from './easing.ts';
import { writeEuler } from './quaternion.ts';
import { createRandom } from './random.ts';
import { getUnitCirclePoint } from './scalar.ts';
import * as vec3 from './vec3.ts';

const real = (maxMagnitude) => fc.integer({ min: -1e6, max: 1e6 }).map((n) => (n * maxMagnitude) / 1e6);
const triple = (maxMagnitude) => fc.tuple(real(maxMagnitude), real(maxMagnitude), real(maxMagnitude));
const getMaxDifference = (a, b) => Math.max(...Array.from(a, (value, i) => Math.abs(value - b[i])));
const multiplyPoses = (poses) =>
  Array.from({ length: SPLIT_POSE_COUNT }, (_, i) => affineFromPose(poses, i * POSE_SIZE)).reduce(multiplyAffines);

test('sinCosDegrees agrees with Math and is exact at right angles', () => {
  fc.assert(
    fc.property(real(2000), (degrees) => {
      expect(
        getMaxDifference(getUnitCirclePoint(degrees), [
          Math.cos((degrees * Math.PI) / 180),
          Math.sin((degrees * Math.PI) / 180),
        ]),
      ).toBeLessThan(1e-14);
    }),
    { numRuns: 2000 },
  );
  expect([-90, 0, 90, 180, 3600].flatMap(getUnitCirclePoint).map((value) => value + 0)).toEqual([
    0, -1, 1, 0, 0, 1, -1, 0, 1, 0,
  ]);
});

test('pose composition matches three.js and round-trips through decomposition', () => {
  fc.assert(
    fc.property(triple(10), triple(720), triple(3), (position, angles, scale) => {
      const pose = Float64Array.of(...position, 0, 0, 0, 1, ...scale);
      writeEuler(pose, 3, ...angles);
      const rotation = new Quaternion().setFromEuler(new Euler(...angles.map((angle) => (angle * Math.PI) / 180)));
      const expected = affineFromMatrix4(
        new Matrix4().compose(new Vector3(...position), rotation, new Vector3(...scale)).elements,
      );
      expect(getMaxDifference(affineFromPose(pose), expected)).toBeLessThan(1e-12);
      expect(getMaxDifference(affineFromPose(poseFromAffine(expected)), expected)).toBeLessThan(1e-8);
    }),
    { numRuns: 300 },
  );
});

test('splitAffine reproduces any matrix, including singular and reflecting ones', () => {
  const entries = fc.oneof(
    fc.integer({ min: -30, max: 30 }).map((n) => n / 10),
    fc.constantFrom(0, 1),
  );
  fc.assert(
    fc.property(fc.array(entries, { minLength: 12, maxLength: 12 }), (numbers) => {
      expect(getMaxDifference(multiplyPoses(splitAffine(Float64Array.from(numbers))), numbers)).toBeLessThan(1e-5);
    }),
    { numRuns: 1000 },
  );
});

test('a matrix times its inverse is the identity', () => {
  const m = Float64Array.of(1, 2, 0, 0, -3, 1, 2, 0, 1, 5, 6, 7);
  expect(getMaxDifference(multiplyAffines(m, invertAffine(m)), identityAffine())).toBeLessThan(1e-14);
});

test.each(Object.entries(EASES))('easing %s is continuous from 0 to 1', (name, ease) => {
  expect(getMaxDifference([ease(0), ease(1)], [0, 1])).toBeLessThan(1e-12);
  const steps = Array.from({ length: name === 'hold' ? 999 : 1000 }, (_, i) =>
    Math.abs(ease((i + 1) / 1000) - ease(i / 1000)),
  );
  expect(Math.max(...steps)).toBeLessThan(0.03);
});

test('colours parse as in CSS', () => {
  expect(
    ['Tomato', '#f00', 'rgb(0, 128, 255)', 'hsl(120, 100%, 25%)', hsv(240, 1, 1), hsl(60, 1, 0.5)].map(toHex),
  ).toEqual(['#ff6347', '#ff0000', '#0080ff', '#008000', '#0000ff', '#ffff00']);
  expect(toLinear([0.5, 0.5, 0.5])[0]).toBeCloseTo(0.21404, 5);
  expect(() => toLinear([255, 0, 0])).toThrow(/from 0 to 1/);
});

test('random streams are uniform, and a keyed stream is independent of other draws', () => {
  const random = createRandom(1);
  const other = createRandom(1);
  const firstValues = Array.from({ length: 20_000 }, (_, seed) => createRandom(seed)());
  const normals = Array.from({ length: 20_000 }, () => random.normal());
  expect(firstValues.reduce((a, b) => a + b) / 20_000).toBeCloseTo(0.5, 1.7);
  expect(normals.reduce((sum, value) => sum + value * value, 0) / 20_000).toBeCloseTo(1, 1);
  expect(random.for('brick', 3)()).toBe(other.for('brick', 3)());
  expect(random.for('brick', 3)()).not.toBe(other.for('brick', 4)());
});

test('a spline interpolates its points at constant speed', () => {
  const points = [
    [0, 0, 0],
    [0.2, 0.1, 0],
    [3, 2, 1],
    [4, 0, -2],
  ];
  const curve = spline(points, { closed: true });
  const samples = Array.from({ length: 2001 }, (_, i) => curve.pointAt(i / 2000));
  for (const point of points)
    expect(Math.min(...samples.map((sample) => vec3.distance(sample, point)))).toBeLessThan(curve.length / 2000);
  for (let i = 1; i < samples.length; i++)
    expect((2000 * vec3.distance(samples[i], samples[i - 1])) / curve.length).toBeCloseTo(1, 1);
});

test('a rotation-minimizing frame on a helix rotates against the Frenet frame by the torsion', () => {
  const helix = curveOf((s) => [Math.cos(2 * s), 2 * s, -Math.sin(2 * s)]);
  const parameters = Array.from({ length: 101 }, (_, i) => i / 100);
  const normals = computeRotationMinimizingNormals(parameters.map(helix.pointAt), parameters.map(helix.tangentAt));
  expect(helix.length).toBeCloseTo(2 * Math.SQRT2, 5);
  // The first normal is the binormal, and the torsion is 1/2.
  expect(Math.abs(vec3.dot(normals[100], [-Math.cos(2), 0, Math.sin(2)]))).toBeCloseTo(Math.sin(helix.length / 2), 3);
});
