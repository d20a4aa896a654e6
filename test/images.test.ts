import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { decode } from 'fast-png';
import { describe, expect, test } from 'vitest';
import { CATALOG } from '../src/catalog/generators.ts';
import { getEntryPoints } from '../src/node/entry-points.ts';
import { createWorkspace, getExamplePath } from './support/command.ts';
import { isProgramMissing } from './support/programs.ts';
import { createPageOpener, getButton } from './support/studio.ts';

const createModule = (content) => `import * as k from 'kineform'; export default ${content};`;

function getPixel({ data, width, channels }, x, y) {
  return [...data.subarray(channels * (y * width + x), channels * (y * width + x + 1))];
}

test('if the configured browser does not exist, the message says how to install one', () => {
  expect(
    createWorkspace().runWith({ KINEFORM_BROWSER: 'no-such-browser' }, 'build', 'cube', '-o', 'a.png'),
  ).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Install Chrome, Edge or Chromium'),
  });
});

describe.skipIf(isProgramMissing('browser'))('images', () => {
  const openPage = createPageOpener();

  test.skipIf(isProgramMissing('ffprobe'))('2 s at 24 fps is 48 frames in every video format, at an odd size', () => {
    const workspace = createWorkspace();
    workspace.succeed(
      'build',
      getExamplePath('ring.ts'),
      '--duration',
      '2',
      '--fps',
      '24',
      '--size',
      '65x49',
      '-o',
      'a.mp4',
      '-o',
      'a.webm',
      '-o',
      'a.gif',
    );
    const probe = (name) => {
      const entries = 'stream=width,height,nb_read_frames:format=duration';
      return execFileSync(
        'ffprobe',
        ['-v', 'error', '-count_frames', '-show_entries', entries, '-of', 'csv=p=0', workspace.path(name)],
        { encoding: 'utf8' },
      )
        .trim()
        .split(/[,\s]+/)
        .map(Number);
    };
    expect(['a.mp4', 'a.webm', 'a.gif'].map(probe)).toEqual([
      [66, 50, 48, 2],
      [65, 49, 48, 2],
      [65, 49, 48, 2],
    ]);
  });

  test('a frame range has the pixels of the full run, and a loop does not repeat its first frame', () => {
    const workspace = createWorkspace();
    const common = ['build', getExamplePath('flag.ts'), '--fps', '4', '--size', '97x61', '--turntable'];
    workspace.succeed(...common, '-o', 'whole/%04d.png');
    workspace.succeed(...common, '--frames', '5-99', '-o', 'slice/%04d.png');
    const [whole, slice] = ['whole', 'slice'].map((directory) => readdirSync(workspace.path(directory)));
    expect([whole.length, slice]).toEqual([8, ['0005.png', '0006.png', '0007.png']]);
    for (const name of slice)
      expect(Buffer.compare(workspace.bytes(`slice/${name}`), workspace.bytes(`whole/${name}`))).toBe(0);
    expect(new Set(whole.map((name) => Buffer.from(workspace.bytes(`whole/${name}`)).toString('hex'))).size).toBe(8);
  });

  test('a scene of any size gives the same image, on a transparent background', () => {
    const [small, large] = [1e-4, 1e5].map((scale) => {
      const workspace = createWorkspace({
        'a.ts': createModule(`k.shape(k.torus(), { scale: ${scale}, color: 'red' })`),
      });
      workspace.succeed('build', 'a.ts', '--size', '64x48', '--transparent', '-o', 'a.png', '-o', 'a.sheet.png');
      expect(decode(workspace.bytes('a.sheet.png'))).toMatchObject({ width: 64, height: 48 });
      return decode(workspace.bytes('a.png'));
    });
    expect([getPixel(small, 0, 0)[3], getPixel(small, 32, 33)]).toEqual([
      0,
      expect.toSatisfy(([red, green, , alpha]) => red > 150 && green < 90 && alpha === 255),
    ]);
    expect(small.data.filter((value, i) => Math.abs(value - large.data[i]) > 16).length).toBeLessThan(30);
  });

  test('the scene’s camera is used, a texture is upright, a mirrored copy has the same lighting, and lines are drawn', () => {
    const workspace = createWorkspace({
      'a.ts': createModule(`[
        k.camera({ position: [0, 0, 5], height: 2 }),
        k.shape(k.box(0.9), { position: [0, 0.5, 0], texture: k.paintTexture(8, (u, v) => (v > 0.5 ? 'blue' : u > 0.5 ? 'lime' : 'red')) }),
        k.copies(k.sphere(0.4), { count: 2, color: 'gray', doubleSided: false }, (pose, i) => pose.position(3 * i - 1.5, -0.5, 0).scale(i ? -1 : 1, 1, 1)),
        k.shape(k.createMesh({ points: [[-0.5, -0.52, 0], [0.5, -0.52, 0]], lines: [[0, 1]] }), { color: 'black' }),
      ]`),
    });
    // With no extra switches, the browser uses SwiftShader, as it does for a user without a GPU.
    const args = ['build', 'a.ts', '--size', '100x50', '--background', 'white', '-o', 'a.png'];
    expect(workspace.runWith({ KINEFORM_BROWSER_ARGS: '' }, ...args).status).toBe(0);
    const image = decode(workspace.bytes('a.png'));
    const getDominantChannel = (x, y) =>
      getPixel(image, x, y)
        .slice(0, 3)
        .reduce((best, value, i, all) => (value > all[best] ? i : best), 0);
    expect([getDominantChannel(44, 6), getDominantChannel(56, 6), getDominantChannel(50, 19)]).toEqual([0, 1, 2]);
    expect(Math.abs(getPixel(image, 12, 33)[0] - getPixel(image, 87, 33)[0])).toBeLessThan(8);
    expect(Math.min(getPixel(image, 50, 37)[0], getPixel(image, 50, 38)[0])).toBeLessThan(190);
  });

  test('an error in a late frame is reported, and the old video is kept', () => {
    const workspace = createWorkspace({
      'a.ts': createModule("k.shape(k.box(), { name: 'crate', scale: (t) => (t === 0.5 ? NaN : 1) })"),
      'a.webm': 'old',
    });
    expect(workspace.run('build', 'a.ts', '--fps', '2', '--size', '32x32', '-o', 'a.webm')).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/"crate" at 0.5 s/),
    });
    expect(workspace.text('a.webm')).toBe('old');
  });

  test('a page plays offline from a file, with its side files embedded', async () => {
    const workspace = createWorkspace();
    workspace.succeed('build', getExamplePath('gravity.ug'), '-o', 'a.html');
    const page = await openPage(pathToFileURL(workspace.path('a.html')).href, {
      offline: true,
      viewport: { width: 420, height: 300 },
    });
    await page.getByText('0.0 s').waitFor();
    const clip = { x: 0, y: 0, width: 420, height: 240 };
    const first = await page.screenshot({ clip });
    await getButton(page, 'Play').click();
    await page.getByText(/^[12]\.\d s/).waitFor();
    expect(Buffer.compare(first, await page.screenshot({ clip }))).not.toBe(0);
  });

  test('a page embeds every entry point that its scene imports, and no other generator', async () => {
    const specifiers = [...getEntryPoints()].flatMap(([specifier, { runsInPages }]) => (runsInPages ? specifier : []));
    const imports = specifiers.map((specifier, i) => `import * as m${i} from '${specifier}';`).join('\n');
    const caption = `[${specifiers.map((_, i) => `m${i}`)}].filter((m) => Object.keys(m).length > 0).length + ' modules'`;
    const workspace = createWorkspace({
      'all.ts': `${imports}\nexport default m0.scene({ duration: 1, markers: [{ time: 0, caption: ${caption} }] }, m0.box());`,
    });
    workspace.succeed('build', 'all.ts', '-o', 'all.html');
    workspace.succeed('build', 'cube', '-o', 'cube.html');
    expect(specifiers).toContain('kineform/morph/flat');
    for (const name of Object.keys(CATALOG)) {
      const { summary } = (await CATALOG[name].load()).default;
      const [words] = /[\w ]{12,}/.exec(summary);
      expect(workspace.text('all.html').includes(words), name).toBe(true);
      expect(workspace.text('cube.html').includes(words), name).toBe(false);
    }
    const page = await openPage(pathToFileURL(workspace.path('all.html')).href, {
      offline: true,
      viewport: { width: 300, height: 200 },
    });
    await page.getByText(`${specifiers.length} modules`).waitFor();
  });
});
