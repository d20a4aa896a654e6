import * as k from 'kineform';
import { arrangeFlight, railLines, stairs, standardPlan, writePlan } from 'kineform/stairs';
import { describe, expect, test } from 'vitest';
import { computeSignedArea } from '../../geometry/polygon/outline.ts';
import { MeshDistance } from '../../geometry/spatial/mesh-distance.ts';
import { shuffle } from '../../math/random.ts';

const FORMS = ['straight', 'L', 'U', 'winder', 'spiral', 'branching'];
const SIZES = { steps: 12, width: 1, going: 0.28 };
const createRectFace = (name, x0, y0, x1, y1) => ({
  name,
  ring: [
    [x0, y0],
    [x1, y0],
    [x1, y1],
    [x0, y1],
  ],
});
const createRun = (count) =>
  Array.from({ length: count }, (_, i) => createRectFace(`s${i}`, 0, 0.25 * i, 1, 0.25 * (i + 1)));
const createPlanFile = (faces) => ({ name: 'plan.ug', text: writePlan(faces) });
const getPartsByName = (stairScene) =>
  Object.fromEntries(stairScene.children.map(({ props, geometry }) => [props.name, geometry]));
const getLevelsByName = (...args) =>
  Object.fromEntries(arrangeFlight(...args).steps.map(({ name, level }) => [name, level]));

describe.each(FORMS)('the %s stair', (form) => {
  const faces = standardPlan(form, SIZES);

  test.each([1, 2, 3])('is invariant under face order, start vertex and winding (seed %d)', async (seed) => {
    const random = k.createRandom(seed);
    const shuffled = shuffle(faces, random).map(({ name, ring }) => {
      const first = random.below(ring.length);
      const rotated = [...ring.slice(first), ...ring.slice(0, first)];
      return { name, ring: random() < 0.5 ? rotated.reverse() : rotated };
    });
    expect(getPartsByName(await stairs({ plan: createPlanFile(shuffled) }))).toEqual(
      getPartsByName(await stairs({ plan: createPlanFile(faces) })),
    );
  });

  test.each(['open', 'basement'])('has closed %s treads that reach the height in equal risers', async (style) => {
    const stairScene = await stairs({ form, ...SIZES, height: 3, style, stepThickness: 0.05 });
    const parts = getPartsByName(stairScene);
    const levels = getLevelsByName(faces);
    expect(Math.max(...Object.values(levels))).toBe(12);
    for (const { name, ring } of faces.filter((face) => face.name in levels)) {
      const top = levels[name] / 4;
      expect(k.boundsOf(parts[name]).max[1]).toBe(top);
      expect(k.volumeOf(parts[name])).toBeCloseTo(
        Math.abs(computeSignedArea(ring)) * (style === 'open' ? 0.05 : top),
        4,
      );
    }
    for (const mesh of Object.values(parts)) expect(k.topologyOf(mesh).closed).toBe(true);
    expect(stairScene.reportAt(0)).toMatchObject({ steps: Object.keys(levels).length, rise: 0.25, headroom: 2.95 });
  });

  test('has continuous rails from bottom to top', async () => {
    const lines = railLines(arrangeFlight(faces));
    expect(lines).toHaveLength({ spiral: 1, branching: 3 }[form] ?? 2);
    const rails = new MeshDistance(getPartsByName(await stairs({ form, ...SIZES, rise: 0.2, railingHeight: 1 })).rails);
    for (const line of lines) {
      expect([1, 12]).toEqual(expect.arrayContaining([line[0].level, line.at(-1).level]));
      line.slice(1).forEach((to, i) => {
        for (let fraction = 0; fraction <= 1; fraction += 0.05) {
          const [x, y] = [0, 1].map((axis) => k.lerp(line[i].at[axis], to.at[axis], fraction));
          expect(rails.computeDistance(x, 0.2 * k.lerp(line[i].level, to.level, fraction) + 1, -y)).toBeLessThan(0.04);
        }
      });
    }
  });
});

test('rails slope beside steps and are flat around a landing, including the edge between two flights', () => {
  const slopes = railLines(arrangeFlight(standardPlan('U', { ...SIZES, width: 1 }).map(widenWell))).flatMap((line) =>
    line.slice(1).map((to, i) => ({
      floor: line[i].floor,
      run: Math.hypot(to.at[0] - line[i].at[0], to.at[1] - line[i].at[1]),
      climb: Math.abs(to.level - line[i].level),
    })),
  );
  function widenWell({ name, ring }) {
    return { name, ring: ring.map(([x, y]) => [x > 1.1 ? x + 1 : x, y]) };
  }
  for (const { run: horizontalLength, climb } of slopes)
    expect(climb === 0 || Math.abs(climb / horizontalLength - 1 / 0.28) < 1e-6).toBe(true);
  const flatLength = slopes
    .filter(({ floor, climb }) => floor === 7 && climb === 0)
    .reduce((sum, segment) => sum + segment.run, 0);
  expect(flatLength).toBeCloseTo(1 + 3.3 + 1 + 1.3 - 4 * 0.14);
});

test('the first two steps set the direction of ascent, also in a cycle', () => {
  expect(getLevelsByName(createRun(3), { first: 's2' })).toEqual({ s2: 1, s1: 2, s0: 3 });
  const ring = [
    createRectFace('sa', 0, 0, 1, 1),
    createRectFace('sb', 1, 0, 2, 1),
    createRectFace('sc', 1, 1, 2, 2),
    createRectFace('sd', 0, 1, 1, 2),
  ];
  expect(getLevelsByName(ring)).toEqual({ sa: 1, sb: 2, sc: 3, sd: 4 });
  expect(getLevelsByName(ring, { first: 'sb', second: 'sa' })).toEqual({ sb: 1, sa: 2, sd: 3, sc: 4 });
});

test('two adjacent parallel flights are not connected', () => {
  const returnRun = [0, 1, 2].map((i) => createRectFace(`s${6 - i}`, 1, 0.25 * i, 2, 0.25 * (i + 1)));
  expect(
    Object.values(getLevelsByName([...createRun(3), createRectFace('s3', 0, 0.75, 2, 1.75), ...returnRun])),
  ).toEqual([1, 2, 3, 4, 5, 6, 7]);
  expect(getLevelsByName([...createRun(3), createRectFace('s3', 0, 0.75, 2, 1.75), ...returnRun]).s6).toBe(7);
});

test.each([1e-3, 1, 1e3])('nearly coincident vertices are welded at scale %d', (scale) => {
  const random = k.createRandom(4);
  const jittered = standardPlan('winder', SIZES).map(({ name, ring }) => ({
    name,
    ring: ring.map((point) => point.map((x) => scale * (x + random.between(-0.003, 0.003)))),
  }));
  expect(getLevelsByName(jittered)).toEqual(getLevelsByName(standardPlan('winder', SIZES)));
});

test('a spiral of more than one revolution reports the headroom under itself', async () => {
  const report = (
    await stairs({ form: 'spiral', steps: 30, width: 0.5, going: 0.6, rise: 0.2, stepThickness: 0.05 })
  ).reportAt(0);
  expect(report.headroom).toBeCloseTo(8 * 0.2 - 0.05);
});

test('a scaled SVG plan produces the same stair as the equivalent UniGrafix plan', async () => {
  const rects = [0, 1, 2].map((i) => `<rect id="s${i}" y="${-25 * (i + 1)}" width="100" height="25"/>`);
  const notices = [];
  const plan = { name: 'a.svg', text: `<svg id="svg1"><rect id="page" width="9" height="9"/>${rects.join('')}</svg>` };
  const svgScene = await stairs({ plan }, { scale: 0.01, notice: (text) => notices.push(text) });
  const unigrafixScene = await stairs({ plan: createPlanFile(createRun(3)) });
  expect(getPartsByName(svgScene)).toEqual(getPartsByName(unigrafixScene));
  expect(svgScene.reportAt(0).going).toBeCloseTo(0.25);
  expect(k.boundsOf(getPartsByName(svgScene).s2).min[2]).toBe(-0.75);
  expect(notices).toEqual([expect.stringContaining('ignored 1')]);
});

test('an SVG step can be named by its label or by a group that contains only it', async () => {
  const getRectAttributes = (i) => `y="${-25 * (i + 1)}" width="100" height="25"`;
  const text = `<svg id="svg1"><g id="stairs"><rect id="rect1" inkscape:label="s0" ${getRectAttributes(0)}/>
    <g id="s1"><title>Step</title><rect id="rect2" ${getRectAttributes(1)}/></g><rect id="s2" ${getRectAttributes(2)}/><rect ${getRectAttributes(7)}/></g></svg>`;
  expect(getPartsByName(await stairs({ plan: { name: 'a.svg', text } }, { scale: 0.01 }))).toEqual(
    getPartsByName(await stairs({ plan: createPlanFile(createRun(3)) })),
  );
});

test.each([
  [[...createRun(3), createRectFace('s3', 0, 0.8, 1, 1)], {}, 'plan.ug: a gap separates steps s2 and s3'],
  [[...createRun(3), createRectFace('s3', 0, 0.7, 1, 1)], {}, 'steps s2 and s3 overlap'],
  [[...createRun(3), createRectFace('s9', 0, 0.25, 1, 0.5)], {}, 'steps s1 and s9 overlap'],
  [[...createRun(3), createRectFace('s9', 0.4, 0.3, 0.6, 0.45)], {}, 'steps s1 and s9 overlap'],
  [createRun(3), { first: 's0', second: 's2' }, 'steps s0 and s2 share no edge'],
  [createRun(3), { first: 's7' }, 'the plan has no step "s7"'],
  [[createRectFace('w0', 0, 0, 1, 1)], {}, 'the plan has no steps'],
])('an invalid plan is rejected with the step names (%#)', async (faces, params, message) => {
  await expect(stairs({ plan: createPlanFile(faces), ...params })).rejects.toThrow(message);
});
