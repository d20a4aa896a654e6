import * as k from 'kineform';
import { expect, test } from 'vitest';

const createEchoGenerator = (params) =>
  k.defineGenerator({
    params,
    build: (values, { seed }) => k.scene({ duration: 1, loops: true, report: { ...values, seed } }, k.box()),
  });

const generator = createEchoGenerator({
  linkLength: k.number({ default: 1, min: 0.5, max: 2 }),
  style: k.choice(['studded', 'plain']),
  balls: k.list(
    k.record({ center: k.point({ default: [0, 0, 0] }), radius: k.animated(k.number({ default: 1, min: 0 })) }),
    { default: [] },
  ),
  limit: k.optional(k.integer({ default: 5 })),
});

test('defaults fill in at every level, and an optional parameter stays unset', async () => {
  const report = (await generator({ balls: [{ radius: 2 }, {}] }, { seed: 9 })).reportAt(0);
  expect(report).toEqual({
    linkLength: 1,
    style: 'studded',
    seed: 9,
    balls: [
      { center: [0, 0, 0], radius: 2 },
      { center: [0, 0, 0], radius: 1 },
    ],
  });
});

test.each([
  [{ linkLength: 3 }, /parameter link-length: invalid value 3\n {2}Expected a number from 0.5 to 2\./],
  [{ linkLength: NaN }, /invalid value NaN/],
  [{ style: 'plane' }, /Did you mean "plain"/],
  [{ stile: 'plain' }, /unknown parameter "stile"\n {2}Did you mean "style"/],
  [{ balls: [{}, { center: [0, 'a', 0] }] }, /balls\[1\].center\[1\]: invalid value "a"/],
  [{ balls: [{ radious: 1 }] }, /Did you mean "radius"/],
  [{ balls: [{ radius: { keys: [{ time: 0, value: -1 }] } }] }, /balls\[0\].radius.keys\[0\].value: invalid value -1/],
])('%j is rejected with its location', async (params, message) => {
  await expect(generator(params)).rejects.toThrow(message);
});

test('a shape parameter takes a name, a mesh or a scene in its final pose', async () => {
  const volumeGenerator = k.defineGenerator({
    params: { from: k.shapeInput({ default: 'cube' }) },
    build: ({ from }) => k.scene({ report: { volume: k.volumeOf(from) } }, from),
  });
  const growing = k.scene({ duration: 3 }, k.shape(k.box(), { scale: (t) => t }));
  const volumes = await Promise.all(
    [undefined, k.box(2), growing].map(async (from) => (await volumeGenerator({ from })).reportAt(0).volume),
  );
  expect(volumes).toEqual([1, 8, 27]);
  await expect(volumeGenerator({ from: 'cow.obj' })).rejects.toThrow(/kineform\/node/);
});

test('a requested duration applies even if build ignores it', async () => {
  expect(await generator({}, { duration: 3 })).toMatchObject({ duration: 3, loops: true });
});
