import { expect, test } from 'vitest';
import { createWorkspace } from './support/command.ts';
import { isProgramMissing } from './support/programs.ts';
import { createPageOpener, startStudioServer } from './support/studio.ts';

const open = createPageOpener();

test.skipIf(isProgramMissing('browser'))(
  "the studio shows a species' grammar, and its constants as sliders",
  async () => {
    const page = await open(
      await startStudioServer(createWorkspace().directory, 'plant', '--species', 'leaf', '--steps', '5'),
    );
    await page.getByRole('slider', { name: /^PD$/i }).fill('0.5');
    await page.getByRole('button', { name: 'Code', exact: true }).click();
    expect(await page.locator('.cm-line').first().textContent()).toContain('The family of leaves');
    await page.getByLabel('Species', { exact: true }).selectOption('dragon');
    await page.getByRole('slider', { name: /^PD$/i }).waitFor({ state: 'detached' });
    await page.locator('.cm-line', { hasText: 'dragon curve' }).waitFor();
  },
);
