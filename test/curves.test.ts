import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { createWorkspace } from './support/command.ts';
import { isProgramMissing } from './support/programs.ts';
import {
  createPageOpener,
  downloadPreset,
  dragBy,
  dropFiles,
  getButton,
  startStudioServer,
  waitForReportValue,
} from './support/studio.ts';

describe.skipIf(isProgramMissing('browser'))('cords and morphs in a browser', () => {
  const openPage = createPageOpener();

  test("dragging a point of the rope's guide changes its length", async () => {
    const page = await openPage(await startStudioServer(createWorkspace().directory, 'cord'));
    const readLength = () => page.locator('dt:text-is("Length") + dd').textContent();
    await getButton(page, "Edit this rope's guide").click();
    const before = await readLength();
    await dragBy(page, getButton(page, 'Guide handle 1'), -60, 0);
    await expect.poll(readLength).not.toBe(before);
  });

  test('a keyed guide that is dragged at the end moves the cord only toward the end', async () => {
    const page = await openPage(
      await startStudioServer(
        createWorkspace().directory,
        'cord',
        '--guide',
        '[[-1,0,0],[0,1,0],[1,0,0]]',
        '--duration',
        '2',
      ),
    );
    await waitForReportValue(page, 'Length', '2');
    await page.keyboard.press('Home');
    await getButton(page, 'Add a key for Guide').click();
    await page.keyboard.press('End');
    await dragBy(page, getButton(page, 'Guide handle 3'), 60, 0);
    await expect.poll(() => page.locator('dt:text-is("Length") + dd').textContent()).not.toBe('2');
    const { keys } = (await downloadPreset(page)).params.guide;
    expect(keys.map(({ time, value }) => [time, value[2][0] === 1])).toEqual([
      [0, true],
      [2, false],
    ]);
  });

  test('pinning a pair and moving a vertex each change the frames of a morph', async () => {
    const page = await openPage(await startStudioServer(createWorkspace().directory, 'morph'));
    const readMidFrame = () => page.getByRole('img', { name: 'All frames' }).locator('path').nth(4).getAttribute('d');
    await waitForReportValue(page, 'Shapes', '2');
    for (const change of [
      () => getButton(page, 'Pin the picked pair').click(),
      () => dragBy(page, getButton(page, 'To ring 1 vertex 4'), 8, -4),
    ]) {
      const before = await readMidFrame();
      await change();
      await expect.poll(readMidFrame).not.toBe(before);
    }
  });

  test('a dropped drawing becomes points to edit', async () => {
    const page = await openPage(await startStudioServer(createWorkspace().directory, 'morph'));
    await waitForReportValue(page, 'Shapes', '2');
    await dropFiles(page, 'main', { 'bare.svg': '<svg><path d="M0 0h1v1z"/></svg>' });
    await page.getByText('Several generators open .svg files: loft, morph, origami, stairs.').waitFor();
    await dropFiles(page, '.side-by-side .drop', { 'a.svg': '<svg><polygon points="0,0 2,0 1,2"/></svg>' });
    await getButton(page, 'Edit From as points').click();
    await expect.poll(() => page.getByRole('button', { name: /^From ring/ }).count()).toBe(3);
  });

  test('an animated SVG plays each transition in order', async () => {
    const workspace = createWorkspace();
    workspace.succeed('build', 'morph', '--from', 'M0 0h2v2h-2z', '--to', 'M0 0h6v2h-6z', '--back', '-o', 'a.svg');
    const page = await openPage(pathToFileURL(workspace.path('a.svg')).href);
    const readWidths = (time) =>
      page.evaluate(async (t) => {
        document.documentElement.pauseAnimations();
        document.documentElement.setCurrentTime(t);
        await new Promise(requestAnimationFrame);
        const visiblePaths = [...document.querySelectorAll('path')].filter(
          (path) => getComputedStyle(path).visibility === 'visible',
        );
        return visiblePaths.map((path) => Math.round(path.getBBox().width));
      }, time);
    expect([await readWidths(0), await readWidths(1), await readWidths(2.01), await readWidths(3.99)]).toEqual([
      [2],
      [4],
      [6],
      [2],
    ]);
  });
});
