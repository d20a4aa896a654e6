import * as k from 'kineform';
import {
  collapse,
  cornersAt,
  flatFaultsOf,
  foldSequence,
  MODELS,
  origami,
  patternAt,
  readFold,
  readSvgPattern,
  strainAt,
  turnAboutLine,
  writeFold,
  writeSvgPattern,
} from 'kineform/origami';
import { expect, test, vi } from 'vitest';
import { findLayerCrossings } from '../../../../test/support/paper.ts';
import { createMiura, createYoshimura } from '../../../../test/support/patterns.js';
import { invertAffine, multiplyAffines, transformPoint } from '../../../math/affine.ts';
import { BlockMatrix } from './block-matrix.ts';
import { alignPose } from './poses.ts';
import { FoldSolver } from './solver.ts';

const createFile = (path, text) => ({ path, bytes: new TextEncoder().encode(text) });
const parseFold = (json, frame) => readFold(createFile('a.fold', JSON.stringify(json)), frame);
const parseSvg = (body) =>
  readSvgPattern(createFile('a.svg', `<svg><rect width="100" height="100" fill="white" stroke="black"/>${body}</svg>`));
const createLine = (from, to, stroke, attributes = '') => `<path d="M${from}L${to}" stroke="${stroke}" ${attributes}/>`;
const countAssignments = ({ assignments }, kind) => assignments.filter((assignment) => assignment === kind).length;
const computeMaxStrain = (motion) => Math.max(...Array.from({ length: 41 }, (_, i) => strainAt(motion, i / 40)));

const SQUARE = {
  vertices_coords: [
    [0, 0],
    [1, 0],
    [1, 1],
    [0, 1],
  ],
  edges_vertices: [
    [0, 1],
    [1, 2],
    [2, 3],
    [3, 0],
    [1, 3],
  ],
  edges_assignment: [...'BBBBV'],
};

test.each([1e-3, 1, 1e3])('a Miura fold of scale %d gets its faces, and folds flat with under 1% strain', (scale) => {
  const file = createMiura(5, 4);
  const pattern = parseFold({
    ...file,
    vertices_coords: file.vertices_coords.map((point) => point.map((x) => x * scale)),
  });
  const motion = collapse(pattern);
  expect([pattern.faces.length, motion.foldsFlat, flatFaultsOf(pattern)]).toEqual([
    20,
    true,
    { kawasaki: [], maekawa: [] },
  ]);
  expect(computeMaxStrain(motion)).toBeLessThan(0.01);
  expect(Math.max(motion.angleError, strainAt(motion, 1))).toBeLessThan(1e-9);
});

test("while folding, a Miura fold's two angles keep the ratio of a rigid vertex", () => {
  const motion = collapse(parseFold(createMiura(4, 4, 0.5)));
  const { points, edges, forms } = patternAt(motion, 0.5);
  const getTangents = (isStraight) =>
    edges.flatMap(([a, b], i) =>
      Math.abs(forms[0].degrees[i]) > 10 && Math.abs(points[a][1] - points[b][1]) < 1e-6 === isStraight
        ? [Math.tan((Math.abs(forms[0].degrees[i]) * Math.PI) / 360)]
        : [],
    );
  const getMean = (values) => values.reduce((a, b) => a + b) / values.length;
  expect(getMean(getTangents(true)) / getMean(getTangents(false))).toBeCloseTo(0.5 / Math.hypot(0.5, 1), 1);
});

test('a fold stops at its angle, times the amount', () => {
  const getFinalAngle = (amount) =>
    Math.max(
      ...patternAt(collapse(parseFold({ ...SQUARE, edges_foldAngle: [0, 0, 0, 0, 120] }), amount), 1).forms[0].degrees,
    );
  expect([getFinalAngle(1), getFinalAngle(0.25)]).toEqual([expect.closeTo(120, 2), expect.closeTo(30, 2)]);
});

test('frames inherit from their parent, and are folded in order', () => {
  const createFrame = (degrees) => ({ frame_parent: 0, frame_inherit: true, edges_foldAngle: [0, 0, 0, 0, degrees] });
  const file = { ...SQUARE, edges_foldAngle: [0, 0, 0, 0, 100], file_frames: [createFrame(40)] };
  const motion = collapse(parseFold(file));
  expect([0.5, 1].map((progress) => Math.round(Math.max(...patternAt(motion, progress).forms[0].degrees)))).toEqual([
    100, 40,
  ]);
  expect(parseFold(file, 1).forms).toHaveLength(1);
});

test("the vertices that fail Kawasaki's and Maekawa's conditions are named", () => {
  const skewed = createMiura(2, 2);
  const flipped = createMiura(2, 2);
  skewed.vertices_coords[1][0] += 0.2;
  flipped.edges_assignment[flipped.edges_assignment.indexOf('M')] = 'V';
  expect([skewed, flipped].map((file) => flatFaultsOf(parseFold(file)))).toEqual([
    { kawasaki: [4], maekawa: [] },
    { kawasaki: [], maekawa: [4] },
  ]);
});

test('a pattern that meets both conditions but has no layer order is not flat-foldable', () => {
  const file = createMiura(2, 2);
  const swap = { M: 'V', V: 'M' };
  const assignments = file.edges_vertices.map(([a, b], i) =>
    b === a + 1 ? (swap[file.edges_assignment[i]] ?? 'B') : file.edges_assignment[i],
  );
  const pattern = parseFold({ ...file, edges_assignment: assignments });
  expect([flatFaultsOf(pattern), collapse(pattern).foldsFlat]).toEqual([{ kawasaki: [], maekawa: [] }, false]);
});

test.each([
  [{ edges_assignment: [...'BBBBX'] }, 'edge 4 has the assignment "X"'],
  [{ edges_assignment: [...'BBBB'] }, '4 entries for 5 edges'],
  [{ edges_foldAngle: [0, 0, 0, 0, -90] }, 'edge 4 has the assignment "V" but the angle -90'],
  [{ faces_vertices: [[0, 1, 7]] }, 'face 0 uses vertex 7'],
  [{ edges_vertices: [[0, 1]], edges_assignment: ['B'] }, 'enclose no paper'],
  [{ file_frames: [{ frame_parent: 1, frame_inherit: true }] }, 'frame 1 cannot inherit'],
])('%j is rejected', (change, message) => {
  expect(() => parseFold({ ...SQUARE, ...change })).toThrow(message);
});

test('an SVG is split at line intersections, and its colours and opacities give the fold angles', () => {
  const pattern = parseSvg(
    createLine('0 0', '100 100.1', '#ed1c24', 'opacity="50%"') + createLine('100 0', '0 100', 'blue'),
  );
  expect([pattern.points.length, pattern.faces.length]).toEqual([5, 4]);
  expect(new Set(pattern.forms[0].degrees)).toEqual(new Set([0, -90, 180]));
  expect(() => parseSvg(createLine('0 0', '100 100', 'cyan'))).toThrow('"cyan"');
});

test.each(['helmet', 'cup', 'swan'])('the %s round-trips through .fold and .svg', (name) => {
  const { finished } = foldSequence(MODELS[name]);
  const pattern = patternAt(finished, 1);
  const copies = [
    readFold(createFile('a.fold', writeFold(finished, 1, 1, name))),
    readSvgPattern(createFile('a.svg', writeSvgPattern(pattern, name))),
  ];
  const getCounts = (candidate) => [
    candidate.faces.length,
    countAssignments(candidate, 'M'),
    countAssignments(candidate, 'V'),
  ];
  const getDiameter = (motion) => {
    const corners = cornersAt(motion, 1);
    return Math.max(...corners.flatMap((a) => corners.map((b) => Math.hypot(...a.map((x, i) => x - b[i])))));
  };
  for (const copy of copies) {
    const motion = collapse(copy);
    expect([getCounts(copy), motion.foldsFlat]).toEqual([getCounts(pattern), true]);
    expect(getDiameter(motion)).toBeCloseTo(getDiameter(finished), 2);
  }
  const exact = collapse(pattern);
  expect(Math.max(exact.angleError, strainAt(exact, 1))).toBeLessThan(1e-9);
});

test('the solved layer order passes the brute-force crossing test', () => {
  const motion = collapse(patternAt(foldSequence(MODELS.helmet).finished, 1));
  const { places, layers } = motion.poseAt(1);
  const inverse = invertAffine(places[0]);
  const aligned = {
    ...motion,
    poseAt: () => ({ layers, places: places.map((transform) => multiplyAffines(inverse, transform)) }),
  };
  expect(findLayerCrossings(aligned, 1)).toEqual([]);
});

test('a title stays text in the .svg', async () => {
  const result = await origami({ file: { name: '<b>&.fold', text: JSON.stringify(SQUARE) } });
  expect(await result.outputs['.svg'](0)).not.toContain('<b>');
});

test.each([
  ['Miura', createMiura(30, 30)],
  ['Yoshimura', createYoshimura(24, 24, 12)],
])('a large %s pattern folds as rigid origami, without the bar-and-hinge solver', (_, file) => {
  const minimize = vi.spyOn(FoldSolver.prototype, 'minimize');
  const motion = collapse(parseFold(file));
  expect(minimize).not.toHaveBeenCalled();
  minimize.mockRestore();
  expect(Math.max(...[0.1, 0.37, 0.62, 0.9].map((progress) => strainAt(motion, progress)))).toBeLessThan(0.003);
  expect(strainAt(motion, 1)).toBeLessThan(1e-6);
  expect(motion.angleError).toBeLessThan(8);
});

test('alignPose undoes a rigid transform', () => {
  const random = k.createRandom(2);
  const points = Array.from({ length: 20 }, () => [random(), random(), 0]);
  for (const degrees of [3, 90, 180]) {
    const rotation = turnAboutLine([1, 2, 3], [random(), random(), random()], degrees);
    const [rotated, original] = [points.map((point) => transformPoint(rotation, point)), points].map((pointSet) =>
      Float64Array.from(pointSet.flat()),
    );
    expect([...alignPose(rotated, original)]).toEqual(Array.from(original, (value) => expect.closeTo(value, 9)));
  }
});

test('the sparse Cholesky solver inverts a dense matrix-vector product', () => {
  const random = k.createRandom(1);
  const points = Array.from({ length: 60 }, () => [random(), random()]);
  const pairs = points.flatMap((_, a) => [1, 7, 12].filter((step) => a + step < 60).map((step) => [a, a + step]));
  const matrix = new BlockMatrix(points, pairs);
  const x = Float64Array.from({ length: 180 }, () => random());
  const product = x.map((value) => 0.1 * value);
  for (const pair of pairs) {
    const gradient = Float64Array.from({ length: 6 }, () => random() - 0.5);
    const rows = pair.flatMap((node) => [3 * node, 3 * node + 1, 3 * node + 2]);
    for (const [i, row] of rows.entries())
      for (const [j, column] of rows.entries()) product[row] += 2 * gradient[i] * gradient[j] * x[column];
    for (const [i, a] of pair.entries())
      for (const [j, b] of pair.entries())
        matrix.addOuterProduct(matrix.getBlockOffset(a, b), 2, gradient, 3 * i, 3 * j);
  }
  matrix.factor(0.1);
  matrix.solve(product);
  expect([...product]).toEqual(Array.from(x, (value) => expect.closeTo(value, 10)));
});

test('only a pattern with unreachable angles warns of non-convergence', async () => {
  const getConvergenceWarnings = async (pattern) => {
    const notices = [];
    await origami(
      { file: { name: 'a.fold', text: JSON.stringify(pattern) } },
      { notice: (text) => notices.push(text) },
    );
    return notices.filter((text) => text.includes('did not converge'));
  };
  const valid = createMiura(2, 2);
  // No degree-4 vertex can have all its fold angles at 90 degrees.
  const square = { ...valid, edges_foldAngle: valid.edges_assignment.map((kind) => ({ B: 0, M: -90, V: 90 })[kind]) };
  expect([await getConvergenceWarnings(valid), await getConvergenceWarnings(square)]).toEqual([
    [],
    [expect.stringMatching(/\d+ degrees/)],
  ]);
});
