import { expect, test } from 'vitest';
import { rotateVector } from '../math/quaternion.ts';
import { createRandom } from '../math/random.ts';
import * as vec3 from '../math/vec3.ts';
import { solveTwoBoneIk } from './two-bone-ik.ts';

test.each([1e-3, 1, 1e3])(
  'two-bone IK at scale %d preserves bone lengths and minimizes the distance to the target',
  (scale) => {
    const random = createRandom(scale);
    const getRandomPoint = () => [0, 1, 2].map(() => scale * random.between(-1, 1));
    for (let i = 0; i < 300; i++) {
      const root = getRandomPoint();
      const pole = getRandomPoint();
      const lengths = [0, 1].map(() => scale * random.between(0.2, 1));
      const target = [root, vec3.add(root, pole)][i] ?? getRandomPoint();
      const { joint, end, rotations } = solveTwoBoneIk({ root, lengths, pole }, target);
      const targetDistance = vec3.distance(root, target);
      const expectedError = Math.max(
        0,
        targetDistance - lengths[0] - lengths[1],
        Math.abs(lengths[0] - lengths[1]) - targetDistance,
      );
      expect((vec3.distance(end, target) - expectedError) / scale).toBeCloseTo(0, 9);
      expect(vec3.distance(vec3.add(root, rotateVector(rotations[0], [0, -lengths[0], 0])), joint) / scale).toBeCloseTo(
        0,
        9,
      );
      expect(vec3.distance(vec3.add(joint, rotateVector(rotations[1], [0, -lengths[1], 0])), end) / scale).toBeCloseTo(
        0,
        9,
      );
      expect(vec3.distance(...rotations.map((rotation) => rotateVector(rotation, [1, 0, 0])))).toBeCloseTo(0, 9);
      if (expectedError === 0)
        expect(
          vec3.dot(vec3.subtract(joint, root), vec3.perpendicular(vec3.normalize(vec3.subtract(end, root)), pole)),
        ).toBeGreaterThan(0);
    }
  },
);
