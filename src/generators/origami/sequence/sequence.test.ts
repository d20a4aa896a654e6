import * as k from 'kineform';
import {
  cornersAt,
  flatFaultsOf,
  foldSequence,
  MODELS,
  origami,
  patternAt,
  strainAt,
  turnAboutLine,
} from 'kineform/origami';
import { describe, expect, test } from 'vitest';
import { findLayerCrossings, getMaxPenetration } from '../../../../test/support/paper.ts';
import { computeSignedArea } from '../../../geometry/polygon/outline.ts';
import { transformPoint } from '../../../math/affine.ts';
import * as vec2 from '../../../math/vec2.ts';
import * as vec3 from '../../../math/vec3.ts';
import { computeMaxSeparation, toSpace } from '../motion.ts';
import { containsPoint } from '../plane.ts';
import { SequenceInterpreter } from './sequence.ts';

const PROGRESS_SAMPLES = Array.from({ length: 21 }, (_, i) => i / 20);
const isFlat = (motion, progress) => cornersAt(motion, progress).every(([, , z]) => Math.abs(z) < 1e-6);
const getPosition = (motion, progress, sheetPoint) =>
  toSpace(
    motion.poseAt(progress).places[motion.facets.findIndex(({ ring }) => containsPoint(ring, sheetPoint))],
    sheetPoint,
  );
const getExtent = (motion, axis) => {
  const values = cornersAt(motion, 1).map((vertex) => vertex[axis]);
  return Math.max(...values) - Math.min(...values);
};

describe.each(Object.keys(MODELS))('the %s', (name) => {
  const { folds, finished } = foldSequence(MODELS[name]);

  test('preserves edge lengths and never tears', () => {
    for (const { motion } of folds) {
      expect(Math.max(...PROGRESS_SAMPLES.map((progress) => strainAt(motion, progress)))).toBeLessThan(1e-6);
      expect(
        Math.max(strainAt(motion, 1), ...PROGRESS_SAMPLES.map((progress) => computeMaxSeparation(motion, progress))),
      ).toBeLessThan(1e-6);
      expect(motion.facets.reduce((sum, { ring }) => sum + computeSignedArea(ring), 0)).toBeCloseTo(1, 9);
    }
  });

  test('starts each move where the last one ended', () => {
    for (const [i, { motion }] of folds.entries()) {
      const next = folds[i + 1]?.motion ?? finished;
      const jumps = next.facets
        .map(({ ring }) => vec2.centroid(ring))
        .map((sheetPoint) => vec3.distance(getPosition(motion, 1, sheetPoint), getPosition(next, 0, sheetPoint)));
      expect(Math.max(...jumps)).toBeLessThan(1e-6);
    }
  });

  test('ends each flat step with a valid layer order', () => {
    const flat = folds.filter(({ motion }) => isFlat(motion, 1));
    expect(folds.length - flat.length).toBe(name === 'crane' ? 2 : 0);
    for (const { motion } of flat) expect(findLayerCrossings(motion, 1)).toEqual([]);
    expect(flatFaultsOf(patternAt(flat.at(-1).motion, 1))).toEqual({ kawasaki: [], maekawa: [] });
  });

  test('never self-intersects while folding', () => {
    const depths = folds.flatMap(({ motion }) =>
      [0.2, 0.45, 0.7, 0.95].map((progress) => getMaxPenetration(motion, progress)),
    );
    expect(Math.max(...depths)).toBeLessThan(1e-6);
  });

  test('keeps a later crease flat until its step', () => {
    // Two final facets within one current facet have a later crease between them, so their distance equals that on the
    // flat sheet.
    const centroids = finished.facets.map(({ ring }) => vec2.centroid(ring));
    const first = folds[0].motion;
    expect(first.facets).toHaveLength(2);
    for (const { ring } of first.facets) {
      const [a, ...others] = centroids.filter((sheetPoint) => containsPoint(ring, sheetPoint));
      for (const b of others)
        expect(vec3.distance(getPosition(first, 0.5, a), getPosition(first, 0.5, b))).toBeCloseTo(
          vec3.distance([...a, 0], [...b, 0]),
          9,
        );
    }
    const counts = folds.map(({ faces }) => faces);
    expect(counts).toEqual(counts.toSorted((a, b) => a - b));
  });
});

test('the brute-force crossing test detects a flap inserted into a closed fold', () => {
  const { finished } = foldSequence('valley A to B\nvalley A to D');
  const { places, layers } = finished.poseAt(1);
  expect(findLayerCrossings(finished, 1)).toEqual([]);
  const swapped = layers.map((layer) => (Math.abs(layer) < 1 ? -layer : layer));
  expect(findLayerCrossings({ ...finished, poseAt: () => ({ places, layers: swapped }) }, 1)).not.toEqual([]);
});

test('the brute-force penetration test detects a flap pushed through the sheet', () => {
  const { motion } = foldSequence('valley A to B').folds[0];
  const [rest, flap] = motion.poseAt(0.5).places;
  // The flap reaches 0.1 below the sheet, and the sheet 0.2 past the flap.
  const pushed = flap.map((value, i) => value + ([0.2, 0.1, -0.1][i - 9] ?? 0));
  expect(getMaxPenetration({ ...motion, poseAt: () => ({ places: [rest, pushed] }) }, 0)).toBeCloseTo(0.2, 9);
});

test.each([1, 2, 3, 4, 5, 6, 7, 8])('random folds of seed %i are rejected, or leave a valid folded state', (seed) => {
  const random = k.createRandom(seed);
  const pick = (choices) => choices[Math.floor(random() * choices.length)];
  const pickPoint = () => pick(['A', 'B', 'C', 'D', 'O', 'AB', 'BC', 'CD', 'DA']);
  const pickLine = () =>
    pick([`${pickPoint()} to ${pickPoint()}`, `through ${pickPoint()} at ${pick([0, 20, 45, 90, 110, 160])}`]);
  const pickSimpleFold = () =>
    `${pick(['valley', 'mountain'])} ${pickLine()}${pick(['', `, flap ${pickPoint()}`, ', 1 layer', ', 2 layers'])}`;
  const pickComplexFold = () =>
    `${pick(['inside reverse', 'outside reverse', 'squash', 'petal'])} ${pickPoint()} ${pickLine()}`;
  const interpreter = new SequenceInterpreter();
  const lines = [];
  for (let attempt = 0; attempt < 150 && lines.length < 6; attempt++) {
    const next = lines.length % 2 && attempt < 130 ? pickComplexFold() : pickSimpleFold();
    try {
      interpreter.execute(next, { line: lines.length + 1 });
    } catch (error) {
      if (!k.isInputError(error)) throw error;
      continue;
    }
    lines.push(next);
    const { motion } = interpreter.folds.at(-1);
    expect(findLayerCrossings(motion, 1), lines.join('\n')).toEqual([]);
    expect(Math.max(strainAt(motion, 1), computeMaxSeparation(motion, 1)), lines.join('\n')).toBeLessThan(1e-6);
    expect(strainAt(motion, 0.35), lines.join('\n')).toBeLessThan(0.05);
  }
  expect(lines.length).toBeGreaterThan(2);
});

test('a reverse fold of a flap that is held closed further back is rigid, or is rejected', () => {
  const text =
    'valley through DA at 20\ninside reverse O CD to A\nvalley through BC at 90\ninside reverse AB through DA at 110';
  const { motion } = foldSequence(text).folds.at(-1);
  expect(
    Math.max(
      ...PROGRESS_SAMPLES.flatMap((progress) => [strainAt(motion, progress), computeMaxSeparation(motion, progress)]),
    ),
  ).toBeLessThan(1e-6);
  const constrained = 'mountain A to CD\ninside reverse B B to C\nvalley through A at 110\ninside reverse D BC to CD';
  expect(() => foldSequence(constrained, 'a.origami')).toThrow(/a.origami:4: .*stretching the paper/);
});

test('the crane goes through the square base and the bird base, and spreads its wings', () => {
  const { folds, finished } = foldSequence(MODELS.crane);
  const square = folds.findLast(({ verb }) => verb === 'squash');
  const petal = folds.find(({ verb }) => verb === 'petal');
  expect([getExtent(square.motion, 0), getExtent(square.motion, 1)]).toEqual(
    [0, 1].map(() => expect.closeTo(Math.SQRT1_2, 9)),
  );
  expect(getExtent(petal.motion, 1)).toBeCloseTo(1, 9);
  expect(getExtent(finished, 2)).toBeGreaterThan(0.6);
});

test('the coming crease is bold, and an old one thin', () => {
  const getEdgeStyles = ({ motion }) => motion.joints.map(({ a, sideA }) => motion.facets[a].inks[sideA]).sort();
  const { folds } = foldSequence('crease A to B\ncrease A to D');
  expect(folds.map(getEdgeStyles)).toEqual([['bold'], ['bold', 'bold', 'thin', 'thin']]);
});

test('a valley comes toward the viewer, a mountain goes away, and a count of layers moves only those', () => {
  const getHeights = (text) => cornersAt(foldSequence(text).folds[0].motion, 0.5).map(([, , z]) => z);
  expect([Math.max(...getHeights('valley A to B')), Math.min(...getHeights('mountain A to B'))]).toEqual([
    expect.closeTo(0.5, 9),
    expect.closeTo(-0.5, 9),
  ]);
  const getFaceCount = (option) => foldSequence(`valley A to C\nvalley C to O${option}`).folds[1].faces;
  expect([getFaceCount(''), getFaceCount(', 1 layer')]).toEqual([4, 3]);
});

test("turnAboutLine reproduces McMains's mkvar example", () => {
  const cosine = Math.cos(-0.7);
  const sine = Math.sin(-0.7);
  const rotated = transformPoint(turnAboutLine([0, 0, 0], [-1, 1, 0], (0.7 * 180) / Math.PI), [0, -1, 0]);
  expect(vec3.distance(rotated, [0.5 - 0.5 * cosine, -0.5 * cosine - 0.5, -Math.SQRT1_2 * sine])).toBeLessThan(1e-9);
});

test.each([
  ['valley A to B\nvalley along A-D', 2, 'misses the paper'],
  ['valey A to B', 1, 'valley'],
  ['valley A to X', 1, 'the name of a point'],
  ['valley A to B\n\nvalley A to B', 3, 'coincide'],
  ['P = 0,5 from A to B', 1, 'comma'],
  ['P = 2 from A to B', 1, 'misses the paper'],
  ['valley A to B, by 90\nvalley A to D', 2, 'no longer lies flat'],
  ['squash A through O at 0', 1, 'folded edge'],
  ['inside reverse A through O at 0', 1, 'no spine'],
])('%j is rejected on line %i', (text, line, expectedText) => {
  let error;
  try {
    foldSequence(text, 'a.origami');
  } catch (thrown) {
    error = thrown;
  }
  expect(error.at).toMatchObject({ file: 'a.origami', line });
  expect(`${error.message} ${error.hint}`).toContain(expectedText);
});

test('each step has a numbered caption, and --duration scales them all', async () => {
  const [normal, scaled] = await Promise.all([origami({ model: 'cup' }), origami({ model: 'cup' }, { duration: 3 })]);
  expect(normal.markers.map(({ caption }) => caption).slice(-2)).toEqual(['5. Fold the other behind', 'The cup']);
  expect(scaled.markers[3].time / 3).toBeCloseTo(normal.markers[3].time / normal.duration, 9);
});
