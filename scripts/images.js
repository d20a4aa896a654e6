// Renders every image of the docs and the gallery. A file is replaced only if it has changed visibly.
// `npm run images -- ring gears` renders only those whose names contain one of the words.
import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { mkdir, mkdtempDisposable, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, dirname, join, parse } from 'node:path';
import { decode, encode } from 'fast-png';
import { load } from 'kineform/node';
import { CATALOG } from '../dist/catalog/generators.js';
import { launchBrowser } from '../dist/node/browser.js';
import { build } from '../dist/node/build.js';
import { startStudio } from '../dist/node/server.js';

const IMAGE_DIRECTORY = 'docs/images';

/** An image has changed visibly if more than this fraction of its values differ by more than a few levels. */
const MIN_CHANGED_FRACTION = 0.002;

/**
 * Per source, thumbnail overrides and further images, from docs/images/recipes/<name>.json:
 * `{ "thumbnail": { "progress": 0.4, "job": {…} }, "images": { "name.gif": { "job": {…}, "options": {…} } } }`.
 */
function readRecipe(name) {
  const path = `${IMAGE_DIRECTORY}/recipes/${name}.json`;
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : {};
}

function listImages(source) {
  const { name } = parse(source);
  const { thumbnail: { progress = 0.4, job = {} } = {}, images = {} } = readRecipe(name);
  const thumbnail = async (path) => {
    const { duration } = await load(source, job);
    await build({ source, ...job }, path, { size: [400, 300], time: progress * duration, transparent: true });
  };
  const others = Object.entries(images).map(([file, entry]) => [
    file,
    (path) => build({ source, ...entry.job }, path, entry.options),
  ]);
  return [[`gallery/${name}.png`, thumbnail], ...others];
}

/** Returns a function that takes a screenshot of the studio on a source, after `prepare` has run on its page. */
function createStudioScreenshot(source, prepare) {
  return async (path) => {
    const [studio, browser] = await Promise.all([startStudio({ job: { source }, port: 0 }), launchBrowser()]);
    const page = await browser.newPage({ viewport: { width: 1360, height: 760 }, reducedMotion: 'reduce' });
    await page.goto(studio.url);
    await prepare(page);
    await page.mouse.move(0, 0);
    await page.screenshot({ path });
    await Promise.all([browser.close(), studio.close()]);
  };
}

async function showCode(page) {
  await page.getByRole('button', { name: 'Code', exact: true }).click();
  await page.locator('.cm-line').first().waitFor();
  await page.getByRole('slider', { name: 'Time' }).fill('1.5');
  await page.locator('canvas[data-time="1.5"]').waitFor();
}

async function showEvolve(page) {
  await page.getByRole('button', { name: 'Evolve', exact: true }).click();
  await page.locator('canvas[data-degrees]').nth(8).waitFor({ timeout: 120_000 });
}

function differsVisibly(renderedPath, storedPath) {
  if (!existsSync(storedPath)) return true;
  if (!storedPath.endsWith('.png')) return Math.abs(statSync(renderedPath).size / statSync(storedPath).size - 1) > 0.01;
  const [a, b] = [renderedPath, storedPath].map((path) => decode(readFileSync(path)));
  if (a.data.length !== b.data.length) return true;
  return a.data.filter((value, i) => Math.abs(value - b.data[i]) > 12).length > MIN_CHANGED_FRACTION * a.data.length;
}

/** The browser compresses PNG weakly. With the lowest bit of each channel cleared it is about half the size. */
function recompress(path) {
  const bytes = readFileSync(path);
  if (!path.endsWith('.png')) return bytes;
  const image = decode(bytes);
  return encode(
    { ...image, data: image.data.map((value) => (value === 255 ? value : value & ~1)) },
    { zlib: { level: 9 } },
  );
}

const examples = readdirSync('examples')
  .filter((name) => /\.(ts|ug)$/.test(name))
  .map((name) => `examples/${name}`);
const words = process.argv.slice(2);
const allImages = [
  ...[...Object.keys(CATALOG), ...examples].flatMap(listImages),
  ['studio.png', createStudioScreenshot('examples/coaster.ts', showCode)],
  ['evolve.png', createStudioScreenshot('building', showEvolve)],
];
await using temporaryDirectory = await mkdtempDisposable(join(tmpdir(), 'kineform-'));
for (const [name, render] of allImages.filter(
  ([imageName]) => words.length === 0 || words.some((word) => basename(imageName).includes(word)),
)) {
  const renderedPath = join(temporaryDirectory.path, basename(name));
  const storedPath = join(IMAGE_DIRECTORY, name);
  await render(renderedPath);
  const hasChanged = differsVisibly(renderedPath, storedPath);
  await mkdir(dirname(storedPath), { recursive: true });
  if (hasChanged) await writeFile(storedPath, recompress(renderedPath));
  console.log(`${hasChanged ? 'wrote' : 'kept '} ${storedPath}`);
}
