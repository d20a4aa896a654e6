import { expect, test } from 'vitest';
import { computeSignedArea } from '../../geometry/polygon/outline.ts';
import { evaluateCubic } from '../../math/bezier.ts';
import { readSvg } from './read.ts';

const parseSubpaths = (text) =>
  readSvg({ path: 'a.svg', bytes: new TextEncoder().encode(text) }).flatMap(({ subpaths }) => subpaths);
const parseSvgBody = (body) => parseSubpaths(`<svg xmlns="http://www.w3.org/2000/svg">${body}</svg>`);
const getArea = ({ cubics }) =>
  Math.abs(
    computeSignedArea(cubics.flatMap((cubic) => Array.from({ length: 200 }, (_, i) => evaluateCubic(cubic, i / 200)))),
  );

test.each([
  ['<rect x="1" width="4" height="3"/>', 12],
  ['<rect width="4" height="4" rx="1"/>', 12 + Math.PI],
  ['<circle r="2" cx="9"/>', 4 * Math.PI],
  ['<ellipse rx="2" ry="1"/>', 2 * Math.PI],
  ['<polygon points="0,0 4,0 0,3"/>', 6],
  ['<path d="m0 0h4v3"/>', 6],
  ['<path d="M0 0Q1 2 2 0z"/>', 4 / 3],
  ['<rect width="1in" height="1px"/>', 96],
  ['<g transform="scale(2)"><rect transform="rotate(30) scale(3 1)" width="1" height="1"/></g>', 12],
  ['<defs><rect id="a" width="2" height="1"/></defs><use href="#a" transform="scale(2)"/>', 8],
  ['<path d="M0 0h9v9H0z" fill="none"/><rect width="100%" height="100%"/><rect width="1" height="2"/>', 2],
  [
    '<style>.a, .b {fill:none}</style><circle class="b" r="9"/><g style="display: none"><circle r="8"/></g><rect width="1" height="2"/>',
    2,
  ],
])('%s is one closed outline of area %f', (body, area) => {
  const paths = parseSvgBody(body);
  expect(paths.map(({ isClosed }) => isClosed)).toEqual([true]);
  expect(getArea(paths[0]) / area).toBeCloseTo(1, 2);
});

test('y points up, transforms nest from the inside out, and an open subpath stays open', () => {
  const [path] = parseSvgBody(
    '<g transform="translate(10 1)"><path transform="scale(2)" d="M1 1L2 3" fill="none" stroke="red"/></g>',
  );
  expect([path.isClosed, path.cubics[0][0], path.cubics[0][3]]).toEqual([false, [12, -3, 0], [14, -7, 0]]);
});

test('a file with a BOM, a prolog, entities and CRLF opens', () => {
  const head = '\ufeff\r\n<?xml version="1.0"?>\r\n<!-- made -->\r\n<!DOCTYPE svg [<!ENTITY ns "x">]>\r\n';
  expect(
    parseSubpaths(`${head}<svg xmlns="&ns;"><polygon points="0,0\r\n\t4,0 0,3 "/></svg>`).map(getArea)[0],
  ).toBeCloseTo(6);
});

test('errors name their line', () => {
  expect(() => parseSvgBody('\n<g>\n')).toThrow(/^a\.svg:\d:\d+: malformed SVG/);
  expect(() => parseSvgBody('\n\n<path d="M0 0Lx"/>')).toThrow(/^a\.svg:3:1: in the path/);
  expect(() => parseSvgBody('<g id="a"><use href="#a"/></g>')).toThrow(/references itself/);
});
