import { boundsOf, box, fitted, scene, shape, toMesh } from 'kineform';
import { expect, test } from 'vitest';

const growing = scene({ duration: 2 }, shape(box([4, 2, 1]), { position: [7, -3, 1], scale: (t) => 1 + t }));
const closeTo = (values) => values.map((value) => expect.closeTo(value, 5));

test('a scene is fitted by its last pose, and keeps its motion', () => {
  const result = fitted(growing, { size: 2, on: [1, 5, 0], turn: 90 });
  expect(boundsOf(toMesh(result))).toEqual({ min: closeTo([0.75, 5, -1]), max: closeTo([1.25, 6, 1]) });
  expect(boundsOf(toMesh(result, 0)).max[2]).toBeCloseTo(1 / 3);
});

test('without a size it is only placed on the origin, measured at the requested time', () => {
  expect(boundsOf(toMesh(fitted(growing, { time: 0 }), 0))).toEqual({
    min: closeTo([-2, 0, -0.5]),
    max: closeTo([2, 2, 0.5]),
  });
});
