import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, watch } from 'node:fs';
import * as k from 'kineform';
import { describe, expect, test } from 'vitest';
import { memoryFiles } from '../src/base/files.ts';
import { buildJob } from '../src/catalog/build.ts';
import { parseFlag } from '../src/catalog/flags.ts';
import { summarize } from '../src/catalog/summary.ts';
import { BIN, createWorkspace, getExamplePath } from './support/command.ts';
import { isProgramMissing } from './support/programs.ts';

const repeatText = (count, getText) => Array.from({ length: count }, (_, i) => getText(i)).join('');
const DEEP = '['.repeat(50_000) + ']'.repeat(50_000);
const TRIANGLE = '<path id="a0" d="M0 0h1v1z"/>';
const MORPH = { source: 'morph', params: { from: 'a.svg' } };
const UG_PART = 'def t; v a 0 0 0; v b 1 0 0; v c 0 1 0; f (a b c); end;';
const GLTF = { source: 'a.gltf' };
const createGltf = (json) => ({ 'a.gltf': JSON.stringify({ asset: { version: '2.0' }, ...json }) });
const build = (job, files) => buildJob(job, { files: memoryFiles(files), importModule: async () => ({}) });

test('a bare .svg lists the generators that accept it, and each suggested command works', async () => {
  const workspace = createWorkspace({ 'a.svg': '<svg><rect id="s0" width="1" height="0.3" stroke="black"/></svg>' });
  const { status, stderr } = workspace.run('info', 'a.svg');
  expect(status).toBe(2);
  const commands = stderr
    .trim()
    .split('\n')
    .slice(2)
    .map((line) => line.trim().replaceAll("'", '').split(' '));
  expect(commands.map(([name]) => name)).toEqual(['loft', 'morph', 'origami', 'stairs']);
  for (const command of commands) expect(workspace.info(...command).triangles).toBeGreaterThan(0);
});

describe('a file that would exhaust the stack, the memory or the time is rejected', () => {
  test.each([
    ['nested elements', MORPH, { 'a.svg': `<svg>${'<g>'.repeat(300)}${'</g>'.repeat(300)}</svg>` }, /nested 257 deep/],
    ['elements too deep to parse', MORPH, { 'a.svg': '<g>'.repeat(50_000) }, /nested 257 deep/],
    [
      'a chain of uses',
      MORPH,
      { 'a.svg': `<svg>${TRIANGLE}${repeatText(9000, (i) => `<use id="a${i + 1}" href="#a${i}"/>`)}</svg>` },
      /nested 257 deep/,
    ],
    [
      'many uses of a long path',
      MORPH,
      { 'a.svg': `<svg><path id="a" d="M0 0h1${' '.repeat(100_000)}v1z"/>${'<use href="#a"/>'.repeat(50)}</svg>` },
      /4,000,000 characters/,
    ],
    ['a huge coordinate', MORPH, { 'a.svg': '<svg><path d="M0 0h1e300v1z"/></svg>' }, /a\.svg:1:6.*too large/],
    ['a huge point', { source: 'morph', params: { to: JSON.parse('[[1e308,0],[2,0],[1,3]]') } }, {}, /is not a point/],
    [
      'overlapping steps',
      { source: 'stairs', params: { plan: 'a.svg' } },
      { 'a.svg': `<svg>${'<rect id="s" width="1" height="0.3"/>'.repeat(4000)}</svg>` },
      /on top of each other/,
    ],
    [
      'nested JSON',
      { source: 'a.json' },
      { 'a.json': `{"format":1,"source":"cube","seed":${DEEP}}` },
      /nested 257 deep/,
    ],
    [
      'a preset that lists itself',
      { source: 'a.json' },
      { 'a.json': `{"format":1,"source":"settle","params":{"bodies":[${Array(9).fill('{"shape":"a.json"}')}]}}` },
      /references itself/,
    ],
    [
      'an array of millions',
      { source: 'a.ug' },
      { 'a.ug': `${UG_PART}\na(t) 2400000 -tx 1;` },
      /a\.ug:2:1.*2,289 MB of memory/,
    ],
    ['a formula of megabytes', { source: 'a.ug' }, { 'a.ug': `v a $${'1+'.repeat(6e6)}1$ 0 0;` }, /MB of memory/],
    ['millions of directives', { source: 'a.ug' }, { 'a.ug': '#\n'.repeat(1.1e6) }, /a\.ug:1000001:1/],
    ['a million objects', { source: 'a.obj' }, { 'a.obj': 'o a\n'.repeat(1e6) }, /a\.obj:\d+:1.*MB of memory/],
    ['millions of JSON values', { source: 'a.fold' }, { 'a.fold': `[${'{},'.repeat(9e6)}0]` }, /MB of memory/],
    ['millions of elements', MORPH, { 'a.svg': `<svg>${'<g/>'.repeat(3e6)}</svg>` }, /MB of memory/],
    ['a text of megabytes', { source: 'a.w' }, { 'a.w': '1 2\n'.repeat(2e6) }, /the text file is 7.6 MB/],
    ['300,000 materials', GLTF, createGltf({ materials: Array(3e5).fill({}) }), /objects would take about 2,289 MB/],
    [
      'one accessor in many meshes',
      GLTF,
      createGltf({
        accessors: [{ type: 'VEC3', componentType: 5126, count: 1e6 }],
        meshes: Array(999).fill({ primitives: [{ attributes: { POSITION: 0 } }] }),
      }),
      /data would take 11,433 MB/,
    ],
    [
      'meshopt data that unpacks to gigabytes',
      GLTF,
      createGltf({
        bufferViews: [{ byteLength: 4, extensions: { EXT_meshopt_compression: { count: 1e9, byteStride: 4 } } }],
      }),
      /data would take 3,815 MB/,
    ],
    [
      'too many frames',
      { source: 'a.fold' },
      { 'a.fold': `{"file_frames":[${Array(1000).fill('{}')}]}` },
      /1001 frames/,
    ],
    [
      'too many derivation steps',
      { source: 'a.l' },
      { 'a.l': 'derivation length: 1000000000\nAxiom: F\nF --> F\n' },
      /limit is 100,000/,
    ],
    [
      'an overlong context',
      { source: 'a.l' },
      { 'a.l': `Axiom: F\n${'F'.repeat(40_000)} < F --> F\n` },
      /40001 modules/,
    ],
    [
      'a plant between the limit and the next power of two',
      { source: 'a.l', params: { grow: false } },
      { 'a.l': 'derivation length: 21\nAxiom: FFF\nF --> FF\n' },
      /5,000,001 segments/,
    ],
  ])('%s', async (_, job, files, message) => {
    await expect(build(job, files)).rejects.toMatchObject({
      name: 'InputError',
      message: expect.stringMatching(message),
    });
  });

  test('nested JSON in a flag', () => {
    expect(() => parseFlag(undefined, DEEP, '--size')).toThrow(/--size: brackets are nested 257 deep/);
  });
});

test('a GLB with too many copies is rejected before they are allocated', () => {
  const copies = `k.copies(k.box(), { count: 900_000, name: 'x'.repeat(900) }, (pose, i) => pose.position(i, 0, 0))`;
  const { status, stderr } = createWorkspace({
    'a.ts': `import * as k from 'kineform'; export default ${copies};`,
  }).runWith({ NODE_OPTIONS: '--max-old-space-size=150' }, ...'build a.ts -o a.glb'.split(' '));
  expect([status, stderr]).toEqual([2, expect.stringMatching(/would be about 8\d\d MB/)]);
});

test('static frames take no memory in a long bake', () => {
  const moving = 'k.scene({ duration: 3000 }, k.shape(k.box(), { position: (t) => [Math.min(t, 1), 0, 0] }))';
  const workspace = createWorkspace({ 'a.ts': `import * as k from 'kineform'; export default ${moving};` });
  expect(
    workspace.runWith({ NODE_OPTIONS: '--max-old-space-size=80' }, ...'build a.ts -o a.glb'.split(' ')).status,
  ).toBe(0);
});

test('a mesh file is written in batches of parts', () => {
  const copies = 'k.copies(k.plane(1), { count: 150_000 }, (pose, i) => pose.position(i, 0, 0))';
  const workspace = createWorkspace({ 'a.ts': `import * as k from 'kineform'; export default ${copies};` });
  workspace.runWith({ NODE_OPTIONS: '--max-old-space-size=80' }, ...'build a.ts -o a.stl'.split(' '));
  expect(workspace.bytes('a.stl').length).toBe(84 + 50 * 300_000);
});

test('a skin whose positions overflow is rejected', () => {
  const joint = k.group({ scale: (t) => 1e37 ** t });
  const jointWeights = {
    joints: new Uint16Array(32),
    weights: new Float32Array(32).map((_, i) => Number(i % 4 === 0)),
  };
  const built = k.group([joint, k.shape({ ...k.box(1000), jointWeights }, { skin: { joints: [joint] } })]);
  expect(summarize(built, 0).bounds.max[0]).toBe(500);
  expect(() => summarize(built, 1)).toThrow(/skinned vertex positions overflow/);
});

test('a crease that is drawn 20,000 times is one crease', async () => {
  const creases = '<path d="M0 0L1 1" stroke="red"/>'.repeat(20_000);
  const files = { 'a.svg': `<svg><rect width="1" height="1" stroke="black"/>${creases}</svg>` };
  expect((await build({ source: 'origami', params: { file: 'a.svg' } }, files)).reportAt(0).faces).toBe(2);
});

test('a long style sheet without rules is skipped', async () => {
  const drawing = `<svg><style>${'x'.repeat(2e6)}${'/* '.repeat(1e5)}</style>${TRIANGLE}</svg>`;
  expect((await build(MORPH, { 'a.svg': drawing })).duration).toBeGreaterThan(0);
});

describe.skipIf(process.platform === 'win32')('interrupted output', () => {
  test.each([
    ['a file', 'build sphere -o a.obj', /cannot write "a.obj": the file is larger than/],
    ['the bundle of a module', `info ${getExamplePath('ring.ts')}`, /cannot write in .*the file is larger than/],
    ['standard output', 'info cube > printed', /cannot print the result/],
  ])('without disk space for %s, there is a message and the old file is intact', (_, command, message) => {
    const workspace = createWorkspace({ 'a.obj': 'old', printed: '' });
    const { status, stderr } = spawnSync('sh', ['-c', `ulimit -f 0; "$0" "$1" ${command}`, process.execPath, BIN], {
      cwd: workspace.directory,
      encoding: 'utf8',
    });
    expect([status, stderr]).toEqual([2, expect.stringMatching(message)]);
    expect([workspace.text('a.obj'), readdirSync(workspace.directory)]).toEqual(['old', ['a.obj', 'printed']]);
  });

  test.skipIf(isProgramMissing('browser')).each(['SIGINT', 'SIGTERM'])(
    '%s during a render leaves no temporary directory',
    async (signal) => {
      const workspace = createWorkspace();
      const temporaryDirectory = createWorkspace().directory;
      const args = 'build hoberman --duration 100 --size 32x32 -o %d.png'.split(' ');
      const child = spawn(process.execPath, [BIN, ...args], {
        cwd: workspace.directory,
        env: { ...process.env, TMPDIR: temporaryDirectory },
      });
      const stderr = child.stderr.toArray();
      await expect.poll(() => existsSync(workspace.path('0.png')), { timeout: 100_000 }).toBe(true);
      expect(readdirSync(temporaryDirectory)).not.toEqual([]);
      child.kill(signal);
      expect(await once(child, 'exit')).toEqual([null, signal]);
      expect([readdirSync(temporaryDirectory), String(await stderr)]).toEqual([[], '']);
    },
  );

  test.each(['SIGINT', 'SIGHUP'])('%s leaves no temporary file', async (signal) => {
    const workspace = createWorkspace();
    const watcher = watch(workspace.directory);
    const args = 'build hoberman --duration 100 -o %d.stl'.split(' ');
    const child = spawn(process.execPath, [BIN, ...args], { cwd: workspace.directory, stdio: 'ignore' });
    await once(watcher, 'change');
    watcher.close();
    child.kill(signal);
    expect(await once(child, 'exit')).toEqual([null, signal]);
    expect(readdirSync(workspace.directory).filter((name) => !name.endsWith('.stl'))).toEqual([]);
  });
});
