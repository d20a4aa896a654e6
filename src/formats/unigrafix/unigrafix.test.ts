import * as fc from 'fast-check';
import { compile, memoryFiles, paintTexture, pathOf, summarize, toGlb, toMesh, volumeOf } from 'kineform';
import { unigrafix } from 'kineform/unigrafix';
import { Matrix4, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { getClipPoints, getHausdorffDistance, getReplayError, parseGlbJson } from '../../../test/support/replay.ts';
import { toHex } from '../../math/color.ts';
import { listVisibleParts } from '../../scene/runtime/snapshot.ts';
import { writeUnigrafix } from './write.ts';

const TETRA =
  'def tetra; v o 0 0 0; v x 1 0 0; v y 0 1 0; v z 0 0 1; f (o y x); f (o x z); f (o z y); f (x y z); end;\n';
const TETRA_VERTICES = [
  [0, 0, 0],
  [1, 0, 0],
  [0, 1, 0],
  [0, 0, 1],
];

const openText = (text, { files = {}, ...options } = {}) =>
  unigrafix({ file: { name: 'a.ug', text } }, { files: memoryFiles(files), ...options });
const getMinXs = (content, ...frames) =>
  frames.map((frame) => Number(summarize(content, frame / 30).bounds.min[0].toFixed(4)));
const getFaceColors = (content, t) => {
  const { materials, faceMaterials } = toMesh(content, t);
  return [...new Set(Array.from(faceMaterials, (index) => toHex(materials[index].color ?? 'gray')))];
};

describe('transforms', () => {
  const amount = fc.integer({ min: 3, max: 20 }).map((n) => n / 10);
  const axis = fc.tuple(amount, fc.integer({ min: -2, max: 2 }), fc.integer({ min: -2, max: 2 }));
  const stretch = (direction, factor) => {
    const [x, y, z] = new Vector3(...direction).normalize().toArray();
    const f = factor - 1;
    return new Matrix4().set(
      1 + f * x * x,
      f * x * y,
      f * x * z,
      0,
      f * x * y,
      1 + f * y * y,
      f * y * z,
      0,
      f * x * z,
      f * y * z,
      1 + f * z * z,
      0,
      0,
      0,
      0,
      1,
    );
  };
  /** Each entry is the text before the last argument, and the matrix for that argument. */
  const transform = fc.oneof(
    fc.constantFrom(
      ['-tx', (n) => new Matrix4().makeTranslation(n, 0, 0)],
      ['-ta', (n) => new Matrix4().makeTranslation(n, n, n)],
      ['-sy', (n) => new Matrix4().makeScale(1, n, 1)],
      ['-sa', (n) => new Matrix4().makeScale(n, n, n)],
      ['-rz 30 -rz', (n) => new Matrix4().makeRotationZ(((30 + n) * Math.PI) / 180)],
      ['-mx -ry', (n) => new Matrix4().makeRotationY((n * Math.PI) / 180).scale(new Vector3(-1, 1, 1))],
      [
        '-M3 1 0.5 0  0 1 0  0.2 0',
        (n) => new Matrix4().fromArray([1, 0.5, 0, 0, 0, 1, 0, 0, 0.2, 0, n, 0, 0, 0, 0, 1]),
      ],
      [
        '-M4 0 1 0 0  1 0 0 0  0 0 1 0  3 4 5',
        (n) => new Matrix4().fromArray([0, 1, 0, 0, 1, 0, 0, 0, 0, 0, 1, 0, 3, 4, 5, n]),
      ],
    ),
    axis.map((a) => [
      `-rv ${a.join(' ')}`,
      (n) => new Matrix4().makeRotationAxis(new Vector3(...a).normalize(), (n * Math.PI) / 180),
    ]),
    axis.map((a) => [`-sv ${a.join(' ')}`, (n) => stretch(a, n)]),
    axis.map((a) => [
      `-mv ${a.join(' ')} -tv ${a.join(' ')}`,
      (n) => new Matrix4().makeTranslation(new Vector3(...a).multiplyScalar(n)).multiply(stretch(a, -1)),
    ]),
  );

  test('any static or animated chain applies in source order, keeps faces outward, and bakes within tolerance', async () => {
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.tuple(transform, amount, fc.boolean()), { minLength: 1, maxLength: 5 }),
        async (chain) => {
          const text = chain
            .map(([[head], n, isAnimated]) => `${head} ${isAnimated ? `$${n} + FRAME / 20$` : n}`)
            .join(' ');
          const clip = compile(await openText(`${TETRA}i (tetra ${text});`, { duration: 0.3 }));
          const matrix = chain.reduce(
            (first, [[, createMatrix], n, isAnimated]) => createMatrix(n + (isAnimated ? 0.25 : 0)).multiply(first),
            new Matrix4(),
          );
          const expected = TETRA_VERTICES.flatMap((vertex) => new Vector3(...vertex).applyMatrix4(matrix).toArray());
          expect(getHausdorffDistance(getClipPoints(clip, 5 / 30), [expected], 1e-3)).toBeLessThan(1e-4);
          expect(volumeOf(toMesh(clip, 5 / 30))).toBeGreaterThan(0);
          expect(await getReplayError(clip, await toGlb(clip))).toBeLessThanOrEqual(0.001);
        },
      ),
    );
  });

  test('a static shear is baked into the vertices', async () => {
    const { nodes } = parseGlbJson(await toGlb(await openText(`${TETRA}i (tetra -rz 30 -sx 2);`)));
    expect(nodes.filter(({ rotation, scale }) => rotation || scale)).toEqual([]);
  });

  test.each(['1', '$1 + 0 * FRAME$'])(
    'each element of an array with the step %s applies it once more',
    async (step) => {
      expect(summarize(await openText(`${TETRA}a row (tetra -tx 10) 4 -tx ${step} -sy 2;`)).bounds).toEqual({
        min: [10, 0, 0],
        max: [14, 8, 1],
      });
    },
  );
});

describe('statements', () => {
  test('keywords are not reserved, comments nest, and a face keeps its name and its hole through a round trip', async () => {
    const text = `{ a { b } # c } c_rgb f 1 0 0; v a 0 0 0; v b 8 0 0 2; v end 4 4 0; v v 0 4 0; v p 1 1 0; v q 1 2 0; v r 2 2 0;
      f end (a b end v) (p q r) f; w (a end) (b v p) f;`;
    const clip = compile(await openText(text));
    const reimported = toMesh(
      await openText(new TextDecoder().decode(writeUnigrafix(listVisibleParts(clip.layout, clip.seek(0))))),
    );
    expect(reimported.faceNames).toEqual(['end']);
    expect([[...reimported.holeStarts], [...reimported.lines.starts], reimported.positions[3]]).toEqual([
      [4],
      [0, 2, 5],
      4,
    ]);
    expect(getFaceColors(reimported)).toEqual(['#ff0000']);
  });

  test('colour is HSV, and the innermost wins', async () => {
    const colors = 'c red 1 0; c green 0.5 120 1; c grey 0.2;';
    expect(
      getFaceColors(
        await openText(`${colors} ${TETRA} def pair; i (tetra red); i (tetra); end; i (pair green); i (tetra grey);`),
      ),
    ).toEqual(['#ff0000', '#008000', '#333333']);
  });

  test('a vertex colour overrides the face colour, and both colours and positions can be animated', async () => {
    const scene = await openText(
      'c hot $FRAME / 100$ 0 1; c sky 1 240; v a 0 0 0 hot; v b $1 + TIME$ 0 0; v c 0 1 0; f (a b c) sky;',
    );
    const { colors, positions } = toMesh(scene);
    expect(Array.from(colors.cornerIndices, (index) => [...colors.values.subarray(3 * index, 3 * index + 3)])).toEqual([
      [1, 0, 0],
      [0, 0, 1],
      [0, 0, 1],
    ]);
    expect(positions[3]).toBeCloseTo(1 + 100 / 30);
  });
});

describe('time', () => {
  test('BUMP is floating point and continuous, and WALK-KIN is C and steps', async () => {
    expect(getMinXs(await openText(`${TETRA}(vardef a t + 1/2 0 999) (meval i (tetra -tx $a$);)`), 0, 2.5)).toEqual([
      0.5, 3,
    ]);
    expect(getMinXs(await openText(`${TETRA}vardef a $float$ $a = FRAME + 1/2$; i (tetra -tx $a$);`), 0, 2.5)).toEqual([
      0, 2,
    ]);
  });

  test('a variable starts at 0, runs at frame 0 too, and can be read in any order', async () => {
    expect(
      getMinXs(compile(await openText(`${TETRA}vardef n $int$ $n += 2$; i (tetra -tx $n$);`)), 70, 0, 99, 1),
    ).toEqual([142, 2, 200, 4]);
  });

  test('a file lasts 100 frames, or until a variable leaves its range, or no time if nothing moves', async () => {
    const lengths = ['(vardef a t 0 999)', '(vardef a t * 0.1 -1 6)', '(vardef a 3 0 6)'].map(
      async (head) => 30 * (await openText(`${TETRA}${head} i (tetra -tx $a$);`)).duration,
    );
    expect(await Promise.all(lengths)).toEqual([100, 60, 0]);
  });

  test('setting a BUMP variable overrides its expression, within its bounds', async () => {
    const text = `${TETRA}(vardef a t 0 200) (vardef b 2 * a) i (tetra -tx $b$);`;
    expect(getMinXs(await openText(text, { variables: { a: 4 } }), 50)).toEqual([8]);
    await expect(openText(text, { variables: { a: 201 } })).rejects.toThrow(/from 0 to 200/);
    await expect(openText(text, { variables: { aa: 1 } })).rejects.toThrow(/Did you mean "a"/);
  });

  test('a click reaches the instance that was hit, on one frame, and a script can set its material', async () => {
    const files = {
      'a.c':
        '#define STEP 5\nint hits; int count(int hit, int it) { if (hit) { hits++; set_color(it, 0, 1, 0); set_texture(it, "p.png"); } return hits; }',
      'p.png': paintTexture(1, () => 'white').bytes,
    };
    const clip = compile(
      await openText(
        `${TETRA}c red 1 0; cinclude a.c; i a (tetra red -tx $STEP * count(interaction, object)$); i b (tetra red -tx $99 + MOUSE_X$);`,
        { files },
      ),
    );
    const [a, b] = clip.layout.shapes.map(({ node }) => pathOf(clip.layout, node));
    for (const [time, target] of [
      [0.5, b],
      [1, a],
    ])
      clip.record({ time, target, type: 'click' });
    clip.record({ time: 2, target: '', type: 'pointer', value: [0.5, 0] });
    expect(getMinXs(clip, 29, 30, 200)).toEqual([0, 5, 5]);
    expect([getFaceColors(clip, 0.9), getFaceColors(clip, 1)]).toEqual([['#ff0000'], ['#00ff00', '#ff0000']]);
    expect([0.9, 1].map((t) => toMesh(clip, t).materials.some(({ texture }) => texture))).toEqual([false, true]);
    expect(summarize(clip, 2).bounds.max[0]).toBe(740);
  });
});

test.each([
  ['v a 0 0 0;\nv b 1 0 0; v top 0 1 0;\nf (a b tip);', /a.ug:3:8: unknown vertex "tip"\n {2}Did you mean "top"/],
  ['v a 0 0 0\nv b 1 0 0;', /a.ug:2:1: unknown colour "v"\n {2}Is a ";" missing/],
  ['v a 0,5 0 0;', /1:5: expected a coordinate, but found "0,5"\n.*decimal point/],
  [`${TETRA}i (tetra -tx $1 +* 2$);`, /a.ug:2:18: expected a number/],
  [
    `${TETRA}def unused; i (tetra -tx $FRAM$); end; i (tetra);`,
    /a.ug:2:27: "FRAM" is not defined\n {2}Did you mean "FRAME"/,
  ],
  [`#define TWICE(x) (2 * (x))\n${TETRA}i (tetra -tx $TWICE(3) + oops$);`, /a.ug:3:26: "oops"/],
  [`${TETRA}i (tetra -rq 3);`, /2:10: unknown transform "-rq"/],
  [`${TETRA}(mexecute rm x)`, /2:2: mexecute would run a program/],
  [`${TETRA}(mapply spin tetra)`, /mapply is not supported/],
  [`${TETRA}cinclude model.ts; i (tetra);`, /2:1: "model.ts" is a program.*\n.*--allow-scripts/],
  [`${TETRA}include https://example.com/a.ug;`, /never fetched/],
  [`${TETRA}a (tetra) 1e9 -tx 1;`, /2:1: the array makes/],
  [TETRA, /no visible geometry\n {2}Add an instance, such as i \(tetra\)/],
  ['def a; v a 0 0 0;', /1:1: the definition "a" has no "end"/],
  ['{ open', /1:1: unterminated comment/],
])('an error names its location when the file is read (%#)', async (text, message) => {
  await expect(openText(text)).rejects.toThrow(message);
});
