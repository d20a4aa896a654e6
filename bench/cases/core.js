import { spawnSync } from 'node:child_process';
import * as k from '../../dist/index.js';
import { assertClose, runCli } from '../harness.js';

const TREE_DEPTH = 5;

/** Each node of the tree has its own position, rotation in degrees and scale as functions of time. */
function createMotion(i) {
  const a = 1 + (i % 7) / 7;
  const b = (i % 13) / 13;
  return {
    position: (t) => [a, b * t, 0.1 * t],
    rotation: (t) => [20 * b * t, 45 * a * t, 10 * t],
    scale: (t) => 0.9 + 0.01 * b * t,
  };
}

const hierarchy = {
  name: 'hierarchy',
  peer: 'three',
  goal: 3,
  async setUp() {
    const { Object3D } = await import('three');
    let count = 0;
    const buildOurTree = (depth) =>
      k.group(
        createMotion(count++),
        Array.from({ length: depth < TREE_DEPTH ? 10 : 0 }, () => buildOurTree(depth + 1)),
      );
    const clip = k.compile(k.scene({ duration: 10 }, buildOurTree(0)));
    const objects = [];
    const buildTheirTree = (depth) => {
      const object = new Object3D();
      objects.push({ object, ...createMotion(objects.length) });
      for (let i = 0; depth < TREE_DEPTH && i < 10; i++) object.add(buildTheirTree(depth + 1));
      return object;
    };
    const root = buildTheirTree(0);
    const getTime = (run) => 1 + run / 30;
    const theirs = (run) => {
      const t = getTime(run);
      const radians = Math.PI / 180;
      for (const { object, position, rotation, scale } of objects) {
        const angles = rotation(t);
        object.position.fromArray(position(t));
        object.rotation.set(angles[0] * radians, angles[1] * radians, angles[2] * radians);
        object.scale.setScalar(scale(t));
      }
      root.updateMatrixWorld();
    };
    const check = ({ worlds }) => {
      for (const [i, { object }] of objects.entries())
        assertClose(worlds[12 * i + 9], object.matrixWorld.elements[12], 1e-9, 'world matrices');
      return `${objects.length} nodes`;
    };
    return { ours: (run) => clip.seek(getTime(run)), theirs, check, runs: 41, warmUps: 10 };
  },
};

const EXPRESSIONS = [
  '1 + 0.5*sin(t + 0.1*i)',
  '2*cos(0.3*t - 0.01*i)',
  '18*t + i/7',
  'sqrt(1 + i) * (t < 2 ? t : 4 - t)',
];

const expressions = {
  name: 'expressions',
  peer: 'mathjs compiled',
  goal: 15,
  async setUp() {
    const { compile } = await import('mathjs/number');
    const compiled = EXPRESSIONS.map((text) => k.compileExpression(text, ['t', 'i']));
    const peers = EXPRESSIONS.map((text) => compile(text));
    const scope = new Map([['t', 1.5]]);
    const ourValues = new Float64Array(444_444);
    const theirValues = new Float64Array(444_444);
    const ours = () => {
      const [a, b, c, d] = compiled;
      for (let i = 0; i < 111_111; i++) {
        ourValues[4 * i] = a(1.5, i);
        ourValues[4 * i + 1] = b(1.5, i);
        ourValues[4 * i + 2] = c(1.5, i);
        ourValues[4 * i + 3] = d(1.5, i);
      }
    };
    const theirs = () => {
      const [a, b, c, d] = peers;
      for (let i = 0; i < 111_111; i++) {
        scope.set('i', i);
        theirValues[4 * i] = a.evaluate(scope);
        theirValues[4 * i + 1] = b.evaluate(scope);
        theirValues[4 * i + 2] = c.evaluate(scope);
        theirValues[4 * i + 3] = d.evaluate(scope);
      }
    };
    const check = () => {
      for (const [i, value] of ourValues.entries()) assertClose(value, theirValues[i], 1e-9, 'values');
    };
    return { ours, theirs, check, runs: 21, warmUps: 5 };
  },
};

const NODE_COUNT = 10_000;
const FRAME_COUNT = 120;

/** A grid of blocks, each on its own loop and tumbling. */
const createFlight = (i) => ({
  position: (t) => [
    (i % 100) + Math.cos(2 * t + i),
    2 * Math.sin(3 * t + 0.1 * i),
    Math.floor(i / 100) + Math.sin(2 * t + i),
  ],
  rotation: (t) => [30 * Math.sin(t + i), 90 * t + i, 0],
});

const bake = {
  name: 'bake',
  peer: 'gltf-transform',
  goal: 2,
  async setUp() {
    const [{ Document, NodeIO }, { Euler, Quaternion }] = await Promise.all([
      import('@gltf-transform/core'),
      import('three'),
    ]);
    const cube = k.triangulated(k.box(0.5));
    const duration = (FRAME_COUNT - 1) / 30;
    const ours = () =>
      k.toGlb(
        k.scene(
          { duration },
          Array.from({ length: NODE_COUNT }, (_, i) => k.shape(cube, createFlight(i))),
        ),
      );
    const theirs = () => {
      const document = new Document();
      const buffer = document.createBuffer();
      const createAccessor = (array, type) => document.createAccessor().setArray(array).setType(type).setBuffer(buffer);
      const primitive = document
        .createPrimitive()
        .setAttribute('POSITION', createAccessor(cube.positions, 'VEC3'))
        .setIndices(createAccessor(cube.cornerVertices, 'SCALAR'));
      const mesh = document.createMesh().addPrimitive(primitive);
      const scene = document.createScene();
      const animation = document.createAnimation();
      const input = createAccessor(
        Float32Array.from({ length: FRAME_COUNT }, (_, n) => n / 30),
        'SCALAR',
      );
      const euler = new Euler();
      const quaternion = new Quaternion();
      const radians = Math.PI / 180;
      for (let i = 0; i < NODE_COUNT; i++) {
        const node = document.createNode().setMesh(mesh);
        const { position, rotation } = createFlight(i);
        const positions = new Float32Array(3 * FRAME_COUNT);
        const rotations = new Float32Array(4 * FRAME_COUNT);
        for (let n = 0; n < FRAME_COUNT; n++) {
          const [x, y, z] = position(n / 30);
          const angles = rotation(n / 30);
          positions[3 * n] = x;
          positions[3 * n + 1] = y;
          positions[3 * n + 2] = z;
          quaternion
            .setFromEuler(euler.set(angles[0] * radians, angles[1] * radians, angles[2] * radians))
            .toArray(rotations, 4 * n);
        }
        for (const [path, output] of [
          ['translation', createAccessor(positions, 'VEC3')],
          ['rotation', createAccessor(rotations, 'VEC4')],
        ]) {
          const sampler = document.createAnimationSampler().setInput(input).setOutput(output);
          animation
            .addSampler(sampler)
            .addChannel(document.createAnimationChannel().setTargetNode(node).setTargetPath(path).setSampler(sampler));
        }
        scene.addChild(node);
      }
      return new NodeIO().writeBinary(document);
    };
    const check = async (...files) => {
      const [ourClip, theirClip] = await Promise.all(
        files.map(async (bytes) => k.compile(await k.readModel({ path: 'a.glb', bytes }))),
      );
      for (const t of [0.5, 1.7, 3.9]) {
        const a = ourClip.seek(t).worlds;
        const b = theirClip.seek(t).worlds;
        for (let i = 0; i < a.length; i++) assertClose(a[i], b[i], i % 12 < 9 ? 0.021 : 0.143, 'world matrices');
      }
      return `${files.map(({ length }) => (length / 2 ** 20).toFixed(1)).join(' MB against ')} MB`;
    };
    return { ours, theirs, check, runs: 5 };
  },
};

const help = {
  name: 'help',
  peer: 'bare node',
  goal: 0.33,
  setUp: () => ({ ours: () => runCli('--help'), theirs: () => spawnSync(process.execPath, ['-e', '0']), runs: 21 }),
};

export default [hierarchy, expressions, bake, help];
