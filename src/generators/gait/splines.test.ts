import { describe, expect, test } from 'vitest';
import { DEFAULT_W, sampleTimes } from '../../../test/support/figures.ts';
import { createLegShape } from '../../rig/leg-shape.ts';
import { angleCurves, readSplines, resampled, STYLES, withAngle, withValue, writeSplines } from './index.ts';
import { poseLeg, solveLegAngles } from './legs.ts';
import { MIRROR_ROWS } from './splines.ts';

const parseText = (text, notice) => readSplines({ path: 'a.w', bytes: new TextEncoder().encode(text) }, notice);
const defaultSplines = parseText(DEFAULT_W);

describe('splines', () => {
  test('with several segments interpolate their values and are C1 at the join with their mirror rows', () => {
    const { splines } = STYLES.silly;
    const curves = angleCurves(splines);
    const h = 1e-6;
    splines.rows.forEach((values, row) => {
      for (const [i, value] of values.entries()) expect(curves[row](i / (values.length - 1))).toBeCloseTo(value, 9);
      const curve = curves[row];
      const mirrorCurve = curves[MIRROR_ROWS[row]];
      expect((curve(1) - curve(1 - h)) / h).toBeCloseTo((mirrorCurve(h) - mirrorCurve(0)) / h, 1);
    });
  });

  test.each([defaultSplines, resampled(defaultSplines, 5)])(
    'keep their endpoints linked when $kind values are edited',
    (splines) => {
      for (const row of [0, 1, 2, 3, 4]) {
        expect(withValue(splines, row, 0, 77).rows[MIRROR_ROWS[row]].at(-1)).toBe(77);
        for (const phase of sampleTimes(0, 1, 7)) {
          const edited = withAngle(splines, row, phase, 41);
          expect(angleCurves(edited)[row](phase)).toBeCloseTo(41, 9);
          expect(edited.rows.map((values) => values.at(-1))).toEqual(
            MIRROR_ROWS.map((mirror) => edited.rows[mirror][0]),
          );
        }
      }
    },
  );

  test('inverse kinematics recovers the angles of a forward-kinematics pose', () => {
    for (const angles of [
      [20, 30],
      [-70, 110],
      [-100, 5],
    ])
      expect(solveLegAngles(createLegShape(), poseLeg(createLegShape(), ...angles).ankle)).toEqual(
        angles.map((angle) => expect.closeTo(angle, 6)),
      );
  });
});

describe('a .w file', () => {
  test('round-trips', () => {
    expect(writeSplines(defaultSplines)).toBe(DEFAULT_W);
    for (const { splines } of Object.values(STYLES))
      expect(parseText(writeSplines(splines), expect.unreachable)).toEqual(splines);
  });

  test.each([
    ['CRLF line endings and a byte order mark', `\uFEFF${DEFAULT_W.replaceAll('\n', '\r\n')}`],
    ['tabs and blank lines', DEFAULT_W.replaceAll(' ', '\t').replaceAll('\n', ' \n\n')],
    ['commas', DEFAULT_W.replaceAll(' ', ',')],
    ['commas and spaces', DEFAULT_W.replaceAll(' ', ', ')],
    ['comments', `# A walk\n${DEFAULT_W.replaceAll('\n', ' # row\n')}`],
    ['decimal commas', DEFAULT_W.replace(/\d+/g, '$&,0').replaceAll(' ', ';')],
    ['Unicode minus signs', DEFAULT_W.replaceAll('-', '−')],
  ])('parses identically with %s', (_, text) => expect(parseText(text)).toEqual(defaultSplines));

  test.each([
    [DEFAULT_W.replace('120 ', ''), 'a.w:2:1: row 2 (back knee): found 3 numbers, expected 4'],
    [`\n${DEFAULT_W.replace('19', '19 1')}`, 'a.w:6:1: row 5 (torso): found 5 numbers, expected 4'],
    [`segments 4\n${DEFAULT_W}`, 'row 1 (back leg): found 4 numbers, expected 5'],
    [DEFAULT_W.replace('-10', 'ten'), 'a.w:3:5: row 3 (front leg): "ten" is not an angle'],
    [DEFAULT_W.replace('0 19 -14 0', ''), 'row 5 (torso): the row is missing'],
    [`${DEFAULT_W}1 2 3 4`, 'a.w:6:1: row 6'],
    ['segments 0', 'takes exactly one count'],
  ])('reports the location of error %#', (text, message) => expect(() => parseText(text)).toThrow(message));

  test('with mismatched endpoints is repaired with a notice', () => {
    const notices = [];
    expect(parseText(DEFAULT_W.replace('5 -30', '5 -20'), (notice) => notices.push(notice))).toEqual(defaultSplines);
    expect(notices).toEqual([expect.stringContaining('row 1 (back leg) ends at -20')]);
  });
});
