import { readFileSync, writeFileSync } from 'node:fs';
import * as k from '../../dist/index.js';
import { load, save } from '../../dist/node/index.js';
import { assertClose, createTemporaryPath, runCli } from '../harness.js';

/** A bumpy torus of `rings` squared triangles. */
function createTorus(rings) {
  const getPoint = (u, v) => {
    const a = 2 * Math.PI * u;
    const b = 2 * Math.PI * v;
    const tube = 1 + 0.1 * Math.sin(9 * a) * Math.sin(7 * b);
    return [(3 + tube * Math.cos(b)) * Math.sin(a), tube * Math.sin(b), (3 + tube * Math.cos(b)) * Math.cos(a)];
  };
  return {
    ...k.triangulated(k.surface(getPoint, { columns: rings, rows: rings / 2, closedU: true, closedV: true })),
    uvs: undefined,
  };
}

/** Files as other programs write them, with six decimals. */
function createTextWriters({ positions, cornerVertices }) {
  const formatTriples = (array, formatLine) =>
    Array.from({ length: array.length / 3 }, (_, i) => formatLine([...array.subarray(3 * i, 3 * i + 3)], i)).join('');
  const formatCoordinates = (point) => point.map((value) => value.toFixed(6)).join(' ');
  return {
    obj: () =>
      formatTriples(positions, (point) => `v ${formatCoordinates(point)}\n`) +
      formatTriples(cornerVertices, (face) => `f ${face.map((i) => i + 1).join(' ')}\n`),
    ug: () =>
      formatTriples(positions, (point, i) => `v v${i} ${formatCoordinates(point)};\n`) +
      formatTriples(cornerVertices, (face) => `f (v${face.join(' v')});\n`),
  };
}

const createReadCase = (name, extension) => ({
  name,
  peer: "three's OBJLoader",
  goal: 2,
  async setUp() {
    const { OBJLoader } = await import('three/addons/loaders/OBJLoader.js');
    const texts = createTextWriters(createTorus(1000));
    const ourPath = createTemporaryPath(`a.${extension}`);
    const theirPath = createTemporaryPath('a.obj');
    writeFileSync(ourPath, texts[extension]());
    writeFileSync(theirPath, texts.obj());
    const check = (scene, { children: [{ geometry }] }) => {
      const { positions, cornerVertices } = k.toMesh(scene);
      const theirs = geometry.attributes.position.array;
      assertClose(3 * cornerVertices.length, theirs.length, 0, 'counts');
      for (let i = 0; i < theirs.length; i++)
        assertClose(positions[3 * cornerVertices[Math.floor(i / 3)] + (i % 3)], theirs[i], 0, 'positions');
      return `${cornerVertices.length / 3} triangles`;
    };
    return {
      ours: () => load(ourPath),
      theirs: () => new OBJLoader().parse(readFileSync(theirPath, 'utf8')),
      check,
      runs: 5,
    };
  },
});

/** The whole command, from one format to another, at 10,000 triangles and at a million. */
const conversionCases = [100, 1000].flatMap((rings) =>
  [
    ['obj', 'glb'],
    ['glb', 'obj'],
    ['stl', 'ply'],
    ['ply', 'stl'],
    ['ug', 'ug'],
  ].map(([from, to]) => ({
    name: `convert-${from}-${to}-${rings === 100 ? 'small' : 'large'}`,
    async setUp() {
      const input = createTemporaryPath(`a.${from}`);
      const output = createTemporaryPath(`b.${to}`);
      await save(createTorus(rings), input);
      const check = async () => assertClose(k.summarize(await load(output)).triangles, rings * rings, 0, 'counts');
      return { ours: () => runCli('build', input, '-o', output), check, runs: 3, warmUps: 0 };
    },
  })),
);

const rings = [40, 5000].map((count) => ({
  name: `ring-${count}`,
  setUp: () => ({
    ours: () => runCli('build', 'examples/ring.ts', '--count', String(count), '-o', createTemporaryPath('a.glb')),
    runs: 3,
  }),
}));

export default [createReadCase('read', 'obj'), createReadCase('read-ug', 'ug'), ...conversionCases, ...rings];
