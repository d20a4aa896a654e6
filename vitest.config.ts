import { defineConfig, type TestProjectInlineConfiguration } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** These take minutes. Started last, one would leave the other worker idle. */
const LONGEST_TEST_FILES = /test\/(contract|combinations|studio|interaction-pages)\.test\.ts$/;

class LongestFirstSequencer extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const getRank = ({ moduleId }: TestSpecification): number => (LONGEST_TEST_FILES.test(moduleId) ? 0 : 1);
    return (await super.sort(files)).toSorted((a, b) => getRank(a) - getRank(b));
  }
}

function createProject(name: string, include: string[], testTimeout: number): TestProjectInlineConfiguration {
  return { extends: true, test: { name, include, testTimeout, hookTimeout: testTimeout } };
}

export default defineConfig({
  test: {
    // Node runs the TypeScript source itself. Vite's module runner turns each use of an import into a getter call,
    // which slows numeric code severalfold.
    experimental: { viteModuleRunner: false, nodeLoader: false },
    execArgv: ['--import', new URL('test/support/resolve-entry-points.ts', import.meta.url).href],
    setupFiles: ['test/support/setup.ts'],
    globalSetup: ['test/support/programs.ts'],
    maxWorkers: 2,
    isolate: false,
    sequence: { sequencer: LongestFirstSequencer },
    expect: { requireAssertions: true, poll: { timeout: 30_000 } },
    projects: [
      createProject('unit', ['src/**/*.test.ts'], 60_000),
      createProject('end-to-end', ['test/*.test.ts'], 240_000),
      createProject('corpus', ['test/corpus/*.test.ts'], 240_000),
      createProject('package', ['test/package/*.test.ts'], 600_000),
    ],
  },
});
