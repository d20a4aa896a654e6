import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { afterAll, expect, onTestFinished } from 'vitest';
import { launchBrowser } from '../../src/node/browser.ts';
import { BIN } from './command.ts';

/** Runs `kineform studio` in `directory` until the test ends, and returns its URL. */
export async function startStudioServer(directory, ...args) {
  const child = spawn(process.execPath, [BIN, 'studio', ...args, '--port', '0', '--no-open'], { cwd: directory });
  onTestFinished(() => child.kill());
  const [output] = await Promise.race([once(child.stdout, 'data'), once(child, 'exit')]);
  return /http:\S+/.exec(String(output))[0];
}

/** Returns a function that opens pages in one browser per test file. A console error or an alert fails the test. */
export function createPageOpener() {
  let browser;
  afterAll(async () => (await browser)?.close());
  return async (url, options = {}) => {
    browser ??= launchBrowser();
    const context = await (await browser).newContext({
      viewport: { width: 1140, height: 560 },
      deviceScaleFactor: 0.5,
      reducedMotion: 'reduce',
      permissions: ['clipboard-read', 'clipboard-write'],
      ...options,
    });
    const page = await context.newPage();
    const errors = [];
    page.setDefaultTimeout(60_000);
    page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
    page.on('pageerror', (error) => errors.push(error.message));
    page.on('dialog', (dialog) => errors.push(`a dialog: ${dialog.message()}`) && dialog.dismiss());
    onTestFinished(async () => {
      await context.close();
      expect(errors.join('\n')).toBe('');
    });
    await page.goto(url);
    return page;
  };
}

export const getButton = (page, name) => page.getByRole('button', { name, exact: true });

/** The statistics of the viewport's last frame: `builds`, `time`, `calls`, `geometries` and `textures`. */
export const getRenderStats = async (page) =>
  Object.fromEntries(
    Object.entries(await page.locator('.viewport canvas').evaluate((canvas) => ({ ...canvas.dataset }))).map(
      ([key, value]) => [key, Number(value)],
    ),
  );

/** Waits until the report shows `value` for `name`. */
export const waitForReportValue = (page, name, value) =>
  expect.poll(() => page.locator(`dt:text-is("${name}") + dd`).textContent()).toBe(value);

export async function chooseFromMenu(page, item) {
  await getButton(page, 'More').click();
  await getButton(page, item).click();
}

export async function captureDownload(page, action) {
  const [download] = await Promise.all([page.waitForEvent('download'), action()]);
  return { name: download.suggestedFilename(), bytes: new Uint8Array(readFileSync(await download.path())) };
}

export async function exportFromDialog(page, format, configure = async () => {}) {
  await getButton(page, 'Export').click();
  await getButton(page, format).click();
  await configure();
  return captureDownload(page, () => getButton(page, 'Download').click());
}

export async function dragBy(page, locator, dx, dy) {
  await locator.scrollIntoViewIfNeeded();
  const { x, y, width, height } = await locator.boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width / 2 + dx, y + height / 2 + dy, { steps: 2 });
  await page.mouse.up();
}

/** Drops text files on an element. */
export async function dropFiles(page, selector, files) {
  const dataTransfer = await page.evaluateHandle((fileTexts) => {
    const transfer = new DataTransfer();
    for (const [name, text] of Object.entries(fileTexts)) transfer.items.add(new File([text], name));
    return transfer;
  }, files);
  await page.dispatchEvent(selector, 'drop', { dataTransfer });
}

export const downloadPreset = async (page) =>
  JSON.parse(
    new TextDecoder().decode((await captureDownload(page, () => chooseFromMenu(page, 'Save as a preset'))).bytes),
  );
