import { expect, test } from 'vitest';
import { areaOf, boundsOf, topologyOf, volumeOf } from '../../geometry/mesh/measure.ts';
import { transformMesh } from '../../geometry/mesh/transform.ts';
import { box, sphere } from '../../geometry/primitives/primitives.ts';
import { MeshDistance } from '../../geometry/spatial/mesh-distance.ts';
import * as vec3 from '../../math/vec3.ts';
import { compile } from '../../scene/runtime/clip.ts';
import { toMesh } from '../../scene/runtime/snapshot.ts';
import { avoiding, competingForLight, plant, pruning } from './index.ts';

const buildPlant = (text, params = {}, options = {}) =>
  plant({ grammar: { name: 'test.l', text }, ...params }, options);
const BUSH = 'derivation length: 4\nAxiom: !(0.1) X\nX --> F[+X]/(70)[-X]FX\nF --> FF';
const getMaxDisplacement = (a, b) =>
  a.positions.reduce((max, value, i) => Math.max(max, Math.abs(value - b.positions[i])), 0);

test('a stem is one closed, tapered tube with UVs', async () => {
  const mesh = toMesh(await buildPlant('Axiom: @!(64) !(2) F(3) /(50) !(1) F(3)', { steps: 0 }));
  expect(topologyOf(mesh)).toMatchObject({ closed: true, genus: 0 });
  expect(volumeOf(mesh) / (Math.PI * (1.75 + 0.75))).toBeCloseTo(1, 2);
  expect(mesh.uvs).toBeDefined();
});

test('a polygon and a custom mesh are placed at the turtle', async () => {
  expect(areaOf(toMesh(await buildPlant('Axiom: {f(2)+(90)f(3)+(90)f(2)+(90)f(3)}', { steps: 0 })))).toBeCloseTo(6);
  const custom = await buildPlant('Axiom: f(5) K(2)', { steps: 0, meshes: [{ module: 'K', shape: box(1) }] });
  expect(boundsOf(toMesh(custom))).toEqual({ min: [-1, 4, -1], max: [1, 6, 1] });
});

test.each([700, 12])(
  'with %d joints a discrete grammar grows continuously, and ends as the static plant',
  async (joints) => {
    const clip = compile(await buildPlant(BUSH, { joints }));
    const staticMesh = toMesh(await buildPlant(BUSH, { grow: false }));
    expect(areaOf(toMesh(clip, 0))).toBeCloseTo(0);
    expect(getMaxDisplacement(toMesh(clip), staticMesh)).toBeLessThan(1e-4);
    for (let t = 0; t < 6; t += 1 / 30)
      expect(getMaxDisplacement(toMesh(clip, t), toMesh(clip, t + 1 / 30))).toBeLessThan(
        0.02 * boundsOf(staticMesh).max[1],
      );
  },
);

test('a leaf stays on its stem in the wind', async () => {
  const text =
    'view: { leaf: l oval }\nderivation length: 6\nAxiom: !(0.02) A\nA --> F +(10) A\nhomomorphism\nA --> ~l';
  const clip = compile(await buildPlant(text, { wind: 1 }));
  for (const t of [0.9, 2.2, 4.5, 5.5]) {
    const { positions } = toMesh(clip, t);
    // The leaf's 21 vertices come last, and the second of them is its base.
    const base = positions.length / 3 - 20;
    expect(vec3.distance(vec3.fromArray(positions, base), vec3.fromArray(positions, base - 2))).toBeLessThan(0.015);
  }
  expect(getMaxDisplacement(toMesh(clip, 4.5), toMesh(clip, 5.5))).toBeGreaterThan(0.1);
});

test("the dragon curve's ends stay 1 apart", async () => {
  const dragon = await plant({ species: 'dragon', steps: 5 });
  const clip = compile(dragon);
  for (let t = 0; t <= 6; t += 0.037) {
    const numbers = / d="M([^"]*)/.exec(dragon.outputs['.svg'](t))[1].split(/[ LM]/).map(Number);
    expect(Math.hypot(numbers[0] - numbers.at(-2), numbers[1] - numbers.at(-1))).toBeCloseTo(1, 5);
    const { positions } = toMesh(clip, t);
    expect(
      vec3.distance(vec3.fromArray(positions, 0), vec3.fromArray(positions, positions.length / 3 - 1)),
    ).toBeCloseTo(1, 1.5);
  }
});

test("with default parameters, the dragon curve's mesh is complete at every time", async () => {
  const dragon = await plant({ species: 'dragon' });
  const clip = compile(dragon);
  for (const t of [0.3, 1.64, 3.27, 5]) {
    const numbers = / d="M([^"]*)/.exec(dragon.outputs['.svg'](t))[1].split(/[ LM]/).map(Number);
    const { positions } = toMesh(clip, t);
    const vertices = Array.from({ length: positions.length / 3 }, (_, i) => vec3.fromArray(positions, i));
    for (let i = 0; i < numbers.length; i += 2)
      expect(vertices.some((vertex) => vec3.distance(vertex, [numbers[i], -numbers[i + 1], 0]) < 0.012)).toBe(true);
  }
  const jointed = compile(await plant({ species: 'dragon', joints: 20_000 }));
  expect(areaOf(toMesh(clip, 1.64))).toBeCloseTo(areaOf(toMesh(jointed, 1.64)), 6);
});

test('a long curve starts as its axiom', async () => {
  const koch = await buildPlant('view: { angle increment: 60 }\nAxiom: F--F--F\nF --> F+F--F+F', { steps: 5 });
  const { min, max } = boundsOf(toMesh(koch, 0));
  expect((max[0] - min[0]) / (max[1] - min[1])).toBeCloseTo(Math.sqrt(3) / 2, 3);
});

test('a curve whose turns do not sum to zero stays within the final bounds, connected and continuous', async () => {
  const square = await buildPlant('view: { angle increment: 90 }\nAxiom: F+F+F+F\nF --> FF+F+F+F+FF', { steps: 3 });
  const clip = compile(square);
  const finalBounds = boundsOf(toMesh(square));
  const getMaxCoordinate = ({ min, max }) => Math.max(...[...min, ...max].map(Math.abs));
  for (let t = 0; t < 6; t += 0.05) {
    expect(getMaxCoordinate(boundsOf(toMesh(clip, t)))).toBeLessThan(1.05 * getMaxCoordinate(finalBounds));
    expect(square.outputs['.svg'](t).match(/M/g)).toHaveLength(1);
  }
  for (const t of [2, 4]) {
    const [before, after] = [t - 1e-6, t + 1e-6].map((time) => toMesh(clip, time));
    const field = new MeshDistance(before);
    for (let i = 0; i < after.positions.length / 3; i++)
      expect(field.computeDistance(...vec3.fromArray(after.positions, i))).toBeLessThan(
        0.01 * getMaxCoordinate(finalBounds),
      );
  }
});

test('End: runs once, before the last drawing', async () => {
  const text = 'Start: { n = 1; }\nEnd: { n = n + 4; }\nAxiom: A\nhomomorphism\nA --> F(n)';
  expect(boundsOf(toMesh(await buildPlant(text, { steps: 2 }))).max[1]).toBeCloseTo(5);
});

test.each(['dragon', 'leaf', 'cosmos'])('the grammar file of %s builds the same plant', async (species) => {
  const builtIn = await plant({ species, grow: false });
  expect(toMesh(await buildPlant(builtIn.outputs['.l'](0), { grow: false })).positions).toEqual(
    toMesh(builtIn).positions,
  );
});

test('the colour index can be set, incremented and decremented', async () => {
  const text = 'view: { colors: 1 3 red lime blue }\nAxiom: -(90) ,(3) F , F , F ; F';
  const svg = (await buildPlant(text, { steps: 0 })).outputs['.svg'](0);
  expect(svg.match(/#\w+|M\d/g)).toEqual(['#0000ff', 'M0', '#00ff00', 'M1', 'M3', '#ff0000', 'M2']);
});

test('constants are variables', async () => {
  const scene = await buildPlant('#define H 2 /* Height [1, 9] */\nAxiom: F(H)', { steps: 0 }, { variables: { H: 7 } });
  expect(scene.variables).toEqual({ H: { default: 2, min: 1, max: 9, doc: 'Height' } });
  expect(boundsOf(toMesh(scene)).max[1]).toBeCloseTo(7);
});

test('a topiary takes its shape', async () => {
  const slab = transformMesh(box(1), Float64Array.of(1, 0, 0, 0, 1, 0, 0, 0, 0.3, 0, 0, 0));
  const { max } = boundsOf(toMesh(await plant({ species: 'topiary', shape: slab, grow: false })));
  expect(max[0]).toBeGreaterThan(0.45);
  expect(max[2]).toBeLessThan(0.4);
});

test('the pruning, light and avoidance environments answer queries', () => {
  const runQueries = (environment, ...positions) => {
    const queries = positions.map((position) => ({ position, heading: [0, 1, 0], values: new Float64Array(4) }));
    environment(queries, 1);
    return queries.map(({ values }) => [...values]);
  };
  expect(runQueries(pruning(box(2)), [0, 0.5, 0], [3, 0, 0])).toEqual([
    [1, -0.5, 0, 1],
    [0, 2, -1, 0],
  ]);
  const [[above], [below], [distant]] = runQueries(competingForLight(1), [0, 1, 0], [0, 0, 0], [9, 0, 0]);
  expect([above, distant, below < 1]).toEqual([1, 1, true]);
  const [[, x, y]] = runQueries(avoiding(sphere(1), 0.5), [0.3, -1.1, 0]);
  expect(0.3 * x - 1.1 * y).toBeGreaterThan(0);
});

test.each([700, 2])('with %d joints a part has the colour of its age', async (joints) => {
  const text = `view: {\n color: 1 #00ff00\n color: 2 #ff0000\n color: 3 #0000ff\n}
derivation length: 4\nAxiom: [;(3) +F] S(0)\nS(t) --> S(t+1)\nhomomorphism\nS(t) --> ;(t < 2 ? 1 : 2) F(1+t)`;
  const clip = compile(await buildPlant(text, { joints }));
  const getColors = (t) => {
    const { colors, cornerVertices } = toMesh(clip, t);
    const colorIndices = colors.cornerIndices ?? cornerVertices;
    return [...new Set(Array.from(colorIndices, (n) => vec3.fromArray(colors.values, n).join()))].sort();
  };
  expect([0, 2.25, 6, 1.5].map(getColors)).toEqual([
    ['0,0,1', '0,1,0'],
    ['0,0,1', '0.5,0.5,0'],
    ['0,0,1', '1,0,0'],
    ['0,0,1', '0,1,0'],
  ]);
});

test('a differential curve with more parts than the joint limit is complete while it grows', async () => {
  const clip = compile(await plant({ species: 'dragon', steps: 13 }));
  const { min, max } = boundsOf(toMesh(clip, 6 / 13));
  expect(max[0] - min[0]).toBeCloseTo(1, 1);
  // A step makes the curve √2 times as long.
  const [first, third] = [1, 3].map((step) => areaOf(toMesh(clip, (6 * step) / 13 - 1e-6)));
  expect(third / first).toBeCloseTo(2, 1);
});

test('a warning names the ignored cpfg camera and light settings', async () => {
  const notices = [];
  await buildPlant('Axiom: F\nview: {\n viewpoint: 0,0,1\n light: O: 1 1 1\n}', {}, { notice: (n) => notices.push(n) });
  expect(notices).toEqual([expect.stringMatching(/no effect: viewpoint, light$/)]);
});
