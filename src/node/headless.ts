import type { Browser } from 'playwright-core';
import { InputError } from '../base/errors.ts';
import type { HeadlessBridge, HeadlessJob } from '../player/headless-protocol.ts';
import { assemblePage } from '../player/page-builder.ts';
import { launchBrowser } from './browser.ts';
import { readChunk } from './prebuilt.ts';
import { withSignalCleanup } from './signal-cleanup.ts';

/**
 * WebCodecs needs a secure context, which localhost is. The page is served by request interception, without a server.
 */
const PAGE_URL = 'http://localhost/kineform';

type SerializedInputError = { problem: string; hint?: string } | undefined;

/** Runs a job in a headless browser, with the studio's renderer. */
export function runHeadless(job: HeadlessJob, bridge: Partial<HeadlessBridge>): Promise<void> {
  let launch: Promise<Browser> | undefined;
  // Only a browser that is closed cleanly removes its temporary directories.
  return withSignalCleanup(
    async (isFatal) => isFatal && (await launch)?.close(),
    async () => {
      launch = launchBrowser();
      await runInBrowser(await launch, job, bridge);
    },
  );
}

async function runInBrowser(browser: Browser, job: HeadlessJob, bridge: Partial<HeadlessBridge>): Promise<void> {
  // An error thrown here would return from the page as text only, so it is kept on this side.
  let failure: unknown;
  try {
    const page = await browser.newPage();
    for (const [name, run] of Object.entries(bridge)) {
      await page.exposeFunction(name, async (argument: never) => {
        try {
          return await run(argument);
        } catch (error) {
          failure ??= error;
          throw error;
        }
      });
    }
    const body = await assemblePage('headless-entry', readChunk, () => true, 'Kineform');
    await page.route('**/*', (route) =>
      route.request().url() === PAGE_URL ? route.fulfill({ body, contentType: 'text/html' }) : route.abort(),
    );
    await page.goto(PAGE_URL);
    const inputError = await page.evaluate(
      (pageJob) =>
        (globalThis as unknown as { kineform: { start(job: unknown): Promise<SerializedInputError> } }).kineform.start(
          pageJob,
        ),
      job as unknown,
    );
    if (inputError) throw new InputError(inputError.problem, { hint: inputError.hint });
  } catch (error) {
    throw failure ?? error;
  } finally {
    await browser.close();
  }
}
