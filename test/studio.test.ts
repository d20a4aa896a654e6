import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { deflateSync, unzipSync } from 'fflate';
import sirv from 'sirv';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createWorkspace, getExamplePath, ROOT } from './support/command.ts';
import { encodeJpeg } from './support/jpeg.ts';
import { isProgramMissing } from './support/programs.ts';
import { getValidatorErrors, parseGlbJson } from './support/replay.ts';
import {
  chooseFromMenu,
  createPageOpener,
  downloadPreset,
  dragBy,
  dropFiles,
  exportFromDialog,
  getButton,
  getRenderStats,
  startStudioServer,
  waitForReportValue,
} from './support/studio.ts';

const RING_SOURCE = readFileSync(getExamplePath('ring.ts'), 'utf8');
const OBJ = 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n';
const INJECTION_TEXT = '</script><img src=x onerror=alert(1)>';

/** Serves the built studio from a subdirectory of a static file server. */
async function startStaticSite() {
  const server = createServer(sirv(join(ROOT, 'dist'))).listen(0, '127.0.0.1');
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/studio/`;
}

const readClipboard = (page) => page.evaluate(() => navigator.clipboard.readText());
async function typeAtEnd(page, text) {
  await page.getByRole('textbox', { name: 'Code' }).click();
  await page.keyboard.press('Control+End');
  await page.keyboard.type(text);
}

describe.skipIf(isProgramMissing('browser'))('the studio', () => {
  const openPage = createPageOpener();

  test('as a static site: an example, a slider, a handle, undo, scrubbing, a reload, a link and a GLB', async () => {
    const page = await openPage(await startStaticSite());
    await getButton(page, 'Open coaster').click();
    await waitForReportValue(page, 'Triangles', '25,896');
    await page.getByRole('slider', { name: 'Cars' }).fill('2');
    await waitForReportValue(page, 'Triangles', '15,864');

    // A drag with a pause is still one undo step.
    const { x, y } = await getButton(page, 'Track handle 3').boundingBox();
    await getButton(page, 'Track handle 3').hover();
    await page.mouse.down();
    await page.mouse.move(x, y - 25);
    await page.waitForTimeout(1200);
    await page.mouse.move(x, y - 55);
    await page.mouse.up();
    await page.getByText('8 points').click();
    const height = page.getByRole('spinbutton', { name: 'Track 3 y' });
    const raisedHeight = await height.inputValue();
    expect(Number(raisedHeight)).toBeGreaterThan(1.1);
    await getButton(page, 'Undo').click();
    await expect.poll(() => height.inputValue()).toBe('0.9');
    await page.keyboard.press('Control+Shift+Z');
    await expect.poll(() => height.inputValue()).toBe(raisedHeight);
    await dragBy(page, getButton(page, 'Add a point to Track after 1'), 5, 5);
    await page.getByText('9 points').waitFor();

    const initialScreenshot = await page.locator('.viewport canvas').screenshot();
    await page.getByRole('slider', { name: 'Time' }).fill('3');
    await page.keyboard.press('ArrowRight');
    await expect.poll(async () => (await getRenderStats(page)).time).toBeCloseTo(3 + 1 / 30, 6);
    expect(Buffer.compare(initialScreenshot, await page.locator('.viewport canvas').screenshot())).not.toBe(0);
    await page.keyboard.press('Space');
    await expect.poll(async () => (await getRenderStats(page)).time).not.toBeCloseTo(3 + 1 / 30, 6);
    await getButton(page, 'Pause').click();

    await page.reload();
    await waitForReportValue(page, 'Triangles', '15,864');
    await chooseFromMenu(page, 'Copy link');
    const linkedPage = await openPage(await readClipboard(page));
    await linkedPage.getByText('9 points').waitFor();

    const { name, bytes } = await exportFromDialog(linkedPage, 'GLB');
    expect([name, await getValidatorErrors(bytes)]).toEqual(['coaster.glb', []]);
    expect(parseGlbJson(bytes).nodes.filter((node) => node.name?.startsWith('car-'))).toHaveLength(2);
  });

  test('a code error is marked, fixed and saved, and a change on disk is reloaded', async () => {
    const project = createWorkspace({ 'ring.ts': RING_SOURCE });
    const page = await openPage(await startStudioServer(project.directory, 'ring.ts', '--count', '5'));
    await waitForReportValue(page, 'Triangles', '60');
    await page.getByRole('slider', { name: 'Time' }).fill('1.5');
    await getButton(page, 'Code').click();
    const lastLine = RING_SOURCE.split('\n').length;

    await typeAtEnd(page, 'const answer = ;');
    await expect.poll(() => page.getByRole('alert').textContent()).toContain(`ring.ts:${lastLine}:16`);
    expect(await page.locator('.cm-line:has(.cm-lintRange-error)').textContent()).toBe('const answer = ;');
    expect(await getRenderStats(page)).toMatchObject({ time: 1.5, geometries: expect.any(Number) });
    await page.keyboard.press('ArrowLeft');
    await page.keyboard.type('box.no.such');
    await expect
      .poll(() => page.getByRole('alert').textContent())
      .toMatch(new RegExp(`ring.ts:${lastLine}:.*Cannot read`));
    for (let i = 0; i < 8; i++) await page.keyboard.press('Backspace');
    await page.getByRole('alert').waitFor({ state: 'detached' });

    await page.reload();
    await getButton(page, 'Code').click();
    await page.getByText('const answer = box;').waitFor();
    expect([project.text('ring.ts'), (await getRenderStats(page)).time]).toEqual([RING_SOURCE, 1.5]);
    await page.keyboard.press('Control+S');
    await expect.poll(() => project.text('ring.ts')).toBe(`${RING_SOURCE}const answer = box;`);
    await getButton(page, 'Save to disk').waitFor({ state: 'detached' });

    project.write('ring.ts', RING_SOURCE.replace('{ count, color', '{ count: 2 * count, color'));
    await waitForReportValue(page, 'Triangles', '120');
    await typeAtEnd(page, '// mine');
    project.write('ring.ts', RING_SOURCE);
    await getButton(page, 'Load it').waitFor();
    await page.keyboard.press('Control+S');
    await getButton(page, 'Overwrite').waitFor();
    expect(project.text('ring.ts')).toBe(RING_SOURCE);
  });

  test('a non-terminating build keeps the page responsive, and can be cancelled or superseded', async () => {
    const project = createWorkspace({ 'ring.ts': RING_SOURCE });
    const page = await openPage(await startStudioServer(project.directory, 'ring.ts'));
    await waitForReportValue(page, 'Triangles', '144');
    await getButton(page, 'Code').click();
    await typeAtEnd(page, 'for (;;);');
    await page.getByRole('slider', { name: 'Time' }).fill('2');
    await expect.poll(async () => (await getRenderStats(page)).time).toBe(2);
    await page.getByRole('slider', { name: 'Count' }).focus();
    await page.waitForTimeout(1500);
    await getButton(page, 'Cancel').click();
    await page.getByText('The operation was cancelled').waitFor();
    await page.getByRole('spinbutton', { name: 'Count value' }).fill('3');
    project.write('ring.ts', `${RING_SOURCE}\n`);
    await getButton(page, 'Load it').click();
    await waitForReportValue(page, 'Triangles', '36');
  });

  test('BUMP variables are live sliders, and a click is recorded', async () => {
    const page = await openPage(await startStaticSite());
    await getButton(page, 'Open hinges').click();
    const curl = page.getByRole('spinbutton', { name: 'curl value' });
    await expect.poll(() => curl.inputValue()).toBe('2');
    await page.getByRole('slider', { name: 'Time' }).fill('1');
    await expect.poll(() => curl.inputValue()).toBe('30.8');
    await page.getByRole('slider', { name: 'curl' }).fill('50');
    await page.getByText('/ 0.00 s').waitFor();
    await chooseFromMenu(page, 'Copy as command');
    expect(await readClipboard(page)).toBe(
      'npx kineform build node_modules/kineform/examples/hinges.ug --set curl=50 -o hinges.glb',
    );

    await getButton(page, 'Gallery').click();
    await getButton(page, 'Open clock').click();
    await page.getByText('/ 3.33 s').waitFor();
    await page.locator('.viewport canvas').click();
    await page.getByText('1 recorded event').waitFor();
    expect((await downloadPreset(page)).events).toEqual([
      { time: 0, type: 'click', target: expect.stringMatching(/^clock\//), value: expect.any(Array) },
    ]);
  });

  test('outlines, keys and dropped files are saved in a preset that opens in the CLI and the studio', async () => {
    const page = await openPage(await startStaticSite());
    await getButton(page, 'Open badge').click();
    await dragBy(page, getButton(page, 'Outline ring 1 vertex 1'), 0, -10);
    await getButton(page, 'Outline ring 2 vertex 1').dblclick();
    await page.getByRole('slider', { name: 'Time' }).fill('1');
    await page.getByRole('spinbutton', { name: 'Turn value' }).fill('45');
    await dragBy(page, getButton(page, 'Turn key at 1 s'), 100, 0);
    await getButton(page, 'Reseed').click();
    await dropFiles(page, '.drop', { 'flake.obj': OBJ });
    await page.getByRole('option', { name: 'flake.obj' }).waitFor({ state: 'attached' });

    const preset = await downloadPreset(page);
    expect(preset.params.outline[0][0][1]).toBeGreaterThan(0.85);
    expect(preset.params.outline[1]).toHaveLength(7);
    expect(preset.params.turn.keys[1]).toEqual({ time: expect.toSatisfy((t) => t > 1.2), value: 45, ease: 'smooth' });
    expect(preset.seed).not.toBe(1);
    const triangles = createWorkspace({ 'a.kineform.json': JSON.stringify(preset) })
      .info('a.kineform.json', '--allow-scripts')
      .triangles.toLocaleString('en-US');
    await waitForReportValue(page, 'Triangles', triangles);

    await dropFiles(page, 'main', { 'one.obj': OBJ });
    await waitForReportValue(page, 'Triangles', '1');
    await dropFiles(page, 'main', { 'a.kineform.json': JSON.stringify(preset) });
    await getButton(page, 'Run it').click();
    await waitForReportValue(page, 'Triangles', triangles);
  });

  test('exports an image, a video, frames, a mesh and a page', async () => {
    const project = createWorkspace({
      'ring.ts': RING_SOURCE.replace('box(0.2)', 'box(size)').replace(
        'export',
        "import { size } from 'sizes';\nexport",
      ),
      'node_modules/sizes/index.js': 'export const size = 0.2;',
    });
    const page = await openPage(await startStudioServer(project.directory, 'ring.ts', '--duration', '0.2'));
    await waitForReportValue(page, 'Triangles', '144');
    const setSmallSize = async () => {
      for (const side of ['Width', 'Height']) await page.getByRole('spinbutton', { name: side }).fill('64');
    };
    const decodeHeader = ({ bytes }) => new TextDecoder('latin1').decode(bytes.subarray(0, 64));
    expect(decodeHeader(await exportFromDialog(page, 'PNG', setSmallSize))).toContain('PNG');
    expect(decodeHeader(await exportFromDialog(page, 'MP4'))).toContain('ftyp');
    expect(Object.keys(unzipSync((await exportFromDialog(page, 'PNG frames')).bytes))).toHaveLength(6);
    expect(Object.keys(unzipSync((await exportFromDialog(page, 'OBJ')).bytes))).toEqual(['ring.obj', 'ring.mtl']);
    project.write('out.html', (await exportFromDialog(page, 'Web page')).bytes);
    await (await openPage(pathToFileURL(project.path('out.html')).href, { offline: true }))
      .getByText('0.0 s')
      .waitFor();
  });

  test('a JPEG is decoded in the studio and in an exported page', async () => {
    const data = Uint8ClampedArray.from({ length: 4 * 24 * 16 }, (_, i) => [0, 0, 255, 255][i % 4]);
    const project = createWorkspace({
      'a.jpg': (await encodeJpeg({ width: 24, height: 16, data })).bytes,
      'a.ts': `import * as k from 'kineform';
        export default k.defineGenerator({ params: { image: k.fileInput({ default: 'a.jpg' }) }, async build({ image }) {
          const { width, data } = await k.decodeTexture({ bytes: image.bytes, mimeType: 'image/jpeg' });
          const caption = width + ' pixels of ' + data.slice(0, 3).map((value) => Math.round(value / 255));
          return k.scene({ duration: 1, markers: [{ time: 0, caption }] }, k.box());
        } });`,
    });
    project.succeed('build', 'a.ts', '-o', 'a.html');
    for (const url of [
      await startStudioServer(project.directory, 'a.ts'),
      pathToFileURL(project.path('a.html')).href,
    ]) {
      const page = await openPage(url, { viewport: { width: 240, height: 420 } });
      await expect.poll(() => page.locator('.caption').textContent()).toBe('24 pixels of 0,0,1');
    }
  });

  test('a link cannot run code', async () => {
    const site = await startStaticSite();
    for (const job of [
      { source: { name: 'a.ts', text: 'throw 1' } },
      { source: 'gallery/ring.ts', files: { 'gallery/ring.ts': { text: 'throw 1' } } },
    ]) {
      const payload = Buffer.from(deflateSync(Buffer.from(JSON.stringify({ format: 1, ...job })))).toString('base64');
      const page = await openPage(`${site}#scene=${payload}`);
      await page.getByText('is a program').waitFor();
      expect(await getButton(page, 'Run it').count()).toBe(0);
    }
  });

  test('markup in a name stays text, in the studio and in a page', async () => {
    const text = JSON.stringify(INJECTION_TEXT);
    const project = createWorkspace({
      'a.ts': `import * as k from 'kineform';
        export default k.defineGenerator({ summary: ${text}, params: { label: k.text({ default: '', doc: ${text} }) },
          build: ({ label }) => k.scene({ duration: 1, report: { label }, markers: [{ time: 0, caption: label }] }, k.shape(k.box(), { name: ${text} })) });`,
    });
    const page = await openPage(await startStudioServer(project.directory, 'a.ts', '--label', INJECTION_TEXT));
    await waitForReportValue(page, 'Label', INJECTION_TEXT);
    await expect.poll(async () => (await getRenderStats(page)).builds).toBe(1);
    await page.locator('.viewport canvas').click();
    expect([await page.locator('.toast').textContent(), await page.locator('.caption').textContent()]).toEqual([
      INJECTION_TEXT,
      INJECTION_TEXT,
    ]);

    project.succeed('build', project.path('a.ts'), '--label', INJECTION_TEXT, '-o', 'a.html');
    const player = await openPage(pathToFileURL(project.path('a.html')).href, { offline: true });
    await expect.poll(() => player.locator('.caption').textContent()).toBe(INJECTION_TEXT);
    expect([
      await page.locator('img').count(),
      await player.locator('img').count(),
      project.text('a.html').includes(project.directory),
    ]).toEqual([0, 0, false]);
  });

  test('100 rebuilds leak no GPU geometries or textures', async () => {
    const project = createWorkspace({
      'a.ts': `import * as k from 'kineform';
        export default k.defineGenerator({ params: { n: k.integer({ default: 0 }) }, build({ n }) {
          const joint = k.group([]);
          return k.scene({ report: { n } }, [joint, k.shape(k.weighted(k.box(), () => [1]), { skin: { joints: [joint] } }),
            k.copies(k.box(0.5), { count: 2, texture: k.paintTexture(2, () => 'red') }, (pose, i) => pose.position(i + 1, 0, 0))]);
        } });`,
    });
    const page = await openPage(await startStudioServer(project.directory, 'a.ts'), {
      viewport: { width: 240, height: 420 },
    });
    const rebuild = async (n) => {
      const { builds = 0 } = await getRenderStats(page);
      await page.getByRole('spinbutton', { name: 'N', exact: true }).fill(String(n));
      await page.waitForFunction((count) => document.querySelector('canvas').dataset.builds > count, builds);
    };
    const getSettledStats = async () => {
      await page.waitForTimeout(1000);
      const { geometries, textures } = await getRenderStats(page);
      return { geometries, textures };
    };
    await waitForReportValue(page, 'N', '0');
    await rebuild(1);
    const first = await getSettledStats();
    for (let n = 2; n <= 101; n++) await rebuild(n);
    expect([await getSettledStats(), first.textures > 2]).toEqual([first, true]);
  });

  test('100,000 moving instances take as many draw calls as one', async () => {
    const project = createWorkspace({
      'a.ts': `import * as k from 'kineform';
        const flake = k.createMesh({ points: [[0, 0, 0], [1, 0, 0], [0, 1, 0]], faces: [[0, 1, 2]] });
        export default k.defineGenerator({ params: { count: k.integer({ default: 1 }) },
          build: ({ count }) => k.copies(flake, { count }, (pose, i, t) => pose.position(i % 300, t, i / 300)) });`,
    });
    const page = await openPage(await startStudioServer(project.directory, 'a.ts'), {
      viewport: { width: 240, height: 420 },
    });
    const getDrawCalls = async (t) => {
      await page.getByRole('slider', { name: 'Time' }).fill(String(t));
      await page.waitForFunction((time) => Number(document.querySelector('canvas').dataset.time) === time, t);
      return (await getRenderStats(page)).calls;
    };
    await waitForReportValue(page, 'Triangles', '1');
    const singleInstanceCalls = await getDrawCalls(1);
    await page.getByRole('spinbutton', { name: 'Count' }).fill('100000');
    await waitForReportValue(page, 'Triangles', '100,000');
    // Two shadow passes and the main pass each draw the instances and the floor, and each shadow has two blur passes.
    expect([await getDrawCalls(2), singleInstanceCalls]).toEqual([
      singleInstanceCalls,
      expect.toSatisfy((calls) => calls >= 2 && calls <= 10),
    ]);
  });
});
