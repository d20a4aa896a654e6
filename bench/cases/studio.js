import { CATALOG } from '../../dist/catalog/generators.js';
import { launchBrowser } from '../../dist/node/browser.js';
import { startStudio } from '../../dist/node/server.js';

/**
 * Times the studio from the page request to the first frame of a generator with default parameters, with a cold browser
 * cache.
 */
function createStartupCase(source) {
  return {
    name: `studio-${source}`,
    async setUp() {
      const [studio, browser] = await Promise.all([startStudio({ job: { source }, port: 0 }), launchBrowser()]);
      const page = await browser.newPage({ viewport: { width: 1000, height: 500 }, reducedMotion: 'reduce' });
      const ours = async () => {
        await page.goto(studio.url);
        await page.locator('.viewport canvas[data-builds="1"]').waitFor({ timeout: 120_000 });
      };
      const check = async () => {
        await Promise.all([browser.close(), studio.close()]);
      };
      return { ours, check, runs: 1, warmUps: 0 };
    },
  };
}

export default Object.keys(CATALOG).map(createStartupCase);
