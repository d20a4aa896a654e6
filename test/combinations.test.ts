import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { compile, fitted, summarize, toMesh } from 'kineform';
import { beforeAll, describe, expect, test } from 'vitest';
import { CATALOG } from '../src/catalog/generators.ts';
import { getParamInfos } from '../src/scene/params/params.ts';
import { ROOT } from './support/command.ts';

// Every generator's output is passed to every parameter that takes a shape or a scene.

const generators = Object.fromEntries(
  await Promise.all(Object.entries(CATALOG).map(async ([name, { load }]) => [name, (await load()).default])),
);

function readSmallParams(name) {
  const path = join(ROOT, 'test/contract', `${name}.json`);
  return (existsSync(path) && JSON.parse(readFileSync(path, 'utf8')).small) || {};
}

/** Each shape or scene parameter inside a parameter schema, with a function that wraps a value to reach it. */
function listShapeSlots({ kind, of, fields }) {
  if (kind === 'shape' || kind === 'scene') return [{ path: '', kind, wrap: (value) => value }];
  if (of)
    return listShapeSlots(of).map((slot) => ({ ...slot, path: `[]${slot.path}`, wrap: (value) => [slot.wrap(value)] }));
  return Object.entries(fields ?? {}).flatMap(([key, field]) =>
    listShapeSlots(field).map((slot) => ({
      ...slot,
      path: `.${key}${slot.path}`,
      wrap: (value) => ({ [key]: slot.wrap(value) }),
    })),
  );
}

const slots = Object.entries(generators).flatMap(([consumer, { params }]) =>
  listShapeSlots({ fields: getParamInfos(params) }).map((slot) => ({ ...slot, consumer, path: consumer + slot.path })),
);

/** Parameters that make a generator use its input shape, and do so quickly. */
const CONSUMER_PARAMS = {
  plant: { species: 'topiary', steps: 4, grow: false },
  gait: { steps: 1 },
  subdivide: { levels: 1 },
};

const NO_VOLUME = /body-1: the shape encloses no volume/;
const THINNER_THAN_CELL = /the field is empty, because its solid.* is thinner than a cell/;

/** The only combinations that may fail, by producer and parameter, with the message that each must give. */
const REJECTIONS = {
  hoberman: { 'levelset.shape': THINNER_THAN_CELL, 'levelset.to': THINNER_THAN_CELL },
  morph: { 'cord.obstacles': /parameter guide: no path was found around the obstacle/ },
  origami: { 'settle.bodies[].shape': NO_VOLUME },
  shading: { 'settle.bodies[].shape': NO_VOLUME },
  stereo: { 'settle.bodies[].shape': NO_VOLUME },
  unigrafix: { 'settle.bodies[].shape': NO_VOLUME },
};

describe.each(Object.keys(generators))('the output of %s', (producer) => {
  let inputs;
  beforeAll(async () => {
    const scene = fitted(await generators[producer](readSmallParams(producer)), { size: 1.5 });
    inputs = { scene, shape: toMesh(scene) };
  });

  async function summarizeCombination({ consumer, kind, wrap }) {
    const params = { ...readSmallParams(consumer), ...CONSUMER_PARAMS[consumer], ...wrap(inputs[kind]) };
    const clip = compile(await generators[consumer](params, { duration: 0.2 }));
    // A shape that melts may be gone at the end, and one that grows is absent at the start.
    return [0, clip.layout.duration]
      .map((t) => summarize(clip, t))
      .reduce((a, b) => (b.triangles > a.triangles ? b : a));
  }

  const getRejection = ({ path }) => REJECTIONS[producer]?.[path];

  test.each(slots.filter((slot) => !getRejection(slot)))('is accepted by $path', async (slot) => {
    const { triangles, bounds } = await summarizeCombination(slot);
    expect(triangles).toBeGreaterThan(0);
    expect([...bounds.min, ...bounds.max].filter((value) => !Number.isFinite(value))).toEqual([]);
  });

  test.each(slots.filter(getRejection))('is rejected by $path, with its cause and a remedy', async (slot) => {
    await expect(summarizeCombination(slot)).rejects.toMatchObject({
      name: 'InputError',
      message: expect.stringMatching(getRejection(slot)),
      hint: expect.stringMatching(/\w/),
    });
  });
});
