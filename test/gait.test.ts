import { describe, expect, test } from 'vitest';
import { createWorkspace } from './support/command.ts';
import { DEFAULT_W } from './support/figures.ts';
import { isProgramMissing } from './support/programs.ts';
import {
  captureDownload,
  chooseFromMenu,
  createPageOpener,
  dragBy,
  getButton,
  startStudioServer,
  waitForReportValue,
} from './support/studio.ts';

test('a .w file selects the gait generator and round-trips, and a short row is reported', () => {
  const project = createWorkspace({ 'default.w': DEFAULT_W, 'short.w': DEFAULT_W.replace('-10 ', '') });
  project.succeed('build', 'default.w', '-o', 'copy.w');
  expect(project.text('copy.w')).toBe(DEFAULT_W);
  expect(project.run('info', 'short.w')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('row 3 (front leg)'),
  });
});

describe.skipIf(isProgramMissing('browser'))('the gait in the studio', () => {
  const openPage = createPageOpener();
  const parseRows = (text) =>
    text
      .trim()
      .split('\n')
      .slice(-5)
      .map((row) => row.split(' ').map(Number));

  test('editing a file keeps endpoints linked and marks floor penetration', async () => {
    const project = createWorkspace({ 'a.w': DEFAULT_W });
    const page = await openPage(await startStudioServer(project.directory, 'a.w'));
    await waitForReportValue(page, 'Leaps', 'false');
    await expect.poll(() => page.locator('.spline').count()).toBe(5);
    const colors = await page
      .locator('.spline')
      .evaluateAll((lines) => lines.map((line) => getComputedStyle(line).stroke));
    expect(new Set(colors).size).toBe(5);
    expect(await page.locator('.violation').count()).toBeGreaterThan(0);

    await dragBy(page, getButton(page, 'back leg value 1'), 0, -10);
    await page.keyboard.press('Control+s');
    await expect.poll(() => project.text('a.w')).not.toBe(DEFAULT_W);
    const [back, , front] = parseRows(project.text('a.w'));
    expect(back[0]).toBeGreaterThan(35);
    expect(front[3]).toBe(back[0]);
  });

  test('dragging a foot poses the leg, and the foot follows the pointer', async () => {
    const page = await openPage(
      await startStudioServer(createWorkspace().directory, 'gait', '--camera', 'right', '--steps', '1'),
    );
    await waitForReportValue(page, 'Leaps', 'false');
    await page.getByRole('slider', { name: 'Time' }).fill('0.3');
    await waitForReportValue(page, 'Step', '0.5625');
    expect(await page.locator('.violation').count()).toBe(0);
    const foot = getButton(page, 'Left foot');
    const initialBox = await foot.boundingBox();
    await dragBy(page, foot, -20, -40);
    const getPointerDistance = ({ x, y }) => Math.hypot(x - initialBox.x + 20, y - initialBox.y + 40);
    await expect.poll(async () => getPointerDistance(await foot.boundingBox())).toBeLessThan(3);
    const { bytes } = await captureDownload(page, () => chooseFromMenu(page, 'Save as a preset'));
    const [, knee] = parseRows(JSON.parse(new TextDecoder().decode(bytes)).params.splines.text);
    expect(Math.max(...knee)).toBeGreaterThan(70);
  });
});
