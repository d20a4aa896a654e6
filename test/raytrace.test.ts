import { spawnSync } from 'node:child_process';
import { decode } from 'fast-png';
import { describe, expect, test } from 'vitest';
import { createWorkspace, getExamplePath } from './support/command.ts';
import { isProgramMissing } from './support/programs.ts';
import { createPageOpener, dragBy, exportFromDialog, getButton, startStudioServer } from './support/studio.ts';

const SMALL = ['--size', '160x120', '--samples', '8'];

test('with no browser, images, contact sheets and GIFs are ray traced, and video is rejected immediately', () => {
  const workspace = createWorkspace();
  const run = (...outputs) =>
    workspace.runWith(
      { PATH: '', KINEFORM_BROWSER: '' },
      'build',
      getExamplePath('ring.ts'),
      '--fps',
      '2',
      ...SMALL,
      ...outputs.flatMap((name) => ['-o', name]),
    );
  expect(run('a.png', 'a.sheet.png', 'a.gif')).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('ray traced'),
  });
  for (const name of ['a.png', 'a.sheet.png'])
    expect(new Set(decode(workspace.bytes(name)).data).size).toBeGreaterThan(100);
  expect(new TextDecoder().decode(workspace.bytes('a.gif').subarray(0, 6))).toBe('GIF89a');
  expect(run('b.png', 'b.mp4')).toMatchObject({ status: 2, stderr: expect.stringContaining('Install Chrome') });
  expect(() => workspace.bytes('b.png')).toThrow();
});

describe.skipIf(isProgramMissing('browser'))('ray tracing beside WebGL', () => {
  const openPage = createPageOpener();

  test.each([
    ['juggle', '--time', '0.4'],
    ['building', '--orthographic'],
    [getExamplePath('ring.ts'), '--stereo', 'cross', '--camera', '10,50'],
    [getExamplePath('gears.ug'), '--time', '0.7'],
  ])('%s has the same silhouette, and nearly the same colours', (...args) => {
    const workspace = createWorkspace();
    const [rasterized, traced] = ['webgl', 'raytrace'].map((renderer) => {
      workspace.succeed(
        'build',
        ...args,
        ...SMALL,
        '--no-floor',
        '--transparent',
        '--renderer',
        renderer,
        '-o',
        'a.png',
      );
      return decode(workspace.bytes('a.png')).data;
    });
    let intersection = 0;
    let union = 0;
    let opaqueCount = 0;
    let colorError = 0;
    for (let offset = 0; offset < rasterized.length; offset += 4) {
      intersection += Math.min(rasterized[offset + 3], traced[offset + 3]);
      union += Math.max(rasterized[offset + 3], traced[offset + 3]);
      for (let i = offset; i < offset + 3 && rasterized[offset + 3] + traced[offset + 3] === 510; i++, opaqueCount++)
        colorError += Math.abs(rasterized[i] - traced[i]);
    }
    expect(intersection / union).toBeGreaterThan(0.94);
    expect(colorError / opaqueCount).toBeLessThan(18);
  });

  test.skipIf(isProgramMissing('ffprobe'))('a traced video has its frames', () => {
    const workspace = createWorkspace();
    workspace.succeed(
      'build',
      getExamplePath('ring.ts'),
      '--duration',
      '1',
      '--fps',
      '5',
      ...SMALL,
      '--renderer',
      'raytrace',
      '-o',
      'a.webm',
    );
    const args = [
      '-v',
      'error',
      '-count_frames',
      '-show_entries',
      'stream=nb_read_frames',
      '-of',
      'csv=p=0',
      workspace.path('a.webm'),
    ];
    expect(spawnSync('ffprobe', args, { encoding: 'utf8' }).stdout.trim()).toBe('5');
  });

  test('the studio refines the image when idle, restarts after a drag, and exports it', async () => {
    const page = await openPage(await startStudioServer(createWorkspace().directory, 'torus', '--samples', '3'), {
      viewport: { width: 1000, height: 420 },
    });
    const state = page.getByLabel('Ray tracing');
    const readImage = () => page.locator('.traced canvas').evaluate((canvas) => canvas.toDataURL());
    await getButton(page, 'Ray trace').click();
    await expect.poll(() => state.textContent()).toBe('3 samples');
    const first = await readImage();
    await dragBy(page, page.getByRole('region', { name: 'Viewport' }), 0, 60);
    await expect
      .poll(async () => (await state.textContent()) === '3 samples' && (await readImage()) !== first)
      .toBe(true);
    const { bytes } = await exportFromDialog(page, 'PNG');
    expect(decode(bytes)).toMatchObject({ width: 1280, height: 720 });
  });
});
