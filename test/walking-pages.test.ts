import { pathToFileURL } from 'node:url';
import { compile } from 'kineform';
import { load } from 'kineform/node';
import { describe, expect, test } from 'vitest';
import { createWorkspace } from './support/command.ts';
import { isProgramMissing } from './support/programs.ts';
import {
  captureDownload,
  createPageOpener,
  getButton,
  getRenderStats,
  startStudioServer,
  waitForReportValue,
} from './support/studio.ts';

describe.skipIf(isProgramMissing('browser'))('walking in a browser', () => {
  const openPage = createPageOpener();
  const pollStat = (page, name) => expect.poll(async () => (await getRenderStats(page))[name], { timeout: 30_000 });

  test('the studio walks by keyboard and mouse, stops at a closed door, and culls behind it', async () => {
    const workspace = createWorkspace({
      'a.kineform.json': JSON.stringify({ format: 1, source: 'walkthrough', view: { camera: { feet: [2.9, 0, 1] } } }),
    });
    const page = await openPage(await startStudioServer(workspace.directory, 'a.kineform.json'));
    await waitForReportValue(page, 'Portals', '6');
    await page.keyboard.down('ArrowUp');
    await pollStat(page, 'z').toBeCloseTo(0.28, 2);
    const { triangles: beforeDoor } = await getRenderStats(page);
    await page.locator('.viewport canvas').click();
    await pollStat(page, 'z').toBeLessThan(-1);
    await page.keyboard.up('ArrowUp');
    await getButton(page, 'Pause').click();

    const { x, y, width, height } = await page.locator('.viewport canvas').boundingBox();
    await page.mouse.move(x + width / 2, y + height / 2);
    await page.mouse.down();
    await page.mouse.move(x + width / 2 + 100, y + height / 2, { steps: 2 });
    await page.mouse.up();
    await pollStat(page, 'heading').toBeLessThan(-15);
    await getButton(page, 'Back to the start').click();
    await pollStat(page, 'z').toBeCloseTo(10.3);
    await page.keyboard.press('Escape');
    await pollStat(page, 'z').toBeNaN();
    await pollStat(page, 'triangles').toBeGreaterThan(beforeDoor + 1000);
  });

  test('the studio records a walk in any scene, and its preset exports a glTF camera and a video', async () => {
    const workspace = createWorkspace();
    const page = await openPage(await startStudioServer(workspace.directory, 'cube'));
    await pollStat(page, 'builds').toBe(1);
    await getButton(page, 'Walk').click();
    await pollStat(page, 'z').toBeCloseTo(2.5);
    await getButton(page, 'Record the walk').click();
    await pollStat(page, 'z').toBeCloseTo(2.5);
    await page.waitForTimeout(300);
    await page.keyboard.down('w');
    await pollStat(page, 'z').toBeCloseTo(0.75, 2);
    await page.keyboard.up('w');
    await getButton(page, 'Stop recording').click();
    await pollStat(page, 'builds').toBe(2);

    const { bytes } = await captureDownload(page, () => page.keyboard.press('Control+s'));
    const saved = createWorkspace({ 'a.kineform.json': bytes });
    saved.succeed(
      'build',
      'a.kineform.json',
      '-o',
      'a.glb',
      '-o',
      'a.webm',
      '--size',
      '64x48',
      '--fps',
      '5',
      '--frames',
      '0-2',
    );
    expect(saved.bytes('a.webm').length).toBeGreaterThan(500);
    const { layout, seek } = compile(await load(saved.path('a.glb')));
    const getDepth = (t) => seek(t).worlds[12 * layout.cameras[0].node + 11];
    expect([getDepth(0), getDepth(layout.duration)]).toEqual([expect.closeTo(2.5, 1), expect.closeTo(0.75, 1)]);
  });

  test('an exported maze is won with the on-screen joystick', async () => {
    const workspace = createWorkspace();
    workspace.succeed(
      'build',
      'maze',
      '--form',
      'closed',
      '--rows',
      '1',
      '--columns',
      '2',
      '--levels',
      '1',
      '-o',
      'a.html',
    );
    expect(workspace.text('a.html')).not.toMatch(/rapier_wasm/);
    const phone = { offline: true, hasTouch: true, isMobile: true, viewport: { width: 420, height: 300 } };
    const page = await openPage(pathToFileURL(workspace.path('a.html')).href, phone);
    await page.getByText('Find the finish · 0:00').waitFor();
    await page.getByText('Stick', { exact: true }).waitFor();
    const { x, y, width } = await page.locator('.stick').boundingBox();
    const device = await page.context().newCDPSession(page);
    await device.send('Input.dispatchTouchEvent', {
      type: 'touchStart',
      touchPoints: [{ x: x + width / 2, y: y + 10 }],
    });
    await expect
      .poll(() => page.getByRole('timer').textContent(), { timeout: 60_000 })
      .toMatch(/You reached the finish in 0:\d\d/);
    await device.send('Input.dispatchTouchEvent', { type: 'touchEnd', touchPoints: [] });
    await getButton(page, 'Back to the start').tap();
    await page.getByText('Find the finish').waitFor();
    await getButton(page, 'Walk').tap();
    await page.locator('.stick').waitFor({ state: 'detached' });
  });
});
