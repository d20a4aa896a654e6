import { expect, test } from 'vitest';
import { InputError } from '../base/errors.ts';
import { box } from '../geometry/primitives/primitives.ts';
import { createRandom } from '../math/random.ts';
import { shape } from '../scene/graph/nodes.ts';
import { scene } from '../scene/graph/scene.ts';
import { seeded } from '../scene/params/distribution.ts';
import { defineGenerator } from '../scene/params/generator.ts';
import * as p from '../scene/params/params.ts';
import { evolve, genesOf } from './evolve.ts';
import { crossover, mutate } from './operators.ts';

const createFraction = () => p.number({ default: 0.5, min: 0, max: 1 });
const testGenerator = defineGenerator({
  params: {
    a: createFraction(),
    b: createFraction(),
    wide: p.number({ default: 2, min: 0.001, max: 1e6 }),
    count: p.integer({ default: 40, min: 1, max: 1e6 }),
    kind: p.choice(['x', 'y', 'z']),
    paint: p.color({ default: '#808080' }),
    path: p.points({
      default: [
        [0, 0, 0],
        [1, 0, 2],
      ],
    }),
    items: p.list(createFraction(), { default: [0.1, 0.9], min: 1, max: 3 }),
    pair: p.record({ left: createFraction(), right: createFraction() }),
    moving: p.animated(createFraction(), { default: { keys: [{ time: 1, value: 0.2 }] } }),
    name: p.text({ default: 'toy' }),
    unset: p.optional(createFraction()),
    detail: p.integer({ default: 8, evolves: false }),
  },
  build(report) {
    if (report.kind === 'z') throw new InputError('kind z is invalid');
    return scene({ report }, [shape(box())]);
  },
});
const genes = genesOf(testGenerator);
const parent = { params: {}, seed: 1 };
const createOffspring = (rate, activeGenes = genes, from = parent) =>
  Array.from({ length: 300 }, (_, i) => mutate(activeGenes, from, createRandom(i), rate));

test('repeated full-strength mutation stays valid, changes every gene and nothing else', async () => {
  const random = createRandom(1);
  let variant = parent;
  for (let i = 0; i < 300; i++) {
    variant = mutate(genes, variant, random, 1);
    await p.parseParams(testGenerator.params, variant.params, String, {});
  }
  expect(Object.keys(variant.params).sort()).toEqual(Object.keys(genes).slice(0, -3).sort());
  expect(variant.params.path.map(([, y]) => y)).toEqual([0, 0]);
  expect(variant.params.paint).toMatch(/^#(..)\1\1$/);
  expect(variant.params.moving.keys[0].time).toBe(1);
});

test('mutation size grows with the rate, and no offspring equals its parent', () => {
  const [low, medium, high] = [0.05, 0.35, 1].map((rate) => {
    expect(createOffspring(rate)).not.toContainEqual(parent);
    return (
      createOffspring(rate).reduce(
        (sum, { params: { a = 0.5, b = 0.5, kind = 'x' } }) =>
          sum + Math.abs(a - 0.5) + Math.abs(b - 0.5) + (kind !== 'x'),
        0,
      ) / 300
    );
  });
  expect(createOffspring(0)[0]).toEqual(parent);
  expect([low < 0.05, medium > 2 * low, high > 2 * medium]).toEqual([true, true, true]);
  expect(() => createOffspring(2)).toThrow(/rate is 2/);
});

test('mutation in a wide range is proportional to the value', () => {
  for (const {
    params: { wide = 2, count = 40 },
  } of createOffspring(1)) {
    expect(Math.abs(wide - 2)).toBeLessThanOrEqual(1);
    expect(Math.abs(count - 40)).toBeLessThanOrEqual(10);
  }
});

test('a grouped mutation sets genes together', () => {
  const motifs = { low: { group: { u: 0.1, v: 0.1 } }, high: { group: { u: 0.987, v: 0.987 } } };
  const activeGenes = genesOf({
    params: { style: seeded(p.record({ group: p.record({ u: createFraction(), v: createFraction() }) }), motifs) },
  });
  const copiedCounts = createOffspring(0.5, activeGenes).map(
    ({ params }) => Object.values(params.style.group).filter((x) => x === 0.987).length,
  );
  expect(copiedCounts.filter((count) => count === 2).length).toBeGreaterThan(50);
  expect(copiedCounts).not.toContain(1);
});

test('crossover takes each gene from a parent, in every combination', () => {
  const [first, second] = [0, 1].map((x) => ({
    params: { a: x, pair: { left: x, right: x }, name: `n${x}`, ...(x && { b: 1 }) },
    seed: 1,
  }));
  const children = Array.from({ length: 300 }, (_, i) => crossover(genes, first, second, createRandom(i)).params);
  expect(new Set(children.map(({ a, b, pair, name }) => [a, b, pair.left, pair.right, name].join())).size).toBe(16);
});

test('evolve converges despite invalid variants, is deterministic, and honours keep', async () => {
  const fitness = (builtScene) => {
    const { a, count, kind } = builtScene.reportAt(0);
    return -Math.abs(a - 0.9) - Math.abs(count - 100) / 100 + (kind === 'y');
  };
  const options = { fitness, generations: 80, from: { b: 0.25 }, keep: ['b'] };
  const best = await evolve(testGenerator, options);
  expect(best.fitness).toBeGreaterThan(0.95);
  expect(best.history).toEqual(best.history.toSorted((x, y) => x - y));
  expect(best.params.b).toBe(0.25);
  expect(fitness(await testGenerator(best.params, { seed: best.seed }))).toBe(best.fitness);
  expect((await evolve(testGenerator, options)).params).toEqual(best.params);
});

test.each([
  [{ fitness: () => undefined }, /fitness is/],
  [{ from: { kind: 'z' } }, /kind z is invalid/],
  [{ keep: ['cuont'] }, /count/],
  [{ population: 1 }, /population/],
])('evolve rejects %o', (options, message) =>
  expect(evolve(testGenerator, { fitness: () => 0, ...options })).rejects.toThrow(message),
);
