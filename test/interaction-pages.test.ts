import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { compile, decodeTexture } from 'kineform';
import { load } from 'kineform/node';
import { PerspectiveCamera, Vector3 } from 'three';
import { describe, expect, test } from 'vitest';
import { FIRST_PERSON_PROJECTION } from '../src/math/camera.ts';
import { DEFAULT_FOV } from '../src/render/framing.ts';
import { createWorkspace } from './support/command.ts';
import * as office from './support/office.ts';
import { isProgramMissing } from './support/programs.ts';
import {
  captureDownload,
  createPageOpener,
  downloadPreset,
  exportFromDialog,
  getButton,
  getRenderStats,
  startStudioServer,
} from './support/studio.ts';

const STUDY = readFileSync(new URL('support/study.ts', import.meta.url), 'utf8');
const OVERHEAD_CAMERA = { position: [0, 5, 10], target: [0, 0.8, 1] };
const WALKER_VIEW = { feet: [0, 0, 4.5], pitch: -15 };
const WALKER_CAMERA = {
  position: [0, 1.6, 4.5],
  target: [0, 1.6 - Math.tan(Math.PI / 12), 3.5],
  fov: FIRST_PERSON_PROJECTION.fov,
};
const formatPreset = (job) => JSON.stringify({ format: 1, source: 'study.ts', ...job });
const closeTo = (numbers) => numbers.map((value) => expect.closeTo(value, 0.9));
const getPosition = (clip, path, t) => [
  ...clip
    .seek(t)
    .worlds.subarray(12 * clip.nodeAt(path) + 9)
    .slice(0, 3),
];
const parseEmbeddedJob = (html) =>
  JSON.parse(/id="kineform">(.*)<\/script>/.exec(new TextDecoder().decode(html))[1]).data.job;

/** Returns a function that clicks and drags at world points as a camera projects them, by mouse or touch. */
async function createPointer(page, { position, target, fov = DEFAULT_FOV }, isTouch = false) {
  const { x, y, width, height } = await page.locator('canvas').first().boundingBox();
  const camera = new PerspectiveCamera(fov, width / height);
  camera.position.set(...position);
  camera.lookAt(...target);
  camera.updateMatrixWorld();
  const project = (point) => {
    const projected = new Vector3(...point).project(camera);
    return { x: x + (width * (1 + projected.x)) / 2, y: y + (height * (1 - projected.y)) / 2 };
  };
  const device = await page.context().newCDPSession(page);
  const touch = (type, ...points) =>
    device.send('Input.dispatchTouchEvent', { type, touchPoints: points.map(project) });
  const hover = (point, steps) => page.mouse.move(project(point).x, project(point).y, { steps });
  return async (from, ...stops) => {
    await (isTouch ? touch('touchStart', from) : hover(from).then(() => page.mouse.down()));
    for (const stop of stops)
      await (stop instanceof Function ? stop() : isTouch ? touch('touchMove', stop) : hover(stop, 3));
    await (isTouch ? touch('touchEnd') : page.mouse.up());
  };
}

describe.skipIf(isProgramMissing('browser'))('interaction in a browser', () => {
  const openPage = createPageOpener();
  const pollStat = (page, name) => expect.poll(async () => (await getRenderStats(page))[name]);

  test('walking in the studio: switch, move, query, open a door and walk through; a saved preset restores it all', async () => {
    const job = { params: { roof: true }, view: { camera: WALKER_VIEW } };
    const workspace = createWorkspace({ 'study.ts': STUDY, 'a.kineform.json': formatPreset(job) });
    const page = await openPage(await startStudioServer(workspace.directory, 'a.kineform.json', '--allow-scripts'));
    await pollStat(page, 'z').toBeCloseTo(4.5);
    const drag = await createPointer(page, WALKER_CAMERA);
    await drag([-2.15, 0.85, 1.25]);
    await page.getByText('1 recorded event').waitFor();

    await getButton(page, 'Move').click();
    await drag([0, 0.06, 2], [1.3, 0.81, 1.6]);
    await page.getByText('1 moved thing').waitFor();
    await page.keyboard.press('2');
    await drag([1.75, 0.75, 1.8]);
    const card = page.getByRole('region', { name: 'Query' });
    await expect.poll(() => card.textContent()).toMatch(/Writing desk.*Walnut.*<b>Drawer<\/b>.*Study.*A\. Tenant/);
    expect(await card.getByRole('link').first().getAttribute('href')).toBe('https://example.com/desk');
    await drag([1.3, 0.81, 1.6]);
    await card.getByText('javascript:alert(1)').click();
    expect(await card.locator('a').allTextContents()).toEqual(['example.com/~tenant']);
    expect(page.context().pages()).toHaveLength(1);

    await getButton(page, 'Use').click();
    await drag([0, 1.2, 0.025]);
    await page.getByText('2 recorded events').waitFor();
    await page.keyboard.press('Control+z');
    await page.getByText('1 moved thing').waitFor({ state: 'detached' });
    await page.keyboard.press('Control+Shift+z');
    await page.keyboard.down('ArrowUp');
    await pollStat(page, 'z').toBeLessThan(-1);
    await page.keyboard.up('ArrowUp');
    await getButton(page, 'Pause').click();
    expect((await getRenderStats(page)).builds).toBe(1);

    const preset = await downloadPreset(page);
    expect(preset.events.map(({ target }) => target)).toEqual(['sculpture/#1', 'door/#1/#1']);
    workspace.write('b.kineform.json', JSON.stringify(preset));
    const replayed = compile(await load(workspace.path('b.kineform.json'), { allowScripts: true }), {
      events: preset.events,
    });
    expect(getPosition(replayed, 'book', preset.resumeAt)).toEqual(closeTo([1.3, 0.75, 1.6]));
    expect(getPosition(replayed, 'door/#1/#1', preset.resumeAt)).toEqual(closeTo([-0.587, 1.05, -0.492]));

    const reopened = await openPage(await startStudioServer(workspace.directory, 'b.kineform.json', '--allow-scripts'));
    await pollStat(reopened, 'z').toBeCloseTo(preset.view.camera.feet[2]);
    const hashExportedMesh = async (targetPage) =>
      createHash('sha1')
        .update((await exportFromDialog(targetPage, 'STL')).bytes)
        .digest('hex');
    const before = await hashExportedMesh(page);
    expect(await hashExportedMesh(reopened)).toBe(before);
    await page.reload();
    await page.getByText('1 moved thing').waitFor();
    expect(await hashExportedMesh(page)).toBe(before);
  });

  test('orbiting in an exported page, by touch: drag a door and a desk, undo, query, and save the page', async () => {
    const workspace = createWorkspace({
      'study.ts': STUDY,
      'a.kineform.json': formatPreset({ view: { camera: OVERHEAD_CAMERA } }),
    });
    workspace.succeed('build', 'a.kineform.json', '--allow-scripts', '-o', 'a.html');
    expect(workspace.text('a.html')).not.toMatch(/rapier_wasm/);
    const tablet = { offline: true, hasTouch: true, isMobile: true, viewport: { width: 700, height: 520 } };
    const page = await openPage(pathToFileURL(workspace.path('a.html')).href, tablet);
    await getButton(page, 'Use').waitFor();
    const drag = await createPointer(page, OVERHEAD_CAMERA, true);
    await drag([0.4, 1, 0.025], [0.28, 1, -0.43], [0, 1, -0.75]);
    await getButton(page, 'Move').tap();
    await drag([1.5, 0.75, 1.7], [1.5, 0.75, 2.2], [1.5, 0.75, 3.2]);
    await drag([-1.3, 1.7, 0.08], [-1.6, 1.7, 0.08], [-2.2, 1.9, 0.08]);
    await getButton(page, 'Undo').tap();
    await drag([1.5, 0.75, 3.2]);
    await getButton(page, 'Turn clockwise').tap();
    await getButton(page, 'Query').tap();
    await drag([1.6, 0.75, 3]);
    await page.getByText('Writing desk').waitFor();
    await getButton(page, 'Close').tap();

    const { bytes } = await captureDownload(page, () => getButton(page, 'Save this page as it is now').tap());
    const { events, placements, view } = parseEmbeddedJob(bytes);
    expect(events).toMatchObject([{ type: 'turn', value: expect.closeTo(56, -0.8) }]);
    expect(Object.keys(placements)).toEqual(['atlas', 'desk']);
    expect(placements.desk.position).toEqual(closeTo([1.7, 0, 3]));
    expect(view.camera).toEqual(OVERHEAD_CAMERA);
    workspace.write('b.html', bytes);
    const reopened = await openPage(pathToFileURL(workspace.path('b.html')).href, tablet);
    await getButton(reopened, 'Use').waitFor();
    const takeScreenshot = async (targetPage) =>
      (await targetPage.screenshot({ clip: { x: 150, y: 110, width: 450, height: 340 } })).toString('base64');
    await expect.poll(async () => (await takeScreenshot(reopened)) === (await takeScreenshot(page))).toBe(true);
  });

  test('orbiting in the studio, by touch: an object of a UniGrafix building is moved and queried', async () => {
    const camera = { position: [3, 4, 5], target: [3, 0.5, -3] };
    const workspace = createWorkspace({ ...office.files, 'a.kineform.json': office.preset({ view: { camera } }) });
    const phone = { hasTouch: true, isMobile: true, viewport: { width: 400, height: 760 } };
    const page = await openPage(await startStudioServer(workspace.directory, 'a.kineform.json'), phone);
    await getButton(page, 'Move').tap();
    const drag = await createPointer(page, camera, true);
    await drag([3.5, 0.75, -3], [3.5, 0.75, -2.5], [3.5, 0.75, -1.5]);
    await page.getByText('2 moved things').waitFor();
    // A tap picks what has been rendered, and the desk's last move may not be yet.
    const queryDesk = async () => {
      await getButton(page, 'Query').tap();
      await drag([3.5, 0.75, -1.5]);
      await page.locator('.answer').waitFor({ timeout: 5000 });
      return page.locator('.answer').textContent();
    };
    await expect.poll(queryDesk, { timeout: 60_000 }).toMatch(/desk1.*Pine.*Room 0521A\. Tenant/);
  });

  test('a body is pulled by a rubber band in an exported page', async () => {
    const bodies = [{ position: [0, 0.5, 0] }];
    const workspace = createWorkspace({
      'a.kineform.json': formatPreset({ source: 'settle', params: { bodies }, view: { camera: OVERHEAD_CAMERA } }),
    });
    workspace.succeed('build', 'a.kineform.json', '-o', 'a.html');
    const page = await openPage(pathToFileURL(workspace.path('a.html')).href, {
      offline: true,
      viewport: { width: 500, height: 400 },
    });
    await getButton(page, 'Play').waitFor();
    const drag = await createPointer(page, OVERHEAD_CAMERA);
    const readClock = async () => Number.parseFloat(await page.locator('output').textContent());
    await drag([0, 0.5, 0.5], [2, 2, 0.5], () => expect.poll(readClock).toBeGreaterThan(1.5));
    const { events } = parseEmbeddedJob((await captureDownload(page, () => page.keyboard.press('Control+s'))).bytes);
    expect([events[0].type, events.at(-1).type]).toEqual(['drag', 'drop']);
    const clip = compile(await load('settle', { params: { bodies } }), { events });
    const [x, y] = getPosition(clip, 'body-1', events.at(-1).time);
    expect(Math.hypot(x - 2, y - 1.5)).toBeLessThan(0.8);
  });

  test('a screen plays a video in sync with the clock, and a click switches it off', async () => {
    const flag = `import { plane, scene, shape } from 'kineform';
      export default scene({ duration: 3 }, shape(plane(9), { color: 'black', emissive: (t) => ['red', 'lime', 'blue'][Math.floor(t) % 3] }));`;
    const camera = { position: [1.7, 1.7, 1.2], target: [1.7, 1.7, 0] };
    const workspace = createWorkspace({
      'study.ts': STUDY,
      'flag.ts': flag,
      'a.kineform.json': formatPreset({ params: { video: 'a.webm' }, view: { camera } }),
    });
    workspace.succeed('build', 'flag.ts', '-o', 'a.webm', '--size', '64x48', '--fps', '5', '--camera', 'top');
    workspace.succeed(
      'build',
      'a.kineform.json',
      '--allow-scripts',
      '-o',
      'a.html',
      '-o',
      'a.png',
      '--time',
      '1.5',
      '--size',
      '64x48',
    );
    const getCenterColor = async (bytes) => {
      const { width, height, data } = await decodeTexture({ bytes, mimeType: 'image/png' });
      const rgb = [...data.subarray(4 * (width * (height >> 1) + (width >> 1))).slice(0, 3)];
      return Math.max(...rgb) < 120 ? 'off' : ['red', 'green', 'blue'][rgb.indexOf(Math.max(...rgb))];
    };
    expect(await getCenterColor(workspace.bytes('a.png'))).toBe('green');
    const page = await openPage(pathToFileURL(workspace.path('a.html')).href, {
      offline: true,
      viewport: { width: 480, height: 300 },
    });
    const pollColor = () => expect.poll(async () => getCenterColor(await page.screenshot()));
    await page.getByRole('slider').fill('2.5');
    await pollColor().toBe('blue');
    await getButton(page, 'Play').click();
    for (const color of ['red', 'green']) await pollColor().toBe(color);
    await page.mouse.click(240, 150);
    await pollColor().toBe('off');
  });

  test('the exported gallery: switch, open, drag, query and walk through; a saved page restores it all', async () => {
    const view = { camera: { feet: [3.1, 0, 3] } };
    const placements = { cubogear: { position: [2.1, 0, 0.8], rotation: [0, 0, 0, 1] } };
    const workspace = createWorkspace({ 'a.kineform.json': formatPreset({ source: 'walkthrough', view, placements }) });
    workspace.succeed('build', 'a.kineform.json', '-o', 'gallery.html');
    const options = { offline: true, viewport: { width: 640, height: 400 } };
    const page = await openPage(pathToFileURL(workspace.path('gallery.html')).href, options);
    const savePage = async (targetPage) =>
      (await captureDownload(targetPage, () => getButton(targetPage, 'Save this page as it is now').click())).bytes;
    await getButton(page, 'Use').waitFor();
    const drag = await createPointer(page, {
      position: [3.1, 1.6, 3],
      target: [3.1, 1.6, 0],
      fov: FIRST_PERSON_PROJECTION.fov,
    });
    await drag([2.2, 0.88, 1.1]);
    await drag([3.1, 2, 0.03]);
    await getButton(page, 'Query').click();
    await expect
      .poll(async () => {
        await drag([3.3, 0.7, -3.55]);
        return page.getByRole('region', { name: 'Query' }).textContent();
      })
      .toMatch(/Desk.*Walnut.*office.*Curator/i);
    await getButton(page, 'Move').click();
    await drag([3.1, 0.04, -2.7], [3.2, 0.3, -3], [3.5, 0.79, -4]);
    await page.keyboard.down('ArrowUp');
    await expect
      .poll(async () => parseEmbeddedJob(await savePage(page)).view.camera.feet[2], { timeout: 60_000 })
      .toBeLessThan(-1);
    await page.keyboard.up('ArrowUp');
    await getButton(page, 'Pause').click();

    workspace.write('b.html', await savePage(page));
    const job = parseEmbeddedJob(workspace.bytes('b.html'));
    expect(job.events.map(({ target }) => target.split('/')[0])).toEqual(['cubogear', 'office door']);
    expect(job.placements['red book'].on).toMatch(/^desk/);
    const reopened = await openPage(pathToFileURL(workspace.path('b.html')).href, options);
    await getButton(reopened, 'Use').waitFor();
    expect(parseEmbeddedJob(await savePage(reopened))).toMatchObject({
      events: job.events,
      placements: job.placements,
    });
    for (const targetPage of [page, reopened]) await getButton(targetPage, 'Back to the start').click();
    const style = 'body :not(canvas, :has(canvas)) { visibility: hidden }';
    const takeScreenshot = async (targetPage) => (await targetPage.screenshot({ style })).toString('base64');
    await expect.poll(async () => (await takeScreenshot(reopened)) === (await takeScreenshot(page))).toBe(true);
  });
});
