import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { heightsFromShading } from '../../dist/generators/shading/index.js';
import { decodePhoto, matchStereo } from '../../dist/generators/stereo/index.js';
import { fractalHeights, shadingOf } from '../../dist/generators/terrain/index.js';
import * as k from '../../dist/index.js';
import { assertClose, createCliCase, createTemporaryPath, ROOT, startPeerProcess } from '../harness.js';

const getConesPath = (name) =>
  join(process.env.KINEFORM_CORPUS ?? join(ROOT, '../shared/data'), `stereo/cones/${name}.png`);
const loadPhoto = (path) => decodePhoto({ bytes: readFileSync(path), mimeType: 'image/png' });

/** Cones, repeated to fill a size. */
async function loadTiledPair(width, height) {
  const tileImage = ({ data }) => ({
    width,
    height,
    data: new Uint8ClampedArray(4 * width * height).map(
      (_, i) => data[4 * ((Math.floor(i / 4 / width) % 375) * 450 + (((i >> 2) % width) % 450)) + (i % 4)],
    ),
  });
  return [tileImage(await loadPhoto(getConesPath('im2'))), tileImage(await loadPhoto(getConesPath('im6')))];
}

/** The native peer needs Debian's python3-opencv. */
function createOpenCvCase(name, width, height, goal, check) {
  const setUp = async () => {
    const pair = await loadTiledPair(width, height);
    const paths = pair.map(() => createTemporaryPath('a.png'));
    for (const [i, image] of pair.entries()) writeFileSync(paths[i], k.textureFromPixels(image).bytes);
    const { ask, end } = startPeerProcess('/usr/bin/python3', [join(ROOT, 'bench/peers/sgbm.py'), ...paths]);
    const compare = async ({ values }) => {
      const path = createTemporaryPath('a.f32');
      await ask(path);
      end();
      return check(values, new Float32Array(new Uint8Array(readFileSync(path)).buffer));
    };
    return { ours: () => matchStereo(...pair, { disparities: 64 }), theirs: () => ask('match'), check: compare };
  };
  return { name, peer: 'native OpenCV SGBM', goal, setUp };
}

function assertAgreement(ours, theirs) {
  assertClose(ours.filter((value, i) => Math.abs(value - theirs[i]) <= 1).length / ours.length, 1, 0.25, 'disparities');
}

async function compareBadPixels(...maps) {
  const { data } = await loadPhoto(getConesPath('disp2'));
  const [ours, theirs] = maps.map((values) => {
    const errors = values.map((value, i) => Math.abs(value - data[4 * i] / 4)).filter((_, i) => data[4 * i] > 0);
    return (100 * errors.filter((error) => !(error <= 1)).length) / errors.length;
  });
  assertClose(ours, 0, (2 * theirs) / 3, 'bad pixels');
  return `${ours.toFixed(2)}% bad against ${theirs.toFixed(2)}%`;
}

function createStandaloneCase(name, prepare) {
  return { name, setUp: async () => ({ ours: await prepare(), runs: 3 }) };
}

function prepareShading(levels, lights) {
  const map = fractalHeights({ levels, dimension: 2 });
  const images = lights.map((light) => ({ light, brightness: shadingOf(map, 16 / map.width, light) }));
  return () => heightsFromShading(images);
}

const LIGHTS = [
  [-1, 2, -1],
  [1, 2, -1],
  [0, 2, 1],
];

export default [
  createOpenCvCase('stereo', 640, 480, 0.125, assertAgreement),
  createOpenCvCase('stereo-cones', 450, 375, undefined, compareBadPixels),
  createOpenCvCase('stereo-large', 2024, 1518, undefined, assertAgreement),
  createCliCase('stereo-command', 'stereo'),
  createCliCase('stereo-command-cones', 'stereo', '--left', getConesPath('im2'), '--right', getConesPath('im6')),
  createStandaloneCase('shading-small', () => prepareShading(8, LIGHTS)),
  createStandaloneCase('shading-large', () => prepareShading(10, LIGHTS)),
  createStandaloneCase('shading-one-light', () => prepareShading(8, LIGHTS.slice(2))),
  createCliCase('shading-command', 'shading'),
];
