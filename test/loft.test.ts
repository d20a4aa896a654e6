import { describe, expect, test } from 'vitest';
import { createWorkspace } from './support/command.ts';
import { isProgramMissing } from './support/programs.ts';
import {
  captureDownload,
  chooseFromMenu,
  createPageOpener,
  dragBy,
  getButton,
  getRenderStats,
  startStudioServer,
  waitForReportValue,
} from './support/studio.ts';

describe.skipIf(isProgramMissing('browser'))('the loft in the studio', () => {
  const openPage = createPageOpener();

  test('drags along the surface and out of it, adds a plane, draws on it, and sets a key', async () => {
    const workspace = createWorkspace();
    const contours = [{ height: 0 }, { height: 1 }];
    workspace.write(
      'a.kineform.json',
      JSON.stringify({ format: 1, source: 'loft', params: { contours, caps: 'none', segments: 24, rows: 3 } }),
    );
    const page = await openPage(await startStudioServer(workspace.directory, 'a.kineform.json'));
    const readSavedContours = async () =>
      JSON.parse(
        new TextDecoder().decode((await captureDownload(page, () => chooseFromMenu(page, 'Save as a preset'))).bytes),
      ).params.contours;
    await waitForReportValue(page, 'Contours', '2');

    // Point 1 is at (1, 0) on a cylinder, where the normal is x.
    await dragBy(page, getButton(page, 'Contour point 1'), 15, -30);
    const [x, y, lift] = (await readSavedContours())[0].points[0];
    expect(x).toBeCloseTo(1, 1);
    expect(Math.hypot(y, lift)).toBeGreaterThan(0.1);
    await page.keyboard.press('Control+z');
    await expect.poll(async () => (await getRenderStats(page)).builds).toBeGreaterThan(2);
    await getButton(page, 'Drag along normal').click();
    await dragBy(page, getButton(page, 'Contour point 1'), 40, 20);
    const [draggedX, ...rest] = (await readSavedContours())[0].points[0];
    expect(draggedX).toBeGreaterThan(1.1);
    expect(Math.hypot(...rest)).toBeLessThan(0.02);

    await getButton(page, 'Add a plane').click();
    await waitForReportValue(page, 'Contours', '3');
    await getButton(page, 'Draw').click();
    const box = await page.locator('.viewport canvas').boundingBox();
    for (const [dx, dy] of [
      [-70, 0],
      [0, 30],
      [70, 0],
      [0, -30],
    ])
      await page.mouse.click(box.x + box.width / 2 + dx, box.y + box.height / 2 + dy);
    await getButton(page, 'Finish').click();
    await getButton(page, 'Corner at 1').click();
    await getButton(page, 'Add a key for the points').click();
    const [, insertedContour] = await readSavedContours();
    expect(insertedContour).toMatchObject({ height: 0.5, corners: [0] });
    expect(insertedContour.points.keys.map(({ time, value }) => [time, value.length])).toEqual([[0, 4]]);
    await expect.poll(() => page.getByRole('alert').count()).toBe(0);
  });
});
