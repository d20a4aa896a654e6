// Deeply concave outlines, for the tests and the benchmarks of morphing.

const parseRing = (text) => text.split(' ').map((pair) => pair.split(',').map(Number));

/** A spiral band of two revolutions. */
function createSpiral() {
  const createSide = (offset) =>
    Array.from({ length: 49 }, (_, i) => {
      const angle = (i * Math.PI) / 12;
      const radius = 0.6 + i / 24 + offset;
      return [2.5 + radius * Math.cos(angle), 2.5 + radius * Math.sin(angle)];
    });
  return [...createSide(0.22), ...createSide(-0.22).reverse()];
}

export const CONCAVE = {
  E: parseRing('0,0 4,0 4,1 1,1 1,2 3,2 3,3 1,3 1,4 4,4 4,5 0,5'),
  G: parseRing('0,0 4,0 4,3 2,3 2,2 3,2 3,1 1,1 1,4 4,4 4,5 0,5'),
  S: parseRing('0,0 4,0 4,3 1,3 1,4 4,4 4,5 0,5 0,2 3,2 3,1 0,1'),
  W: parseRing('1,0 2,0 2.5,2.5 3,0 4,0 5,5 4.1,5 3.5,1.8 2.9,4.5 2.1,4.5 1.5,1.8 0.9,5 0,5'),
  spiral: createSpiral(),
  limbs: parseRing(
    '1,0 1.6,0 2.5,1.8 3.4,0 4,0 3,2.4 3,3.2 4.8,2.6 5,3.1 2.8,3.9 3,4.9 2,4.9 2.2,3.9 0.3,4.8 0,4.3 2,3.2 2,2.4',
  ),
};
