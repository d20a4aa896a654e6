import { expect, test } from 'vitest';
import { createWorkspace } from './support/command.ts';
import { isProgramMissing } from './support/programs.ts';
import { createPageOpener, exportFromDialog, startStudioServer, waitForReportValue } from './support/studio.ts';

const openPage = createPageOpener();

test.skipIf(isProgramMissing('browser'))(
  'the studio builds bricks, shows their report, and exports the same file as the CLI',
  async () => {
    const project = createWorkspace();
    const flags = ['bricks', '--from', 'cone', '--layers', '5', '--sizes', '2x4,1x2', '--style', 'plain'];
    project.succeed('build', ...flags, '-o', 'cone.ldr');
    const brickCount = project.text('cone.ldr').match(/^1 /gm).length;
    const page = await openPage(await startStudioServer(project.directory, ...flags));
    await waitForReportValue(page, 'Bricks', String(brickCount));
    await page.getByRole('slider', { name: 'Time' }).fill('8');
    const { bytes } = await exportFromDialog(page, '.ldr');
    expect(new TextDecoder().decode(bytes)).toBe(project.text('cone.ldr'));
  },
);
