import { morphShapes } from '../../dist/generators/morph/flat.js';
import { computeSignedArea, findEdgeIntersection } from '../../dist/geometry/polygon/outline.js';
import { CONCAVE } from '../../test/support/outlines.js';
import { assertClose } from '../harness.js';

const createWavyRing = (waves) =>
  Array.from({ length: 1000 }, (_, i) => {
    const angle = (2 * Math.PI * i) / 1000;
    const radius = 100 + 20 * Math.sin((2 * Math.PI * waves * i) / 1000);
    return [radius * Math.cos(angle), radius * Math.sin(angle)];
  });

const FROM = createWavyRing(5);
const TO = createWavyRing(8);
const PLAIN = { match: 'arc-length', path: 'linear' };
const parseRing = (data) =>
  data
    .slice(1, -1)
    .split('L')
    .map((pair) => pair.split(/[ ,]/).map(Number));
const loadFlubber = async () => (await import('flubber')).default.interpolate;
const assertSameArea = (ours, theirs) =>
  assertClose(Math.abs(computeSignedArea(parseRing(ours)) / computeSignedArea(parseRing(theirs))), 1, 0.02, 'areas');

const crossings = {
  name: 'morph-concave',
  peer: 'flubber',
  async setUp() {
    const interpolate = await loadFlubber();
    const shapes = Object.values(CONCAVE);
    const pairs = shapes.flatMap((from, i) => shapes.slice(i + 1).map((to) => [from, to]));
    const countSelfIntersections = (morphs) =>
      morphs
        .flatMap((interpolateShape) =>
          Array.from({ length: 59 }, (_, i) => findEdgeIntersection([parseRing(interpolateShape((i + 1) / 60))])),
        )
        .filter(Boolean).length;
    return {
      ours: () => pairs.map((pair) => morphShapes(...pair)),
      theirs: () => pairs.map((pair) => interpolate(...pair, { maxSegmentLength: 0.25 })),
      check: (actual, expected) =>
        `${countSelfIntersections(actual)} against ${countSelfIntersections(expected)} of ${59 * pairs.length} frames cross themselves`,
      runs: 3,
    };
  },
};

export default [
  {
    name: 'morph-set-up',
    peer: 'flubber',
    goal: 2,
    async setUp() {
      const interpolate = await loadFlubber();
      return {
        ours: () => morphShapes(FROM, TO, PLAIN),
        theirs: () => interpolate(FROM, TO),
        check: (actual, expected) => assertSameArea(actual(0.5), expected(0.5)),
        runs: 31,
        warmUps: 10,
      };
    },
  },
  {
    name: 'morph-frame',
    peer: 'flubber',
    goal: 2,
    async setUp() {
      const actual = morphShapes(FROM, TO, PLAIN);
      const expected = (await loadFlubber())(FROM, TO);
      return {
        ours: (run) => actual(0.5 + run / 1000),
        theirs: (run) => expected(0.5 + run / 1000),
        check: assertSameArea,
        runs: 101,
        warmUps: 30,
      };
    },
  },
  { name: 'morph-least-work', setUp: () => ({ ours: () => morphShapes(FROM, TO), runs: 3 }) },
  crossings,
];
