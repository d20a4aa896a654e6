import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { compile, decodeTexture, toMesh } from '../../dist/index.js';
import { load, save } from '../../dist/node/index.js';
import { computeAnimationBounds } from '../../dist/render/animation-bounds.js';
import { getFixedCamera } from '../../dist/render/framing.js';
import { createLightingSetup } from '../../dist/render/lighting-setup.js';
import { assertClose, createTemporaryPath, ROOT, startPeerProcess } from '../harness.js';

const SIZE = [640, 360];
const SAMPLES = 24;

async function measureCoverage(path) {
  const { data } = await decodeTexture({ bytes: readFileSync(path), mimeType: 'image/png' });
  return data.filter((_, i) => i % 4 === 3).reduce((sum, alpha) => sum + alpha / 255, 0);
}

/** Both sides go from a scene in memory to a PNG on all cores. Blender's start and its import are not counted. */
function createCyclesCase(name, source) {
  return {
    name,
    peer: "Blender's Cycles",
    async setUp() {
      const clip = compile(toMesh(await load(source)));
      const [glb, outputPng, png] = ['a.glb', 'a.png', 'b.png'].map(createTemporaryPath);
      const animationBounds = computeAnimationBounds(clip);
      const view = { renderer: 'raytrace', samples: SAMPLES, floor: false };
      const job = {
        glb,
        png,
        size: SIZE,
        samples: SAMPLES,
        ...getFixedCamera(animationBounds, view, SIZE[0] / SIZE[1]),
        lights: createLightingSetup(animationBounds).lights,
      };
      await save(clip, glb);
      const args = ['--background', '--python', join(ROOT, 'bench/peers/cycles.py'), '--', JSON.stringify(job)];
      const blender = startPeerProcess('blender', args, { ...process.env, PATH: `/usr/bin:${process.env.PATH}` });
      await blender.ask('wait', /^done/);
      const theirs = () => blender.ask('render', /^done/);
      const check = async () => {
        blender.end();
        assertClose((await measureCoverage(outputPng)) / (await measureCoverage(png)), 1, 0.02, 'silhouettes');
      };
      return {
        ours: () => save(clip, outputPng, { size: SIZE, transparent: true, view }),
        theirs,
        check,
        runs: 3,
        warmUps: 0,
      };
    },
  };
}

export default [
  createCyclesCase('raytrace-building', 'building'),
  createCyclesCase('raytrace-bricks', 'bricks'),
  createCyclesCase('raytrace-oak', 'plant'),
];
