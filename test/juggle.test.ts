import { describe, expect, test } from 'vitest';
import { createWorkspace } from './support/command.ts';
import { isProgramMissing } from './support/programs.ts';
import { parseGlbJson } from './support/replay.ts';
import { createPageOpener, startStudioServer, waitForReportValue } from './support/studio.ts';

test('a pattern exports a GLB with named props, and an invalid pattern exits with 2', () => {
  const project = createWorkspace();
  project.succeed('build', 'juggle', '--pattern', '[43]23', '-o', 'a.glb');
  const names = parseGlbJson(project.bytes('a.glb')).nodes.map(({ name }) => name);
  expect(names).toEqual(expect.arrayContaining(['prop-1', 'prop-4', 'Hips', 'LeftHand']));
  expect(project.run('info', 'juggle', '--pattern', '432')).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('land together'),
  });
});

describe.skipIf(isProgramMissing('browser'))('the juggler in the studio', () => {
  const openPage = createPageOpener();

  test('accepts a typed pattern, and shows the error of an invalid one', async () => {
    const page = await openPage(await startStudioServer(createWorkspace().directory, 'juggle'));
    await waitForReportValue(page, 'Balls', '3');
    const enterPattern = async (pattern) => {
      await page.getByRole('textbox', { name: 'Pattern' }).fill(pattern);
      await page.keyboard.press('Enter');
    };
    await enterPattern('97531');
    await waitForReportValue(page, 'Balls', '5');
    await enterPattern('54');
    await expect.poll(() => page.getByRole('alert').textContent()).toContain('average');
  });
});
