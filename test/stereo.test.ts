import { decode } from 'fast-png';
import { randomAt, textureFromPixels } from 'kineform';
import { describe, expect, test } from 'vitest';
import { createWorkspace } from './support/command.ts';
import { isProgramMissing } from './support/programs.ts';
import {
  captureDownload,
  chooseFromMenu,
  createPageOpener,
  dragBy,
  getButton,
  startStudioServer,
} from './support/studio.ts';

// Three small white spheres in a column: one near, one at the camera's target, and one far.
const BALLS = `import * as k from 'kineform';
export default k.scene([[1, 5], [0, 0], [-4, -10]].map(([y, z]) => k.shape(k.sphere((10 - z) / 100), { position: [0, y, z], color: 'black', emissive: 'white' })));`;

/** The intensity centroid of one channel in a rectangle of an image. */
function computeIntensityCentroid({ data, width, channels }, channel, [left, right], [top, bottom]) {
  const sums = [0, 0, 0];
  for (let y = top; y < bottom; y++)
    for (let x = left; x < right; x++)
      for (const [i, value] of [x - left + 0.5, y + 0.5, 1].entries())
        sums[i] += value * data[channels * (y * width + x) + channel];
  return [sums[0] / sums[2], sums[1] / sums[2]];
}

describe.skipIf(isProgramMissing('browser'))('stereo', () => {
  const openPage = createPageOpener();

  test.each([
    ['parallel', 400, [0, [0, 200]], [0, [200, 400]]],
    ['cross', 400, [0, [200, 400]], [0, [0, 200]]],
    ['anaglyph', 200, [0, [0, 200]], [2, [0, 200]]],
  ])(
    '--stereo %s has the horizontal parallax of off-axis cameras, and no vertical parallax',
    (mode, width, leftEye, rightEye) => {
      const workspace = createWorkspace({ 'a.ts': BALLS });
      workspace.succeed(
        ...`build a.ts --stereo ${mode} --camera 0,0,10,0,0,0 --background black --no-floor --size ${width}x200 -o a.png`.split(
          ' ',
        ),
      );
      const image = decode(workspace.bytes('a.png'));
      const focal = 100 / Math.tan(Math.PI / 12);
      for (const [i, depth] of [5, 10, 20].entries()) {
        const [left, right] = [leftEye, rightEye].map((eye) =>
          computeIntensityCentroid(image, ...eye, [66 * i, 66 * i + 66]),
        );
        expect(left[0] - right[0]).toBeCloseTo((focal / 3) * (1 / depth - 1 / 10), 0);
        expect(left[1]).toBeCloseTo(right[1], 0);
      }
    },
  );

  test('in the studio, tie points are marked, dragged, refined and removed, and the view goes stereo', async () => {
    const createNoiseImage = (shift) => {
      const getGray = (x, y) => 128 * (randomAt(1, x >> 2, y >> 2) + randomAt(2, Math.floor(x / 7), Math.floor(y / 5)));
      const data = new Uint8ClampedArray(4 * 160 * 100).map((_, i) =>
        i % 4 === 3 ? 255 : getGray(((i >> 2) % 160) + shift, Math.floor(i / 640)),
      );
      return textureFromPixels({ width: 160, height: 100, data }).bytes;
    };
    const workspace = createWorkspace({ 'l.png': createNoiseImage(0), 'r.png': createNoiseImage(9) });
    const page = await openPage(
      await startStudioServer(
        workspace.directory,
        'stereo',
        '--left',
        'l.png',
        '--right',
        'r.png',
        '--resolution',
        '16',
      ),
    );
    const getVertex = (side, number) => getButton(page, `${side} image ring 1 vertex ${number}`);
    const getDisparity = async (number) =>
      (await getVertex('Left', number).getAttribute('cx')) - (await getVertex('Right', number).getAttribute('cx'));
    await getButton(page, 'Mark tie points').click();
    await page.getByLabel('Left image', { exact: true }).click({ position: { x: 200, y: 100 } });
    await expect.poll(() => getDisparity(1)).toBeCloseTo(9, 0);
    await page.getByLabel('Right image', { exact: true }).click({ position: { x: 100, y: 60 } });
    await expect.poll(() => getDisparity(2)).toBeCloseTo(9, 0);
    await dragBy(page, getVertex('Right', 1), -7, 4);
    await expect.poll(() => getDisparity(1)).toBeGreaterThan(11);
    await getButton(page, 'Refine them').click();
    await expect.poll(() => getDisparity(1)).toBeCloseTo(9, 0);
    await getVertex('Left', 1).press('Delete');
    await expect.poll(() => getVertex('Right', 2).count()).toBe(0);
    await page.getByLabel('Stereo', { exact: true }).selectOption('cross');
    const { bytes } = await captureDownload(page, () => chooseFromMenu(page, 'Save as a preset'));
    expect(JSON.parse(new TextDecoder().decode(bytes))).toMatchObject({
      params: { tiePoints: [expect.any(Array)] },
      view: { stereo: 'cross' },
    });
  });
});
