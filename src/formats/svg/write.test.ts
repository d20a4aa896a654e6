import { expect, test } from 'vitest';
import { writeSvg } from './write.ts';

test('a figure is drawn with +Y up, inside its view', () => {
  const svg = writeSvg([
    { lines: [[0, 0, 4, 2]], stroke: 'red' },
    { rings: [[1, 0, 2, 0, 2, 1]], fill: [0, 0, 1] },
  ]);
  expect(svg).toContain('stroke="#ff0000" stroke-width="0.0104" d="M0 0L4 -2"');
  expect(svg).toContain('fill="#0000ff" fill-rule="evenodd" d="M1 0L2 0L2 -1Z"');
  expect(svg).toContain('viewBox="-0.08 -2.08 4.16 2.16"');
});

test.each([1e-6, 1, 1e6])('a figure of size %d keeps six digits', (size) => {
  const [, x] = /L(\S+) /.exec(writeSvg([{ lines: [[0, 0, size / 3, size]] }]));
  expect(Number(x) / size).toBeCloseTo(1 / 3, 5);
});

test('names stay text', () => {
  const name = '</title><script>"&\u0000';
  const svg = writeSvg([{ name, lines: [[0, 0, 1, 1]] }], { title: name });
  expect(svg.match(/<[a-z]+/g)).toEqual(['<svg', '<title', '<path', '<title']);
  expect(svg).not.toContain('\u0000');
});

test('an empty figure has a viewBox, and a non-finite coordinate is rejected', () => {
  expect(writeSvg([])).toContain('viewBox="0 -1 1 1"');
  expect(() => writeSvg([{ name: 'rim', lines: [[0, NaN]] }])).toThrow('rim: a point has the coordinate NaN');
});
