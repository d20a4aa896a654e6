import { describe, expect, test } from 'vitest';
import { createWorkspace } from './support/command.ts';
import { isProgramMissing } from './support/programs.ts';
import { createPageOpener, dragBy, getButton, startStudioServer, waitForReportValue } from './support/studio.ts';

const PLAN = `v a 0 0 0; v b 1 0 0; v c 0 0.5 0; v d 1 0.5 0; v e 0 1 0; v f 1 1 0; v g 0 1.5 0; v h 1 1.5 0;
f s2 (e f h g); f s0 (a b d c); f s1 (c d f e);`;

test('the CLI builds a plan to the requested height', () => {
  const flags = [
    '--plan',
    'plan.ug',
    '--first',
    's2',
    '--second',
    's1',
    '--height',
    '3',
    '--no-railings',
    '--no-runners',
  ];
  expect(createWorkspace({ 'plan.ug': PLAN }).info('stairs', ...flags, '--scale', '2')).toMatchObject({
    bounds: { max: [2, 3, expect.closeTo(0)] },
    report: { steps: 3, rise: 1, going: 1, first: 's2' },
  });
});

describe.skipIf(isProgramMissing('browser'))('the stairs in the studio', () => {
  const openPage = createPageOpener();

  test('sets the ascent, moves a vertex, draws and removes a step, and responds to a slider', async () => {
    const project = createWorkspace({ 'plan.ug': PLAN });
    const page = await openPage(await startStudioServer(project.directory, 'stairs', '--plan', 'plan.ug'));
    await waitForReportValue(page, 'First', 's0');
    for (const name of ['Pick the first two steps', 'Face s2', 'Face s1']) await getButton(page, name).click();
    await waitForReportValue(page, 'First', 's2');

    await getButton(page, 'Draw steps').click();
    await getButton(page, 'Face s0').scrollIntoViewIfNeeded();
    const { x, y, width, height } = await getButton(page, 'Face s0').boundingBox();
    for (const [u, v] of [
      [0, 1],
      [1, 1],
      [1, 1.4],
      [0, 1.4],
      [0, 1],
    ])
      await page.mouse.click(x + u * width, y + v * height);
    await waitForReportValue(page, 'Steps', '4');
    await getButton(page, 'Draw steps').click();
    await getButton(page, 'Face s3').click();
    await getButton(page, 'Remove the face').click();
    await waitForReportValue(page, 'Steps', '3');

    // The vertex is shared with s0, which must move with it to avoid a gap.
    await getButton(page, 'Face s1').click();
    await dragBy(page, page.locator('.plan .vertex').first(), 0, 20);
    await expect
      .poll(async () => Number(await page.locator('dt:text-is("Going") + dd').textContent()))
      .toBeGreaterThan(0.53);
    await page.getByRole('slider', { name: /^Rise/ }).fill('1');
    await waitForReportValue(page, 'Height', '3');
    expect(await page.getByRole('alert').count()).toBe(0);
    expect(project.text('plan.ug')).toBe(PLAN);
  });
});
