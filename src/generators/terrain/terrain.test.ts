import { decode } from 'fast-png';
import * as k from 'kineform';
import { fractalHeights, readPfm, terrain, writePfm } from 'kineform/terrain';
import { expect, test } from 'vitest';

/** Estimates the fractal dimension from the slope of the variogram over lags 2 to 32, as the mean of 20 seeds. */
function measureDimension(dimension) {
  let total = 0;
  for (let seed = 1; seed <= 20; seed++) {
    const { width, values } = fractalHeights({ levels: 8, dimension, seed });
    const logs = [2, 4, 8, 16, 32].map((lag) => {
      let sum = 0;
      let count = 0;
      for (let i = 0; i < values.length - lag * width; i++, count++) sum += (values[i] - values[i + lag * width]) ** 2;
      return Math.log2(sum / count);
    });
    total += 3 - logs.reduce((sum, log, i) => sum + (i - 2) * log, 0) / 10 / 2;
  }
  return total / 20;
}

test('the measured dimension matches the requested one, and increases with it', () => {
  const measured = [2, 2.15, 2.3, 2.5, 2.7, 2.9].map(measureDimension);
  expect(measured).toEqual(measured.toSorted());
  for (const [i, requested] of [2.3, 2.5, 2.7].entries())
    expect(Math.abs(measured[i + 2] - requested)).toBeLessThan(0.1);
});

test('independently generated tiles share their borders exactly', () => {
  const [values, right, front] = [
    [-1, 2],
    [0, 2],
    [-1, 3],
  ].map((tile) => fractalHeights({ levels: 4, dimension: 2.3, tile }).values);
  expect(values.filter((_, i) => i % 17 === 16)).toEqual(right.filter((_, i) => i % 17 === 0));
  expect(values.slice(-17)).toEqual(front.slice(0, 17));
  expect(values).not.toEqual(right);
});

test('a PFM file has its bottom row first, in either byte order', () => {
  const bytes = writePfm({ width: 1, height: 2, values: Float32Array.of(1, 2) });
  expect([...bytes.slice(-8)]).toEqual([0, 0, 0, 64, 0, 0, 128, 63]);
  const bigEndian = Uint8Array.of(...new TextEncoder().encode('Pf\n1 2\n1.0\n'), 64, 0, 0, 0, 63, 128, 0, 0);
  for (const values of [bytes, bigEndian])
    expect([...readPfm({ path: 'a.pfm', bytes: values }).values]).toEqual([1, 2]);
  expect(() => readPfm({ path: 'a.pfm', bytes: bytes.slice(0, -1) })).toThrow(/a\.pfm: the PFM file is truncated/);
});

test('heights round-trip exactly through PFM, and to 16 bits through PNG', async () => {
  const original = await terrain({ levels: 4 });
  const rebuild = (extension, params) =>
    terrain({ heights: { path: `a${extension}`, bytes: original.outputs[extension](0) }, ...params });
  expect((await rebuild('.pfm')).outputs['.pfm'](0)).toEqual(original.outputs['.pfm'](0));
  const { lowest, highest } = original.reportAt(0);
  const [before, after] = [original, await rebuild('.height.png', { relief: (highest - lowest) / 10 })].map(
    ({ outputs }) => readPfm({ path: '', bytes: outputs['.pfm'](0) }).values,
  );
  for (const [i, value] of before.entries())
    expect(Math.abs(after[i] + lowest - value)).toBeLessThan((highest - lowest) / 60_000);
});

test('a slope faces up, and is shaded by the cosine to the light', async () => {
  const heights = { path: 'a.pfm', bytes: writePfm({ width: 2, height: 2, values: Float32Array.of(0, 0, 1, 1) }) };
  const original = await terrain({ heights, length: 1, light: [0, 0, -1], sea: 0, tile: [0, 0] });
  expect([...decode(original.outputs['.shading.png'](0)).data]).toEqual(Array(4).fill(Math.round(255 * Math.SQRT1_2)));
  const { positions } = k.toMesh(original);
  for (let i = 0; i < positions.length; i += 3) expect(positions[i + 1]).toBeCloseTo(positions[i + 2] + 0.5, 6);
});
