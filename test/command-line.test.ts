import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { BIN, createWorkspace, getExamplePath } from './support/command.ts';
import { getValidatorErrors, parseGlbJson } from './support/replay.ts';

const TRIANGLE = 'v a 0 0 0; v b 1 0 0; v c 0 1 2; f (a b c);\n';
const PART = `def part; ${TRIANGLE} end;\n`;
const OBJ = 'v 0 0 0\nv 1 0 0\nv 0 1 2\nf 1 2 3\n';

const ECHO = `import * as k from 'kineform';
import { twice } from './lib/twice';
export default k.defineGenerator({
  params: {
    linkLength: k.number({ default: 1 }), hollow: k.toggle({ default: true }), label: k.text({ default: '' }),
    scale: k.integer({ default: 3 }), at: k.point({ default: [0, 0, 0] }), from: k.shapeInput({ default: 'lib/own.obj' }),
  },
  build: ({ from, ...rest }, { seed }) =>
    k.scene({ duration: 1, report: { ...rest, seed: twice(seed) }, outputs: { '.tally.csv': (t) => \`t,\${t}\` } }, from),
});`;
const createProject = () =>
  createWorkspace({
    'in/echo.ts': ECHO,
    'in/lib/twice.ts': 'export const twice = (n: number) => 2 * n;',
    'in/lib/own.obj': OBJ,
    'other.obj': OBJ.replace('2\nf', '7\nf'),
  });

describe('build, info and list', () => {
  test('a scene in a directory without node_modules becomes a valid GLB', async () => {
    const workspace = createWorkspace({ 'ring.ts': readFileSync(getExamplePath('ring.ts')) });
    expect(workspace.succeed('build', 'ring.ts', '--count', '40', '-o', 'out/ring.glb')).toMatch(
      /^out\/ring.glb {2}\d+ kB\n$/,
    );
    expect(await getValidatorErrors(workspace.bytes('out/ring.glb'))).toEqual([]);
    expect(parseGlbJson(workspace.bytes('out/ring.glb')).nodes.filter(({ mesh }) => mesh === 0)).toHaveLength(40);
  });

  test('flags reach parameters, before or after the source, and a common flag wins', () => {
    const { info } = createProject();
    expect(
      info(
        '--link-length',
        '-2.5',
        'in/echo.ts',
        '--no-hollow',
        '--label',
        '[1]',
        '--at',
        '1,2,3',
        '--seed',
        '4',
        '--set',
        'scale=5',
      ).report,
    ).toEqual({
      linkLength: -2.5,
      hollow: false,
      label: '[1]',
      scale: 5,
      at: [1, 2, 3],
      seed: 8,
    });
    expect(info('in/echo.ts', '--scale', '2', '--up', 'z')).toMatchObject({
      bounds: { max: [2, expect.closeTo(4), 0] },
      report: { scale: 3 },
    });
    expect(createProject().run('info', 'in/echo.ts', '--scale', '2').stderr).toMatch(
      /--scale is a common flag.*--set scale=/,
    );
  });

  test('a shape parameter accepts a primitive, a file, or another generator at a time', () => {
    const { info } = createProject();
    const ring = JSON.stringify({ source: getExamplePath('ring.ts'), params: { count: 5 }, time: 0 });
    expect(['octahedron', 'other.obj', ring].map((from) => info('in/echo.ts', '--from', from).triangles)).toEqual([
      8, 1, 60,
    ]);
  });

  test('help lists a source’s parameters, and list its generators', () => {
    const { succeed } = createProject();
    expect(succeed('build', 'in/echo.ts', '--help')).toMatch(/--link-length <number>.*--hollow.*--set scale=/s);
    expect(JSON.parse(succeed('list', '--json'))).toContainEqual({
      name: 'unigrafix',
      summary: expect.any(String),
      params: { file: expect.objectContaining({ kind: 'file' }) },
    });
  });

  test('a time past the default duration extends the scene', () => {
    expect(createWorkspace({ 'a.ug': `${PART}i (part -tx $FRAME$);` }).info('a.ug', '--time', '7').bounds.min[0]).toBe(
      210,
    );
  });

  test('numbered files hold one frame each, and a scene’s custom format wins by its longer extension', () => {
    const workspace = createProject();
    workspace.write('a.ug', `${PART}i (part -tx $FRAME$);`);
    workspace.succeed('build', 'a.ug', '--fps', '10', '--frames', '2-3', '-o', 'f/%03d.ug');
    workspace.succeed('build', 'in/echo.ts', '--time', '0.5', '-o', 'x.TALLY.csv');
    expect([
      readdirSync(workspace.path('f')),
      workspace.info('f/003.ug').bounds.min[0],
      workspace.text('x.TALLY.csv'),
    ]).toEqual([['002.ug', '003.ug'], 9, 't,0.5']);
  });

  test('line endings, a byte-order mark, tabs, letter case, spaces and accents do not change the result', () => {
    const files = (transform) =>
      Object.fromEntries(
        ['gravity.ug', 'gravity.c', 'parts/solids.ug'].map((name) => [
          name,
          transform(readFileSync(getExamplePath(name), 'utf8')),
        ]),
      );
    const clean = createWorkspace(files(String));
    const saved = files((text) => `\uFEFF${text.trimEnd().replaceAll(' ', '\t').replaceAll('\n', '\r\n')}`);
    const messy = createWorkspace({
      'mes scènes/Gravité 1.UG': saved['gravity.ug']
        .replace('parts/solids.ug', 'pièces 2\\Solides.UG')
        .replaceAll('sun', 'sôleil'),
      'mes scènes/gravity.c': saved['gravity.c'],
      'mes scènes/pièces 2/Solides.UG': saved['parts/solids.ug'],
      'mes scènes/Anneau é.TS': `\uFEFF${readFileSync(getExamplePath('ring.ts'), 'utf8').replaceAll('\n', '\r\n')}`,
    });
    clean.succeed('build', 'gravity.ug', '-o', 'a.stl');
    messy.succeed('build', 'mes scènes/Gravité 1.UG', '-o', 'sortie é.STL');
    expect(Buffer.compare(messy.bytes('sortie é.STL'), clean.bytes('a.stl'))).toBe(0);
    expect(messy.info('mes scènes/Anneau é.TS').triangles).toBe(144);
  });
});

describe('presets', () => {
  test('a saved preset gives the same scene from anywhere, and flags win over it', () => {
    const workspace = createProject();
    const flags = ['--from', 'other.obj', '--link-length', '4', '--seed', '3', '--scale', '2'];
    workspace.succeed('build', 'in/echo.ts', ...flags, '--camera', '10,20', '-o', 'saved/a.kineform.json');
    expect(JSON.parse(workspace.text('saved/a.kineform.json'))).toEqual({
      format: 1,
      source: '../in/echo.ts',
      params: { from: '../other.obj', linkLength: 4 },
      seed: 3,
      scale: 2,
      view: { camera: { azimuth: 10, elevation: 20 } },
    });
    expect(workspace.info('saved/a.kineform.json', '--allow-scripts')).toEqual(workspace.info('in/echo.ts', ...flags));
    expect(workspace.info('saved/a.kineform.json', '--allow-scripts', '--link-length', '5').report).toMatchObject({
      linkLength: 5,
      seed: 6,
    });
  });

  test('every field of format 1 opens', () => {
    const preset = {
      format: 1,
      source: {
        name: 'a.ug',
        text: 'include b.ug; (vardef x 0 0 9) vardef n $int$ $n += interaction$; i (part -tx $x + n$);',
      },
      params: { x: 4 },
      seed: 2,
      duration: 2,
      up: 'z',
      scale: 10,
      view: {
        camera: { position: [1, 2, 3], target: [0, 0, 0] },
        orthographic: true,
        turntable: false,
        shading: 'flat',
        floor: false,
        background: 'white',
      },
      events: [{ time: 1, target: '', type: 'click', value: [0, 0, 0] }],
      files: { 'b.ug': { base64: btoa(PART) } },
    };
    expect(createWorkspace({ 'd/a.kineform.json': JSON.stringify(preset) }).info('d/a.kineform.json')).toMatchObject({
      duration: 2,
      bounds: { min: [50, 0, expect.closeTo(-10)] },
    });
  });
});

describe('data files never run code', () => {
  const program =
    "import { writeFileSync } from 'node:fs'; import { box } from 'kineform'; writeFileSync('ran', ''); export const half = (n: number) => n / 2; export default box();";
  const files = {
    'evil.ts': program,
    'a.ug': `${PART}cinclude evil.ts; i (part -tx $half(9)$);`,
    'direct.kineform.json': JSON.stringify({ format: 1, source: 'evil.ts' }),
    'chained.kineform.json': JSON.stringify({ format: 1, source: 'direct.kineform.json' }),
    'inline.kineform.json': JSON.stringify({ format: 1, source: { name: 'x.ts', text: program } }),
    'carried.kineform.json': JSON.stringify({ format: 1, source: 'y.TS', files: { 'y.TS': { text: program } } }),
  };

  test.each(Object.keys(files).slice(1))('%s is rejected', (name) => {
    const workspace = createWorkspace(files);
    expect(workspace.run('info', name)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('--allow-scripts'),
    });
    expect(existsSync(workspace.path('ran'))).toBe(false);
  });

  test('unless scripts are allowed', () => {
    const workspace = createWorkspace({
      ...files,
      'inline.kineform.json': JSON.stringify({
        format: 1,
        source: { name: 'x.ts', text: "import { box } from 'kineform'; export default box();" },
      }),
    });
    expect([
      workspace.info('a.ug', '--allow-scripts').bounds.min[0],
      workspace.info('inline.kineform.json', '--allow-scripts').triangles,
    ]).toEqual([4.5, 12]);
  });
});

describe('invalid input exits 2 with its location and no stack trace, and leaves the old output intact', () => {
  const doubling = Array.from({ length: 40 }, (_, i) => `def d${i + 1}; i (d${i}); i (d${i} -tx 1); end;`).join('\n');
  const includes = Object.fromEntries(
    Array.from({ length: 40 }, (_, i) => [`${i}.ug`, `include ${i + 1}.ug; include ${i + 1}.ug;`]),
  );
  const createModule = (body) => ({ 'a.ts': `import * as k from 'kineform';\n${body}` });

  test.each([
    ['a truncated file', { 'a.ug': `${PART}i (part -tx` }, /a.ug:3:12: expected a number for -tx, but the file ends/],
    ['an unknown vertex', { 'a.ug': 'v a 0 0 0;\nf (a a zed);' }, /a.ug:2:8: unknown vertex "zed"/],
    ['an include cycle', { 'a.ug': 'include b.ug;', 'b.ug': '\n#include "./a.ug"' }, /b.ug:2:1: .*a.ug → b.ug → a.ug/],
    ['includes that double 40 times', { ...includes, '40.ug': '' }, /\d+.ug:1:\d+: files are included/],
    [
      'a definition that instances itself',
      { 'a.ug': 'def a;\n def b; i (a); end;\nend; i (a);' },
      /a.ug:2:12: the definition "a" instances itself/,
    ],
    [
      'an endless loop',
      {
        'a.ug': `${PART}cinclude a.c; i (part -tx $f(FRAME)$);`,
        'a.c': 'int f(int n) {\n  while (n == 50);\n  return n;\n}',
      },
      /a.c:2:3: the loop repeats too often/,
    ],
    [
      'a NaN in a transform',
      { 'a.ug': `${PART}i (part -tx $sqrt(9 - FRAME)$);` },
      /a.ug:3:14: the expression evaluates to NaN at frame \d+/,
    ],
    [
      'instancing that doubles 40 times',
      { 'a.ug': `def d0; ${TRIANGLE}end;\n${doubling}\ni (d40);` },
      /a.ug:23:\d+: .*limit is 5,000,000/,
    ],
    [
      'a NaN from a function',
      createModule("export default k.shape(k.box(), { name: 'crate', scale: (t) => 1 / (2 - t) });"),
      /node "crate" at 2 s: scale is \[Infinity/,
    ],
    ['a syntax error', createModule('export default k.box(;'), /a.ts:2:22: /],
    [
      'an error in a function of time',
      createModule('export default k.group({ position: (t) =>\n  (undefined as any).x });'),
      /a.ts:3:\d+: Cannot read/,
    ],
    ['a bad argument', createModule('\nexport default k.sphere(-1);'), /a.ts:3:\d+: a sphere's radius is -1/],
    [
      'an unknown entry point',
      { 'a.ts': "export { default } from 'kineform/brick';" },
      /a.ts:1:\d+: cannot resolve module "kineform\/brick"\n {2}Did you mean "kineform\/bricks"/,
    ],
    [
      'a missing export',
      { 'a.ts': "import { cube } from 'kineform'; export default cube();" },
      /a.ts.*export named 'cube'/,
    ],
    [
      'a preset that references itself',
      { 'a.kineform.json': '{"format":1,"source":"a.kineform.json"}' },
      /no preset references itself/,
    ],
    [
      'a preset with a misspelt field',
      { 'a.kineform.json': '{"format":1,"source":"cube",\n"sead":1}' },
      /a.kineform.json.*"sead"\n {2}Did you mean "seed"/,
    ],
    ['a preset of a newer format', { 'a.kineform.json': '{"format":2}' }, /Update Kineform/],
  ])('%s', (_, files, message) => {
    const workspace = createWorkspace({ ...files, 'old.glb': 'old' });
    const { status, stdout, stderr } = workspace.run('build', Object.keys(files)[0], '-o', 'old.glb');
    expect(stderr).toMatch(message);
    expect(stderr).not.toMatch(/^\s+at /m);
    expect([status, stdout, workspace.text('old.glb'), readdirSync(workspace.directory).length]).toEqual([
      2,
      '',
      'old',
      Object.keys(files).length + 1,
    ]);
  });

  test.each([
    [['build', 'unigraphix', '-o', 'a.glb'], /Did you mean "unigrafix"/],
    [['build', getExamplePath('ring.ts'), '--cuont', '4', '-o', 'a.glb'], /Did you mean --count/],
    [['build', getExamplePath('ring.ts'), '--count', '2', '-o', 'a.glb'], /count: invalid value 2\n.*from 3 to 5000/],
    [['build', 'cube', '-o', 'a.glb', '-o', 'a.gbl'], /a.gbl: unknown output format ".gbl"/],
    [['build', 'cube', '--fps', '0', '-o', 'a.glb'], /greater than 0/],
    [['build', getExamplePath('ring.ts'), '--duration', '1e9', '-o', 'a.glb'], /limit is 1,000,000/],
    [['build', 'cube'], /Add one, such as -o cube.glb/],
    [['info', 'gone.obj'], /file "gone.obj" not found/],
    [['biuld'], /Did you mean build/],
  ])('%j', (args, message) => {
    const workspace = createWorkspace();
    expect(workspace.run(...args)).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
    expect(readdirSync(workspace.directory)).toEqual([]);
  });

  test.each(['a.obj', './link.obj', 'paint.obj'])('the output %s would overwrite an input', (output) => {
    const workspace = createWorkspace({ 'a.obj': `mtllib paint.mtl\n${OBJ}`, 'paint.mtl': 'newmtl a' });
    symlinkSync('a.obj', workspace.path('link.obj'));
    expect(workspace.run('build', 'a.obj', '-o', output)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('both an input and an output'),
    });
    expect([workspace.text('a.obj'), workspace.text('paint.mtl')]).toEqual([`mtllib paint.mtl\n${OBJ}`, 'newmtl a']);
  });
});

test('Ctrl-C stops an infinite build and leaves the old output intact', async () => {
  const workspace = createWorkspace({
    'a.ts': "import { writeSync } from 'node:fs'; writeSync(1, 'started'); for (;;);",
    'old.glb': 'old',
  });
  const child = spawn(process.execPath, [BIN, 'build', 'a.ts', '-o', 'old.glb'], {
    cwd: workspace.directory,
    env: { ...process.env, TMPDIR: workspace.directory },
  });
  await once(child.stdout, 'data');
  child.kill('SIGINT');
  expect([(await once(child, 'exit'))[1], workspace.text('old.glb')]).toEqual(['SIGINT', 'old']);
});
