import shading, { heightsFromShading } from 'kineform/shading';
import terrain, { readPfm } from 'kineform/terrain';
import { expect, test } from 'vitest';
import { encodeJpeg } from '../../../test/support/jpeg.ts';
import { toSrgb } from '../../math/color.ts';
import * as vec3 from '../../math/vec3.ts';

const WIDTH = 90;
const HEIGHT = 70;
const createMap = (getValue) => ({
  width: WIDTH,
  height: HEIGHT,
  values: new Float32Array(WIDTH * HEIGHT).map((_, i) => getValue(i % WIDTH, Math.floor(i / WIDTH))),
});
const getHillHeight = (x, y) =>
  14 * Math.exp(-((x - 35) ** 2 + (y - 30) ** 2) / 200) - 6 * Math.exp(-((x - 62) ** 2 + (y - 42) ** 2) / 120);
const getTiltedHeight = (x, y) => getHillHeight(x, y) + 0.1 * x + 2 * Math.sin(y / 9);

/** Renders 8-bit images of a surface from its exact gradients. */
function renderImages(getHeight, lights, getAlbedo = () => 1) {
  const getNormal = (x, y) =>
    vec3.normalize([
      getHeight(x - 1e-4, y) - getHeight(x + 1e-4, y),
      2e-4,
      getHeight(x, y - 1e-4) - getHeight(x, y + 1e-4),
    ]);
  return lights.map((light) => ({
    light,
    brightness: createMap(
      (x, y) => Math.round(255 * getAlbedo(x, y) * Math.max(0, vec3.dot(getNormal(x, y), vec3.normalize(light)))) / 255,
    ),
  }));
}

/** The maximum difference after removing its mean, relative to the range of `expected`. */
function computeRelativeError(expected, actual) {
  const differences = expected.values.map((value, i) => value - actual.values[i]);
  const mean = differences.reduce((a, b) => a + b) / differences.length;
  return (
    Math.max(...differences.map((difference) => Math.abs(difference - mean))) /
    (Math.max(...expected.values) - Math.min(...expected.values))
  );
}

test.each([
  [
    'three lights',
    [
      [-1, 2, -1],
      [1, 2, -1],
      [0, 2, 1],
    ],
  ],
  [
    'five low lights that leave shadows',
    [
      [-1, 0.7, 0],
      [1, 0.7, 0],
      [0, 0.7, 1],
      [0, 0.7, -1],
      [0, 1, 0],
    ],
  ],
])('photometric stereo with %s recovers a textured surface within 2%% of its range', (_, lights) => {
  const getAlbedo = (x, y) => (((x >> 3) + (y >> 3)) % 2 ? 0.9 : 0.4);
  const { heights, albedo } = heightsFromShading(renderImages(getTiltedHeight, lights, getAlbedo));
  expect(computeRelativeError(createMap(getTiltedHeight), heights)).toBeLessThan(0.02);
  expect(computeRelativeError(createMap(getAlbedo), albedo)).toBeLessThan(0.05);
});

test.each([
  [[[-1, 1.5, -0.6]], 0.12],
  [[[0, 1.5, 1]], 0.12],
  [
    [
      [-1, 1.5, 0],
      [0, 1.5, 1],
    ],
    0.04,
  ],
])('the lights %j alone recover a hill and a hollow within %d', (lights, tolerance) => {
  const { heights, albedo } = heightsFromShading(
    renderImages(getHillHeight, lights, () => 0.8),
    { albedo: 0.8 },
  );
  expect(computeRelativeError(createMap(getHillHeight), heights)).toBeLessThan(tolerance);
  expect(albedo).toBeUndefined();
});

test("terrain's shading maps reproduce its heights, in metres", async () => {
  const lights = [
    [-1, 3, -1],
    [1, 3, -1],
    [0, 3, 1],
  ];
  const lands = await Promise.all(lights.map((light) => terrain({ levels: 6, dimension: 2, relief: 0.08, light })));
  const images = lands.map((land) => ({
    name: 'a.png',
    base64: Buffer.from(land.outputs['.shading.png'](0)).toString('base64'),
  }));
  const [expected, actual] = [lands[0], await shading({ images, lights, length: 10 })].map((built) =>
    readPfm({ path: '', bytes: built.outputs['.pfm'](0) }),
  );
  expect(computeRelativeError(expected, actual)).toBeLessThan(0.08);
});

test('an error names its cause', async () => {
  const [shadedImage] = renderImages(getHillHeight, [[0, 1, 1]]);
  expect(() => heightsFromShading([{ ...shadedImage, light: [0, 0, 1] }])).toThrow(
    'light 1, [0, 0, 1], is not in front',
  );
  expect(() =>
    heightsFromShading([shadedImage, { ...shadedImage, brightness: { ...shadedImage.brightness, width: 9 } }]),
  ).toThrow('differ in size');
  const image = { bytes: (await terrain({ levels: 2 })).outputs['.shading.png'](0), mimeType: 'image/png' };
  await expect(shading({ images: [image] })).rejects.toThrow('0 entries for 1 images');
});

test('a JPEG is decoded as sRGB by default', async () => {
  const lights = [
    [-1, 2, -1],
    [1, 2, -1],
    [0, 2, 1],
  ];
  const images = await Promise.all(
    renderImages(getHillHeight, lights).map(({ brightness: { values } }) => {
      const data = Uint8Array.from(
        [...values].flatMap((value) => [...toSrgb([value, value, value]), 1]),
        (value) => Math.round(255 * value),
      );
      return encodeJpeg({ width: WIDTH, height: HEIGHT, data }, 98);
    }),
  );
  const measureError = async (encoding) => {
    const { outputs } = await shading({ images, lights, encoding, length: WIDTH - 1 });
    return computeRelativeError(createMap(getHillHeight), readPfm({ path: 'a.pfm', bytes: outputs['.pfm'](0) }));
  };
  expect(await measureError(undefined)).toBeLessThan(0.03);
  expect(await measureError('linear')).toBeGreaterThan(0.2);
});
