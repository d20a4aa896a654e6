import { readdirSync, readFileSync } from 'node:fs';
import { collapse, origami, readFold, readSvgPattern } from 'kineform/origami';
import { expect, test } from 'vitest';
import { toSpace } from '../../src/generators/origami/motion.ts';
import { computeFacetTransforms, computeRigidPose } from '../../src/generators/origami/pattern/poses.ts';
import { createSheet } from '../../src/generators/origami/pattern/sheet.ts';
import * as vec2 from '../../src/math/vec2.ts';
import * as vec3 from '../../src/math/vec3.ts';
import { getCorpusPath } from '../support/command.ts';

const names = readdirSync(getCorpusPath('fold'), { recursive: true }).filter((name) => /\.(fold|svg)$/.test(name));
const readFixture = (name) => ({ path: name, bytes: readFileSync(getCorpusPath(`fold/${name}`)) });

const FLAT = { foldsFlat: true, kawasaki: [], maekawa: [] };
const EXPECTED_REPORTS = {
  'flat-folder/kabuto-minimal.fold': { ...FLAT, faces: 18 },
  'flat-folder/kabuto.fold': { ...FLAT, faces: 18 },
  'flat-folder/crane.fold': FLAT,
  'flat-folder/house.fold': FLAT,
  'flat-folder/pinwheel.fold': FLAT,
  'flat-folder/not-foldable-twist.fold': { ...FLAT, foldsFlat: false },
  'gpl-rabbit-ear/crane.fold': FLAT,
  'gpl-rabbit-ear/wavy-miura-no-faces.fold': { faces: 64, foldsFlat: false },
  'origami-simulator/miura-ori.svg': FLAT,
  'spec/diagonal-folded.fold': { ...FLAT, faces: 2 },
};
/** These patterns have inconsistent angles, so no sheet can reach them all. */
const INEXACT = /wavy-miura|traditionalCrane/;
/** These are folded in steps by hand, and stretch when all creases move at once. */
const STEPPED = /crane|flappingBird/i;

test.each(names)('%s opens and folds, and its .fold and .svg open again', async (name) => {
  const result = await origami({ file: readFixture(name) });
  const report = result.reportAt(result.duration);
  expect(report).toMatchObject(EXPECTED_REPORTS[name] ?? {});
  expect(report.maxStrain).toBeLessThan(/miura-ori|waterbomb/.test(name) ? 0.01 : STEPPED.test(name) ? 0.2 : 0.05);
  expect(report.strain).toBeLessThan(INEXACT.test(name) ? 0.06 : 0.02);
  if (report.foldsFlat && name.endsWith('.fold')) expect(Math.max(report.strain, report.angleError)).toBeLessThan(1e-8);
  if (!INEXACT.test(name)) expect(report.angleError).toBeLessThan(10);
  const exportFile = async (extension) => ({
    path: extension,
    bytes: Buffer.from(await result.outputs[extension](result.duration)),
  });
  expect(readSvgPattern(await exportFile('.svg')).faces).toHaveLength(report.faces);
  expect(readFold(await exportFile('.fold')).faces.length).toBeGreaterThanOrEqual(report.faces);
});

const readPattern = (name) => (name.endsWith('.svg') ? readSvgPattern : readFold)(readFixture(name));

/** The pairwise distances between the sheet's four corners in a pose. Opposite corners have adjacent indices. */
function getCornerDistances({ facets }, places) {
  const vertices = facets.flatMap(({ ring }, i) =>
    ring.map((sheetPoint) => ({ sheetPoint, position: toSpace(places[i], sheetPoint) })),
  );
  const findNearest = (to) =>
    vertices.reduce((best, candidate) =>
      vec2.distance(candidate.sheetPoint, to) < vec2.distance(best.sheetPoint, to) ? candidate : best,
    ).position;
  const corners = [
    [-1, 1],
    [1, -1],
    [-1, -1],
    [1, 1],
  ].map(findNearest);
  return corners.map((a) => corners.map((b) => vec3.distance(a, b)));
}

test.each(names.filter((name) => /crane/.test(name)))('%s ends as the crane that its angles describe', (name) => {
  const pattern = readPattern(name);
  const motion = collapse(pattern);
  const sheet = createSheet(pattern);
  const radians = sheet.hinges.map(({ edge }) => ((pattern.forms[0].degrees[edge] ?? 0) * Math.PI) / 180);
  const exact = getCornerDistances(sheet, computeFacetTransforms(sheet, computeRigidPose(sheet, radians).positions));
  expect(getCornerDistances(motion, motion.poseAt(1).places).flat()).toEqual(
    exact.flat().map((distance) => expect.closeTo(distance, 1.7)),
  );
});

test('the traditional crane ends with its head far from its tail, and its wings spread evenly', () => {
  const motion = collapse(readPattern('origami-simulator/traditionalCrane.svg'));
  const [head, tail, wing] = getCornerDistances(motion, motion.poseAt(1).places);
  expect(Math.min(head[1], wing[3])).toBeGreaterThan(0.5);
  expect(Math.max(Math.abs(head[2] - head[3]), Math.abs(tail[2] - tail[3]))).toBeLessThan(0.05);
});
