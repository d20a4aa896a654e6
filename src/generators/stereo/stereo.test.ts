import { encode } from 'fast-png';
import { boundsOf, compile, createRandom, randomAt, summarize, textureFromPixels, toMesh } from 'kineform';
import stereo, {
  camerasOf,
  decodePhoto,
  estimatePose,
  matchStereo,
  pinholeOf,
  project,
  reconstruct,
  triangulate,
} from 'kineform/stereo';
import { fractalHeights, readPfm } from 'kineform/terrain';
import { describe, expect, test } from 'vitest';
import { encodeJpeg } from '../../../test/support/jpeg.ts';
import { multiplyQuats, quatFromAxisAngle } from '../../math/quaternion.ts';
import * as vec3 from '../../math/vec3.ts';
import { runAerialDemo } from './aerial-demo.ts';
import { buildCostVolume } from './dense/cost-volume.ts';
import { computeConsistentDisparities } from './dense/sgm.ts';
import { toGrayImage } from './images.ts';
import { readTiePoints } from './tie-points.ts';

const createImage = (width, height, getGray) => ({
  width,
  height,
  data: new Uint8ClampedArray(4 * width * height).map((_, i) =>
    i % 4 === 3 ? 255 : getGray((i >> 2) % width, Math.floor(i / 4 / width)),
  ),
});
const sampleNoise = (x, y) => 255 * randomAt(1, x, y);
const sampleWaves = (x, y) =>
  Array.from(
    { length: 12 },
    (_, k) => 18 * Math.sin(1.3 * (randomAt(2, k) * x + (randomAt(3, k) - 0.5) * y) + k * k),
  ).reduce((a, b) => a + b, 128);
const createShiftedPair = (getGray, shift, width = 96) => [
  createImage(width, 48, getGray),
  createImage(width, 48, (x, y) => getGray(x + shift, y)),
];
const toTextures = (pair) => ({ left: textureFromPixels(pair[0]), right: textureFromPixels(pair[1]) });
const getMedian = (values) => values.toSorted()[values.length >> 1];
const getAngleDegrees = (a, b) =>
  (360 / Math.PI) * Math.acos(Math.min(1, Math.abs(multiplyQuats(a, [-b[0], -b[1], -b[2], b[3]])[3])));

describe("the square of Chan's error tables, of side 8 at depth 20", () => {
  const createCameras = (separation, plane) =>
    [-1, 1].map((side) => ({ position: [(side * separation) / 2, 0, 0], plane }));
  const corners = [
    [-4, -4, 20],
    [4, -4, 20],
    [4, 4, 20],
    [-4, 4, 20],
  ];
  const tiePoints = corners.map((corner) =>
    createCameras(10, 10).flatMap((camera) => project(pinholeOf(camera), corner)),
  );

  test.each([
    [10, 10, 8, 20],
    [10, 11, 8, 22],
    [10, 12, 8, 24],
    [10, 20, 8, 40],
    [10, 5, 8, 10],
    [12, 10, 6.857144, 17.142859],
    [14, 10, 6.222222, 15.555555],
    [16, 10, 5.818182, 14.545455],
    [8, 10, 10.666666, 26.666666],
    [6, 10, 24, 60],
    [4, 10, 16, -40],
  ])('with cameras %d apart and the plane at %d has side %d and depth %d', async (separation, plane, side, depth) => {
    const { points, behind } = (await stereo({ tiePoints, cameras: createCameras(separation, plane) })).reportAt(0);
    for (const [i, { position, residual }] of points.entries()) {
      expect(Math.abs(vec3.distance(position, points[(i + 1) % 4].position) - side)).toBeLessThan(1e-5);
      expect(Math.abs(position[2] - depth)).toBeLessThan(1e-5);
      expect(residual).toBeLessThan(1e-9);
    }
    expect(behind).toBe(depth < 0 ? 4 : 0);
  });

  test('skew rays give their distance, and parallel ones no point', () => {
    const [left, right] = createCameras(10, 10).map((camera) => pinholeOf(camera));
    const raised = pinholeOf({ position: [5, 3, 0], plane: 10 });
    expect(triangulate(left, raised, [0, 0, 0, 3])).toEqual({
      position: [expect.closeTo(0), expect.closeTo(1.5), expect.closeTo(10)],
      residual: expect.closeTo(3),
      behind: false,
    });
    expect(triangulate(left, right, [-5, 0, 5, 0])).toMatchObject({ position: undefined, residual: 10 });
  });
});

test('exact matches reconstruct a terrain', () => {
  const { width, values } = fractalHeights({ levels: 5, dimension: 2.3 });
  const [left, right] = [-2, 3].map((x) =>
    pinholeOf({ position: [x, 12, 4], target: [0, 0, x / 3], fov: 50 }, { width: 640, height: 480 }),
  );
  const errors = Array.from(values, (y, i) => {
    const point = [(i % width) / 4 - 4, y, Math.floor(i / width) / 4 - 4];
    return vec3.distance(point, triangulate(left, right, [...project(left, point), ...project(right, point)]).position);
  });
  expect(Math.max(...errors)).toBeLessThan(1e-9);
});

describe('dense matching', () => {
  test.each([16, undefined])('a shift of 8 pixels reads 8.0 everywhere, with %s disparities', (disparities) => {
    const { values } = matchStereo(...createShiftedPair(sampleNoise, 8), { disparities });
    expect(getMedian(values)).toBeCloseTo(8, 1);
    expect(values.filter((value) => Math.abs(value - 8) > 0.25)).toHaveLength(0);
  });

  test.each([5.25, 5.5, 5.75])('a shift of %d is found to a fraction of a pixel', (shift) => {
    expect(
      Math.abs(getMedian(matchStereo(...createShiftedPair(sampleWaves, shift), { disparities: 16 }).values) - shift),
    ).toBeLessThan(0.12);
  });

  test.each([
    [0, 12],
    [-5, 20],
    [2, 4],
  ])('SWAR matching agrees with a scalar reference, from disparity %d for %d', (minDisparity, count) => {
    const width = 30;
    const height = 9;
    const pair = [0, 3].map((shift) =>
      createImage(width, height, (x, y) => sampleWaves(x + shift, y) + 60 * randomAt(shift, x, y)),
    );
    const [left, right] = pair.map(toGrayImage);
    const getPixel = ({ values }, x, y) =>
      values[Math.max(0, Math.min(height - 1, y)) * width + Math.max(0, Math.min(width - 1, x))];
    const createIndices = (length) => Array.from({ length }, (_, i) => i);
    const computeCost = (x, y, d) => {
      const u = x - minDisparity - d;
      if (u < 0 || u >= width) return 20;
      const isDarker = (image, column, k) =>
        getPixel(image, column + (k % 5) - 2, y + Math.floor(k / 5) - 2) < getPixel(image, column, y);
      return (
        createIndices(25).filter((k) => isDarker(left, x, k) !== isDarker(right, u, k)).length +
        Math.min(8, Math.abs((getPixel(left, x, y) >> 3) - (getPixel(right, u, y) >> 3)))
      );
    };
    const computeIncrements = (x, y, dx, dy) => {
      const u = x - dx;
      const v = y - dy;
      if (u < 0 || v < 0 || u >= width || v >= height) return createIndices(count).fill(0);
      const before = computeIncrements(u, v, dx, dy).map((extra, d) => extra + computeCost(u, v, d));
      const colorDifference = (3 * Math.abs(getPixel(left, x, y) - getPixel(left, u, v))) / 4;
      const step = colorDifference > 25 ? 4 : 10;
      const jump = Math.max(8, Math.round(63 / (1 + colorDifference / 8)));
      const floor = Math.min(...before);
      return before.map(
        (costs, d) =>
          Math.min(costs, (before[d - 1] ?? 1e9) + step, (before[d + 1] ?? 1e9) + step, floor + jump) - floor,
      );
    };
    const actual = computeConsistentDisparities(buildCostVolume(left, right, minDisparity, count), pair[0]);
    const y = 4;
    const totals = createIndices(width).map((x) => {
      const extras = [
        [1, 0],
        [-1, 0],
        [0, 1],
        [0, -1],
      ].map(([dx, dy]) => computeIncrements(x, y, dx, dy));
      return createIndices(count).map((d) => extras.reduce((sum, extra) => sum + extra[d], 6 * computeCost(x, y, d)));
    });
    const argMin = (list) => list.indexOf(Math.min(...list));
    const expected = totals.map((costs, x) => {
      const d = argMin(costs);
      const rightWinner = argMin(createIndices(count).map((e) => totals[x - d + e]?.[e] ?? 1e9));
      if (x - minDisparity - d < 1 || x - minDisparity - d >= width || Math.abs(rightWinner - d) > 1) return Number.NaN;
      return Math.fround(
        minDisparity +
          d +
          ((costs[d - 1] - costs[d + 1]) / (2 * (Math.max(costs[d - 1], costs[d + 1]) - costs[d])) || 0),
      );
    });
    expect([...actual.subarray(y * width, (y + 1) * width)]).toEqual(expected);
    expect(expected.filter(Number.isFinite).length).toBeGreaterThan(width / 2);
  });

  test('pixels that a near square occludes take the depth of the wall, and the mesh is cut around it', () => {
    const isNear = (x, y) => x >= 50 && x < 80 && y >= 15 && y < 45;
    const sampleForeground = (x, y) => 160 + sampleNoise(x, y + 99) / 3;
    const left = createImage(110, 60, (x, y) => (isNear(x, y) ? sampleForeground(x, y) : sampleNoise(x, y) / 2));
    const right = createImage(110, 60, (x, y) =>
      isNear(x + 14, y) ? sampleForeground(x + 14, y) : sampleNoise(x + 4, y) / 2,
    );
    const { disparity, mesh } = reconstruct(left, right, { disparities: 20, baseline: 1, fov: 90 });
    const outliers = disparity.values.filter(
      (value, i) => Math.abs(value - (isNear(i % 110, Math.floor(i / 110)) ? 14 : 4)) > 1,
    );
    expect(disparity.matched[30 * 110 + 45]).toBe(0);
    expect(disparity.values[30 * 110 + 45]).toBeCloseTo(4, 0);
    expect(outliers.length).toBeLessThan(40);
    const depths = Array.from(mesh.cornerVertices, (vertex) => -mesh.positions[3 * vertex + 2]);
    expect(depths.filter((depth, i) => Math.abs(depth - depths[i - (i % 3)]) > 3)).toHaveLength(0);
    expect(boundsOf(mesh).max[2]).toBeCloseTo(-30 / 14, 0);
  });

  test('an image that is downsampled for matching gives full-resolution disparities', async () => {
    const built = await stereo({
      ...toTextures(createShiftedPair((x, y) => sampleWaves(x / 2, y / 2), 12, 200)),
      matchSize: 100,
      disparities: 24,
    });
    const map = readPfm({ path: '', bytes: built.outputs['.pfm'](0) });
    expect([map.width, map.height, getMedian(map.values)]).toEqual([200, 48, expect.closeTo(12, 1)]);
  });

  test.each([
    [
      'differ in size: the left is 96x48 and the right is 90x48',
      [createShiftedPair(sampleNoise, 8)[0], createShiftedPair(sampleNoise, 8, 90)[1]],
      {},
    ],
    ['swapped', createShiftedPair(sampleNoise, -8), {}],
    ['swapped', createShiftedPair(sampleNoise, -8), { disparities: 16 }],
    ['swapped', createShiftedPair(sampleWaves, -2), { disparities: 16 }],
    ['left image has no texture', createShiftedPair((x, y) => 100 + y + 3 * randomAt(1, x, y), 8), {}],
    ['do not match', createShiftedPair(sampleNoise, 500), {}],
    ['do not match', createShiftedPair(sampleNoise, 500), { disparities: 16 }],
    ['moved by more than 8 pixels', createShiftedPair(sampleNoise, 20), { disparities: 8 }],
    ['have no parallax', createShiftedPair(sampleNoise, 0), {}],
  ])('the cause is named: %s', async (cause, pair, params) => {
    await expect(stereo({ ...toTextures(pair), ...params })).rejects.toThrow(cause);
  });

  const getGrayChannel = ({ data }) => data.filter((_, i) => i % 4 === 0);
  const encodePng = (image, fields) => ({ bytes: encode({ ...image, ...fields }), mimeType: 'image/png' });
  test.each(
    Object.entries({
      grey: (image) => encodePng(image, { data: getGrayChannel(image), channels: 1 }),
      palette: (image) =>
        encodePng(image, {
          data: getGrayChannel(image).map((value) => 255 - value),
          channels: 1,
          palette: Array.from({ length: 256 }, (_, i) => [255 - i, 255 - i, 255 - i]),
        }),
      '16-bit': (image) => encodePng(image, { data: Uint16Array.from(image.data, (value) => 257 * value), depth: 16 }),
      alpha: (image) => encodePng(image, { data: image.data.map((value, i) => (i % 4 === 3 ? 100 : value)) }),
      JPEG: (image) => encodeJpeg(image),
    }),
  )('a %s pair opens', async (_, save) => {
    const [left, right] = await Promise.all(createShiftedPair(sampleWaves, 8).map(save));
    const built = await stereo({ left, right, disparities: 16 });
    expect(getMedian(readPfm({ path: '', bytes: built.outputs['.pfm'](0) }).values)).toBeCloseTo(8, 1);
  });

  test.each([
    [1, 0, 0],
    [2, 1, 0],
    [3, 1, 1],
    [4, 0, 1],
    [5, 0, 0],
    [6, 1, 0],
    [7, 1, 1],
    [8, 0, 1],
  ])('a photograph with Exif orientation %d is upright', async (orientation, right, bottom) => {
    const { bytes: plain } = await encodeJpeg(createImage(32, 16, (x, y) => (x < 8 && y < 8 ? 255 : 0)));
    const exif = [
      255,
      225,
      0,
      34,
      ...Buffer.from('Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0'),
      orientation,
      0,
      0,
      0,
      0,
      0,
      0,
    ];
    const { width, height, data } = await decodePhoto({
      bytes: Uint8Array.from([255, 216, ...exif, ...plain.subarray(2)]),
      mimeType: 'image/jpeg',
    });
    expect([width, height]).toEqual(orientation > 4 ? [16, 32] : [32, 16]);
    expect(data[4 * (bottom * (height - 1) * width + right * (width - 1))]).toBeGreaterThan(200);
  });
});

describe('unknown cameras', () => {
  const size = { width: 640, height: 480 };
  function createTiePoints(seed, { noise = 0.5, baseline = 1 } = {}) {
    const random = createRandom(seed);
    const rotation = multiplyQuats(
      quatFromAxisAngle([0, 1, 0], random.between(4, 14)),
      quatFromAxisAngle([random() - 0.5, 0, random() - 0.5], random.between(3, 9)),
    );
    const pose = {
      rotation,
      direction: vec3.normalize([1, random.between(-0.3, 0.3), random.between(-0.3, 0.3)]),
      focal: random.between(500, 900),
    };
    const cameras = camerasOf(pose, size, baseline);
    const ties = Array.from({ length: 200 }, (_, i) => {
      const point = [random.between(-1.6, 1.6), random.between(-1.3, 1.3), random.between(-8, -4)];
      const [x, y, u, v] = cameras
        .flatMap((camera) => project(camera, point))
        .map((value) => random.normal(value, noise));
      return i < 60 ? [x, y, 640 * random(), 480 * random()] : [x, y, u, v];
    });
    return { pose, ties };
  }

  test.each([1, 2, 3, 4, 5, 6, 7, 8])('with 30%% false matches, seed %d, the rotation is within a degree', (seed) => {
    const { pose, ties } = createTiePoints(seed);
    for (const focal of [pose.focal, undefined]) {
      const actual = estimatePose(ties, size, { focal });
      expect(getAngleDegrees(actual.rotation, pose.rotation)).toBeLessThan(1);
      expect(vec3.dot(actual.direction, pose.direction)).toBeGreaterThan(0.995);
      expect(actual.inliers.filter((tie) => ties.indexOf(tie) < 60).length).toBeLessThan(5);
    }
  });

  test('eight exact points are enough', () => {
    const { pose, ties } = createTiePoints(1, { noise: 0 });
    expect(getAngleDegrees(estimatePose(ties.slice(-8), size, pose).rotation, pose.rotation)).toBeLessThan(1e-3);
  });

  test.each([
    ['7 tie points are too few', createTiePoints(1).ties.slice(-7)],
    ['of 60 tie points agree', createTiePoints(1).ties.slice(0, 60)],
    ['taken from one position', createTiePoints(1, { baseline: 0, noise: 0.3 }).ties],
  ])('the cause is named: %s', (cause, ties) => {
    expect(() => estimatePose(ties, size)).toThrow(cause);
  });

  test('two photographs alone reconstruct the terrain up to scale', () => {
    const { shots, reconstruction } = runAerialDemo(3);
    const baseline = vec3.distance(shots[0].camera.position, shots[1].camera.position);
    const { pose, mesh } = reconstruct(shots[0].picture, shots[1].picture, { fov: 62, baseline });
    const angle = Math.acos(vec3.dot(shots[0].camera.across, shots[1].camera.across)) * (180 / Math.PI);
    expect(getAngleDegrees(pose.rotation, [0, 0, 0, 1])).toBeCloseTo(angle, 0);
    const getMedianDistance = ({ positions }, from) =>
      getMedian(
        new Float32Array(positions.length / 3).map((_, i) => vec3.distance(vec3.fromArray(positions, i), from)),
      );
    expect(
      getMedianDistance(mesh, [0, 0, 0]) / getMedianDistance(reconstruction.mesh, shots[0].camera.position),
    ).toBeCloseTo(1, 1);
  });
});

test('with no flags, the terrain is reconstructed to within 0.3% of its size', async () => {
  const built = await stereo({}, { seed: 2 });
  const { report } = summarize(compile(built), 4);
  expect(report.rmsError / report.size).toBeLessThan(0.003);
  expect(toMesh(built).positions.length).toBeGreaterThan(50_000);
});

test.each([
  '1.5,2,3,-4\n5,6,7,8',
  '\uFEFFxl;yl;xr;yr\r\n1,5;2;3;-4;\r\n\r\n5;6;7;8;\r\n;;;;\r\n',
  '# marked\n1.5  2 3 −4 # a corner\n 5 6 7 8\n',
  'sep=,\n"1.5", "2","3","-4"\r5,6,7,8,,',
  '1.5\t2\t3\t-4\n5\t6\t7\t8',
  'Right X (px),right_y,Left X,left y\n3,-4,1.5,2\n7,8,5,6',
  '# x1 x2 y1 y2\n1.5 3 2 -4\n5 7 6 8',
  'Survey of 2027\n\nid,note,xl,yl,xr,yr\n,,px,px,px,px\n1,"door, top",1.5,2,3,-4\n2,,5,6,7,8',
  '\tx0\ty0\tx1\ty1\n0\t1.5\t2\t3\t-4\n1\t5\t6\t7\t8',
  ',1.5,2,3,-4\n,5,6,7,8',
])('tie points are read from %j', (text) => {
  expect(readTiePoints({ path: 'a.csv', bytes: new TextEncoder().encode(text) })).toEqual([
    [1.5, 2, 3, -4],
    [5, 6, 7, 8],
  ]);
});

test.each([
  ['1,2,3,4\n#VALUE!,2,3,4', /a\.csv:2: "#VALUE!" is not a number/],
  ['#N/A,2,3,4\n1,2,3,4', /a\.csv:1: "#N\/A" is not a number/],
  ['a,b,c,d,e\n0,1,2,3,4', /5 numbers.*name these four/s],
  ['xl,yl,xr,yr\n', /no tie points/],
])('the tie points %j are rejected', (text, message) => {
  expect(() => readTiePoints({ path: 'a.csv', bytes: new TextEncoder().encode(text) })).toThrow(message);
});

test('a short line of tie points is named', () => {
  expect(() => readTiePoints({ path: 'a.csv', bytes: new TextEncoder().encode('1,2,3,4\n1,2,3') })).toThrow(
    /a\.csv:2.*3 numbers/s,
  );
});
