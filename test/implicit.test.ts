import { expect, test } from 'vitest';
import { createWorkspace } from './support/command.ts';
import { isProgramMissing } from './support/programs.ts';
import { createPageOpener, startStudioServer } from './support/studio.ts';

const openPage = createPageOpener();

test.skipIf(isProgramMissing('browser'))(
  'a ball and a skeleton point are dragged over a coarse surface, which is then refined',
  async () => {
    const balls = '[{"center":[0,0,0],"radius":1}]';
    const skeletons = '[{"points":[[1,0,0],[1,1,0]],"radius":0.4}]';
    const page = await openPage(
      await startStudioServer(createWorkspace().directory, 'blobs', '--balls', balls, '--skeletons', skeletons),
    );
    const readReportValue = async (name) =>
      Number((await page.locator(`dt:text-is("${name}") + dd`).textContent()).replaceAll(',', ''));
    await expect.poll(() => readReportValue('Triangles')).toBeGreaterThan(0);
    for (const [name, dy] of [
      ['Center handle 1', -12],
      ['Points handle 2', 12],
    ]) {
      const fullCount = await readReportValue('Triangles');
      const handle = page.getByRole('button', { name, exact: true });
      await handle.hover();
      const { x, y, width, height } = await handle.boundingBox();
      await page.mouse.down();
      await page.mouse.move(x + width / 2, y + height / 2 + dy);
      await expect.poll(() => readReportValue('Triangles')).toBeLessThan(0.4 * fullCount);
      await page.mouse.up();
      await expect.poll(() => readReportValue('Triangles')).toBeGreaterThan(0.8 * fullCount);
      expect(await readReportValue('Triangles')).not.toBe(fullCount);
    }
  },
);
