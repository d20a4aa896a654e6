import { readdirSync, readFileSync } from 'node:fs';
import { circle } from 'kineform';
import { morphShapes } from 'kineform/morph/flat';
import { expect, test } from 'vitest';
import { readSvg } from '../../src/formats/svg/read.ts';
import { createFigureFromSubpaths } from '../../src/generators/morph/figure.ts';
import { buildRegions, findEdgeIntersection } from '../../src/geometry/polygon/outline.ts';
import { getCorpusPath } from '../support/command.ts';

const TIMES = Array.from({ length: 61 }, (_, i) => i / 60);
const names = readdirSync(getCorpusPath('svg')).filter((name) => name.endsWith('.svg'));
const loadFigure = (name) =>
  createFigureFromSubpaths(readSvg({ path: name, bytes: readFileSync(getCorpusPath(`svg/${name}`)) }));

test.each(names)('no frame from the outline of %s to another crosses itself', (name) => {
  for (const other of names) {
    const shapeMorph = morphShapes(loadFigure(name).regions[0][0], loadFigure(other).regions[0][0]);
    expect([other, TIMES.filter((t) => findEdgeIntersection(shapeMorph.ringsAt(t)))]).toEqual([other, []]);
  }
});

test('a ring keeps one hole throughout its morph into the gear', () => {
  const shapeMorph = morphShapes([circle(3), circle(2)], loadFigure('gear-fill.svg'));
  for (const t of TIMES) expect(buildRegions(shapeMorph.ringsAt(t)).map(({ length }) => length)).toEqual([2]);
});

test.each(names)('no hole crosses an outline in the morph from %s to another', (name) => {
  for (const other of names) {
    const shapeMorph = morphShapes(loadFigure(name).regions[0], loadFigure(other).regions[0]);
    const crossesOutline = ([outer, ...holes]) =>
      holes.some((hole) => !findEdgeIntersection([hole]) && findEdgeIntersection([outer, hole]));
    expect([other, TIMES.filter((t) => crossesOutline(shapeMorph.ringsAt(t)))]).toEqual([other, []]);
  }
});
