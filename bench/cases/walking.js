import { createRequire } from 'node:module';
import { join } from 'node:path';
import { maze } from '../../dist/generators/maze/index.js';
import { walkthrough } from '../../dist/generators/walkthrough/index.js';
import { compile, toMesh } from '../../dist/index.js';
import { launchBrowser } from '../../dist/node/browser.js';
import { Walk } from '../../dist/world/index.js';
import { assertClose, createCliCase, ROOT } from '../harness.js';

const portals = {
  name: 'portals',
  peer: "three's frustum culling",
  goal: 5,
  async setUp() {
    const { build } = await import('esbuild');
    const entryPoints = [join(ROOT, 'bench/peers/portals-page.js')];
    // Both sides get the same copy of three.
    const three = join(createRequire(ROOT).resolve('three'), '../three.module.js');
    const { outputFiles } = await build({
      entryPoints,
      bundle: true,
      write: false,
      format: 'esm',
      alias: { three },
      external: ['node:*', '@dimforge/*'],
    });
    const browser = await launchBrowser();
    const page = await browser.newPage();
    await page.addScriptTag({ content: outputFiles[0].text, type: 'module' });
    await page.waitForFunction('globalThis.portals');
    const createSide = (name) => () => page.evaluate((sideName) => globalThis.portals.draw(sideName), name);
    return {
      ours: createSide('ours'),
      theirs: createSide('theirs'),
      runs: 3,
      async check(ourTriangles, theirTriangles) {
        const { differing, polygons, cells, setUpMilliseconds } = await page.evaluate('portals.summary()');
        await browser.close();
        assertClose(differing, 0, 0.002, 'the images');
        const [drawn, peer, setUpTime] = [ourTriangles, theirTriangles, setUpMilliseconds].map(Math.round);
        return `${polygons} polygons; ${cells} cells in ${setUpTime} ms; ${drawn} against ${peer} triangles a frame`;
      },
    };
  },
};

/** A case that times 600 frames of walking and culling in a closed maze. */
function createWalkingCase(name, params) {
  return {
    name,
    async setUp() {
      const walk = new Walk(compile(await maze({ ...params, form: 'closed' })));
      const ours = () => {
        walk.place(walk.start);
        for (let frame = 0; frame < 600; frame++) {
          walk.step(frame / 60, { seconds: 1 / 60, forward: 1, turn: 0.3 });
          walk.see(frame / 60, 16 / 9);
        }
      };
      return { ours, runs: 3 };
    },
  };
}

/** A case that times computing the cells of a single-mesh maze, and splitting the mesh. */
function createCellFindingCase(name, params) {
  return {
    name,
    async setUp() {
      const building = toMesh(await maze({ ...params, ghosts: 0, form: 'closed' }));
      return { ours: () => walkthrough({ building }), runs: 3 };
    },
  };
}

export default [
  portals,
  createWalkingCase('walking-small', {}),
  createWalkingCase('walking-large', { rows: 100, columns: 100, levels: 4, ghosts: 200 }),
  createCellFindingCase('walkthrough-small', {}),
  createCellFindingCase('walkthrough-large', { rows: 20, columns: 20, levels: 3 }),
  createCliCase('walkthrough-command-small', 'walkthrough'),
  createCliCase(
    'walkthrough-command-large',
    'walkthrough',
    '--building',
    '{"source":"maze","params":{"rows":30,"columns":30}}',
  ),
];
