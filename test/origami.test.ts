import { pathToFileURL } from 'node:url';
import { MODELS, origami } from 'kineform/origami';
import { describe, expect, test } from 'vitest';
import { createWorkspace } from './support/command.ts';
import { createMiura } from './support/patterns.js';
import { isProgramMissing } from './support/programs.ts';
import { createPageOpener, dropFiles, getButton, startStudioServer, waitForReportValue } from './support/studio.ts';

test('a data file opens by its extension, and errors name their location', () => {
  const skewed = createMiura(2, 2);
  skewed.vertices_coords[1][0] += 0.2;
  const workspace = createWorkspace({
    'miura.fold': JSON.stringify(createMiura(3, 3)),
    'skewed.fold': JSON.stringify(skewed),
    'miss.origami': '\uFEFFvalley A to B\r\nvalley along A-D\r\n',
    'tight.origami': MODELS.swan.replace('H = 0.25', 'H = 0.9'),
  });
  workspace.succeed('build', 'miura.fold', '-o', 'a.fold', '-o', 'a.svg');
  for (const source of [['a.fold'], ['origami', '--file', 'a.svg']])
    expect(workspace.info(...source).report).toMatchObject({ faces: 9, foldsFlat: true });
  expect(workspace.run('info', 'skewed.fold').stderr).toContain("Kawasaki's condition fails at vertex 4 (1.3, 1)");
  expect(workspace.run('info', 'tight.origami').stderr).toMatch(/tight.origami:\d+: .*stretching the paper/);
  expect(workspace.run('info', 'miss.origami')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/miss.origami:2.*misses the paper/),
  });
});

describe.skipIf(isProgramMissing('browser'))('the steps of a model', () => {
  const openPage = createPageOpener();

  async function stepThrough(page, repeatLabel) {
    const { markers } = await origami({ model: 'cup' }, { duration: 5 });
    const getTime = async () => Number(await page.getByRole('slider', { name: 'Time' }).inputValue());
    const expectStopAt = async (step) => {
      await expect.poll(getTime).toBeCloseTo(markers[step].time, 6);
      await getButton(page, 'Play').waitFor();
      await expect.poll(() => page.locator('.caption').textContent()).toBe(markers[step].caption);
    };
    await expectStopAt(0);
    for (const step of [1, 2]) {
      await getButton(page, 'Next step').click();
      await expectStopAt(step);
    }
    await page.locator('.caption').evaluate((caption) => {
      window.captionLog = [];
      const options = { childList: true, characterData: true, subtree: true };
      new MutationObserver(() => window.captionLog.push(caption.textContent)).observe(caption, options);
    });
    await getButton(page, repeatLabel).click();
    await expect.poll(() => page.evaluate(() => window.captionLog)).toEqual([markers[1].caption, markers[2].caption]);
    await expectStopAt(2);
    await getButton(page, 'Previous step').click();
    await expectStopAt(1);
  }

  test('play one at a time and repeat in the studio, which also opens a dropped pattern', async () => {
    const page = await openPage(
      await startStudioServer(createWorkspace().directory, 'origami', '--model', 'cup', '--duration', '5'),
    );
    await waitForReportValue(page, 'Steps', '5');
    await stepThrough(page, 'Repeat step');
    await getButton(page, 'Code').click();
    await getButton(page, 'cup.origami').waitFor();
    await dropFiles(page, '.viewport', { 'miura.fold': JSON.stringify(createMiura(3, 2)) });
    await waitForReportValue(page, 'Faces', '6');
  });

  test('play one at a time and repeat in an exported page', async () => {
    const workspace = createWorkspace();
    workspace.succeed('build', 'origami', '--model', 'cup', '--duration', '5', '-o', 'a.html');
    await stepThrough(
      await openPage(pathToFileURL(workspace.path('a.html')).href, { offline: true }),
      'Repeat this step',
    );
  });
});
