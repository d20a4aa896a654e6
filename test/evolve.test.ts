import { describe, expect, test } from 'vitest';
import { CATALOG } from '../src/catalog/generators.ts';
import { createRandom, crossover, genesOf, memoryFiles, mutate } from '../src/index.ts';
import { createWorkspace } from './support/command.ts';
import { isProgramMissing } from './support/programs.ts';
import {
  captureDownload,
  createPageOpener,
  dragBy,
  getButton,
  startStudioServer,
  waitForReportValue,
} from './support/studio.ts';

const TOWER_SOURCE = `import { box, color, defineGenerator, InputError, number, scene, shape } from 'kineform';
export default defineGenerator({
  params: { height: number({ default: 1, min: 0.5, max: 2.5 }), width: number({ default: 1, min: 0.5, max: 2.5 }), paint: color({ default: 'tomato' }) },
  build({ height, width, paint }) {
    if (height > 2.3) throw new InputError('the tower is too high');
    return scene({ report: { tall: String(height) } }, [shape(box(), { scale: [width, height, 1], color: paint })]);
  },
});`;

test('a named gene distribution can be passed as a flag or in a preset', () => {
  const project = createWorkspace({
    'a.kineform.json': '{ "format": 1, "source": "building", "params": { "style": "modern" } }',
  });
  expect(project.info('building', '--style', 'modern').report.roof).toBe('flat');
  expect(project.info('a.kineform.json').report.roof).toBe('flat');
});

test.each(Object.keys(CATALOG))(
  'the offspring of %s differ from their parents and are valid parameters',
  async (name) => {
    const { default: generator } = await CATALOG[name].load();
    const genes = genesOf(generator);
    const random = createRandom(name);
    let parent = { params: {}, seed: 1 };
    let grandparent = parent;
    for (let i = 0; i < 40; i++) {
      const crossed = crossover(genes, parent, grandparent, random);
      grandparent = parent;
      parent = mutate(genes, crossed, random, 0.8);
      expect(parent).not.toEqual(crossed);
      for (const [gene, value] of Object.entries(parent.params))
        await generator.params[gene].parse(value, gene, { files: memoryFiles() });
    }
  },
);

describe.skipIf(isProgramMissing('browser'))('evolution in the studio', () => {
  const openPage = createPageOpener();

  test('selects, locks, crosses, orbits, restarts, revisits and saves variants of a user generator', async () => {
    const project = createWorkspace({ 'tower.ts': TOWER_SOURCE });
    const page = await openPage(await startStudioServer(project.directory, 'tower.ts'), {
      viewport: { width: 800, height: 560 },
    });
    const clickAndGetThumbnails = async (name, degrees = 0) => {
      if (name) await getButton(page, name).click();
      await page.locator(`.variant canvas[data-degrees="${degrees}"]`).nth(8).waitFor();
      return page.locator('.variant canvas').evaluateAll((all) => all.map((canvas) => canvas.toDataURL()));
    };
    const downloadPreset = async () =>
      JSON.parse(
        new TextDecoder().decode((await captureDownload(page, () => getButton(page, 'Save preset').click())).bytes),
      );
    const firstThumbnails = await clickAndGetThumbnails('Evolve');
    expect(new Set(firstThumbnails).size).toBeGreaterThan(7);

    await page.getByRole('dialog').getByRole('button', { name: 'Height' }).click();
    await page.getByRole('slider', { name: 'Mutation rate' }).fill('1');
    const secondThumbnails = await clickAndGetThumbnails('Pick variant 5');
    expect(secondThumbnails[0]).toBe(firstThumbnails[4]);
    expect(new Set(secondThumbnails).size).toBe(9);
    const parent = await downloadPreset();
    await clickAndGetThumbnails('Pick variant 3');
    const child = await downloadPreset();
    expect(child.params).not.toEqual(parent.params);
    expect(child.params.height).toBe(parent.params.height);

    expect((await clickAndGetThumbnails('Cross with variant 2'))[0]).toBe(secondThumbnails[2]);
    expect((await clickAndGetThumbnails('Restart'))[0]).not.toBe(secondThumbnails[2]);
    expect(await getButton(page, 'Save preset').isDisabled()).toBe(true);
    expect(await clickAndGetThumbnails('Generation 2')).toEqual(secondThumbnails);
    expect((await downloadPreset()).params).toEqual(parent.params);

    await dragBy(page, getButton(page, 'Pick variant 4'), -50, 0);
    expect((await clickAndGetThumbnails(undefined, 30))[0]).not.toBe(secondThumbnails[0]);
    expect(await page.locator('.lineage button').count()).toBe(5);
    await getButton(page, 'Done').click();
    await waitForReportValue(page, 'Tall', String(parent.params.height ?? 1));
  }, 120_000);

  test('shows the seeded genes of a building, and applies a named distribution', async () => {
    const page = await openPage(await startStudioServer(createWorkspace({}).directory, 'building'), {
      viewport: { width: 800, height: 400 },
    });
    await waitForReportValue(page, 'Roof', 'hipped');
    expect(await page.locator('[id="style.roof.kind"]').inputValue()).toBe('hipped');
    await page.getByLabel('Style motif').selectOption('lodge');
    await waitForReportValue(page, 'Roof', 'shed');
    await page.locator('[id="style.roof.kind"]').selectOption('flat');
    await waitForReportValue(page, 'Roof', 'flat');
    expect(await page.locator('[id="style.main.finish"]').inputValue()).toBe('boards');
  });
});
