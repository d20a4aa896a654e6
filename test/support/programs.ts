import { spawnSync } from 'node:child_process';
import { findBrowser } from '../../src/node/browser.ts';

const isOnPath = (command: string) =>
  spawnSync(process.platform === 'win32' ? 'where' : 'which', [command]).status === 0;

const FINDERS = {
  browser: () => findBrowser() !== undefined,
  blender: () => isOnPath('blender'),
  ffprobe: () => isOnPath('ffprobe'),
};

/** Whether the tests that need a program are skipped. In CI none is. */
export const isProgramMissing = (program: keyof typeof FINDERS) => !process.env.CI && !FINDERS[program]();

export function teardown() {
  for (const program of Object.keys(FINDERS).filter(isProgramMissing))
    console.warn(`Skipped the tests that need ${program}, because none was found.`);
}
